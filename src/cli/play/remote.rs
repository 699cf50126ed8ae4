//! `play --server`: the daemon finds the table and keeps the seat, and the person moves.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};

use anyhow::{anyhow, ensure};
use ggzbot_formats::text::Escaped;

use super::save_file::SaveFile;
use super::{Background, login, review, run_terminal};
use crate::catalog::{Catalog, HumanGame};
use crate::cli::failure::JobContext;
use crate::cli::matches::rule_map;
use crate::cli::{Failure, output, runtime};
use crate::daemon::config::{Address, Bot, JoinPolicy, Plan, read_seats};
use crate::daemon::event::{Event, EventKind};
use crate::daemon::{self, Command, RecordFolder, RematchPrompt, Roster, Settings, StateFile};
use crate::human::seat::{Update, sink_into};
use crate::runtime::pool::Pool;

const LARGEST_RECORDING: u64 = 64 << 20;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "At a server")]
pub(super) struct Arguments {
    /// Play on this GGZ server, HOST, HOST:PORT or tls://HOST:PORT. You go back to a game that you
    /// have left, or else take a seat that is kept for you or open
    #[arg(long, value_name = "ADDR")]
    pub server: Option<Address>,
    /// Open a table with these seats: names, open or bot. Tables that ggzbot hosts also have
    /// bot:easy, bot:medium and bot:best
    #[arg(long, value_name = "SEAT,...", value_delimiter = ',', requires = "server")]
    host: Vec<String>,
    /// The room [default: the game's own]
    #[arg(long, requires = "server")]
    room: Option<String>,
    /// List the room's tables, and leave
    #[arg(long, requires = "server", conflicts_with_all = ["host", "table", "watch", "save"])]
    list: bool,
    /// Go to this table
    #[arg(long, value_name = "N", requires = "server", conflicts_with = "host")]
    table: Option<u32>,
    /// Look on at a table, and take no seat
    #[arg(long, requires = "server", conflicts_with = "host")]
    pub watch: bool,
    /// Do not go back to a game that you have left
    #[arg(long, requires = "server")]
    new: bool,
    #[command(flatten)]
    login: login::Arguments,
}

fn person(
    all: &super::Arguments,
    address: &Address,
    game: &dyn HumanGame,
    updates: Sender<Update>,
) -> anyhow::Result<Bot> {
    let Arguments { host, room, table, watch, new, list, login, .. } = &all.remote;
    let (name, rules) = (login.name(*list)?, rule_map(&all.rules));
    ensure!(rules.is_empty() || !host.is_empty(), "only a table's host sets its rules; add --host");
    let bad_seats = |(_, problem)| anyhow!("--host: {}", Escaped(problem));
    let plan = match &host[..] {
        [] if *watch => Plan::Watch,
        [] => Plan::Join(JoinPolicy::Waiting),
        seats => Plan::Host(read_seats(seats, &name, game.seats()).map_err(bad_seats)?),
    };
    let player_factory = (game.human_seating(&all.hint)?.seat)(&rules, sink_into(updates))?;
    game.check_for_ggzd(&rules)?;
    let person = Bot::person(name, game.name(), game.wire()?, plan, player_factory);
    let account = login.account(address)?;
    Ok(Bot { room: room.clone(), account, first_table: *table, resumes: !new, ..person })
}

/// Where the person's seat is kept from one run to the next.
fn state_path(address: &Address, person: &Bot) -> Option<PathBuf> {
    let folder = dirs::state_dir().or_else(dirs::data_local_dir)?.join("ggzbot");
    std::fs::create_dir_all(&folder).ok()?;
    let name = format!("{}-{}-{}-{}", person.game, person.name, address.host, address.port);
    let name =
        name.to_ascii_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    Some(folder.join(name + ".json"))
}

/// Only a server that has let the person in is waited for.
fn update_for(event: Event, plan: &Plan, was_in: &AtomicBool) -> Option<Update> {
    let was_in =
        was_in.fetch_or(matches!(event.kind, EventKind::Connected { .. }), Ordering::Relaxed);
    let note = match event.kind {
        EventKind::GameOver { .. } => return None,
        EventKind::Failed { reason } => return Some(Update::Failed(login::with_options(&reason))),
        EventKind::Retrying { reason, .. } if !was_in => {
            return Some(Update::Failed(login::with_options(&reason)));
        }
        EventKind::Chat { kind, from, text } => match kind.as_str() {
            "table" => format!("<{from}> {text}"),
            "private" => format!("<{from}, to you> {text}"),
            "beep" => format!("{from} beeps you."),
            _ => format!("<{from}, in the room> {text}"),
        },
        EventKind::Connected { room, .. } => match plan {
            Plan::Host(_) => format!("You are in the room {room}."),
            Plan::Watch => format!("You are in the room {room}, and look for a game to watch."),
            _ => format!("You are in the room {room}, and wait for a seat."),
        },
        EventKind::Seated { table } => {
            let table = table.map_or("a table".to_owned(), |id| format!("table {id}"));
            match plan {
                Plan::Watch => format!("You watch {table}."),
                _ => format!("You sit at {table}. Play goes on when its seats are filled."),
            }
        }
        ref kind => match kind.for_person() {
            Some(note) => note,
            None => return Some(Update::Note(event.to_string())),
        },
    };
    Some(Update::Note(Escaped(note).to_string()))
}

