//! The rule-based player's cards. All worth is in eyes, as its side's lead over the other.

use ggzbot_core::Seat;

use crate::order::{CLUB_JACK, CLUB_QUEEN, FOX};
use crate::pile::{CardId, above, card_ids, from_top_of};
use crate::play::InfoSet;
use crate::public_state::bit;
use crate::{Party, SEATS};

/// A soloist's share of the unseen trumps.
const SOLOISTS_SHARE: f32 = 0.63;
/// How often a seat that could beat a trump lead does, and how often it beats its own partner.
const BEATING_TRUMP_LEAD: f32 = 0.91;
const OVERTAKING: f32 = 0.13;
/// How much rarer it is to beat a card that has itself beaten the best one.
const SECOND_OVERTAKING: f32 = 0.57;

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
const OPEN_MARRIAGE_WORTH: [f32; 2] = [-6.0, 19.0];
/// What leading a trump is worth at least, for each surplus trump, to Re, and to a lone player.
const DRAWING_WORTH: [f32; 4] = [0.9, 1.2, 2.8, 9.0];
/// The same, when only allies have trumps.
const WASTED_DRAW: f32 = -10.0;
/// What the first queen of clubs is worth for telling the partner.
const SIGNAL_WORTH: f32 = 3.0;

pub(crate) fn choose_card(info: &InfoSet<'_>) -> CardId {
    let gains = card_ids(info.choices()).map(|id| (id, gain(info, id)));
    gains.reduce(|best, next| if next.1 > best.1 { next } else { best }).map_or(0, |(id, _)| id)
}

/// The chance that a seat holds any of some cards, which are of one suit.
fn holds(info: &InfoSet<'_>, seat: Seat, cards: u32) -> f32 {
    let public = info.public;
    let may_hold = |&seat: &Seat| cards & !public.lacks[seat] != 0;
    if !may_hold(&seat) {
        return 0.0;
    }
    let mut share = 1.0 / info.seat.others(SEATS).filter(may_hold).count() as f32;
    if public.contract.is_solo() && info.opponents == bit(seat) && cards & public.order.trumps != 0
    {
        share = share.max(SOLOISTS_SHARE);
    }
    1.0 - (0..info.unseen.count(cards)).map(|_| 1.0 - share).product::<f32>()
}

/// The chance that a seat can beat the best card of a trick in which this suit is led.
fn can_beat(info: &InfoSet<'_>, seat: Seat, suit: u32, best: CardId) -> f32 {
    let (order, beaters) = (info.public.order, info.public.order.beaters(best));
    let by_trump = holds(info, seat, beaters & order.trumps);
    if suit == order.trumps {
        return by_trump * BEATING_TRUMP_LEAD;
    }
    holds(info, seat, beaters & suit) + (1.0 - holds(info, seat, suit)) * by_trump
}

/// The chance that its side takes the trick, if it plays this card.
fn takes_trick(info: &InfoSet<'_>, id: CardId) -> f32 {
    let (public, trick) = (info.public, info.public.trick);
    let suit = if trick.len == 0 { public.order.suit(id) } else { trick.suit };
    let wins = public.winners() >> id & 1 == 1;
    let (best, winner) = if wins { (id, info.seat) } else { (trick.best, trick.winner) };
    // The chances that this best card still stands, or that an ally or an opponent has beaten it.
    let (mut stands, mut ours, mut theirs) = (1.0, 0.0, 0.0);
    let is_ours = info.ally_chance(winner);
    for seat in public.followers() {
        let (beats, ally) = (can_beat(info, seat, suit, best), info.ally_chance(seat));
        let saves = stands * beats * ally * (1.0 - is_ours);
        let spoils = stands * beats * (1.0 - ally) * (is_ours + (1.0 - is_ours) * OVERTAKING);
        let turned = beats * SECOND_OVERTAKING * (theirs * ally - ours * (1.0 - ally));
        (ours, theirs) = (ours + saves + turned, theirs + spoils - turned);
        stands -= saves + spoils;
    }
    stands * is_ours + ours
}

fn fox_worth(info: &InfoSet<'_>, id: CardId) -> f32 {
    if id == FOX && !info.public.contract.is_solo() { FOX_WORTH } else { 0.0 }
}

