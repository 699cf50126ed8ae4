//! How the cards rank in each game. Plain suits come first and trumps last, each rising.

use std::sync::LazyLock;

use ggzbot_core::cards::{Card, Rank, Suit};

use crate::Contract;
use crate::pile::{CardId, Pile, above, below, card_ids, cards_where};

/// What a card counts.
pub fn eyes(card: Card) -> u8 {
    match card.rank() {
        Rank::ACE => 11,
        Rank::TEN => 10,
        Rank::KING => 4,
        Rank::QUEEN => 3,
        Rank::JACK => 2,
        _ => 0,
    }
}

/// Card ids in the games with a trump suit.
pub(super) const HEART_TEN: CardId = 23;
pub(super) const CLUB_QUEEN: CardId = 22;
pub(super) const CLUB_JACK: CardId = 18;
/// The ace of diamonds, where diamonds are trumps.
pub(super) const FOX: CardId = 14;

/// Tables have this many places, so that a masked card id needs no check.
const TABLE_SIZE: usize = 32;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Order {
    cards: [Card; TABLE_SIZE],
    /// By suit, and then by the rank's number.
    ids: [[Option<u8>; 16]; 4],
    eyes: [u8; TABLE_SIZE],
    suits: [u32; TABLE_SIZE],
    beaters: [u32; TABLE_SIZE],
    /// The id of each card of the normal order.
    from_normal: [u8; TABLE_SIZE],
    pub trumps: u32,
    /// A suit that is trumps leaves an empty set.
    pub plain: [u32; 4],
    pub nines: u32,
    /// The aces and tens.
    pub aces_and_tens: u32,
    /// The card ids with as many eyes as the one below them in their suit.
    level: u32,
}

static ORDERS: LazyLock<[[Order; 2]; 9]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        [false, true].map(|second| Order::new(Contract::ALL[index], second))
    })
});

/// The cards in their order, each with its suit or none for a trump.
fn ranking(contract: Contract) -> Vec<(Card, Option<Suit>)> {
    let courts = [Suit::Diamonds, Suit::Hearts, Suit::Spades, Suit::Clubs];
    let of_rank = |rank| courts.map(|suit| Card::new(rank, suit)).to_vec();
    let ranks = [Rank::NINE, Rank::JACK, Rank::QUEEN, Rank::KING, Rank::TEN, Rank::ACE];
    let with_suit = |suit| {
        let ten = Card::new(Rank::TEN, Suit::Hearts);
        let high = [of_rank(Rank::JACK), of_rank(Rank::QUEEN), vec![ten]].concat();
        let low = ranks.map(|rank| Card::new(rank, suit)).into_iter();
        low.filter(|card| !high.contains(card)).chain(high.clone()).collect()
    };
    let trumps: Vec<Card> = match contract {
        Contract::Normal | Contract::Marriage | Contract::DiamondsSolo => with_suit(Suit::Diamonds),
        Contract::ClubsSolo => with_suit(Suit::Clubs),
        Contract::SpadesSolo => with_suit(Suit::Spades),
        Contract::HeartsSolo => with_suit(Suit::Hearts),
        Contract::QueensSolo => of_rank(Rank::QUEEN),
        Contract::JacksSolo => of_rank(Rank::JACK),
        Contract::AcesSolo => Vec::new(),
    };
    let suits = [Suit::Hearts, Suit::Diamonds, Suit::Spades, Suit::Clubs];
    let deck = suits.into_iter().flat_map(|suit| ranks.map(|rank| Card::new(rank, suit)));
    let plain = deck.filter(|card| !trumps.contains(card)).map(|card| (card, Some(card.suit())));
    plain.chain(trumps.iter().map(|&card| (card, None))).collect()
}

