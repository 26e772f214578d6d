//! Ctrl-C, SIGTERM and SIGHUP. Left to itself, each would end the process with a partial file in place, or a new refresh
//! token unsaved.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use gx_runtime::Client;

use super::output::Failure;
use super::signals::{Signal, Signals};

/// How long a command has to end by itself. One that is blocked on the terminal or on a pipe cannot.
const GRACE: Duration = Duration::from_secs(1);

/// Runs `command` until one of `signals` drops it. A second one ends the process at once.
pub(super) async fn until_interrupted(
    command: impl Future<Output = Result<(), Failure>>,
    signals: &[Signal],
    client: Arc<OnceLock<Client>>,
) -> Result<(), Failure> {
    let (tell, told) = tokio::sync::oneshot::channel();
    let mut signals = Signals::catch(signals);
    tokio::spawn(async move {
        let signal = signals.next().await;
        _ = tell.send(signal);
        let saving = async {
            tokio::time::sleep(GRACE).await;
            if let Some(client) = client.get() {
                client.finish_renewals().await;
            }
        };
        // A closing terminal sends SIGHUP twice, and nobody means anything by the second.
        let insisting = async { while signals.next().await == Signal::HangUp {} };
        tokio::select! {
            () = saving => {}
            () = insisting => {}
        }
        std::process::exit(signal.exit_code().into());
    });
    tokio::select! {
        biased;
        Ok(signal) = told => Err(Failure::Interrupted(signal.exit_code())),
        outcome = command => outcome,
    }
}
