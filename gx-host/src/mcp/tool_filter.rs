//! Which of a server's tools its entry turns on.

use serde_json::{Map, Value};

/// Each client has its own name for these lists. To ignore one would run a tool that the user turned off.
pub(super) const ALLOWING_KEYS: [&str; 4] = ["tools", "allowedTools", "enabledTools", "includeTools"];
pub(super) const DENYING_KEYS: [&str; 2] = ["disabledTools", "excludeTools"];

/// Lists of names, in which `*` stands for any text.
pub(super) struct ToolFilter {
    allowing: Vec<Vec<String>>,
    denying: Vec<Vec<String>>,
}

impl ToolFilter {
    pub fn new(entry: &Map<String, Value>) -> Result<Self, String> {
        let lists = |keys: &[&str]| {
            let given = keys.iter().filter_map(|key| Some((key, entry.get(*key).filter(|list| !list.is_null())?)));
            let read = |(key, list): (_, &Value)| {
                serde_json::from_value(list.clone()).map_err(|_| format!("has `{key}`, which must be a list of names"))
            };
            given.map(read).collect::<Result<_, _>>()
        };
        Ok(Self { allowing: lists(&ALLOWING_KEYS)?, denying: lists(&DENYING_KEYS)? })
    }

    /// Whether the tool is on. A list may give any of its `names`.
    pub fn admits(&self, names: &[&str]) -> bool {
        let has_tool = |list: &Vec<String>| list.iter().any(|pattern| names.iter().any(|name| matches(pattern, name)));
        self.allowing.iter().all(has_tool) && !self.denying.iter().any(has_tool)
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}
