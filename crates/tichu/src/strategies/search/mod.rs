//! `search`: the policy proposes, and playouts on drawn deals decide among the close choices.

pub(super) mod belief;
mod stakes;

use std::sync::Arc;
use std::time::Instant;

use belief::likely_deals;
use ggzbot_ai::race::{Race, UNSEARCHED};
use ggzbot_ai::ranker::chance;
use ggzbot_core::cards::{partner, team};
use ggzbot_core::clock::{halfway, is_past};
use ggzbot_core::{Ask, BotRng, Explanation, Fault, Strategy};
use stakes::Stakes;

use crate::finder::Variety;
use crate::models::{Giving, Policy};
use crate::playout::{Choice, Choices, Deal, fuller_opponent};
use crate::round::Round;
use crate::{Action, Call, Card, Stage, Tichu, View};

/// Choices that the policy puts this many logits behind its best are not tried, nor more than
/// these.
const REACH: f32 = 11.0;
const MOST_CANDIDATES: usize = 6;
/// In standard errors. Drawn deals are much alike, so those understate the doubt.
const HEAD_START_OF_A_LOGIT: f32 = 0.35;
/// A drawn deal serves for about so many playouts.
const PLAYOUTS_A_DEAL: usize = 5;
/// Tichu is played out when the policy's chance is within this of the threshold, or above it.
const WORTH_A_LOOK: f32 = 0.25;
/// That chance counts as so many playouts.
const GUESS: f32 = 300.0;
/// The least chance with which it calls when the game is lost otherwise.
const DESPERATE: f32 = 0.3;
/// A side that is sure to lose the game calls grand Tichu with this much less of a chance.
const DARING: f32 = 0.1;

#[derive(Clone)]
pub(super) struct Search {
    pub policy: Arc<Policy>,
    pub playouts: usize,
    /// The least chances of making a call.
    pub tichu: f32,
    pub grand: f32,
    pub why: Explanation,
}

/// One decision.
struct Inquiry<'a> {
    search: &'a Search,
    view: &'a View,
    stakes: Stakes,
    deadline: Option<Instant>,
    rng: &'a mut BotRng,
    deals: Vec<Deal>,
}

type Decision = (Action, Explanation);

fn plainly(action: Action, reason: impl Into<String>) -> Decision {
    (action, Explanation::new(reason, Vec::new()))
}

