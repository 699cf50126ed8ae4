//! The card play with all hands, for searches, and one seat's part of it.

use ggzbot_ai::Simulator;
use ggzbot_core::{BySeat, Seat};

use crate::order::{CLUB_JACK, CLUB_QUEEN};
use crate::pile::{CardId, Pile};
use crate::public_state::{EVERYONE, PublicState, Seats, bit};
use crate::scoring::Score;
use crate::{Contract, Party, Rules, SEATS};

pub(super) type Hands = BySeat<Pile, SEATS>;

/// A game, and the seat that asks for it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Declaration {
    pub seat: Seat,
    pub contract: Contract,
}

impl Declaration {
    /// That of a seat which is healthy.
    pub(super) fn normal(seat: Seat) -> Self {
        Self { seat, contract: Contract::Normal }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Play {
    pub public: PublicState,
    pub hands: Hands,
    /// Those who are Re by their cards.
    queens: Seats,
}

impl Play {
    /// The hands are in the order of the game.
    #[inline(always)]
    pub(super) fn new(public: PublicState, hands: Hands) -> Self {
        let re = Seat::all(SEATS).filter(|&seat| public.party(seat, hands[seat]) == Party::Re);
        Self { public, hands, queens: re.map(bit).sum() }
    }

    /// The game that is played if this one is asked for, and the others reserve only a marriage.
    /// The hands are in the normal order.
    pub(super) fn start(rules: &Rules, asked: Declaration, dealt: &Hands) -> Self {
        let is_married = |&seat: &Seat| seat != asked.seat && dealt[seat].copies(CLUB_QUEEN) == 2;
        let public = match Seat::all(SEATS).find(is_married) {
            Some(holder) if asked.contract == Contract::Normal => {
                PublicState::new(rules, Contract::Marriage, holder)
            }
            _ => PublicState::new(rules, asked.contract, asked.seat),
        };
        let arranged = || BySeat(dealt.0.map(|hand| public.order.arrange(hand)));
        Self::new(public, if public.contract.is_solo() { arranged() } else { *dealt })
    }

    #[inline(always)]
    pub(super) fn re(&self) -> Seats {
        self.queens | self.public.shown[Party::Re as usize]
    }

    #[inline(always)]
    pub(super) fn party(&self, seat: Seat) -> Party {
        Party::of(self.re() & bit(seat) != 0)
    }

    #[inline(always)]
    pub(super) fn legal(&self) -> u32 {
        self.public.legal(self.hands[self.public.turn])
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, id: CardId) {
        let hand = &mut self.hands[self.public.turn];
        *hand = *hand - Pile::one(id);
        self.public.advance(id);
    }

    #[inline(always)]
    pub(super) fn after(mut self, id: CardId) -> Self {
        self.advance(id);
        self
    }

    /// Whether the seat whose turn it is may announce its party's next step.
    #[inline(always)]
    pub(super) fn may_raise(&self) -> bool {
        !self.public.levels_with(self.public.tricks_left(), self.party(self.public.turn)).is_empty()
    }

    #[inline(always)]
    pub(super) fn raise(&mut self) {
        self.raise_by(self.public.turn);
    }

    /// Announces the next step of a seat's party, also out of turn.
    #[inline(always)]
    pub(super) fn raise_by(&mut self, seat: Seat) {
        let party = self.party(seat);
        self.public.announce(seat, party, self.public.levels[party as usize] + 1);
    }

    /// That of the seat whose turn it is.
    #[inline(always)]
    pub(super) fn info(&self) -> InfoSet<'_> {
        InfoSet::new(&self.public, self.public.turn, self.hands[self.public.turn])
    }

    #[inline(always)]
    pub(super) fn score(&self) -> Score {
        Score::new(&self.public, self.re())
    }
}

/// What another seat is to this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Unknown,
    Ally,
    Opponent,
}

/// What one seat knows of the card play.
#[derive(Clone, Copy)]
pub(super) struct InfoSet<'a> {
    pub public: &'a PublicState,
    pub seat: Seat,
    pub hand: Pile,
    pub unseen: Pile,
    pub party: Party,
    /// The seat itself is among its allies. Both take it that nobody else has a silent marriage.
    pub allies: Seats,
    pub opponents: Seats,
}

