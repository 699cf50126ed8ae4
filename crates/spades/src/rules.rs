//! The table options.

use ggzbot_core::RuleError;
use serde::{Deserialize, Serialize};

use crate::{Bid, TRICKS};

/// The options of a Spades table. The defaults are GGZ's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// Whether a server rates the game. Play is the same.
    pub rated_game: bool,
    /// Whether spectators see only card backs.
    pub blind_spectators: bool,
    /// Whether every seat sees every hand.
    pub open_hands: bool,
    /// What the tricks of a nil bidder count for.
    pub nil_tricks_count: NilTricks,
    /// Whether 0 may be bid.
    pub zero_bids: bool,
    /// Whether a team may bid more than 13.
    pub unmakeable_bids: bool,
    /// The least that a team may bid.
    pub minimum_bid: u8,
    /// Which bids are on offer.
    pub bid_variant: BidVariant,
    /// Whether a final score over 301 counts as its negative.
    pub variant301: bool,
    /// Whether the game ends when a team is at or under -200.
    pub low_score_loses: bool,
    /// The score that ends the game; 0 for none.
    pub target_score: u16,
    /// The number of hands that ends the game; 0 for none.
    pub max_hands: u16,
    /// The value of blind nil; 0 if it may not be bid.
    pub double_nil: u16,
    /// The value of nil; 0 if it may not be bid.
    pub nil_value: u16,
}

/// What the tricks of a nil bidder count for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NilTricks {
    /// They help the partner's contract.
    #[serde(alias = "0")]
    Contract,
    /// Each is a bag and a point.
    #[serde(alias = "1")]
    Overtricks,
    /// Each is a bag and no point.
    #[serde(alias = "2")]
    Bags,
}

/// Which bids are on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BidVariant {
    /// Any number.
    #[serde(alias = "0")]
    Regular,
    /// The number of spades held, or nil.
    #[serde(alias = "1")]
    Whiz,
    /// Blind nil alone, worth 200.
    #[serde(alias = "2")]
    BlindNil,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            rated_game: true,
            blind_spectators: true,
            open_hands: false,
            nil_tricks_count: NilTricks::Bags,
            zero_bids: true,
            unmakeable_bids: false,
            minimum_bid: 0,
            bid_variant: BidVariant::Regular,
            variant301: false,
            low_score_loses: true,
            target_score: 500,
            max_hands: 0,
            double_nil: 0,
            nil_value: 100,
        }
    }
}

impl Rules {
    /// Whether a seat decides on blind nil before it sees its cards.
    #[inline]
    pub fn deals_face_down(&self) -> bool {
        self.bonus(Bid::BlindNil) > 0
    }

    /// What a nil wins or loses; 0 for other bids.
    #[inline]
    pub(super) fn bonus(&self, bid: Bid) -> i32 {
        match bid {
            Bid::Tricks(_) => 0,
            Bid::Nil => self.nil_value.into(),
            Bid::BlindNil if self.bid_variant == BidVariant::BlindNil => 200,
            Bid::BlindNil => self.double_nil.into(),
        }
    }

    pub(super) fn check(&self) -> Result<(), RuleError> {
        if self.minimum_bid > TRICKS {
            return Err(RuleError::new("minimum_bid", "a hand has only 13 tricks"));
        }
        Ok(())
    }
}
