//! The neural bidder of Vonderheidt (2007), chapter 5.

use std::ops::Deref;
use std::sync::Arc;

use ggzbot_core::cards::CardSet;
use ggzbot_core::{MODEL, Options, SpecError};

use super::bidder::{Bidder, Caution, Judgement};
use crate::models::{Encoding, NETS, Nets};

/// `N` owns or borrows the nets.
#[derive(Clone)]
pub(crate) struct NetBidder<N> {
    pub nets: N,
    pub encoding: Encoding,
    pub caution: Caution,
}

impl NetBidder<Arc<Nets>> {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        let encoding = options.word("encoding", &Encoding::ALL)?;
        let caution = Caution::read(options)?;
        Ok(Self { nets: NETS.unless(options, MODEL)?, encoding, caution })
    }
}

impl<N: Deref<Target = Nets>> Bidder for NetBidder<N> {
    fn tricks(&self, hand: CardSet) -> Judgement<u8> {
        self.caution.tricks(self.nets.tricks(self.encoding, hand), "the net's count of tricks")
    }

    fn nil(&self, hand: CardSet) -> Judgement<bool> {
        self.caution.nil(self.nets.nil_chance(hand), "the net's chance of a nil")
    }
}
