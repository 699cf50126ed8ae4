//! Othello as an environment. Nothing is hidden, so a view gives one state.

use ggzbot_core::Seat;
use ggzbot_core::environment::{
    ActionIds, Deck, Encoding, Environment, Section, States, by_seat, spread,
};

use crate::{Othello, SEATS, Square, State, View};

/// The game's observations, action ids and states.
pub const ENVIRONMENT: Environment<Othello> = Environment {
    encoding: Encoding {
        sections: SECTIONS,
        names: || Square::each(u64::MAX).map(|square| square.to_string()).collect(),
        ids: |square, _| ActionIds::from_iter([square.index() as u16]),
        open_ids: 0,
    },
    states: States {
        cards: Vec::new,
        read_card: |_| None,
        deck: |_| Deck::default(),
        piles: |_| Vec::new(),
        view,
        open_view: view,
        sample: |_, count, _, _| Some(vec![Vec::new(); count]),
        complete: |known, _, _| State::resumed(known.view.clone()),
    },
};

type Part = Section<View>;

const SECTIONS: &[Part] = &[
    Part::flags("discs", [SEATS, 64], |view, out| {
        by_seat::<SEATS, 64>(view.seat(), out, |seat, row| {
            spread(row, view.position().discs(seat))
        });
    }),
    Part::flags("turn", [SEATS, 1], |view, out| {
        out[usize::from(view.position().turn() != view.seat())] = 1;
    }),
];

fn view(state: &State, seat: Seat) -> View {
    View { seat, rules: *state.rules(), position: *state.position() }
}

#[cfg(test)]
mod tests {
    use ggzbot_core::Seed;

    use super::*;

    #[test]
    fn it_keeps_its_promises_in_random_games() {
        let all = [<Othello as ggzbot_core::Game>::match_rules()];
        for (seed, rules) in (0..10).zip(all.iter().cycle()) {
            assert_eq!(
                ggzbot_core::environment::check(&ENVIRONMENT, rules, Seed::new(seed)),
                Ok(())
            );
        }
    }
}
