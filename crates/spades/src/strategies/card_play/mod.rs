//! The card play of Vonderheidt (2007), section 3.4: five roles, each a short list of rules.

mod against_nil;
mod nil;
mod standard;

use ggzbot_core::cards::{Card, CardSet, Rank, Suit, partner};
use ggzbot_core::{BotRng, Seat};

use super::static_bid::low_card_mean;
use crate::table::TRUMPS;
use crate::{SEATS, Table};

const SIDE_SUITS: [Suit; 3] = [Suit::Clubs, Suit::Diamonds, Suit::Hearts];

/// A card and the rule that chose it.
type Choice = Option<(Card, &'static str)>;

fn because(card: Option<Card>, rule: &'static str) -> Choice {
    card.map(|card| (card, rule))
}

/// The role of the seat on turn, which holds `hand`, and its choice among `legal`.
pub(crate) fn choose(
    table: &Table,
    hand: CardSet,
    legal: CardSet,
    duck: bool,
    rng: &mut BotRng,
) -> Option<(&'static str, (Card, &'static str))> {
    let (me, unseen) = (table.turn(), CardSet::DECK - table.played() - hand);
    let mut situation = Situation { table, me, legal, unseen, rng };
    let (left, right) = (me.after(1, SEATS), me.after(3, SEATS));
    let (role, choice) = if table.has_live_nil(me) {
        ("own nil", situation.avoid_tricks())
    } else if table.has_live_nil(partner(me)) {
        ("covering partner's nil", situation.cover_nil())
    } else if table.has_live_nil(right) {
        ("behind a nil", situation.attack_nil(right))
    } else if table.has_live_nil(left) {
        ("before a nil", situation.attack_nil(left))
    } else if duck && situation.contracts_are_decided() {
        ("ducking", situation.avoid_tricks())
    } else {
        ("standard", situation.take_tricks())
    };
    Some((role, choice.or_else(|| because(legal.lowest(), "no rule applies"))?))
}

/// One turn to play. Every rule picks from `legal`, so its card can always be played.
struct Situation<'a> {
    table: &'a Table,
    me: Seat,
    legal: CardSet,
    /// The cards that others may still hold.
    unseen: CardSet,
    rng: &'a mut BotRng,
}

/// A trick that has been led to.
#[derive(Clone, Copy)]
struct Contest {
    suit: Suit,
    winner: Seat,
    top: Card,
    is_last: bool,
}

impl Contest {
    fn is_ruffed(self) -> bool {
        self.top.suit() != self.suit
    }
}

impl Situation<'_> {
    fn contest(&self) -> Option<Contest> {
        let trick = self.table.trick();
        let (winner, top) = trick.winning()?;
        let is_last = trick.card(self.me.after(1, SEATS)).is_some();
        Some(Contest { suit: trick.suit()?, winner, top, is_last })
    }

    /// Our contract is made, and the opponents have made theirs or no longer can.
    fn contracts_are_decided(&self) -> bool {
        self.table.needs(self.me) == 0
            && !(1..=self.table.tricks_left()).contains(&self.table.needs(self.me.after(1, SEATS)))
    }

    fn can_follow(&self, contest: Contest) -> bool {
        !self.legal.of(contest.suit).is_empty()
    }

    /// Our cards that would take over the trick.
    fn winners(&self, contest: Contest) -> CardSet {
        let ruffs = if TRUMPS.contains(contest.top) { CardSet::EMPTY } else { self.legal & TRUMPS };
        self.legal.above(contest.top) | ruffs
    }

    /// Whether no card in play beats this one in its suit, and no opponent is known to ruff it.
    fn stands(&self, card: Card) -> bool {
        let suit = card.suit();
        let is_void = |steps| self.table.is_void(self.me.after(steps, SEATS), suit);
        self.unseen.above(card).is_empty() && (suit == Suit::Spades || !(is_void(1) || is_void(3)))
    }

    /// The lowest standing card of `cards`, which are of one suit.
    fn standing(&self, cards: CardSet) -> Option<Card> {
        let rival = self.unseen.of(cards.lowest()?.suit()).highest();
        rival.map_or(cards, |rival| cards.above(rival)).lowest().filter(|&card| self.stands(card))
    }

    /// Our cards of the side suit with the highest value; ties fall by chance. A suit without
    /// cards or without a value is passed over, and the result is empty if all are.
    fn best_suit(&mut self, value: impl Fn(&Self, Suit, CardSet) -> Option<i32>) -> CardSet {
        let (mut best, mut ties) = ((i32::MIN, CardSet::EMPTY), 0);
        for suit in SIDE_SUITS {
            let cards = self.legal.of(suit);
            let Some(value) = cards.lowest().and_then(|_| value(self, suit, cards)) else {
                continue;
            };
            ties = if value > best.0 { 1 } else { ties + usize::from(value == best.0) };
            if value > best.0 || (value == best.0 && self.rng.below(ties) == 0) {
                best = (value, cards);
            }
        }
        best.1
    }

    /// [`Situation::best_suit`], or the trumps when we hold nothing else.
    fn best_suit_or_trumps(&mut self, value: impl Fn(&Self, Suit, CardSet) -> i32) -> CardSet {
        let cards = self.best_suit(|situation, suit, cards| Some(value(situation, suit, cards)));
        if cards.is_empty() { self.legal } else { cards }
    }

    fn lead_standing(&mut self) -> Choice {
        let cards = self.best_suit(|situation, _, cards| situation.standing(cards).map(|_| 0));
        because(self.standing(cards), "lead a standing card")
    }

    fn partners_void(&mut self) -> CardSet {
        self.best_suit(|situation, suit, _| {
            situation.table.is_void(partner(situation.me), suit).then_some(0)
        })
    }

    /// The lowest card of the shortest suit, hopeless suits first.
    fn discard(&mut self) -> Choice {
        let value =
            |_: &Self, _, cards: CardSet| 20 * i32::from(is_hopeless(cards)) - cards.len() as i32;
        because(self.best_suit_or_trumps(value).lowest(), "shorten a weak suit")
    }

    /// The highest card of the suit that is most likely to be caught with a trick.
    fn shed_danger(&mut self) -> Choice {
        let cards = self.best_suit_or_trumps(|_, _, cards| low_card_mean(cards) as i32);
        because(cards.highest(), "shed the top of the most dangerous suit")
    }
}

/// Whether a suit will probably never take a trick: no honour, or one with too few guards.
fn is_hopeless(cards: CardSet) -> bool {
    match cards.highest().map(Card::rank) {
        Some(Rank::ACE) | None => false,
        Some(Rank::KING) => cards.len() == 1,
        Some(Rank::QUEEN) => cards.len() <= 2,
        Some(_) => true,
    }
}

fn middle(cards: CardSet) -> Option<Card> {
    cards.iter().nth(cards.len().checked_sub(1)? / 2)
}

fn rank_of(card: Card) -> i32 {
    card.rank().number().into()
}

#[cfg(test)]
mod tests;
