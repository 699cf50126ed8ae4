//! Trains the policy in self-play.

use super::self_play::{SelfPlay, begin};
use crate::game::model::pack;
use crate::game::training::{Checkpoint, Course, Measure, Trainer, generate};
use crate::game::{BotRng, OptionInfo, Seat, Seed};
use crate::games::tichu::models::{Coaches, Lessons, Policy};
use crate::games::tichu::quick::World;
use crate::games::tichu::round::{Round, team};
use crate::games::tichu::state::deal;
use crate::games::tichu::strategies::greedy;
use crate::games::tichu::{Call, SEATS, Stage};

const ROUNDS_PER_STEP: u64 = 1024;
/// The step size at the start. It falls evenly to none.
const RATE: f32 = 0.01;
/// The points that a logit is worth, at the start and at the end.
const TEMPERATURE: [f32; 2] = [5.0, 1.0];
const MEASUREMENTS: u64 = 20;
const HELD_OUT: u64 = 20_000;

const LEAD: Measure = Measure {
    key: "lead_over_greedy",
    label: "against the play of greedy",
    axis: "lead in points a round",
};
const fn share(key: &'static str, label: &'static str) -> Measure {
    Measure { key, label, axis: "share" }
}
const CALLS: [(Call, Measure, Measure); 2] = [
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
        Ok(Box::new(move |course| pack(&train(rounds, course), course.command)))
    },
};

fn train(due: u64, course: &mut Course<'_>) -> Policy {
    let (mut coaches, mut done) =
        (Coaches::new(&mut BotRng::new(course.seed.derive("weights", 0))), 0);
    while done < due {
        let (rounds, left) = (ROUNDS_PER_STEP.min(due - done), 1.0 - done as f32 / due as f32);
        let (policy, [first, last]) = (&coaches.policy, TEMPERATURE);
        let temperature = last + (first - last) * left * left;
        let lessons = generate(course.seed.derive("deals", done), rounds, |rng, all| {
            let (dealt, lessons) = (deal(|deck| rng.shuffle(deck)), Lessons::default());
            all.push(SelfPlay { policy, temperature, dealt, rng, lessons }.study());
        });
        coaches.step(&lessons, RATE * left);
        let is_measured = (done + rounds) * MEASUREMENTS / due > done * MEASUREMENTS / due;
        done += rounds;
        let readings = is_measured.then(|| {
            measure(&coaches.policy, course.seed, HELD_OUT.min(due.div_ceil(MEASUREMENTS)))
        });
        (course.report)(Checkpoint {
            counting: "rounds",
            done,
            due,
            readings: readings.unwrap_or_default(),
        });
    }
    coaches.finish()
}

fn measure(policy: &Policy, seed: Seed, deals: u64) -> Vec<(Measure, f64)> {
    let results = generate(seed.derive("held out", 0), deals, |rng, results| {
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
fn against_greedy(policy: &Policy, mut world: World, own: Seat, luck: u64) -> Round {
    while let Some(seat) = world.chooser() {
        if team(seat) == team(own) || world.round.stage == Stage::Wishing {
            policy.take_turn(&mut world, seat, luck);
        } else {
            world.take(seat, greedy::choose(&world.sight(seat)).0);
        }
    }
    world.round
}
