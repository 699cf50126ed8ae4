//! Gathers the evaluator's statistics in its own play, from none at all (section 3.5.2).

use ggzbot_ai::training::{Metric, Schedule, TrainContext, Trainer, generate, job, mean};
use ggzbot_core::{OptionInfo, Seed};

use super::evaluator_games::play_round;
use crate::finder::{Enumeration, combinations};
use crate::models::{Context, Count, Statistics, Weights};
use crate::strategies::Evaluator;
use crate::{Action, Stage};

/// The players take up what has been counted after each of so many parts of the rounds.
const PARTS: u64 = 20;
/// What is counted is held in memory for so many rounds.
const BATCH: u64 = 2000;
const HELD_OUT: u64 = 1000;

const ERROR: Metric =
    Metric::new("chance_error", "chance of taking a trick", "root mean square error");

pub(super) const TRAINER: Trainer = Trainer {
    name: "statistics",
    summary: "How often each combination gets played and takes its trick, for `evaluator`",
    options: &[OptionInfo::new("rounds", "100000", "rounds of self-play")],
    configure: |options| {
        let rounds = options.within("rounds", 1..=1_000_000_000)?;
        Ok(job(move |context| train(rounds, context)))
    },
};

/// One case for a cell.
#[derive(PartialEq)]
struct Sample {
    cell: u32,
    /// For a play, the chance of taking the trick that the player gave it. Else it is only held.
    chance: Option<f32>,
    /// Whether it took the trick, or could be played on one.
    is_hit: bool,
}

fn train(due: u64, context: &mut TrainContext<'_>) -> Statistics {
    let (mut statistics, part) = (Statistics::new(), due.div_ceil(PARTS));
    let mut player = Evaluator::new(&statistics, Weights::PAPER);
    let schedule =
        Schedule { counting: "rounds", due, per_step: BATCH.min(part), measurements: PARTS };
    for step in schedule.steps() {
        let samples = gather(&player, context.seed.derive("deals", step.done), step.size);
        for Sample { cell, chance, is_hit } in samples {
            let [case, hit] =
                chance.map_or([Count::Held, Count::Playable], |_| [Count::Played, Count::Won]);
            statistics.record(cell as usize, case);
            if is_hit {
                statistics.record(cell as usize, hit);
            }
        }
        step.report(context, |seed| {
            player = Evaluator::new(&statistics, Weights::PAPER);
            vec![(ERROR, chance_error(&gather(&player, seed, HELD_OUT.min(part))))]
        });
    }
    statistics
}

fn chance_error(samples: &[Sample]) -> f64 {
    let error = |case: &Sample| Some(f64::from(case.chance? - f32::from(case.is_hit)).powi(2));
    mean(samples.iter().filter_map(error)).sqrt()
}

fn gather(player: &Evaluator, seed: Seed, rounds: u64) -> Vec<Sample> {
    generate(seed, rounds, |rng, all: &mut Vec<Sample>| {
        let mut last_play: Option<usize> = None;
        play_round(rng.bits(), [player; 2], |view, action| {
            let info = view.info();
            let is_turn = view.table().stage() == Stage::Playing && view.table().window().is_none();
            if !is_turn || matches!(action, Action::Call(_)) {
                return;
            }
            let (context, top) = (Context::of(&info), info.round.top);
            let mut held = Vec::new();
            combinations(info.hand, None, Enumeration::SparingPhoenix, |play| {
                let is_hit = top.is_some_and(|top| play.shape.beats(top));
                held.push(Sample { cell: context.cell(play.shape) as u32, chance: None, is_hit });
            });
            held.dedup();
            all.append(&mut held);
            if let Action::Play(play) = action {
                if let Some(beaten) = last_play.replace(all.len()).filter(|_| top.is_some()) {
                    all[beaten].is_hit = false;
                }
                let chance = Some(player.probabilities.wins(context, play.shape));
                let cell = context.cell(play.shape) as u32;
                all.push(Sample { cell, chance, is_hit: !play.shape.is_dog() });
            }
        });
    })
}
