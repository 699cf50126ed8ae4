//! Which deals are likely. A hand is as likely as it makes its holder's reservation, announcements
//! and cards. That also infers the parties: who gives eyes to a queen of clubs tends to hold one.

use std::time::Instant;

use foldhash::HashMap;
use ggzbot_ai::chain::{Evidence, walk};
use ggzbot_ai::likelihood::CardOdds;
use ggzbot_ai::ranker::{LOGIT, chance};
use ggzbot_core::{BotRng, Seat, cpu};

use crate::models::Policy;
use crate::order::Order;
use crate::pile::{Pile, Spot, below};
use crate::play::{Hands, Sight};
use crate::strategies::possible_deals::{Facts, PossibleDeals};
use crate::trail::{Trail, later};
use crate::{Contract, Deed, Hand, Rules, View};

/// How much softer than the policy others are taken to announce, and the least chances of speaking
/// and of keeping quiet. So players of another style mislead the search only a little.
const SOFTNESS: i32 = 2;
const ODD_RAISE: f32 = 0.02;
const ODD_SILENCE: f32 = 0.2;
/// The game points by which a reservation must look better to be e times as likely.
const POINTS_OF_DOUBT: f32 = 2.0;
const ODD_GAME: f32 = 0.002;
/// So many are drawn too quickly to need a look at the clock.
const MOST_PLAIN_DEALS: usize = 3000;

#[derive(Clone, Copy)]
enum Choice {
    Card(Spot),
    Raise,
}

/// A deed of another seat.
struct Moment {
    trail: Trail,
    choice: Choice,
    /// The cards that it has played since, this one included.
    spent: Pile,
}

struct Other {
    seat: Seat,
    /// The game that is played, if it asked for that.
    wish: Option<Contract>,
    /// All that it has played, in the normal order.
    played: Pile,
    moments: Vec<Moment>,
    known: HashMap<Pile, f64>,
}

struct Belief<'a> {
    policy: &'a Policy,
    rules: Rules,
    order: &'static Order,
    facts: Facts,
    others: [Other; 3],
}

/// Deals of equal weight; none if the view contradicts itself.
pub(in crate::strategies) fn likely_deals(
    (view, policy): (&View, &Policy),
    limits: (usize, Option<Instant>),
    rng: &mut BotRng,
) -> Vec<Hands> {
    let (Some(mut deals), table) = (PossibleDeals::new(view), view.table()) else {
        return Vec::new();
    };
    let Some(trail) = table.trail() else {
        // There is nothing to weigh yet, so it can afford more of them.
        return (0..(3 * limits.0).min(MOST_PLAIN_DEALS)).map(|_| deals.draw(rng)).collect();
    };
    let mut belief = Belief {
        policy,
        rules: *table.rules(),
        order: trail.order,
        facts: deals.facts,
        others: [1, 2, 3].map(|steps| Other::new(view, later(view.seat(), steps))),
    };
    walk(&mut belief, deals.draw(rng), limits, rng)
}

impl Other {
    fn new(view: &View, seat: Seat) -> Self {
        let (table, mut moments) = (view.table(), Vec::<Moment>::new());
        let contract = table.contract().unwrap_or(Contract::Normal);
        let mut trail = Trail::new(table.rules(), contract, table.declarer().unwrap_or(seat));
        for &(doer, deed) in table.deeds() {
            let mut note = |choice, spent| {
                if doer == seat {
                    moments.push(Moment { trail, choice, spent: Pile::EMPTY });
                    moments.iter_mut().for_each(|it| it.spent = it.spent + spent);
                }
            };
            match deed {
                Deed::Played(card) => {
                    let Some(spot) = trail.order.spot(card) else { continue };
                    note(Choice::Card(spot), Pile::one(spot));
                    trail.advance(spot);
                }
                Deed::Announced(party, announcement) => {
                    note(Choice::Raise, Pile::EMPTY);
                    trail.announce(doer, party, announcement.level());
                }
                _ => {}
            }
        }
        let wish = table.declarer().is_none_or(|it| it == seat).then_some(contract);
        let played = table.played_by(seat).0;
        Self { seat, wish, played, moments, known: HashMap::default() }
    }

