//! The file that names MCP servers, in VS Code's shape.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gx_core::text::nearest;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::child::Children;
use super::env_file;
use super::error::McpError;
use super::tool_filter::{ALLOWING_KEYS, DENYING_KEYS, ToolFilter};
use super::variables::{Secrets, Variables, is_credential};
use crate::http::HttpOptions;
use crate::text_file;

/// The MCP servers that a file names.
#[must_use]
pub struct Servers {
    pub(super) entries: BTreeMap<String, Entry>,
    pub(super) workspace: PathBuf,
    pub(super) timeout: Duration,
    pub(super) http: HttpOptions,
    pub(crate) children: Children,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    servers: Option<BTreeMap<String, Entry>>,
    mcp_servers: Option<BTreeMap<String, Entry>>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Entry {
    r#type: Option<String>,
    command: Option<String>,
    args: Vec<Value>,
    env: Map<String, Value>,
    env_file: Option<String>,
    cwd: Option<String>,
    url: Option<String>,
    headers: BTreeMap<String, String>,
    disabled: bool,
    /// Editors keep settings of their own here.
    #[serde(flatten)]
    others: Map<String, Value>,
}

/// How one server is reached, with its variables filled in.
pub(super) enum Launch {
    Stdio { command: String, args: Vec<String>, env: Vec<(String, String)>, folder: PathBuf },
    Http { url: String, headers: Vec<(String, String)> },
}

impl Servers {
    /// Reads a file with `servers` or `mcpServers`. Comments and trailing commas are allowed.
    ///
    /// `${workspaceFolder}` is the folder above `.vscode` for a file in there, and otherwise the current folder.
    ///
    /// # Errors
    /// If the file cannot be read or has another shape.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, McpError> {
        let path = path.as_ref();
        let invalid = |why: &dyn std::fmt::Display| McpError(format!("{}: {why}", path.display()));
        let text = text_file::read(path).map_err(McpError)?;
        let file: Option<File> =
            jsonc_parser::parse_to_serde_value(&text, &Default::default()).map_err(|why| invalid(&why))?;
        let (mut entries, more) = match file {
            Some(File { servers, mcp_servers }) if servers.is_some() || mcp_servers.is_some() => {
                (servers.unwrap_or_default(), mcp_servers.unwrap_or_default())
            }
            _ => return Err(invalid(&"it has neither `servers` nor `mcpServers`")),
        };
        if let Some(name) = more.keys().find(|name| entries.contains_key(*name)) {
            return Err(invalid(&format!("`{name}` is in both `servers` and `mcpServers`")));
        }
        entries.extend(more);
        entries.retain(|_, entry| !entry.disabled && entry.others.get("enabled") != Some(&false.into()));
        let path = std::path::absolute(path).map_err(|why| invalid(&why))?;
        let workspace = match path.parent().filter(|folder| folder.ends_with(".vscode")).and_then(Path::parent) {
            Some(workspace) => workspace.to_owned(),
            None => std::env::current_dir().map_err(|why| invalid(&why))?,
        };
        Ok(Self {
            entries,
            workspace,
            timeout: gx_core::DEFAULT_TIMEOUT,
            http: HttpOptions::default(),
            children: Children::default(),
        })
    }

    /// Sets how long a server may take to connect, to list its tools, and for each call: 30 seconds unless set.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets roots, a proxy or stand-ins for servers on HTTP.
    pub fn http(self, http: HttpOptions) -> Self {
        Self { http, ..self }
    }
}

impl Entry {
    pub(super) fn tool_filter(&self) -> Result<ToolFilter, String> {
        ToolFilter::new(&self.others)
    }

    /// Refuses a misspelled key, and a limit that gx cannot keep.
    fn check(&self) -> Result<(), String> {
        const SANDBOX: &str = "sandboxEnabled";
        const KEYS: [&str; 11] =
            ["type", "command", "args", "env", "envFile", "cwd", "url", "headers", "disabled", "enabled", SANDBOX];
        let known = || KEYS.into_iter().chain(ALLOWING_KEYS).chain(DENYING_KEYS);
        let is_near =
            |key: &str| nearest(key, known()).filter(|meant| *meant != key && meant.len().abs_diff(key.len()) <= 1);
        if let Some((key, meant)) = self.others.keys().find_map(|key| Some((key, is_near(key)?))) {
            return Err(format!("has the unknown key `{key}`; did you mean `{meant}`?"));
        }
        match self.others.get(SANDBOX) {
            None | Some(Value::Null | Value::Bool(false)) => Ok(()),
            Some(_) => Err(format!("sets `{SANDBOX}`, and gx has no sandbox, so it was not started")),
        }
    }

    /// How to reach the server, and the values in that which may be keys.
    pub(super) fn launch(&self, workspace: &Path) -> Result<(Launch, Secrets), String> {
        self.check()?;
        let mut variables = Variables { workspace, secrets: Secrets::default(), of_server: Vec::new() };
        let launch = match (self.r#type.as_deref(), &self.command, &self.url) {
            (None | Some("stdio" | "local"), Some(command), None) => self.stdio(command, &mut variables)?,
            (None | Some("http" | "streamable-http" | "streamableHttp"), None, Some(url)) => {
                let headers = self.headers.iter().map(|(name, value)| Ok((name.clone(), variables.fill(value)?)));
                let headers: Vec<(String, String)> = headers.collect::<Result<_, String>>()?;
                let credentials = headers.iter().filter(|(name, _)| is_credential(name));
                variables
                    .secrets
                    .keys
                    .extend(credentials.filter_map(|(_, value)| value.rsplit(' ').next()).map(String::from));
                Launch::Http { url: variables.fill(url)?, headers }
            }
            (Some("sse"), ..) => {
                return Err("uses the old SSE transport; write `\"type\": \"http\"` and its Streamable HTTP URL".into());
            }
            _ => {
                return Err(
                    "needs either `\"type\": \"stdio\"` with a `command`, or `\"type\": \"http\"` with a `url`".into(),
                );
            }
        };
        Ok((launch, variables.secrets))
    }

    fn stdio(&self, command: &str, variables: &mut Variables<'_>) -> Result<Launch, String> {
        let mut env = Vec::new();
        if let Some(file) = &self.env_file {
            let path = variables.workspace.join(variables.fill(file)?);
            let text = text_file::read(&path).map_err(|why| format!("has an envFile, but {why}"))?;
            // To quote the line would show a key.
            env = env_file::parse(&text)
                .map_err(|line| format!("has an envFile, but line {line} of {} is not NAME=VALUE", path.display()))?;
        }
        for (name, value) in self.env.iter().filter(|(_, value)| !value.is_null()) {
            env.push((name.clone(), variables.scalar(value)?));
        }
        variables
            .secrets
            .keys
            .extend(env.iter().filter(|(name, _)| is_credential(name)).map(|(_, value)| value.clone()));
        variables.of_server = env.iter().map(|(name, _)| name.clone()).collect();
        let args = self.args.iter().map(|arg| variables.scalar(arg)).collect::<Result<_, _>>()?;
        let folder = variables.workspace.join(variables.fill(self.cwd.as_deref().unwrap_or_default())?);
        Ok(Launch::Stdio { command: variables.fill(command)?, args, env, folder })
    }
}
