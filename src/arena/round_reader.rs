//! Reads a match file a round at a time.

use super::pool::{Round, renumbered};
use super::summary::Summary;
use crate::match_file::{ReadError, Reader};
use crate::matchup::record::GameRecord;

pub(super) struct RoundReader {
    reader: Reader,
    /// The places of its players in the pool.
    places: Vec<usize>,
    /// Kept for a sequential test, which may have ended the match early.
    tested: Option<Summary>,
}

impl RoundReader {
    pub(super) fn new(reader: Reader, places: Vec<usize>) -> Self {
        let tested = reader.settings.sprt.map(|_| Summary::new(reader.settings.clone()));
        Self { reader, places, tested }
    }

    /// The next whole round, with its number.
    pub(super) fn next(&mut self) -> Result<Option<(u64, Round)>, ReadError> {
        let (schedule, mut round) = (&self.reader.schedule, Round::new());
        let (number, size) =
            (schedule.scheduled_game(self.reader.count).round, schedule.seatings.len());
        for index in 0..schedule.pairs.len() {
            let mut games = Vec::with_capacity(size);
            while games.len() < size {
                let Some(record) = self.reader.next()? else { return Ok(None) };
                let record = GameRecord { actions: Vec::new(), ..record };
                self.tested.iter_mut().for_each(|summary| summary.add(record.clone()));
                games.push(record);
            }
            round.extend([renumbered(self.reader.schedule.pairs[index], games, &self.places)]);
        }
        Ok(Some((number, round)))
    }

    /// How many games it has had, unless a sequential test has found them enough.
    pub(super) fn count_unless_settled(&self) -> Option<u64> {
        Some(self.reader.count).filter(|_| !self.tested.as_ref().is_some_and(Summary::is_settled))
    }
}
