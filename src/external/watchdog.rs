//! Ends a program with all that it started, however this process ends.
//!
//! A small shell leads the program's process group and waits on a pipe from us. The system closes
//! that pipe even when we are killed outright, and the shell then kills the group. Being in a group
//! of its own also keeps Ctrl-C from the program, so that its game can be finished.

use std::io;
use std::process::{Child, Command};

/// A service manager signals every process, and the shell must be the last to go. It names its
/// group by its own number, which no group has unless the shell leads it.
pub(super) const SCRIPT: &str = "trap '' HUP INT TERM; read -r line; kill -s KILL -- -$$";

pub(super) struct Watchdog(Option<Child>);

impl Watchdog {
    /// Takes charge of the process that `command` will start.
    #[cfg(unix)]
    pub(super) fn of(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let shell = (Command::new("/bin/sh").args(["-c", SCRIPT]).env_clear().process_group(0))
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

#[cfg(all(test, unix))]
mod tests {
    use std::io::{Read, Write};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::Stdio;

    use super::*;

    fn echoing() -> Command {
        let mut command = Command::new("cat");
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    }

    #[test]
    fn it_kills_the_group_that_it_leads() {
        let mut command = echoing();
        let watchdog = Watchdog::of(&mut command).unwrap();
        let mut child = command.spawn().unwrap();
        let _kept_open = child.stdin.take();
        drop(watchdog);
        assert_eq!(child.wait().unwrap().signal(), Some(9));
    }

    #[test]
    fn it_spares_a_group_that_it_is_only_in() {
        let mut leader = echoing().process_group(0).spawn().unwrap();
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).process_group(leader.id().cast_signed());
        assert_eq!(shell.output().unwrap().status.signal(), None);
        leader.stdin.take().unwrap().write_all(b"alive").unwrap();
        let mut echo = String::new();
        leader.stdout.take().unwrap().read_to_string(&mut echo).unwrap();
        assert!(echo == "alive" && leader.wait().unwrap().success());
    }
}
