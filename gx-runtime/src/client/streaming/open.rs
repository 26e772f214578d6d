//! A call that lasts as long as its reply does. Its `timeout` bounds each wait, and not the whole.

use std::sync::Arc;

use bytes::Bytes;
use gx_core::plan::Html;
use tokio::time::Instant;
use tracing::{Instrument, Span};

use crate::client::dispatcher::{Dispatcher, explain, record_end, span};
use crate::egress::ReplyBody;
use crate::egress::{Deadline, Session};
use crate::error::Error;
use crate::request::prepared::Prepared;
use crate::response::decode::html::{DECIDING_BYTES, is_unexpected_page};
use crate::response::head::Head;
use crate::response::message::Response;
use crate::response::read::failure::Failure;
use crate::tool::Tool;

pub(super) struct OpenReply {
    pub session: Arc<Session>,
    body: ReplyBody,
    /// Bytes that have been looked at, and are still to be given.
    start: Option<Bytes>,
    span: Span,
    started: Instant,
}

impl OpenReply {
    /// Sends the request, and gives the reply as far as its head.
    pub async fn open(
        dispatcher: &Dispatcher,
        tool: &'static Tool,
        prepared: Result<Prepared, Error>,
    ) -> Result<(Self, Response), Error> {
        let (span, started, deadline) =
            (span(tool), Instant::now(), Deadline::new(dispatcher.options.timeout_for(tool)));
        let opening = async {
            let Prepared::Request(request) = prepared? else {
                return Err(Error::Unavailable(format!(
                    "{} is a function, so it has no reply to read as it arrives",
                    tool.name
                )));
            };
            let session = dispatcher.open(tool, &deadline, &span).await?;
            let (response, body) =
                session.send(request, None, false).await.map_err(|error| explain(&session, error))?;
            Ok((Self { session, body, start: None, span: span.clone(), started }, response))
        };
        let opened = deadline.bound(opening.instrument(span.clone())).await;
        let (mut reply, response) = opened.inspect_err(|error| record_end(&span, tool, started, Some(error)))?;
        reply.refuse_web_page(&response.head).await.map_err(|error| reply.fail(error))?;
        Ok((reply, response))
    }

    async fn refuse_web_page(&mut self, head: &Head) -> Result<(), Error> {
        let html = self.session.tool().plan().html;
        if html == Html::Expected {
            return Ok(());
        }
        let mut start = Vec::new();
        // A stream's first value must not wait for more.
        let may_be_markup = |start: &[u8]| {
            matches!(
                start.trim_ascii_start(),
                [] | [b'<', ..]
                    | [0xef]
                    | [0xef, 0xbb]
                    | [0xef, 0xbb, 0xbf]
                    | [0xef, 0xbb, 0xbf, b'<' | b'\r' | b'\n', ..]
            )
        };
        while start.len() < DECIDING_BYTES
            && may_be_markup(&start)
            && let Some(piece) = self.next().await?
        {
            start.extend_from_slice(&piece);
        }
        if is_unexpected_page(html, &head.raw, &start) {
            return Err(Failure::WebPage.of_reply(
                head.status,
                &head.raw,
                &String::from_utf8_lossy(&start),
                &head.redactor,
                DECIDING_BYTES,
            ));
        }
        self.start = (!start.is_empty()).then(|| start.into());
        Ok(())
    }

    /// The next bytes, or `None` at the end.
    pub async fn next(&mut self) -> Result<Option<Bytes>, Error> {
        if let Some(start) = self.start.take() {
            return Ok(Some(start));
        }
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
