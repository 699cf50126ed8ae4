//! The club player's cards. All worth is in eyes, as its side's lead over the other.

use ggzbot_core::Seat;

use crate::order::{CLUB_JACK, CLUB_QUEEN, FOX};
use crate::pile::{Spot, above, from_top_of, spots};
use crate::play::Sight;
use crate::trail::{bit, later};
use crate::{Party, SEATS};

/// A soloist's share of the unseen trumps.
const SOLOISTS_SHARE: f32 = 0.63;
/// How often a seat that could beat a trump lead does, and how often it beats its own partner.
const EAGERNESS: f32 = 0.91;
const OVERTAKING: f32 = 0.13;
/// How much rarer it is to beat a card that has itself beaten the best one.
const SECOND_BLOW: f32 = 0.57;

/// What a later trick is worth, if a trump or a plain card takes it.
const TRUMP_TRICK: f32 = 31.5;
const PLAIN_TRICK: f32 = 17.5;
const FOX_WORTH: f32 = 9.0;
const KARLCHEN_WORTH: f32 = 18.0;
/// What being rid of a suit is worth, to a hand with trumps.
const VOID_WORTH: f32 = 7.0;
/// What each seat still to play adds to a trick.
const USUAL_CARD: f32 = 2.9;
/// What the next lead is worth, and what each fresh plain ace adds to that.
const LEAD_WORTH: [f32; 2] = [4.3, 5.2];
/// What taking a trick of an undecided marriage is worth to its holder, and to another seat.
const COURTING_WORTH: [f32; 2] = [-6.0, 19.0];
/// What leading a trump is worth at least, for each surplus trump, to Re, and to a lone player.
const DRAWING_WORTH: [f32; 4] = [0.9, 1.2, 2.8, 9.0];
/// The same, when only friends have trumps.
const WASTED_DRAW: f32 = -10.0;
/// What the first queen of clubs is worth for telling the partner.
const SIGNAL_WORTH: f32 = 3.0;

pub(crate) fn choose_card(sight: &Sight<'_>) -> Spot {
    let gains = spots(sight.choices()).map(|spot| (spot, gain(sight, spot)));
    gains.reduce(|best, it| if it.1 > best.1 { it } else { best }).map_or(0, |(spot, _)| spot)
}

fn others(sight: &Sight<'_>) -> impl Iterator<Item = Seat> + use<> {
    let seat = sight.seat;
    (1..SEATS as u8).map(move |steps| later(seat, steps))
}

/// The chance that a seat holds any of some cards, which are of one suit.
fn holds(sight: &Sight<'_>, seat: Seat, cards: u32) -> f32 {
    let trail = sight.trail;
    let may_hold = |&seat: &Seat| cards & !trail.lacks[seat] != 0;
    if !may_hold(&seat) {
        return 0.0;
    }
    let mut share = 1.0 / others(sight).filter(may_hold).count() as f32;
    if trail.contract.is_solo() && sight.foes == bit(seat) && cards & trail.order.trumps != 0 {
        share = share.max(SOLOISTS_SHARE);
    }
    1.0 - (0..sight.unseen.count(cards)).map(|_| 1.0 - share).product::<f32>()
}

/// The chance that a seat can beat the best card of a trick in which this suit is led.
fn can_beat(sight: &Sight<'_>, seat: Seat, suit: u32, best: Spot) -> f32 {
    let (order, beaters) = (sight.trail.order, sight.trail.order.beaters(best));
    let by_trump = holds(sight, seat, beaters & order.trumps);
    if suit == order.trumps {
        return by_trump * EAGERNESS;
    }
    holds(sight, seat, beaters & suit) + (1.0 - holds(sight, seat, suit)) * by_trump
}

/// The chance that its side takes the trick, if it plays this card.
fn takes_trick(sight: &Sight<'_>, spot: Spot) -> f32 {
    let (trail, trick) = (sight.trail, sight.trail.trick);
    let suit = if trick.len == 0 { trail.order.suit(spot) } else { trick.suit };
    let wins = trail.winners() >> spot & 1 == 1;
    let (best, winner) = if wins { (spot, sight.seat) } else { (trick.best, trick.winner) };
    // The chances that this best card still stands, or that a friend or a foe has beaten it.
    let (mut stands, mut ours, mut theirs) = (1.0, 0.0, 0.0);
    let is_ours = sight.friendliness(winner);
    for seat in trail.followers() {
        let (beats, friend) = (can_beat(sight, seat, suit, best), sight.friendliness(seat));
        let saves = stands * beats * friend * (1.0 - is_ours);
        let spoils = stands * beats * (1.0 - friend) * (is_ours + (1.0 - is_ours) * OVERTAKING);
        let turned = beats * SECOND_BLOW * (theirs * friend - ours * (1.0 - friend));
        (ours, theirs) = (ours + saves + turned, theirs + spoils - turned);
        stands -= saves + spoils;
    }
    stands * is_ours + ours
}

