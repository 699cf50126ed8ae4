//! Which deals are likely. A hand is as likely as it makes its holder's reservation, announcements
//! and cards. That also infers the parties: who gives eyes to a queen of clubs tends to hold one.

use foldhash::HashMap;
use ggzbot_ai::net::{LOGIT, chance};
use ggzbot_ai::{Determinizer, Policy};
use ggzbot_core::cards::EqualCards;
use ggzbot_core::{BotRng, Seat, cpu};

use crate::models::PolicyModel;
use crate::order::Order;
use crate::pile::{CardId, Pile};
use crate::play::{Declaration, Hands, InfoSet};
use crate::public_state::{PublicState, later};
use crate::strategies::possible_deals::PossibleDeals;
use crate::{Contract, Deed, Hand, Rules, View};

/// How much softer than the policy others are taken to announce, and the least chances of speaking
/// and of keeping quiet. So players of another style mislead the search only a little.
const RAISE_TEMPERATURE: i32 = 2;
const LEAST_RAISE_LIKELIHOOD: f32 = 0.02;
const LEAST_SILENCE_LIKELIHOOD: f32 = 0.2;
/// The game points by which a reservation must look better to be e times as likely.
const RESERVATION_SCALE: f32 = 2.0;
const LEAST_GAME_LIKELIHOOD: f32 = 0.002;

#[derive(Clone, Copy)]
enum Choice {
    Card(CardId),
    Raise,
}

/// An action of another seat.
struct PastMove {
    public: PublicState,
    choice: Choice,
    /// The cards that it has played since, this one included.
    spent: Pile,
}

struct HiddenSeat {
    seat: Seat,
    /// The game that is played, if it asked for that.
    reservation: Option<Contract>,
    /// All that it has played, in the normal order.
    played: Pile,
    past_moves: Vec<PastMove>,
    cache: HashMap<Pile, f64>,
}

pub(in crate::strategies) struct Belief<'a> {
    policy: &'a PolicyModel,
    rules: Rules,
    /// None while the game is open, and there is nothing to weigh.
    order: Option<&'static Order>,
    deals: PossibleDeals,
    others: [HiddenSeat; 3],
}

impl HiddenSeat {
    fn new(view: &View, seat: Seat) -> Self {
        let (table, mut past_moves) = (view.table(), Vec::<PastMove>::new());
        let contract = table.contract().unwrap_or(Contract::Normal);
        let mut public =
            PublicState::new(table.rules(), contract, table.declarer().unwrap_or(seat));
        for &(actor, deed) in table.deeds() {
            let mut note = |choice, spent| {
                if actor == seat {
                    past_moves.push(PastMove { public, choice, spent: Pile::EMPTY });
                    past_moves.iter_mut().for_each(|earlier| earlier.spent = earlier.spent + spent);
                }
            };
            match deed {
                Deed::Played(card) => {
                    let Some(id) = public.order.card_id(card) else { continue };
                    note(Choice::Card(id), Pile::one(id));
                    public.advance(id);
                }
                Deed::Announced(party, announcement) => {
                    note(Choice::Raise, Pile::EMPTY);
                    public.announce(actor, party, announcement.level());
                }
                _ => {}
            }
        }
        let reservation =
            table.declarer().is_none_or(|declarer| declarer == seat).then_some(contract);
        let played = table.played_by(seat).0;
        Self { seat, reservation, played, past_moves, cache: HashMap::default() }
    }

    #[inline(always)]
    fn chance_of_play(&self, policy: &PolicyModel, hand: Pile) -> f64 {
        let mut product = 1.0;
        for PastMove { public, choice, spent } in &self.past_moves {
            let info = InfoSet::new(public, self.seat, hand + *spent);
            if info.may_raise() {
                let raises = chance(policy.raise_rating(&info) / RAISE_TEMPERATURE);
                product *= f64::from(match choice {
                    Choice::Raise => LEAST_RAISE_LIKELIHOOD + raises,
                    Choice::Card(_) => 1.0 - (1.0 - LEAST_SILENCE_LIKELIHOOD) * raises,
                });
            }
            if let Choice::Card(id) = *choice {
                product *= f64::from(chance_of_card(policy, &info, id));
            }
        }
        product
    }
}

