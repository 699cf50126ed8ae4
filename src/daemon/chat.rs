//! What a bot says.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use tokio::time::Instant;

use super::agent::Agent;
use super::config::Plan;
use crate::ggz::control::{Lobby, Occupant, Request, check_name};
use crate::pacing::{Allowance, Rate};

/// Starts all that a bot says. No bot answers a line that starts with it.
const MARK: &str = "[bot]";
const SPEECH_RATE: Rate = Rate { interval: Duration::from_secs(3), burst: 5 };
/// For one player. It ends a talk with a foreign bot that answers each of our answers.
const ANSWER_RATE: Rate = Rate { interval: Duration::from_secs(60), burst: 5 };
/// How many players' rates and greetings are kept in mind.
const MOST_PLAYERS: usize = 64;
const INVITATION_TIME: Duration = Duration::from_secs(120);

#[derive(Debug, PartialEq, Eq)]
enum Topic {
    Help,
    Who,
    Play,
}

/// A line in the open must start with the bot's name, and have a command next.
fn topic(text: &str, name: &str, is_private: bool) -> Option<Topic> {
    let (first, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    let bare = first.strip_prefix('@').unwrap_or(first).trim_end_matches([':', ',']);
    let is_addressed = [first, bare].iter().any(|word| word.eq_ignore_ascii_case(name));
    let rest = if is_addressed { rest } else { Some(text).filter(|_| is_private)? };
    let word = rest.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    match word.unwrap_or_default().to_lowercase().as_str() {
        "help" | "commands" => Some(Topic::Help),
        "who" | "about" | "info" => Some(Topic::Who),
        "play" | "come" | "join" => Some(Topic::Play),
        _ => is_private.then_some(Topic::Help),
    }
}

pub(super) struct Manners {
    speech: Allowance,
    /// Apart from `speech`, so that nobody can talk another's greeting away.
    greetings: Allowance,
    answers: BTreeMap<String, Allowance>,
    greeted: VecDeque<String>,
    /// Who has asked the bot to come, and until when that holds.
    invitation: Option<(String, Instant)>,
}

/// Any player is taken for a person, unless it is one of ours or has a bot's account.
pub(super) fn is_person(agent: &Agent, lobby: &Lobby, name: &str) -> bool {
    !lobby.is_bot(name) && !agent.shared.board.has_bot(name)
}

fn line(kind: &str, to: Option<&str>, text: &str) -> Request {
    Request::Chat { kind: kind.into(), to: to.map(str::to_owned), text: format!("{MARK} {text}") }
}

impl Manners {
    pub(super) fn new() -> Self {
        let (answers, greeted) = Default::default();
        let [speech, greetings] = [SPEECH_RATE; 2].map(Allowance::new);
        Self { speech, greetings, answers, greeted, invitation: None }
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

    /// Greets each person at the bot's table once. Of several of our bots, the first does.
    pub(super) fn greet(&mut self, agent: &Agent, lobby: &Lobby) -> Option<Request> {
        self.invitation.take_if(|_| lobby.table.is_some());
        let (name, players) = (&agent.bot.name, || lobby.seats().filter_map(Occupant::player));
        let is_new = |it: &&str| !self.greeted.iter().any(|known| known == it);
        let people = players().filter(is_new).filter(|it| is_person(agent, lobby, it));
        let people: Vec<&str> = people.filter(|it| check_name(it).is_ok()).collect();
        let speaker = players().find(|it| agent.shared.board.has_bot(it))?;
        if people.is_empty() || !agent.bot.chats || !speaker.eq_ignore_ascii_case(name) {
            return None;
        }
        self.remember(&people);
        let text = format!("Hello {}! I am a bot; say \"{name}: help\".", people.join(", "));
        self.greetings.spend(1).then(|| line("table", None, &text))
    }

    pub(super) fn answer(
        &mut self,
        agent: &Agent,
        lobby: &Lobby,
        [kind, from, text]: [&str; 3],
    ) -> Option<Request> {
        let (bot, name) = (&agent.bot, &agent.bot.name);
        let is_open = bot.chats && !text.trim_start().starts_with(MARK);
        let topic = topic(text, name, kind == "private").filter(|_| is_open)?;
        let is_known = ["normal", "table", "private"].contains(&kind) && check_name(from).is_ok();
        if !is_known || !is_person(agent, lobby, from) || !self.may_answer(from) {
            return None;
        }
        let text = match topic {
            Topic::Help => format!(
                "Say \"{name}: who\" to learn what I am, or \"{name}: play\" for a game of {}.",
                bot.game
            ),
            Topic::Who => format!(
                "I am {name}, a program: ggzbot {}, playing {} with the strategy {}.",
                env!("CARGO_PKG_VERSION"),
                bot.game,
                bot.strategy_name()
            ),
            Topic::Play => self.invited(agent, lobby, from),
        };
        Some(line(kind, (kind == "private").then_some(from), &text))
    }

    fn may_answer(&mut self, name: &str) -> bool {
        self.answers.retain(|_, allowance| !allowance.is_whole());
        if self.answers.len() >= MOST_PLAYERS && !self.answers.contains_key(name) {
            return false;
        }
        let own = self.answers.entry(name.to_owned()).or_insert(Allowance::new(ANSWER_RATE));
        own.spend(1) && self.speech.spend(1)
    }

    fn invited(&mut self, agent: &Agent, lobby: &Lobby, from: &str) -> String {
        let has_open_seat = lobby.seats().any(|seat| *seat == Occupant::Open);
        let is_promised =
            self.inviter().is_some_and(|it| it != from) || agent.shared.board.is_guest(&agent.bot);
        match (lobby.table, &agent.bot.plan) {
            (Some(id), _) if has_open_seat && !agent.is_in_game() => {
                format!("I sit at table {id}, and it has a free seat.")
            }
            (Some(id), _) => format!("I am busy at table {id}."),
            (None, Plan::Host(_)) => "I am about to open a table of my own.".to_owned(),
            (None, _) if is_promised => "I am promised to another table.".to_owned(),
            (None, _) => {
                self.invitation = Some((from.to_owned(), Instant::now() + INVITATION_TIME));
                format!("Gladly, {from}. I come when you sit at a new table with a free seat.")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_to_the_bot_are_topics() {
        let heard = |text| topic(text, "ada", false);
        assert_eq!(heard("Ada, who are you?"), Some(Topic::Who));
        assert_eq!(heard(" @ada  come and play"), Some(Topic::Play));
        assert_eq!(heard("ada: !help"), Some(Topic::Help));
        for text in ["help", "adam: help", "ada, nice play", "I told ada: help", "ada", ""] {
            assert_eq!(heard(text), None, "{text}");
        }
        assert_eq!(topic("hello?", "ada", true), Some(Topic::Help));
    }
}
