//! The game points of a short ending, with the announcements made so far and the extra points.
//!
//! They are no sum over tricks, so this search keeps no table.

use ggzbot_core::cpu;

use crate::Party;
use crate::order::CLUB_JACK;
use crate::pile::spots;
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
        if play.trail.is_over() {
            return play.score().lead(Party::Re);
        }
        let (trail, hand) = (&play.trail, play.hands[play.trail.turn]);
        let rivals =
            (trail.live - hand).kinds() | u32::from(trail.trick.len > 0) << trail.trick.best;
        let choices = trail.order.distinct(play.legal(), rivals, 1 << CLUB_JACK);
        if !choices.is_power_of_two() {
            break choices;
        }
        play.advance(choices.ilog2());
    };
    let (trail, party) = (&play.trail, play.party(play.trail.turn));
    let is_ours = trail.trick.len > 0 && play.party(trail.trick.winner) == party;
    let likely = if is_ours { trail.order.fat } else { trail.winners() };
    for spot in spots(choices & likely).chain(spots(choices & !likely)) {
        let value = search(&play.after(spot), low, high);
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
