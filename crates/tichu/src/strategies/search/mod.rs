//! `search`: the policy proposes, and rollouts on sampled deals decide among the close choices.

pub(super) mod belief;
mod utility;

use std::sync::Arc;
use std::time::Instant;

use belief::{Belief, Hands, USUAL_GIFTS};
use ggzbot_ai::search::Pruning;
use ggzbot_ai::{Budget, Pimc, Policy, Simulator};
use ggzbot_core::cards::{partner, team};
use ggzbot_core::clock::is_past;
use ggzbot_core::{Answer, Ask, BotRng, BySeat, Explanation, Fault, SeatSet, Strategy};
use utility::Utility;

use crate::finder::Enumeration;
use crate::models::{Exchange, PolicyModel};
use crate::round::Round;
use crate::simulator::{Choice, Choices, Deal, fuller_opponent};
use crate::{Action, Call, Card, SEATS, Stage, Tichu, View};

/// The scores are logits. Their prior is large, since the sampled deals are much alike, and so the
/// standard errors understate the doubt.
const PRUNING: Pruning = Pruning { width: 6, margin: 11.0, prior_scale: 0.35 };
/// The policy's noise keys take all bits of a rollout seed.
const SEED_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
/// A sampled deal serves for about so many rollouts.
const ROLLOUTS_A_DEAL: usize = 5;
/// Tichu is played out when the policy's chance is within this of the threshold, or above it.
const TICHU_MARGIN: f32 = 0.25;
/// That chance counts as so many rollouts.
const PRIOR_ROLLOUTS: f32 = 300.0;
/// The least chance with which it calls when the game is lost otherwise.
const LAST_CHANCE_TICHU: f32 = 0.3;
/// A side that is sure to lose the game calls grand Tichu with this much less of a chance.
const GRAND_MARGIN: f32 = 0.1;

#[derive(Clone)]
pub(super) struct Search {
    pub policy: Arc<PolicyModel>,
    pub rollouts: usize,
    /// The least chances of making a call.
    pub tichu: f32,
    pub grand: f32,
    pub explanation: Explanation,
}

/// One decision.
struct Turn<'a> {
    search: &'a Search,
    view: &'a View,
    utility: Utility,
    deadline: Option<Instant>,
    rng: &'a mut BotRng,
    pimc: Pimc<Hands>,
}

type Decision = (Action, Explanation);

fn with_reason(action: Action, reason: impl Into<String>) -> Decision {
    (action, Explanation::new(reason, Vec::new()))
}

