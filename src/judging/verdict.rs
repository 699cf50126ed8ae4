//! What is said of one choice.

use ggzbot_core::analysis::{Appraisal, Measured, OpenValues};
use ggzbot_core::{Game, Seat};
use serde::Serialize;

/// How bad a choice is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Grade {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Grade {
    /// The least loss of this grade, in a game with this least blunder.
    pub(crate) fn least_loss(self, blunder: f64) -> f64 {
        blunder
            * match self {
                Self::Inaccuracy => 0.16,
                Self::Mistake => 0.4,
                Self::Blunder => 1.0,
            }
    }

    /// The whole interval must lie above half the grade's loss, so that noise earns none.
    pub(super) fn of(loss: Measured, blunder: f64) -> Option<Self> {
        let fits = |grade: &Self| {
            let least = grade.least_loss(blunder);
            loss.mean >= least && loss.interval()[0] >= least / 2.0
        };
        [Self::Blunder, Self::Mistake, Self::Inaccuracy].into_iter().find(fits)
    }
}

/// To three decimals, and with no sign on a zero.
pub(super) fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}

/// One of the actions on offer.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Candidate {
    pub action: String,
    /// The lead that the seat can expect after it.
    pub value: f64,
    pub loss: f64,
    pub loss_ci: [f64; 2],
    /// What the seat's side ends with if all hands are open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<i32>,
}

/// The best comes first.
pub(super) fn candidates<G: Game>(
    appraisal: &Appraisal<G::Action>,
    open: Option<&OpenValues<G::Action>>,
) -> Vec<Candidate> {
    let candidate = |(action, loss): &(G::Action, Measured)| Candidate {
        action: action.to_string(),
        value: rounded(appraisal.value.mean - loss.mean),
        loss: rounded(loss.mean),
        loss_ci: loss.interval().map(|end| rounded(end.max(0.0))),
        exact: open
            .and_then(|open| open.values.iter().find(|(own, _)| own == action))
            .map(|found| found.1),
    };
    appraisal.losses.iter().map(candidate).collect()
}

/// What a solver says, which sees all hands.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct OpenVerdict {
    pub unit: &'static str,
    /// What the seat's side ends with after the action that was played.
    pub value: i32,
    pub loss: i32,
    /// The actions that lose nothing.
    pub best: Vec<String>,
}

impl OpenVerdict {
    pub(super) fn of<A: PartialEq + ToString>(open: &OpenValues<A>, played: &A) -> Option<Self> {
        let top = open.values.iter().map(|&(_, value)| value).max()?;
        let &(_, value) = open.values.iter().find(|(action, _)| action == played)?;
        let best = open.values.iter().filter(|&&(_, value)| value == top);
        let best = best.map(|(action, _)| action.to_string()).collect();
        Some(Self { unit: open.unit, value, loss: top - value, best })
    }
}

/// A real choice.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Decision {
    pub game: u64,
    pub decision: usize,
    pub seat: Seat,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    pub kind: &'static str,
    pub played: String,
    pub best: String,
    pub loss: f64,
    pub loss_ci: [f64; 2],
    pub grade: Option<Grade>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<OpenVerdict>,
    pub candidates: Vec<Candidate>,
}
