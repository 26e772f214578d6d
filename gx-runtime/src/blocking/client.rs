//! The calls of a client, each of which waits for its result.

use std::io::Write;
use std::sync::Arc;

use futures_util::TryStreamExt;
use serde::de::DeserializeOwned;

use super::runtime::wait;
use super::writer::BlockingWriter;
use crate::client::Client;
use crate::client::results::Results;
use crate::error::Error;
use crate::request::Options;
use crate::response::download::Download;
use crate::response::output::Output;
use crate::tool::ToolInput;

/// A [`Client`] whose calls block. Clones share their connections, and any number of threads can call at once.
#[derive(Debug, Clone, Default)]
pub struct BlockingClient(Client);

impl From<Client> for BlockingClient {
    fn from(client: Client) -> Self {
        Self(client)
    }
}

impl BlockingClient {
    /// As [`Client::new`].
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`Client::with`].
    #[must_use]
    pub fn with(&self, options: Options) -> Self {
        Self(self.0.with(options))
    }

    /// As [`Client::for_caller`].
    #[must_use]
    pub fn for_caller(&self, caller: impl Into<Arc<str>>) -> Self {
        Self(self.0.for_caller(caller))
    }

    /// As [`Client::call`].
    pub fn call<I: ToolInput>(&self, input: I) -> Result<Output<I::Data>, Error> {
        wait(self.0.call(input))
    }

    /// As [`Client::call_as`].
    pub fn call_as<T: DeserializeOwned + Send + 'static>(&self, input: impl ToolInput) -> Result<Output<T>, Error> {
        wait(self.0.call_as(input))
    }

    /// As [`Client::pages`].
    pub fn pages<I: ToolInput>(&self, input: I) -> Iter<Output<I::Data>> {
        Iter(Some(self.0.pages(input)))
    }

    /// As [`Client::rows`].
    pub fn rows<I: ToolInput>(&self, input: I) -> Iter<I::Row> {
        Iter(Some(self.0.rows(input)))
    }

    /// As [`Client::rows_as`].
    pub fn rows_as<T: DeserializeOwned + Send + 'static>(&self, input: impl ToolInput) -> Iter<T> {
        Iter(Some(self.0.rows_as(input)))
    }

    /// As [`Client::stream`].
    pub fn stream<I: ToolInput>(&self, input: I) -> Iter<I::Row> {
        Iter(Some(self.0.stream(input)))
    }

    /// As [`Client::stream_as`].
    pub fn stream_as<T: DeserializeOwned + Send + 'static>(&self, input: impl ToolInput) -> Iter<T> {
        Iter(Some(self.0.stream_as(input)))
    }

    /// As [`Client::download`].
    pub fn download<I: ToolInput>(&self, input: I, mut writer: impl Write + Send) -> Result<Download, Error> {
        wait(self.0.download(input, BlockingWriter(&mut writer)))
    }

    /// As [`Client::finish_renewals`].
    pub fn finish_renewals(&self) {
        // Without a runtime, nothing was renewed.
        _ = wait(async {
            self.0.finish_renewals().await;
            Ok(())
        });
    }
}

/// Pages, rows or values. It fetches them as they are asked for, and ends after its first error.
#[derive(Debug)]
#[must_use = "an iterator does nothing unless it is consumed"]
pub struct Iter<T>(Option<Results<T>>);

impl<T> Iterator for Iter<T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = wait(self.0.as_mut()?.try_next()).transpose();
        if !matches!(next, Some(Ok(_))) {
            self.0 = None;
        }
        next
    }
}
