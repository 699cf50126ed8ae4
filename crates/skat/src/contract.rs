//! The games that can be declared, and what they are worth.

use std::fmt;
use std::str::FromStr;

use ggzbot_core::NotationError;
use ggzbot_core::cards::{Card, CardSet, Rank, Suit};
use ggzbot_formats::text::serde_as_text;

/// The 32 cards.
pub const DECK: CardSet = CardSet::from_rank(Rank::SEVEN);
pub(super) const JACKS: CardSet = CardSet::of_rank(Rank::JACK);
/// The suits from the lowest, by their games' worth and their jacks' rank.
pub(super) const SUITS: [Suit; 4] = [Suit::Diamonds, Suit::Hearts, Suit::Spades, Suit::Clubs];

/// The card points of some cards. The deck has 120.
#[inline]
pub fn points(cards: CardSet) -> u8 {
    let worth = [(Rank::ACE, 11), (Rank::TEN, 10), (Rank::KING, 4), (Rank::QUEEN, 3)];
    let of_rank = |(rank, each): (Rank, u8)| (cards & CardSet::of_rank(rank)).len() as u8 * each;
    worth.into_iter().chain([(Rank::JACK, 2)]).map(of_rank).sum()
}

/// What is trumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `diamonds`, `hearts`, `spades` or `clubs`: the jacks and that suit.
    Suit(Suit),
    /// `grand`: the jacks alone.
    Grand,
    /// `null`: nothing, and the declarer must take no trick.
    Null,
}

impl Kind {
    /// The suits from the lowest, then grand and null.
    pub const ALL: [Self; 6] = [
        Self::Suit(SUITS[0]),
        Self::Suit(SUITS[1]),
        Self::Suit(SUITS[2]),
        Self::Suit(SUITS[3]),
        Self::Grand,
        Self::Null,
    ];
    const NAMES: [&str; 6] = ["diamonds", "hearts", "spades", "clubs", "grand", "null"];

    /// Its place in [`Kind::ALL`].
    #[inline]
    pub fn index(self) -> usize {
        match self {
            Self::Suit(Suit::Diamonds) => 0,
            Self::Suit(Suit::Hearts) => 1,
            Self::Suit(Suit::Spades) => 2,
            Self::Suit(Suit::Clubs) => 3,
            Self::Grand => 4,
            Self::Null => 5,
        }
    }

    /// The base value, which for null is that of the plain game.
    #[inline]
    pub fn base(self) -> u16 {
        [9, 10, 11, 12, 24, 23][self.index()]
    }

    /// All its trumps.
    #[inline]
    pub fn trumps(self) -> CardSet {
        match self {
            Self::Suit(suit) => JACKS | DECK.of(suit),
            Self::Grand => JACKS,
            Self::Null => CardSet::EMPTY,
        }
    }

    /// The cards that follow a lead of this card.
    #[inline]
    pub fn suit_of(self, card: Card) -> CardSet {
        let trumps = self.trumps();
        if trumps.contains(card) { trumps } else { DECK.of(card.suit()) - trumps }
    }

    /// Of two cards that may take a trick, the one with the higher number does.
    pub(super) fn strength(self, card: Card) -> u8 {
        let trump = 20 * u8::from(self.trumps().contains(card));
        match card.rank() {
            rank if self == Self::Null => rank.number(),
            Rank::JACK => 40 + Self::Suit(card.suit()).index() as u8,
            Rank::TEN => trump + 14,
            Rank::ACE => trump + 15,
            rank => trump + rank.number(),
        }
    }

    /// Whether `card` takes a trick that `top` holds.
    pub fn beats(self, card: Card, top: Card) -> bool {
        (self.suit_of(top) | self.trumps()).contains(card)
            && self.strength(card) > self.strength(top)
    }

    /// The cards as players hold them: the trumps, then each suit, from the top.
    pub fn sorted(self, cards: CardSet) -> Vec<Card> {
        let group = |card: Card| match self.trumps().contains(card) {
            true => 4,
            false => Self::Suit(card.suit()).index(),
        };
        let mut cards: Vec<Card> = cards.iter().collect();
        cards.sort_by_key(|&card| std::cmp::Reverse((group(card), self.strength(card))));
        cards
    }
}

/// What a declarer promises beyond winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Announcement {
    /// No more.
    Nothing,
    /// `schneider`: 90 points.
    Schneider,
    /// `schwarz`: every trick.
    Schwarz,
    /// `ouvert`: to play with open cards, and except in null to take every trick.
    Ouvert,
}

impl Announcement {
    /// From the least to the most.
    pub const ALL: [Self; 4] = [Self::Nothing, Self::Schneider, Self::Schwarz, Self::Ouvert];
}

/// A declared game. Its text is the kind, then `_hand` and the announcement where they apply, such
/// as `hearts`, `grand_hand_schneider` or `null_ouvert`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contract {
    kind: Kind,
    is_hand: bool,
    announcement: Announcement,
}

