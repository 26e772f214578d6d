//! The four tools as a model sees them, and their arguments.

use gx_core::text::{abridged, counted, listed};
use serde_json::{Map, Value as Json};

use crate::registry::spec::Spec;

const USUAL_HITS: usize = 8;
const MOST_HITS: usize = 50;
const MOST_FIELDS: usize = 200;

const SEARCH: &str = r#"{"type":"object","properties":{
"query":{"type":"string","description":"What you want to do, in a few words: an action and a thing."},
"limit":{"type":"integer","minimum":1,"maximum":50,"description":"How many tools to show; 8 unless given."}
},"required":["query"],"additionalProperties":false}"#;

const DESCRIBE: &str = r#"{"type":"object","properties":{
"name":{"type":"string","description":"A name from search_tools."},
"path":{"type":"string","description":"The dotted path of one input, to see all that is inside it."}
},"required":["name"],"additionalProperties":false}"#;

const CALL: &str = r#"{"type":"object","properties":{
"name":{"type":"string","description":"A name from search_tools."},
"arguments":{"type":"object","additionalProperties":true,"description":"That tool's inputs."},
"fields":{"type":"array","items":{"type":"string"},
"description":"Keep only these dotted paths of the result, such as user.name. A path goes through lists."}
},"required":["name"],"additionalProperties":false}"#;

/// One of the four.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    CallReadOnly,
    Call,
    Describe,
    Search,
}

/// The arguments of one of the four, checked.
pub enum StepRequest {
    Search { query: String, limit: usize },
    Describe { name: String, path: String },
    Call { name: String, arguments: Json, fields: Vec<String> },
}

impl Step {
    /// In the order of their names.
    pub const ALL: [Self; 4] = [Self::CallReadOnly, Self::Call, Self::Describe, Self::Search];

    /// `count` tools stand behind this one, and come from the APIs and servers that `sources` names.
    pub fn spec(self, count: usize, sources: &[&str]) -> Spec {
        let spec = match self {
            Self::Search => {
                let mut sources = sources.join(", ");
                if !sources.is_empty() {
                    sources.truncate(sources.floor_char_boundary(300));
                    sources = format!(" ({sources})");
                }
                let tools = counted(count, "tool");
                let about = format!(
                    "Searches {tools}{sources}. Start here. Gives each one's name, purpose and required inputs."
                );
                Spec::new("search_tools", about, SEARCH)
            }
            Self::Describe => Spec::new("describe_tool", "Gives a tool's description and all its inputs.", DESCRIBE),
            Self::Call => {
                let about = "Calls any tool that search_tools found. For a read-only one, prefer call_read_only_tool.";
                Spec::new("call_tool", about, CALL)
            }
            Self::CallReadOnly => Spec::new(
                "call_read_only_tool",
                "Calls a tool that search_tools shows as read-only, and no other.",
                CALL,
            ),
        };
        spec.with_read_only(self != Self::Call)
    }

    /// With `repairs`, JSON text is read for a number, list or object.
    pub fn read(self, arguments: Json, repairs: bool) -> Result<StepRequest, String> {
        let names: &[&str] = match self {
            Self::Search => &["query", "limit"],
            Self::Describe => &["name", "path"],
            Self::Call | Self::CallReadOnly => &["name", "arguments", "fields"],
        };
        let Json::Object(given) = repaired(arguments, repairs) else {
            return Err("the arguments must be a JSON object".into());
        };
        if let Some((unknown, _)) =
            given.iter().find(|(name, value)| !names.contains(&name.as_str()) && !value.is_null())
        {
            let hint = if names.contains(&"arguments") { "; the tool's own inputs go inside `arguments`" } else { "" };
            return Err(format!("`{}` is not one of {}{hint}", abridged(unknown, 80), listed(names)));
        }
        let mut given = StepArguments { given, repairs };
        Ok(match self {
            Self::Search => StepRequest::Search { query: given.required("query")?, limit: given.limit()? },
            Self::Describe => {
                StepRequest::Describe { name: given.required("name")?, path: given.text("path")?.unwrap_or_default() }
            }
            Self::Call | Self::CallReadOnly => StepRequest::Call {
                name: given.required("name")?,
                arguments: given.take("arguments"),
                fields: given.fields()?,
            },
        })
    }
}

fn repaired(value: Json, repairs: bool) -> Json {
    value.as_str().filter(|_| repairs).and_then(|text| serde_json::from_str(text).ok()).unwrap_or(value)
}

struct StepArguments {
    given: Map<String, Json>,
    repairs: bool,
}

impl StepArguments {
    fn take(&mut self, name: &str) -> Json {
        repaired(self.given.remove(name).unwrap_or_default(), self.repairs)
    }

    fn text(&mut self, name: &str) -> Result<Option<String>, String> {
        serde_json::from_value(self.given.remove(name).unwrap_or_default())
            .map_err(|_| format!("`{name}` must be a string"))
    }

    fn required(&mut self, name: &str) -> Result<String, String> {
        self.text(name)?.ok_or_else(|| format!("`{name}` is required"))
    }

    /// To ask for too many is no reason to give none.
    fn limit(&mut self) -> Result<usize, String> {
        match self.take("limit") {
            Json::Null => Ok(USUAL_HITS),
            limit => {
                let limit = limit.as_f64().filter(|limit| *limit >= 1.0 && limit.fract() == 0.0);
                limit
                    .map(|limit| MOST_HITS.min(limit as usize))
                    .ok_or("`limit` must be an integer of at least 1".into())
            }
        }
    }

    fn fields(&mut self) -> Result<Vec<String>, String> {
        let paths =
            serde_json::from_value::<Option<Vec<String>>>(self.take("fields")).ok().map(Option::unwrap_or_default);
        let paths = paths.filter(|paths| paths.len() <= MOST_FIELDS);
        let paths = paths.ok_or_else(|| format!("`fields` must be a list of at most {MOST_FIELDS} dotted paths"))?;
        // Models also write the step through a list, as JMESPath and jq do.
        Ok(paths
            .iter()
            .map(|path| path.replace("[]", "").replace("[*]", "").trim().trim_start_matches('.').into())
            .collect())
    }
}
