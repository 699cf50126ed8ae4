//! `module --install`: adds games and their rooms to a ggzd's configuration.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use ggzbot_formats::text::{Escaped, join};
use ggzbot_formats::text_file;
use ggzbot_ggz::Listing;
use ggzbot_ggz::module::{game_file, listed_name, room_file};

use super::saving::OutputFile;
use super::{Failure, output};
use crate::catalog::{Catalog, GgzGame};

const LARGEST_GAME_FILE: usize = 1 << 20;

pub(super) struct Installation<'a> {
    pub folder: &'a Path,
    pub game: Option<&'a str>,
    pub strategy: Option<&'a str>,
    pub program: Option<&'a Path>,
    pub force: bool,
}

struct File {
    path: PathBuf,
    text: String,
    /// `None` if there is no such file yet.
    is_current: Option<bool>,
}

impl File {
    fn new(path: PathBuf, text: String) -> Self {
        let is_same = |_| fs::read(&path).is_ok_and(|old| old == text.as_bytes());
        Self { is_current: path.symlink_metadata().ok().map(is_same), path, text }
    }

    fn write(&self, force: bool) -> anyhow::Result<()> {
        let cannot_write = || format!("cannot write {}", Escaped(self.path.display()));
        self.path.parent().map_or(Ok(()), fs::create_dir_all).with_context(cannot_write)?;
        OutputFile::new(&self.path, force).write(self.text.as_bytes())?;
        // ggzd runs as another user.
        #[cfg(unix)]
        fs::set_permissions(&self.path, std::os::unix::fs::PermissionsExt::from_mode(0o644))
            .with_context(cannot_write)?;
        Ok(())
    }
}

pub(super) fn run(installation: &Installation<'_>, catalog: &Catalog) -> Result<(), Failure> {
    let program = program(installation).map_err(Failure::Call)?;
    let games = games(installation.game, catalog).map_err(Failure::Call)?;
    let files = games.iter().map(|&(game, listing)| files(installation, &program, game, listing));
    let files = files.collect::<Result<Vec<_>, _>>().map_err(Failure::Call)?;
    let files = files.as_flattened();
    let differing = files.iter().filter(|file| {
        file.is_current == Some(false)
            && OutputFile::new(&file.path, installation.force).check_free().is_err()
    });
    let differing = join(differing.map(|file| file.path.display()), ", ");
    if !differing.is_empty() {
        let advice = "nothing was written; --force replaces them";
        return Err(Failure::Job(anyhow!("these files exist and differ: {differing}; {advice}")));
    }
    for file in files {
        let path = file.path.display();
        if file.is_current != Some(true) {
            file.write(installation.force).map_err(Failure::Job)?;
        }
        let action = file.is_current.map_or("wrote", |is| if is { "kept" } else { "replaced" });
        output::print_line(format_args!("{action} {path}"))?;
    }
    warn_of_surroundings(installation.folder, &program);
    let stems = join(games.iter().map(|(game, _)| stem(*game)), " ");
    let names = join(games.iter().map(|(game, _)| game.name()), ",");
    let rooms = join(games.iter().map(|(_, listing)| listing.room), ", ");
    output::print_line(format_args!(
        "
Next:
  1. If ggzd.conf has a GameList or a RoomList, add to it: {stems}
  2. Restart ggzd, since it reads games only when it starts. The new rooms are: {rooms}.
  3. Write a bots.toml with `ggzbot init HOST --game {names}`.
  4. Try `ggzbot check --connect`, and `ggzbot run`.
ggzd's user must be able to run {}.",
        program.display()
    ))
}

fn stem(game: &dyn GgzGame) -> String {
    format!("ggzbot-{}", game.name())
}

/// Whether it can be a word of the command that ggzd runs.
fn is_one_word(text: &str) -> bool {
    !text.contains(|letter: char| letter.is_whitespace() || letter.is_control())
}

fn program(installation: &Installation<'_>) -> anyhow::Result<PathBuf> {
    let program = installation.program.map_or_else(std::env::current_exe, std::path::absolute);
    let program = program.context("cannot tell where ggzbot is; name it with --program")?;
    ensure!(
        program.to_str().is_some_and(is_one_word),
        "ggzd cannot run {}, since it splits a command at spaces; copy ggzbot to a plain path, \
         and name that with --program",
        Escaped(program.display())
    );
    Ok(program)
}

type ListedGame<'a> = (&'a dyn GgzGame, &'static Listing);

fn games<'a>(only: Option<&str>, catalog: &'a Catalog) -> anyhow::Result<Vec<ListedGame<'a>>> {
    let Some(name) = only else {
        let all = catalog.ggz_games().map(|(game, wire)| (game, wire.listing()));
        return Ok(all.filter(|(_, listing)| !listing.is_stock).collect());
    };
    let game = catalog.ggz_game(name)?;
    Ok(vec![(game, game.wire()?.listing())])
}

fn files(
    installation: &Installation<'_>,
    program: &Path,
    game: &dyn GgzGame,
    listing: &Listing,
) -> anyhow::Result<[File; 2]> {
    let mut command = format!("{} module {}", program.display(), game.name());
    if let Some(strategy) = installation.strategy {
        game.host_factory(strategy)?;
        ensure!(is_one_word(strategy), "ggzd would split the strategy at its spaces");
        command += &format!(" --strategy {strategy}");
    }
    let path =
        |folder, suffix| installation.folder.join(folder).join(format!("{}.{suffix}", stem(game)));
    let own = path("games", "dsc");
    if let Some(rival) = game_files_for(listing, installation.folder).find(|other| *other != own) {
        bail!("{} offers {} already; move it away first", Escaped(rival.display()), listing.name);
    }
    Ok([
        File::new(own, game_file(listing, game.seats(), &command)),
        File::new(path("rooms", "room"), room_file(listing)),
    ])
}

/// A room names its game, so a name must be in one file only.
fn game_files_for(listing: &Listing, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder.join("games")).into_iter().flatten().flatten();
    paths.map(|entry| entry.path()).filter(|path| {
        path.extension().is_some_and(|suffix| suffix == "dsc")
            && text_file::read(path, LARGEST_GAME_FILE)
                .is_ok_and(|text| listed_name(&text) == Some(listing.name))
    })
}

fn warn_of_surroundings(folder: &Path, program: &Path) {
    if !folder.join("ggzd.conf").exists() {
        let folder = folder.display();
        tracing::warn!("{folder} has no ggzd.conf; ggzd reads these files only from its ConfDir");
    }
    if !program.is_file() {
        tracing::warn!("{} is not there yet", program.display());
    }
    #[cfg(unix)]
    if let Some(closed) = program.ancestors().find(|path| {
        use std::os::unix::fs::PermissionsExt;
        path.metadata().is_ok_and(|found| found.permissions().mode() & 0o001 == 0)
    }) {
        tracing::warn!(
            "{} is closed to other users, so ggzd may fail to launch tables; copy ggzbot to a \
             place such as /usr/local/bin, and install from there",
            closed.display()
        );
    }
}
