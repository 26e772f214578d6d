//! The signals that ask a program to end.

/// Each has its number on Unix.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Signal {
    HangUp = 1,
    Interrupt = 2,
    Terminate = 15,
}

impl Signal {
    /// As a shell reports it.
    pub fn exit_code(self) -> u8 {
        128 + self as u8
    }
}

/// Signals that no longer end the process by themselves.
#[cfg(unix)]
pub(super) struct Signals(Vec<(Signal, tokio::signal::unix::Signal)>);

#[cfg(unix)]
impl Signals {
    pub fn catch(signals: &[Signal]) -> Self {
        use tokio::signal::unix::{SignalKind, signal};
        // Under `nohup`, a hang-up must go on meaning nothing.
        let wanted = signals.iter().filter(|own| **own != Signal::HangUp || !is_ignored(**own));
        Self(wanted.filter_map(|own| Some((*own, signal(SignalKind::from_raw(*own as i32)).ok()?))).collect())
    }

    pub async fn next(&mut self) -> Signal {
        std::future::poll_fn(|cx| {
            let arrived =
                self.0.iter_mut().find_map(|(signal, stream)| stream.poll_recv(cx).is_ready().then_some(*signal));
            arrived.map_or(std::task::Poll::Pending, std::task::Poll::Ready)
        })
        .await
    }
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "only `sigaction` tells whether a signal is ignored, and no safe wrapper only reads it")]
fn is_ignored(signal: Signal) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only writes the old one into it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal as i32, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Elsewhere there is only Ctrl-C.
#[cfg(not(unix))]
pub(super) struct Signals {
    has_interrupt: bool,
}

#[cfg(not(unix))]
impl Signals {
    pub fn catch(signals: &[Signal]) -> Self {
        Self { has_interrupt: signals.contains(&Signal::Interrupt) }
    }

    pub async fn next(&mut self) -> Signal {
        if self.has_interrupt && tokio::signal::ctrl_c().await.is_ok() {
            return Signal::Interrupt;
        }
        std::future::pending().await
    }
}
