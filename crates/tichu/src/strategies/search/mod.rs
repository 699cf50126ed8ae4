//! `search`: the nets propose, and rollouts on sampled deals decide among the close choices.

mod appraisal;
pub(super) mod belief;
mod opening;
pub(super) mod sampling;
mod utility;

use std::sync::Arc;

use belief::{Belief, Hands, USUAL_GIFTS};
use ggzbot_ai::search::{Candidate, Line, Ranking};
use ggzbot_ai::{Decision, Effort, Features, Pimc, Policy, Simulator, WideLayout};
use ggzbot_core::analysis::Appraiser;
use ggzbot_core::cards::{partner, team};
use ggzbot_core::{
    Answer, Ask, BotRng, BySeat, Explanation, Fault, MODEL, Options, SeatSet, SpecError, Strategy,
};
use opening::{OpeningBelief, exchanges};
use utility::Utility;

use crate::dealing::Dealt;
use crate::finder::Enumeration;
use crate::models::{AGENT, PolicyModel, TichuAgent};
use crate::round::Round;
use crate::simulator::{Choice, Choices, Deal, fuller_opponent};
use crate::{Action, Call, Card, SEATS, Stage, Tichu, View};

/// The work of the highest level.
const PLAYOUTS: usize = 2200;
const MEASURE: &str = "the lead in points, weighed by the score";
/// A call breaks even at about this chance of making it, and a whole further chance would be worth
/// so many times its stake.
const EVEN_CHANCE: f32 = 0.6;
const STAKES_A_CHANCE: f32 = 2.2;
/// When the game is lost otherwise: the least chance with which it calls, and the even one.
const LAST_CHANCES: [f32; 2] = [0.25, 0.4];
/// A wish that is so many logits behind is not tried.
const WISH_MARGIN: f32 = 10.0;
/// A rollout from before the exchange takes long, and its priors are good.
const OPENING_WORK: f64 = 0.4;
const OPENING_TRUST: f64 = 4.0;
/// The share of their usual trust that the priors have in what may be the last round.
const ENDING_TRUST: f64 = 0.4;

#[derive(Clone)]
pub(super) struct Search {
    agent: Arc<TichuAgent>,
    /// Its wide net locates the hidden cards.
    locator: Arc<TichuAgent>,
    effort: Effort,
    /// The least chances of making a call.
    tichu: f32,
    grand: f32,
    explanation: Explanation,
}

impl Search {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        let agent = AGENT.agent_unless(options, MODEL)?;
        Ok(Self {
            effort: Effort::read(options, PLAYOUTS)?,
            tichu: options.within("tichu", 0.0..=1.0)?,
            grand: options.within("grand", 0.0..=1.0)?,
            locator: AGENT.locator_for(&agent)?,
            agent,
            explanation: Explanation::default(),
        })
    }
}

/// One decision.
struct Turn<'a> {
    search: &'a Search,
    policy: &'a PolicyModel,
    view: &'a View,
    utility: Utility,
    pimc: Pimc,
}

type Chosen = (Action, Explanation);

fn with_reason(action: Action, reason: impl Into<String>) -> Chosen {
    (action, Explanation::new(reason, Vec::new()))
}

fn chosen(ranking: &Ranking<Action>) -> Option<Chosen> {
    Some((ranking.best()?, ranking.explain(MEASURE, 1, |action| action)))
}

