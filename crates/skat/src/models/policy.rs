//! The policy: nets for the auction, the declaration and the cards, learned together in self-play.

use ggzbot_ai::model::Model;
use ggzbot_ai::ranker::{Coach, Nudge, Ranker, Rated, Row, WEIGHT_DECAY};
use ggzbot_core::BotRng;
use ggzbot_core::cards::CardSet;
use serde::{Deserialize, Serialize};

use super::card_features::{NULL_ROWS, TRUMP_ROWS};
use super::{Holding, Standing, bid_features, card_features, game_features};
use crate::Auction;
use crate::layout::{Family, spots};
use crate::play::Sight;

/// A net for each player and each place in the trick.
const ROLES: usize = 9;

/// What can be asked about a [`Holding`]. Each answer is a logit.
#[derive(Clone, Copy)]
pub(crate) enum Question {
    Wins,
    MakesSchneider,
    /// How likely a declarer of that game is to have it, but for a constant.
    IsTypical,
}

impl Question {
    pub(crate) const CHANCES: &[Self] = &[Self::Wins, Self::MakesSchneider];
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Policy {
    /// The worth of staying in the auction, and of picking up.
    bids: Ranker<2, { bid_features::ROWS }>,
    /// Each question for each family.
    games: Ranker<9, { game_features::ROWS }>,
    cards: Ranker<{ 2 * ROLES }, { TRUMP_ROWS[2] }>,
    null_cards: Ranker<ROLES, { NULL_ROWS[2] }>,
}

impl Model for Policy {
    const KIND: &'static str = "skat/policy";

