//! What one deal of self-play teaches the policy. Every target comes from games played to their
//! end, by players who see only their own cards.

use ggzbot_ai::lesson;
use ggzbot_ai::lesson::Lines;
use ggzbot_ai::network::logistic;
use ggzbot_ai::ranker::{LOGIT, chance, noise};
use ggzbot_core::cards::CardSet;
use ggzbot_core::{BotRng, Seat, cpu};

use crate::layout::{Family, spots};
use crate::models::{Holding, Lessons, Policy, Question, Standing};
use crate::play::{DECLARER, Play};
use crate::playout::{Deal, Plan, keep_better};
use crate::scoring::{ALL_POINTS, FOR_SCHNEIDER, lead};
use crate::{Action, Auction, Kind, LADDER, Rules, SEATS};

/// The spread of the players' caution in the auction, in points.
const TEMPER: f32 = 12.0;
/// A call is studied the less often the clearer it seems, by this scale of points, down to a floor.
const CLOSE_CALL: f32 = 40.0;
const CLEAR_CALLS: f32 = 0.1;
/// How far plans that are tried may fall behind the best, in points: the usual and the wide spread.
const SPREADS: [f32; 2] = [4.0, 25.0];
/// One turn in so many is studied, since the turns of one game teach much the same.
const STUDIED_TURNS: usize = 2;
/// A null game with this lead is played beside the chosen game, since few are chosen.
const TRIED_NULL: f32 = -60.0;
/// What schneider and a card point are worth in a lesson, beside 100 for winning.
const SCHNEIDER: f32 = 6.0;
const CARD_POINT: f32 = 0.15;

pub(super) struct SelfPlay<'a> {
    pub policy: &'a Policy,
    /// What a logit of the card nets is worth.
    pub temperature: f32,
    pub deal: Deal,
    pub rng: &'a mut BotRng,
    pub lessons: Lessons,
}

/// The rest of an auction, among players of no caution.
pub(super) fn bid_out(policy: &Policy, deal: &Deal, mut auction: Auction) -> Auction {
    while let Some(seat) = auction.turn() {
        auction.advance(policy.call(deal.hands[seat], &auction, 0.0));
    }
    auction
}

/// The declarer's result as the card nets learn it, the same whatever the game is worth.
pub(super) fn merit(end: &Play) -> f32 {
    let wins = 100.0 * f32::from(end.settle(0).is_won());
    if end.trail.family == Family::Null {
        return wins + CARD_POINT * f32::from(end.trail.tricks[1]);
    }
    let points = end.points();
    let schneider =
        f32::from(points >= FOR_SCHNEIDER) - f32::from(points <= ALL_POINTS - FOR_SCHNEIDER);
    wins + SCHNEIDER * schneider + CARD_POINT * f32::from(points)
}

