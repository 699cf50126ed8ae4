//! Making examples on all threads.

use ggzbot_core::{BotRng, Seed};
use rayon::prelude::*;

/// Calls `make` `count` times, on all threads, and gives what it appended. The result depends on
/// the seed alone, since each batch of calls has its own random stream.
pub fn generate<T: Send>(
    seed: Seed,
    count: u64,
    make: impl Fn(&mut BotRng, &mut Vec<T>) + Sync,
) -> Vec<T> {
    const BATCH: u64 = 32;
    let batch = |number: u64| {
        let (mut rng, mut items) = (BotRng::new(seed.derive("batch", number)), Vec::new());
        (0..BATCH.min(count - number * BATCH)).for_each(|_| make(&mut rng, &mut items));
        items
    };
    let batches: Vec<Vec<T>> = (0..count.div_ceil(BATCH)).into_par_iter().map(batch).collect();
    batches.into_iter().flatten().collect()
}
