//! The game points of a short ending, with the announcements made so far and the extra points.
//!
//! They are no sum over tricks, so this search keeps no table.

use ggzbot_core::cpu;

use crate::Party;
use crate::order::CLUB_JACK;
use crate::pile::card_ids;
use crate::play::Play;

/// Re's points less Kontra's. The parties must be settled.
pub(crate) fn solve_points(play: &Play) -> i32 {
    search(play, -i32::MAX, i32::MAX)
}

fn search(play: &Play, low: i32, high: i32) -> i32 {
    cpu::tuned(
        #[inline(always)]
        || search_cards(play, low, high),
    )
}

#[inline(always)]
fn search_cards(play: &Play, mut low: i32, mut high: i32) -> i32 {
    let mut play = *play;
    let choices = loop {
        if play.public.is_over() {
            return play.score().lead(Party::Re);
        }
        let (public, hand) = (&play.public, play.hands[play.public.turn]);
        let rivals =
            (public.live - hand).kinds() | u32::from(public.trick.len > 0) << public.trick.best;
        let choices = public.order.distinct(play.legal(), rivals, 1 << CLUB_JACK);
        if !choices.is_power_of_two() {
            break choices;
        }
        play.advance(choices.ilog2());
    };
    let (public, party) = (&play.public, play.party(play.public.turn));
    let is_ours = public.trick.len > 0 && play.party(public.trick.winner) == party;
    let likely = if is_ours { public.order.aces_and_tens } else { public.winners() };
    for id in card_ids(choices & likely).chain(card_ids(choices & !likely)) {
        let value = search(&play.after(id), low, high);
        match party {
            Party::Re => low = low.max(value),
            Party::Kontra => high = high.min(value),
        }
        if low >= high {
            break;
        }
    }
    if party == Party::Re { low } else { high }
}
