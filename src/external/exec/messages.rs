//! The lines of the bot protocol.

use std::fmt;
use std::time::Duration;

use ggzbot_core::presentation::{fields, outline_events};
use ggzbot_core::{BotRng, Explanation, Game, NotationError, Outcome, Seat, Verdict};
use ggzbot_formats::text::{join, to_json};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Violation;

pub(crate) const VERSION: u64 = 1;
const LONGEST_REASON: usize = 500;
pub(crate) const MOST_CANDIDATES: usize = 100;
/// How many legal actions the message about an illegal one lists.
const LEGAL_SHOWN: usize = 14;

pub(super) fn begin(seat: Seat, rules: &impl Serialize) -> String {
    to_json(&fields! { r#type: "begin", seat: seat, rules: rules })
}

/// For a game that does not say where a view keeps its seat and rules.
pub(super) fn begin_with_view(view: &impl Serialize) -> String {
    to_json(&fields! { r#type: "begin", seat: (), rules: (), view: view })
}

/// What `decide` tells a bot.
pub(super) struct Question<'a, G: Game> {
    pub id: u64,
    pub events: &'a [G::Event],
    /// As JSON.
    pub view: &'a str,
    pub legal: &'a [G::Action],
    pub time: Duration,
    pub is_timed: bool,
    pub seed: u32,
    pub stream: Option<BotRng>,
}

impl<G: Game> fmt::Display for Question<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, view, is_timed, seed, .. } = self;
        let (events, legal) = (to_json(&outline_events(self.events)), to_json(&self.legal));
        let time = self.time.as_millis();
        write!(f, r#"{{"type":"decide","id":{id},"events":{events},"view":{view}"#)?;
        write!(f, r#","legal":{legal},"deadline_ms":{time},"timed":{is_timed},"seed":{seed}"#)?;
        match &self.stream {
            Some(stream) => write!(f, r#","stream":{}}}"#, to_json(stream)),
            None => f.write_str("}"),
        }
    }
}

/// A game that was not played out is told as a draw with no points.
pub(super) fn end(events: &[impl Serialize], outcome: Option<&Outcome>, seats: usize) -> String {
    let finished = outcome.is_some();
    let outcome = outcome.copied().unwrap_or_else(|| Outcome::new(seats, |_| (0, Verdict::Draw)));
    to_json(&fields! {
        r#type: "end",
        finished: finished,
        events: outline_events(events),
        points: Seat::all(seats).map(|seat| outcome.points(seat)).collect::<Vec<_>>(),
        results: Seat::all(seats).map(|seat| outcome.verdict(seat)).collect::<Vec<_>>(),
    })
}

pub(super) fn hello(game: &str) -> String {
    format!(r#"{{"type":"hello","protocol":{VERSION},"game":{}}}"#, json!(game))
}

fn object<T: DeserializeOwned>(line: &str, form: &'static str) -> Result<T, Violation> {
    let value: Value =
        serde_json::from_str(line).map_err(|_| Violation::NotJson(line.to_owned()))?;
    let malformed = |cause: String| Violation::Malformed { line: line.to_owned(), cause, form };
    if !value.is_object() {
        return Err(malformed("it is no object".to_owned()));
    }
    serde_json::from_value(value).map_err(|error| malformed(error.to_string()))
}

/// Checks the answer to [`hello`].
pub(super) fn read_greeting(line: &str, game: &str) -> Result<(), Violation> {
    #[derive(Deserialize)]
    struct Greeting {
        protocol: u64,
        games: Option<Vec<String>>,
    }
    let Greeting { protocol, games } = object(line, r#"{"protocol":1}"#)?;
    match games {
        _ if protocol != VERSION => Err(Violation::Version { theirs: protocol, ours: VERSION }),
        Some(games) if !games.iter().any(|name| name.eq_ignore_ascii_case(game)) => {
            Err(Violation::OtherGames(join(games, ", ")))
        }
        _ => Ok(()),
    }
}

#[derive(Deserialize)]
pub(super) struct Answer {
    id: u64,
    action: Value,
    reason: Option<String>,
    candidates: Option<Vec<(String, f64)>>,
}

impl Answer {
    pub(super) fn read(line: &str, wanted: u64) -> Result<Self, Violation> {
        let answer: Self = object(line, r#"{"id":ID,"action":"ACTION"}"#)?;
        let given = answer.id;
        (given == wanted).then_some(answer).ok_or(Violation::OtherQuestion { given, wanted })
    }

    pub(super) fn action<A>(&self, legal: &[A]) -> Result<A, Violation>
    where
        A: PartialEq + fmt::Display + std::str::FromStr<Err = NotationError>,
    {
        // A bid may come as a number.
        let text = self.action.as_str().map_or_else(|| self.action.to_string(), str::to_owned);
        text.parse().ok().filter(|action| legal.contains(action)).ok_or_else(|| {
            let more = if legal.len() > LEGAL_SHOWN { " ..." } else { "" };
            let legal = join(legal.iter().take(LEGAL_SHOWN), " ") + more;
            Violation::Illegal { text, legal }
        })
    }

    pub(super) fn explanation(self) -> Option<Explanation> {
        let mut candidates = self.candidates.unwrap_or_default();
        candidates.truncate(MOST_CANDIDATES);
        let reason: String = self.reason.unwrap_or_default().chars().take(LONGEST_REASON).collect();
        (!reason.is_empty() || !candidates.is_empty()).then(|| Explanation::new(reason, candidates))
    }
}

#[cfg(any(test, fuzzing))]
pub(crate) fn is_message(line: &str) -> bool {
    let answer = Answer::read(line, 1).map(Answer::explanation).map(drop);
    answer.or(read_greeting(line, "skat")).map_err(|violation| violation.to_string()).is_ok()
}
