//! `bots.toml`. `docs/configuration.md` lists its keys.

mod address;
mod bot;
mod bot_table;
mod error;
mod file;
mod seats;

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

pub(crate) use address::Address;
pub(crate) use bot::{Account, Bot, DEFAULT_IDLE_TIME, JoinPolicy, Plan};
use bot_table::{missing, read_bot};
pub(crate) use error::ConfigError;
use error::Problem;
pub(crate) use file::MOST_TABLES;
use file::{BotTable, ConfigFile, text};
use ggzbot_formats::text::suggest;
use ggzbot_formats::text_file;
pub(crate) use seats::read_seats;
use toml::Spanned;

use crate::catalog::Catalog;

/// The configuration that comes with the program.
pub(crate) const SHIPPED: &str = include_str!("../../../bots.toml");
const SIZE_LIMIT: usize = 1 << 20;
const DEFAULT_SHUTDOWN_TIME: Duration = Duration::from_secs(300);
/// ggzd's stock rooms hold 45 tables. The rest are left to people.
pub(crate) const DEFAULT_ROOM_TABLES: usize = 40;

pub(crate) struct Config {
    /// `None` is the embedded server.
    pub server: Option<Address>,
    pub bots: Vec<Bot>,
    /// How long running games may go on after the first signal.
    pub shutdown_time: Duration,
    /// In a ggzd's room with this many tables, no bot opens another.
    pub room_tables: usize,
    /// For each guest's name in lower case, the first bot that keeps a seat for it.
    hosts: Places,
}

/// Places among the bots, by a name in lower case.
type Places = HashMap<String, usize>;

impl Config {
    pub(crate) fn load(path: &Path, catalog: &Catalog) -> Result<Self, ConfigError> {
        let unreadable =
            |source| ConfigError::Unreadable { path: path.display().to_string(), source };
        let text = text_file::read(path, SIZE_LIMIT).map_err(unreadable)?;
        Self::parse(&text, path, catalog)
    }

    /// Password files are looked for beside `path`.
    pub(crate) fn parse(text: &str, path: &Path, catalog: &Catalog) -> Result<Self, ConfigError> {
        let folder = path.parent().unwrap_or(Path::new(""));
        Self::read(text, folder, catalog).map_err(|problem| problem.show(text, path))
    }

    fn read(text: &str, folder: &Path, catalog: &Catalog) -> Result<Self, Problem> {
        let file = ConfigFile::parse(text)?;
        let list = file.bot.as_ref().ok_or_else(|| lacks("bot", "[[bot]]"))?;
        let tables = list.get_ref();
        let bots = tables.iter().map(|table| read_bot(table, folder, catalog));
        let mut bots: Vec<Bot> = bots.collect::<Result<_, _>>()?;
        if bots.is_empty() {
            return Err(Problem::at(list, "there is no bot"));
        }
        let server = read_server(&file, folder)?;
        let logs_private_chat = file.log_private_chat.is_some_and(|flag| flag.0);
        bots.iter_mut().for_each(|bot| bot.logs_private_chat = logs_private_chat);
        let (places, hosts) = (places(&bots, tables)?, hosts(&bots));
        // A guest goes to its host's room.
        for (guest, &host) in &hosts {
            if let Some(&guest) = places.get(guest).filter(|&&place| bots[place].room.is_none()) {
                bots[guest].room = bots[host].room.clone();
            }
        }
        check_guests(&bots, tables, &places, &hosts)?;
        let allows_cleartext = file.allow_cleartext_password.is_some_and(|flag| flag.0);
        for (bot, table) in bots.iter().zip(tables) {
            let Some(address) = &server else {
                check_embedded_room(bot, table)?;
                continue;
            };
            if bot.account.is_some() && address.is_exposed() && !allows_cleartext {
                return Err(cleartext_problem(bot, table, address));
            }
            let safe = catalog.ggz_game(bot.game).and_then(|game| game.check_for_ggzd(&bot.rules));
            safe.map_err(|error| Problem::near(table, table.get_ref().rules.as_ref(), error))?;
        }
        let room_tables = file.room_tables.map_or(DEFAULT_ROOM_TABLES, |count| count.0);
        let shutdown_time = file.shutdown_time.map_or(DEFAULT_SHUTDOWN_TIME, |time| time.0);
        Ok(Self { server, bots, shutdown_time, room_tables, hosts })
    }

