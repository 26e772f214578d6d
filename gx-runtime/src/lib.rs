//! What services and gx's generated code call: the [`Client`], its network policy, and the [`Registry`].
//!
//! Every call takes one road, whether it is typed or comes from a model:
//! arguments → typed input → validation → request → egress → reply → pick → rendering.
//!
//! Calls need a Tokio runtime with I/O and time enabled.

mod call;
mod client;
mod egress;
mod error;
mod function;
mod http_serde;
mod input;
mod output;
mod pick;
mod registry;
mod reply;
mod request;
#[cfg(feature = "testing")]
pub mod testing;
mod tool;
mod tool_test;

pub use client::{Client, ClientBuilder, ConfigError};
pub use egress::KeyRequest;
pub use error::{Error, StatusError};
pub use function::{Connection, Ctx, ToolError, enable_workers};
pub use gx_core::Format;
pub use gx_core::host::{Endpoint, Fingerprint, HostRule};
pub use http;
pub use input::{InvalidInput, Violation};
pub use output::Output;
pub use registry::{PendingCall, Provider, Registry, RegistryError, Spec, ToolResult};
pub use reply::Reply;
pub use request::{Method, Request};
pub use serde_json::{self, json};
pub use tool::{Key, KeyUse, Policy, Tool, ToolInput};
pub use tool_test::{TestOutcome, ToolTest};

/// JSON that keeps key order and 64-bit integers, as results and tool definitions need.
pub mod ordered {
    pub use gx_core::json::{Number, Object, ParseError, Text, Value, parse};
}

/// For generated code, which is always of the same version as this crate. Anything here may change.
#[doc(hidden)]
pub mod __private {
    pub use std::marker::PhantomData;
    pub use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
    pub use std::time::Duration;

    pub use gx_core::json::{Budget, Number};
    pub use gx_core::pattern::Pattern;
    pub use gx_core::pick::{Comparison, Expr, Function, Literal, Need};
    pub use gx_core::rule::{Rule, Subject};
    pub use serde;
    pub use serde_json::Value;

    pub use crate::call::{Action, Call};
    pub use crate::egress::Redactor;
    pub use crate::function::{function, returning};
    pub use crate::input::{
        Field, Fields, Given, Map, Reading, Record, View, Visitor, blank, check_result, collect, debug, deserialize,
        from_json, serialize, validate,
    };
    pub use crate::output::toon;
    pub use crate::pick::{PickError, evaluate};
    pub use crate::registry::registry;
    pub use crate::request::{Body, Part, Writer};
    pub use crate::tool_test::{CannedReply, cargo_test};
    pub use crate::{
        __gx_choice as choice, __gx_record as record, Client, Endpoint, Fingerprint, Format, HostRule, InvalidInput,
        Key, KeyUse, Method, Policy, Registry, Request, Tool, ToolInput, ToolTest,
    };
}

/// Locks a mutex whose data stays valid whatever panicked while holding it.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

type BoxFuture<T> = std::pin::Pin<Box<dyn Future<Output = T> + Send>>;
