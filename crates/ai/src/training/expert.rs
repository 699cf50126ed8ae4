//! Expert iteration: the training loop of every wide net.

use std::sync::Arc;

use ggzbot_core::{BotRng, Seat, Seed};

use super::checkpoint::ResumableRun;
use super::generate::generate;
use super::lesson::Lesson;
use super::progress::{Metric, TrainContext, mean};
use super::schedule::Schedule;
use crate::agent::{Agent, Features, WideLayout};
use crate::net::WideOptimizer;
use crate::simulator::Simulator;

const LEAD: Metric = Metric::new("lead_over_start", "against its start", "lead in points a deal");
/// A point of the curve plays one deal for so many of the training, and so does the final duel.
const CURVE_SHARE: u64 = 200;
const DUEL_SHARE: u64 = 6;

/// Teaches a wide net what rollouts of its own agent find. A seed gives the same model with any
/// number of threads.
pub struct ExpertTrainer<P> {
    /// The number of episodes, and the size of a batch.
    pub schedule: Schedule,
    /// The agent from which it goes on. Its small policy stays as it is.
    pub start: Arc<Agent<P>>,
}

impl<P: WideLayout + Clone + Sync + Send> ExpertTrainer<P> {
    /// A trainer for `due` episodes in batches of `per_step`. `counting` says what an episode is.
    pub fn new(counting: &'static str, due: u64, per_step: u64, start: Arc<Agent<P>>) -> Self {
        Self { schedule: Schedule { counting, due, per_step, measurements: 10 }, start }
    }

    /// `play` deals and plays one episode. `duel` plays a deal from both sides, and gives the first
    /// agent's lead over the second. The new net is kept only if it leads the start, on deals that
    /// no episode has.
    pub fn train(
        &self,
        context: &mut TrainContext<'_>,
        play: impl Fn(&Agent<P>, &mut Lesson<'_>) + Sync,
        duel: impl Fn([&Agent<P>; 2], &mut BotRng) -> f32 + Sync,
    ) -> Agent<P> {
        let fits = |saved: &WideOptimizer| saved.fits(P::SHAPE);
        let (mut run, saved) = ResumableRun::open(self.schedule, context, fits);
        let rng = &mut BotRng::new(context.seed.derive("weights", 0));
        let mut optimizer =
            saved.unwrap_or_else(|| WideOptimizer::new(&self.start.net, P::SHAPE, rng));
        let mut agent = Agent { policy: self.start.policy.clone(), net: optimizer.net() };
        let lead = |agent: &Agent<P>, seed: Seed, share: u64| {
            let deals = self.schedule.due.div_ceil(share);
            Lead::of(&generate(seed, deals, |rng, leads| {
                leads.push(duel([agent, &self.start], rng).into())
            }))
        };
        let measure = |agent: &Agent<P>, seed| vec![(LEAD, lead(agent, seed, CURVE_SHARE).mean)];
        for step in run.steps(context, &|seed| measure(&agent, seed)) {
            let seed = context.seed.derive("lessons", step.done);
            let batch = generate(seed, step.size, |rng, batch| {
                play(&agent, &mut Lesson::new(&agent.net, P::UTILITY_A_LOGIT, rng, batch));
            });
            optimizer.step(&mut agent.net, &batch, step.left());
            run.conclude(&step, context, &optimizer, |seed| measure(&agent, seed));
        }
        agent.net = optimizer.finish(&self.start.net);
        let Lead { mean, error } = lead(&agent, context.seed.derive("duel", 0), DUEL_SHARE);
        let result = format!("leads its start by {mean:+.3} ± {error:.3} points a deal");
        if mean > 0.0 || self.start.net.is_empty() {
            tracing::info!("the new net {result}");
            return agent;
        }
        tracing::warn!("the model keeps its old net, since the new one {result}");
        Agent::clone(&self.start)
    }
}

struct Lead {
    mean: f64,
    error: f64,
}

impl Lead {
    fn of(leads: &[f64]) -> Self {
        let mean = mean(leads.iter().copied());
        let squares: f64 = leads.iter().map(|lead| (lead - mean) * (lead - mean)).sum();
        Self { mean, error: squares.sqrt() / leads.len().max(1) as f64 }
    }
}

/// Plays to the end. The first agent takes the seats for which `is_first` holds, and each makes the
/// move that it rates highest.
pub fn play_duel<S: Simulator, P: Features<S>>(
    agents: [&Agent<P>; 2],
    is_first: impl Fn(Seat) -> bool,
    mut state: S,
    rollout_seed: u64,
) -> S {
    while let Some(seat) = state.next_to_move() {
        let agent = agents[usize::from(!is_first(seat))];
        if !agent.policy.side_step(&mut state, seat, rollout_seed) {
            let Some(chosen) = agent.sample::<S>(&state.info_set(seat), 0.0, rollout_seed) else {
                break;
            };
            agent.policy.play(&mut state, seat, chosen, rollout_seed);
        }
    }
    state
}
