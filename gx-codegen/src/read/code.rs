//! `tool.rs`
//!
//! The compiler has the last word on the signature of `run`, but its error would point at the macro.
//! So the usual mistakes are found here first, and placed in the user's file.

use std::path::PathBuf;

use syn::{FnArg, GenericArgument, Item, ItemFn, PathArguments, ReturnType, Type, Visibility};

use crate::files::discover::CODE_FILE;
use crate::read::reader::{Entry, Reader};
use crate::read::section::Section;
use crate::report::diagnostic::Diagnostic;
use crate::yaml::Content;

/// A `tool.rs` that compiles, for a tool with `output.schema` or without.
fn stub(has_schema: bool) -> String {
    let (imports, result) = if has_schema { ("{Input, Output}", "Output") } else { ("Input", "String") };
    format!(
        "use gx_runtime::{{Ctx, ToolError}};\n\nuse super::{imports};\n\n\
         pub async fn run(_ctx: &Ctx, _input: Input) -> Result<{result}, ToolError> {{\n    \
         Err(ToolError::new(\"not written yet\"))\n}}"
    )
}

pub(crate) fn code<'a>(cx: &Reader<'_, 'a>, kind: Entry<'a>, file: &Section<'a>) -> Option<PathBuf> {
    let code = cx.folder.join(CODE_FILE);
    let has_schema = file.get("output").is_some_and(|output| match output.value.kind {
        Content::Map(pairs) => pairs.iter().any(|(key, _)| matches!(key.kind, Content::Text("schema"))),
        _ => false,
    });
    if !code.is_taken() {
        let help = format!("create {} with:\n\n{}", code.shown.display(), stub(has_schema));
        return cx.error(kind, format!("a function tool needs a {CODE_FILE} beside its tool.yml"), help);
    }
    let source = code.text().map_err(|diagnostic| cx.context.sink.report(diagnostic)).ok()?;
    if let Some(fault) = fault(&source, has_schema) {
        let result = if has_schema { "Output" } else { "T" };
        let help = format!("write `pub async fn run(ctx: &Ctx, input: Input) -> Result<{result}, ToolError>`");
        let start = ["fn run(", "fn run<", "fn run"].iter().find_map(|text| source.find(text)).unwrap_or(0);
        cx.context.sink.report(Diagnostic::new(&code.shown, fault, help).at(&source, start..source.len()));
        return None;
    }
    Some(code.real)
}

/// What is certainly wrong with `run`. Bad syntax, re-exports and aliases are left to the compiler.
fn fault(source: &str, has_schema: bool) -> Option<&'static str> {
    let items = syn::parse_file(source).ok()?.items;
    let run = items.iter().find_map(|item| match item {
        Item::Fn(function) if function.sig.ident == "run" => Some(function),
        _ => None,
    });
    let may_define_run = |item: &Item| match item {
        Item::Use(import) => !matches!(import.vis, Visibility::Inherited),
        other => matches!(other, Item::Macro(_)),
    };
    match run {
        Some(run) => signature_fault(run, source).or_else(|| {
            (has_schema && returns_own_type(run, &items))
                .then_some("`run` returns a type of its own, not the one that output.schema makes")
        }),
        None => (!items.iter().any(may_define_run)).then_some("this file has no function `run`"),
    }
}

fn signature_fault(run: &ItemFn, source: &str) -> Option<&'static str> {
    let is_not = |ty: &Type, expected: &str| {
        let is_alias =
            |name: &str| [format!("type {name}"), format!("as {name}")].iter().any(|text| source.contains(text));
        last_segment(ty).is_none_or(|segment| segment.ident != expected && !is_alias(&segment.ident.to_string()))
    };
    let parameters: Vec<&Type> = run
        .sig
        .inputs
        .iter()
        .filter_map(|input| if let FnArg::Typed(typed) = input { Some(&*typed.ty) } else { None })
        .collect();
    let returned = if let ReturnType::Type(_, ty) = &run.sig.output { Some(&**ty) } else { None };
    let returns_future = |ty: &Type| matches!(ty, Type::ImplTrait(_));
    match (&parameters[..], returned) {
        _ if matches!(run.vis, Visibility::Inherited) => Some("`run` must be `pub`"),
        _ if run.sig.asyncness.is_none() && !returned.is_some_and(returns_future) => Some("`run` must be `async`"),
        ([_, _], _) if run.sig.generics.type_params().next().is_some() => None,
        ([Type::Reference(ctx), _], _) if ctx.mutability.is_some() || is_not(&ctx.elem, "Ctx") => Some(FIRST),
        ([Type::Reference(_), input], _) if is_not(input, "Input") => {
            Some("the second parameter of `run` must be `Input`")
        }
        ([Type::Reference(_), _], Some(ty)) if returns_future(ty) => None,
        ([Type::Reference(_), _], Some(ty)) if !is_not(ty, "Result") => argument(ty, 1)
            .filter(|_| last_segment(ty).is_some_and(|segment| segment.ident == "Result"))
            .filter(|error| is_not(error, "ToolError"))
            .map(|_| "the error type of `run` must be `ToolError`"),
        ([Type::Reference(_), _], _) => Some("`run` must return a `Result`"),
        ([_, _], _) => Some(FIRST),
        _ => Some("`run` must take two parameters"),
    }
}

const FIRST: &str = "the first parameter of `run` must be `&Ctx`";

fn last_segment(ty: &Type) -> Option<&syn::PathSegment> {
    if let Type::Path(path) = ty { path.path.segments.last() } else { None }
}

fn argument(ty: &Type, position: usize) -> Option<&Type> {
    let PathArguments::AngleBracketed(arguments) = &last_segment(ty)?.arguments else { return None };
    if let GenericArgument::Type(argument) = arguments.args.iter().nth(position)? { Some(argument) } else { None }
}

/// Whether the `Row` of `Result<Vec<Row>, _>` is a struct of this file.
fn returns_own_type(run: &ItemFn, items: &[Item]) -> bool {
    let ReturnType::Type(_, returned) = &run.sig.output else { return false };
    let Some(Type::Path(innermost)) = std::iter::successors(Some(&**returned), |ty| argument(ty, 0)).last() else {
        return false;
    };
    items.iter().any(|item| matches!(item, Item::Struct(own) if innermost.path.is_ident(&own.ident)))
}
