//! `evaluator`: the player of Pfander (2013). It looks one play ahead.

mod exchange;
mod features;

use std::sync::Arc;

use features::{Situation, Values};
use ggzbot_core::cards::{Rank, partner};
use ggzbot_core::{Answer, Ask, BotRng, Explanation, Fault, Seat, Strategy};
use ggzbot_formats::text::join;

use crate::card::ACE;
use crate::finder::Enumeration;
use crate::models::{Context, FEATURES, Probabilities, Statistics, Weights};
use crate::partition::{Partitions, Rest, SLACK};
use crate::simulator::{Choice, fuller_opponent};
use crate::{Action, Call, Card, CardSet, Combination, SEATS, Stage, Tichu, View};

/// Grand Tichu needs cards that can be split in so many ways.
const FEWEST_PARTITIONS: usize = 3;
const SHOWN_CANDIDATES: usize = 8;

#[derive(Clone)]
pub(crate) struct Evaluator {
    pub probabilities: Arc<Probabilities>,
    weights: Weights,
    reason: Reason,
}

/// An action with the best partition of what it leaves.
#[derive(Clone, Copy)]
pub(crate) struct RatedAction {
    action: Action,
    rest: CardSet,
    parts: usize,
    values: Values,
    utility: f32,
}

#[derive(Clone)]
pub(crate) enum Reason {
    Rule(&'static str),
    /// The best comes first.
    Rated(Context, Vec<RatedAction>),
}

/// Rates the parts of one hand.
struct HandRater<'a> {
    weights: &'a Weights,
    situation: Situation<'a>,
    partitions: Partitions,
}

impl HandRater<'_> {
    /// The choice with its best partition, of those that leave at most `longest` parts.
    fn rate(&mut self, choice: Choice, rest: CardSet, longest: usize) -> Option<RatedAction> {
        let action = choice.map_or(Action::Pass, Action::Play);
        let sums =
            self.partitions.sums(Rest::of(rest)).iter().filter(|&(parts, _)| parts <= longest);
        let rated_actions = sums.map(|(parts, sum)| {
            let values = self.situation.values(choice, parts, sum);
            RatedAction { action, rest, parts, values, utility: self.weights.utility(&values) }
        });
        rated_actions.reduce(|best, next| if next.utility > best.utility { next } else { best })
    }

    fn longest(&mut self, hand: CardSet) -> usize {
        self.partitions.sums(Rest::of(hand)).shortest() + SLACK
    }

    fn rate_hand(&mut self, hand: CardSet) -> Option<RatedAction> {
        let longest = self.longest(hand);
        self.rate(None, hand, longest)
    }

    fn reason(&self, mut rated: Vec<RatedAction>) -> Option<(Action, Reason)> {
        rated.sort_by(|a, b| b.utility.total_cmp(&a.utility));
        Some((rated.first()?.action, Reason::Rated(self.situation.context(), rated)))
    }
}

impl Evaluator {
    pub(crate) fn new(statistics: &Statistics, weights: Weights) -> Self {
        Self::with_probabilities(Arc::new(Probabilities::new(statistics)), weights)
    }

    pub(crate) fn with_probabilities(probabilities: Arc<Probabilities>, weights: Weights) -> Self {
        Self { probabilities, weights, reason: Reason::Rule("") }
    }

    fn partitions(&self, hand: CardSet, context: Context) -> Partitions {
        Partitions::new(hand, |part| self.probabilities.initiative(context, part.shape))
    }

    fn rater<'a>(&'a self, view: &'a View) -> HandRater<'a> {
        let situation = Situation::new(view, &self.probabilities);
        let partitions = self.partitions(view.hand(), situation.context());
        HandRater { weights: &self.weights, situation, partitions }
    }

    fn rater_of_hand<'a>(&'a self, view: &'a View) -> HandRater<'a> {
        let rater = self.rater(view);
        HandRater { situation: rater.situation.without_trick(), ..rater }
    }

    pub(crate) fn choose(&self, view: &View, rng: &mut BotRng) -> Option<(Action, Reason)> {
        let (table, info) = (view.table(), view.info());
        let by_rule = |action, rule| Some((action, Reason::Rule(rule)));
        match table.stage() {
            Stage::Grand => match self.calls_grand(view) {
                true => by_rule(Action::Call(Call::Grand), "both beasts, and good partitions"),
                false => by_rule(Action::Decline, "too weak, or somebody has called"),
            },
            _ if table.window().is_some() => {
                by_rule(Action::Decline, "it does nothing out of turn")
            }
            Stage::Exchange => exchange::choose(self.rater_of_hand(view), view),
            Stage::Wishing => {
                let (wish, rule) = wish(view, rng);
                by_rule(Action::Wish(wish), rule)
            }
            Stage::Awarding => {
                let opponent = fuller_opponent(info.round, info.seat);
                by_rule(Action::Award(opponent), "the opponent with more cards")
            }
            _ => self.play(view),
        }
    }

