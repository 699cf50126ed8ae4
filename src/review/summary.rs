//! Each player's mean loss, and the review as JSON.

use std::collections::BTreeMap;

use ggzbot_formats::text::escaped_json;
use serde::Serialize;

use super::Review;
use crate::arena::t_quantile;
use crate::judging::{Decision, Grade, Terms};

/// The mean loss of some choices.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct MeanLoss {
    pub decisions: usize,
    pub loss: f64,
    pub loss_ci: [f64; 2],
}

impl MeanLoss {
    fn of(decisions: &[&Decision]) -> Option<Self> {
        let (first, count) = (decisions.first()?, decisions.len() as f64);
        let mean = decisions.iter().map(|own| own.loss).sum::<f64>() / count;
        let squares: f64 = decisions.iter().map(|own| (own.loss - mean).powi(2)).sum();
        let margin = t_quantile(decisions.len() as u64)
            .map(|t| t * (squares / (count - 1.0) / count).sqrt());
        let interval =
            margin.map_or(first.loss_ci, |margin| [(mean - margin).max(0.0), mean + margin]);
        let rounded = |value: f64| (value * 1e4).round() / 1e4;
        Some(Self {
            decisions: decisions.len(),
            loss: rounded(mean),
            loss_ci: interval.map(rounded),
        })
    }
}

/// All choices under one name, in whatever seats.
#[derive(Debug, Serialize)]
pub(super) struct Player<'a> {
    pub name: &'a str,
    #[serde(flatten)]
    pub all: MeanLoss,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
    pub kinds: BTreeMap<&'static str, MeanLoss>,
}

impl Review {
    /// The one with the least loss comes first.
    pub(super) fn players(&self) -> Vec<Player<'_>> {
        let mut by_name: BTreeMap<&str, Vec<&Decision>> = BTreeMap::new();
        self.decisions()
            .for_each(|decision| by_name.entry(&decision.name).or_default().push(decision));
        let kinds = self.judge.terms().kinds;
        let mut players: Vec<_> = by_name
            .into_iter()
            .filter_map(|(name, own)| {
                let graded =
                    |grade| own.iter().filter(|decision| decision.grade == Some(grade)).count();
                let of_kind = |&kind: &&'static str| {
                    let decisions: Vec<_> =
                        own.iter().copied().filter(|own| own.kind == kind).collect();
                    Some((kind, MeanLoss::of(&decisions)?))
                };
                Some(Player {
                    name,
                    all: MeanLoss::of(&own)?,
                    inaccuracies: graded(Grade::Inaccuracy),
                    mistakes: graded(Grade::Mistake),
                    blunders: graded(Grade::Blunder),
                    kinds: kinds.iter().filter_map(of_kind).collect(),
                })
            })
            .collect();
        players.sort_by(|a, b| a.all.loss.total_cmp(&b.all.loss));
        players
    }

    pub(crate) fn json(&self) -> String {
        #[derive(Serialize)]
        struct Game<'a> {
            number: u64,
            players: &'a [String],
            decisions: &'a [Decision],
        }
        #[derive(Serialize)]
        struct Whole<'a> {
            file: &'a str,
            #[serde(flatten)]
            terms: Terms,
            players: Vec<Player<'a>>,
            mistakes: Vec<&'a Decision>,
            games: Vec<Game<'a>>,
            errors: &'a [String],
        }
        let games = self.games.iter().map(|(game, decisions)| Game {
            number: game.number,
            players: &game.names,
            decisions,
        });
        escaped_json(&Whole {
            file: &self.file,
            terms: self.judge.terms(),
            players: self.players(),
            mistakes: self.mistakes(),
            games: games.collect(),
            errors: &self.errors,
        })
    }
}
