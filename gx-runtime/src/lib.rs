//! What services and gx's generated code call: the [`Client`], its network policy, and the `Registry`.
//!
//! Every call takes one road, whether it is typed or comes from a model:
//! arguments → typed input → validation → request → egress → reply → pick → rendering.
//!
//! Calls need a Tokio runtime with I/O and time enabled, or the feature `blocking`.
#![cfg_attr(
    not(feature = "functions"),
    allow(
        dead_code,
        unused_imports,
        irrefutable_let_patterns,
        reason = "the lower floors have parts for these features"
    )
)]

#[cfg(feature = "blocking")]
pub mod blocking;
mod client;
mod codec;
mod egress;
mod error;
#[cfg(feature = "functions")]
mod function;
mod redact;
#[cfg(feature = "registry")]
mod registry;
mod request;
mod response;
mod task;
#[cfg_attr(not(feature = "testing"), doc(hidden))]
pub mod testing;
mod tool;

pub use client::methods::{CallFuture, DownloadFuture, Draft, SharedClient};
pub use client::results::Results;
pub use client::{Client, ClientBuilder, ConfigError};
pub use codec::blob::Blob;
pub use codec::containers::Nullable;
pub use codec::decimal::{Decimal, DecimalError};
pub use codec::declared::UnlistedValue;
pub use codec::deep::Deep;
pub use codec::formatted::{Date, DateTime, DecimalString, Uuid};
pub use codec::rest::Rest;
pub use codec::violation::{InvalidInput, Violation};
pub use egress::{
    Body, Consent, DeviceCode, HttpService, KeyRequest, PendingConsent, Socket, StoreError, TokenId, TokenStore,
};
pub use error::BoxError;
pub use error::ReplyError;
pub use error::wait::retry_after;
pub use error::{Error, StatusError, TransportError};
#[cfg(feature = "functions")]
pub use function::{Connection, Ctx, Reply, ReplyStream, ToolError};
pub use gx_core::Format;
pub use gx_core::host::{Endpoint, Fingerprint, HostRule};
pub use gx_core::policy::{
    Claim, ClientAuth, Jwt, JwtAlgorithm, Key, KeyPlace, KeyUse, Login, OAuth2, Piece, SigV4, UrlSetting,
};
pub use http::{self, Method};
pub use redact::{Redactor, Secret};
#[cfg(feature = "functions")]
pub use registry::workers::enable_workers;
#[cfg(feature = "registry")]
pub use registry::{
    Arguments, Binary, Delivery, OnRow, PendingCall, Provider, Registry, RegistryError, Spec, ToolResult,
};
pub use request::{Multipart, Options, Request};
pub use reqwest;
pub use response::download::Download;
pub use response::output::Output;
pub use serde_json::{self, json};
#[cfg(feature = "registry")]
pub use testing::tool_test::TestOutcome;
pub use tool::policy::Policy;
pub use tool::schema::Schema;
pub use tool::test_case::ToolTest;
pub use tool::{Api, Tool, ToolInput};

/// JSON that keeps key order and every digit, as results and tool definitions need.
pub mod ordered {
    pub use gx_core::json::{Decimal, Mismatch, Number, Object, ParseError, Text, Value, parse};
}

/// For generated code, which is always of the same version as this crate. Anything here may change.
#[doc(hidden)]
pub mod __private {
    pub use std::clone::Clone;
    pub use std::cmp::{Eq, Ord, Ordering, PartialEq, PartialOrd};
    pub use std::collections::BTreeMap;
    pub use std::default::Default;
    pub use std::error::Error as StdError;
    pub use std::fmt::{Debug, Display, Formatter, Result as FmtResult};
    pub use std::future::IntoFuture;
    pub use std::hash::Hash;
    pub use std::marker::{Copy, PhantomData, Send, Unpin};
    pub use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
    pub use std::ops::Deref;
    pub use std::prelude::v1::derive;
    pub use std::result::Result;
    pub use std::str::FromStr;
    pub use std::sync::OnceLock;
    pub use std::time::Duration;

    pub use gx_core::json::{Budget, Value as Ordered};
    pub use serde::{Deserialize, Deserializer, Serialize, Serializer};
    pub use serde_json::Value;
    pub use tokio::io::AsyncWrite;

    pub use crate::client::methods::{SharedClient, TakesOptions};
    pub use crate::codec::convert::{from_json, read_checked, validate};
    pub use crate::codec::debug::{debug, display_error};
    pub use crate::codec::declared::{
        AsChoice, AsRecord, AsUnion, Listed, Texts, compare_choices, debug_choice, listed_text, parse_choice,
    };
    pub use crate::codec::deep::Deep;
    pub use crate::codec::derive::{
        Given, MissingInput, Reading, clone, collect, collect_map, deserialize, equal, serialize, with_defaults,
    };
    pub use crate::codec::kept::members;
    pub use crate::codec::own::field::{MaybeOwn, Own};
    pub use crate::codec::own::placeholder::{ByDefault, BySample, Placeholder};
    pub use crate::codec::own::result::{Native, ThroughSerde};
    pub use crate::codec::typed::{Blank, Contents, Object, PartGroup, Record, Typed, Union, parts};
    #[cfg(feature = "functions")]
    pub use crate::function::{function, returning};
    #[cfg(feature = "registry")]
    pub use crate::registry::registry;
    pub use crate::request::prepared::request;
    pub use crate::response::pick::evaluate::evaluate;
    pub use crate::response::pick::scope::PickError;
    #[cfg(feature = "registry")]
    pub use crate::response::text::toon::toon;
    #[cfg(feature = "registry")]
    pub use crate::testing::tool_test::cargo_test;
    #[cfg(not(feature = "registry"))]
    pub use crate::testing::unavailable::cargo_test;
    pub use crate::tool::input::Bind;
    pub use crate::tool::test_case::{CannedReply, ExpectedRequest};
    pub use crate::{
        __gx_build as build, __gx_builder as builder, __gx_calls as calls, __gx_choice as choice,
        __gx_defaults as defaults, __gx_derives as derives, __gx_error as error, __gx_if_functions as if_functions,
        __gx_if_registry as if_registry, __gx_input as input, __gx_needs_sigv4 as needs_sigv4,
        __gx_needs_xml as needs_xml, __gx_newtype as newtype, __gx_record as record, __gx_send as send,
        __gx_serde as serde, __gx_union as union, __gx_with as with, Api, Blob, CallFuture, Claim, Client, ClientAuth,
        Date, DateTime, Decimal, DecimalString, DownloadFuture, Draft, Endpoint, Error, Fingerprint, Format, HostRule,
        InvalidInput, Jwt, JwtAlgorithm, Key, KeyPlace, KeyUse, Login, Method, Nullable, OAuth2, Options, Output,
        Piece, Policy, Request, Rest, Results, Schema, SigV4, Tool, ToolInput, ToolTest, UnlistedValue, UrlSetting,
        Uuid,
    };

    /// A union's table.
    pub type Members = gx_core::table::Members<'static>;
}
