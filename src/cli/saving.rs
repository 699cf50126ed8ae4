//! The one rule for the files that commands write.
//!
//! An output replaces only an empty file, or an earlier output of its own kind that its command can
//! make again. Anything else needs `--force`, and nothing replaces a file that the command itself
//! uses. A file is written whole or not at all.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use ggzbot_formats::text::Escaped;
use ggzbot_formats::text_file::{Lines, is_dash};
use ggzbot_formats::whole_file::{Replacement, resolve};
use ggzbot_formats::{text_file, whole_file};

/// No report or chart of ours is as large.
const LARGEST_TEXT: usize = 16 << 20;

/// Whether a file is an earlier output of the same kind. An error says what would be lost.
pub(super) type Recogniser<'a> = Box<dyn Fn(&Path) -> Result<(), String> + 'a>;

/// What the user has said about replacing other files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Force {
    Given,
    NotGiven,
    /// The command has no `--force`.
    NotOffered,
}

impl From<bool> for Force {
    fn from(is_given: bool) -> Self {
        if is_given { Self::Given } else { Self::NotGiven }
    }
}

pub(super) struct OutputFile<'a> {
    path: &'a Path,
    force: Force,
    is_earlier_output: Recogniser<'a>,
    /// How it is created.
    options: OpenOptions,
}

impl<'a> OutputFile<'a> {
    /// An output that cannot be made again, or that its user goes on to edit.
    pub(super) fn new(path: &'a Path, force: impl Into<Force>) -> Self {
        let is_earlier_output = Box::new(|path: &Path| Err(describe(path)));
        Self { path, force: force.into(), is_earlier_output, options: OpenOptions::new() }
    }

    /// One that only its owner may read, such as a capture with hands and private chat.
    pub(super) fn private(self) -> Self {
        Self { options: whole_file::private(), ..self }
    }

    /// One that may replace a file which `is_earlier_output` knows.
    pub(super) fn replacing(self, is_earlier_output: Recogniser<'a>) -> Self {
        Self { is_earlier_output, ..self }
    }

    /// The same, for text.
    pub(super) fn replacing_text(self, is_earlier_output: fn(&str) -> bool) -> Self {
        self.replacing(Box::new(move |path| {
            let text = text_file::read(path, LARGEST_TEXT).ok();
            let is_known = text.is_some_and(|text| is_earlier_output(text.trim()));
            if is_known { Ok(()) } else { Err(describe(path)) }
        }))
    }

    /// Refuses to lose what the file holds.
    pub(super) fn check_free(&self) -> anyhow::Result<()> {
        let is_taken =
            self.path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
        if !is_taken || self.force == Force::Given || is_stream(self.path) {
            return Ok(());
        }
        (self.is_earlier_output)(self.path).map_err(|loss| {
            let name = Escaped(self.path.display());
            let advice = if self.force == Force::NotGiven { "; --force replaces it" } else { "" };
            anyhow!("{name} exists, and is left as it is: that would overwrite {loss}{advice}")
        })
    }

    /// Finds out before the work what would keep its result from being written.
    pub(super) fn check(&self) -> anyhow::Result<()> {
        if is_dash(self.path) {
            bail!("this output needs a file, and `-` names none");
        }
        self.check_free()?;
        match is_stream(self.path) {
            true => Ok(()),
            false => whole_file::check_writable(self.path).with_context(|| self.cannot_write()),
        }
    }

    /// If another file has taken its place during the work, the result goes beside that one.
    pub(super) fn write(&self, bytes: &[u8]) -> anyhow::Result<()> {
        if is_stream(self.path) {
            let stream = OpenOptions::new().append(true).open(self.path);
            let written = stream.and_then(|mut stream| stream.write_all(bytes));
            return written.with_context(|| self.cannot_write());
        }
        let mut replacement = self.begin()?;
        replacement.file().write_all(bytes).with_context(|| self.cannot_write())?;
        self.commit(replacement)
    }

    /// For contents that are too large to hold. They count once they are [committed](Self::commit).
    pub(super) fn begin(&self) -> anyhow::Result<Replacement> {
        Replacement::begin(self.options.clone(), self.path).with_context(|| self.cannot_write())
    }

    pub(super) fn commit(&self, replacement: Replacement) -> anyhow::Result<()> {
        let Err(refusal) = self.check_free() else {
            return replacement.commit(self.path).map(drop).with_context(|| self.cannot_write());
        };
        let mut names =
            (1_u64..).map(|number| with_suffix(&resolve(self.path), &format!(".{number}")));
        let beside = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        replacement.commit(&beside).with_context(|| refusal.to_string())?;
        bail!("{refusal}. The result is in {}", Escaped(beside.display()))
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", Escaped(self.path.display()))
    }
}

/// A pipe, a device or one of our own streams, which is written to and never replaced.
pub(super) fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|device| path.starts_with(device))
        || path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// A file that a command uses, with what the user calls it, such as `--html`.
pub(super) type Named<'a> = (&'a str, &'a Path);

/// Refuses an output that is also another of the command's outputs, or one of its inputs.
pub(super) fn check_apart(outputs: &[Named<'_>], inputs: &[Named<'_>]) -> anyhow::Result<()> {
    for (place, (role, path)) in outputs.iter().enumerate() {
        // Standard input may be a file too.
        let place_of =
            |path: &Path| resolve(if is_dash(path) { Path::new("/dev/stdin") } else { path });
        let mut others = outputs[place + 1..].iter().chain(inputs);
        let is_same = |other| !is_stream(path) && place_of(other) == resolve(path);
        if let Some((other, _)) = others.find(|(_, other)| is_same(other)) {
            let name = Escaped(path.display());
            bail!("{role} would overwrite {other} in the same file, {name}; they need a file each");
        }
    }
    Ok(())
}

/// What a file is, as far as we can tell.
pub(super) fn describe(path: &Path) -> String {
    let first = Lines::open(path).and_then(|mut lines| lines.find_header()).ok().flatten();
    let header = first.and_then(|line| serde_json::from_str::<serde_json::Value>(&line.text).ok());
    let header = header.unwrap_or_default();
    let format =
        ["match", "capture", "saved", "model"].into_iter().find(|key| header[key].is_number());
    match (format, header["kind"].as_str()) {
        (Some("model"), Some(kind)) => {
            format!("a model file of the kind {:.40}", Escaped(kind).to_string())
        }
        (Some("saved"), _) => "saved games".to_owned(),
        (Some(format), _) => format!("a {format} file"),
        (None, _) => "a file that this command cannot make again".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_appears_during_the_work_is_kept_and_so_is_the_result() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let output = OutputFile::new(&path, false);
        output.check().unwrap();
        std::fs::write(&path, "theirs").unwrap();
        assert!(output.write(b"ours").unwrap_err().to_string().ends_with("out.1"));
        let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!([read("out"), read("out.1")], ["theirs", "ours"]);
    }
}
