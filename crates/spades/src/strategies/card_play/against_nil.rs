//! The two roles of a nil bidder's opponents: sitting behind it, and before it.

use ggzbot_core::Seat;
use ggzbot_core::cards::partner;

use super::{Choice, Contest, Situation, because, middle, rank_of};
use crate::SEATS;
use crate::table::TRUMPS;

impl Situation<'_> {
    pub(super) fn attack_nil(&mut self, nil: Seat) -> Choice {
        match self.contest() {
            None => self.lead_at_nil(nil),
            Some(contest) if self.table.trick().card(nil).is_none() => {
                self.play_before_nil(contest)
            }
            Some(contest) => self.play_behind_nil(contest, nil),
        }
    }

    fn lead_at_nil(&mut self, nil: Seat) -> Choice {
        let cards = self.best_suit_or_trumps(|situation, suit, _| {
            let uncovered = situation.table.is_void(partner(nil), suit);
            let outstanding = situation.unseen.of(suit).len() as i32;
            if situation.table.is_void(nil, suit) || outstanding == 0 {
                -1
            } else {
                20 * i32::from(uncovered) + outstanding
            }
        });
        if nil == self.me.after(1, SEATS) {
            because(cards.lowest(), "lead low in a suit that the nil bidder must follow")
        } else {
            because(middle(cards), "lead a suit that the nil bidder must follow")
        }
    }

    fn play_before_nil(&mut self, contest: Contest) -> Choice {
        if !self.can_follow(contest) {
            self.discard()
        } else if contest.is_ruffed() {
            because(self.legal.highest(), "shed a high card under the ruff")
        } else {
            let distance = |&card: &_| (rank_of(card) - rank_of(contest.top)).abs();
            because(self.legal.iter().min_by_key(distance), "leave the nil bidder little room")
        }
    }

    fn play_behind_nil(&mut self, contest: Contest, nil: Seat) -> Choice {
        let nil_is_winning = contest.winner == nil;
        if self.can_follow(contest) {
            let under = self.legal.below(contest.top).highest().filter(|_| nil_is_winning);
            because(under, "stay under the nil bidder")
                .or_else(|| because(self.legal.highest(), "get rid of a high card"))
        } else if nil_is_winning {
            self.discard_for_nil(contest)
        } else {
            because((self.legal & TRUMPS).highest(), "ruff high, since the nil bidder is safe")
                .or_else(|| self.discard())
        }
    }
}