    /// Whether a bot takes only a seat that is kept for it, and no bot of this file keeps one.
    pub(crate) fn is_uninvited(&self, bot: &Bot) -> bool {
        bot.plan == Plan::Join(JoinPolicy::Reserved) && self.host_of(bot).is_none()
    }

    /// The bot of this file that keeps a seat for `guest`.
    pub(crate) fn host_of(&self, guest: &Bot) -> Option<&Bot> {
        self.bots.get(*self.hosts.get(&guest.name.to_ascii_lowercase())?)
    }
}

fn lacks(key: &str, example: &str) -> Problem {
    Problem { span: 0..0, message: missing(key, example) }
}

fn read_server(file: &ConfigFile, folder: &Path) -> Result<Option<Address>, Problem> {
    let entry = file.server.as_ref().ok_or_else(|| lacks("server", "server = \"embedded\""))?;
    let mut server: Option<Address> = match text(entry) {
        word if word.eq_ignore_ascii_case("embedded") => None,
        address => Some(address.parse().map_err(|error| Problem::at(entry, error))?),
    };
    if let Some(ca_file) = &file.ca_file {
        let no_tls = || Problem::at(ca_file, "the embedded server has no TLS");
        let added = server.as_mut().ok_or_else(no_tls)?.add_ca_file(&folder.join(text(ca_file)));
        added.map_err(|error| Problem::at(ca_file, error))?;
    }
    Ok(server)
}

fn cleartext_problem(Bot { name, .. }: &Bot, table: &Spanned<BotTable>, to: &Address) -> Problem {
    let keys = table.get_ref();
    let problem = format!(
        "the password of `{name}` would go to {to} in the clear; use a server at `tls://`, \
         or write `allow_cleartext_password = true` above the first `[[bot]]`"
    );
    Problem::near(table, keys.password_env.as_ref().or(keys.password_file.as_ref()), problem)
}

fn check_embedded_room(bot: &Bot, table: &Spanned<BotTable>) -> Result<(), Problem> {
    let (rooms, name) = (bot.wire.listings.iter().map(|listing| listing.room), bot.room_name());
    if rooms.clone().any(|room| room.eq_ignore_ascii_case(name)) {
        return Ok(());
    }
    let (game, advice) = (bot.game, suggest(name, rooms));
    let problem = format!("the embedded server has no room `{name}` for {game}; {advice}");
    Err(Problem::near(table, table.get_ref().room.as_ref(), problem))
}

fn places(bots: &[Bot], tables: &[Spanned<BotTable>]) -> Result<Places, Problem> {
    let mut places = Places::new();
    for (place, (Bot { name, .. }, table)) in bots.iter().zip(tables).enumerate() {
        if places.insert(name.to_ascii_lowercase(), place).is_some() {
            let problem = format!("two bots are called `{name}`; servers ignore letter case");
            return Err(Problem::near(table, table.get_ref().name.as_ref(), problem));
        }
    }
    Ok(places)
}

fn hosts(bots: &[Bot]) -> Places {
    let last_first = bots.iter().enumerate().rev();
    last_first.flat_map(|(place, bot)| bot.guests().map(move |guest| (guest, place))).collect()
}

/// Finds a guest that can never come.
fn check_guests(
    bots: &[Bot],
    tables: &[Spanned<BotTable>],
    places: &Places,
    hosts: &Places,
) -> Result<(), Problem> {
    for (place, (bot, table)) in bots.iter().zip(tables).enumerate() {
        for name in bot.guests() {
            let Some(guest) = places.get(&name).map(|&place| &bots[place]) else { continue };
            let reason = match guest.plan {
                _ if guest.game != bot.game => format!("plays {}", guest.game),
                Plan::Host(_) => "hosts a table of its own".to_owned(),
                _ if !guest.room_name().eq_ignore_ascii_case(bot.room_name()) => {
                    format!("is in the room {}", guest.room_name())
                }
                _ if hosts.get(&name) != Some(&place) => {
                    "is another bot's guest already".to_owned()
                }
                Plan::Join(_) | Plan::Watch => continue,
            };
            let problem = format!("a seat is kept for `{}`, which {reason}", guest.name);
            return Err(Problem::near(table, table.get_ref().host.as_ref(), problem));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
