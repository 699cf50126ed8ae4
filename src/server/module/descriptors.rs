//! The descriptors that ggzd hands down. They are known only by number, hence `unsafe`.

#![allow(unsafe_code, reason = "a descriptor can be owned by its number only unsafely")]

use std::os::fd::{BorrowedFd, FromRawFd, RawFd};
use std::os::unix::net::UnixStream;

const LINK: RawFd = 3;

/// Takes the link, and closes every descriptor above it: ggzd leaks its listener and its other
/// clients' connections, whose peers see no end while we hold them. `None` unless ggzd started us.
///
/// It must be called before this process opens anything of its own.
pub(crate) fn take_link() -> Option<UnixStream> {
    std::env::var_os("GGZMODE")?;
    // SAFETY: the number is only asked for its address, which fails unless it is an open socket.
    rustix::net::getsockname(unsafe { BorrowedFd::borrow_raw(LINK) }).ok()?;
    // SAFETY: these descriptors were inherited, and nothing in this process owns one.
    let link = unsafe {
        close_fds::close_open_fds(LINK + 1, &[]);
        UnixStream::from_raw_fd(LINK)
    };
    // The copy is closed when a strategy starts another program.
    link.try_clone().ok()
}
