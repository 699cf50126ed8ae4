//! What the daemon knows of all its bots: for each other, for the state file and for the operator.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use ggzbot_core::Verdict;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use tokio::sync::Notify;

use super::config::{Bot, Plan};
use super::event::{Event, EventKind};
use super::seat_claim::{SeatClaim, SeatClaims};
use crate::lock::lock;

/// The length of each list of recent things, and of a text in one.
const RECENT: usize = 20;
const LONGEST_TEXT: usize = 300;
/// Within this time all bots of a room have heard a line.
const ECHO_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Activity {
    #[default]
    Connecting,
    Waiting,
    Seated,
    Playing,
    /// Its games are played, or the daemon is stopping.
    Done,
    Failed,
}

impl Activity {
    pub(super) const ALL: [Self; 6] =
        [Self::Connecting, Self::Waiting, Self::Seated, Self::Playing, Self::Done, Self::Failed];

    pub(super) fn name(self) -> &'static str {
        ["connecting", "waiting", "seated", "playing", "done", "failed"][self as usize]
    }

    pub(super) fn is_online(self) -> bool {
        matches!(self, Self::Waiting | Self::Seated | Self::Playing)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub abandoned: u64,
    pub refused: u64,
    pub fallbacks: u64,
    pub disagreements: u64,
    pub retries: u64,
    pub returns: u64,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub bot: Arc<Bot>,
    pub activity: Activity,
    pub seat_claim: Option<SeatClaim>,
    pub counts: Counts,
    pub demand: Demand,
}

/// What a host sees of the need for further tables. One without a table is about to open one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Demand {
    /// Whether its table has no seat for a newcomer.
    pub is_full: bool,
    /// Whether its table has a person or a game.
    pub is_in_use: bool,
    /// Whether a person in the room has no table.
    pub has_waiting_person: bool,
}

#[derive(Clone)]
pub(super) struct Line {
    pub time: SystemTime,
    pub who: String,
    pub text: String,
}

/// The newest first.
#[derive(Clone, Default)]
pub(super) struct Recent(pub VecDeque<Line>);

impl Recent {
    fn add(&mut self, who: &str, text: &str) {
        let [who, text] = [who, text].map(|whole| whole.chars().take(LONGEST_TEXT).collect());
        self.0.truncate(RECENT - 1);
        self.0.push_front(Line { time: SystemTime::now(), who, text });
    }
}

#[derive(Clone, Default)]
pub(super) struct Notes {
    /// By name in lower case.
    pub bots: BTreeMap<String, Entry>,
    /// The names of the bots that have been removed, in lower case.
    former: BTreeSet<String>,
    pub results: Recent,
    pub errors: Recent,
    pub chat: Recent,
    pub is_stopping: bool,
    is_closed: bool,
}

pub(crate) struct StatusBoard {
    notes: Mutex<Notes>,
    seat_claims_changed: Notify,
    /// From a request to our answer, in seconds, without the pace.
    pub(super) decisions: Histogram,
}

pub(super) fn key(name: &str) -> String {
    name.to_ascii_lowercase()
}

