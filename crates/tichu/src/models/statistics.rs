//! How often each combination can be played and takes its trick (Pfander 2013, section 3.5).

use ggzbot_ai::model::Model;
use serde::{Deserialize, Serialize};

use crate::card::HEIGHTS;
use crate::combination::Shape;
use crate::simulator::InfoSet;
use crate::{Card, Kind};

/// Kinds and lengths. Straight bombs are too rare to be told apart by theirs.
const FORMS: usize = 22;
/// The highest card of the others: up to a nine, and each height above.
const CEILINGS: usize = 8;
/// Later tricks count as the last.
const TRICKS: usize = 15;
const CELLS: usize = FORMS * HEIGHTS * CEILINGS * TRICKS;
/// A round is taken to have this many tricks, and always two more (equation 3.17).
const USUAL_TRICKS: usize = 10;
/// A cell is smoothed toward the wider one around it, which counts as so many cases.
const PRIOR_WEIGHT: f32 = 8.0;

/// The paper's four databases.
#[derive(Clone, Copy)]
pub(crate) enum Count {
    Played,
    Won,
    Held,
    Playable,
}

/// What the statistics tell apart beside the combination (equation 3.9).
#[derive(Clone, Copy)]
pub(crate) struct Context {
    ceiling: usize,
    trick: usize,
}

impl Context {
    pub(crate) fn of(info: &InfoSet<'_>) -> Self {
        let ceiling = usize::from(info.unseen().highest().map_or(0, Card::height));
        let trick = usize::from(info.round.tricks).min(TRICKS - 1);
        Self { ceiling: ceiling.saturating_sub(HEIGHTS - CEILINGS), trick }
    }

    pub(crate) fn cell(self, Shape { kind, length, height }: Shape) -> usize {
        let form = match (kind, usize::from(length)) {
            (Kind::Stairs, length) => 2 + length / 2,
            (Kind::Straight, length) => 5 + length,
            (Kind::Bomb, length) => 20 + usize::from(length > 4),
            _ => kind as usize,
        };
        ((form * HEIGHTS + usize::from(height)) * CEILINGS + self.ceiling) * TRICKS + self.trick
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Statistics(Vec<[u64; 4]>);

impl Model for Statistics {
    const KIND: &'static str = "tichu/statistics";

    fn is_sound(&self) -> bool {
        let fits = |&[played, won, held, playable]: &[u64; 4]| won <= played && playable <= held;
        self.0.len() == CELLS && self.0.iter().all(fits)
    }
}

impl Statistics {
    pub(crate) fn new() -> Self {
        Self(vec![[0; 4]; CELLS])
    }

    pub(crate) fn record(&mut self, cell: usize, count: Count) {
        self.0[cell][count as usize] += 1;
    }

    /// Each cell's share of `hits` among `cases`. With few cases it is near that of the same
    /// combination in any trick, and that near the combination's in any context.
    fn shares(&self, hits: Count, cases: Count, guess: f32) -> Vec<f32> {
        let share = |cells: &[[u64; 4]], wider: f32| {
            let sum = |count| cells.iter().map(|cell| cell[count as usize] as f32).sum::<f32>();
            (sum(hits) + PRIOR_WEIGHT * wider) / (sum(cases) + PRIOR_WEIGHT)
        };
        let mut shares = Vec::with_capacity(CELLS);
        for combination in self.0.chunks(CEILINGS * TRICKS) {
            let anywhere = share(combination, guess);
            for tricks in combination.chunks(TRICKS) {
                let in_any_trick = share(tricks, anywhere);
                shares.extend(tricks.chunks(1).map(|cell| share(cell, in_any_trick)));
            }
        }
        shares
    }
}

/// The two chances that follow from the statistics.
pub(crate) struct Probabilities {
    wins: Vec<f32>,
    gets_played: Vec<f32>,
}

impl Probabilities {
    /// Equations 3.11 and 3.16. The paper prints a product of the counts, and means their quotient.
    pub(crate) fn new(statistics: &Statistics) -> Self {
        let playable = statistics.shares(Count::Playable, Count::Held, 0.0);
        let in_time = |tricks: &[f32], now: usize| {
            let last = now + USUAL_TRICKS.saturating_sub(now).max(2);
            1.0 - (now..=last).map(|trick| 1.0 - tricks[trick.min(TRICKS - 1)]).product::<f32>()
        };
        let each_trick = |tricks| (0..TRICKS).map(move |now| in_time(tricks, now));
        let gets_played = playable.chunks(TRICKS).flat_map(each_trick).collect();
        Self { wins: statistics.shares(Count::Won, Count::Played, 0.9), gets_played }
    }

    /// The chance that it takes the trick, once it is played.
    pub(crate) fn wins(&self, context: Context, shape: Shape) -> f32 {
        self.wins[context.cell(shape)]
    }

    /// The chance that it brings a lead, less the chance that it needs one and loses it.
    pub(crate) fn initiative(&self, context: Context, shape: Shape) -> f32 {
        self.wins(context, shape) + self.gets_played[context.cell(shape)] - 1.0
    }
}
