//! A defender of a suit game or a grand.

use super::{Pick, because, worth};
use crate::layout::{ACES, TENS, above, card_ids, cards_where};
use crate::play::{DECLARER, InfoSet, next};

pub(super) fn lead(info: &InfoSet<'_>) -> Option<Pick> {
    let (side, partner) = (info.hand & !info.trumps(), 3 - info.public.turn);
    let is_ruffed = |id| info.may_ruff(DECLARER, info.suit(id), 1);
    let masters = cards_where(side, |id| info.is_master(id) && !is_ruffed(id));
    let out = info.may_hold(DECLARER, info.trumps()).count_ones();
    let top_trumps = cards_where(info.hand & info.trumps(), |id| info.is_master(id));
    let draws = (1..=top_trumps.count_ones()).contains(&out);
    let declarer_is_next = next(info.public.turn) == DECLARER;
    let drawback = |&id: &u32| {
        let suit = info.suit(id);
        let partner_ruffs = info.may_ruff(partner, suit, 0) && !is_ruffed(id);
        let exposes_ten = info.hand & suit & TENS & info.others >> 1 != 0;
        // "Short way, long suit; long way, short suit."
        let by_length = if declarer_is_next { -2 } else { 2 } * info.length(id);
        let forces = i32::from(is_ruffed(id)) * if declarer_is_next { 8 } else { 2 };
        2 * worth(id) + by_length + 8 * i32::from(exposes_ten)
            - forces
            - 24 * i32::from(partner_ruffs)
    };
    let cash = || card_ids(masters).min_by_key(|&id| (info.length(id), -worth(id)));
    (card_ids(top_trumps).next().filter(|_| draws).map(because("draws the last trumps")))
        .or_else(|| cash().map(because("cashes a winner")))
        .or_else(|| card_ids(side).min_by_key(drawback).map(because("leads a side suit")))
}

pub(super) fn follow(info: &InfoSet<'_>) -> Option<Pick> {
    let (public, winners) = (info.public, info.winners());
    let give = |reason| info.best_to_smear(info.legal()).map(because(reason));
    match (info.is_last(), public.trick_winner == DECLARER) {
        (true, false) => give("gives points to its partner"),
        (true, true) => info.best_winner(winners).map(because("takes the trick")),
        (false, true) => behind_declarer(info).or_else(|| {
            partner_will_win(info).then(|| give("gives points, since its partner should win"))?
        }),
        (false, false) if info.may_ruff(DECLARER, public.led, 1) => {
            let high =
                cards_where(winners & info.trumps(), |id| worth(id) < 10 || info.is_master(id));
            card_ids(high).last().filter(|_| public.trick_points >= 10).map(because("ruffs high"))
        }
        (false, false) if info.is_master(public.top) => give("gives points to its partner"),
        (false, false) => {
            let sure = cards_where(winners, |id| info.is_master(id) || info.suit(id) != public.led);
            info.best_winner(sure).map(because("takes the trick before the declarer"))
        }
    }
}

/// Second in the trick, with only the partner to come.
fn behind_declarer(info: &InfoSet<'_>) -> Option<Pick> {
    let card = info.best_winner(info.winners())?;
    // A jack is wasted on a poor trick that the partner can take as well.
    let is_wasted =
        worth(card) == 2 && info.public.trick_points < 3 && info.legal() != info.winners();
    (!is_wasted || !partner_will_win(info)).then_some((card, "takes the trick"))
}

fn partner_will_win(info: &InfoSet<'_>) -> bool {
    let (public, partner) = (info.public, next(info.public.turn));
    let higher = info.may_hold(partner, public.led & above(public.top));
    match public.led == info.trumps() {
        // A declarer with the top trumps would lead them, but he may lead the lowest of a row.
        true => higher.count_ones() >= 3 || (higher != 0 && worth(public.top) != 2),
        false => higher & (ACES | TENS) != 0 || info.may_ruff(partner, public.led, 0),
    }
}
