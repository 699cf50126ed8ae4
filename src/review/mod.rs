//! Shows where the players of recorded games lost their points.

mod collect;
mod page;
mod summary;
mod text;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use collect::{Collection, collect};
use ggzbot_core::records::LoggedGame;
pub(crate) use page::{is_page, page};
use rayon::prelude::*;
pub(crate) use text::{brief, summary, valuation};

use crate::judging::{AnyJudge, Decision, JudgeError};
use crate::replay::Remarks;

/// The judged games of one file.
pub(crate) struct Review {
    pub file: String,
    pub judge: Arc<dyn AnyJudge>,
    pub games: Vec<(LoggedGame, Vec<Decision>)>,
    /// What the file says beside its games, such as chat.
    pub preface: Vec<String>,
    /// Why some games are missing, or differ from their records.
    pub errors: Vec<String>,
}

impl Review {
    /// Judges on all threads, and calls `step` after each choice. Once `stop` is set, it keeps what
    /// it has judged so far.
    pub(crate) fn of(
        file: String,
        collection: Collection,
        judge: Arc<dyn AnyJudge>,
        step: &(dyn Fn() + Sync),
        stop: &AtomicBool,
    ) -> Result<Self, JudgeError> {
        let goes_on = || !stop.load(Ordering::Relaxed);
        let review = |game: LoggedGame| {
            let decisions = judge.review(&game, &|| {
                step();
                goes_on()
            });
            decisions.map(|decisions| (game, decisions))
        };
        let Collection { games, remarks: Remarks { preface, errors, .. } } = collection;
        let started = games.into_iter().enumerate().take_while(|_| goes_on());
        let judged = started.par_bridge().map(|(place, game)| Ok((place, review(game)?)));
        let mut games: Vec<_> = judged.collect::<Result<_, JudgeError>>()?;
        games.sort_by_key(|&(place, _)| place);
        let games = games.into_iter().map(|(_, game)| game).collect();
        Ok(Self { file, judge, games, preface, errors })
    }

    fn decisions(&self) -> impl Iterator<Item = &Decision> + Clone {
        self.games.iter().flat_map(|(_, decisions)| decisions)
    }

    /// The graded choices, with the largest loss first.
    pub(crate) fn mistakes(&self) -> Vec<&Decision> {
        let mut graded: Vec<_> =
            self.decisions().filter(|decision| decision.grade.is_some()).collect();
        graded.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        graded
    }
}
