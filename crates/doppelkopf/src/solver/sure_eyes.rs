//! Eyes that a party takes whatever the other does.
//!
//! An opponent who must follow keeps his highest cards and still gives only his cheapest, which is
//! more than he can do. So the counts are never too high.

use super::layout::{Layout, above_all, highest, lowest};
use super::position::{Position, following};
use super::proof::Proof;
use crate::SEATS;
/// A seat's cheapest cards seldom have more eyes each, so a count that needs more is not made.
const MOST_ADDED: i32 = 7;

/// The trumps of a party that no opponent can equal.
#[inline(always)]
pub(super) fn masters(layout: &Layout, own: u64, opponents: u64) -> u64 {
    own & layout.trumps & above_all(opponents & layout.trumps)
}

/// The eyes that master trumps bring from `live`. Each of one seat's masters is in a trick of its
/// own, to which every other seat adds a card. The seats have `thrown` so many more.
#[inline(always)]
fn of_masters(
    layout: &Layout,
    live: u64,
    masters: u64,
    thrown: [u32; SEATS],
    enough: i32,
) -> (i32, u64) {
    let (mut counts, mut tricks, mut added) = ([0; SEATS], 0, 0);
    for seat in 0..SEATS {
        counts[seat] = (layout.hands[seat] & masters).count_ones();
        (tricks, added) = (tricks.max(counts[seat]), added + thrown[seat]);
    }
    let mut eyes = layout.eyes_of(masters);
    if SEATS as u32 * tricks + added == live.count_ones() {
        return (layout.eyes_of(live), 0);
    }
    added += SEATS as u32 * tricks - masters.count_ones();
    if eyes + MOST_ADDED * (added as i32) < enough {
        return (eyes, live ^ masters);
    }
    for seat in 0..SEATS {
        let cards = layout.hands[seat] & live & !masters;
        eyes += layout.least_eyes(cards, tricks - counts[seat] + thrown[seat]);
    }
    (eyes, live ^ masters)
}

impl Position {
    /// Between tricks, a proof from either party's sure eyes that Re takes `need` or does not.
    #[inline(always)]
    pub(super) fn sure_eyes(&self, layout: &Layout, need: i32) -> Option<Proof> {
        let (party, is_re) = (layout.party_cards[self.turn % SEATS], self.is_re_to_play(layout));
        let (own, opponents) = (self.live & party, self.live & !party);
        let own_need = if is_re { need } else { self.eyes_left + 1 - need };
        let (their_need, theirs) = (self.eyes_left + 1 - own_need, masters(layout, opponents, own));
        if theirs != 0 {
            let (eyes, conceded) = of_masters(layout, self.live, theirs, [0; SEATS], their_need);
            if eyes >= their_need {
                return Some(Proof::of_party(self, !is_re, eyes, theirs, conceded));
            }
        }
        let mut cashing = Cashing {
            layout,
            leader: self.turn,
            own,
            ranks: opponents,
            values: opponents,
            thrown: [0; SEATS],
            eyes: 0,
            winners: 0,
        };
        // It goes on past the need, since eyes to spare make the proof hold for more positions.
        while cashing.take_trick() {}
        let Cashing { own, ranks, values, thrown, eyes, winners, .. } = cashing;
        let kept = masters(layout, own, ranks);
        let (more, left) = of_masters(layout, own | values, kept, thrown, own_need - eyes);
        if eyes + more < own_need {
            return None;
        }
        // Which cards of a suit the opponents have given is known only if none is left.
        let mut conceded = left;
        for suit in layout.plain.into_iter().chain([layout.trumps]) {
            for hand in layout.hands {
                conceded |= if left & suit & hand == 0 { 0 } else { opponents & suit & hand };
            }
        }
        Some(Proof::of_party(self, is_re, eyes + more, winners | kept, conceded))
    }