    #[inline(always)]
    fn chance_of_play(&self, policy: &Policy, hand: Pile) -> f64 {
        let mut product = 1.0;
        for Moment { trail, choice, spent } in &self.moments {
            let sight = Sight::new(trail, self.seat, hand + *spent);
            if sight.may_raise() {
                let raises = chance(policy.wish_to_raise(&sight) / SOFTNESS);
                product *= f64::from(match choice {
                    Choice::Raise => ODD_RAISE + raises,
                    Choice::Card(_) => 1.0 - (1.0 - ODD_SILENCE) * raises,
                });
            }
            if let Choice::Card(spot) = *choice {
                product *= f64::from(chance_of_card(policy, &sight, spot));
            }
        }
        product
    }
}

#[inline(always)]
fn chance_of_card(policy: &Policy, sight: &Sight<'_>, played: Spot) -> f32 {
    let (choices, legal) = (sight.choices(), sight.trail.legal(sight.hand));
    let at_random = 1.0 / legal.count_ones() as f32;
    if choices.is_power_of_two() {
        return at_random;
    }
    // The choice that stands for the card is the lowest of its run.
    let lowest = (choices & below(played + 1) | 1).ilog2();
    let later = choices & !below(lowest + 1);
    let equals =
        (legal & !below(lowest) & (later & later.wrapping_neg()).wrapping_sub(1)).count_ones();
    let mut odds = CardOdds::NONE;
    policy.rate_cards(
        sight,
        choices,
        #[inline(always)]
        |spot, it| odds.add(it.sum.rating(), (spot == lowest).then_some(equals as usize)),
    );
    odds.chance(at_random)
}

impl Belief<'_> {
    /// Being healthy says little, unless it hides a marriage.
    fn chance_of_wish(&self, other: &Other, hand: Pile) -> f64 {
        let Some(wish) = other.wish else { return 1.0 };
        let in_normal_order = |spot| Order::normal().spot(self.order.card(spot));
        let dealt = other.played
            + if wish.is_solo() { hand.iter().filter_map(in_normal_order).collect() } else { hand };
        let usual =
            if Hand(dealt).club_queens() == 2 { Contract::Marriage } else { Contract::Normal };
        if wish == usual {
            return 1.0;
        }
        let expects = |contract| self.policy.expects(&self.rules, (other.seat, contract), dealt);
        let gain = (expects(wish) - expects(usual)) / POINTS_OF_DOUBT;
        (ODD_GAME + chance((gain * LOGIT) as i32)).into()
    }

    fn likelihood(&mut self, place: usize, hand: Pile) -> f64 {
        let other = &self.others[place];
        if let Some(&known) = other.known.get(&hand) {
            return known;
        }
        let of_play = cpu::tuned(
            #[inline(always)]
            || other.chance_of_play(self.policy, hand),
        );
        let likelihood = of_play * self.chance_of_wish(other, hand);
        self.others[place].known.insert(hand, likelihood);
        likelihood
    }
}

impl Evidence for Belief<'_> {
    type Deal = Hands;

    const STEPS_IN_A_STRIDE: usize = 2;
    const WARM_UP: usize = 60;
    const STRIDES_A_DEAL: usize = 4;

    /// Two seats swap a card, or all three pass one on. Voids can leave only the latter.
    fn vary(&mut self, deal: &Hands, rng: &mut BotRng) -> Hands {
        let mut seats = self.others.each_ref().map(|other| other.seat);
        rng.shuffle(&mut seats);
        let (givers, mut next) = (&seats[..if rng.below(5) == 0 { 3 } else { 2 }], *deal);
        if givers.iter().any(|&seat| deal[seat] == Pile::EMPTY) {
            return next;
        }
        let cards = seats.map(|it| Pile::one(deal[it].nth(rng.below(deal[it].len() as usize))));
        for (place, &seat) in givers.iter().enumerate() {
            next[seat] = deal[seat] - cards[place] + cards[(place + 1) % givers.len()];
        }
        if givers.iter().all(|&seat| self.facts.allow(seat, next[seat])) { next } else { *deal }
    }

    fn cheap(&mut self, _: &Hands) -> f64 {
        1.0
    }

    fn costly(&mut self, deal: &Hands) -> f64 {
        (0..3).map(|place| self.likelihood(place, deal[self.others[place].seat])).product()
    }
}
