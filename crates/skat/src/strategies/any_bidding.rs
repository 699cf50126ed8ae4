//! The option `bidding`.

use std::sync::Arc;

use ggzbot_core::{Options, SpecError};

use super::lms_bid;
use super::player::{Bidding, RuleBased, Turn};
use super::search::Declaring;
use crate::Contract;
use crate::models::{Holding, LMS, Lms};

/// The ways to bid that any card play can be given.
#[derive(Clone)]
pub(super) enum AnyBidding {
    Rules(RuleBased),
    Lms(lms_bid::LmsBidder),
    Search(Declaring),
}

impl AnyBidding {
    pub(super) const OPTION: &str = "bidding";
    pub(super) const MODEL: &str = "bid_model";
    pub(super) const HELP: &str = "who bids, discards and declares: lms, rules, policy or search";

    /// `searching` reads the bidding of `search`.
    pub(super) fn read(
        options: &Options,
        lms_option: &str,
        searching: impl FnOnce() -> Result<Declaring, SpecError>,
    ) -> Result<Self, SpecError> {
        let lms: Arc<Lms> = LMS.unless(options, lms_option)?;
        let ways = [("lms", 0), ("rules", 1), ("policy", 2), ("search", 3)];
        let way = options.word(Self::OPTION, &ways)?;
        options.only_with(lms_option, "`bidding=lms`", way == 0);
        Ok(match way {
            0 => Self::Lms(lms_bid::LmsBidder::new(lms)),
            1 => Self::Rules(RuleBased),
            2 => {
                let mut declaring = searching()?;
                declaring.search.effort = declaring.search.effort.without_search();
                Self::Search(declaring)
            }
            _ => Self::Search(searching()?),
        })
    }

    fn way(&mut self) -> &mut dyn Bidding {
        match self {
            Self::Rules(way) => way,
            Self::Lms(way) => way,
            Self::Search(way) => way,
        }
    }
}

impl Bidding for AnyBidding {
    fn stays(&mut self, turn: &mut Turn<'_>, bid: u16) -> bool {
        self.way().stays(turn, bid)
    }

    fn hand_game(&mut self, turn: &mut Turn<'_>) -> Option<Contract> {
        self.way().hand_game(turn)
    }

    fn plan(&mut self, turn: &mut Turn<'_>) -> Option<Holding> {
        self.way().plan(turn)
    }
}
