//! The public course of a game, which the referee and every view follow alike.

use std::hint::select_unpredictable;

use ggzbot_core::cards::{Card, CardSet, Suit, partner};
use ggzbot_core::checks::require;
use ggzbot_core::{BySeat, Illegal, Outcome, Seat, SeatSet};
use serde::{Deserialize, Serialize};

use crate::scoring::TeamHand;
use crate::{Action, Bid, BidVariant, Rules, SEATS, Score, Snapshot, Stage, TRICKS, scoring};

pub(super) const TRUMPS: CardSet = CardSet::suit(Suit::Spades);

/// The cards of the trick in progress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trick {
    cards: BySeat<Option<Card>, SEATS>,
    led: Option<Card>,
    winning: Option<(Seat, Card)>,
}

impl Trick {
    /// The card that a seat has played to it.
    #[inline]
    pub fn card(&self, seat: Seat) -> Option<Card> {
        self.cards[seat]
    }

    /// The suit of its first card.
    #[inline]
    pub fn suit(&self) -> Option<Suit> {
        self.led.map(Card::suit)
    }

    /// The best card so far, and who played it.
    #[inline]
    pub fn winning(&self) -> Option<(Seat, Card)> {
        self.winning
    }

    #[inline]
    fn add(&mut self, seat: Seat, card: Card) {
        self.cards[seat] = Some(card);
        self.led.get_or_insert(card);
        // Spades are the last suit in the order of cards, so a higher card wins only in these two.
        let (winner, best) = self.winning.unwrap_or((seat, card));
        let beats = (card > best) & (CardSet::suit(best.suit()) | TRUMPS).contains(card);
        self.winning = Some(select_unpredictable(beats, (seat, card), (winner, best)));
    }
}

/// Everything about a game that all seats know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    rules: Rules,
    scores: [Score; 2],
    hands_played: u32,
    stage: Stage,
    turn: Seat,
    looked: SeatSet,
    bids: BySeat<Option<Bid>, SEATS>,
    tricks: BySeat<u8, SEATS>,
    trick: Trick,
    played: BySeat<CardSet, SEATS>,
    lacks: BySeat<CardSet, SEATS>,
    spades_broken: bool,
    /// False when the hand was joined after its first trick.
    seen_whole: bool,
}

impl Table {
    pub(super) fn new(rules: Rules) -> Self {
        Self {
            rules,
            scores: Default::default(),
            hands_played: 0,
            stage: Stage::Dealing,
            turn: Seat::FIRST,
            looked: SeatSet::EMPTY,
            bids: BySeat::default(),
            tricks: BySeat::default(),
            trick: Trick::default(),
            played: BySeat::default(),
            lacks: BySeat::default(),
            spades_broken: false,
            seen_whole: true,
        }
    }

    /// The table as far as a snapshot shows it.
    pub(super) fn resume(rules: Rules, snapshot: &Snapshot) -> Self {
        let &Snapshot { scores, hands_played, stage, turn, looked, bids, tricks, .. } = snapshot;
        let fresh = Self::new(rules);
        let mut table = Self { scores, hands_played, stage, turn, looked, bids, tricks, ..fresh };
        table.seen_whole = tricks == BySeat::default();
        if stage == Stage::Dealing && scoring::ends_game(&rules, scores, hands_played) {
            table.stage = Stage::Over;
        }
        for seat in turn.others(SEATS) {
            if let Some(card) = snapshot.trick[seat] {
                table.lay(seat, card);
            }
        }
        table
    }

    /// What a latecomer is told, with the hands that it may see.
    pub(super) fn snapshot(&self, hands: BySeat<Option<CardSet>, SEATS>) -> Snapshot {
        let &Self { scores, hands_played, stage, turn, looked, bids, tricks, .. } = self;
        let trick = self.trick.cards;
        Snapshot { scores, hands_played, stage, turn, looked, bids, tricks, trick, hands }
    }

    /// The table's options.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The running totals by team.
    pub fn scores(&self) -> [Score; 2] {
        self.scores
    }

    /// The number of finished hands.
    pub fn hands_played(&self) -> u32 {
        self.hands_played
    }

    /// How far the hand has come.
    #[inline]
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The seat to act; after a trick, its winner.
    #[inline]
    pub fn turn(&self) -> Seat {
        self.turn
    }

    /// A seat's bid in this hand.
    #[inline]
    pub fn bid(&self, seat: Seat) -> Option<Bid> {
        self.bids[seat]
    }

    /// The tricks that a seat has taken in this hand.
    #[inline]
    pub fn tricks(&self, seat: Seat) -> u8 {
        self.tricks[seat]
    }

    /// The tricks that nobody has taken yet, the one in progress included.
    #[inline]
    pub fn tricks_left(&self) -> u8 {
        self.tricks.0.iter().fold(TRICKS, |left, &taken| left.saturating_sub(taken))
    }

    /// The trick in progress.
    #[inline]
    pub fn trick(&self) -> &Trick {
        &self.trick
    }

