//! Whole deals played by the policy, in which each seat sees only its own cards.

use ggzbot_ai::ranker::noise;
use ggzbot_core::{Seat, cpu};

use crate::models::{POINTS_A_LOGIT, Policy};
use crate::order::CLUB_QUEEN;
use crate::pile::{Pile, Spot};
use crate::play::{Hands, Play, Sight};
use crate::scoring::Score;
use crate::{Contract, Rules, SEATS};

/// Tells apart lines that bring the same game points.
const EYE: f32 = 0.01;

/// What a result is worth to a seat, in game points and a little for its party's eyes.
#[inline(always)]
pub(super) fn worth(score: &Score, seat: Seat) -> f32 {
    score.points(seat) as f32
        + EYE * score.stake(seat) as f32 * (f32::from(score.eyes(seat)) - 120.0)
}

/// The game if `wisher` asks for `contract`, and the others reserve only a marriage.
pub(super) fn game_after(dealt: &Hands, (wisher, contract): (Seat, Contract)) -> (Seat, Contract) {
    let married = Seat::all(SEATS).find(|&it| it != wisher && dealt[it].copies(CLUB_QUEEN) == 2);
    match married {
        Some(seat) if contract == Contract::Normal => (seat, Contract::Marriage),
        _ => (wisher, contract),
    }
}

/// The same choice draws the same lot in every line of a deal, which makes lines easier to compare.
#[inline(always)]
fn lot(sight: &Sight<'_>, choice: u32, luck: u64) -> i32 {
    let place = u64::from(sight.trail.done) << 8 | (sight.seat.index() as u64) << 6;
    noise(luck.wrapping_add(place | u64::from(choice)))
}

impl Policy {
    /// The game points that a seat expects from a game. The hand is in the normal order.
    pub(super) fn expects(&self, rules: &Rules, game: (Seat, Contract), hand: Pile) -> f32 {
        self.rate_game(rules, game, hand, |it| it.sum.logit() * POINTS_A_LOGIT)
    }

    #[inline(always)]
    fn choose_card(&self, play: &Play, luck: u64) -> Spot {
        let legal = play.legal();
        if legal & legal.wrapping_sub(1) == 0 {
            return legal.trailing_zeros();
        }
        let sight = play.sight();
        let choices = sight.choices();
        let mut best = (i32::MIN, choices.trailing_zeros());
        if !choices.is_power_of_two() {
            self.rate_cards(
                &sight,
                choices,
                #[inline(always)]
                |spot, it| best = best.max((it.sum.rating() + lot(&sight, spot, luck), spot)),
            );
        }
        best.1
    }

    /// The logit of announcing the party's next step, as a rating.
    pub(super) fn wish_to_raise(&self, sight: &Sight<'_>) -> i32 {
        cpu::tuned(
            #[inline(always)]
            || self.rate_raise(sight, |it| it.sum.rating()),
        )
    }

    /// Whether the seat whose turn it is announces a further step.
    #[inline]
    pub(super) fn raises(&self, play: &Play, luck: u64) -> bool {
        play.may_raise() && {
            let sight = play.sight();
            let step = 32 + 2 * u32::from(play.trail.levels[sight.party as usize]);
            self.wish_to_raise(&sight) + lot(&sight, step, luck) > lot(&sight, step + 1, luck)
        }
    }

    fn play_card(&self, play: &mut Play, luck: u64) {
        cpu::tuned(
            #[inline(always)]
            || play.advance(self.choose_card(play, luck)),
        );
    }

    /// Plays on until only so many tricks are left.
    pub(super) fn play_until(&self, mut play: Play, tricks_left: u8, luck: u64) -> Play {
        while play.trail.tricks_left() > tricks_left {
            if self.raises(&play, luck) {
                play.raise();
            } else {
                self.play_card(&mut play, luck);
            }
        }
        play
    }

    pub(super) fn play_out(&self, play: Play, luck: u64) -> Score {
        self.play_until(play, 0, luck).score()
    }

    /// The position after the seat whose turn it is announces a step, or else plays a card.
    pub(super) fn answer(&self, mut play: Play, raises: bool, luck: u64) -> Play {
        if raises {
            play.raise();
        } else {
            self.play_card(&mut play, luck);
        }
        play
    }
}
