//! The calls of a [`Client`] that give more than one result.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use futures_util::stream::{self, BoxStream, Stream, StreamExt, TryStreamExt};
use tokio::io::AsyncWrite;

use crate::call::Dispatcher;
use crate::client::Client;
use crate::codec::violation::InvalidInput;
use crate::error::Error;
use crate::output::Output;
use crate::output::download::Download;
use crate::paging::pager::Pager;
use crate::prepared::Prepared;
use crate::result::purpose::{Data, Extent, Finished, Purpose, take};
use crate::streaming::download::download;
use crate::streaming::values::Values;
use crate::tool::{Tool, ToolInput};

/// A [`Stream`] of pages, rows or values. It fetches nothing until it is polled, and dropping it cancels its call.
/// It ends after its first error.
#[must_use = "a stream does nothing unless it is polled"]
pub struct Results<T>(BoxStream<'static, Result<T, Error>>);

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
        let pager = Pager::new(self.dispatcher.clone(), I::tool(), &input, Purpose::typed::<I::Data>(Extent::Page));
        Results(Box::pin(each_page(pager).map(|page| page?.into_output())))
    }

    /// The rows of every page: the result where `pick` gives a list, and else the list that `paging.items` names.
    /// It holds one page at a time.
    pub fn rows<I: ToolInput>(&self, input: I) -> Results<I::Row> {
        let pager = Pager::new(self.dispatcher.clone(), I::tool(), &input, Purpose::typed::<Vec<I::Row>>(Extent::Rows));
        rows_of(each_page(pager).map_ok(|page| page.data))
    }

    /// The values of an NDJSON or event stream as they arrive, each through `pick`.
    ///
    /// The tool's `memory` bounds one value, and its `timeout` each wait for more bytes.
    pub fn stream<I: ToolInput>(&self, input: I) -> Results<I::Row> {
        let prepared = Prepared::new(I::tool(), &input);
        rows_of(each_value(self.dispatcher.clone(), I::tool(), prepared, Purpose::typed::<Vec<I::Row>>(Extent::Rows)))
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
        let prepared = Prepared::new(I::tool(), &input);
        drop(input);
        download(&self.dispatcher, I::tool(), prepared, &mut writer).await
    }
}

// These two are not generic, so that no tool compiles its own copy of the call.

fn each_page(pager: Pager) -> BoxStream<'static, Result<Finished, Error>> {
    Box::pin(stream::try_unfold(pager, |mut pager| async { Ok(pager.next().await?.map(|page| (page, pager))) }).fuse())
}

fn each_value(
    dispatcher: Dispatcher,
    tool: &'static Tool,
    prepared: Result<Prepared, InvalidInput>,
    purpose: Purpose,
) -> BoxStream<'static, Result<Data, Error>> {
    let opening = async move {
        let values = Values::open(&dispatcher, tool, prepared, purpose).await?;
        Ok::<_, Error>(stream::try_unfold(values, |mut values| async {
            Ok(values.next().await?.map(|rows| (rows, values)))
        }))
    };
    Box::pin(stream::once(opening).try_flatten().fuse())
}

fn rows_of<T: Send + 'static>(lists: impl Stream<Item = Result<Data, Error>> + Send + 'static) -> Results<T> {
    let each = |list: Result<Data, Error>| take::<Vec<T>>(list?).map(|rows| stream::iter(rows.into_iter().map(Ok)));
    Results(Box::pin(lists.map(each).try_flatten()))
}
