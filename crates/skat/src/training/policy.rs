//! Trains the policy in self-play.

use ggzbot_ai::training::{
    Episode, Metric, Schedule, SelfPlayTrainer, TrainContext, Trainer, generate, job,
};
use ggzbot_ai::{Policy, Simulator};
use ggzbot_core::{OptionInfo, Seed};

use super::self_play::{SelfPlay, bid_out};
use crate::models::{BidContext, PolicyModel};
use crate::planning::Deal;
use crate::play::{DECLARER, Play};
use crate::scoring::lead;
use crate::strategies::rule_based;
use crate::{Auction, Rules};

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

fn train(due: u64, context: &mut TrainContext<'_>) -> PolicyModel {
    let schedule = Schedule { counting: "deals", due, per_step: 1024, measurements: MEASUREMENTS };
    let trainer = SelfPlayTrainer {
        schedule,
        stream: "deals",
        first_temperature: 1.5,
        last_temperature: 0.25,
    };
    let play = |policy: &PolicyModel, episode: &mut Episode<'_>| {
        SelfPlay { policy, deal: Deal::shuffled(episode.rng), episode }.play();
    };
    trainer.train(context, play, measure)
}

fn measure(policy: &PolicyModel, seed: Seed) -> Vec<(Metric, f64)> {
    let games = generate(seed, HELD_OUT, |rng, games| {
        let deal = Deal::shuffled(rng);
        let auction = bid_out(policy, &deal, Auction::default());
        let Some(bid_context) = auction.declarer().map(|seat| BidContext::new(&auction, seat))
        else {
            return;
        };
        let Some(holding) = policy.choose_game(&deal, &bid_context) else { return };
        let (start, rollout_seed) = (deal.declare(bid_context.seat, &holding), rng.bits());
        let end = policy.rollout(start, rollout_seed);
        let error = policy.chances(&holding, &bid_context)[0] - f32::from(end.settle(0).is_won());
        let [declaring, defending] = [true, false].map(|declares| {
            let end = against_rules(policy, start, declares, rollout_seed);
            lead(&Rules::default(), end.settle(bid_context.bid).value)
        });
        let gain = (declaring - defending) / 2.0;
        games.push([end.settle(bid_context.bid).is_won().into(), error * error, gain]);
    });
    let mean = |part: usize| {
        games.iter().map(|game: &[f32; 3]| f64::from(game[part])).sum::<f64>()
            / games.len().max(1) as f64
    };
    let passed = 1.0 - games.len() as f64 / HELD_OUT as f64;
    vec![(LEAD, mean(2)), (WON, mean(0)), (PASSED, passed), (ERROR, mean(1).sqrt())]
}

/// Plays the game with the policy on one side and the rule-based player on the other.
fn against_rules(policy: &PolicyModel, mut play: Play, declares: bool, rollout_seed: u64) -> Play {
    while let Some(player) = play.next_to_move() {
        if (player.index() == DECLARER) == declares {
            policy.step(&mut play, player, rollout_seed);
        } else {
            play.advance(rule_based::choose_card(&play.info()).0);
        }
    }
    play
}
