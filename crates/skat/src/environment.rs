//! Skat as an environment.

use ggzbot_core::cards::{Card, CardSet, Rank, Suit};
use ggzbot_core::environment::{
    ActionIds, Deck, Encoding, Environment, Knowledge, Piles, Section, States, by_seat, clamped,
    mark, spread,
};
use ggzbot_core::{BySeat, Seat, Seed};

use crate::planning::Deal;
use crate::strategies::sample_deals;
use crate::{
    Action, Contract, DECK, Kind, LADDER, SEATS, Skat, Stage, State, TRICKS, View, points,
};

const CARDS: usize = 32;
const WORDS: [Action; 3] = [Action::Pass, Action::Hold, Action::PickUp];
const FIRST_BID: usize = 2 * CARDS + WORDS.len();

/// The game's observations, action ids and sampled states.
pub const ENVIRONMENT: Environment<Skat> = Environment {
    encoding: Encoding { sections: SECTIONS, names, ids, open_ids: 0 },
    states: States {
        cards: || DECK.iter().map(|card| card.to_string()).collect(),
        read_card: |text| Some(number(text.parse().ok().filter(|&card| DECK.contains(card))?) as u8),
        deck: |_| Deck {
            cards: pile(DECK),
            sizes: [TRICKS, TRICKS, TRICKS, 2].map(usize::from).into(),
        },
        piles: |state| {
            piles(&Deal { hands: BySeat::from_fn(|seat| state.hand(seat)), skat: state.skat() })
        },
        view: State::view,
        open_view: |state, seat| {
            let hands = BySeat::from_fn(|holder| Some(state.hand(holder)));
            View::at(seat, state.table().clone(), hands, Some(state.skat()))
        },
        sample: |known, count, is_informed, rng| {
            Some(sample_deals(known.view, count, is_informed, rng)?.iter().map(piles).collect())
        },
        complete,
    },
};

type Part = Section<View>;

const SECTIONS: &[Part] = &[
    Part::flags("hand", [1, CARDS], |view, out| mark_cards(out, view.hand())),
    Part::flags("skat", [1, CARDS], |view, out| mark_cards(out, view.skat().unwrap_or_default())),
    Part::flags("ouvert", [1, CARDS], |view, out| {
        let declarer = view.table().declarer().filter(|&declarer| declarer != view.seat());
        mark_cards(out, declarer.and_then(|seat| view.hand_of(seat)).unwrap_or_default());
    }),
    Part::flags("trumps", [1, CARDS], |view, out| {
        view.table().contract().inspect(|game| mark_cards(out, game.kind().trumps()));
    }),
    Part::flags("played", [SEATS, CARDS], |view, out| {
        seats::<CARDS>(view, out, |seat, row| mark_cards(row, view.table().played_by(seat)));
    }),
    Part::flags("trick", [2, CARDS], |view, out| {
        let trick = view.table().trick().iter().enumerate();
        mark(out, trick.map(|(place, &card)| CARDS * place + number(card)));
    }),
    Part::flags("lacks", [SEATS, CARDS], |view, out| {
        seats::<CARDS>(view, out, |seat, row| mark_cards(row, view.table().lacks(seat) & DECK));
    }),
    Part::numbers("bids", [SEATS, 1], 0..=LADDER.len() as i8, |view, out| {
        seats::<1>(view, out, |seat, row| {
            row[0] = bids_up_to(view.table().auction().highest(seat)) as i8
        });
    }),
    Part::flags("passed", [SEATS, 1], |view, out| {
        seats::<1>(view, out, |seat, row| row[0] = view.table().auction().has_passed(seat).into());
    }),
    Part::flags("position", [1, SEATS], |view, out| out[view.seat().index()] = 1),
    Part::flags("turn", [SEATS, 1], |view, out| out[row_of(view, view.table().turn())] = 1),
    Part::flags("declarer", [SEATS, 1], |view, out| {
        mark(out, view.table().declarer().map(|seat| row_of(view, seat)));
    }),
    Part::flags("stage", [1, 5], |view, out| out[view.table().stage() as usize] = 1),
    Part::flags("game", [1, 6], |view, out| {
        mark(out, view.table().contract().map(|game| game.kind().index()));
    }),
    Part::flags("hand_game", [1, 1], |view, out| {
        out[0] = view.table().contract().is_some_and(Contract::is_hand).into();
    }),
    Part::flags("announced", [1, 4], |view, out| {
        mark(out, view.table().contract().map(|game| game.announcement() as usize));
    }),
    Part::numbers("points", [2, 1], 0..=120, |view, out| {
        out.copy_from_slice(&view.table().won().map(|cards| clamped(points(cards))));
    }),
    Part::numbers("tricks", [2, 1], 0..=TRICKS as i8, |view, out| {
        out.copy_from_slice(&view.table().tricks().map(clamped));
    }),
];

