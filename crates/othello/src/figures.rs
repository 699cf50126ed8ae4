//! What a match reports about each player.

use ggzbot_core::{Figure, Outcome, Seat, Tally, Verdict};

use crate::Position;
use crate::board::CORNERS;

pub(super) const FIGURES: [Figure; 3] = [
    Figure::mean("corners", "corners a game"),
    Figure::share("wins_as_black", "wins as black"),
    Figure::share("wins_as_white", "wins as white"),
];

pub(super) fn tally(end: &Position, outcome: Outcome, seat: Seat, into: &mut [Tally]) {
    if let [corners, by_colour @ ..] = into
        && let Some(wins) = by_colour.get_mut(seat.index())
    {
        corners.record((end.discs(seat) & CORNERS).count_ones());
        wins.record(outcome.verdict(seat) == Verdict::Win);
    }
}
