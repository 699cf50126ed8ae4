//! The declarer of a suit game or a grand.

use super::{Pick, because, only, worth};
use crate::layout::{ACES, Family, JACK_SPOTS, TENS, spots};
use crate::play::Sight;

pub(super) fn lead(sight: &Sight<'_>) -> Option<Pick> {
    let side = sight.hand & !sight.trumps();
    let is_safe = |spot| (1..3).all(|it| !sight.may_ruff(it, sight.suit(spot), 0));
    let masters = only(side, |spot| sight.is_master(spot) && is_safe(spot));
    let cash = || spots(masters).max_by_key(|&spot| (-sight.length(spot), worth(spot)));
    let from_length = |&spot: &u32| {
        3 * worth(spot) - 2 * sight.length(spot) + 12 * i32::from(sight.bares_ten(spot))
    };
    (draw_trumps(sight).map(because("draws trumps")))
        .or_else(|| force_out_ace(sight).map(because("forces out the ace above its ten")))
        .or_else(|| cash().map(because("cashes a winner")))
        .or_else(|| spots(side).min_by_key(from_length).map(because("opens a long suit cheaply")))
}

fn draw_trumps(sight: &Sight<'_>) -> Option<u32> {
    let own = sight.hand & sight.trumps();
    let out = (sight.may_hold(1, sight.trumps()) | sight.may_hold(2, sight.trumps())).count_ones();
    let (length, masters) = (own.count_ones(), only(own, |spot| sight.is_master(spot)));
    let is_split = (1..3).all(|it| sight.may_hold(it, sight.trumps()) != 0);
    let rounds = if is_split { out.div_ceil(2) } else { out };
    if out == 0 || own == 0 {
        return None;
    }
    if masters != 0 && length >= rounds {
        return sight.fattest(masters);
    }
    // A last trump that is high takes its trick anyway.
    let has_spare = length > rounds + u32::from(out == 1 || !is_split);
    let bait = match sight.trail.family {
        Family::Grand => own,
        // A jack keeps the defenders from winning with the ace or the ten.
        _ if sight.others & sight.trumps() & (ACES | TENS) != 0 && own & JACK_SPOTS != 0 => {
            own & JACK_SPOTS
        }
        _ => own & !(ACES | TENS),
    };
    spots(bait).min_by_key(|&spot| worth(spot)).filter(|_| has_spare)
}

/// While a trump can regain the lead, the king or queen goes first so that the ten will win.
fn force_out_ace(sight: &Sight<'_>) -> Option<u32> {
    let tens = sight.hand & TENS & !sight.trumps() & sight.others >> 1;
    let guards = spots(tens).filter_map(|ten| spots(sight.hand & sight.suit(ten) & !TENS).last());
    let mut guards = guards.filter(|&spot| sight.others & sight.suit(spot) & !ACES < 1 << spot);
    guards.next().filter(|_| sight.hand & sight.trumps() != 0 && sight.others & sight.trumps() == 0)
}

pub(super) fn follow(sight: &Sight<'_>) -> Option<Pick> {
    let (trail, winners) = (sight.trail, sight.winners());
    if sight.hand & trail.led == 0 {
        return ruff_or_throw(sight);
    }
    if sight.is_last() {
        // With little in the trick, an ace waits to catch the ten.
        let waits = |spot: u32| {
            trail.led != sight.trumps()
                && 1 << spot & ACES & sight.others << 1 != 0
                && winners != 1 << spot
        };
        return sight.fattest(only(winners, |spot| !waits(spot))).map(because("takes the trick"));
    }
    let holds = |spot| sight.may_hold(1, trail.family.beaters(spot) & trail.led) == 0;
    let sure = only(winners, |spot| holds(spot) && !sight.may_ruff(1, trail.led, 0));
    let modest = only(winners, |spot| {
        worth(spot) < 10 && (trail.stake >= 10 || trail.led == sight.trumps())
    });
    (sight.fattest(sure).map(because("takes the trick")))
        .or_else(|| spots(modest).last().map(because("makes the last player pay for the trick")))
}

fn ruff_or_throw(sight: &Sight<'_>) -> Option<Pick> {
    let (trail, winners) = (sight.trail, sight.winners());
    let is_loser = |spot| worth(spot) < 10 && !sight.is_master(spot) && !sight.bares_ten(spot);
    let loser = sight.cheapest(only(sight.hand & !sight.trumps(), is_loser));
    let may_grow = !sight.is_last() && sight.may_hold(1, trail.led & (ACES | TENS)) != 0;
    let stake = i32::from(trail.stake) + if may_grow { 6 } else { 0 };
    if let Some(loser) = loser.filter(|&spot| stake + worth(spot) <= 6 && sight.length(spot) <= 3) {
        return Some((loser, "throws a loser on a poor trick"));
    }
    let is_exposed = !sight.is_last() && sight.may_ruff(1, trail.led, 1);
    let safe = only(winners, |spot| !is_exposed || sight.is_master(spot) || worth(spot) < 10);
    sight.fattest(if safe == 0 { winners } else { safe }).map(because("ruffs"))
}