    /// The cards of that trick with their seats, from the lead.
    pub(super) fn trick_plays(&self) -> impl Iterator<Item = (Seat, Card)> {
        self.turn.others(SEATS).filter_map(|seat| Some((seat, self.trick.cards[seat]?)))
    }

    /// The cards that a seat was seen to play in this hand.
    #[inline]
    pub fn played_by(&self, seat: Seat) -> CardSet {
        self.played[seat]
    }

    /// The cards that were seen played in this hand. After a snapshot some are missing.
    #[inline]
    pub fn played(&self) -> CardSet {
        CardSet::union(self.played.0)
    }

    /// The cards that a seat cannot hold, as its play has shown.
    pub fn lacks(&self, seat: Seat) -> CardSet {
        self.lacks[seat]
    }

    /// The number of cards that a seat holds.
    pub fn hand_size(&self, seat: Seat) -> usize {
        usize::from(self.tricks_left()).saturating_sub(self.trick.cards[seat].is_some().into())
    }

    /// Whether a seat's play has shown that it has no card of a suit.
    #[inline]
    pub(super) fn is_void(&self, seat: Seat, suit: Suit) -> bool {
        !self.lacks[seat].of(suit).is_empty()
    }

    /// Whether a spade was seen played in this hand.
    pub fn spades_broken(&self) -> bool {
        self.spades_broken
    }