/// What holding a card for a later trick is worth: the chance that it takes one, and the chance
/// that its own eyes come home.
fn later_worth(info: &InfoSet<'_>, id: CardId) -> f32 {
    let (public, order, unseen) = (info.public, info.public.order, info.unseen);
    let (suit, eyes) = (order.suit(id), f32::from(order.eyes(id)) + fox_worth(info, id));
    let above = unseen.count(suit & above(id));
    let rivals = above as f32 + 0.5 * unseen.copies(id) as f32;
    if order.is_trump(id) {
        let wins = 1.0 / (1.0 + 0.46 * rivals + 0.025 * rivals * rivals);
        let is_karlchen =
            id == CLUB_JACK && !public.contract.is_solo() && public.tricks_left() <= 4;
        let karlchen = if is_karlchen { KARLCHEN_WORTH * wins * wins } else { 0.0 };
        return TRUMP_TRICK * wins + eyes * (wins - 0.1) + karlchen - 2.4;
    }
    let escapes = |seat| {
        let trumps = (1.0 - holds(info, seat, suit)) * holds(info, seat, order.trumps);
        1.0 - trumps * (1.0 - info.ally_chance(seat))
    };
    let is_led_in_time = if above == 0 { 0.21 } else { 0.094 / rivals };
    let wins = info.seat.others(SEATS).map(escapes).product::<f32>() * is_led_in_time;
    let may_trump = info.hand.count(order.trumps) > 0 && unseen.count(suit) > 2;
    let burden = if may_trump { VOID_WORTH / info.hand.count(suit) as f32 } else { 0.0 };
    PLAIN_TRICK * wins + eyes * (wins - 0.28) - burden
}

/// The side that is long in trumps draws them.
fn drawing_worth(info: &InfoSet<'_>) -> f32 {
    let trumps = info.public.order.trumps;
    let has_trumps = |seat| info.opponents & bit(seat) != 0 && holds(info, seat, trumps) > 0.0;
    if info.opponents != 0 && !info.seat.others(SEATS).any(has_trumps) {
        return WASTED_DRAW;
    }
    let surplus = info.hand.count(trumps) as f32 - info.unseen.count(trumps) as f32 / 3.0;
    let features =
        [1.0, surplus, (info.party == Party::Re).into(), (info.opponents.count_ones() == 3).into()];
    features.iter().zip(DRAWING_WORTH).map(|(feature, worth)| feature * worth).sum()
}

fn lead_worth(info: &InfoSet<'_>) -> f32 {
    let has_fresh_ace = |&&suit: &&u32| {
        let masters = suit & from_top_of(info.unseen.kinds() & suit);
        info.unseen.count(suit) >= 4 && info.hand.count(masters) > 0
    };
    let aces = info.public.order.plain.iter().filter(has_fresh_ace).count() as f32;
    let for_marriage =
        f32::from(info.public.is_marriage_open) * OPEN_MARRIAGE_WORTH[info.party as usize];
    LEAD_WORTH[0] + LEAD_WORTH[1] * aces + for_marriage
}

pub(super) fn gain(info: &InfoSet<'_>, id: CardId) -> f32 {
    let (public, trick, order) = (info.public, info.public.trick, info.public.order);
    let foxes = trick.foxes.count_ones() as f32 * FOX_WORTH + fox_worth(info, id);
    let pot = f32::from(trick.eyes + order.eyes(id)) + USUAL_CARD * f32::from(3 - trick.len);
    let takes = takes_trick(info, id);
    let mut gain = (pot + foxes) * (2.0 * takes - 1.0) - later_worth(info, id);
    if trick.len == 0 && order.is_trump(id) {
        gain += drawing_worth(info);
    }
    if trick.len > 0 && public.winners() >> id & 1 == 1 {
        gain += takes * lead_worth(info);
    }
    let is_hidden = public.shown[Party::Re as usize] & bit(info.seat) == 0;
    let signals = id == CLUB_QUEEN && is_hidden && !public.contract.is_solo();
    gain + if signals { SIGNAL_WORTH } else { 0.0 }
}
