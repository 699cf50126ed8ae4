//! Exact play with all hands open.

mod eyes;
mod ordering;
mod points;
mod transposition;

pub(super) use eyes::EyesSolver;
pub(super) use points::solve_points;

#[cfg(test)]
mod tests;
