//! Points that a side takes whatever the other does (Kupferschmid, chapter 9).
//!
//! A side that must follow keeps its highest cards and still gives only its cheapest, which is more
//! than it can do. So the counts are never too high.

use super::position::Position;
use crate::layout::{
    ACES, BLANKS, Family, JACK_IDS, KINGS, POINTS, QUEENS, TENS, above, points_of, top,
};
use crate::play::DECLARER;

const FROM_CHEAPEST: [u32; 6] = [BLANKS, JACK_IDS, QUEENS, KINGS, TENS, ACES];

#[inline(always)]
fn lowest(cards: u32) -> u32 {
    cards & cards.wrapping_neg()
}

/// One of the cards that have the fewest points.
#[inline(always)]
fn cheapest(cards: u32) -> u32 {
    let pick = |found: u32, rank: &u32| if cards & rank == 0 { found } else { cards & rank };
    lowest(FROM_CHEAPEST.iter().rev().fold(0, pick))
}

/// One of the cards that have the most points.
#[inline(always)]
fn most_valuable(cards: u32) -> u32 {
    let pick = |found: u32, rank: &u32| if cards & rank == 0 { found } else { cards & rank };
    lowest(FROM_CHEAPEST.iter().fold(0, pick))
}

/// The fewest points that `count` of the cards have.
#[inline(always)]
fn least_points(cards: u32, count: u32) -> u32 {
    let (mut points, mut left) = (0, count);
    // Each card that is not among the cheaper ranks costs the step up to the next.
    for (rank, step) in FROM_CHEAPEST.into_iter().zip([2, 1, 1, 6, 1]) {
        left = left.saturating_sub((cards & rank).count_ones());
        points += left * step;
    }
    points
}

/// Those of `own` above every card of `rivals`.
#[inline(always)]
fn masters(own: u32, rivals: u32) -> u32 {
    if rivals == 0 { own } else { own & above(top(rivals)) }
}

/// The cards with which the declarer, on lead, wins one trick after another, and those that the
/// defenders must add when they follow suit.
#[inline(always)]
pub(super) fn cash(family: Family, [own, first, second]: [u32; 3]) -> (u32, u32) {
    let trumps = family.trumps();
    let (mut cashed, mut left) = (0, [first, second]);
    let mut winners = masters(own & trumps, (first | second) & trumps);
    if winners.count_ones() >= (first & trumps).count_ones().max((second & trumps).count_ones()) {
        (cashed, left) = (own & trumps, left.map(|hand| hand & !trumps));
    } else {
        while winners != 0 {
            (cashed, winners) = (cashed | lowest(winners), winners & (winners - 1));
            left = left.map(|hand| hand ^ cheapest(hand & trumps));
        }
    }
    for &suit in family.sides() {
        let mut cards = own & suit;
        let can_ruff = |hand: u32| hand & suit == 0 && hand & trumps != 0;
        while cards > (left[0] | left[1]) & suit && !can_ruff(left[0]) && !can_ruff(left[1]) {
            let card = 1 << top(cards);
            (cashed, cards) = (cashed | card, cards ^ card);
            left = left.map(|hand| hand ^ lowest(hand & suit));
        }
    }
    (cashed, (first ^ left[0]) | (second ^ left[1]))
}

impl Position {
    /// At the start of a trick, points that the side on lead is sure of.
    pub(crate) fn sure_for_leader(&self) -> i32 {
        if self.turn == DECLARER {
            self.sure_for_declarer()
        } else {
            self.sure_for_defenders(self.points_left)
        }
    }

