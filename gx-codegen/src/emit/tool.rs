//! The module of one tool.

use bumpalo::Bump;
use gx_core::pick::Need;
use gx_core::{DEFAULT_TIMEOUT, Format};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::constant::{Borrowed, Constant};
use super::docs::docs;
use super::record::Record;
use super::types::{Side, Types};
use super::{names, request, schema};
use crate::model::{Action, Reply, ReplyBody, Test, Tool};

/// Each of these can fire on a name or a value that the tool file is free to choose.
const ALLOW: &str = "
    #[allow(dead_code, unreachable_pub, missing_debug_implementations, non_camel_case_types, non_snake_case, rustdoc::bare_urls)]
    #[cfg_attr(clippy, allow(
        clippy::approx_constant, clippy::enum_variant_names, clippy::excessive_precision, clippy::module_inception,
        clippy::needless_update, clippy::new_ret_no_self, clippy::should_implement_trait, clippy::type_complexity,
        clippy::upper_case_acronyms, clippy::wrong_self_convention, clippy::pedantic, clippy::nursery
    ))]";

const INPUT_METHODS: &str = "
    /// Reads and checks a model's arguments.
    #[inline]
    pub fn from_json(arguments: &rt::Value) -> Result<Self, rt::InvalidInput> {
        rt::from_json(arguments)
    }

    /// Checks every rule, and names each one that is broken.
    #[inline]
    pub fn validate(&self) -> Result<(), rt::InvalidInput> {
        rt::validate(self)
    }";

const REQUEST_METHOD: &str = "
    /// Validates, and builds the request. It does no I/O and holds no key.
    #[inline]
    pub fn request(&self) -> Result<rt::Request, rt::InvalidInput> {
        self.write().finish(self)
    }";

