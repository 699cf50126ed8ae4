//! The tricks in bits, for rollouts and solvers. Players are numbered from the declarer.

use ggzbot_ai::Simulator;
use ggzbot_core::cards::CardSet;
use ggzbot_core::{BySeat, Seat};

use crate::layout::{Family, POINTS, card_id_of, lay_out, matadors_at, points_of};
use crate::scoring::{ALL_POINTS, FOR_SCHNEIDER, PlayResult, lead};
use crate::{Contract, Rules, SEATS, Settlement, TRICKS, Table, View};

pub(super) const DECLARER: usize = 0;
/// What schneider and a card point are worth in training, beside 100 for winning.
const SCHNEIDER: f32 = 6.0;
const CARD_POINT: f32 = 0.15;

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
pub(super) struct PublicState {
    pub contract: Contract,
    pub family: Family,
    pub turn: usize,
    /// The cards of the open trick, their points, the suit led, and the best card with its player.
    pub trick: u32,
    pub trick_points: u8,
    pub led: u32,
    pub top: u32,
    pub trick_winner: usize,
    /// Of the declarer and of the defenders, without the skat. Points mean nothing in null.
    pub points: [u8; 2],
    pub tricks: [u8; 2],
    pub played: [u32; SEATS],
    pub lacks: [u32; SEATS],
}

impl PublicState {
    #[inline]
    pub(super) fn new(contract: Contract, leader: usize) -> Self {
        Self {
            contract,
            family: Family::of(contract.kind()),
            turn: leader,
            trick: 0,
            trick_points: 0,
            led: 0,
            top: 0,
            trick_winner: leader,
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
    pub(super) fn advance(&mut self, id: u32) {
        let (card, player) = (1 << (id % 32), self.turn % SEATS);
        if self.trick == 0 {
            (self.led, self.top, self.trick_winner) = (self.family.suit_of(id), id, player);
        } else if card & self.family.beaters(self.top) != 0 {
            (self.top, self.trick_winner) = (id, player);
        }
        self.lacks[player] |= if card & self.led == 0 { self.led } else { 0 };
        self.played[player] |= card;
        self.trick |= card;
        self.trick_points += POINTS[id as usize % 32];
        self.turn = next(player);
        if self.trick.count_ones() == SEATS as u32 {
            let side = usize::from(self.trick_winner != DECLARER);
            self.points[side] += self.trick_points;
            self.tricks[side] += 1;
            (self.turn, self.trick, self.trick_points, self.led) = (self.trick_winner, 0, 0, 0);
        }
    }
}

/// A game with all its cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Play {
    pub public: PublicState,
    pub hands: [u32; SEATS],
    pub skat: u32,
}

impl Play {
    /// Before the first lead.
    #[inline]
    pub(super) fn new(
        declarer: Seat,
        contract: Contract,
        hands: BySeat<CardSet, SEATS>,
        skat: CardSet,
    ) -> Self {
        let hand = |steps| lay_out(contract.kind(), hands[declarer.after(steps, SEATS)]);
        Self {
            public: PublicState::new(contract, player(declarer, Seat::FIRST)),
            hands: [hand(0), hand(1), hand(2)],
            skat: lay_out(contract.kind(), skat),
        }
    }

    /// The position at a table, with these cards in the hands. `None` until the game is declared.
    pub(super) fn at(table: &Table, hands: BySeat<CardSet, SEATS>, skat: CardSet) -> Option<Self> {
        let (declarer, contract) = table.game()?;
        Some(Self { public: public_state_of(table)?, ..Self::new(declarer, contract, hands, skat) })
    }

    #[inline(always)]
    pub(super) fn legal(&self) -> u32 {
        self.public.playable(self.hands[self.public.turn % SEATS])
    }

    /// One card of each group of legal cards that are equal with open hands.
    #[inline(always)]
    pub(super) fn choices(&self) -> u32 {
        let (legal, [a, b, c]) = (self.legal(), self.hands);
        self.public.family.distinct(legal, (a | b | c | self.public.trick) & !legal)
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, id: u32) {
        self.hands[self.public.turn % SEATS] &= !(1 << (id % 32));
        self.public.advance(id);
    }

    #[inline(always)]
    #[must_use]
    pub(super) fn after(mut self, id: u32) -> Self {
        self.advance(id);
        self
    }

