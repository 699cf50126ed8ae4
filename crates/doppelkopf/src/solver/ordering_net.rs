//! The solver's move-ordering net, which rates cards by how quickly they will settle a question.

use ggzbot_ai::model::{Model, Shipped};
use ggzbot_ai::net::{Activation, FeatureIndexer, Parameters, SparseNet, Trainable, flag};
use serde::{Deserialize, Serialize};

use super::layout::{Layout, Slot, above_all, highest, lowest, slots, with_twins};
use super::position::{Position, following};
use super::sure_eyes::masters;
use crate::SEATS;
use crate::order::HEART_TEN;

/// For each place in the trick: with two against two, for a soloist, and for his opponents.
const NETS: usize = 3 * SEATS;
/// Where the rows of a suit and of a card begin, and where they end.
const ROWS: [usize; 3] = [1581, 2447, 4795];
const FEATURES: usize = 20;
/// Where they are trumps, these tens are not given away.
const HEART_TENS: u64 = 3 << (2 * HEART_TEN);

pub(crate) static ORDERING_NET: Shipped<OrderingNet> =
    Shipped::new(include_bytes!("../../models/guide.model"));

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OrderingNet(SparseNet<NETS, { ROWS[2] }, FEATURES>);

impl Model for OrderingNet {
    const KIND: &'static str = "doppelkopf/guide";
}

impl Trainable for OrderingNet {
    fn parameters(&mut self) -> Vec<Parameters<'_>> {
        vec![self.0.trained_at(0.02).coarse()]
    }
}

/// A part of a feature: its value, and the number of values.
type Part = (u32, u32);

#[inline(always)]
fn count_of(cards: u64, values: u32) -> Part {
    (cards.count_ones(), values)
}

/// Small needs are told apart more finely.
#[inline(always)]
fn need_class(need: u32) -> Part {
    ((need / 4).min(need / 12 + 4), 14)
}

/// The cards of the mover, of its partners, of its next opponent and of its other opponents.
#[derive(Clone, Copy)]
struct Hands([u64; SEATS]);

impl Hands {
    /// 0 also if there is no card.
    #[inline(always)]
    fn owner(self, card: u64) -> Part {
        let [_, b, c, d] = self.0;
        (u32::from((b | d) & card != 0) + 2 * u32::from((c | d) & card != 0), 4)
    }

    /// The owners of the highest three cards, which it takes out.
    #[inline(always)]
    fn tops(self, cards: &mut u64) -> Part {
        let mut owners = 0;
        for _ in 0..3 {
            let card = highest(*cards);
            (owners, *cards) = (4 * owners + self.owner(card).0, *cards ^ card);
        }
        (owners, 64)
    }

    /// How many of the cards each hand holds.
    #[inline(always)]
    fn lengths(self, cards: u64, values: u32) -> Part {
        let mut lengths = 0;
        for hand in self.0 {
            lengths = lengths * values + (hand & cards).count_ones().min(values - 1);
        }
        (lengths, values.pow(4))
    }

    /// The lengths of a plain suit, and the owner of its highest card.
    #[inline(always)]
    fn plain(self, suit: u64) -> [Part; 2] {
        let [a, b, c, d] = self.0;
        [self.lengths(suit, 3), self.owner(highest((a | b | c | d) & suit))]
    }

    /// Whether each of the three others follows the suit, can ruff it, or neither.
    #[inline(always)]
    fn replies(self, suit: u64, trumps: u64) -> Part {
        let reply = |hand: u64| u32::from(hand & suit == 0) * (1 + u32::from(hand & trumps != 0));
        (9 * reply(self.0[1]) + 3 * reply(self.0[2]) + reply(self.0[3]), 27)
    }
}

