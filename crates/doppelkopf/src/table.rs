//! What all seats know of a deal, and which public deeds the rules allow.

use ggzbot_core::cards::Card;
use ggzbot_core::checks::require;
use ggzbot_core::{Illegal, Seat, SeatSet};
use serde::{Deserialize, Serialize};

use crate::public_state::{PublicState, bit, later};
use crate::scoring::Score;
use crate::{Announcement, Contract, Hand, Party, Rules, SEATS, Settlement, Standing};

/// What a seat does in public.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    /// It has no reservation.
    Healthy,
    /// It has a reservation.
    Reserved,
    /// Its reservation ranks highest, and is for this game.
    Declared(Contract),
    /// It speaks for this party.
    Announced(Party, Announcement),
    /// It plays a card.
    Played(Card),
}

/// How far a deal has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Each seat in turn is healthy or reserves.
    Reserving,
    /// The highest reservation is about to be named. Nobody has a choice.
    Declaring,
    /// Cards and announcements.
    Playing,
    /// All tricks are played.
    Over,
}

/// The public part of a deal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Record", try_from = "Record")]
pub struct Table {
    rules: Rules,
    standing: Standing,
    deeds: Vec<(Seat, Deed)>,
    public: Option<PublicState>,
    /// Whether the others have declined to announce since the last deed.
    is_closed: bool,
}

/// The stored form of a [`Table`]. Reading it checks each deed.
#[derive(Serialize, Deserialize)]
struct Record {
    rules: Rules,
    #[serde(default, skip_serializing_if = "Standing::is_start")]
    standing: Standing,
    deeds: Vec<(Seat, Deed)>,
    closed: bool,
}

impl From<Table> for Record {
    fn from(Table { rules, standing, deeds, is_closed, .. }: Table) -> Self {
        Self { rules, standing, deeds, closed: is_closed }
    }
}

impl TryFrom<Record> for Table {
    type Error = Illegal;

    fn try_from(record: Record) -> Result<Self, Illegal> {
        let mut table = Self::at(record.rules, record.standing);
        for (seat, deed) in record.deeds {
            table.check(seat, deed, None)?;
            table.advance(seat, deed);
        }
        Ok(Self { is_closed: record.closed, ..table })
    }
}

impl Table {
    /// The first deal of a game.
    pub(super) fn new(mut rules: Rules) -> Self {
        if rules.tournament {
            (rules.owes_solo, rules.forced_solo) = (SeatSet::all(SEATS), false);
        }
        Self::at(rules, Standing::default())
    }

    pub(super) fn at(rules: Rules, standing: Standing) -> Self {
        Self { rules, standing, deeds: Vec::with_capacity(64), public: None, is_closed: false }
    }

    /// How the game stood before this deal.
    pub fn standing(&self) -> Standing {
        self.standing
    }

    /// The table's options.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Everything that has been done, in order.
    pub fn deeds(&self) -> &[(Seat, Deed)] {
        &self.deeds
    }

    /// How far the deal has come.
    pub fn stage(&self) -> Stage {
        match &self.public {
            None if self.deeds.len() < SEATS => Stage::Reserving,
            None => Stage::Declaring,
            Some(public) if public.is_over() => Stage::Over,
            Some(_) => Stage::Playing,
        }
    }

    /// Who is to reserve or to play a card.
    pub fn turn(&self) -> Seat {
        let reserving = || later(self.rules.first, self.deeds.len().min(SEATS) as u8);
        self.public.as_ref().map_or_else(reserving, |public| public.turn)
    }

    /// The game, once the reservations are settled.
    pub fn contract(&self) -> Option<Contract> {
        self.public.as_ref().map(|public| public.contract)
    }

    /// The soloist, or the holder of a declared marriage.
    pub fn declarer(&self) -> Option<Seat> {
        let &(seat, deed) = self.deeds.get(SEATS)?;
        matches!(deed, Deed::Declared(_)).then_some(seat)
    }

    /// The cards of the open trick, in order.
    pub fn trick(&self) -> Vec<Card> {
        let length = self.public.as_ref().map_or(0, |public| public.trick.len.into());
        let cards: Vec<Card> = self.plays().map(|(_, card)| card).collect();
        cards[cards.len() - length..].to_vec()
    }

