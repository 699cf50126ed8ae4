//! `tricks` and `open-tricks`: the note's database of all 24⁴ tricks.

use std::sync::OnceLock;

use super::player::{Method, Turn};
use crate::order::Order;
use crate::pile::{Pile, SPOTS, Spot, spots};
use crate::play::Sight;
use crate::trail::later;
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

/// For each trick, numbered by its four spots: its eyes times four, plus the place of its winner.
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
            let cards = [3, 2, 1, 0].map(|power| number / SPOTS.pow(power) % SPOTS);
            let duel = |best: usize, it: usize| match order.beaters(cards[best]) >> cards[it] & 1 {
                0 => best,
                _ => it,
            };
            4 * cards.iter().map(|&it| order.eyes(it)).sum::<u8>() + (1..SEATS).fold(0, duel) as u8
        };
        Self((0..SPOTS.pow(4)).map(entry).collect())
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
        let go_on = |spot| self.sum(number * SPOTS + spot, place + 1, stock - Pile::one(spot));
        spots(offer & stock.kinds()).map(go_on).sum()
    }
}

impl Method for Tricks {
    fn play(&self, turn: &mut Turn<'_>, sight: &Sight<'_>, cards: u32) -> Option<Spot> {
        let (trail, table, open) = (sight.trail, turn.view.table(), turn.view.open_play());
        let lying = table.trick().into_iter().filter_map(|card| trail.order.spot(card));
        let (start, own_place) =
            (lying.fold(0, |sum, it| sum * SPOTS + it), trail.trick.len.into());
        let database = Database::of(table.rules(), trail.contract);
        let reason = match self.measure {
            Measure::Tricks => "how many of the possible tricks the card wins",
            Measure::Points => "the eyes in the possible tricks that the card wins",
        };
        turn.rank(reason, (sight, cards), |spot| {
            let mut after = *trail;
            after.advance(spot);
            let offers = std::array::from_fn(|place| {
                let seat = later(sight.seat, (SEATS + place - own_place) as u8);
                open.map_or(!trail.lacks[seat], |play| after.legal(play.hands[seat]))
            });
            let query = Query { database, measure: self.measure, own_place, offers };
            query.sum(start * SPOTS + spot, own_place + 1, sight.unseen).into()
        })
    }
}
