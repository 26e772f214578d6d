//! A tool as constant data.

use std::fmt;
use std::time::Duration;

use gx_core::Format;
use gx_core::host::{Endpoint, Fingerprint, HostRule};
use gx_core::json::Value;
use gx_core::pick::{Expr, Need};
use gx_core::rule::Rule;

use crate::call::Call;
use crate::input::{Field, Fields};
use crate::{Error, ToolTest};

/// The generated `Input` of a tool, which [`Client::call`](crate::Client::call) takes.
pub trait ToolInput: Call {
    /// The type that `output.schema` describes, or `()` for a tool without one.
    type Data: Field + Send;

    /// The tool that takes this input.
    fn tool() -> &'static Tool;
}

/// What a `tool.yml` says. Each generated module has one, named `TOOL`.
pub struct Tool {
    /// The name, as in `tool.yml`.
    pub name: &'static str,
    /// A display name for clients.
    pub title: Option<&'static str>,
    /// What the tool does and when to use it.
    pub description: &'static str,
    /// Whether the tool says that it changes nothing.
    pub read_only: bool,
    /// The JSON Schema of the arguments.
    pub schema: &'static str,
    /// The JSON Schema of the result, for a tool with `output.schema`.
    pub output_schema: Option<&'static str>,
    /// How a model reads the result.
    pub format: Format,
    /// The name of a TOON table: `output.as`.
    pub table: Option<&'static str>,
    /// What the tool may reach and use.
    pub policy: Policy,
    /// The `tests` section.
    pub tests: &'static [ToolTest],
    #[doc(hidden)]
    pub pick: Option<&'static Expr<'static>>,
    #[doc(hidden)]
    pub error: Option<&'static Expr<'static>>,
    #[doc(hidden)]
    pub need: &'static Need<'static>,
    #[doc(hidden)]
    pub read: fn(&mut Fields<'_, '_>) -> Box<dyn Call>,
    #[doc(hidden)]
    pub check_result: Option<CheckResult>,
    #[doc(hidden)]
    pub result_rules: &'static [Rule<'static>],
    /// Tells a worker which of two tools with one name is meant.
    #[doc(hidden)]
    pub module: &'static str,
}

type CheckResult = fn(&Value, &[Rule<'_>]) -> Result<(), Error>;

impl Tool {
    /// A tool with nothing optional set.
    #[doc(hidden)]
    pub const fn new<I: Call>() -> Self {
        Self {
            name: "",
            title: None,
            description: "",
            read_only: false,
            schema: "",
            output_schema: None,
            format: Format::Toon,
            table: None,
            policy: Policy::CLOSED,
            tests: &[],
            pick: None,
            error: None,
            need: &Need::All,
            read: crate::call::read::<I>,
            check_result: None,
            result_rules: &[],
            module: "",
        }
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool").field("name", &self.name).field("policy", &self.policy).finish_non_exhaustive()
    }
}

/// A tool's `network`, `secrets` and `limits`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Policy {
    /// The hosts that HTTPS requests may go to.
    pub allow: &'static [HostRule<'static>],
    /// Where a function may open TCP connections.
    pub connect: &'static [Endpoint<'static>],
    /// The one certificate that each of these hosts must present.
    pub trust: &'static [(HostRule<'static>, Fingerprint)],
    /// The keys.
    pub keys: &'static [Key],
    /// The names of the vault hosts that the lists mention.
    pub vault_hosts: &'static [&'static str],
    /// The time for one whole call.
    pub timeout: Duration,
    /// The memory limit in bytes, if `tool.yml` or `gx.yml` sets one.
    pub memory: Option<u64>,
}

impl Policy {
    #[doc(hidden)]
    pub const CLOSED: Self = Self {
        allow: &[],
        connect: &[],
        trust: &[],
        keys: &[],
        vault_hosts: &[],
        timeout: gx_core::DEFAULT_TIMEOUT,
        memory: None,
    };

    /// The names of the keys and vault hosts that a call needs.
    pub fn key_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.vault_hosts.iter().copied().chain(self.keys.iter().map(|key| key.name))
    }

    /// The most that a reply and what is built from it may take.
    pub(crate) fn reply_limit(&self) -> usize {
        const UNSET: u64 = 256 << 20;
        usize::try_from(self.memory.unwrap_or(UNSET)).unwrap_or(usize::MAX)
    }

    pub(crate) fn too_large(&self) -> Error {
        Error::TooLarge { limit: self.reply_limit() }
    }

    pub(crate) fn timed_out(&self) -> Error {
        Error::Timeout { limit: self.timeout }
    }
}

/// One entry of `secrets`. It holds no value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Key {
    /// The name, such as `GITHUB_TOKEN`.
    pub name: &'static str,
    /// The only hosts that the key is sent to.
    pub hosts: &'static [HostRule<'static>],
    /// How it gets there.
    pub usage: KeyUse,
}

/// How a key travels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum KeyUse {
    /// In the header with this name, between these two texts.
    Header(&'static str, &'static str, &'static str),
    /// In the query parameter with this name.
    Query(&'static str),
    /// Only where a placeholder stands.
    Placeholder,
    /// The tool's code reads it.
    PassIn,
}