    /// Whether a card is a trump. None is before the game is settled.
    pub fn is_trump(&self, card: Card) -> bool {
        self.public.as_ref().is_some_and(|public| public.order.has_trump(card))
    }

    /// Whether `card` takes a trick from `top`, which was played before it. None does before the
    /// game is settled.
    pub fn beats(&self, card: Card, top: Card) -> bool {
        let Some(PublicState { order, .. }) = self.public else { return false };
        let ids = order.card_id(card).zip(order.card_id(top));
        ids.is_some_and(|(id, top)| order.beaters(top) >> id & 1 == 1)
    }

    /// The eyes in a seat's tricks.
    pub fn eyes(&self, seat: Seat) -> u8 {
        self.public.as_ref().map_or(0, |public| public.eyes[seat])
    }

    /// The last that a party has announced.
    pub fn announced(&self, party: Party) -> Option<Announcement> {
        let level = self.public.as_ref()?.levels[party as usize];
        (level > 0).then(|| Announcement::new(party, level))
    }

    /// A seat's party, if all can tell it.
    pub fn party_of(&self, seat: Seat) -> Option<Party> {
        let shown = self.public.as_ref()?.shown;
        Party::BOTH.into_iter().find(|&party| shown[party as usize] & bit(seat) != 0)
    }

    /// How the deal ended; `None` before that.
    pub fn settlement(&self) -> Option<Settlement> {
        let public = self.public.as_ref().filter(|public| public.is_over())?;
        Some(Score::new(public, public.shown[Party::Re as usize]).settlement())
    }

    pub(super) fn public_state(&self) -> Option<&PublicState> {
        self.public.as_ref()
    }

    pub(super) fn plays(&self) -> impl Iterator<Item = (Seat, Card)> {
        self.deeds.iter().filter_map(|&(seat, deed)| match deed {
            Deed::Played(card) => Some((seat, card)),
            _ => None,
        })
    }

    /// The cards that a seat has played, also to the open trick.
    pub fn played_by(&self, seat: Seat) -> Hand {
        self.played_among(SeatSet::only(seat))
    }

    /// The cards that anyone has played.
    pub fn played(&self) -> Hand {
        self.played_among(SeatSet::all(SEATS))
    }

    fn played_among(&self, seats: SeatSet) -> Hand {
        let own = self.plays().filter(|&(seat, _)| seats.contains(seat));
        own.fold(Hand::default(), |hand, (_, card)| Hand(hand.0 + Hand::only(card).0))
    }

    /// The number of cards that a seat holds.
    pub fn hand_size(&self, seat: Seat) -> usize {
        self.public.as_ref().map_or(self.rules.tricks(), |public| public.hand_size(seat)).into()
    }

    pub(super) fn has_reserved(&self, seat: Seat) -> bool {
        self.deeds.iter().take(SEATS).any(|&done| done == (seat, Deed::Reserved))
    }

    /// The seats that are asked whether they announce out of turn. A seat whose party is hidden is
    /// asked if either party could, so that asking tells nothing.
    pub(super) fn window(&self) -> SeatSet {
        let is_open = self.rules.out_of_turn && !self.is_closed;
        let Some(public) = self.public.as_ref().filter(|_| is_open) else { return SeatSet::EMPTY };
        let could = |seat, party: Party| {
            public.shown[party.other() as usize] & bit(seat) == 0
                && !public.open_levels(seat, party).is_empty()
        };
        let others = Seat::all(SEATS).filter(|&seat| seat != public.turn);
        others.filter(|&seat| Party::BOTH.into_iter().any(|party| could(seat, party))).collect()
    }

    pub(super) fn close(&mut self) {
        self.is_closed = true;
    }

    /// Whether a seat with this hand may ask for a game. Being healthy asks for the normal one.
    pub(super) fn check_reservation(
        &self,
        seat: Seat,
        contract: Contract,
        hand: Option<Hand>,
    ) -> Result<(), Illegal> {
        match self.rules.forced_soloist() {
            Some(soloist) if soloist == seat => {
                require(contract.is_solo(), "it must play its solo")?
            }
            Some(_) => require(contract == Contract::Normal, "another seat must play its solo")?,
            None => {}
        }
        let may_marry = hand.is_none_or(|hand| hand.club_queens() == 2);
        require(contract != Contract::Marriage || may_marry, "it lacks a queen of clubs")
    }

