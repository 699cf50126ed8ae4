//! What the wide net is shown to judge who holds a hidden card.

use std::ops::Range;

use ggzbot_ai::determinization::{Clues, Placement};
use ggzbot_ai::net::{Inputs, flag};
use ggzbot_core::cards::team;
use ggzbot_core::{BySeat, Seat};

use super::hand_features::size;
use super::play_features::stake;
use super::wide_features;
use crate::card::{ACE, HEIGHTS};
use crate::round::{Round, later};
use crate::simulator::{Choice, InfoSet};
use crate::{Card, CardSet, SEATS};

const OF_CARD: Range<usize> = wide_features::END..21_300;
const OF_TURN: Range<usize> = 21_300..24_500;
pub(super) const END: usize = OF_TURN.end;

/// A seat's turn to play or pass.
#[derive(Clone, Copy)]
pub(crate) struct PastTurn {
    /// As it was before the choice.
    pub round: Round,
    pub choice: Choice,
}

/// The piles are the seats' hands.
pub(crate) struct SeenPlay<'a> {
    pub info: InfoSet<'a>,
    pub turns: &'a [PastTurn],
    pub played: BySeat<CardSet, SEATS>,
    /// The heights that each seat gave to the observer.
    pub received: BySeat<u8, SEATS>,
}

pub(crate) fn placement(card: Card, seat: Seat) -> Placement {
    Placement { card: card.number(), pile: seat.index() as u8 }
}

/// Up to the six, up to the ten, a jack or queen, and then each of its own. The dog is the last.
fn class(height: u8) -> (u32, u32) {
    ([7, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 4, 5, 6][usize::from(height) % HEIGHTS], 8)
}

impl Clues for SeenPlay<'_> {
    fn allows(&self, _: Placement) -> bool {
        true
    }

    fn describe(&self, placement: Placement, inputs: &mut Inputs) {
        let Some(card) = CardSet(1 << placement.card).lowest() else { return };
        let (seat, height) = (later(Seat::FIRST, placement.pile.into()), card.height());
        let (round, played, unseen) = (self.info.round, self.played[seat], self.info.unseen());
        let (level, call) = ((height.into(), HEIGHTS as u32), stake(round.calls[seat]));
        let (cards, twins) = (u32::from(round.sizes[seat]), CardSet::of_rank(height.min(ACE)));
        let is_partner = flag(team(seat) == team(self.info.seat));
        let has_played = |height: u8| flag(played.meets(CardSet::of_rank(height.min(ACE))));
        let mut rows = inputs.section(OF_CARD);
        rows.add([level, call, stake(round.calls[later(seat, 2)]), (cards / 3, 5)]);
        rows.add([level, is_partner, (self.received[seat].into(), HEIGHTS as u32)]);
        rows.add([class(height), size(played & twins, 4), size(unseen & twins, 5), (cards / 3, 5)]);
        rows.add([
            class(height),
            has_played(height.saturating_sub(1)),
            has_played(height),
            has_played(height + 1),
            (cards / 3, 5),
        ]);
        rows.add([
            class(height),
            size(played.above(height), 5),
            size(played - played.above(height), 8),
            flag(call.0 > 0),
        ]);
        rows.add([class(height), (cards, 15), (round.tricks.into(), 8)]);
        for PastTurn { round: then, choice } in
            self.turns.iter().filter(|past| past.round.turn == seat)
        {
            let top = then.top.map_or(0, |top| top.height);
            let kind =
                choice.map(|play| play.shape).or(then.top).map_or(0, |shape| shape.kind as u32);
            let owner = then.top.map_or(0, |_| 1 + u32::from(team(then.owner) == team(seat)));
            let relation = match choice.map(|play| play.shape.height) {
                None if height <= top => 0,
                None => 1 + u32::from(height > top + 2),
                Some(_) if height <= top => 3,
                Some(chosen) => 5u32.saturating_add_signed(height.cmp(&chosen) as i32),
            };
            let is_wished =
                then.wished().contains(card) && !choice.is_some_and(|play| play.cards.meets(twins));
            let (relation, owner, kind) = ((relation, 7), (owner, 3), (kind, 7));
            let mut rows = inputs.section(OF_TURN);
            rows.add([kind, owner, relation, class(height), flag(is_wished)]);
            rows.add([
                (kind.0, 3),
                owner,
                relation,
                (u32::from(then.sizes[seat]) / 4, 3),
                size(unseen & twins, 4),
            ]);
        }
    }
}
