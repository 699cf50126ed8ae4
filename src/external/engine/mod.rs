//! Our Othello strategies in other programs. `protocols/engines.md` describes both protocols.

mod clock;
mod gtp;
mod line_protocol;
mod nboard;
mod position_strategy;

pub(crate) use gtp::Gtp;
pub(crate) use line_protocol::LineProtocol;
pub(crate) use nboard::NBoard;
pub(crate) use position_strategy::PositionStrategy;
use position_strategy::{Choice, name};
