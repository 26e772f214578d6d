//! Reads a client's messages, one to a line, and finds the id of a request that cannot be read.

use std::io::{self, BufRead, Read};

use rmcp::model::{ClientJsonRpcMessage, ErrorCode, JsonRpcMessage};
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, json};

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
        let found = Envelope::of(io::BufReader::new(text.chain(rest.by_ref().take(FURTHEST))));
        io::copy(&mut rest, &mut io::sink())?;
        let why = format!("the message is larger than {} MiB", LONGEST >> 20);
        return Ok(Some(found.refuse(ErrorCode::INVALID_REQUEST, &why)));
    }
    Ok(Some(match serde_json::from_slice(text) {
        Ok(message @ (JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_))) => {
            Line::Message(Box::new(message))
        }
        // The server asks nothing, so no answer is meant for it.
        Ok(_) => Line::Ignored,
        Err(why) => {
            let code = if why.is_data() { ErrorCode::INVALID_REQUEST } else { ErrorCode::PARSE_ERROR };
            Envelope::of(text).refuse(code, &format!("the message cannot be read: {why}"))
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

/// What can be learned of a message while skipping its values. serde_json skips half a surrogate pair, a number out
/// of range and any depth, all of which it refuses to read.
#[derive(Default)]
struct Envelope {
    id: Option<Value>,
    is_answer: bool,
    /// The members with an id, if this is a list of messages.
    batch: Vec<Envelope>,
}

impl Envelope {
    fn of(text: impl Read) -> Self {
        let mut envelope = Self::default();
        // What was found before a mistake still counts.
        _ = envelope.deserialize(&mut serde_json::Deserializer::from_reader(text));
        envelope
    }

    fn refuse(self, code: ErrorCode, why: &str) -> Line {
        if !self.batch.is_empty() {
            let refuse = |member: Self| refusal(member.id, code, "send one message to a line, not a list of them");
            return Line::Refused(self.batch.into_iter().map(refuse).collect());
        }
        self.id.filter(|_| !self.is_answer).map_or(Line::Ignored, |id| Line::Refused(refusal(id, code, why)))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Envelope {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Envelope {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a message")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            self.is_answer |= name == "result" || name == "error";
            if name == "id" {
                self.id = Some(Value::Null);
                self.id = Some(fields.next_value()?);
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        // Each refusal is many times the size of the shortest request.
        while self.batch.len() < 1024 {
            let mut member = Envelope::default();
            let Some(()) = members.next_element_seed(&mut member)? else { break };
            self.batch.extend(Some(member).filter(|member| member.id.is_some() && !member.is_answer));
        }
        Ok(())
    }
}