impl Inquiry<'_> {
    fn decide(&mut self) -> Option<Decision> {
        let (view, sight, policy) = (self.view, self.view.sight(), &self.search.policy);
        let mut candidates = Vec::new();
        match view.table().stage() {
            Stage::Grand => return Some(self.consider_grand()),
            Stage::Exchange => {
                let gifts = policy.give(Giving::new(sight), None);
                return Some(plainly(Action::Give(gifts), "the policy's choice"));
            }
            Stage::Wishing => {
                let gifts = view.given().map_or([0; 3], |gifts| gifts.map(Card::height));
                policy.rate_wishes(&sight, gifts, |wish, it| {
                    candidates.push((Action::Wish(wish), it.sum.logit()))
                });
            }
            Stage::Awarding => {
                let usual = fuller_opponent(sight.round, sight.seat);
                candidates =
                    vec![(Action::Award(usual), 0.0), (Action::Award(partner(usual)), -1.0)];
            }
            _ if view.table().window().is_some() && !self.cannot_wait() => {
                return Some(plainly(Action::Decline, "a call or a bomb can wait"));
            }
            _ => {
                let nothing = if sight.is_at_turn() { Action::Pass } else { Action::Decline };
                let mut room = Choices::new();
                policy.rate_choices(
                    &sight,
                    sight.choices(Variety::Distinct, &mut room),
                    |choice, it| {
                        candidates.push((choice.map_or(nothing, Action::Play), it.sum.logit()));
                    },
                );
            }
        }
        let decision = self.race(candidates)?;
        match decision.0 {
            Action::Play(play) if sight.might_call() => {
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
        let sight = self.view.sight();
        if !sight.might_call() {
            return plainly(Action::Decline, "its partner has called");
        }
        let made = self.search.policy.rate_grand(&sight, |it| chance(it.sum.rating()));
        let least = self.search.grand + DARING * (2.0 * self.stakes.chance() - 1.0).powi(3);
        let action = if made >= least && self.search.grand < 1.0 {
            Action::Call(Call::Grand)
        } else {
            Action::Decline
        };
        plainly(action, format!("it would make grand Tichu in {:.0} %", 100.0 * made))
    }

    /// `play` would be its first.
    fn consider_tichu(&mut self, play: Choice) -> Option<Decision> {
        let (search, seat, call) = (self.search, self.view.seat(), Action::Call(Call::Tichu));
        let is_desperate = self.stakes.is_last_chance() && search.tichu < 1.0;
        let least = if is_desperate { DESPERATE.min(search.tichu) } else { search.tichu };
        let guess = search.policy.rate_tichu(&self.view.sight(), |it| chance(it.sum.rating()));
        if guess < least - WORTH_A_LOOK || search.tichu >= 1.0 {
            return None;
        }
        self.draw_deals();
        let (mut made, mut trials, mut worths) = (GUESS * guess, GUESS, [0.0; 2]);
        for deal in self.deals.iter().cycle().take(search.playouts / 2) {
            if is_past(self.deadline) {
                break;
            }
            let (mut called, luck) = (*deal, self.rng.bits());
            called.round.calls[seat] = Some(Call::Tichu);
            let ends = [called, *deal].map(|it| search.policy.play_out(it.after(seat, play), luck));
            (made, trials) = (made + f32::from(ends[0].places[seat] == 1), trials + 1.0);
            worths = [0, 1].map(|it| worths[it] + self.stakes.worth(&ends[it]));
        }
        let (made, deals) = (made / trials, (trials - GUESS).max(1.0));
        let lines = [call, play.map_or(Action::Pass, Action::Play)].into_iter().zip(worths);
        let candidates = lines.map(|(action, worth)| (action, (worth / deals).into()));
        let reason = format!("it would make Tichu in {:.0} %", 100.0 * made);
        (made >= least && worths[0] >= worths[1])
            .then(|| (call, Explanation::rounded(reason, candidates, 1)))
    }

    fn draw_deals(&mut self) {
        if self.deals.is_empty() && self.search.playouts > 0 {
            let limits = (self.search.playouts.div_ceil(PLAYOUTS_A_DEAL), halfway(self.deadline));
            self.deals = likely_deals((self.view, &self.search.policy), limits, self.rng);
        }
    }

    /// Each candidate comes with its logit.
    fn race(&mut self, mut candidates: Vec<(Action, f32)>) -> Option<Decision> {
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (usual, top) = *candidates.first()?;
        candidates.truncate(MOST_CANDIDATES);
        candidates.retain(|(_, logit)| top - logit <= REACH);
        if candidates.len() == 1 {
            return Some(plainly(usual, "the policy sees no other choice worth a try"));
        }
        self.draw_deals();
        let priors: Vec<f64> =
            candidates.iter().map(|(_, it)| (HEAD_START_OF_A_LOGIT * (it - top)).into()).collect();
        let luck = self.rng.bits();
        let race = Race { priors: &priors, trials: self.search.playouts, deadline: self.deadline };
        let finish = race.run(&self.deals, |&deal, it, number| {
            let luck = luck.wrapping_add(number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
            self.try_out(deal, candidates[it].0, luck).into()
        });
        if finish.deals == 0 {
            return Some(plainly(usual, UNSEARCHED));
        }
        let reason = finish.reason("the lead in points, weighed by the score");
        let values = finish.order.iter().map(|&(it, value)| (candidates[it].0, value));
        Some((candidates[finish.order.first()?.0].0, Explanation::rounded(reason, values, 1)))
    }

    fn try_out(&self, mut deal: Deal, action: Action, luck: u64) -> f32 {
        let (seat, policy) = (self.view.seat(), &self.search.policy);
        match action {
            Action::Play(play) => policy.make(&mut deal, seat, Some(play), luck),
            Action::Wish(wish) => deal.round.make_wish(wish),
            Action::Award(to) => _ = deal.round.award(to),
            _ => deal.take(seat, None),
        }
        self.stakes.worth(&policy.play_out(deal, luck))
    }
}

impl Strategy<Tichu> for Search {
    fn observes(&self) -> bool {
        false
    }

    fn decide(&mut self, view: &View, ask: &Ask<Tichu>, rng: &mut BotRng) -> Result<Action, Fault> {
        let (stakes, deadline) = (Stakes::new(view.table(), view.seat()), ask.deadline);
        let mut inquiry = Inquiry { search: self, view, stakes, deadline, rng, deals: Vec::new() };
        let action;
        (action, self.why) = inquiry.decide().ok_or_else(Fault::nothing_legal)?;
        Ok(action)
    }

    fn explain(&self) -> Option<Explanation> {
        Some(self.why.clone())
    }
}
