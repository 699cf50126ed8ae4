//! A game in progress and a seat's view of it, with their types.

use std::sync::{Arc, OnceLock};

use ggzbot::game::environment::{Knowledge, Piles};
use ggzbot::game::{Audience, DealSource, Game, Next, Outcome, Seat, SeatSet, Seed, Strategy};
use pyo3::PyResult;
use serde::{Deserialize, Serialize};

use crate::convert::{failed, invalid, some_of};
use crate::parts::Shipped;

/// A game that takes more actions is taken to be endless.
pub(crate) const MOST_ACTIONS: usize = 500_000;

/// How a state began. With its actions, this is all that a pickle holds.
#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
pub(crate) enum Start<G: Game> {
    Dealt { rules: G::Rules, seed: u64, deal: Option<Vec<Vec<String>>> },
    Sampled { known: Arc<Told<G>>, piles: Piles, seed: u64 },
}

/// All that a seat has been told.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Told<G: Game> {
    pub rules: G::Rules,
    pub seat: Seat,
    pub events: Vec<G::Event>,
}

impl<G: Game> Told<G> {
    pub(crate) fn view(&self) -> PyResult<G::View> {
        let mut view = G::sit(&self.rules, self.seat);
        self.events.iter().try_for_each(|event| G::observe(&mut view, event)).map_err(invalid)?;
        Ok(view)
    }
}

type Log<G> = Vec<(SeatSet, <G as Game>::Event)>;

impl<G: Shipped> Start<G> {
    pub(crate) fn rules(&self) -> &G::Rules {
        match self {
            Self::Dealt { rules, .. } => rules,
            Self::Sampled { known, .. } => &known.rules,
        }
    }

    /// In a sampled state, the other seats come in as if they had missed its beginning.
    fn state(&self, log: &mut Log<G>) -> PyResult<G::State> {
        match self {
            Self::Dealt { rules, seed, deal } => {
                let given =
                    |deal: &Vec<_>| G::ENVIRONMENT.states.deals(rules, Seed::new(*seed), deal);
                let deals = deal.as_ref().map_or(Ok(DealSource::new(Seed::new(*seed))), given);
                let out = &mut |seats, event: &G::Event| log.push((seats, event.clone()));
                Ok(G::start(rules, deals.map_err(invalid)?, out))
            }
            Self::Sampled { known, piles, seed } => {
                let knowledge = Knowledge { view: &known.view()?, events: &known.events };
                let state = (G::ENVIRONMENT.states.complete)(&knowledge, piles, Seed::new(*seed));
                log.extend(
                    known.events.iter().map(|event| (SeatSet::only(known.seat), event.clone())),
                );
                let others = known.seat.others(G::SEATS);
                log.extend(others.map(|seat| (SeatSet::only(seat), G::snapshot(&state, seat))));
                Ok(state)
            }
        }
    }
}

/// What has happened in a game. Events are seldom asked for, so they are made again when they are.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct History<G: Game> {
    pub start: Arc<Start<G>>,
    pub actions: Vec<G::Action>,
}

impl<G: Game> Clone for History<G> {
    fn clone(&self) -> Self {
        Self { start: self.start.clone(), actions: self.actions.clone() }
    }
}

impl<G: Shipped> History<G> {
    pub(crate) fn replay(&self) -> PyResult<(G::State, Log<G>)> {
        let mut log = Vec::new();
        let mut state = self.start.state(&mut log)?;
        for action in &self.actions {
            let seat =
                G::next(&state).seats().first().ok_or_else(|| invalid("the game is over"))?;
            let out = &mut |seats, event: &G::Event| log.push((seats, event.clone()));
            G::apply(&mut state, seat, action.clone(), out).map_err(invalid)?;
        }
        Ok((state, log))
    }
}

/// A game with all its secrets.
pub(crate) struct Position<G: Game> {
    pub state: G::State,
    pub history: History<G>,
}

impl<G: Game> Clone for Position<G> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), history: self.history.clone() }
    }
}

impl<G: Shipped> Position<G> {
    pub(crate) fn after(history: History<G>) -> PyResult<Self> {
        Ok(Self { state: history.replay()?.0, history })
    }

    pub(crate) fn turn(&self) -> Option<Seat> {
        G::next(&self.state).seats().first()
    }

    pub(crate) fn view(&self, seat: Seat) -> G::View {
        (G::ENVIRONMENT.states.view)(&self.state, seat)
    }

    pub(crate) fn legal(&self) -> Vec<G::Action> {
        self.turn().map(|seat| G::legal_actions(&self.view(seat))).unwrap_or_default()
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        if let Next::Over(outcome) = G::next(&self.state) { Some(outcome) } else { None }
    }

    /// Takes the action of the seat that is to act.
    pub(crate) fn apply(&mut self, action: G::Action, out: &mut impl Audience<G>) -> PyResult<()> {
        let seat = self.turn().ok_or_else(|| invalid("the game is over"))?;
        if self.history.actions.len() == MOST_ACTIONS {
            return Err(failed(format!("the game has not ended after {MOST_ACTIONS} actions")));
        }
        G::apply(&mut self.state, seat, action.clone(), out).map_err(|cause| {
            invalid(format!(
                "seat {seat} cannot choose {action}: {cause}. Legal are {}",
                some_of(&self.legal())
            ))
        })?;
        self.history.actions.push(action);
        Ok(())
    }

    pub(crate) fn knowledge(&self, seat: Seat) -> SeatKnowledge<G> {
        let history = Some(self.history.clone());
        SeatKnowledge { view: self.view(seat), history, told: OnceLock::new() }
    }
}

/// A seat's view, with the events that led to it.
pub(crate) struct SeatKnowledge<G: Game> {
    pub view: G::View,
    /// Gives the events once they are needed. Nothing else may read it, since it has every secret.
    history: Option<History<G>>,
    told: OnceLock<Arc<Told<G>>>,
}

impl<G: Shipped> SeatKnowledge<G> {
    pub(crate) fn of(view: G::View, told: Told<G>) -> Self {
        Self { view, history: None, told: Arc::new(told).into() }
    }

    pub(crate) fn seat(&self) -> Seat {
        (G::PRESENTATION.place)(&self.view).0
    }

    pub(crate) fn told(&self) -> &Arc<Told<G>> {
        self.told.get_or_init(|| {
            let (seat, rules) = (G::PRESENTATION.place)(&self.view);
            let rules =
                self.history.as_ref().map_or(rules, |history| history.start.rules()).clone();
            // The history has been played before, so it plays again.
            let log = self.history.iter().flat_map(History::replay).flat_map(|(_, log)| log);
            let events = log.filter(|(seats, _)| seats.contains(seat)).map(|(_, event)| event);
            Arc::new(Told { rules, seat, events: events.collect() })
        })
    }

    /// A fresh instance that has been told what the seat was.
    pub(crate) fn instruct(&self, mut strategy: Box<dyn Strategy<G>>) -> Box<dyn Strategy<G>> {
        let Told { rules, seat, events } = &**self.told();
        strategy.begin(&G::sit(rules, *seat));
        events.iter().for_each(|event| strategy.observe(event));
        strategy
    }
}
