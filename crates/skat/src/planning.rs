//! How the policy bids, discards and declares, quickly enough for rollouts. It uses only what its
//! seat may know.

use ggzbot_ai::Policy;
use ggzbot_core::cards::CardSet;
use ggzbot_core::{BotRng, BySeat, Seat, cpu};

use crate::layout::{Family, card_ids, cards_at, lay_out, matadors_at, null_risks, pairs};
use crate::models::{BidContext, Holding, PolicyModel, Prediction};
use crate::play::Play;
use crate::scoring::{FOR_SCHNEIDER, PlayResult, TO_WIN, lead};
use crate::{
    Action, Announcement, Auction, Contract, Kind, Rules, SEATS, Settlement, TRICKS, state,
};

/// With fewer trumps a suit game is not considered.
const FEWEST_TRUMPS: u32 = 4;
/// With more cards at risk, before discarding, null is not considered.
const MOST_RISKS: u32 = 4;
/// A hand game with a lower chance is not worth a look at the skats that could lie there.
const LEAST_HAND_CHANCE: f32 = 0.4;

/// The cards as they were dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Deal {
    pub hands: BySeat<CardSet, SEATS>,
    pub skat: CardSet,
}

impl Deal {
    pub(super) fn shuffled(rng: &mut BotRng) -> Self {
        let (hands, skat) = state::deal(|deck| rng.shuffle(deck));
        Self { hands, skat }
    }

    /// The game before its first lead.
    #[inline]
    pub(super) fn declare(&self, declarer: Seat, holding: &Holding) -> Play {
        let mut play = Play::new(declarer, holding.contract, self.hands, self.skat);
        if !holding.contract.is_hand() {
            (play.hands[0], play.skat) = (holding.hand, holding.discards);
        }
        play
    }
}

/// The declarer's cards after picking up the skat.
#[derive(Clone, Copy, Debug)]
pub(super) struct PickedUp {
    pub twelve: CardSet,
    /// Those of them that are discarded already.
    pub discarded: CardSet,
}

impl PickedUp {
    /// Before the first discard.
    pub(super) fn new(twelve: CardSet) -> Self {
        Self { twelve, discarded: CardSet::EMPTY }
    }
}

/// A game that could be declared, with the lead that it should bring.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub holding: Holding,
    pub worth: f32,
}

impl Holding {
    pub(super) fn discarded(&self) -> CardSet {
        cards_at(self.contract.kind(), self.discards)
    }
}

/// The leads after losing, winning and winning with schneider.
#[inline(always)]
fn payoffs(contract: Contract, bid: u16, matadors: i8) -> [f32; 3] {
    let tricks = if contract.kind() == Kind::Null { [1, 0, 0] } else { [TRICKS / 2; 3] };
    let points = [TO_WIN - 1, TO_WIN, FOR_SCHNEIDER];
    std::array::from_fn(|end| {
        let result = PlayResult { points: points[end], tricks: tricks[end], is_played_out: true };
        lead(&Rules::default(), Settlement::new(contract, bid, matadors, result).value)
    })
}

#[inline(always)]
fn expectation([lost, won, schneider]: [f32; 3], [wins, makes_schneider]: [f32; 2]) -> f32 {
    lost + wins * (won - lost) + makes_schneider.min(wins) * (schneider - won)
}

/// The mean of what the matadors are `worth`, over every skat that could lie beside the hand.
fn mean_over_skats(family: Family, hand: u32, worth: impl Fn(i8) -> f32) -> f32 {
    const MOST: i8 = 11;
    let mut skats = [0.0; 2 * MOST as usize + 1];
    let mut count = |skat, ways| skats[(matadors_at(family, hand | skat) + MOST) as usize] += ways;
    let (trumps, sides) = (!hand & family.trumps(), (!hand & !family.trumps()).count_ones() as f32);
    pairs(trumps).for_each(|skat| count(skat, 1.0));
    card_ids(trumps).for_each(|id| count(1 << id, sides));
    count(0, sides * (sides - 1.0) / 2.0);
    let cases = (-MOST..).zip(skats).filter(|&(_, count)| count > 0.0);
    cases.map(|(matadors, count)| worth(matadors) * count).sum::<f32>() / skats.iter().sum::<f32>()
}

/// Whether the cards could make a game of this kind at all.
#[inline(always)]
fn is_feasible(family: Family, cards: u32) -> bool {
    match family {
        Family::Suit => (cards & family.trumps()).count_ones() >= FEWEST_TRUMPS,
        Family::Grand => true,
        Family::Null => null_risks(cards, 0).count_ones() <= MOST_RISKS,
    }
}

/// Plain null, and ouvert too. Other announcements are left to the search.
#[inline(always)]
fn contracts(kind: Kind, is_hand: bool, bid: u16) -> impl Iterator<Item = Contract> {
    let ouvert = Contract::new(kind, is_hand, Announcement::Ouvert);
    let both = [Some(Contract::plain(kind, is_hand)), ouvert.filter(|_| kind == Kind::Null)];
    both.into_iter().flatten().filter(move |contract| contract.may_follow(bid))
}

