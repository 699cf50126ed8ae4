//! What the wide net is shown of a turn to play, beside the small net's features.

use std::ops::Range;

use ggzbot_ai::net::{Inputs, count, flag};
use ggzbot_ai::{Decision, Features, WideLayout};

use super::PolicyModel;
use super::card_features::{NULL_ROWS, TRUMP_ROWS, pattern};
use super::game_features::bid_bucket;
use crate::layout::{
    ACES, Family, JACK_IDS, TENS, above, below, card_ids, lay_out, null_risks, points_of,
};
use crate::play::{DECLARER, InfoSet, Play};
use crate::scoring::TO_WIN;
use crate::{Action, Auction, Kind, SEATS};
use ggzbot_core::Seat;
use ggzbot_core::cards::CardSet;

const OF_NULL: usize = TRUMP_ROWS[2];
const OF_SUIT: Range<usize> = OF_NULL + NULL_ROWS[2]..14_000;
const OF_TURN: Range<usize> = 14_000..16_100;
const OF_TRICK: Range<usize> = 16_100..16_300;
const OF_CARD: Range<usize> = 16_300..22_000;
const OF_AUCTION: Range<usize> = 22_000..22_400;
pub(super) const END: usize = OF_AUCTION.end;

/// It comes after a head for each player who leads or follows, and one for each side in null.
pub(super) const AUCTION_HEAD: usize = 8;

impl Features<Play> for PolicyModel {
    #[inline(always)]
    fn describe(info: &InfoSet<'_>, decision: &mut Decision<u32>) {
        let (public, is_null) = (info.public, info.public.family == Family::Null);
        let head = match is_null {
            true => 6 + usize::from(public.turn != DECLARER),
            false => 2 * public.turn + usize::from(public.trick != 0),
        };
        decision.describe(
            head,
            #[inline(always)]
            |inputs| match is_null {
                true => {
                    inputs.extend(OF_NULL, info.of_null_turn());
                    inputs.section(OF_TURN).add([(18 + info.role() as u32, 27)]);
                }
                false => info.describe_turn(inputs),
            },
            #[inline(always)]
            |inputs, id| match is_null {
                true => {
                    inputs.extend(OF_NULL, info.of_null_suit(public.family.suit_of(id)));
                    inputs.extend(OF_NULL, info.of_null_card(public.family.suit_of(id), id));
                }
                false => info.describe_card(inputs, id),
            },
        );
    }
}

impl PolicyModel {
    /// Whether the speaker stays in the auction. The policy learned against defenders who do not
    /// search, and the wide net corrects it for those who do.
    pub(crate) fn auction_decision(&self, hand: CardSet, auction: &Auction) -> Decision<Action> {
        let mut decision = Decision::default();
        decision.offer(Action::Pass, 0.0);
        let Some(((stay, bid), seat)) = auction.stay().zip(auction.turn()) else { return decision };
        let gain = self.gain_of_staying(hand, auction);
        decision.offer(stay, gain / Self::UTILITY_A_LOGIT);
        let of_call = |inputs: &mut Inputs, call| {
            if call == stay {
                let (cards, rival_bid) = (lay_out(Kind::Grand, hand), auction.rival_bid(seat));
                let passes = Seat::all(SEATS).filter(|&seat| auction.has_passed(seat)).count();
                let mut rows = inputs.section(OF_AUCTION);
                rows.add([(seat.index() as u32, 3), (passes as u32, 3), flag(rival_bid > 0)]);
                rows.add([bid_bucket(bid), flag(rival_bid > 0)]);
                rows.add([count(cards & JACK_IDS, 5), count(cards & ACES, 4)]);
                rows.add([count(null_risks(lay_out(Kind::Null, hand), 0), 6)]);
                rows.add([(((gain + 40.0) / 10.0) as u32, 10), flag(rival_bid > 0)]);
            }
        };
        decision.describe(AUCTION_HEAD, |_| {}, of_call);
        decision
    }
}

/// A card's place in its lane, and after those the jacks.
#[inline(always)]
pub(super) fn rank(id: u32) -> (u32, u32) {
    (if 1 << id & JACK_IDS == 0 { id % 7 } else { id - 21 }, 11)
}

impl InfoSet<'_> {
    #[inline(always)]
    fn describe_turn(&self, inputs: &mut Inputs) {
        let (Self { public, hand, others, .. }, family) = (*self, self.public.family);
        let ([declarer, defenders], trumps) = (self.score(), family.trumps());
        inputs.extend(0, self.of_turn());
        for &suit in family.sides() {
            let [first, second] =
                self.neighbours().map(|player| count(public.played[player] & suit, 3));
            let (live, is_led) = ((hand | others) & suit, flag(suit == public.led));
            let mut rows = inputs.section(OF_SUIT);
            rows.add([pattern(hand, live, 7), count(live & (ACES | TENS), 3), is_led]);
            rows.add([
                first,
                second,
                self.voids(suit),
                count(others & suit, 6),
                count(hand & suit, 4),
                is_led,
            ]);
        }
        let (tricks, is_declarer) =
            (u32::from(public.tricks[0] + public.tricks[1]), flag(public.turn == DECLARER));
        let mut rows = inputs.section(OF_TURN);
        rows.add([(self.role() as u32, 27)]);
        rows.add([pattern(hand, (hand | others) & trumps, 7), is_declarer]);
        rows.add([(u32::from(TO_WIN).saturating_sub(declarer), 62), is_declarer, (tricks / 3, 3)]);
        rows.add([
            (u32::from(TO_WIN - 1).saturating_sub(defenders), 61),
            is_declarer,
            (tricks / 3, 3),
        ]);
        rows.add([(points_of(hand) / 4, 12), (points_of(others) / 6, 16), is_declarer]);
        rows.add([
            count(hand & trumps & (ACES | TENS), 3),
            count(others & trumps & (ACES | TENS), 3),
            count(others & trumps, 6),
            is_declarer,
        ]);
        for id in card_ids(public.trick) {
            let is_declarers = flag(public.played[DECLARER] >> id & 1 == 1);
            inputs.section(OF_TRICK).add([
                rank(id),
                flag(trumps >> id & 1 == 1),
                flag(public.led >> id & 1 == 1),
                flag(id == public.top),
                is_declarers,
            ]);
        }
    }

    #[inline(always)]
    fn describe_card(&self, inputs: &mut Inputs, id: u32) {
        let (Self { public, hand, others, .. }, suit) = (*self, self.public.family.suit_of(id));
        inputs.extend(0, self.of_suit(suit));
        inputs.extend(0, self.of_card(suit, id));
        let (is_trump, beats) = (flag(suit == public.family.trumps()), flag(self.beats(id)));
        let live = (hand | others) & suit;
        let shown = |player: usize| {
            let played = public.played[player] & suit;
            (u32::from(played != 0) + u32::from(played & above(id) != 0), 3)
        };
        let [first, second] = self.neighbours().map(shown);
        let mut rows = inputs.section(OF_CARD);
        rows.add([is_trump, pattern(hand, live, 6), count(live & above(id), 7)]);
        rows.add([(self.role() as u32, 18), is_trump, rank(id), beats]);
        rows.add([is_trump, first, second, rank(id), (public.turn as u32, 3)]);
        rows.add([
            is_trump,
            rank(id),
            count(others & suit & (ACES | TENS), 3),
            count(hand & suit & (ACES | TENS), 3),
            count(others & suit & below(id), 3),
            count(hand & suit, 4),
        ]);
    }
}
