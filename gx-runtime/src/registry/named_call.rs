//! A call by name, and the ways to deliver its result.

use std::ops::ControlFlow;

use gx_core::json::{Budget, Text, Value};
use gx_core::text::counted;
use serde_json::Value as Json;
use tokio::io::AsyncWrite;

use crate::client::dispatcher::Dispatcher;
use crate::client::paging::pager::{Pager, Sequel};
use crate::client::streaming::download::download;
use crate::client::streaming::values::Values;
use crate::codec::read::Mode;
use crate::codec::source::Source;
use crate::codec::violation::{InvalidInput, Violations};
use crate::error::Error;
use crate::registry::arguments::Arguments;
use crate::registry::result::{Presentation, failure, success};
use crate::registry::spec::ToolResult;
use crate::request::prepared::Prepared;
use crate::response::cost::{charge_rendering, text_size};
use crate::response::decode::label::essence;
use crate::response::output::Outcome;
use crate::response::read::purpose::{Extent, Finished, ForModel, Purpose, take};
use crate::task::offload::{MOST_INLINE, by_size, off_thread};
use crate::tool::Tool;
use crate::tool::input::Call;

/// Takes each row as it comes, and says whether it wants more.
pub type OnRow<'a> = &'a mut (dyn FnMut(&Value) -> ControlFlow<()> + Send);

