//! Draws the hidden hands, so that every deal which fits the certain facts is equally likely.

use ggzbot_ai::determinization;
use ggzbot_ai::determinization::UniformDealer;
use ggzbot_core::cards::CardSet;
use ggzbot_core::{BotRng, BySeat, Seat};

use crate::order::{CLUB_QUEEN, Order};
use crate::pile::Pile;
use crate::play::Hands;
use crate::public_state::{PublicState, bit, later};
use crate::{Contract, Party, SEATS, View};

/// A draw gives up on the queens of clubs after so many tries. One in ten usually fits.
const MOST_TRIES: usize = 10_000;

/// The dealer knows a single deck. Each half of a pile becomes twelve ranks of two suits.
fn as_cards(pile: Pile) -> CardSet {
    let spread = |set: u32| u64::from(set & 0xfff) << 2 | u64::from(set >> 12) << 18;
    CardSet::from_bits(spread(pile.kinds()) | spread(pile.twins()) << 32)
}

fn as_pile(cards: CardSet) -> Pile {
    let gather = |bits: u64| Pile::singles((bits >> 2 & 0xfff | (bits >> 18 & 0xfff) << 12) as u32);
    gather(cards.bits()) + gather(cards.bits() >> 32)
}

/// What the voids, the reservations and the announcements say for certain of the other hands.
#[derive(Clone, Copy)]
pub(super) struct Constraints {
    pub allowed: BySeat<u32, SEATS>,
    /// The cards of which a seat holds at least one.
    needed: BySeat<u32, SEATS>,
}

impl Constraints {
    fn of(public: &PublicState) -> Self {
        let queen = 1 << CLUB_QUEEN;
        let is_shown = |party: Party, seat| public.shown[party as usize] & bit(seat) != 0;
        let is_normal = public.contract == Contract::Normal;
        let lacks_queen = |seat| is_normal && is_shown(Party::Kontra, seat);
        let owes_queen =
            |seat| is_normal && is_shown(Party::Re, seat) && public.club_queens[seat] == 0;
        let allowed = |seat| !(public.lacks[seat] | (queen * u32::from(lacks_queen(seat))));
        let needed = |seat| queen * u32::from(owes_queen(seat));
        Self { allowed: BySeat::from_fn(allowed), needed: BySeat::from_fn(needed) }
    }

    fn marry(&mut self, holder: Seat, order: &Order) {
        let queen = order.arrange(Pile::one(CLUB_QUEEN)).kinds();
        holder.others(SEATS).for_each(|other| self.allowed[other] &= !queen);
    }

    pub(super) fn allow(&self, seat: Seat, hand: Pile) -> bool {
        hand.kinds() & !self.allowed[seat] == 0 && self.needed[seat] & !hand.kinds() == 0
    }
}

/// The seat whose reservation is taken for a marriage.
fn married(view: &View) -> Option<Seat> {
    let (table, rules) = (view.table(), view.rules());
    let mut reservers = rules.seats().filter(|&seat| table.has_reserved(seat));
    match table.declarer().zip(table.contract()) {
        Some((holder, Contract::Marriage)) => Some(holder),
        // An earlier solo of the same rank would have gone first.
        Some((soloist, _)) => reservers
            .take_while(|&seat| seat != soloist)
            .find(|&seat| rules.owes_solo.contains(seat) || !rules.owes_solo.contains(soloist)),
        // If an earlier reservation is a solo, this seat's own hardly matters.
        None => {
            reservers.next().filter(|&seat| seat != view.seat() && view.hand().club_queens() == 0)
        }
    }
}

/// The hands are in the order of the game, or in the normal one while that is open.
pub(super) struct PossibleDeals {
    pub seat: Seat,
    hand: Pile,
    pub constraints: Constraints,
    dealer: UniformDealer<3>,
}

impl PossibleDeals {
    /// `None` if the view contradicts itself.
    pub(super) fn new(view: &View) -> Option<Self> {
        let (table, seat) = (view.table(), view.seat());
        let start = PublicState::new(table.rules(), Contract::Normal, seat);
        let public = table.public_state().unwrap_or(&start);
        let hand = public.order.arrange(view.hand().0);
        let mut constraints = Constraints::of(public);
        married(view).inspect(|&holder| constraints.marry(holder, public.order));
        let piles = [1, 2, 3].map(|steps| later(seat, steps)).map(|other| determinization::Pile {
            size: public.hand_size(other),
            allowed: as_cards(Pile::FULL.within(constraints.allowed[other])),
        });
        let dealer = UniformDealer::new(as_cards(public.live - hand), piles)?;
        Some(Self { seat, hand, constraints, dealer })
    }

    pub(super) fn draw(&mut self, rng: &mut BotRng) -> Hands {
        let mut hands = BySeat([self.hand; SEATS]);
        let others = [1, 2, 3].map(|steps| later(self.seat, steps));
        for _ in 0..MOST_TRIES {
            for (other, cards) in others.into_iter().zip(self.dealer.draw(rng)) {
                hands[other] = as_pile(cards);
            }
            if others.into_iter().all(|seat| self.constraints.allow(seat, hands[seat])) {
                break;
            }
        }
        hands
    }

    pub(super) fn reset(&mut self) {
        self.dealer.reset();
    }
}
