//! Follows the names in commands and scripts to files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::running::Process;
use super::{Source, stamp};
use crate::external::program::CommandLine;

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

/// So is one after an option with such a word in it.
const OUTPUT_OPTIONS: [&str; 5] = ["log", "out", "trace", "debug", "stat"];
/// Their first argument is code, whatever its name.
const INTERPRETERS: [&str; 8] = ["sh", "bash", "dash", "python", "perl", "ruby", "node", "lua"];

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"_-./".contains(letter));
    words.filter(|word| word.contains(char::is_alphanumeric))
}

pub(super) struct Search {
    /// Each with the working directory of the process that it belongs to.
    found: Vec<(Source, PathBuf)>,
    home: PathBuf,
    /// When the programs were started. What has changed since is their own work.
    start: SystemTime,
}

impl Search {
    pub(super) fn new(start: SystemTime) -> Self {
        let home = fs::canonicalize(".").unwrap_or_default();
        Self { found: Vec::new(), home, start }
    }

    pub(super) fn add_command(&mut self, command: &CommandLine) {
        let home = self.home.clone();
        if let Ok(path) = which::which(&command.program) {
            self.push(Some(&command.program), &path, &home, true);
        }
        self.add_arguments(command, &home);
        let options = [""].into_iter().chain(command.arguments.iter().map(String::as_str));
        for (before, argument) in options.zip(&command.arguments) {
            let (option, path) = argument.split_once('=').unwrap_or((before, argument));
            let is_output = has_ending(Path::new(path), &OUTPUT)
                || option.starts_with('-')
                    && OUTPUT_OPTIONS.iter().any(|word| option.contains(word));
            if !is_output {
                self.add(&home.join(path), &home, false);
            }
        }
    }

    pub(super) fn add_process(&mut self, Process { program, folder, command }: &Process) {
        // A wrapper may have built the program just now, and may do so at every start.
        self.push(None, program, folder, !self.is_own_work(program));
        self.add_arguments(command, folder);
    }

    /// Also adds what the files so far name.
    pub(super) fn finish(mut self) -> Vec<Source> {
        let mut searched = 0;
        while let Some((source, folder)) = self.found.get(searched) {
            self.add_named_in(&source.path.clone(), &folder.clone());
            searched += 1;
        }
        self.found.into_iter().map(|(source, _)| source).collect()
    }

    /// The name of a [`Source`] at this path.
    fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.home).unwrap_or(path).display().to_string()
    }

    fn is_own_work(&self, path: &Path) -> bool {
        stamp(path).is_some_and(|(_, time)| (self.start..=SystemTime::now()).contains(&time))
    }

    fn push(&mut self, name: Option<&str>, path: &Path, folder: &Path, is_code: bool) {
        let Ok(path) = fs::canonicalize(path) else { return };
        let is_new = || self.found.iter().all(|(known, _)| known.path != path);
        if self.found.len() < MOST_FILES && path.is_file() && is_new() {
            let name = name.map_or_else(|| self.name(&path), str::to_owned);
            let source = Source { name, stamp: stamp(&path).filter(|_| is_code), path };
            self.found.push((source, folder.to_owned()));
        }
    }

    /// Under the name by which it was reached, since a link may come to lead elsewhere.
    fn add(&mut self, path: &Path, folder: &Path, is_code: bool) {
        let is_code = is_code || has_ending(path, &CODE);
        if stamp(path).is_some_and(|(length, _)| is_code || length > 0) && !self.is_own_work(path) {
            let path: PathBuf = path.components().collect();
            self.push(Some(&self.name(&path)), &path, folder, is_code);
        }
    }

    fn add_arguments(&mut self, CommandLine { program, arguments }: &CommandLine, folder: &Path) {
        let name = program.rsplit('/').next().unwrap_or_default();
        let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        let script = arguments.iter().find(|word| !word.starts_with('-'));
        if let Some(script) = script.filter(|_| INTERPRETERS.contains(&name)) {
            self.add(&folder.join(script), folder, true);
        }
        for (place, argument) in arguments.iter().enumerate() {
            if has_ending(Path::new(argument), &CODE) {
                self.add(&folder.join(argument), folder, true);
            }
            if arguments[..place].last().is_some_and(|word| word == "-m" || word == "-c") {
                words(argument).for_each(|word| self.add_file(folder, word, folder));
                words(argument)
                    .for_each(|word| self.add_module(&folder.join(module(word)), folder, "py"));
            }
        }
    }

    fn add_named_in(&mut self, script: &Path, folder: &Path) {
        let is_small = stamp(script).is_some_and(|(length, _)| length <= LARGEST_SCRIPT);
        let Some(Ok(text)) = is_small.then(|| fs::read_to_string(script)) else { return };
        let beside = script.parent().unwrap_or(folder);
        let ending = script.extension().and_then(|ending| ending.to_str()).unwrap_or("py");
        let lines = text.lines().map(str::trim_start);
        let lines =
            || lines.clone().filter(|line| !line.starts_with('#') && !line.starts_with("//"));
        for word in lines().flat_map(words).collect::<BTreeSet<_>>() {
            self.add_file(beside, word.trim_start_matches('/'), folder);
            self.add_file(folder, word, folder);
        }
        let imports = lines().filter(|line| words(line).any(|word| IMPORTS.contains(&word)));
        for word in imports.flat_map(words).collect::<BTreeSet<_>>() {
            for base in [beside, folder] {
                self.add_module(&base.join(module(word)), folder, ending);
            }
        }
    }

    /// A word with no ending names a program only if it is a path.
    fn add_file(&mut self, base: &Path, word: &str, folder: &Path) {
        let path = &base.join(word);
        let is_program = || word.contains('/') && which::which(path).is_ok();
        if has_ending(path, &CODE) || has_ending(path, &DATA) || is_program() {
            self.add(path, folder, false);
        }
    }

    /// A file without its `ending`, or a package of Python.
    fn add_module(&mut self, module: &Path, folder: &Path, ending: &str) {
        if CODE.contains(&ending) {
            self.add(&module.with_extension(ending), folder, true);
        }
        if ["__init__.py", "__main__.py"].iter().any(|name| module.join(name).is_file()) {
            let parts =
                fs::read_dir(module).into_iter().flatten().flatten().map(|entry| entry.path());
            let parts: BTreeSet<_> = parts.filter(|part| has_ending(part, &CODE)).collect();
            parts.iter().for_each(|part| self.add(part, folder, true));
        }
    }
}

/// The path of a module such as `nets.small`.
fn module(name: &str) -> String {
    name.trim_start_matches(['.', '/']).replace('.', "/")
}
