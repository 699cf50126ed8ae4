//! Charts as SVG: the frame that all share, and the curves of a training run.

pub(crate) mod curves;
pub(crate) mod frame;
