//! What the card nets see of a turn, and of each card. A change here needs a new model format.

use ggzbot_ai::net::{FeatureIndexer, flag};
use ggzbot_core::Seat;

use crate::order::{CLUB_JACK, FOX, HEART_TEN};
use crate::pile::{CardId, Pile, above, below, from_top_of};
use crate::play::{InfoSet, Relation};
use crate::public_state::{bit, later};
use crate::{Contract, Party};

pub(super) const NETS: usize = 12;
pub(super) const OF_TURN: usize = 9;
const OF_CARD: usize = 11;
pub(super) const FEATURES: usize = OF_TURN + OF_CARD;
pub(super) const TURN_ROWS: usize = 1095;
pub(super) const ROWS: usize = TURN_ROWS + 2959;

/// The tens of hearts and the queens, where a suit is trumps.
pub(super) const HIGH: u32 = 0b11111 << 19;
/// A card's face is its place among the trumps from the top, or after those its plain rank.
const TRUMP_FACES: u32 = 13;
const FACES: u32 = TRUMP_FACES + 9;

pub(super) struct TurnFeatures<'a> {
    info: &'a InfoSet<'a>,
    /// Of the seat that is winning the trick.
    winner: u32,
    /// Who is still to play: nobody, only allies, at worst unknown seats, or an opponent.
    danger: u32,
    /// In the trick: none, an ally's, an unknown seat's or an opponent's.
    fox: u32,
    /// A lead, a trump trick, or a plain suit's first or later round.
    round: u32,
    /// Of the seats known to be allies, and opponents.
    eyes: [u32; 2],
}

impl<'a> TurnFeatures<'a> {
    #[inline(always)]
    pub(super) fn new(info: &'a InfoSet<'a>) -> Self {
        let (public, trick) = (info.public, info.public.trick);
        let among = |seats: u8| match (seats & info.opponents, seats & !info.allies) {
            (0, 0) => u32::from(seats != 0),
            (0, _) => 2,
            _ => 3,
        };
        let is_fresh =
            public.live.count(trick.suit) + u32::from(trick.len) + 2 > 2 * trick.suit.count_ones();
        Self {
            info,
            winner: if trick.len == 0 { 0 } else { info.relation(trick.winner) as u32 },
            danger: among(public.followers().map(bit).sum()),
            fox: among(trick.foxes),
            round: match trick.len {
                0 => 0,
                _ if trick.suit == public.order.trumps => 1,
                _ => 3 - u32::from(is_fresh),
            },
            eyes: [info.allies, info.opponents].map(|seats| public.eyes_of(seats).into()),
        }
    }

    #[inline(always)]
    pub(super) fn net(&self) -> usize {
        let (public, is_re) = (self.info.public, self.info.party == Party::Re);
        if public.contract.is_solo() {
            let family = if public.contract.has_trump_suit() { 4 } else { 8 };
            family + 2 * usize::from(is_re) + usize::from(public.trick.len > 0)
        } else {
            public.trick.len.into()
        }
    }

    #[inline(always)]
    pub(super) fn role(&self) -> u32 {
        let (info, is_re) = (self.info, u32::from(self.info.party == Party::Re));
        match info.public.contract {
            _ if info.public.is_marriage_open => 4 + is_re,
            Contract::Normal | Contract::Marriage => {
                is_re
                    + 2 * u32::from(
                        info.opponents.count_ones() == 3 || info.allies.count_ones() == 3,
                    )
            }
            contract => u32::from(matches!(contract, Contract::HeartsSolo | Contract::AcesSolo)),
        }
    }

    /// The cards of the hand that no unseen card of their plain suit beats.
    #[inline(always)]
    fn plain_masters(&self) -> u32 {
        let unseen = self.info.unseen.kinds();
        let suits = self.info.public.order.plain.iter();
        self.info.hand.count(suits.map(|&suit| suit & from_top_of(unseen & suit)).sum())
    }

    #[inline(always)]
    pub(super) fn of_turn(&self) -> [usize; OF_TURN] {
        let InfoSet { public, seat, hand, unseen, party, .. } = *self.info;
        let (order, trumps, mut rows) = (public.order, public.order.trumps, FeatureIndexer(0));
        let relation = |steps| (self.info.relation(later(seat, steps)) as u32, 3);
        let level = |party: Party| (public.levels[party as usize].into(), 4);
        let voids =
            order.plain.iter().filter(|&&suit| suit != 0 && hand.kinds() & suit == 0).count();
        let masters = hand.count(trumps & from_top_of(unseen.kinds() & trumps));
        let copies = |pile: Pile, id: CardId| (pile.count(trumps & 1 << id), 3);
        let features = [
            rows.row([(public.done.into(), 11), (self.role(), 6)]),
            rows.row([relation(1), relation(2), relation(3), (public.trick.len.into(), 4)]),
            rows.row([(hand.count(trumps), 11), (unseen.count(trumps).div_ceil(2), 12)]),
            rows.row([(self.eyes[0] / 15, 11), (self.eyes[1] / 15, 11)]),
            rows.row([
                level(party),
                level(party.other()),
                flag(public.shown[party as usize] & bit(seat) != 0),
            ]),
            rows.row([
                (self.winner, 3),
                (u32::from(public.trick.eyes) / 5, 6),
                (self.round, 4),
                (self.fox, 4),
            ]),
            rows.row([
                (masters, 4),
                (hand.count(trumps & HIGH), 5),
                (unseen.count(trumps & HIGH), 8),
            ]),
            rows.row([(self.plain_masters(), 5), (hand.count(!trumps), 8), (voids as u32, 2)]),
            rows.row([
                copies(hand, FOX),
                copies(unseen, FOX),
                flag(hand.count(trumps & 1 << CLUB_JACK) > 0),
                copies(unseen, HEART_TEN),
                flag(public.tricks_left() <= 4),
            ]),
        ];
        debug_assert_eq!(rows.0, TURN_ROWS);
        features
    }

