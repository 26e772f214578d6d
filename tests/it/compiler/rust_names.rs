//! Rust names, which stay as an API grows, and the other settings under `rust`.

use std::collections::BTreeSet;

use fastrand::Rng;
use gx_codegen::Import;
use serde_json::{Value, json};

use crate::compiler::openapi_files::{Described, problems};
use crate::compiler::openapi_schemas::{code, returning};
use crate::support::assert_has;

/// Few titles, fields and values, so that shapes often repeat, and often differ under one title.
fn schema(rng: &mut Rng, named: usize, depth: usize) -> Value {
    let reference = |rng: &mut Rng| json!({"$ref": format!("#/components/schemas/S{}", rng.usize(..named))});
    let record = |rng: &mut Rng| {
        let fields =
            (0..rng.u8(1..3)).map(|_| (["kind", "owner", "state"][rng.usize(..3)], schema(rng, named, depth + 1)));
        json!({"properties": fields.collect::<Value>()})
    };
    let mut schema = match rng.u8(if depth == 0 {
        3..8
    } else if depth < 3 {
        0..8
    } else {
        0..3
    }) {
        0 if named > 0 => return reference(rng),
        0 | 1 => json!({"enum": (["a", "b"][..rng.usize(1..3)])}),
        2 => return json!({"type": "integer"}),
        3 => json!({"type": "array", "items": record(rng)}),
        4 if named > 0 => json!({"allOf": [reference(rng), record(rng)]}),
        5 if named > 0 => json!({"oneOf": [{"type": "string"}, if rng.bool() { reference(rng) } else { record(rng) }]}),
        _ => record(rng),
    };
    if rng.u8(..3) == 0 {
        schema["title"] = ["Thing", "state"][rng.usize(..2)].into();
    }
    schema
}

/// Adds a schema and an operation, both in front of the others.
fn grow(description: &mut Value, rng: &mut Rng) {
    let count = description["paths"].as_object().map_or(0, serde_json::Map::len);
    description["components"]["schemas"][format!("S{count}")] = schema(rng, count, 0);
    let mut content = || json!({"content": {"application/json": {"schema": schema(rng, count + 1, 1)}}});
    let id = format!("op{}", 9 - count);
    let operation = json!({"operationId": id, "requestBody": content(), "responses": {"200": content()}});
    description["paths"][format!("/{id}")] = json!({"post": operation});
}

fn names(description: &Value, settings: &str) -> BTreeSet<String> {
    Described::new(description, settings).folder().surface("api").paths().map(str::to_owned).collect()
}

#[test]
fn growing_a_description_or_its_include_removes_no_name() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let mut description = json!({"openapi": "3.1.0"});
        let mut before = BTreeSet::new();
        for _ in 0..7 {
            grow(&mut description, &mut rng);
            let all = names(&description, "");
            assert_eq!(before.difference(&all).next(), None, "{description}");
            assert!(all.len() > before.len());
            before = all;
        }
        let some = names(&description, &format!("include: [op{}, op{}]", rng.u8(3..10), rng.u8(3..10)));
        assert_eq!(some.difference(&before).next(), None, "{description}");
    }
}

#[test]
fn one_more_operation_only_adds_lines() {
    let operation = |id: &str| {
        let sort = json!({"name": "sort", "in": "query", "required": true, "schema": {"enum": ["new", "old"]}});
        let page = json!({"title": "Page", "properties": {"it": {"$ref": format!("#/components/schemas/{id}")}}});
        json!({"get": {"operationId": id, "parameters": [sort], "responses": {"200": {"content": {"application/json": {"schema": page}}}}}})
    };
    let record = json!({"properties": {"state": {"enum": ["a", "b"]}}});
    let description = json!({
        "openapi": "3.1.0",
        "paths": {"/a": operation("a"), "/b": operation("b")},
        "components": {"schemas": {"a": record, "b": record}},
    });
    let source = |settings| Described::new(&description, settings).folder().source(None).0.unwrap();
    let (fewer, more) = (source("include: [b]"), source("operations: {a: {limits: {timeout: 5s}}}"));
    let mut lines = more.lines();
    let changed = fewer.lines().filter(|line| !line.contains("TOOLS")).find(|line| !lines.any(|other| other == *line));
    assert_eq!(changed, None);
}

#[test]
fn a_name_makes_way_for_a_schema_that_no_tool_reaches() {
    let root = "Root: {properties: {state: {enum: [a]}, line_item: {enum: [b]}}}";
    let others = "RootState: {type: string}, RootLine: {properties: {item: {enum: [c]}}}";
    let code = code(&returning(&format!("{root}, {others}"), ""));
    assert_has(code, &["pubstate:Option<RootStateValue>,publine_item:Option<RootLineItemValue>"]);
}

#[test]
fn a_tool_file_can_use_a_type_that_is_written_in_place() {
    let schemas = "Root: {properties: {home: {title: address, properties: {town: {type: string}}}, a: @A, kind: &k {enum: [x, y]}}},
        A: {properties: {kind: *k}}";
    let settings = "types: {Mine: {type: object, properties: {at: {type: Address}, kind: {type: Kind}}}}";
    assert_has(code(&returning(schemas, settings)), &["pubstructMine{pubat:Address,pubkind:Kind,", "pubenumKind{X,Y,"]);
}

