//! Tichu's states with given or sampled cards.

use ggzbot_core::environment::{Deck, Knowledge, Piles, States, answered};
use ggzbot_core::{BotRng, BySeat, DealSource, Seat, SeatSet, Seed};

use super::encoding::number;
use crate::dealing::Dealt;
use crate::round::later;
use crate::strategies::sample_deals;
use crate::{Card, CardSet, FIRST_CARDS, HAND, SEATS, Stage, State, Tichu, View};

type Gifts = BySeat<Option<[Card; 3]>, SEATS>;

pub(super) const STATES: States<Tichu> = States {
    cards: || CardSet::DECK.iter().map(|card| card.to_string()).collect(),
    read_card: |text| Some(number(text.parse().ok()?) as u8),
    deck: |_| Deck { cards: pile(CardSet::DECK), sizes: vec![HAND; SEATS] },
    piles: |state| Seat::all(SEATS).map(|seat| pile(state.hand(seat))).collect(),
    view: |state, seat| state.view(seat, SeatSet::only(seat)),
    open_view: |state, seat| state.view(seat, SeatSet::all(SEATS)),
    sample: |known, count, is_informed, rng| {
        let in_order = |[first, all]: [CardSet; 2]| [pile(first), pile(all - first)].concat();
        let deals = sample_deals(known.view, count, is_informed, rng)?;
        Some(deals.iter().map(|dealt| dealt.0.map(in_order).into()).collect())
    },
    complete,
};

fn pile(cards: CardSet) -> Vec<u8> {
    cards.iter().map(|card| number(card) as u8).collect()
}

fn complete(&Knowledge { view, .. }: &Knowledge<'_, Tichu>, piles: &Piles, seed: Seed) -> State {
    let deck: Vec<Card> = CardSet::DECK.iter().collect();
    let dealt = Dealt::from_fn(|seat| {
        let numbers = piles.get(seat.index()).into_iter().flatten();
        let cards = numbers.filter_map(|&number| deck.get(usize::from(number)).copied());
        [cards.clone().take(FIRST_CARDS).collect(), cards.collect()]
    });
    let (table, own, rng) = (view.table(), view.seat(), &mut BotRng::new(seed.derive("gifts", 0)));
    let has_called_grand = table.stage() == Stage::Grand && table.call(own).is_some();
    let was_reached = table.awaited().contains(own) || has_called_grand;
    let answered = answered(table.awaited(), own, was_reached, view.has_answered());
    let gifts = match table.stage() {
        Stage::Grand | Stage::Calling => Gifts::default(),
        Stage::Exchange => Gifts::from_fn(|seat| match seat == own {
            true => view.given(),
            false => shuffled(dealt[seat][1], rng)
                .first_chunk()
                .copied()
                .filter(|_| answered.contains(seat)),
        }),
        _ => past_gifts(view, &dealt, rng),
    };
    State::resumed(table.clone(), dealt, gifts, answered, DealSource::new(seed))
}

fn shuffled(cards: CardSet, rng: &mut BotRng) -> Vec<Card> {
    let mut cards: Vec<Card> = cards.iter().collect();
    rng.shuffle(&mut cards);
    cards
}

/// An exchange after which each seat held what it has and has played.
fn past_gifts(view: &View, dealt: &Dealt, rng: &mut BotRng) -> Gifts {
    let (Some(given), Some(received)) = (view.given(), view.received()) else {
        return Gifts::default();
    };
    let (own, table) = (view.seat(), view.table());
    let mut free = BySeat::<_, SEATS>::from_fn(|seat| {
        shuffled((dealt[seat][1] | table.played_by(seat)) - CardSet::from_iter(given), rng)
    });
    Gifts::from_fn(|giver| {
        let mut gift = |steps: usize| match later(giver, steps) {
            _ if giver == own => Some(given[steps - 1]),
            taker if taker == own => Some(received[3 - steps]),
            taker => free[taker].pop(),
        };
        Some([gift(1)?, gift(2)?, gift(3)?])
    })
}
