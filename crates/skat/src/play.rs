//! The tricks in bits, for playouts and solvers. Players are numbered from the declarer.

use ggzbot_core::cards::CardSet;
use ggzbot_core::{BySeat, Seat};

use crate::layout::{Family, POINTS, lay_out, matadors_at, points_of, spot_of};
use crate::scoring::Takings;
use crate::{Contract, SEATS, Settlement, TRICKS, View};

pub(super) const DECLARER: usize = 0;

#[inline(always)]
pub(super) fn next(player: usize) -> usize {
    if player >= 2 { 0 } else { player + 1 }
}

/// The player in `seat`.
#[inline]
pub(super) fn player(declarer: Seat, seat: Seat) -> usize {
    (seat.index() + SEATS - declarer.index() % SEATS) % SEATS
}

/// What everyone has seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Trail {
    pub contract: Contract,
    pub family: Family,
    pub turn: usize,
    /// The cards of the open trick, their points, the suit led, and the best card with its player.
    pub trick: u32,
    pub stake: u8,
    pub led: u32,
    pub top: u32,
    pub holder: usize,
    /// Of the declarer and of the defenders, without the skat. Points mean nothing in null.
    pub points: [u8; 2],
    pub tricks: [u8; 2],
    pub played: [u32; SEATS],
    pub lacks: [u32; SEATS],
}

impl Trail {
    #[inline]
    pub(super) fn new(contract: Contract, leader: usize) -> Self {
        Self {
            contract,
            family: Family::of(contract.kind()),
            turn: leader,
            trick: 0,
            stake: 0,
            led: 0,
            top: 0,
            holder: leader,
            points: [0; 2],
            tricks: [0; 2],
            played: [0; SEATS],
            lacks: [0; SEATS],
        }
    }

    #[inline(always)]
    pub(super) fn is_over(&self) -> bool {
        let [own, others] = self.tricks;
        own + others >= TRICKS
            || (self.family == Family::Null && own > 0)
            || (others > 0 && self.contract.needs_every_trick())
    }

    #[inline(always)]
    pub(super) fn playable(&self, hand: u32) -> u32 {
        if hand & self.led == 0 { hand } else { hand & self.led }
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, spot: u32) {
        let (card, player) = (1 << (spot % 32), self.turn % SEATS);
        if self.trick == 0 {
            (self.led, self.top, self.holder) = (self.family.suit_of(spot), spot, player);
        } else if card & self.family.beaters(self.top) != 0 {
            (self.top, self.holder) = (spot, player);
        }
        self.lacks[player] |= if card & self.led == 0 { self.led } else { 0 };
        self.played[player] |= card;
        self.trick |= card;
        self.stake += POINTS[spot as usize % 32];
        self.turn = next(player);
        if self.trick.count_ones() == SEATS as u32 {
            let side = usize::from(self.holder != DECLARER);
            self.points[side] += self.stake;
            self.tricks[side] += 1;
            (self.turn, self.trick, self.stake, self.led) = (self.holder, 0, 0, 0);
        }
    }
}

/// A game with all its cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Play {
    pub trail: Trail,
    pub hands: [u32; SEATS],
    pub skat: u32,
}

impl Play {
    /// Before the first lead.
    #[inline]
    pub(super) fn new(
        (declarer, contract): (Seat, Contract),
        hands: BySeat<CardSet, SEATS>,
        skat: CardSet,
    ) -> Self {
        let hand = |steps| lay_out(contract.kind(), hands[declarer.after(steps, SEATS)]);
        Self {
            trail: Trail::new(contract, player(declarer, Seat::FIRST)),
            hands: [hand(0), hand(1), hand(2)],
            skat: lay_out(contract.kind(), skat),
        }
    }

    #[inline(always)]
    pub(super) fn legal(&self) -> u32 {
        self.trail.playable(self.hands[self.trail.turn % SEATS])
    }

    /// One card of each group of legal cards that are equal with open hands.
    #[inline(always)]
    pub(super) fn choices(&self) -> u32 {
        let (legal, [a, b, c]) = (self.legal(), self.hands);
        self.trail.family.distinct(legal, (a | b | c | self.trail.trick) & !legal)
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, spot: u32) {
        self.hands[self.trail.turn % SEATS] &= !(1 << (spot % 32));
        self.trail.advance(spot);
    }

    #[inline(always)]
    #[must_use]
    pub(super) fn after(mut self, spot: u32) -> Self {
        self.advance(spot);
        self
    }

    /// The declarer's points so far, with the skat's.
    #[inline(always)]
    pub(super) fn points(&self) -> u8 {
        self.trail.points[0] + points_of(self.skat) as u8
    }

    /// The end of the game, if the declarer finishes with these points and tricks.
    #[inline]
    pub(super) fn settle_at(&self, bid: u16, points: u8, tricks: u8) -> Settlement {
        let twelve = self.hands[DECLARER] | self.trail.played[DECLARER] | self.skat;
        let takings = Takings { points, tricks, is_counted_out: true };
        Settlement::new(self.trail.contract, bid, matadors_at(self.trail.family, twelve), takings)
    }

    /// The end of a game that is over.
    #[inline]
    pub(super) fn settle(&self, bid: u16) -> Settlement {
        self.settle_at(bid, self.points(), self.trail.tricks[0])
    }

    /// What the player to act knows.
    #[inline(always)]
    pub(super) fn sight(&self) -> Sight<'_> {
        let (trail, [a, b, c]) = (&self.trail, self.hands);
        let hand = self.hands[trail.turn % SEATS];
        let knows_skat = trail.turn == DECLARER && !trail.contract.is_hand();
        let skat = if knows_skat { self.skat } else { 0 };
        let shown = if trail.contract.is_ouvert() { a & !hand } else { 0 };
        Sight { trail, hand, others: (a | b | c | self.skat) & !hand & !skat, skat, shown }
    }
}

/// What the player to act knows.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub trail: &'a Trail,
    pub hand: u32,
    /// The cards that the others hold, or that lie in an unknown skat.
    pub others: u32,
    /// The skat, if it is known.
    pub skat: u32,
    /// For a defender, the cards of an ouvert.
    pub shown: u32,
}

impl<'a> Sight<'a> {
    /// `trail` is the view's own.
    pub(super) fn of(view: &View, trail: &'a Trail) -> Self {
        let spots =
            |cards: Option<CardSet>| lay_out(trail.contract.kind(), cards.unwrap_or_default());
        let (hand, skat) = (spots(Some(view.hand())), spots(view.skat()));
        let open = view.table().game().and_then(|(declarer, _)| view.hand_of(declarer));
        let others = !(spots(Some(view.table().played())) | hand | skat);
        Self { trail, hand, others, skat, shown: spots(open) & !hand }
    }

    #[inline(always)]
    pub(super) fn legal(&self) -> u32 {
        self.trail.playable(self.hand)
    }

    /// One card of each group of legal cards that are equal as far as the player can tell.
    #[inline(always)]
    pub(super) fn choices(&self) -> u32 {
        self.trail.family.distinct(self.legal(), self.others | self.trail.trick)
    }
}

/// The trail of a view's game, once that is declared.
pub(super) fn trail_of(view: &View) -> Option<Trail> {
    let (declarer, contract) = view.table().game()?;
    let mut trail = Trail::new(contract, player(declarer, Seat::FIRST));
    view.table().plays().for_each(|card| trail.advance(spot_of(contract.kind(), card)));
    Some(trail)
}
