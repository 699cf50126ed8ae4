//! The evaluation that a search uses: a net, or linear patterns.

use std::sync::{Arc, OnceLock};

use ggzbot_ai::model::{Either, Model, load_either, unpack};
use ggzbot_core::{Options, SpecError};

use super::net::{Net, NetWeights};
use super::{DISC, Patterns, net_inputs, shapes};
use crate::Board;
use crate::kernel::indices::{Digits, PatternIndices};
use crate::kernel::{Kernel, Portable};

const SHIPPED: &[u8] = include_bytes!("../../models/net.model");

pub(crate) enum Evaluation {
    Net(Net),
    Patterns(Box<Patterns>),
}

impl Evaluation {
    /// The shipped net, which all callers share.
    pub(crate) fn shipped() -> Result<Arc<Self>, SpecError> {
        static NET: OnceLock<Result<Arc<Evaluation>, SpecError>> = OnceLock::new();
        let broken = |error| SpecError(format!("the shipped model {}: {error}", NetWeights::KIND));
        let unpacked = || Ok(Arc::new(Self::Net(Net::new(&unpack(SHIPPED).map_err(broken)?.0))));
        NET.get_or_init(unpacked).clone()
    }

    /// The one in the file that `option` names, or else the shipped one.
    pub(crate) fn read(options: &Options, option: &str) -> Result<Arc<Self>, SpecError> {
        let Some(path) = options.path(option) else { return Self::shipped() };
        Ok(Arc::new(match load_either(path)? {
            Either::First(weights) => Self::Net(Net::new(&weights)),
            Either::Second(patterns) => Self::Patterns(Box::new(patterns)),
        }))
    }

    /// How the indices that it reads are made.
    #[inline(always)]
    pub(crate) fn digits(&self) -> &'static Digits {
        match self {
            Self::Net(_) => &net_inputs::DIGITS,
            Self::Patterns(_) => &shapes::DIGITS,
        }
    }

    /// The expected final lead of the side to move. `moves` are its own and the other side's.
    #[inline(always)]
    pub(crate) fn value(
        &self,
        kernel: impl Kernel,
        board: Board,
        indices: &PatternIndices,
        moves: [u64; 2],
    ) -> i32 {
        match self {
            Self::Net(net) => net.value(kernel, board, indices, moves),
            Self::Patterns(patterns) => {
                patterns.value(board, indices, moves).clamp(-64 * DISC, 64 * DISC)
            }
        }
    }

    /// The same for a board that no search has prepared.
    pub(crate) fn of_board(&self, board: Board) -> i32 {
        let moves = [board.move_bits(), board.pass().move_bits()];
        self.value(Portable, board, &PatternIndices::of(board, self.digits()), moves)
    }
}

#[cfg(test)]
mod tests {
    use ggzbot_core::BotRng;

    use super::*;
    use crate::kernel::units::{HIDDEN, UNITS};
    use crate::models::net::{HEADS, Head};
    use crate::symmetry::Symmetry;

    #[test]
    fn every_image_of_a_board_has_the_same_value() {
        let (net, mut rng) = (Evaluation::shipped().unwrap(), BotRng::seeded(1));
        for board in (1..60).map(|empties| Board::random(empties, &mut rng)) {
            for image in Symmetry::all().map(|symmetry| symmetry.of_board(board)) {
                assert_eq!(net.of_board(image), net.of_board(board));
            }
        }
    }

    #[test]
    fn the_wildest_weights_give_a_value_within_the_scores() {
        let board = Board::random(30, &mut BotRng::seeded(2));
        for (unit, weight) in [(i8::MAX, f32::MAX), (i8::MIN, f32::NAN), (i8::MAX, -1e9)] {
            let head = Head {
                weights: [[weight; HIDDEN]; UNITS],
                biases: [weight; HIDDEN],
                outputs: [weight; HIDDEN],
            };
            let weights =
                NetWeights { rows: vec![[unit; UNITS]; net_inputs::ROWS], heads: [head; HEADS] };
            assert!(Evaluation::Net(Net::new(&weights)).of_board(board).abs() <= 64 * DISC);
        }
    }
}