    /// A proof that the mover fails, from an open trick that its party cannot take and the
    /// opponents' masters.
    #[inline(always)]
    pub(super) fn lost_trick(&self, layout: &Layout, place: usize, need: i32) -> Option<Proof> {
        let (party, is_re) = (layout.party_cards[self.turn % SEATS], self.is_re_to_play(layout));
        let mut later = 0;
        for steps in 0..SEATS - place {
            later |= following(self.hand(layout, steps), self.led);
        }
        if layout.is_re(self.winner) == is_re || later & party & self.beaters != 0 {
            return None;
        }
        let theirs = masters(layout, self.live & !party, self.live & party);
        let given = layout.eyes(layout.cheapest(self.legal(layout)).trailing_zeros());
        let winners = theirs | self.trick & layout.hands[self.winner % SEATS];
        let proof = Proof::of_party(
            self,
            !is_re,
            self.trick_eyes + given + layout.eyes_of(theirs),
            winners,
            self.live ^ theirs,
        );
        ((proof.bound >= need) != is_re).then_some(proof)
    }
}

/// The party on lead takes one trick after another.
struct Cashing<'a> {
    layout: &'a Layout,
    leader: usize,
    own: u64,
    /// The opponents' cards, as far as they take tricks, and as far as they have eyes.
    ranks: u64,
    values: u64,
    /// How many cards each opponent has thrown, of which it is not known which.
    thrown: [u32; SEATS],
    eyes: i32,
    winners: u64,
}

impl Cashing<'_> {
    #[inline(always)]
    fn take_trick(&mut self) -> bool {
        let layout = self.layout;
        let hand = self.own & layout.hands[self.leader % SEATS];
        // The cards of the opponents who have trumps, and all cards for the other seats.
        let mut rufflers = [0; SEATS];
        for (ruffler, hand) in rufflers.iter_mut().zip(layout.hands) {
            *ruffler = if hand & self.ranks & layout.trumps == 0 { !0 } else { hand & self.ranks };
        }
        let mut open = hand & layout.trumps;
        for suit in layout.plain {
            let can_ruff = rufflers.iter().fold(false, |any, hand| any | (hand & suit == 0));
            open |= if can_ruff { 0 } else { hand & suit };
        }
        while open != 0 {
            let suit = layout.suit(open.trailing_zeros());
            open &= !suit;
            let rivals = self.ranks & suit;
            let top = highest(hand & suit);
            if layout.beaters(top.trailing_zeros()) & rivals == 0 {
                self.play(suit, top, 0);
                return true;
            }
            let mut legal = 0;
            for steps in 1..SEATS {
                legal |= following(self.own & layout.hands[(self.leader + steps) % SEATS], suit);
            }
            let winners = legal & (suit | layout.trumps) & above_all(rivals);
            if winners != 0 {
                self.play(suit, layout.most_valuable(hand & suit), lowest(winners));
                return true;
            }
        }
        false
    }

    /// `winner` is a partner's card that must be played, or none.
    #[inline(always)]
    fn play(&mut self, suit: u64, lead: u64, winner: u64) {
        let (layout, leader) = (self.layout, self.leader);
        let (mut beaters, mut eyes) =
            (layout.beaters(lead.trailing_zeros()), layout.eyes(lead.trailing_zeros()));
        self.own ^= lead;
        let (mut best, before) = (lead, self.own);
        for steps in 1..SEATS {
            let seat = (leader + steps) % SEATS;
            let hand = layout.hands[seat];
            if hand & self.own == 0 {
                let given = layout.cheapest(hand & self.values & suit);
                self.ranks ^= lowest(hand & self.ranks & suit);
                self.values ^= given;
                self.thrown[seat] += u32::from(given == 0);
                eyes += if given == 0 { 0 } else { layout.eyes(given.trailing_zeros()) };
                continue;
            }
            let legal = following(hand & self.own, suit);
            let spare = following(legal, !masters(layout, legal, self.ranks));
            let card = if hand & winner == 0 { layout.most_valuable(spare) } else { winner };
            if card & beaters != 0 {
                (self.leader, best, beaters) = (seat, card, layout.beaters(card.trailing_zeros()));
            }
            self.own ^= card;
            eyes += layout.eyes(card.trailing_zeros());
        }
        self.eyes += eyes;
        let is_lone_ruff = best & suit == 0 && (before ^ self.own) & layout.trumps == best;
        self.winners |= if is_lone_ruff { 0 } else { best };
    }
}
