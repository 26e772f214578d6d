//! Reads a client's messages, one to a line.

use std::io::{self, BufRead, Read};

use rmcp::model::{ClientJsonRpcMessage, ErrorCode, JsonRpcMessage};
use serde_json::{Value, json};

use super::envelope::Envelopes;

const LONGEST: u64 = 16 << 20;
/// How much further a line that is too long is searched for its id, which some clients write last.
const FURTHEST: u64 = 128 << 20;

pub(super) enum Line {
    Message(Box<ClientJsonRpcMessage>),
    /// With the answer that says why.
    Refused(Value),
    /// Blank, or unreadable and owed no answer.
    Ignored,
}

/// `None` at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    if input.take(LONGEST).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    if bytes.len() as u64 == LONGEST && !bytes.ends_with(b"\n") {
        let mut rest = RestOfLine { input, has_ended: false };
        let found = Envelopes::of(io::BufReader::new(text.chain(rest.by_ref().take(FURTHEST))));
        io::copy(&mut rest, &mut io::sink())?;
        let why = format!("the message is larger than {} MiB", LONGEST >> 20);
        return Ok(Some(refuse(found, ErrorCode::INVALID_REQUEST, &why)));
    }
    Ok(Some(match serde_json::from_slice(text) {
        Ok(message @ (JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_))) => {
            Line::Message(Box::new(message))
        }
        // The server asks nothing, so no answer is meant for it.
        Ok(_) => Line::Ignored,
        Err(why) => {
            let code = if why.is_data() { ErrorCode::INVALID_REQUEST } else { ErrorCode::PARSE_ERROR };
            refuse(Envelopes::of(text), code, &format!("the message cannot be read: {why}"))
        }
    }))
}

pub(super) fn refusal(id: impl serde::Serialize, code: ErrorCode, why: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": why}})
}

struct RestOfLine<'a, R> {
    input: &'a mut R,
    has_ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let mut ready = self.input.fill_buf()?;
        ready = &ready[..ready.len().min(into.len())];
        let newline = ready.iter().position(|byte| *byte == b'\n');
        let length = newline.map_or(ready.len(), |at| at + 1);
        into[..length].copy_from_slice(&ready[..length]);
        self.input.consume(length);
        self.has_ended = newline.is_some();
        Ok(length)
    }
}

fn refuse(found: Envelopes, code: ErrorCode, why: &str) -> Line {
    match found {
        Envelopes { ids, is_batch: true } if !ids.is_empty() => {
            let refuse = |id| refusal(id, code, "send one message to a line, not a list of them");
            Line::Refused(ids.into_iter().map(refuse).collect())
        }
        Envelopes { ids, .. } => ids.first().map_or(Line::Ignored, |id| Line::Refused(refusal(id, code, why))),
    }
}
