//! The card play with all hands, for searches, and one seat's part of it.

use ggzbot_core::{BySeat, Seat};

use crate::order::{CLUB_JACK, CLUB_QUEEN};
use crate::pile::{Pile, Spot};
use crate::scoring::Score;
use crate::trail::{EVERYONE, Seats, Trail, bit};
use crate::{Contract, Party, Rules, SEATS};

pub(super) type Hands = BySeat<Pile, SEATS>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Play {
    pub trail: Trail,
    pub hands: Hands,
    /// Those who are Re by their cards.
    queens: Seats,
}

impl Play {
    /// The hands are in the trail's order.
    #[inline(always)]
    pub(super) fn new(trail: Trail, hands: Hands) -> Self {
        let re = Seat::all(SEATS).filter(|&seat| trail.party(seat, hands[seat]) == Party::Re);
        Self { trail, hands, queens: re.map(bit).sum() }
    }

    /// The hands are in the normal order.
    pub(super) fn start(
        rules: &Rules,
        (declarer, contract): (Seat, Contract),
        dealt: &Hands,
    ) -> Self {
        let trail = Trail::new(rules, contract, declarer);
        let hands = if contract.is_solo() {
            BySeat(dealt.0.map(|it| trail.order.arrange(it)))
        } else {
            *dealt
        };
        Self::new(trail, hands)
    }

    #[inline(always)]
    pub(super) fn re(&self) -> Seats {
        self.queens | self.trail.shown[Party::Re as usize]
    }

    #[inline(always)]
    pub(super) fn party(&self, seat: Seat) -> Party {
        Party::of(self.re() & bit(seat) != 0)
    }

    #[inline(always)]
    pub(super) fn legal(&self) -> u32 {
        self.trail.legal(self.hands[self.trail.turn])
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, spot: Spot) {
        let hand = &mut self.hands[self.trail.turn];
        *hand = *hand - Pile::one(spot);
        self.trail.advance(spot);
    }

    #[inline(always)]
    pub(super) fn after(mut self, spot: Spot) -> Self {
        self.advance(spot);
        self
    }

    /// Whether the seat whose turn it is may announce its party's next step.
    #[inline(always)]
    pub(super) fn may_raise(&self) -> bool {
        !self.trail.levels_with(self.trail.tricks_left(), self.party(self.trail.turn)).is_empty()
    }

    #[inline(always)]
    pub(super) fn raise(&mut self) {
        let (seat, party) = (self.trail.turn, self.party(self.trail.turn));
        self.trail.announce(seat, party, self.trail.levels[party as usize] + 1);
    }

    /// That of the seat whose turn it is.
    #[inline(always)]
    pub(super) fn sight(&self) -> Sight<'_> {
        Sight::new(&self.trail, self.trail.turn, self.hands[self.trail.turn])
    }

    #[inline(always)]
    pub(super) fn score(&self) -> Score {
        Score::new(&self.trail, self.re())
    }
}

/// What another seat is to this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Unknown,
    Friend,
    Foe,
}

/// What one seat knows of the card play.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub trail: &'a Trail,
    pub seat: Seat,
    pub hand: Pile,
    pub unseen: Pile,
    pub party: Party,
    /// The seat itself is among its friends. Both take it that nobody else has a silent marriage.
    pub friends: Seats,
    pub foes: Seats,
}

impl<'a> Sight<'a> {
    #[inline(always)]
    pub(super) fn new(trail: &'a Trail, seat: Seat, hand: Pile) -> Self {
        let (party, unseen) = (trail.party(seat, hand), trail.live - hand);
        let mut sight = Self { trail, seat, hand, unseen, party, friends: 0, foes: 0 };
        let [mut re, kontra] = sight.certain_parties();
        if trail.contract == Contract::Normal && kontra.count_ones() == 2 {
            re = EVERYONE ^ kontra;
        }
        (sight.friends, sight.foes) = match party {
            _ if trail.is_courting => (bit(seat), 0),
            Party::Re => (re, kontra),
            Party::Kontra => (kontra, re),
        };
        sight
    }

    #[inline(always)]
    pub(super) fn has_silent_marriage(&self) -> bool {
        self.trail.contract == Contract::Normal
            && self.hand.copies(CLUB_QUEEN) + u32::from(self.trail.club_queens[self.seat]) == 2
    }

    /// The seats that are surely Re, and surely Kontra.
    #[inline(always)]
    pub(super) fn certain_parties(&self) -> [Seats; 2] {
        let mut known = self.trail.shown;
        if self.trail.contract != Contract::Normal {
            return known;
        }
        known[self.party as usize] |= bit(self.seat);
        let [re, kontra] = known;
        if re.count_ones() == 2 || self.has_silent_marriage() {
            [re, EVERYONE ^ re]
        } else if kontra.count_ones() + u32::from(self.party == Party::Re) >= 3 {
            [EVERYONE ^ kontra, kontra]
        } else {
            known
        }
    }

    #[inline(always)]
    pub(super) fn relation(&self, seat: Seat) -> Relation {
        match (self.friends & bit(seat), self.foes & bit(seat)) {
            (0, 0) => Relation::Unknown,
            (0, _) => Relation::Foe,
            _ => Relation::Friend,
        }
    }

    /// The chance that a seat ends on this one's side, if nothing but the parties shown is heeded.
    pub(super) fn friendliness(&self, seat: Seat) -> f32 {
        match self.relation(seat) {
            Relation::Friend => 1.0,
            Relation::Foe => 0.0,
            Relation::Unknown => 1.0 / (EVERYONE ^ (self.friends | self.foes)).count_ones() as f32,
        }
    }

    /// The legal cards, less those that come to the same as a lower one.
    #[inline(always)]
    pub(super) fn choices(&self) -> u32 {
        let trail = self.trail;
        let on_table = u32::from(trail.trick.len > 0) << trail.trick.best;
        // One may become Karlchen, and the other shows its party.
        let unique = if trail.contract.is_solo() { 0 } else { 1 << CLUB_JACK | 1 << CLUB_QUEEN };
        trail.order.distinct(trail.legal(self.hand), self.unseen.kinds() | on_table, unique)
    }

    /// Whether it may announce its party's next step.
    #[inline(always)]
    pub(super) fn may_raise(&self) -> bool {
        !self.trail.open_levels(self.seat, self.party).is_empty()
    }

    /// Whether that chance goes with its next card.
    #[inline(always)]
    pub(super) fn is_last_chance(&self) -> bool {
        let cards = self.trail.hand_size(self.seat).saturating_sub(1);
        self.trail.levels_with(cards, self.party).is_empty()
    }
}
