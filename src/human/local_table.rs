//! A person against strategies, game after game, with no server.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard};

use ggzbot_core::presentation::{Names, Presentation};
use ggzbot_core::rules::{RuleMap, to_map};
use ggzbot_core::runner::{Notification, StrategyRunner};
use ggzbot_core::{
    DealSource, Fault, Game, Next, RESIGN, Recipe, Referee, RefereeError, Seat, SeatSet, Seed,
};
use ggzbot_formats::text::Escaped;
use serde::{Deserialize, Serialize};

use super::seat::{HumanSeat, Update, await_reply, sink_into};
use crate::lock::lock;

/// What a saved game calls the person's seat.
pub(crate) const PERSON: &str = "person";

/// A game so far, as it is saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedGame {
    /// From 1. With the seed it decides the deals.
    pub number: u64,
    pub players: Vec<String>,
    pub actions: Vec<String>,
}

impl SavedGame {
    pub(crate) fn deals(&self, seed: Seed) -> DealSource {
        DealSource::new(seed.derive("deals", self.number))
    }
}

/// The games of one session, which another thread may save at any time.
#[derive(Clone, Default)]
pub(crate) struct SavedGames(Arc<Mutex<Vec<SavedGame>>>);

impl SavedGames {
    pub(crate) fn games(&self) -> MutexGuard<'_, Vec<SavedGame>> {
        lock(&self.0)
    }
}

pub(crate) struct LocalSession {
    pub seed: Seed,
    /// The person's seat in the first game. The deal then goes round.
    pub seat: Seat,
    pub updates: Sender<Update>,
    pub saved: SavedGames,
}

/// A table for a person, with the game's types hidden.
pub(crate) trait LocalTable: Send {
    /// Every rule, defaults included.
    fn rules(&self) -> RuleMap;
    /// Returns when the person has left.
    fn host(&self, session: &LocalSession);
}

pub(crate) struct LocalGame<G: Game> {
    pub presentation: &'static Presentation<G>,
    pub rules: G::Rules,
    pub adviser: Recipe<G>,
    /// One for each seat after the person's.
    pub others: Vec<Recipe<G>>,
    pub fallback: Option<Recipe<G>>,
}

/// The players' names in their order, from the person's.
pub(crate) fn compass(seats: usize) -> &'static [&'static str] {
    match seats {
        2 => &["South", "North"],
        3 => &["South", "West", "East"],
        _ => &["South", "West", "North", "East"],
    }
}

impl<G: Game> LocalTable for LocalGame<G> {
    fn rules(&self) -> RuleMap {
        to_map::<G>(&self.rules)
    }

    fn host(&self, session: &LocalSession) {
        let LocalSession { seed, updates, .. } = session;
        let runner = |(steps, recipe): (u64, &Recipe<G>)| {
            StrategyRunner::new(recipe.clone(), seed.derive("seat", steps))
                .backed_by(self.fallback.clone())
        };
        let (adviser, hints) = (self.adviser.clone(), seed.derive("hints", 0));
        let human = HumanSeat::new(self.presentation, adviser, hints, sink_into(updates.clone()));
        let runners = (1..).zip(&self.others).map(runner).collect();
        let mut table = Table { game: self, human, runners, seat: session.seat };
        for number in 1.. {
            match table.play(number, session) {
                Ok(Some(())) => table.seat = table.seat.after(G::SEATS - 1, G::SEATS),
                Ok(None) => return,
                Err(error) => return table.human.send(Update::Failed(error.to_string())),
            }
        }
    }
}

struct Table<'a, G: Game> {
    game: &'a LocalGame<G>,
    human: HumanSeat<G>,
    runners: Vec<StrategyRunner<G>>,
    seat: Seat,
}