    /// The result, once the game has ended.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        (self.stage == Stage::Over).then(|| scoring::outcome(&self.rules, self.scores))
    }

    /// Whether every play of this hand was seen.
    #[inline]
    pub fn seen_whole(&self) -> bool {
        self.seen_whole
    }

    /// Whether a seat has yet to choose between blind nil and looking at its cards.
    #[inline]
    pub(super) fn is_blind(&self, seat: Seat) -> bool {
        self.rules.deals_face_down() && !self.looked.contains(seat) && self.bids[seat].is_none()
    }

    /// The seat's team in this hand, with that seat first.
    #[inline]
    pub(super) fn team_hand(&self, seat: Seat) -> TeamHand {
        let part = |seat| (self.bids[seat].unwrap_or(Bid::Tricks(0)), self.tricks[seat]);
        TeamHand([part(seat), part(partner(seat))])
    }

    /// Whether a seat has bid nil and taken no trick.
    #[inline]
    pub(super) fn has_live_nil(&self, seat: Seat) -> bool {
        self.bids[seat].is_some_and(Bid::is_nil) && self.tricks[seat] == 0
    }

    /// The tricks that the seat's team still lacks for its contract.
    #[inline]
    pub(super) fn needs(&self, seat: Seat) -> u8 {
        let hand = self.team_hand(seat);
        hand.contract().saturating_sub(hand.split_tricks(&self.rules).0)
    }

    pub(super) fn break_spades(&mut self) {
        self.spades_broken = true;
    }

    pub(super) fn begin_hand(&mut self, dealer: Seat) {
        let (scores, hands_played, turn) = (self.scores, self.hands_played, dealer.after(1, SEATS));
        *self = Self { scores, hands_played, turn, stage: Stage::Bidding, ..Self::new(self.rules) };
    }

    /// Calls `offer` with each bid open to the seat on turn, which holds `hand`.
    #[inline]
    pub(super) fn offer_bids(&self, hand: CardSet, mut offer: impl FnMut(Action)) {
        let rules = &self.rules;
        let partner_bid = self.bids[partner(self.turn)].map(Bid::tricks);
        let minimum_is_met = partner_bid.unwrap_or(0) >= rules.minimum_bid;
        if self.is_blind(self.turn) {
            let forced = rules.bid_variant == BidVariant::BlindNil;
            if !forced {
                offer(Action::Look);
            }
            if forced || partner_bid.is_none() || minimum_is_met {
                offer(Action::Bid(Bid::BlindNil));
            }
            return;
        }
        let lowest = partner_bid.map_or(0, |bid| rules.minimum_bid.saturating_sub(bid));
        let lowest = lowest.max(u8::from(!rules.zero_bids));
        let highest = TRICKS - partner_bid.filter(|_| !rules.unmakeable_bids).unwrap_or(0);
        let spades = (hand & TRUMPS).len() as u8;
        let numbers = match rules.bid_variant {
            BidVariant::Whiz => lowest.max(spades)..=highest.min(spades),
            _ => lowest..=highest,
        };
        // GGZ frees the first two calls of a hand from the minimum, and looking is a call too.
        let earlier_bids = self.bids.0.iter().flatten().count();
        let is_early = earlier_bids < if rules.deals_face_down() { 1 } else { 2 };
        let nil = rules.nil_value > 0 && (is_early || minimum_is_met);
        if numbers.is_empty() && !nil {
            // The limits leave no bid. A GGZ table hangs here; ours waives them.
            let waived = if rules.bid_variant == BidVariant::Whiz { spades } else { highest };
            offer(Action::Bid(Bid::Tricks(waived)));
        }
        numbers.for_each(|count| offer(Action::Bid(Bid::Tricks(count))));
        if nil {
            offer(Action::Bid(Bid::Nil));
        }
    }

    /// The cards of `hand` that may be played now. When a snapshot left open whether spades are
    /// broken, they count as unbroken, which is legal either way.
    #[inline]
    pub fn playable(&self, hand: CardSet) -> CardSet {
        let preferred = hand & self.called_for();
        select_unpredictable(preferred.is_empty(), hand, preferred)
    }

    /// The cards of which the seat on turn must play one if it can.
    #[inline]
    fn called_for(&self) -> CardSet {
        let leads = select_unpredictable(self.spades_broken, CardSet::DECK, CardSet::DECK - TRUMPS);
        self.trick.suit().map_or(leads, CardSet::suit)
    }

    /// Checks an action against the public facts, and against the seat's hand where it is known.
    #[inline]
    pub(super) fn check(
        &self,
        seat: Seat,
        action: Action,
        hand: Option<CardSet>,
    ) -> Result<(), Illegal> {
        match (self.stage, action) {
            _ if seat != self.turn => Err(Illegal::OUT_OF_TURN),
            (Stage::Playing, Action::Play(card)) => self.check_card(card, hand),
            (Stage::Bidding, Action::Look | Action::Bid(_)) => self.check_bid(action, hand),
            (Stage::Playing, _) => Err(Illegal("the bidding is over")),
            (Stage::Bidding, _) => Err(Illegal("the bidding is not over")),
            (Stage::Dealing | Stage::Over, _) => Err(Illegal("no hand is being played")),
        }
    }

    fn check_bid(&self, action: Action, hand: Option<CardSet>) -> Result<(), Illegal> {
        // A hand that is not known may hold just the spades that a whiz bid claims.
        let hand = hand.unwrap_or_else(|| match action {
            Action::Bid(bid) if self.rules.bid_variant == BidVariant::Whiz => {
                TRUMPS.iter().take(bid.tricks().into()).collect()
            }
            _ => CardSet::EMPTY,
        });
        let mut offered = false;
        self.offer_bids(hand, |offer| offered |= offer == action);
        require(offered, "that bid is not on offer")
    }

    #[inline]
    fn check_card(&self, card: Card, hand: Option<CardSet>) -> Result<(), Illegal> {
        match hand {
            Some(hand) if self.playable(hand).contains(card) => Ok(()),
            Some(hand) if !hand.contains(card) => Err(Illegal("the seat does not hold that card")),
            Some(_) if self.trick.led.is_some() => Err(Illegal("the seat must follow suit")),
            Some(_) if self.seen_whole => Err(Illegal("spades are not broken")),
            None if self.played().contains(card) => Err(Illegal("that card has been played")),
            None if self.lacks[self.turn].contains(card) => {
                Err(Illegal("the seat has shown that it has none of that suit"))
            }
            _ => Ok(()),
        }
    }

    /// Takes an action that has passed [`Table::check`]. Returns the winner if it ends a trick.
    #[inline(always)]
    pub(super) fn advance(&mut self, action: Action) -> Option<Seat> {
        let (seat, next) = (self.turn, self.turn.after(1, SEATS));
        match action {
            Action::Look => self.looked = self.looked | SeatSet::only(seat),
            Action::Bid(bid) => {
                self.bids[seat] = Some(bid);
                self.turn = next;
                if self.bids[next].is_some() {
                    self.stage = Stage::Playing;
                }
            }
            Action::Play(card) => {
                self.lay(seat, card);
                self.turn = next;
                if self.trick.cards[next].is_some() {
                    return self.gather_trick();
                }
            }
        }
        None
    }

    #[inline]
    fn lay(&mut self, seat: Seat, card: Card) {
        // After a snapshot a spade lead shows nothing, since spades may have been broken.
        let called_for = self.called_for();
        let shows_lack = !called_for.contains(card) & (self.seen_whole | self.trick.led.is_some());
        self.lacks[seat] |= select_unpredictable(shows_lack, called_for, CardSet::EMPTY);
        self.played[seat] |= CardSet::only(card);
        self.trick.add(seat, card);
        // Last, since a wide load of the trick beside this flag would wait for the store.
        self.spades_broken |= TRUMPS.contains(card);
    }

    fn gather_trick(&mut self) -> Option<Seat> {
        let (winner, _) = std::mem::take(&mut self.trick).winning?;
        self.tricks[winner] = self.tricks[winner].saturating_add(1);
        self.turn = winner;
        if self.tricks_left() == 0 {
            for (team, seat) in Seat::all(2).enumerate() {
                self.scores[team] = self.team_hand(seat).score(&self.rules, self.scores[team]);
            }
            self.hands_played = self.hands_played.saturating_add(1);
            let over = scoring::ends_game(&self.rules, self.scores, self.hands_played);
            self.stage = if over { Stage::Over } else { Stage::Dealing };
        }
        Some(winner)
    }
}
