//! Trains the policy in self-play.

use ggzbot_ai::training::{Episode, Metric, SelfPlayTrainer, TrainContext, Trainer, generate, job};
use ggzbot_ai::{Policy, Simulator};
use ggzbot_core::cards::team;
use ggzbot_core::{OptionInfo, Seat, SeatSet, Seed};

use super::self_play::SelfPlay;
use crate::dealing::deal;
use crate::models::PolicyModel;
use crate::round::Round;
use crate::simulator::Deal;
use crate::strategies::greedy;
use crate::{Call, SEATS, Stage};

const HELD_OUT: u64 = 20_000;

const LEAD: Metric =
    Metric::new("lead_over_greedy", "against the play of greedy", "lead in points a round");
/// Each call, with the metrics of how often it is called and made.
const CALLS: [(Call, Metric, Metric); 2] = [
    (Call::Tichu, share("tichu_called", "Tichu called"), share("tichu_made", "Tichu made")),
    (
        Call::Grand,
        share("grand_called", "grand Tichu called"),
        share("grand_made", "grand Tichu made"),
    ),
];

const fn share(key: &'static str, label: &'static str) -> Metric {
    Metric::new(key, label, "share")
}

pub(super) const TRAINER: Trainer = Trainer {
    name: "policy",
    summary: "The model of `search`: its calls, its exchange, its quick play and its idea of \
                  hidden hands",
    options: &[OptionInfo::new("rounds", "2500000", "rounds of self-play")],
    configure: |options| {
        let rounds = options.within("rounds", 1..=10_000_000_000)?;
        Ok(job(move |context| train(rounds, context)))
    },
};

fn train(due: u64, context: &mut TrainContext<'_>) -> PolicyModel {
    let trainer = SelfPlayTrainer::new("rounds", due, 1024, [5.0, 1.0]);
    let trainer = SelfPlayTrainer { stream: "deals", ..trainer };
    let play = |policy: &PolicyModel, episode: &mut Episode<'_>| {
        SelfPlay { policy, dealt: deal(|deck| episode.rng.shuffle(deck)), episode }.play();
    };
    let held_out = HELD_OUT.min(due.div_ceil(trainer.schedule.measurements));
    trainer.train(context, play, |policy, seed| measure(policy, seed, held_out))
}

fn measure(policy: &PolicyModel, seed: Seed, deals: u64) -> Vec<(Metric, f64)> {
    let results = generate(seed, deals, |rng, results| {
        let (dealt, rollout_seed) = (deal(|deck| rng.shuffle(deck)), rng.bits());
        let start = policy.begin(&dealt, Round::START, SeatSet::all(SEATS), rollout_seed);
        let lead = |seat| against_greedy(policy, start, seat, rollout_seed).lead(seat);
        let end = policy.rollout(start, rollout_seed).round;
        results.push((end, lead(Seat::FIRST) + lead(Seat::SECOND)));
    });
    let leads: f64 = results.iter().map(|&(_, leads)| f64::from(leads)).sum();
    let mut readings = vec![(LEAD, leads / (2 * deals) as f64)];
    for (call, called, made) in CALLS {
        let seats =
            results.iter().flat_map(|(round, _)| round.calls.0.into_iter().zip(round.places.0));
        let places: Vec<u8> =
            seats.filter(|&(called, _)| called == Some(call)).map(|(_, place)| place).collect();
        let firsts = places.iter().filter(|&&place| place == 1).count();
        readings.push((called, places.len() as f64 / (SEATS as u64 * deals) as f64));
        readings.push((made, firsts as f64 / places.len().max(1) as f64));
    }
    readings
}

/// The policy plays for the team of `own`.
fn against_greedy(policy: &PolicyModel, mut deal: Deal, own: Seat, rollout_seed: u64) -> Round {
    while let Some(seat) = deal.next_to_move() {
        if team(seat) == team(own) || deal.round.stage == Stage::Wishing {
            policy.step(&mut deal, seat, rollout_seed);
        } else {
            deal.apply(seat, greedy::choose(&deal.info_set(seat)).0);
        }
    }
    deal.round
}
