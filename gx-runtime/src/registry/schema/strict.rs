//! Whether a JSON Schema fits a provider's strict mode, and the limits of a whole request.

use gx_core::json::Value;

use super::dialect::{Dialect, is_rule};
use super::read::{
    DEFINITIONS, accepts_null, entries, has_type, is_required, list, members, properties, target, text, types,
};

const OPENAI_MOST_ENUM_VALUES: usize = 1000;
const OPENAI_MOST_CHARACTERS: usize = 120_000;
const OPENAI_LARGE_ENUM: usize = 250;
const OPENAI_MOST_CHARACTERS_OF_LARGE_ENUM: usize = 15_000;
const OPENAI_MOST_LEVELS: usize = 10;
const ANTHROPIC_MOST_TOOLS: usize = 20;
const ANTHROPIC_MOST_OPTIONAL_INPUTS: usize = 24;
const ANTHROPIC_MOST_UNIONS: usize = 16;

/// OpenAI's limit on properties. Applied to all schemas, it also bounds the work here.
const MOST_SCHEMAS: usize = 5000;
const MOST_OPEN_TYPES: usize = 32;

const ANNOTATIONS: [&str; 3] = ["title", "description", "default"];
const STRUCTURE: [&str; 8] =
    ["$schema", "type", "enum", "const", "items", "properties", "required", "additionalProperties"];

/// What the strict tools of one request have used of the provider's limits.
#[derive(Default, Clone, Copy)]
pub struct Quota {
    tools: usize,
    optional_inputs: usize,
    unions: usize,
    enum_values: usize,
}

impl Quota {
    /// Charges for `root` if it can be strict in `dialect`, and says whether it can.
    pub fn charge(&mut self, root: &Value, dialect: Dialect) -> bool {
        let mut survey = Survey::new(root, *self);
        survey.used.tools += 1;
        let fits = survey.add_all() && survey.fits(dialect);
        if fits {
            *self = survey.used;
        }
        fits
    }
}

struct Survey<'a> {
    root: &'a Value,
    used: Quota,
    schemas: usize,
    characters: usize,
    is_recursive: bool,
    /// The types that the survey is inside of, and all that it has been in.
    open: Vec<&'a Value>,
    seen: Vec<&'a Value>,
}

impl<'a> Survey<'a> {
    fn new(root: &'a Value, used: Quota) -> Self {
        Self { root, used, schemas: 0, characters: 0, is_recursive: false, open: vec![root], seen: Vec::new() }
    }

    fn fits(&self, dialect: Dialect) -> bool {
        let Quota { tools, optional_inputs, unions, enum_values } = self.used;
        match dialect {
            Dialect::OpenAiStrict => {
                enum_values <= OPENAI_MOST_ENUM_VALUES && self.characters <= OPENAI_MOST_CHARACTERS
            }
            Dialect::AnthropicStrict => {
                !self.is_recursive
                    && tools <= ANTHROPIC_MOST_TOOLS
                    && optional_inputs <= ANTHROPIC_MOST_OPTIONAL_INPUTS
                    && unions <= ANTHROPIC_MOST_UNIONS
            }
            _ => false,
        }
    }

    /// A provider also checks the types that nothing refers to.
    fn add_all(&mut self) -> bool {
        let root = self.root;
        let mut defined = DEFINITIONS.iter().filter_map(|keyword| root.get(keyword)).flat_map(entries);
        self.add(root, 0)
            && defined.all(|(name, schema)| {
                self.characters += name.len();
                self.seen.iter().any(|seen| std::ptr::eq(*seen, schema)) || self.add_type(schema, 0)
            })
    }

    /// `false` if the schema cannot be strict: it has a map, an untyped value, or a keyword unknown here.
    fn add(&mut self, schema: &'a Value, level: usize) -> bool {
        let has_only = |is_known: &dyn Fn(&str) -> bool| {
            entries(schema).iter().all(|(keyword, _)| ANNOTATIONS.contains(&&**keyword) || is_known(keyword))
        };
        self.schemas += 1;
        if self.schemas > MOST_SCHEMAS {
            false
        } else if let Some(reference) = text(schema, "$ref") {
            let is_named =
                reference.rsplit_once('/').is_none_or(|(within, _)| matches!(within, "#/$defs" | "#/definitions"));
            let target = target(self.root, schema).filter(|_| is_named && has_only(&|keyword| keyword == "$ref"));
            target.is_some_and(|target| self.add_type(target, level))
        } else if members(schema).next().is_some() {
            self.used.unions += 1;
            has_only(&|keyword| matches!(keyword, "anyOf" | "oneOf"))
                && members(schema).all(|member| self.add(member, level))
        } else {
            let is_root = std::ptr::eq(schema, self.root);
            has_only(&|key| STRUCTURE.contains(&key) || is_rule(key) || (is_root && DEFINITIONS.contains(&key)))
                && self.add_typed(schema, level)
        }
    }

    fn add_type(&mut self, schema: &'a Value, level: usize) -> bool {
        if self.open.iter().any(|open| std::ptr::eq(*open, schema)) {
            self.is_recursive = true;
            return true;
        }
        self.open.push(schema);
        self.seen.push(schema);
        let fits = self.open.len() <= MOST_OPEN_TYPES && self.add(schema, level);
        self.open.pop();
        fits
    }

    fn add_typed(&mut self, schema: &'a Value, level: usize) -> bool {
        self.used.unions += usize::from(types(schema).count() > 1);
        types(schema).next().is_some()
            && level <= OPENAI_MOST_LEVELS
            && self.add_choices(schema.get("const").map_or(list(schema, "enum"), std::slice::from_ref))
            && (!has_type(schema, "array") || schema.get("items").is_some_and(|items| self.add(items, level + 1)))
            && (!has_type(schema, "object") || self.add_object(schema, level))
    }

    fn add_choices(&mut self, choices: &[Value]) -> bool {
        let characters: usize = choices.iter().filter_map(Value::as_str).map(str::len).sum();
        self.characters += characters;
        // One more, for the `null` of an optional input.
        self.used.enum_values += choices.len() + usize::from(!choices.is_empty());
        choices.iter().all(Value::is_scalar)
            && (choices.len() < OPENAI_LARGE_ENUM || characters <= OPENAI_MOST_CHARACTERS_OF_LARGE_ENUM)
    }

    fn add_object(&mut self, object: &'a Value, level: usize) -> bool {
        let is_closed = match object.get("additionalProperties") {
            Some(others) => *others == Value::Bool(false),
            None => !properties(object).is_empty(),
        };
        is_closed
            && properties(object).iter().all(|(name, property)| {
                let is_optional = !is_required(object, name);
                self.characters += name.len();
                self.used.optional_inputs += usize::from(is_optional);
                // A strict model sends `null` for an absent input, which would clear a nullable field.
                !(is_optional && accepts_null(self.root, property)) && self.add(property, level + 1)
            })
    }
}
