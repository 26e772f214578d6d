//! Types as a file declares them: their bounds, `enum` values, tags and defaults.

use std::collections::BTreeMap;

use gx_core::json::Number;
use gx_core::rule::{Rule, Subject};
use gx_core::union::spelling;

use crate::check::cycles::{self, Dependence, one_of_each_circle};
use crate::check::nesting;
use crate::check::value::Values;
use crate::load::context::Context;
use crate::model::types::{Field, Kind, Member, Presence, Type, TypeId, Types};
use crate::model::written::Written;
use crate::report::source::Sink;

const HELP: &str = "change the value or the rule";

/// Checks and completes the types that were added after the first `checked`, and the defaults of `inputs`.
pub(crate) fn check<'a>(cx: &Context<'a>, types: &mut Types<'a>, checked: usize, inputs: &mut [Field<'a>]) {
    let ids: Vec<TypeId> = types.ids_from(checked).filter(|id| types[*id].written.is_some()).collect();
    cycles::check(&cx.sink, types, &ids);
    nesting::check(&cx.sink, types, checked);
    for &id in &ids {
        let is_sound = check_order(&cx.sink, &types[id]).and_then(|()| read_choices(cx, types, id)).is_some();
        types[id].is_faulty |= !is_sound;
    }
    ids.iter().for_each(|id| read_tags(cx, types, *id));

    let mut defaulted = BTreeMap::new();
    for &id in &ids {
        // A default may hold a value of this very record, so its fields stay in the table meanwhile.
        let Kind::Record { fields, .. } = &types[id].kind else { continue };
        if fields.iter().any(|field| field.written_default.is_some()) {
            let mut read = fields.clone();
            read.iter_mut().for_each(|field| read_default(&cx.sink, types, field, &mut defaulted));
            if let Kind::Record { fields, .. } = &mut types[id].kind {
                *fields = read;
            }
        }
    }
    inputs.iter_mut().for_each(|field| read_default(&cx.sink, types, field, &mut defaulted));
    let ids: Vec<TypeId> = defaulted.keys().copied().collect();
    for id in one_of_each_circle(&ids, |id| (defaulted[&id].clone(), Dependence::All)) {
        let help = "give that field a value inside the default, or write `required: false` in place of the default";
        cx.sink.error(types[id].span, "this default leaves out a field that takes this default in turn", help);
    }
}

fn check_order(sink: &Sink<'_>, ty: &Type<'_>) -> Option<()> {
    let count = |count: usize| Number::Int(count as i64);
    let (mut low, mut high) = (None, None);
    for bound in &ty.bounds {
        match *bound {
            Rule::Min(min) => low = Some(("min", min)),
            Rule::MinLength(min) => low = Some(("min_length", count(min))),
            Rule::MinItems(min) => low = Some(("min_items", count(min))),
            Rule::Max(max) => high = Some(("max", max)),
            Rule::MaxLength(max) => high = Some(("max_length", count(max))),
            Rule::MaxItems(max) => high = Some(("max_items", count(max))),
            _ => {}
        }
    }
    let Some(((low_key, low), (high_key, high))) = low.zip(high).filter(|((_, low), (_, high))| low > high) else {
        return Some(());
    };
    let message = format!("`{low_key}` is {low}, above `{high_key}`, which is {high}");
    sink.error(ty.written.as_ref()?.lower_bound, message, "no value could pass; swap them");
    None
}

fn read_choices<'a>(cx: &Context<'a>, types: &mut Types<'a>, id: TypeId) -> Option<()> {
    let choices: Vec<Written<'a>> = std::mem::take(&mut types[id].written.as_mut()?.choices);
    if choices.is_empty() || types[id].is_faulty {
        return Some(());
    }
    let (mut values, before) = (Values::new(&cx.sink, types), cx.sink.errors());
    let mut allowed: Vec<Subject<'a>> = Vec::new();
    for choice in choices.iter().filter(|choice| !(choice.is_null() && types[id].nullable)) {
        let value = values.scalar(choice, id, "");
        match values.report("this `enum` value", HELP).and(value) {
            Some(value) if allowed.contains(&value) => {
                cx.sink.error(choice.span(), format!("{value} is in `enum` twice"), "remove one");
            }
            value => allowed.extend(value),
        }
    }
    if allowed.is_empty() && cx.sink.errors() == before {
        cx.sink.error(choices[0].span(), "`enum` has no value but null", "list the other values, or remove it");
    }
    types[id].bounds.push(Rule::OneOf(cx.arena.alloc_slice_copy(&allowed)));
    (cx.sink.errors() == before).then_some(())
}

/// A member is named by the `enum` values of its field `tag`.
fn read_tags<'a>(cx: &Context<'a>, types: &mut Types<'a>, id: TypeId) {
    let Kind::Union { members, tag: Some(tag), .. } = &types[id].kind else { return };
    let (tag, mut is_faulty) = (*tag, types[id].is_faulty);
    let mut tags_of = |member: &Member<'a>| {
        is_faulty |= types.is_faulty(member.ty);
        let field = types.field(member.ty, tag)?;
        is_faulty |= types.is_faulty(field.ty);
        let values = types[types.resolve(field.ty)].allowed_values()?;
        Some(values.iter().map(|value| cx.keep(&spelling(*value))).collect())
    };
    let members: Vec<Member<'a>> =
        members.iter().map(|member| Member { tags: tags_of(member).unwrap_or_default(), ..member.clone() }).collect();
    if let Some(written) = &types[id].written
        && !is_faulty
        && members.iter().all(|member| member.tags.is_empty())
    {
        let help = format!("give each member a property like `{tag}: {{type: string, enum: [text]}}`, or remove `tag`");
        cx.sink.error(written.tag, format!("no member has a property `{tag}` with an `enum`"), help);
    }
    types[id].kind = Kind::Union { members, tag: Some(tag), overlap: false };
}

/// `defaulted` gets, for the field's type, the types of the fields whose defaults its own relies on.
fn read_default<'a>(
    sink: &Sink<'a>,
    types: &mut Types<'a>,
    field: &mut Field<'a>,
    defaulted: &mut BTreeMap<TypeId, Vec<TypeId>>,
) {
    let Some(written) = field.written_default.take() else { return };
    if written.is_null() && !types.takes_null(field.ty) && !types.is_faulty(field.ty) {
        let help = "write `required: false` instead; for text, use quotes";
        sink.error(written.span(), "a default cannot be null", help);
        types[field.ty].is_faulty = true;
    }
    let mut values = Values::new(sink, types);
    field.presence = Presence::Default(values.value(&written, field.ty, ""));
    let is_sound = values.report(&format!("the default of `{}`", field.name), HELP).is_some();
    if !values.defaulted.is_empty() {
        defaulted.insert(field.ty, values.defaulted);
    }
    types[field.ty].is_faulty |= !is_sound;
}
