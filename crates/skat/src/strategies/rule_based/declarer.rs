//! The declarer of a suit game or a grand.

use super::{Pick, because, worth};
use crate::layout::{ACES, Family, JACK_IDS, TENS, card_ids, cards_where};
use crate::play::InfoSet;

pub(super) fn lead(info: &InfoSet<'_>) -> Option<Pick> {
    let side = info.hand & !info.trumps();
    let is_safe = |id| (1..3).all(|defender| !info.may_ruff(defender, info.suit(id), 0));
    let masters = cards_where(side, |id| info.is_master(id) && is_safe(id));
    let cash = || card_ids(masters).max_by_key(|&id| (-info.length(id), worth(id)));
    let from_length =
        |&id: &u32| 3 * worth(id) - 2 * info.length(id) + 12 * i32::from(info.bares_ten(id));
    (draw_trumps(info).map(because("draws trumps")))
        .or_else(|| force_out_ace(info).map(because("forces out the ace above its ten")))
        .or_else(|| cash().map(because("cashes a winner")))
        .or_else(|| {
            card_ids(side).min_by_key(from_length).map(because("opens a long suit cheaply"))
        })
}

fn draw_trumps(info: &InfoSet<'_>) -> Option<u32> {
    let own = info.hand & info.trumps();
    let out = (info.may_hold(1, info.trumps()) | info.may_hold(2, info.trumps())).count_ones();
    let (length, masters) = (own.count_ones(), cards_where(own, |id| info.is_master(id)));
    let is_split = (1..3).all(|defender| info.may_hold(defender, info.trumps()) != 0);
    let rounds = if is_split { out.div_ceil(2) } else { out };
    if out == 0 || own == 0 {
        return None;
    }
    if masters != 0 && length >= rounds {
        return info.best_winner(masters);
    }
    // A last trump that is high takes its trick anyway.
    let has_spare = length > rounds + u32::from(out == 1 || !is_split);
    let leads = match info.public.family {
        Family::Grand => own,
        // A jack keeps the defenders from winning with the ace or the ten.
        _ if info.others & info.trumps() & (ACES | TENS) != 0 && own & JACK_IDS != 0 => {
            own & JACK_IDS
        }
        _ => own & !(ACES | TENS),
    };
    card_ids(leads).min_by_key(|&id| worth(id)).filter(|_| has_spare)
}

/// While a trump can regain the lead, the king or queen goes first so that the ten will win.
fn force_out_ace(info: &InfoSet<'_>) -> Option<u32> {
    let tens = info.hand & TENS & !info.trumps() & info.others >> 1;
    let guards =
        card_ids(tens).filter_map(|ten| card_ids(info.hand & info.suit(ten) & !TENS).last());
    let mut guards = guards.filter(|&id| info.others & info.suit(id) & !ACES < 1 << id);
    guards.next().filter(|_| info.hand & info.trumps() != 0 && info.others & info.trumps() == 0)
}

pub(super) fn follow(info: &InfoSet<'_>) -> Option<Pick> {
    let (public, winners) = (info.public, info.winners());
    if info.hand & public.led == 0 {
        return ruff_or_throw(info);
    }
    if info.is_last() {
        // With little in the trick, an ace waits to catch the ten.
        let waits = |id: u32| {
            public.led != info.trumps()
                && 1 << id & ACES & info.others << 1 != 0
                && winners != 1 << id
        };
        let ready = cards_where(winners, |id| !waits(id));
        return info.best_winner(ready).map(because("takes the trick"));
    }
    let holds = |id| info.may_hold(1, public.family.beaters(id) & public.led) == 0;
    let sure = cards_where(winners, |id| holds(id) && !info.may_ruff(1, public.led, 0));
    let modest = cards_where(winners, |id| {
        worth(id) < 10 && (public.trick_points >= 10 || public.led == info.trumps())
    });
    (info.best_winner(sure).map(because("takes the trick")))
        .or_else(|| card_ids(modest).last().map(because("makes the last player pay for the trick")))
}

fn ruff_or_throw(info: &InfoSet<'_>) -> Option<Pick> {
    let (public, winners) = (info.public, info.winners());
    let is_loser = |id| worth(id) < 10 && !info.is_master(id) && !info.bares_ten(id);
    let loser = info.cheapest(cards_where(info.hand & !info.trumps(), is_loser));
    let may_grow = !info.is_last() && info.may_hold(1, public.led & (ACES | TENS)) != 0;
    let trick_points = i32::from(public.trick_points) + if may_grow { 6 } else { 0 };
    let is_cheap = |&id: &u32| trick_points + worth(id) <= 6 && info.length(id) <= 3;
    if let Some(loser) = loser.filter(is_cheap) {
        return Some((loser, "throws a loser on a poor trick"));
    }
    let is_exposed = !info.is_last() && info.may_ruff(1, public.led, 1);
    let safe = cards_where(winners, |id| !is_exposed || info.is_master(id) || worth(id) < 10);
    info.best_winner(if safe == 0 { winners } else { safe }).map(because("ruffs"))
}
