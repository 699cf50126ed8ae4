//! Where the hidden cards may be, and how well a deal explains the bids and the play.

use arrayvec::ArrayVec;
use foldhash::HashMap;
use ggzbot_ai::determinization::{Pile, UniformDealer};
use ggzbot_ai::net::logistic;
use ggzbot_ai::{Determinizer, Policy};
use ggzbot_core::cards::{Card, CardSet, Suit, partner};
use ggzbot_core::{BotRng, BySeat, Seat, cpu};

use super::history::Turn;
use crate::models::{Encoding, Nets, PolicyModel};
use crate::simulator::InfoSet;
use crate::table::TRUMPS;
use crate::{Bid, BidVariant, SEATS, View};

pub(super) type Hands = BySeat<CardSet, SEATS>;

/// Each seat has one for the spades that a whiz bid showed, and one for its other cards. The last
/// holds the tricks that were played before a snapshot.
const PILES: usize = 2 * SEATS + 1;

/// One step in so many goes to any deal at all, since voids can keep two seats from reaching it.
const FRESH_DRAWS: usize = 8;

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
    view: &'a View,
    /// The plays that led to the view, or the latest of them.
    history: &'a [Turn],
    nets: &'a Nets,
    policy: &'a PolicyModel,
    dealer: UniformDealer<PILES>,
    hidden: ArrayVec<Seat, SEATS>,
    /// The cards that a seat may swap for any other of them.
    movable: Hands,
    /// The last hand that was judged by each seat's bid, since a step changes only two.
    last_bid: BySeat<(Option<CardSet>, f32), SEATS>,
    /// Late in a hand few hands are possible, and each comes up again and again.
    known: HashMap<(Seat, CardSet, CardSet), f64>,
}

impl Determinizer for Belief<'_> {
    type Deal = Hands;

    // A step changes two whole hands, so the chain soon forgets where it was.
    const STEPS: usize = 2;
    const BURN_IN: usize = 12;

    fn draw(&mut self, rng: &mut BotRng) -> Hands {
        let piles = self.dealer.draw(rng);
        let drawn = |seat: Seat| piles[2 * seat.index()] | piles[2 * seat.index() + 1];
        Hands::from_fn(|seat| self.view.hand_of(seat).unwrap_or(drawn(seat)))
    }

    /// Two seats share out again the cards that either may hold.
    fn propose(&mut self, hands: &Hands, rng: &mut BotRng) -> Hands {
        let count = self.hidden.len();
        if count < 2 || rng.below(FRESH_DRAWS) == 0 {
            return self.draw(rng);
        }
        let first = rng.below(count);
        let [a, b] =
            [first, (first + 1 + rng.below(count - 1)) % count].map(|place| self.hidden[place]);
        let pool = (hands[a] | hands[b]) & self.movable[a] & self.movable[b];
        let mut cards: ArrayVec<Card, 52> = pool.iter().collect();
        rng.shuffle(&mut cards);
        let (mut next, share) = (*hands, cards.into_iter().take((hands[a] & pool).len()).collect());
        (next[a], next[b]) = ((hands[a] - pool) | share, (hands[b] - pool) | (pool - share));
        next
    }

    fn cheap_likelihood(&mut self, hands: &Hands) -> f64 {
        let mut likelihood = 1.0;
        for seat in self.hidden.clone() {
            if self.last_bid[seat].0 != Some(hands[seat]) {
                self.last_bid[seat] = (Some(hands[seat]), self.bid_likelihood(seat, hands[seat]));
            }
            likelihood *= f64::from(self.last_bid[seat].1);
        }
        likelihood
    }

    fn likelihood(&mut self, hands: &Hands) -> f64 {
        let live = CardSet::union(hands.0);
        let mut likelihood = 1.0;
        for seat in self.hidden.clone() {
            let key = (seat, hands[seat], live);
            likelihood *= self.known.get(&key).copied().unwrap_or_else(|| {
                let of_seat = self.play_likelihood(seat, hands[seat], live);
                *self.known.entry(key).or_insert(of_seat)
            });
        }
        likelihood
    }
}

