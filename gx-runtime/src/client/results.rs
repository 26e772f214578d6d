//! The calls of a [`Client`] that give more than one result.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use futures_util::TryFutureExt;
use futures_util::stream::{self, BoxStream, Stream, StreamExt, TryStreamExt};
use tokio::io::AsyncWrite;

use crate::client::handle::Client;
use crate::client::paging::pager::Pager;
use crate::client::streaming::download::{Writer, download, write_results};
use crate::client::streaming::rows::Rows;
use crate::client::streaming::values::Values;
use crate::error::Error;
use crate::request::prepared::Prepared;
use crate::response::download::Download;
use crate::response::output::Output;
use crate::response::read::purpose::{Data, Extent, Finished, Purpose, take, unwrap};
use crate::task::sync::BoxFuture;
use crate::tool::definition::{DataTarget, RowTarget};
use crate::tool::input::Call;
use crate::tool::{Tool, ToolInput};

/// A [`Stream`] of pages, rows or values. It fetches nothing until it is polled, and dropping it cancels its call.
/// It ends after its first error.
#[must_use = "a stream does nothing unless it is polled"]
pub struct Results<T>(BoxStream<'static, Result<T, Error>>);

impl<T: Send + 'static> Results<T> {
    /// The items of `lists`, each of which is a `Vec<T>`.
    pub(super) fn of_lists(lists: impl Stream<Item = Result<Data, Error>> + Send + 'static) -> Self {
        Self(Box::pin(items_of(lists)))
    }
}

fn items_of<T: 'static>(lists: impl Stream<Item = Result<Data, Error>>) -> impl Stream<Item = Result<T, Error>> {
    let each = |list: Result<Data, Error>| take::<Vec<T>>(list?).map(|rows| stream::iter(rows.into_iter().map(Ok)));
    lists.map(each).try_flatten()
}

impl<T> Stream for Results<T> {
    type Item = Result<T, Error>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.0.poll_next_unpin(cx)
    }
}

impl<T> fmt::Debug for Results<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").finish_non_exhaustive()
    }
}

impl Client {
    /// Every page of a tool with `paging`, from the one that `input` asks for.
    pub fn pages<I: ToolInput>(&self, input: I) -> Results<Output<I::Data>> {
        let pages = each_page(self, I::tool(), Box::new(input), Purpose::typed::<DataTarget<I>>(Extent::One));
        Results(Box::pin(pages.map(|page| page?.into_typed::<I>())))
    }

    /// The rows of every page: the result where `pick` gives a list, and else the list that `paging.items` names.
    /// It holds one page at a time.
    pub fn rows<I: ToolInput>(&self, input: I) -> Results<I::Row> {
        let pages = each_page(self, I::tool(), Box::new(input), Purpose::typed::<Vec<RowTarget<I>>>(Extent::Rows));
        let rows = items_of(pages.map_ok(|page| page.data));
        Results(Box::pin(rows.map(|row| unwrap::<I::Codec, _>(row?))))
    }

    /// The values of an NDJSON or event stream as they arrive, each through `pick`.
    ///
    /// The tool's `memory` bounds one value, and its `timeout` each wait for more bytes.
    pub fn stream<I: ToolInput>(&self, input: I) -> Results<I::Row> {
        if self.dispatcher.mock.is_some() {
            return self.rows(input);
        }
        let opening = open(self, I::tool(), Box::new(input), Purpose::typed::<Vec<RowTarget<I>>>(Extent::Rows));
        let mut rows = Rows::new(opening);
        let rows = stream::poll_fn(move |cx| rows.poll_next(cx));
        Results(Box::pin(rows.map(|row| unwrap::<I::Codec, _>(row?))))
    }

    /// Writes the reply's body to `writer` as it arrives, and flushes it. No key is hidden in it.
    ///
    /// The tool's `timeout` bounds each wait for more bytes, and its `memory` does not bound the size.
    ///
    /// # Errors
    /// As for [`call`](Self::call). A failure of `writer` is an [`Error::Transport`] with that cause as its source.
    /// After an error, what has been written is incomplete.
    pub async fn download<I: ToolInput>(
        &self,
        input: I,
        mut writer: impl AsyncWrite + Send + Unpin,
    ) -> Result<Download, Error> {
        write_body(self, I::tool(), Box::new(input), &mut writer).await
    }
}

// These are not generic, so that no tool compiles its own copy of the call.

pub(super) fn each_page(
    client: &Client,
    tool: &'static Tool,
    input: Box<dyn Call>,
    purpose: Purpose,
) -> BoxStream<'static, Result<Finished, Error>> {
    let dispatcher = client.dispatcher.clone();
    let pages = async move {
        let (input, first) = Prepared::without_blocking(tool, input).await?;
        let pager = Pager::new(dispatcher, tool, (input, first), purpose, true);
        Ok(stream::try_unfold(pager, |mut pager| async { Ok(pager.next().await?.map(|page| (page, pager))) }))
    };
    Box::pin(pages.try_flatten_stream().fuse())
}

pub(super) fn open(
    client: &Client,
    tool: &'static Tool,
    input: Box<dyn Call>,
    purpose: Purpose,
) -> BoxFuture<'static, Result<Box<Values>, Error>> {
    let dispatcher = client.dispatcher.clone();
    Box::pin(async move { Values::open(&dispatcher, tool, prepare(tool, input).await, purpose).await.map(Box::new) })
}

fn write_body<'a>(
    client: &'a Client,
    tool: &'static Tool,
    input: Box<dyn Call>,
    writer: Writer<'a>,
) -> BoxFuture<'a, Result<Download, Error>> {
    if client.dispatcher.mock.is_some() {
        return Box::pin(async move {
            let parts = each_page(client, tool, input, Purpose::CHECKED).map_ok(|part| *part.outcome);
            write_results(parts.try_collect().await?, writer).await
        });
    }
    Box::pin(async move { download(&client.dispatcher, tool, prepare(tool, input).await, writer).await })
}

async fn prepare(tool: &'static Tool, input: Box<dyn Call>) -> Result<Prepared, Error> {
    Prepared::without_blocking(tool, input).await.map(|(_, prepared)| prepared)
}
