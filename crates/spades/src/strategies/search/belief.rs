//! Where the hidden cards may be, and how well a deal explains the bids and the play.

use std::time::Instant;

use arrayvec::ArrayVec;
use foldhash::HashMap;
use ggzbot_ai::dealer::{Dealer, Pile};
use ggzbot_ai::likelihood::CardOdds;
use ggzbot_ai::network::logistic;
use ggzbot_ai::sample::Sample;
use ggzbot_core::cards::{CardSet, Suit, partner};
use ggzbot_core::clock::halfway;
use ggzbot_core::{BotRng, BySeat, Seat, cpu};

use super::history::Turn;
use crate::models::{Encoding, Nets, Policy, Rating, Sight};
use crate::table::TRUMPS;
use crate::{Bid, BidVariant, SEATS, View};

pub(super) type Hands = BySeat<CardSet, SEATS>;

/// Each seat has one for the spades that a whiz bid showed, and one for its other cards. The last
/// holds the tricks that were played before a snapshot.
const PILES: usize = 2 * SEATS + 1;

/// One in so many deals is judged by the play too.
const THINNING: usize = 3;

/// Players bid this much under the net's count, with this standard deviation.
const UNDERBID: f32 = 0.3;
const BID_SPREAD: f32 = 0.7;
/// How sharply the chance of a nil decides whether it is bid.
const NIL_SCALE: f32 = 0.1;
/// With a count above this, nobody thinks of nil.
const TOO_GOOD_FOR_NIL: f32 = 2.5;
/// The likelihood of a bid that makes no sense to us. With it, players of another style
/// mislead the search only a little.
const ODD_BID: f32 = 0.02;

pub(super) struct Belief<'a> {
    pub view: &'a View,
    /// The plays that led to the view, or the latest of them.
    pub history: &'a [Turn],
    pub nets: &'a Nets,
    pub policy: &'a Policy,
}

