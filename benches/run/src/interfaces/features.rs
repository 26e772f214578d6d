//! The features that are measured, and the typed call of each.

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryStreamExt};
use gx_runtime::{Client, ToolInput};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::calls::apis::ledger;
use crate::interfaces::server::{entries, file};

pub struct Feature {
    pub name: &'static str,
    pub tool: &'static str,
    pub sent: Sent,
    pub taking: Taking,
    /// Reads the arguments, which is not timed.
    pub typed: fn(&str) -> TypedCall,
}

/// What the request holds.
#[derive(Clone, Copy)]
pub enum Sent {
    Nothing,
    Entries,
    FileInPart,
    WholeFile,
}

/// How the reply is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Taking {
    Whole,
    Pages,
    Stream,
    Download,
}

type TypedCall = Box<dyn Fn(&Client, Taking) -> BoxFuture<'_, ()>>;

pub fn all() -> [Feature; 11] {
    use ledger::*;
    [
        feature::<read_json::Input>("A JSON reply", Sent::Nothing, Taking::Whole),
        feature::<read_xml::Input>("An XML reply", Sent::Nothing, Taking::Whole),
        feature::<read_pages::Input>("Every page", Sent::Nothing, Taking::Pages),
        feature::<read_lines::Input>("An NDJSON stream", Sent::Nothing, Taking::Stream),
        feature::<read_events::Input>("An event stream", Sent::Nothing, Taking::Stream),
        feature::<read_file::Input>("A download", Sent::Nothing, Taking::Download),
        feature::<write_json::Input>("A JSON body", Sent::Entries, Taking::Whole),
        feature::<write_xml::Input>("An XML body", Sent::Entries, Taking::Whole),
        feature::<write_form::Input>("A form", Sent::Entries, Taking::Whole),
        feature::<write_parts::Input>("A multipart file", Sent::FileInPart, Taking::Whole),
        feature::<write_signed::Input>("A signed upload", Sent::WholeFile, Taking::Whole),
    ]
}

fn feature<I: ToolInput + Clone + DeserializeOwned>(name: &'static str, sent: Sent, taking: Taking) -> Feature {
    let typed = |json: &str| -> TypedCall {
        let input: I = serde_json::from_str(json).expect("the arguments fit");
        Box::new(move |client, taking| call(client, input.clone(), taking).boxed())
    };
    Feature { name, tool: I::tool().name, sent, taking, typed }
}

async fn call<I: ToolInput>(client: &Client, input: I, taking: Taking) {
    let outcome = match taking {
        Taking::Whole => client.call(input).await.map(drop),
        Taking::Pages => client.rows(input).try_for_each(async |_| Ok(())).await,
        Taking::Stream => client.stream(input).try_for_each(async |_| Ok(())).await,
        Taking::Download => client.download(input, tokio::io::sink()).await.map(drop),
    };
    outcome.expect("the call works");
}

impl Sent {
    /// As JSON, for an input of the size of `count` entries.
    pub fn arguments(self, count: usize) -> String {
        let arguments = match self {
            Self::Nothing => json!({}),
            Self::Entries => json!({"body": {"entries": entries(0..count)}}),
            Self::FileInPart => json!({"body": {"file": {"text": file(count)}}}),
            Self::WholeFile => json!({"body": {"text": file(count)}}),
        };
        arguments.to_string()
    }
}
