//! What the wide net is shown to judge who holds a hidden card.

use std::ops::Range;

use ggzbot_ai::determinization::{Clues, Placement};
use ggzbot_ai::net::{Inputs, flag};
use ggzbot_core::Seat;

use super::wide_features;
use super::wide_features::family;
use crate::order::CLUB_QUEEN;
use crate::pile::{CardId, Pile, above, below};
use crate::public_state::{PublicState, bit, later};
use crate::{Contract, Party};

const OF_CARD: Range<usize> = wide_features::END..21_400;
const OF_PLAY: Range<usize> = 21_400..25_600;
pub(super) const END: usize = OF_PLAY.end;

/// A seat's card, or else its announcement.
#[derive(Clone, Copy)]
pub(crate) struct PastMove {
    /// As it was before.
    pub public: PublicState,
    pub seat: Seat,
    pub card: Option<CardId>,
}

/// The piles are the seats' hands, and the cards are card ids.
pub(crate) struct SeenPlay<'a> {
    pub public: &'a PublicState,
    pub moves: &'a [PastMove],
    pub unseen: Pile,
}

/// Not shown, Re or Kontra.
fn shown_party(public: &PublicState, seat: Seat) -> (u32, u32) {
    let is_shown = |party: Party| u32::from(public.shown[party as usize] & bit(seat) != 0);
    (is_shown(Party::Re) + 2 * is_shown(Party::Kontra), 3)
}

impl Clues for SeenPlay<'_> {
    fn allows(&self, Placement { card, pile }: Placement) -> bool {
        self.public.lacks[later(Seat::FIRST, pile)] >> card & 1 == 0
    }

    fn describe(&self, placement: Placement, inputs: &mut Inputs) {
        let (id, seat, public) =
            (u32::from(placement.card), later(Seat::FIRST, placement.pile), self.public);
        let (order, suit) = (public.order, public.order.suit(id));
        let own = self.moves.iter().filter(|past| past.seat == seat);
        let raises = (own.clone().filter(|past| past.card.is_none()).count() as u32, 3);
        let played: Pile = own.clone().filter_map(|past| past.card).collect();
        let game = match public.contract {
            Contract::Normal => 0,
            Contract::Marriage => 1,
            _ => 2 + family(public).0,
        };
        let (game, party, is_trump) =
            ((game, 5), shown_party(public, seat), flag(order.is_trump(id)));
        let worth = |id| (u32::from(order.eyes(id) > 0) + u32::from(order.eyes(id) >= 10), 3);
        let mut rows = inputs.section(OF_CARD);
        rows.add([game, (id, 24), party, raises]);
        rows.add([
            (game.0 / 2, 2),
            party,
            is_trump,
            (played.count(suit), 6),
            (self.unseen.count(suit).div_ceil(2), 8),
        ]);
        rows.add([
            is_trump,
            worth(id),
            (played.count(suit & above(id)), 4),
            (played.count(suit & below(id)), 4),
            (self.unseen.count(suit & above(id)), 5),
        ]);
        rows.add([(id, 24), (u32::from(public.done) / 2, 6), (played.copies(id), 2), party]);
        for (then, chosen) in own.filter_map(|past| Some((&past.public, past.card?))) {
            let follows = then.trick.suit >> chosen & 1 == 1;
            let task = (
                if then.trick.len == 0 {
                    0
                } else {
                    1 + 2 * u32::from(then.trick.len == 3) + u32::from(follows)
                },
                5,
            );
            let wins = |id| flag(then.winners() >> id & 1 == 1);
            let (winner, mut rows) =
                (shown_party(public, then.trick.winner), inputs.section(OF_PLAY));
            // Whom a seat gives its eyes to tells its party, and so whether it has a queen of clubs.
            if id == CLUB_QUEEN && public.contract == Contract::Normal {
                rows.add([
                    task,
                    winner,
                    wins(chosen),
                    worth(chosen),
                    flag(order.is_trump(chosen)),
                    party,
                ]);
            } else if !follows || then.trick.suit == suit {
                let between = self.unseen.count(above(id.min(chosen)) & below(id.max(chosen)));
                let relation = match suit >> chosen & 1 == 1 {
                    true if id == chosen => 0,
                    true => 1 + 2 * u32::from(id > chosen) + u32::from(between > 1),
                    false => 5 + is_trump.0,
                };
                let is_ours = if party.0 * winner.0 == 0 || then.trick.len == 0 {
                    0
                } else {
                    1 + u32::from(party == winner)
                };
                let mut rows = inputs.section(OF_PLAY.start + 540..OF_PLAY.end);
                rows.add([task, (relation, 7), (is_ours, 3), wins(chosen), wins(id), is_trump]);
                rows.add([
                    task,
                    (relation, 7),
                    (is_ours, 3),
                    worth(chosen),
                    worth(id),
                    wins(chosen),
                ]);
            }
        }
    }
}
