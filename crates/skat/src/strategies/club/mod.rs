//! `rules`: a club player, who counts his hand by rules of thumb and does not look ahead.

mod count;
mod declarer;
mod defender;
mod null;

pub(crate) use count::{discard, strength};
pub(super) use count::{hand_game, limit, plan};

use crate::layout::{Family, JACK_SPOTS, POINTS, TENS, above, spots};
use crate::play::{DECLARER, Sight};

/// A spot, and the rule that chose it.
type Pick = (u32, &'static str);

/// The card for the player to act, who must have one.
pub(crate) fn choose_card(sight: &Sight<'_>) -> Pick {
    let is_declarer = sight.trail.turn == DECLARER;
    let pick = match (sight.trail.family, is_declarer, sight.trail.trick) {
        (Family::Null, true, _) => null::escape(sight),
        (Family::Null, false, _) => null::hunt(sight),
        (_, true, 0) => declarer::lead(sight),
        (_, true, _) => declarer::follow(sight),
        (_, false, 0) => defender::lead(sight),
        (_, false, _) => defender::follow(sight),
    };
    pick.unwrap_or_else(|| {
        (sight.cheapest(sight.legal()).unwrap_or(0), "gives away as little as it can")
    })
}

fn worth(spot: u32) -> i32 {
    POINTS[spot as usize % 32].into()
}

fn only(cards: u32, is_wanted: impl Fn(u32) -> bool) -> u32 {
    spots(cards).filter(|&spot| is_wanted(spot)).map(|spot| 1 << spot).sum()
}

fn because(reason: &'static str) -> impl Fn(u32) -> Pick {
    move |spot| (spot, reason)
}

/// What both sides ask themselves in a suit game or a grand.
impl Sight<'_> {
    fn trumps(&self) -> u32 {
        self.trail.family.trumps()
    }

    fn suit(&self, spot: u32) -> u32 {
        self.trail.family.suit_of(spot)
    }

    fn length(&self, spot: u32) -> i32 {
        (self.hand & self.suit(spot)).count_ones() as i32
    }

    fn is_last(&self) -> bool {
        self.trail.trick.count_ones() == 2
    }

    fn is_master(&self, spot: u32) -> bool {
        self.others & self.suit(spot) & above(spot) == 0
    }

    /// The cards of the suit that a player may hold.
    fn may_hold(&self, player: usize, suit: u32) -> u32 {
        self.others & suit & !self.trail.lacks[player]
    }

    /// Whether a player is likely to ruff the suit. With `few` cards of it out, he may have none.
    fn may_ruff(&self, player: usize, suit: u32, few: u32) -> bool {
        suit != self.trumps()
            && self.may_hold(player, self.trumps()) != 0
            && self.may_hold(player, suit).count_ones() <= few
    }

    /// The legal cards that take the trick as it stands.
    fn winners(&self) -> u32 {
        self.legal() & self.trail.family.beaters(self.trail.top)
    }

    /// Whether playing the card leaves a ten alone under an ace that is still out.
    fn bares_ten(&self, spot: u32) -> bool {
        let rest = self.hand & self.suit(spot) & !(1 << spot);
        rest.count_ones() == 1 && rest & TENS != 0 && !self.is_master(rest.trailing_zeros())
    }

    /// The card that costs least in a trick of the other side.
    fn cheapest(&self, cards: u32) -> Option<u32> {
        spots(cards).min_by_key(|&spot| {
            let is_trump = self.suit(spot) == self.trumps();
            let is_jack = 1 << spot & JACK_SPOTS != 0;
            let kept = 5 * i32::from(is_trump) + 4 * i32::from(is_jack);
            let kept =
                kept + 4 * i32::from(self.bares_ten(spot)) + 4 * i32::from(self.is_master(spot));
            (4 * (worth(spot) + kept) + self.length(spot), spot)
        })
    }

    /// The card that brings most into a trick of one's own side, and is least needed later.
    fn richest(&self, cards: u32) -> Option<u32> {
        spots(cards).min_by_key(|&spot| {
            let is_trump = self.suit(spot) == self.trumps();
            let is_jack = 1 << spot & JACK_SPOTS != 0;
            // Of an ace and its ten, only one is likely to be followed.
            let is_lone_master =
                only(self.hand & self.suit(spot), |it| self.is_master(it)) == 1 << spot;
            let wins_later = is_lone_master && !self.may_ruff(DECLARER, self.suit(spot), 1);
            let kept = 6 * i32::from(is_trump) + 6 * i32::from(is_jack) + 9 * i32::from(wins_later);
            (4 * (kept - worth(spot)) + self.length(spot), spot)
        })
    }

    /// The winner that brings most points home. A jack is kept while another card will do.
    fn fattest(&self, cards: u32) -> Option<u32> {
        let plain = if cards & !JACK_SPOTS == 0 { cards } else { cards & !JACK_SPOTS };
        spots(plain).min_by_key(|&spot| (-worth(spot).min(10), spot))
    }
}
