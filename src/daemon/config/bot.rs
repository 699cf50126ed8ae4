//! One `[[bot]]` of the configuration.

use std::path::Path;
use std::time::Duration;

use ggzbot_core::rules::RuleMap;
use ggzbot_formats::text::{Escaped, join, suggest};
use ggzbot_formats::text_file;
use ggzbot_ggz::control::{LONGEST_NAME, Occupant, Password, check_name};

use super::reader::{Item, Problem, Section};
use super::seats::read_seats;
use crate::adapters::Wire;
use crate::catalog::{Catalog, CatalogError, Seater};
use crate::external;

const KEYS: [&str; 17] = [
    "name",
    "game",
    "strategy",
    "host",
    "rules",
    "join",
    "room",
    "pace",
    "move_time",
    "idle_time",
    "break_time",
    "tables",
    "chat",
    "levels",
    "password_env",
    "password_file",
    "register",
];
const LARGEST_PASSWORD_FILE: usize = 4 << 10;
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(10);
const PERSONS_MOVE_TIME: Duration = Duration::from_secs(30 * 86_400);
pub(crate) const DEFAULT_IDLE_TIME: Duration = Duration::from_secs(600);
const DEFAULT_BREAK_TIME: Duration = Duration::from_secs(3600);
const DEFAULT_TABLES: usize = 4;
pub(crate) const MOST_TABLES: usize = 32;

#[derive(Clone)]
pub(crate) struct Bot {
    pub name: String,
    pub game: &'static str,
    pub strategy: String,
    pub rules: RuleMap,
    pub plan: Plan,
    pub room: Option<String>,
    /// The table that a person has chosen.
    pub first_table: Option<u32>,
    /// Whether it goes back to a game that it had left before this run.
    pub resumes: bool,
    /// `None` leaves it to the company at the table.
    pub pace: Option<Duration>,
    pub move_time: Duration,
    /// After how long it leaves a table where nothing happens; `None` is never.
    pub idle_time: Option<Duration>,
    /// How much longer it waits for a person who is connected and silent; `None` is for ever.
    pub break_time: Option<Duration>,
    /// How many tables a host may have at once. Each further one takes another login.
    pub tables: usize,
    /// For such a login, the name of the host that is configured.
    pub further_table_of: Option<String>,
    pub chats: bool,
    /// Whether people may ask it for another level.
    pub has_levels: bool,
    pub logs_private_chat: bool,
    /// `None` is a guest.
    pub account: Option<Account>,
    pub wire: Wire,
    pub seater: Seater,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Plan {
    Host(Vec<Occupant>),
    Join(JoinPolicy),
    /// For a person.
    Watch,
}

impl Plan {
    /// None for one that does not host.
    pub(crate) fn seats(&self) -> &[Occupant] {
        if let Self::Host(seats) = self { seats } else { &[] }
    }
}

/// Which seats a bot takes. Each includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum JoinPolicy {
    Reserved,
    /// Open seats where play has not begun.
    Waiting,
    /// Also seats in running games whose player has stayed away.
    Any,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Account {
    pub password: Password,
    /// Whether to make the account if the server has none of this name.
    pub register: bool,
}

impl Account {
    pub(crate) fn new(secret: &str, register: bool) -> Result<Self, &'static str> {
        if secret.is_empty() || secret.contains(char::is_control) {
            return Err("the password is empty, or is not one line of text");
        }
        if register && secret.len() > Password::LONGEST {
            return Err("a server keeps only 16 bytes of a new password; shorten it");
        }
        external::withhold(secret);
        Ok(Self { password: Password::new(secret), register })
    }
}

impl Bot {
    /// A guest who is never hurried and says nothing unasked.
    pub(crate) fn person(
        name: String,
        game: &'static str,
        wire: Wire,
        plan: Plan,
        seater: Seater,
    ) -> Self {
        Self {
            name,
            game,
            strategy: String::new(),
            rules: RuleMap::new(),
            plan,
            room: None,
            first_table: None,
            resumes: true,
            pace: Some(Duration::ZERO),
            move_time: PERSONS_MOVE_TIME,
            idle_time: None,
            break_time: None,
            tables: 1,
            further_table_of: None,
            chats: false,
            has_levels: false,
            logs_private_chat: true,
            account: None,
            wire,
            seater,
        }
    }