#[inline(always)]
fn chance_of_card(policy: &PolicyModel, info: &InfoSet<'_>, played: CardId) -> f32 {
    let legal = info.public.legal(info.hand);
    let equal = EqualCards::of(played, info.choices(), legal);
    policy.likelihood(info, |rated| rated == equal.lowest, equal.count, Some(legal.count_ones()))
}

impl<'a> Belief<'a> {
    /// `None` if the view contradicts itself.
    pub(in crate::strategies) fn new(view: &View, policy: &'a PolicyModel) -> Option<Self> {
        Some(Self {
            policy,
            rules: *view.rules(),
            order: view.table().public_state().map(|public| public.order),
            deals: PossibleDeals::new(view)?,
            others: [1, 2, 3].map(|steps| HiddenSeat::new(view, later(view.seat(), steps))),
        })
    }

    /// Being healthy says little, unless it hides a marriage.
    fn chance_of_reservation(&self, other: &HiddenSeat, hand: Pile) -> f64 {
        let Some(reservation) = other.reservation else { return 1.0 };
        let in_normal_order = |id| Order::normal().card_id(self.order?.card(id));
        let rearranged = || hand.iter().filter_map(in_normal_order).collect();
        let dealt = other.played + if reservation.is_solo() { rearranged() } else { hand };
        let usual =
            if Hand(dealt).club_queens() == 2 { Contract::Marriage } else { Contract::Normal };
        if reservation == usual {
            return 1.0;
        }
        let expects = |contract| {
            self.policy.expects(&self.rules, Declaration { seat: other.seat, contract }, dealt)
        };
        let gain = (expects(reservation) - expects(usual)) / RESERVATION_SCALE;
        (LEAST_GAME_LIKELIHOOD + chance((gain * LOGIT) as i32)).into()
    }

    fn likelihood_of_hand(&mut self, place: usize, hand: Pile) -> f64 {
        let other = &self.others[place];
        if let Some(&likelihood) = other.cache.get(&hand) {
            return likelihood;
        }
        let of_play = cpu::tuned(
            #[inline(always)]
            || other.chance_of_play(self.policy, hand),
        );
        let likelihood = of_play * self.chance_of_reservation(other, hand);
        self.others[place].cache.insert(hand, likelihood);
        likelihood
    }
}

impl Determinizer for Belief<'_> {
    type Deal = Hands;

    const STEPS: usize = 2;
    const BURN_IN: usize = 60;
    const THINNING: usize = 4;

    /// Two seats swap a card, or all three pass one on. Voids can leave only the latter.
    fn propose(&mut self, deal: &Hands, rng: &mut BotRng) -> Hands {
        let mut seats = self.others.each_ref().map(|other| other.seat);
        rng.shuffle(&mut seats);
        let (givers, mut next) = (&seats[..if rng.below(5) == 0 { 3 } else { 2 }], *deal);
        if givers.iter().any(|&seat| deal[seat] == Pile::EMPTY) {
            return next;
        }
        let cards =
            seats.map(|seat| Pile::one(deal[seat].nth(rng.below(deal[seat].len() as usize))));
        for (place, &seat) in givers.iter().enumerate() {
            next[seat] = deal[seat] - cards[place] + cards[(place + 1) % givers.len()];
        }
        let fits = givers.iter().all(|&seat| self.deals.constraints.allow(seat, next[seat]));
        if fits { next } else { *deal }
    }

    fn draw(&mut self, rng: &mut BotRng) -> Hands {
        self.deals.draw(rng)
    }

    fn has_evidence(&self) -> bool {
        self.order.is_some()
    }

    fn likelihood(&mut self, deal: &Hands) -> f64 {
        (0..3).map(|place| self.likelihood_of_hand(place, deal[self.others[place].seat])).product()
    }
}
