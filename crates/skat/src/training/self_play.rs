//! What one deal of self-play teaches the policy. Every target comes from games played to their
//! end, by players who see only their own cards.

use ggzbot_ai::net::{LOGIT, chance, logistic};
use ggzbot_ai::training::Episode;
use ggzbot_ai::{Policy, Simulator, gumbel_noise};
use ggzbot_core::cards::random_id;
use ggzbot_core::{Seat, cpu};

use crate::models::{BidContext, Holding, PolicyModel, Prediction};
use crate::planning::{Deal, PickedUp, Plan, keep_better};
use crate::play::Play;
use crate::scoring::FOR_SCHNEIDER;
use crate::{Action, Auction, Kind, LADDER, SEATS};

/// The spread of the players' caution in the auction, in points.
const CAUTION_SPREAD: f32 = 12.0;
/// A call is learned from the less often the clearer it seems, by this scale of points, down to a
/// floor.
const CLOSE_CALL: f32 = 40.0;
const CLEAR_CALLS: f32 = 0.1;
/// How far plans that are tried may fall behind the best, in points: the usual and the wide spread.
const SPREADS: [f32; 2] = [4.0, 25.0];
/// It learns from one turn in so many.
const LEARNED_TURNS: usize = 2;
/// A null game with this lead is played beside the chosen game, since few are chosen.
const TRIED_NULL: f32 = -60.0;

pub(super) struct SelfPlay<'a, 'e> {
    pub policy: &'a PolicyModel,
    pub deal: Deal,
    pub episode: &'a mut Episode<'e>,
}

impl SelfPlay<'_, '_> {
    pub(super) fn play(mut self) {
        let auction = self.learn_auction();
        // A passed deal is played too, so that weak hands are known for what they are.
        let anyone = Seat::FIRST.after(self.episode.rng.below(SEATS), SEATS);
        let seat = auction.declarer().unwrap_or(anyone);
        let context =
            BidContext { bid: auction.bid().max(LADDER[0]), ..BidContext::new(&auction, seat) };
        let Some((chosen, null)) = self.learn_plans(&context) else { return };
        if auction.declarer().is_some() {
            self.learn_log_likelihood(&chosen, &context);
        }
        let null = null.filter(|null| null.contract != chosen.contract);
        for holding in [chosen].into_iter().chain(null) {
            self.learn_cards(self.deal.declare(seat, &holding));
        }
    }

    /// How far the seat ends ahead of the mean of the two others.
    fn lead_of(&self, seat: Seat, auction: Auction, seed: u64) -> f32 {
        let auction = self.policy.bid_out(&self.deal, auction);
        let Some(declarer) = auction.declarer() else { return 0.0 };
        let context = BidContext::new(&auction, declarer);
        let Some(holding) = self.policy.choose_game(&self.deal, &context) else { return 0.0 };
        let end = self.policy.rollout(self.deal.declare(declarer, &holding), seed);
        let lead = end.lead(context.bid);
        if seat == declarer { lead } else { -lead / 2.0 }
    }

    fn learn_auction(&mut self) -> Auction {
        let (mut auction, seed) = (Auction::default(), self.episode.rng.bits());
        let cautions = [(); SEATS].map(|()| self.episode.rng.around_zero(CAUTION_SPREAD));
        while let Some(seat) = auction.turn() {
            let hand = self.deal.hands[seat];
            let rated =
                self.policy.rate_staying(hand, &auction, |rated| (rated.logit(), rated.gradient()));
            if let Some(((logit, gradient), (stay, _))) = rated.zip(auction.stay()) {
                let closeness = libm::expf(-logit.abs() * PolicyModel::POINTS / CLOSE_CALL);
                if (self.episode.rng.fraction() as f32) < closeness.max(CLEAR_CALLS) {
                    let [staying, passing] = [stay, Action::Pass].map(|action| {
                        let mut line = auction;
                        line.advance(action);
                        self.lead_of(seat, line, seed)
                    });
                    let target = (staying - passing) / PolicyModel::POINTS;
                    self.episode.learn(gradient.times(logit - target));
                }
            }
            auction.advance(self.policy.call(hand, &auction, cautions[seat.index()]));
        }
        auction
    }

