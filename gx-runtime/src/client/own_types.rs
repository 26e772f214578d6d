//! Calls whose results are read into the caller's own types, for when a description is wrong.

use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use serde::de::DeserializeOwned;

use super::handle::Client;
use super::results::{Results, each_page, open};
use super::streaming::values::Values;
use crate::error::Error;
use crate::response::output::Output;
use crate::response::read::purpose::{Data, Extent, Purpose};
use crate::tool::input::Call;
use crate::tool::{Tool, ToolInput};

impl Client {
    /// As [`call`](Self::call), with the result read into `T` and never into the tool's own type.
    ///
    /// # Errors
    /// As for `call`.
    pub async fn call_as<T: DeserializeOwned + Send + 'static>(
        &self,
        input: impl ToolInput,
    ) -> Result<Output<T>, Error> {
        self.dispatcher.call(tool_of(&input), Box::new(input), Purpose::own::<T>(Extent::One)).await?.into_output()
    }

    /// As [`rows`](Self::rows), with each row read into `T`.
    pub fn rows_as<T: DeserializeOwned + Send + 'static>(&self, input: impl ToolInput) -> Results<T> {
        let pages = each_page(self, tool_of(&input), Box::new(input), Purpose::own::<Vec<T>>(Extent::Rows));
        Results::of_lists(pages.map_ok(|page| page.data))
    }

    /// As [`stream`](Self::stream), with each value read into `T`.
    pub fn stream_as<T: DeserializeOwned + Send + 'static>(&self, input: impl ToolInput) -> Results<T> {
        if self.dispatcher.mock.is_some() {
            return self.rows_as(input);
        }
        Results::of_lists(each_value(self, tool_of(&input), Box::new(input), Purpose::own::<Vec<T>>(Extent::Rows)))
    }
}

fn tool_of<I: ToolInput>(_: &I) -> &'static Tool {
    I::tool()
}

fn each_value(
    client: &Client,
    tool: &'static Tool,
    input: Box<dyn Call>,
    purpose: Purpose,
) -> BoxStream<'static, Result<Data, Error>> {
    let opening = stream::once(open(client, tool, input, purpose));
    opening.map_ok(|values| stream::try_unfold(values, next_list)).try_flatten().fuse().boxed()
}

async fn next_list(mut values: Box<Values>) -> Result<Option<(Data, Box<Values>)>, Error> {
    Ok(values.next_rows().await?.map(|list| (list, values)))
}
