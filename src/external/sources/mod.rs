//! The files that an outside program is made of, so that a match notices when it changes.
//!
//! They are the program, the files that its command and its running processes name, and the
//! modules, scripts and weights that those name in turn.

mod running;
mod search;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ggzbot_formats::text::Escaped;
use search::Search;
use sha2::{Digest, Sha256};

use super::is_command;
use super::program::CommandLine;

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}, to tell whether it has changed: {cause}", Escaped(.name))]
pub(crate) struct Unreadable {
    name: String,
    cause: io::Error,
}

struct Source {
    /// From the working directory if it lies there, so that it is the same on every machine.
    name: String,
    path: PathBuf,
    /// Of code, which no program rewrites as it plays: its length and time when it was found.
    stamp: Option<Stamp>,
}

type Stamp = (u64, SystemTime);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok()
}

#[derive(Default)]
pub(crate) struct Sources(Vec<Source>);

impl Sources {
    /// The name of the checksum of our own games and strategies.
    pub(crate) const OWN: &str = "ggzbot's strategies";

    /// Of those strategies that are like `exec:COMMAND`. They have been running since `start`.
    pub(crate) fn of<'a>(strategies: impl Iterator<Item = &'a str>, start: SystemTime) -> Self {
        let strategies: Vec<&str> = strategies.filter(|spec| is_command(spec)).collect();
        let mut search = Search::new(start);
        let commands =
            strategies.iter().filter_map(|spec| CommandLine::read(spec.split_once(':')?.1).ok());
        commands.for_each(|command| search.add_command(&command));
        if !strategies.is_empty() {
            running::descendants().iter().for_each(|process| search.add_process(process));
        }
        Self(search.finish())
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|source| source.path.as_path())
    }

    /// The name of a file of code that has changed since it was found.
    #[inline]
    pub(crate) fn edited(&self) -> Option<&str> {
        let is_edited =
            |source: &&Source| source.stamp.is_some() && source.stamp != stamp(&source.path);
        self.0.iter().find(is_edited).map(|source| source.name.as_str())
    }

    /// The checksum of each file, and of our own games and strategies. Unless those are all
    /// shipped ones, the running program stands for them.
    pub(crate) fn checksums(
        &self,
        is_shipped: bool,
    ) -> Result<BTreeMap<String, String>, Unreadable> {
        let own = match is_shipped {
            true => Ok(env!("GGZBOT_PLAY_CHECKSUM").to_owned()),
            false => std::env::current_exe().and_then(|path| checksum(&path)),
        };
        let files = self.0.iter().map(|source| (source.name.as_str(), checksum(&source.path)));
        // What we may not read, we may still be allowed to run.
        let is_closed = |sum: &io::Result<_>| {
            sum.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
        };
        let entry = |(name, sum): (&str, io::Result<String>)| match sum {
            Ok(sum) => Ok((name.to_owned(), sum)),
            Err(cause) => Err(Unreadable { name: name.to_owned(), cause }),
        };
        files.filter(|(_, sum)| !is_closed(sum)).chain([(Self::OWN, own)]).map(entry).collect()
    }
}

fn checksum(path: &Path) -> io::Result<String> {
    let (mut file, mut sum, mut block) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(hex::encode(sum.finalize())),
            length => sum.update(&block[..length]),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;

    use super::*;

    #[test]
    fn a_script_brings_its_modules_and_weights_but_not_its_log_or_its_neighbours() {
        let folder = tempfile::tempdir().unwrap();
        let script = "# unlike old.py\nimport helper\nfrom nets.small import Net\nimport kit\n\
                      bot = Net('weights.npz', log='run.log')";
        let packages = ["kit/__init__.py", "kit/part.py", "nets/small.py"];
        let used = BTreeSet::from_iter(packages.into_iter().chain([
            "helper.py",
            "main.py",
            "weights.npz",
        ]));
        for name in used.iter().copied().chain(["old.py", "bot.py", "run.log", "run.txt"]) {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, if name == "main.py" { script } else { "1" }).unwrap();
        }
        let root = folder.path().display();
        let command = format!("./none '{root}/main.py' '{root}/run.log' --log '{root}/run.txt'");
        let mut search = Search::new(SystemTime::now() + std::time::Duration::from_secs(60));
        search.add_command(&CommandLine::read(&command).unwrap());
        let (sources, root) = (Sources(search.finish()), folder.path().canonicalize().unwrap());
        let names = sources.paths().map(|path| path.strip_prefix(&root).unwrap());
        assert!(names.collect::<BTreeSet<_>>().into_iter().eq(used.into_iter().map(Path::new)));
        // A bot that learns may write its weights as it plays.
        fs::write(folder.path().join("weights.npz"), "22").unwrap();
        assert_eq!(sources.edited(), None);
        fs::write(folder.path().join("helper.py"), "22").unwrap();
        assert!(sources.edited().unwrap().ends_with("helper.py"));
    }
}