    /// Tries several games. Gives the one to play, and a null that is worth playing too.
    fn learn_plans(&mut self, context: &BidContext) -> Option<(Holding, Option<Holding>)> {
        let (ten, seed) = (self.deal.hands[context.seat], self.episode.rng.bits());
        let any_kind = Kind::ALL[self.episode.rng.below(Kind::ALL.len())];
        let wanted = [(0, None), (1, None), (1, Some(any_kind)), (0, Some(Kind::Null))];
        let mut tried: [[Option<Plan>; 4]; 2] = Default::default();
        let mut weigh = |plan: Plan| {
            let draws = &mut tried[usize::from(plan.holding.contract.is_hand())];
            for (best, (spread, kind)) in draws.iter_mut().zip(wanted) {
                if kind.is_none_or(|kind| kind == plan.holding.contract.kind()) {
                    let noise =
                        gumbel_noise(self.episode.rng.bits()) as f32 / LOGIT * SPREADS[spread];
                    keep_better(best, Plan { worth: plan.worth + noise, ..plan });
                }
            }
        };
        self.policy.plans(PickedUp::new(ten | self.deal.skat), context, &mut weigh);
        self.policy.hand_plans(ten, context, &mut weigh);
        let [[usual, .., null], _] = tried;
        for (number, Plan { holding, .. }) in tried.into_iter().flatten().flatten().enumerate() {
            let end = self.policy.rollout(self.deal.declare(context.seat, &holding), seed);
            let is_null = holding.contract.kind() == Kind::Null;
            let results = [end.settle(0).is_won(), !is_null && end.points() >= FOR_SCHNEIDER];
            self.policy.rate_game(&holding, context, Prediction::CHANCES, |prediction, rated| {
                let error = logistic(rated.logit()) - f32::from(results[prediction as usize]);
                self.episode.learn(rated.gradient().times(error));
            });
            if number == 0 {
                let target = end.lead(context.bid) / PolicyModel::POINTS;
                self.episode.learn(self.policy.rate_picking_up(ten, context, |rated| {
                    rated.gradient().times(rated.logit() - target)
                }));
            }
        }
        let chosen = self.policy.hand_game(ten, context).or(usual)?;
        Some((chosen.holding, null.filter(|plan| plan.worth > TRIED_NULL).map(|plan| plan.holding)))
    }

    /// Teaches the true holding to rate above others with some cards swapped. As a swap is as
    /// likely as its reverse, the ratings come to be the log of how often a holding occurs.
    fn learn_log_likelihood(&mut self, real: &Holding, context: &BidContext) {
        let (own, mut other) = (self.policy.log_likelihood(real, context), *real);
        for _ in 0..4 {
            let mut any_of = |cards| 1 << random_id(cards, self.episode.rng).unwrap_or(0);
            let first = any_of(other.hand | other.discards);
            let swap = first | any_of(!first);
            for pile in [&mut other.hand, &mut other.discards] {
                *pile ^= if (*pile & swap).count_ones() == 1 { swap } else { 0 };
            }
            let error = chance(self.policy.log_likelihood(&other, context) - own);
            for (holding, derivative) in [(real, -error), (&other, error)] {
                let predictions = [Prediction::LogLikelihood];
                self.policy.rate_game(holding, context, &predictions, |_, rated| {
                    self.episode.learn(rated.gradient().times(derivative));
                });
            }
        }
    }

    fn learn_cards(&mut self, mut play: Play) {
        let seed = self.episode.rng.bits();
        while let Some(player) = play.next_to_move() {
            if play.info().choices().count_ones() > 1 && self.episode.rng.below(LEARNED_TURNS) == 0
            {
                self.episode.learn_turn(self.policy, &play, player);
            }
            cpu::tuned(
                #[inline(always)]
                || self.policy.step(&mut play, player, seed),
            );
        }
    }
}
