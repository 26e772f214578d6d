//! Finds the ids of the requests in a line that is not JSON, or that is too much for serde_json.

use std::io::BufRead;

use serde_json::Value;

/// A longer id is answered as `null`.
const LONGEST_FIELD: usize = 4 << 10;

/// Each refusal is many times the size of the shortest request.
const MOST_IDS: usize = 1024;

#[derive(Default)]
pub(super) struct Envelopes {
    pub ids: Vec<Value>,
    /// Whether the line is a list of messages.
    pub is_batch: bool,
}

/// The message that is being passed.
#[derive(Default)]
struct Envelope {
    id: Option<Value>,
    is_answer: bool,
    /// The start of its current field, from the key on.
    field: Vec<u8>,
}

impl Envelope {
    fn end_field(&mut self) {
        let field = String::from_utf8_lossy(&self.field);
        let (key, value) = field.split_once(':').unwrap_or_default();
        match serde_json::from_str::<String>(key).as_deref() {
            Ok("id") => self.id = Some(serde_json::from_str(value).unwrap_or_default()),
            Ok("result" | "error") => self.is_answer = true,
            _ => {}
        }
        self.field.clear();
    }

    /// The id, if this was a request.
    fn end(&mut self) -> Option<Value> {
        self.end_field();
        let Self { id, is_answer, .. } = std::mem::take(self);
        id.filter(|_| !is_answer)
    }
}

impl Envelopes {
    /// Follows only quotes and brackets, so no mistake in a value hides what comes after it.
    pub fn of(line: impl BufRead) -> Self {
        let (mut found, mut open) = (Self::default(), Envelope::default());
        let (mut depth, mut is_in_string, mut is_escaped) = (0_usize, false, false);
        for byte in line.bytes().map_while(Result::ok) {
            found.is_batch |= depth == 0 && byte == b'[';
            let (before, fields) = (depth, 1 + usize::from(found.is_batch));
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = is_in_string,
                b'"' => is_in_string = !is_in_string,
                b'{' | b'[' if !is_in_string => depth += 1,
                b'}' | b']' if !is_in_string => depth = depth.saturating_sub(1),
                _ => {}
            }
            match byte {
                _ if before < fields => {}
                _ if depth < fields => found.ids.extend(open.end()),
                b',' if depth == fields && !is_in_string => open.end_field(),
                _ if open.field.len() < LONGEST_FIELD => open.field.push(byte),
                _ => {}
            }
            if found.ids.len() == MOST_IDS {
                return found;
            }
        }
        found.ids.extend(open.end());
        found
    }
}
