//! Rewrites a JSON Schema into what one provider accepts.

use gx_core::json::{Text, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Plain,
    OpenAiStrict,
    AnthropicStrict,
    Ollama,
}

/// The keywords that can be said in words instead.
const RULES: [(&str, &str); 8] = [
    ("minimum", "Minimum"),
    ("maximum", "Maximum"),
    ("minLength", "Minimum length"),
    ("maxLength", "Maximum length"),
    ("minItems", "Minimum items"),
    ("maxItems", "Maximum items"),
    ("pattern", "Pattern"),
    ("default", "Default"),
];

const STRUCTURE: [&str; 9] =
    ["$schema", "title", "type", "description", "enum", "items", "properties", "required", "additionalProperties"];

pub(super) fn type_of(schema: &Value) -> Option<&str> {
    schema.get("type")?.as_str()
}

fn properties(schema: &Value) -> &[(Text, Value)] {
    schema.get("properties").and_then(Value::as_object).map_or(&[], |properties| properties)
}

fn is_required(schema: &Value, name: &str) -> bool {
    schema
        .get("required")
        .and_then(Value::as_array)
        .is_some_and(|names| names.iter().any(|own| own.as_str() == Some(name)))
}

/// What a schema would take of a provider's strict limits.
#[derive(Default)]
pub(super) struct Survey {
    pub optional_inputs: usize,
    pub enum_values: usize,
}

impl Survey {
    /// `None` if the schema cannot be strict: it has a free-form object, an untyped value, or a keyword unknown here.
    pub fn of(schema: &Value) -> Option<Self> {
        let mut survey = Self::default();
        survey.add(schema).then_some(survey)
    }

    fn add(&mut self, schema: &Value) -> bool {
        let is_known = |key: &str| STRUCTURE.contains(&key) || RULES.iter().any(|(rule, _)| *rule == key);
        self.enum_values += schema.get("enum").and_then(Value::as_array).map_or(0, |values| values.len() + 1);
        self.optional_inputs += properties(schema).iter().filter(|(name, _)| !is_required(schema, name)).count();
        schema.as_object().is_some_and(|keywords| keywords.iter().all(|(key, _)| is_known(key)))
            && match type_of(schema) {
                Some("array") => schema.get("items").is_some_and(|items| self.add(items)),
                Some("object") => {
                    let closed = match schema.get("additionalProperties") {
                        Some(others) => *others == Value::Bool(false),
                        None => !properties(schema).is_empty(),
                    };
                    closed && properties(schema).iter().all(|(_, property)| self.add(property))
                }
                kind => kind.is_some(),
            }
    }
}

impl Dialect {
    fn is_strict(self) -> bool {
        matches!(self, Self::OpenAiStrict | Self::AnthropicStrict)
    }

    fn refuses(self, keyword: &str, value: &Value) -> bool {
        // Constrained decoders know only plain regular expressions.
        let is_fancy = || {
            value
                .as_str()
                .is_some_and(|p| [r"\b", r"\B", r"\p", r"\P", "(?i", "(?s", "[:"].iter().any(|s| p.contains(s)))
        };
        match (self, keyword) {
            (Self::OpenAiStrict | Self::AnthropicStrict, "pattern") => is_fancy(),
            (Self::OpenAiStrict, "minLength" | "maxLength" | "default") => true,
            (Self::AnthropicStrict, _) => keyword.starts_with("min") || keyword.starts_with("max"),
            _ => false,
        }
    }
}

/// `schema`, which describes a tool's arguments, in `dialect`.
pub(super) fn adapt(schema: &Value, dialect: Dialect) -> Value {
    let has_properties = schema.get("properties").is_some();
    let empty = (!has_properties).then(|| (Text::from("properties"), Value::Object(Default::default())));
    let keywords = schema.as_object().into_iter().flat_map(|keywords| keywords.iter().cloned());
    adapt_value(&Value::object(keywords.chain(empty)), dialect, false)
}

fn adapt_value(schema: &Value, dialect: Dialect, nullable: bool) -> Value {
    let Some(keywords) = schema.as_object() else { return schema.clone() };
    let mut adapted: Vec<(Text, Value)> = Vec::new();
    for (keyword, value) in keywords.iter() {
        let value = match &**keyword {
            "$schema" => continue,
            keyword if RULES.iter().any(|(rule, _)| *rule == keyword) && dialect.refuses(keyword, value) => continue,
            "items" => adapt_value(value, dialect, false),
            "properties" => Value::object(properties(schema).iter().map(|(name, property)| {
                let nullable = dialect == Dialect::OpenAiStrict && !is_required(schema, name);
                (name.clone(), adapt_value(property, dialect, nullable))
            })),
            "type" if nullable => [value.clone(), Value::string("null")].into_iter().collect(),
            "enum" if nullable => value.as_array().unwrap_or_default().iter().cloned().chain([Value::Null]).collect(),
            _ => value.clone(),
        };
        adapted.push((keyword.clone(), value));
    }
    // A later entry replaces an earlier one of its key.
    let mut set = |keyword: &'static str, value: Value| adapted.push((keyword.into(), value));
    let own = schema.get("description").and_then(Value::as_str).unwrap_or_default();
    let mut said = rules_in_words(schema, dialect);
    // Some versions of Ollama drop all of `items` but its type.
    if let Some(items) = schema.get("items").filter(|_| dialect == Dialect::Ollama) {
        said.extend(rules_in_words(items, dialect).into_iter().map(|rule| format!("Each item: {rule}")));
    }
    if !said.is_empty() {
        set("description", Value::string(format!("{own} ({})", said.join("; ")).trim_start()));
    }
    match type_of(schema) {
        Some("array") if schema.get("items").is_none() => set("items", Value::Object(Default::default())),
        Some("object") if dialect.is_strict() => {
            if dialect == Dialect::OpenAiStrict {
                set("required", properties(schema).iter().map(|(name, _)| Value::String(name.clone())).collect());
            }
            set("additionalProperties", Value::Bool(false));
        }
        _ => {}
    }
    Value::object(adapted)
}

fn rules_in_words(schema: &Value, dialect: Dialect) -> Vec<String> {
    let say = |(keyword, words): &(&str, &str)| {
        let value =
            schema.get(keyword).filter(|value| dialect == Dialect::Ollama || dialect.refuses(keyword, value))?;
        Some(match value.as_str() {
            Some(pattern) if *keyword == "pattern" => format!("{words}: {pattern}"),
            _ => format!("{words}: {value}"),
        })
    };
    RULES.iter().filter_map(say).collect()
}
