//! The tournament round: 24 deals, in which each seat must play one solo.

use ggzbot_core::{BySeat, Outcome, Seat, SeatSet, Verdict};

use crate::public_state::later;
use crate::{Rules, SEATS, Standing, Table};

/// The deals of a tournament round, compulsory solos included.
pub const ROUND_DEALS: u8 = 24;

impl Table {
    /// Each seat's game points so far, with this deal's once it is over.
    pub fn totals(&self) -> BySeat<i32, SEATS> {
        let own = self.settlement().map_or([0; SEATS], |settlement| settlement.points);
        BySeat::from_fn(|seat| self.standing().points[seat].saturating_add(own[seat.index()]))
    }

    /// The deals that follow this one.
    pub fn deals_to_come(&self) -> u8 {
        if self.rules().tournament {
            (ROUND_DEALS - 1).saturating_sub(self.standing().deals)
        } else {
            0
        }
    }

    /// The deal after this one, once this one is over.
    pub(super) fn next_deal(&self) -> Option<Self> {
        self.settlement().filter(|_| self.deals_to_come() > 0)?;
        let rules = *self.rules();
        let is_paid =
            |&seat: &Seat| self.contract().is_some_and(|game| rules.is_compulsory(seat, game));
        let payer = self.declarer().filter(is_paid);
        let owes_solo: SeatSet =
            rules.owes_solo.iter().filter(|&seat| Some(seat) != payer).collect();
        // After a compulsory solo the same seat deals again, unless the solo was forced.
        let first = later(rules.first, u8::from(payer.is_none() || rules.forced_solo));
        let forced_solo = owes_solo.iter().count() >= self.deals_to_come().into();
        let standing = Standing { deals: self.standing().deals + 1, points: self.totals() };
        Some(Self::at(Rules { first, owes_solo, forced_solo, ..rules }, standing))
    }

    /// `None` until the last deal is over. A round is won by those who have the most points.
    pub(super) fn outcome(&self) -> Option<Outcome> {
        let (settlement, totals) =
            (self.settlement().filter(|_| self.deals_to_come() == 0)?, self.totals());
        let most = totals.0.into_iter().max().unwrap_or(0);
        Some(Outcome::new(SEATS, |seat| {
            let wins = match self.rules().tournament {
                true => (most > 0).then_some(totals[seat] == most),
                false => settlement.winner.map(|party| party == settlement.party(seat)),
            };
            (
                totals[seat],
                wins.map_or(Verdict::Draw, |wins| if wins { Verdict::Win } else { Verdict::Loss }),
            )
        }))
    }
}