impl<G: Game> Table<'_, G> {
    /// The place of a seat's strategy among the others; `None` for the person's.
    fn other(&self, seat: Seat) -> Option<usize> {
        seat.counted_from(self.seat, G::SEATS).index().checked_sub(1)
    }

    fn notify(&mut self, seats: SeatSet, notification: impl Fn(Seat) -> Notification<G>) {
        for seat in Seat::all(G::SEATS).filter(|&seat| seats.contains(seat)) {
            if let Some(other) = self.other(seat) {
                self.runners[other].notify(notification(seat));
            }
        }
    }

    /// `None` once the person has left.
    fn play(&mut self, number: u64, session: &LocalSession) -> Result<Option<()>, RefereeError> {
        let (LocalGame { rules, others, .. }, everyone) = (self.game, SeatSet::all(G::SEATS));
        let recipe = |seat| self.other(seat).map(|other| &others[other]);
        let player = |seat| recipe(seat).map_or(PERSON, |recipe| &recipe.full_name).to_owned();
        let players = Seat::all(G::SEATS).map(player).collect();
        let saved = SavedGame { number, players, actions: Vec::new() };
        let sees_all = |&seat: &Seat| recipe(seat).is_some_and(|recipe| recipe.sees_all_hands);
        let all_seeing = everyone.iter().filter(sees_all).collect();
        let name =
            |seat: Seat| compass(G::SEATS).get(seat.counted_from(self.seat, G::SEATS).index());
        self.human.names =
            Names(everyone.iter().map_while(name).map(|&name| name.to_owned()).collect());

        let (mut view, mut events) = (G::sit(rules, self.seat), Vec::new());
        self.human.begin(view.clone());
        self.notify(everyone, |seat| Notification::Begin(G::sit(rules, seat)));
        let mut keep = |seats, event: &G::Event| events.push((seats, event.clone()));
        let mut referee =
            Referee::<G>::start(rules, saved.deals(session.seed), all_seeing, &mut keep)?;
        session.saved.games().push(saved);
        let outcome = loop {
            for (seats, event) in std::mem::take(&mut events) {
                self.notify(seats, |_| Notification::Event(event.clone()));
                if seats.contains(self.seat) {
                    G::observe(&mut view, &event)?;
                    self.human.observe(event, &view);
                }
            }
            let seat = match referee.next() {
                Next::Over(outcome) => break outcome,
                next => next.seats().first().ok_or(RefereeError::Stuck)?,
            };
            let legal = referee.legal(seat);
            let mut keep = |seats, event: &G::Event| events.push((seats, event.clone()));
            let save = |text| session.saved.games().last_mut().map(|game| game.actions.push(text));
            let choice = match self.choose(seat, referee.view(seat), &legal) {
                None => return Ok(None),
                Some(Ok(choice)) => choice,
                Some(Err((Fault::Resigned, _))) if referee.resign(seat, &mut keep).is_ok() => {
                    save(RESIGN.to_owned());
                    continue;
                }
                Some(Err((fault, fallback))) => {
                    let (name, fault) = (self.human.names.of(seat), Escaped(fault));
                    self.human.send(Update::Note(format!("A stand-in moves for {name}: {fault}")));
                    fallback
                }
            };
            let action = legal.into_iter().nth(choice).ok_or(RefereeError::Stuck)?;
            save(action.to_string());
            referee.apply(seat, action, &mut keep)?;
        };
        self.notify(everyone, |_| Notification::End(outcome));
        self.runners.iter().for_each(|runner| _ = runner.catch_up()(None));
        let finish = self.human.finish(self.seat, &outcome);
        Ok(await_reply(|reply| self.human.send(Update::Over(finish, reply))).map(drop))
    }

    /// A place in `legal`, or a fault with the place that may stand in for it.
    fn choose(
        &mut self,
        seat: Seat,
        view: &G::View,
        legal: &[G::Action],
    ) -> Option<Result<usize, (Fault, usize)>> {
        match self.other(seat) {
            None if HumanSeat::<G>::is_idle(legal) => Some(Ok(0)),
            None => await_reply(|reply| self.human.ask(Some(view), legal, reply)).map(Ok),
            Some(_) if legal.len() <= 1 => Some(Ok(0)),
            Some(other) => {
                let question = self.runners[other].ask(Some(view.clone()), legal.to_vec());
                Some((question.think)(None).map_err(|fault| (fault, (question.fallback)())))
            }
        }
    }
}
