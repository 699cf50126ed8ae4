//! Counting a hand: how high to bid, what to discard and which game to play.

use ggzbot_core::Seat;
use ggzbot_core::cards::CardSet;

use crate::layout::{
    ACES, Family, KINGS, TENS, below, card_ids, lay_out, matadors, pairs, points_of,
};
use crate::models::{BidContext, Holding};
use crate::planning::PickedUp;
use crate::{Announcement, Contract, Kind};

/// For a suit game and for a grand: what the jacks count from the lowest, and a side ace, its ten,
/// a guarded ten, a void and the lead.
const JACKS: [[i32; 4]; 2] = [[5, 6, 9, 12], [13, 14, 17, 22]];
const ACE: [i32; 2] = [13, 16];
const TEN: [i32; 2] = [10, 12];
const GUARDED_TEN: [i32; 2] = [4, 5];
const VOID: [i32; 2] = [6, 3];
const LEAD: [i32; 2] = [2, 7];
const TRUMP: i32 = 10;
/// The count at which a game is as likely to gain as to lose.
const ENOUGH: [i32; 2] = [100, 101];
/// What picking up and discarding adds, as a rule.
const SKAT: i32 = 22;
/// A count this far above enough does not need the skat.
const FOR_HAND: i32 = 12;
/// A hand without the top jacks is bid as if it lacked no more, since the skat may hold one.
const MOST_WITHOUT: i8 = 2;

/// How far the cards are above a playable game, in tenths of a trump.
fn count(holding: &Holding, seat: Seat) -> i32 {
    let Holding { contract, hand, discards } = *holding;
    let family = Family::of(contract.kind());
    if family == Family::Null {
        return 15 - 10 * null_gaps(hand, discards);
    }
    let (game, trumps) = (family as usize, hand & family.trumps());
    let has = |cards: u32| i32::from(hand & cards != 0);
    let of_side = |&suit: &u32| {
        let (length, ace, ten) =
            ((hand & suit).count_ones() as i32, has(suit & ACES), has(suit & TENS));
        let is_high = ace == 1 || discards & suit & ACES != 0;
        let of_ten = match (is_high, length) {
            (true, _) => TEN[game],
            (false, 1) => -3,
            _ => GUARDED_TEN[game] + 2 * has(suit & KINGS),
        };
        let long = (ace + ten).min(1) * (length - 3).max(0) * (2 + 2 * game as i32);
        ACE[game] * ace
            + of_ten * ten
            + 3 * ace * ten * has(suit & KINGS)
            + long
            + VOID[game] * (1 - has(suit))
    };
    let jacks: i32 = card_ids(hand >> 28).map(|place| JACKS[game][place as usize]).sum();
    let length =
        TRUMP * trumps.count_ones() as i32 + 6 * has(trumps & ACES) + 4 * has(trumps & TENS);
    let extras = 7 * points_of(discards) as i32 / 10 + LEAD[game] * i32::from(seat == Seat::FIRST);
    let sides: i32 = family.sides().iter().map(of_side).sum();
    jacks + length * i32::from(family == Family::Suit) + sides + extras - ENOUGH[game]
}

/// How many ranks the cards of a null hand lie above safe ones.
fn null_gaps(hand: u32, discards: u32) -> i32 {
    let gap = |id: u32| {
        let lower = Family::Null.suit_of(id) & below(id);
        (lower & !hand & !discards).count_ones().saturating_sub((lower & hand).count_ones())
    };
    card_ids(hand).map(gap).sum::<u32>() as i32
}

fn best_discard(contract: Contract, PickedUp { twelve, discarded }: PickedUp) -> Holding {
    let cards = lay_out(contract.kind(), twelve);
    let discarded = lay_out(contract.kind(), discarded);
    let holding = |discards| Holding { contract, hand: cards ^ discards, discards };
    let choices = pairs(cards).filter(|pair| pair & discarded == discarded).map(holding);
    choices.max_by_key(|holding| count(holding, Seat::FIRST)).unwrap_or(holding(0))
}

pub(crate) fn discard(kind: Kind, twelve: CardSet) -> Holding {
    best_discard(Contract::plain(kind, false), PickedUp::new(twelve))
}

pub(crate) fn strength(kind: Kind, twelve: CardSet, seat: Seat) -> i32 {
    count(&discard(kind, twelve), seat)
}

/// The games for which ten cards will do, each with the most that it allows to be bid.
fn games(ten: CardSet, seat: Seat) -> impl Iterator<Item = (Contract, u16)> {
    let all = Contract::all(false, 0).chain(Contract::all(true, 0));
    let is_playable = move |contract: &Contract| {
        let hand = lay_out(contract.kind(), ten);
        let without = |id: u32| null_gaps(hand ^ 1 << id, 1 << id);
        let count = || count(&Holding { contract: *contract, hand, discards: 0 }, seat);
        match (contract.kind(), contract.is_hand(), contract.announcement()) {
            (Kind::Null, true, Announcement::Nothing) => null_gaps(hand, 0) <= 1,
            (Kind::Null, true, _) => null_gaps(hand, 0) == 0,
            (Kind::Null, false, Announcement::Nothing) => card_ids(hand).any(|id| without(id) <= 1),
            (Kind::Null, false, _) => card_ids(hand).any(|id| without(id) == 0),
            (_, true, Announcement::Nothing) => count() >= FOR_HAND,
            (_, false, _) => count() + SKAT >= 0,
            _ => false,
        }
    };
    all.filter(is_playable).map(move |contract| {
        (contract, contract.value(matadors(contract.kind(), ten).max(-MOST_WITHOUT)))
    })
}

pub(in crate::strategies) fn limit(ten: CardSet, seat: Seat) -> u16 {
    games(ten, seat).map(|(_, value)| value).max().unwrap_or(0)
}

/// The skat is picked up unless a hand game is worth more than any game could be with it.
pub(in crate::strategies) fn hand_game(ten: CardSet, context: &BidContext) -> Option<Contract> {
    let affordable = || games(ten, context.seat).filter(|&(_, value)| value >= context.bid);
    let (highest, _) = affordable().max_by_key(|&(_, value)| value)?;
    let needs_hand = affordable().all(|(contract, _)| contract.is_hand());
    let is_sure = highest.kind() == Kind::Grand || highest.is_ouvert();
    Some(highest).filter(|contract| contract.is_hand() && (needs_hand || is_sure))
}

pub(in crate::strategies) fn plan(cards: PickedUp, context: &BidContext) -> Option<Holding> {
    let appeal = |holding: &Holding| {
        let (contract, count) = (holding.contract, count(holding, context.seat));
        let value = i32::from(contract.value(matadors(contract.kind(), cards.twelve)));
        let count = if contract.is_ouvert() && count < 15 { count - 15 } else { count };
        // Past a safe count, only the value matters. Under a playable one, a valuable game costs
        // more.
        let chance = (65 + 3 * count / 2).clamp(5, 96) * i32::from(value >= context.bid.into());
        chance * (value + 50) - (100 - chance) * (2 * value.max(context.bid.into()) + 90) + count
    };
    let games = Contract::all(false, context.bid);
    games.map(|contract| best_discard(contract, cards)).max_by_key(appeal)
}
