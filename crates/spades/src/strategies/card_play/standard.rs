//! The standard role: take tricks.

use ggzbot_core::cards::partner;

use super::{Choice, Contest, Situation, because, is_hopeless, middle};
use crate::table::TRUMPS;

impl Situation<'_> {
    pub(super) fn take_tricks(&mut self) -> Choice {
        match self.contest() {
            None => self
                .lead_standing()
                .or_else(|| because(self.partners_void().lowest(), "lead for partner to ruff"))
                .or_else(|| self.discard()),
            Some(contest) if contest.is_last => self.close_trick(contest),
            Some(contest) if self.can_follow(contest) => self.follow_suit(contest),
            Some(contest) => self.ruff_or_discard(contest),
        }
    }

    fn partner_stands(&self, contest: Contest) -> bool {
        contest.winner == partner(self.me) && self.stands(contest.top)
    }

    fn follow_suit(&mut self, contest: Contest) -> Choice {
        let winners = self.winners(contest);
        if self.partner_stands(contest) {
            return because(self.legal.lowest(), "partner has the trick");
        }
        if winners.is_empty() {
            return because(self.legal.lowest(), "the trick cannot be won");
        }
        because(self.standing(winners), "win with a standing card").or_else(|| {
            if is_hopeless(self.legal) {
                because(self.legal.highest(), "force out a high card")
            } else {
                because(self.legal.iter().nth_back(1), "play high but keep the honour")
            }
        })
    }

    fn ruff_or_discard(&mut self, contest: Contest) -> Choice {
        // With at most one card of the suit left, an opponent still to play will ruff.
        let fallen = self.table.played().of(contest.suit).len();
        if self.partner_stands(contest) && fallen <= 11 {
            self.discard()
        } else if TRUMPS.contains(contest.top) {
            because(self.winners(contest).lowest(), "overruff").or_else(|| self.discard())
        } else {
            because(middle(self.legal & TRUMPS), "ruff with a middle trump")
                .or_else(|| self.discard())
        }
    }

    fn close_trick(&mut self, contest: Contest) -> Choice {
        let cheapest =
            self.winners(contest).lowest().filter(|_| contest.winner != partner(self.me));
        because(cheapest, "win as cheaply as possible").or_else(|| {
            if self.can_follow(contest) {
                because(self.legal.lowest(), "follow low")
            } else {
                self.discard()
            }
        })
    }
}
