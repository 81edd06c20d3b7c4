//! Requests to end the program: Ctrl+C, a terminate signal, or a closed terminal.
//!
//! It never ends the program: the main loop does, so that saves are written.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on these signals do not kill the program, which must watch [`has_come`] and end itself.
pub fn listen() {
    for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
        // Without the handler, the signal still ends the program.
        let _ = signal_hook::flag::register(signal, Arc::clone(&HAS_COME));
    }
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

/// The same, but clears the flag, for a program that may keep running.
#[cfg(feature = "cli")]
pub fn take() -> bool {
    HAS_COME.swap(false, Ordering::Relaxed)
}

/// The signal of a closed terminal, unless `nohup` has asked the program to outlive that.
#[cfg(unix)]
#[expect(unsafe_code, reason = "only the C library can tell whether a signal is ignored")]
fn hangup() -> Option<i32> {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the old.
    let handler = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction
    };
    (handler != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<i32> {
    None
}
