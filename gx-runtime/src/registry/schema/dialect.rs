//! Which rules of a JSON Schema each provider refuses or drops, and how they are said in words.

use gx_core::json::Value;

use super::read::{entries, types, values};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Mcp,
    OpenAi,
    OpenAiStrict,
    Anthropic,
    AnthropicStrict,
    Gemini,
    Ollama,
    LlamaCpp,
}

/// The keywords that can be said in words instead.
const RULES: [(&str, &str); 17] = [
    ("minimum", "Minimum"),
    ("maximum", "Maximum"),
    ("exclusiveMinimum", "More than"),
    ("exclusiveMaximum", "Less than"),
    ("multipleOf", "A multiple of"),
    ("minLength", "Minimum length"),
    ("maxLength", "Maximum length"),
    ("minItems", "Minimum items"),
    ("maxItems", "Maximum items"),
    ("uniqueItems", "Unique items"),
    ("minProperties", "Minimum keys"),
    ("maxProperties", "Maximum keys"),
    ("pattern", "Pattern"),
    ("format", "Format"),
    ("contentEncoding", "Encoding"),
    ("contentMediaType", "Media type"),
    ("default", "Default"),
];

/// The formats that both strict modes know.
const STRICT_FORMATS: [&str; 9] =
    ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

pub fn is_rule(keyword: &str) -> bool {
    RULES.iter().any(|(rule, _)| *rule == keyword)
}

/// The rules of `schema` that `wanted` chooses.
pub fn rules_in_words(schema: &Value, wanted: impl Fn(&str, &Value) -> bool) -> Vec<String> {
    let say = |(keyword, words): &(&str, &str)| {
        let value = schema.get(keyword).filter(|value| wanted(keyword, value))?;
        Some(match value.as_str() {
            Some(text) if *keyword != "default" => format!("{words}: {text}"),
            _ => format!("{words}: {value}"),
        })
    };
    RULES.iter().filter_map(say).collect()
}

impl Dialect {
    pub fn is_strict(self) -> bool {
        matches!(self, Self::OpenAiStrict | Self::AnthropicStrict)
    }

    /// Ollama drops a `$ref`. Gemini refuses one with a description, and most loops of them.
    pub fn follows_references(self) -> bool {
        !matches!(self, Self::Gemini | Self::Ollama)
    }

    /// Whether this rule would fail the whole request.
    pub fn refuses(self, keyword: &str, value: &Value) -> bool {
        let text = value.as_str().unwrap_or_default();
        match (self, keyword) {
            // It compiles these into a grammar. An unanchored pattern fails the request, and an escape such as `\d` or a
            // bound in the thousands turns the grammar off for every tool.
            (Self::LlamaCpp, _) => ["pattern", "minLength", "maxLength", "minItems", "maxItems"].contains(&keyword),
            (Self::OpenAi, "pattern") => !is_portable(text),
            (Self::OpenAiStrict | Self::AnthropicStrict, "pattern") => !is_portable(text) || !is_plain(text),
            (Self::OpenAiStrict | Self::AnthropicStrict, "format") => !STRICT_FORMATS.contains(&text),
            (Self::OpenAiStrict, "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum") => false,
            (Self::OpenAiStrict, "multipleOf" | "minItems" | "maxItems") | (Self::AnthropicStrict, "default") => false,
            _ => self.is_strict() && is_rule(keyword),
        }
    }

    /// Whether the model may never see this rule.
    fn drops(self, keyword: &str) -> bool {
        match self {
            Self::Gemini => !["minimum", "maximum", "minItems", "maxItems", "format"].contains(&keyword),
            _ => self == Self::Ollama,
        }
    }

    /// The rules of `schema` that the model would otherwise miss.
    pub fn missed_rules(self, schema: &Value) -> Vec<String> {
        let mut said = rules_in_words(schema, |keyword, value| self.drops(keyword) || self.refuses(keyword, value));
        if let Some(values) = values(schema).filter(|_| self == Self::Ollama) {
            let kind = Some(types(values).collect::<Vec<_>>().join(" or ")).filter(|_| entries(values).len() == 1);
            said.push(format!(
                "Any keys, each with: {}",
                kind.filter(|kind| !kind.is_empty()).unwrap_or(values.to_json())
            ));
        }
        said
    }
}

/// Whether `pattern` has no lookaround, backreference, named group or Unicode class, which OpenAI cannot compile.
fn is_portable(pattern: &str) -> bool {
    let pattern = pattern.replace(r"\\", "").replace(r"\(", "");
    let has_backreference = pattern.split('\\').skip(1).any(|escaped| escaped.starts_with(|c| matches!(c, '1'..='9')));
    !has_backreference && !["(?=", "(?!", "(?<", "(?P", r"\p", r"\P"].iter().any(|form| pattern.contains(form))
}

/// Constrained decoders know no word boundaries, flags or POSIX classes.
fn is_plain(pattern: &str) -> bool {
    ![r"\b", r"\B", "(?i", "(?s", "[:"].iter().any(|form| pattern.contains(form))
}
