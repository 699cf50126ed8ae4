//! What `review` and `analyse` need of a game and of a strategy.

mod position_text;
mod script;
mod terms;
mod walk;

pub use position_text::{Field, Move, PositionError, PositionText, Vocabulary};
pub use script::{Script, write_field, write_hands, write_tricks};
pub use terms::{Analysis, Moment, OpenValues, Patience, PublicChoice, Reading, Solve};
pub use walk::{Choice, Step, Told, Walk};

pub use crate::appraisal::{Appraisal, Appraiser, Measured, Query};