impl Contract {
    /// `None` if there is no such game. Only null can be ouvert once the skat is picked up.
    pub fn new(kind: Kind, is_hand: bool, announcement: Announcement) -> Option<Self> {
        let exists = match (kind, announcement) {
            (_, Announcement::Nothing) | (Kind::Null, Announcement::Ouvert) => true,
            (Kind::Null, _) => false,
            _ => is_hand,
        };
        exists.then_some(Self { kind, is_hand, announcement })
    }

    /// The game without an announcement.
    #[inline]
    pub fn plain(kind: Kind, is_hand: bool) -> Self {
        Self { kind, is_hand, announcement: Announcement::Nothing }
    }

    /// From the kind's letter, and in any order H for hand, S for schneider, Z for schwarz and O
    /// for ouvert. Except in null, an announcement implies a hand game.
    pub(super) fn from_letters(text: &str) -> Option<Self> {
        let text = text.to_ascii_uppercase();
        let (kind, letters) = text.split_at_checked(1)?;
        let kind =
            kind.parse().ok().filter(|_| letters.chars().all(|letter| "HSZO".contains(letter)))?;
        let level = letters.chars().filter_map(|letter| "HSZO".find(letter)).max().unwrap_or(0);
        let is_hand = letters.contains('H') || (kind != Kind::Null && level > 0);
        Self::new(kind, is_hand, Announcement::ALL[level])
    }

    /// The games that may be declared after this bid.
    pub(super) fn all(is_hand: bool, bid: u16) -> impl Iterator<Item = Self> {
        let of_kind = move |kind| Announcement::ALL.map(|level| Self::new(kind, is_hand, level));
        let all = Kind::ALL.into_iter().flat_map(of_kind).flatten();
        all.filter(move |contract| contract.may_follow(bid))
    }

    /// The game of this kind that promises least and may be declared after this bid.
    pub(super) fn cheapest(kind: Kind, is_hand: bool, bid: u16) -> Option<Self> {
        let ouvert = Self::new(kind, is_hand, Announcement::Ouvert);
        let both = [Some(Self::plain(kind, is_hand)), ouvert];
        both.into_iter().flatten().find(|contract| contract.may_follow(bid))
    }

    /// A null game's value is known, so it cannot be declared under the bid.
    #[inline]
    pub(super) fn may_follow(self, bid: u16) -> bool {
        self.kind != Kind::Null || self.value(0) >= bid
    }

    /// What is trumps.
    #[inline]
    pub fn kind(self) -> Kind {
        self.kind
    }

    /// Whether the skat stays unseen.
    #[inline]
    pub fn is_hand(self) -> bool {
        self.is_hand
    }

    /// What is promised beyond winning.
    #[inline]
    pub fn announcement(self) -> Announcement {
        self.announcement
    }

    /// Whether the declarer's cards lie open.
    #[inline]
    pub fn is_ouvert(self) -> bool {
        self.announcement == Announcement::Ouvert
    }

    /// Whether the defenders' first trick ends the game.
    #[inline]
    pub(super) fn needs_every_trick(self) -> bool {
        self.kind != Kind::Null && self.announcement >= Announcement::Schwarz
    }

    /// The value when just what was promised is made. `matadors` is negative for "without".
    #[inline]
    pub fn value(self, matadors: i8) -> u16 {
        match (self.kind, self.is_hand, self.is_ouvert()) {
            (Kind::Null, false, false) => 23,
            (Kind::Null, true, false) => 35,
            (Kind::Null, false, true) => 46,
            (Kind::Null, true, true) => 59,
            _ => {
                // Schneider and schwarz count once as made and once as announced.
                let extras = u16::from(self.is_hand) + [0, 2, 4, 5][self.announcement as usize];
                self.kind.base() * (u16::from(matadors.unsigned_abs()) + 1 + extras)
            }
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[self.index()])
    }
}

impl FromStr for Kind {
    type Err = NotationError;

    /// Takes the name or its first letter.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        let word = text.trim().to_ascii_lowercase();
        let place = Self::NAMES.iter().position(|name| word == *name || word == name[..1]);
        let unknown = || NotationError::new(text, "a game: C, S, H, D, G or N");
        place.map(|place| Self::ALL[place]).ok_or_else(unknown)
    }
}

impl fmt::Display for Contract {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hand = if self.is_hand { "_hand" } else { "" };
        let promise = ["", "_schneider", "_schwarz", "_ouvert"][self.announcement as usize];
        f.pad(&format!("{}{hand}{promise}", self.kind))
    }
}

impl FromStr for Contract {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let mut all = Self::all(false, 0).chain(Self::all(true, 0));
        all.find(|contract| contract.to_string().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| NotationError::new(text, "a game, such as grand or clubs_hand"))
    }
}

serde_as_text!(Contract);
