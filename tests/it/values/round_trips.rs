//! Whatever a server adds to a record of a random description comes back through its type.

use fastrand::Rng;
use gx_runtime::ordered::{self, Value};
use gx_runtime::testing::{Canned, StandIn};
use gx_runtime::{Client, Delivery};
use gx_tests::random_apis::{records, registry};

const ADDED: [&str; 6] =
    ["1.10", "123456789012345678901234567890", "-2E+3", "null", r#"{"z":[0.10,{"y":1}],"a":"é"}"#, "9007199254740993"];

struct Server {
    description: Value,
    rng: Rng,
    added: usize,
}

impl Server {
    fn schemas(&self) -> Vec<(String, Value)> {
        let schemas = self.description["components"]["schemas"].as_object().unwrap();
        schemas.iter().map(|(name, schema)| (name.to_string(), schema.clone())).collect()
    }

    fn name_of(reference: &Value) -> Option<&str> {
        reference["$ref"].as_str()?.rsplit('/').next()
    }

    fn resolve(&self, schema: &Value) -> Value {
        Self::name_of(schema).map_or(schema, |name| &self.description["components"]["schemas"][name]).clone()
    }

    fn value(&mut self, reference: &Value) -> Value {
        let schema = &self.resolve(reference);
        if let Some(members) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
            let member = &members[self.rng.usize(..members.len())];
            let value = self.value(member);
            let tag = Self::name_of(member).filter(|_| !schema["discriminator"].is_null());
            return tag.map_or(value.clone(), |tag| value.with(&["kind"], tag.into()));
        }
        if !schema["discriminator"].is_null() {
            return self.subtype(Self::name_of(reference).unwrap());
        }
        match schema["type"].as_str() {
            Some("string") => "text".into(),
            Some("integer") => self.rng.i64(..).into(),
            Some("number") => ordered::parse("12345678901234567.80").unwrap(),
            Some("boolean") => self.rng.bool().into(),
            Some("array") => (0..self.rng.u8(1..3)).map(|_| self.value(&schema["items"])).collect(),
            Some("object") if schema["properties"].is_null() => {
                Value::object([("entry", self.value(&schema["additionalProperties"]))])
            }
            _ => self.object(schema),
        }
    }

    /// The base `name`, one of its subtypes, or one that the description lacks.
    fn subtype(&mut self, name: &str) -> Value {
        let extends = |(_, schema): &(String, Value)| {
            schema["allOf"].as_array().is_some_and(|parts| Self::name_of(&parts[0]) == Some(name))
        };
        match self.schemas().into_iter().find(extends) {
            Some((child, _)) if self.rng.u8(..3) > 0 => self.subtype(&child),
            _ => {
                let schema = self.description["components"]["schemas"][name].clone();
                let tag = if self.rng.u8(..4) == 0 { "New" } else { name };
                self.object(&schema).with(&["kind"], tag.into())
            }
        }
    }

    fn object(&mut self, schema: &Value) -> Value {
        let mut entries = self.listed(schema);
        for _ in 0..self.rng.u8(1..3) {
            let value = ordered::parse(ADDED[self.rng.usize(..ADDED.len())]).unwrap();
            entries.insert(self.rng.usize(..=entries.len()), (format!("added{}", self.added), value));
            self.added += 1;
        }
        Value::object(entries)
    }

    fn listed(&mut self, schema: &Value) -> Vec<(String, Value)> {
        let mut entries = Vec::new();
        for part in schema["allOf"].as_array().unwrap_or_default() {
            entries.extend(self.listed(&self.resolve(part)));
        }
        for (name, property) in schema["properties"].as_object().iter().flat_map(|properties| properties.iter()) {
            // A result with none of its fields does not fit.
            let would_be_empty = entries.is_empty();
            let is_required = schema["required"].as_array().unwrap_or_default().contains(&Value::string(name));
            if is_required || would_be_empty || self.rng.u8(..4) > 0 {
                entries.push((name.to_string(), self.value(property)));
            }
        }
        entries
    }
}

/// The JSON with each object's listed fields sorted, and its added ones after them in their own order.
fn canonical(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(object) => {
            let (added, mut listed): (Vec<_>, Vec<_>) =
                object.iter().cloned().partition(|(key, _)| key.starts_with("added"));
            listed.sort_by_key(|(key, _)| key.to_string());
            Value::object(listed.into_iter().map(|(key, value)| (key, canonical(&value))).chain(added))
        }
        scalar => scalar.clone(),
    }
}

macro_rules! write_back {
    ($client:expr, $number:expr; $($position:literal $get:ident $put:ident)*) => {
        match $number {
            $($position => {
                let record = $client.call(records::$get::Input::builder().build()).await.unwrap().into_data();
                assert_eq!(record, record.clone());
                $client.call(records::$put::Input::builder().body(record).build()).await.unwrap();
            })*
            other => panic!("record {other} is not named here"),
        }
    };
}

async fn write_back(client: &Client, number: usize) {
    write_back!(client, number;
        0 get_0 put_0 1 get_1 put_1 2 get_2 put_2 3 get_3 put_3 4 get_4 put_4 5 get_5 put_5 6 get_6 put_6 7 get_7 put_7
        8 get_8 put_8 9 get_9 put_9 10 get_10 put_10 11 get_11 put_11 12 get_12 put_12 13 get_13 put_13
        14 get_14 put_14 15 get_15 put_15
    );
}

#[tokio::test]
async fn unlisted_fields_come_back_at_every_depth() {
    let description = include_str!(concat!(env!("OUT_DIR"), "/random_apis/records/openapi.json"));
    let mut server = Server { description: ordered::parse(description).unwrap(), rng: Rng::with_seed(22), added: 0 };
    let api = StandIn::start_plain().await.unwrap();
    let client = api.client().key("RECORDS_URL", api.url()).build().unwrap();
    let tools = registry(client.clone()).with_format(gx_runtime::Format::Json);
    let paths = server.description["paths"].clone();
    for (path, item) in paths.as_object().unwrap().iter().flat_map(|path| [path; 20]) {
        let reply = server.value(item.at(&["put", "requestBody", "content", "application/json", "schema"]));
        let expected = canonical(&reply).to_json();
        let same = |json: &str| assert_eq!(canonical(&ordered::parse(json).unwrap()).to_json(), expected, "{path}");
        let last_body = || String::from_utf8(api.requests().last().unwrap().body.to_vec()).unwrap();
        let number = path[1..].parse().unwrap();

        api.reply(Canned::json(reply.to_json())).reply(Canned::empty(204));
        write_back(&client, number).await;
        same(&last_body());

        api.reply(Canned::json(reply.to_json()));
        let typed = tools.deliver(&format!("records-get-{number}"), Value::Null.into(), Delivery::Typed).await;
        same(&typed.content);

        // A model may not send a subtype that the description lacks.
        if !expected.contains(r#""New""#) {
            api.reply(Canned::empty(204));
            let arguments = Value::object([("body", reply)]).into();
            let written = tools.deliver(&format!("records-put-{number}"), arguments, Delivery::Content).await;
            assert!(written.success, "{}", written.content);
            same(&last_body());
        }
    }
    assert!(server.added > 1000, "{}", server.added);
}
