//! Which deals are likely. A hand is as likely as it makes its holder's reservation, announcements
//! and cards. That also infers the parties: who gives eyes to a queen of clubs tends to hold one.

use foldhash::HashMap;
use ggzbot_ai::determinization::{Clues, Locations, Placement, Proposal};
use ggzbot_ai::net::{Inputs, LOGIT, WideNet, chance};
use ggzbot_ai::{Determinizer, Policy};
use ggzbot_core::cards::EqualCards;
use ggzbot_core::{BotRng, Seat, cpu};

use crate::models::{PastMove, PolicyModel, SeenPlay};
use crate::order::Order;
use crate::pile::{CardId, Pile};
use crate::play::{Declaration, Hands, InfoSet};
use crate::public_state::{PublicState, later};
use crate::strategies::possible_deals::{Constraints, PossibleDeals};
use crate::{Contract, Deed, Hand, Rules, SEATS, View};

/// How much softer than the policy others are taken to announce, and the least chances of speaking
/// and of keeping quiet. So players of another style mislead the search only a little.
const RAISE_TEMPERATURE: i32 = 2;
const LEAST_RAISE_LIKELIHOOD: f32 = 0.02;
const LEAST_SILENCE_LIKELIHOOD: f32 = 0.2;
/// The game points by which a reservation must look better to be e times as likely, and the
/// likelihood of one that makes no sense to us. Few hands make a solo by choice, so with the first
/// pair the many weak ones would outweigh them.
const USUAL_RESERVATION: (f32, f32) = (2.0, 0.002);
const VOLUNTARY_SOLO: (f32, f32) = (0.8, 1e-7);
/// The proposals for each deal of a sample: as a rule, and against a voluntary solo.
const OVERSAMPLING: [usize; 2] = [2, 6];

struct HiddenSeat {
    seat: Seat,
    /// The game that is played, if it asked for that.
    reservation: Option<Contract>,
    /// All that it has played, in the normal order.
    played: Pile,
    /// Each with the cards that it has played since, that one included.
    past_moves: Vec<(PastMove, Pile)>,
    cache: HashMap<Pile, f64>,
}

pub(in crate::strategies) struct Belief<'a> {
    policy: &'a PolicyModel,
    rules: Rules,
    /// None while the game is open, and there is nothing to weigh.
    order: Option<&'static Order>,
    deals: PossibleDeals,
    /// None while the game is open.
    locations: Option<Locations>,
    others: [HiddenSeat; 3],
}

/// The cards and announcements of all seats so far.
fn past_moves(view: &View) -> Vec<PastMove> {
    let (table, mut moves) = (view.table(), Vec::new());
    let contract = table.contract().unwrap_or(Contract::Normal);
    let mut public =
        PublicState::new(table.rules(), contract, table.declarer().unwrap_or_default());
    for &(seat, deed) in table.deeds() {
        match deed {
            Deed::Played(card) => {
                let Some(id) = public.order.card_id(card) else { continue };
                moves.push(PastMove { public, seat, card: Some(id) });
                public.advance(id);
            }
            Deed::Announced(party, announcement) => {
                moves.push(PastMove { public, seat, card: None });
                public.announce(seat, party, announcement.level());
            }
            _ => {}
        }
    }
    moves
}

/// The play, with all that the reservations and announcements rule out.
struct Seen<'a>(SeenPlay<'a>, Constraints);

impl Clues for Seen<'_> {
    fn allows(&self, Placement { card, pile }: Placement) -> bool {
        self.1.allowed[later(Seat::FIRST, pile)] >> card & 1 == 1
    }

    fn describe(&self, placement: Placement, inputs: &mut Inputs) {
        self.0.describe(placement, inputs);
    }
}

fn placements(deal: &Hands, own: Seat) -> Vec<Placement> {
    let place = |seat: Seat| {
        deal[seat].iter().map(move |id| Placement { card: id as u8, pile: seat.index() as u8 })
    };
    own.others(SEATS).flat_map(place).collect()
}