    /// `hand` is the seat's, if it is known. Windows are left to the caller.
    pub(super) fn check(&self, seat: Seat, deed: Deed, hand: Option<Hand>) -> Result<(), Illegal> {
        require(seat.index() < SEATS, "there is no such seat")?;
        let on_turn = || if seat == self.turn() { Ok(()) } else { Err(Illegal::OUT_OF_TURN) };
        match (self.stage(), deed, &self.public) {
            (Stage::Reserving, Deed::Healthy, _) => {
                on_turn().and(self.check_reservation(seat, Contract::Normal, hand))
            }
            (Stage::Reserving, Deed::Reserved, _) => {
                on_turn().and(self.check_reservation(seat, Contract::AcesSolo, hand))
            }
            (Stage::Declaring, Deed::Declared(contract), _) => {
                let is_reserved = self.has_reserved(seat) && contract != Contract::Normal;
                require(is_reserved, "it did not reserve that")?;
                self.check_reservation(seat, contract, hand)
            }
            (Stage::Playing, Deed::Announced(party, announcement), Some(public)) => {
                if !self.rules.out_of_turn {
                    on_turn()?;
                }
                check_announcement(public, seat, party, announcement, hand)
            }
            (Stage::Playing, Deed::Played(card), Some(public)) => {
                on_turn().and(check_card(public, card, hand))
            }
            (Stage::Reserving | Stage::Declaring, ..) => {
                Err(Illegal("the game is not yet settled"))
            }
            (Stage::Playing, ..) => Err(Illegal("the reservations are over")),
            (Stage::Over, ..) => Err(Illegal("the deal is over")),
        }
    }

    /// Takes a deed that [`Table::check`] allows. Gives the winner of a trick that it completes.
    pub(super) fn advance(&mut self, seat: Seat, deed: Deed) -> Option<Seat> {
        self.deeds.push((seat, deed));
        self.is_closed = false;
        match (deed, &mut self.public) {
            (Deed::Played(card), Some(public)) => {
                public.advance(public.order.card_id(card)?);
                return (public.trick.len == 0).then_some(public.turn);
            }
            (Deed::Announced(party, announcement), Some(public)) => {
                public.announce(seat, party, announcement.level())
            }
            (Deed::Declared(contract), _) => {
                self.public = Some(PublicState::new(&self.rules, contract, seat))
            }
            _ if self.deeds.len() == SEATS
                && self.deeds.iter().all(|done| done.1 == Deed::Healthy) =>
            {
                self.public = Some(PublicState::new(&self.rules, Contract::Normal, seat));
            }
            _ => {}
        }
        None
    }
}

fn check_announcement(
    public: &PublicState,
    seat: Seat,
    party: Party,
    announcement: Announcement,
    hand: Option<Hand>,
) -> Result<(), Illegal> {
    require(!public.is_marriage_open, "the marriage is not yet decided")?;
    let level = announcement.level();
    let is_member = public.shown[party.other() as usize] & bit(seat) == 0
        && hand.is_none_or(|hand| public.party(seat, public.order.arrange(hand.0)) == party);
    let fits_party = announcement == Announcement::new(party, level);
    require(is_member && fits_party, "it is not of that party")?;
    require(level > public.levels[party as usize], "its party has said that already")?;
    require(public.open_levels(seat, party).contains(&level), "it is too late for that")
}

fn check_card(public: &PublicState, card: Card, hand: Option<Hand>) -> Result<(), Illegal> {
    let seat = public.turn;
    let id = public.order.card_id(card).ok_or(Illegal("the deck has no such card"))?;
    require(public.live.copies(id) > 0, "no hand holds that card")?;
    require(public.lacks[seat] >> id & 1 == 0, "it has shown that it has none of that suit")?;
    if Hand::only(card).club_queens() > 0 && !public.contract.is_solo() {
        let is_kontra = public.shown[Party::Kontra as usize] & bit(seat) != 0;
        require(!is_kontra, "Kontra has no queen of clubs")?;
    }
    let Some(hand) = hand.map(|hand| public.order.arrange(hand.0)) else { return Ok(()) };
    require(hand.copies(id) > 0, "it does not hold that card")?;
    require(public.legal(hand) >> id & 1 == 1, "it must follow suit")
}
