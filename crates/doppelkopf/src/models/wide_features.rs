//! What the wide net is shown of a card or an announcement, beside the small nets' features.

use std::ops::Range;

use ggzbot_ai::net::{Inputs, LOGIT, flag};
use ggzbot_ai::{Decision, Features};

use super::card_features::{NETS, TurnFeatures};
use super::hand_features::{of_hand, of_raise};
use super::{PolicyModel, card_features, hand_features};
use crate::Party;
use crate::pile::{CardId, Pile, above, below, from_top_of};
use crate::play::{InfoSet, Play};
use crate::public_state::{PublicState, later, steps_between};

const OF_HAND: usize = card_features::ROWS;
const OF_SUIT: Range<usize> = OF_HAND + hand_features::ROWS..7900;
const OF_SEAT: Range<usize> = 7900..8500;
const OF_TURN: Range<usize> = 8500..10_800;
const OF_CARD: Range<usize> = 10_800..16_800;
const OF_RAISE: Range<usize> = 16_800..17_600;
pub(super) const END: usize = OF_RAISE.end;

/// A head for each place in the trick, two for solos, and one for announcements.
pub(super) const RAISE_HEAD: usize = 6;
/// The logits by which the first guess at an announcement out of turn is lower.
const OUT_OF_TURN: f32 = 3.0;

impl Features<Play> for PolicyModel {
    #[inline(always)]
    fn describe(info: &InfoSet<'_>, decision: &mut Decision<CardId>) {
        let (features, public) = (TurnFeatures::new(info), info.public);
        decision.describe(
            if public.contract.is_solo() {
                4 + info.party as usize
            } else {
                public.trick.len.into()
            },
            #[inline(always)]
            |inputs| describe_turn(info, &features, inputs),
            #[inline(always)]
            |inputs, id| describe_card(info, &features, id, inputs),
        );
    }
}

impl PolicyModel {
    /// Whether a seat announces its party's next step now. It need not be on turn.
    pub(crate) fn raise_decision(&self, info: &InfoSet<'_>) -> Decision<bool> {
        let (public, mut decision) = (info.public, Decision::default());
        let wait = steps_between(public.turn, info.seat);
        decision.offer(false, 0.0);
        decision.offer(
            true,
            self.raise_rating(info) as f32 / LOGIT - if wait > 0 { OUT_OF_TURN } else { 0.0 },
        );
        let of_move = |inputs: &mut Inputs, raises: bool| {
            if raises {
                inputs.extend(
                    OF_HAND,
                    of_hand(public.order, info.hand, info.unseen, public.trick.len),
                );
                inputs.extend(OF_HAND, of_raise(info));
                let level = |party: Party| (public.levels[party as usize].into(), 4);
                let mut rows = inputs.section(OF_RAISE);
                rows.add([
                    (wait.into(), 4),
                    (public.trick.len.into(), 4),
                    (info.relation(public.turn) as u32, 3),
                    level(info.party),
                ]);
                rows.add([
                    level(info.party),
                    level(info.party.other()),
                    (public.done.into(), 6),
                    flag(info.is_last_chance()),
                    flag(wait > 0),
                ]);
            }
        };
        decision.describe(
            RAISE_HEAD,
            |inputs| describe_turn(info, &TurnFeatures::new(info), inputs),
            of_move,
        );
        decision
    }
}

/// Games with a trump suit, with trumps of one rank, and with none.
#[inline(always)]
pub(super) fn family(public: &PublicState) -> (u32, u32) {
    (u32::from(!public.contract.has_trump_suit()) + u32::from(public.order.trumps == 0), 3)
}

