//! The state on which rollouts run.

use ggzbot_core::Seat;

/// A deal with every card known, which plays on without checks or allocation.
///
/// Rollouts run inside [`cpu::tuned`](ggzbot_core::cpu::tuned), so the methods gain from
/// `#[inline(always)]`.
pub trait Simulator: Clone {
    /// What a seat does in a rollout, such as playing a card.
    type Move: Copy;
    /// What one seat knows. A policy sees nothing else, so rollouts do not cheat.
    type InfoSet<'a>
    where
        Self: 'a;

    /// The seat that chooses next, or `None` at the end. It may first carry out steps in which
    /// nobody has a choice.
    fn next_to_move(&mut self) -> Option<Seat>;

    /// The information set of the seat that is to move.
    fn info_set(&self, seat: Seat) -> Self::InfoSet<'_>;

    /// Makes a legal move of the seat that is to move.
    fn apply(&mut self, seat: Seat, chosen: Self::Move);

    /// What a finished deal is worth to a seat. Self-play learns to raise it.
    fn utility(&self, seat: Seat) -> f32;
}