impl Order {
    pub(super) fn of(contract: Contract, second_ten_wins: bool) -> &'static Self {
        &ORDERS[contract as usize][usize::from(second_ten_wins)]
    }

    pub(super) fn normal() -> &'static Self {
        Self::of(Contract::Normal, false)
    }

    fn new(contract: Contract, second_ten_wins: bool) -> Self {
        let (ranking, normal) = (ranking(contract), ranking(Contract::Normal));
        let at = |id: usize| ranking[id % ranking.len()];
        let set = |is_in: &dyn Fn(usize) -> bool| {
            cards_where(Pile::FULL.kinds(), |id| is_in(id as usize))
        };
        let of_suit = |suit| set(&|id| at(id).1 == suit);
        let beaters = |id: usize| {
            let has_twin = second_ten_wins && contract.has_trump_suit() && id as u32 == HEART_TEN;
            (of_suit(at(id).1) | of_suit(None)) & above(id as u32) | u32::from(has_twin) << id
        };
        let place = |card| ranking.iter().position(|ranked| ranked.0 == card).unwrap_or(0) as u8;
        let kind = |id| (at(id).1, eyes(at(id).0));
        let mut ids = [[None; 16]; 4];
        for (id, (card, _)) in (0..).zip(&ranking) {
            ids[card.suit() as usize][usize::from(card.rank().number())] = Some(id);
        }
        Self {
            ids,
            cards: std::array::from_fn(|id| at(id).0),
            eyes: std::array::from_fn(|id| eyes(at(id).0)),
            suits: std::array::from_fn(|id| of_suit(at(id).1)),
            beaters: std::array::from_fn(beaters),
            from_normal: std::array::from_fn(|id| place(normal[id % normal.len()].0)),
            trumps: of_suit(None),
            plain: Suit::ALL.map(|suit| of_suit(Some(suit))),
            nines: set(&|id| at(id).0.rank() == Rank::NINE),
            aces_and_tens: set(&|id| eyes(at(id).0) >= 10),
            level: set(&|id| id > 0 && kind(id) == kind(id - 1)),
        }
    }

    #[inline(always)]
    pub(super) fn card(&self, id: CardId) -> Card {
        self.cards[id as usize % TABLE_SIZE]
    }

    /// `None` for a card that Doppelkopf does not have.
    #[inline]
    pub(super) fn card_id(&self, card: Card) -> Option<CardId> {
        self.ids[card.suit() as usize][usize::from(card.rank().number())].map(CardId::from)
    }

    #[inline(always)]
    pub(super) fn eyes(&self, id: CardId) -> u8 {
        self.eyes[id as usize % TABLE_SIZE]
    }

    /// The cards that follow this one.
    #[inline(always)]
    pub(super) fn suit(&self, id: CardId) -> u32 {
        self.suits[id as usize % TABLE_SIZE]
    }

    /// The cards that beat this one, if it is winning its trick.
    #[inline(always)]
    pub(super) fn beaters(&self, id: CardId) -> u32 {
        self.beaters[id as usize % TABLE_SIZE]
    }

    #[inline(always)]
    pub(super) fn is_trump(&self, id: CardId) -> bool {
        self.trumps >> id & 1 == 1
    }

    pub(super) fn has_trump(&self, card: Card) -> bool {
        self.card_id(card).is_some_and(|id| self.is_trump(id))
    }

    pub(super) fn deck(&self, has_nines: bool) -> Pile {
        Pile::FULL.within(if has_nines { !0 } else { !self.nines })
    }

    /// Takes cards from the normal order to this one.
    pub(super) fn arrange(&self, pile: Pile) -> Pile {
        let moved =
            |set| card_ids(set).map(|id| 1 << self.from_normal[id as usize % TABLE_SIZE]).sum();
        Pile::singles(moved(pile.kinds())) + Pile::singles(moved(pile.twins()))
    }

    /// Leaves the lowest of each run of cards that come to the same. They have equal eyes, and no
    /// `rivals` lie among them, not even as twins. The cards in `unique` are in no run.
    #[inline(always)]
    pub(super) fn distinct(&self, cards: u32, rivals: u32, unique: u32) -> u32 {
        let blocked = rivals | unique & cards;
        let open = self.level & !blocked & !(blocked << 1);
        // A run has at most the four jacks or queens.
        let mut reached = cards << 1 & open;
        reached |= reached << 1 & open;
        reached |= reached << 1 & open;
        cards & !reached
    }

    /// Least for the card that is least missed: a low plain one with few eyes.
    pub(super) fn discard_cost(&self, id: CardId) -> (bool, u32) {
        let height = (self.suit(id) & below(id)).count_ones();
        (self.is_trump(id), height + u32::from(self.eyes(id)))
    }
}
