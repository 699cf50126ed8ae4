//! A game whose choices can be judged.

use std::sync::Arc;

use ggzbot_core::records::report::Adviser;
use ggzbot_core::{Game, SpecError};

use super::entry::{Entry, check_fair};
use super::error::{CatalogError, Result};
use crate::judging::{AnyJudge, Judge};

/// What `review` and `analyse` need of a game.
pub(crate) trait ReviewGame {
    /// `strategy` values the actions, with `work` times its usual work.
    fn judge(&self, strategy: &str, work: f64) -> Result<Arc<dyn AnyJudge>>;

    /// The same for a `strategy` that is to be tried. If it values no actions, `best` does.
    fn judge_of_player(&self, strategy: &str, work: f64) -> Result<Arc<dyn AnyJudge>>;
}

impl<G: Game> ReviewGame for Entry<G> {
    fn judge(&self, strategy: &str, work: f64) -> Result<Arc<dyn AnyJudge>> {
        let judge = self.typed_judge(strategy, work)?;
        if judge.appraiser_name != strategy {
            let problem =
                format!("`{strategy}` does not value actions, so it cannot judge; `search` does");
            return Err(SpecError(problem).into());
        }
        Ok(Arc::new(judge))
    }

    fn judge_of_player(&self, strategy: &str, work: f64) -> Result<Arc<dyn AnyJudge>> {
        Ok(Arc::new(self.typed_judge(strategy, work)?))
    }
}

impl<G: Game> Entry<G> {
    fn typed_judge(&self, strategy: &str, work: f64) -> Result<Judge<G>> {
        let (analysis, presentation) =
            self.analysis.zip(self.presentation).ok_or(CatalogError::NoAnalysis(G::NAME))?;
        let player = self.strategies.adviser(strategy)?;
        check_fair(&player, "but a choice is judged by what its seat knew")?;
        let name = if player.make().appraiser().is_some() { strategy } else { "best" };
        let appraiser =
            if name == strategy { player.clone() } else { self.strategies.adviser(name)? };
        let (appraiser_name, player) = (name.to_owned(), Adviser::start(&player)?);
        Ok(Judge { analysis, presentation, appraiser, appraiser_name, player, work })
    }
}
