//! The table of Müller and Zepnik (2019): who won the random games in which a move with some
//! number went to some class of squares.

use ggzbot_ai::model::Model;
use ggzbot_core::{BotRng, Seat};
use serde::{Deserialize, Serialize};

use crate::{Position, SEATS, Square};

pub(crate) const MOVES: usize = 60;
/// A square of each class, in the paper's order. The others are its images.
pub(crate) const CLASSES: [&str; 9] = ["a1", "b1", "c1", "d1", "b2", "c2", "d2", "c3", "d3"];

/// A rate of 1.
pub(crate) const RATE_SCALE: i32 = 1000;

/// The four squares in the middle are only empty in a position that was set up. They count as d3.
fn class(square: Square) -> usize {
    const BY_DISTANCES: [[usize; 4]; 4] = [[0, 1, 2, 3], [1, 4, 5, 6], [2, 5, 7, 8], [3, 6, 8, 8]];
    let to_border = |place: usize| place.min(7 - place);
    BY_DISTANCES[to_border(square.index() / 8)][to_border(square.index() % 8)]
}

/// From 0, and without passes.
fn move_number(position: &Position) -> usize {
    MOVES.saturating_sub(position.board().empties().count_ones() as usize).min(MOVES - 1)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub games: u32,
    /// By seat.
    pub wins: [u32; SEATS],
}

/// By move number, class, and the seat that moved, which after a pass is not the usual one.
#[derive(Serialize, Deserialize)]
pub(crate) struct WinRates(Vec<[[Cell; SEATS]; CLASSES.len()]>);

impl Model for WinRates {
    const KIND: &'static str = "othello/stored";

    fn is_sound(&self) -> bool {
        let is_sound = |cell: &Cell| {
            cell.games <= u32::MAX / 2
                && cell.wins.iter().map(|&wins| u64::from(wins)).sum::<u64>() <= cell.games.into()
        };
        self.0.len() == MOVES && self.0.iter().flatten().flatten().all(is_sound)
    }
}

impl WinRates {
    pub(crate) fn new() -> Self {
        Self(vec![Default::default(); MOVES])
    }

    pub(crate) fn record(&mut self, position: &Position, square: Square, winner: Option<Seat>) {
        let cell = &mut self.0[move_number(position)][class(square)][position.turn().index()];
        cell.games += 1;
        winner.into_iter().for_each(|seat| cell.wins[seat.index()] += 1);
    }

    /// The games in which either side made such a move.
    pub(crate) fn cell(&self, number: usize, class: usize) -> Cell {
        let [black, white] = self.0[number][class];
        let wins = [0, 1].map(|seat| black.wins[seat] + white.wins[seat]);
        Cell { games: black.games + white.games, wins }
    }

    /// How often those who made such a move won, and how often they lost.
    #[inline(always)]
    pub(crate) fn rates(&self, position: &Position, square: Square) -> [i32; 2] {
        let [black, white] = self.0[move_number(position)][class(square)];
        let games = f64::from((black.games + white.games).max(1));
        let rate = |count: u32| (f64::from(RATE_SCALE) * f64::from(count) / games) as i32;
        [rate(black.wins[0] + white.wins[1]), rate(black.wins[1] + white.wins[0])]
    }

    /// One of the moves, each with a chance in proportion to its win rate.
    #[inline(always)]
    pub(crate) fn draw(&self, position: &Position, moves: u64, rng: &mut BotRng) -> Option<Square> {
        // A move that the table has never seen keeps a small chance.
        let weight = |square| self.rates(position, square)[0].max(1);
        let mut rest = rng.below(Square::each(moves).map(weight).sum::<i32>() as usize) as i32;
        Square::each(moves).find(|&square| {
            rest -= weight(square);
            rest < 0
        })
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::symmetry::Symmetry;

    #[test]
    fn a_class_is_a_square_and_its_images() {
        for (number, name) in CLASSES.into_iter().enumerate() {
            let index = name.parse::<Square>().unwrap().index() as u8;
            let image = |symmetry: Symmetry| Square::new(symmetry.of_index(index).into()).unwrap();
            assert!(Symmetry::all().all(|symmetry| class(image(symmetry)) == number), "{name}");
        }
    }

    #[test]
    fn moves_are_drawn_by_the_win_rates_of_whoever_made_them() {
        let (mut win_rates, white_to_move) = (WinRates::new(), Position::START.passed());
        let [corner, edge]: [Square; 2] = ["h8", "d1"].map(|name| name.parse().unwrap());
        for game in 0..10 {
            win_rates.record(&Position::START, corner, (game < 6).then_some(Seat::FIRST));
            win_rates.record(&white_to_move, edge, Seat::new(usize::from(game < 2), SEATS));
        }
        assert_eq!(win_rates.rates(&Position::START, edge), [200, 800]);
        let (moves, mut rng) = (corner.bit() | edge.bit(), BotRng::seeded(1));
        let draws = (0..4000).map(|_| win_rates.draw(&Position::START, moves, &mut rng));
        assert!((2900..3100).contains(&draws.filter(|&drawn| drawn == Some(corner)).count()));
    }
}
