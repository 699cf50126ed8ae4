//! Both sides of a null game.

use super::{Pick, because};
use crate::layout::{above, below, null_risks, spots};
use crate::play::{DECLARER, Sight, next};

fn count(cards: u32) -> i32 {
    cards.count_ones() as i32
}

fn lowest(cards: u32) -> Option<u32> {
    spots(cards).next()
}

fn highest(cards: u32) -> Option<u32> {
    spots(cards).last()
}

pub(super) fn escape(sight: &Sight<'_>) -> Option<Pick> {
    let (trail, hand, legal) = (sight.trail, sight.hand, sight.legal());
    let under = |spot| count(sight.others & sight.suit(spot) & below(spot));
    let risks = |hand| count(null_risks(hand, !(hand | sight.others)));
    if trail.trick == 0 {
        let danger = |&spot: &u32| {
            let over = count(sight.others & sight.suit(spot) & above(spot));
            let may_win = if over == 0 { 99 } else { 3 * under(spot).pow(2) };
            may_win + 4 * risks(hand ^ 1 << spot)
        };
        return spots(hand).min_by_key(danger).map(because("leads a card that must be overtaken"));
    }
    if hand & trail.led == 0 {
        let risky = null_risks(hand, !(hand | sight.others));
        let danger = |&spot: &u32| (risky >> spot & 1, under(spot) - 2 * sight.length(spot), spot);
        return spots(hand).max_by_key(danger).map(because("throws its most dangerous card"));
    }
    (highest(legal & below(trail.top)).map(because("stays just under the trick")))
        .or_else(|| lowest(legal).map(because("hopes to be overtaken")))
}

pub(super) fn hunt(sight: &Sight<'_>) -> Option<Pick> {
    let (trail, hand, legal) = (sight.trail, sight.hand, sight.legal());
    let is_open = trail.contract.is_ouvert();
    let his = |suit: u32| if is_open { sight.shown & suit } else { sight.may_hold(DECLARER, suit) };
    let risks = null_risks(sight.shown, !(hand | sight.others));
    if trail.trick == 0 {
        let promise = |&spot: &u32| {
            let suit = sight.suit(spot);
            let traps = his(suit) != 0 && his(suit) & below(spot) == 0;
            let is_weak = risks & suit != 0;
            (his(suit) != 0, traps, is_weak, -sight.length(spot), -(spot as i32 % 8))
        };
        return spots(hand)
            .max_by_key(promise)
            .map(because("leads low where the declarer must follow"));
    }
    if hand & trail.led == 0 {
        let spare = |&spot: &u32| {
            let suit = sight.suit(spot);
            let blocks = risks & suit != 0 && his(suit) & below(spot) != 0;
            (blocks, his(suit) != 0, -sight.length(spot), spot % 8)
        };
        return spots(hand).max_by_key(spare).map(because("clears a short suit from the top"));
    }
    let is_to_come = next(trail.turn) == DECLARER && !sight.is_last() && his(trail.led) != 0;
    let under = highest(legal & below(trail.top));
    match (trail.holder == DECLARER, is_to_come) {
        (true, _) => under.or(highest(legal)).map(because("stays under the declarer if it can")),
        (_, true) => under.or(lowest(legal)).map(because("keeps the trick low")),
        _ => highest(legal).map(because("gets rid of a high card")),
    }
}
