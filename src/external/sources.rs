//! The files that an outside program is made of, so that a match notices when it changes.
//!
//! They are the program, the files that its command names, and the modules, scripts and weights
//! that those name in turn.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use super::program::CommandLine;
use crate::game::text::Inert;

const MOST_FILES: usize = 256;
/// Names are not looked for in a larger file.
const LARGEST_SCRIPT: u64 = 1 << 20;
const CODE: [&str; 13] =
    ["py", "sh", "js", "mjs", "cjs", "ts", "rb", "pl", "lua", "jl", "jar", "class", "so"];
const DATA: [&str; 15] = [
    "pt",
    "pth",
    "onnx",
    "npz",
    "npy",
    "safetensors",
    "pkl",
    "bin",
    "model",
    "json",
    "toml",
    "yaml",
    "yml",
    "cfg",
    "ini",
];
/// The words of a line that names modules.
const IMPORTS: [&str; 6] = ["import", "from", "require", "require_relative", "use", "include"];
/// A file with such an ending is taken to be one that the program writes.
const OUTPUT: [&str; 6] = ["log", "out", "err", "jsonl", "csv", "tsv"];

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}, to tell whether it has changed: {cause}", Inert(.name))]
pub(crate) struct Unreadable {
    name: String,
    cause: io::Error,
}

struct Source {
    /// As the command or a script names it, so that it is the same on every machine.
    name: String,
    path: PathBuf,
    /// Of code, which no program rewrites as it plays: its length and time when it was found.
    stamp: Option<Stamp>,
}

type Stamp = (u64, SystemTime);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok()
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

#[derive(Default)]
pub(crate) struct Sources(Vec<Source>);