#[inline(always)]
fn seats<const COLUMNS: usize>(view: &View, out: &mut [i8], write: impl FnMut(Seat, &mut [i8])) {
    by_seat::<SEATS, COLUMNS>(view.seat(), out, write);
}

fn row_of(view: &View, seat: Seat) -> usize {
    seat.counted_from(view.seat(), SEATS).index()
}

#[inline(always)]
fn number(card: Card) -> usize {
    8 * card.suit() as usize + usize::from(card.rank().number() - Rank::SEVEN.number())
}

fn card(number: u8) -> Option<Card> {
    let rank = Rank::new(number % 8 + Rank::SEVEN.number())?;
    Some(Card::new(rank, *Suit::ALL.get(usize::from(number / 8))?))
}

#[inline(always)]
fn mark_cards(out: &mut [i8], cards: CardSet) {
    let of_suit = |suit: usize| (cards.bits() >> (16 * suit + 7) & 0xff) << (8 * suit);
    spread(&mut out[..CARDS], (0..4).map(of_suit).sum());
}

fn pile(cards: CardSet) -> Vec<u8> {
    cards.iter().map(|card| number(card) as u8).collect()
}

fn piles(deal: &Deal) -> Piles {
    deal.hands.0.into_iter().chain([deal.skat]).map(pile).collect()
}

fn bids_up_to(bid: u16) -> usize {
    // Most bids are low.
    LADDER.iter().take_while(|&&rung| rung <= bid).count()
}

/// Its place among the games with the skat and then the hand games.
fn game_number(game: Contract) -> usize {
    let (kind, level) = (game.kind().index(), game.announcement() as usize);
    // A null game is plain or ouvert, and with the skat no other has an announcement.
    let level = if game.kind() == Kind::Null { usize::from(game.is_ouvert()) } else { level };
    if game.is_hand() { Kind::ALL.len() + 1 + 4 * kind + level } else { kind + level }
}

fn names() -> Vec<String> {
    let cards = DECK.iter().map(Action::Play).chain(DECK.iter().map(Action::Discard));
    let games = Contract::all(false, 0).chain(Contract::all(true, 0)).map(Action::Declare);
    let all = cards.chain(WORDS).chain(LADDER.map(Action::Bid)).chain(games);
    all.map(|action| action.to_string()).collect()
}

fn ids(action: &Action, _: Seat) -> ActionIds {
    let id = match *action {
        Action::Play(card) => number(card),
        Action::Discard(card) => CARDS + number(card),
        Action::Bid(bid) => FIRST_BID + bids_up_to(bid) - 1,
        Action::Declare(game) => FIRST_BID + LADDER.len() + game_number(game),
        word => 2 * CARDS + WORDS.iter().take_while(|&&other| other != word).count(),
    };
    ActionIds::from_iter([id as u16])
}

fn complete(&Knowledge { view, .. }: &Knowledge<'_, Skat>, piles: &Piles, _: Seed) -> State {
    let cards =
        |pile: usize| piles.get(pile).into_iter().flatten().copied().filter_map(card).collect();
    let (mut hands, mut skat) = (BySeat::from_fn(|seat| cards(seat.index())), cards(SEATS));
    // The others cannot see whether the declarer has begun to discard.
    if view.table().stage() == Stage::Declaring && view.skat().is_none() {
        hands[view.table().turn()] |= std::mem::take(&mut skat);
    }
    State::resumed(view.table().clone(), hands, skat)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_its_promises_in_random_games() {
        let all = [crate::Rules::default(), <Skat as ggzbot_core::Game>::match_rules()];
        for (seed, rules) in (0..150).zip(all.iter().cycle()) {
            assert_eq!(
                ggzbot_core::environment::check(&ENVIRONMENT, rules, Seed::new(seed)),
                Ok(())
            );
        }
    }
}
