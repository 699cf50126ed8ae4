//! The order of games that follows from a match's settings.

use ggzbot_core::Seed;

use super::settings::Settings;
use super::shard::Shard;
use crate::matchup::play::ScheduledGame;

/// A round is one set of deals, played by every pair in every seating.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    seed: Seed,
    shard: Shard,
    rounds: u64,
    pub pairs: Vec<[usize; 2]>,
    pub seatings: Vec<Vec<u8>>,
}

impl Schedule {
    /// The settings must have passed [`Settings::check`].
    pub(crate) fn new(settings: &Settings) -> Self {
        let (count, gauntlet) = (settings.strategies.len(), settings.gauntlet);
        let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        let meets = |&[a, b]: &[usize; 2]| gauntlet == 0 || a < gauntlet && gauntlet <= b;
        let pairs: Vec<_> = all.filter(meets).collect();
        let rounds = settings.games.div_ceil((pairs.len() * settings.seatings.len()) as u64);
        let (seed, seatings) = (Seed::new(settings.seed), settings.seatings.clone());
        Self { seed, shard: settings.shard, rounds, pairs, seatings }
    }

    pub(crate) fn round_size(&self) -> u64 {
        (self.pairs.len() * self.seatings.len()) as u64
    }

    pub(crate) fn games_in_all(&self) -> u64 {
        self.rounds * self.round_size()
    }

    pub(crate) fn games_in_shard(&self) -> u64 {
        (self.rounds + self.shard.count - self.shard.number) / self.shard.count * self.round_size()
    }

    /// The shard's game with this index, counted from 0.
    pub(crate) fn scheduled_game(&self, index: u64) -> ScheduledGame<'_> {
        let (size, seatings) = (self.round_size(), self.seatings.len());
        let (round, place) = (index / size * self.shard.count + self.shard.number, index % size);
        let pair = self.pairs[place as usize / seatings];
        let seating = &self.seatings[place as usize % seatings];
        let game = (round - 1) * size + place + 1;
        ScheduledGame { seed: self.seed, game, round, pair, seating }
    }
}
