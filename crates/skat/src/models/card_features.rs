//! What the card policy sees: features of the turn, of a card's suit, and of the card.

use ggzbot_ai::net::{FeatureIndexer, count, flag};

use crate::layout::{
    ACES, BLANKS, Family, JACK_IDS, KINGS, LANE, POINTS, QUEENS, TENS, above, below, card_ids,
    points_of, safe_cards, top,
};
use crate::play::{DECLARER, InfoSet, next};
use crate::scoring::{ALL_POINTS, FOR_SCHNEIDER, TO_WIN};

/// Where the rows of a suit and of a card begin, and where they end.
pub(super) const TRUMP_ROWS: [usize; 3] = [3249, 5193, 7055];
pub(super) const NULL_ROWS: [usize; 3] = [720, 2453, 3447];
pub(super) const MOST_FEATURES: usize = 20;

/// For the highest `most` of the cards, a bit that says whether it is in `own`, under a leading 1.
#[inline(always)]
pub(super) fn pattern(own: u32, mut cards: u32, most: u32) -> (u32, u32) {
    let mut pattern = 1;
    for _ in 0..most {
        let card = 1 << top(cards) & cards;
        pattern = if card == 0 { pattern } else { 2 * pattern + u32::from(own & card != 0) };
        cards ^= card;
    }
    (pattern, 2 << most)
}

