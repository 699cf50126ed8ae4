//! Whether a room can take another table.
//!
//! ggzd loses one of its table slots, for all rooms and until its restart, with each launch that it
//! refuses as `room full`. It does not say how many tables a room holds. So all bots heed the first
//! refusal, and launch again only once the room has fewer tables than it had then.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

/// A refusal may have been for the whole server's limit, so the room is tried again after this
/// time, which doubles.
const FIRST_PAUSE: Duration = Duration::from_secs(24 * 3600);
/// A room without tables is not full, and a refusal there costs no slot.
const EMPTY_ROOM_PAUSE: Duration = Duration::from_secs(600);

struct Refusal {
    tables: usize,
    time: Instant,
    pause: Duration,
}

#[derive(Default)]
pub(super) struct RoomLimits(BTreeMap<String, Refusal>);

impl RoomLimits {
    pub(super) fn allows(&mut self, room: &str, tables: usize) -> bool {
        let Some(refusal) = self.0.get_mut(room) else { return true };
        // The room may show that it holds more. ggzd announces its last table, but never lists it.
        refusal.tables = refusal.tables.max(tables.saturating_sub(1));
        tables < refusal.tables || refusal.time.elapsed() >= refusal.pause
    }

    pub(super) fn note_refusal(&mut self, room: &str, tables: usize) {
        let earlier = self.0.get(room).map_or(Duration::ZERO, |refusal| refusal.pause);
        let pause = match tables {
            0 => EMPTY_ROOM_PAUSE,
            _ => FIRST_PAUSE.max(earlier.saturating_mul(2)),
        };
        self.0.insert(room.to_owned(), Refusal { tables, time: Instant::now(), pause });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_room_that_stays_full_costs_nine_slots_in_a_year() {
        let (mut limits, mut refusals) = (RoomLimits::default(), 0);
        for _hour in 0..365 * 24 {
            if limits.allows("Reversi", 45) {
                limits.note_refusal("Reversi", 45);
                refusals += 1;
            }
            tokio::time::advance(Duration::from_secs(3600)).await;
        }
        assert_eq!(refusals, 9);
        assert!(!limits.allows("Reversi", 46) && !limits.allows("Reversi", 45));
        assert!(limits.allows("Reversi", 44) && limits.allows("Spades", 45));
    }
}
