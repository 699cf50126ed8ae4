//! The deals that fit what a seat knows for certain, each equally likely.

use ggzbot_ai::determinization::{Pile, UniformDealer};
use ggzbot_core::cards::CardSet;
use ggzbot_core::{BotRng, BySeat, Seat};

use crate::planning::Deal;
use crate::play::{Play, PublicState};
use crate::{DECK, SEATS, View};

pub(super) struct PossibleDeals<'a> {
    view: &'a View,
    /// For the hands and the skat, as far as they are hidden.
    dealer: UniformDealer<{ SEATS + 1 }>,
}

impl<'a> PossibleDeals<'a> {
    /// `None` if the view contradicts itself.
    pub(super) fn new(view: &'a View) -> Option<Self> {
        let table = view.table();
        let pile = |place| match Seat::new(place, SEATS) {
            Some(seat) if view.hand_of(seat).is_none() => {
                Pile { size: table.hand_size(seat) as u8, allowed: DECK - table.lacks(seat) }
            }
            None if view.skat().is_none() => Pile { size: 2, allowed: DECK },
            _ => Pile::default(),
        };
        Some(Self { view, dealer: UniformDealer::new(view.unseen(), std::array::from_fn(pile))? })
    }

    pub(super) fn reset(&mut self) {
        self.dealer.reset();
    }

    /// The cards as they lie now.
    pub(super) fn draw(&mut self, rng: &mut BotRng) -> Deal {
        let piles: [CardSet; SEATS + 1] = self.dealer.draw(rng);
        let hands = BySeat::from_fn(|seat| self.view.hand_of(seat).unwrap_or(piles[seat.index()]));
        Deal { hands, skat: self.view.skat().unwrap_or(piles[SEATS]) }
    }
}

impl Deal {
    /// The game at the end of the view's `public`, with these cards in the hands.
    pub(super) fn at(&self, view: &View, public: &PublicState) -> Play {
        let declarer = view.table().auction().declarer().unwrap_or_default();
        Play { public: *public, ..Play::new(declarer, public.contract, self.hands, self.skat) }
    }
}
