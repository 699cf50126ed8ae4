//! Counts a hand by rules of thumb: its losers for a solo, its strength for an announcement.

use ggzbot_core::Seat;

use crate::pile::{Pile, above, from_top_of};
use crate::play::InfoSet;
use crate::{Contract, Hand, MOST_TRICKS, Party, Rules};

/// How many of the others' cards a round draws: of a trump suit, of queens or jacks, and of a
/// plain suit.
const DRAWN: [f32; 3] = [2.2, 2.05, 1.5];
/// A lost trump trick, and a trump that the others keep, in plain losers.
const TRUMP_LOSERS: [f32; 2] = [1.36, 0.5];
/// The losers that having the lead makes up for.
const LEAD: f32 = 0.26;
/// The losers that a soloist must have to spare for Re, and for each further step.
const SPARE_TO_ANNOUNCE: [f32; 2] = [0.26, 0.9];
const EYES_A_LOSER: f32 = 25.0;

/// The strength that it takes to say Re, Kontra, or Kontra against a solo.
const TO_ANNOUNCE: [f32; 3] = [0.66, 0.86, 2.6];
/// What denying adds to that, and what each step so far adds of its own party and of the other.
const TO_DENY: f32 = 1.14;
const FOR_EACH_STEP: [f32; 2] = [1.9, 1.0];
/// What speaking early adds.
const TO_SPEAK_EARLY: f32 = 0.3;
/// The strength of a void, of a fresh ace, and of such an ace on lead.
const PLAIN_STRENGTH: [f32; 3] = [0.43, 0.35, 0.88];
/// The strength of an eye in the tricks of allies, of unknown seats and of opponents.
const EYE_STRENGTH: [f32; 3] = [0.015, -0.009, -0.024];

/// The tricks that a suit loses if it is led from the top, and the others' cards that outlast it.
fn losers(hand: Pile, unseen: Pile, drawn: f32) -> (f32, f32) {
    let (mut own, mut theirs): (Vec<_>, Vec<_>) = (hand.iter().collect(), unseen.iter().collect());
    let (mut lost, mut left) = (0.0, theirs.len() as f32);
    while let (Some(best), Some(rival), true) = (own.last(), theirs.last(), left > 0.0) {
        if best >= rival {
            own.pop();
        } else {
            lost += left.min(1.0);
            own.remove(0);
            theirs.pop();
        }
        left -= drawn;
    }
    (lost, left.max(0.0))
}

/// How many more losers than it has a solo could bear. The cards are in the solo's order.
fn spare_losers(contract: Contract, hand: Pile, unseen: Pile, leads: bool) -> f32 {
    let order = Rules::default().order(contract);
    let suit = |cards, drawn| losers(hand.within(cards), unseen.within(cards), drawn);
    let (lost_trumps, kept) = suit(order.trumps, DRAWN[usize::from(!contract.has_trump_suit())]);
    let lost: f32 = order.plain.iter().map(|&cards| suit(cards, DRAWN[2]).0).sum();
    // The fewer trumps there are, the more tricks a suit costs in which it has no ace.
    let is_open = |&&cards: &&u32| cards != 0 && hand.count(cards & from_top_of(cards)) == 0;
    let (bearable, for_open_suit) = match contract {
        Contract::AcesSolo if leads => (4.1, 0.66),
        Contract::AcesSolo => (4.35, 1.24),
        Contract::QueensSolo | Contract::JacksSolo => (3.6, 0.43),
        _ => (3.5, 0.16),
    };
    let bearable = bearable - for_open_suit * order.plain.iter().filter(is_open).count() as f32;
    let in_trumps = TRUMP_LOSERS[0] * lost_trumps + TRUMP_LOSERS[1] * kept;
    bearable * hand.len() as f32 / f32::from(MOST_TRICKS) + f32::from(leads) * LEAD
        - lost
        - in_trumps
}

/// The solo among `games` with the most losers to spare, which may be fewer than none.
pub(super) fn best_solo(
    rules: &Rules,
    seat: Seat,
    hand: Hand,
    games: &[Contract],
) -> Option<(Contract, f32)> {
    let leads = seat == rules.first || rules.owes_solo.contains(seat);
    let count = |&contract: &Contract| {
        let order = rules.order(contract);
        let hand = order.arrange(hand.0);
        (contract, spare_losers(contract, hand, order.deck(rules.nines) - hand, leads))
    };
    games.iter().filter(|contract| contract.is_solo()).map(count).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// By about how many tricks the hand and the tricks so far are better than the average.
fn strength(info: &InfoSet<'_>) -> f32 {
    let InfoSet { public, hand, unseen, allies, opponents, .. } = *info;
    let trumps = public.order.trumps;
    let of_trump = |id| 0.3 + 1.0 / (1.0 + 0.47 * public.live.count(trumps & above(id)) as f32);
    let power = |pile: Pile| pile.within(trumps).iter().map(of_trump).sum::<f32>();
    let of_suit = |&suit: &u32| match hand.count(suit) {
        _ if unseen.count(suit) < 4 => 0.0,
        0 => PLAIN_STRENGTH[0],
        _ if hand.count(suit & from_top_of(suit)) == 0 => 0.0,
        _ => PLAIN_STRENGTH[1 + usize::from(public.trick.len == 0)],
    };
    let taken =
        [allies, !(allies | opponents), opponents].map(|seats| f32::from(public.eyes_of(seats)));
    power(hand) - power(unseen) * hand.len() as f32 / unseen.len().max(1) as f32
        + public.order.plain.iter().map(of_suit).sum::<f32>()
        + taken.iter().zip(EYE_STRENGTH).map(|(eyes, each)| eyes * each).sum::<f32>()
}

/// It announces at its last chance, or out of turn while its card is winning a trick, so that its
/// partner gives it eyes.
pub(crate) fn raises(info: &InfoSet<'_>) -> bool {
    let (public, trick, party) = (info.public, info.public.trick, info.party);
    let is_winning = trick.len > 0 && trick.winner == info.seat;
    if !info.may_raise() || !(is_winning || public.turn == info.seat && info.is_last_chance()) {
        return false;
    }
    let [own, theirs] =
        [party, party.other()].map(|party| f32::from(public.levels[party as usize]));
    if public.contract.is_solo() && party == Party::Re {
        let spare = spare_losers(public.contract, info.hand, info.unseen, trick.len == 0);
        let lost = f32::from(public.eyes_of(info.opponents)) / EYES_A_LOSER;
        return spare - lost >= SPARE_TO_ANNOUNCE[0] + SPARE_TO_ANNOUNCE[1] * own;
    }
    let needed = TO_ANNOUNCE[party as usize + usize::from(public.contract.is_solo())]
        + TO_DENY * own.min(1.0)
        + FOR_EACH_STEP[0] * own
        + FOR_EACH_STEP[1] * theirs;
    strength(info) >= needed + f32::from(is_winning) * TO_SPEAK_EARLY
}
