//! Reads the values of an NDJSON or event stream.

use std::sync::Arc;

use crate::client::dispatcher::Dispatcher;
use crate::client::streaming::open::OpenReply;
use crate::codec::direct::Scratch;
use crate::codec::typed::Typed;
use crate::error::Error;
use crate::request::prepared::Prepared;
use crate::response::decode::label::Label;
use crate::response::decode::stream::{Item, Splitter};
use crate::response::message::Response;
use crate::response::read::purpose::{Data, Purpose};
use crate::task::offload::MOST_INLINE;
use crate::tool::Tool;

pub(crate) struct Values {
    reply: OpenReply,
    arriving: Arc<Response>,
    splitter: Splitter,
    purpose: Purpose,
    /// A value that has been cut from the body, and not yet read.
    waiting: Option<Item>,
    /// Whether a value is its row, with no expression between.
    is_direct: bool,
    has_given_row: bool,
    scratch: Scratch,
}

pub(crate) enum Advance {
    /// The list of a value's rows.
    Rows(Data),
    /// A value is whole, and has not been read.
    Arrived,
    Ended,
}

impl Values {
    /// `purpose` is given the list of each value's rows.
    pub async fn open(
        dispatcher: &Dispatcher,
        tool: &'static Tool,
        prepared: Result<Prepared, Error>,
        purpose: Purpose,
    ) -> Result<Self, Error> {
        let (reply, response) = OpenReply::open(dispatcher, tool, prepared).await?;
        let label = Label::of(&response.head.raw);
        Ok(Self {
            reply,
            arriving: Arc::new(response),
            splitter: Splitter::new(label),
            purpose,
            waiting: None,
            is_direct: tool.plan().reads_directly && tool.plan().pick.is_none() && !tool.plan().events.is_named(),
            has_given_row: false,
            scratch: Scratch::default(),
        })
    }

    /// Whether [`Self::read_regular`] may be used.
    pub fn is_direct(&self) -> bool {
        self.is_direct
    }

    /// Reads the next value into `row`, which is a blank, if it has arrived and is regular. If not, `row` is of no more use.
    pub fn read_regular(&mut self, row: &mut dyn Typed) -> bool {
        if self.waiting.as_ref().is_some_and(Item::is_error_event) {
            return false;
        }
        let text = self.waiting.as_ref().map(Item::text).or_else(|| self.splitter.between_values());
        let text = text.filter(|text| text.len() <= MOST_INLINE);
        let Some(length) = text.and_then(|text| self.arriving.regular_row(text, row, &mut self.scratch)) else {
            return false;
        };
        if self.waiting.is_some() {
            // An event's data may go on after the object.
            if self.waiting.take_if(|item| item.text().len() == length).is_none() {
                return false;
            }
        } else {
            self.splitter.skip(length);
        }
        self.has_given_row = true;
        true
    }

    /// Gets further, where [`Self::read_regular`] cannot.
    pub async fn advance(&mut self) -> Result<Advance, Error> {
        self.step().await.map_err(|error| self.reply.fail(error))
    }

    /// The list of the next value's rows, for a caller that never uses [`Self::read_regular`].
    pub async fn next_rows(&mut self) -> Result<Option<Data>, Error> {
        loop {
            match self.advance().await? {
                Advance::Rows(list) => return Ok(Some(list)),
                Advance::Arrived => {}
                Advance::Ended => return Ok(None),
            }
        }
    }

    async fn step(&mut self) -> Result<Advance, Error> {
        let limit = self.arriving.memory;
        if let Some(item) = self.waiting.take() {
            let (session, arriving, purpose) = (&self.reply.session, Arc::clone(&self.arriving), self.purpose);
            // The caller may have taken any time over the last value.
            session.deadline().restart();
            let is_first = !std::mem::replace(&mut self.has_given_row, true);
            // Each item has all of the tool's `memory`.
            let reading = session.compute_on_budget(item.text().len(), item, move |item, budget| {
                arriving.rows(item, is_first, purpose, budget)
            });
            return session.deadline().bound(reading).await.map(|(_, rows)| Advance::Rows(rows));
        }
        loop {
            self.waiting = self.splitter.next().map_err(|error| self.arriving.value_error(error.into(), ""))?;
            if self.waiting.is_some() {
                return Ok(Advance::Arrived);
            }
            if self.splitter.has_ended() {
                return Ok(Advance::Ended);
            }
            // The text's room doubles as it grows.
            if self.splitter.held() > limit / 2 {
                return Err(Error::TooLarge { limit });
            }
            self.splitter.feed(self.reply.next().await?.as_deref());
        }
    }
}