    pub(super) fn read(item: &Item<'_>, folder: &Path, catalog: &Catalog) -> Result<Self, Problem> {
        let section = item.section(&KEYS)?;
        let name = read_name(section.require("name", "name = \"ada\"")?)?;
        let game = section.require("game", "game = \"spades\"")?;
        let (game, wire) = (catalog.game(game.text()?).and_then(|game| Ok((game, game.wire()?))))
            .map_err(|error| game.problem(error))?;
        let strategy = section.get("strategy").map_or(Ok("best"), Item::text)?.to_owned();
        let rules = section.get("rules").map(Item::entries).transpose()?.into_iter().flatten();
        let rules: RuleMap = rules.map(|(key, value)| (key, value.json())).collect();
        let seater = game.seater(&strategy, &rules).map_err(|error| match &error {
            CatalogError::Rule(rule) => item.field("rules").field(&rule.key).problem(error),
            _ => item.field("strategy").problem(error),
        })?;
        let move_time = section.get("move_time").map_or(Ok(DEFAULT_MOVE_TIME), Item::duration)?;
        if move_time.is_zero() {
            return Err(item.field("move_time").problem("a strategy needs some time to move"));
        }
        let pace = section.get("pace").map(Item::duration).transpose()?;
        let idle_time = section.get("idle_time").map(Item::duration).transpose()?;
        if idle_time.is_some_and(|time| !time.is_zero() && Some(time) <= pace) {
            return Err(item.field("idle_time").problem("it must be longer than `pace`"));
        }
        let idle_time = idle_time.unwrap_or(DEFAULT_IDLE_TIME + pace.unwrap_or_default());
        let break_time =
            section.get("break_time").map_or(Ok(DEFAULT_BREAK_TIME), Item::duration)?;
        let plan = read_plan(&section, &name, game.seats())?;
        Ok(Self {
            tables: read_tables(&section, &plan, &name)?,
            further_table_of: None,
            plan,
            name,
            game: game.name(),
            strategy,
            rules,
            room: section.get("room").map(Item::text).transpose()?.map(str::to_owned),
            first_table: None,
            resumes: true,
            pace,
            move_time,
            idle_time: Some(idle_time).filter(|time| !time.is_zero()),
            break_time: Some(break_time).filter(|time| !time.is_zero()),
            chats: section.get("chat").map_or(Ok(true), Item::flag)?,
            has_levels: section.get("levels").map_or(Ok(true), Item::flag)?,
            logs_private_chat: false,
            account: read_account(&section, folder)?,
            wire,
            seater,
        })
    }

    /// Whether every key has the same value.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        fn keys(bot: &Bot) -> impl PartialEq {
            let Bot {
                name,
                game,
                strategy,
                rules,
                plan,
                room,
                account,
                first_table: _,
                resumes: _,
                wire: _,
                seater: _,
                pace,
                move_time,
                idle_time,
                break_time,
                tables,
                further_table_of: _,
                chats,
                has_levels,
                logs_private_chat,
            } = bot;
            let times = (pace, move_time, idle_time, break_time);
            let chat = (chats, has_levels, logs_private_chat);
            (name, game, strategy, rules, plan, room, account, tables, times, chat)
        }
        keys(self) == keys(other)
    }

    /// Without its options, which may hold a path or a command.
    pub(crate) fn strategy_name(&self) -> &str {
        self.strategy.split(':').next().unwrap_or_default().trim()
    }

    /// As captures and results show it. The command of an outside program may hold a key.
    pub(crate) fn public_strategy(&self) -> &str {
        if external::is_command(&self.strategy) { self.strategy_name() } else { &self.strategy }
    }

    /// The login for its table with this number, from 2 on.
    pub(crate) fn further_name(&self, number: usize) -> String {
        let suffix = format!("-{number}");
        format!("{:.1$}{suffix}", self.name, LONGEST_NAME - suffix.len())
    }

    /// The host of that table. The seats that it keeps for others go to
    /// the server's AI, since a player can sit at one table only.
    pub(crate) fn for_further_table(&self, number: usize) -> Self {
        let name = self.further_name(number);
        let seat = |seat: &Occupant| match seat {
            _ if seat.is_reserved_for(&self.name) => Occupant::Reserved(name.clone()),
            Occupant::Reserved(_) => Occupant::Bot(String::new()),
            _ => seat.clone(),
        };
        Self {
            plan: Plan::Host(self.plan.seats().iter().map(seat).collect()),
            // No account is made on a server unless the configuration allows that.
            account: self.account.clone().filter(|account| account.register),
            further_table_of: Some(self.name.clone()),
            name,
            ..self.clone()
        }
    }

    /// The name under which it is configured.
    pub(crate) fn configured_name(&self) -> &str {
        self.further_table_of.as_deref().unwrap_or(&self.name)
    }

    pub(crate) fn is_person(&self) -> bool {
        self.strategy.is_empty()
    }

    /// The room that was asked for, else the game's own.
    pub(crate) fn room_name(&self) -> &str {
        self.room.as_deref().unwrap_or(self.wire.listing().room)
    }

    /// Whether this bot keeps a seat for another.
    pub(crate) fn invites(&self, guest: &Self) -> bool {
        let mut seats = self.plan.seats().iter();
        self.name != guest.name && seats.any(|seat| seat.is_reserved_for(&guest.name))
    }

    /// The others for whom it keeps a seat, in lower case.
    pub(super) fn guests(&self) -> impl Iterator<Item = String> {
        self.plan.seats().iter().filter(|seat| !seat.is_reserved_for(&self.name)).filter_map(
            |seat| match seat {
                Occupant::Reserved(name) => Some(name.to_ascii_lowercase()),
                _ => None,
            },
        )
    }
}

