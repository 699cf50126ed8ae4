//! `forest`: the note's fair game forest. Any other seat may play any card that is unseen.
//!
//! The note gives no evaluation. A leaf here is worth the eyes of the seat's side less the others'.
//! The seat chooses its best card, and another's cards count by their chance in a random hand.

use std::time::Instant;

use ggzbot_core::clock::is_past;
use ggzbot_core::{BySeat, Seat};

use super::player::{Method, Turn};
use crate::SEATS;
use crate::pile::{Pile, SPOTS, Spot, spots};
use crate::play::Sight;
use crate::trail::Trail;

#[derive(Clone)]
pub(super) struct Forest {
    pub depth: u8,
    /// 0 for no limit.
    pub leaves: u64,
}

/// At most so many leaves has the forest of so many tricks.
fn size(sight: &Sight<'_>, tricks: u8) -> f64 {
    let (mut unseen, mut leaves) = (sight.unseen.len(), 1.0);
    for trick in 0..tricks {
        leaves *= f64::from(match trick {
            0 => sight.choices().count_ones(),
            _ => sight.hand.len() - u32::from(trick),
        });
        for _ in (if trick == 0 { sight.trail.trick.len } else { 0 })..SEATS as u8 - 1 {
            leaves *= f64::from(unseen.min(sight.unseen.kinds().count_ones()));
            unseen = unseen.saturating_sub(1);
        }
    }
    leaves
}

struct Walk {
    seat: Seat,
    /// What an eye in each seat's tricks is worth.
    weights: BySeat<f64, SEATS>,
    /// The number of complete tricks at a leaf.
    horizon: u8,
    deadline: Option<Instant>,
    is_late: bool,
}

impl Walk {
    fn after(&mut self, mut trail: Trail, hand: Pile, spot: Spot) -> f64 {
        let hand = if trail.turn == self.seat { hand - Pile::one(spot) } else { hand };
        let pot = trail.trick.eyes + trail.order.eyes(spot);
        trail.advance(spot);
        if trail.trick.len > 0 {
            return self.value(&trail, hand);
        }
        let gain = f64::from(pot) * self.weights[trail.turn];
        if trail.done >= self.horizon {
            return gain;
        }
        self.is_late = self.is_late || is_past(self.deadline);
        if self.is_late { gain } else { gain + self.value(&trail, hand) }
    }

    fn value(&mut self, trail: &Trail, hand: Pile) -> f64 {
        if trail.turn == self.seat {
            let values = spots(trail.legal(hand)).map(|spot| self.after(*trail, hand, spot));
            return values.fold(f64::MIN, f64::max);
        }
        let unseen = trail.live - hand;
        // Earlier branches may have given this seat's possible cards to others.
        let possible = Some(unseen.within(!trail.lacks[trail.turn])).filter(|it| it.len() > 0);
        let possible = possible.unwrap_or(unseen);
        let (following, others) =
            (possible.within(trail.trick.suit), possible.within(!trail.trick.suit));
        let held = u32::from(trail.tricks_left()).min(possible.len());
        let misses = |drawn: u32| {
            f64::from(others.len().saturating_sub(drawn)) / f64::from(possible.len() - drawn)
        };
        let is_void: f64 = (0..held).map(misses).product();
        let mut sum = 0.0;
        for (cards, chance) in [(following, 1.0 - is_void), (others, is_void)] {
            for spot in spots(if chance > 0.0 { cards.kinds() } else { 0 }) {
                let share = chance * f64::from(cards.copies(spot)) / f64::from(cards.len());
                sum += share * self.after(*trail, hand, spot);
            }
        }
        sum
    }
}

impl Method for Forest {
    fn play(&self, turn: &mut Turn<'_>, sight: &Sight<'_>, cards: u32) -> Option<Spot> {
        let fits = |&tricks: &u8| self.leaves == 0 || size(sight, tricks) <= self.leaves as f64;
        let depth = (2..=self.depth.min(sight.trail.tricks_left())).rfind(fits).unwrap_or(1);
        let weights = BySeat::from_fn(|seat| f64::from(2.0 * sight.friendliness(seat) - 1.0));
        let (mut choice, deadline) = (None, turn.deadline);
        // With a deadline it deepens trick by trick, to have an answer at any time.
        for tricks in if deadline.is_some() { 1 } else { depth }..=depth {
            let horizon = sight.trail.done + tricks;
            let mut walk = Walk { seat: sight.seat, weights, horizon, deadline, is_late: false };
            let mut values = [0.0; SPOTS as usize];
            spots(cards)
                .for_each(|it| values[it as usize] = walk.after(*sight.trail, sight.hand, it));
            if walk.is_late {
                break;
            }
            let reason = format!("the expected lead in eyes, at a depth of {tricks}");
            choice = turn.rank(reason, (sight, cards), |spot| values[spot as usize]);
        }
        choice
    }
}
