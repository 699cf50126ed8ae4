//! Hands played by `static`, from which the paper's bidders learn.

use ggzbot_ai::training::{generate, mean};
use ggzbot_core::cards::CardSet;
use ggzbot_core::{BotRng, Seat, Seed};

use crate::simulator::Deal;
use crate::strategies::bidder::Bidder;
use crate::strategies::card_play;
use crate::strategies::static_bid::StaticBidder;
use crate::{Action, Bid, Rules, SEATS, Stage};

const HELD_OUT_HANDS: u64 = 50_000;

/// Dealt cards, and what became of them.
pub(super) struct Examples {
    /// The tricks of each seat, in hands without a nil.
    pub tricks: Vec<(CardSet, f32)>,
    /// 1 where the one seat that had to bid nil made it, else 0.
    pub nils: Vec<(CardSet, f32)>,
}

impl Examples {
    /// Plays `hands` hands without nil and `nils` hands with one.
    pub(super) fn play(seed: Seed, hands: u64, nils: u64) -> Self {
        let tricks = generate(seed.derive("tricks", 0), hands, |rng, examples| {
            let mut deal = Deal::shuffled(Rules::default(), rng);
            let dealt = deal.hands;
            play(&mut deal, None, rng);
            examples
                .extend(Seat::all(SEATS).map(|seat| (dealt[seat], deal.table.tricks(seat).into())));
        });
        let nils = generate(seed.derive("nils", 0), nils, |rng, examples| {
            let mut deal = Deal::shuffled(Rules::default(), rng);
            let seat = Seat::FIRST.after(rng.below(SEATS), SEATS);
            let dealt = deal.hands[seat];
            play(&mut deal, Some(seat), rng);
            examples.push((dealt, (deal.table.tricks(seat) == 0).into()));
        });
        Self { tricks, nils }
    }

    /// Examples that no training from this seed sees.
    pub(super) fn held_out(seed: Seed) -> Self {
        Self::play(seed.derive("held out", 0), HELD_OUT_HANDS, 2 * HELD_OUT_HANDS)
    }

    pub(super) fn trick_error(&self, estimate: impl Fn(CardSet) -> f32) -> f64 {
        mean_of(&self.tricks, |hand, tricks| (estimate(hand) - tricks).powi(2)).sqrt()
    }

    pub(super) fn nil_error(&self, is_promising: impl Fn(CardSet) -> bool) -> f64 {
        mean_of(&self.nils, |hand, made| (f32::from(is_promising(hand)) - made).abs())
    }
}

fn mean_of(examples: &[(CardSet, f32)], value: impl Fn(CardSet, f32) -> f32) -> f64 {
    mean(examples.iter().map(|&(hand, result)| value(hand, result).into()))
}

/// Plays to the end of the hand, or until the nil has failed.
fn play(deal: &mut Deal, nil: Option<Seat>, rng: &mut BotRng) {
    while let Some(action) = static_action(deal, nil, rng)
        && nil.is_none_or(|seat| deal.table.tricks(seat) == 0)
    {
        deal.act(action);
    }
}

/// What `static` does, with nil bid by that seat alone.
pub(super) fn static_action(deal: &Deal, nil: Option<Seat>, rng: &mut BotRng) -> Option<Action> {
    let (table, hand) = (&deal.table, deal.hand());
    match table.stage() {
        Stage::Bidding if nil == Some(table.turn()) => Some(Action::Bid(Bid::Nil)),
        Stage::Bidding => Some(StaticBidder.bid(table, hand, &deal.bids(), false)?.choice),
        Stage::Playing => {
            let (_, (card, _)) = card_play::choose(table, hand, table.playable(hand), true, rng)?;
            Some(Action::Play(card))
        }
        Stage::Dealing | Stage::Over => None,
    }
}
