//! Where the hidden cards may be, and how well a deal explains the bids and the play.

use arrayvec::ArrayVec;
use foldhash::HashMap;
use ggzbot_ai::determinization::{Locations, Pile, Placement, Proposal, UniformDealer};
use ggzbot_ai::net::WideNet;
use ggzbot_ai::{Determinizer, Policy};
use ggzbot_core::cards::{Card, CardSet, Suit};
use ggzbot_core::{BotRng, BySeat, Seat, cpu};

use crate::models::{Bidding, PolicyModel, SeenPlay, Turn, card_of, placement};
use crate::simulator::InfoSet;
use crate::table::TRUMPS;
use crate::{Action, Bid, BidVariant, SEATS, Table, View};

pub(super) type Hands = BySeat<CardSet, SEATS>;

/// Each seat has one for the spades that a whiz bid showed, and one for its other cards. The last
/// holds the tricks that were played before a snapshot.
const PILES: usize = 2 * SEATS + 1;

/// Others are taken to bid as the nets do, at this temperature in logits.
const BID_TEMPERATURE: f32 = 10.0;
/// The likelihood of a bid that makes no sense to us. With it, players of another style
/// mislead the search only a little.
const ODD_BID: f32 = 0.015;

/// What a belief judges by.
#[derive(Clone, Copy)]
pub(super) struct Judges<'a> {
    pub bidding: Bidding<'a>,
    pub policy: &'a PolicyModel,
    pub locating: &'a WideNet,
}

pub(super) struct Belief<'a> {
    view: &'a View,
    /// The plays that led to the view, or the latest of them.
    history: &'a [Turn],
    judges: Judges<'a>,
    dealer: UniformDealer<PILES>,
    /// None where whiz bids fix the numbers of spades, which its walk would not keep.
    locations: Option<Locations>,
    /// The seats whose hands are hidden, each with the table at which it chose its bid.
    hidden: ArrayVec<(Seat, Option<Table>), SEATS>,
    /// Late in a hand few hands are possible, and each comes up again and again.
    known: HashMap<(Seat, CardSet, CardSet), f64>,
}

impl Determinizer for Belief<'_> {
    type Deal = Hands;

    fn draw(&mut self, rng: &mut BotRng) -> Hands {
        let piles = self.dealer.draw(rng);
        let drawn = |seat: Seat| piles[2 * seat.index()] | piles[2 * seat.index() + 1];
        Hands::from_fn(|seat| self.view.hand_of(seat).unwrap_or(drawn(seat)))
    }

    fn reset(&mut self) {
        self.dealer.reset();
    }

    fn propose(&mut self, count: usize, rng: &mut BotRng, into: &mut Vec<Proposal<Hands>>) {
        if self.locations.is_none() {
            into.extend((0..count).map(|_| Proposal { deal: self.draw(rng), log_odds: 0.0 }));
        }
        let Some(locations) = &self.locations else { return };
        let mut start = placements(self.dealer.draw(rng));
        let shown = Hands::from_fn(|seat| self.view.hand_of(seat).unwrap_or_default());
        locations.walk(&mut start, count, rng, |placements, log_odds| {
            let mut deal = shown;
            for &placement in
                placements.iter().filter(|placement| usize::from(placement.pile) < SEATS)
            {
                deal.0[usize::from(placement.pile)] |= card_of(placement);
            }
            into.push(Proposal { deal, log_odds });
        });
    }

    fn likelihood(&mut self, hands: &Hands) -> f64 {
        let (live, mut likelihood) = (CardSet::union(hands.0), 1.0);
        for (seat, bidding) in &self.hidden {
            let key = (*seat, hands[*seat], live);
            let of_seat = self.known.get(&key).copied().unwrap_or_else(|| {
                let of_bid =
                    bidding.as_ref().map_or(1.0, |table| self.bid_likelihood(table, hands[*seat]));
                f64::from(of_bid) * self.play_likelihood(*seat, hands[*seat], live)
            });
            self.known.insert(key, of_seat);
            likelihood *= of_seat;
        }
        likelihood
    }

    fn oversampling(&self) -> usize {
        if self.view.table().tricks_left() > 11 { 1 } else { 2 }
    }
}

