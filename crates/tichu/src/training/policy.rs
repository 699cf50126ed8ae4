//! Trains the policy in self-play.

use ggzbot_ai::training::{Metric, Schedule, TrainContext, Trainer, generate, job};
use ggzbot_core::cards::team;
use ggzbot_core::{BotRng, OptionInfo, Seat, Seed};

use super::self_play::{SelfPlay, begin};
use crate::models::{Coaches, Lessons, Policy};
use crate::playout::Deal;
use crate::round::Round;
use crate::state::deal;
use crate::strategies::greedy;
use crate::{Call, SEATS, Stage};

const ROUNDS_PER_STEP: u64 = 1024;
/// The step size at the start. It falls evenly to none.
const RATE: f32 = 0.01;
/// The points that a logit is worth, at the start and at the end.
const TEMPERATURE: [f32; 2] = [5.0, 1.0];
const MEASUREMENTS: u64 = 20;
const HELD_OUT: u64 = 20_000;

const LEAD: Metric = Metric {
    key: "lead_over_greedy",
    label: "against the play of greedy",
    axis: "lead in points a round",
};
const fn share(key: &'static str, label: &'static str) -> Metric {
    Metric { key, label, axis: "share" }
}
const CALLS: [(Call, Metric, Metric); 2] = [
    (Call::Tichu, share("tichu_called", "Tichu called"), share("tichu_made", "Tichu made")),
    (
        Call::Grand,
        share("grand_called", "grand Tichu called"),
        share("grand_made", "grand Tichu made"),
    ),
];

pub(super) const TRAINER: Trainer = Trainer {
    name: "policy",
    summary: "The model of `search`: its calls, its exchange, its quick play and its idea of hidden hands",
    options: &[OptionInfo { name: "rounds", default: "2500000", help: "rounds of self-play" }],
    configure: |options| {
        let rounds = options.within("rounds", 1..=10_000_000_000)?;
        Ok(job(move |context| train(rounds, context)))
    },
};

fn train(due: u64, context: &mut TrainContext<'_>) -> Policy {
    let mut coaches = Coaches::new(&mut BotRng::new(context.seed.derive("weights", 0)));
    let held_out = HELD_OUT.min(due.div_ceil(MEASUREMENTS));
    let schedule =
        Schedule { counting: "rounds", due, per_step: ROUNDS_PER_STEP, measurements: MEASUREMENTS };
    for step in schedule.steps() {
        let (policy, temperature) = (&coaches.policy, step.temperature(TEMPERATURE));
        let lessons = generate(context.seed.derive("deals", step.done), step.size, |rng, all| {
            let (dealt, lessons) = (deal(|deck| rng.shuffle(deck)), Lessons::default());
            all.push(SelfPlay { policy, temperature, dealt, rng, lessons }.study());
        });
        coaches.step(&lessons, RATE * step.left());
        step.report(context, |seed| measure(&coaches.policy, seed, held_out));
    }
    coaches.finish()
}

fn measure(policy: &Policy, seed: Seed, deals: u64) -> Vec<(Metric, f64)> {
    let results = generate(seed, deals, |rng, results| {
        let (dealt, luck) = (deal(|deck| rng.shuffle(deck)), rng.bits());
        let start = begin(policy, &dealt, (Round::START, 0), luck);
        let lead = |seat| against_greedy(policy, start, seat, luck).lead(seat);
        results.push((policy.play_out(start, luck), lead(Seat::FIRST) + lead(Seat::SECOND)));
    });
    let leads: f64 = results.iter().map(|&(_, leads)| f64::from(leads)).sum();
    let mut readings = vec![(LEAD, leads / (2 * deals) as f64)];
    for (call, called, made) in CALLS {
        let seats =
            results.iter().flat_map(|(round, _)| round.calls.0.into_iter().zip(round.places.0));
        let places: Vec<u8> = seats.filter(|it| it.0 == Some(call)).map(|it| it.1).collect();
        let firsts = places.iter().filter(|&&place| place == 1).count();
        readings.push((called, places.len() as f64 / (SEATS as u64 * deals) as f64));
        readings.push((made, firsts as f64 / places.len().max(1) as f64));
    }
    readings
}

/// The policy plays for the team of `own`.
fn against_greedy(policy: &Policy, mut deal: Deal, own: Seat, luck: u64) -> Round {
    while let Some(seat) = deal.chooser() {
        if team(seat) == team(own) || deal.round.stage == Stage::Wishing {
            policy.take_turn(&mut deal, seat, luck);
        } else {
            deal.take(seat, greedy::choose(&deal.sight(seat)).0);
        }
    }
    deal.round
}
