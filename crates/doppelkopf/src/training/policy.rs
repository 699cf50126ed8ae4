//! Trains the policy in self-play.

use ggzbot_ai::training::{Metric, Schedule, TrainContext, Trainer, generate, job};
use ggzbot_core::{BotRng, OptionInfo, Seat, Seed};

use super::self_play::SelfPlay;
use crate::models::{Coaches, Lessons, Policy};
use crate::play::Play;
use crate::playout::game_after;
use crate::state::deal;
use crate::strategies::club;
use crate::{Contract, Rules, SEATS};

const DEALS_PER_STEP: u64 = 512;
/// The step size at the start. It falls evenly to none.
const RATE: f32 = 0.01;
/// The game points that a logit is worth, at the start and at the end.
const TEMPERATURE: [f32; 2] = [0.1, 0.02];
/// One deal in so many has no nines, so that the policy knows both decks.
const SHORT_DECKS: usize = 6;
const MEASUREMENTS: u64 = 20;
const HELD_OUT: u64 = 5000;

const LEAD: Metric = Metric {
    key: "lead_over_rules",
    label: "alone among three of rules",
    axis: "points in a normal game",
};
const ANNOUNCED: Metric =
    Metric { key: "announced", label: "games with an announcement", axis: "share" };

pub(super) const TRAINER: Trainer = Trainer {
    name: "policy",
    summary: "The model of `search`: its reservations, its announcements and its quick card play",
    options: &[OptionInfo { name: "deals", default: "2500000", help: "deals of self-play" }],
    configure: |options| {
        let deals = options.within("deals", 1..=10_000_000_000)?;
        Ok(job(move |context| train(deals, context)))
    },
};

fn train(due: u64, context: &mut TrainContext<'_>) -> Policy {
    let mut coaches = Coaches::new(&mut BotRng::new(context.seed.derive("weights", 0)));
    let held_out = HELD_OUT.min(due.div_ceil(10 * MEASUREMENTS));
    let schedule =
        Schedule { counting: "deals", due, per_step: DEALS_PER_STEP, measurements: MEASUREMENTS };
    for step in schedule.steps() {
        let (policy, temperature) = (&coaches.policy, step.temperature(TEMPERATURE));
        let lessons = generate(context.seed.derive("deals", step.done), step.size, |rng, all| {
            let rules = Rules { nines: rng.below(SHORT_DECKS) > 0, ..Rules::default() };
            let (dealt, lessons) = (deal(&rules, |deck| rng.shuffle(deck)), Lessons::default());
            all.push(SelfPlay { policy, temperature, rules, dealt, rng, lessons }.study());
        });
        coaches.step(&lessons, RATE * step.left());
        step.report(context, |seed| measure(&coaches.policy, seed, held_out));
    }
    coaches.finish()
}

fn measure(policy: &Policy, seed: Seed, deals: u64) -> Vec<(Metric, f64)> {
    let results = generate(seed, deals, |rng, results| {
        let (rules, luck) = (Rules::default(), rng.bits());
        let dealt = deal(&rules, |deck| rng.shuffle(deck));
        let start =
            Play::start(&rules, game_after(&dealt, (Seat::FIRST, Contract::Normal)), &dealt);
        let points: i32 = Seat::all(SEATS).map(|it| among_rules(policy, start, it, luck)).sum();
        let is_announced = policy.play_until(start, 0, luck).trail.levels != [0; 2];
        results.push([f64::from(points) / SEATS as f64, is_announced.into()]);
    });
    let mean = |part: usize| results.iter().map(|it| it[part]).sum::<f64>() / deals as f64;
    vec![(LEAD, mean(0)), (ANNOUNCED, mean(1))]
}

/// The points of the policy in the seat `own`.
fn among_rules(policy: &Policy, mut play: Play, own: Seat, luck: u64) -> i32 {
    while !play.trail.is_over() {
        if play.trail.turn == own {
            play = policy.answer(play, policy.raises(&play, luck), luck);
        } else if club::raises(&play.sight()) {
            play.raise();
        } else {
            play.advance(club::choose_card(&play.sight()));
        }
    }
    play.score().points(own)
}
