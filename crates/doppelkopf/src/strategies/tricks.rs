//! `tricks` and `open-tricks`: the note's database of all 24⁴ tricks.

use std::sync::OnceLock;

use super::player::{Method, Turn};
use crate::order::Order;
use crate::pile::{CARD_IDS, CardId, Pile, card_ids};
use crate::play::InfoSet;
use crate::public_state::later;
use crate::{Contract, Rules, SEATS};

/// What a won trick adds to its card's rank.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    Tricks,
    Points,
}

#[derive(Clone)]
pub(super) struct Tricks {
    pub measure: Measure,
}

/// For each trick, numbered by its four card ids: its eyes times four, plus the place of its
/// winner.
struct Database(Vec<u8>);

impl Database {
    fn of(rules: &Rules, contract: Contract) -> &'static Self {
        static ALL: [[OnceLock<Database>; 2]; Contract::ALL.len()] =
            [const { [const { OnceLock::new() }; 2] }; Contract::ALL.len()];
        let slot = &ALL[contract as usize][usize::from(rules.second_ten_wins)];
        slot.get_or_init(|| Self::new(rules.order(contract)))
    }

    fn new(order: &Order) -> Self {
        let entry = |number: u32| {
            let cards = [3, 2, 1, 0].map(|power| number / CARD_IDS.pow(power) % CARD_IDS);
            let takes =
                |best: usize, place: usize| order.beaters(cards[best]) >> cards[place] & 1 == 1;
            let winner =
                (1..SEATS).fold(0, |best, place| if takes(best, place) { place } else { best });
            4 * cards.iter().map(|&id| order.eyes(id)).sum::<u8>() + winner as u8
        };
        Self((0..CARD_IDS.pow(4)).map(entry).collect())
    }
}

/// The tricks that begin with some cards.
struct Query<'a> {
    database: &'a Database,
    measure: Measure,
    own_place: usize,
    /// The cards that each place of the trick could play.
    offers: [u32; SEATS],
}

impl Query<'_> {
    /// `stock` keeps a card from being played more often than it is there.
    fn sum(&self, number: u32, place: usize, stock: Pile) -> u32 {
        let Some(offer) = self.offers.get(place) else {
            let entry = self.database.0[number as usize];
            let gain = if self.measure == Measure::Points { entry / 4 } else { 1 };
            return if usize::from(entry % 4) == self.own_place { gain.into() } else { 0 };
        };
        let go_on = |id| self.sum(number * CARD_IDS + id, place + 1, stock - Pile::one(id));
        card_ids(offer & stock.kinds()).map(go_on).sum()
    }
}

impl Method for Tricks {
    fn play(&self, turn: &mut Turn<'_>, info: &InfoSet<'_>, cards: u32) -> Option<CardId> {
        let (public, table, open) = (info.public, turn.view.table(), turn.view.open_play());
        let lying = table.trick().into_iter().filter_map(|card| public.order.card_id(card));
        let start = lying.fold(0, |sum, id| sum * CARD_IDS + id);
        let own_place = public.trick.len.into();
        let database = Database::of(table.rules(), public.contract);
        let reason = match self.measure {
            Measure::Tricks => "how many of the possible tricks the card wins",
            Measure::Points => "the eyes in the possible tricks that the card wins",
        };
        turn.rank(reason, info, cards, |id| {
            let mut after = *public;
            after.advance(id);
            let offers = std::array::from_fn(|place| {
                let seat = later(info.seat, (SEATS + place - own_place) as u8);
                open.map_or(!public.lacks[seat], |play| after.legal(play.hands[seat]))
            });
            let query = Query { database, measure: self.measure, own_place, offers };
            query.sum(start * CARD_IDS + id, own_place + 1, info.unseen).into()
        })
    }
}
