//! A round with every card known, which rollouts play in some microseconds.

use arrayvec::ArrayVec;
use ggzbot_ai::Simulator;
use ggzbot_core::cards::partner;
use ggzbot_core::{BySeat, Seat, SeatSet};

use crate::counts::Counts;
use crate::dealing::{Dealt, received};
use crate::finder::{Enumeration, bombs};
use crate::round::{Round, later};
use crate::{Card, CardSet, Combination, SEATS, Stage};

/// Far more than a hand has, with the phoenix only for cards that it lacks.
const MOST_CHOICES: usize = 256;

/// A combination, or `None` to pass or to keep a bomb.
pub(super) type Choice = Option<Combination>;
pub(super) type Choices = ArrayVec<Choice, MOST_CHOICES>;

/// What a player knows when he is to choose.
#[derive(Clone, Copy)]
pub(super) struct InfoSet<'a> {
    pub round: &'a Round,
    pub seat: Seat,
    pub hand: CardSet,
}

impl InfoSet<'_> {
    #[inline(always)]
    pub(super) fn is_at_turn(&self) -> bool {
        self.round.stage == Stage::Playing && self.round.turn == self.seat
    }

    #[inline(always)]
    pub(super) fn unseen(&self) -> CardSet {
        CardSet::DECK - self.round.played - self.hand
    }

    /// Whether Tichu is allowed, can be made, and is not against the partner's.
    #[inline(always)]
    pub(super) fn might_call(&self) -> bool {
        let round = self.round;
        round.may_call(self.seat)
            && round.gone_out == 0
            && round.calls[partner(self.seat)].is_none()
    }

    /// The caller lends the empty list, since copying one would take longer than a whole turn.
    #[inline(always)]
    pub(super) fn choices<'c>(
        &self,
        enumeration: Enumeration,
        choices: &'c mut Choices,
    ) -> &'c [Choice] {
        if self.is_at_turn() {
            self.round.offer(
                self.hand,
                enumeration,
                #[inline(always)]
                |choice| _ = choices.try_push(choice),
            );
        } else {
            bombs(self.hand, self.round.top, |bomb| choices.push(Some(bomb)));
            choices.push(None);
        }
        choices
    }
}

/// A round with all its cards.
#[derive(Clone, Copy)]
pub(super) struct Deal {
    pub round: Round,
    pub hands: BySeat<CardSet, SEATS>,
    /// The heights that each seat gave to the next one, the partner and the one before.
    pub gifts: BySeat<[u8; 3], SEATS>,
    /// Those who let this trick go though they have a bomb.
    pub declined: SeatSet,
}

/// The opponent with the most cards. If he stays last, his tricks may come back.
#[inline(always)]
pub(super) fn fuller_opponent(round: &Round, seat: Seat) -> Seat {
    let (next, before) = (later(seat, 1), later(seat, 3));
    if round.sizes[before] > round.sizes[next] { before } else { next }
}

impl Deal {
    pub(super) fn after_exchange(
        mut round: Round,
        dealt: &Dealt,
        gifts: &BySeat<[Card; 3], SEATS>,
    ) -> Self {
        let kept = |seat| dealt[seat][1] - CardSet::from_iter(gifts[seat]);
        let hands: BySeat<CardSet, SEATS> =
            BySeat::from_fn(|seat| kept(seat) | CardSet::from_iter(received(seat, gifts)));
        let leader = Seat::all(SEATS).find(|&seat| hands[seat].contains(Card::MAH_JONG));
        round.open(leader.unwrap_or_default());
        let gifts = BySeat(gifts.0.map(|cards| cards.map(Card::height)));
        Self { round, hands, gifts, declined: SeatSet::EMPTY }
    }

    #[inline(always)]
    pub(super) fn after(mut self, seat: Seat, choice: Choice) -> Self {
        self.apply(seat, choice);
        self
    }
}

impl Simulator for Deal {
    type Move = Choice;
    type InfoSet<'a> = InfoSet<'a>;

    #[inline(always)]
    fn info_set(&self, seat: Seat) -> InfoSet<'_> {
        InfoSet { round: &self.round, seat, hand: self.hands[seat] }
    }

    /// Goes on to the next seat that has a play or a wish to choose. Out of turn, only the
    /// opponents of a trick's winner are asked for a bomb, and only once all have passed.
    #[inline(always)]
    fn next_to_move(&mut self) -> Option<Seat> {
        loop {
            let Round { turn, owner, .. } = self.round;
            match self.round.stage {
                Stage::Playing | Stage::Wishing => return Some(turn),
                Stage::Closing => {
                    for seat in [later(owner, 1), later(owner, 3)] {
                        let hand = self.hands[seat];
                        let has_bomb = Counts::of(hand).at_least(4) | hand.in_flushes().0 != 0;
                        if has_bomb && !self.declined.contains(seat) {
                            return Some(seat);
                        }
                    }
                    self.round.collect()
                }
                Stage::Awarding => self.round.award(fuller_opponent(&self.round, turn)),
                _ => return None,
            };
        }
    }

    fn utility(&self, seat: Seat) -> f32 {
        self.round.lead(seat) as f32
    }

    #[inline(always)]
    fn apply(&mut self, seat: Seat, choice: Choice) {
        match choice {
            Some(play) => {
                self.hands[seat] -= play.cards;
                self.declined = SeatSet::EMPTY;
                self.round.play(seat, play);
            }
            None if self.info_set(seat).is_at_turn() => self.round.pass(),
            None if self.round.stage == Stage::Closing => {
                self.declined = self.declined | SeatSet::only(seat);
            }
            None => {}
        }
    }
}
