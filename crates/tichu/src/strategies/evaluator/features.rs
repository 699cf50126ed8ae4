//! The six features of a play and a partition (section 3.6).

use ggzbot_core::cards::partner;

use crate::card::ACE;
use crate::combination::Shape;
use crate::models::{Context, FEATURES, Probabilities};
use crate::round::later;
use crate::simulator::{Choice, InfoSet};
use crate::{Action, Card, CardSet, HAND, Kind, View};

pub(super) type Values = [f32; FEATURES.len()];

/// Table 3.1, by the number of combinations that are left.
const FEW_COMBINATIONS: [f32; 11] = [1.0, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5, 0.4, 0.3, 0.2, 0.1];
const DOG_BONUS: f32 = 0.5;
const INITIATIVE_RANGE: [f32; 2] = [-1.0, 2.0];
/// Of the last two combinations, one that takes the trick this surely goes first.
const HIGH_FIRST: f32 = 0.8;
/// A partner who has called is helped once he has fewer cards.
const HELPED_UNDER: u8 = 6;

/// What the features take from the table.
pub(super) struct Situation<'a> {
    info: InfoSet<'a>,
    probabilities: &'a Probabilities,
    context: Context,
    /// The last play's chance of taking the trick, if there is one.
    top_wins: Option<f32>,
    has_given_dog: bool,
    /// What a partner who needs help has passed on; `None` if he needs none.
    passed_on: Option<Vec<Shape>>,
}

impl<'a> Situation<'a> {
    pub(super) fn new(view: &'a View, probabilities: &'a Probabilities) -> Self {
        let (info, table, partner_seat) = (view.info(), view.table(), partner(view.seat()));
        let context = Context::of(&info);
        let passed_on = table.actions_with_rounds().filter_map(|(round, seat, action)| {
            round.top.filter(|_| seat == partner_seat && action == Action::Pass)
        });
        let needs_help =
            info.round.has_open_call(partner_seat) && info.round.sizes[partner_seat] < HELPED_UNDER;
        Self {
            info,
            probabilities,
            context,
            top_wins: table.top().map(|(_, top)| probabilities.wins(context, top.shape)),
            has_given_dog: view.known_cards(partner_seat).contains(Card::DOG),
            passed_on: needs_help.then(|| passed_on.collect()),
        }
    }

    /// The same for a hand that is judged as a whole, for a call or the exchange.
    pub(super) fn without_trick(self) -> Self {
        Self { top_wins: None, passed_on: None, ..self }
    }

    pub(super) fn context(&self) -> Context {
        self.context
    }

    /// `parts` and `initiative` are those of the partition that is left after the choice.
    pub(super) fn values(&self, choice: Choice, parts: usize, initiative: f32) -> Values {
        let wins = choice.map_or(0.0, |play| self.probabilities.wins(self.context, play.shape));
        let [least, most] = INITIATIVE_RANGE;
        let sum = initiative + wins + if self.has_given_dog { DOG_BONUS } else { 0.0 };
        let mut initiative = (sum.clamp(least, most) - least) / (most - least);
        if parts == 1 && wins > HIGH_FIRST {
            initiative = initiative.max(wins);
        }
        let length = choice.map_or(0, |play| play.shape.length);
        [
            initiative,
            FEW_COMBINATIONS.get(parts).copied().unwrap_or(0.0),
            self.top_wins.filter(|_| choice.is_none() && self.is_partners_trick()).unwrap_or(0.0),
            self.trick_points(choice, wins),
            self.help(choice),
            1.0 - f32::from(length) / HAND as f32,
        ]
    }

    fn is_partners_trick(&self) -> bool {
        self.info.round.owner == partner(self.info.seat)
    }

    /// Section 3.6.4.
    fn trick_points(&self, choice: Choice, wins: f32) -> f32 {
        let InfoSet { round, seat, .. } = self.info;
        let partner_has_passed = round.owner == later(seat, 1) || round.sizes[partner(seat)] == 0;
        let chance = match (choice, self.top_wins) {
            (Some(_), _) => wins,
            (None, None) => 0.5,
            (None, Some(top_wins)) if self.is_partners_trick() => top_wins,
            (None, Some(_)) if partner_has_passed => 0.0,
            (None, Some(top_wins)) => 1.0 - top_wins,
        };
        let points = (round.trick | choice.map_or(CardSet::EMPTY, |play| play.cards)).points();
        ((2.0 * chance - 1.0) * points as f32 / 100.0 + 1.25) / 2.5
    }

    /// Section 3.6.5.
    fn help(&self, choice: Choice) -> f32 {
        let InfoSet { round, seat, .. } = self.info;
        let shape = choice.map(|play| play.shape.upon(round.top)).or(round.top);
        let Some((passed_on, shape)) = self.passed_on.as_ref().zip(shape) else { return 0.0 };
        let is_refused =
            passed_on.iter().any(|passed| passed.is_like(shape) && passed.height <= shape.height);
        let may_fit = matches!(shape.kind, Kind::Single | Kind::Pair) || choice.is_none();
        if shape.is_dog() {
            1.0
        } else if is_refused || !may_fit || shape.length > round.sizes[partner(seat)] {
            0.0
        } else {
            (1.0 - f32::from(shape.height) / f32::from(ACE)).max(0.0)
        }
    }
}
