//! What a bot says.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use ggzbot_ggz::control::{Lobby, Occupant, Request, check_name};
use tokio::time::Instant;

use super::agent::Agent;
use super::chat_command::{Change, ChatCommand, parse_command};
use super::config::Plan;
use super::hosting::{Hosting, is_owner};
use super::people::is_person;
use super::stock;
use crate::adapters::Level;
use crate::runtime::pacing::{Rate, TokenBucket};

/// Starts all that a bot says. No bot answers a line that starts with it.
const MARK: &str = "[bot]";
const CHAT_RATE: Rate = Rate { interval: Duration::from_secs(3), burst: 5 };
/// For one player. It ends a talk with a foreign bot that answers each of our answers.
const ANSWER_RATE: Rate = Rate { interval: Duration::from_secs(60), burst: 5 };
/// How many players' rates and greetings are remembered.
const MOST_PLAYERS: usize = 64;
const INVITATION_TIME: Duration = Duration::from_secs(120);

pub(super) struct ChatPolicy {
    replies: TokenBucket,
    /// Apart from `replies`, so that nobody can talk a greeting or a warning away.
    announcements: TokenBucket,
    answers: BTreeMap<String, TokenBucket>,
    greeted: VecDeque<String>,
    /// Who has asked the bot to come, and until when that holds.
    invitation: Option<(String, Instant)>,
}

/// A line that a bot hears.
#[derive(Clone, Copy)]
pub(super) struct Chat<'a> {
    pub kind: &'a str,
    pub from: &'a str,
    pub text: &'a str,
}

pub(super) fn is_of_bot(text: &str) -> bool {
    text.trim_start().starts_with(MARK)
}

/// For people who would wait at the bot's own table until its seats fill.
pub(super) fn filling_hint(agent: &Agent, lobby: &Lobby) -> Option<String> {
    let (bot, table) = (&agent.bot, lobby.own_table()?);
    let can_fill = is_owner(bot, table) && table.seats.values().any(|seat| !seat.is_filled());
    can_fill.then(|| format!(" Say \"{}: stand in\" to give the empty seats to bots.", bot.name))
}

/// The first of our bots at the table that talks.
fn speaker<'a>(agent: &Agent, lobby: &'a Lobby) -> Option<&'a str> {
    lobby.players().find(|player| agent.shared.board.chats(player))
}

fn line(kind: &str, to: Option<&str>, text: &str) -> Request {
    Request::Chat { kind: kind.into(), to: to.map(str::to_owned), text: format!("{MARK} {text}") }
}

impl ChatPolicy {
    pub(super) fn new() -> Self {
        let (answers, greeted) = Default::default();
        let [replies, announcements] = [CHAT_RATE; 2].map(TokenBucket::new);
        Self { replies, announcements, answers, greeted, invitation: None }
    }

    /// These players need no greeting.
    pub(super) fn remember(&mut self, players: &[impl AsRef<str>]) {
        players.iter().for_each(|player| self.greeted.push_front(player.as_ref().to_owned()));
        self.greeted.truncate(MOST_PLAYERS);
    }

    pub(super) fn inviter(&self) -> Option<&str> {
        let (name, end) = self.invitation.as_ref()?;
        (Instant::now() < *end).then_some(name)
    }

    /// A line for the people at the bot's table. Of several of our bots, the first says it.
    pub(super) fn announce(&mut self, agent: &Agent, lobby: &Lobby, text: &str) -> Option<Request> {
        let speaker = speaker(agent, lobby)?;
        self.tell(agent, lobby, text).filter(|_| speaker.eq_ignore_ascii_case(&agent.bot.name))
    }

    /// A line for those people about the bot itself.
    pub(super) fn tell(&mut self, agent: &Agent, lobby: &Lobby, text: &str) -> Option<Request> {
        let is_heard = lobby.players().any(|player| is_person(agent, lobby, player));
        let may_speak = agent.bot.chats && is_heard && self.announcements.try_take(1);
        may_speak.then(|| line("table", None, text))
    }

    /// Greets each person at the bot's table once, and again after a game that was given up.
    pub(super) fn greet(&mut self, agent: &Agent, lobby: &Lobby) -> Vec<Request> {
        self.invitation.take_if(|_| lobby.table.is_some());
        let (name, game) = (&agent.bot.name, agent.bot.game);
        if speaker(agent, lobby) != Some(name) {
            return Vec::new();
        }
        let is_greeted = |name: &&str| is_person(agent, lobby, name) && check_name(name).is_ok();
        let mut lines = Vec::new();
        let (mut new, mut preferences) = (Vec::new(), agent.shared.preferences());
        for person in lobby.players().filter(is_greeted) {
            if preferences.lost_games.take(person, game).is_some() {
                self.remember(&[person]);
                let news = "the game that you left was given up. This is a new one.";
                lines.push(format!("{person}, {news}"));
            } else if !self.greeted.iter().any(|known| known == person) {
                new.push(person);
            }
        }
        drop(preferences);
        if !new.is_empty() {
            self.remember(&new);
            let hint = filling_hint(agent, lobby).unwrap_or_default();
            let new = new.join(", ");
            lines.push(format!("Hello {new}! I am a bot; say \"{name}: help\".{hint}"));
        }
        lines.iter().filter_map(|text| self.tell(agent, lobby, text)).collect()
    }

