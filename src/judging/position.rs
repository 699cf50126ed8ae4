//! One position: what its actions are worth, and what a player does in it.

use std::sync::Arc;

use ggzbot_core::analysis::{Analysis, Field, Patience, PositionError, PositionText, Query};
use ggzbot_core::presentation::Names;
use ggzbot_core::records::{AnyLog, GameLog, LogEntry};
use ggzbot_core::{Game, Seat, SeatSet, Seed};
use serde::Serialize;

use super::judge::{Judge, JudgeError, Result, Situation};
use super::verdict::{Candidate, candidates, rounded};
use ggzbot_core::analysis::Walk;

/// An analysis does this multiple of the work that a review spends on a choice.
const ANALYSIS_WORK: f64 = 5.0;

/// A game up to a choice.
pub(crate) struct TypedPosition {
    log: AnyLog,
    /// Who is to choose, if not the seat of the log.
    seat: Option<Seat>,
    played: Option<Field>,
    /// The right actions.
    best: Option<Field>,
}

impl TypedPosition {
    pub(super) fn read<G: Game>(
        analysis: &Analysis<G>,
        text: &str,
    ) -> Option<std::result::Result<Self, PositionError>> {
        let of =
            |log: GameLog<G>| Self { log: Arc::new(log), seat: None, played: None, best: None };
        let Some(typed) = PositionText::parse(text, analysis.vocabulary) else {
            return (analysis.read_plain)(text).map(|log| log.map(of));
        };
        Some(typed.and_then(|typed| {
            let log = (analysis.read)(&typed, &typed.rules::<G>()?)?;
            let [played, best] = ["played", "best"].map(|key| typed.field(key).cloned());
            Ok(Self { played, best, ..of(log) })
        }))
    }

    pub(crate) fn has_right_actions(&self) -> bool {
        self.best.is_some()
    }
}

/// What the actions of a position are worth.
#[derive(Debug, Serialize)]
pub(crate) struct Valuation {
    pub seat: Seat,
    #[serde(skip)]
    pub seat_name: &'static str,
    /// What is being played, and how it stands.
    #[serde(skip)]
    pub description: Vec<String>,
    pub best: String,
    pub value: f64,
    pub value_ci: [f64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played: Option<String>,
    /// What the exact values count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact_unit: Option<&'static str>,
    pub actions: Vec<Candidate>,
}

/// A player's choice in a position.
#[derive(Debug, Serialize)]
pub(crate) struct Trial {
    pub choice: String,
    /// The right actions, as far as the position names them.
    pub best: Vec<String>,
    pub is_right: bool,
}

/// The actions of a field, which must be legal.
fn actions<G: Game>(field: Option<&Field>, legal: &[G::Action]) -> Result<Vec<G::Action>> {
    let Some(field) = field else { return Ok(Vec::new()) };
    let read = |word: &str| {
        let action = word.parse().map_err(|error| field.error(error))?;
        if legal.contains(&action) {
            Ok(action)
        } else {
            Err(field.error(format!("{action} is not legal here")).into())
        }
    };
    field.words().map(read).collect()
}

impl<G: Game> Judge<G> {
    fn walk_to_end<'a>(&self, log: &'a AnyLog) -> Result<Walk<'a, G>> {
        let mut walk = self.walk(log)?;
        while walk.step().is_some() {}
        Ok(walk)
    }

    /// Unless the seat could act out of turn, everybody lets such chances go by.
    pub(super) fn position_at_end(
        &self,
        mut log: AnyLog,
        seat: Option<Seat>,
    ) -> Result<TypedPosition> {
        loop {
            let walk = self.walk_to_end(&log)?;
            let can_act = |&seat: &Seat| !G::legal_actions(walk.view(seat)).is_empty();
            let closing = (self.analysis.closing)(&walk.open);
            let any = || {
                walk.known
                    .iter()
                    .find(can_act)
                    .filter(|_| closing.is_none() || walk.known != SeatSet::all(G::SEATS))
            };
            if let seat @ Some(_) = seat.map_or_else(any, |seat| Some(seat).filter(can_act)) {
                return Ok(TypedPosition { log, seat, played: None, best: None });
            }
            let whole = log.downcast_ref::<GameLog<G>>().ok_or(JudgeError::OtherGame)?;
            let Some(event) = closing.filter(|_| whole.is_whole) else {
                return Err(PositionError::new(
                    match (seat, whole.outcome.is_some() || whole.is_whole) {
                        (Some(seat), _) => {
                            format!("seat {seat} is not to act where the record stops")
                        }
                        (None, true) => {
                            "the game is over, so it is one for `ggzbot review`".to_owned()
                        }
                        (None, false) => {
                            "the recorded seat is not to act where it stops".to_owned()
                        }
                    },
                )
                .into());
            };
            let mut longer = whole.clone();
            longer.entries.push(LogEntry::Event(SeatSet::all(G::SEATS), event));
            log = Arc::new(longer);
        }
    }

    pub(super) fn value_actions(
        &self,
        position: &TypedPosition,
        patience: Patience,
    ) -> Result<Valuation> {
        let walk = self.walk_to_end(&position.log)?;
        let seat = position.seat.unwrap_or(walk.own);
        let situation = Situation::of(&walk, seat);
        let legal = G::legal_actions(&situation.view);
        let played = actions::<G>(position.played.as_ref(), &legal)?;
        actions::<G>(position.best.as_ref(), &legal)?;
        let usual = self.query(&legal, played.first());
        let query = Query { covers_all: true, work: ANALYSIS_WORK * usual.work, ..usual };
        let (appraisal, open) = rayon::join(
            || self.appraise(&situation, &query, Seed::new(0)),
            || (self.analysis.solve)(&situation.open, patience),
        );
        let impossible = "no deal fits: the unseen cards cannot lie so that all this play is legal";
        let appraisal = appraisal?.ok_or_else(|| PositionError::new(impossible))?;
        let actions = candidates::<G>(&appraisal, open.as_ref());
        let names = Names(Seat::all(G::SEATS).map(|seat| format!("Seat {seat}")).collect());
        let scene = (self.presentation.scene)(&situation.view, &names);
        Ok(Valuation {
            seat,
            seat_name: self.analysis.vocabulary.seats.get(seat.index()).unwrap_or(&""),
            description: [scene.headline, scene.score]
                .into_iter()
                .filter(|line| !line.is_empty())
                .collect(),
            best: actions.first().map(|best| best.action.clone()).unwrap_or_default(),
            value: rounded(appraisal.value.mean),
            value_ci: appraisal.value.interval().map(rounded),
            played: played.first().map(ToString::to_string),
            exact_unit: open.map(|open| open.unit),
            actions,
        })
    }

    pub(super) fn ask_player(&self, position: &TypedPosition, number: u64) -> Result<Trial> {
        let walk = self.walk_to_end(&position.log)?;
        let seat = position.seat.unwrap_or(walk.own);
        let (view, legal) = (walk.view(seat), G::legal_actions(walk.view(seat)));
        let best = actions::<G>(position.best.as_ref(), &legal)?;
        let mut runner = self.player.runner(number, Seed::new(0));
        walk.notifications(seat).for_each(|told| runner.notify(told));
        let place =
            if legal.len() > 1 { runner.advise(view.clone(), legal.clone())(None)?.0 } else { 0 };
        let choice = legal.get(place);
        Ok(Trial {
            choice: choice.map(ToString::to_string).unwrap_or_default(),
            is_right: choice
                .is_some_and(|choice| best.iter().any(|right| G::are_alike(right, choice))),
            best: best.iter().map(ToString::to_string).collect(),
        })
    }
}
