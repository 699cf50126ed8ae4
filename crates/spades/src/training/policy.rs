//! Trains the card policy in self-play.

use ggzbot_ai::training::{
    Episode, Metric, SelfPlayTrainer, TrainContext, Trainer, generate, job, mean,
};
use ggzbot_ai::{Policy, Simulator};
use ggzbot_core::cards::team;
use ggzbot_core::{BotRng, OptionInfo, Seat, Seed};

use super::examples::static_action;
use crate::models::{Encoding, NETS, Nets, PolicyModel};
use crate::simulator::Deal;
use crate::strategies::bidder::{Bidder, Caution};
use crate::strategies::net_bid::NetBidder;
use crate::{Action, NilTricks, Rules, Stage};

/// It learns from one turn in so many.
const LEARNED_TURNS: usize = 2;
const HELD_OUT: u64 = 10_000;

const LEAD: Metric =
    Metric::new("lead_over_static", "against static's play", "lead in points a hand");

pub(super) const TRAINER: Trainer = Trainer {
    name: "policy",
    summary: "The model of `search`: the quick card play by which it looks ahead",
    options: &[OptionInfo::new("hands", "8000000", "hands of self-play")],
    configure: |options| {
        let (hands, nets) = (options.within("hands", 1..=10_000_000_000)?, NETS.get()?);
        Ok(job(move |context| train(hands, &nets, context)))
    },
};

fn train(due: u64, nets: &Nets, context: &mut TrainContext<'_>) -> PolicyModel {
    let trainer = SelfPlayTrainer::new("hands", due, 512, [2.5, 0.5]);
    let play = |policy: &PolicyModel, episode: &mut Episode<'_>| {
        let deal = bid_hand(nets, episode.rng);
        episode.play(policy, deal, LEARNED_TURNS);
    };
    trainer.train(context, play, |policy, seed| vec![(LEAD, lead_over_static(policy, nets, seed))])
}

/// A hand that `net` bidders of varied boldness have bid, so that all kinds of contract occur.
fn bid_hand(nets: &Nets, rng: &mut BotRng) -> Deal {
    let nil_tricks_count = if rng.below(5) == 0 { NilTricks::Contract } else { NilTricks::Bags };
    let mut deal = Deal::shuffled(Rules { nil_tricks_count, ..Rules::default() }, rng);
    while deal.table.stage() == Stage::Bidding {
        let (correction, nil_chance) = (-0.35 + rng.around_zero(0.7), 0.45 + rng.around_zero(0.25));
        let caution = Caution { correction, nil_chance };
        let bidder = NetBidder { nets, encoding: Encoding::Cards, caution };
        let Some(bid) = bidder.bid(&deal.table, deal.hand(), &deal.bids(), true) else { break };
        deal.act(bid.choice);
    }
    deal
}

/// The mean lead over the card play of `static`, with the same bids and both seatings.
fn lead_over_static(policy: &PolicyModel, nets: &Nets, seed: Seed) -> f64 {
    mean(generate(seed, HELD_OUT, |rng, leads| {
        let (bid, rollout_seed) = (bid_hand(nets, rng), rng.bits());
        for us in Seat::all(2) {
            let mut deal = bid.clone();
            while let Some(mut action) = static_action(&deal, None, rng) {
                if team(deal.table.turn()) == team(us) {
                    let card = policy.sample(&deal.info_set(us), rollout_seed);
                    action = card.map_or(action, Action::Play);
                }
                deal.act(action);
            }
            leads.push(f64::from(deal.utility(us)));
        }
    }))
}
