//! What the wide net is shown to judge who holds a hidden card.

use std::ops::Range;

use ggzbot_ai::determinization::{Clues, Placement};
use ggzbot_ai::net::{Inputs, flag};
use ggzbot_core::cards::{Card, CardSet, partner};
use ggzbot_core::{BySeat, Seat};

use super::bid_features;
use super::card_features::size;
use super::wide_features::{bid_class, rank};
use crate::table::TRUMPS;
use crate::{SEATS, Table};

const OF_CARD: Range<usize> = bid_features::END..17_300;
const OF_PLAY: Range<usize> = 17_300..20_100;
pub(super) const END: usize = OF_PLAY.end;

/// A card that was played.
#[derive(Clone)]
pub(crate) struct Turn {
    /// As it was before the card.
    pub table: Table,
    pub card: Card,
}

/// The first four piles are the hands. Any other holds tricks that were not seen.
pub(crate) struct SeenPlay<'a> {
    pub table: &'a Table,
    /// The plays that led to the table, or the latest of them.
    pub history: &'a [Turn],
    pub hand: CardSet,
    /// What each seat cannot hold.
    pub lacks: BySeat<CardSet, SEATS>,
}

pub(crate) fn placement(card: Card, pile: usize) -> Placement {
    Placement { card: CardSet::only(card).bits().trailing_zeros() as u8, pile: pile as u8 }
}

pub(crate) fn card_of(placement: Placement) -> CardSet {
    CardSet::from_bits(1 << placement.card)
}

impl Clues for SeenPlay<'_> {
    fn allows(&self, placement: Placement) -> bool {
        let seat = Seat::new(placement.pile.into(), SEATS);
        seat.is_none_or(|seat| (self.lacks[seat] & card_of(placement)).is_empty())
    }

    fn describe(&self, placement: Placement, inputs: &mut Inputs) {
        let (seat, card) = (Seat::new(placement.pile.into(), SEATS), card_of(placement).lowest());
        let Some((seat, card)) = seat.zip(card) else { return };
        let (table, suit, is_trump) = (self.table, card.suit(), flag(TRUMPS.contains(card)));
        let (played, unseen) = (table.played_by(seat), CardSet::DECK - table.played() - self.hand);
        let (bid, higher) = (bid_class(table.bid(seat)), size(unseen.above(card), 5));
        // The count of aces, kings and spades that its bid has yet to be explained by.
        let honours = played.iter().filter(|&card| rank(card).0 > 10 || TRUMPS.contains(card));
        let unexplained = ((bid.0 + 2).saturating_sub(honours.count() as u32), 9);
        let class = (rank(card).0.saturating_sub(8), 5);
        let mut rows = inputs.section(OF_CARD);
        rows.add([is_trump, rank(card), bid]);
        rows.add([is_trump, class, unexplained, (u32::from(table.tricks_left()) / 3, 5)]);
        rows.add([is_trump, size(played.of(suit), 5), size(unseen.of(suit), 9), bid]);
        rows.add([is_trump, class, bid, (bid_class(table.bid(partner(seat))).0 / 3, 4)]);
        rows.add([is_trump, higher, size(played.above(card), 3), size(played.below(card), 3)]);
        for Turn { table: then, card: chosen } in self.history {
            let (trick, chosen) = (then.trick(), *chosen);
            let could_play = trick.suit().is_none_or(|led| led == suit || led != chosen.suit());
            if then.turn() != seat || !could_play {
                continue;
            }
            let wins = |card: Card| {
                flag(trick.winning().is_none_or(|(_, top)| {
                    card > top && (card.suit() == top.suit() || TRUMPS.contains(card))
                }))
            };
            let between = |low: Card, high: Card| (unseen.above(low) & unseen.below(high)).len();
            let relation = match suit == chosen.suit() {
                true if card > chosen => between(chosen, card).min(2),
                true => 3 + between(card, chosen).min(2),
                false => 6 + is_trump.0 as usize,
            };
            let is_ours = trick.winning().is_some_and(|(winner, _)| winner == partner(seat));
            let task = match trick.suit() {
                None => 0,
                Some(led) if led != chosen.suit() => 1,
                Some(_) if trick.card(seat.after(1, SEATS)).is_some() => 2,
                Some(_) => 3 + u32::from(trick.card(partner(seat)).is_some()),
            };
            let nil =
                [0, 2, 1, 3].iter().position(|&steps| then.has_live_nil(seat.after(steps, SEATS)));
            let aim = (nil.map_or(3 + u32::from(then.needs(seat) > 0), |nil| nil.min(2) as u32), 5);
            let (task, relation) = ((task, 5), (relation as u32, 8));
            let mut rows = inputs.section(OF_PLAY);
            rows.add([task, aim, relation, flag(is_ours), wins(chosen), wins(card)]);
            rows.add([task, relation, class, (rank(chosen).0.saturating_sub(5) / 2, 4)]);
        }
    }
}
