//! The policy: nets for every decision of a round, learned together in self-play.

use ggzbot_ai::model::Model;
use ggzbot_ai::ranker::{Coach, Nudge, Ranker, Rated, Row, WEIGHT_DECAY};
use ggzbot_core::BotRng;
use ggzbot_core::cards::Rank;
use serde::{Deserialize, Serialize};

use super::hand_features::of_hand;
use super::play_features::Outlook;
use super::side_features::{Giving, Hint, of_grand, of_wish};
use super::{play_features, side_features};
use crate::card::ACE;
use crate::finder::distinct;
use crate::plan::Plan;
use crate::playout::{Choice, Sight};
use crate::{Card, CardSet};

/// After those for play, one net gives the chance of making Tichu.
const TICHU: usize = play_features::NETS;
const PLAY_NETS: usize = TICHU + 1;
/// The first three side nets choose the gifts.
const GRAND: usize = 3;
const WISH: usize = 4;
const HOLDINGS: usize = 5;
const SIDE_NETS: usize = HOLDINGS + Hint::NETS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Policy {
    play: Ranker<PLAY_NETS, { play_features::ROWS }>,
    side: Ranker<SIDE_NETS, { side_features::ROWS }>,
}

impl Model for Policy {
    const KIND: &'static str = "tichu/policy";

    fn is_sound(&self) -> bool {
        self.play.has_room_for(play_features::FEATURES)
            && self.side.has_room_for(side_features::FEATURES)
    }
}

impl Policy {
    #[inline(always)]
    pub(crate) fn rate_choices(
        &self,
        sight: &Sight<'_>,
        choices: &[Choice],
        visit: impl FnMut(Choice, Rated<'_>),
    ) {
        let outlook = Outlook::new(sight);
        self.rate_with(outlook.net(), &outlook, choices, visit);
    }

    #[inline(always)]
    fn rate_with(
        &self,
        net: usize,
        outlook: &Outlook<'_>,
        choices: &[Choice],
        mut visit: impl FnMut(Choice, Rated<'_>),
    ) {
        let (weights, of_turn) = (self.play.net(net), outlook.of_turn());
        let turn = Row::ZERO.plus(weights, &of_turn);
        for &choice in choices {
            let (of_rest, of_choice) = outlook.of_choice(choice);
            let sum = turn.plus(weights, &of_rest).plus(weights, &of_choice);
            visit(choice, Rated { net, rows: &[&of_turn, &of_rest, &of_choice], sum });
        }
    }

    /// The logit of making Tichu, if it is called now.
    #[inline(always)]
    pub(crate) fn rate_tichu<T>(&self, sight: &Sight<'_>, read: impl FnOnce(Rated<'_>) -> T) -> T {
        let (weights, outlook) = (self.play.net(TICHU), Outlook::new(sight));
        let (of_turn, (of_hand, _)) = (outlook.of_turn(), outlook.of_choice(None));
        let sum = Row::ZERO.plus(weights, &of_turn).plus(weights, &of_hand);
        read(Rated { net: TICHU, rows: &[&of_turn, &of_hand], sum })
    }

    #[inline(always)]
    fn rate_side<T>(
        &self,
        net: usize,
        rows: [&[usize]; 2],
        read: impl FnOnce(Rated<'_>) -> T,
    ) -> T {
        let weights = self.side.net(net);
        read(Rated {
            net,
            rows: &rows,
            sum: Row::ZERO.plus(weights, rows[0]).plus(weights, rows[1]),
        })
    }

    /// The logit of making grand Tichu.
    pub(crate) fn rate_grand<T>(&self, sight: &Sight<'_>, read: impl FnOnce(Rated<'_>) -> T) -> T {
        let of_hand = of_hand(sight.hand, &Plan::of(sight.hand), sight.unseen());
        self.rate_side(GRAND, [&of_hand, &of_grand(sight)], read)
    }

    /// Rates one card of each height as the next gift.
    #[inline(always)]
    pub(crate) fn rate_gifts(&self, giving: &Giving<'_>, mut visit: impl FnMut(Card, Rated<'_>)) {
        for card in distinct(giving.sight.hand).iter() {
            let rest = giving.sight.hand - CardSet::only(card);
            let plan = Plan::of(rest);
            let rows =
                (of_hand(rest, &plan, CardSet::DECK - rest), giving.of_gift(card, rest, &plan));
            self.rate_side(
                giving.step,
                [&rows.0, &rows.1],
                #[inline(always)]
                |it| visit(card, it),
            );
        }
    }

    /// `gifts` are the heights that the player gave.
    pub(crate) fn rate_wishes(
        &self,
        sight: &Sight<'_>,
        gifts: [u8; 3],
        mut visit: impl FnMut(Option<Rank>, Rated<'_>),
    ) {
        for wish in (1..=ACE).map(Rank::new) {
            self.rate_side(WISH, [&[], &of_wish(sight, gifts, wish)], |it| visit(wish, it));
        }
    }

    /// Summed over the hidden hands, it is the log of how often they occur, but for a constant.
    #[inline(always)]
    pub(crate) fn rate_holding<T>(
        &self,
        hint: &Hint,
        hand: CardSet,
        read: impl FnOnce(Rated<'_>) -> T,
    ) -> T {
        let of_hand = of_hand(hand, &Plan::of(hand), CardSet::DECK - hand);
        self.rate_side(HOLDINGS + hint.net, [&of_hand, &hint.of_holding(hand)], read)
    }
}

/// What a round of self-play teaches each part of the policy.
#[derive(Default)]
pub(crate) struct Lessons {
    pub play: Vec<Nudge>,
    pub side: Vec<Nudge>,
}

/// A policy in training.
pub(crate) struct Coaches {
    pub policy: Policy,
    play: Coach<PLAY_NETS, { play_features::ROWS }>,
    side: Coach<SIDE_NETS, { side_features::ROWS }>,
}

impl Coaches {
    pub(crate) fn new(rng: &mut BotRng) -> Self {
        let play = Coach::new(play_features::FEATURES, rng);
        let side = Coach::new(side_features::FEATURES, rng);
        Self { policy: Policy { play: play.1, side: side.1 }, play: play.0, side: side.0 }
    }

    pub(crate) fn step(&mut self, lessons: &[Lessons], rate: f32) {
        let pace = (rate, WEIGHT_DECAY * rate);
        self.play.step(&mut self.policy.play, lessons.iter().flat_map(|it| &it.play), pace);
        self.side.step(&mut self.policy.side, lessons.iter().flat_map(|it| &it.side), pace);
    }

    pub(crate) fn finish(mut self) -> Policy {
        self.play.finish(&mut self.policy.play);
        self.side.finish(&mut self.policy.side);
        self.policy.play.coarsen();
        self.policy
    }
}
