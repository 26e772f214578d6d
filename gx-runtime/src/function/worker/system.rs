//! The two system calls that workers need and the standard library lacks.

#![expect(unsafe_code, reason = "a safe wrapper would be one more crate in every user's build")]

use std::io;
use std::os::fd::AsRawFd;

/// Kills the process group that the worker `leader` was started in: itself and the programs that it has started.
pub(super) fn kill_group(leader: u32) {
    if let Ok(group @ 2..) = libc::pid_t::try_from(leader) {
        // SAFETY: the call takes no pointers.
        unsafe { libc::killpg(group, libc::SIGKILL) };
    }
}

/// Gives this process, and the programs that it starts, an empty standard input.
pub(super) fn empty_stdin() -> io::Result<()> {
    let empty = std::fs::File::open("/dev/null")?;
    // SAFETY: both descriptors are open, and standard input stays so for whoever has borrowed it.
    if unsafe { libc::dup2(empty.as_raw_fd(), libc::STDIN_FILENO) } < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
