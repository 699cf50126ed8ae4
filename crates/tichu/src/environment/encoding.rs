//! Tichu's views and actions as numbers. A hand has thousands of exchanges and combinations, so
//! these are chosen a card at a time.

use ggzbot_core::Seat;
use ggzbot_core::cards::{Rank, team};
use ggzbot_core::environment::{ActionIds, Encoding, Section, by_seat, clamped, mark};

use crate::card::{ACE, DRAGON, rank_letter};
use crate::round::{Round, later};
use crate::{Action, Call, Card, CardSet, HAND, SEATS, Tichu, View};

const CARDS: usize = 56;
const WORDS: [Action; 4] =
    [Action::Pass, Action::Decline, Action::Call(Call::Tichu), Action::Call(Call::Grand)];
/// An id for no rank, and one for each from the two up.
const RANK_IDS: usize = ACE as usize;
const FIRST_END: usize = CARDS + WORDS.len();
const FIRST_WISH: usize = FIRST_END + RANK_IDS;
const FIRST_AWARD: usize = FIRST_WISH + RANK_IDS;

pub(super) const ENCODING: Encoding<Tichu> =
    Encoding { sections: SECTIONS, names, ids, open_ids: CARDS };

type Part = Section<View>;

const SECTIONS: &[Part] = &[
    Part::flags("hand", [1, CARDS], |view, out| mark_cards(out, view.hand())),
    Part::flags("played", [SEATS, CARDS], |view, out| {
        seats::<CARDS>(view, out, |seat, row| mark_cards(row, view.table().played_by(seat)));
    }),
    Part::flags("trick", [1, CARDS], |view, out| mark_cards(out, round(view).trick)),
    Part::flags("top", [1, CARDS], |view, out| {
        view.table().top().inspect(|(_, top)| mark_cards(out, top.cards));
    }),
    Part::flags("top_kind", [1, 7], |view, out| {
        mark(out, round(view).top.map(|top| top.kind as usize))
    }),
    Part::numbers("top_height", [1, 1], 0..=DRAGON as i8, |view, out| {
        out[0] = round(view).top.map_or(0, |top| clamped(top.height));
    }),
    Part::flags("top_seat", [SEATS, 1], |view, out| {
        mark(out, round(view).top.map(|_| row_of(view, round(view).owner)));
    }),
    Part::flags("given", [3, CARDS], |view, out| mark_gifts(out, view.given())),
    Part::flags("received", [3, CARDS], |view, out| mark_gifts(out, view.received())),
    Part::numbers("hand_sizes", [SEATS, 1], 0..=HAND as i8, |view, out| {
        seats::<1>(view, out, |seat, row| row[0] = view.table().hand_size(seat) as i8);
    }),
    Part::flags("calls", [SEATS, 2], |view, out| {
        seats::<2>(view, out, |seat, row| {
            mark(row, view.table().call(seat).map(|call| call as usize))
        });
    }),
    Part::numbers("places", [SEATS, 1], 0..=SEATS as i8, |view, out| {
        seats::<1>(view, out, |seat, row| row[0] = clamped(round(view).places[seat]));
    }),
    Part::numbers("taken", [SEATS, 1], -5..=25, |view, out| {
        seats::<1>(view, out, |seat, row| row[0] = clamped(round(view).taken[seat] / 5));
    }),
    Part::flags("wish", [1, RANK_IDS - 1], |view, out| {
        mark(out, view.table().wish().map(|rank| usize::from(rank.number()) - 2));
    }),
    Part::flags("stage", [1, 8], |view, out| out[view.table().stage() as usize] = 1),
    Part::flags("turn", [SEATS, 1], |view, out| {
        mark(out, view.table().turn().map(|seat| row_of(view, seat)));
    }),
    Part::flags("window", [1, 1], |view, out| out[0] = view.table().window().is_some().into()),
    Part::numbers("scores", [2, 1], i8::MIN..=i8::MAX, |view, out| {
        let score = |steps: usize| view.table().scores()[team(view.seat()) ^ steps];
        out.copy_from_slice(&[0, 1].map(|steps| clamped(score(steps).div_euclid(10))));
    }),
    Part::numbers("round", [1, 1], 0..=i8::MAX, |view, out| {
        out[0] = clamped(view.table().round_number());
    }),
];

fn round(view: &View) -> &Round {
    view.table().round()
}

fn seats<const COLUMNS: usize>(view: &View, out: &mut [i8], write: impl FnMut(Seat, &mut [i8])) {
    by_seat::<SEATS, COLUMNS>(view.seat(), out, write);
}

fn row_of(view: &View, seat: Seat) -> usize {
    seat.counted_from(view.seat(), SEATS).index()
}

/// Its place in the deck.
pub(super) fn number(card: Card) -> usize {
    CardSet(CardSet::DECK.0 & (CardSet::only(card).0 - 1)).len()
}

fn mark_cards(out: &mut [i8], cards: CardSet) {
    mark(out, cards.iter().map(number));
}

fn mark_gifts(out: &mut [i8], gifts: Option<[Card; 3]>) {
    let gifts = gifts.into_iter().flatten().enumerate();
    mark(out, gifts.map(|(row, card)| CARDS * row + number(card)));
}

fn names() -> Vec<String> {
    let words = WORDS.map(|word| word.to_string());
    let ends = (2..=ACE).map(|rank| format!("play:phoenix={}", rank_letter(rank)));
    let wishes = (1..=ACE).map(|rank| Action::Wish(Rank::new(rank)).to_string());
    let cards = CardSet::DECK.iter().map(|card| card.to_string());
    let awards = ["award:next", "award:previous"].map(str::to_owned);
    cards.chain(words).chain(["play".to_owned()]).chain(ends).chain(wishes).chain(awards).collect()
}

fn ids(action: &Action, seat: Seat) -> ActionIds {
    let one = |id: usize| ActionIds::from_iter([id as u16]);
    let of_rank = |rank: u8| usize::from(rank.saturating_sub(1));
    match *action {
        Action::Give(cards) => cards.into_iter().map(|card| number(card) as u16).collect(),
        Action::Play(play) => {
            let ids = play.cards.iter().map(number).chain([FIRST_END + of_rank(play.wild)]);
            ids.map(|id| id as u16).collect()
        }
        Action::Wish(rank) => one(FIRST_WISH + of_rank(rank.map_or(0, Rank::number))),
        Action::Award(to) => one(FIRST_AWARD + usize::from(to != later(seat, 1))),
        word => one(CARDS + WORDS.iter().take_while(|&&other| other != word).count()),
    }
}