impl Turn<'_> {
    fn decide(&mut self) -> Option<Decision> {
        let (view, info, policy) = (self.view, self.view.info(), &self.search.policy);
        let mut candidates = Vec::new();
        match view.table().stage() {
            Stage::Grand => return Some(self.consider_grand()),
            Stage::Exchange => {
                let gifts = policy.give(Exchange::new(info), None);
                return Some(with_reason(Action::Give(gifts), "the policy's choice"));
            }
            Stage::Wishing => {
                let gifts = view.given().map_or([0; 3], |gifts| gifts.map(Card::height));
                policy.rate_wishes(&info, gifts, |wish, rated| {
                    candidates.push((Action::Wish(wish), rated.logit()))
                });
            }
            Stage::Awarding => {
                let usual = fuller_opponent(info.round, info.seat);
                candidates =
                    vec![(Action::Award(usual), 0.0), (Action::Award(partner(usual)), -1.0)];
            }
            _ if view.table().window().is_some() && !self.cannot_wait() => {
                return Some(with_reason(Action::Decline, "a call or a bomb can wait"));
            }
            _ => {
                let nothing = if info.is_at_turn() { Action::Pass } else { Action::Decline };
                let mut buffer = Choices::new();
                let choices = info.choices(Enumeration::Distinct, &mut buffer);
                policy.rate_choices(&info, choices, |choice, rated| {
                    candidates.push((choice.map_or(nothing, Action::Play), rated.logit()));
                });
            }
        }
        let decision = self.rank(candidates)?;
        match decision.0 {
            Action::Play(play) if info.might_call() => {
                self.consider_tichu(Some(play)).or(Some(decision))
            }
            _ => Some(decision),
        }
    }

    /// Whether this may be the last chance to bomb: the opponents are about to take the trick, or
    /// one of them could go out on it. Until then a bomb loses nothing by waiting.
    fn cannot_wait(&self) -> bool {
        let (Round { stage, turn, owner, top, sizes, .. }, own) =
            (*self.view.table().round(), team(self.view.seat()));
        match stage {
            Stage::Closing => team(owner) != own,
            _ => team(turn) != own && top.is_some_and(|top| top.length == sizes[turn]),
        }
    }

    fn consider_grand(&self) -> Decision {
        let info = self.view.info();
        if !info.might_call() {
            return with_reason(Action::Decline, "its partner has called");
        }
        let made = self.search.policy.rate_grand(&info, |rated| rated.chance());
        let least = self.search.grand + GRAND_MARGIN * (2.0 * self.utility.chance() - 1.0).powi(3);
        let calls = made >= least && self.search.grand < 1.0;
        let action = if calls { Action::Call(Call::Grand) } else { Action::Decline };
        with_reason(action, format!("it would make grand Tichu in {:.0} %", 100.0 * made))
    }

    /// `play` would be its first.
    fn consider_tichu(&mut self, play: Choice) -> Option<Decision> {
        let (search, seat, call) = (self.search, self.view.seat(), Action::Call(Call::Tichu));
        let is_last_chance = self.utility.is_last_chance() && search.tichu < 1.0;
        let least = if is_last_chance { LAST_CHANCE_TICHU.min(search.tichu) } else { search.tichu };
        let guess = search.policy.rate_tichu(&self.view.info(), |rated| rated.chance());
        if guess < least - TICHU_MARGIN || search.tichu >= 1.0 {
            return None;
        }
        let deals = self.pimc.deals(|| Belief::new(self.view, &search.policy), self.rng);
        let (mut made, mut trials, mut worths) = (PRIOR_ROLLOUTS * guess, PRIOR_ROLLOUTS, [0.0; 2]);
        for hands in deals.iter().cycle().take(search.rollouts / 2) {
            if is_past(self.deadline) {
                break;
            }
            let (deal, seed) = (determinized(self.view, hands), self.rng.bits());
            let mut called = deal;
            called.round.calls[seat] = Some(Call::Tichu);
            let ends = [called, deal]
                .map(|deal| search.policy.rollout(deal.after(seat, play), seed).round);
            (made, trials) = (made + f32::from(ends[0].places[seat] == 1), trials + 1.0);
            worths = [0, 1].map(|index| worths[index] + self.utility.worth(&ends[index]));
        }
        let (made, deals) = (made / trials, (trials - PRIOR_ROLLOUTS).max(1.0));
        let lines = [call, play.map_or(Action::Pass, Action::Play)].into_iter().zip(worths);
        let candidates = lines.map(|(action, worth)| (action, (worth / deals).into()));
        let reason = format!("it would make Tichu in {:.0} %", 100.0 * made);
        (made >= least && worths[0] >= worths[1])
            .then(|| (call, Explanation::rounded(reason, candidates, 1)))
    }

    /// Each action comes with its logit.
    fn rank(&mut self, mut logits: Vec<(Action, f32)>) -> Option<Decision> {
        let candidates = PRUNING.apply(&mut logits);
        if let [only] = candidates[..] {
            return Some(with_reason(only.action, "the policy sees no other choice worth a try"));
        }
        let (view, policy) = (self.view, &*self.search.policy);
        let evaluate = |hands: &Hands, action, seed| {
            let mut deal = determinized(view, hands);
            match action {
                Action::Play(play) => policy.play(&mut deal, view.seat(), Some(play), seed),
                Action::Wish(wish) => deal.round.make_wish(wish),
                Action::Award(to) => _ = deal.round.award(to),
                _ => deal.apply(view.seat(), None),
            }
            self.utility.worth(&policy.rollout(deal, seed).round).into()
        };
        let ranking = self.pimc.rank(&candidates, || Belief::new(view, policy), evaluate, self.rng);
        let explanation =
            ranking.explain("the lead in points, weighed by the score", 1, |action| action);
        Some((ranking.best()?, explanation))
    }
}

/// The view's round, with these cards in the hands.
fn determinized(view: &View, hands: &Hands) -> Deal {
    let mut gifts = BySeat([USUAL_GIFTS; SEATS]);
    gifts[view.seat()] = view.given().map_or(USUAL_GIFTS, |given| given.map(Card::height));
    Deal { round: *view.table().round(), hands: *hands, gifts, declined: SeatSet::EMPTY }
}

impl Strategy<Tichu> for Search {
    fn observes(&self) -> bool {
        false
    }

    fn decide(&mut self, view: &View, ask: &Ask<Tichu>, rng: &mut BotRng) -> Answer<Tichu> {
        let (utility, deadline) = (Utility::new(view.table(), view.seat()), ask.deadline);
        let budget = Budget { work: self.rollouts, deadline };
        let pimc =
            Pimc::new(budget, self.rollouts.div_ceil(ROLLOUTS_A_DEAL)).with_seed_step(SEED_STEP);
        let mut turn = Turn { search: self, view, utility, deadline, rng, pimc };
        let action;
        (action, self.explanation) = turn.decide().ok_or_else(Fault::nothing_legal)?;
        Ok(action)
    }

    fn explain(&self) -> Option<Explanation> {
        Some(self.explanation.clone())
    }
}