    /// At the start of a trick, points that the declarer is sure of.
    #[inline(always)]
    pub(super) fn sure_for_declarer(&self) -> i32 {
        let [own, first, second] = self.hands;
        let trumps = self.family.trumps();
        let (cashed, followed) =
            if self.turn == DECLARER { cash(self.family, self.hands) } else { (0, 0) };
        // Each higher trump of the defenders takes at most one of the trumps that he has left.
        let (kept, rivals) = (own & trumps & !cashed, (first | second) & trumps);
        let (high, exposed) = (masters(kept, rivals), kept ^ masters(kept, rivals));
        let threats = (rivals & above(exposed.trailing_zeros())).count_ones();
        let long =
            exposed.count_ones().saturating_sub(threats.min((rivals & !followed).count_ones()));
        let tricks = (cashed | high).count_ones() + long;
        let thrown =
            |hand: u32| least_points(hand & !followed, tricks - (hand & followed).count_ones());
        let own_points = points_of(cashed | high | followed) + least_points(exposed, long);
        (own_points + thrown(first) + thrown(second)) as i32
    }

    /// At the start of a trick, points that the defenders are sure of. It stops at `enough`.
    #[inline(always)]
    pub(super) fn sure_for_defenders(&self, enough: i32) -> i32 {
        let trumps = self.family.trumps();
        let [declarer, first, second] = self.hands;
        if self.turn == DECLARER {
            return points_of(masters((first | second) & trumps, declarer & trumps)) as i32;
        }
        let (leader, partner) = if self.turn == 1 { (first, second) } else { (second, first) };
        let mut defenders = DefendersRun {
            family: self.family,
            leader,
            partner,
            declarer_ranks: declarer,
            declarer_points: declarer,
            points: 0,
            thrown: 0,
        };
        while defenders.points < enough && defenders.leader != 0 && defenders.take_trick() {}
        let kept = masters((defenders.leader | defenders.partner) & trumps, declarer & trumps);
        defenders.points
            + (least_points(defenders.declarer_points, defenders.thrown) + points_of(kept)) as i32
    }
}

/// The defenders take one trick after another.
struct DefendersRun {
    family: Family,
    leader: u32,
    partner: u32,
    /// The declarer's cards, as far as they take tricks, and as far as they have points.
    declarer_ranks: u32,
    declarer_points: u32,
    points: i32,
    /// How many cards the declarer has thrown, of which it is not known which.
    thrown: u32,
}

impl DefendersRun {
    #[inline(always)]
    fn take_trick(&mut self) -> bool {
        let trumps = self.family.trumps();
        for &suit in self.family.sides() {
            let (own, partner, declarer) =
                (self.leader & suit, self.partner & suit, self.declarer_ranks & suit);
            if own == 0 || (declarer == 0 && self.declarer_ranks & trumps != 0) {
                continue;
            }
            let (lead, partners_top) = (1 << top(own), 1 << top(partner) & partner);
            let second = match partner {
                _ if partner != 0 && (lead | partners_top) > declarer => partners_top,
                0 if lead > declarer => most_valuable(self.partner & !trumps),
                0 => most_valuable(self.partner & trumps),
                _ => 0,
            };
            if second != 0 {
                self.play(suit, lead, second);
                return true;
            }
        }
        let (own, partner) = (self.leader & trumps, self.partner & trumps);
        if own == 0 || (own | partner) < self.declarer_ranks & trumps {
            return false;
        }
        match own > partner {
            true => self.play(
                trumps,
                1 << top(own),
                most_valuable(if partner == 0 { self.partner } else { partner }),
            ),
            false => self.play(trumps, most_valuable(own), 1 << top(partner)),
        }
        true
    }

    #[inline(always)]
    fn play(&mut self, suit: u32, lead: u32, second: u32) {
        let given = cheapest(self.declarer_points & suit);
        self.declarer_ranks ^= lowest(self.declarer_ranks & suit);
        self.declarer_points ^= given;
        self.thrown += u32::from(given == 0);
        let worth = |card: u32| i32::from(POINTS[top(card) as usize]);
        self.points += worth(lead) + worth(second) + worth(given);
        (self.leader, self.partner) = (self.leader ^ lead, self.partner ^ second);
        if second & self.family.beaters(top(lead)) != 0 {
            std::mem::swap(&mut self.leader, &mut self.partner);
        }
    }
}
