//! `bots.toml`. `docs/configuration.md` lists its keys.

mod address;
mod bot;
mod reader;
mod seats;

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

pub(crate) use address::Address;
pub(crate) use bot::{Account, Bot, DEFAULT_IDLE_TIME, JoinPolicy, MOST_TABLES, Plan};
use ggzbot_formats::text::suggest;
use ggzbot_formats::text_file;
pub(crate) use reader::ConfigError;
use reader::{Item, Problem, Section, check_version, retyped};
pub(crate) use seats::read_seats;
use toml::de::DeTable;

use crate::catalog::Catalog;

/// The configuration that comes with the program.
pub(crate) const SHIPPED: &str = include_str!("../../../bots.toml");
const VERSION: i64 = 1;
const KEYS: [&str; 8] = [
    "version",
    "server",
    "ca_file",
    "allow_cleartext_password",
    "log_private_chat",
    "room_tables",
    "shutdown_time",
    "bot",
];
const SIZE_LIMIT: usize = 1 << 20;
const DEFAULT_SHUTDOWN_TIME: Duration = Duration::from_secs(300);
/// ggzd's stock rooms hold 45 tables. The rest are left to people.
const DEFAULT_ROOM_TABLES: usize = 40;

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
        let name = path.display().to_string();
        let text = text_file::read(path, SIZE_LIMIT)
            .map_err(|source| ConfigError::Unreadable { path: name.clone(), source })?;
        Self::parse(&text, path, catalog)
    }

    /// Password files are looked for beside `path`.
    pub(crate) fn parse(text: &str, path: &Path, catalog: &Catalog) -> Result<Self, ConfigError> {
        let folder = path.parent().unwrap_or(Path::new(""));
        // Sound TOML stays as it is, since its strings may hold any character.
        let text = &DeTable::parse(text).map_or_else(|_| retyped(text, &KEYS), |_| text.to_owned());
        Self::read(text, folder, catalog).map_err(|problem| problem.show(text, path))
    }

    fn read(text: &str, folder: &Path, catalog: &Catalog) -> Result<Self, Problem> {
        let document = DeTable::parse(text)?;
        check_version(document.get_ref(), VERSION)?;
        let top = Section::new(document.get_ref(), 0..0, &KEYS)?;
        let items = top.require("bot", "[[bot]]")?;
        let items = items.list("write `[[bot]]` above each bot, with double brackets")?;
        let bots = items.iter().map(|item| Bot::read(item, folder, catalog));
        let mut bots: Vec<Bot> = bots.collect::<Result<_, _>>()?;
        if bots.is_empty() {
            return Err(top.require("bot", "[[bot]]")?.problem("there is no bot"));
        }
        let server = read_server(&top, folder)?;
        let logs_private_chat = top.get("log_private_chat").map_or(Ok(false), Item::flag)?;
        bots.iter_mut().for_each(|bot| bot.logs_private_chat = logs_private_chat);
        let (places, hosts) = (places(&bots, &items)?, hosts(&bots));
        // A guest goes to its host's room.
        for (guest, &host) in &hosts {
            if let Some(&guest) = places.get(guest).filter(|&&it| bots[it].room.is_none()) {
                bots[guest].room = bots[host].room.clone();
            }
        }
        check_guests(&bots, &items, &places, &hosts)?;
        let allows_cleartext = top.get("allow_cleartext_password").map_or(Ok(false), Item::flag)?;
        for (bot, item) in bots.iter().zip(&items) {
            match &server {
                None => check_embedded_room(bot, item)?,
                Some(address) => {
                    if address.is_exposed() && !allows_cleartext {
                        check_no_password(bot, item, address)?;
                    }
                    let safe = catalog.game(bot.game).and_then(|it| it.check_for_ggzd(&bot.rules));
                    safe.map_err(|error| item.field("rules").problem(error))?;
                }
            }
        }
        let room_tables = top.get("room_tables").map(|it| it.count(1..=4096)).transpose()?;
        let room_tables = room_tables.unwrap_or(DEFAULT_ROOM_TABLES);
        let shutdown_time = top.get("shutdown_time").map(Item::duration).transpose()?;
        let shutdown_time = shutdown_time.unwrap_or(DEFAULT_SHUTDOWN_TIME);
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

fn read_server(top: &Section<'_>, folder: &Path) -> Result<Option<Address>, Problem> {
    let item = top.require("server", "server = \"embedded\"")?;
    let mut server: Option<Address> = match item.text()? {
        word if word.eq_ignore_ascii_case("embedded") => None,
        address => Some(address.parse().map_err(|error| item.problem(error))?),
    };
    if let Some(file) = top.get("ca_file") {
        let address = server.as_mut().ok_or_else(|| file.problem("the embedded server has no TLS"));
        address?.add_ca_file(&folder.join(file.text()?)).map_err(|error| file.problem(error))?;
    }
    Ok(server)
}

fn check_no_password(bot: &Bot, item: &Item<'_>, address: &Address) -> Result<(), Problem> {
    if bot.account.is_none() {
        return Ok(());
    }
    Err(item.field("password_env").field("password_file").problem(format!(
        "the password of `{}` would go to {address} in the clear; use a server at `tls://`, \
         or write `allow_cleartext_password = true` above the first `[[bot]]`",
        bot.name
    )))
}

fn check_embedded_room(bot: &Bot, item: &Item<'_>) -> Result<(), Problem> {
    let (rooms, name) = (bot.wire.listings.iter().map(|listing| listing.room), bot.room_name());
    if rooms.clone().any(|room| room.eq_ignore_ascii_case(name)) {
        return Ok(());
    }
    let (game, advice) = (bot.game, suggest(name, rooms));
    Err(item
        .field("room")
        .problem(format!("the embedded server has no room `{name}` for {game}; {advice}")))
}

fn places(bots: &[Bot], items: &[Item<'_>]) -> Result<Places, Problem> {
    let mut places = Places::new();
    for (place, (Bot { name, .. }, item)) in bots.iter().zip(items).enumerate() {
        if places.insert(name.to_ascii_lowercase(), place).is_some() {
            let problem = format!("two bots are called `{name}`; servers ignore letter case");
            return Err(item.field("name").problem(problem));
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
    items: &[Item<'_>],
    places: &Places,
    hosts: &Places,
) -> Result<(), Problem> {
    for (place, (bot, item)) in bots.iter().zip(items).enumerate() {
        for name in bot.guests() {
            let Some(guest) = places.get(&name).map(|&it| &bots[it]) else { continue };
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
            return Err(item.field("host").problem(problem));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
