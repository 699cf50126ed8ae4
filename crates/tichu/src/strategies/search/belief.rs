//! Draws the hidden hands, as often as they explain the exchange, the calls, the plays and the
//! passes.

use foldhash::HashMap;
use ggzbot_ai::determinization::{Locations, Placement, Proposal};
use ggzbot_ai::net::{LOGIT, WideNet};
use ggzbot_ai::{Determinizer, Policy};
use ggzbot_core::{BotRng, BySeat, Seat, cpu};

use crate::models::{HandEvidence, PastTurn, PolicyModel, SeenPlay, placement};
use crate::round::{Round, later};
use crate::simulator::{Choice, InfoSet};
use crate::{Action, CardSet, SEATS, View};

/// How far the policy's idea of the hands is trusted, since others may have another style.
const LIKELIHOOD_WEIGHT: f32 = 0.85;
/// What a seat is taken to have given, where that is not known.
pub(super) const USUAL_GIFTS: [u8; 3] = [3, 13, 2];

pub(in crate::strategies) type Hands = BySeat<CardSet, SEATS>;

/// A turn of another seat.
struct PastMove {
    round: Round,
    choice: Choice,
    /// The cards that it has played since, these included.
    spent: CardSet,
}

struct HiddenSeat {
    seat: Seat,
    played: CardSet,
    evidence: HandEvidence,
    past_moves: Vec<PastMove>,
    /// The moments at which it left a wish open.
    evasions: Vec<usize>,
    /// The likelihoods of the hands that have been met.
    cache: HashMap<CardSet, f64>,
}

pub(in crate::strategies) struct Belief<'a> {
    policy: &'a PolicyModel,
    /// The cards whose holders are known.
    known: Hands,
    /// The other cards, in any deal.
    hidden: Vec<Placement>,
    locations: Locations,
    others: [HiddenSeat; 3],
}

impl<'a> Belief<'a> {
    /// `None` if the view contradicts itself.
    pub(in crate::strategies) fn new(
        view: &View,
        policy: &'a PolicyModel,
        locating: &WideNet,
    ) -> Option<Self> {
        let (known, info) = (Hands::from_fn(|seat| view.known_cards(seat)), view.info());
        let others = [1, 2, 3].map(|steps| HiddenSeat::new(view, steps));
        let (mut cards, mut hidden) =
            ((info.unseen() - CardSet::union(known.0)).iter(), Vec::new());
        let (mut played, mut received, mut turns) =
            (Hands::default(), BySeat::default(), Vec::new());
        for other in &others {
            let seat = other.seat;
            for _ in 0..usize::from(info.round.sizes[seat]).checked_sub(known[seat].len())? {
                hidden.push(placement(cards.next()?, seat));
            }
            (played[seat], received[seat]) = (other.played, other.evidence.gift);
            turns.extend(
                other
                    .past_moves
                    .iter()
                    .map(|&PastMove { round, choice, .. }| PastTurn { round, choice }),
            );
        }
        let seen = SeenPlay { info, turns: &turns, played, received };
        let locations = Locations::new(locating, &seen, &hidden);
        cards.next().is_none().then_some(Self { policy, known, hidden, locations, others })
    }

    fn shuffled(&self, rng: &mut BotRng) -> Vec<Placement> {
        let mut cards: Vec<u8> = self.hidden.iter().map(|placement| placement.card).collect();
        rng.shuffle(&mut cards);
        cards
            .into_iter()
            .zip(&self.hidden)
            .map(|(card, &slot)| Placement { card, ..slot })
            .collect()
    }

    fn hands(&self, placements: &[Placement]) -> Hands {
        let mut hands = self.known;
        for &Placement { card, pile } in placements {
            hands[later(Seat::FIRST, pile.into())] |= CardSet(1 << card);
        }
        hands
    }
}

impl Determinizer for Belief<'_> {
    type Deal = Hands;

    fn draw(&mut self, rng: &mut BotRng) -> Hands {
        self.hands(&self.shuffled(rng))
    }

    fn is_possible(&self, hands: &Hands) -> bool {
        self.others.iter().all(|other| other.heeds_wishes(hands[other.seat]))
    }

    fn propose(&mut self, count: usize, rng: &mut BotRng, into: &mut Vec<Proposal<Hands>>) {
        self.locations.walk(&mut self.shuffled(rng), count, rng, |placements, log_odds| {
            into.push(Proposal { deal: self.hands(placements), log_odds });
        });
    }

    fn likelihood(&mut self, hands: &Hands) -> f64 {
        self.others
            .iter_mut()
            .map(|other| other.likelihood(self.policy, hands[other.seat]))
            .product()
    }

    fn oversampling(&self) -> usize {
        3
    }
}

impl HiddenSeat {
    fn new(view: &View, steps: usize) -> Self {
        let (table, seat) = (view.table(), later(view.seat(), steps));
        let (mut past_moves, mut played) = (Vec::new(), CardSet::EMPTY);
        let turns: Vec<_> =
            table.actions_with_rounds().filter(|&(_, actor, _)| actor == seat).collect();
        for (round, _, action) in turns.into_iter().rev() {
            let choice = match action {
                Action::Play(play) => Some(play),
                Action::Pass => None,
                _ => continue,
            };
            played |= choice.map_or(CardSet::EMPTY, |play| play.cards);
            if (InfoSet { round: &round, seat, hand: played }).is_at_turn() {
                past_moves.push(PastMove { round, choice, spent: played });
            }
        }
        let evades = |past: &PastMove| {
            past.round.wish.is_some()
                && past.choice.is_none_or(|play| !past.round.satisfies_wish(play))
        };
        let evasions = (0..past_moves.len()).filter(|&place| evades(&past_moves[place])).collect();
        let gift =
            view.received().map_or(USUAL_GIFTS[3 - steps], |gifts| gifts[steps - 1].height());
        let evidence = HandEvidence::new(table.round(), seat, view.seat(), gift);
        Self { seat, played, evidence, past_moves, evasions, cache: HashMap::default() }
    }

    fn heeds_wishes(&self, hand: CardSet) -> bool {
        let mut evasions = self.evasions.iter().map(|&place| &self.past_moves[place]);
        !evasions.any(|past| past.round.is_bound_by_wish(hand | past.spent))
    }

    fn likelihood(&mut self, policy: &PolicyModel, hand: CardSet) -> f64 {
        let seat = self.seat;
        if !self.heeds_wishes(hand) {
            return 0.0;
        }
        *self.cache.entry(hand).or_insert_with(|| {
            cpu::tuned(
                #[inline(always)]
                || {
                    let rating = policy
                        .rate_holding(&self.evidence, hand | self.played, |rated| rated.rating());
                    let mut likelihood = libm::exp(
                        (rating as f32 * LIKELIHOOD_WEIGHT / LOGIT).clamp(-60.0, 60.0).into(),
                    );
                    for PastMove { round, choice, spent } in &self.past_moves {
                        let info = InfoSet { round, seat, hand: hand | *spent };
                        likelihood *= f64::from(chance_of(*choice, &info, policy));
                    }
                    likelihood
                },
            )
        })
    }
}

#[inline(always)]
fn chance_of(made: Choice, info: &InfoSet<'_>, policy: &PolicyModel) -> f32 {
    let is_made = |choice: Choice| {
        choice.zip(made).map_or(choice == made, |(play, made)| play.is_alike(made))
    };
    policy.likelihood(info, is_made, 1, None)
}
