//! The size and scale of the wide net.

use ggzbot_ai::WideLayout;
use ggzbot_ai::net::Shape;

use super::{PolicyModel, clues};

impl WideLayout for PolicyModel {
    const SHAPE: Shape = Shape { rows: clues::END, heads: 3 };
    const UTILITY_A_LOGIT: f32 = 1.5;
}