impl Sources {
    /// Of strategies such as `exec:COMMAND`.
    pub(crate) fn of<'a>(strategies: impl Iterator<Item = &'a str>) -> Self {
        let mut sources = Self::default();
        let commands = strategies.filter_map(|it| CommandLine::read(it.split_once(':')?.1).ok());
        commands.for_each(|command| sources.add_command(&command));
        let mut searched = 0;
        while let Some(source) = sources.0.get(searched) {
            sources.add_named_in(&source.path.clone());
            searched += 1;
        }
        sources
    }

    fn add(&mut self, name: String, path: PathBuf, is_code: bool) {
        let is_new = || self.0.iter().all(|known| known.name != name);
        if self.0.len() < MOST_FILES && path.is_file() && is_new() {
            self.0.push(Source { name, stamp: stamp(&path).filter(|_| is_code), path });
        }
    }

    fn add_path(&mut self, path: &Path, is_code: bool) {
        let path = path.strip_prefix(".").unwrap_or(path);
        self.add(path.display().to_string(), path.into(), is_code || has_ending(path, &CODE));
    }

    fn add_command(&mut self, CommandLine { program, arguments }: &CommandLine) {
        if let Ok(path) = which::which(program) {
            self.add(program.clone(), path, true);
        }
        for (place, argument) in arguments.iter().enumerate() {
            let path = Path::new(argument.rsplit('=').next().unwrap_or_default());
            if !has_ending(path, &OUTPUT) && stamp(path).is_some_and(|(length, _)| length > 0) {
                // As in `sh bot`, though a compiled bot's first argument may be a file of its own.
                let is_script = place == 0 && !program.contains(std::path::is_separator);
                self.add_path(path, is_script && path.extension().is_none());
            }
            words(argument).for_each(|word| self.add_file(Path::new(word)));
            if arguments[..place].last().is_some_and(|it| it == "-m" || it == "-c") {
                words(argument).for_each(|word| self.add_module(Path::new(""), word, "py"));
            }
        }
    }

    fn add_named_in(&mut self, script: &Path) {
        let is_small = stamp(script).is_some_and(|(length, _)| length <= LARGEST_SCRIPT);
        let Some(Ok(text)) = is_small.then(|| fs::read_to_string(script)) else { return };
        let folder = script.parent().unwrap_or(Path::new(""));
        let ending = script.extension().and_then(|it| it.to_str()).unwrap_or("py");
        let lines = text.lines().map(str::trim_start);
        let lines = || lines.clone().filter(|it| !it.starts_with('#') && !it.starts_with("//"));
        for word in lines().flat_map(words).collect::<BTreeSet<_>>() {
            self.add_file(&folder.join(word.trim_start_matches('/')));
            self.add_file(Path::new(word));
        }
        let imports = lines().filter(|line| words(line).any(|it| IMPORTS.contains(&it)));
        for word in imports.flat_map(words).collect::<BTreeSet<_>>() {
            self.add_module(folder, word, ending);
            self.add_module(Path::new(""), word, ending);
        }
    }

    fn add_file(&mut self, path: &Path) {
        if has_ending(path, &CODE) || has_ending(path, &DATA) || is_program(path) {
            self.add_path(path, false);
        }
    }

    /// A file without its `ending`, or a package of Python.
    fn add_module(&mut self, folder: &Path, word: &str, ending: &str) {
        let module = folder.join(word.trim_start_matches(['.', '/']).replace('.', "/"));
        if CODE.contains(&ending) {
            self.add_path(&module.with_extension(ending), true);
        }
        if ["__init__.py", "__main__.py"].iter().any(|it| module.join(it).is_file()) {
            let mut parts: Vec<_> =
                fs::read_dir(&module).into_iter().flatten().flatten().map(|it| it.path()).collect();
            parts.sort();
            parts.iter().filter(|it| has_ending(it, &CODE)).for_each(|it| self.add_path(it, true));
        }
    }

    /// The name of a file of code that has changed since it was found.
    #[inline]
    pub(crate) fn edited(&self) -> Option<&str> {
        let is_edited = |it: &&Source| it.stamp.is_some() && it.stamp != stamp(&it.path);
        self.0.iter().find(is_edited).map(|it| it.name.as_str())
    }

    /// The checksum of each file, and of our own games and strategies. Unless those are all
    /// shipped ones, the running program stands for them.
    pub(crate) fn checksums(
        &self,
        is_shipped: bool,
    ) -> Result<BTreeMap<String, String>, Unreadable> {
        const OWN: &str = "ggzbot's strategies";
        let own = match is_shipped {
            true => Ok(env!("GGZBOT_PLAY_CHECKSUM").to_owned()),
            false => std::env::current_exe().and_then(|path| checksum(&path)),
        };
        let files = self.0.iter().map(|it| (it.name.as_str(), checksum(&it.path)));
        // What we may not read, we may still be allowed to run.
        let is_closed = |sum: &io::Result<_>| {
            sum.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::PermissionDenied)
        };
        let entry = |(name, sum): (&str, io::Result<String>)| match sum {
            Ok(sum) => Ok((name.to_owned(), sum)),
            Err(cause) => Err(Unreadable { name: name.to_owned(), cause }),
        };
        files.filter(|(_, sum)| !is_closed(sum)).chain([(OWN, own)]).map(entry).collect()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| !it.is_alphanumeric() && !"_-./".contains(it));
    words.filter(|word| word.contains(char::is_alphanumeric))
}

/// A path such as `./engine`, which a script runs.
fn is_program(path: &Path) -> bool {
    path.components().count() > 1 && which::which(path).is_ok()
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
    use super::*;

    #[test]
    fn a_script_brings_its_modules_and_weights_but_not_its_log_or_its_neighbours() {
        let folder = tempfile::tempdir().unwrap();
        let script = "# unlike old.py\nimport helper\nfrom nets.small import Net\nimport kit\n\
                      bot = Net('weights.npz', log='run.log')";
        let used = [
            "helper.py",
            "kit/__init__.py",
            "kit/part.py",
            "main.py",
            "nets/small.py",
            "weights.npz",
        ];
        for name in used.into_iter().chain(["old.py", "bot.py", "run.log"]) {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, if name == "main.py" { script } else { "1" }).unwrap();
        }
        let root = folder.path().display();
        let command = format!("exec:./none '{root}/main.py' '--log={root}/run.log'");
        let sources = Sources::of([command.as_str()].into_iter());
        let names = sources.0.iter().map(|it| it.path.strip_prefix(folder.path()).unwrap());
        assert!(names.collect::<BTreeSet<_>>().into_iter().eq(used.map(Path::new)));
        // A bot that learns may write its weights as it plays.
        fs::write(folder.path().join("weights.npz"), "22").unwrap();
        assert_eq!(sources.edited(), None);
        fs::write(folder.path().join("helper.py"), "22").unwrap();
        assert!(sources.edited().unwrap().ends_with("helper.py"));
    }
}