    fn is_sound(&self) -> bool {
        self.bids.has_room_for(bid_features::FEATURES)
            && self.games.has_room_for(game_features::FEATURES)
            && self.cards.has_room_for(card_features::MOST_FEATURES)
            && self.null_cards.has_room_for(card_features::MOST_FEATURES)
    }
}

#[inline(always)]
fn rate<T, const NETS: usize, const ROWS: usize>(
    (ranker, net): (&Ranker<NETS, ROWS>, usize),
    rows: &[usize],
    read: impl FnOnce(Rated<'_>) -> T,
) -> T {
    read(Rated { net, rows: &[rows], sum: Row::ZERO.plus(ranker.net(net), rows) })
}

/// The rows of the turn and of a suit are added only once.
#[inline(always)]
fn rate_cards<const ROWS: usize, const OF_SUIT: usize, const OF_CARD: usize>(
    (sight, cards): (&Sight<'_>, u32),
    (net, of_turn): (&[Row; ROWS], &[usize]),
    of_suit: impl Fn(u32) -> [usize; OF_SUIT],
    of_card: impl Fn(u32, u32) -> [usize; OF_CARD],
    mut visit: impl FnMut(u32, Rated<'_>),
) {
    let (turn, mut left) = (Row::ZERO.plus(net, of_turn), cards);
    while left != 0 {
        let suit = sight.trail.family.suit_of(left.trailing_zeros());
        let of_suit = of_suit(suit);
        let base = turn.plus(net, &of_suit);
        for spot in spots(left & suit) {
            let of_card = of_card(suit, spot);
            let (rows, sum) = (&[of_turn, &of_suit, &of_card], base.plus(net, &of_card));
            visit(spot, Rated { net: sight.role(), rows, sum });
        }
        left &= !suit;
    }
}

impl Policy {
    /// The points that a logit of the auction's nets stands for.
    pub(crate) const POINTS: f32 = 40.0;

    /// By how much the speaker does better to stay than to pass. `None` if he cannot stay.
    #[inline(always)]
    pub(crate) fn rate_staying<T>(
        &self,
        hand: CardSet,
        auction: &Auction,
        read: impl FnOnce(Rated<'_>) -> T,
    ) -> Option<T> {
        let standing =
            Standing { bid: auction.stay()?.1, ..Standing::new(auction, auction.turn()?) };
        Some(rate((&self.bids, 0), &bid_features::features(hand, auction, &standing), read))
    }

    /// The lead that a declarer can expect after picking up.
    #[inline(always)]
    pub(crate) fn rate_picking_up<T>(
        &self,
        hand: CardSet,
        standing: &Standing,
        read: impl FnOnce(Rated<'_>) -> T,
    ) -> T {
        rate((&self.bids, 1), &bid_features::features(hand, &Auction::default(), standing), read)
    }

    /// Calls `visit` with the answer to each of the questions.
    #[inline(always)]
    pub(crate) fn rate_game(
        &self,
        (holding, standing): (&Holding, &Standing),
        questions: &[Question],
        mut visit: impl FnMut(Question, Rated<'_>),
    ) {
        let family = Family::of(holding.contract.kind());
        let (of_null, of_trumps);
        let rows: &[usize] = if family == Family::Null {
            of_null = holding.of_null_game(standing);
            &of_null
        } else {
            of_trumps = holding.of_trump_game(standing);
            &of_trumps
        };
        for &question in questions {
            let net = 3 * family as usize + question as usize;
            let sum = Row::ZERO.plus(self.games.net(net), rows);
            visit(question, Rated { net, rows: &[rows], sum });
        }
    }

    /// Calls `visit` for each of the cards, with its spot.
    #[inline(always)]
    pub(crate) fn rate_cards(
        &self,
        sight: &Sight<'_>,
        cards: u32,
        visit: impl FnMut(u32, Rated<'_>),
    ) {
        if sight.trail.family == Family::Null {
            rate_cards(
                (sight, cards),
                (self.null_cards.net(sight.role()), &sight.of_null_turn()),
                #[inline(always)]
                |suit| sight.of_null_suit(suit),
                #[inline(always)]
                |suit, spot| sight.of_null_card(suit, spot),
                visit,
            );
        } else {
            rate_cards(
                (sight, cards),
                (self.cards.net(sight.role()), &sight.of_turn()),
                #[inline(always)]
                |suit| sight.of_suit(suit),
                #[inline(always)]
                |suit, spot| sight.of_card(suit, spot),
                visit,
            );
        }
    }
}

/// What a deal of self-play teaches each part of the policy.
#[derive(Default)]
pub(crate) struct Lessons {
    pub bids: Vec<Nudge>,
    pub games: Vec<Nudge>,
    pub cards: Vec<Nudge>,
    pub null_cards: Vec<Nudge>,
}

/// A policy in training.
pub(crate) struct Coaches {
    pub policy: Policy,
    bids: Coach<2, { bid_features::ROWS }>,
    games: Coach<9, { game_features::ROWS }>,
    cards: Coach<{ 2 * ROLES }, { TRUMP_ROWS[2] }>,
    null_cards: Coach<ROLES, { NULL_ROWS[2] }>,
}

impl Coaches {
    pub(crate) fn new(rng: &mut BotRng) -> Self {
        let bids = Coach::new(bid_features::FEATURES, rng);
        let games = Coach::new(game_features::FEATURES, rng);
        let cards = Coach::new(card_features::MOST_FEATURES, rng);
        let null = Coach::new(card_features::MOST_FEATURES, rng);
        Self {
            policy: Policy { bids: bids.1, games: games.1, cards: cards.1, null_cards: null.1 },
            bids: bids.0,
            games: games.0,
            cards: cards.0,
            null_cards: null.0,
        }
    }

    /// `rates` are the step sizes for estimates and for cards.
    pub(crate) fn step(&mut self, lessons: &[Lessons], rates: [f32; 2]) {
        let [for_estimates, for_cards] = rates.map(|rate| (rate, WEIGHT_DECAY * rate));
        let all = |part: fn(&Lessons) -> &Vec<Nudge>| lessons.iter().flat_map(part);
        let Policy { bids, games, cards, null_cards } = &mut self.policy;
        self.bids.step(bids, all(|it| &it.bids), for_estimates);
        self.games.step(games, all(|it| &it.games), for_estimates);
        self.cards.step(cards, all(|it| &it.cards), for_cards);
        self.null_cards.step(null_cards, all(|it| &it.null_cards), for_cards);
    }

    pub(crate) fn finish(mut self) -> Policy {
        self.bids.finish(&mut self.policy.bids);
        self.games.finish(&mut self.policy.games);
        self.cards.finish(&mut self.policy.cards);
        self.null_cards.finish(&mut self.policy.null_cards);
        self.policy.cards.coarsen();
        self.policy.null_cards.coarsen();
        self.policy
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::{GUIDE, POLICY};

    #[test]
    fn weights_that_could_overflow_are_refused_in_every_net() {
        let overloads: [fn(&mut Policy); 4] = [
            |it| it.bids.overload(),
            |it| it.games.overload(),
            |it| it.cards.overload(),
            |it| it.null_cards.overload(),
        ];
        for overload in overloads {
            let mut policy = Policy::clone(&POLICY.get().unwrap());
            overload(&mut policy);
            assert!(!policy.is_sound());
        }
        let mut guide = (*GUIDE.get().unwrap()).clone();
        guide.0.overload();
        assert!(!guide.is_sound());
    }
}
