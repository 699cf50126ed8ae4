//! Tricks that can be counted without a search.

use super::Proof;
use super::position::{Position, SPADES, best_cards};

/// Some tricks, and the cards on which they rest.
type Count = (i32, u64);

/// Settles whether the leader's side can take `need` tricks, where that is plain.
#[inline(always)]
pub(super) fn settle<const HAS_TRUMPS: bool>(position: &Position, need: i32) -> Option<Proof> {
    if !HAS_TRUMPS {
        return plain_winners(position, need).map(|cards| Proof { holds: true, cards });
    }
    let enough_to_stop = position.tricks - need + 1;
    if position.length(1, SPADES).max(position.length(3, SPADES)) >= enough_to_stop {
        let (tricks, cards) = side_trump_tricks(position, 1, enough_to_stop);
        if tricks >= enough_to_stop {
            return Some(Proof { holds: false, cards });
        }
    }
    quick_tricks(position, need).map(|cards| Proof { holds: true, cards })
}

/// The cards on which `need` tricks rest without trumps, if the leader can cash as many itself.
fn plain_winners(position: &Position, need: i32) -> Option<u64> {
    let (mut lacking, mut cards) = (need, 0);
    for suit in 0..4 {
        let run = Position::top_run(position.hands[0], suit);
        let others = longest_other(position, 0, suit);
        let cashed = if run >= others { position.length(0, suit) } else { run }.min(lacking).max(0);
        cards |= best_cards(suit, cashed.min(others));
        lacking -= cashed;
    }
    (lacking <= 0).then_some(cards)
}

#[inline(always)]
fn side_trump_tricks(position: &Position, side: usize, enough: i32) -> Count {
    let first = trump_tricks(position, side, enough);
    if first.0 >= enough.min(position.length(side + 2, SPADES)) {
        return first;
    }
    let second = trump_tricks(position, side + 2, enough);
    if second.0 > first.0 { second } else { first }
}

/// Each trump of a hand is played to another trick, and its side loses that trick only to a higher
/// trump. So they win unless each can be paired with one of the opponents' above it.
#[inline(always)]
fn trump_tricks(position: &Position, hand: usize, enough: i32) -> Count {
    let (left, right) = ((hand + 1) % 4, (hand + 3) % 4);
    let (ours, theirs) = (position.hands[hand], position.hands[left] | position.hands[right]);
    let mut unseen = position.length(hand, SPADES);
    let by_length = unseen - position.length(left, SPADES) - position.length(right, SPADES);
    let (mut best, mut depth) = (by_length.max(0), 0);
    let (mut surplus, mut seen) = (0, 0);
    while best < enough && surplus + unseen > best {
        let place = 62 - seen;
        seen += 1;
        unseen -= (ours >> place & 1) as i32;
        surplus += (ours >> place & 1) as i32 - (theirs >> place & 1) as i32;
        if surplus > best {
            (best, depth) = (surplus, seen);
        }
    }
    (best, best_cards(SPADES, depth))
}

/// The cards on which `need` tricks rest, if the leader can cash them: its own winners, then its
/// partner's, with trumps drawn by whoever has the best.
#[inline(always)]
fn quick_tricks(position: &Position, need: i32) -> Option<u64> {
    let trumps = |hand| position.length(hand, SPADES);
    let can_draw = position.may_lead_trumps() && trumps(0) > 0;
    let draws = |hand: usize| i32::from(can_draw) * Position::top_run(position.hands[hand], SPADES);
    let (rounds, enters_by_trump) = (draws(0) + draws(2), draws(2) > 0);
    let (own, partners) = (winners(position, 0, draws(0)), winners(position, 2, rounds));
    let entry = (0..SPADES).find(|&suit| partners[suit] > 0 && position.length(0, suit) > 0);
    let reached = i32::from(enters_by_trump || entry.is_some()) * partners.iter().sum::<i32>();
    // A hand that has nothing but trumps left would have to ruff a winner.
    let longest_trumps = trumps(0).max(trumps(2));
    let side_tricks = (own.iter().sum::<i32>() + reached).min(position.tricks - longest_trumps);
    if side_tricks + longest_trumps < need {
        return None;
    }
    let (trump_tricks, mut cards) = side_trump_tricks(position, 0, need);
    let mut lacking = need - trump_tricks;
    if lacking > side_tricks {
        return None;
    }
    if lacking > 0 {
        let drawn = |hand| if trumps(hand) <= rounds { trumps(hand) } else { 0 };
        cards |= best_cards(SPADES, drawn(1).max(drawn(3)).max(enters_by_trump.into()));
    }
    // Only as many winners as are needed go into the proof, and the entry must be among them.
    for (hand, winners, first) in [(0, own, 0), (2, partners, entry.unwrap_or(0))] {
        for suit in [first, (first + 1) % 3, (first + 2) % 3] {
            let cashed = winners[suit].min(lacking).max(0);
            cards |= best_cards(suit, cashed.min(longest_other(position, hand, suit)));
            lacking -= cashed;
        }
    }
    Some(cards)
}

/// What the leader or its partner can cash in each side suit, after `drawn` rounds of trumps.
#[inline(always)]
fn winners(position: &Position, hand: usize, drawn: i32) -> [i32; SPADES] {
    let mut winners = [0; SPADES];
    for (suit, cashed) in winners.iter_mut().enumerate() {
        let run = Position::top_run(position.hands[hand], suit);
        let exhausts_suit = run >= longest_other(position, hand, suit);
        *cashed = if exhausts_suit { position.length(hand, suit) } else { run };
        for opponent in [1, 3] {
            let can_ruff = position.length(opponent, SPADES) > drawn;
            *cashed = (*cashed).min(if can_ruff { position.length(opponent, suit) } else { 13 });
        }
    }
    winners
}

#[inline(always)]
fn longest_other(position: &Position, hand: usize, suit: usize) -> i32 {
    let length = |steps| position.length((hand + steps) % 4, suit);
    length(1).max(length(2)).max(length(3))
}
