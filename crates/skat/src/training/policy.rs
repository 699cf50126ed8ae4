//! Trains the policy in self-play.

use ggzbot_ai::training::{Metric, Schedule, TrainContext, Trainer, generate, job};
use ggzbot_core::{BotRng, OptionInfo, Seed};

use super::self_play::{SelfPlay, bid_out};
use crate::models::{Coaches, Lessons, Policy, Standing};
use crate::play::{DECLARER, Play};
use crate::playout::Deal;
use crate::scoring::lead;
use crate::strategies::club;
use crate::{Auction, Rules};

const DEALS_PER_STEP: u64 = 1024;
/// The step sizes at the start, for estimates and for cards. They fall evenly to none.
const RATES: [f32; 2] = [0.005, 0.01];
/// What a logit of the card nets is worth at the start and at the end, beside 100 for winning.
const TEMPERATURE: [f32; 2] = [1.5, 0.25];
const MEASUREMENTS: u64 = 20;
const HELD_OUT: u64 = 20_000;

const WON: Metric = Metric { key: "declared_won", label: "won as declarer", axis: "share" };
const PASSED: Metric = Metric { key: "deals_passed", label: "deals passed", axis: "share" };
const LEAD: Metric = Metric {
    key: "lead_over_rules",
    label: "against the cards of rules",
    axis: "lead in points a game",
};
const ERROR: Metric =
    Metric { key: "chance_error", label: "chance of winning", axis: "root mean square error" };

pub(super) const TRAINER: Trainer = Trainer {
    name: "policy",
    summary: "The model of `search`: its bidding, its games and discards, and its quick card play",
    options: &[OptionInfo { name: "deals", default: "4000000", help: "deals of self-play" }],
    configure: |options| {
        let deals = options.within("deals", 1..=10_000_000_000)?;
        Ok(job(move |context| train(deals, context)))
    },
};

fn train(due: u64, context: &mut TrainContext<'_>) -> Policy {
    let mut coaches = Coaches::new(&mut BotRng::new(context.seed.derive("weights", 0)));
    let schedule =
        Schedule { counting: "deals", due, per_step: DEALS_PER_STEP, measurements: MEASUREMENTS };
    for step in schedule.steps() {
        let (policy, temperature) = (&coaches.policy, step.temperature(TEMPERATURE));
        let lessons = generate(context.seed.derive("deals", step.done), step.size, |rng, all| {
            let (deal, lessons) = (Deal::shuffled(rng), Lessons::default());
            all.push(SelfPlay { policy, temperature, deal, rng, lessons }.study());
        });
        coaches.step(&lessons, RATES.map(|rate| rate * step.left()));
        step.report(context, |seed| measure(&coaches.policy, seed));
    }
    coaches.finish()
}

fn measure(policy: &Policy, seed: Seed) -> Vec<(Metric, f64)> {
    let games = generate(seed, HELD_OUT, |rng, games| {
        let deal = Deal::shuffled(rng);
        let auction = bid_out(policy, &deal, Auction::default());
        let Some(standing) = auction.declarer().map(|it| Standing::new(&auction, it)) else {
            return;
        };
        let Some(holding) = policy.choose_game(&deal, &standing) else { return };
        let (start, luck) = (deal.declare(standing.seat, &holding), rng.bits());
        let end = policy.play_out(start, luck);
        let error = policy.chances(&holding, &standing)[0] - f32::from(end.settle(0).is_won());
        let [declaring, defending] = [true, false].map(|declares| {
            let end = against_rules(policy, start, declares, luck);
            lead(&Rules::default(), end.settle(standing.bid).value)
        });
        let gain = (declaring - defending) / 2.0;
        games.push([end.settle(standing.bid).is_won().into(), error * error, gain]);
    });
    let mean = |part: usize| {
        games.iter().map(|it: &[f32; 3]| f64::from(it[part])).sum::<f64>()
            / games.len().max(1) as f64
    };
    let passed = 1.0 - games.len() as f64 / HELD_OUT as f64;
    vec![(LEAD, mean(2)), (WON, mean(0)), (PASSED, passed), (ERROR, mean(1).sqrt())]
}

/// Plays the game with the policy on one side and the club player on the other.
fn against_rules(policy: &Policy, mut play: Play, declares: bool, luck: u64) -> Play {
    while !play.trail.is_over() {
        play.advance(match (play.trail.turn == DECLARER) == declares {
            true => policy.choose_card(&play.sight(), luck),
            false => club::choose_card(&play.sight()).0,
        });
    }
    play
}
