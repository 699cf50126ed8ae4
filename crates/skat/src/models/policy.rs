//! The policy: nets for the auction, the declaration and the cards, learned together in self-play.

use ggzbot_ai::Policy;
use ggzbot_ai::model::{Extensible, Model};
use ggzbot_ai::net::{Activation, Parameters, SparseNet, Trainable};
use ggzbot_core::cards::CardSet;
use serde::{Deserialize, Serialize};

use super::card_features::{NULL_ROWS, TRUMP_ROWS};
use super::{BidContext, Holding, bid_features, card_features, game_features};
use crate::Auction;
use crate::layout::{Family, card_ids};
use crate::play::{InfoSet, Play};

/// A net for each player and each place in the trick.
const ROLES: usize = 9;

/// What is predicted of a [`Holding`]. Each is a logit.
#[derive(Clone, Copy)]
pub(crate) enum Prediction {
    Wins,
    MakesSchneider,
    /// How likely a declarer of that game is to have it, but for a constant.
    LogLikelihood,
}

impl Prediction {
    pub(crate) const CHANCES: &[Self] = &[Self::Wins, Self::MakesSchneider];
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PolicyModel {
    /// The worth of staying in the auction, and of picking up.
    bids: SparseNet<2, { bid_features::ROWS }, { bid_features::FEATURES }>,
    /// Each prediction for each family.
    games: SparseNet<9, { game_features::ROWS }, { game_features::FEATURES }>,
    cards: SparseNet<{ 2 * ROLES }, { TRUMP_ROWS[2] }, { card_features::MOST_FEATURES }>,
    null_cards: SparseNet<ROLES, { NULL_ROWS[2] }, { card_features::MOST_FEATURES }>,
}

impl Model for PolicyModel {
    const KIND: &'static str = "skat/policy";
}

impl Extensible for PolicyModel {
    const AGENT_KIND: &'static str = "skat/expert";
}

impl Trainable for PolicyModel {
    fn parameters(&mut self) -> Vec<Parameters<'_>> {
        vec![
            self.bids.trained_at(0.005),
            self.games.trained_at(0.005),
            self.cards.trained_at(0.01).coarse(),
            self.null_cards.trained_at(0.01).coarse(),
        ]
    }
}

impl Policy<Play> for PolicyModel {
    #[inline(always)]
    fn rate(&self, info: &InfoSet<'_>, visit: impl FnMut(u32, Activation<'_>)) -> Option<u32> {
        let choices = info.choices();
        if choices.count_ones() <= 1 {
            return card_ids(choices).next();
        } else if info.public.family == Family::Null {
            rate_cards(
                Family::Null,
                choices,
                self.null_cards.activate(info.role(), &info.of_null_turn()),
                #[inline(always)]
                |suit| info.of_null_suit(suit),
                #[inline(always)]
                |suit, id| info.of_null_card(suit, id),
                visit,
            );
        } else {
            rate_cards(
                info.public.family,
                choices,
                self.cards.activate(info.role(), &info.of_turn()),
                #[inline(always)]
                |suit| info.of_suit(suit),
                #[inline(always)]
                |suit, id| info.of_card(suit, id),
                visit,
            );
        }
        None
    }

    #[inline(always)]
    fn noise_key(info: &InfoSet<'_>, id: u32, seed: u64) -> u64 {
        seed.wrapping_add(u64::from(info.hand.count_ones()) << 24) ^ u64::from(id) << 8
    }
}

/// The rows of the turn and of a suit are added only once.
#[inline(always)]
fn rate_cards<const OF_SUIT: usize, const OF_CARD: usize>(
    family: Family,
    mut cards: u32,
    turn: Activation<'_>,
    of_suit: impl Fn(u32) -> [usize; OF_SUIT],
    of_card: impl Fn(u32, u32) -> [usize; OF_CARD],
    mut visit: impl FnMut(u32, Activation<'_>),
) {
    while cards != 0 {
        let suit = family.suit_of(cards.trailing_zeros());
        let of_suit = of_suit(suit);
        let in_suit = turn.with(&of_suit);
        for id in card_ids(cards & suit) {
            visit(id, in_suit.with(&of_card(suit, id)));
        }
        cards &= !suit;
    }
}

impl PolicyModel {
    /// The points that a logit of the auction's nets stands for.
    pub(crate) const POINTS: f32 = 40.0;

    /// By how much the speaker does better to stay than to pass. `None` if he cannot stay.
    #[inline(always)]
    pub(crate) fn rate_staying<T>(
        &self,
        hand: CardSet,
        auction: &Auction,
        read: impl FnOnce(Activation<'_>) -> T,
    ) -> Option<T> {
        let context =
            BidContext { bid: auction.stay()?.1, ..BidContext::new(auction, auction.turn()?) };
        Some(read(self.bids.activate(0, &bid_features::features(hand, auction, &context))))
    }

    /// The lead that a declarer can expect after picking up.
    #[inline(always)]
    pub(crate) fn rate_picking_up<T>(
        &self,
        hand: CardSet,
        context: &BidContext,
        read: impl FnOnce(Activation<'_>) -> T,
    ) -> T {
        read(self.bids.activate(1, &bid_features::features(hand, &Auction::default(), context)))
    }

    /// Calls `visit` with each of the predictions.
    #[inline(always)]
    pub(crate) fn rate_game(
        &self,
        holding: &Holding,
        context: &BidContext,
        predictions: &[Prediction],
        mut visit: impl FnMut(Prediction, Activation<'_>),
    ) {
        let family = Family::of(holding.contract.kind());
        let (of_null, of_trumps);
        let rows: &[usize] = if family == Family::Null {
            of_null = holding.of_null_game(context);
            &of_null
        } else {
            of_trumps = holding.of_trump_game(context);
            &of_trumps
        };
        for &prediction in predictions {
            let net = 3 * family as usize + prediction as usize;
            visit(prediction, self.games.activate(net, rows));
        }
    }
}
