//! Reads the values of an NDJSON or event stream.

use std::sync::Arc;

use crate::call::Dispatcher;
use crate::codec::violation::InvalidInput;
use crate::decode::label::Label;
use crate::decode::stream::Splitter;
use crate::error::Error;
use crate::prepared::Prepared;
use crate::result::item::Arriving;
use crate::result::purpose::{Data, Purpose};
use crate::streaming::open::OpenReply;
use crate::tool::Tool;

pub(crate) struct Values {
    reply: OpenReply,
    arriving: Arc<Arriving>,
    splitter: Splitter,
    purpose: Purpose,
}

impl Values {
    /// `purpose` is given the list of each value's rows.
    pub async fn open(
        dispatcher: &Dispatcher,
        tool: &'static Tool,
        prepared: Result<Prepared, InvalidInput>,
        purpose: Purpose,
    ) -> Result<Self, Error> {
        let (reply, head, _) = OpenReply::open(dispatcher, tool, prepared).await?;
        let label = Label::of(&head.raw);
        Ok(Self {
            reply,
            arriving: Arc::new(Arriving { tool, head, media: label.media }),
            splitter: Splitter::new(label),
            purpose,
        })
    }

    /// The rows of the next values, or `None` at the end.
    pub async fn next(&mut self) -> Result<Option<Data>, Error> {
        self.read_next().await.map_err(|error| self.reply.fail(error))
    }

    async fn read_next(&mut self) -> Result<Option<Data>, Error> {
        let policy = &self.arriving.tool.policy;
        loop {
            if let Some((rows, length)) =
                self.splitter.between_values().and_then(|text| self.arriving.regular_rows(text, self.purpose))
            {
                self.splitter.skip(length);
                return Ok(Some(rows));
            }
            if let Some(item) = self.splitter.next().map_err(|error| self.arriving.error(error.into(), ""))? {
                let (session, arriving, read) = (&self.reply.session, Arc::clone(&self.arriving), self.purpose.read);
                // The caller may have taken any time over the last value.
                session.deadline().restart();
                // Each item has all of the tool's `memory`.
                let reading = session
                    .compute_on_budget(item.text.len(), item, move |item, budget| arriving.rows(item, read, budget));
                return session.deadline().bound(reading).await.map(|(_, rows)| Some(rows));
            }
            if self.splitter.has_ended() {
                return Ok(None);
            }
            // The text's room doubles as it grows.
            if self.splitter.held() > policy.reply_limit() / 2 {
                return Err(policy.too_large());
            }
            self.splitter.feed(self.reply.next().await?.as_deref());
        }
    }
}
