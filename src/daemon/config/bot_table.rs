//! Checks one `[[bot]]` of the configuration, and fills in its defaults.

use std::path::Path;
use std::time::Duration;

use ggzbot_core::rules::RuleMap;
use ggzbot_formats::text::{Escaped, join, suggest};
use ggzbot_formats::text_file;
use ggzbot_ggz::control::{Occupant, check_name};
use toml::{Spanned, Value};

use super::bot::{Account, Bot, DEFAULT_IDLE_TIME, JoinPolicy, Plan};
use super::error::Problem;
use super::file::{BotTable, TextList, text};
use super::seats::read_seats;
use crate::catalog::{Catalog, CatalogError};

const LARGEST_PASSWORD_FILE: usize = 4 << 10;
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(10);
const DEFAULT_BREAK_TIME: Duration = Duration::from_secs(3600);
const DEFAULT_TABLES: usize = 4;

pub(super) fn missing(key: &str, example: &str) -> String {
    format!("`{key}` is missing; add a line such as `{example}`")
}

pub(super) fn read_bot(
    table: &Spanned<BotTable>,
    folder: &Path,
    catalog: &Catalog,
) -> Result<Bot, Problem> {
    let keys = table.get_ref();
    let lacks = |key, example| Problem::at(table, missing(key, example));
    let name = keys.name.as_ref().ok_or_else(|| lacks("name", "name = \"ada\""))?;
    check_name(text(name)).map_err(|error| Problem::at(name, error))?;
    let game = keys.game.as_ref().ok_or_else(|| lacks("game", "game = \"spades\""))?;
    let (game, wire) = (catalog.ggz_game(text(game)).and_then(|game| Ok((game, game.wire()?))))
        .map_err(|error| Problem::at(game, error))?;
    let (name, strategy) = (text(name), keys.strategy.as_ref().map_or("best", text));
    let written_rules = || keys.rules.iter().flat_map(Spanned::get_ref);
    let rules: RuleMap = written_rules().map(|(key, value)| (key.clone(), json(value))).collect();
    let player_factory = game.player_factory(strategy, &rules).map_err(|error| match &error {
        CatalogError::Rule(rule) => match written_rules().find(|(key, _)| **key == rule.key) {
            Some((_, value)) => Problem::at(value, error),
            None => Problem::near(table, keys.rules.as_ref(), error),
        },
        _ => Problem::near(table, keys.strategy.as_ref(), error),
    })?;
    let move_time = keys.move_time.as_ref().map_or(DEFAULT_MOVE_TIME, |time| time.get_ref().0);
    if move_time.is_zero() {
        let problem = "a strategy needs some time to move";
        return Err(Problem::near(table, keys.move_time.as_ref(), problem));
    }
    let pace = keys.pace.map(|time| time.0);
    let idle_time = keys.idle_time.as_ref().map(|time| time.get_ref().0);
    if idle_time.is_some_and(|time| !time.is_zero() && Some(time) <= pace) {
        return Err(Problem::near(table, keys.idle_time.as_ref(), "it must be longer than `pace`"));
    }
    let idle_time = idle_time.unwrap_or(DEFAULT_IDLE_TIME + pace.unwrap_or_default());
    let break_time = keys.break_time.map_or(DEFAULT_BREAK_TIME, |time| time.0);
    let plan = read_plan(keys, name, game.seats())?;
    Ok(Bot {
        tables: read_tables(keys, &plan, name)?,
        strategy: strategy.to_owned(),
        rules,
        room: keys.room.as_ref().map(|room| text(room).to_owned()),
        pace,
        move_time,
        idle_time: Some(idle_time).filter(|time| !time.is_zero()),
        break_time: Some(break_time).filter(|time| !time.is_zero()),
        chats: keys.chat.is_none_or(|flag| flag.0),
        has_levels: keys.levels.is_none_or(|flag| flag.0),
        account: read_account(keys, folder)?,
        ..Bot::person(name.to_owned(), game.name(), wire, plan, player_factory)
    })
}

