//! What a match reports about each player.

use ggzbot_core::{Figure, Seat, Tally};

use crate::Table;

pub(super) const FIGURES: [Figure; 6] = [
    Figure::mean("bid_error", "bid error (tricks)"),
    Figure::mean("tricks_over_bid", "tricks less bid"),
    Figure::share("contracts_made", "contracts made"),
    Figure::share("nils_called", "nils called"),
    Figure::share("nils_made", "nils made"),
    Figure::mean("bags", "team bags a hand"),
];

/// One seat's [`FIGURES`] so far.
pub(super) type Tallies = [Tally; FIGURES.len()];

/// Adds the hand that has just ended.
pub(super) fn tally(table: &Table, seat: Seat, into: &mut Tallies) {
    let [error, bias, made, nils, nils_made, bags] = into;
    let (hand, rules) = (table.team_hand(seat), table.rules());
    let (bid, tricks) = hand.0[0];
    nils.record(bid.is_nil());
    if bid.is_nil() {
        nils_made.record(tricks == 0);
    } else {
        error.record(tricks.abs_diff(bid.tricks()));
        bias.record(i32::from(tricks) - i32::from(bid.tricks()));
    }
    made.record(hand.overtricks(rules).is_some());
    bags.record(hand.bags(rules));
}
