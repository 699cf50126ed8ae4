//! What all three seats know, and the rules of each action.

use ggzbot_core::cards::{Card, CardSet};
use ggzbot_core::checks::require;
use ggzbot_core::{BySeat, Illegal, Seat};
use serde::{Deserialize, Serialize};

use crate::layout::matadors;
use crate::scoring::PlayResult;
use crate::{Action, Auction, Contract, DECK, Kind, Rules, SEATS, Settlement, TRICKS, points};

/// What a deal waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// The auction.
    Bidding,
    /// The declarer picks up the skat or declares a hand game.
    Choosing,
    /// The declarer has picked up, and discards and declares.
    Declaring,
    /// The tricks.
    Playing,
    /// The deal is passed or decided.
    Over,
}

/// The public state of a deal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    rules: Rules,
    /// All but the discards.
    actions: Vec<(Seat, Action)>,
    auction: Auction,
    has_picked_up: bool,
    contract: Option<Contract>,
    trick: Vec<Card>,
    leader: Seat,
    played: BySeat<CardSet, SEATS>,
    /// The cards that a seat cannot hold, since it did not follow their suit.
    lacks: BySeat<CardSet, SEATS>,
    won: BySeat<CardSet, SEATS>,
}

impl Table {
    pub(super) fn new(rules: Rules) -> Self {
        Self { rules, actions: Vec::with_capacity(64), ..Self::default() }
    }

    /// The table's options.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Every action so far but the discards, with its seat.
    pub fn actions(&self) -> &[(Seat, Action)] {
        &self.actions
    }

    /// The bidding.
    #[inline]
    pub fn auction(&self) -> &Auction {
        &self.auction
    }

    /// The game, once it is declared.
    #[inline]
    pub fn contract(&self) -> Option<Contract> {
        self.contract
    }

    /// The winner of the auction.
    #[inline]
    pub fn declarer(&self) -> Option<Seat> {
        self.auction.declarer()
    }

    /// The declarer and the game, once it is declared.
    #[inline]
    pub fn game(&self) -> Option<(Seat, Contract)> {
        self.auction.declarer().zip(self.contract)
    }

    /// What the deal waits for.
    #[inline]
    pub fn stage(&self) -> Stage {
        let Some(contract) = self.contract else {
            return match (self.auction.turn(), self.auction.declarer()) {
                (Some(_), _) => Stage::Bidding,
                (None, None) => Stage::Over,
                (None, Some(_)) if self.has_picked_up => Stage::Declaring,
                (None, Some(_)) => Stage::Choosing,
            };
        };
        let is_lost = match contract.kind() {
            Kind::Null => !self.won()[0].is_empty(),
            _ => contract.needs_every_trick() && !self.won()[1].is_empty(),
        };
        let is_played_out =
            self.trick.is_empty() && self.played().len() >= SEATS * usize::from(TRICKS);
        if is_lost || is_played_out { Stage::Over } else { Stage::Playing }
    }

    /// The seat that is to act, unless the deal is over.
    #[inline]
    pub fn turn(&self) -> Seat {
        match self.contract {
            Some(_) => self.leader.after(self.trick.len(), SEATS),
            None => self.auction.turn().or(self.auction.declarer()).unwrap_or(Seat::FIRST),
        }
    }

    /// The cards of the open trick, from its lead.
    #[inline]
    pub fn trick(&self) -> &[Card] {
        &self.trick
    }

    /// The cards that a seat has played, also to the open trick.
    #[inline]
    pub fn played_by(&self, seat: Seat) -> CardSet {
        self.played[seat]
    }

    /// The cards that anyone has played.
    #[inline]
    pub fn played(&self) -> CardSet {
        CardSet::union(self.played.0)
    }

    /// The cards that a seat cannot hold, since it did not follow their suit.
    #[inline]
    pub fn lacks(&self, seat: Seat) -> CardSet {
        self.lacks[seat]
    }

    /// The cards in the tricks of the declarer, and in those of the defenders.
    #[inline]
    pub fn won(&self) -> [CardSet; 2] {
        let declarer = self.auction.declarer().unwrap_or(Seat::FIRST);
        let won = |steps| self.won[declarer.after(steps, SEATS)];
        [won(0), won(1) | won(2)]
    }

    /// The tricks of the declarer, and those of the defenders.
    pub fn tricks(&self) -> [u8; 2] {
        self.won().map(|cards| (cards.len() / SEATS) as u8)
    }

    pub(super) fn has_picked_up(&self, seat: Seat) -> bool {
        self.has_picked_up && self.declarer() == Some(seat)
    }

    /// The cards played, in order.
    pub(super) fn plays(&self) -> impl Iterator<Item = Card> {
        self.actions.iter().filter_map(|(_, action)| action.card())
    }

    /// The number of cards that a seat holds, apart from a skat that it has picked up.
    pub fn hand_size(&self, seat: Seat) -> usize {
        usize::from(TRICKS).saturating_sub(self.played[seat].len())
    }

    /// Those of a hand that may be played now.
    pub fn playable(&self, hand: CardSet) -> CardSet {
        let following = self.suit_led().map(|suit| hand & suit);
        following.filter(|cards| !cards.is_empty()).unwrap_or(hand)
    }

