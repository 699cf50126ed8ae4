//! Moves and flips on bitboards.

use crate::Square;

pub(super) const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The squares diagonally next to a corner, and those next to one on an edge.
pub(super) const X_SQUARES: u64 = 0x0042_0000_0000_4200;
pub(super) const C_SQUARES: u64 = 0x4281_0000_0000_8142;

/// Discs that can be flipped along a row or diagonal. Leaving out the outer columns also stops a
/// shift from wrapping into the next row.
pub(super) const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// For each square, the squares that lie beyond it in the four directions of rising numbers.
pub(super) const RAYS: [[u64; 4]; 64] = {
    let steps: [(i32, i32); 4] = [(1, 0), (-1, 1), (0, 1), (1, 1)];
    let mut rays = [[0; 4]; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, (right, down)) = (index / 4, steps[index % 4]);
        let (mut column, mut row) = (square as i32 % 8 + right, square as i32 / 8 + down);
        while column >= 0 && column < 8 && row < 8 {
            rays[square][index % 4] |= 1 << (row * 8 + column);
            (column, row) = (column + right, row + down);
        }
        index += 1;
    }
    rays
};

/// The same in the directions of falling numbers: the board turned half round.
pub(super) const BACK_RAYS: [[u64; 4]; 64] = {
    let mut rays = [[0; 4]; 64];
    let mut index = 0;
    while index < 64 * 4 {
        rays[index / 4][index % 4] = RAYS[63 - index / 4][index % 4].reverse_bits();
        index += 1;
    }
    rays
};

/// The discs, as the side to move sees them. Bit n is the square with number n.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) own: u64,
    pub(super) other: u64,
}

impl Board {
    /// The opening position, with black to move.
    pub const START: Self = Self { own: 1 << 28 | 1 << 35, other: 1 << 27 | 1 << 36 };

    /// The squares where the side to move may play.
    #[inline]
    pub fn moves(self) -> impl Iterator<Item = Square> {
        Square::each(self.move_bits())
    }

    /// The board after a move, as the other side sees it; `None` if the move is not legal.
    #[inline]
    pub fn play(self, square: Square) -> Option<Self> {
        let flips = self.flips(square);
        let is_empty = (self.own | self.other) & square.bit() == 0;
        (is_empty && flips != 0).then(|| self.with_flips(square, flips))
    }

    /// The board as the other side sees it.
    #[inline]
    #[must_use]
    pub fn pass(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    /// The empty squares, as a bitboard.
    #[inline(always)]
    pub fn empties(self) -> u64 {
        !(self.own | self.other)
    }

    /// The lead in discs if the game ended here, with the empty squares given to the winner.
    #[inline(always)]
    pub fn score(self) -> i32 {
        let lead = self.lead(!0);
        lead + lead.signum() * self.empties().count_ones() as i32
    }

    /// The lead in discs on some squares.
    #[inline(always)]
    pub(super) fn lead(self, squares: u64) -> i32 {
        (self.own & squares).count_ones() as i32 - (self.other & squares).count_ones() as i32
    }

    /// [`Board::play`] for a move that is known to be legal.
    #[inline]
    pub(super) fn after(self, square: Square) -> Self {
        self.with_flips(square, self.flips(square))
    }

    #[inline(always)]
    pub(super) fn with_flips(self, square: Square, flips: u64) -> Self {
        Self { own: self.other ^ flips, other: self.own | flips | square.bit() }
    }

    #[inline]
    pub(super) fn move_bits(self) -> u64 {
        let along = |step: u32, run: u64| {
            let (mut up, mut down) = (run & self.own << step, run & self.own >> step);
            up |= run & up << step;
            down |= run & down >> step;
            // Runs of up to six discs grow two at a time through neighbouring pairs.
            let pairs = run & run << step;
            for _ in 0..2 {
                up |= pairs & up << (2 * step);
                down |= pairs >> step & down >> (2 * step);
            }
            up << step | down >> step
        };
        let inner = self.other & INNER_COLUMNS;
        let ends = along(1, inner) | along(7, inner) | along(9, inner) | along(8, self.other);
        ends & !(self.own | self.other)
    }

    /// On each ray, the run of opposing discs flips if the first square after it is ours.
    #[inline]
    pub(super) fn flips(self, square: Square) -> u64 {
        let mut flips = 0;
        for ray in RAYS[square.index()] {
            let stops = ray & !self.other;
            let anchor = stops & stops.wrapping_neg() & self.own;
            flips |= ray & anchor.saturating_sub(1);
        }
        for ray in BACK_RAYS[square.index()] {
            let stops = ray & !self.other;
            let anchor = 1 << (stops | 1).ilog2() & stops & self.own;
            flips |= ray & (anchor << 1).wrapping_neg();
        }
        flips
    }
}

#[cfg(test)]
impl Board {
    /// A board of random play with so many empty squares, on which the side to move can move.
    pub(super) fn random(empties: u32, rng: &mut ggzbot_core::BotRng) -> Self {
        let mut board = Self::START;
        while board.empties().count_ones() > empties || board.move_bits() == 0 {
            board = match rng.pick(&board.moves().collect::<Vec<_>>()) {
                Some(&square) => board.after(square),
                None if board.pass().move_bits() == 0 => Self::START,
                None => board.pass(),
            };
        }
        board
    }
}

#[cfg(test)]
mod tests {
    use ggzbot_core::BotRng;

    use super::*;

    /// The rule as it is told, one square at a time.
    fn plain_flips(board: Board, square: Square) -> u64 {
        let mut all = 0;
        let steps = (-1..=1).flat_map(|right| (-1..=1).map(move |down| (right, down)));
        for (right, down) in steps.filter(|&step| step != (0, 0)) {
            let (mut column, mut row) = (square.index() as i32 % 8, square.index() as i32 / 8);
            let mut run = 0;
            loop {
                (column, row) = (column + right, row + down);
                let inside = (0..8).contains(&column) && (0..8).contains(&row);
                let bit = if inside { 1 << (row * 8 + column) } else { 0 };
                if board.other & bit == 0 {
                    all |= if board.own & bit == 0 { 0 } else { run };
                    break;
                }
                run |= bit;
            }
        }
        all
    }

    #[test]
    fn bit_tricks_agree_with_the_plain_rule_on_random_boards() {
        let mut rng = BotRng::seeded(1);
        for _ in 0..3000 {
            let other = rng.bits() | rng.bits();
            let board = Board { own: rng.bits() & !other, other };
            for square in Square::each(!(board.own | board.other)) {
                let flips = plain_flips(board, square);
                assert_eq!(board.flips(square), flips, "{board:?} {square}");
                assert_eq!(board.move_bits() & square.bit() != 0, flips != 0, "{board:?} {square}");
            }
        }
    }
}
