//! The public state of the card play. The referee and every search follow the rules through it.

use std::ops::Range;

use ggzbot_core::{BySeat, Seat};

use crate::contract::{OPENING, SCHWARZ};
use crate::order::{CLUB_JACK, CLUB_QUEEN, FOX, Order};
use crate::pile::{CardId, Pile};
use crate::{Contract, Party, Rules, SEATS};

/// Some of the four seats, a bit for each.
pub(super) type Seats = u8;

pub(super) const EVERYONE: Seats = 0b1111;
/// The tricks in which a marriage can find its partner.
const MARRIAGE_TRICKS: u8 = 3;
/// The eyes of a trick that earns an extra point.
const DOPPELKOPF: u8 = 40;

#[inline(always)]
pub(super) fn bit(seat: Seat) -> Seats {
    1 << (seat.index() % SEATS)
}

#[inline(always)]
pub(super) fn later(seat: Seat, steps: u8) -> Seat {
    seat.after(steps.into(), SEATS)
}

#[inline(always)]
pub(super) fn steps_between(from: Seat, to: Seat) -> u8 {
    ((to.index() + SEATS - from.index() % SEATS) % SEATS) as u8
}

/// The trick that is open. It means nothing while its length is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Trick {
    pub len: u8,
    pub eyes: u8,
    pub winner: Seat,
    pub best: CardId,
    /// The cards that follow the lead.
    pub suit: u32,
    /// Who played a fox into it.
    pub foxes: Seats,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PublicState {
    pub order: &'static Order,
    pub contract: Contract,
    pub turn: Seat,
    pub trick: Trick,
    /// The tricks of the whole deal, and those that are complete.
    pub size: u8,
    pub done: u8,
    /// The cards that are in the hands.
    pub live: Pile,
    /// The cards of the suits that a seat has failed to follow.
    pub lacks: BySeat<u32, SEATS>,
    pub eyes: BySeat<u8, SEATS>,
    pub takers: Seats,
    /// Each seat's tricks of 40 eyes, and its Karlchen.
    pub trick_bonuses: BySeat<u8, SEATS>,
    /// For each fox that is in a complete trick: who played it, and who took it.
    pub foxes: [(Seats, Seats); 2],
    /// The seats that all know to be in each party.
    pub shown: [Seats; 2],
    pub club_queens: BySeat<u8, SEATS>,
    /// Whether a marriage still looks for its partner.
    pub is_marriage_open: bool,
    /// How far each party has announced.
    pub levels: [u8; 2],
    /// Whether a party spoke only as a late reply.
    is_late: [bool; 2],
    /// By how many cards a marriage has put off the deadlines.
    delay: u8,
}

impl PublicState {
    /// `declarer` means nothing in a normal game.
    pub(super) fn new(rules: &Rules, contract: Contract, declarer: Seat) -> Self {
        let (order, leads) = (rules.order(contract), rules.is_compulsory(declarer, contract));
        Self {
            order,
            contract,
            turn: later(if leads { declarer } else { rules.first }, 0),
            trick: Trick::default(),
            size: rules.tricks(),
            done: 0,
            live: order.deck(rules.nines),
            lacks: BySeat::default(),
            eyes: BySeat::default(),
            takers: 0,
            trick_bonuses: BySeat::default(),
            foxes: [(0, 0); 2],
            shown: match contract {
                Contract::Normal => [0, 0],
                Contract::Marriage => [bit(declarer), 0],
                _ => [bit(declarer), EVERYONE ^ bit(declarer)],
            },
            club_queens: BySeat::default(),
            is_marriage_open: contract == Contract::Marriage,
            levels: [0; 2],
            is_late: [false; 2],
            delay: 0,
        }
    }

    #[inline(always)]
    pub(super) fn is_over(&self) -> bool {
        self.done == self.size
    }

    /// The open one included.
    #[inline(always)]
    pub(super) fn tricks_left(&self) -> u8 {
        self.size - self.done
    }

    #[inline(always)]
    pub(super) fn hand_size(&self, seat: Seat) -> u8 {
        let has_played = steps_between(self.turn, seat) + self.trick.len >= SEATS as u8;
        self.tricks_left() - u8::from(has_played)
    }

    /// The seats that play to the open trick after the one whose turn it is.
    #[inline(always)]
    pub(super) fn followers(&self) -> impl Iterator<Item = Seat> + use<> {
        let turn = self.turn;
        (1..SEATS as u8 - self.trick.len).map(move |steps| later(turn, steps))
    }

    #[inline(always)]
    pub(super) fn legal(&self, hand: Pile) -> u32 {
        let following = hand.kinds() & self.trick.suit;
        if following == 0 { hand.kinds() } else { following }
    }

