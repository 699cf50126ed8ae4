//! A defender of a suit game or a grand.

use super::{Pick, because, only, worth};
use crate::layout::{ACES, TENS, above, spots};
use crate::play::{DECLARER, Sight, next};

pub(super) fn lead(sight: &Sight<'_>) -> Option<Pick> {
    let (side, partner) = (sight.hand & !sight.trumps(), 3 - sight.trail.turn);
    let is_ruffed = |spot| sight.may_ruff(DECLARER, sight.suit(spot), 1);
    let masters = only(side, |spot| sight.is_master(spot) && !is_ruffed(spot));
    let out = sight.may_hold(DECLARER, sight.trumps()).count_ones();
    let top_trumps = only(sight.hand & sight.trumps(), |spot| sight.is_master(spot));
    let draws = (1..=top_trumps.count_ones()).contains(&out);
    let declarer_is_next = next(sight.trail.turn) == DECLARER;
    let drawback = |&spot: &u32| {
        let suit = sight.suit(spot);
        let partner_ruffs = sight.may_ruff(partner, suit, 0) && !is_ruffed(spot);
        let exposes_ten = sight.hand & suit & TENS & sight.others >> 1 != 0;
        // "Short way, long suit; long way, short suit."
        let by_length = if declarer_is_next { -2 } else { 2 } * sight.length(spot);
        let forces = i32::from(is_ruffed(spot)) * if declarer_is_next { 8 } else { 2 };
        2 * worth(spot) + by_length + 8 * i32::from(exposes_ten)
            - forces
            - 24 * i32::from(partner_ruffs)
    };
    (spots(top_trumps).next().filter(|_| draws).map(because("draws the last trumps")))
        .or_else(|| {
            spots(masters)
                .min_by_key(|&it| (sight.length(it), -worth(it)))
                .map(because("cashes a winner"))
        })
        .or_else(|| spots(side).min_by_key(drawback).map(because("leads a side suit")))
}

pub(super) fn follow(sight: &Sight<'_>) -> Option<Pick> {
    let (trail, winners) = (sight.trail, sight.winners());
    let give = |reason| sight.richest(sight.legal()).map(because(reason));
    match (sight.is_last(), trail.holder == DECLARER) {
        (true, false) => give("gives points to its partner"),
        (true, true) => sight.fattest(winners).map(because("takes the trick")),
        (false, true) => behind_declarer(sight).or_else(|| {
            partner_will_win(sight).then(|| give("gives points, since its partner should win"))?
        }),
        (false, false) if sight.may_ruff(DECLARER, trail.led, 1) => {
            let high = only(winners & sight.trumps(), |it| worth(it) < 10 || sight.is_master(it));
            spots(high).last().filter(|_| trail.stake >= 10).map(because("ruffs high"))
        }
        (false, false) if sight.is_master(trail.top) => give("gives points to its partner"),
        (false, false) => {
            let sure = only(winners, |spot| sight.is_master(spot) || sight.suit(spot) != trail.led);
            sight.fattest(sure).map(because("takes the trick before the declarer"))
        }
    }
}

/// Second in the trick, with only the partner to come.
fn behind_declarer(sight: &Sight<'_>) -> Option<Pick> {
    let card = sight.fattest(sight.winners())?;
    // A jack is wasted on a poor trick that the partner can take as well.
    let is_wasted = worth(card) == 2 && sight.trail.stake < 3 && sight.legal() != sight.winners();
    (!is_wasted || !partner_will_win(sight)).then_some((card, "takes the trick"))
}

fn partner_will_win(sight: &Sight<'_>) -> bool {
    let (trail, partner) = (sight.trail, next(sight.trail.turn));
    let higher = sight.may_hold(partner, trail.led & above(trail.top));
    match trail.led == sight.trumps() {
        // A declarer with the top trumps would lead them, but he may lead the lowest of a row.
        true => higher.count_ones() >= 3 || (higher != 0 && worth(trail.top) != 2),
        false => higher & (ACES | TENS) != 0 || sight.may_ruff(partner, trail.led, 0),
    }
}
