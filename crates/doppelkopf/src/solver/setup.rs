//! A position that is given card by card, and the checks that it can occur.

use ggzbot_core::cards::Card;
use ggzbot_core::{BySeat, Seat, SeatSet};
use ggzbot_formats::text::join;

use crate::pile::Pile;
use crate::play::{Hands, Play};
use crate::public_state::{PublicState, Seats, bit, later};
use crate::{ALL_EYES, Contract, Hand, Rules, SEATS};

/// A position in the card play. Cards that it does not name are in earlier tricks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The cards that each seat still holds.
    pub hands: [Hand; SEATS],
    /// The cards of the open trick, from its lead.
    pub trick: Vec<Card>,
    /// The game.
    pub contract: Contract,
    /// The soloist, or the holder of a marriage.
    pub declarer: Option<Seat>,
    /// The Re party. It is needed where neither a solo nor the queens of clubs show it.
    pub re: Option<SeatSet>,
    /// Who leads the open trick.
    pub leader: Seat,
    /// As in [`Rules::second_ten_wins`].
    pub second_ten_wins: bool,
    /// The eyes in Re's earlier tricks.
    pub taken: u8,
}

/// Why a position cannot be solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The game is not yet settled, or is over.
    #[error("no card is to be played")]
    NotPlaying,
    /// A seat is not at the table.
    #[error("there is no seat {0}")]
    NoSuchSeat(Seat),
    /// A card is there three times or more.
    #[error("it has {0} more than twice")]
    RepeatedCard(Card),
    /// The open trick is full.
    #[error("an open trick has at most three cards")]
    LongTrick,
    /// The hands, which have these sizes, are unequal or empty.
    #[error("the seats have {} cards, with those in the trick", join(.0, ", "))]
    HandSizes([u32; SEATS]),
    /// The parties are unknown, or do not fit the game and the hands, for this reason.
    #[error("{0}")]
    Parties(&'static str),
    /// Earlier tricks do not hold so many eyes.
    #[error("Re has taken {taken} eyes, but only {gone} are gone")]
    TooManyEyes {
        /// What Re is said to have.
        taken: u8,
        /// The eyes of the cards that are not named.
        gone: u8,
    },
    /// A card of the open trick is not legal.
    #[error("{0} does not follow suit")]
    Revoke(Card),
}

impl Setup {
    /// With the cards of the open trick, in the normal order.
    fn whole_hands(&self) -> Result<Hands, SolveError> {
        if self.trick.len() >= SEATS {
            return Err(SolveError::LongTrick);
        }
        let on_table = (0..).map(|steps| later(self.leader, steps)).zip(&self.trick);
        let parts = on_table.map(|(seat, &card)| (seat, Hand::only(card)));
        let (mut hands, mut all) = (Hands::default(), Pile::EMPTY);
        for (seat, Hand(part)) in parts.chain(Seat::all(SEATS).zip(self.hands)) {
            if let Some(&card) = Hand(part - (Pile::FULL - all)).sorted(self.contract).first() {
                return Err(SolveError::RepeatedCard(card));
            }
            (hands[seat], all) = (hands[seat] + part, all + part);
        }
        let sizes = hands.0.map(Pile::len);
        if sizes[0] == 0 || sizes != [sizes[0]; SEATS] {
            return Err(SolveError::HandSizes(sizes));
        }
        Ok(hands)
    }

    fn re(&self, hands: &Hands) -> Result<Seats, &'static str> {
        let queens = BySeat(hands.0.map(|hand| Hand(hand).club_queens()));
        let holders: Seats = Seat::all(SEATS).filter(|&seat| queens[seat] > 0).map(bit).sum();
        let named = self.re.map(|seats| seats.iter().map(bit).sum::<Seats>());
        let declarer = self.declarer.map(bit);
        if self.contract == Contract::Normal && declarer.is_some() {
            return Err("a normal game has no declarer, so it needs its `game`");
        }
        if self.contract.is_solo() {
            let soloist = declarer.or(named).ok_or("a solo needs its `declarer`")?;
            let is_alone = soloist.count_ones() == 1 && named.is_none_or(|named| named == soloist);
            return if is_alone { Ok(soloist) } else { Err("a soloist is Re alone") };
        }
        let shows_all = self.contract == Contract::Normal && queens.0.iter().sum::<u32>() == 2;
        let re = named.or(shows_all.then_some(holders));
        let re = re.ok_or("the hands do not show the parties, so it needs `re_seats`")?;
        let surely_re = holders | declarer.unwrap_or(0);
        if !(1..=2).contains(&re.count_ones()) {
            Err("Re is one seat or two")
        } else if surely_re & !re != 0 {
            Err("a queen of clubs or the marriage is not with Re")
        } else if self.contract == Contract::Marriage && surely_re.count_ones() > 1 {
            Err("the queens of clubs of a marriage are with its holder")
        } else if self.contract == Contract::Normal && queens.0.contains(&2) && re != holders {
            Err("a silent marriage is Re alone")
        } else {
            Ok(re)
        }
    }

    /// The position, and the seats of Re.
    pub(super) fn play(&self) -> Result<(Play, Seats), SolveError> {
        let mut seats =
            self.re.unwrap_or_default().iter().chain(self.declarer).chain([self.leader]);
        if let Some(seat) = seats.find(|seat| seat.index() >= SEATS) {
            return Err(SolveError::NoSuchSeat(seat));
        }
        let dealt = self.whole_hands()?;
        let re = self.re(&dealt).map_err(SolveError::Parties)?;
        let rules =
            Rules { first: self.leader, second_ten_wins: self.second_ten_wins, ..Rules::default() };
        let mut public = PublicState::new(&rules, self.contract, Seat::FIRST);
        let (order, taken) = (public.order, self.taken);
        let hands = BySeat(dealt.0.map(|hand| order.arrange(hand)));
        public.live = hands.0.into_iter().fold(Pile::EMPTY, |all, hand| all + hand);
        public.size = hands[Seat::FIRST].len() as u8;
        let left: u8 = public.live.iter().map(|id| order.eyes(id)).sum();
        if taken > ALL_EYES - left {
            return Err(SolveError::TooManyEyes { taken, gone: ALL_EYES - left });
        }
        let mut play = Play::new(public, hands);
        for &card in &self.trick {
            let id = order.card_id(card).filter(|&id| play.legal() >> id & 1 == 1);
            play.advance(id.ok_or(SolveError::Revoke(card))?);
        }
        Ok((play, re))
    }
}
