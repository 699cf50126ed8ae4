//! When a seat announces its party's next step.

use ggzbot_core::Seat;

use crate::Action;
use crate::models::PolicyModel;
use crate::play::Play;

/// The policy announces less than the search does. Were leaving it to the policy the only other
/// choice, the search would announce at the first moment at which that pays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    Now,
    NextTurn,
    ByPolicy,
}

impl Timing {
    /// The position from which the policy plays on.
    pub(super) fn apply(self, policy: &PolicyModel, play: Play, seat: Seat, seed: u64) -> Play {
        let after = policy.answer_by(play, seat, self == Self::Now, seed);
        if self == Self::NextTurn { raise_at_next_turn(policy, after, seat, seed) } else { after }
    }

    pub(super) fn name(self, step: Action) -> String {
        match self {
            Self::Now => step.to_string(),
            Self::NextTurn => format!("{step} later"),
            Self::ByPolicy => Action::Decline.to_string(),
        }
    }
}

/// Plays on to the seat's turn, at which it announces the next step unless its party has by then.
pub(super) fn raise_at_next_turn(policy: &PolicyModel, play: Play, seat: Seat, seed: u64) -> Play {
    let level = |play: &Play| play.public.levels[play.party(seat) as usize];
    let mut after = policy.play_to_turn(play, seat, seed);
    if after.public.turn == seat && level(&after) == level(&play) && after.may_raise() {
        after.raise();
    }
    after
}
