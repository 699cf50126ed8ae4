//! The options `level`, `playouts` and `threads`, which every game's `search` has.

use ggzbot_core::analysis::Query;
use ggzbot_core::{Ask, Game, Options, SpecError, StrategyDef};

use crate::agent::WIDE_MARGIN;
use crate::budget::Budget;
use crate::search::Pimc;

const MOST_PLAYOUTS: usize = 1_000_000;
/// A level that plays without a search values actions with this much work.
const LEAST_APPRAISAL: usize = 200;
const MOST_THREADS: usize = 256;
/// The level under the highest does this share of its work.
const LESSER_SHARE: usize = 12;

/// The logits by which each of the levels 1 to 7 may misjudge a move. Level 8 plays as the nets do,
/// and the two above it search.
const MISJUDGEMENTS: [f32; 7] = [72.0, 54.0, 41.0, 31.0, 23.0, 16.0, 9.0];

/// How hard a player tries.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    playouts: usize,
    /// Only the highest level does, unless it is given a number of playouts.
    uses_spare_time: bool,
    threads: usize,
    misjudgement: f32,
}

impl Effort {
    /// So many playouts on one thread.
    pub fn playouts(playouts: usize) -> Self {
        Self { playouts, uses_spare_time: false, threads: 1, misjudgement: 0.0 }
    }

    /// Adds the three options to a strategy.
    pub fn declare<G: Game>(def: StrategyDef<G>) -> StrategyDef<G> {
        def.option("level", "10", "from 1, a beginner, to 10")
            .option("playouts", "", "the most for a decision, in place of the level's; 0 for none")
            .option("threads", "1", "for one search; they do not change its result")
    }

    /// Reads those options. `most_playouts` is the work of level 10.
    pub fn read(options: &Options, most_playouts: usize) -> Result<Self, SpecError> {
        let level: usize = options.within("level", 1..=10)?;
        let given = options.optional("playouts", |name| options.within(name, 0..=MOST_PLAYOUTS))?;
        let usual = match level {
            10 => most_playouts,
            9 => most_playouts / LESSER_SHARE,
            _ => 0,
        };
        Ok(Self {
            playouts: given.unwrap_or(usual),
            uses_spare_time: level == 10 && given.is_none(),
            threads: options.within("threads", 1..=MOST_THREADS)?,
            misjudgement: MISJUDGEMENTS.get(level - 1).copied().unwrap_or(0.0),
        })
    }

    /// The same player without a search.
    #[must_use]
    pub fn without_search(self) -> Self {
        Self { playouts: 0, uses_spare_time: false, ..self }
    }

    /// Whether it makes any rollouts.
    pub fn searches(&self) -> bool {
        self.playouts > 0
    }

    /// The logits by which a move may be behind the small policy's best, and still be looked at.
    pub fn margin(&self) -> f32 {
        WIDE_MARGIN.max(self.misjudgement * 2.0 / 3.0)
    }

    /// The search for [`Pimc::appraise`]. No level misjudges in it.
    pub fn appraisal<A>(&self, query: &Query<'_, A>, value_a_logit: f64) -> Pimc {
        let budget =
            Budget { threads: self.threads, ..Budget::work(self.playouts.max(LEAST_APPRAISAL)) };
        Pimc::new(budget, value_a_logit).with_work_times(query.work)
    }

    /// The search for a request. One logit of a prior is worth `value_a_logit`.
    pub fn search<G: Game>(&self, ask: &Ask<G>, value_a_logit: f64) -> Pimc {
        let spare_until = ask.spare_until.filter(|_| self.uses_spare_time);
        let (work, deadline, threads) = (self.playouts, ask.deadline, self.threads);
        Pimc::new(Budget { work, deadline, spare_until, threads }, value_a_logit)
            .misjudging(self.misjudgement)
    }
}