fn placements(piles: [CardSet; PILES]) -> Vec<Placement> {
    let cards =
        |(pile, cards): (usize, CardSet)| cards.iter().map(move |card| placement(card, pile / 2));
    piles.into_iter().enumerate().flat_map(cards).collect()
}

impl<'a> Belief<'a> {
    /// `None` if the view contradicts itself.
    pub(super) fn new(view: &'a View, history: &'a [Turn], judges: Judges<'a>) -> Option<Self> {
        // A server may have allowed a revoke, after which the voids are wrong.
        let deal = |trusts_players| {
            let (unseen, piles) = piles(view, trusts_players)?;
            Some((UniformDealer::new(unseen, piles)?, piles))
        };
        let (mut dealer, piles) = deal(true).or_else(|| deal(false))?;
        let (table, is_regular) = (view.table(), view.rules().bid_variant == BidVariant::Regular);
        let lacks = Hands::from_fn(|seat| CardSet::DECK - piles[2 * seat.index() + 1].allowed);
        let seen = SeenPlay { table, history, hand: view.hand(), lacks };
        let any = placements(dealer.draw(&mut BotRng::quick(0)));
        let locations = (view.rules().bid_variant != BidVariant::Whiz)
            .then(|| Locations::new(judges.locating, &seen, &any));
        let is_telling = |seat| match table.bid(seat).filter(|_| table.seen_whole()) {
            Some(Bid::Nil) => true,
            Some(Bid::Tricks(_)) => is_regular,
            _ => false,
        };
        // While the bids run, and in the first trick, the seats that have acted come before the turn.
        let first = history.first().map_or(table, |turn| &turn.table);
        let has_acted = |&seat: &Seat| match first.bid(first.turn()) {
            Some(_) => first.trick().card(seat).is_some(),
            None => first.bid(seat).is_some(),
        };
        let opener = first.turn().others(SEATS).find(has_acted).unwrap_or(first.turn());
        let hidden = Seat::all(SEATS).filter(|&seat| view.hand_of(seat).is_none());
        let hidden = hidden
            .map(|seat| (seat, is_telling(seat).then(|| before_bid(table, opener, seat))))
            .collect();
        Some(Self { view, history, judges, dealer, locations, hidden, known: HashMap::default() })
    }

    /// `then` is the table at which the seat bid.
    fn bid_likelihood(&self, then: &Table, held: CardSet) -> f32 {
        let (now, bidding) = (self.view.table(), self.judges.bidding);
        let logits = bidding.decision(then, held | now.played_by(then.turn())).logits(bidding.net);
        let top = logits.iter().fold(f32::MIN, |top, &(_, logit)| top.max(logit));
        let (mut observed, mut all) = (0.0, f32::MIN_POSITIVE);
        for (bid, logit) in logits {
            let odds = libm::expf((logit - top) / BID_TEMPERATURE);
            observed += if now.bid(then.turn()) == Some(bid) { odds } else { 0.0 };
            all += odds;
        }
        observed / all + ODD_BID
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
        self.judges.policy.likelihood(info, |card| run.contains(card), equals, Some(legal))
    }
}

/// The table at which a seat chose its bid, after looking at its cards.
fn before_bid(table: &Table, opener: Seat, seat: Seat) -> Table {
    let mut then = Table::new(*table.rules());
    then.begin_hand(opener.after(SEATS - 1, SEATS));
    while then.turn() != seat
        && let Some(bid) = table.bid(then.turn())
    {
        then.advance(Action::Bid(bid));
    }
    then.advance(Action::Look);
    then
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
