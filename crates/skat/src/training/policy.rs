//! Trains the policy in self-play.

use ggzbot_ai::training::{
    Episode, Metric, SelfPlayTrainer, TrainContext, Trainer, generate, job, mean,
};
use ggzbot_ai::{Policy, Simulator};
use ggzbot_core::{OptionInfo, Seed};

use super::self_play::SelfPlay;
use crate::Auction;
use crate::models::{BidContext, PolicyModel};
use crate::planning::Deal;
use crate::play::{DECLARER, Play};
use crate::strategies::rule_based;

const HELD_OUT: u64 = 20_000;

const WON: Metric = Metric::new("declared_won", "won as declarer", "share");
const PASSED: Metric = Metric::new("deals_passed", "deals passed", "share");
const LEAD: Metric =
    Metric::new("lead_over_rules", "against the cards of rules", "lead in points a game");
const ERROR: Metric = Metric::new("chance_error", "chance of winning", "root mean square error");

pub(super) const TRAINER: Trainer = Trainer {
    name: "policy",
    summary: "The model of `search`: its bidding, its games and discards, and its quick card play",
    options: &[OptionInfo::new("deals", "4000000", "deals of self-play")],
    configure: |options| {
        let deals = options.within("deals", 1..=10_000_000_000)?;
        Ok(job(move |context| train(deals, context)))
    },
};

fn train(due: u64, context: &mut TrainContext<'_>) -> PolicyModel {
    let trainer = SelfPlayTrainer::new("deals", due, 1024, [1.5, 0.25]);
    let play = |policy: &PolicyModel, episode: &mut Episode<'_>| {
        SelfPlay { policy, deal: Deal::shuffled(episode.rng), episode }.play();
    };
    trainer.train(context, play, measure)
}

fn measure(policy: &PolicyModel, seed: Seed) -> Vec<(Metric, f64)> {
    let games = generate(seed, HELD_OUT, |rng, games| {
        let deal = Deal::shuffled(rng);
        let auction = policy.bid_out(&deal, Auction::default());
        let Some(declarer) = auction.declarer() else { return };
        let context = BidContext::new(&auction, declarer);
        let Some(holding) = policy.choose_game(&deal, &context) else { return };
        let (start, rollout_seed) = (deal.declare(declarer, &holding), rng.bits());
        let end = policy.rollout(start, rollout_seed);
        let error = policy.chances(&holding, &context)[0] - f32::from(end.settle(0).is_won());
        let lead =
            |declares| against_rules(policy, start, declares, rollout_seed).lead(context.bid);
        let gain = (lead(true) - lead(false)) / 2.0;
        games.push([end.settle(context.bid).is_won().into(), error * error, gain]);
    });
    let [won, error, lead] = [0, 1, 2].map(|part| mean(games.iter().map(|game| game[part].into())));
    let passed = 1.0 - games.len() as f64 / HELD_OUT as f64;
    vec![(LEAD, lead), (WON, won), (PASSED, passed), (ERROR, error.sqrt())]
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
