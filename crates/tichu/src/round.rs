//! The public state of one round. The referee, the views and the rollouts all run on it.

use std::fmt;

use ggzbot_core::cards::{Rank, partner, team};
use ggzbot_core::{BySeat, Seat};
use serde::{Deserialize, Serialize};

use crate::combination::Shape;
use crate::finder::{Enumeration, combinations};
use crate::{Card, CardSet, Combination, HAND, Kind, SEATS};

const DOUBLE_WIN: i32 = 200;

/// What a round waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// Each seat has eight cards, and may call grand Tichu.
    Grand,
    /// Each has fourteen, and may call Tichu ahead of the exchange.
    Calling,
    /// The sealed exchange.
    Exchange,
    /// A seat is to play or pass.
    Playing,
    /// The Mah Jong has been played.
    Wishing,
    /// All have passed, and only a bomb can still take the trick.
    Closing,
    /// The dragon's trick is to be given away.
    Awarding,
    /// The round is over.
    Over,
}

/// A promise to go out first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// For 100 points.
    Tichu,
    /// For 200.
    Grand,
}

impl Call {
    /// What it wins or loses.
    pub fn stake(self) -> i32 {
        match self {
            Self::Tichu => 100,
            Self::Grand => 200,
        }
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Tichu { "Tichu" } else { "grand Tichu" })
    }
}

#[inline(always)]
pub(super) fn later(seat: Seat, steps: usize) -> Seat {
    seat.after(steps, SEATS)
}

/// A trick that has found its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Taken {
    pub owner: Seat,
    pub points: i32,
}

/// Its methods take only steps that the rules allow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Round {
    pub stage: Stage,
    pub turn: Seat,
    /// The cards that each seat holds, or will once they are dealt.
    pub sizes: BySeat<u8, SEATS>,
    pub calls: BySeat<Option<Call>, SEATS>,
    /// From 1 for the first to go out; 0 while it has cards.
    pub places: BySeat<u8, SEATS>,
    /// The points in each seat's tricks.
    pub taken: BySeat<i16, SEATS>,
    pub played: CardSet,
    pub trick: CardSet,
    pub top: Option<Shape>,
    /// Who played the top.
    pub owner: Seat,
    pub wish: Option<Rank>,
    /// How many tricks are over.
    pub tricks: u8,
    pub gone_out: u8,
}

impl Round {
    pub(super) const START: Self = Self {
        stage: Stage::Grand,
        turn: Seat::FIRST,
        sizes: BySeat([HAND as u8; SEATS]),
        calls: BySeat([None; SEATS]),
        places: BySeat([0; SEATS]),
        taken: BySeat([0; SEATS]),
        played: CardSet::EMPTY,
        trick: CardSet::EMPTY,
        top: None,
        owner: Seat::FIRST,
        wish: None,
        tricks: 0,
        gone_out: 0,
    };

    #[inline(always)]
    pub(super) fn may_call(&self, seat: Seat) -> bool {
        self.calls[seat].is_none() && usize::from(self.sizes[seat]) == HAND
    }

    /// Whether the seat has called, and can still make it.
    #[inline(always)]
    pub(super) fn has_open_call(&self, seat: Seat) -> bool {
        self.calls[seat].is_some() && self.gone_out == 0
    }

    /// Whether the seat at turn must play the wished rank, or else bomb a trick.
    #[inline(always)]
    pub(super) fn is_bound_by_wish(&self, hand: CardSet) -> bool {
        #[inline(never)]
        fn can_play(hand: CardSet, top: Option<Shape>, wished: CardSet) -> bool {
            let mut can = false;
            combinations(hand, top, Enumeration::SparingPhoenix, |play| {
                can |= play.cards.meets(wished)
            });
            can
        }
        hand.meets(self.wished()) && can_play(hand, self.top, self.wished())
    }

    #[inline(always)]
    pub(super) fn wished(&self) -> CardSet {
        self.wish.map_or(CardSet::EMPTY, |rank| CardSet::of_rank(rank.number()))
    }

    /// A bomb without the rank may fall on a trick, but whoever leads must meet the wish.
    #[inline(always)]
    pub(super) fn satisfies_wish(&self, play: Combination) -> bool {
        play.cards.meets(self.wished()) || play.shape.kind == Kind::Bomb && self.top.is_some()
    }

    /// Calls `visit` with what the seat at turn may play, and last with `None` if it may pass.
    #[inline(always)]
    pub(super) fn offer(
        &self,
        hand: CardSet,
        enumeration: Enumeration,
        mut visit: impl FnMut(Option<Combination>),
    ) {
        let is_bound = self.is_bound_by_wish(hand);
        combinations(
            hand,
            self.top,
            enumeration,
            #[inline(always)]
            |play| {
                if !is_bound || self.satisfies_wish(play) {
                    visit(Some(play));
                }
            },
        );
        if self.top.is_some() && !is_bound {
            visit(None);
        }
    }

