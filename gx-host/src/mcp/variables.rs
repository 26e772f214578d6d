//! Fills the `${…}` of a server's entry, and notes which values must not be shown.

use std::path::Path;

use serde_json::Value;

/// The values of one entry that must not be shown.
#[derive(Default)]
pub(super) struct Secrets {
    /// Their names say that they are keys. Results hide them too.
    pub keys: Vec<String>,
    /// Anything else from the environment. Only errors hide these, since a result may rightly hold one.
    pub others: Vec<String>,
}

/// Whether a variable or header of this name is likely to hold a key.
pub(super) fn is_credential(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["key", "token", "secret", "pass", "auth", "credential", "cookie"].iter().any(|word| name.contains(word))
}

pub(super) struct Variables<'a> {
    pub workspace: &'a Path,
    pub secrets: Secrets,
    /// The variables that the server is started with. A shell or launcher fills these in itself.
    pub of_server: Vec<String>,
}

impl Variables<'_> {
    pub fn scalar(&mut self, value: &Value) -> Result<String, String> {
        value.as_str().map_or_else(|| Ok(value.to_string()), |text| self.fill(text))
    }

    /// Fills `${…}` in one pass. A form that no editor knows stays as it is, since it may be a shell's.
    pub fn fill(&mut self, mut text: &str) -> Result<String, String> {
        let mut filled = String::new();
        while let Some((before, (reference, after))) =
            text.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        {
            filled += before;
            filled += &self.value(reference)?.unwrap_or_else(|| format!("${{{reference}}}"));
            text = after;
        }
        Ok(filled + text)
    }

    fn value(&mut self, reference: &str) -> Result<Option<String>, String> {
        Ok(Some(match reference {
            "workspaceFolder" => self.workspace.display().to_string(),
            "workspaceFolderBasename" => self.workspace.file_name().unwrap_or_default().display().to_string(),
            "userHome" => std::env::home_dir().unwrap_or_default().display().to_string(),
            "pathSeparator" | "/" => std::path::MAIN_SEPARATOR.into(),
            _ if reference.starts_with("input:") => {
                return Err(format!("uses ${{{reference}}}, which only an editor can ask for; use ${{env:NAME}}"));
            }
            _ => return self.environment(reference),
        }))
    }

    /// `NAME` or `env:NAME`, with an optional `:-default` for a variable that is unset or empty.
    fn environment(&mut self, reference: &str) -> Result<Option<String>, String> {
        let (name, default) = reference.split_once(":-").map_or((reference, None), |(name, rest)| (name, Some(rest)));
        let (name, is_bare) = name.strip_prefix("env:").map_or((name, true), |name| (name, false));
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if is_bare && !is_name {
            return Ok(None);
        }
        match std::env::var(name).ok().filter(|value| !value.is_empty() || default.is_none()) {
            Some(value) => {
                let Secrets { keys, others } = &mut self.secrets;
                if is_credential(name) { keys } else { others }.push(value.clone());
                Ok(Some(value))
            }
            None if is_bare && self.of_server.iter().any(|own| own == name) => Ok(None),
            None if default.is_some() => Ok(default.map(String::from)),
            None => Err(format!("needs the variable {name}, which is not set")),
        }
    }
}
