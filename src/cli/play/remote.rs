//! `play --server`: the daemon finds the table and keeps the seat, and the person moves.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};

use anyhow::{Context, anyhow};

use super::save_file::SaveFile;
use super::{Background, sit};
use crate::catalog::AnyGame;
use crate::cli::matches::rule_map;
use crate::cli::{Failure, runtime};
use crate::daemon::config::{Account, Address, Bot, JoinPolicy, Plan, read_seats};
use crate::daemon::event::{Event, News};
use crate::daemon::{self, Command, RecordFolder, Roster, Settings};
use crate::game::guest::Update;
use crate::game::text::Inert;
use crate::ggz::control::check_name;
use crate::think::Pool;

const LARGEST_RECORDING: u64 = 64 << 20;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "At a server")]
pub(super) struct Arguments {
    /// Sit at a table of this GGZ server: one that keeps you a seat, or waits for players
    #[arg(long, value_name = "ADDR")]
    pub server: Option<Address>,
    /// Your name there [default: your user name]
    #[arg(long, requires = "server")]
    name: Option<String>,
    /// Open a table with these seats: names, open or bot. Tables that ggzbot hosts also have
    /// bot:easy, bot:medium and bot:best
    #[arg(long, value_name = "SEAT,...", value_delimiter = ',', requires = "server")]
    host: Vec<String>,
    /// The room [default: the game's own]
    #[arg(long, requires = "server")]
    room: Option<String>,
    /// The environment variable that holds your password [default: log in as a guest]
    #[arg(long, value_name = "NAME", requires = "server")]
    password_env: Option<String>,
}

fn person(
    all: &super::Arguments,
    game: &dyn AnyGame,
    updates: Sender<Update>,
) -> anyhow::Result<Bot> {
    let Arguments { name, host, room, password_env, .. } = &all.remote;
    let name = name.clone().or(std::env::var("USER").ok()).context("give your name with --name")?;
    check_name(&name).with_context(|| format!("--name {}", Inert(&name)))?;
    let plan = match &host[..] {
        [] if !all.rules.is_empty() => {
            return Err(anyhow!("only a table's host sets its rules; add --host"));
        }
        [] => Plan::Join(JoinPolicy::Any),
        seats => Plan::Host(
            read_seats(seats, &name, game.seats())
                .map_err(|(_, it)| anyhow!("--host: {}", Inert(it)))?,
        ),
    };
    let account = password_env.as_ref().map(|variable| {
        let secret = std::env::var(variable)
            .with_context(|| format!("--password-env {}", Inert(variable)))?;
        Account::new(&secret, false).map_err(|problem| anyhow!(problem))
    });
    let seater = game.person_seater(&all.hint, &rule_map(&all.rules), updates)?;
    let person = Bot::person(name, game.name(), game.wire()?, plan, seater);
    Ok(Bot { room: room.clone(), account: account.transpose()?, ..person })
}

/// Only a server that has let the person in is waited for.
fn news(event: Event, is_host: bool, was_in: &AtomicBool) -> Option<Update> {
    let was_in = was_in.fetch_or(matches!(event.news, News::Connected { .. }), Ordering::Relaxed);
    let note = match &event.news {
        News::GameOver { .. } => return None,
        News::Failed { reason } => return Some(Update::Failed(Inert(reason).to_string())),
        News::Retrying { reason, .. } if !was_in => {
            return Some(Update::Failed(Inert(reason).to_string()));
        }
        News::Chat { from, text, .. } => format!("<{from}> {text}"),
        News::Connected { room, .. } if is_host => format!("You are in the room {room}."),
        News::Connected { room, .. } => format!(
            "You are in the room {room}, and take the first free seat. One that a player has left \
             is free after two minutes. --host opens a table."
        ),
        News::Vacated { player, .. } => format!("{player} has left. Play waits for that seat."),
        News::Left { reason } => format!("You are no longer at the table: {reason}."),
        News::Seated { .. } => {
            "You sit at a table. Play begins when its seats are filled.".to_owned()
        }
        _ => return Some(Update::Note(event.to_string())),
    };
    Some(Update::Note(Inert(note).to_string()))
}

/// The captures of all visits, as one.
fn joined(folder: &Path) -> io::Result<Vec<u8>> {
    let mut files: Vec<_> = std::fs::read_dir(folder)?.flatten().map(|it| it.path()).collect();
    files.sort_by_key(|path| path.file_stem().map(ToOwned::to_owned));
    let mut whole = Vec::new();
    for file in files {
        let bytes = std::fs::read(file)?;
        let header = bytes.iter().position(|&it| it == b'\n').filter(|_| !whole.is_empty());
        whole.extend(&bytes[header.map_or(0, |end| end + 1)..]);
    }
    if whole.is_empty() { Err(io::Error::other("the server has sent nothing")) } else { Ok(whole) }
}

pub(super) fn play(
    arguments: &super::Arguments,
    address: &Address,
    game: &dyn AnyGame,
    mut save_file: SaveFile,
) -> Result<(), Failure> {
    let (sender, updates) = mpsc::channel();
    let bot = person(arguments, game, sender.clone()).map_err(Failure::Call)?;
    let title = Inert(format!("{} on {address} as {}", game.name(), bot.name)).to_string();
    let folder = tempfile::tempdir()
        .context("cannot make a folder for the recording")
        .map_err(Failure::Job)?;
    let (is_host, was_in) = (matches!(bot.plan, Plan::Host(_)), AtomicBool::new(false));
    let report = Box::new(move |event| {
        news(event, is_host, &was_in).into_iter().for_each(|it| _ = sender.send(it))
    });
    let record_folder = RecordFolder::open(folder.path().to_owned(), LARGEST_RECORDING).ok();
    let settings = Settings { record_folder, ..Settings::new(Pool::new(), report) };
    let roster =
        Roster { address: address.clone(), bots: vec![bot], shutdown_time: Default::default() };
    let (orders, commands) = tokio::sync::mpsc::channel(2);
    let visit = Background::start(move || {
        _ = runtime::block_on(async { Ok(daemon::run(settings, roster, commands).await) });
    })?;
    let contents = || joined(folder.path());
    let sat = sit(arguments, title, updates, &mut |file| save_file.save(file, &contents));
    // The second order leaves a running game.
    (0..2).for_each(|_| _ = orders.try_send(Command::Stop));
    visit.finish();
    let saved = save_file.close(&contents);
    sat.and(saved)
}
