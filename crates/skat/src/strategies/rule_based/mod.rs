//! `rules`: a rule-based player, who counts his hand by rules of thumb and does not look ahead.

mod count;
mod declarer;
mod defender;
mod null;

pub(crate) use count::{discard, strength};
pub(super) use count::{hand_game, limit, plan};

use crate::layout::{Family, JACK_IDS, POINTS, TENS, above, card_ids, cards_where};
use crate::play::{DECLARER, InfoSet};

/// A card id, and the rule that chose it.
type Pick = (u32, &'static str);

/// The card for the player to act, who must have one.
pub(crate) fn choose_card(info: &InfoSet<'_>) -> Pick {
    let is_declarer = info.public.turn == DECLARER;
    let pick = match (info.public.family, is_declarer, info.public.trick) {
        (Family::Null, true, _) => null::declare(info),
        (Family::Null, false, _) => null::defend(info),
        (_, true, 0) => declarer::lead(info),
        (_, true, _) => declarer::follow(info),
        (_, false, 0) => defender::lead(info),
        (_, false, _) => defender::follow(info),
    };
    let cheapest = || info.cheapest(info.legal()).unwrap_or(0);
    pick.unwrap_or_else(|| (cheapest(), "gives away as little as it can"))
}

fn worth(id: u32) -> i32 {
    POINTS[id as usize % 32].into()
}

fn because(reason: &'static str) -> impl Fn(u32) -> Pick {
    move |id| (id, reason)
}

/// What both sides ask themselves in a suit game or a grand.
impl InfoSet<'_> {
    fn trumps(&self) -> u32 {
        self.public.family.trumps()
    }

    fn suit(&self, id: u32) -> u32 {
        self.public.family.suit_of(id)
    }

    fn length(&self, id: u32) -> i32 {
        (self.hand & self.suit(id)).count_ones() as i32
    }

    fn is_last(&self) -> bool {
        self.public.trick.count_ones() == 2
    }

    fn is_master(&self, id: u32) -> bool {
        self.others & self.suit(id) & above(id) == 0
    }

    /// The cards of the suit that a player may hold.
    fn may_hold(&self, player: usize, suit: u32) -> u32 {
        self.others & suit & !self.public.lacks[player]
    }

    /// Whether a player is likely to ruff the suit. With `few` cards of it out, he may have none.
    fn may_ruff(&self, player: usize, suit: u32, few: u32) -> bool {
        suit != self.trumps()
            && self.may_hold(player, self.trumps()) != 0
            && self.may_hold(player, suit).count_ones() <= few
    }

    /// The legal cards that take the trick as it stands.
    fn winners(&self) -> u32 {
        self.legal() & self.public.family.beaters(self.public.top)
    }

    /// Whether playing the card leaves a ten alone under an ace that is still out.
    fn bares_ten(&self, id: u32) -> bool {
        let rest = self.hand & self.suit(id) & !(1 << id);
        rest.count_ones() == 1 && rest & TENS != 0 && !self.is_master(rest.trailing_zeros())
    }

    /// The card that costs least in a trick of the other side.
    fn cheapest(&self, cards: u32) -> Option<u32> {
        card_ids(cards).min_by_key(|&id| {
            let is_trump = self.suit(id) == self.trumps();
            let is_jack = 1 << id & JACK_IDS != 0;
            let kept = 5 * i32::from(is_trump) + 4 * i32::from(is_jack);
            let kept = kept + 4 * i32::from(self.bares_ten(id)) + 4 * i32::from(self.is_master(id));
            (4 * (worth(id) + kept) + self.length(id), id)
        })
    }

    /// The card that brings most into a trick of one's own side, and is least needed later.
    fn best_to_smear(&self, cards: u32) -> Option<u32> {
        card_ids(cards).min_by_key(|&id| {
            let is_trump = self.suit(id) == self.trumps();
            let is_jack = 1 << id & JACK_IDS != 0;
            // Of an ace and its ten, only one is likely to be followed.
            let is_lone_master =
                cards_where(self.hand & self.suit(id), |own| self.is_master(own)) == 1 << id;
            let wins_later = is_lone_master && !self.may_ruff(DECLARER, self.suit(id), 1);
            let kept = 6 * i32::from(is_trump) + 6 * i32::from(is_jack) + 9 * i32::from(wins_later);
            (4 * (kept - worth(id)) + self.length(id), id)
        })
    }

    /// The winner that brings most points home. A jack is kept while another card will do.
    fn best_winner(&self, cards: u32) -> Option<u32> {
        let plain = if cards & !JACK_IDS == 0 { cards } else { cards & !JACK_IDS };
        card_ids(plain).min_by_key(|&id| (-worth(id).min(10), id))
    }
}
