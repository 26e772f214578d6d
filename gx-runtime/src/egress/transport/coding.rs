//! Undoes a reply's `Content-Encoding`, a bounded piece at a time.

use std::io::{self, Write};

use bytes::{Buf, Bytes};
use flate2::write::MultiGzDecoder;
use flate2::{Decompress, FlushDecompress, Status};
use gx_core::text::abridged;
use http::header::CONTENT_ENCODING;
use http::{HeaderMap, HeaderValue};

use crate::error::Error;

/// The most that one step inflates, so that a small reply cannot fill the memory before a limit is checked.
const PIECE: usize = 32 << 10;

/// What gx decodes, which a request asks for unless its tool has chosen.
pub(in crate::egress) const DECODED: HeaderValue = HeaderValue::from_static("gzip, deflate");

/// What a request with a `Range` asks for, since a range of compressed bytes could not be decoded.
pub(in crate::egress) const UNCOMPRESSED: HeaderValue = HeaderValue::from_static("identity");

pub(in crate::egress) struct Decoder {
    state: Coding,
    input: Bytes,
    /// Whether any bytes have come. An empty body, as for HEAD, is sound under any label.
    started: bool,
}

enum Coding {
    Gzip(Box<MultiGzDecoder<Vec<u8>>>),
    /// Servers send `deflate` with and without zlib's frame, and the first two bytes tell which.
    DeflateStart,
    Deflate(Box<Decompress>),
    DeflateEnd,
    Unasked(String),
}

impl Decoder {
    /// The decoder that a reply's headers call for, if any. `ranged` says that its request had a `Range`.
    pub fn new(headers: &HeaderMap, ranged: bool) -> Option<Self> {
        headers.get(CONTENT_ENCODING)?;
        let labels = headers.get_all(CONTENT_ENCODING).iter().flat_map(|all| all.as_bytes().split(|own| *own == b','));
        let labels = labels.map(|label| String::from_utf8_lossy(label.trim_ascii()).to_ascii_lowercase());
        let state = match &*labels.filter(|label| is_coding(label)).collect::<Vec<_>>().join(", ") {
            "" => return None,
            "gzip" | "x-gzip" if !ranged => Coding::Gzip(Box::new(MultiGzDecoder::new(Vec::new()))),
            "deflate" if !ranged => Coding::DeflateStart,
            other => Coding::Unasked(abridged(other, 80)),
        };
        Some(Self { state, input: Bytes::new(), started: false })
    }

    /// Takes more of the body, once [`step`](Self::step) has given `None`.
    pub fn feed(&mut self, chunk: Bytes) {
        self.started |= !chunk.is_empty();
        self.input = if self.input.is_empty() { chunk } else { [&self.input[..], &chunk].concat().into() };
    }

    /// The next piece, which may be empty, or `None` if more input is needed.
    pub fn step(&mut self) -> Result<Option<Vec<u8>>, Error> {
        match &mut self.state {
            Coding::Deflate(inflater) => {
                let (mut piece, before) = (Vec::with_capacity(PIECE), inflater.total_in());
                let status =
                    inflater.decompress_vec(&self.input, &mut piece, FlushDecompress::None).map_err(damaged)?;
                let used = (inflater.total_in() - before) as usize;
                self.input.advance(used);
                if status == Status::StreamEnd {
                    self.state = Coding::DeflateEnd;
                }
                Ok((used > 0 || !piece.is_empty() || status == Status::StreamEnd).then_some(piece))
            }
            _ if self.input.is_empty() => Ok(None),
            Coding::Gzip(decoder) => {
                let used = decoder.write(&self.input).and_then(|used| decoder.flush().map(|()| used));
                match used.map_err(damaged)? {
                    0 if decoder.get_ref().is_empty() => Err(damaged(io::ErrorKind::InvalidData)),
                    used => {
                        self.input.advance(used);
                        Ok(Some(std::mem::take(decoder.get_mut())))
                    }
                }
            }
            Coding::DeflateStart => Ok(self.input.first_chunk().map(|&start| {
                let is_zlib = start[0] & 0x0f == 8 && u16::from_be_bytes(start) % 31 == 0;
                self.state = Coding::Deflate(Box::new(Decompress::new(is_zlib)));
                Vec::new()
            })),
            Coding::DeflateEnd => Err(damaged("more follows its end")),
            Coding::Unasked(label) => Err(Error::BadReply(
                format!("the reply is compressed with `Content-Encoding: {label}`, which gx did not ask for").into(),
            )),
        }
    }

    /// Checks that the body did not stop short.
    pub fn finish(&mut self) -> Result<(), Error> {
        match &mut self.state {
            _ if !self.started => Ok(()),
            Coding::Gzip(decoder) => decoder.try_finish().map_err(damaged),
            Coding::DeflateStart | Coding::Deflate(_) => Err(damaged("it stops short")),
            Coding::DeflateEnd | Coding::Unasked(_) => Ok(()),
        }
    }
}

/// Some servers put a charset or `none` in the header, which is no reason to refuse them.
fn is_coding(label: &str) -> bool {
    !matches!(label, "" | "identity" | "none" | "binary" | "7bit" | "8bit")
        && encoding_rs::Encoding::for_label(label.as_bytes()).is_none()
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::BadReply(format!("the reply's compressed body is damaged: {cause}").into())
}
