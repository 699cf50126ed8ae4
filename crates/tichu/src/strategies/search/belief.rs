//! Draws the hidden hands, as often as they explain the exchange, the calls, the plays and the
//! passes.

use std::time::Instant;

use foldhash::HashMap;
use ggzbot_ai::chain::{Evidence, walk};
use ggzbot_ai::likelihood::CardOdds;
use ggzbot_ai::ranker::LOGIT;
use ggzbot_core::{BotRng, BySeat, Seat, SeatSet, cpu};

use crate::finder::Variety;
use crate::models::{Hint, Policy};
use crate::playout::{Choice, Choices, Deal, Sight};
use crate::round::{Round, later};
use crate::{Action, Card, CardSet, SEATS, View};

/// How far the policy's idea of the hands is trusted, since others may have another style.
const TRUST: f32 = 0.85;
/// The likelihood of a hand that would have had to meet a wish. The walk needs one over 0.
const FORBIDDEN: f64 = 1e-9;
/// What a seat is taken to have given, where that is not known.
const USUAL_GIFTS: [u8; 3] = [3, 13, 2];

/// The cards of the next seat, the partner and the seat before, apart from those that are known.
type Hidden = [CardSet; 3];

/// A turn of another seat.
struct Moment {
    round: Round,
    choice: Choice,
    /// The cards that it has played since, these included.
    spent: CardSet,
}

struct Other {
    seat: Seat,
    known: CardSet,
    played: CardSet,
    hint: Hint,
    moments: Vec<Moment>,
    /// The moments at which it left a wish open.
    evasions: Vec<usize>,
    /// The two likelihoods of the hands that have been met.
    cheap: HashMap<CardSet, f64>,
    costly: HashMap<CardSet, f64>,
}

struct Belief<'a> {
    policy: &'a Policy,
    others: [Other; 3],
    /// Those that have a hidden card.
    holders: Vec<usize>,
}

/// Deals of equal weight; none if the view contradicts itself.
pub(in crate::strategies) fn likely_deals(
    (view, policy): (&View, &Policy),
    limits: (usize, Option<Instant>),
    rng: &mut BotRng,
) -> Vec<Deal> {
    let (others, round) = ([1, 2, 3].map(|steps| Other::new(view, steps)), *view.table().round());
    let hidden = others.iter().fold(view.sight().unseen(), |cards, other| cards - other.known);
    let mut deck: Vec<Card> = hidden.iter().collect();
    rng.shuffle(&mut deck);
    let sizes =
        others.each_ref().map(|it| usize::from(round.sizes[it.seat]).wrapping_sub(it.known.len()));
    if sizes.iter().try_fold(deck.len(), |left, &size| left.checked_sub(size)) != Some(0) {
        return Vec::new();
    }
    let start: Hidden = sizes.map(|size| deck.drain(..size).collect());
    let mut known = Deal {
        round,
        hands: BySeat::from_fn(|seat| view.known_cards(seat)),
        gifts: BySeat([USUAL_GIFTS; SEATS]),
        declined: SeatSet::EMPTY,
    };
    known.gifts[view.seat()] = view.given().map_or(USUAL_GIFTS, |it| it.map(Card::height));
    let holders = (0..3).filter(|&place| sizes[place] > 0).collect();
    let drawn = walk(&mut Belief { policy, others, holders }, start, limits, rng);
    let completed = |hidden: Hidden| {
        let mut deal = known;
        (1..).zip(hidden).for_each(|(steps, cards)| deal.hands[later(view.seat(), steps)] |= cards);
        deal
    };
    drawn.into_iter().map(completed).collect()
}

