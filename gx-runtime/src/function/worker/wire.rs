//! Public types as they cross between a worker and its parent.

use std::time::Duration;

use http::{HeaderMap, HeaderValue, StatusCode};
use serde::{Deserialize, Serialize};

use crate::codec::violation::InvalidInput;
use crate::error::{Error, StatusError};

/// A reply's status and headers.
#[derive(Serialize, Deserialize)]
pub(super) struct Head {
    status: u16,
    headers: Vec<(String, Vec<u8>)>,
}

impl Head {
    pub fn new(status: StatusCode, headers: &HeaderMap) -> Self {
        let headers = headers.iter().map(|(name, value)| (name.as_str().into(), value.as_bytes().into())).collect();
        Self { status: status.as_u16(), headers }
    }

    /// Both were valid at the other end, so nothing is lost.
    pub fn into_parts(self) -> (StatusCode, HeaderMap) {
        let pair = |(name, value): (String, Vec<u8>)| Some((name.parse().ok()?, HeaderValue::try_from(value).ok()?));
        (StatusCode::from_u16(self.status).unwrap_or_default(), self.headers.into_iter().filter_map(pair).collect())
    }
}

/// An [`Error`], without its source.
#[derive(Serialize, Deserialize)]
pub(super) enum WireError {
    InvalidInput(InvalidInput),
    MissingKey { name: String, problem: String },
    Refused(String),
    Status { head: Head, body: String },
    Timeout(Duration),
    TooLarge(usize),
    BadReply(String),
    Transport(String),
    Tool(String),
    Crashed(String),
    Unavailable(String),
}

impl From<Error> for WireError {
    fn from(error: Error) -> Self {
        match error {
            Error::InvalidInput(invalid) => Self::InvalidInput(invalid),
            Error::MissingKey { name, problem } => Self::MissingKey { name, problem },
            Error::Refused(why) => Self::Refused(why),
            Error::Status(reply) => Self::Status { head: Head::new(reply.status, &reply.headers), body: reply.body },
            Error::Timeout { limit } => Self::Timeout(limit),
            Error::TooLarge { limit } => Self::TooLarge(limit),
            Error::BadReply(why) => Self::BadReply(why.to_string()),
            Error::Transport(why) => Self::Transport(why.to_string()),
            Error::Tool(why) => Self::Tool(why),
            Error::Crashed { detail } => Self::Crashed(detail),
            Error::Unavailable(why) => Self::Unavailable(why),
        }
    }
}

impl From<WireError> for Error {
    fn from(error: WireError) -> Self {
        match error {
            WireError::InvalidInput(invalid) => Self::InvalidInput(invalid),
            WireError::MissingKey { name, problem } => Self::MissingKey { name, problem },
            WireError::Refused(why) => Self::Refused(why),
            WireError::Status { head, body } => {
                let (status, headers) = head.into_parts();
                Self::Status(Box::new(StatusError { status, headers, body, message: None }))
            }
            WireError::Timeout(limit) => Self::Timeout { limit },
            WireError::TooLarge(limit) => Self::TooLarge { limit },
            WireError::BadReply(why) => Self::BadReply(why.into()),
            WireError::Transport(why) => Self::Transport(why.into()),
            WireError::Tool(why) => Self::Tool(why),
            WireError::Crashed(detail) => Self::Crashed { detail },
            WireError::Unavailable(why) => Self::Unavailable(why),
        }
    }
}
