//! `play`: a person at the table.

mod login;
mod remote;
mod review;
mod save_file;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, anyhow};
use ggzbot_core::{BotRng, Seat, Seed};
use ggzbot_formats::text::{Escaped, join};
use save_file::SaveFile;

use super::matches::{rule, rule_map};
use super::{Failure, output, runtime};
use crate::catalog::{Catalog, HumanGame};
use crate::cli::failure::JobContext;
use crate::external::check_program;
use crate::human::local_table::{LocalSession, PERSON, SavedGames};
use crate::human::seat::{LobbyCommand, Update};
use crate::match_file::fresh_seed;
use crate::replay::SavedHeader;
use crate::terminal::{self, ReviewJob, TerminalIo};

const EXAMPLES: &str = "Examples:
  ggzbot play skat
  ggzbot play othello search:level=3 --save game.jsonl
  ggzbot play tichu --server 127.0.0.1:5688 --name ada --host ada,bot,open,bot
  ggzbot play skat --server tls://ggz.example.org:5689 --name ada --register
  ggzbot play skat --server 127.0.0.1:5688 --watch --table 2";

/// Play in the terminal, against strategies or at a server's table
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The game, such as spades or othello
    game: String,
    /// One strategy for all other seats, or one for each, in playing order [default: best]
    #[arg(value_name = "STRATEGY", conflicts_with = "server")]
    strategies: Vec<String>,
    /// Your seat in the first game, from 0 [default: by the seed]
    #[arg(long, value_name = "N", conflicts_with = "server")]
    seat: Option<usize>,
    /// Decides every deal [default: chosen and shown]
    #[arg(long, value_name = "N", conflicts_with = "server")]
    seed: Option<u64>,
    /// Changes to the table's rules
    #[arg(long, value_name = "K=V,...", value_delimiter = ',', value_parser = rule)]
    rules: Vec<(String, String)>,
    /// The strategy that gives hints
    #[arg(long, value_name = "S", default_value = "best")]
    hint: String,
    /// Keep the games in this new file, for `replay`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// How long each move of another player is shown
    #[arg(long, value_name = "TIME", default_value = "600ms", value_parser = pace)]
    pace: Duration,
    /// Use plain prompts, as in a pipe
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    remote: remote::Arguments,
}

fn pace(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text).ok().filter(|time| time.as_secs() <= 10);
    time.ok_or("expected a time of up to 10s, with its unit, such as 300ms")
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let game = catalog.human_game(&arguments.game)?;
    let mut strategies = arguments.strategies.iter().chain([&arguments.hint]);
    strategies.try_for_each(|spec| check_program(spec)).map_err(Failure::call)?;
    let save_file = SaveFile::new(game.name(), arguments.save.as_deref())?;
    match &arguments.remote.server {
        Some(address) => remote::play(arguments, address, catalog, game, save_file),
        None => play_here(arguments, catalog, game, save_file),
    }
}

fn play_here(
    arguments: &Arguments,
    catalog: &Catalog,
    game: &dyn HumanGame,
    mut save_file: SaveFile,
) -> Result<(), Failure> {
    let (seats, given) = (game.seats(), &arguments.strategies);
    let others = match &given[..] {
        [] => vec!["best".to_owned(); seats - 1],
        [one] => vec![one.clone(); seats - 1],
        each if each.len() == seats - 1 => each.to_vec(),
        _ => {
            let (name, others) = (game.name(), seats - 1);
            return Err(Failure::Call(anyhow!(
                "give one strategy, or one for each other seat; {name} has {others}"
            )));
        }
    };
    let local_table = game.local_table(&arguments.hint, &rule_map(&arguments.rules), &others)?;
    let number = arguments.seed.unwrap_or_else(fresh_seed);
    let seed = Seed::new(number);
    let seat = arguments.seat.unwrap_or_else(|| BotRng::new(seed.derive("person", 0)).below(seats));
    let seat = Seat::new(seat, seats)
        .with_context(|| format!("--seat takes a number from 0 to {}", seats - 1));
    let seat = seat.map_err(Failure::Call)?;
    let header = SavedHeader::new(game.name(), number, local_table.rules());
    let ((sender, updates), saved) = (mpsc::channel(), SavedGames::default());
    let session = LocalSession { seed, seat, updates: sender, saved: saved.clone() };
    let host = Background::start(move || local_table.host(&session))?;
    let against = join(&others[..given.len().max(1)], ", ");
    let title = Escaped(format!("{} against {against}, seed {number}", game.name())).to_string();
    let contents = || Ok(header.file(&saved.games()).into_bytes());
    let review = || review::job(catalog, &contents, PERSON);
    let played = run_terminal(arguments, title, updates, None, &review, &mut |file| {
        save_file.save(file, &contents)
    });
    host.finish();
    save_file.close(&contents).and(played)
}

/// A thread that is not waited for long, since a strategy in it may be thinking.
struct Background(Receiver<()>);

impl Background {
    fn start(work: impl FnOnce() + Send + 'static) -> Result<Self, Failure> {
        let (done, finished) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || (work(), drop(done)));
        thread.or_fail("cannot start a thread")?;
        Ok(Self(finished))
    }

    fn finish(self) {
        _ = self.0.recv_timeout(output::DRAIN_TIMEOUT);
    }
}

fn run_terminal(
    arguments: &Arguments,
    title: String,
    updates: Receiver<Update>,
    lobby: Option<&dyn Fn(LobbyCommand)>,
    review: &dyn Fn() -> ReviewJob,
    save: &mut dyn FnMut(Option<&str>) -> String,
) -> Result<(), Failure> {
    let stop = runtime::stop_on_any_signal()?;
    let (pace, is_watching) = (arguments.pace, arguments.remote.watch);
    let io = TerminalIo { title, updates, pace, stop: &stop, save, review, lobby, is_watching };
    let is_capable = output::is_capable_terminal();
    if arguments.plain || !(io::stdin().is_terminal() && io::stdout().is_terminal() && is_capable) {
        return terminal::in_lines(io).map_err(Failure::job);
    }
    let result = output::with_logs_muted(|| terminal::on_screen(io)).map_err(Failure::job)?;
    result.map_or(Ok(()), output::print_line)
}
