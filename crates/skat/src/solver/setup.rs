//! A position that is given card by card, and the checks that it can occur.

use ggzbot_core::cards::{Card, CardSet};
use ggzbot_core::{BySeat, Seat, SpecError};

use crate::layout::card_id_of;
use crate::play::{Play, PublicState, player};
use crate::{Contract, DECK, Kind, SEATS, TRICKS, points};

/// A position in the card play. Cards that it does not name are in earlier tricks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The cards that each seat still holds, from forehand to rearhand.
    pub hands: [Vec<Card>; SEATS],
    /// Without it, the skat is the two cards that a whole deal leaves, and in an ending is empty.
    pub skat: Option<Vec<Card>>,
    /// The cards of the open trick, from its lead.
    pub trick: Vec<Card>,
    /// Who plays the game.
    pub declarer: Seat,
    /// The game.
    pub contract: Contract,
    /// Who leads the open trick.
    pub leader: Seat,
    /// The points in the declarer's earlier tricks, if they are known.
    pub taken: Option<u8>,
}

/// Why a position cannot be solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The game is not yet declared, or is over.
    #[error("no card is to be played")]
    NotPlaying,
    /// The declarer or the leader is not at the table.
    #[error("there is no seat {0}")]
    NoSuchSeat(Seat),
    /// A card is below a seven.
    #[error("{0} is not a card of Skat")]
    NoSuchCard(Card),
    /// A card is in two places.
    #[error("it has {0} twice")]
    RepeatedCard(Card),
    /// The open trick is full.
    #[error("an open trick has at most two cards")]
    LongTrick,
    /// The hands, which have these sizes, are unequal, empty or too large.
    #[error("the players have {0}, {1} and {2} cards, with those in the trick")]
    HandSizes(usize, usize, usize),
    /// The skat is not two cards.
    #[error("a skat has two cards")]
    SkatSize,
    /// Earlier tricks do not hold so many points.
    #[error("the declarer has taken {taken} points, but only {gone} are gone")]
    TooManyPoints {
        /// What the declarer is said to have.
        taken: u8,
        /// The points of the cards that are not named.
        gone: u8,
    },
    /// The null game is lost already.
    #[error("the declarer of a null game has taken a trick")]
    NullLost,
    /// A card of the open trick is not legal.
    #[error("{0} does not follow suit")]
    Revoke(Card),
    /// The built-in net that orders the cards cannot be read.
    #[error(transparent)]
    Model(#[from] SpecError),
}

impl Setup {
    /// All cards that it names.
    fn named_cards(&self) -> Result<CardSet, SolveError> {
        let mut cards = self.hands.iter().chain(&self.skat).chain([&self.trick]).flatten();
        cards.try_fold(CardSet::EMPTY, |named, &card| match card {
            _ if !DECK.contains(card) => Err(SolveError::NoSuchCard(card)),
            _ if named.contains(card) => Err(SolveError::RepeatedCard(card)),
            _ => Ok(named | CardSet::only(card)),
        })
    }

    pub(super) fn play(&self) -> Result<Play, SolveError> {
        let Self { declarer, contract, leader, .. } = *self;
        if let Some(seat) = [declarer, leader].into_iter().find(|seat| seat.index() >= SEATS) {
            return Err(SolveError::NoSuchSeat(seat));
        }
        let (kind, named) = (contract.kind(), self.named_cards()?);
        let mut hands =
            BySeat(self.hands.each_ref().map(|hand| CardSet::from_iter(hand.iter().copied())));
        if self.trick.len() >= SEATS {
            return Err(SolveError::LongTrick);
        }
        for (steps, &card) in self.trick.iter().enumerate() {
            hands[leader.after(steps, SEATS)] |= CardSet::only(card);
        }
        let [a, b, c] = hands.0.map(CardSet::len);
        if a != b || b != c || !(1..=TRICKS.into()).contains(&a) {
            return Err(SolveError::HandSizes(a, b, c));
        }
        let skat = match &self.skat {
            Some(cards) if cards.len() == 2 => cards.iter().copied().collect(),
            Some(_) => return Err(SolveError::SkatSize),
            None if a == usize::from(TRICKS) => DECK - named,
            None => CardSet::EMPTY,
        };
        let (gone, taken) = (points(DECK - named - skat), self.taken.unwrap_or(0));
        if taken > gone {
            return Err(SolveError::TooManyPoints { taken, gone });
        }
        if kind == Kind::Null && taken > 0 {
            return Err(SolveError::NullLost);
        }
        let mut play = Play::new(declarer, contract, hands, skat);
        play.public = PublicState::new(contract, player(declarer, leader));
        play.public.points[0] = taken;
        // Points that are gone and not his show that the defenders have a trick.
        play.public.tricks[1] = (self.taken.is_some() && !skat.is_empty() && taken < gone).into();
        for &card in &self.trick {
            if play.legal() >> card_id_of(kind, card) & 1 == 0 {
                return Err(SolveError::Revoke(card));
            }
            play.advance(card_id_of(kind, card));
        }
        Ok(play)
    }
}