#[test]
fn mistakes_under_rust_name_their_cause() {
    let schemas = "Root: {properties: {a: @A, file: {format: binary}}}, A: {properties: {b: {}}}";
    for (settings, words) in [
        ("types: {Root: {type: string}}", "has a type `Root` too; see `rust.names`"),
        ("rust: {names: {A: Root}}", "gives two types the name `Root`"),
        ("rust: {names: {Roof: B}}", "matches no schema; did you mean `Root`?"),
        ("rust: {names: {A: 'b;'}}", "cannot be a type's name"),
        ("rust: {names: {'A*': B}}", "a pattern has one `*`"),
        ("rust: {derive: [Hsah]}", "did you mean `Hash`?"),
        ("rust: {types: {date-tme: 'a::B'}}", "did you mean `date-time`?"),
        ("rust: {types: {A: 'a::B; fn c() {}'}}", "is not the path of a Rust type"),
        ("rust: {types: {A: Money}}", "`crate::Money`"),
        ("rust: {types: {binary: 'a::B'}}", "is bytes"),
    ] {
        assert_has(problems(&returning(schemas, settings).folder().check()), &["Error api.yml:5", words]);
    }
    let renamed =
        returning(schemas, "types: {Root: {type: string}}\nrust: {names: {Root: Theirs}, non_exhaustive: true}");
    assert_has(code(&renamed), &["#[non_exhaustive]#[repr(C)]pubstructTheirs{", "pubtypeRoot=String;"]);
}

#[test]
fn the_import_shortens_dotted_names_that_stay_distinct() {
    let entries = |names: &[&str]| {
        let schemas: Value = names.iter().map(|name| (*name, json!({"type": "object"}))).collect();
        let api = Described::new(json!({"swagger": "2.0", "paths": {"/": {"get": {}}}, "definitions": schemas}), "");
        let import = Import::new(&api.0.path().join("api"), "openapi.yaml".as_ref(), "api", &[]).unwrap();
        import
            .api_file
            .lines()
            .skip_while(|line| *line != "  names:")
            .skip(1)
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(entries(&["a.v1.Pod", "a.v1.Job"]), r#""a.v1.*": "*""#);
    assert_eq!(entries(&["a.v1.Pod", "a.v1.Job", "a.v2.Job"]), r#""a.v1.*": "*", a.v1.Job: V1Job, "a.v2.*": "V2*""#);
    assert_eq!(entries(&["checkout.session", "charge", "customer"]), "");
}

#[test]
fn webhooks_are_chosen_like_operations() {
    let description = std::fs::read_to_string("sdk/shop/openapi.yaml").unwrap();
    let payloads = |settings| {
        let surface = Described::new(&description, settings).folder().surface("api");
        surface.paths().filter(|path| path.ends_with("Payload")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(payloads("include: [order-paid]"), "types::OrderPaidPayload");
    assert_eq!(payloads("include: [new]"), "types::NewDonePayload");
    assert_eq!(payloads("exclude: [new]"), "types::OrderPaidPayload");
    assert_eq!(payloads("exclude: ['webhook:*']"), "");
}

#[test]
fn docs_say_more_than_names() {
    let source = std::fs::read_to_string(concat!(env!("OUT_DIR"), "/sdk.rs")).unwrap();
    let source = source.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    assert_has(
        &source,
        &[
            "/// Gets an order\n///\n/// `GET /orders/{id}`\n///\n/// See **all** of [the guide](<https://shop.example.com/guide>).",
            "/// At least 1. At most 100. The server's default: `20`.\npub limit",
            "#[deprecated]\n#[inline]\npub fn drop_order",
            "#[deprecated]\npub note",
            "pub struct Order {\npub id",
        ],
    );
}

#[test]
fn equal_enums_of_one_field_are_defined_once() {
    let state = "state: {enum: [a, b]}";
    let root = "Root: {properties: {one: {$ref: '#/components/schemas/One'}, two: {$ref: '#/components/schemas/Two'}}}";
    let count = |two: &str| {
        let schemas = format!("{root}, One: {{properties: {{{state}}}}}, Two: {{properties: {{{two}}}}}");
        let code = code(&returning(&schemas, ""));
        assert_has(&code, &["pubstate:Option<OneState>"]);
        code.matches("rt::choice!").count()
    };
    assert_eq!(count(state), 1);
    assert_eq!(count("state: {enum: [a, b], description: In other words.}"), 1);
    assert_eq!(count("state: {enum: [b, a]}"), 2);
    assert_eq!(count("state: {enum: [a, b, c]}"), 2);
    assert_eq!(count("grade: {enum: [a, b]}"), 2);
}

#[test]
fn an_enum_of_an_input_stays_closed_beside_an_equal_one_in_a_result() {
    let state = json!({"enum": ["a", "b"]});
    let parameters = json!([{"name": "state", "in": "query", "schema": state}]);
    let reply = json!({"content": {"application/json": {"schema": {"properties": {"state": state}}}}});
    let operation = json!({"get": {"parameters": parameters, "responses": {"200": reply}}});
    let description = json!({"openapi": "3.1.0", "paths": {"/a": operation, "/b": operation}});
    let code = code(&Described::new(&description, ""));
    assert_has(&code, &["rt::choice!(State,Closed,", "rt::choice!(State,Open,"]);
    assert_eq!(code.matches("rt::choice!").count(), 2);
}
