//! The solver's move-ordering net: a net that rates cards by how quickly they will settle a
//! question.

use ggzbot_ai::model::{Model, Shipped};
use ggzbot_ai::net::{Activation, FeatureIndexer, Parameters, SparseNet, Trainable, count, flag};
use serde::{Deserialize, Serialize};

use super::position::Position;
use crate::layout::{ACES, Family, POINTS, TENS, above, below, card_ids, top};
use crate::play::next;

/// For suit games and grands, each player, and each place in the trick.
const NETS: usize = 18;
/// Where the rows of a suit and of a card begin, and where they end.
const ROWS: [usize; 3] = [1336, 2264, 3306];
const FEATURES: usize = 12;

pub(crate) static ORDERING_NET: Shipped<OrderingNet> =
    Shipped::new(include_bytes!("../../models/guide.model"));

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OrderingNet(SparseNet<NETS, { ROWS[2] }, FEATURES>);

impl Model for OrderingNet {
    const KIND: &'static str = "skat/guide";
}

impl Trainable for OrderingNet {
    fn parameters(&mut self) -> Vec<Parameters<'_>> {
        vec![self.0.trained_at(0.02).coarse()]
    }
}

/// The hands, from that of the player to act.
#[derive(Clone, Copy)]
struct Hands([u32; 3]);

impl Hands {
    /// 0 if nobody holds the card.
    #[inline(always)]
    fn owner(self, card: u32) -> (u32, u32) {
        let [a, b, c] = self.0.map(|hand| u32::from(hand & card != 0));
        (a + 2 * b + 3 * c, 4)
    }

    /// The owners of a suit's highest three cards.
    #[inline(always)]
    fn tops(self, suit: u32) -> (u32, u32) {
        let (mut cards, mut owners) = ((self.0[0] | self.0[1] | self.0[2]) & suit, 0);
        for _ in 0..3 {
            let card = 1 << top(cards) & cards;
            (owners, cards) = (4 * owners + self.owner(card).0, cards ^ card);
        }
        (owners, 64)
    }

    #[inline(always)]
    fn lengths(self, suit: u32, values: u32) -> (u32, u32) {
        let [a, b, c] = self.0.map(|hand| (hand & suit).count_ones().min(values - 1));
        ((a * values + b) * values + c, values * values * values)
    }

    /// Whether the two others follow the suit, can ruff it, or neither.
    #[inline(always)]
    fn replies(self, suit: u32, trumps: u32) -> (u32, u32) {
        let reply = |hand: u32| u32::from(hand & suit == 0) * (1 + u32::from(hand & trumps != 0));
        (3 * reply(self.0[1]) + reply(self.0[2]), 9)
    }
}

impl OrderingNet {
    /// Calls `visit` for each of the cards. `need` is what the declarer must yet take, and `place`
    /// the number of cards in the trick.
    #[inline(always)]
    pub(crate) fn rate(
        &self,
        position: &Position,
        place: usize,
        need: i32,
        cards: u32,
        mut visit: impl FnMut(u32, Activation<'_>),
    ) {
        let Position { family, led, trick_points, points_left, .. } = *position;
        let role = (usize::from(family == Family::Grand) * 3 + position.turn) * 3 + place;
        let (hands, trumps) = (Hands(position.around()), family.trumps());
        let [own, second, third] = hands.0;
        let needs = [need, points_left + 1 - need].map(|need| need.max(0) as u32);
        let beaters = if place == 0 { !0 } else { family.beaters(position.top) };
        let trick_winner = flag(place == 2 && position.trick_winner == next(position.turn));
        let following = |hand: u32, suit: u32| if hand & suit == 0 { hand } else { hand & suit };
        let mut rows = FeatureIndexer(0);
        let of_turn = [
            rows.row([(needs[0] / 6, 12), (needs[1] / 6, 12)]),
            rows.row([hands.lengths(trumps, 6), (position.tricks() / 3, 3)]),
            rows.row([hands.tops(trumps), hands.owner(trumps & ACES)]),
            rows.row([
                (trick_points as u32 / 3, 8),
                trick_winner,
                flag(led == trumps),
                hands.replies(led, trumps),
            ]),
        ];
        debug_assert_eq!(rows.0, ROWS[0]);
        let (turn, mut left) = (self.0.activate(role, &of_turn), cards);
        while left != 0 {
            let (suit, mut rows) = (family.suit_of(left.trailing_zeros()), FeatureIndexer(ROWS[0]));
            let is_trump = flag(suit == trumps);
            let of_suit = [
                rows.row([
                    is_trump,
                    hands.lengths(suit, 4),
                    flag(second & trumps != 0),
                    flag(third & trumps != 0),
                ]),
                rows.row([is_trump, hands.tops(suit)]),
                rows.row([
                    is_trump,
                    hands.owner(suit & ACES),
                    hands.owner(suit & TENS),
                    hands.replies(suit, trumps),
                ]),
            ];
            debug_assert_eq!(rows.0, ROWS[1]);
            let (base, led) = (turn.with(&of_suit), if place == 0 { suit } else { led });
            let later = [following(second, led), following(third, led)];
            for id in card_ids(left & suit) {
                let (points, beats) = (u32::from(POINTS[id as usize % 32]), beaters >> id & 1 == 1);
                let worth = ([0, 0, 1, 2, 2, 0, 0, 0, 0, 0, 3, 4][points.min(11) as usize], 5);
                let winning = if beats { family.beaters(id) } else { beaters };
                // Whether a later player cannot, may or must take the trick.
                let threat = |steps: usize| match place + steps < 2 {
                    true => {
                        u32::from(later[steps] & winning != 0)
                            + u32::from(later[steps] & !winning == 0)
                    }
                    false => 0,
                };
                let (higher, lower) = (suit & above(id), suit & below(id));
                let (total, mut rows) = (trick_points as u32 + points, FeatureIndexer(ROWS[1]));
                let of_card = [
                    rows.row([
                        worth,
                        is_trump,
                        flag(beats),
                        trick_winner,
                        (threat(0), 3),
                        (threat(1), 3),
                    ]),
                    rows.row([
                        is_trump,
                        count(second & higher, 3),
                        count(third & higher, 3),
                        count(own & higher, 3),
                        flag(own & lower != 0),
                        flag(second & lower != 0),
                        flag(third & lower != 0),
                    ]),
                    rows.row([
                        (needs[0].saturating_sub(total).div_ceil(8), 5),
                        (needs[1].saturating_sub(total).div_ceil(8), 5),
                        flag(beats),
                        worth,
                    ]),
                ];
                debug_assert_eq!(rows.0, ROWS[2]);
                visit(id, base.with(&of_card));
            }
            left &= !suit;
        }
    }
}
