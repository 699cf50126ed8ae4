//! Ends a program with all that it started, however this process ends.
//!
//! A small shell leads the program's process group and waits on a pipe from us. The system closes
//! that pipe even when we are killed outright, and the shell then kills the group. Being in a group
//! of its own also keeps Ctrl-C from the program, so that its game can be finished.

use std::io;
use std::process::{Child, Command};

pub(super) struct Watchdog(Option<Child>);

impl Watchdog {
    /// Takes charge of the process that `command` will start.
    #[cfg(unix)]
    pub(super) fn of(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // A service manager signals every process, and the shell must be the last to go.
        let script = "trap '' HUP INT TERM; read -r line; kill -s KILL 0";
        let shell = (Command::new("/bin/sh").args(["-c", script]).env_clear().process_group(0))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| io::Error::other(format!("/bin/sh is needed to watch it: {error}")))?;
        command.process_group(shell.id().cast_signed());
        Ok(Self(Some(shell)))
    }

    /// Elsewhere a program has only the end of its input to tell it that we were killed.
    #[cfg(not(unix))]
    pub(super) fn of(_: &mut Command) -> io::Result<Self> {
        Ok(Self(None))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        self.0.iter_mut().for_each(|shell| _ = shell.wait());
    }
}
