//! The policy: nets for cards, announcements and reservations, learned together in self-play.

use ggzbot_ai::model::Model;
use ggzbot_ai::ranker::{Coach, Nudge, Ranker, Rated, Row, WEIGHT_DECAY};
use ggzbot_core::{BotRng, Seat};
use serde::{Deserialize, Serialize};

use super::card_features::Outlook;
use super::hand_features::{of_hand, of_raise};
use super::{card_features, hand_features};
use crate::order::CLUB_QUEEN;
use crate::pile::{Pile, Spot, spots};
use crate::play::Sight;
use crate::trail::steps_between;
use crate::{Contract, Party, Rules};

/// The game points that a logit of a reservation stands for.
pub(crate) const POINTS_A_LOGIT: f32 = 2.0;
/// The hand nets for announcements come before those for reservations.
const RAISE_NETS: usize = 5;
const HAND_NETS: usize = RAISE_NETS + 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Policy {
    cards: Ranker<{ card_features::NETS }, { card_features::ROWS }>,
    hands: Ranker<HAND_NETS, { hand_features::ROWS }>,
}

impl Model for Policy {
    const KIND: &'static str = "doppelkopf/policy";

    fn is_sound(&self) -> bool {
        self.cards.has_room_for(card_features::FEATURES)
            && self.hands.has_room_for(hand_features::FEATURES)
    }
}

impl Policy {
    /// Rates some cards of the seat whose turn it is.
    #[inline(always)]
    pub(crate) fn rate_cards(
        &self,
        sight: &Sight<'_>,
        cards: u32,
        mut visit: impl FnMut(Spot, Rated<'_>),
    ) {
        let (outlook, trail) = (Outlook::new(sight), sight.trail);
        let (net, of_turn) = (outlook.net(), outlook.of_turn());
        let weights = self.cards.net(net);
        let turn = Row::ZERO.plus(weights, &of_turn);
        let (mut judged, mut followers) = (0, [0; 3]);
        for spot in spots(cards) {
            let led = if trail.trick.len == 0 { trail.order.suit(spot) } else { trail.trick.suit };
            if led != judged {
                (judged, followers) = (led, outlook.followers(led));
            }
            let of_card = outlook.of_card(spot, followers);
            visit(
                spot,
                Rated { net, rows: &[&of_turn, &of_card], sum: turn.plus(weights, &of_card) },
            );
        }
    }

    /// The logit of announcing the party's next step now.
    #[inline(always)]
    pub(crate) fn rate_raise<T>(&self, sight: &Sight<'_>, read: impl FnOnce(Rated<'_>) -> T) -> T {
        let Sight { trail, hand, unseen, party, .. } = *sight;
        let net = match (trail.contract.is_solo(), party) {
            (false, _) => usize::from(trail.levels[party as usize] > 0),
            (true, Party::Kontra) => 2,
            (true, Party::Re) => 3 + usize::from(trail.contract.has_trump_suit()),
        };
        let of_turn = Outlook::new(sight).of_turn();
        let (of_hand, of_raise) =
            (of_hand(trail.order, hand, unseen, trail.trick.len), of_raise(sight));
        let weights = self.hands.net(net);
        let sum =
            Row::ZERO.plus(weights, &of_turn).plus(weights, &of_hand).plus(weights, &of_raise);
        read(Rated { net, rows: &[&of_turn, &of_hand, &of_raise], sum })
    }

    /// What a seat expects from a game, in units of [`POINTS_A_LOGIT`]. The hand is in the normal
    /// order.
    pub(crate) fn rate_game<T>(
        &self,
        rules: &Rules,
        (seat, contract): (Seat, Contract),
        hand: Pile,
        read: impl FnOnce(Rated<'_>) -> T,
    ) -> T {
        let net = RAISE_NETS
            + match contract {
                Contract::Normal if hand.copies(CLUB_QUEEN) < 2 => 0,
                Contract::Normal => 1,
                Contract::Marriage => 2,
                Contract::QueensSolo | Contract::JacksSolo => 3,
                Contract::AcesSolo => 4,
                _ => 5,
            };
        let (order, leads) = (rules.order(contract), rules.is_compulsory(seat, contract));
        let (hand, place) = (order.arrange(hand), steps_between(rules.first, seat));
        let rows =
            of_hand(order, hand, order.deck(rules.nines) - hand, if leads { 0 } else { place });
        read(Rated { net, rows: &[&rows], sum: Row::ZERO.plus(self.hands.net(net), &rows) })
    }
}

/// What a deal of self-play teaches each part of the policy.
#[derive(Default)]
pub(crate) struct Lessons {
    pub cards: Vec<Nudge>,
    pub hands: Vec<Nudge>,
}

/// A policy in training.
pub(crate) struct Coaches {
    pub policy: Policy,
    cards: Coach<{ card_features::NETS }, { card_features::ROWS }>,
    hands: Coach<HAND_NETS, { hand_features::ROWS }>,
}

impl Coaches {
    pub(crate) fn new(rng: &mut BotRng) -> Self {
        let cards = Coach::new(card_features::FEATURES, rng);
        let hands = Coach::new(hand_features::FEATURES, rng);
        Self { policy: Policy { cards: cards.1, hands: hands.1 }, cards: cards.0, hands: hands.0 }
    }

    pub(crate) fn step(&mut self, lessons: &[Lessons], rate: f32) {
        let pace = |rate| (rate, WEIGHT_DECAY * rate);
        let (cards, hands) = (&mut self.policy.cards, &mut self.policy.hands);
        self.cards.step(cards, lessons.iter().flat_map(|it| &it.cards), pace(rate));
        self.hands.step(hands, lessons.iter().flat_map(|it| &it.hands), pace(rate / 2.0));
    }

    pub(crate) fn finish(mut self) -> Policy {
        self.cards.finish(&mut self.policy.cards);
        self.hands.finish(&mut self.policy.hands);
        self.policy.cards.coarsen();
        self.policy
    }
}