/// What [`Registry::deliver`](crate::Registry::deliver) does with a reply.
#[derive(Default)]
#[non_exhaustive]
pub enum Delivery<'a> {
    /// Gives it as a model reads it.
    #[default]
    Content,
    /// Reads it into its Rust type and gives that, which shows where a server and its description disagree.
    /// The metadata's `unlisted` names the fields that the type does not list.
    Typed,
    /// Reads it into its Rust type, and gives that as `Debug` shows it.
    Debug,
    /// Fetches every page, and gives their rows as one list, which must fit the tool's `memory`.
    AllRows,
    /// Fetches every page, and hands over each row.
    EachRow(OnRow<'a>),
    /// Hands over each value of an NDJSON or event stream as it arrives.
    EachValue(OnRow<'a>),
    /// Writes the body as it arrives, with no key hidden.
    Body(&'a mut (dyn AsyncWrite + Send + Unpin)),
}

/// A call of a tool that came from a tool file.
pub(super) struct NamedCall<'a> {
    pub tool: &'static Tool,
    pub dispatcher: &'a Dispatcher,
    pub arguments: &'a Arguments,
    pub mode: Mode,
    pub presentation: Presentation<'a>,
}

impl NamedCall<'_> {
    pub async fn deliver(&self, delivery: Delivery<'_>) -> ToolResult {
        // The rare ways are boxed, so that the usual one does not carry their size.
        let outcome = match delivery {
            Delivery::Content => self.content(Purpose::FOR_MODEL, self.presentation.limit).await,
            Delivery::Typed => Box::pin(self.content(Purpose::THROUGH_TYPE, usize::MAX)).await,
            Delivery::Debug => Box::pin(self.debug()).await,
            Delivery::AllRows => Box::pin(self.all_rows()).await,
            Delivery::EachRow(on_row) => Box::pin(self.each_row(on_row)).await,
            Delivery::EachValue(on_row) => Box::pin(self.each_value(on_row)).await,
            Delivery::Body(writer) => Box::pin(self.body(writer)).await,
        };
        outcome.unwrap_or_else(|error| self.failure(&error))
    }

    /// A model that hears only of a limit would send a write again.
    fn failure(&self, error: &Error) -> ToolResult {
        let mut result = failure(error);
        let is_write = self.tool.plan().request.is_some_and(|request| !self.tool.can_repeat(request.method));
        if is_write && matches!(error, Error::Timeout { .. } | Error::TooLarge { .. }) {
            result.content += "; the server may have carried out the call, so check before repeating it";
        }
        result
    }

    pub fn prepare(&self) -> Result<Prepared, InvalidInput> {
        read(self.tool, self.arguments, self.mode, Violations::default()).map(|(_, prepared)| prepared)
    }

    /// The input and its call. Patterns that turn out to be costly are matched on another thread.
    async fn read(&self) -> Result<(Box<dyn Call>, Prepared), Error> {
        let (tool, mode) = (self.tool, self.mode);
        match read(tool, self.arguments, mode, Violations::brief()) {
            Err(invalid) if invalid.was_cut_short => {
                let arguments = self.arguments.clone();
                Ok(off_thread(move || read(tool, &arguments, mode, Violations::default())).await??)
            }
            read => Ok(read?),
        }
    }

    async fn content(&self, purpose: Purpose, limit: usize) -> Result<ToolResult, Error> {
        let (Finished { outcome, data, .. }, next) = match self.read().await {
            Ok((input, first)) if self.tool.plan().paging.is_some() && !self.arguments.has_files() => {
                Box::pin(self.page(input, first, purpose)).await?
            }
            read => (
                self.dispatcher
                    .run(self.tool, read.map(|(input, prepared)| self.dispatcher.divert(input, prepared)), purpose)
                    .await?,
                None,
            ),
        };
        let size = text_size(outcome.value(), MOST_INLINE);
        let ForModel { result, unlisted } = take(data)?;
        let (format, fields) = (self.presentation.format, self.presentation.fields.map(<[_]>::to_vec));
        let present =
            move || success(*outcome, Presentation { format, limit, fields: fields.as_deref() }, next, result);
        let result = by_size(size, present).await?;
        Ok(if unlisted.is_empty() { result } else { result.with("unlisted", unlisted) })
    }

    async fn debug(&self) -> Result<ToolResult, Error> {
        let prepared = self.read().await.map(|(input, prepared)| self.dispatcher.divert(input, prepared));
        let Finished { outcome, data, .. } = self.dispatcher.run(self.tool, prepared, Purpose::DEBUG).await?;
        let result = ToolResult::ok(take::<String>(data)?);
        Ok(match &outcome.head {
            Some(head) => result.with("status", head.status.as_u16()),
            None => result,
        })
    }

    /// One page, and the arguments that fetch the next.
    async fn page(
        &self,
        input: Box<dyn Call>,
        first: Prepared,
        purpose: Purpose,
    ) -> Result<(Finished, Option<Json>), Error> {
        let current = input.view().to_value().unwrap_or_default();
        let mut pager = Pager::new(self.dispatcher.clone(), self.tool, (input, first), purpose, false);
        let mut page = pager.next().await?.ok_or_else(|| Error::Crashed { detail: "there is no first page".into() })?;
        let next = match pager.into_sequel().await {
            Sequel::None => {
                page.outcome.has_more = false;
                None
            }
            Sequel::Unknown => None,
            Sequel::Arguments(next) => self.as_given(&current, &next),
        };
        let holds_key =
            |next: &Json| page.outcome.head.iter().any(|head| head.redactor.is_in(next.to_string().as_bytes()));
        let next = next.filter(|next| !holds_key(next));
        Ok((page, next))
    }

    /// Of the arguments `next`, those that the caller gave, and those that differ from `current`.
    fn as_given(&self, current: &Value, next: &Value) -> Option<Json> {
        let named = self.arguments.json().as_object();
        let is_kept = |(name, value): &&(Text, Value)| {
            named.is_none_or(|named| named.contains_key(&**name)) || current[name] != *value
        };
        let given = Value::object(next.as_object()?.iter().filter(is_kept).cloned());
        Prepared::from_arguments(self.tool, Source::Ordered(&given), Mode::Exact).ok()?;
        Source::Ordered(&given).to_json()
    }

    async fn all_rows(&self) -> Result<ToolResult, Error> {
        let limit = self.dispatcher.options.memory_for(self.tool);
        let budget = Budget::new(limit);
        let mut rows = Vec::new();
        let mut is_too_large = false;
        let (too_large, kept) = (&mut is_too_large, &mut rows);
        let mut keep = move |row: &Value| {
            // Once for the row, and once for its text.
            *too_large = (0..2).any(|_| charge_rendering(row, &budget).is_err());
            kept.push(row.clone());
            if *too_large { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let summary = self.each_row(&mut keep).await?;
        if !summary.success {
            return Ok(summary);
        }
        if is_too_large {
            return Err(Error::TooLarge { limit });
        }
        let (outcome, format) = (Outcome::new(self.tool, rows.into_iter().collect()), self.presentation.format);
        let (content, _) = off_thread(move || outcome.render_within(format, usize::MAX)).await?;
        Ok(ToolResult { content, ..summary })
    }

    async fn each_row(&self, on_row: OnRow<'_>) -> Result<ToolResult, Error> {
        let purpose = Purpose { read: |_, _| Ok(Box::new(())), extent: Extent::Rows, ..Purpose::CHECKED };
        let (input, first) = self.read().await?;
        let mut pager = Pager::new(self.dispatcher.clone(), self.tool, (input, first), purpose, true);
        let (mut count, mut hidden_keys) = (0, std::collections::BTreeSet::new());
        loop {
            match pager.next().await {
                Ok(None) => break,
                Ok(Some(Finished { outcome, .. })) => {
                    hidden_keys.extend(outcome.hidden_keys.iter().copied());
                    if hand_over(outcome.value(), on_row, &mut count).is_break() {
                        break;
                    }
                }
                Err(error) if pager.fetched() == 0 => return Err(error),
                Err(error) => {
                    let failure = failure(&error);
                    let pages = counted(pager.fetched(), "page");
                    let content = format!("the list is incomplete after {pages}: {}", failure.content);
                    return Ok(ToolResult { content, ..failure });
                }
            }
        }
        let result = ToolResult::ok(counted(count, "row")).with("pages", pager.fetched());
        Ok(if hidden_keys.is_empty() { result } else { result.with("hidden_keys", Vec::from_iter(hidden_keys)) })
    }

    async fn each_value(&self, on_row: OnRow<'_>) -> Result<ToolResult, Error> {
        let (mut values, mut count) =
            (Values::open(self.dispatcher, self.tool, Ok(self.read().await?.1), Purpose::UNTYPED).await?, 0);
        while let Some(rows) = values.next_rows().await? {
            if hand_over(&take(rows)?, on_row, &mut count).is_break() {
                break;
            }
        }
        Ok(ToolResult::ok(counted(count, "value")))
    }

    async fn body(&self, writer: &mut (dyn AsyncWrite + Send + Unpin)) -> Result<ToolResult, Error> {
        let written = download(self.dispatcher, self.tool, Ok(self.read().await?.1), writer).await?;
        let content = format!("saved: {}, {} bytes", essence(written.headers()), written.size());
        Ok(ToolResult::ok(content).with("status", written.status().as_u16()).with("size", written.size()))
    }
}

fn read(
    tool: &Tool,
    arguments: &Arguments,
    mode: Mode,
    mut violations: Violations,
) -> Result<(Box<dyn Call>, Prepared), InvalidInput> {
    let input = arguments.read(tool, mode, &mut violations);
    Prepared::checked(tool, &*input, violations).map(|prepared| (input, prepared))
}

fn hand_over(rows: &Value, on_row: OnRow<'_>, count: &mut usize) -> ControlFlow<()> {
    rows.as_array().unwrap_or_default().iter().inspect(|_| *count += 1).try_for_each(on_row)
}
