//! The roles of a nil bidder and its partner.

use ggzbot_core::cards::{CardSet, partner};

use super::{Choice, Contest, Situation, because, middle, rank_of};
use crate::table::TRUMPS;

impl Situation<'_> {
    /// Own nil, and ducking.
    pub(super) fn avoid_tricks(&mut self) -> Choice {
        let Some(contest) = self.contest() else {
            let cards = self.best_suit_or_trumps(|_, _, cards| -variance(cards));
            return because(middle(cards), "lead from the most even suit");
        };
        if !self.can_follow(contest) {
            self.discard_for_nil(contest)
        } else if contest.is_ruffed() {
            because(self.legal.highest(), "shed a high card under the ruff")
        } else {
            because(self.legal.below(contest.top).highest(), "stay just under the winning card")
                .or_else(|| because(self.legal.lowest(), "overtake as little as possible"))
        }
    }

    pub(super) fn discard_for_nil(&mut self, contest: Contest) -> Choice {
        let under = (self.legal & TRUMPS).below(contest.top).highest();
        because(under, "shed a trump under the ruff").or_else(|| self.shed_danger())
    }

    /// Partner of a nil.
    pub(super) fn cover_nil(&mut self) -> Choice {
        let Some(contest) = self.contest() else { return self.lead_for_nil() };
        let nil = partner(self.me);
        let winners = self.winners(contest);
        let cover = if contest.winner == nil {
            because(winners.lowest(), "overtake the nil bidder")
        } else if self.table.trick().card(nil).is_some() {
            None
        } else if self.can_follow(contest) {
            // The paper is silent on second hand; a high card leaves the nil bidder the most room.
            because(winners.highest(), "play high before the nil bidder")
        } else {
            because(winners.lowest(), "ruff before the nil bidder")
        };
        cover.or_else(|| {
            if self.can_follow(contest) {
                let cheap_win = winners.lowest().filter(|_| contest.is_last);
                because(cheap_win.or(self.legal.lowest()), "keep high cards for covering")
            } else {
                self.shed_danger()
            }
        })
    }

    fn lead_for_nil(&mut self) -> Choice {
        because(self.standing(self.legal & TRUMPS), "draw the nil bidder's trumps")
            .or_else(|| self.lead_standing())
            .or_else(|| because(self.partners_void().lowest(), "let the nil bidder discard"))
            .or_else(|| {
                let cards = self.best_suit_or_trumps(|_, _, cards| spread(cards));
                because(cards.highest(), "lead high from the widest suit")
            })
    }
}

fn spread(cards: CardSet) -> i32 {
    cards.highest().map_or(0, rank_of) - cards.lowest().map_or(0, rank_of)
}

/// The variance of the ranks, in thousandths.
fn variance(cards: CardSet) -> i32 {
    let count = cards.len().max(1) as i32;
    let ranks = cards.iter().map(rank_of);
    let (sum, squares) = ranks.fold((0, 0), |(sum, squares), r| (sum + r, squares + r * r));
    1000 * (count * squares - sum * sum) / (count * count)
}
