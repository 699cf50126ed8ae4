//! Fills the experience table.

use ggzbot_ai::model::{Model, is_of_kind, unpack};
use ggzbot_ai::training::{Metric, TrainContext, Trainer, job};
use ggzbot_core::OptionInfo;

use super::examples::Examples;
use super::{NIL_ERROR, TRICK_ERROR};
use crate::SEATS;
use crate::models::{Class, Detail, Experience, Observation};
use crate::strategies::bidder::Bidder;
use crate::strategies::static_bid::StaticBidder;
use crate::strategies::table_bid::PAPER_SIGHTINGS;

const FIRST_BATCH: u64 = 1000;
const LARGEST_BATCH: u64 = 250_000;

/// For each level, the keys of its two errors and its label.
const LEVELS: [(&str, &str, &str); 5] = [
    ("rmse_a", "nil_error_a", "A"),
    ("rmse_ak", "nil_error_ak", "AK"),
    ("rmse_akq", "nil_error_akq", "AKQ"),
    ("rmse_akq+sj", "nil_error_akq+sj", "AKQ and spade J"),
    ("rmse_akqj", "nil_error_akqj", "AKQJ"),
];

pub(super) const TRAINER: Trainer = Trainer {
    name: "table",
    summary: "The model of `table`, at all five levels of detail",
    options: &[OptionInfo::new(
        "hands",
        "25000000",
        "hands without nil; as many more are played with a forced nil",
    )],
    configure: |options| {
        let hands = options.within("hands", 1..=10_000_000_000)?;
        Ok(job(move |context| train(hands, context)))
    },
};

/// Training leaves a table with four hands and one nil for each of the `hands` in its command.
pub fn has_learned(file: &[u8]) -> bool {
    let is_as_trained = |(experience, command): (Experience, String)| {
        let hands =
            command.split_once("hands=")?.1.split([' ', ',']).next()?.parse::<u64>().ok()?;
        let total = experience.total();
        Some(total.nils == hands && Some(total.hands) == hands.checked_mul(SEATS as u64))
    };
    is_of_kind(file, Experience::KIND) && unpack(file).ok().and_then(is_as_trained) != Some(true)
}

fn train(due: u64, context: &mut TrainContext<'_>) -> Experience {
    let held_out = Examples::held_out(context.seed);
    let (mut experience, mut done, mut measured) = (Experience::default(), 0, 0);
    while done < due {
        let hands = done.clamp(FIRST_BATCH, LARGEST_BATCH).min(due - done);
        let Examples { tricks, nils } =
            Examples::play(context.seed.derive("hands", done), hands, hands);
        for (hand, tricks) in tricks {
            experience.learn(Class::of(hand), Observation::Tricks(tricks as u8));
        }
        for (hand, made) in nils {
            experience.learn(Class::of(hand), Observation::Nil(made > 0.0));
        }
        done += hands;
        let mut readings = Vec::new();
        if done >= 2 * measured || done == due {
            (measured, readings) = (done, errors(&experience, &held_out));
        }
        context.progress("hands", done, due, readings);
    }
    experience
}

/// Each level's errors, with `static` standing in for rare classes as it does in play.
fn errors(experience: &Experience, held_out: &Examples) -> Vec<(Metric, f64)> {
    let (mut tricks, mut nils) = (Vec::new(), Vec::new());
    for ((_, detail), (trick_key, nil_key, label)) in Detail::ALL.into_iter().zip(LEVELS) {
        let level = experience.at(detail);
        let sightings = |hand| level.of(Class::of(hand).at(detail));
        let error = held_out.trick_error(|hand| match sightings(hand) {
            seen if seen.hands >= PAPER_SIGHTINGS => seen.tricks as f32 / seen.hands as f32,
            _ => StaticBidder.tricks(hand).choice.into(),
        });
        tricks.push((Metric::new(trick_key, label, TRICK_ERROR), error));
        let error = held_out.nil_error(|hand| match sightings(hand) {
            seen if seen.nils >= PAPER_SIGHTINGS => 2 * seen.nils_made >= seen.nils,
            _ => StaticBidder.nil(hand).choice,
        });
        nils.push((Metric::new(nil_key, label, NIL_ERROR), error));
    }
    let error = held_out.trick_error(|hand| StaticBidder.tricks(hand).choice.into());
    tricks.push((Metric::new("rmse_static", "static", TRICK_ERROR), error));
    let error = held_out.nil_error(|hand| StaticBidder.nil(hand).choice);
    nils.push((Metric::new("nil_error_static", "static", NIL_ERROR), error));
    [tricks, nils].concat()
}
