//! The file in which a person's games are saved.

use std::io;
use std::path::{Path, PathBuf};

use crate::cli::{Failure, output, saving};
use crate::game::text::Inert;

pub(super) type Contents<'a> = &'a dyn Fn() -> io::Result<Vec<u8>>;

pub(super) struct SaveFile {
    game: &'static str,
    /// Once there is one, it is ours to write again.
    path: Option<PathBuf>,
}

fn check_free(path: &Path) -> anyhow::Result<()> {
    saving::check(path, |_| false)
}

impl SaveFile {
    pub(super) fn new(game: &'static str, path: Option<&Path>) -> Result<Self, Failure> {
        path.map(check_free).transpose().map_err(Failure::Call)?;
        Ok(Self { game, path: path.map(Path::to_owned) })
    }

    /// Says how it went.
    pub(super) fn save(&mut self, name: Option<&str>, contents: Contents<'_>) -> String {
        self.write(name, contents).unwrap_or_else(|error| format!("Not saved: {error}."))
    }

    fn write(&mut self, name: Option<&str>, contents: Contents<'_>) -> anyhow::Result<String> {
        let mut fresh =
            (1_u64..).map(|number| PathBuf::from(format!("{}-{number}.jsonl", self.game)));
        let path = name.map(PathBuf::from).or(self.path.clone());
        let path = path.or_else(|| fresh.find(|it| !it.exists())).unwrap_or_default();
        if self.path.as_ref() != Some(&path) {
            check_free(&path)?;
        }
        saving::save(&path, &contents()?)?;
        Ok(format!("Saved in {}, for `ggzbot replay`.", Inert(self.path.insert(path).display())))
    }

    /// Brings the file up to date, if there is one.
    pub(super) fn close(mut self, contents: Contents<'_>) -> Result<(), Failure> {
        match self.path {
            Some(_) => output::say(self.write(None, contents).map_err(Failure::Job)?),
            None => Ok(()),
        }
    }
}
