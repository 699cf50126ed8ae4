//! Draws the hidden hands, as often as they explain the exchange, the calls, the plays and the
//! passes.

use foldhash::HashMap;
use ggzbot_ai::net::LOGIT;
use ggzbot_ai::{Determinizer, Policy};
use ggzbot_core::{BotRng, BySeat, Seat, cpu};

use crate::models::{HandEvidence, PolicyModel};
use crate::round::{Round, later};
use crate::simulator::{Choice, InfoSet};
use crate::{Action, Card, CardSet, SEATS, View};

/// How far the policy's idea of the hands is trusted, since others may have another style.
const LIKELIHOOD_WEIGHT: f32 = 0.85;
/// The likelihood of a hand that would have had to meet a wish. The sampler needs one over 0.
const FORBIDDEN: f64 = 1e-9;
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
    /// The two likelihoods of the hands that have been met.
    cheap: HashMap<CardSet, f64>,
    costly: HashMap<CardSet, f64>,
}

pub(in crate::strategies) struct Belief<'a> {
    policy: &'a PolicyModel,
    /// The cards whose holders are known.
    known: Hands,
    hidden: CardSet,
    others: [HiddenSeat; 3],
    /// Those that have hidden cards, and how many.
    holders: Vec<(Seat, usize)>,
}

impl<'a> Belief<'a> {
    /// `None` if the view contradicts itself.
    pub(in crate::strategies) fn new(view: &View, policy: &'a PolicyModel) -> Option<Self> {
        let known = Hands::from_fn(|seat| view.known_cards(seat));
        let others = [1, 2, 3].map(|steps| HiddenSeat::new(view, steps));
        let (mut hidden, mut holders) = (view.info().unseen(), Vec::new());
        for &HiddenSeat { seat, .. } in &others {
            let size =
                usize::from(view.table().round().sizes[seat]).checked_sub(known[seat].len())?;
            holders.extend((size > 0).then_some((seat, size)));
            hidden -= known[seat];
        }
        let fits = holders.iter().map(|&(_, size)| size).sum::<usize>() == hidden.len();
        fits.then_some(Self { policy, known, hidden, others, holders })
    }
}

impl Determinizer for Belief<'_> {
    type Deal = Hands;

    // Plays and passes say so much that a long move is nearly always refused, and the chain
    // sticks.
    const STEPS: usize = 2;
    const BURN_IN: usize = 120;
    const THINNING: usize = 6;

    fn draw(&mut self, rng: &mut BotRng) -> Hands {
        let (mut hands, mut deck) = (self.known, self.hidden.iter().collect::<Vec<Card>>());
        rng.shuffle(&mut deck);
        self.holders.iter().for_each(|&(seat, size)| hands[seat] |= deck.drain(..size).collect());
        hands
    }

    fn propose(&mut self, hands: &Hands, rng: &mut BotRng) -> Hands {
        let (mut hands, count) = (*hands, self.holders.len());
        if count > 1 {
            let first = rng.below(count);
            let pair = [first, (first + 1 + rng.below(count - 1)) % count]
                .map(|place| self.holders[place]);
            let [a, b] = pair.map(|(seat, size)| {
                CardSet::from_iter((hands[seat] & self.hidden).iter().nth(rng.below(size)))
            });
            let [(giver, _), (taker, _)] = pair;
            (hands[giver], hands[taker]) = ((hands[giver] - a) | b, (hands[taker] - b) | a);
        }
        hands
    }

    fn cheap_likelihood(&mut self, hands: &Hands) -> f64 {
        self.others.iter_mut().map(|other| other.of_start(self.policy, hands[other.seat])).product()
    }

    fn likelihood(&mut self, hands: &Hands) -> f64 {
        self.others.iter_mut().map(|other| other.of_play(self.policy, hands[other.seat])).product()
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
        let (cheap, costly) = Default::default();
        Self { seat, played, evidence, past_moves, evasions, cheap, costly }
    }

    fn of_start(&mut self, policy: &PolicyModel, hand: CardSet) -> f64 {
        *self.cheap.entry(hand).or_insert_with(|| {
            let rating = cpu::tuned(
                #[inline(always)]
                || policy.rate_holding(&self.evidence, hand | self.played, |rated| rated.rating()),
            );
            let mut evasions = self.evasions.iter().map(|&place| &self.past_moves[place]);
            let is_forbidden = evasions.any(|past| past.round.is_bound_by_wish(hand | past.spent));
            let odds = libm::expf((rating as f32 * LIKELIHOOD_WEIGHT / LOGIT).clamp(-60.0, 60.0));
            f64::from(odds) * if is_forbidden { FORBIDDEN } else { 1.0 }
        })
    }

    fn of_play(&mut self, policy: &PolicyModel, hand: CardSet) -> f64 {
        let seat = self.seat;
        *self.costly.entry(hand).or_insert_with(|| {
            cpu::tuned(
                #[inline(always)]
                || {
                    let mut likelihood = 1.0;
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
