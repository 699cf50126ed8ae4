//! Which part of a file is followed, and on whose choices advice is given.

use ggzbot_core::{SeatSet, numbered_seat};

use super::error::ReplayError;
use super::receiver::Receiver;
use crate::catalog::Catalog;

/// What to follow in a file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Selection<'a> {
    /// A capture's connection, or else a seat.
    pub viewpoint: Option<&'a str>,
    /// One game, by its number.
    pub game: Option<u64>,
    /// A strategy that gives its opinion on each choice.
    pub adviser: Option<&'a str>,
    /// Whether to print every message of a capture.
    pub trace: bool,
}

pub(super) fn advised_seats(viewpoint: Option<&str>, seats: usize) -> Result<SeatSet, ReplayError> {
    let Some(text) = viewpoint else { return Ok(SeatSet::all(seats)) };
    let seat = numbered_seat(text, seats).map(SeatSet::only);
    seat.map_err(|problem| ReplayError::NotThere(format!("--viewpoint: {problem}")))
}

/// The following of one file.
pub(crate) struct Replay<'a, 'r> {
    pub catalog: &'a Catalog,
    pub selection: Selection<'a>,
    pub receiver: &'r mut dyn Receiver<'a>,
}
