//! The transport over a pair of pipes. rmcp's own reads on however many answers wait, leaves a request that it
//! cannot parse unanswered, and gives running calls 5 seconds once the input has closed.

use std::collections::HashSet;
use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc as blocking;

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ErrorCode, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use tokio::sync::{mpsc, watch};

use super::lines::{self, Line, refusal};

/// No request is read while this many bytes of answers wait. It is enough for a client that writes thousands of
/// requests before it reads.
const MOST_UNWRITTEN: usize = 16 << 20;
/// Requests beyond the most calls at a time, which are answered at once.
const MOST_SURPLUS: usize = 64;

#[derive(Default)]
struct Traffic {
    unanswered: HashSet<RequestId>,
    unwritten: usize,
    is_closing: bool,
}

/// The writing end, and what is still owed to the client.
#[derive(Clone)]
pub(super) struct Outbox {
    traffic: watch::Sender<Traffic>,
    lines: blocking::Sender<Vec<u8>>,
}

impl Outbox {
    fn write(&self, message: &impl serde::Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        line.shrink_to_fit();
        self.traffic.send_modify(|traffic| traffic.unwritten += line.len());
        self.lines.send(line).map_err(io::Error::other)
    }

    /// Whether the request was still to be answered.
    fn forget(&self, id: &RequestId) -> bool {
        self.traffic.send_if_modified(|traffic| traffic.unanswered.remove(id))
    }

    async fn wait_until(&self, holds: impl FnMut(&Traffic) -> bool) {
        _ = self.traffic.subscribe().wait_for(holds).await;
    }

    /// Refuses further requests. The transport ends once the running ones are answered.
    pub fn close(&self) {
        self.traffic.send_modify(|traffic| traffic.is_closing = true);
    }

    pub async fn closing(&self) {
        self.wait_until(|traffic| traffic.is_closing).await;
    }

    /// Answers each request that is still running with an error.
    pub fn abandon_calls(&self) {
        let mut abandoned = HashSet::new();
        self.traffic.send_modify(|traffic| abandoned = std::mem::take(&mut traffic.unanswered));
        for id in abandoned {
            _ = self.write(&refusal(id, ErrorCode::INTERNAL_ERROR, "the server stopped before the call had finished"));
        }
    }

    pub async fn written(&self) {
        self.wait_until(|traffic| traffic.unwritten == 0).await;
    }
}

pub(super) struct Pipes {
    pub outbox: Outbox,
    inbox: mpsc::Receiver<Line>,
    most_unanswered: usize,
}

impl Pipes {
    /// Each pipe gets a thread, so that a client that stalls cannot hold up the runtime or its exit.
    pub fn new(input: Box<dyn Read + Send>, mut output: Box<dyn Write + Send>, max_calls: usize) -> io::Result<Self> {
        let (traffic, (lines, queued), (received, inbox)) =
            (watch::Sender::new(Traffic::default()), blocking::channel::<Vec<u8>>(), mpsc::channel(1));
        let outbox = Outbox { traffic: traffic.clone(), lines };
        std::thread::Builder::new().name("gx-mcp-input".into()).spawn(move || {
            let mut input = BufReader::with_capacity(1 << 16, input);
            while let Ok(Some(line)) = lines::read(&mut input)
                && received.blocking_send(line).is_ok()
            {}
        })?;
        std::thread::Builder::new().name("gx-mcp-output".into()).spawn(move || {
            for line in queued {
                let has_left = output.write_all(&line).and_then(|()| output.flush()).is_err();
                traffic.send_modify(|traffic| {
                    traffic.unwritten -= line.len();
                    traffic.is_closing |= has_left;
                });
            }
        })?;
        Ok(Self { outbox, inbox, most_unanswered: max_calls.saturating_add(MOST_SURPLUS) })
    }

    /// Notes what `message` means for the answers that are owed, and says whether to pass it on.
    fn admit(&self, message: &ClientJsonRpcMessage) -> bool {
        match message {
            JsonRpcMessage::Request(request) => {
                let why = if self.outbox.traffic.borrow().is_closing {
                    "the server is stopping, so this request was not run"
                } else if self.outbox.traffic.send_if_modified(|traffic| traffic.unanswered.insert(request.id.clone()))
                {
                    return true;
                } else {
                    "a request with this id is still running"
                };
                _ = self.outbox.write(&refusal(&request.id, ErrorCode::INVALID_REQUEST, why));
                false
            }
            JsonRpcMessage::Notification(message) => {
                if let ClientNotification::CancelledNotification(cancelled) = &message.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    self.outbox.forget(id);
                }
                true
            }
            _ => false,
        }
    }
}

impl Transport<RoleServer> for Pipes {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let id = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let is_owed = id.is_none_or(|id| self.outbox.forget(id));
        std::future::ready(if is_owed { self.outbox.write(&message) } else { Ok(()) })
    }

    // rmcp drops this future whenever it has something else to do, so nothing is awaited once a line is taken.
    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let Self { outbox, inbox, most_unanswered } = self;
            let has_room = |t: &Traffic| t.unwritten < MOST_UNWRITTEN && t.unanswered.len() < *most_unanswered;
            let next = async {
                outbox.wait_until(has_room).await;
                let Some(line) = inbox.recv().await else {
                    outbox.close();
                    return std::future::pending().await;
                };
                line
            };
            let line = tokio::select! {
                biased;
                () = outbox.wait_until(|traffic| traffic.is_closing && traffic.unanswered.is_empty()) => return None,
                line = next => line,
            };
            match line {
                Line::Message(message) if self.admit(&message) => return Some(*message),
                Line::Refused(answer) => _ = self.outbox.write(&answer),
                Line::Message(_) | Line::Ignored => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
