//! Ctrl-C. Left to itself, it would end the process with a partial file in place, or a new refresh token unsaved.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use gx_runtime::Client;
use tokio::signal::ctrl_c;

use super::output::Failure;

pub(super) const EXIT_CODE: u8 = 130;

/// How long a command has to end by itself. One that is blocked on the terminal or on a pipe cannot.
const GRACE: Duration = Duration::from_secs(1);

/// Runs `command` until Ctrl-C drops it. A second Ctrl-C ends the process at once.
pub(super) async fn until_interrupted(
    command: impl Future<Output = Result<(), Failure>>,
    client: Arc<OnceLock<Client>>,
) -> Result<(), Failure> {
    let (tell, told) = tokio::sync::oneshot::channel();
    tokio::spawn(async move {
        let Ok(()) = ctrl_c().await else { return };
        _ = tell.send(());
        let saving = async {
            tokio::time::sleep(GRACE).await;
            if let Some(client) = client.get() {
                client.finish_renewals().await;
            }
        };
        tokio::select! {
            () = saving => {}
            _ = ctrl_c() => {}
        }
        std::process::exit(EXIT_CODE.into());
    });
    tokio::select! {
        biased;
        Ok(()) = told => Err(Failure::Interrupted),
        outcome = command => outcome,
    }
}