fn read_name(item: Item<'_>) -> Result<String, Problem> {
    let name = item.text()?;
    check_name(name).map_err(|error| item.problem(error))?;
    Ok(name.to_owned())
}

fn read_plan(section: &Section<'_>, name: &str, seats: usize) -> Result<Plan, Problem> {
    match (section.get("host"), section.get("join"), section.get("rules")) {
        (Some(_), Some(join), _) => Err(join.problem("a bot either hosts or joins; remove one")),
        (Some(host), ..) => read_host(host, name, seats).map(Plan::Host),
        (None, _, Some(rules)) => {
            Err(rules.problem("only a table's host sets its rules; move them to a bot with `host`"))
        }
        (None, None, _) => Ok(Plan::Join(JoinPolicy::Reserved)),
        (None, Some(join), _) => Ok(Plan::Join(match join.text()?.to_ascii_lowercase().as_str() {
            "reserved" => JoinPolicy::Reserved,
            "waiting" => JoinPolicy::Waiting,
            "any" => JoinPolicy::Any,
            other => {
                let advice = suggest(other, ["reserved", "waiting", "any"]);
                return Err(join.problem(format!("`{other}` is no way to join; {advice}")));
            }
        })),
    }
}

fn read_tables(section: &Section<'_>, plan: &Plan, name: &str) -> Result<usize, Problem> {
    let open = plan.seats().iter().filter(|seat| **seat == Occupant::Open).count();
    let takes_one = !plan.seats().iter().any(|seat| seat.is_reserved_for(name));
    let has_seat_for_anyone = open > usize::from(takes_one);
    let Some(item) = section.get("tables") else {
        return Ok(if has_seat_for_anyone { DEFAULT_TABLES } else { 1 });
    };
    match item.count(1..=MOST_TABLES)? {
        2.. if !has_seat_for_anyone => {
            Err(item.problem("further tables are for a host that has an \"open\" seat for others"))
        }
        tables => Ok(tables),
    }
}

fn read_host(host: Item<'_>, name: &str, count: usize) -> Result<Vec<Occupant>, Problem> {
    let items = host.list("expected a list of seats, such as [\"ada\", \"bot\"]")?;
    let words: Vec<_> = items.iter().map(|item| item.text()).collect::<Result<_, _>>()?;
    read_seats(&words, name, count)
        .map_err(|(place, problem)| place.map_or(host, |it| items[it]).problem(problem))
}

fn read_account(section: &Section<'_>, folder: &Path) -> Result<Option<Account>, Problem> {
    let register = section.get("register").map_or(Ok(false), Item::flag)?;
    let (item, secret) = match (section.get("password_env"), section.get("password_file")) {
        (Some(_), Some(file)) => return Err(file.problem("give the password in one way only")),
        (Some(item), None) => {
            let unset = || item.problem("this environment variable is not set");
            (item, std::env::var(item.text()?).map_err(|_| unset())?)
        }
        (None, Some(item)) => {
            let path = folder.join(item.text()?);
            let unreadable =
                |error| item.problem(format!("cannot read {}: {error}", path.display()));
            let text = text_file::read(&path, LARGEST_PASSWORD_FILE).map_err(unreadable)?;
            let secret = join(text.lines().filter(|line| !line.trim().is_empty()), "\n");
            if secret.trim() != secret {
                let path = Escaped(path.display());
                tracing::warn!("the spaces around the password in {path} count as part of it");
            }
            (item, secret)
        }
        (None, None) => {
            let needless = section.get("register").filter(|_| register);
            let advice = "registering needs `password_env` or `password_file`";
            return needless.map_or(Ok(None), |item| Err(item.problem(advice)));
        }
    };
    Account::new(&secret, register).map(Some).map_err(|problem| item.problem(problem))
}