    fn suit_led(&self) -> Option<CardSet> {
        Some(self.contract?.kind().suit_of(*self.trick.first()?))
    }

    /// Calls `offer` with each action of the seat to act, which holds `hand`.
    pub(super) fn offer(&self, hand: CardSet, mut offer: impl FnMut(Action)) {
        let games = |is_hand| Contract::all(is_hand, self.auction.bid()).map(Action::Declare);
        match self.stage() {
            Stage::Bidding => {
                let jumps = self.auction.raises().iter().skip(1).filter(|_| self.rules.jump_bids);
                let stay = self.auction.stay().map(|(action, _)| action);
                let calls = [Action::Pass].into_iter().chain(stay);
                calls.chain(jumps.map(|&bid| Action::Bid(bid))).for_each(offer);
            }
            Stage::Choosing => [Action::PickUp].into_iter().chain(games(true)).for_each(offer),
            Stage::Declaring if hand.len() > TRICKS.into() => {
                hand.iter().for_each(|card| offer(Action::Discard(card)));
            }
            Stage::Declaring => games(false).for_each(offer),
            Stage::Playing => self.playable(hand).iter().for_each(|card| offer(Action::Play(card))),
            Stage::Over => {}
        }
    }

    /// Without the `hand`, only what everyone could tell is checked.
    pub(super) fn check(
        &self,
        seat: Seat,
        action: Action,
        hand: Option<CardSet>,
    ) -> Result<(), Illegal> {
        let holds = |card| hand.unwrap_or(DECK - self.played() - self.lacks[seat]).contains(card);
        let has_spare_cards = hand.map(|hand| hand.len() > TRICKS.into());
        let refusal = match (self.stage(), action) {
            (Stage::Over, _) => "the deal is over",
            _ if seat != self.turn() => return Err(Illegal::OUT_OF_TURN),
            (Stage::Bidding, _) => return self.auction.check(action, self.rules.jump_bids),
            (Stage::Choosing | Stage::Declaring, Action::Declare(contract))
                if !contract.may_follow(self.auction.bid()) =>
            {
                "that null game is worth less than the bid"
            }
            (Stage::Choosing, Action::PickUp) => return Ok(()),
            (Stage::Choosing, Action::Declare(contract)) if contract.is_hand() => return Ok(()),
            (Stage::Choosing, _) => "it must pick up the skat or declare a hand game",
            (Stage::Declaring, Action::Discard(card)) if has_spare_cards != Some(false) => {
                return require(holds(card), "it does not hold that card");
            }
            (Stage::Declaring, _) if has_spare_cards == Some(true) => "it must discard two cards",
            (Stage::Declaring, Action::Declare(contract)) if !contract.is_hand() => return Ok(()),
            (Stage::Declaring, Action::Declare(_)) => "it has picked up the skat",
            (Stage::Declaring, _) => "it must declare a game",
            (Stage::Playing, Action::Play(card)) if !holds(card) => "it does not hold that card",
            (Stage::Playing, Action::Play(card)) => {
                let follows = hand.is_none_or(|hand| self.playable(hand).contains(card));
                return require(follows, "it must follow suit");
            }
            (Stage::Playing, _) => "it must play a card",
        };
        Err(Illegal(refusal))
    }

    /// Takes a checked action, and gives the winner if it completes a trick.
    pub(super) fn advance(&mut self, action: Action) -> Option<Seat> {
        let seat = self.turn();
        match action {
            Action::Discard(_) => return None,
            Action::Bid(_) | Action::Hold | Action::Pass => self.auction.advance(action),
            Action::PickUp => self.has_picked_up = true,
            Action::Declare(contract) => self.contract = Some(contract),
            Action::Play(card) => {
                let unfollowed = self.suit_led().filter(|suit| !suit.contains(card));
                self.lacks[seat] |= unfollowed.unwrap_or_default();
                self.played[seat] |= CardSet::only(card);
                self.trick.push(card);
            }
        }
        self.actions.push((seat, action));
        let kind = self.contract.filter(|_| self.trick.len() >= SEATS)?.kind();
        let cards = self.trick.iter().copied().enumerate();
        let (steps, _) =
            cards.reduce(|top, next| if kind.beats(next.1, top.1) { next } else { top })?;
        self.leader = self.leader.after(steps, SEATS);
        self.won[self.leader] |= self.trick.drain(..).collect();
        Some(self.leader)
    }

    /// The end of a decided game. `held` is what the declarer has not played.
    pub(super) fn settle(&self, held: CardSet, skat: CardSet) -> Option<Settlement> {
        let (declarer, contract) = self.game().filter(|_| self.stage() == Stage::Over)?;
        let [own, others] = self.tricks();
        let (points, is_played_out) = (points(self.won()[0] | skat), own + others == TRICKS);
        let result = PlayResult { points, tricks: own, is_played_out };
        let matadors = matadors(contract.kind(), held | skat | self.played[declarer]);
        Some(Settlement::new(contract, self.auction.bid(), matadors, result))
    }
}