    /// The declarer's points so far, with the skat's.
    #[inline(always)]
    pub(super) fn points(&self) -> u8 {
        self.public.points[0] + points_of(self.skat) as u8
    }

    /// The end of the game, if the declarer finishes with these points and tricks.
    #[inline]
    pub(super) fn settle_at(&self, bid: u16, points: u8, tricks: u8) -> Settlement {
        let twelve = self.hands[DECLARER] | self.public.played[DECLARER] | self.skat;
        let result = PlayResult { points, tricks, is_played_out: true };
        Settlement::new(self.public.contract, bid, matadors_at(self.public.family, twelve), result)
    }

    /// The end of a game that is over.
    #[inline]
    pub(super) fn settle(&self, bid: u16) -> Settlement {
        self.settle_at(bid, self.points(), self.public.tricks[0])
    }

    /// How far a game that is over puts the declarer ahead, by the usual rules.
    pub(super) fn lead(&self, bid: u16) -> f32 {
        lead(&Rules::default(), self.settle(bid).value)
    }

    /// What the player to act knows.
    #[inline(always)]
    pub(super) fn info(&self) -> InfoSet<'_> {
        let (public, [a, b, c]) = (&self.public, self.hands);
        let hand = self.hands[public.turn % SEATS];
        let knows_skat = public.turn == DECLARER && !public.contract.is_hand();
        let skat = if knows_skat { self.skat } else { 0 };
        let shown = if public.contract.is_ouvert() { a & !hand } else { 0 };
        InfoSet { public, hand, others: (a | b | c | self.skat) & !hand & !skat, skat, shown }
    }
}

/// Its seats are the players, numbered from the declarer.
impl Simulator for Play {
    type Move = u32;
    type InfoSet<'a> = InfoSet<'a>;

    #[inline(always)]
    fn next_to_move(&mut self) -> Option<Seat> {
        (!self.public.is_over()).then(|| Seat::FIRST.after(self.public.turn, SEATS))
    }

    #[inline(always)]
    fn info_set(&self, _: Seat) -> InfoSet<'_> {
        self.info()
    }

    #[inline(always)]
    fn apply(&mut self, _: Seat, id: u32) {
        self.advance(id);
    }

    /// The same whatever the game is worth.
    fn utility(&self, seat: Seat) -> f32 {
        let wins = 100.0 * f32::from(self.settle(0).is_won());
        let declarers = if self.public.family == Family::Null {
            wins + CARD_POINT * f32::from(self.public.tricks[1])
        } else {
            let points = self.points();
            let schneider = f32::from(points >= FOR_SCHNEIDER)
                - f32::from(points <= ALL_POINTS - FOR_SCHNEIDER);
            wins + SCHNEIDER * schneider + CARD_POINT * f32::from(points)
        };
        if seat.index() == DECLARER { declarers } else { -declarers }
    }
}

/// What the player to act knows.
#[derive(Clone, Copy)]
pub(super) struct InfoSet<'a> {
    pub public: &'a PublicState,
    pub hand: u32,
    /// The cards that the others hold, or that lie in an unknown skat.
    pub others: u32,
    /// The skat, if it is known.
    pub skat: u32,
    /// For a defender, the cards of an ouvert.
    pub shown: u32,
}

impl<'a> InfoSet<'a> {
    /// `public` is the view's own.
    pub(super) fn of(view: &View, public: &'a PublicState) -> Self {
        let ids = |cards| lay_out(public.contract.kind(), cards);
        let (hand, skat) = (ids(view.hand()), view.skat().map_or(0, ids));
        let open = view.table().game().and_then(|(declarer, _)| view.hand_of(declarer));
        let others = !(ids(view.table().played()) | hand | skat);
        Self { public, hand, others, skat, shown: open.map_or(0, ids) & !hand }
    }

    #[inline(always)]
    pub(super) fn legal(&self) -> u32 {
        self.public.playable(self.hand)
    }

    /// One card of each group of legal cards that are equal as far as the player can tell.
    #[inline(always)]
    pub(super) fn choices(&self) -> u32 {
        self.public.family.distinct(self.legal(), self.others | self.public.trick)
    }
}

/// `None` until the game is declared.
pub(super) fn public_state_of(table: &Table) -> Option<PublicState> {
    let (declarer, contract) = table.game()?;
    let mut public = PublicState::new(contract, player(declarer, Seat::FIRST));
    table.plays().for_each(|card| public.advance(card_id_of(contract.kind(), card)));
    Some(public)
}
