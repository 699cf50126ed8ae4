//! The file in which a person's games are saved.

use std::io;
use std::path::{Path, PathBuf};

use ggzbot_formats::text::Escaped;

use crate::cli::saving::{Force, OutputFile};
use crate::cli::{Failure, output};

pub(super) type Contents<'a> = &'a dyn Fn() -> io::Result<Vec<u8>>;

pub(super) struct SaveFile {
    game: &'static str,
    path: Option<PathBuf>,
    /// Once it has been written, it is ours to write again.
    is_written: bool,
}

fn check_free(path: &Path) -> anyhow::Result<()> {
    OutputFile::new(path, Force::NotOffered).check()
}

impl SaveFile {
    pub(super) fn new(game: &'static str, path: Option<&Path>) -> Result<Self, Failure> {
        path.map(check_free).transpose().map_err(Failure::Call)?;
        Ok(Self { game, path: path.map(Path::to_owned), is_written: false })
    }

    /// Says how it went.
    pub(super) fn save(&mut self, name: Option<&str>, contents: Contents<'_>) -> String {
        self.write(name, contents).unwrap_or_else(|error| format!("Not saved: {error}."))
    }

    fn write(&mut self, name: Option<&str>, contents: Contents<'_>) -> anyhow::Result<String> {
        let mut fresh =
            (1_u64..).map(|number| PathBuf::from(format!("{}-{number}.jsonl", self.game)));
        let path = name.map(PathBuf::from).or(self.path.clone());
        let path = path.or_else(|| fresh.find(|name| !name.exists())).unwrap_or_default();
        let is_ours = self.is_written && self.path.as_ref() == Some(&path);
        if self.path.as_ref() != Some(&path) {
            check_free(&path)?;
        }
        let force = if is_ours { Force::Given } else { Force::NotOffered };
        OutputFile::new(&path, force).private().write(&contents()?)?;
        self.is_written = true;
        Ok(format!("Saved in {}, for `ggzbot replay`.", Escaped(self.path.insert(path).display())))
    }

    /// Brings the file up to date, if there is one.
    pub(super) fn close(mut self, contents: Contents<'_>) -> Result<(), Failure> {
        match self.path {
            Some(_) => output::print_line(self.write(None, contents).map_err(Failure::Job)?),
            None => Ok(()),
        }
    }
}
