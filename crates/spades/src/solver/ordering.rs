//! Which card to try first. The weights were tuned for the fewest nodes on random deals.

use super::position::{Position, SPADES, TRUMPS, Trick, highest, suit_cards, suit_of};

/// The cards to try at one turn: the highest of each run of equals.
pub(super) struct Moves {
    /// The merit, then six bits each for the places of the run's highest and lowest card.
    packed: [i32; 16],
    count: usize,
}

#[inline(always)]
fn when(holds: bool, weight: i32) -> i32 {
    i32::from(holds) * weight
}

impl Moves {
    /// `hints` are leads that did well before: in a like position, and at this depth.
    #[inline(always)]
    pub(super) fn of<const HAND: usize, const HAS_TRUMPS: bool>(
        position: &Position,
        trick: &Trick,
        hints: [u64; 2],
    ) -> Self {
        let playable = position.playable(HAND, trick);
        let mut moves = Self { packed: [0; 16], count: 0 };
        let (mut tops, mut bottoms) = (playable & !(playable >> 1), playable & !(playable << 1));
        let is_forced = tops & (tops - 1) == 0;
        while tops != 0 {
            let suit = suit_of(tops);
            let mut scores = match HAND {
                _ if is_forced => MoveScores::default(),
                0 => lead::<HAS_TRUMPS>(position, suit),
                _ => respond::<HAND, HAS_TRUMPS>(position, trick, suit),
            };
            while tops & suit_cards(suit) != 0 {
                let (top, bottom) = (tops.trailing_zeros(), bottoms.trailing_zeros());
                let (run, is_sequence) = ((2 << top) - (1 << bottom), top != bottom);
                let mut merit = scores.of_next(top);
                if HAND == 0 {
                    merit += when(run & hints[0] != 0, 59) + when(run & hints[1] != 0, 67);
                    merit += when(is_sequence && top % 16 >= 11, 11);
                } else {
                    merit += when(is_sequence, 4);
                }
                moves.packed[moves.count % 16] = merit << 12 | (top << 6 | bottom) as i32;
                moves.count += 1;
                (tops, bottoms) = (tops & (tops - 1), bottoms & (bottoms - 1));
            }
        }
        moves
    }

