//! Trains the card policy in self-play.

use ggzbot_ai::lesson;
use ggzbot_ai::lesson::Lines;
use ggzbot_ai::ranker::{Nudge, WEIGHT_DECAY};
use ggzbot_ai::training::{Metric, Schedule, TrainContext, Trainer, generate, job};
use ggzbot_core::cards::team;
use ggzbot_core::{BotRng, OptionInfo, Seat, Seed};

use super::examples::static_action;
use crate::models::{Encoding, NETS, Nets, Policy, Rating, Sight};
use crate::playout::Deal;
use crate::strategies::bidder::{Bidder, Caution};
use crate::strategies::net_bid::NetBidder;
use crate::{Action, NilTricks, Rules, Score, Stage, Table};

const HANDS_PER_STEP: u64 = 512;
/// One turn in so many is studied, since the turns of one hand teach much the same.
const STUDIED_TURNS: usize = 2;
/// The step size at the start. It falls evenly to none.
const RATE: f32 = 0.01;
/// The points that a logit is worth at the start and at the end.
const TEMPERATURE: [f32; 2] = [2.5, Policy::POINTS];
/// What a bag costs in the long run: a tenth of the penalty, less the bags left when a game ends.
const BAG: i32 = 8;
const MEASUREMENTS: u64 = 20;
const HELD_OUT: u64 = 10_000;

const LEAD: Metric = Metric {
    key: "lead_over_static",
    label: "against static's play",
    axis: "lead in points a hand",
};

pub(super) const TRAINER: Trainer = Trainer {
    name: "policy",
    summary: "The model of `search`: the quick card play by which it looks ahead",
    options: &[OptionInfo { name: "hands", default: "8000000", help: "hands of self-play" }],
    configure: |options| {
        let (hands, nets) = (options.within("hands", 1..=10_000_000_000)?, NETS.get()?);
        Ok(job(move |context| train(hands, &nets, context)))
    },
};

fn train(due: u64, nets: &Nets, context: &mut TrainContext<'_>) -> Policy {
    let mut rng = BotRng::new(context.seed.derive("weights", 0));
    let (mut coach, mut policy) = Policy::untrained(&mut rng);
    let schedule =
        Schedule { counting: "hands", due, per_step: HANDS_PER_STEP, measurements: MEASUREMENTS };
    for step in schedule.steps() {
        let (left, temperature) = (step.left(), step.temperature(TEMPERATURE));
        let nudges = generate(context.seed.derive("hands", step.done), step.size, |rng, nudges| {
            study_hand(&policy, bid_hand(nets, rng), temperature, rng, nudges);
        });
        coach.step(&mut policy.0, &nudges, (RATE * left, WEIGHT_DECAY * RATE * left));
        step.report(context, |seed| vec![(LEAD, lead_over_static(&policy, nets, seed))]);
    }
    coach.finish(&mut policy.0);
    policy
}

/// A hand that `net` bidders of varied boldness have bid, so that all kinds of contract occur.
fn bid_hand(nets: &Nets, rng: &mut BotRng) -> Deal {
    let nil_tricks_count = if rng.below(5) == 0 { NilTricks::Contract } else { NilTricks::Bags };
    let mut deal = Deal::shuffled(Rules { nil_tricks_count, ..Rules::default() }, rng);
    while deal.table.stage() == Stage::Bidding {
        let (correction, nil_chance) = (-0.35 + rng.around_zero(0.7), 0.45 + rng.around_zero(0.25));
        let bidder = NetBidder {
            nets,
            encoding: Encoding::Cards,
            caution: Caution { correction, nil_chance },
        };
        let Some(bid) = bidder.bid(&deal.table, deal.hand(), &deal.bids(), true) else { break };
        deal.act(bid.verdict);
    }
    deal
}

/// The points by which a seat's team has won the first hand of a game.
fn lead(table: &Table, seat: Seat) -> f32 {
    let worth = table.scores().map(|Score { points, bags }| points - BAG * i32::from(bags));
    (worth[team(seat)] - worth[1 - team(seat)]) as f32
}

fn study_hand(
    policy: &Policy,
    mut deal: Deal,
    temperature: f32,
    rng: &mut BotRng,
    into: &mut Vec<Nudge>,
) {
    let luck = rng.bits();
    while deal.table.stage() == Stage::Playing
        && let Some(card) = policy.choose_card(&deal, luck)
    {
        if rng.below(STUDIED_TURNS) == 0 && Sight::of(&deal).runs().nth(1).is_some() {
            study_turn(policy, &deal, temperature, rng, into);
        }
        deal.act(Action::Play(card));
    }
}

fn study_turn(
    policy: &Policy,
    deal: &Deal,
    temperature: f32,
    rng: &mut BotRng,
    into: &mut Vec<Nudge>,
) {
    let (sight, mut lines) = (Sight::of(deal), Lines::new());
    policy.inspect(&sight, |Rating { card, .. }, rows, sum| {
        lines.push((card, sum.logit(), Nudge::new(sight.role(), rows, sum)));
    });
    lesson::study_turn(lines, temperature, rng, into, |card, luck| {
        let mut line = deal.clone();
        line.act(Action::Play(card));
        policy.play_out(&mut line, luck);
        lead(&line.table, deal.table.turn())
    });
}

/// The mean lead over the card play of `static`, with the same bids and both seatings.
fn lead_over_static(policy: &Policy, nets: &Nets, seed: Seed) -> f64 {
    let leads = generate(seed, HELD_OUT, |rng, leads| {
        let (bid, luck) = (bid_hand(nets, rng), rng.bits());
        for us in Seat::all(2) {
            let mut deal = bid.clone();
            while let Some(mut action) = static_action(&deal, None, rng) {
                if team(deal.table.turn()) == team(us) {
                    action = policy.choose_card(&deal, luck).map_or(action, Action::Play);
                }
                deal.act(action);
            }
            leads.push(f64::from(lead(&deal.table, us)));
        }
    });
    leads.iter().sum::<f64>() / leads.len() as f64
}
