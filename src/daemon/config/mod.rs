//! `bots.toml`. `docs/configuration.md` lists its keys.

mod address;
mod bot;
mod reader;
mod seats;

use std::path::Path;
use std::time::Duration;

use toml::de::DeTable;

pub(crate) use address::Address;
pub(crate) use bot::{Account, Bot, JoinPolicy, Plan};
pub(crate) use reader::ConfigError;
use reader::{Item, Problem, Section};
pub(crate) use seats::read_seats;

use crate::catalog::Catalog;
use crate::game::text::suggest;
use crate::text_file;

/// The configuration that comes with the program.
pub(crate) const SHIPPED: &str = include_str!("../../../bots.toml");
const VERSION: i64 = 1;
const SIZE_LIMIT: usize = 1 << 20;
const DEFAULT_SHUTDOWN_TIME: Duration = Duration::from_secs(300);

pub(crate) struct Config {
    /// `None` is the embedded server.
    pub server: Option<Address>,
    pub bots: Vec<Bot>,
    /// How long running games may go on after the first signal.
    pub shutdown_time: Duration,
}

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
        Self::read(text, folder, catalog).map_err(|problem| problem.show(text, path))
    }

    fn read(text: &str, folder: &Path, catalog: &Catalog) -> Result<Self, Problem> {
        let document = DeTable::parse(text)?;
        let keys = ["version", "server", "shutdown_time", "bot"];
        let top = Section::new(document.get_ref(), 0..0, &keys)?;
        if let Some(version) = top.get("version").filter(|item| item.json() != VERSION) {
            return Err(version.problem(format!("this ggzbot reads version {VERSION} alone")));
        }
        let items = top.require("bot", "[[bot]]")?;
        let items = items.list("write `[[bot]]` above each bot, with double brackets")?;
        let bots = items.iter().map(|item| Bot::read(item, folder, catalog));
        let mut bots: Vec<Bot> = bots.collect::<Result<_, _>>()?;
        if bots.is_empty() {
            return Err(top.require("bot", "[[bot]]")?.problem("there is no bot"));
        }
        let server = top.require("server", "server = \"embedded\"")?;
        let server = match server.text()? {
            word if word.trim().eq_ignore_ascii_case("embedded") => None,
            address => Some(address.parse().map_err(|error| server.problem(error))?),
        };
        // A guest goes to its host's room.
        for index in 0..bots.len() {
            let host = bots.iter().find(|host| host.invites(&bots[index]));
            bots[index].room = bots[index].room.clone().or_else(|| host?.room.clone());
        }
        check_together(&bots, &items)?;
        if server.is_none() {
            bots.iter().zip(&items).try_for_each(|(bot, item)| check_embedded_room(bot, item))?;
        }
        let shutdown_time = top.get("shutdown_time").map(Item::duration).transpose()?;
        Ok(Self { server, bots, shutdown_time: shutdown_time.unwrap_or(DEFAULT_SHUTDOWN_TIME) })
    }

    /// Whether a bot takes only a seat that is kept for it, and no bot of this file keeps one.
    pub(crate) fn is_uninvited(&self, bot: &Bot) -> bool {
        bot.plan == Plan::Join(JoinPolicy::Reserved) && self.hosts_of(bot).next().is_none()
    }

    /// The bots of this file that keep a seat for `guest`.
    pub(crate) fn hosts_of<'a>(&'a self, guest: &'a Bot) -> impl Iterator<Item = &'a Bot> {
        self.bots.iter().filter(|host| host.invites(guest))
    }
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

/// Finds what no single bot shows: a name used twice, or a guest that can never come.
fn check_together(bots: &[Bot], items: &[Item<'_>]) -> Result<(), Problem> {
    for (index, (bot, item)) in bots.iter().zip(items).enumerate() {
        let name = &bot.name;
        if bots[..index].iter().any(|other| other.name.eq_ignore_ascii_case(name)) {
            let problem = format!("two bots are called `{name}`; servers ignore letter case");
            return Err(item.field("name").problem(problem));
        }
        for guest in bots.iter().filter(|guest| bot.invites(guest)) {
            let reason = match guest.plan {
                _ if guest.game != bot.game => format!("plays {}", guest.game),
                Plan::Host(_) => "hosts a table of its own".to_owned(),
                _ if !guest.room_name().eq_ignore_ascii_case(bot.room_name()) => {
                    format!("is in the room {}", guest.room_name())
                }
                _ if bots[..index].iter().any(|other| other.invites(guest)) => {
                    "is another bot's guest already".to_owned()
                }
                Plan::Join(_) => continue,
            };
            let problem = format!("a seat is kept for `{}`, which {reason}", guest.name);
            return Err(item.field("host").problem(problem));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
