//! What is seen of ten cards in the auction, before the skat.

use ggzbot_ai::net::{FeatureIndexer, flag};
use ggzbot_core::Seat;
use ggzbot_core::cards::CardSet;

use super::game_features::{BidContext, bid_bucket};
use crate::auction::rung;
use crate::layout::{ACES, Family, JACK_IDS, LANE, TENS, lay_out, matadors_at, null_risks};
use crate::{Auction, Kind, SEATS};

pub(super) const ROWS: usize = 3819;
pub(super) const FEATURES: usize = 18;

/// The hand as a suit game or a grand.
#[inline(always)]
fn of_trump_games(hand: u32, context: &BidContext, rows: &mut FeatureIndexer) -> [usize; 10] {
    let (jacks, mut features) = (hand & JACK_IDS, [0; 10]);
    let (aces, guarded_tens) = (hand & ACES, hand & TENS & hand >> 1);
    let jack_count = (jacks.count_ones(), 5);
    let (patterns, mut longest) = (FeatureIndexer(rows.0), (0, 0));
    rows.0 += 5 * 128;
    for (place, kind) in Kind::ALL.into_iter().take(4).enumerate() {
        let suit = hand >> (7 * place) & LANE;
        let length = (jacks | suit).count_ones();
        let matadors = matadors_at(Family::Suit, jacks | suit << 21);
        let slack = context.slack(kind.base(), u32::from(matadors.unsigned_abs()) + 1);
        features[place] = patterns.shared([jack_count, (suit, 128)]);
        features[4 + place] =
            rows.shared([(length, 11), (suit >> 5, 4), slack, flag(matadors > 0)]);
        if slack.0 >= 2 {
            longest = longest.max((length, LANE << (7 * place)));
        }
    }
    rows.0 += 11 * 4 * 5 * 2;
    let level = u32::from(matadors_at(Family::Grand, hand).unsigned_abs()) + 1;
    let (length, side) = ((longest.0, 11), !longest.1);
    features[8] = rows.row([
        (context.slack(Kind::Grand.base(), level).0, 3),
        jack_count,
        (aces.count_ones(), 5),
        (guarded_tens.count_ones(), 4),
        flag(context.seat == Seat::FIRST),
    ]);
    let winners = [((aces & side).count_ones(), 4), ((guarded_tens & side).count_ones(), 3)];
    features[9] = rows.row([length, jack_count, winners[0], winners[1]]);
    features
}

#[inline(always)]
fn of_null_games(hand: u32, bid: u16, rows: &mut FeatureIndexer) -> [usize; 5] {
    let null_level: u32 = [23, 35, 46, 59].into_iter().map(|value| u32::from(bid > value)).sum();
    let risks = null_risks(hand, 0);
    let risky_suits = Family::Null.sides().iter().filter(|&&suit| risks & suit != 0).count();
    let whole = rows.row([(risks.count_ones(), 7), (risky_suits as u32, 5), (null_level, 5)]);
    let suit = |number: u32| {
        let held = if null_level > 3 { 0 } else { hand >> (8 * number) & 0xff };
        rows.shared([(null_level.div_ceil(2), 3), (held, 256)])
    };
    let features = [whole, suit(0), suit(1), suit(2), suit(3)];
    rows.0 += 3 * 256;
    features
}

#[inline(always)]
pub(super) fn features(
    hand: CardSet,
    auction: &Auction,
    context: &BidContext,
) -> [usize; FEATURES] {
    let (grand, null) = (lay_out(Kind::Grand, hand), lay_out(Kind::Null, hand));
    let (mut rows, mut features) = (FeatureIndexer(0), [0; FEATURES]);
    features[..10].copy_from_slice(&of_trump_games(grand, context, &mut rows));
    features[10..15].copy_from_slice(&of_null_games(null, context.bid, &mut rows));
    let (seat, jacks) = ((context.seat.index() as u32, 3), (grand >> 28, 16));
    let passes = Seat::all(SEATS).filter(|&seat| auction.has_passed(seat)).count() as u32;
    let is_answer = flag(context.bid == auction.bid());
    features[15..].copy_from_slice(&[
        rows.row([seat, jacks]),
        rows.row([(rung(context.bid) as u32, 20), seat, is_answer, (passes, 3)]),
        rows.row([bid_bucket(context.rival_bid), jacks]),
    ]);
    debug_assert_eq!(rows.0, ROWS);
    features
}
