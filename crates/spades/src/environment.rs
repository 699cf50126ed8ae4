//! Spades as an environment.

use ggzbot_core::cards::{Card, CardSet, Rank, Suit, team};
use ggzbot_core::environment::{
    ActionIds, Deck, Encoding, Environment, Knowledge, Piles, Section, States, by_seat, clamped,
    mark, spread,
};
use ggzbot_core::{BySeat, DealSource, Seat, Seed};

use crate::strategies::sample_hands;
use crate::{Action, Bid, Event, SEATS, Score, Spades, Stage, State, TRICKS, View};

const CARDS: usize = 52;
const BIDS: usize = 16;

/// The game's observations, action ids and sampled states.
pub const ENVIRONMENT: Environment<Spades> = Environment {
    encoding: Encoding { sections: SECTIONS, names, ids, open_ids: 0 },
    states: States {
        cards: || CardSet::DECK.iter().map(|card| card.to_string()).collect(),
        read_card: |text| Some(number(text.parse().ok()?) as u8),
        deck: |_| Deck { cards: pile(CardSet::DECK), sizes: vec![TRICKS.into(); SEATS] },
        piles: |state| Seat::all(SEATS).map(|seat| pile(state.hand(seat))).collect(),
        view: |state, seat| View { seat, table: state.table().clone(), hands: state.visible(seat) },
        open_view: |state, seat| View {
            seat,
            table: state.table().clone(),
            hands: BySeat::from_fn(|holder| Some(state.hand(holder))),
        },
        sample: |known, count, is_informed, rng| {
            let deals = sample_hands(known, count, is_informed, rng)?;
            Some(deals.iter().map(|hands| hands.0.map(pile).into()).collect())
        },
        complete,
    },
};

type Part = Section<View>;

const SECTIONS: &[Part] = &[
    Part::flags("hand", [1, CARDS], |view, out| mark_cards(out, view.hand())),
    Part::flags("played", [SEATS, CARDS], |view, out| {
        seats::<CARDS>(view, out, |seat, row| mark_cards(row, view.table().played_by(seat)));
    }),
    Part::flags("trick", [1, CARDS], |view, out| {
        mark(out, view.table().trick_plays().map(|(_, card)| number(card)));
    }),
    Part::flags("led", [1, 4], |view, out| {
        mark(out, view.table().trick().suit().map(|suit| suit as usize));
    }),
    Part::flags("winning", [SEATS, 1], |view, out| {
        mark(out, view.table().trick().winning().map(|(seat, _)| row_of(view, seat)));
    }),
    Part::flags("voids", [SEATS, 4], |view, out| {
        let voids = |seat| Suit::ALL.map(|suit| view.table().is_void(seat, suit).into());
        seats::<4>(view, out, |seat, row| row.copy_from_slice(&voids(seat)));
    }),
    Part::flags("bids", [SEATS, BIDS], |view, out| {
        seats::<BIDS>(view, out, |seat, row| mark(row, view.table().bid(seat).map(bid_number)));
    }),
    Part::numbers("tricks", [SEATS, 1], 0..=TRICKS as i8, |view, out| {
        seats::<1>(view, out, |seat, row| row[0] = clamped(view.table().tricks(seat)));
    }),
    Part::flags("turn", [SEATS, 1], |view, out| out[row_of(view, view.table().turn())] = 1),
    Part::flags("playing", [1, 1], |view, out| {
        out[0] = (view.table().stage() == Stage::Playing).into();
    }),
    Part::flags("spades_broken", [1, 1], |view, out| out[0] = view.table().spades_broken().into()),
    Part::numbers("scores", [2, 1], i8::MIN..=i8::MAX, |view, out| {
        out.copy_from_slice(&scores(view).map(|score| clamped(score.points.div_euclid(10))));
    }),
    Part::numbers("bags", [2, 1], 0..=i8::MAX, |view, out| {
        out.copy_from_slice(&scores(view).map(|score| clamped(score.bags)));
    }),
    Part::numbers("hands_played", [1, 1], 0..=i8::MAX, |view, out| {
        out[0] = clamped(view.table().hands_played());
    }),
];

#[inline(always)]
fn seats<const COLUMNS: usize>(view: &View, out: &mut [i8], write: impl FnMut(Seat, &mut [i8])) {
    by_seat::<SEATS, COLUMNS>(view.seat(), out, write);
}

fn row_of(view: &View, seat: Seat) -> usize {
    seat.counted_from(view.seat(), SEATS).index()
}

/// The seat's own team comes first.
fn scores(view: &View) -> [Score; 2] {
    [0, 1].map(|steps| view.table().scores()[team(view.seat()) ^ steps])
}

#[inline(always)]
fn number(card: Card) -> usize {
    13 * card.suit() as usize + usize::from(card.rank().number()) - 2
}

fn card(number: u8) -> Option<Card> {
    Some(Card::new(Rank::new(number % 13 + 2)?, *Suit::ALL.get(usize::from(number / 13))?))
}

#[inline(always)]
fn mark_cards(out: &mut [i8], cards: CardSet) {
    let of_suit = |suit: usize| (cards.bits() >> (16 * suit + 2) & 0x1fff) << (13 * suit);
    spread(&mut out[..CARDS], (0..4).map(of_suit).sum());
}

fn pile(cards: CardSet) -> Vec<u8> {
    cards.iter().map(|card| number(card) as u8).collect()
}

fn bid_number(bid: Bid) -> usize {
    match bid {
        Bid::Tricks(_) => bid.tricks().into(),
        Bid::Nil => BIDS - 2,
        Bid::BlindNil => BIDS - 1,
    }
}

fn names() -> Vec<String> {
    let bids = (0..=TRICKS).map(Bid::Tricks).chain([Bid::Nil, Bid::BlindNil]).map(Action::Bid);
    let all = CardSet::DECK.iter().map(Action::Play).chain(bids).chain([Action::Look]);
    all.map(|action| action.to_string()).collect()
}

fn ids(action: &Action, _: Seat) -> ActionIds {
    let id = match *action {
        Action::Play(card) => number(card),
        Action::Bid(bid) => CARDS + bid_number(bid),
        Action::Look => CARDS + BIDS,
    };
    ActionIds::from_iter([id as u16])
}

fn complete(known: &Knowledge<'_, Spades>, piles: &Piles, seed: Seed) -> State {
    let hand = |seat: Seat| piles.get(seat.index()).into_iter().flatten().copied().filter_map(card);
    // A seat that came in during the hand has not been told who dealt.
    let dealer = known.events.iter().rev().find_map(|event| match *event {
        Event::NewHand { dealer, .. } => Some(dealer),
        _ => None,
    });
    let (table, hands) = (known.view.table().clone(), BySeat::from_fn(|seat| hand(seat).collect()));
    State::resumed(table, dealer.unwrap_or_default(), hands, DealSource::new(seed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_its_promises_in_random_games() {
        let all = (crate::PRESENTATION.exam_rules)()
            .into_iter()
            .map(|rules| crate::Rules { max_hands: 2, ..rules })
            .collect::<Vec<_>>();
        for (seed, rules) in (0..30).zip(all.iter().cycle()) {
            assert_eq!(
                ggzbot_core::environment::check(&ENVIRONMENT, rules, Seed::new(seed)),
                Ok(())
            );
        }
    }
}