    /// Section 3.6.7.
    fn calls_grand(&self, view: &View) -> bool {
        let hand = view.hand();
        if has_anyone_called(view) || !hand.contains(Card::DRAGON) || !hand.contains(Card::PHOENIX)
        {
            return false;
        }
        let (mut rater, mut utilities) = (self.rater_of_hand(view), Vec::new());
        let longest = rater.longest(hand);
        rater.partitions.each(Rest::of(hand), &mut |parts, sum| {
            let utility = || self.weights.utility(&rater.situation.values(None, parts, sum));
            utilities.extend((parts <= longest).then(utility));
        });
        let mean = utilities.iter().sum::<f32>() / utilities.len() as f32;
        utilities.len() >= FEWEST_PARTITIONS && mean > self.weights.grand
    }

    fn play(&self, view: &View) -> Option<(Action, Reason)> {
        let (info, hand) = (view.info(), view.hand());
        let mut choices = Vec::new();
        info.round.offer(hand, Enumeration::Distinct, |choice| choices.push(choice));
        let leaves_cards = |choice: &Choice| choice.is_none_or(|play| play.cards != hand);
        if info.round.has_open_call(partner(info.seat)) && choices.iter().any(leaves_cards) {
            choices.retain(leaves_cards);
        }
        let mut rater = self.rater(view);
        let longest = rater.longest(hand);
        let mut rate_all = |longest: usize| -> Vec<RatedAction> {
            let rate = |&choice: &Choice| match choice {
                Some(play) => rater.rate(choice, hand - play.cards, longest - 1),
                None => rater.rate(None, hand, longest),
            };
            choices.iter().filter_map(rate).collect()
        };
        // A wish can force a play that is in none of the short partitions.
        let rated = Some(rate_all(longest)).filter(|rated| !rated.is_empty());
        let rated = rated.unwrap_or_else(|| rate_all(usize::MAX));
        let (action, reason) = rater.reason(rated)?;
        if action != Action::Pass && info.might_call() && !has_anyone_called(view) {
            let mut rater = HandRater { situation: rater.situation.without_trick(), ..rater };
            let whole = rater.rate_hand(hand).filter(|whole| whole.utility > self.weights.tichu);
            if let Some(whole) = whole {
                let call = RatedAction { action: Action::Call(Call::Tichu), ..whole };
                return rater.reason(vec![call]);
            }
        }
        Some((action, reason))
    }
}

fn has_anyone_called(view: &View) -> bool {
    Seat::all(SEATS).any(|seat| view.table().call(seat).is_some())
}

/// Section 3.7.2.
fn wish(view: &View, rng: &mut BotRng) -> (Option<Rank>, &'static str) {
    let info = view.info();
    if info.round.top.is_some_and(|top| top.length > 1) {
        return (rng.pick(&[Rank::JACK, Rank::QUEEN]).copied(), "it may draw out a high straight");
    }
    let unseen = info.unseen() - view.given().into_iter().flatten().collect();
    match (2..=ACE).find(|&height| (CardSet::of_rank(height) - unseen).is_empty()) {
        Some(height) => (Rank::new(height), "the lowest rank that could be a bomb"),
        None => (view.given().and_then(|gifts| gifts[0].rank()), "what it gave the next seat"),
    }
}

/// A part of a partition, whose suits are not settled.
fn ranks_of(part: Combination) -> String {
    let name = |card: Card| match card.rank() {
        Some(_) => card.to_string()[..1].to_owned(),
        None => card.to_string(),
    };
    let is_plain = (part.cards - CardSet::SUITED).is_empty();
    join(part.cards.iter().map(name), if is_plain { "" } else { "+" })
}

impl Strategy<Tichu> for Evaluator {
    fn observes(&self) -> bool {
        false
    }

    fn decide(&mut self, view: &View, _: &Ask<Tichu>, rng: &mut BotRng) -> Answer<Tichu> {
        let action;
        (action, self.reason) = self.choose(view, rng).ok_or_else(Fault::nothing_legal)?;
        Ok(action)
    }

    fn explain(&self) -> Option<Explanation> {
        let (context, rated_actions) = match &self.reason {
            Reason::Rule(rule) => return Some(Explanation::new(*rule, Vec::new())),
            Reason::Rated(context, rated_actions) => (*context, rated_actions),
        };
        let best = rated_actions.first()?;
        let parts = self.partitions(best.rest, context).best(Rest::of(best.rest), best.parts);
        let values =
            FEATURES.iter().zip(best.values).map(|(name, value)| format!("{name} {value:.2}"));
        let kept = join(parts.into_iter().map(ranks_of), " ");
        let reason = format!("it keeps [{kept}]; {}", join(values, ", "));
        let shown = rated_actions.iter().take(SHOWN_CANDIDATES);
        let shown = shown.map(|rated| (rated.action, rated.utility.into()));
        Some(Explanation::rounded(reason, shown, 3))
    }
}