    /// The cards that would now win the open trick, or lead it.
    #[inline(always)]
    pub(super) fn winners(&self) -> u32 {
        if self.trick.len == 0 { !0 } else { self.order.beaters(self.trick.best) }
    }

    /// The party of a seat that holds this hand. It is Kontra while a marriage may yet take it.
    #[inline(always)]
    pub(super) fn party(&self, seat: Seat, hand: Pile) -> Party {
        let has_queen = self.contract == Contract::Normal && hand.copies(CLUB_QUEEN) > 0;
        Party::of(has_queen || self.shown[Party::Re as usize] & bit(seat) != 0)
    }

    /// Plays a card for the seat whose turn it is.
    #[inline(always)]
    pub(super) fn advance(&mut self, id: CardId) {
        let (seat, order) = (self.turn, self.order);
        if self.trick.len == 0 {
            self.trick.suit = order.suit(id);
        }
        if self.winners() >> id & 1 == 1 {
            (self.trick.best, self.trick.winner) = (id, seat);
        }
        if self.trick.suit >> id & 1 == 0 {
            self.lacks[seat] |= self.trick.suit;
            if self.trick.suit == order.trumps && self.contract == Contract::Normal {
                self.show(seat, self.party(seat, Pile::EMPTY));
            }
        }
        self.live = self.live - Pile::one(id);
        self.trick.eyes += order.eyes(id);
        self.trick.foxes |= if id == FOX && !self.contract.is_solo() { bit(seat) } else { 0 };
        if id == CLUB_QUEEN && self.contract == Contract::Normal {
            self.club_queens[seat] += 1;
            self.show(seat, Party::Re);
        }
        (self.trick.len, self.turn) = (self.trick.len + 1, later(seat, 1));
        if usize::from(self.trick.len) == SEATS {
            self.finish_trick();
        }
    }

    #[inline(always)]
    fn finish_trick(&mut self) {
        let Trick { eyes, winner, best, mut foxes, .. } = std::mem::take(&mut self.trick);
        (self.turn, self.done) = (winner, self.done + 1);
        self.eyes[winner] += eyes;
        self.takers |= bit(winner);
        let is_karlchen = self.is_over() && best == CLUB_JACK;
        self.trick_bonuses[winner] += u8::from(eyes >= DOPPELKOPF) + u8::from(is_karlchen);
        while foxes != 0 {
            let owner = foxes & foxes.wrapping_neg();
            self.foxes = [(owner, bit(winner)), self.foxes[0]];
            foxes ^= owner;
        }
        let re = self.shown[Party::Re as usize] | bit(winner);
        if self.is_marriage_open && (re != bit(winner) || self.done == MARRIAGE_TRICKS) {
            (self.shown, self.is_marriage_open, self.delay) =
                ([re, EVERYONE ^ re], false, self.done - 1);
        }
    }

    /// Notes a seat's party, and what follows for the others.
    #[inline(always)]
    fn show(&mut self, seat: Seat, party: Party) {
        self.shown[party as usize] |= bit(seat);
        let [re, kontra] = self.shown;
        if re.count_ones() == 2 || self.club_queens[seat] == 2 {
            self.shown = [re, EVERYONE ^ re];
        } else if kontra.count_ones() == 3 {
            self.shown = [EVERYONE ^ kontra, kontra];
        }
    }

    /// The fewest cards with which a level may be announced.
    #[inline(always)]
    fn deadline(&self, level: u8) -> u8 {
        self.size - self.delay - level
    }

    /// The levels that a seat of this party may announce now.
    #[inline(always)]
    pub(super) fn open_levels(&self, seat: Seat, party: Party) -> Range<u8> {
        self.levels_with(self.hand_size(seat), party)
    }

    #[inline(always)]
    pub(super) fn levels_with(&self, cards: u8, party: Party) -> Range<u8> {
        let (own, theirs) = (self.levels[party as usize], self.levels[party.other() as usize]);
        if self.is_marriage_open || self.is_late[party as usize] {
            0..0
        } else if cards >= self.deadline(own + 1) {
            own + 1..SCHWARZ + 1
        } else if own == 0 && theirs > 0 && cards + 1 >= self.deadline(theirs) {
            OPENING..OPENING + 1
        } else {
            0..0
        }
    }

    #[inline(always)]
    pub(super) fn announce(&mut self, seat: Seat, party: Party, level: u8) {
        self.is_late[party as usize] =
            self.levels[party as usize] == 0 && self.hand_size(seat) < self.deadline(OPENING);
        self.levels[party as usize] = level;
        self.show(seat, party);
    }

    #[inline(always)]
    pub(super) fn eyes_of(&self, seats: Seats) -> u8 {
        Seat::all(SEATS).map(|seat| if seats & bit(seat) != 0 { self.eyes[seat] } else { 0 }).sum()
    }
}
