//! Judges the choices of a recorded game, and hides the game's types from those who show them.

mod any_judge;
mod frames;
mod judge;
mod position;
mod verdict;

pub(crate) use any_judge::AnyJudge;
pub(crate) use frames::Frames;
pub(crate) use judge::{Judge, JudgeError, Terms};
pub(crate) use position::{Trial, TypedPosition, Valuation};
pub(crate) use verdict::{Decision, Grade};

#[cfg(test)]
mod tests;
