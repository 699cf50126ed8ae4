//! What a match reports about each player.

use ggzbot_core::{Figure, Seat, Tally};

use crate::contract::OPENING;
use crate::{Contract, Deed, Table};

pub(super) const FIGURES: [Figure; 12] = [
    Figure::share("solo_played", "solo played"),
    Figure::share("solo_made", "solo made"),
    Figure::share("solo_lost", "solo lost"),
    Figure::share("marriage_played", "marriage declared"),
    Figure::share("marriage_made", "marriage made"),
    Figure::share("marriage_lost", "marriage lost"),
    Figure::share("announced", "Re or Kontra said"),
    Figure::share("announced_made", "Re or Kontra made"),
    Figure::share("announced_lost", "Re or Kontra lost"),
    Figure::share("denied", "denial said"),
    Figure::share("denied_made", "denial made"),
    Figure::share("denied_lost", "denial lost"),
];

pub(super) fn tally(table: &Table, seat: Seat, into: &mut [Tally]) {
    let Some(settlement) = table.settlement() else { return };
    let party = settlement.party(seat);
    let announcements = table.deeds().iter().filter_map(|&(speaker, deed)| match deed {
        Deed::Announced(side, announcement) if side == party => {
            Some((speaker, announcement.level()))
        }
        _ => None,
    });
    let declared = table.contract().filter(|_| table.declarer() == Some(seat));
    let attempts = [
        declared.is_some_and(Contract::is_solo),
        declared == Some(Contract::Marriage),
        announcements.clone().next().is_some_and(|(speaker, _)| speaker == seat),
        announcements.clone().any(|(speaker, level)| speaker == seat && level > OPENING),
    ];
    for ([tried, made, lost], is_tried) in into.as_chunks_mut().0.iter_mut().zip(attempts) {
        tried.record(is_tried);
        if is_tried {
            made.record(settlement.winner == Some(party));
            lost.record(settlement.winner != Some(party));
        }
    }
}
