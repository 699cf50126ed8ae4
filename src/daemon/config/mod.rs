//! `bots.toml`. `docs/configuration.md` lists its keys.

mod address;
mod bot;
mod reader;

use std::path::Path;

use toml::de::DeTable;

pub(crate) use address::Address;
pub(crate) use bot::{Bot, JoinPolicy, Plan};
pub(crate) use reader::ConfigError;
use reader::{Item, Problem, Section};

use crate::catalog::Catalog;
use crate::text_file;

/// The configuration that comes with the program.
pub(crate) const SHIPPED: &str = include_str!("../../../bots.toml");
const VERSION: i64 = 1;
const SIZE_LIMIT: usize = 1 << 20;

pub(crate) struct Config {
    /// `None` is the embedded server.
    pub server: Option<Address>,
    pub bots: Vec<Bot>,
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
        let top = Section::new(document.get_ref(), 0..0, &["version", "server", "bot"])?;
        if let Some(version) = top.get("version").filter(|item| item.json() != VERSION) {
            return Err(version.problem(format!("this ggzbot reads version {VERSION} alone")));
        }
        let server = top.require("server", "server = \"embedded\"")?;
        let server = match server.text()? {
            word if word.trim().eq_ignore_ascii_case("embedded") => None,
            address => Some(address.parse().map_err(|error| server.problem(error))?),
        };
        let items = top.require("bot", "[[bot]]")?;
        let items = items.list("write `[[bot]]` above each bot, with double brackets")?;
        let bots = items.iter().map(|item| Bot::read(item, folder, catalog));
        let bots: Vec<Bot> = bots.collect::<Result<_, _>>()?;
        if bots.is_empty() {
            return Err(top.require("bot", "[[bot]]")?.problem("there is no bot"));
        }
        check_together(&bots, &items)?;
        Ok(Self { server, bots })
    }

    /// The bots of this file that keep a seat for `guest`.
    pub(crate) fn hosts_of<'a>(&'a self, guest: &'a Bot) -> impl Iterator<Item = &'a Bot> {
        self.bots.iter().filter(|host| host.invites(guest))
    }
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
