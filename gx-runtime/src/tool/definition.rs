//! What a tool file says of its tool.

use std::borrow::Borrow;
use std::fmt;
use std::sync::OnceLock;

use gx_core::Format;
use gx_core::packed::unpack;
use gx_core::plan::{ApiPlan, Plan};
use gx_core::table::Field;

use crate::codec::own::result::Codec;
use crate::codec::typed::{Blank, Record, Typed};
use crate::tool::input::{Bind, Call};
use crate::tool::policy::Policy;
use crate::tool::schema::Schema;
use crate::tool::test_case::ToolTest;

/// The generated `Input` of a tool, which [`Client::call`](crate::Client::call) takes.
pub trait ToolInput: Record + Blank + Send + 'static {
    /// The type that `output.schema` describes, or `()` for a tool without one.
    type Data: Send + 'static;
    /// The type of one row of a list, of a page or of a stream. It is `serde_json::Value` where no schema shows it.
    type Row: Send + 'static;
    #[doc(hidden)]
    type Codec: Codec<Self::Data> + Codec<Self::Row>;

    /// The tool that takes this input.
    fn tool() -> &'static Tool;

    #[doc(hidden)]
    const BIND: Option<Bind> = None;
}

/// What the result of the tool that takes `I` is read into.
pub(crate) type DataTarget<I> = <<I as ToolInput>::Codec as Codec<<I as ToolInput>::Data>>::Target;
/// The same for one row.
pub(crate) type RowTarget<I> = <<I as ToolInput>::Codec as Codec<<I as ToolInput>::Row>>::Target;

/// What a `tool.yml` says. Each generated module has one, named `TOOL`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Tool {
    /// The name, as in `tool.yml`.
    pub name: &'static str,
    /// The API that the tool belongs to, unless it stands on its own.
    pub api: Option<&'static Api>,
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
    pub schema: &'static Schema,
    /// The JSON Schema of the result, for a tool with `output.schema`.
    pub output_schema: Option<&'static Schema>,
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
    packed_plan: &'static str,
    /// Behind `dyn`, the compiler does not walk the plan's types for each tool, to prove `Sync` and to describe them.
    unpacked_plan: OnceLock<&'static (dyn Borrow<Plan<'static>> + Sync)>,
    /// An http tool has none.
    pub(crate) bind: Option<Bind>,
    /// Makes a blank input.
    #[doc(hidden)]
    pub input: fn() -> Box<dyn Call>,
    /// Makes a blank of the result's type.
    #[doc(hidden)]
    pub result: Option<fn() -> Box<dyn Typed>>,
    /// Tells a worker which of two tools with one name is meant.
    #[doc(hidden)]
    pub module: &'static str,
}

/// What an `api.yml` says of its API. Each API's generated module has one, named `API`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Api {
    /// The name, which starts the name of each of its tools.
    pub name: &'static str,
    /// What the API is for. It may be empty.
    pub description: &'static str,
    /// Whether it has an OpenAPI description.
    pub is_imported: bool,
    packed_plan: &'static str,
    unpacked_plan: OnceLock<&'static ApiPlan<'static>>,
}

impl Api {
    #[doc(hidden)]
    pub const fn new(name: &'static str, description: &'static str, is_imported: bool, plan: &'static str) -> Self {
        Self { name, description, is_imported, packed_plan: plan, unpacked_plan: OnceLock::new() }
    }
}

impl fmt::Debug for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Api").field("name", &self.name).field("description", &self.description).finish_non_exhaustive()
    }
}

/// A blank of `T`, with its type forgotten.
fn boxed_blank<T: Blank + 'static>() -> Box<dyn Typed> {
    Box::new(T::blank())
}

fn boxed_input<I: ToolInput>() -> Box<dyn Call> {
    Box::new(I::blank())
}

impl Tool {
    /// A tool with nothing optional set.
    #[doc(hidden)]
    pub const fn new<I: ToolInput>(
        name: &'static str,
        description: &'static str,
        schema: &'static Schema,
        policy: Policy,
        plan: &'static str,
    ) -> Self {
        Self {
            name,
            api: None,
            title: None,
            description,
            read_only: false,
            destructive: false,
            idempotent: false,
            schema,
            output_schema: None,
            format: Format::Toon,
            table: None,
            policy,
            tests: &[],
            calls: &[],
            packed_plan: plan,
            unpacked_plan: OnceLock::new(),
            bind: I::BIND,
            input: boxed_input::<I>,
            result: if DataTarget::<I>::IS_NOTHING { None } else { Some(boxed_blank::<DataTarget<I>>) },
            module: "",
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn plan(&self) -> &'static Plan<'static> {
        (*self.unpacked_plan.get_or_init(|| unpack::<Plan<'_>>(self.packed_plan))).borrow()
    }

    pub(crate) fn api_plan(&self) -> ApiPlan<'static> {
        self.api.map_or_else(ApiPlan::default, |api| **api.unpacked_plan.get_or_init(|| unpack(api.packed_plan)))
    }

    pub(crate) fn inputs(&self) -> &'static [Field<'static>] {
        let blank: Box<dyn Record> = (self.input)();
        blank.fields().listed
    }

    /// Whether sending its request again with `method` could do no harm.
    pub(crate) fn can_repeat(&self, method: &str) -> bool {
        self.read_only || self.idempotent || self.plan().only_reads(method)
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool").field("name", &self.name).field("policy", &self.policy).finish_non_exhaustive()
    }
}
