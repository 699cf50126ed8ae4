//! Who may take a seat during a game.
//!
//! Whoever takes a seat is told its cards. So a player has one seat in a game, and a seat that was
//! left is kept for its player for a while.

use std::time::Duration;

use ggzbot_core::Seat;
use ggzbot_ggz::control::Occupant;
use tokio::time::Instant;

const KEEP_TIME: Duration = Duration::from_secs(120);
/// No further player may enter a game that has had this many.
const MOST_HOLDERS: usize = 256;

struct Holder {
    name: String,
    seat: Seat,
    /// `None` while the player sits there.
    kept_until: Option<Instant>,
}

/// The players of the running game, present or not. Between games, those who are seated.
#[derive(Default)]
pub(super) struct SeatHolders {
    holders: Vec<Holder>,
    is_playing: bool,
}

impl SeatHolders {
    /// The seat that is this player's.
    pub(super) fn seat_of(&self, name: &str) -> Option<Seat> {
        Some(self.holders.iter().find(|holder| holder.name.eq_ignore_ascii_case(name))?.seat)
    }

    /// A player's own seat comes back from a bot that stands in.
    pub(super) fn admits(&self, name: &str, seat: Seat, occupant: &Occupant) -> bool {
        let now = Instant::now();
        let keeps =
            |holder: &Holder| holder.seat == seat && holder.kept_until.is_none_or(|end| now < end);
        match self.seat_of(name) {
            _ if occupant.player().is_some_and(|other| !other.eq_ignore_ascii_case(name)) => false,
            Some(own) if own == seat => true,
            _ if !self.is_playing => true,
            Some(_) => false,
            None if occupant.is_bot() || self.holders.len() >= MOST_HOLDERS => false,
            None => occupant.is_reserved_for(name) || !self.holders.iter().any(keeps),
        }
    }

    pub(super) fn came(&mut self, name: &str, seat: Seat) {
        self.holders.retain(|holder| !holder.name.eq_ignore_ascii_case(name));
        self.holders.push(Holder { name: name.to_owned(), seat, kept_until: None });
    }

    /// The seat of a player whom the table's owner has removed is not kept.
    pub(super) fn went(&mut self, seat: Seat, is_kept: bool) {
        let sits_there = |holder: &Holder| holder.seat == seat && holder.kept_until.is_none();
        if !self.is_playing {
            return self.holders.retain(|holder| !sits_there(holder));
        }
        let end = Instant::now() + if is_kept { KEEP_TIME } else { Duration::ZERO };
        for holder in self.holders.iter_mut().filter(|holder| sits_there(holder)) {
            holder.kept_until = Some(end);
        }
    }

    /// Between games an absent player keeps only a seat in which a bot stands in.
    pub(super) fn note_play(&mut self, is_playing: bool, seats: &[Occupant]) {
        self.is_playing = is_playing;
        let has_stand_in =
            |holder: &Holder| seats.get(holder.seat.index()).is_some_and(Occupant::is_bot);
        self.holders
            .retain(|holder| is_playing || holder.kept_until.is_none() || has_stand_in(holder));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_seat_is_kept_for_its_player_who_never_gets_another() {
        let [first, second] = [0, 1].map(|index| Seat::new(index, 2).unwrap());
        let (open, bot) = (Occupant::Open, Occupant::Bot(String::new()));
        let mut holders = SeatHolders::default();
        holders.came("ann", first);
        assert!(holders.admits("ann", second, &open));
        holders.came("bob", second);
        holders.note_play(true, &[]);
        assert!(!holders.admits("sam", first, &Occupant::Player("ann".into())));
        [first, second].into_iter().for_each(|seat| holders.went(seat, true));
        assert!(holders.admits("ANN", first, &open) && holders.admits("ann", first, &bot));
        assert!(!holders.admits("sam", first, &open));
        tokio::time::advance(KEEP_TIME).await;
        assert!(holders.admits("sam", first, &open) && !holders.admits("sam", first, &bot));
        assert!(!holders.admits("ann", second, &open));
        holders.note_play(false, &[bot, open.clone()]);
        assert_eq!((holders.seat_of("ann"), holders.seat_of("bob")), (Some(first), None));
        assert!(holders.admits("ann", second, &open));
    }
}