    /// Whether a seat follows the suit as far as is known, or else may trump, or cannot.
    #[inline(always)]
    pub(super) fn threat(&self, seat: Seat, suit: u32) -> u32 {
        let (public, unseen) = (self.info.public, self.info.unseen.kinds());
        let possible = unseen & !public.lacks[seat];
        if possible & suit != 0 { 0 } else { 1 + u32::from(possible & public.order.trumps == 0) }
    }

    /// Of the next seat and of the last, if they are still to play: its relation and its threat.
    /// Then whether any ally, and any other seat, may trump.
    #[inline(always)]
    pub(super) fn followers(&self, suit: u32) -> [u32; 3] {
        let (mut next, mut last, mut trumpers) = (9, 9, 0);
        for seat in self.info.public.followers() {
            let (relation, threat) = (self.info.relation(seat), self.threat(seat, suit));
            last = 3 * relation as u32 + threat;
            next = if next == 9 { last } else { next };
            trumpers |= u32::from(threat == 1) << u32::from(relation == Relation::Ally);
        }
        [next, last, trumpers]
    }

    /// `followers` are those for the suit that is led, or that the card would lead.
    #[inline(always)]
    pub(super) fn of_card(&self, id: CardId, [next, last, trumpers]: [u32; 3]) -> [usize; OF_CARD] {
        let InfoSet { public, hand, unseen, .. } = *self.info;
        let (order, trick, mut rows) = (public.order, public.trick, FeatureIndexer(TURN_ROWS));
        let (suit, is_trump, eyes) =
            (order.suit(id), order.is_trump(id), u32::from(order.eyes(id)));
        let wins = public.winners() >> id & 1 == 1;
        let from_top = (suit & above(id)).count_ones();
        let short_suit = if suit.count_ones() == 3 { 6 } else { 0 };
        let face = (if is_trump { from_top } else { TRUMP_FACES + short_suit + from_top }, FACES);
        let eyes_class = (u32::from(eyes > 0) + u32::from(eyes >= 10), 3);
        // What could still beat the best card, once this one lies in the trick.
        let best = if wins { id } else { trick.best };
        let higher = unseen.count(order.beaters(best) & order.suit(best));
        let kind = (if order.is_trump(best) { 0 } else { 1 + u32::from(higher > 0) }, 3);
        // Who then wins: an unknown seat, an ally, an opponent or the seat itself.
        let taker = (if wins { 3 } else { self.winner }, 4);
        let (own_higher, pot) = (unseen.count(suit & above(id)), u32::from(trick.eyes) + eyes);
        let cheaper = hand.count(public.winners() & suit & below(id));
        let passed = unseen.count(public.winners() & suit & below(id));
        let twin = if hand.copies(id) == 2 { 2 } else { unseen.copies(id) };
        let of_trump = rows.row([
            (hand.count(suit & above(id)), 5),
            (hand.count(suit & below(id)), 7),
            eyes_class,
        ]);
        let of_plain = rows.row([
            (hand.count(suit) - 1, 5),
            (unseen.count(suit), 9),
            (own_higher, 3),
            eyes_class,
        ]);
        let with_fox = rows.row([(self.fox, 4), (from_top, TRUMP_FACES), flag(wins)]);
        let ace = suit & from_top_of(suit);
        let with_aces = rows.row([
            (hand.count(ace), 3),
            (unseen.count(ace), 3),
            (face.0.saturating_sub(TRUMP_FACES), 9),
        ]);
        let decides =
            |eyes: u32| flag(eyes <= 120 && eyes + pot + 4 * u32::from(3 - trick.len) > 120);
        let features = [
            if is_trump { of_trump } else { of_plain },
            if is_trump { with_fox } else { with_aces },
            rows.row([face, (self.round, 4), flag(wins)]),
            rows.row([face, taker, (self.danger, 4)]),
            rows.row([(higher, 8), flag(order.is_trump(best)), taker, (self.danger, 4)]),
            rows.row([(last, 10), (trumpers, 4), kind, flag(wins)]),
            rows.row([(next, 10), kind, eyes_class, flag(wins)]),
            rows.row([(pot / 4, 9), taker, (higher.div_ceil(2), 4), flag(is_trump)]),
            rows.row([
                face,
                ((u32::from(public.tricks_left()) * 2 / 3).saturating_sub(1), 7),
                flag(twin == 1),
            ]),
            rows.row([(cheaper, 3), (passed, 6), flag(is_trump), (self.danger, 4)]),
            rows.row([
                decides(self.eyes[0]),
                decides(self.eyes[1]),
                taker,
                flag(higher == 0),
                (own_higher, 5),
                flag(twin == 2),
            ]),
        ];
        debug_assert_eq!(rows.0, ROWS);
        features
    }
}
