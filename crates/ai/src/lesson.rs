//! How a card policy learns from one turn of self-play: each card is tried, and the weights follow
//! the gradient of the expected result plus a bonus for entropy.

use arrayvec::ArrayVec;
use ggzbot_core::BotRng;

use crate::ranker::Nudge;

/// A card with lower odds against the favourite is tried only now and then, and counts as these.
const LONG_ODDS: f32 = 0.1;
const MOST_CARDS: usize = 14;

/// Each card of a turn, with its logit and what moves that.
pub type Lines<C> = ArrayVec<(C, f32, Nudge), MOST_CARDS>;

/// `try_out` plays a card and the rest of the deal, with the given luck. `temperature` is the part
/// of its result that a logit is worth.
#[inline(always)]
pub fn study_turn<C: Copy>(
    mut lines: Lines<C>,
    temperature: f32,
    rng: &mut BotRng,
    into: &mut Vec<Nudge>,
    mut try_out: impl FnMut(C, u64) -> f32,
) {
    let top = lines.iter().fold(f32::MIN, |top, &(_, logit, _)| top.max(logit));
    let odds = |logit: f32| libm::expf(logit - top);
    lines.retain(|&mut (_, logit, _)| (rng.fraction() as f32) < odds(logit) / LONG_ODDS);
    if lines.len() < 2 {
        return;
    }
    let luck = rng.bits();
    let result = |&(card, logit, _): &(C, f32, Nudge)| {
        (odds(logit).max(LONG_ODDS), try_out(card, luck) - temperature * logit)
    };
    let results: ArrayVec<(f32, f32), MOST_CARDS> = lines.iter().map(result).collect();
    let all: f32 = results.iter().map(|(odds, _)| odds).sum();
    let expected: f32 = results.iter().map(|(odds, worth)| odds / all * worth).sum();
    for ((.., nudge), (odds, worth)) in lines.into_iter().zip(results) {
        into.push(nudge.with_slope(odds / all * (expected - worth)));
    }
}
