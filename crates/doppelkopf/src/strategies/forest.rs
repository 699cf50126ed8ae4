//! `forest`: the note's fair game forest. Any other seat may play any card that is unseen.
//!
//! The note gives no evaluation. A leaf here is worth the eyes of the seat's side less the others'.
//! The seat chooses its best card, and another's cards count by their chance in a random hand.

use std::time::Instant;

use ggzbot_core::clock::is_past;
use ggzbot_core::{BySeat, Seat};

use super::player::{Method, Turn};
use crate::SEATS;
use crate::pile::{CARD_IDS, CardId, Pile, card_ids};
use crate::play::InfoSet;
use crate::public_state::PublicState;

#[derive(Clone)]
pub(super) struct Forest {
    pub depth: u8,
    /// 0 for no limit.
    pub leaves: u64,
}

/// At most so many leaves has the forest of so many tricks.
fn size(info: &InfoSet<'_>, tricks: u8) -> f64 {
    let (mut unseen, mut leaves) = (info.unseen.len(), 1.0);
    for trick in 0..tricks {
        leaves *= f64::from(match trick {
            0 => info.choices().count_ones(),
            _ => info.hand.len() - u32::from(trick),
        });
        for _ in (if trick == 0 { info.public.trick.len } else { 0 })..SEATS as u8 - 1 {
            leaves *= f64::from(unseen.min(info.unseen.kinds().count_ones()));
            unseen = unseen.saturating_sub(1);
        }
    }
    leaves
}

struct Expectimax {
    seat: Seat,
    /// What an eye in each seat's tricks is worth.
    weights: BySeat<f64, SEATS>,
    /// The number of complete tricks at a leaf.
    horizon: u8,
    deadline: Option<Instant>,
    is_late: bool,
}

impl Expectimax {
    fn after(&mut self, mut public: PublicState, hand: Pile, id: CardId) -> f64 {
        let hand = if public.turn == self.seat { hand - Pile::one(id) } else { hand };
        let pot = public.trick.eyes + public.order.eyes(id);
        public.advance(id);
        if public.trick.len > 0 {
            return self.value(&public, hand);
        }
        let gain = f64::from(pot) * self.weights[public.turn];
        if public.done >= self.horizon {
            return gain;
        }
        self.is_late = self.is_late || is_past(self.deadline);
        if self.is_late { gain } else { gain + self.value(&public, hand) }
    }

    fn value(&mut self, public: &PublicState, hand: Pile) -> f64 {
        if public.turn == self.seat {
            let values = card_ids(public.legal(hand)).map(|id| self.after(*public, hand, id));
            return values.fold(f64::MIN, f64::max);
        }
        let unseen = public.live - hand;
        // Earlier branches may have given this seat's possible cards to others.
        let possible =
            Some(unseen.within(!public.lacks[public.turn])).filter(|cards| cards.len() > 0);
        let possible = possible.unwrap_or(unseen);
        let following = possible.within(public.trick.suit);
        let others = possible.within(!public.trick.suit);
        let held = u32::from(public.tricks_left()).min(possible.len());
        let misses = |drawn: u32| {
            f64::from(others.len().saturating_sub(drawn)) / f64::from(possible.len() - drawn)
        };
        let is_void: f64 = (0..held).map(misses).product();
        let mut sum = 0.0;
        for (cards, chance) in [(following, 1.0 - is_void), (others, is_void)] {
            for id in card_ids(if chance > 0.0 { cards.kinds() } else { 0 }) {
                let share = chance * f64::from(cards.copies(id)) / f64::from(cards.len());
                sum += share * self.after(*public, hand, id);
            }
        }
        sum
    }
}

impl Method for Forest {
    fn play(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>, cards: u32) -> Option<CardId> {
        let fits = |&tricks: &u8| self.leaves == 0 || size(info, tricks) <= self.leaves as f64;
        let depth = (2..=self.depth.min(info.public.tricks_left())).rfind(fits).unwrap_or(1);
        let weights = BySeat::from_fn(|seat| f64::from(2.0 * info.ally_chance(seat) - 1.0));
        let (mut choice, deadline) = (None, turn.ask.deadline);
        // With a deadline it deepens trick by trick, to have an answer at any time.
        for tricks in if deadline.is_some() { 1 } else { depth }..=depth {
            let horizon = info.public.done + tricks;
            let mut search =
                Expectimax { seat: info.seat, weights, horizon, deadline, is_late: false };
            let mut values = [0.0; CARD_IDS as usize];
            card_ids(cards)
                .for_each(|id| values[id as usize] = search.after(*info.public, info.hand, id));
            if search.is_late {
                break;
            }
            let reason = format!("the expected lead in eyes, at a depth of {tricks}");
            choice = turn.rank(reason, info, cards, |id| values[id as usize]);
        }
        choice
    }
}
