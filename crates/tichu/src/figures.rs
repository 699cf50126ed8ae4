//! What a match reports about each player.

use ggzbot_core::cards::team;
use ggzbot_core::{Figure, Seat, Tally};

use crate::{Action, Call, Table};

pub(super) const FIGURES: [Figure; 9] = [
    Figure::share("tichu_called", "Tichu called"),
    Figure::share("tichu_made", "Tichu made"),
    Figure::share("tichu_lost", "Tichu lost"),
    Figure::share("grand_called", "grand Tichu called"),
    Figure::share("grand_made", "grand Tichu made"),
    Figure::share("grand_lost", "grand Tichu lost"),
    Figure::share("out_first", "out first"),
    Figure::share("double_wins", "double wins"),
    Figure::mean("bombs", "bombs a round"),
];

/// One seat's [`FIGURES`] so far.
pub(super) type Tallies = [Tally; FIGURES.len()];

/// Adds the round that has just ended.
pub(super) fn tally(table: &Table, seat: Seat, into: &mut Tallies) {
    let round = table.round();
    let is_first = round.places[seat] == 1;
    let [calls @ .., out_first, double_wins, bombs] = into;
    let (calls, _) = calls.as_chunks_mut();
    for ([called, made, lost], call) in calls.iter_mut().zip([Call::Tichu, Call::Grand]) {
        called.record(round.calls[seat] == Some(call));
        if round.calls[seat] == Some(call) {
            made.record(is_first);
            lost.record(!is_first);
        }
    }
    out_first.record(is_first);
    double_wins.record(round.double_win() == Some(team(seat)));
    let is_own_bomb = |&(player, action): &(Seat, Action)| player == seat && action.is_bomb();
    bombs.record(table.actions().filter(is_own_bomb).count() as i64);
}