    #[inline(always)]
    pub(super) fn open(&mut self, leader: Seat) {
        (self.stage, self.turn) = (Stage::Playing, leader);
    }

    #[inline(always)]
    pub(super) fn play(&mut self, seat: Seat, play: Combination) -> Option<Taken> {
        self.sizes[seat] -= play.shape.length;
        (self.played, self.trick) = (self.played | play.cards, self.trick | play.cards);
        (self.top, self.owner) = (Some(play.shape.upon(self.top)), seat);
        if play.cards.meets(self.wished()) {
            self.wish = None;
        }
        if self.sizes[seat] == 0 {
            self.gone_out += 1;
            self.places[seat] = self.gone_out;
            if self.has_ended() {
                return self.collect();
            }
        }
        if play.shape.is_dog() {
            self.owner = self.first_with_cards(partner(seat));
            return self.award(self.owner);
        }
        (self.stage, self.turn) = match play.cards.contains(Card::MAH_JONG) {
            true => (Stage::Wishing, seat),
            false => (Stage::Playing, self.first_with_cards(later(seat, 1))),
        };
        None
    }

    #[inline(always)]
    pub(super) fn make_wish(&mut self, wish: Option<Rank>) {
        self.wish = wish;
        self.open(self.first_with_cards(later(self.turn, 1)));
    }

    #[inline(always)]
    pub(super) fn pass(&mut self) {
        self.turn = later(self.turn, 1);
        while self.turn != self.owner && self.sizes[self.turn] == 0 {
            self.turn = later(self.turn, 1);
        }
        if self.turn == self.owner {
            self.stage = Stage::Closing;
        }
    }

    /// Ends the trick, unless it has to be given away first.
    #[inline(always)]
    pub(super) fn collect(&mut self) -> Option<Taken> {
        if self.top.is_some_and(Shape::is_dragon) && self.double_win().is_none() {
            (self.stage, self.turn) = (Stage::Awarding, self.owner);
            return None;
        }
        self.award(self.owner)
    }

    #[inline(always)]
    pub(super) fn award(&mut self, owner: Seat) -> Option<Taken> {
        let points = std::mem::take(&mut self.trick).points();
        self.taken[owner] += points as i16;
        (self.top, self.tricks) = (None, self.tricks + 1);
        self.stage = if self.has_ended() { Stage::Over } else { Stage::Playing };
        self.turn = self.first_with_cards(self.owner);
        Some(Taken { owner, points })
    }

    /// A round ends while somebody still has cards.
    #[inline(always)]
    pub(super) fn first_with_cards(&self, from: Seat) -> Seat {
        let mut seats = (0..SEATS).map(|steps| later(from, steps));
        seats.find(|&seat| self.sizes[seat] > 0).unwrap_or(from)
    }

    #[inline(always)]
    fn has_ended(&self) -> bool {
        self.gone_out == 3 || self.double_win().is_some()
    }

    #[inline(always)]
    pub(super) fn in_place(&self, place: u8) -> Option<Seat> {
        Seat::all(SEATS).find(|&seat| self.places[seat] == place)
    }

    /// The team whose seats went out first and second.
    #[inline(always)]
    pub(super) fn double_win(&self) -> Option<usize> {
        let second = self.in_place(2).filter(|_| self.gone_out == 2)?;
        (self.places[partner(second)] == 1).then(|| team(second))
    }

    /// Each team's points, once it is over.
    pub(super) fn points(&self) -> [i32; 2] {
        let mut points = [0; 2];
        if let Some(winners) = self.double_win() {
            points[winners] = DOUBLE_WIN;
        } else if let Some((first, last)) = self.in_place(1).zip(self.in_place(0)) {
            points[1 - team(last)] = (CardSet::DECK - self.played).points();
            for seat in Seat::all(SEATS) {
                points[team(if seat == last { first } else { seat })] +=
                    i32::from(self.taken[seat]);
            }
        }
        for seat in Seat::all(SEATS) {
            let stake = self.calls[seat].map_or(0, Call::stake);
            points[team(seat)] += if self.places[seat] == 1 { stake } else { -stake };
        }
        points
    }

    /// The points of the seat's team less the others'.
    pub(super) fn lead(&self, seat: Seat) -> i32 {
        let points = self.points();
        points[team(seat)] - points[1 - team(seat)]
    }
}
