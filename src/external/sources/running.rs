//! The processes that we have started, and those that they have. A wrapper such as `uv run` may
//! start a program that no file names. Only Linux's `/proc` shows them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::external::program::CommandLine;
use crate::external::watchdog;

pub(super) struct Process {
    pub program: PathBuf,
    pub folder: PathBuf,
    pub command: CommandLine,
}

fn parent(process: &Path) -> Option<u32> {
    // The name before these fields stands in brackets, and may hold anything.
    let status = fs::read_to_string(process.join("stat")).ok()?;
    status.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()
}

fn read(id: u32) -> Option<Process> {
    let path = Path::new("/proc").join(id.to_string());
    let text = fs::read_to_string(path.join("cmdline")).ok()?;
    let mut words = text.split_terminator('\0').map(str::to_owned);
    let command = CommandLine { program: words.next()?, arguments: words.collect() };
    let link = |name| fs::read_link(path.join(name)).ok();
    Some(Process { program: link("exe")?, folder: link("cwd")?, command })
}

pub(super) fn descendants() -> Vec<Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let family = |entry: fs::DirEntry| {
        Some((entry.file_name().to_str()?.parse().ok()?, parent(&entry.path())?))
    };
    let all: Vec<(u32, u32)> = entries.filter_map(family).collect();
    let (mut ours, mut next) = (vec![std::process::id()], 0);
    while let Some(&id) = ours.get(next).filter(|_| next <= all.len()) {
        ours.extend(all.iter().filter(|&&(_, parent)| parent == id).map(|&(child, _)| child));
        next += 1;
    }
    let processes = ours.into_iter().skip(1).filter_map(read);
    processes
        .filter(|process| process.command.arguments.iter().all(|word| word != watchdog::SCRIPT))
        .collect()
}