    /// The highest and the lowest card of the most promising run that is left.
    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<(u64, u64)> {
        self.count = self.count.checked_sub(1)?;
        let mut best = self.packed[self.count % 16];
        for other in &mut self.packed[..self.count % 16] {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        Some((1 << (best >> 6 & 63), 1 << (best & 63)))
    }
}

/// How the cards of one suit are rated.
#[derive(Default)]
struct MoveScores {
    base: i32,
    lowest: i32,
    by_rank: i32,
    /// Cards above this one get `over_bar`, and the lowest of them also `just_over_bar`.
    bar: u64,
    over_bar: i32,
    just_over_bar: i32,
}

impl MoveScores {
    /// Takes the places of the suit's cards in rising order.
    #[inline(always)]
    fn of_next(&mut self, place: u32) -> i32 {
        let mut merit =
            self.base + std::mem::take(&mut self.lowest) + self.by_rank * (place % 16) as i32;
        if 1 << place > self.bar {
            merit += self.over_bar + std::mem::take(&mut self.just_over_bar);
        }
        merit
    }
}

/// The strongest card that a hand can play to a suit, or 0 if it can only discard.
#[inline(always)]
fn strength<const HAS_TRUMPS: bool>(cards: u64, led: u64) -> u64 {
    highest(if cards & led == 0 && HAS_TRUMPS { cards & TRUMPS } else { cards & led })
}

#[inline(always)]
fn lead<const HAS_TRUMPS: bool>(position: &Position, suit: usize) -> MoveScores {
    let led = suit_cards(suit);
    let [own, left, partner, right] =
        position.hands.map(|cards| strength::<HAS_TRUMPS>(cards, led));
    let (lengths, theirs) = ([0, 1, 2, 3].map(|hand| position.length(hand, suit)), left.max(right));
    let has_second = |hand: usize| position.hands[hand] & 0x2000 << (16 * suit) != 0;
    let have_third = (position.hands[0] | position.hands[2]) & 0x1000 << (16 * suit) != 0;
    let scores = |base, lowest, by_rank, over_bar| MoveScores {
        base: base + of_suit_to_lead(position, suit, lengths, theirs),
        lowest,
        by_rank,
        bar: theirs,
        over_bar,
        just_over_bar: 0,
    };
    let (partner_wins, partner_ruffs, they_ruff) =
        (partner > theirs, partner & led == 0, theirs & !led != 0);
    if partner_wins && partner_ruffs {
        scores(88, -26, 6, 70)
    } else if they_ruff {
        scores(-35 + when(right & !led != 0, -52), -38, 11, 0)
    } else if partner_wins && partner > own {
        let finesse = when(has_second(1) && have_third, 107);
        scores(66 + finesse + when(has_second(0) || has_second(2), -13), 80, 1, -14)
    } else if own > theirs {
        let (base, lowest) = if partner_wins { (59, 113) } else { (46, -39) };
        scores(base, lowest, -2, 90 + when(has_second(0), -12))
    } else if left > right {
        let through_the_best = when(partner > right, 32) + when(has_second(0), -22);
        scores(21 + through_the_best + when(lengths[1] == 1, 18), 18, 0, 0)
    } else {
        let into_the_best = when(has_second(0) && !have_third, -32);
        scores(-27 + into_the_best + when(lengths[3] == 1, 17), 4, 4, 0)
    }
}

/// A lead is cheap to search when it leaves the opponents few answers.
#[inline(always)]
fn of_suit_to_lead(position: &Position, suit: usize, lengths: [i32; 4], theirs: u64) -> i32 {
    let answers = |hand: usize| if lengths[hand] == 0 { 169 } else { lengths[hand] * 9 };
    let guards_second =
        |hand: usize| position.hands[hand] & 0x2000 << (16 * suit) != 0 && lengths[hand] > 1;
    let will_ruff = |hand: usize| lengths[hand] == 1 && position.hands[hand] & TRUMPS != 0;
    let kind = if suit == SPADES {
        let outlast_them = lengths[0].max(lengths[2]) > lengths[1].max(lengths[3]);
        -21 + when(theirs == 0, -78) + when(outlast_them, 22)
    } else {
        when(will_ruff(0), 29) + when(will_ruff(2), 5)
    };
    let guards = when(guards_second(3), -42) + when(guards_second(1), -40);
    kind + guards + lengths[0] + lengths[2] * 2 - answers(1) - answers(3)
}

#[inline(always)]
fn respond<const HAND: usize, const HAS_TRUMPS: bool>(
    position: &Position,
    trick: &Trick,
    suit: usize,
) -> MoveScores {
    let power = |steps: usize| match (HAND + steps) % 4 {
        hand if hand < HAND => {
            trick.cards[hand] & (trick.led | if HAS_TRUMPS { TRUMPS } else { 0 })
        }
        hand => strength::<HAS_TRUMPS>(position.hands[hand], trick.led),
    };
    let (cards, theirs) = (suit_cards(suit), power(1).max(power(3)));
    let partner_wins = power(2) > theirs;
    let low = MoveScores { by_rank: -4, ..MoveScores::default() };
    if cards == trick.led {
        let (bar, just_over_bar) = if partner_wins {
            (theirs.max(trick.top), if HAND == 1 { 43 } else { -7 })
        } else if highest(position.hands[HAND] & cards) > theirs {
            (theirs, if HAND == 1 { 77 } else { 100 })
        } else if HAND == 2 {
            let last = position.hands[3] & cards;
            let cheapest = last & last.wrapping_neg();
            let forces_high_card = trick.winner == 1 || cheapest > trick.top;
            (trick.top.max(cheapest), if forces_high_card { 62 } else { -35 })
        } else {
            (trick.top, 67)
        };
        MoveScores { lowest: 10, bar, just_over_bar, ..low }
    } else if suit == SPADES && HAS_TRUMPS {
        let (base, just_over_bar) = if partner_wins { (-26, 0) } else { (0, 200) };
        MoveScores { base, lowest: -1, bar: theirs, just_over_bar, ..low }
    } else {
        discard::<HAND>(position, suit)
    }
}

#[inline(always)]
fn discard<const HAND: usize>(position: &Position, suit: usize) -> MoveScores {
    let (cards, left, right) = (suit_cards(suit), (HAND + 1) % 4, (HAND + 3) % 4);
    let length = position.length(HAND, suit);
    let longest_rival = position.length(left, suit).max(position.length(right, suit));
    let best_rank = highest(position.hands[HAND] & cards).trailing_zeros() as i32 % 16;
    let is_barely_guarded = best_rank + length == 15 && length > 1;
    let will_ruff = position.hands[HAND] & TRUMPS != 0 && length <= 2;
    let base = length * 8
        + when(is_barely_guarded, -28)
        + when(will_ruff, 72)
        + when(length == longest_rival, -8)
        + when(length > longest_rival, 18);
    let bar = highest((position.hands[left] | position.hands[right]) & cards);
    MoveScores { base, lowest: 38, by_rank: -5, bar, over_bar: -39, just_over_bar: 0 }
}
