//! Doppelkopf as an environment.

use ggzbot_core::cards::{Card, CardSet, Rank};
use ggzbot_core::environment::{
    ActionIds, Deck, Encoding, Environment, Knowledge, Piles, Section, States, answered, by_seat,
    clamped, mark,
};
use ggzbot_core::{BotRng, BySeat, DealSource, Seat, SeatSet, Seed};

use crate::contract::SCHWARZ;
use crate::order::Order;
use crate::pile::card_ids;
use crate::strategies::sample_hands;
use crate::{
    Action, Announcement, Contract, Doppelkopf, Hand, Party, ROUND_DEALS, SEATS, State, View,
};

const FACES: CardSet = CardSet::from_rank(Rank::NINE);
const CARDS: usize = 24;
const GAMES: usize = Contract::ALL.len();

/// The game's observations, action ids and sampled states.
pub const ENVIRONMENT: Environment<Doppelkopf> = Environment {
    encoding: Encoding { sections: SECTIONS, names, ids, open_ids: 0 },
    states: States {
        cards: || FACES.iter().map(|card| card.to_string()).collect(),
        read_card: |text| {
            Some(number(text.parse().ok().filter(|&card| FACES.contains(card))?) as u8)
        },
        deck: |rules| Deck {
            cards: pile(Hand::deck(rules)),
            sizes: vec![rules.tricks().into(); SEATS],
        },
        piles: |state| Seat::all(SEATS).map(|seat| pile(state.hand(seat))).collect(),
        view: |state, seat| state.view(seat, SeatSet::only(seat)),
        open_view: |state, seat| state.view(seat, SeatSet::all(SEATS)),
        sample: |known, count, is_informed, rng| {
            let deals = sample_hands(known.view, count, is_informed, rng)?;
            Some(deals.iter().map(|hands| hands.0.map(pile).into()).collect())
        },
        complete,
    },
};

type Part = Section<View>;

const SECTIONS: &[Part] = &[
    Part::numbers("hand", [1, CARDS], 0..=2, |view, out| mark(out, numbers(view.hand()))),
    Part::flags("trumps", [1, CARDS], |view, out| {
        mark(out, FACES.iter().filter(|&card| view.table().is_trump(card)).map(number));
    }),
    Part::numbers("played", [SEATS, CARDS], 0..=2, |view, out| {
        mark(
            out,
            view.table().plays().map(|(seat, card)| CARDS * row_of(view, seat) + number(card)),
        );
    }),
    Part::flags("trick", [SEATS - 1, CARDS], |view, out| {
        let trick = view.table().trick().into_iter().enumerate();
        mark(out, trick.map(|(place, card)| CARDS * place + number(card)));
    }),
    Part::flags("winning", [SEATS, 1], |view, out| {
        let open = view.table().public_state().filter(|public| public.trick.len > 0);
        mark(out, open.map(|public| row_of(view, public.trick.winner)));
    }),
    Part::flags("lacks", [SEATS, CARDS], |view, out| {
        let Some(public) = view.table().public_state() else { return };
        let lacks = |seat| card_ids(public.lacks[seat]).map(|id| number(public.order.card(id)));
        seats::<CARDS>(view, out, |seat, row| mark(row, lacks(seat)));
    }),
    Part::flags("stage", [1, 4], |view, out| out[view.table().stage() as usize] = 1),
    Part::flags("turn", [SEATS, 1], |view, out| out[row_of(view, view.table().turn())] = 1),
    Part::flags("first", [SEATS, 1], |view, out| out[row_of(view, view.rules().first)] = 1),
    Part::flags("reserved", [SEATS, 1], |view, out| {
        seats::<1>(view, out, |seat, row| row[0] = view.table().has_reserved(seat).into());
    }),
    Part::flags("game", [1, GAMES], |view, out| {
        mark(out, view.table().contract().map(game_number))
    }),
    Part::flags("declarer", [SEATS, 1], |view, out| {
        mark(out, view.table().declarer().map(|seat| row_of(view, seat)));
    }),
    Part::flags("parties", [SEATS, 2], |view, out| {
        seats::<2>(view, out, |seat, row| {
            mark(row, view.party_of(seat).map(|party| party as usize))
        });
    }),
    Part::numbers("announced", [2, 1], 0..=SCHWARZ as i8, |view, out| {
        let level = |party| view.table().announced(party).map_or(0, |said| clamped(said.level()));
        out.copy_from_slice(&Party::BOTH.map(level));
    }),
    Part::numbers("eyes", [SEATS, 2], 0..=24, |view, out| {
        let digits = |eyes: u8| [eyes / 10, eyes % 10].map(clamped);
        seats::<2>(view, out, |seat, row| row.copy_from_slice(&digits(view.table().eyes(seat))));
    }),
    Part::flags("owes_solo", [SEATS, 1], |view, out| {
        seats::<1>(view, out, |seat, row| row[0] = view.rules().owes_solo.contains(seat).into());
    }),
    Part::numbers("deals", [1, 1], 0..=ROUND_DEALS as i8, |view, out| {
        out[0] = clamped(view.table().standing().deals);
    }),
    Part::numbers("totals", [SEATS, 1], i8::MIN..=i8::MAX, |view, out| {
        seats::<1>(view, out, |seat, row| row[0] = clamped(view.table().standing().points[seat]));
    }),
];

