//! Lines to and from a program. Neither direction can block us, or grow without end.

#[cfg(unix)]
mod polled;
#[cfg(any(test, not(unix)))]
mod threaded;

use std::io::{BufRead, BufReader, Read};

#[cfg(unix)]
pub(super) use polled::Pipes;
#[cfg(not(unix))]
pub(super) use threaded::Pipes;

pub(super) const LONGEST_LINE: usize = 64 << 10;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ReadResult {
    /// Without spaces around it.
    Line(String),
    TooLong,
    Nothing,
    Closed,
}

fn text(line: &[u8]) -> String {
    String::from_utf8_lossy(line).trim_start_matches('\u{feff}').trim().to_owned()
}

/// Each line, and whether it is whole or only a piece of one that is too long.
pub(super) fn lines(pipe: impl Read) -> impl Iterator<Item = (String, bool)> {
    let mut reader = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length =
            (&mut reader).take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line).ok()?;
        (length > 0).then(|| {
            (String::from_utf8_lossy(line.trim_ascii_end()).into_owned(), length <= LONGEST_LINE)
        })
    })
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use super::*;

    macro_rules! reads_from_a_shell {
        ($way:ident) => {
            #[test]
            fn $way() {
                let start = |script: &str| {
                    let mut command = Command::new("sh");
                    command.args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
                    let mut child = command.spawn().unwrap();
                    let (input, output) = (child.stdin.take(), child.stdout.take());
                    ($way::Pipes::new(input.unwrap(), output.unwrap()).unwrap(), child)
                };
                let timeout = Duration::from_secs(60);
                let line = |text: &str| ReadResult::Line(text.into());

                // The question is larger than a pipe.
                let (mut pipes, mut child) = start("head -n 1 | wc -c; cat; printf 'a\\r\\nb'");
                pipes.send(&"x".repeat(300_000));
                assert_eq!(pipes.receive(timeout), line("300001"));
                assert_eq!(pipes.receive(Duration::from_millis(5)), ReadResult::Nothing);
                pipes.close_input();
                let rest = [(); 3].map(|()| pipes.receive(timeout));
                assert_eq!(rest, [line("a"), line("b"), ReadResult::Closed]);
                child.wait().unwrap();

                let (mut pipes, mut child) = start("exec cat /dev/zero");
                (0..100).for_each(|_| pipes.send(&"unread".repeat(20_000)));
                assert_eq!(pipes.receive(timeout), ReadResult::TooLong);
                child.kill().and_then(|()| child.wait()).unwrap();
            }
        };
    }

    reads_from_a_shell!(polled);
    reads_from_a_shell!(threaded);
}
