//! The messages between a worker and its parent. A frame is two lengths, a JSON message, and raw bytes.

use std::io::{self, Read};
use std::net::SocketAddr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncReadExt};

use super::wire::{WireError, WireHead, WireOutcome, WireRequest};
use crate::function::grant::Grant;
use crate::function::link::PieceKind;

#[derive(Serialize, Deserialize)]
pub(super) enum ToWorker {
    /// With the input as JSON.
    Call { module: String, grant: Grant },
    /// With a reply's body.
    Answer { id: u64, answer: Result<Answer, WireError> },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Reply(WireHead),
    Opened {
        stream: u64,
        head: WireHead,
    },
    /// With a stream's value as JSON.
    Value,
    /// With a stream's bytes.
    Bytes,
    /// A stream has no more.
    End,
    Outcome(WireOutcome),
    Addresses(Vec<SocketAddr>),
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToParent {
    /// With a request's body.
    Ask { id: u64, question: Question },
    /// Drops a reply that has been opened.
    Close { stream: u64 },
    /// With the result as JSON. Nothing more is sent until the next call.
    Done(Result<(), WireError>),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Question {
    Send(WireRequest),
    Open(WireRequest, PieceKind),
    /// The next piece of a reply that has been opened.
    Next {
        stream: u64,
    },
    /// Calls another tool with its request, or else with its input as JSON.
    Call {
        name: String,
        request: Option<WireRequest>,
    },
    Addresses {
        host: String,
        port: u16,
    },
}

const PREFIX: usize = 2 * size_of::<u64>();

/// The start of a frame, which `payload` follows.
pub(super) fn head(message: &impl Serialize, payload: &[u8]) -> io::Result<Vec<u8>> {
    let json = serde_json::to_vec(message)?;
    Ok([&(json.len() as u64).to_le_bytes()[..], &(payload.len() as u64).to_le_bytes(), &json].concat())
}

fn buffers(prefix: [u8; PREFIX], limit: usize) -> io::Result<[Vec<u8>; 2]> {
    let buffer = |length: &[u8; 8]| {
        let length = usize::try_from(u64::from_le_bytes(*length)).ok().filter(|length| *length <= limit);
        length.map(|length| vec![0; length]).ok_or(io::ErrorKind::InvalidData)
    };
    let (lengths, _) = prefix.as_chunks();
    Ok([buffer(&lengths[0])?, buffer(&lengths[1])?])
}

pub(super) fn read<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<(T, Vec<u8>)> {
    let mut prefix = [0; PREFIX];
    stream.read_exact(&mut prefix)?;
    let [mut message, mut payload] = buffers(prefix, usize::MAX)?;
    stream.read_exact(&mut message)?;
    stream.read_exact(&mut payload)?;
    Ok((serde_json::from_slice(&message)?, payload))
}

/// As [`read`], for the parent, which believes no length past `limit`.
pub(super) async fn read_async<T: DeserializeOwned>(
    stream: &mut (impl AsyncRead + Unpin),
    limit: usize,
) -> io::Result<(T, Vec<u8>)> {
    let mut prefix = [0; PREFIX];
    stream.read_exact(&mut prefix).await?;
    let [mut message, mut payload] = buffers(prefix, limit)?;
    stream.read_exact(&mut message).await?;
    stream.read_exact(&mut payload).await?;
    Ok((serde_json::from_slice(&message)?, payload))
}
