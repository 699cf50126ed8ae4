//! One of our strategies, offered to another program over the bot protocol.

use std::time::{Duration, Instant};

use ggzbot_core::rules::{RuleMap, amend};
use ggzbot_core::{
    Ask, BotRng, Contradiction, Fault, Game, NotationError, Outcome, RuleError, Seat, Series,
    Strategy, Verdict, guard,
};
use ggzbot_formats::text::Escaped;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::exec::{MOST_CANDIDATES, VERSION};

/// Why the conversation cannot go on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum OfferError {
    #[error("it is no message of the bot protocol: {}", Escaped(&.0.to_string()))]
    Message(#[from] serde_json::Error),
    #[error("it asks for protocol {0}, and this is protocol {VERSION}")]
    Version(u64),
    #[error("`{0}` must come first")]
    Missing(&'static str),
    #[error("`{0}` does not fit the number of seats")]
    Seats(&'static str),
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Action(#[from] NotationError),
    #[error("an event does not fit the game: {0}")]
    Event(#[from] Contradiction),
    #[error(transparent)]
    Strategy(#[from] Fault),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message {
    Hello {
        protocol: u64,
        game: String,
    },
    Begin(Begin),
    Decide(Decide),
    End(End),
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
struct Begin {
    seat: Option<usize>,
    rules: Option<RuleMap>,
    view: Option<Value>,
}

#[derive(Deserialize)]
struct Decide {
    id: u64,
    #[serde(default)]
    events: Vec<Value>,
    legal: Vec<String>,
    deadline_ms: Option<u64>,
    timed: Option<bool>,
    #[serde(default)]
    seed: u64,
    stream: Option<BotRng>,
}

#[derive(Deserialize)]
struct End {
    finished: bool,
    #[serde(default)]
    events: Vec<Value>,
    points: Vec<i32>,
    results: Vec<Verdict>,
}

/// The game that a first line asks for, and the answer to it.
pub(crate) fn greet(line: &str) -> Result<(String, Value), OfferError> {
    match serde_json::from_str(line)? {
        Message::Hello { protocol: VERSION, game } => Ok((game, json!({ "protocol": VERSION }))),
        Message::Hello { protocol, .. } => Err(OfferError::Version(protocol)),
        _ => Err(OfferError::Missing("hello")),
    }
}

/// The bot's side of the conversation after `hello`, with the game's types hidden.
pub(crate) trait Responder {
    /// Carries out a line, and gives the answer if it takes one.
    fn respond(&mut self, line: &str) -> Result<Option<Value>, OfferError>;
}

pub(crate) struct OfferedStrategy<G: Game> {
    series: Series<G>,
    move_time: Option<Duration>,
    games: u64,
    running: Option<RunningGame<G>>,
}

impl<G: Game> OfferedStrategy<G> {
    pub(crate) fn new(series: Series<G>, move_time: Option<Duration>) -> Self {
        Self { series, move_time, games: 0, running: None }
    }

    fn begin(&mut self, Begin { seat, rules, view }: Begin) -> Result<(), OfferError> {
        let view = match (seat, view) {
            (None, Some(view)) => serde_json::from_value(view)?,
            _ => {
                let seat = seat.and_then(|seat| Seat::all(G::SEATS).nth(seat));
                let rules = amend::<G>(G::Rules::default(), &rules.unwrap_or_default())?;
                G::sit(&rules, seat.ok_or(OfferError::Seats("seat"))?)
            }
        };
        self.games += 1;
        let mut running = RunningGame { strategy: (self.series)(self.games), view, stream: None };
        running.notify(|strategy, view| strategy.begin(view))?;
        self.running = Some(running);
        Ok(())
    }
}

impl<G: Game> Responder for OfferedStrategy<G> {
    fn respond(&mut self, line: &str) -> Result<Option<Value>, OfferError> {
        let not_begun = OfferError::Missing("begin");
        match serde_json::from_str(line)? {
            Message::Begin(begin) => self.begin(begin).map(|()| None),
            Message::Decide(decide) => {
                self.running.as_mut().ok_or(not_begun)?.decide(decide, self.move_time).map(Some)
            }
            Message::End(end) => self.running.take().ok_or(not_begun)?.end(end).map(|()| None),
            Message::Hello { .. } | Message::Unknown => Ok(None),
        }
    }
}

struct RunningGame<G: Game> {
    strategy: Box<dyn Strategy<G>>,
    view: G::View,
    /// The random stream that the strategy would have in the other program's own process.
    stream: Option<BotRng>,
}

impl<G: Game> RunningGame<G> {
    fn notify(&mut self, call: impl FnOnce(&mut dyn Strategy<G>, &G::View)) -> Result<(), Fault> {
        guard(|| {
            call(self.strategy.as_mut(), &self.view);
            Ok(())
        })
    }

    fn observe(&mut self, events: Vec<Value>) -> Result<(), OfferError> {
        for event in events {
            let event = read_event(event)?;
            G::observe(&mut self.view, &event)?;
            self.notify(|strategy, _| strategy.observe(&event))?;
        }
        Ok(())
    }

    fn decide(&mut self, decide: Decide, move_time: Option<Duration>) -> Result<Value, OfferError> {
        let given = decide.deadline_ms.filter(|_| decide.timed != Some(false));
        let time = given.map(Duration::from_millis).into_iter().chain(move_time).min();
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        self.observe(decide.events)?;
        let legal: Vec<G::Action> =
            decide.legal.iter().map(|text| text.parse()).collect::<Result<_, _>>()?;
        self.stream = decide.stream.or(self.stream.take());
        let mut seeded = BotRng::seeded(decide.seed);
        let (ask, rng) = (Ask::new(&legal, deadline), self.stream.as_mut().unwrap_or(&mut seeded));
        let (action, explanation) =
            guard(|| Ok((self.strategy.decide(&self.view, &ask, rng)?, self.strategy.explain())))?;
        let mut answer = json!({ "id": decide.id, "action": action.to_string() });
        if let Some(mut explanation) = explanation {
            explanation.candidates.retain(|(_, value)| value.is_finite());
            explanation.candidates.truncate(MOST_CANDIDATES);
            answer["reason"] = explanation.reason.into();
            answer["candidates"] = json!(explanation.candidates);
        }
        Ok(answer)
    }

    fn end(mut self, End { finished, events, points, results }: End) -> Result<(), OfferError> {
        if points.len() != G::SEATS || results.len() != G::SEATS {
            return Err(OfferError::Seats("end"));
        }
        self.observe(events)?;
        if finished {
            let outcome =
                Outcome::new(G::SEATS, |seat| (points[seat.index()], results[seat.index()]));
            self.notify(|strategy, _| strategy.end(&outcome))?;
        }
        Ok(())
    }
}

/// The protocol writes `cards` as a list, also where an event's serde form has one string.
fn read_event<E: DeserializeOwned>(mut event: Value) -> Result<E, serde_json::Error> {
    E::deserialize(&event).or_else(|error| {
        let cards = event.get_mut("cards").ok_or(error)?;
        *cards = Vec::<String>::deserialize(&*cards)?.join(" ").into();
        E::deserialize(&event)
    })
}
