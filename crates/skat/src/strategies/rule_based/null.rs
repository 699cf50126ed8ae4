//! Both sides of a null game.

use super::{Pick, because};
use crate::layout::{above, below, card_ids, null_risks};
use crate::play::{DECLARER, InfoSet, next};

fn count(cards: u32) -> i32 {
    cards.count_ones() as i32
}

fn lowest(cards: u32) -> Option<u32> {
    card_ids(cards).next()
}

fn highest(cards: u32) -> Option<u32> {
    card_ids(cards).last()
}

pub(super) fn declare(info: &InfoSet<'_>) -> Option<Pick> {
    let (public, hand, legal) = (info.public, info.hand, info.legal());
    let under = |id| count(info.others & info.suit(id) & below(id));
    let risks = |hand| count(null_risks(hand, !(hand | info.others)));
    if public.trick == 0 {
        let danger = |&id: &u32| {
            let over = count(info.others & info.suit(id) & above(id));
            let may_win = if over == 0 { 99 } else { 3 * under(id).pow(2) };
            may_win + 4 * risks(hand ^ 1 << id)
        };
        return card_ids(hand)
            .min_by_key(danger)
            .map(because("leads a card that must be overtaken"));
    }
    if hand & public.led == 0 {
        let risky = null_risks(hand, !(hand | info.others));
        let danger = |&id: &u32| (risky >> id & 1, under(id) - 2 * info.length(id), id);
        return card_ids(hand).max_by_key(danger).map(because("throws its most dangerous card"));
    }
    (highest(legal & below(public.top)).map(because("stays just under the trick")))
        .or_else(|| lowest(legal).map(because("hopes to be overtaken")))
}

pub(super) fn defend(info: &InfoSet<'_>) -> Option<Pick> {
    let (public, hand, legal) = (info.public, info.hand, info.legal());
    let is_open = public.contract.is_ouvert();
    let his = |suit: u32| if is_open { info.shown & suit } else { info.may_hold(DECLARER, suit) };
    let risks = null_risks(info.shown, !(hand | info.others));
    if public.trick == 0 {
        let promise = |&id: &u32| {
            let suit = info.suit(id);
            let traps = his(suit) != 0 && his(suit) & below(id) == 0;
            let is_weak = risks & suit != 0;
            (his(suit) != 0, traps, is_weak, -info.length(id), -(id as i32 % 8))
        };
        return card_ids(hand)
            .max_by_key(promise)
            .map(because("leads low where the declarer must follow"));
    }
    if hand & public.led == 0 {
        let spare = |&id: &u32| {
            let suit = info.suit(id);
            let blocks = risks & suit != 0 && his(suit) & below(id) != 0;
            (blocks, his(suit) != 0, -info.length(id), id % 8)
        };
        return card_ids(hand).max_by_key(spare).map(because("clears a short suit from the top"));
    }
    let is_to_come = next(public.turn) == DECLARER && !info.is_last() && his(public.led) != 0;
    let under = highest(legal & below(public.top));
    match (public.trick_winner == DECLARER, is_to_come) {
        (true, _) => under.or(highest(legal)).map(because("stays under the declarer if it can")),
        (_, true) => under.or(lowest(legal)).map(because("keeps the trick low")),
        _ => highest(legal).map(because("gets rid of a high card")),
    }
}