impl StatusBoard {
    pub(crate) fn new() -> Arc<Self> {
        let decisions = Histogram::new(exponential_buckets(0.001, 4.0, 8));
        Arc::new(Self { notes: Mutex::default(), seat_claims_changed: Notify::new(), decisions })
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Notes> {
        lock(&self.notes)
    }

    /// Whether any bot is in its room, and a line that says how many are.
    pub(crate) fn health(&self) -> (bool, String) {
        let notes = self.lock();
        let online = notes.bots.values().filter(|entry| entry.activity.is_online()).count();
        (online > 0, format!("{online} of {} bots online", notes.bots.len()))
    }

    /// A bot that replaces another of its name keeps the counts.
    pub(super) fn enter(&self, bot: Arc<Bot>, seat_claim: Option<SeatClaim>) {
        let (key, mut notes) = (key(&bot.name), self.lock());
        let counts = notes.bots.get(&key).map(|entry| entry.counts).unwrap_or_default();
        let (activity, demand) = Default::default();
        notes.bots.insert(key, Entry { bot, activity, seat_claim, counts, demand });
        self.seat_claims_changed.notify_one();
    }

    pub(super) fn remove(&self, name: &str) {
        let mut notes = self.lock();
        notes.bots.remove(&key(name));
        notes.former.insert(key(name));
        self.seat_claims_changed.notify_one();
    }

    pub(super) fn has_host(&self, name: &str) -> bool {
        let is_host = |entry: &Entry| matches!(entry.bot.plan, Plan::Host(_));
        self.lock().bots.get(&key(name)).is_some_and(is_host)
    }

    pub(super) fn has_bot(&self, name: &str) -> bool {
        self.lock().bots.contains_key(&key(name))
    }

    /// A server may go on showing a bot for a while after it has gone.
    pub(super) fn has_had_bot(&self, name: &str) -> bool {
        self.has_bot(name) || self.lock().former.contains(&key(name))
    }

    /// Whether this is one of our bots, and one that talks.
    pub(super) fn chats(&self, name: &str) -> bool {
        self.lock().bots.get(&key(name)).is_some_and(|entry| entry.bot.chats)
    }

    pub(super) fn demand(&self, name: &str) -> Demand {
        self.lock().bots.get(&key(name)).map(|entry| entry.demand).unwrap_or_default()
    }

    pub(super) fn set_demand(&self, name: &str, demand: Demand) {
        self.lock().bots.entry(key(name)).and_modify(|entry| entry.demand = demand);
    }

    /// Whether one of our hosts keeps a seat for this bot.
    pub(super) fn is_guest(&self, bot: &Bot) -> bool {
        self.lock().bots.values().any(|entry| entry.bot.invites(bot))
    }

    /// Whether one of our bots is on its way back to a seat at the table of `claim`.
    pub(super) fn expects(&self, claim: &SeatClaim, seat: u32) -> bool {
        let is_there = |own: &SeatClaim| {
            (own.seat, &own.room, &own.description) == (seat, &claim.room, &claim.description)
                && own.table.is_none_or(|id| Some(id) == claim.table)
        };
        let is_alive =
            |entry: &&Entry| !matches!(entry.activity, Activity::Done | Activity::Failed);
        self.lock().bots.values().filter(is_alive).flat_map(|entry| &entry.seat_claim).any(is_there)
    }

    pub(super) fn seat_claim(&self, name: &str) -> Option<SeatClaim> {
        self.lock().bots.get(&key(name))?.seat_claim.clone()
    }

    pub(super) fn set_seat_claim(&self, name: &str, claim: Option<SeatClaim>) {
        let bots = &mut self.lock().bots;
        if let Some(entry) = bots.get_mut(&key(name)).filter(|entry| entry.seat_claim != claim) {
            entry.seat_claim = claim;
            self.seat_claims_changed.notify_one();
        }
    }

    pub(crate) fn has_unfinished_game(&self) -> bool {
        self.seat_claims().values().any(|seat_claim| seat_claim.in_game)
    }

    pub(super) fn seat_claims(&self) -> SeatClaims {
        let claim =
            |(key, entry): (&String, &Entry)| Some((key.clone(), entry.seat_claim.clone()?));
        self.lock().bots.iter().filter_map(claim).collect()
    }

    /// False once they will not change again.
    pub(super) async fn seat_claims_changed(&self) -> bool {
        self.seat_claims_changed.notified().await;
        !self.lock().is_closed
    }

    pub(super) fn close(&self) {
        self.lock().is_closed = true;
        self.seat_claims_changed.notify_one();
    }

    pub(super) fn set_activity(&self, name: &str, activity: Activity) {
        self.lock().bots.entry(key(name)).and_modify(|entry| entry.activity = activity);
    }

    pub(crate) fn note_error(&self, who: &str, text: &str) {
        self.lock().errors.add(who, text);
    }

    /// The reason for a refusal, a fallback or a disagreement may name cards, and is left out.
    pub(super) fn note(&self, Event { kind, bot, game }: &Event) {
        let notes = &mut *self.lock();
        let Some(Entry { activity, counts, .. }) = notes.bots.get_mut(&key(bot)) else { return };
        let mut note = |count: &mut u64, text: &str| {
            *count += 1;
            notes.errors.add(bot, text);
        };
        match kind {
            EventKind::Connected { .. } | EventKind::Left { .. } => *activity = Activity::Waiting,
            EventKind::Seated { .. } => *activity = Activity::Seated,
            EventKind::Vacated { .. } | EventKind::Notice { .. } => {}
            EventKind::GameAbandoned { .. } => {
                counts.abandoned += 1;
                notes.results.add(bot, &format!("a game of {game} was abandoned"));
            }
            EventKind::Returned { .. } => counts.returns += 1,
            EventKind::GameOver { result, points, .. } => {
                *match result {
                    Verdict::Win => &mut counts.wins,
                    Verdict::Loss => &mut counts.losses,
                    Verdict::Draw => &mut counts.draws,
                } += 1;
                *activity = Activity::Seated;
                notes.results.add(bot, &format!("{result} at {game}, with {points} points"));
            }
            // Every bot in a room hears the same line. Any other may be private, or tell of cards.
            EventKind::Chat { kind, from, text } => {
                let is_known = |line: &Line| {
                    (line.who == *from && line.text.chars().eq(text.chars().take(LONGEST_TEXT)))
                        && line.time.elapsed().is_ok_and(|age| age < ECHO_TIME)
                };
                if kind == "normal" && !notes.chat.0.iter().any(is_known) {
                    notes.chat.add(from, text);
                }
            }
            EventKind::Refused { .. } => note(&mut counts.refused, "the server refused an action"),
            EventKind::Fallback { .. } => note(&mut counts.fallbacks, "made a fallback move"),
            EventKind::Disagreement { .. } => {
                note(&mut counts.disagreements, "the server and our rules differ");
            }
            EventKind::Retrying { reason, .. } => note(&mut counts.retries, reason),
            EventKind::Failed { reason } => {
                *activity = Activity::Failed;
                notes.errors.add(bot, &format!("has given up: {reason}"));
            }
        }
    }
}
