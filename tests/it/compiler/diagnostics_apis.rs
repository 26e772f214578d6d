//! `api.yml` and the tools inside it: each mistake is reported once, where it is.

use gx_codegen::{Folder, Report};

use crate::support::cases::{changed, mismatch};
use crate::support::{assert_has, write};

const API: [&str; 7] = [
    "spec: gx/api@v1",
    "name: shop",
    "base_url: {from: SHOP_URL, default: 'https://a.example/v1'}",
    "secrets: {K: {header: 'Authorization: Bearer {value}'}}",
    "headers: {X-Store: '{store}'}",
    "inputs: {store: {type: string, default: main}, id: {type: integer}}",
    "types: {Item: {type: object, properties: {name: {type: string}, parent: {type: Item, required: false}}}}",
];

const TOOL: [&str; 4] = [
    "description: Is valid until a case changes it.",
    "request: {method: GET, path: '/items/{id}'}",
    "output: {schema: {type: Item}}",
    "tests: [{input: {id: 1}}]",
];

fn report(files: &[(&str, &str)]) -> Report {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("shop/api.yml"), changed(&API, ""));
    for tool in ["a", "b", "c"] {
        write(folder.path().join("shop").join(tool).join("tool.yml"), changed(&TOOL, ""));
    }
    files.iter().for_each(|(path, text)| _ = write(folder.path().join(path), text.replace('»', "")));
    Folder::new(folder.path()).check()
}

