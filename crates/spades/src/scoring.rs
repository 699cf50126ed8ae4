//! Points for a hand, and the end of the game.

use ggzbot_core::Outcome;
use ggzbot_core::cards::team;
use serde::{Deserialize, Serialize};

use crate::{Bid, NilTricks, Rules, SEATS};

pub(super) const BAGS_PER_PENALTY: u8 = 10;
pub(super) const BAG_PENALTY: i32 = 100;
pub(super) const FORFEIT: i32 = -200;
/// The highest final score that counts as it is under `variant301`.
pub(super) const BUST: i32 = 301;

/// A team's running total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// Points, penalties included.
    pub points: i32,
    /// Bags that have not been paid for. They are not always the last digit of the points.
    pub bags: u8,
}

/// One team's hand: each partner's bid and tricks.
#[derive(Clone, Copy)]
pub(super) struct TeamHand(pub [(Bid, u8); 2]);

impl TeamHand {
    pub(super) fn contract(self) -> u8 {
        self.0[0].0.tricks() + self.0[1].0.tricks()
    }

    /// The tricks that count toward the contract, and those that do not.
    pub(super) fn split_tricks(self, rules: &Rules) -> (u8, u8) {
        self.0.iter().fold((0, 0), |(counted, apart): (u8, u8), &(bid, tricks)| {
            if bid.is_nil() && rules.nil_tricks_count != NilTricks::Contract {
                (counted, apart.saturating_add(tricks))
            } else {
                (counted.saturating_add(tricks), apart)
            }
        })
    }

    pub(super) fn overtricks(self, rules: &Rules) -> Option<u8> {
        self.split_tricks(rules).0.checked_sub(self.contract())
    }

    pub(super) fn bags(self, rules: &Rules) -> u8 {
        self.overtricks(rules).unwrap_or(0).saturating_add(self.split_tricks(rules).1)
    }

    /// The total after this hand.
    pub(super) fn score(self, rules: &Rules, before: Score) -> Score {
        let stake = 10 * i32::from(self.contract());
        let mut points = self.overtricks(rules).map_or(-stake, |over| stake + i32::from(over));
        if rules.nil_tricks_count == NilTricks::Overtricks {
            points += i32::from(self.split_tricks(rules).1);
        }
        for (bid, tricks) in self.0 {
            points += if tricks == 0 { rules.bonus(bid) } else { -rules.bonus(bid) };
        }
        let bags = before.bags.saturating_add(self.bags(rules));
        points -= BAG_PENALTY * i32::from(bags / BAGS_PER_PENALTY);
        Score { points: before.points.saturating_add(points), bags: bags % BAGS_PER_PENALTY }
    }
}

/// Whether the game ends with these totals after `hands` hands.
pub(super) fn ends_game(rules: &Rules, scores: [Score; 2], hands: u32) -> bool {
    let [first, second] = scores.map(|score| score.points);
    let reached = rules.target_score > 0 && first.max(second) >= rules.target_score.into();
    let forfeited = rules.low_score_loses && first.min(second) <= FORFEIT;
    let out_of_hands = rules.max_hands > 0 && hands >= rules.max_hands.into();
    (first != second && (reached || forfeited)) || out_of_hands
}

pub(super) fn outcome(rules: &Rules, scores: [Score; 2]) -> Outcome {
    let bust = |points: i32| rules.variant301 && points > BUST;
    let worth = scores.map(|Score { points, .. }| if bust(points) { -points } else { points });
    Outcome::new(SEATS, |seat| {
        let us = team(seat);
        (worth[us], worth[us].cmp(&worth[1 - us]).into())
    })
}
