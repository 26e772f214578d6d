//! A random description with no mistakes, whose records can each be fetched and put back.

use std::path::Path;
use std::{fs, io};

use fastrand::Rng;
use serde_json::{Map, Value, json};

/// The test names each of them.
const RECORDS: usize = 16;

pub fn write(rng: &mut Rng, folder: &Path) -> io::Result<()> {
    let mut maker = Maker { rng, schemas: Map::new(), fields: 0 };
    let mut paths = Map::new();
    for number in 0..RECORDS {
        let record = maker.object(0);
        let content = json!({"application/json": {"schema": maker.named(record)}});
        let get = json!({"operationId": format!("get-{number}"), "responses": {"200": {"content": content}}});
        let put =
            json!({"operationId": format!("put-{number}"), "requestBody": {"required": true, "content": content}});
        paths.insert(format!("/{number}"), json!({"get": get, "put": put}));
    }
    let description = json!({"openapi": "3.1.0", "paths": paths, "components": {"schemas": maker.schemas}});
    let api = "spec: gx/api@v1\nname: records\nopenapi: openapi.json\nbase_url: {from: RECORDS_URL}\n";
    fs::create_dir_all(folder)?;
    fs::write(folder.join("api.yml"), api)?;
    fs::write(folder.join("openapi.json"), description.to_string())
}

struct Maker<'r> {
    rng: &'r mut Rng,
    schemas: Map<String, Value>,
    fields: usize,
}

impl Maker<'_> {
    fn named(&mut self, schema: Value) -> Value {
        let name = format!("S{}", self.schemas.len());
        self.schemas.insert(name.clone(), schema);
        json!({"$ref": format!("#/components/schemas/{name}")})
    }

    fn object(&mut self, depth: usize) -> Value {
        let mut properties = Map::new();
        for _ in 0..self.rng.usize(1..4) {
            self.fields += 1;
            properties.insert(format!("field{}", self.fields), self.schema(depth + 1));
        }
        let required: Vec<&String> = properties.keys().filter(|_| self.rng.bool()).collect();
        let mut object = json!({"type": "object", "required": required, "properties": properties});
        if self.rng.u8(..4) == 0 {
            object["additionalProperties"] = self.rng.bool().into();
        }
        object
    }

    fn named_object(&mut self, depth: usize) -> Value {
        let object = self.object(depth);
        self.named(object)
    }

    fn schema(&mut self, depth: usize) -> Value {
        match self.rng.u8(..if depth < 3 { 13 } else { 4 }) {
            0 => json!({"type": "string"}),
            1 => json!({"type": "integer"}),
            2 => json!({"type": "number", "format": "decimal"}),
            3 => json!({"type": "boolean"}),
            4 => json!({"type": "array", "items": self.schema(depth)}),
            5 => json!({"type": "object", "additionalProperties": self.object(depth)}),
            6 => json!({"allOf": [self.named_object(depth), self.object(depth)]}),
            7 => json!({"oneOf": [self.object(depth), self.named_object(depth), {"type": "string"}]}),
            8 => json!({"anyOf": [self.named_object(depth), self.object(depth)]}),
            9 => {
                let members = [self.named_object(depth), self.named_object(depth)];
                json!({"oneOf": members, "discriminator": {"propertyName": "kind"}})
            }
            10 => self.family(depth),
            _ => self.object(depth),
        }
    }

    /// A base, a subtype, and a subtype of that.
    fn family(&mut self, depth: usize) -> Value {
        let kind = json!({"kind": {"type": "string"}});
        let base =
            self.named(json!({"required": ["kind"], "properties": kind, "discriminator": {"propertyName": "kind"}}));
        let mut parent = base.clone();
        for _ in 0..2 {
            let more = self.object(depth);
            parent = self.named(json!({"allOf": [parent, more]}));
        }
        base
    }
}