fn check(path: &str, base: &[&str], cases: &[(&str, &str)]) {
    let failure = |(case, words): &(&str, &str)| {
        let marked = changed(base, case);
        mismatch(&report(&[(path, &marked)]).diagnostics, path, &marked, words).map(|why| format!("{case}\n{why}"))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_mistake_in_api_yml_is_reported_once() {
    let types = |more: &str| format!("types: {{Item: {{type: object}}, {more}}}");
    let record = |property: &str| types(&format!("»A: {{type: object, properties: {{a: {{{property}}}}}}}"));
    check(
        "shop/api.yml",
        &API,
        &[
            ("spec: »glxymesh/tool@v1", "`gx/api@v1`"),
            ("name: »store", "the API is named `store`, but its folder is `shop`"),
            ("description: a»: b", "in quotes"),
            ("-base_url", "has no `base_url`"),
            ("-base_url\n»baseUrl: https://a.example", "did you mean `base_url`?"),
            ("base_url: »a.example/v1", "must start with https://"),
            ("base_url: »https://u:p@a.example", "user name or password"),
            ("base_url: »https://a.example/?key=1", "a query"),
            ("base_url: »http://8.8.8.8", "plain HTTP to a public address"),
            ("base_url: »${SHOP_URL}", "`{from: SHOP_URL}`"),
            ("base_url: {from: »shop_url}", "name it `SHOP_URL`"),
            ("base_url: {»env: SHOP_URL}", "did you mean `from`?"),
            ("secrets: {K: {hosts: [»b.example], query: k}}", "not in `network.allow`"),
            ("secrets: {K: {query: k}, »L: {query: k}}", "the same place"),
            ("secrets: {K: {header: 'A: »{{value}}'}}", "Warning"),
            ("headers: {»Authorization: x}", "carries the key `K`"),
            ("headers: {X-Store: '»{stor}'}", "did you mean `store`?"),
            ("headers: {X-Store: '»${store}'}", "Warning … the `$`"),
            ("query: {q: \"name eq '»{store}'\"}", "Warning … quoted literal"),
            ("inputs: {store: {type: string, default: main}, id: {type: »int}}", "did you mean `integer`?"),
            ("inputs: {store: {type: string, max_length: 1, default: »main}, id: {type: integer}}", "at most 1"),
            ("-inputs\n»input: {}", "did you mean `inputs`?"),
            ("-types\n»typs: {}", "did you mean `types`?"),
            (&types("»line_item: {type: string}"), "name it `LineItem`"),
            (&types("A: {type: »Itme}"), "did you mean `Item`?"),
            (&types("A: {type: Item, »min: 1}"), "under `types`"),
            (&types("A: {type: string, »required: false}"), "does not apply to `types`"),
            (&types("»A: {type: B}, B: {type: A}, C: {type: A}"), "`A` is defined as itself"),
            (&types("»A: {one_of: [{type: string}, {type: A}]}"), "`A` is defined as itself"),
            (&record("type: A"), "`A` requires itself"),
            (&record("one_of: [{type: A}]"), "`A` requires itself"),
            (&types("A: {type: object, properties: {»a: {type: array, items: {type: A}, default: [{}]}}}"), "in turn"),
            ("errors: {message: '»lenght(a)'}", "in `message`"),
            ("errors: {schema: {type: »Problem}}", "under `types`"),
            ("response: {»pick: a}", "the keys here are `error`"),
            ("output: {»as: rows}", "the keys here are `format`"),
            ("limits: {timeout: »1h}", "15 minutes"),
        ],
    );
}

#[test]
fn a_mistake_in_a_tool_is_reported_in_the_tool() {
    let get = |more: &str| format!("request: {{method: GET, {more}}}");
    check(
        "shop/b/tool.yml",
        &TOOL,
        &[
            ("name: »shop-b", "its folder is `b`"),
            ("»request: {method: GET}", "has no `path`"),
            (&get("path: »items"), "write `/items`"),
            (&get("path: »https://a.example/v1/items"), "a whole URL goes in `url`"),
            (&get("url: »/items"), "write `path`"),
            (&get("url: 'https://a.example/', »path: /"), "both `url` and `path`"),
            (&get("url: 'https://»a.example/v1/{id}'"), "follows the base URL"),
            (&get("url: 'https://»b.example/{id}'"), "not in `network.allow`"),
            (&get("path: '/items/»{idd}'"), "did you mean `id`?"),
            (&get("path: '/{id}', headers: {»authorization: a}"), "carries the key `K`"),
            ("inputs: {»stor: shared}", "did you mean `store`?"),
            ("inputs: {»extra: {type: string, default: a}}", "Warning … never used"),
            ("tests: [{input: {id: »x}}]", "must be an integer"),
            ("output: {schema: »Item}", "write `{type: Item}`"),
            ("output: {schema: {type: »Item}}\nresponse: {pick: '{nam: name}'}", "builds no key `name`"),
            ("inputs: {item: {type: Item, default: {name: a, »parent: {}}}}", "`parent.name` is required"),
        ],
    );
}

#[test]
fn sound_apis_have_no_diagnostics() {
    let types = "types: {Item: {one_of: [{type: string}, {type: array, items: {type: Item}}, {type: Pair}]}, \
        Pair: {type: object, properties: {left: {type: Item}, next: {type: Pair, nullable: true}}}}";
    let function = "kind: function\ndescription: Calls two others.\ninputs: {id: shared}\ncalls: [a, shop/b, shop-c]";
    let elsewhere = "request: {method: GET, url: 'https://b.example/{id}'}\nnetwork: {allow: [b.example]}";
    for files in [
        &[("shop/api.yml", &*changed(&API, types))][..],
        &[("shop/api.yml", &changed(&API, "base_url: http://localhost:3000/git/"))],
        &[("shop/api.yml", &changed(&API, "secrets: {K: {hosts: [a.example], query: k}, L: {}, P: {mode: pass-in}}"))],
        &[("shop/d/tool.yml", function), ("shop/d/tool.rs", "pub use crate::run;")],
        &[("shop/b/tool.yml", &changed(&TOOL, elsewhere))],
        &[("shop/b/tool.yml", &changed(&TOOL, "secrets: {ADMIN: {header: 'Authorization: {value}'}}"))],
        &[(
            "shop/b/tool.yml",
            &changed(&TOOL, "spec: glxymesh/tool@v1\nname: b\nkind: http\ninputs: {id: {type: string}}"),
        )],
        &[("shop/notes.md", ""), ("shop/.hidden/x", ""), ("api.yml", "openapi: 3.1.0")],
    ] {
        let report = report(files);
        assert!(report.diagnostics.is_empty(), "{}", report.diagnostics[0]);
        assert_eq!(report.tools[..3], ["shop-a", "shop-b", "shop-c"]);
    }
}

#[test]
fn folders_and_names() {
    let (api, tool) = (changed(&API, ""), changed(&TOOL, ""));
    let alone = "spec: glxymesh/tool@v1\nname: shop-a\nkind: http\ndescription: Has a name that is taken.\ninputs: {}\n\
        network: {allow: [a.example]}\nrequest: {method: GET, url: 'https://a.example/'}";
    let long = format!("shop/{}/tool.yml", "x".repeat(60));
    for (path, text, words) in [
        ("other/api.yaml", &*api, &["has no api.yml", "rename `api.yaml` to `api.yml`"][..]),
        ("other/get/tool.yml", &tool, &["has no api.yml", "its subfolders"]),
        ("api.yml", &api, &["directly in the tools folder"]),
        ("shop/tool.yml", &tool, &["both api.yml and tool.yml"]),
        ("shop/d/tool.yaml", &tool, &["rename `tool.yaml` to `tool.yml`"]),
        ("shop/d/notes.txt", "", &["has no tool.yml"]),
        ("shop/d/api.yml", &api, &["inside another"]),
        ("shop/gx.lock", "version: 1", &["not read inside an API's folder"]),
        ("shop/Get_Item/tool.yml", &tool, &["`Get_Item`, cannot be a tool's name", "a-z"]),
        ("shop/types/tool.yml", &tool, &["`types` module"]),
        (&long, &tool, &["64 characters"]),
        ("shop-a/tool.yml", alone, &["`shop/a` and `shop-a` are both named `shop-a`"]),
    ] {
        let found = report(&[(path, text)]).diagnostics;
        assert_eq!(found.len(), 1, "{path}: {found:?}");
        assert_has(&found[0], words);
    }
}

#[test]
fn a_read_only_function_calls_only_read_only_tools() {
    let caller = "kind: function\ndescription: Calls another.\nread_only: true\ncalls: [»a]";
    let files = [("shop/d/tool.yml", caller), ("shop/d/tool.rs", "pub use crate::run;")];
    assert_eq!(mismatch(&report(&files).diagnostics, files[0].0, caller, "but `shop-a` is not"), None);

    // A tool that has errors of its own adds none to its callers.
    let report = report(&[files[0], files[1], ("shop/a/tool.yml", &changed(&TOOL, "readonly: true"))]);
    assert_eq!((report.diagnostics.len(), &report.tools[..]), (1, &["shop-b".to_owned(), "shop-c".into()][..]));
}

#[test]
fn errors_in_api_yml_hide_none_in_its_tools() {
    let report = report(&[("shop/api.yml", "a: b: c"), ("shop/c/tool.yml", &changed(&TOOL, "readonly: true"))]);
    let files: Vec<&str> = report.diagnostics.iter().filter_map(|found| found.path.split("shop/").nth(1)).collect();
    assert_eq!((files, report.tools), (vec!["api.yml", "c/tool.yml"], Vec::new()));
}

#[test]
fn only_lists_and_maps_can_nest_too_deep() {
    let errors = |link: &str, length: usize| {
        let types = (0..length).map(|n| format!("  T{n}: {}\n", link.replace("NEXT", &format!("type: T{}", n + 1))));
        let types: String = types.collect();
        let api =
            format!("{}\ntypes:\n  Item: {{type: string}}\n{types}  T{length}: {{type: string}}", API[..6].join("\n"));
        report(&[("shop/api.yml", &api)]).diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    assert_eq!(errors("{type: object, properties: {a: {type: array, items: {NEXT}}}}", 400), [""; 0]);
    for (link, longest) in
        [("{type: array, items: {NEXT}}", 40), ("{type: object, values: {NEXT, nullable: true}}", 30)]
    {
        assert_eq!(errors(link, longest), [""; 0]);
        for length in [longest + 1, 400] {
            let errors = errors(link, length);
            assert_eq!(errors.len(), 1, "{errors:?}");
            assert_has(&errors[0], &["too deep for the Rust compiler"]);
        }
    }
}
