//! Keeps a server running when nobody reads what it prints.
//!
//! Once a pipe is full, the next `eprintln!` blocks its thread, and with it every other that prints. Tools, scripts
//! and child processes all print, so the descriptor itself is replaced by a pipe that is always emptied.

#[cfg(unix)]
pub(crate) use unix::Relay;

#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Output,
    Error,
}

#[cfg(not(unix))]
pub(crate) struct Relay;

#[cfg(not(unix))]
impl Relay {
    pub fn start(_: &[Stream]) -> std::io::Result<Self> {
        Ok(Self)
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::{self, PipeReader, PipeWriter, Read, Write};
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;
    use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
    use std::time::Duration;

    use super::Stream;

    const MOST_WAITING: usize = 1 << 20;
    /// A reader that takes nothing for this long is taken to be absent.
    const PATIENCE: Duration = Duration::from_secs(1);
    /// Sent through the pipe to learn when all before it has been passed on. Text holds neither byte.
    const FLUSH: [u8; 8] = *b"\xff\xfe\xff\xff\xfe\xfe\xff\xfe";
    const CHUNK: usize = 1 << 16;

    impl Stream {
        fn duplicate(self) -> io::Result<File> {
            match self {
                Self::Output => io::stdout().as_fd().try_clone_to_owned().map(File::from),
                Self::Error => io::stderr().as_fd().try_clone_to_owned().map(File::from),
            }
        }

        fn point_at(self, target: impl AsFd) -> io::Result<()> {
            Ok(match self {
                Self::Output => rustix::stdio::dup2_stdout(target),
                Self::Error => rustix::stdio::dup2_stderr(target),
            }?)
        }
    }

    #[derive(Default)]
    struct Waiting {
        /// Each stays here until it has been written.
        bytes: Vec<u8>,
        dropped: usize,
        is_flushed: bool,
    }

    #[derive(Default)]
    struct Buffer {
        waiting: Mutex<Waiting>,
        changed: Condvar,
    }

    impl Buffer {
        fn lock(&self) -> MutexGuard<'_, Waiting> {
            self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
        }

        /// Waits until `holds`, or until nothing has moved for a while.
        fn wait_until(&self, holds: impl Fn(&Waiting) -> bool) -> MutexGuard<'_, Waiting> {
            let mut waiting = self.lock();
            while !holds(&waiting) && waiting.dropped == 0 {
                let waited = self.changed.wait_timeout(waiting, PATIENCE).unwrap_or_else(PoisonError::into_inner);
                waiting = waited.0;
                if waited.1.timed_out() {
                    break;
                }
            }
            waiting
        }

        fn fill(&self, mut printed: PipeReader) {
            let mut chunk = vec![0; CHUNK];
            loop {
                let chunk = match printed.read(&mut chunk) {
                    Err(why) if why.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => return,
                    Ok(length) => &chunk[..length],
                };
                let flush = chunk.windows(FLUSH.len()).position(|bytes| bytes == FLUSH);
                let parts = flush.map_or([chunk, &[]], |at| [&chunk[..at], &chunk[at + FLUSH.len()..]]);
                let mut waiting = self.wait_until(|waiting| waiting.bytes.len() < MOST_WAITING);
                waiting.is_flushed |= flush.is_some();
                if waiting.bytes.len() < MOST_WAITING {
                    waiting.bytes.extend(parts.concat());
                } else {
                    waiting.dropped += chunk.len();
                    continue;
                }
                self.changed.notify_all();
            }
        }

        fn empty(&self, mut target: File) {
            loop {
                let waiting = self.changed.wait_while(self.lock(), |waiting| waiting.bytes.is_empty());
                let chunk = {
                    let waiting = waiting.unwrap_or_else(PoisonError::into_inner);
                    waiting.bytes[..waiting.bytes.len().min(CHUNK)].to_vec()
                };
                _ = target.write_all(&chunk);
                let mut waiting = self.lock();
                waiting.bytes.drain(..chunk.len());
                if let dropped @ 1.. = std::mem::take(&mut waiting.dropped) {
                    _ = writeln!(
                        waiting.bytes,
                        "\nwarning: {dropped} bytes of output were dropped, since nobody read them"
                    );
                }
                self.changed.notify_all();
            }
        }
    }

    /// Passes on what is printed to some streams. Dropping it writes what waits, if anybody reads.
    pub(crate) struct Relay(Option<Running>);

    struct Running {
        streams: &'static [Stream],
        original: File,
        printer: PipeWriter,
        buffer: Arc<Buffer>,
    }

    impl Relay {
        /// All of `streams` must lead to the same place. A file or a terminal does not fill up, and is left alone.
        pub fn start(streams: &'static [Stream]) -> io::Result<Self> {
            let Some(original) = streams.first().map(|stream| stream.duplicate()).transpose()? else {
                return Ok(Self(None));
            };
            let kind = original.metadata()?.file_type();
            if !kind.is_fifo() && !kind.is_socket() {
                return Ok(Self(None));
            }
            let ((printed, printer), buffer) = (io::pipe()?, Arc::new(Buffer::default()));
            let (filled, emptied, target) = (Arc::clone(&buffer), Arc::clone(&buffer), original.try_clone()?);
            std::thread::Builder::new().name("gx-relay-input".into()).spawn(move || filled.fill(printed))?;
            std::thread::Builder::new().name("gx-relay-output".into()).spawn(move || emptied.empty(target))?;
            streams.iter().try_for_each(|stream| stream.point_at(&printer))?;
            Ok(Self(Some(Running { streams, original, printer, buffer })))
        }
    }

    impl Drop for Relay {
        fn drop(&mut self) {
            let Some(Running { streams, original, mut printer, buffer }) = self.0.take() else { return };
            _ = printer.write_all(&FLUSH);
            let is_written = |waiting: &Waiting| waiting.is_flushed && waiting.bytes.is_empty();
            // What the program prints last would be lost in the pipe when it exits.
            if is_written(&buffer.wait_until(is_written)) {
                streams.iter().for_each(|stream| _ = stream.point_at(&original));
            }
        }
    }
}