fn rematch_prompt(updates: Sender<Update>) -> RematchPrompt {
    Box::new(move || {
        let (reply, mut replies) = tokio::sync::mpsc::unbounded_channel();
        _ = updates.send(Update::TableEnded(reply));
        Box::pin(async move {
            // A person who declines leaves, and that ends the session.
            if replies.recv().await.flatten().is_none() {
                std::future::pending().await
            }
        })
    })
}

fn list(address: Address, person: Bot) -> Result<(), Failure> {
    let settings = Settings::new(Pool::new(), Box::new(drop));
    let lines = runtime::block_on(async {
        let lines = daemon::list_tables(settings, address, person).await;
        lines.map_err(|error| Failure::Job(anyhow!(login::with_options(&error.to_string()))))
    })?;
    lines.iter().try_for_each(|line| output::print_line(Escaped(line)))
}

/// The captures of all sessions, as one.
fn joined(folder: &Path) -> io::Result<Vec<u8>> {
    let mut files: Vec<_> =
        std::fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    files.sort_by_key(|path| path.file_stem().map(ToOwned::to_owned));
    let mut whole = Vec::new();
    for file in files {
        let bytes = std::fs::read(file)?;
        let header = bytes.iter().position(|&byte| byte == b'\n').filter(|_| !whole.is_empty());
        whole.extend(&bytes[header.map_or(0, |end| end + 1)..]);
    }
    if whole.is_empty() { Err(io::Error::other("the server has sent nothing")) } else { Ok(whole) }
}

pub(super) fn play(
    arguments: &super::Arguments,
    address: &Address,
    catalog: &Catalog,
    game: &dyn HumanGame,
    mut save_file: SaveFile,
) -> Result<(), Failure> {
    let (sender, updates) = mpsc::channel();
    let address = arguments.remote.login.address(address.clone()).map_err(Failure::Call)?;
    let bot = person(arguments, &address, game, sender.clone()).map_err(Failure::Call)?;
    if arguments.remote.list {
        return list(address, bot);
    }
    let state_path = state_path(&address, &bot).filter(|_| bot.plan != Plan::Watch);
    let state_file = state_path.map_or(Ok(None), StateFile::open);
    let in_use = |_| Failure::Job(anyhow!("you play there as {} in another window", bot.name));
    let state_file = state_file.map_err(in_use)?;
    let title = Escaped(format!("{} on {address} as {}", game.name(), bot.name)).to_string();
    let folder = tempfile::tempdir().or_fail("cannot make a folder for the recording")?;
    let rematch_prompt = (bot.plan != Plan::Watch).then(|| rematch_prompt(sender.clone()));
    let (plan, was_in) = (bot.plan.clone(), AtomicBool::new(false));
    let report = Box::new(move |event| {
        update_for(event, &plan, &was_in).into_iter().for_each(|update| _ = sender.send(update))
    });
    let (lobby, commands) = tokio::sync::mpsc::unbounded_channel();
    let settings = Settings {
        record_folder: RecordFolder::open(folder.path().to_owned(), LARGEST_RECORDING).ok(),
        state_file,
        commands: Some(commands),
        rematch_prompt,
        ..Settings::new(Pool::new(), report)
    };
    let name = bot.name.clone();
    let (board, roster) = (settings.board.clone(), Roster::of_person(address, bot));
    let (daemon_commands, commands) = tokio::sync::mpsc::channel(2);
    let session = Background::start(move || {
        _ = runtime::block_on(async { Ok(daemon::run(settings, roster, commands).await) });
    })?;
    let contents = || joined(folder.path());
    let lobby = |command| _ = lobby.send(command);
    let review = || review::job(catalog, &contents, &name);
    let played = run_terminal(arguments, title, updates, Some(&lobby), &review, &mut |file| {
        save_file.save(file, &contents)
    });
    // The second command leaves a running game.
    (0..2).for_each(|_| _ = daemon_commands.try_send(Command::Stop));
    session.finish();
    if played.is_ok() && board.has_unfinished_game() {
        output::print_line(
            "Your game is not over. The same command takes you back while its table waits.",
        )?;
    }
    let saved = save_file.close(&contents);
    played.and(saved)
}
