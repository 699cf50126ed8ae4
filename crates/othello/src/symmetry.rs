//! The eight ways to turn and mirror the board.

use crate::{Board, Square};

/// Its three bits mirror the columns, mirror the rows, and then swap rows with columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Symmetry(pub u8);

impl Symmetry {
    pub(super) const COUNT: u8 = 8;

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    /// Where the square with this number goes.
    pub(super) const fn of_index(self, index: u8) -> u8 {
        let column = (index % 8) ^ (7 * (self.0 & 1));
        let row = (index / 8) ^ (7 * (self.0 >> 1 & 1));
        if self.0 & 4 == 0 { 8 * row + column } else { 8 * column + row }
    }

    pub(super) fn of_board(self, board: Board) -> Board {
        let turn =
            |bits| Square::each(bits).fold(0, |all, at| all | 1 << self.of_index(at.index() as u8));
        Board { own: turn(board.own), other: turn(board.other) }
    }
}

/// The same for all boards that differ only by a symmetry: the discs of the least of them.
pub(super) type Key = (u64, u64);

pub(super) fn key(board: Board) -> Key {
    let images = Symmetry::all().map(|symmetry| symmetry.of_board(board));
    images.map(|image| (image.own, image.other)).min().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use ggzbot_core::BotRng;

    use super::*;

    #[test]
    fn the_eight_images_differ_and_are_the_same_game() {
        let board = Board::random(40, &mut BotRng::seeded(1));
        let images: Vec<_> = Symmetry::all().map(|symmetry| symmetry.of_board(board)).collect();
        for (place, &image) in images.iter().enumerate() {
            assert!(!images[..place].contains(&image));
            assert_eq!((key(image), image.perft(4)), (key(board), board.perft(4)));
        }
    }
}
