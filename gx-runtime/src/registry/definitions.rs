//! Tool definitions in the shape that each model provider takes.

use std::borrow::Cow;
use std::collections::HashMap;

use gx_core::json::{self, Value};

use super::schema::{self, Dialect, Survey};
use super::{Registry, RegistryError, Spec};

/// A consumer of tool definitions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Provider {
    /// The `tools` of MCP's `tools/list`.
    Mcp,
    /// OpenAI's Chat Completions API, and servers that copy it.
    OpenAi,
    /// OpenAI's Responses API.
    OpenAiResponses,
    /// Anthropic's Messages API.
    Anthropic,
    /// Google's Gemini API.
    Gemini,
    /// Ollama's chat API.
    Ollama,
}

const OPENAI_MOST_ENUM_VALUES: usize = 1000;
const ANTHROPIC_MOST_STRICT_TOOLS: usize = 20;
const ANTHROPIC_MOST_OPTIONAL_INPUTS: usize = 24;

impl Registry {
    /// The value of a request's `tools` field. It serializes with its properties in file order.
    ///
    /// With `strict`, each tool that the provider's strict mode can take asks for it, in name order until the
    /// provider's limits are reached. A rule that the provider would refuse or drop moves into the input's
    /// description; [`execute`](Self::execute) enforces it all the same, and accepts the names given here.
    ///
    /// # Errors
    /// If two tools would get one name.
    pub fn definitions(&self, provider: Provider, strict: bool) -> Result<Value, RegistryError> {
        if provider == Provider::Mcp {
            return Ok(self.specs().map(mcp_definition).collect());
        }
        let (mut names, mut quota) = (HashMap::new(), StrictQuota::default());
        let mut definitions = Vec::new();
        for spec in self.specs() {
            let name = safe_name(&spec.name);
            if let Some(other) = names.insert(name.clone(), spec) {
                return Err(RegistryError::collision(other, spec));
            }
            let schema = parse(&spec.schema);
            let strict = strict && Survey::of(&schema).is_some_and(|survey| quota.take(provider, &survey));
            definitions.push(definition(provider, &name, spec, &schema, strict));
        }
        Ok(match provider {
            Provider::Gemini if !definitions.is_empty() => {
                [Value::object([("functionDeclarations", definitions.into_iter().collect())])].into_iter().collect()
            }
            _ => definitions.into_iter().collect(),
        })
    }
}

/// A schema is checked when it is generated or registered.
fn parse(schema: &str) -> Value {
    json::parse(schema).unwrap_or_default()
}

#[derive(Default)]
struct StrictQuota {
    tools: usize,
    optional_inputs: usize,
    enum_values: usize,
}

impl StrictQuota {
    fn take(&mut self, provider: Provider, survey: &Survey) -> bool {
        let after = Self {
            tools: self.tools + 1,
            optional_inputs: self.optional_inputs + survey.optional_inputs,
            enum_values: self.enum_values + survey.enum_values,
        };
        let fits = match provider {
            Provider::OpenAi | Provider::OpenAiResponses => after.enum_values <= OPENAI_MOST_ENUM_VALUES,
            Provider::Anthropic => {
                after.tools <= ANTHROPIC_MOST_STRICT_TOOLS && after.optional_inputs <= ANTHROPIC_MOST_OPTIONAL_INPUTS
            }
            Provider::Mcp | Provider::Gemini | Provider::Ollama => false,
        };
        if fits {
            *self = after;
        }
        fits
    }
}

fn definition(provider: Provider, name: &str, spec: &Spec, schema: &Value, strict: bool) -> Value {
    let (dialect, schema_key) = match provider {
        Provider::OpenAi | Provider::OpenAiResponses if strict => (Dialect::OpenAiStrict, "parameters"),
        Provider::Anthropic if strict => (Dialect::AnthropicStrict, "input_schema"),
        Provider::Anthropic => (Dialect::Plain, "input_schema"),
        Provider::Gemini => (Dialect::Plain, "parametersJsonSchema"),
        Provider::Ollama => (Dialect::Ollama, "parameters"),
        _ => (Dialect::Plain, "parameters"),
    };
    let mut fields = vec![
        ("name", Value::string(name)),
        ("description", Value::string(&spec.description)),
        (schema_key, schema::adapt(schema, dialect)),
    ];
    // The Responses API goes strict unless told not to.
    if strict || matches!(provider, Provider::OpenAi | Provider::OpenAiResponses) {
        fields.push(("strict", Value::Bool(strict)));
    }
    let kind = ("type", Value::string("function"));
    match provider {
        Provider::OpenAi | Provider::Ollama => Value::object([kind, ("function", Value::object(fields))]),
        Provider::OpenAiResponses => Value::object([kind].into_iter().chain(fields)),
        _ => Value::object(fields),
    }
}

fn mcp_definition(spec: &Spec) -> Value {
    let output_schema = spec.output_schema.as_deref().map(parse).map(|schema| match schema::type_of(&schema) {
        Some("object") => schema,
        _ => Value::object([
            ("type", Value::string("object")),
            ("properties", Value::object([(Spec::WRAPPED_RESULT, schema)])),
            ("required", [Value::string(Spec::WRAPPED_RESULT)].into_iter().collect()),
        ]),
    });
    let fields = [
        ("name", Some(Value::string(&spec.name))),
        ("title", spec.title.as_deref().map(Value::string)),
        ("description", Some(Value::string(&spec.description))),
        ("inputSchema", Some(parse(&spec.schema))),
        ("outputSchema", output_schema),
        ("annotations", Some(Value::object([("readOnlyHint", Value::Bool(spec.read_only))]))),
    ];
    Value::object(fields.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

impl Spec {
    const WRAPPED_RESULT: &str = "result";

    /// `metadata.result` as MCP's structured content. That must be an object, so any other
    /// type goes under the key `result`, as the `outputSchema` of [`Provider::Mcp`] says.
    pub fn structured_content(&self, result: serde_json::Value) -> serde_json::Value {
        match self.output_schema.as_deref().map(parse) {
            Some(schema) if schema::type_of(&schema) == Some("object") => result,
            _ => serde_json::json!({Self::WRAPPED_RESULT: result}),
        }
    }
}

/// A name that matches `^[A-Za-z_][A-Za-z0-9_-]{0,63}$`, and depends on nothing but `name`.
pub(super) fn safe_name(name: &str) -> Cow<'_, str> {
    const LONGEST: usize = 64;
    let is_safe = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if starts_well && name.len() <= LONGEST && name.chars().all(is_safe) {
        return name.into();
    }
    let mut safe = format!("{}{}", if starts_well { "" } else { "_" }, name.replace('.', "__"));
    let loses_characters = safe.len() > LONGEST || !safe.chars().all(is_safe);
    if loses_characters {
        let suffix = format!("_{:08x}", gx_core::text::stable_hash(name));
        safe = safe.replace(|c| !is_safe(c), "_").chars().take(LONGEST - suffix.len()).chain(suffix.chars()).collect();
    }
    safe.into()
}
