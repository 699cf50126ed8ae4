//! What a match reports about each player.

use super::contract::OPENING;
use super::{Contract, Deed, Table};
use crate::game::{Figure, Seat, Tally};

const fn share(key: &'static str, label: &'static str) -> Figure {
    Figure { key, label, is_share: true }
}

pub(super) const FIGURES: [Figure; 12] = [
    share("solo_played", "solo played"),
    share("solo_made", "solo made"),
    share("solo_lost", "solo lost"),
    share("marriage_played", "marriage declared"),
    share("marriage_made", "marriage made"),
    share("marriage_lost", "marriage lost"),
    share("announced", "Re or Kontra said"),
    share("announced_made", "Re or Kontra made"),
    share("announced_lost", "Re or Kontra lost"),
    share("denied", "denial said"),
    share("denied_made", "denial made"),
    share("denied_lost", "denial lost"),
];

pub(super) fn tally(table: &Table, seat: Seat, into: &mut [Tally]) {
    let Some(settlement) = table.settlement() else { return };
    let party = settlement.party(seat);
    let announcements = table.deeds().iter().filter_map(|&(speaker, deed)| match deed {
        Deed::Announced(side, it) if side == party => Some((speaker, it.level())),
        _ => None,
    });
    let declared = table.contract().filter(|_| table.declarer() == Some(seat));
    let ventures = [
        declared.is_some_and(Contract::is_solo),
        declared == Some(Contract::Marriage),
        announcements.clone().next().is_some_and(|(speaker, _)| speaker == seat),
        announcements.clone().any(|(speaker, level)| speaker == seat && level > OPENING),
    ];
    for ([tried, made, lost], is_tried) in into.as_chunks_mut().0.iter_mut().zip(ventures) {
        tried.record(is_tried);
        if is_tried {
            made.record(settlement.winner == Some(party));
            lost.record(settlement.winner != Some(party));
        }
    }
}
