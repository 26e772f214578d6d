//! A tool that has passed every check. Whatever these types can hold, the emitter can write.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use gx_core::Format;
use gx_core::host::{Endpoint, Fingerprint, HostRule};
use gx_core::json::Value;
use gx_core::pattern::Pattern;
use gx_core::pick::Expr;
use gx_core::rule::{Rule, Type};

pub(crate) struct Tool<'a> {
    pub name: &'a str,
    pub title: Option<&'a str>,
    pub description: &'a str,
    pub read_only: bool,
    pub inputs: Vec<Field<'a>>,
    pub output: Output<'a>,
    pub network: Network<'a>,
    pub keys: Vec<Key<'a>>,
    pub limits: Limits,
    pub tests: Vec<Test<'a>>,
    pub response: Response<'a>,
    pub action: Action<'a>,
}

pub(crate) enum Action<'a> {
    Request(Request<'a>),
    /// The absolute path of `tool.rs`.
    Function(PathBuf),
}

/// An input, or a property of an object.
pub(crate) struct Field<'a> {
    pub name: &'a str,
    pub presence: Presence,
    pub shape: Shape<'a>,
}

pub(crate) enum Presence {
    Required,
    Optional,
    Default(Value),
}

/// A type and its rules.
pub(crate) struct Shape<'a> {
    pub ty: Type,
    pub description: Option<&'a str>,
    /// The bounds, and any `enum`.
    pub bounds: Vec<Rule<'a>>,
    pub pattern: Option<Rc<Pattern<'a>>>,
    pub items: Option<Box<Shape<'a>>>,
    pub properties: Option<Vec<Field<'a>>>,
}

impl<'a> Shape<'a> {
    /// The rules on the value itself, without those on its items.
    pub fn rules(&self) -> impl Iterator<Item = Rule<'_>> {
        self.bounds.iter().copied().chain(self.pattern.as_deref().map(Rule::Matches))
    }

    /// The values of a string `enum`, which becomes a Rust enum.
    pub fn choices(&self) -> Option<Vec<&'a str>> {
        use gx_core::rule::Subject;
        let text = |value: &Subject<'a>| if let Subject::Text(text) = *value { Some(text) } else { None };
        self.bounds
            .iter()
            .find_map(|rule| if let Rule::OneOf(values) = *rule { values.iter().map(text).collect() } else { None })
    }
}

pub(crate) struct Output<'a> {
    pub format: Format,
    pub table: Option<&'a str>,
    pub schema: Option<Field<'a>>,
}

#[derive(Default)]
pub(crate) struct Response<'a> {
    pub pick: Option<Expr<'a>>,
    pub error: Option<Expr<'a>>,
}

#[derive(Default)]
pub(crate) struct Network<'a> {
    pub allow: Vec<HostRule<'a>>,
    pub connect: Vec<Endpoint<'a>>,
    pub trust: Vec<(HostRule<'a>, Fingerprint)>,
}

impl<'a> Network<'a> {
    /// The names of the vault hosts, sorted.
    pub fn vault_hosts(&self) -> Vec<&'a str> {
        let hosts = self.allow.iter().copied().chain(self.connect.iter().map(|endpoint| endpoint.host));
        let mut names: Vec<&str> =
            hosts.filter_map(|host| if let HostRule::Vault(name) = host { Some(name) } else { None }).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

pub(crate) struct Key<'a> {
    pub name: &'a str,
    pub hosts: Vec<HostRule<'a>>,
    pub usage: KeyUse<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum KeyUse<'a> {
    Header { name: &'a str, before: &'a str, after: &'a str },
    Query(&'a str),
    Placeholder,
    PassIn,
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub timeout: Duration,
    pub memory: Option<u64>,
}

pub(crate) struct Request<'a> {
    pub method: &'static str,
    pub host: HostRule<'a>,
    pub port: Option<u16>,
    pub path: Template<'a>,
    /// Each key is encoded, with its `=`.
    pub query: Vec<(String, Template<'a>)>,
    pub headers: Vec<(&'a str, Template<'a>)>,
    pub body: Option<Payload<'a>>,
}

/// A string with placeholders.
pub(crate) type Template<'a> = Vec<Part<'a>>;

#[derive(Clone, PartialEq)]
pub(crate) enum Part<'a> {
    /// Escaped for its place.
    Text(String),
    Input(&'a str, Style),
    Key(&'a str),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// `{name}`
    Plain,
    /// `{+name}`
    Slashed,
    /// `{name:csv}`
    Csv,
}

pub(crate) enum Payload<'a> {
    Json(Body<'a>),
    Form(Vec<(String, Template<'a>)>),
}

pub(crate) enum Body<'a> {
    Fixed(Value),
    Input(&'a str),
    Text(Template<'a>),
    List(Vec<Body<'a>>),
    Object(Vec<(&'a str, Body<'a>)>),
}

pub(crate) struct Test<'a> {
    pub name: String,
    pub input: Value,
    pub rows: Option<usize>,
    pub contains: Option<&'a str>,
    pub error: bool,
    pub reply: Option<Reply>,
    pub live: bool,
}

pub(crate) struct Reply {
    pub status: u16,
    pub content_type: &'static str,
    pub body: ReplyBody,
}

pub(crate) enum ReplyBody {
    Text(String),
    /// An absolute path.
    File(PathBuf),
}