pub(crate) fn module<'a>(tool: &Tool<'a>, runtime: &str, arena: &'a Bump) -> TokenStream {
    let (module, runtime, module_docs) = (names::module(tool.name), format_ident!("{runtime}"), docs(tool.description));
    let types = Types::of(tool);
    let input = Record::new("Input", &tool.inputs, &types);
    let has_schema = tool.output.schema.is_some();
    let (methods, action, code) = match &tool.action {
        Action::Request(template) => {
            (request_methods(&request::statements(template, &input)), quote!(rt::Action::Request(self.write())), None)
        }
        Action::Function(path) => {
            let path = path.to_string_lossy();
            let home = format_ident!("_tool_{}", tool.name.replace('-', "_"));
            let run = quote!(super::#home::code::run(&ctx, input).await);
            let run = if has_schema { quote!(rt::returning::<Output>(#run)) } else { run };
            let action = quote! {
                let input = self.clone();
                rt::function(move |ctx| async move { #run })
            };
            // Beside the tool's module and not in it, so that the user's code keeps the user's lints.
            let code = quote! {
                #[allow(non_snake_case)]
                pub(crate) mod #home {
                    #[allow(unused_imports, clippy::wildcard_imports)]
                    use super::#module::*;

                    #[path = #path]
                    pub(crate) mod code;
                }
            };
            (TokenStream::new(), action, Some(code))
        }
    };
    let methods: TokenStream = [fixed(INPUT_METHODS), methods].into_iter().collect();
    let input = input.definition_with(&quote!(#[doc = " The arguments."]), Side::Input, &methods);
    let output =
        tool.output.schema.as_ref().map(|schema| types.of_field(schema)).filter(|ty| ty.to_string() != "Output");
    let output = output.map(|ty| quote!(#[doc = " The result."] pub type Output = #ty;));
    let data = if has_schema { quote!(Output) } else { quote!(()) };
    let (definitions, constant, tests) = (types.definitions(), constant(tool, &types, arena), tests(&tool.tests));
    let (schema, allow) = (schema::arguments(&tool.inputs), fixed(ALLOW));
    quote! {
        #module_docs
        #allow
        pub mod #module {
            use ::#runtime::__private as rt;

            #input
            #output
            #definitions

            impl rt::Call for Input {
                fn action(&self) -> rt::Action {
                    #action
                }
            }

            impl rt::ToolInput for Input {
                type Data = #data;

                #[inline]
                fn tool() -> &'static rt::Tool {
                    &TOOL
                }
            }

            /// The JSON Schema of the arguments.
            pub const SCHEMA: &str = #schema;

            /// The tool's description, policy and plan.
            pub static TOOL: rt::Tool = #constant;

            #tests
        }

        #code
    }
}

/// Code that is the same for every tool. One string is quicker to hand to the compiler than its tokens.
fn fixed(code: &str) -> TokenStream {
    code.parse().unwrap_or_default()
}

fn request_methods(statements: &TokenStream) -> TokenStream {
    let request = fixed(REQUEST_METHOD);
    quote!(#request fn write(&self) -> rt::Writer { #statements })
}

/// `owner.name = value;` for each field that differs from its default.
macro_rules! fields {
    ($owner:expr; $($name:ident: $value:expr),* $(,)?) => {{
        let (owner, mut fields) = ($owner, TokenStream::new());
        $(if let Some(value) = $value.map(|value| value.tokens()) {
            fields.extend(quote!(#owner.$name = #value;));
        })*
        fields
    }};
}

fn filled<T>(items: &[T]) -> Option<&[T]> {
    (!items.is_empty()).then_some(items)
}

fn constant<'a>(tool: &Tool<'a>, types: &Types<'_, 'a>, arena: &'a Bump) -> TokenStream {
    let (network, output, response) = (&tool.network, &tool.output, &tool.response);
    let (vault_hosts, milliseconds) = (network.vault_hosts(), (tool.limits.timeout.as_millis() as u64).tokens());
    let policy = fields! {
        quote!(tool.policy);
        allow: filled(&network.allow),
        connect: filled(&network.connect),
        trust: filled(&network.trust),
        keys: filled(&tool.keys),
        vault_hosts: filled(&vault_hosts),
        timeout: (tool.limits.timeout != DEFAULT_TIMEOUT).then(|| quote!(rt::Duration::from_millis(#milliseconds))),
        memory: tool.limits.memory.map(Some),
    };
    let need = response
        .pick
        .map(|pick| crate::pick::need(&[pick].into_iter().chain(response.error).collect::<Vec<_>>(), arena));
    let output_schema = output.schema.as_ref().map(schema::result);
    let result_rules = output.schema.as_ref().map(|schema| types.rules(&schema.shape)).unwrap_or_default();
    let fields = fields! {
        quote!(tool);
        title: tool.title.map(Some),
        read_only: tool.read_only.then_some(true),
        format: match output.format {
            Format::Toon => None,
            Format::Json => Some(quote!(rt::Format::Json)),
            Format::Text => Some(quote!(rt::Format::Text)),
        },
        table: output.table.map(Some),
        output_schema: output_schema.as_deref().map(Some),
        check_result: output_schema.as_ref().map(|_| quote!(Some(rt::check_result::<Output>))),
        result_rules: filled(&result_rules),
        pick: response.pick.as_ref().map(|pick| Some(Borrowed(pick))),
        error: response.error.as_ref().map(|error| Some(Borrowed(error))),
        need: need.as_ref().filter(|need| !matches!(need, Need::All)).map(Borrowed),
        tests: filled(&tool.tests),
        module: matches!(tool.action, Action::Function(_)).then(|| quote!(::core::module_path!())),
    };
    let (name, description) = (tool.name, tool.description);
    quote!({
        let mut tool = rt::Tool::new::<Input>();
        tool.name = #name;
        tool.description = #description;
        tool.schema = SCHEMA;
        #policy
        #fields
        tool
    })
}

impl Constant for Test<'_> {
    fn tokens(&self) -> TokenStream {
        let (name, input) = (&self.name, self.input.to_json());
        let fields = fields! {
            quote!(test);
            live: self.live.then_some(true),
            rows: self.rows.map(Some),
            contains: self.contains.map(Some),
            error: self.error.then_some(true),
            reply: self.reply.as_ref().map(Reply::tokens).map(|reply| quote!(Some(const { &#reply }))),
        };
        if fields.is_empty() {
            return quote!(rt::ToolTest::new(#name, #input));
        }
        quote!(const { let mut test = rt::ToolTest::new(#name, #input); #fields test })
    }
}

impl Constant for Reply {
    fn tokens(&self) -> TokenStream {
        let (status, content_type) = (self.status.tokens(), self.content_type);
        let body = match &self.body {
            ReplyBody::Text(text) => quote!(#text.as_bytes()),
            ReplyBody::File(path) => {
                let path = path.to_string_lossy();
                quote!(::core::include_bytes!(#path))
            }
        };
        quote!(rt::CannedReply { status: #status, content_type: #content_type, body: #body })
    }
}

fn tests(tests: &[Test<'_>]) -> Option<TokenStream> {
    let titles: Vec<&str> = filled(tests)?.iter().map(|test| &*test.name).collect();
    let functions = tests.iter().zip(names::snake_names(&titles)).enumerate().map(|(index, (test, name))| {
        let (name, index) = (names::ident(&name), index.tokens());
        let ignore = test.live.then(|| quote!(#[ignore = "needs the network or keys"]));
        quote! {
            #[test]
            #ignore
            fn #name() {
                super::rt::cargo_test(&super::TOOL, #index);
            }
        }
    });
    Some(quote!(#[cfg(test)] mod tests { #(#functions)* }))
}
