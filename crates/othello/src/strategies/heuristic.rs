//! The three heuristics of Müller and Zepnik (2019).

use std::sync::Arc;

use ggzbot_core::{Options, SpecError};

use crate::board::{C_SQUARES, CORNERS, X_SQUARES};
use crate::models::{WIN_RATES, WinRates};
use crate::{Position, Square};

/// The option that names a table of win rates.
pub(super) const TABLE: &str = "stored";

/// Classes of squares with their weights.
type Weights = &'static [(u64, i32)];

/// From the best squares to the worst.
pub(super) const COWTHELLO: Weights = &[
    (CORNERS, 100),
    (0x0000_2400_0024_0000, 50),
    (0x2400_8100_0081_0024, 25),
    (0x1800_0081_8100_0018, 10),
    (0x0000_1824_2418_0000, 5),
    (0x003c_425a_5a42_3c00, 1),
    (C_SQUARES, -25),
    (X_SQUARES, -50),
];

/// From c3 to f6, as the paper's section 4.2.3 takes the centre.
const CENTRE: u64 = 0x0000_3c3c_3c3c_0000;

const NIJSSEN: Weights = &[
    (CORNERS, 5),
    (CENTRE, 2),
    (!(CORNERS | CENTRE | C_SQUARES | X_SQUARES), 1),
    (C_SQUARES, -1),
    (X_SQUARES, -2),
];

#[derive(Clone)]
pub(super) enum Heuristic {
    Squares(Weights),
    WinRates(Arc<WinRates>),
}

impl Heuristic {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        let names = [("nijssen", Some(NIJSSEN)), ("cowthello", Some(COWTHELLO)), ("stored", None)];
        let win_rates = WIN_RATES.unless(options, TABLE)?;
        Ok(options.word("heuristic", &names)?.map_or(Self::WinRates(win_rates), Self::Squares))
    }

    /// The value for the side to move, which has these `moves`.
    #[inline]
    pub(super) fn value(&self, position: &Position, moves: u64) -> i32 {
        match self {
            Self::Squares(weights) => {
                weights.iter().map(|&(class, weight)| weight * position.board().lead(class)).sum()
            }
            // Wins less losses, where the paper has wins alone: a search negates its values.
            Self::WinRates(win_rates) => {
                let rates = Square::each(moves).map(|square| win_rates.rates(position, square));
                rates.map(|[wins, losses]| wins - losses).max().unwrap_or(0)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_square_has_one_weight() {
        for weights in [COWTHELLO, NIJSSEN] {
            assert_eq!(weights.iter().fold(0, |all, (class, _)| all | class), !0);
            assert_eq!(weights.iter().map(|(class, _)| class.count_ones()).sum::<u32>(), 64);
        }
    }
}
