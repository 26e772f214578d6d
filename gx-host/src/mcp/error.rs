use std::fmt;

/// Why an MCP server, or the file that names it, cannot be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct McpError(pub(super) String);

impl McpError {
    pub(super) fn of_server(name: &str, what: &str) -> Self {
        Self(format!("the MCP server `{name}` {what}"))
    }
}

impl fmt::Display for McpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for McpError {}
