//! Long work leaves the runtime's threads, which other calls need.

use crate::error::Error;

/// The most bytes that are worked on in place.
pub(crate) const MOST_INLINE: usize = 1 << 20;

pub(crate) async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::Crashed { detail: error.to_string() })
}

/// Runs `work`, whose time goes by `bytes`.
pub(crate) async fn by_size<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    if bytes <= MOST_INLINE { Ok(work()) } else { off_thread(work).await }
}
