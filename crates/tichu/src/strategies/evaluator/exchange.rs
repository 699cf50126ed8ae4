//! The evaluator's exchange (section 3.7.1).

use super::{HandRater, RatedAction, Reason, has_anyone_called};
use crate::card::ACE;
use crate::counts::Counts;
use crate::finder::distinct;
use crate::partition::Rest;
use crate::round::later;
use crate::{Action, Card, CardSet, Kind, View};

/// Pairs up to this rank may be given away, and the opponents get nothing above a ten.
const HIGHEST_SPARE_PAIR: u8 = 6;
const HIGHEST_FOR_OPPONENTS: u8 = 10;

pub(super) fn choose(mut rater: HandRater<'_>, view: &View) -> Option<(Action, Reason)> {
    let (hand, whole) = (view.hand(), rater.rate_hand(view.hand())?);
    let has_called = |steps| view.table().call(later(view.seat(), steps)).is_some();
    let plans_to_call =
        has_called(0) || !has_anyone_called(view) && whole.utility > rater.weights.tichu;
    let mut spare = CardSet::EMPTY;
    for part in rater.partitions.best(Rest::of(hand), whole.parts) {
        let is_low_pair = part.kind() == Kind::Pair && part.shape.height <= HIGHEST_SPARE_PAIR;
        if part.kind() == Kind::Single || is_low_pair {
            let is_free = (part.cards & spare).is_empty();
            spare |= if is_free { part.cards } else { Counts::of(part.cards).pick(hand - spare) };
        }
    }
    let dog = hand & CardSet::only(Card::DOG);
    let dog_for = [1, 3].into_iter().find(|&steps| has_called(steps) && !dog.is_empty());
    let low = (spare & CardSet::SUITED) - spare.above(HIGHEST_FOR_OPPONENTS);
    let [next, before] = [1, 3].map(|steps| if dog_for == Some(steps) { dog } else { low });
    let for_partner = match hand.above(ACE - 1) {
        best if has_called(2) && !best.is_empty() => best,
        _ if plans_to_call => spare,
        _ => spare.above(HIGHEST_FOR_OPPONENTS),
    };
    let mut choices = Vec::new();
    for first in distinct(next).iter() {
        let before = before - CardSet::only(first);
        // Two opponents who are treated alike need each pair of cards only once.
        let is_new = |card: &Card| dog_for.is_some() || card.height() >= first.height();
        for last in distinct(before).iter().filter(is_new) {
            for middle in distinct(for_partner - CardSet::from_iter([first, last])).iter() {
                let gifts = [first, middle, last];
                let rated = rater.rate_hand(hand - CardSet::from_iter(gifts));
                let action = Action::Give(gifts);
                choices.extend(rated.map(|rated| RatedAction { action, ..rated }));
            }
        }
    }
    rater.reason(choices).or_else(|| {
        let mut lowest = (hand & CardSet::SUITED).iter();
        let mut for_opponent =
            |steps| if dog_for == Some(steps) { dog.lowest() } else { lowest.next() };
        let (first, last) = (for_opponent(1)?, for_opponent(3)?);
        let middle = if plans_to_call { lowest.next() } else { hand.highest() }?;
        Some((Action::Give([first, middle, last]), Reason::Rule("it has no spare cards that suit")))
    })
}