impl HiddenSeat {
    fn new(view: &View, moves: &[PastMove], seat: Seat) -> Self {
        let (table, mut spent) = (view.table(), Pile::EMPTY);
        let contract = table.contract().unwrap_or(Contract::Normal);
        let with_spent = |&past: &PastMove| {
            spent = spent + past.card.map_or(Pile::EMPTY, Pile::one);
            (past, spent)
        };
        let past_moves =
            moves.iter().rev().filter(|past| past.seat == seat).map(with_spent).collect();
        let reservation =
            table.declarer().is_none_or(|declarer| declarer == seat).then_some(contract);
        let played = table.played_by(seat).0;
        Self { seat, reservation, played, past_moves, cache: HashMap::default() }
    }

    #[inline(always)]
    fn chance_of_play(&self, policy: &PolicyModel, hand: Pile) -> f64 {
        let mut product = 1.0;
        for (PastMove { public, card, .. }, spent) in &self.past_moves {
            let info = InfoSet::new(public, self.seat, hand + *spent);
            if info.may_raise() {
                let raises = chance(policy.raise_rating(&info) / RAISE_TEMPERATURE);
                product *= f64::from(match card {
                    None => LEAST_RAISE_LIKELIHOOD + raises,
                    Some(_) => 1.0 - (1.0 - LEAST_SILENCE_LIKELIHOOD) * raises,
                });
            }
            if let Some(id) = *card {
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
    pub(in crate::strategies) fn new(
        view: &View,
        policy: &'a PolicyModel,
        locating: &WideNet,
    ) -> Option<Self> {
        let (mut deals, moves, own) = (PossibleDeals::new(view)?, past_moves(view), view.seat());
        let locations = view.info().map(|InfoSet { public, unseen, .. }| {
            let seen = Seen(SeenPlay { public, moves: &moves, unseen }, deals.constraints);
            Locations::new(locating, &seen, &placements(&deals.draw(&mut BotRng::quick(0)), own))
        });
        Some(Self {
            policy,
            rules: *view.rules(),
            order: view.table().public_state().map(|public| public.order),
            deals,
            locations,
            others: [1, 2, 3].map(|steps| HiddenSeat::new(view, &moves, later(own, steps))),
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
        let (scale, least) =
            if self.has_voluntary_solo(other) { VOLUNTARY_SOLO } else { USUAL_RESERVATION };
        let gain = (expects(reservation) - expects(usual)) / scale;
        (least + chance((gain * LOGIT) as i32)).into()
    }

    fn has_voluntary_solo(&self, other: &HiddenSeat) -> bool {
        other
            .reservation
            .is_some_and(|game| game.is_solo() && !self.rules.is_compulsory(other.seat, game))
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

    fn draw(&mut self, rng: &mut BotRng) -> Hands {
        self.deals.draw(rng)
    }

    fn reset(&mut self) {
        self.deals.reset();
    }

    fn propose(&mut self, count: usize, rng: &mut BotRng, into: &mut Vec<Proposal<Hands>>) {
        let Some(locations) = &self.locations else {
            return into.extend(
                (0..count).map(|_| Proposal { deal: self.deals.draw(rng), log_odds: 0.0 }),
            );
        };
        let (start, own) = (self.deals.draw(rng), self.deals.seat);
        locations.walk(&mut placements(&start, own), count, rng, |placements, log_odds| {
            let mut deal =
                Hands::from_fn(|seat| if seat == own { start[own] } else { Pile::EMPTY });
            for &Placement { card, pile } in placements {
                let hand = &mut deal[later(Seat::FIRST, pile)];
                *hand = *hand + Pile::one(card.into());
            }
            into.push(Proposal { deal, log_odds });
        });
    }

    fn likelihood(&mut self, deal: &Hands) -> f64 {
        if self.order.is_none() {
            return 1.0;
        } else if !self
            .others
            .iter()
            .all(|other| self.deals.constraints.allow(other.seat, deal[other.seat]))
        {
            return 0.0;
        }
        (0..3).map(|place| self.likelihood_of_hand(place, deal[self.others[place].seat])).product()
    }

    fn oversampling(&self) -> usize {
        let has_solo = self.others.iter().any(|other| self.has_voluntary_solo(other));
        if self.order.is_none() { 1 } else { OVERSAMPLING[usize::from(has_solo)] }
    }
}