impl SelfPlay<'_> {
    pub(super) fn study(mut self) -> Lessons {
        let auction = self.study_auction();
        // A passed deal is played too, so that weak hands are known for what they are.
        let anyone = Seat::FIRST.after(self.rng.below(SEATS), SEATS);
        let seat = auction.declarer().unwrap_or(anyone);
        let standing =
            Standing { bid: auction.bid().max(LADDER[0]), ..Standing::new(&auction, seat) };
        let Some((chosen, null)) = self.study_plans(&standing) else { return self.lessons };
        if auction.declarer().is_some() {
            self.study_likeness(&chosen, &standing);
        }
        for holding in [chosen].into_iter().chain(null.filter(|it| it.contract != chosen.contract))
        {
            let play = self.deal.declare(seat, &holding);
            cpu::tuned(
                #[inline(always)]
                || self.study_cards(play),
            );
        }
        self.lessons
    }

    /// How far the seat ends ahead of the mean of the two others.
    fn lead_of(&self, seat: Seat, auction: Auction, luck: u64) -> f32 {
        let auction = bid_out(self.policy, &self.deal, auction);
        let Some(declarer) = auction.declarer() else { return 0.0 };
        let standing = Standing::new(&auction, declarer);
        let Some(holding) = self.policy.choose_game(&self.deal, &standing) else { return 0.0 };
        let end = self.policy.play_out(self.deal.declare(declarer, &holding), luck);
        let lead = lead(&Rules::default(), end.settle(standing.bid).value);
        if seat == declarer { lead } else { -lead / 2.0 }
    }

    fn study_auction(&mut self) -> Auction {
        let (mut auction, luck) = (Auction::default(), self.rng.bits());
        let cautions = [(); SEATS].map(|()| self.rng.around_zero(TEMPER));
        while let Some(seat) = auction.turn() {
            let hand = self.deal.hands[seat];
            let rated = self.policy.rate_staying(hand, &auction, |it| (it.sum.logit(), it.nudge()));
            if let Some(((logit, nudge), (stay, _))) = rated.zip(auction.stay()) {
                let closeness = libm::expf(-logit.abs() * Policy::POINTS / CLOSE_CALL);
                if (self.rng.fraction() as f32) < closeness.max(CLEAR_CALLS) {
                    let [staying, passing] = [stay, Action::Pass].map(|action| {
                        let mut line = auction;
                        line.advance(action);
                        self.lead_of(seat, line, luck)
                    });
                    let target = (staying - passing) / Policy::POINTS;
                    self.lessons.bids.push(nudge.with_slope(logit - target));
                }
            }
            auction.advance(self.policy.call(hand, &auction, cautions[seat.index()]));
        }
        auction
    }

    /// Tries several games. Gives the one to play, and a null that is worth playing too.
    fn study_plans(&mut self, standing: &Standing) -> Option<(Holding, Option<Holding>)> {
        let (ten, luck) = (self.deal.hands[standing.seat], self.rng.bits());
        let any_kind = Kind::ALL[self.rng.below(Kind::ALL.len())];
        let wanted = [(0, None), (1, None), (1, Some(any_kind)), (0, Some(Kind::Null))];
        let mut tried: [[Option<Plan>; 4]; 2] = Default::default();
        let mut weigh = |plan: Plan| {
            let draws = &mut tried[usize::from(plan.holding.contract.is_hand())];
            for (best, (spread, kind)) in draws.iter_mut().zip(wanted) {
                if kind.is_none_or(|kind| kind == plan.holding.contract.kind()) {
                    let whim = noise(self.rng.bits()) as f32 / LOGIT * SPREADS[spread];
                    keep_better(best, Plan { worth: plan.worth + whim, ..plan });
                }
            }
        };
        self.policy.plans((ten | self.deal.skat, CardSet::EMPTY), standing, &mut weigh);
        self.policy.hand_plans(ten, standing, &mut weigh);
        let [[usual, .., null], _] = tried;
        for (number, Plan { holding, .. }) in tried.into_iter().flatten().flatten().enumerate() {
            let end = self.policy.play_out(self.deal.declare(standing.seat, &holding), luck);
            let is_null = holding.contract.kind() == Kind::Null;
            let results = [end.settle(0).is_won(), !is_null && end.points() >= FOR_SCHNEIDER];
            self.policy.rate_game((&holding, standing), Question::CHANCES, |question, it| {
                let slope = logistic(it.sum.logit()) - f32::from(results[question as usize]);
                self.lessons.games.push(it.nudge().with_slope(slope));
            });
            if number == 0 {
                let target =
                    lead(&Rules::default(), end.settle(standing.bid).value) / Policy::POINTS;
                self.lessons.bids.push(self.policy.rate_picking_up(ten, standing, |it| {
                    it.nudge().with_slope(it.sum.logit() - target)
                }));
            }
        }
        let chosen = self.policy.hand_game(ten, standing).or(usual)?;
        Some((chosen.holding, null.filter(|it| it.worth > TRIED_NULL).map(|it| it.holding)))
    }

    /// Teaches the true holding to rate above others with some cards swapped. As a swap is as
    /// likely as its reverse, the ratings come to be the log of how often a holding occurs.
    fn study_likeness(&mut self, real: &Holding, standing: &Standing) {
        let (own, mut other) = (self.policy.typicality(real, standing), *real);
        for _ in 0..4 {
            let mut any_of = |cards: u32| {
                1 << spots(cards).nth(self.rng.below(cards.count_ones() as usize)).unwrap_or(0)
            };
            let first = any_of(other.hand | other.discards);
            let swap = first | any_of(!first);
            for pile in [&mut other.hand, &mut other.discards] {
                *pile ^= if (*pile & swap).count_ones() == 1 { swap } else { 0 };
            }
            let doubt = chance(self.policy.typicality(&other, standing) - own);
            for (holding, slope) in [(real, -doubt), (&other, doubt)] {
                self.policy.rate_game((holding, standing), &[Question::IsTypical], |_, it| {
                    self.lessons.games.push(it.nudge().with_slope(slope));
                });
            }
        }
    }

    #[inline(always)]
    fn study_cards(&mut self, mut play: Play) {
        let (policy, luck) = (self.policy, self.rng.bits());
        let Lessons { cards, null_cards, .. } = &mut self.lessons;
        let into = if play.trail.family == Family::Null { null_cards } else { cards };
        while !play.trail.is_over() {
            let sight = play.sight();
            if sight.choices().count_ones() > 1 && self.rng.below(STUDIED_TURNS) == 0 {
                let mut lines = Lines::new();
                policy.rate_cards(
                    &sight,
                    sight.choices(),
                    #[inline(always)]
                    |spot, it| lines.push((spot, it.sum.logit(), it.nudge())),
                );
                let sign = if play.trail.turn == DECLARER { 1.0 } else { -1.0 };
                let try_out = |spot, luck| sign * merit(&policy.play_out(play.after(spot), luck));
                lesson::study_turn(lines, self.temperature, self.rng, into, try_out);
            }
            play.advance(policy.choose_card(&sight, luck));
        }
    }
}