impl Evidence for Belief<'_> {
    type Deal = Hidden;

    // Plays and passes say so much that a long stride is nearly always refused, and the walk
    // sticks.
    const STEPS_IN_A_STRIDE: usize = 2;
    const WARM_UP: usize = 120;
    const STRIDES_A_DEAL: usize = 6;

    fn vary(&mut self, hidden: &Hidden, rng: &mut BotRng) -> Hidden {
        let (mut hidden, count) = (*hidden, self.holders.len());
        if count > 1 {
            let first = rng.below(count);
            let pair =
                [first, (first + 1 + rng.below(count - 1)) % count].map(|it| self.holders[it]);
            let [a, b] = pair
                .map(|it| CardSet::from_iter(hidden[it].iter().nth(rng.below(hidden[it].len()))));
            (hidden[pair[0]], hidden[pair[1]]) =
                ((hidden[pair[0]] - a) | b, (hidden[pair[1]] - b) | a);
        }
        hidden
    }

    fn cheap(&mut self, hidden: &Hidden) -> f64 {
        self.others
            .iter_mut()
            .zip(hidden)
            .map(|(other, &cards)| other.of_start(self.policy, cards))
            .product()
    }

    fn costly(&mut self, hidden: &Hidden) -> f64 {
        self.others
            .iter_mut()
            .zip(hidden)
            .map(|(other, &cards)| other.of_play(self.policy, cards))
            .product()
    }
}

impl Other {
    fn new(view: &View, steps: usize) -> Self {
        let (table, seat) = (view.table(), later(view.seat(), steps));
        let (mut moments, mut played) = (Vec::new(), CardSet::EMPTY);
        let turns: Vec<_> = table.retrace().filter(|&(_, actor, _)| actor == seat).collect();
        for (round, _, action) in turns.into_iter().rev() {
            let choice = match action {
                Action::Play(play) => Some(play),
                Action::Pass => None,
                _ => continue,
            };
            played |= choice.map_or(CardSet::EMPTY, |play| play.cards);
            if (Sight { round: &round, seat, hand: played }).is_at_turn() {
                moments.push(Moment { round, choice, spent: played });
            }
        }
        let evades = |it: &Moment| {
            it.round.wish.is_some() && it.choice.is_none_or(|play| !it.round.satisfies_wish(play))
        };
        let evasions = (0..moments.len()).filter(|&place| evades(&moments[place])).collect();
        let gift = view.received().map_or(USUAL_GIFTS[3 - steps], |it| it[steps - 1].height());
        let hint = Hint::new(table.round(), seat, (view.seat(), gift));
        let (known, (cheap, costly)) = (view.known_cards(seat), Default::default());
        Self { seat, known, played, hint, moments, evasions, cheap, costly }
    }

    fn of_start(&mut self, policy: &Policy, hidden: CardSet) -> f64 {
        let hand = hidden | self.known;
        *self.cheap.entry(hand).or_insert_with(|| {
            let rating = cpu::tuned(
                #[inline(always)]
                || policy.rate_holding(&self.hint, hand | self.played, |it| it.sum.rating()),
            );
            let mut evasions = self.evasions.iter().map(|&place| &self.moments[place]);
            let is_forbidden = evasions.any(|it| it.round.is_bound_by_wish(hand | it.spent));
            let odds = libm::expf((rating as f32 * TRUST / LOGIT).clamp(-60.0, 60.0));
            f64::from(odds) * if is_forbidden { FORBIDDEN } else { 1.0 }
        })
    }

    fn of_play(&mut self, policy: &Policy, hidden: CardSet) -> f64 {
        let (hand, seat) = (hidden | self.known, self.seat);
        *self.costly.entry(hand).or_insert_with(|| {
            cpu::tuned(
                #[inline(always)]
                || {
                    let mut likelihood = 1.0;
                    for Moment { round, choice, spent } in &self.moments {
                        let sight = Sight { round, seat, hand: hand | *spent };
                        likelihood *= f64::from(chance_of(*choice, &sight, policy));
                    }
                    likelihood
                },
            )
        })
    }
}

#[inline(always)]
fn chance_of(made: Choice, sight: &Sight<'_>, policy: &Policy) -> f32 {
    let mut room = Choices::new();
    let choices = sight.choices(Variety::Frugal, &mut room);
    if choices.len() <= 1 {
        return 1.0;
    }
    let mut odds = CardOdds::NONE;
    policy.rate_choices(
        sight,
        choices,
        #[inline(always)]
        |choice, rated| {
            let is_made = choice.zip(made).map_or(choice == made, |(it, made)| it.is_alike(made));
            odds.add(rated.sum.rating(), is_made.then_some(1));
        },
    );
    odds.chance(1.0 / choices.len() as f32)
}
