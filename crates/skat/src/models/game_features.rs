//! What is seen of a game that could be declared.

use ggzbot_ai::net::{FeatureIndexer, flag};
use ggzbot_core::Seat;
use ggzbot_core::cards::{Card, Rank};

use crate::layout::{
    ACES, Family, JACK_IDS, LANE, TENS, card_id_of, matadors_at, null_risks, points_of,
};
use crate::{Auction, Contract, Kind};

pub(super) const ROWS: usize = 3700;
pub(super) const FEATURES: usize = 13;

/// What the auction has told a seat that stays in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BidContext {
    pub seat: Seat,
    /// What its game must be worth.
    pub bid: u16,
    pub rival_bid: u16,
}

impl BidContext {
    #[inline]
    pub(crate) fn new(auction: &Auction, seat: Seat) -> Self {
        Self { seat, bid: auction.bid(), rival_bid: auction.rival_bid(seat) }
    }

    /// The levels by which a game of this base and level is above the bid, from -2 up to 2.
    #[inline(always)]
    pub(super) fn slack(&self, base: u16, level: u32) -> (u32, u32) {
        ((level + 2).saturating_sub(self.bid.div_ceil(base).into()), 5)
    }
}

/// Bids in groups that tell much the same.
#[inline(always)]
pub(super) fn bid_bucket(bid: u16) -> (u32, u32) {
    ([18, 20, 23, 24, 30, 40, 50].into_iter().map(|least| u32::from(bid >= least)).sum(), 8)
}

/// The cards with which a declarer starts, as card ids of the contract's kind.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Holding {
    pub contract: Contract,
    pub hand: u32,
    /// None in a hand game.
    pub discards: u32,
}

impl Holding {
    /// The features that come from the suits.
    #[inline(always)]
    fn of_lanes(&self, rows: &mut FeatureIndexer) -> [usize; 4] {
        let Self { contract, hand, discards } = *self;
        let trumps = Family::of(contract.kind()).trumps();
        let features = std::array::from_fn(|number| {
            let [held, gone] = [hand, discards].map(|cards| cards >> (7 * number) & LANE);
            let context = if trumps >> (7 * number) & 1 == 1 {
                13 + (hand & JACK_IDS).count_ones()
            } else if contract.is_hand() {
                12
            } else {
                gone.count_ones() * 4 + (gone >> 5)
            };
            rows.shared([(context, 18), (held, 128)])
        });
        rows.0 += 18 * 128;
        features
    }

    /// How the hand stands in the suit to which a rival's bid points.
    #[inline(always)]
    fn of_rival_suit(&self, rival_bid: u16, rows: &mut FeatureIndexer) -> usize {
        let kind = self.contract.kind();
        let suit = Kind::ALL.into_iter().find_map(|kind| match kind {
            Kind::Suit(suit) if rival_bid > 18 && rival_bid.is_multiple_of(kind.base()) => {
                Some(suit)
            }
            _ => None,
        });
        let lane = suit.map_or(0, |suit| LANE << card_id_of(kind, Card::new(Rank::SEVEN, suit)));
        let role = u32::from(lane != 0) + u32::from(lane & Family::of(kind).trumps() != 0);
        let held = self.hand & lane;
        rows.row([
            (role, 3),
            (held.count_ones(), 5),
            flag(held & ACES != 0),
            flag(held & TENS != 0),
        ])
    }

    #[inline(always)]
    pub(super) fn of_trump_game(&self, context: &BidContext) -> [usize; FEATURES] {
        let (Self { contract, hand, discards }, mut rows) = (*self, FeatureIndexer(0));
        let family = Family::of(contract.kind());
        let (trumps, side) = (hand & family.trumps(), hand & !family.trumps());
        let (seat, jacks) = ((context.seat.index() as u32, 3), (hand >> 28, 16));
        let (length, is_hand) = ((trumps.count_ones(), 9), flag(contract.is_hand()));
        let voids = family.sides().iter().filter(|&&suit| hand & suit == 0).count() as u32;
        let (aces, guarded_tens) = (side & ACES, side & TENS & side >> 1);
        let matadors = matadors_at(family, hand | discards);
        let level = u32::from(matadors.unsigned_abs()) + 1 + is_hand.0;
        let [a, b, c, d] = self.of_lanes(&mut rows);
        let features = [
            a,
            b,
            c,
            d,
            self.of_rival_suit(context.rival_bid, &mut rows),
            rows.row([seat, jacks, is_hand]),
            rows.row([jacks, length]),
            rows.row([(points_of(discards), 23), ((discards & family.trumps()).count_ones(), 2)]),
            rows.row([length, (aces.count_ones(), 5), seat]),
            rows.row([length, (voids, 4), (guarded_tens.count_ones(), 4)]),
            rows.row([bid_bucket(context.rival_bid), jacks]),
            rows.row([
                bid_bucket(context.bid),
                context.slack(contract.kind().base(), level),
                length,
            ]),
            rows.row([bid_bucket(context.bid), jacks, is_hand]),
        ];
        debug_assert!(rows.0 <= ROWS, "{}", rows.0);
        features
    }

    #[inline(always)]
    pub(super) fn of_null_game(&self, context: &BidContext) -> [usize; 6] {
        let (Self { contract, hand, discards }, mut rows) = (*self, FeatureIndexer(0));
        let (is_hand, is_ouvert) = (flag(contract.is_hand()), flag(contract.is_ouvert()));
        let leads = flag(context.seat == Seat::FIRST);
        let risks = (null_risks(hand, discards).count_ones(), 5);
        let shared = [
            rows.row([(context.seat.index() as u32, 3), is_hand, is_ouvert, risks]),
            rows.row([bid_bucket(context.bid), bid_bucket(context.rival_bid), is_ouvert, risks]),
        ];
        let suit = |number: u32| {
            let [held, gone] = [hand, discards].map(|cards| cards >> (8 * number) & 0xff);
            let context = if contract.is_hand() { 3 } else { gone.count_ones() };
            rows.shared([(context, 4), leads, (held, 256)])
        };
        [shared[0], shared[1], suit(0), suit(1), suit(2), suit(3)]
    }
}
