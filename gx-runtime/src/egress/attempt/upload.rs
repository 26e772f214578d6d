//! Sends a body that holds files, a piece at a time, reading them anew for each attempt.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, ready};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use http_body::{Frame, SizeHint};
use tokio::task::{JoinHandle, spawn_blocking};

use crate::egress::attempt::deadline::Deadline;
use crate::egress::transport::body::Body;
use crate::error::Error;
use crate::request::{BodyContent, FilePart};
use crate::task::offload::off_thread;

/// A multiple of three, so that the pieces of a file join up in base64.
const PIECE: u64 = 3 << 16;

/// A body with the sizes of its files, which must not change from here on.
pub(in crate::egress) struct Upload {
    content: BodyContent,
    sizes: Vec<u64>,
    /// What went wrong with a file on its way. The HTTP client reports that as a broken connection, or not at all.
    fault: OnceLock<Error>,
    /// Put off as each piece is taken, so that the timeout bounds a stall and not the size of a file.
    deadline: Option<Deadline>,
}

impl Upload {
    /// Checks that each file can be read, before anything is sent.
    pub async fn new(content: BodyContent, deadline: Option<Deadline>) -> Result<Arc<Self>, Error> {
        let measure = move || {
            let sizes = content.files.iter().map(|part| size(part).map_err(|cause| unreadable(part, cause)));
            let sizes = sizes.collect::<Result<_, _>>()?;
            Ok(Arc::new(Self { content, sizes, fault: OnceLock::new(), deadline }))
        };
        off_thread(measure).await?
    }

    pub fn length(&self) -> u64 {
        let files = self.content.files.iter().zip(&self.sizes);
        let sent = files.map(|(part, size)| if part.base64 { size.div_ceil(3) * 4 } else { *size });
        sent.sum::<u64>() + self.content.inline.len() as u64
    }

    pub fn fault(&self) -> Option<Error> {
        self.fault.get().cloned()
    }

    /// The body of one attempt.
    pub fn body(self: &Arc<Self>) -> Body {
        let reader = Progress { upload: Arc::clone(self), inline_sent: 0, files_sent: 0, open: None };
        Body::new(UploadBody { reading: Some(reader.start()), left: self.length() })
    }
}

fn size(part: &FilePart) -> io::Result<u64> {
    // Opening a pipe would block, and it could not be read a second time.
    let metadata = std::fs::metadata(&part.path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    // An empty body is never read, so this is the only look at a file that has more than it says.
    match File::open(&part.path)?.read(&mut [0])? {
        1 if metadata.len() == 0 => Err(io::Error::other("its size is not known")),
        _ => Ok(metadata.len()),
    }
}

fn unreadable(part: &FilePart, cause: impl Display) -> Error {
    Error::Tool(format!("the file {} cannot be sent: {cause}", part.path.display()))
}

type PendingRead = JoinHandle<(Progress, Result<Option<Bytes>, Error>)>;

/// How far one attempt has come.
struct Progress {
    upload: Arc<Upload>,
    inline_sent: usize,
    files_sent: usize,
    /// The file that is being sent, and how much of it is left.
    open: Option<(File, u64)>,
}

impl Progress {
    fn start(mut self) -> PendingRead {
        spawn_blocking(move || {
            let piece = self.next();
            (self, piece)
        })
    }

    fn next(&mut self) -> Result<Option<Bytes>, Error> {
        let upload = Arc::clone(&self.upload);
        let (inline, part) = (&upload.content.inline, upload.content.files.get(self.files_sent));
        let until = part.map_or(inline.len(), |part| part.offset.min(inline.len()));
        if self.inline_sent < until {
            return Ok(Some(inline.slice(std::mem::replace(&mut self.inline_sent, until)..until)));
        }
        let Some(part) = part else { return Ok(None) };
        let piece = self.read(part, upload.sizes[self.files_sent]).map_err(|cause| unreadable(part, cause))?;
        Ok(Some(if part.base64 { STANDARD.encode(piece).into() } else { piece.into() }))
    }

    fn read(&mut self, part: &FilePart, size: u64) -> io::Result<Vec<u8>> {
        let (file, left) = self.open.take().map_or_else(|| File::open(&part.path).map(|file| (file, size)), Ok)?;
        let (wanted, is_last) = (left.min(PIECE), left <= PIECE);
        // With the last piece, one byte more shows whether the file has grown, while the server still lacks the end.
        let mut piece = Vec::with_capacity(wanted as usize + 1);
        (&file).take(wanted + u64::from(is_last)).read_to_end(&mut piece)?;
        if piece.len() as u64 != wanted {
            return Err(io::Error::other("its size changed while it was being sent"));
        }
        self.open = (!is_last).then_some((file, left - wanted));
        self.files_sent += usize::from(is_last);
        Ok(piece)
    }
}

/// Reads one piece ahead of the connection.
struct UploadBody {
    reading: Option<PendingRead>,
    left: u64,
}

impl http_body::Body for UploadBody {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        while let Some(reading) = &mut self.reading {
            let read = ready!(Pin::new(reading).poll(cx));
            self.reading = None;
            match read? {
                (reader, Ok(Some(piece))) => {
                    reader.upload.deadline.iter().for_each(Deadline::restart);
                    self.left = self.left.saturating_sub(piece.len() as u64);
                    self.reading = Some(reader.start());
                    if !piece.is_empty() {
                        return Poll::Ready(Some(Ok(Frame::data(piece))));
                    }
                }
                (_, Ok(None)) => {}
                (reader, Err(fault)) => {
                    return Poll::Ready(Some(Err(io::Error::other(reader.upload.fault.get_or_init(|| fault).clone()))));
                }
            }
        }
        Poll::Ready(None)
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.left)
    }
}
