//! Exact play with all hands open.

mod eyes;
mod memory;
mod ordering;
mod points;

pub(super) use eyes::EyesSolver;
pub(super) use points::solve_points;

#[cfg(test)]
mod tests;
