//! Trains the card policy in self-play.
//!
//! At some turns of a hand every card is tried, and the policy plays each line to its end. The
//! weights then follow the gradient of the expected points plus a bonus for entropy, which shrinks
//! as training goes on.

use arrayvec::ArrayVec;

use super::examples::static_action;
use crate::cards::Card;
use crate::game::model::pack;
use crate::game::training::{Adam, Checkpoint, Course, Measure, Trainer, generate};
use crate::game::{BotRng, OptionInfo, Seat, Seed, cpu};
use crate::games::spades::deal::Deal;
use crate::games::spades::models::{Encoding, NETS, Nets, Policy, Rating, Sight};
use crate::games::spades::strategies::bidder::{Bidder, Caution};
use crate::games::spades::strategies::net_bid::NetBidder;
use crate::games::spades::{Action, NilTricks, Rules, Score, Stage, Table, team};

const HANDS_PER_STEP: u64 = 512;
/// One turn in so many is studied, since the turns of one hand teach much the same.
const STUDIED_TURNS: usize = 2;
/// A card with lower odds against the favourite is tried only now and then, and counts as these.
const LONG_ODDS: f32 = 0.1;
/// The step size at the start. It falls evenly to none.
const RATE: f32 = 0.01;
const WEIGHT_DECAY: f32 = 0.05;
/// The points that a logit is worth at the start and at the end.
const TEMPERATURE: [f32; 2] = [2.5, Policy::POINTS];
/// What a bag costs in the long run: a tenth of the penalty, less the bags left when a game ends.
const BAG: i32 = 8;
const MEASUREMENTS: u64 = 20;
const HELD_OUT_HANDS: u64 = 10_000;

const LEAD: Measure = Measure {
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
        Ok(Box::new(move |course| pack(&train(hands, &nets, course), course.command)))
    },
};

/// How one card's rating should move.
struct Nudge {
    rows: ArrayVec<u16, { Policy::FEATURES }>,
    /// 1 for an active unit that speaks for the card, -1 for one against it, else 0.
    units: [i8; Policy::UNITS],
    /// The slope of the loss.
    slope: f32,
}

fn train(due: u64, nets: &Nets, course: &mut Course<'_>) -> Policy {
    let mut rng = BotRng::new(course.seed.derive("weights", 0));
    let mut weights: Vec<f32> = (0..Policy::WEIGHTS).map(|_| rng.around_zero(0.1)).collect();
    let (mut adam, mut slopes) = (Adam::new(weights.len()), vec![0.0; weights.len()]);
    let mut is_used = vec![false; weights.len() / Policy::UNITS];
    let (mut policy, mut done) = (Policy::rounding(&weights), 0);
    while done < due {
        let (hands, left) = (HANDS_PER_STEP.min(due - done), 1.0 - done as f32 / due as f32);
        let temperature = TEMPERATURE[1] + (TEMPERATURE[0] - TEMPERATURE[1]) * left * left;
        let nudges = generate(course.seed.derive("hands", done), hands, |rng, nudges| {
            study_hand(&policy, bid_hand(nets, rng), temperature, rng, nudges);
        });
        cpu::tuned(
            #[inline(always)]
            || {
                slopes.fill(0.0);
                let (rows, _) = slopes.as_chunks_mut::<{ Policy::UNITS }>();
                for nudge in &nudges {
                    let change = nudge.units.map(|unit| f32::from(unit) * nudge.slope);
                    for row in nudge.rows.iter().map(|&row| usize::from(row)) {
                        is_used[row] = true;
                        rows[row].iter_mut().zip(&change).for_each(|(slope, it)| *slope += it);
                    }
                }
                adam.step(&mut weights, &slopes, RATE * left);
                weights.iter_mut().for_each(|weight| *weight *= 1.0 - WEIGHT_DECAY * RATE * left);
                policy = Policy::rounding(&weights);
            },
        );
        let is_measured = (done + hands) * MEASUREMENTS / due > done * MEASUREMENTS / due;
        done += hands;
        let lead = is_measured.then(|| (LEAD, lead_over_static(&policy, nets, course.seed)));
        (course.report)(Checkpoint {
            counting: "hands",
            done,
            due,
            readings: Vec::from_iter(lead),
        });
    }
    // Rows that no turn ever picked hold only their random start, which would not deflate.
    let unused = weights.chunks_mut(Policy::UNITS).zip(is_used).filter(|(_, is_used)| !is_used);
    unused.for_each(|(row, _)| row.fill(0.0));
    Policy::rounding(&weights)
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
        && let Some(card) = policy.choose(&deal, luck)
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
    let mut lines = ArrayVec::<(Card, f32, Nudge), 13>::new();
    policy.inspect(&Sight::of(deal), |Rating { card, score, .. }, (net, rows), units| {
        let side = |unit: usize| if unit < Policy::UNITS / 2 { 1 } else { -1 };
        let nudge = Nudge {
            rows: rows.into_iter().flatten().map(|row| (net + row) as u16).collect(),
            units: std::array::from_fn(|unit| i8::from(units[unit] > 0) * side(unit)),
            slope: 0.0,
        };
        lines.push((card, score as f32 / Policy::LOGIT, nudge));
    });
    let top = lines.iter().fold(f32::MIN, |top, &(_, logit, _)| top.max(logit));
    let odds = |logit: f32| libm::expf(logit - top);
    lines.retain(|&mut (_, logit, _)| (rng.fraction() as f32) < odds(logit) / LONG_ODDS);
    if lines.len() < 2 {
        return;
    }
    let luck = rng.bits();
    let try_out = |&(card, logit, _): &(Card, f32, Nudge)| {
        let mut line = deal.clone();
        line.act(Action::Play(card));
        policy.play_out(&mut line, luck);
        (odds(logit).max(LONG_ODDS), lead(&line.table, deal.table.turn()) - temperature * logit)
    };
    let results: ArrayVec<(f32, f32), 13> = lines.iter().map(try_out).collect();
    let all: f32 = results.iter().map(|(odds, _)| odds).sum();
    let expected: f32 = results.iter().map(|(odds, worth)| odds / all * worth).sum();
    for ((.., nudge), (odds, worth)) in lines.into_iter().zip(results) {
        into.push(Nudge { slope: odds / all * (expected - worth), ..nudge });
    }
}

/// The mean lead over the card play of `static`, with the same bids and both seatings.
fn lead_over_static(policy: &Policy, nets: &Nets, seed: Seed) -> f64 {
    let leads = generate(seed.derive("held out", 0), HELD_OUT_HANDS, |rng, leads| {
        let (bid, luck) = (bid_hand(nets, rng), rng.bits());
        for us in Seat::all(2) {
            let mut deal = bid.clone();
            while let Some(mut action) = static_action(&deal, None, rng) {
                if team(deal.table.turn()) == team(us) {
                    action = policy.choose(&deal, luck).map_or(action, Action::Play);
                }
                deal.act(action);
            }
            leads.push(f64::from(lead(&deal.table, us)));
        }
    });
    leads.iter().sum::<f64>() / leads.len() as f64
}
