//! A tool as constant data.

use std::fmt;

use gx_core::Format;
use gx_core::json::Value;
use gx_core::paging::Paging;
use gx_core::pick::{Expr, Need};
use gx_core::rule::Rule;

use crate::action::{self, Call};
use crate::error::Error;
use crate::input::{Field, Fields};
use crate::policy::Policy;
use crate::test_case::ToolTest;

/// The generated `Input` of a tool, which [`Client::call`](crate::Client::call) takes.
pub trait ToolInput: Call {
    /// The type that `output.schema` describes, or `()` for a tool without one.
    type Data: Field + Send;

    /// The tool that takes this input.
    fn tool() -> &'static Tool;
}

/// What a `tool.yml` says. Each generated module has one, named `TOOL`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Tool {
    /// The name, as in `tool.yml`.
    pub name: &'static str,
    /// A display name for clients.
    pub title: Option<&'static str>,
    /// What the tool does and when to use it.
    pub description: &'static str,
    /// Whether the tool says that it changes nothing.
    pub read_only: bool,
    /// Whether the tool says that it may destroy something.
    pub destructive: bool,
    /// Whether the tool says that a second call changes nothing more. Its requests may then be retried.
    pub idempotent: bool,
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
    /// The tools that its function may call.
    pub calls: &'static [&'static Tool],
    #[doc(hidden)]
    pub paging: Option<&'static Paging<'static>>,
    /// `errors.message`
    #[doc(hidden)]
    pub error_message: Option<&'static Expr<'static>>,
    /// The body is read as JSON, whatever its label.
    #[doc(hidden)]
    pub reads_json: bool,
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
            destructive: false,
            idempotent: false,
            schema: "",
            output_schema: None,
            format: Format::Toon,
            table: None,
            policy: Policy::CLOSED,
            tests: &[],
            calls: &[],
            paging: None,
            error_message: None,
            reads_json: false,
            pick: None,
            error: None,
            need: &Need::All,
            read: action::read::<I>,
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
