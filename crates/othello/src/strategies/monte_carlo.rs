//! The Monte-Carlo agent of Müller and Zepnik (2019): the move after which random games go best.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ggzbot_core::{Answer, Ask, BotRng, Explanation, Fault, Options, Seed, SpecError, Strategy};

use super::heuristic::{Heuristic, TABLE};
use crate::models::{WIN_RATES, WinRates};
use crate::playout::{Playouts, Totals};
use crate::{Othello, Position, Square, View};

/// A batch has so many games for each move, and its own random stream. So threads change nothing.
const BATCH: usize = 32;

/// Which moves get playouts at all, by the heuristic's values after them.
#[derive(Clone, Copy)]
enum Preprocessor {
    Off,
    /// So many of the best.
    Fixed(usize),
    /// Those with at least this share of the mean.
    Variable(f64),
}

impl Preprocessor {
    /// Always keeps the best move.
    fn select(self, mut moves: Vec<(Square, i32)>) -> Vec<Square> {
        if !matches!(self, Self::Off) {
            moves.sort_by_key(|&(_, value)| -value);
        }
        let kept = match self {
            Self::Off => moves.len(),
            Self::Fixed(count) => count,
            Self::Variable(share) => {
                let mean =
                    moves.iter().map(|rated| f64::from(rated.1)).sum::<f64>() / moves.len() as f64;
                // The paper's `share * mean` would ask for more than a negative mean.
                let least = mean - (1.0 - share) * mean.abs();
                moves.iter().filter(|&&(_, value)| f64::from(value) >= least).count()
            }
        };
        moves.into_iter().take(kept.max(1)).map(|(square, _)| square).collect()
    }
}

#[derive(Clone)]
pub(super) struct MonteCarlo {
    playouts: usize,
    counts_discs: bool,
    preprocessor: Preprocessor,
    heuristic: Heuristic,
    weighted: Option<(Arc<WinRates>, u32)>,
    threads: usize,
    played: i64,
    ranked: Vec<(Square, f64)>,
}

impl MonteCarlo {
    pub(super) fn read(options: &Options) -> Result<Self, SpecError> {
        let preprocessors = [
            ("none", Preprocessor::Off),
            ("fixed", Preprocessor::Fixed(options.within("keep", 1..=64)?)),
            ("variable", Preprocessor::Variable(options.within("share", 0.0..=10.0)?)),
        ];
        let weighted =
            (WIN_RATES.unless(options, TABLE)?, options.within("weighted_moves", 1..=60)?);
        let agent = Self {
            playouts: options.within("playouts", 1..=1_000_000_000)?,
            counts_discs: options.word("measure", &[("wins", false), ("discs", true)])?,
            preprocessor: options.word("preprocessor", &preprocessors)?,
            heuristic: Heuristic::read(options)?,
            weighted: options.flag("weighted")?.then_some(weighted),
            threads: options.within("threads", 1..=256)?,
            played: 0,
            ranked: Vec::new(),
        };
        let (is_weighted, preprocessor) = (agent.weighted.is_some(), agent.preprocessor);
        let reads_table = is_weighted || matches!(agent.heuristic, Heuristic::WinRates(_));
        for (name, switch, is_on) in [
            ("keep", "`preprocessor=fixed`", matches!(preprocessor, Preprocessor::Fixed(_))),
            ("share", "`preprocessor=variable`", matches!(preprocessor, Preprocessor::Variable(_))),
            ("heuristic", "a `preprocessor`", !matches!(preprocessor, Preprocessor::Off)),
            ("weighted_moves", "`weighted=true`", is_weighted),
            (TABLE, "`heuristic=stored` or `weighted=true`", reads_table),
        ] {
            options.only_with(name, switch, is_on);
        }
        Ok(agent)
    }

    /// Shares the games out evenly, and gives every start at least one.
    fn simulate(
        &self,
        view: &View,
        starts: &[Position],
        ask: &Ask<Othello>,
        seed: Seed,
    ) -> Vec<Totals> {
        let weighted = self.weighted.as_ref().map(|(win_rates, moves)| (&**win_rates, *moves));
        let playouts = Playouts { rules: *view.rules(), weighted };
        let (due, size) = (self.playouts.max(starts.len()), BATCH * starts.len());
        let (next, stop_check) = (AtomicUsize::new(0), ask.stop_check());
        let work = || {
            let mut totals = vec![Totals::default(); starts.len()];
            loop {
                let first = next.fetch_add(size, Ordering::Relaxed);
                if first >= due || first > 0 && stop_check() {
                    return totals;
                }
                let mut rng = BotRng::new(seed.derive("batch", first as u64));
                playouts.play(starts, size.min(due - first), &mut rng, &mut totals);
            }
        };
        std::thread::scope(|scope| {
            // A thread that cannot be started leaves its share to the others.
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..self.threads).filter_map(start).collect();
            let mut totals = work();
            for part in helpers.into_iter().filter_map(|helper| helper.join().ok()) {
                totals.iter_mut().zip(part).for_each(|(all, part)| all.add(part));
            }
            totals
        })
    }
}

impl Strategy<Othello> for MonteCarlo {
    fn decide(&mut self, view: &View, ask: &Ask<Othello>, rng: &mut BotRng) -> Answer<Othello> {
        let value = |square| {
            let next = view.position().after(square);
            (square, -self.heuristic.value(&next, next.moves(view.rules())))
        };
        let rated = super::shuffled(view, ask, rng)?.into_iter().map(value);
        let moves = self.preprocessor.select(rated.collect());
        let starts: Vec<_> = moves.iter().map(|&square| view.position().after(square)).collect();
        let totals = self.simulate(view, &starts, ask, Seed::new(rng.bits()));
        // The totals are the other side's. A draw is half a win.
        let mean = |&Totals { games, wins, losses, lead }: &Totals| match self.counts_discs {
            true => -lead as f64 / games as f64,
            false => (games + losses - wins) as f64 / (2 * games) as f64,
        };
        self.played = totals.iter().map(|totals| totals.games).sum();
        self.ranked = moves.into_iter().zip(totals.iter().map(mean)).collect();
        self.ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.ranked.first().map(|&(square, _)| square).ok_or_else(Fault::nothing_legal)
    }

    fn explain(&self) -> Option<Explanation> {
        let measure = if self.counts_discs { "mean lead in discs" } else { "win rate" };
        let reason = format!("{measure} in {} playouts", self.played);
        Some(Explanation::rounded(reason, self.ranked.iter().copied(), 3))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(preprocessor: Preprocessor, values: &[i32]) -> Vec<i32> {
        let moves = Square::each(!0).zip(values.iter().copied()).collect();
        preprocessor.select(moves).into_iter().map(|square| values[square.index()]).collect()
    }

    #[test]
    fn preprocessors_keep_the_best_moves_whatever_the_sign_of_the_mean() {
        assert_eq!(kept(Preprocessor::Fixed(2), &[1, 9, -4, 5]), [9, 5]);
        assert_eq!(kept(Preprocessor::Variable(0.5), &[4, 6, 20]), [20, 6]);
        assert_eq!(kept(Preprocessor::Variable(0.5), &[-2, -12, -16]), [-2, -12]);
        assert_eq!(kept(Preprocessor::Variable(9.0), &[1, 2]), [2]);
        assert_eq!(kept(Preprocessor::Off, &[1, 2]), [1, 2]);
    }
}
