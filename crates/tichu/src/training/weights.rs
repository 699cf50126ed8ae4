//! Calibrates the evaluator's weights: one at a time is varied, and the best stays (section 3.6.9).

use std::sync::Arc;

use ggzbot_ai::training::{Metric, TrainContext, Trainer, generate, job};
use ggzbot_core::{OptionInfo, Seed};

use super::evaluator_games::paired_lead;
use crate::models::{FEATURES, STATISTICS, Statistics, Weights};
use crate::strategies::{Evaluator, STATISTICS_FILE};

/// The features' weights, and the two thresholds.
const PARAMETERS: usize = FEATURES.len() + 2;
/// The first pass multiplies and divides a weight by this, and adds and takes this from a
/// threshold. Later passes take smaller steps.
const FACTOR: f32 = 2.0;
const SHIFT: f32 = 0.03;
const NARROWING: f32 = 0.75;
/// A candidate must lead by so many standard errors. The paper's 40 games would mostly pick noise.
const SIGNIFICANCE: f64 = 1.0;

const LEAD: Metric =
    Metric::new("lead_over_paper", "against the paper's weights", "lead in points a round");

pub(super) const TRAINER: Trainer = Trainer {
    name: "weights",
    summary: "The weights and thresholds of `evaluator`, calibrated from the paper's",
    options: &[
        OptionInfo::new("deals", "1500", "for each candidate, from both sides"),
        OptionInfo::new("passes", "4", "how often each weight is varied"),
        OptionInfo::new(STATISTICS_FILE, "", "a file from `train tichu statistics`"),
    ],
    configure: |options| {
        let deals = options.within("deals", 2..=10_000_000)?;
        let passes = options.within("passes", 1..=100)?;
        let statistics = STATISTICS.unless(options, STATISTICS_FILE)?;
        Ok(job(move |context| train(&statistics, deals, passes, context)))
    },
};

/// The features that are constant in a call are part of its utility, so a threshold moves with
/// them.
fn vary(old: Weights, parameter: usize, step: f32) -> Weights {
    const USUAL_CALL: [f32; FEATURES.len()] = [0.9, 0.5, 0.0, 0.5, 0.0, 1.0];
    let mut new = old;
    match new.features.get_mut(parameter) {
        Some(weight) => *weight *= libm::powf(FACTOR, step),
        None if parameter == FEATURES.len() => new.tichu += SHIFT * step,
        None => new.grand += SHIFT * step,
    }
    let drift = new.utility(&USUAL_CALL) - old.utility(&USUAL_CALL);
    let sum = new.features.iter().sum::<f32>();
    let [tichu, grand] =
        [new.tichu, new.grand].map(|threshold| (threshold + drift).clamp(0.0, 1.0));
    Weights { features: new.features.map(|weight| weight / sum), tichu, grand }
}

fn train(
    statistics: &Statistics,
    deals: u64,
    passes: usize,
    context: &mut TrainContext<'_>,
) -> Weights {
    let paper = Evaluator::new(statistics, Weights::PAPER);
    let with = |weights| Evaluator::with_probabilities(Arc::clone(&paper.probabilities), weights);
    let (mut weights, due) = (Weights::PAPER, (passes * PARAMETERS) as u64);
    for done in 1..=due {
        let pass = (done as usize - 1) / PARAMETERS;
        let parameter = (done as usize - 1) % PARAMETERS;
        let (step, holder) = (libm::powf(NARROWING, pass as f32), with(weights));
        let mut best = 0.0;
        for candidate in [step, -step].map(|step| vary(weights, parameter, step)) {
            let (mean, error) =
                lead([&with(candidate), &holder], context.seed.derive("deals", done), deals);
            if mean > best && mean > SIGNIFICANCE * error {
                (weights, best) = (candidate, mean);
            }
        }
        let measure =
            || lead([&with(weights), &paper], context.seed.derive("held out", 0), deals).0;
        let readings = Vec::from_iter((parameter % 4 == 3).then(|| (LEAD, measure())));
        context.progress("weights", done, due, readings);
    }
    weights
}

/// The first player's mean lead, and its standard error.
fn lead(players: [&Evaluator; 2], seed: Seed, deals: u64) -> (f64, f64) {
    let leads = generate(seed, deals, |rng, leads| leads.extend(paired_lead(rng.bits(), players)));
    let count = leads.len().max(1) as f64;
    let mean = leads.iter().sum::<f64>() / count;
    (mean, leads.iter().map(|lead| (lead - mean).powi(2)).sum::<f64>().sqrt() / count)
}
