//! What a match reports about each player.

use ggzbot_core::{Figure, Seat, Tally};

use crate::{Contract, Kind, Settlement, Table};

pub(super) const FIGURES: [Figure; 12] = [
    Figure::share("deals_passed", "deals passed"),
    Figure::share("declared", "deals declared"),
    Figure::share("declared_won", "won as declarer"),
    Figure::share("suit_declared", "suit declared"),
    Figure::share("suit_won", "suit won"),
    Figure::share("grand_declared", "grand declared"),
    Figure::share("grand_won", "grand won"),
    Figure::share("null_declared", "null declared"),
    Figure::share("null_won", "null won"),
    Figure::share("hand_declared", "hand declared"),
    Figure::share("hand_won", "hand won"),
    Figure::share("overbid", "overbid as declarer"),
];

pub(super) fn tally(table: &Table, end: Option<Settlement>, seat: Seat, into: &mut [Tally]) {
    let game = table.game();
    let declared = game.filter(|&(declarer, _)| declarer == seat).map(|(_, contract)| contract);
    let own = declared.zip(end);
    let [passed, by_kind @ .., overbid] = into else { return };
    let kinds: [fn(Contract) -> bool; 5] = [
        |_| true,
        |contract| matches!(contract.kind(), Kind::Suit(_)),
        |contract| contract.kind() == Kind::Grand,
        |contract| contract.kind() == Kind::Null,
        Contract::is_hand,
    ];
    passed.record(game.is_none());
    for ([declared, won], is_meant) in by_kind.as_chunks_mut().0.iter_mut().zip(kinds) {
        let own = own.filter(|&(contract, _)| is_meant(contract));
        declared.record(own.is_some());
        own.inspect(|(_, settlement)| won.record(settlement.is_won()));
    }
    own.inspect(|(_, settlement)| overbid.record(settlement.overbid));
}