fn seats<const COLUMNS: usize>(view: &View, out: &mut [i8], write: impl FnMut(Seat, &mut [i8])) {
    by_seat::<SEATS, COLUMNS>(view.seat(), out, write);
}

fn row_of(view: &View, seat: Seat) -> usize {
    seat.counted_from(view.seat(), SEATS).index()
}

fn number(card: Card) -> usize {
    6 * card.suit() as usize + usize::from(card.rank().number() - Rank::NINE.number())
}

fn numbers(hand: Hand) -> impl Iterator<Item = usize> {
    hand.0.iter().map(|id| number(Order::normal().card(id)))
}

fn pile(hand: Hand) -> Vec<u8> {
    numbers(hand).map(|number| number as u8).collect()
}

fn game_number(game: Contract) -> usize {
    Contract::ALL.iter().take_while(|&&other| other != game).count()
}

fn names() -> Vec<String> {
    let games = Contract::ALL.iter().copied().map(Action::asking_for);
    let all = FACES.iter().map(Action::Play).chain(games).chain([Action::Decline]);
    all.chain(Announcement::ALL.map(Action::Announce)).map(|action| action.to_string()).collect()
}

fn ids(action: &Action, _: Seat) -> ActionIds {
    let id = match *action {
        Action::Play(card) => number(card),
        Action::Healthy => CARDS + game_number(Contract::Normal),
        Action::Reserve(game) => CARDS + game_number(game),
        Action::Decline => CARDS + GAMES,
        Action::Announce(said) => {
            CARDS + GAMES + 1 + Announcement::ALL.iter().take_while(|&&other| other != said).count()
        }
    };
    ActionIds::from_iter([id as u16])
}

fn complete(
    &Knowledge { view, .. }: &Knowledge<'_, Doppelkopf>,
    piles: &Piles,
    seed: Seed,
) -> State {
    let (table, own, faces) = (view.table(), view.seat(), Vec::from_iter(FACES.iter()));
    let hands = BySeat::from_fn(|seat| {
        let numbers = piles.get(seat.index()).into_iter().flatten();
        let cards = numbers.filter_map(|&number| faces.get(usize::from(number)).copied());
        Hand::of(&cards.collect::<Vec<_>>()).unwrap_or_default()
    });
    let rng = &mut BotRng::new(seed.derive("reservations", 0));
    let solos: Vec<_> = Contract::ALL.iter().copied().filter(|game| game.is_solo()).collect();
    let sealed = BySeat::from_fn(|seat| {
        let dealt = Hand(hands[seat].0 + table.played_by(seat).0);
        match seat {
            _ if seat == own || !table.has_reserved(seat) => view.sealed(seat),
            _ if table.declarer() == Some(seat) => table.contract(),
            _ if table.check_reservation(seat, Contract::Marriage, Some(dealt)).is_ok() => {
                Some(Contract::Marriage)
            }
            _ => rng.pick(&solos).copied(),
        }
    });
    let declined = answered(table.window(), own, table.window().contains(own), view.has_declined());
    State::resumed(table.clone(), hands, sealed, declined, DealSource::new(seed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_its_promises_in_random_games() {
        let all = (crate::PRESENTATION.exam_rules)();
        for (seed, rules) in (0..40).zip(all.iter().cycle()) {
            assert_eq!(
                ggzbot_core::environment::check(&ENVIRONMENT, rules, Seed::new(seed)),
                Ok(())
            );
        }
    }
}
