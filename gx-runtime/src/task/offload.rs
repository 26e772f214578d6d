//! Long work leaves the runtime's threads, which other calls need.

use tokio::sync::oneshot;

use crate::error::Error;

/// The most bytes that are worked on in place.
pub(crate) const MOST_INLINE: usize = 1 << 20;

pub(crate) async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
    let (sender, receiver) = oneshot::channel();
    run(Box::new(move || _ = sender.send(work()))).await?;
    receiver.await.map_err(crashed)
}

/// Not generic, since Tokio compiles a task anew for each type.
async fn run(work: Box<dyn FnOnce() + Send>) -> Result<(), Error> {
    tokio::task::spawn_blocking(work).await.map_err(crashed)
}

fn crashed(error: impl ToString) -> Error {
    Error::Crashed { detail: error.to_string() }
}

/// Runs `work`, whose time goes by `bytes`.
pub(crate) async fn by_size<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    if bytes <= MOST_INLINE { Ok(work()) } else { off_thread(work).await }
}