impl<'a> Belief<'a> {
    /// `None` if the view contradicts itself.
    pub(super) fn new(
        view: &'a View,
        history: &'a [Turn],
        nets: &'a Nets,
        policy: &'a PolicyModel,
    ) -> Option<Self> {
        // A server may have allowed a revoke, after which the voids are wrong.
        let deal = |trusts_players| {
            let (unseen, piles) = piles(view, trusts_players)?;
            Some((UniformDealer::new(unseen, piles)?, piles))
        };
        let (dealer, piles) = deal(true).or_else(|| deal(false))?;
        let movable = Hands::from_fn(|seat| piles[2 * seat.index() + 1].allowed);
        let (last_bid, known) = Default::default();
        let hidden = Seat::all(SEATS).filter(|&seat| view.hand_of(seat).is_none()).collect();
        Some(Self { view, history, nets, policy, dealer, hidden, movable, last_bid, known })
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
                let may_bid_nil = had_choice && count < TOO_GOOD_FOR_NIL;
                let passes_nil = if may_bid_nil { 1.0 - 0.8 * bids_nil() } else { 1.0 };
                libm::expf(-miss * miss / 2.0) * passes_nil + ODD_BID
            }
            _ => 1.0,
        }
    }

    /// `live` are the cards that all four hold now.
    fn play_likelihood(&self, seat: Seat, held: CardSet, live: CardSet) -> f64 {
        let (now, mut likelihood) = (self.view.table(), 1.0);
        let turns = self.history.iter().filter(|turn| turn.table.turn() == seat);
        cpu::tuned(
            #[inline(always)]
            || {
                for Turn { table, card } in turns {
                    let hand = held | (now.played_by(seat) - table.played_by(seat));
                    let others = (live | (now.played() - table.played())) - hand;
                    let info = InfoSet::new(table, hand, others);
                    likelihood *= f64::from(self.chance_of(*card, &info));
                }
            },
        );
        likelihood
    }

    #[inline(always)]
    fn chance_of(&self, played: Card, info: &InfoSet<'_>) -> f32 {
        let run = info.runs().find(|run| run.contains(played)).unwrap_or_default();
        let (equals, legal) = (run.len() as u32, info.legal.len() as u32);
        self.policy.likelihood(info, |card| run.contains(card), equals, Some(legal))
    }
}

/// The unseen cards, and where they may lie.
fn piles(view: &View, trusts_players: bool) -> Option<(CardSet, [Pile; PILES])> {
    let (table, unseen) = (view.table(), view.unseen());
    let (mut piles, mut unplaced) = ([Pile::default(); PILES], unseen.len() as u8);
    for seat in Seat::all(SEATS).filter(|&seat| view.hand_of(seat).is_none()) {
        let size = table.tricks_left().checked_sub(table.trick().card(seat).is_some().into())?;
        let voids =
            Suit::ALL.into_iter().filter(|&suit| trusts_players && table.is_void(seat, suit));
        let allowed = voids.fold(CardSet::DECK, |cards, suit| cards - CardSet::suit(suit));
        let parts = match spades_shown(view, seat).filter(|_| trusts_players) {
            Some(spades) => [(spades, TRUMPS), (size.checked_sub(spades)?, allowed - TRUMPS)],
            None => [(0, TRUMPS), (size, allowed)],
        };
        piles[2 * seat.index()..][..2]
            .copy_from_slice(&parts.map(|(size, allowed)| Pile { size, allowed }));
        unplaced = unplaced.checked_sub(size)?;
    }
    piles[PILES - 1] = Pile { size: unplaced, allowed: CardSet::DECK };
    Some((unseen, piles))
}

/// The spades that a seat still holds, if its whiz bid tells.
fn spades_shown(view: &View, seat: Seat) -> Option<u8> {
    let table = view.table();
    let Some(Bid::Tricks(dealt)) = table.bid(seat) else { return None };
    let left = dealt.checked_sub((table.played_by(seat) & TRUMPS).len() as u8);
    left.filter(|_| table.rules().bid_variant == BidVariant::Whiz && table.seen_whole())
}
