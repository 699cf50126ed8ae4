//! What the wide net is shown of a turn, beside the small net's features.

use std::ops::Range;

use ggzbot_ai::net::{Inputs, flag};
use ggzbot_ai::{Decision, Features};

use super::hand_features::{of_hand, size};
use super::play_features::{NETS, ROWS, TurnFeatures, stake};
use super::{PolicyModel, hand_features};
use crate::card::{ACE, HEIGHTS};
use crate::counts::Counts;
use crate::round::later;
use crate::simulator::{Choice, Deal, InfoSet};
use crate::{Card, CardSet};

const OF_HAND: usize = ROWS;
const OF_TURN: Range<usize> = OF_HAND + hand_features::ROWS..11_200;
const OF_SEAT: Range<usize> = 11_200..12_000;
const OF_CHOICE: Range<usize> = 12_000..17_200;
pub(super) const END: usize = OF_CHOICE.end;

impl Features<Deal> for PolicyModel {
    #[inline(always)]
    fn describe(info: &InfoSet<'_>, decision: &mut Decision<Choice>) {
        let features = TurnFeatures::new(info);
        decision.describe(
            features.net() / 4,
            #[inline(always)]
            |inputs| describe_turn(info, &features, inputs),
            #[inline(always)]
            |inputs, choice| describe_choice(info, &features, choice, inputs),
        );
    }
}

/// The numbers of cards at three heights in a row.
#[inline(always)]
fn window(counts: Counts, lowest: u8) -> (u32, u32) {
    let count = |step| counts.count(lowest + step).min(3);
    (16 * count(0) + 4 * count(1) + count(2), 64)
}

#[inline(always)]
fn describe_turn(info: &InfoSet<'_>, features: &TurnFeatures<'_>, inputs: &mut Inputs) {
    let (InfoSet { round, seat, hand }, unseen) = (*info, Counts::of(info.unseen()));
    inputs.extend(0, features.of_turn());
    inputs.extend(OF_HAND, of_hand(hand, &features.plan, info.unseen()));
    let mut rows = inputs.section(OF_TURN);
    rows.add([(features.net() as u32, NETS as u32), size(hand, 15)]);
    for lowest in [3, 6, 9, 12] {
        rows.add([window(unseen, lowest)]);
        rows.add([window(Counts::of(hand), lowest)]);
    }
    let is_single = flag(round.top.is_some_and(|top| top.length == 1));
    rows.add([
        (round.wish.map_or(0, |rank| rank.number().into()), 15),
        size(info.unseen() & round.wished(), 5),
        is_single,
    ]);
    rows.add([(round.top.map_or(0, |top| top.length.into()), 9), (round.tricks.into(), 12)]);
    for steps in 1..4 {
        let (other, place) = (later(seat, steps), (steps as u32 - 1, 3));
        let owns = flag(round.top.is_some() && round.owner == other);
        let taken = ((i32::from(round.taken[other]) + 10).max(0) as u32 / 15, 6);
        let mut rows = inputs.section(OF_SEAT);
        rows.add([place, (round.sizes[other].into(), 15), stake(round.calls[other]), owns]);
        rows.add([place, taken, (round.places[other].into(), 3), (round.gone_out.into(), 3)]);
    }
}

#[inline(always)]
fn describe_choice(
    info: &InfoSet<'_>,
    features: &TurnFeatures<'_>,
    choice: Choice,
    inputs: &mut Inputs,
) {
    let (of_rest, of_choice) = features.of_choice(choice);
    inputs.extend(0, of_rest);
    inputs.extend(0, of_choice);
    let cards = choice.map_or(CardSet::EMPTY, |play| play.cards);
    let (rest, unseen) = (info.hand - cards, info.unseen());
    let (counts, mut rows) = (Counts::of(rest), inputs.section(OF_CHOICE));
    for lowest in [2, 5, 8, 11] {
        rows.add([window(counts, lowest), (rest.len() as u32 / 4, 3)]);
    }
    let holds = |card| flag(rest.contains(card));
    rows.add([
        (counts.count(ACE), 4),
        holds(Card::PHOENIX),
        holds(Card::DRAGON),
        holds(Card::DOG),
        size(rest, 10),
    ]);
    let (kind, height) = choice.map_or((7, 0), |play| (play.shape.kind as u32, play.shape.height));
    let (kind, level) = ((kind, 8), (height.into(), HEIGHTS as u32));
    rows.add([kind, level, size(rest & CardSet::of_rank(height), 3), size(rest.above(height), 4)]);
    rows.add([
        kind,
        size(rest - rest.above(height), 6),
        size(unseen - unseen.above(height), 8),
        size(unseen.above(height), 4),
    ]);
    rows.add([
        kind,
        (features.net() as u32, NETS as u32),
        (u32::from(height).saturating_sub(6) / 2, 6),
    ]);
}