impl Belief<'_> {
    /// About `count` deals of equal weight; none if the view contradicts itself.
    pub(super) fn likely_deals(
        &self,
        count: usize,
        deadline: Option<Instant>,
        rng: &mut BotRng,
    ) -> Vec<Hands> {
        // A server may have allowed a revoke, after which the voids are wrong.
        let Some(mut dealer) = self.dealer(true).or_else(|| self.dealer(false)) else {
            return Vec::new();
        };
        let hidden: ArrayVec<Seat, SEATS> =
            Seat::all(SEATS).filter(|&it| self.view.hand_of(it).is_none()).collect();
        let sample = Sample::draw(count, halfway(deadline), || {
            let piles = dealer.draw(rng);
            let drawn = |seat: Seat| piles[2 * seat.index()] | piles[2 * seat.index() + 1];
            let hands = Hands::from_fn(|seat| self.view.hand_of(seat).unwrap_or(drawn(seat)));
            let of_seat = |&seat: &Seat| f64::from(self.bid_likelihood(seat, hands[seat]));
            (hands, hidden.iter().map(of_seat).product())
        });
        if self.history.is_empty() {
            return sample.unweighted(rng);
        }
        // Late in a hand few hands are possible, and each comes up again and again.
        let mut known = HashMap::default();
        let sample = sample.refine(THINNING, deadline, rng, |hands| {
            let live = hands.0.iter().fold(CardSet::EMPTY, |all, &hand| all | hand);
            let of_seat = |&seat: &Seat| {
                let judge = || self.play_likelihood(seat, hands[seat], live);
                *known.entry((seat, hands[seat], live)).or_insert_with(judge)
            };
            hidden.iter().map(of_seat).product()
        });
        sample.unweighted(rng)
    }

    fn dealer(&self, trusts_players: bool) -> Option<Dealer<PILES>> {
        let table = self.view.table();
        let known = Seat::all(SEATS).filter_map(|seat| self.view.hand_of(seat));
        let unseen = known.fold(CardSet::DECK - table.played(), |unseen, hand| unseen - hand);
        let (mut piles, mut unplaced) = ([Pile::default(); PILES], unseen.len() as u8);
        for seat in Seat::all(SEATS).filter(|&seat| self.view.hand_of(seat).is_none()) {
            let size =
                table.tricks_left().checked_sub(table.trick().card(seat).is_some().into())?;
            let voids =
                Suit::ALL.into_iter().filter(|&it| trusts_players && table.is_void(seat, it));
            let allowed = voids.fold(CardSet::DECK, |cards, suit| cards - CardSet::suit(suit));
            let parts = match self.spades_shown(seat).filter(|_| trusts_players) {
                Some(spades) => [(spades, TRUMPS), (size.checked_sub(spades)?, allowed - TRUMPS)],
                None => [(0, TRUMPS), (size, allowed)],
            };
            piles[2 * seat.index()..][..2]
                .copy_from_slice(&parts.map(|(size, allowed)| Pile { size, allowed }));
            unplaced = unplaced.checked_sub(size)?;
        }
        piles[PILES - 1] = Pile { size: unplaced, allowed: CardSet::DECK };
        Dealer::new(unseen, piles)
    }

    /// The spades that a seat still holds, if its whiz bid tells.
    fn spades_shown(&self, seat: Seat) -> Option<u8> {
        let table = self.view.table();
        let Some(Bid::Tricks(dealt)) = table.bid(seat) else { return None };
        let left = dealt.checked_sub((table.played_by(seat) & TRUMPS).len() as u8);
        left.filter(|_| table.rules().bid_variant == BidVariant::Whiz && table.seen_whole())
    }

    fn bid_likelihood(&self, seat: Seat, held: CardSet) -> f32 {
        let table = self.view.table();
        let (rules, dealt) = (table.rules(), held | table.played_by(seat));
        let bids_nil = || logistic((self.nets.nil_chance(dealt) - 0.5) / NIL_SCALE);
        match table.bid(seat).filter(|_| table.seen_whole()) {
            Some(Bid::Nil) => bids_nil() + ODD_BID / 4.0,
            Some(Bid::Tricks(bid)) if rules.bid_variant == BidVariant::Regular => {
                let count = self.nets.tricks(Encoding::Cards, dealt);
                let miss = (f32::from(bid) + UNDERBID - count) / BID_SPREAD;
                let had_choice =
                    rules.nil_value > 0 && !table.bid(partner(seat)).is_some_and(Bid::is_nil);
                let passes_nil = if had_choice && count < TOO_GOOD_FOR_NIL {
                    1.0 - 0.8 * bids_nil()
                } else {
                    1.0
                };
                libm::expf(-miss * miss / 2.0) * passes_nil + ODD_BID
            }
            _ => 1.0,
        }
    }

    /// `live` are the cards that all four hold now.
    fn play_likelihood(&self, seat: Seat, held: CardSet, live: CardSet) -> f64 {
        let now = self.view.table();
        let mut likelihood = 1.0;
        cpu::tuned(
            #[inline(always)]
            || {
                for Turn { table, card } in self.history.iter().filter(|it| it.table.turn() == seat)
                {
                    let hand = held | (now.played_by(seat) - table.played_by(seat));
                    let sight =
                        Sight::new(table, hand, (live | (now.played() - table.played())) - hand);
                    likelihood *= f64::from(self.chance_of(CardSet::only(*card), &sight));
                }
            },
        );
        likelihood
    }

    #[inline(always)]
    fn chance_of(&self, card: CardSet, sight: &Sight<'_>) -> f32 {
        let at_random = 1.0 / sight.legal.len().max(1) as f32;
        if sight.runs().nth(1).is_none() {
            return at_random;
        }
        let mut odds = CardOdds::NONE;
        self.policy.rate(
            sight,
            #[inline(always)]
            |Rating { run, score, .. }| {
                odds.add(score, (!(run & card).is_empty()).then(|| run.len()));
            },
        );
        odds.chance(at_random)
    }
}
