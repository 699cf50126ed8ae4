//! Who wins a deal, and for how many game points.

use std::fmt;

use ggzbot_core::{Seat, SeatSet};
use ggzbot_formats::text::join;
use serde::Serialize;

use crate::contract::{OPENING, SCHWARZ};
use crate::public_state::{EVERYONE, PublicState, Seats, bit};
use crate::{ALL_EYES, Party, SEATS};

/// The eyes that no 90, no 60 and no 30 deny.
const DENIED: [u8; 3] = [90, 60, 30];
const HALF: u8 = ALL_EYES / 2;

/// What the parties have said and taken at the end. Each pair is Re's and Kontra's.
#[derive(Clone, Copy)]
pub(super) struct PlayResult {
    pub eyes: [u8; 2],
    pub has_trick: [bool; 2],
    pub levels: [u8; 2],
}

impl PlayResult {
    /// Whether a party escaped the denial of this level.
    #[inline]
    fn escapes(&self, party: usize, level: u8) -> bool {
        match level {
            SCHWARZ => self.has_trick[party],
            _ => self.eyes[party] >= DENIED[usize::from(level - 2) % DENIED.len()],
        }
    }

    #[inline]
    fn has_won(&self, party: Party) -> bool {
        let (own, other) = (party as usize, party.other() as usize);
        if self.levels[own] > OPENING {
            !self.escapes(other, self.levels[own])
        } else if self.levels[other] > OPENING {
            self.escapes(own, self.levels[other])
        } else {
            let wins_a_tie = Party::of(self.levels == [0, OPENING]);
            self.eyes[own] > HALF || self.eyes[own] == HALF && party == wins_a_tie
        }
    }

    #[inline]
    pub(super) fn winner(&self) -> Option<Party> {
        Party::BOTH.into_iter().find(|&party| self.has_won(party))
    }

    /// For holding the others down, and for taking 30 eyes more than they denied.
    #[inline]
    fn margins(&self, party: Party) -> i32 {
        let (own, other) = (party as usize, party.other() as usize);
        let step = |level: u8| {
            let is_refuted = level <= self.levels[other] && self.eyes[own] >= 180 - 30 * level;
            i32::from(!self.escapes(other, level)) + i32::from(is_refuted)
        };
        (OPENING + 1..SCHWARZ + 1).map(step).sum()
    }

    #[inline]
    pub(super) fn game_points(&self, winner: Option<Party>) -> [i32; 2] {
        // Re and Kontra count 2, and each denial 1.
        let stakes = self.levels.map(|level| i32::from(level + u8::from(level > 0)));
        let of = |party| match winner {
            None => self.margins(party),
            Some(winner) if winner == party => 1 + stakes[0] + stakes[1] + self.margins(party),
            Some(_) => 0,
        };
        [of(Party::Re), of(Party::Kontra)]
    }
}

/// The result of a finished deal, for quick code.
#[derive(Clone, Copy)]
pub(super) struct Score {
    re: Seats,
    eyes: [u8; 2],
    winner: Option<Party>,
    game_points: [i32; 2],
    extra_points: [i32; 2],
}

impl Score {
    pub(super) fn new(public: &PublicState, re: Seats) -> Self {
        let (sides, re_eyes) = ([re, EVERYONE ^ re], public.eyes_of(re));
        let eyes = [re_eyes, ALL_EYES - re_eyes];
        let has_trick = sides.map(|side| public.takers & side != 0);
        let result = PlayResult { eyes, has_trick, levels: public.levels };
        let winner = result.winner();
        let extras = |party: Party| {
            let side = sides[party as usize];
            let trick_bonuses = Seat::all(SEATS)
                .map(|seat| u8::from(side & bit(seat) != 0) * public.trick_bonuses[seat]);
            let is_caught = |(owner, taker): (Seats, Seats)| owner & side == 0 && taker & side != 0;
            let foxes = u8::from(is_caught(public.foxes[0])) + u8::from(is_caught(public.foxes[1]));
            let beats_re = party == Party::Kontra && winner == Some(party);
            i32::from(trick_bonuses.sum::<u8>() + foxes + u8::from(beats_re))
        };
        let extra_points =
            if re.count_ones() == 2 { [extras(Party::Re), extras(Party::Kontra)] } else { [0; 2] };
        Self { re, eyes, winner, game_points: result.game_points(winner), extra_points }
    }

    #[inline]
    fn party(&self, seat: Seat) -> Party {
        Party::of(self.re & bit(seat) != 0)
    }

    /// A party's points less the other's.
    #[inline]
    pub(super) fn lead(&self, party: Party) -> i32 {
        let total =
            |party: Party| self.game_points[party as usize] + self.extra_points[party as usize];
        total(party) - total(party.other())
    }

    /// How many times a seat gets its party's lead.
    #[inline]
    pub(super) fn stake(&self, seat: Seat) -> i32 {
        if self.re == bit(seat) { 3 } else { 1 }
    }

    #[inline]
    pub(super) fn points(&self, seat: Seat) -> i32 {
        self.stake(seat) * self.lead(self.party(seat))
    }

    /// The eyes of a seat's party.
    #[inline]
    pub(super) fn eyes(&self, seat: Seat) -> u8 {
        self.eyes[self.party(seat) as usize]
    }

    pub(super) fn settlement(&self) -> Settlement {
        Settlement {
            re_seats: Seat::all(SEATS).filter(|&seat| self.party(seat) == Party::Re).collect(),
            re_eyes: self.eyes[Party::Re as usize],
            winner: self.winner,
            game_points: self.game_points,
            extra_points: self.extra_points,
            points: std::array::from_fn(|index| self.points(Seat::FIRST.after(index, SEATS))),
        }
    }
}

/// How a deal ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Settlement {
    /// The Re party.
    pub re_seats: SeatSet,
    /// Its card points.
    pub re_eyes: u8,
    /// None if both parties denied and both failed.
    pub winner: Option<Party>,
    /// What Re and Kontra get for the result and the announcements.
    pub game_points: [i32; 2],
    /// What they get for foxes, Karlchen, tricks of 40 eyes, and beating Re.
    pub extra_points: [i32; 2],
    /// Of each seat. They sum to 0.
    pub points: [i32; SEATS],
}

impl Settlement {
    /// The party that a seat was in.
    pub fn party(&self, seat: Seat) -> Party {
        Party::of(self.re_seats.contains(seat))
    }
}

impl fmt::Display for Settlement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seats = if self.re_seats.iter().count() == 1 { "seat" } else { "seats" };
        let winner = self.winner.map_or("Nobody".to_owned(), |party| party.to_string());
        let (re, eyes) = (join(self.re_seats.iter(), " and "), self.re_eyes);
        writeln!(f, "Re is {seats} {re}, with {eyes} eyes. {winner} wins.")?;
        let [game, extra] = [self.game_points, self.extra_points].map(|pair| join(pair, " to "));
        let points = join(self.points.map(|points| format!("{points:+}")), " ");
        write!(f, "Re against Kontra: game points {game}, extra points {extra}. ")?;
        write!(f, "The seats get {points}.")
    }
}
