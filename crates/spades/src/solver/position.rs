//! An open position between two tricks, in relative ranks.
//!
//! Cards are bits, laid out as in a `CardSet`. After each trick the cards that remain move up to
//! close the gaps, so a suit's best card is always its "ace". Hands are numbered from the leader.

pub(super) const SPADES: usize = 3;
pub(super) const TRUMPS: u64 = suit_cards(SPADES);

#[inline(always)]
pub(super) const fn suit_cards(suit: usize) -> u64 {
    0x7ffc << (16 * suit)
}

#[inline(always)]
pub(super) fn suit_of(card: u64) -> usize {
    card.trailing_zeros() as usize / 16 % 4
}

/// The `count` best cards of a suit.
#[inline(always)]
pub(super) fn best_cards(suit: usize, count: i32) -> u64 {
    (0x7fff ^ 0x7fff >> count) << (16 * suit)
}

/// The card and those of its suit above it.
#[inline(always)]
pub(super) fn down_to(card: u64) -> u64 {
    card.wrapping_neg() & suit_cards(suit_of(card))
}

/// The highest bit, or none.
#[inline(always)]
pub(super) fn highest(cards: u64) -> u64 {
    (1 << 63 >> (cards | 1).leading_zeros()) & cards
}

#[derive(Clone, Copy)]
pub(super) struct Position {
    pub hands: [u64; 4],
    /// Sixteen bits for each hand, with four for the length of each suit.
    pub shape: u64,
    pub tricks: i32,
    pub spades_broken: bool,
}

/// The cards of a trick so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Trick {
    pub cards: [u64; 4],
    /// Every card of the suit that was led.
    pub led: u64,
    pub top: u64,
    pub winner: usize,
}

impl Trick {
    #[inline(always)]
    pub(super) fn with<const HAS_TRUMPS: bool>(mut self, hand: usize, card: u64) -> Self {
        self.cards[hand] = card;
        if hand == 0 {
            self.led = suit_cards(suit_of(card));
        }
        // Spades have the highest bits, so the greatest number among the cards that count wins.
        if card & (self.led | if HAS_TRUMPS { TRUMPS } else { 0 }) > self.top {
            (self.top, self.winner) = (card, hand);
        }
        self
    }

    /// The cards whose ranks settled the trick: none if the winner was alone in its suit.
    #[inline(always)]
    pub(super) fn deciding_cards(&self) -> u64 {
        let rivals = self.all() & suit_cards(suit_of(self.top)) & !self.top;
        if rivals == 0 { 0 } else { down_to(self.top) }
    }

    #[inline(always)]
    fn all(&self) -> u64 {
        self.cards[0] | self.cards[1] | self.cards[2] | self.cards[3]
    }

    /// Turns the best cards of each suit after this trick into those before it.
    #[inline(always)]
    pub(super) fn widen(&self, mut best: u64) -> u64 {
        let mut played = self.all();
        for _ in 0..4 {
            let card = highest(played);
            played ^= card;
            if best & card != 0 {
                best |= best >> 1 & suit_cards(suit_of(card));
            }
        }
        best
    }
}

impl Position {
    /// `hands` are of one length and start with the leader's.
    pub(super) fn new(hands: [u64; 4], spades_broken: bool) -> Self {
        let mut position =
            Self { hands, shape: 0, tricks: hands[0].count_ones() as i32, spades_broken };
        for (hand, cards) in hands.into_iter().enumerate() {
            for suit in 0..4 {
                position.shape |=
                    u64::from((cards & suit_cards(suit)).count_ones()) << (16 * hand + 4 * suit);
            }
        }
        let deck = (0..4).map(suit_cards).sum::<u64>();
        let missing = deck & !position.live();
        (0..64)
            .map(|bit| missing & 1 << bit)
            .filter(|&card| card != 0)
            .for_each(|gone| position.close_gap(gone));
        position
    }

    #[inline(always)]
    pub(super) fn live(&self) -> u64 {
        self.hands[0] | self.hands[1] | self.hands[2] | self.hands[3]
    }

    #[inline(always)]
    pub(super) fn length(&self, hand: usize, suit: usize) -> i32 {
        (self.shape >> (16 * hand + 4 * suit) & 15) as i32
    }

    /// How many of a suit's best cards in a row are among `cards`.
    #[inline(always)]
    pub(super) fn top_run(cards: u64, suit: usize) -> i32 {
        (((cards >> (16 * suit)) as u16) << 1).leading_ones() as i32
    }

    #[inline(always)]
    pub(super) fn may_lead_trumps(&self) -> bool {
        self.spades_broken || self.hands[0] & !TRUMPS == 0
    }

    #[inline(always)]
    pub(super) fn playable(&self, hand: usize, trick: &Trick) -> u64 {
        let called_for = match hand {
            0 if self.spades_broken => !0,
            0 => !TRUMPS,
            _ => trick.led,
        };
        let cards = self.hands[hand];
        if cards & called_for == 0 { cards } else { cards & called_for }
    }

    #[inline(always)]
    fn close_gap(&mut self, card: u64) {
        let lower = (card - 1) & suit_cards(suit_of(card));
        for hand in &mut self.hands {
            *hand = (*hand & !card) + (*hand & lower);
        }
    }

    #[inline(always)]
    pub(super) fn after(mut self, trick: &Trick) -> Self {
        let mut played = trick.all();
        self.spades_broken |= played & TRUMPS != 0;
        for hand in 0..4 {
            self.shape -= 1 << (16 * hand + 4 * suit_of(trick.cards[hand]));
            self.close_gap(played & played.wrapping_neg());
            played &= played - 1;
        }
        Self {
            hands: [0, 1, 2, 3].map(|hand| self.hands[(trick.winner + hand) % 4]),
            shape: self.shape.rotate_right(16 * trick.winner as u32),
            tricks: self.tricks - 1,
            ..self
        }
    }
}
