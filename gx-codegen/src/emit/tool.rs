//! The module of one tool.

use bumpalo::Bump;
use gx_core::Format;
use gx_core::media::Media;
use gx_core::packed::pack;
use gx_core::paging::{FAILURE_WORDS, MORE_FLAGS, Paging, SUCCESS_FLAGS, Scheme};
use gx_core::pick::{Expr, Need};
use gx_core::plan::{ByStatus, EventRows, Plan, StatusVariants, is_reading_method};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::constant::{Constant, assignments, filled};
use crate::emit::declare::declarations;
use crate::emit::item::Item;
use crate::emit::layout::Layout;
use crate::emit::names::{self, ident};
use crate::emit::record::record;
use crate::emit::schema::JsonSchemas;
use crate::emit::scope::Scope;
use crate::emit::tests::test_functions;
use crate::emit::variants::variants;
use crate::model::api::{Action, Operation, StatusMembers};
use crate::model::request::fixed_header;
use crate::model::types::{Kind, TypeId, Types};
use crate::model::wire::template;

/// What a tool's module takes from those around it.
pub(super) struct Surroundings<'s, 'a> {
    pub arena: &'a Bump,
    pub schemas: &'s JsonSchemas<'s, 'a>,
    /// The statement that names the runtime `rt`.
    pub import: &'s TokenStream,
    /// Its constant in `_common`.
    pub policy: Ident,
    /// A reference to the API's own constant.
    pub api: Option<TokenStream>,
    /// References to the tools that its function may call.
    pub calls: Vec<TokenStream>,
    /// The module of its `tool.rs`.
    pub code: TokenStream,
}