    pub(super) fn answer(
        &mut self,
        agent: &Agent,
        lobby: &Lobby,
        hosting: &mut Hosting,
        Chat { kind, from, text }: Chat<'_>,
    ) -> Option<Request> {
        let (bot, name) = (&agent.bot, &agent.bot.name);
        let is_open = bot.chats && !is_of_bot(text);
        let command = parse_command(text, name, kind == "private").filter(|_| is_open)?;
        let is_known = ["normal", "table", "private"].contains(&kind) && check_name(from).is_ok();
        // A player of the bot's own table is always obeyed, if not always answered.
        let is_seated = lobby.own_table().is_some_and(|table| table.has_player(from));
        if !is_known || !is_person(agent, lobby, from) || !is_seated && !self.may_answer(from) {
            return None;
        }
        let text = match command {
            ChatCommand::Help => {
                let levels =
                    format!("\"{name}: easier\" or \"harder\" for your opponents' level, ");
                format!(
                    "Say \"{name}: who\" to learn what I am, \"{name}: play\" for a game of {}, {}or \
                     \"{name}: stand in\" to give our table's empty seats to bots.",
                    bot.game,
                    if bot.has_levels { &levels } else { "" }
                )
            }
            ChatCommand::Who => {
                let (version, strategy) = (env!("CARGO_PKG_VERSION"), bot.strategy_name());
                let what = format!("ggzbot {version}, playing {}", bot.game);
                format!("I am {name}, a program: {what} with the strategy {strategy}.")
            }
            ChatCommand::Play => self.invited(agent, lobby, from),
            ChatCommand::Level(change) => change_level(agent, lobby, from, change),
            ChatCommand::StandIn => match lobby.own_table() {
                None => self.invited(agent, lobby, from),
                Some(table) if is_seated => hosting.fill(bot, lobby, table),
                Some(_) => "Only my table's players can ask that.".to_owned(),
            },
        };
        if is_seated && !self.replies.try_take(1) {
            return None;
        }
        Some(line(kind, (kind == "private").then_some(from), &text))
    }

    fn may_answer(&mut self, name: &str) -> bool {
        self.answers.retain(|_, bucket| !bucket.is_full());
        if self.answers.len() >= MOST_PLAYERS && !self.answers.contains_key(name) {
            return false;
        }
        let own = self.answers.entry(name.to_owned()).or_insert(TokenBucket::new(ANSWER_RATE));
        own.try_take(1) && self.replies.try_take(1)
    }

    fn invited(&mut self, agent: &Agent, lobby: &Lobby, from: &str) -> String {
        let has_open_seat = lobby.seats().any(|seat| *seat == Occupant::Open);
        let is_promised = self.inviter().is_some_and(|inviter| inviter != from)
            || agent.shared.board.is_guest(&agent.bot);
        match (lobby.table, &agent.bot.plan) {
            (Some(id), _) if has_open_seat && !agent.is_in_game() => {
                format!("I sit at table {id}, and it has a free seat.")
            }
            (Some(id), _) if agent.bot.tables > 1 => format!(
                "I am busy at table {id}. I open up to {} tables, so take the next free seat.",
                agent.bot.tables
            ),
            (Some(id), _) => format!("I am busy at table {id}."),
            (None, Plan::Host(_)) => "I am about to open a table of my own.".to_owned(),
            (None, _) if is_promised => "I am promised to another table.".to_owned(),
            (None, _) => {
                self.invitation = Some((from.to_owned(), Instant::now() + INVITATION_TIME));
                format!("Gladly, {from}. I come as soon as a seat at your table is free for me.")
            }
        }
    }
}

/// The level holds wherever the person sits with our bots, from their next move on.
fn change_level(agent: &Agent, lobby: &Lobby, person: &str, change: Change) -> String {
    let bot = &agent.bot;
    if !bot.has_levels {
        return "I play at one level only.".to_owned();
    }
    let levels = &mut agent.shared.preferences().levels;
    let own = bot.strategy.trim().eq_ignore_ascii_case("best").then_some(Level::Best);
    let current = levels.take(person, bot.game).or(own);
    let level = match (change, current) {
        (Change::Normal, _) => return format!("Your opponents play as usual again, {person}."),
        (Change::To(level), _) => level,
        (Change::Easier, Some(Level::Best)) | (Change::Harder, Some(Level::Easy)) => Level::Medium,
        (Change::Easier, _) => Level::Easy,
        (Change::Harder, _) => Level::Best,
    };
    levels.set(person, bot.game, level);
    let now = if current == Some(level) { "already" } else { "now" };
    let has_stock_bots = stock::is_stock(lobby) && lobby.seats().any(Occupant::is_bot);
    let exception = if has_stock_bots { " The server's own bots cannot be changed." } else { "" };
    format!(
        "When you play with me, your opponents {now} play at the level {level}, {person}. \
         There are easy, medium and best.{exception}"
    )
}