/// A plain value; anything else as the name of its type.
fn json(value: &Spanned<Value>) -> serde_json::Value {
    match value.get_ref() {
        Value::String(text) => text.as_str().into(),
        &Value::Boolean(flag) => flag.into(),
        &Value::Integer(number) => number.into(),
        number @ Value::Float(_) => number.to_string().into(),
        other => other.type_str().into(),
    }
}

fn read_plan(keys: &BotTable, name: &str, seats: usize) -> Result<Plan, Problem> {
    match (&keys.host, &keys.join, &keys.rules) {
        (Some(_), Some(join), _) => {
            Err(Problem::at(join, "a bot either hosts or joins; remove one"))
        }
        (Some(host), ..) => read_host(host, name, seats).map(Plan::Host),
        (None, _, Some(rules)) => {
            let problem = "only a table's host sets its rules; move them to a bot with `host`";
            Err(Problem::at(rules, problem))
        }
        (None, None, _) => Ok(Plan::Join(JoinPolicy::Reserved)),
        (None, Some(join), _) => Ok(Plan::Join(match text(join).to_ascii_lowercase().as_str() {
            "reserved" => JoinPolicy::Reserved,
            "waiting" => JoinPolicy::Waiting,
            "any" => JoinPolicy::Any,
            other => {
                let advice = suggest(other, ["reserved", "waiting", "any"]);
                return Err(Problem::at(join, format!("`{other}` is no way to join; {advice}")));
            }
        })),
    }
}

fn read_tables(keys: &BotTable, plan: &Plan, name: &str) -> Result<usize, Problem> {
    let open = plan.seats().iter().filter(|seat| **seat == Occupant::Open).count();
    let takes_one = !plan.seats().iter().any(|seat| seat.is_reserved_for(name));
    let has_seat_for_anyone = open > usize::from(takes_one);
    match &keys.tables {
        None => Ok(if has_seat_for_anyone { DEFAULT_TABLES } else { 1 }),
        Some(tables) if tables.get_ref().0 > 1 && !has_seat_for_anyone => {
            let problem = "further tables are for a host that has an \"open\" seat for others";
            Err(Problem::at(tables, problem))
        }
        Some(tables) => Ok(tables.get_ref().0),
    }
}

fn read_host(host: &Spanned<TextList>, name: &str, count: usize) -> Result<Vec<Occupant>, Problem> {
    let words: Vec<_> = host.get_ref().iter().map(text).collect();
    read_seats(&words, name, count).map_err(|(place, problem)| {
        Problem::near(host, place.and_then(|place| host.get_ref().get(place)), problem)
    })
}

fn read_account(keys: &BotTable, folder: &Path) -> Result<Option<Account>, Problem> {
    let register = keys.register.as_ref().filter(|flag| flag.get_ref().0);
    let (entry, secret) = match (&keys.password_env, &keys.password_file) {
        (Some(_), Some(file)) => {
            return Err(Problem::at(file, "give the password in one way only"));
        }
        (Some(variable), None) => {
            let unset = |_| Problem::at(variable, "this environment variable is not set");
            (variable, std::env::var(text(variable)).map_err(unset)?)
        }
        (None, Some(file)) => {
            let path = folder.join(text(file));
            let unreadable =
                |error| Problem::at(file, format!("cannot read {}: {error}", path.display()));
            let content = text_file::read(&path, LARGEST_PASSWORD_FILE).map_err(unreadable)?;
            let secret = join(content.lines().filter(|line| !line.trim().is_empty()), "\n");
            if secret.trim() != secret {
                let path = Escaped(path.display());
                tracing::warn!("the spaces around the password in {path} count as part of it");
            }
            (file, secret)
        }
        (None, None) => {
            let advice = "registering needs `password_env` or `password_file`";
            return register.map_or(Ok(None), |flag| Err(Problem::at(flag, advice)));
        }
    };
    let account = Account::new(&secret, register.is_some());
    account.map(Some).map_err(|problem| Problem::at(entry, problem))
}