impl PolicyModel {
    /// Of winning, and of schneider.
    #[inline(always)]
    pub(super) fn chances(&self, holding: &Holding, context: &BidContext) -> [f32; 2] {
        let mut chances = [0.0; 2];
        self.rate_game(
            holding,
            context,
            Prediction::CHANCES,
            #[inline(always)]
            |prediction, rated| chances[prediction as usize] = rated.chance(),
        );
        chances
    }

    /// The rating of [`Prediction::LogLikelihood`].
    #[inline(always)]
    pub(super) fn log_likelihood(&self, holding: &Holding, context: &BidContext) -> i32 {
        let mut rating = 0;
        let predictions = [Prediction::LogLikelihood];
        self.rate_game(holding, context, &predictions, |_, rated| rating = rated.rating());
        rating
    }

    /// The games after picking up. There is always one.
    pub(super) fn plans(
        &self,
        PickedUp { twelve, discarded }: PickedUp,
        context: &BidContext,
        mut visit: impl FnMut(Plan),
    ) {
        cpu::tuned(
            #[inline(always)]
            || {
                for kind in Kind::ALL {
                    let (family, cards) = (Family::of(kind), lay_out(kind, twelve));
                    let (discarded, side) = (lay_out(kind, discarded), cards & !family.trumps());
                    let spare = discarded | if side.count_ones() < 2 { cards } else { side };
                    let contracts = contracts(kind, false, context.bid);
                    for contract in contracts.filter(|_| is_feasible(family, cards)) {
                        let payoffs = payoffs(contract, context.bid, matadors_at(family, cards));
                        for discards in pairs(spare).filter(|pair| pair & discarded == discarded) {
                            let holding = Holding { contract, hand: cards ^ discards, discards };
                            let worth = expectation(payoffs, self.chances(&holding, context));
                            visit(Plan { holding, worth });
                        }
                    }
                }
            },
        );
    }

    /// The hand games. Their worth allows for a skat that changes the matadors, and so may leave
    /// the game under the bid.
    pub(super) fn hand_plans(
        &self,
        ten: CardSet,
        context: &BidContext,
        mut visit: impl FnMut(Plan),
    ) {
        for kind in Kind::ALL {
            let (family, hand) = (Family::of(kind), lay_out(kind, ten));
            let contracts = contracts(kind, true, context.bid);
            for contract in contracts.filter(|_| is_feasible(family, hand)) {
                let holding = Holding { contract, hand, discards: 0 };
                let chances = self.chances(&holding, context);
                let worth =
                    |matadors| expectation(payoffs(contract, context.bid, matadors), chances);
                let worth = match chances[0] < LEAST_HAND_CHANCE {
                    true => worth(matadors_at(family, hand)),
                    false => mean_over_skats(family, hand, worth),
                };
                visit(Plan { holding, worth });
            }
        }
    }

    pub(super) fn best_plan(&self, cards: PickedUp, context: &BidContext) -> Option<Plan> {
        let mut best = None;
        self.plans(cards, context, |plan| keep_better(&mut best, plan));
        best
    }

    /// The hand game that is better than picking up, if one is.
    pub(super) fn hand_game(&self, ten: CardSet, context: &BidContext) -> Option<Plan> {
        let mut best = None;
        self.hand_plans(ten, context, |plan| keep_better(&mut best, plan));
        best.filter(|plan| plan.worth > self.worth_of_picking_up(ten, context))
    }

    pub(super) fn worth_of_picking_up(&self, ten: CardSet, context: &BidContext) -> f32 {
        self.rate_picking_up(ten, context, |rated| rated.logit() * Self::POINTS)
    }

    pub(super) fn choose_game(&self, deal: &Deal, context: &BidContext) -> Option<Holding> {
        let ten = deal.hands[context.seat];
        let picking_up = || self.best_plan(PickedUp::new(ten | deal.skat), context);
        self.hand_game(ten, context).or_else(picking_up).map(|plan| plan.holding)
    }

    /// The points by which the speaker does better to stay than to pass.
    pub(super) fn gain_of_staying(&self, hand: CardSet, auction: &Auction) -> f32 {
        let gain = cpu::tuned(
            #[inline(always)]
            || self.rate_staying(hand, auction, |rated| rated.logit() * Self::POINTS),
        );
        gain.unwrap_or(f32::MIN)
    }

    /// Stays only for a gain of more than `caution`.
    pub(super) fn call(&self, hand: CardSet, auction: &Auction, caution: f32) -> Action {
        let stay = auction.stay().filter(|_| self.gain_of_staying(hand, auction) > caution);
        stay.map_or(Action::Pass, |(action, _)| action)
    }

    /// The rest of an auction, among players of no caution.
    pub(super) fn bid_out(&self, deal: &Deal, mut auction: Auction) -> Auction {
        while let Some(seat) = auction.turn() {
            auction.advance(self.call(deal.hands[seat], &auction, 0.0));
        }
        auction
    }

    /// Plays until the game is over or has so many tricks.
    pub(super) fn play_until(&self, play: Play, tricks: u8, seed: u64) -> Play {
        let stops = |play: &Play| play.public.tricks[0] + play.public.tricks[1] >= tricks;
        self.rollout_until(play, seed, stops)
    }
}

pub(super) fn keep_better(best: &mut Option<Plan>, plan: Plan) {
    if best.is_none_or(|best| plan.worth > best.worth) {
        *best = Some(plan);
    }
}
