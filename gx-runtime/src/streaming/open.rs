//! A call that lasts as long as its reply does. Its `timeout` bounds each wait, and not the whole.

use std::sync::Arc;

use bytes::Bytes;
use tokio::time::Instant;
use tracing::{Instrument, Span};
use url::Url;

use crate::call::{Dispatcher, explain, record_end, span};
use crate::egress::incoming::Body;
use crate::egress::{Deadline, Session};
use crate::error::Error;
use crate::output::head::Head;
use crate::prepared::Prepared;
use crate::tool::Tool;

pub(super) struct OpenReply {
    pub session: Arc<Session>,
    body: Body,
    span: Span,
    started: Instant,
}

impl OpenReply {
    /// Sends the request, and gives the reply's head and where it came from.
    pub async fn open(
        dispatcher: &Dispatcher,
        tool: &'static Tool,
        prepared: Result<Prepared, Error>,
    ) -> Result<(Self, Head, Url), Error> {
        let (span, started, deadline) = (span(tool), Instant::now(), Deadline::new(tool.policy.timeout));
        let opening = async {
            let Prepared::Request(request) = prepared? else {
                return Err(Error::Unavailable(format!(
                    "{} is a function, so it has no reply to read as it arrives",
                    tool.name
                )));
            };
            let session = dispatcher.open(tool, &deadline, &span).await?;
            let incoming = session.send(request, None).await.map_err(|error| explain(&session, error))?;
            let head = Head::new(incoming.status, incoming.headers, session.redactor());
            Ok((Self { session, body: incoming.body, span: span.clone(), started }, head, incoming.url))
        };
        let opened = deadline.bound(opening.instrument(span.clone())).await;
        opened.inspect_err(|error| record_end(&span, tool, started, Some(error)))
    }

    /// The next bytes, or `None` at the end.
    pub async fn next(&mut self) -> Result<Option<Bytes>, Error> {
        let deadline = self.session.deadline();
        deadline.restart();
        deadline.bound(self.body.next()).await
    }

    /// Ends the call's span, and hides keys in `error`.
    pub fn fail(&self, error: Error) -> Error {
        record_end(&self.span, self.session.tool(), self.started, Some(&error));
        self.session.scrub(error)
    }
}

impl Drop for OpenReply {
    fn drop(&mut self) {
        record_end(&self.span, self.session.tool(), self.started, None);
    }
}