impl OrderingNet {
    /// Calls `visit` for each of the cards. `need` is what Re must yet take, and `place` the number
    /// of cards in the trick.
    #[inline(always)]
    pub(crate) fn rate(
        &self,
        layout: &Layout,
        position: &Position,
        place: usize,
        need: i32,
        cards: u64,
        mut visit: impl FnMut(Slot, Activation<'_>),
    ) {
        let Position { live, led, turn, winner, trick_eyes, eyes_left, .. } = *position;
        let (trumps, party) = (layout.trumps, live & layout.party_cards[turn % SEATS]);
        let is_ally = |steps| position.is_ally(layout, steps);
        let allies = u32::from(is_ally(1)) + 2 * u32::from(is_ally(2)) + 4 * u32::from(is_ally(3));
        let (own, opponent) =
            (position.hand(layout, 0), position.hand(layout, 1 + allies.trailing_ones() as usize));
        let hands = Hands([own, party ^ own, opponent, live ^ party ^ opponent]);
        // Which of the three others are allies, as far as the number of allies does not say it.
        let seating = (
            if allies.count_ones() == 1 { allies.trailing_zeros() } else { allies.trailing_ones() },
            3,
        );
        let own_need = if layout.is_re(turn) { need } else { eyes_left + 1 - need };
        let masters = [masters(layout, party, live ^ party), masters(layout, live ^ party, party)];
        let needs = [
            (own_need - layout.eyes_of(masters[0])).max(0) as u32,
            (eyes_left + 1 - own_need - layout.eyes_of(masters[1])).max(0) as u32,
        ];
        let is_ours = place > 0 && layout.is_re(winner) == layout.is_re(turn);
        let trump_count = |hand: usize| count_of(hands.0[hand] & trumps, 8);
        let (mut rows, mut high_trumps) = (FeatureIndexer(0), live & trumps);
        let of_turn = [
            rows.shared(hands.plain(layout.plain[0])),
            rows.shared(hands.plain(layout.plain[1])),
            rows.row(hands.plain(layout.plain[2])),
            rows.row([need_class(needs[0]), need_class(needs[1])]),
            rows.row([
                trump_count(0),
                trump_count(1),
                (position.tricks().saturating_sub(3) / 2, 4),
            ]),
            rows.row([trump_count(2), trump_count(3), flag(needs[0] > needs[1])]),
            rows.row([hands.tops(&mut high_trumps), seating]),
            rows.row([hands.tops(&mut high_trumps), count_of(masters[0] | masters[1], 5)]),
            rows.row([hands.lengths(trumps & layout.aces_and_tens & !HEART_TENS, 3)]),
            rows.row([(trick_eyes as u32 / 4, 7), flag(is_ours), flag(led == trumps), seating]),
        ];
        debug_assert_eq!(rows.0, ROWS[0]);
        let net = allies.count_ones() as usize * SEATS + place;
        let (of_turn, mut left) = (self.0.activate(net, &of_turn), cards);
        while left != 0 {
            let (suit, mut rows) = (layout.suit(left.trailing_zeros()), FeatureIndexer(ROWS[0]));
            let (is_trump, led) = (flag(suit == trumps), if place == 0 { suit } else { led });
            let of_suit = [
                rows.row([is_trump, hands.lengths(suit, 4)]),
                rows.row([is_trump, hands.tops(&mut (live & suit))]),
                rows.row([
                    is_trump,
                    hands.lengths(suit & layout.aces_and_tens, 2),
                    flag(suit == led),
                ]),
                rows.row([is_trump, hands.replies(led, trumps), seating]),
            ];
            debug_assert_eq!(rows.0, ROWS[1]);
            let base = of_turn.with(&of_suit);
            // What the later seats may play, and the aces and tens that they add to a trick of the
            // other party and to one of this party.
            let (mut later, mut added) = ([0; SEATS], [0; 2]);
            for steps in 1..SEATS - place {
                later[steps] = following(position.hand(layout, steps), led);
                let valuable = later[steps] & layout.aces_and_tens & !HEART_TENS;
                added[usize::from(is_ally(steps))] += u32::from(valuable != 0);
                added[usize::from(!is_ally(steps))] += u32::from(valuable == later[steps]);
            }
            for slot in slots(left & suit) {
                let (card, grade) = (1 << slot, (layout.grade(slot), 6));
                let beats = place == 0 || position.beaters & card != 0;
                let beaters = if beats { layout.beaters(slot) } else { position.beaters };
                // Whether a later seat cannot, may or must take the trick.
                let threat = |steps: usize| {
                    let (may, must) = (later[steps] & beaters != 0, later[steps] & !beaters == 0);
                    (u32::from(may) + u32::from(may & must), 3)
                };
                let can_take = position.can_take(layout, place, slot);
                let total =
                    (trick_eyes + layout.eyes(slot)) as u32 + 8 * added[usize::from(can_take)];
                let (twins, others) = (with_twins(card), live & suit & !own);
                let (higher, lower) = (suit & above_all(card), suit & (card - 1) & !twins);
                let (mut rows, holder) =
                    (FeatureIndexer(ROWS[1]), if beats { 2 } else { is_ours.into() });
                let of_card = [
                    rows.row([
                        is_trump,
                        (holder, 3),
                        seating,
                        threat(1),
                        threat(2),
                        threat(3),
                        flag(can_take),
                    ]),
                    rows.row([is_trump, hands.lengths(higher, 4)]),
                    rows.row([
                        is_trump,
                        hands.lengths(lower, 2),
                        flag(others & twins != 0),
                        hands.owner(lowest(others & higher)),
                    ]),
                    rows.row([grade, is_trump, flag(can_take), flag(beats), (total / 6, 7)]),
                    rows.row([
                        flag(can_take),
                        (needs[usize::from(!can_take)].saturating_sub(total).div_ceil(8), 6),
                        grade,
                        flag(masters[0] & card != 0),
                    ]),
                    rows.row([
                        is_trump,
                        count_of(live & higher & !party, 8),
                        hands.owner(others & twins),
                        flag(can_take),
                    ]),
                ];
                debug_assert_eq!(rows.0, ROWS[2]);
                visit(slot, base.with(&of_card));
            }
            left &= !suit;
        }
    }
}