impl InfoSet<'_> {
    /// The net for the player and his place in the trick.
    #[inline(always)]
    pub(super) fn role(&self) -> usize {
        let family = usize::from(self.public.family == Family::Grand);
        (family * 3 + self.public.turn) * 3 + self.public.trick.count_ones() as usize
    }

    /// The next player, and the one after.
    #[inline(always)]
    pub(super) fn neighbours(&self) -> [usize; 2] {
        [next(self.public.turn), next(next(self.public.turn))]
    }

    /// Whether each neighbour is known to lack the suit.
    #[inline(always)]
    pub(super) fn voids(&self, suit: u32) -> (u32, u32) {
        let [first, second] = self.neighbours().map(|player| self.public.lacks[player] & suit != 0);
        (2 * u32::from(first) + u32::from(second), 4)
    }

    /// Whether the card is gone, with the others, or in the hand.
    #[inline(always)]
    fn status(&self, card: u32) -> (u32, u32) {
        (u32::from(self.others & card != 0) + 2 * u32::from(self.hand & card != 0), 3)
    }

    #[inline(always)]
    fn played_by(&self, card: u32) -> (u32, u32) {
        let [a, b, c] = self.public.played.map(|cards| u32::from(cards & card != 0));
        (a + 2 * b + 3 * c, 4)
    }

    /// The points that the player knows each side to have.
    #[inline(always)]
    pub(super) fn score(&self) -> [u32; 2] {
        [u32::from(self.public.points[0]) + points_of(self.skat), self.public.points[1].into()]
    }

    #[inline(always)]
    pub(super) fn beats(&self, id: u32) -> bool {
        self.public.trick == 0 || self.public.family.beaters(self.public.top) >> id & 1 == 1
    }

    #[inline(always)]
    fn declarer_is_winning(&self) -> (u32, u32) {
        flag(self.public.trick_winner == DECLARER)
    }

    #[inline(always)]
    pub(super) fn of_turn(&self) -> [usize; 13] {
        let (Self { public, hand, others, .. }, mut rows) = (*self, FeatureIndexer(0));
        let (trumps, [declarer, defenders]) = (public.family.trumps(), self.score());
        let [first, second] =
            self.neighbours().map(|player| count(public.played[player] & trumps, 5));
        let jack = |place: u32| self.status(1 << (28 + place));
        let lane = |rows: &FeatureIndexer, number: u32| {
            let lane = LANE << (7 * number);
            let (ace, ten) = (self.status(lane & ACES), self.status(lane & TENS));
            let (own, theirs) = (count(hand & lane, 4), count(others & lane, 5));
            rows.shared([flag(lane & trumps != 0), own, theirs, ace, ten, self.voids(lane)])
        };
        let top_suit = if public.trick == 0 { 0 } else { public.family.suit_of(public.top) };
        let features = [
            rows.row([((public.tricks[0] + public.tricks[1]).into(), 10), (declarer / 8, 13)]),
            rows.row([(declarer.div_ceil(4), 24), (defenders / 4, 24)]),
            rows.row([count(hand & trumps, 8), count(others & trumps, 8), self.voids(trumps)]),
            rows.row([jack(0), jack(1), jack(2), jack(3)]),
            rows.row([pattern(hand, (hand | others) & trumps, 4), self.voids(trumps)]),
            rows.row([
                (u32::from(public.trick_points) / 2, 12),
                self.declarer_is_winning(),
                flag(public.led & trumps != 0),
                flag(top_suit & trumps != 0),
                count(others & top_suit & above(public.top), 3),
            ]),
            rows.row([
                count(others & public.led, 6),
                self.voids(public.led),
                flag(public.lacks[next(public.turn)] & trumps != 0),
                flag(hand & public.led != 0),
                flag(others & trumps != 0),
            ]),
            rows.row([(public.contract.announcement() as u32, 4), flag(public.contract.is_hand())]),
            rows.row([first, second, count(others & trumps, 6)]),
            lane(&rows, 0),
            lane(&rows, 1),
            lane(&rows, 2),
            lane(&rows, 3),
        ];
        debug_assert_eq!(rows.0 + 1440, TRUMP_ROWS[0]);
        features
    }

    #[inline(always)]
    pub(super) fn of_suit(&self, suit: u32) -> [usize; 3] {
        let (Self { public, hand, others, .. }, mut rows) = (*self, FeatureIndexer(TRUMP_ROWS[0]));
        let (trumps, small) = (public.family.trumps(), suit & (BLANKS | QUEENS));
        let is_trump = flag(suit == trumps);
        let [ace, ten, king] = [ACES, TENS, KINGS].map(|rank| self.status(suit & rank));
        let [first, second] =
            self.neighbours().map(|player| count(public.played[player] & suit, 3));
        let (theirs, their_trumps) = (count(others & suit, 6), count(others & trumps, 3));
        let features = [
            rows.row([is_trump, ace, ten, king, count(hand & small, 4), count(others & small, 5)]),
            rows.row([is_trump, self.voids(suit), self.voids(trumps), theirs, their_trumps]),
            rows.row([
                is_trump,
                first,
                second,
                self.played_by(suit & ACES),
                self.played_by(suit & TENS),
            ]),
        ];
        debug_assert_eq!(rows.0, TRUMP_ROWS[1]);
        features
    }

    #[inline(always)]
    pub(super) fn of_card(&self, suit: u32, id: u32) -> [usize; 4] {
        let (Self { public, hand, others, .. }, mut rows) = (*self, FeatureIndexer(TRUMP_ROWS[1]));
        let (trumps, beats) = (public.family.trumps(), self.beats(id));
        let rank = if 1 << id & JACK_IDS == 0 { id % 7 } else { id - 21 };
        let worth = ([0, 0, 0, 2, 3, 4, 5, 1][rank.min(7) as usize], 6);
        let (rank, is_trump) = ((rank, 11), flag(suit == trumps));
        let (higher, lower) = (suit & above(id), suit & below(id));
        let trick_points = u32::from(public.trick_points + POINTS[id as usize % 32]);
        let passes =
            |points: u32, mark: u8| (points + 1..=points + trick_points).contains(&mark.into());
        let [declarer, defenders] = self.score();
        let out_of_schneider = ALL_POINTS - FOR_SCHNEIDER + 1;
        let led = if public.trick == 0 { suit } else { public.led };
        let best = if beats { id } else { public.top };
        let next_lacks = |suit: u32| flag(public.lacks[next(public.turn)] & suit != 0);
        let features = [
            rows.row([
                rank,
                is_trump,
                count(others & higher, 4),
                count(others & lower, 4),
                flag(beats),
            ]),
            rows.row([rank, is_trump, count(hand & higher, 3), count(hand & lower, 3)]),
            rows.row([
                worth,
                flag(beats),
                self.declarer_is_winning(),
                flag(passes(declarer, TO_WIN)),
                flag(passes(defenders, ALL_POINTS - TO_WIN + 1)),
                flag(passes(declarer, FOR_SCHNEIDER)),
                flag(passes(defenders, out_of_schneider)),
            ]),
            rows.row([
                worth,
                is_trump,
                flag(suit == led),
                flag(beats),
                count(others & public.family.suit_of(best) & above(best), 3),
                next_lacks(led),
                next_lacks(trumps),
            ]),
        ];
        debug_assert_eq!(rows.0, TRUMP_ROWS[2]);
        features
    }

    #[inline(always)]
    pub(super) fn of_null_turn(&self) -> [usize; 6] {
        let (Self { public, hand, others, .. }, mut rows) = (*self, FeatureIndexer(0));
        let suit = |rows: &FeatureIndexer, number: u32| {
            let (own, theirs) = (hand & 0xff << (8 * number), others & 0xff << (8 * number));
            let safe = safe_cards(own, theirs);
            let (risks, voids) = (count(own ^ safe, 3), self.voids(0xff << (8 * number)));
            rows.shared([count(own, 4), count(theirs, 5), flag(safe != 0), risks, voids])
        };
        let contract = public.contract;
        let features = [
            rows.row([
                (public.tricks[1].into(), 10),
                flag(contract.is_ouvert()),
                flag(contract.is_hand()),
            ]),
            rows.row([
                self.declarer_is_winning(),
                count(others & public.led & below(public.top), 5),
                count(others & public.led & above(public.top), 5),
                flag(public.lacks[next(public.turn)] & public.led != 0),
                flag(hand & public.led != 0),
            ]),
            suit(&rows, 0),
            suit(&rows, 1),
            suit(&rows, 2),
            suit(&rows, 3),
        ];
        debug_assert_eq!(rows.0 + 480, NULL_ROWS[0]);
        features
    }

    #[inline(always)]
    pub(super) fn of_null_suit(&self, suit: u32) -> [usize; 5] {
        let (Self { public, hand, others, shown, .. }, mut rows) =
            (*self, FeatureIndexer(NULL_ROWS[0]));
        let (live, open) = ((hand | others) & suit, shown & suit);
        let [first, second] =
            self.neighbours().map(|player| count(public.played[player] & suit, 4));
        // A declarer plays the highest card that he can, so he lacks those just above it.
        let ducked = card_ids(public.played[DECLARER] & suit).next();
        let around = |side: fn(u32) -> u32| count(ducked.map_or(0, side) & others & suit, 5);
        let risks = count(open ^ safe_cards(open, live ^ open), 3);
        let features = [
            rows.row([pattern(hand, live, 8)]),
            rows.row([pattern(open, if shown == 0 { 0 } else { live }, 8)]),
            rows.row([self.voids(suit), first, second, count(others & suit, 6)]),
            rows.row([around(above), around(below)]),
            rows.row([
                risks,
                count(open, 5),
                count(others & suit & !open, 5),
                count(hand & suit, 4),
            ]),
        ];
        debug_assert_eq!(rows.0, NULL_ROWS[1]);
        features
    }

    #[inline(always)]
    pub(super) fn of_null_card(&self, suit: u32, id: u32) -> [usize; 3] {
        let (Self { public, hand, others, shown, .. }, mut rows) =
            (*self, FeatureIndexer(NULL_ROWS[1]));
        let (higher, lower, beats) = (suit & above(id), suit & below(id), flag(self.beats(id)));
        let around =
            |cards: u32, values| [count(cards & higher, values), count(cards & lower, values)];
        let (own, theirs) = (around(hand, 3), around(others, 5));
        let open = around(shown, 4);
        let hidden = around(if shown == 0 { 0 } else { others ^ shown }, 4);
        let features = [
            rows.row([theirs[0], theirs[1], own[0], own[1], beats]),
            rows.row([(id % 8, 8), flag(suit == public.led), beats]),
            rows.row([open[0], open[1], hidden[0], hidden[1], beats]),
        ];
        debug_assert_eq!(rows.0, NULL_ROWS[2]);
        features
    }
}
