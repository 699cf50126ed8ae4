//! What a match reports about each player.

use super::round::team;
use super::{Action, Call, Kind, Table};
use crate::game::{Figure, Seat, Tally};

const fn figure(key: &'static str, label: &'static str, is_share: bool) -> Figure {
    Figure { key, label, is_share }
}

pub(super) const FIGURES: [Figure; 9] = [
    figure("tichu_called", "Tichu called", true),
    figure("tichu_made", "Tichu made", true),
    figure("tichu_lost", "Tichu lost", true),
    figure("grand_called", "grand Tichu called", true),
    figure("grand_made", "grand Tichu made", true),
    figure("grand_lost", "grand Tichu lost", true),
    figure("out_first", "out first", true),
    figure("double_wins", "double wins", true),
    figure("bombs", "bombs a round", false),
];

/// One seat's [`FIGURES`] so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Record(pub [Tally; FIGURES.len()]);

impl Record {
    /// The table's round is over.
    pub(super) fn add(&mut self, table: &Table, seat: Seat) {
        let round = table.round();
        let is_first = round.places[seat] == 1;
        let [calls @ .., out_first, double_wins, bombs] = &mut self.0;
        for ([called, made, lost], call) in
            calls.as_chunks_mut().0.iter_mut().zip([Call::Tichu, Call::Grand])
        {
            called.record(round.calls[seat] == Some(call));
            if round.calls[seat] == Some(call) {
                made.record(is_first);
                lost.record(!is_first);
            }
        }
        out_first.record(is_first);
        double_wins.record(round.double_win() == Some(team(seat)));
        let is_own_bomb = |&(player, action): &(Seat, Action)| {
            player == seat && matches!(action, Action::Play(play) if play.kind() == Kind::Bomb)
        };
        bombs.record(table.actions().filter(is_own_bomb).count() as i64);
    }
}