impl Turn<'_> {
    fn decide(&self, rng: &mut BotRng) -> Option<Chosen> {
        let (view, info) = (self.view, self.view.info());
        match view.table().stage() {
            Stage::Grand => self.consider_grand(rng),
            Stage::Exchange => self.exchange(rng),
            Stage::Wishing => {
                let mut wishes = self.wishes();
                wishes.prune(WISH_MARGIN);
                chosen(&self.rank(wishes.logits(&self.search.agent.net), rng))
            }
            Stage::Awarding => {
                let usual = fuller_opponent(info.round, info.seat);
                chosen(&self.rank(
                    [(Action::Award(usual), 0.0), (Action::Award(partner(usual)), -1.0)],
                    rng,
                ))
            }
            _ if view.table().window().is_some() && !self.cannot_wait() => {
                Some(with_reason(Action::Decline, "a call or a bomb can wait"))
            }
            _ => match self.play(rng)? {
                (Action::Play(play), why) if info.might_call() => {
                    self.consider_tichu(Some(play), rng).or(Some((Action::Play(play), why)))
                }
                other => Some(other),
            },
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

    fn wishes(&self) -> Decision<Action> {
        let gifts = self.view.given().map_or([0; 3], |gifts| gifts.map(Card::height));
        let mut wishes = Decision::default();
        self.policy.rate_wishes(&self.view.info(), gifts, |wish, rated| {
            wishes.offer(Action::Wish(wish), rated.logit())
        });
        wishes
    }

    /// The best choices, unless they are more than `margin` logits behind.
    fn plays(&self, margin: f32) -> Decision<Choice> {
        let (info, mut buffer, mut decision) =
            (self.view.info(), Choices::new(), Decision::default());
        let choices = info.choices(Enumeration::Distinct, &mut buffer);
        self.policy
            .rate_choices(&info, choices, |choice, rated| decision.offer(choice, rated.logit()));
        decision.prune(margin);
        PolicyModel::describe(&info, &mut decision);
        decision
    }

    /// With their logits.
    fn actions_of(&self, plays: &Decision<Choice>) -> impl Iterator<Item = (Action, f32)> + use<> {
        let nothing = if self.view.info().is_at_turn() { Action::Pass } else { Action::Decline };
        let logits = plays.logits(&self.search.agent.net).into_iter();
        logits.map(move |(choice, logit)| (choice.map_or(nothing, Action::Play), logit))
    }

    fn play(&self, rng: &mut BotRng) -> Option<Chosen> {
        let (decision, net) = (self.plays(self.search.effort.margin()), &self.search.agent.net);
        let ranking = self.rank(self.actions_of(&decision), rng);
        let worth = PolicyModel::UTILITY_A_LOGIT * self.utility.worth_of_a_point();
        chosen(&ranking.or_expecting(|| Some((worth * decision.value(net)?).into())))
    }

    /// The prior of a call that the net expects to make with this chance.
    fn call_prior(&self, call: Call, chance: f32) -> f32 {
        let even = if self.utility.is_last_chance() { LAST_CHANCES[1] } else { EVEN_CHANCE };
        STAKES_A_CHANCE * call.stake() as f32 * (chance - even) / PolicyModel::UTILITY_A_LOGIT
    }

    /// The same, or `None` if the chance is under the `least`.
    fn prior_of(&self, call: Call, chance: f32, least: f32) -> Option<f32> {
        let needed = if self.utility.is_last_chance() { least.min(LAST_CHANCES[0]) } else { least };
        (least < 1.0 && chance >= needed).then(|| self.call_prior(call, chance))
    }

    fn consider_grand(&self, rng: &mut BotRng) -> Option<Chosen> {
        let info = self.view.info();
        if !info.might_call() {
            return Some(with_reason(Action::Decline, "its partner has called"));
        }
        let chance = self.policy.rate_grand(&info, |rated| rated.chance());
        let Some(prior) = self.prior_of(Call::Grand, chance, self.search.grand) else {
            return Some(with_reason(
                Action::Decline,
                format!("it would make grand Tichu in {:.0} %", 100.0 * chance),
            ));
        };
        self.open([(Action::Decline, 0.0), (Action::Call(Call::Grand), prior)], rng)
    }

    fn exchange(&self, rng: &mut BotRng) -> Option<Chosen> {
        let best = exchanges(self.policy, self.view.info()).into_iter();
        self.open(best.map(|(gifts, logit)| (Action::Give(gifts), logit)), rng)
    }

    /// Takes a deal up to its first play, after a call, the lack of one, or the seat's gifts.
    fn begin(&self, dealt: &Dealt, action: Action, seed: u64) -> Deal {
        let (mut round, own) = (*self.view.table().round(), self.view.seat());
        match action {
            Action::Give(cards) => {
                let gifts = |seat| {
                    if seat == own {
                        cards
                    } else {
                        self.policy.gifts_of(&round, seat, dealt, seed)
                    }
                };
                return Deal::after_exchange(round, dealt, &BySeat::from_fn(gifts));
            }
            Action::Call(call) => round.calls[own] = Some(call),
            _ => {}
        }
        let may_call_grand = |&seat: &_| round.stage == Stage::Grand && round.calls[seat].is_none();
        self.policy.begin(dealt, round, own.others(SEATS).filter(may_call_grand).collect(), seed)
    }

    /// Searches a choice before the first play.
    fn open(
        &self,
        logits: impl IntoIterator<Item = (Action, f32)>,
        rng: &mut BotRng,
    ) -> Option<Chosen> {
        let belief = || Some(OpeningBelief { view: self.view, policy: self.policy });
        let evaluate = |dealt: &Dealt, action, line: &Line<'_>| {
            self.worth(self.begin(dealt, action, line.seed), line)
        };
        let pimc = self.pimc.with_work_times(OPENING_WORK).with_trust_times(OPENING_TRUST);
        chosen(&pimc.rank(&Candidate::from_logits(logits), belief, evaluate, rng))
    }

    /// `play` would be its first.
    fn consider_tichu(&self, play: Choice, rng: &mut BotRng) -> Option<Chosen> {
        let (seat, call) = (self.view.seat(), Action::Call(Call::Tichu));
        let chance = self.policy.rate_tichu(&self.view.info(), |rated| rated.chance());
        let prior = self.prior_of(Call::Tichu, chance, self.search.tichu)?;
        let candidates =
            Candidate::from_logits([(play.map_or(Action::Pass, Action::Play), 0.0), (call, prior)]);
        let evaluate = |hands: &Hands, action, line: &Line<'_>| {
            let mut deal = determinized(self.view, hands);
            deal.round.calls[seat] = (action == call).then_some(Call::Tichu);
            self.worth(deal.after(seat, play), line)
        };
        let ranking = self.pimc.rank(&candidates, || self.belief(), evaluate, rng);
        chosen(&ranking).filter(|&(action, _)| action == call)
    }

    fn rank(
        &self,
        logits: impl IntoIterator<Item = (Action, f32)>,
        rng: &mut BotRng,
    ) -> Ranking<Action> {
        let evaluate = |hands: &Hands, action, line: &Line<'_>| {
            let mut deal = determinized(self.view, hands);
            self.act(&mut deal, action, line.seed);
            self.worth(deal, line)
        };
        self.pimc.rank(&Candidate::from_logits(logits), || self.belief(), evaluate, rng)
    }

    /// Before its first play the policy may call Tichu.
    fn act(&self, deal: &mut Deal, action: Action, seed: u64) {
        match action {
            Action::Play(play) => self.policy.play(deal, self.view.seat(), Some(play), seed),
            Action::Wish(wish) => deal.round.make_wish(wish),
            Action::Award(to) => _ = deal.round.award(to),
            _ => deal.apply(self.view.seat(), None),
        }
    }

    fn belief(&self) -> Option<Belief<'_>> {
        Belief::new(self.view, self.policy, &self.search.locator.net)
    }

    fn play_out(&self, deal: Deal, line: &Line<'_>) -> Round {
        self.policy.rollout(line.second_ply(self.policy, deal, self.view.seat()), line.seed).round
    }

    fn worth(&self, deal: Deal, line: &Line<'_>) -> f64 {
        self.utility.worth(&self.play_out(deal, line)).into()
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
        let utility = Utility::new(view.table(), view.seat());
        let value_a_logit = PolicyModel::UTILITY_A_LOGIT * utility.worth_of_a_point();
        let trust = if utility.is_near_end() { ENDING_TRUST } else { 1.0 };
        let pimc = self.effort.search(ask, value_a_logit.into()).with_trust_times(trust);
        let turn = Turn { search: self, policy: &self.agent.policy, view, utility, pimc };
        let action;
        (action, self.explanation) = turn.decide(rng).ok_or_else(Fault::nothing_legal)?;
        Ok(action)
    }

    fn explain(&self) -> Option<Explanation> {
        Some(self.explanation.clone())
    }

    fn appraiser(&mut self) -> Option<&mut dyn Appraiser<Tichu>> {
        Some(self)
    }
}
