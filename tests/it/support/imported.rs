//! The tools of a real OpenAPI description, without compiling them.

use std::io::Read;

use gx_runtime::{Registry, Schema, Spec, ToolResult};
use proc_macro2::{Literal, TokenStream, TokenTree};

use super::programs::{provided, write};

/// The API in `$GX_OPENAPI/NAME/openapi.{json,yaml}.gz`, as custom tools with the specs of its generated code.
pub fn imported(api: &str) -> Registry {
    let (folder, mut description) = (tempfile::tempdir().unwrap(), Vec::new());
    let open = |file| Some((file, std::fs::File::open(format!("{}/{api}/{file}.gz", provided("GX_OPENAPI"))).ok()?));
    let (file, packed) = ["openapi.json", "openapi.yaml"].into_iter().find_map(open).expect("the description is there");
    flate2::read::GzDecoder::new(packed).read_to_end(&mut description).unwrap();
    let tools = folder.path().join("tools");
    write(tools.join(api).join(file), description);
    let settings = format!("spec: gx/api@v1\nname: {api}\nopenapi: {file}\nbase_url: {{from: API_URL}}\n");
    write(tools.join(api).join("api.yml"), settings);

    let path = TokenTree::from(Literal::string(tools.to_str().unwrap()));
    let mut tokens = Vec::new();
    let gx_codegen::Expansion::Tokens(code) = gx_codegen::include_tools(path.into(), folder.path(), "") else {
        panic!("nothing is cached")
    };
    assert!(!code.to_string().contains("compile_error"), "{code}");
    flatten(code, &mut tokens);
    let mut registry = Registry::new();
    for spec in specs(&tokens) {
        registry.register(spec, |_| async { ToolResult::error("this tool is only described") }).unwrap();
    }
    assert_ne!(registry.specs().len(), 0, "no tools were found in the generated code");
    registry
}

/// The names and literals of `stream`.
fn flatten(stream: TokenStream, tokens: &mut Vec<String>) {
    for token in stream {
        match token {
            TokenTree::Group(group) => flatten(group.stream(), tokens),
            TokenTree::Punct(_) => {}
            _ => tokens.push(token.to_string()),
        }
    }
}

fn specs(tokens: &[String]) -> Vec<Spec> {
    let text = |literal: &str| syn::parse_str::<syn::LitStr>(literal).unwrap().value();
    let tokens: Vec<&str> = tokens.iter().map(String::as_str).collect();
    let (mut schemas, mut specs) = (Vec::new(), Vec::<Spec>::new());
    let listed = tokens
        .windows(2)
        .position(|window| window == ["fn", "argument_types"])
        .map_or(&[][..], |at| &tokens[at + ["fn", "argument_types", "static", "static", "str"].len()..]);
    let definitions: &[&str] =
        Vec::leak(listed.iter().take_while(|token| token.starts_with('"')).map(|own| &*text(own).leak()).collect());
    for window in tokens.windows(5) {
        match (window, specs.last_mut()) {
            (["Schema", "rt", "Schema", "linked" | "shared", own], _) => {
                schemas.push(Schema::linked(text(own).leak(), definitions))
            }
            (["Tool", "new", "Input", name, description], _) => {
                specs.push(Spec::new(text(name), text(description), ""))
            }
            (["tool", "title", "Some", title, ..], Some(spec)) => spec.title = Some(text(title).into()),
            (["tool", "read_only", "true", ..], Some(spec)) => spec.read_only = true,
            _ => {}
        }
    }
    assert_eq!(specs.len(), schemas.len());
    specs.iter_mut().zip(schemas).for_each(|(spec, schema)| spec.schema = schema);
    specs
}