impl<'a> InfoSet<'a> {
    #[inline(always)]
    pub(super) fn new(public: &'a PublicState, seat: Seat, hand: Pile) -> Self {
        let (party, unseen) = (public.party(seat, hand), public.live - hand);
        let mut info = Self { public, seat, hand, unseen, party, allies: 0, opponents: 0 };
        let [mut re, kontra] = info.certain_parties();
        if public.contract == Contract::Normal && kontra.count_ones() == 2 {
            re = EVERYONE ^ kontra;
        }
        (info.allies, info.opponents) = match party {
            _ if public.is_marriage_open => (bit(seat), 0),
            Party::Re => (re, kontra),
            Party::Kontra => (kontra, re),
        };
        info
    }

    #[inline(always)]
    pub(super) fn has_silent_marriage(&self) -> bool {
        self.public.contract == Contract::Normal
            && self.hand.copies(CLUB_QUEEN) + u32::from(self.public.club_queens[self.seat]) == 2
    }

    /// The seats that are surely Re, and surely Kontra.
    #[inline(always)]
    pub(super) fn certain_parties(&self) -> [Seats; 2] {
        let mut known = self.public.shown;
        if self.public.contract != Contract::Normal {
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
        match (self.allies & bit(seat), self.opponents & bit(seat)) {
            (0, 0) => Relation::Unknown,
            (0, _) => Relation::Opponent,
            _ => Relation::Ally,
        }
    }

    /// The chance that a seat ends on this one's side, if nothing but the parties shown is heeded.
    pub(super) fn ally_chance(&self, seat: Seat) -> f32 {
        match self.relation(seat) {
            Relation::Ally => 1.0,
            Relation::Opponent => 0.0,
            Relation::Unknown => {
                1.0 / (EVERYONE ^ (self.allies | self.opponents)).count_ones() as f32
            }
        }
    }

    /// The legal cards, less those that come to the same as a lower one.
    #[inline(always)]
    pub(super) fn choices(&self) -> u32 {
        let public = self.public;
        let on_table = u32::from(public.trick.len > 0) << public.trick.best;
        // One may become Karlchen, and the other shows its party.
        let unique = if public.contract.is_solo() { 0 } else { 1 << CLUB_JACK | 1 << CLUB_QUEEN };
        public.order.distinct(public.legal(self.hand), self.unseen.kinds() | on_table, unique)
    }

    /// Whether it may announce its party's next step.
    #[inline(always)]
    pub(super) fn may_raise(&self) -> bool {
        !self.public.open_levels(self.seat, self.party).is_empty()
    }

    /// Whether that chance goes with its next card.
    #[inline(always)]
    pub(super) fn is_last_chance(&self) -> bool {
        let cards = self.public.hand_size(self.seat).saturating_sub(1);
        self.public.levels_with(cards, self.party).is_empty()
    }
}

impl Simulator for Play {
    type Move = CardId;
    type InfoSet<'a> = InfoSet<'a>;

    #[inline(always)]
    fn next_to_move(&mut self) -> Option<Seat> {
        (!self.public.is_over()).then_some(self.public.turn)
    }

    #[inline(always)]
    fn info_set(&self, _: Seat) -> InfoSet<'_> {
        self.info()
    }

    #[inline(always)]
    fn apply(&mut self, _: Seat, id: CardId) {
        self.advance(id);
    }

    /// For one of the party, so that a soloist's triple stake does not change the temperature.
    fn utility(&self, seat: Seat) -> f32 {
        let score = self.score();
        worth(&score, seat) / score.stake(seat) as f32
    }
}

/// Tells apart lines that bring the same game points.
const EYE: f32 = 0.01;

/// What a result is worth to a seat, in game points and a little for its party's eyes.
#[inline(always)]
pub(super) fn worth(score: &Score, seat: Seat) -> f32 {
    score.points(seat) as f32
        + EYE * score.stake(seat) as f32 * (f32::from(score.eyes(seat)) - 120.0)
}