#[inline(always)]
fn describe_turn(info: &InfoSet<'_>, features: &TurnFeatures<'_>, inputs: &mut Inputs) {
    let InfoSet { public, seat, hand, unseen, .. } = *info;
    let (order, trick) = (public.order, public.trick);
    inputs.extend(0, features.of_turn());
    for &suit in order.plain.iter().filter(|&&suit| suit != 0) {
        let (ace, is_led) = (suit & from_top_of(suit), flag(suit == trick.suit));
        let voids = [1, 2, 3].map(|steps| flag(public.lacks[later(seat, steps)] & suit != 0));
        let mut rows = inputs.section(OF_SUIT);
        rows.add([
            (hand.count(ace), 3),
            (unseen.count(ace), 3),
            (hand.count(suit & ace >> 1), 3),
            (hand.count(suit), 5),
            (unseen.count(suit), 7),
        ]);
        rows.add([
            voids[0],
            voids[1],
            voids[2],
            (hand.count(suit), 3),
            (unseen.count(suit), 7),
            is_led,
        ]);
    }
    for steps in 1..4 {
        let (other, place) = (later(seat, steps), (u32::from(steps) - 1, 3));
        let (relation, lacks) = ((info.relation(other) as u32, 3), public.lacks[other]);
        let mut rows = inputs.section(OF_SEAT);
        rows.add([
            place,
            relation,
            (u32::from(public.eyes[other]) / 12, 9),
            flag(trick.len > 0 && trick.winner == other),
        ]);
        rows.add([
            place,
            relation,
            flag(lacks & order.trumps != 0),
            flag(lacks & trick.suit != 0),
            (trick.len.into(), 4),
        ]);
    }
    let mut rows = inputs.section(OF_TURN);
    rows.add([(features.net() as u32, NETS as u32), (features.role(), 6)]);
    rows.add([
        family(public),
        (if trick.len == 0 { 24 } else { trick.best }, 25),
        (trick.len.into(), 4),
    ]);
    // The copies of the twelve highest card ids, three at a time.
    let copies = |pile: Pile, low: CardId| {
        (9 * pile.copies(low) + 3 * pile.copies(low + 1) + pile.copies(low + 2), 27)
    };
    for low in [12, 15, 18, 21] {
        rows.add([family(public), copies(hand, low)]);
        rows.add([family(public), copies(unseen, low)]);
    }
    let eyes = [info.allies, info.opponents].map(|seats| u32::from(public.eyes_of(seats)) / 5);
    let is_known = flag((info.allies | info.opponents).count_ones() == 4);
    rows.add([(eyes[0], 40), is_known, (u32::from(public.done) / 3, 4)]);
    rows.add([(eyes[1], 40), is_known, (u32::from(public.done) / 3, 4)]);
    rows.add([
        (hand.count(order.trumps), 11),
        (public.tricks_left().into(), 13),
        (hand.count(order.aces_and_tens), 4),
    ]);
}

#[inline(always)]
fn describe_card(info: &InfoSet<'_>, features: &TurnFeatures<'_>, id: CardId, inputs: &mut Inputs) {
    let InfoSet { public, seat, hand, unseen, .. } = *info;
    let (suit, is_trump) = (public.order.suit(id), flag(public.order.is_trump(id)));
    let led = if public.trick.len == 0 { suit } else { public.trick.suit };
    inputs.extend(0, features.of_card(id, features.followers(led)));
    let (wins, place) = (flag(public.winners() >> id & 1 == 1), (public.trick.len.into(), 4));
    let threat = |steps| (features.threat(later(seat, steps), suit), 3);
    let relation = |steps| (info.relation(later(seat, steps)) as u32, 3);
    let mut rows = inputs.section(OF_CARD);
    rows.add([family(public), (id, 24), place, wins, (info.party as u32, 2)]);
    rows.add([
        is_trump,
        (unseen.count(suit & above(id)), 9),
        (unseen.count(suit & below(id)), 9),
        (hand.count(suit & above(id)), 4),
        wins,
    ]);
    rows.add([threat(1), threat(2), threat(3), relation(1), relation(2), relation(3), is_trump]);
    rows.add([
        is_trump,
        (hand.count(suit), 8),
        (public.tricks_left().into(), 13),
        (u32::from(public.order.eyes(id)) / 4, 3),
        wins,
    ]);
}