pub(super) fn module<'a>(tool: &Operation<'a>, scope: &Scope<'_, 'a>, around: &Surroundings<'_, 'a>) -> Item {
    let types = scope.layout.types;
    let (input, builder) = record(scope, &ident("Input"), None, &tool.inputs);
    let declarations = declarations(scope, around.import);
    let row = row(tool, types);
    let is_own = [tool.output.schema, row.flatten()].into_iter().flatten().any(|id| scope.layout.ends_in_own(id));
    let codec = if is_own { quote!(ThroughSerde) } else { quote!(Native) };
    let row = row.map(|id| scope.of_items(id));
    let alias = |Alias { name, docs, ty }| {
        let name = ident(name);
        quote!(#[doc = #docs] pub type #name = #ty;)
    };
    let aliases: TokenStream = aliases(tool, scope).into_iter().map(alias).collect();
    let data = tool.output.schema.map_or_else(|| quote!(()), |_| quote!(Output));
    let is_one_row = tool.output.schema.is_some() && tool.paging.is_none();
    let row = row.unwrap_or_else(|| if is_one_row { data.clone() } else { quote!(rt::Value) });
    let action = match &tool.action {
        Action::Request(_) => quote!(request),
        Action::Function { .. } => {
            let code = &around.code;
            let run = quote!(#code::run(&ctx, input).await);
            let run = if tool.output.schema.is_some() { quote!(rt::returning::<Output>(#run)) } else { run };
            quote!(|ctx, input| #run)
        }
    };
    let (schema, constant, tests) =
        (around.schemas.arguments(&tool.inputs), constant(tool, scope.layout, around), test_functions(&tool.tests));
    let (module, docs, import) =
        (names::module(tool.whole_name), scope.plans.docs.of_module(scope.plans.api, tool), around.import);
    let deprecated = tool.is_deprecated.then(|| quote!(#[deprecated]));
    Item::Code(quote! {
        #docs
        #deprecated
        pub mod #module {
            #import

            /// The arguments.
            #input
            #builder
            rt::input!(#data, #row, #codec, #action);
            #aliases
            #(#declarations)*

            /// The JSON Schema of the arguments.
            pub const SCHEMA: &rt::Schema = #schema;

            /// The tool's description, policy and plan.
            pub static TOOL: rt::Tool = #constant;

            #tests
        }
    })
}

/// A name that a tool's module gives to a type.
pub(super) struct Alias {
    pub name: &'static str,
    docs: &'static str,
    pub ty: TokenStream,
}

/// Those for its result, a row and its error, unless the type itself has that name.
pub(super) fn aliases(tool: &Operation<'_>, scope: &Scope<'_, '_>) -> Vec<Alias> {
    let all = [
        ("Output", " The result.", tool.output.schema.map(|id| scope.of(id))),
        ("Row", " One row of the result.", row(tool, scope.layout.types).map(|id| scope.of_items(id))),
        ("ErrorBody", " The body of a failed reply.", tool.errors.schema.map(|id| scope.of(id))),
    ];
    let free = all.into_iter().filter(|(name, ..)| scope.named.iter().all(|named| named.name != *name));
    free.filter_map(|(name, docs, ty)| Some(Alias { name, docs, ty: ty? })).collect()
}

/// The type of the items of the result's list, if it is known to have one.
fn row(tool: &Operation<'_>, types: &Types<'_>) -> Option<Option<TypeId>> {
    let items = |id: TypeId| match types.kind(id) {
        Kind::List(items) if types.own(id).is_none() => Some(*items),
        _ => None,
    };
    let field = |id: TypeId, step: &Expr<'_>| match (&types[types.resolve(id)].kind, step) {
        (Kind::Record { fields, .. }, Expr::Field(name)) if types.own(id).is_none() => {
            fields.iter().find(|own| own.name == *name).map(|own| own.ty)
        }
        _ => None,
    };
    tool.output.row.map(Some).or_else(|| items(tool.output.schema?)).or_else(|| {
        // The schema describes what `pick` gives, and `items` is of the reply before that.
        let path = tool.paging.as_ref().filter(|_| tool.response.pick.is_none())?.items.as_ref()?;
        items(path.steps().iter().try_fold(tool.output.schema?, field)?)
    })
}

/// The part of a reply that the tool's expressions can read.
fn need<'a>(tool: &Operation<'a>, arena: &'a Bump) -> Option<Need<'a>> {
    // Counting tells rows apart by all their fields, and looks for totals beside them.
    if tool.paging.is_some_and(|paging| paging.scheme.is_counted()) {
        return None;
    }
    let mut all = vec![tool.response.pick?];
    all.extend(tool.response.error);
    if let Some(paging) = tool.paging {
        // Such a `pick` gives the rows of any reply that is a list.
        let gives_rows = all[0].takes_items() && matches!(crate::pick::built(&all[0]), crate::pick::Built::List(_));
        let next = paging.scheme.next_in_body();
        all.extend([paging.items.or((!gives_rows).then_some(Expr::Current)), paging.more, next].into_iter().flatten());
        // In a reply that is a list, these would be looked for in each row.
        all.extend(MORE_FLAGS.map(Expr::Field).into_iter().filter(|_| paging.items.is_some()));
    }
    if tool.response.success_flag.is_some() || tool.paging.is_some() {
        all.extend(FAILURE_WORDS.into_iter().chain(SUCCESS_FLAGS).map(Expr::Field));
        all.extend(tool.errors.message);
    }
    Some(crate::pick::need(&all, arena))
}

/// What the type of a row makes of an event stream.
fn event_rows(tool: &Operation<'_>, types: &Types<'_>) -> EventRows {
    let Some(row) = row(tool, types).flatten().filter(|_| tool.response.pick.is_none()) else { return EventRows::Data };
    let alternatives = types.alternatives(row);
    let has_both = |id: &TypeId| types.field(*id, "event").is_some() && types.field(*id, "data").is_some();
    let is_named = !alternatives.is_empty() && alternatives.iter().all(has_both);
    let can_be_error = |id: &TypeId| {
        let mut names = ["event", "type"].into_iter().filter_map(|name| types.field(*id, name));
        names.any(|field| types[types.resolve(field.ty)].choices().is_some_and(|values| values.contains(&"error")))
    };
    let has_error_tag =
        matches!(types.kind(row), Kind::Union { members, .. } if members.iter().any(|own| own.tags.contains(&"error")));
    match (is_named, has_error_tag || alternatives.iter().any(can_be_error)) {
        (false, false) => EventRows::Data,
        (false, true) => EventRows::DataOrError,
        (true, false) => EventRows::Named,
        (true, true) => EventRows::NamedOrError,
    }
}

/// Whether the tool asks first for JSON Lines.
fn asks_for_lines(tool: &Operation<'_>) -> bool {
    let Action::Request(request) = &tool.action else { return false };
    let accepted = fixed_header(&request.headers, "Accept");
    accepted.and_then(|types| types.split(',').next()).map(Media::of) == Some(Media::Lines)
}

fn plan<'a>(tool: &Operation<'a>, layout: &Layout<'_, 'a>, arena: &'a Bump) -> String {
    let types = layout.types;
    let Operation { output, response, .. } = tool;
    let reads_json = response.pick.or(response.error).is_some()
        || tool.paging.is_some()
        || output.schema.is_some_and(|id| !layout.takes_any_body(id));
    let request = match &tool.action {
        Action::Request(request) => Some(template(request, &tool.inputs, types, reads_json, arena)),
        Action::Function { .. } => None,
    };
    let is_by_link =
        |paging: Paging<'_>| matches!(paging.scheme, Scheme::Link) && paging.items.or(paging.more).is_none();
    let by_status = ByStatus {
        result: status_variants(types, output.schema, output.by_status, arena),
        error: status_variants(types, tool.errors.schema, tool.errors.by_status, arena),
    };
    let needs_tree = response.error.is_some()
        || response.success_flag.is_some()
        || response.is_stream
        || !by_status.result.is_empty()
        || !response.pick.is_none_or(|pick| pick.only_names_fields())
        || !tool.paging.is_none_or(is_by_link);
    pack(&Plan {
        request: request.as_ref(),
        reads_json,
        reads_directly: reads_json && output.schema.is_some() && !needs_tree,
        adapts_format: output.format.is_none(),
        need: &need(tool, arena).unwrap_or(Need::All),
        pick: response.pick.as_ref(),
        error: response.error.as_ref(),
        error_message: tool.errors.message.as_ref(),
        paging: tool.paging.as_ref(),
        by_status,
        success_flag: response.success_flag,
        html: response.html,
        events: event_rows(tool, types),
        idempotency_header: tool.idempotency_header,
        is_stream: response.pick.is_none() && (response.is_stream || asks_for_lines(tool)),
        xml: response.xml,
        reply_headers: response.headers,
        turns_by_get: tool.turns_by_get(),
        has_own_types: tool.inputs.iter().any(|input| layout.holds_own(input.ty)),
        writes_by_get: tool.is_write && request.is_some_and(|own| is_reading_method(own.method)),
    })
}

/// The name of each status's variant in the union `id`.
fn status_variants<'a>(
    types: &Types<'a>,
    id: Option<TypeId>,
    by_status: StatusMembers<'a>,
    arena: &'a Bump,
) -> StatusVariants<'a> {
    let Some(Kind::Union { members, .. }) = id.filter(|_| !by_status.is_empty()).map(|id| types.kind(id)) else {
        return &[];
    };
    let names = variants(types, members);
    arena.alloc_slice_fill_iter(
        by_status.iter().map(|(status, position)| (*status, &*arena.alloc_str(&names[*position]))),
    )
}

fn constant<'a>(tool: &Operation<'a>, layout: &Layout<'_, 'a>, around: &Surroundings<'_, 'a>) -> TokenStream {
    let types = layout.types;
    let Operation { name, description, output, .. } = tool;
    let is_promised = |id: &TypeId| !tool.is_imported && !matches!(types[types.resolve(*id)].kind, Kind::Bytes);
    let fields = assignments! {
        tool;
        api: around.api.clone().map(Some),
        title: tool.title.map(Some),
        read_only: tool.read_only.then_some(true),
        destructive: tool.destructive.then_some(true),
        idempotent: tool.idempotent.then_some(true),
        module: matches!(tool.action, Action::Function { .. }).then(|| quote!(::core::module_path!())),
        calls: filled(&around.calls),
        output_schema: output.schema.filter(is_promised).map(|id| around.schemas.result(id)).map(|own| Some(quote!(const { #own }))),
        format: output.format.filter(|format| *format != Format::Toon),
        table: output.table.map(Some),
        tests: filled(&tool.tests),
    };
    let (policy, plan) = (&around.policy, plan(tool, layout, around.arena));
    let new = quote!(rt::Tool::new::<Input>(#name, #description, SCHEMA, super::_common::#policy, #plan));
    if fields.is_empty() { new } else { quote!({ let mut tool = #new; #fields tool }) }
}
