//! Rounds that the policy plays out in some microseconds, for search and for training. Each player
//! is shown only his own cards.

use arrayvec::ArrayVec;
use ggzbot_ai::ranker::{LOGIT, noise};
use ggzbot_core::cards::{Rank, partner};
use ggzbot_core::{BySeat, Seat, SeatSet, cpu};

use crate::counts::Counts;
use crate::finder::{Variety, bombs};
use crate::models::{Giving, Policy};
use crate::round::{Round, later};
use crate::state::{Dealt, received};
use crate::{Call, Card, CardSet, Combination, SEATS, Stage};

/// A player calls from about these logits of making it: 62 % for Tichu, and 58 % for grand Tichu.
const TICHU_FROM: i32 = (0.65 * LOGIT) as i32;
const GRAND_FROM: i32 = (0.45 * LOGIT) as i32;
/// Far more than a hand has, with the phoenix only for cards that it lacks.
const MOST_CHOICES: usize = 256;

/// A combination, or `None` to pass or to keep a bomb.
pub(super) type Choice = Option<Combination>;
pub(super) type Choices = ArrayVec<Choice, MOST_CHOICES>;

/// What a player knows when he is to choose.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub round: &'a Round,
    pub seat: Seat,
    pub hand: CardSet,
}

impl Sight<'_> {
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
    pub(super) fn choices<'c>(&self, variety: Variety, choices: &'c mut Choices) -> &'c [Choice] {
        if self.is_at_turn() {
            self.round.offer(
                self.hand,
                variety,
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
    pub(super) fn sight(&self, seat: Seat) -> Sight<'_> {
        Sight { round: &self.round, seat, hand: self.hands[seat] }
    }

    /// Goes on to the next seat that has a play or a wish to choose. Out of turn, only the
    /// opponents of a trick's winner are asked for a bomb, and only once all have passed.
    #[inline(always)]
    pub(super) fn chooser(&mut self) -> Option<Seat> {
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

    #[inline(always)]
    pub(super) fn after(mut self, seat: Seat, choice: Choice) -> Self {
        self.take(seat, choice);
        self
    }

    #[inline(always)]
    pub(super) fn take(&mut self, seat: Seat, choice: Choice) {
        match choice {
            Some(play) => {
                self.hands[seat] -= play.cards;
                self.declined = SeatSet::EMPTY;
                self.round.play(seat, play);
            }
            None if self.sight(seat).is_at_turn() => self.round.pass(),
            None if self.round.stage == Stage::Closing => {
                self.declined = self.declined | SeatSet::only(seat);
            }
            None => {}
        }
    }
}

/// Keeps the best of some rated things.
pub(super) struct Best<T>(pub i32, pub T);

impl<T> Best<T> {
    #[inline(always)]
    pub(super) fn or(fallback: T) -> Self {
        Self(i32::MIN, fallback)
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, rating: i32, thing: T) {
        if rating > self.0 {
            *self = Self(rating, thing);
        }
    }
}

/// It depends on the hand and not on the course of the round, so lines that are compared keep much
/// of their luck in common. With no luck there is no whim.
#[inline(always)]
fn whim(luck: Option<u64>, hand: CardSet, choice: u64) -> i32 {
    let key =
        |luck: u64| luck ^ hand.0.wrapping_mul(0x2545_f491_4f6c_dd1d).rotate_left(29) ^ choice;
    luck.map_or(0, |luck| noise(key(luck)))
}

impl Policy {
    pub(super) fn calls_grand(&self, round: &Round, seat: Seat, hand: CardSet, luck: u64) -> bool {
        let rating = || self.rate_grand(&Sight { round, seat, hand }, |it| it.sum.rating());
        round.calls[partner(seat)].is_none()
            && rating() + whim(Some(luck), hand, 0) / 4 > GRAND_FROM
    }

    /// Chooses the gifts that are still open.
    pub(super) fn give(&self, mut giving: Giving<'_>, luck: Option<u64>) -> [Card; 3] {
        cpu::tuned(
            #[inline(always)]
            || {
                while !giving.is_done() {
                    let mut best = Best::or(Card::DOG);
                    self.rate_gifts(
                        &giving,
                        #[inline(always)]
                        |card, it| {
                            let whim = whim(luck, giving.sight.hand, card.height().into());
                            best.offer(it.sum.rating() + whim, card);
                        },
                    );
                    giving = giving.with(best.1);
                }
                giving.gifts()
            },
        )
    }

    pub(super) fn exchange(
        &self,
        round: &Round,
        dealt: &Dealt,
        luck: u64,
    ) -> BySeat<[Card; 3], SEATS> {
        let sight = |seat| Sight { round, seat, hand: dealt[seat][1] };
        BySeat::from_fn(|seat| self.give(Giving::new(sight(seat)), Some(luck)))
    }

    #[inline(always)]
    pub(super) fn choose(&self, sight: &Sight<'_>, luck: u64) -> Choice {
        let mut room = Choices::new();
        let choices = sight.choices(Variety::Frugal, &mut room);
        if let [only] = choices[..] {
            return only;
        }
        let (mut best, passing) = (Best::or(None), sight.round.top.map_or(0, |top| top.height));
        self.rate_choices(
            sight,
            choices,
            #[inline(always)]
            |choice, it| {
                let key =
                    choice.map_or(u64::from(passing) << 1, |it| it.cards.0 ^ u64::from(it.wild));
                best.offer(it.sum.rating() + whim(Some(luck), sight.hand, key), choice);
            },
        );
        best.1
    }

    #[inline(always)]
    pub(super) fn take_turn(&self, deal: &mut Deal, seat: Seat, luck: u64) {
        if deal.round.stage == Stage::Wishing {
            let (mut best, sight) = (Best::<Option<Rank>>::or(None), deal.sight(seat));
            self.rate_wishes(&sight, deal.gifts[seat], |wish, it| {
                let key = wish.map_or(0, Rank::number).into();
                best.offer(it.sum.rating() + whim(Some(luck), sight.hand, key), wish);
            });
            return deal.round.make_wish(best.1);
        }
        let choice = self.choose(&deal.sight(seat), luck);
        self.make(deal, seat, choice, luck);
    }

    /// A player calls Tichu as late as he can: just before his first play.
    #[inline(always)]
    pub(super) fn make(&self, deal: &mut Deal, seat: Seat, choice: Choice, luck: u64) {
        let sight = deal.sight(seat);
        if choice.is_some() && sight.might_call() {
            let rating = self.rate_tichu(&sight, |it| it.sum.rating());
            if rating + whim(Some(luck), sight.hand, 1 << 62) / 4 > TICHU_FROM {
                deal.round.calls[seat] = Some(Call::Tichu);
            }
        }
        deal.take(seat, choice);
    }

    /// Plays until so many seats are out, or to the end.
    #[inline(never)]
    pub(super) fn play_until(&self, mut deal: Deal, gone_out: u8, luck: u64) -> Round {
        cpu::tuned(
            #[inline(always)]
            || {
                while deal.round.gone_out < gone_out
                    && let Some(seat) = deal.chooser()
                {
                    self.take_turn(&mut deal, seat, luck);
                }
                deal.round
            },
        )
    }

    pub(super) fn play_out(&self, deal: Deal, luck: u64) -> Round {
        self.play_until(deal, SEATS as u8, luck)
    }
}