fn fox_worth(sight: &Sight<'_>, spot: Spot) -> f32 {
    if spot == FOX && !sight.trail.contract.is_solo() { FOX_WORTH } else { 0.0 }
}

/// What holding a card for a later trick is worth: the chance that it takes one, and the chance
/// that its own eyes come home.
fn later_worth(sight: &Sight<'_>, spot: Spot) -> f32 {
    let (trail, order, unseen) = (sight.trail, sight.trail.order, sight.unseen);
    let (suit, eyes) = (order.suit(spot), f32::from(order.eyes(spot)) + fox_worth(sight, spot));
    let above = unseen.count(suit & above(spot));
    let rivals = above as f32 + 0.5 * unseen.copies(spot) as f32;
    if order.is_trump(spot) {
        let wins = 1.0 / (1.0 + 0.46 * rivals + 0.025 * rivals * rivals);
        let is_karlchen =
            spot == CLUB_JACK && !trail.contract.is_solo() && trail.tricks_left() <= 4;
        let karlchen = if is_karlchen { KARLCHEN_WORTH * wins * wins } else { 0.0 };
        return TRUMP_TRICK * wins + eyes * (wins - 0.1) + karlchen - 2.4;
    }
    let escapes = |seat| {
        let trumps = (1.0 - holds(sight, seat, suit)) * holds(sight, seat, order.trumps);
        1.0 - trumps * (1.0 - sight.friendliness(seat))
    };
    let is_led_in_time = if above == 0 { 0.21 } else { 0.094 / rivals };
    let wins = others(sight).map(escapes).product::<f32>() * is_led_in_time;
    let may_trump = sight.hand.count(order.trumps) > 0 && unseen.count(suit) > 2;
    let burden = if may_trump { VOID_WORTH / sight.hand.count(suit) as f32 } else { 0.0 };
    PLAIN_TRICK * wins + eyes * (wins - 0.28) - burden
}

/// The side that is long in trumps draws them.
fn drawing_worth(sight: &Sight<'_>) -> f32 {
    let trumps = sight.trail.order.trumps;
    let has_trumps = |seat| sight.foes & bit(seat) != 0 && holds(sight, seat, trumps) > 0.0;
    if sight.foes != 0 && !others(sight).any(has_trumps) {
        return WASTED_DRAW;
    }
    let surplus = sight.hand.count(trumps) as f32 - sight.unseen.count(trumps) as f32 / 3.0;
    let traits =
        [1.0, surplus, (sight.party == Party::Re).into(), (sight.foes.count_ones() == 3).into()];
    traits.iter().zip(DRAWING_WORTH).map(|(it, worth)| it * worth).sum()
}

fn lead_worth(sight: &Sight<'_>) -> f32 {
    let has_fresh_ace = |&&suit: &&u32| {
        let masters = suit & from_top_of(sight.unseen.kinds() & suit);
        sight.unseen.count(suit) >= 4 && sight.hand.count(masters) > 0
    };
    let aces = sight.trail.order.plain.iter().filter(has_fresh_ace).count() as f32;
    let courting = f32::from(sight.trail.is_courting) * COURTING_WORTH[sight.party as usize];
    LEAD_WORTH[0] + LEAD_WORTH[1] * aces + courting
}

pub(super) fn gain(sight: &Sight<'_>, spot: Spot) -> f32 {
    let (trail, trick, order) = (sight.trail, sight.trail.trick, sight.trail.order);
    let foxes = trick.foxes.count_ones() as f32 * FOX_WORTH + fox_worth(sight, spot);
    let pot = f32::from(trick.eyes + order.eyes(spot)) + USUAL_CARD * f32::from(3 - trick.len);
    let takes = takes_trick(sight, spot);
    let mut gain = (pot + foxes) * (2.0 * takes - 1.0) - later_worth(sight, spot);
    if trick.len == 0 && order.is_trump(spot) {
        gain += drawing_worth(sight);
    }
    if trick.len > 0 && trail.winners() >> spot & 1 == 1 {
        gain += takes * lead_worth(sight);
    }
    let is_hidden = trail.shown[Party::Re as usize] & bit(sight.seat) == 0;
    gain + if spot == CLUB_QUEEN && is_hidden && !trail.contract.is_solo() {
        SIGNAL_WORTH
    } else {
        0.0
    }
}
