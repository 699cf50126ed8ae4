//! What the wide net is shown to judge who holds a hidden card.

use std::ops::Range;

use ggzbot_ai::determinization::{Clues, Placement};
use ggzbot_ai::net::{Inputs, count, flag};
use ggzbot_core::Seat;
use ggzbot_core::cards::{Card, Rank};

use super::game_features::bid_bucket;
use super::wide_features;
use super::wide_features::rank;
use crate::layout::{ACES, Family, POINTS, TENS, above, below, card_id_of};
use crate::play::{DECLARER, PublicState};
use crate::{Auction, Kind, SEATS};

const OF_CARD: Range<usize> = wide_features::END..29_000;
const OF_PLAY: Range<usize> = 29_000..31_600;
pub(super) const END: usize = OF_PLAY.end;

/// The piles are the players, numbered from the declarer, and then the skat. Cards are card ids.
pub(crate) struct SeenPlay<'a> {
    pub auction: &'a Auction,
    pub declarer: Seat,
    pub public: PublicState,
    /// Each card that was played, with the state before it.
    pub plays: Vec<(PublicState, u32)>,
    /// The cards whose places the observer does not know.
    pub hidden: u32,
}

impl Clues for SeenPlay<'_> {
    fn allows(&self, Placement { card, pile }: Placement) -> bool {
        self.public.lacks.get(usize::from(pile)).is_none_or(|lacks| lacks >> card & 1 == 0)
    }

    fn describe(&self, placement: Placement, inputs: &mut Inputs) {
        let (id, pile, public) =
            (u32::from(placement.card), usize::from(placement.pile), &self.public);
        let (family, kind, suit) =
            (public.family, public.contract.kind(), public.family.suit_of(id));
        let is_trump = suit == family.trumps();
        let rank = if family == Family::Null { (id % 8, 11) } else { rank(id) };
        let face = (rank.0 + if is_trump && rank.0 < 7 { 11 } else { 0 }, 18);
        let role = (if pile == SEATS { 2 } else { u32::from(pile != DECLARER) }, 3);
        let game = (family as u32, 3);
        let bid =
            if pile == SEATS { 0 } else { self.auction.highest(self.declarer.after(pile, SEATS)) };
        let is_bid_suit = Kind::ALL.into_iter().any(|named| {
            matches!(named, Kind::Suit(named_suit) if bid > 0 && bid.is_multiple_of(named.base())
                && suit >> card_id_of(kind, Card::new(Rank::SEVEN, named_suit)) & 1 == 1)
        });
        let played = public.played.get(pile).map_or(0, |&played| played & suit);
        let mut rows = inputs.section(OF_CARD);
        rows.add([
            game,
            role,
            face,
            flag(public.contract.is_hand()),
            count(self.hidden & suit & (ACES | TENS), 3),
        ]);
        rows.add([game, role, face, bid_bucket(bid), flag(is_bid_suit)]);
        rows.add([game, role, flag(is_trump), count(played, 5), count(self.hidden & suit, 8)]);
        rows.add([
            game,
            role,
            face,
            count(self.hidden & suit & above(id), 3),
            count(self.hidden & suit & below(id), 4),
        ]);
        for &(then, chosen) in self.plays.iter().filter(|(then, _)| then.turn == pile) {
            let follows = then.led >> chosen & 1 == 1;
            if follows && then.led != suit {
                continue;
            }
            let wins = |id: u32| flag(then.trick == 0 || family.beaters(then.top) >> id & 1 == 1);
            let between = self.hidden & above(id.min(chosen)) & below(id.max(chosen));
            let relation = match suit >> chosen & 1 == 1 {
                true => 2 * u32::from(id > chosen) + u32::from(between != 0),
                false => 4 + u32::from(is_trump),
            };
            let task = (
                if then.trick == 0 { 0 } else { 2 * then.trick.count_ones() - u32::from(follows) },
                5,
            );
            let is_ours =
                flag(then.trick != 0 && pile != DECLARER && then.trick_winner != DECLARER);
            let worth = |id: u32| {
                (
                    u32::from(POINTS[id as usize % 32] > 0)
                        + u32::from(POINTS[id as usize % 32] >= 10),
                    3,
                )
            };
            let (relation, side) =
                ((relation, 6), (if family == Family::Null { 2 + role.0 } else { role.0 }, 4));
            let mut rows = inputs.section(OF_PLAY);
            rows.add([side, task, relation, is_ours, wins(chosen), wins(id)]);
            rows.add([(side.0, 3), task, relation, is_ours, worth(chosen), worth(id)]);
        }
    }
}
