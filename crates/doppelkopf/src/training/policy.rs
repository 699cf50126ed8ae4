//! Trains the policy in self-play.

use ggzbot_ai::Policy;
use ggzbot_ai::training::{
    Episode, Metric, SelfPlayTrainer, TrainContext, Trainer, generate, job, mean,
};
use ggzbot_core::{OptionInfo, Seat, Seed};

use super::self_play::SelfPlay;
use crate::models::PolicyModel;
use crate::play::{Declaration, Play};
use crate::state::deal;
use crate::strategies::{count, rule_based};
use crate::{Rules, SEATS};

/// One deal in so many has no nines, so that the policy knows both decks.
const SHORT_DECKS: usize = 6;
const HELD_OUT: u64 = 5000;

const LEAD: Metric =
    Metric::new("lead_over_rules", "alone among three of rules", "points in a normal game");
const ANNOUNCED: Metric = Metric::new("announced", "games with an announcement", "share");

pub(super) const TRAINER: Trainer = Trainer {
    name: "policy",
    summary: "The model of `search`: its reservations, its announcements and its quick card play",
    options: &[OptionInfo::new("deals", "2500000", "deals of self-play")],
    configure: |options| {
        let deals = options.within("deals", 1..=10_000_000_000)?;
        Ok(job(move |context| train(deals, context)))
    },
};

fn train(due: u64, context: &mut TrainContext<'_>) -> PolicyModel {
    let trainer = SelfPlayTrainer::new("deals", due, 512, [0.1, 0.02]);
    let play = |policy: &PolicyModel, episode: &mut Episode<'_>| {
        let rules = Rules { nines: episode.rng.below(SHORT_DECKS) > 0, ..Rules::default() };
        let dealt = deal(&rules, |deck| episode.rng.shuffle(deck));
        SelfPlay { policy, rules, dealt, episode }.play();
    };
    let held_out = HELD_OUT.min(due.div_ceil(10 * trainer.schedule.measurements));
    trainer.train(context, play, |policy, seed| measure(policy, seed, held_out))
}

fn measure(policy: &PolicyModel, seed: Seed, deals: u64) -> Vec<(Metric, f64)> {
    let results = generate(seed, deals, |rng, results| {
        let (rules, rollout_seed) = (Rules::default(), rng.bits());
        let dealt = deal(&rules, |deck| rng.shuffle(deck));
        let start = Play::start(&rules, Declaration::normal(Seat::FIRST), &dealt);
        let points: i32 =
            Seat::all(SEATS).map(|seat| among_rules(policy, start, seat, rollout_seed)).sum();
        let is_announced = policy.rollout(start, rollout_seed).public.levels != [0; 2];
        results.push([f64::from(points) / SEATS as f64, is_announced.into()]);
    });
    let [lead, announced] = [0, 1].map(|part| mean(results.iter().map(|result| result[part])));
    vec![(LEAD, lead), (ANNOUNCED, announced)]
}

/// The points of the policy in the seat `own`.
fn among_rules(policy: &PolicyModel, mut play: Play, own: Seat, rollout_seed: u64) -> i32 {
    while !play.public.is_over() {
        if play.public.turn == own {
            play = policy.answer(play, policy.raises(&play, rollout_seed), rollout_seed);
        } else if count::raises(&play.info()) {
            play.raise();
        } else {
            play.advance(rule_based::choose_card(&play.info()));
        }
    }
    play.score().points(own)
}
