//! What the commands ask of a judge.

use std::sync::Arc;

use ggzbot_core::analysis::{Analysis, Patience, Query};
use ggzbot_core::records::LoggedGame;
use ggzbot_core::{Game, Seat, Seed};
use ggzbot_formats::text::join;
use rayon::prelude::*;

use super::frames::Frames;
use super::judge::{Judge, JudgeError, Result, Situation, Terms};
use super::position::{Trial, TypedPosition, Valuation};
use super::verdict::Decision;

/// A [`Judge`] with the game's types hidden.
pub(crate) trait AnyJudge: Send + Sync {
    fn terms(&self) -> Terms;

    /// How many steps a review of the game takes.
    fn count_choices(&self, game: &LoggedGame) -> usize;

    /// Judges the choices on all threads, and calls `step` after each. It leaves out the rest once
    /// that gives false.
    fn review(&self, game: &LoggedGame, step: &(dyn Fn() -> bool + Sync)) -> Result<Vec<Decision>>;

    /// The text of a position file for one decision.
    fn write_position(&self, game: &LoggedGame, decision: usize) -> Result<String>;

    /// Adds a game to what a page shows.
    fn draw(&self, game: &LoggedGame, decisions: &[Decision], frames: &mut Frames) -> Result<()>;

    /// `None` if the text is not a position.
    fn read_position(&self, text: &str) -> Option<Result<TypedPosition>>;

    /// The position at which a game stops.
    fn last_position(&self, game: &LoggedGame, seat: Option<Seat>) -> Result<TypedPosition>;

    fn analyse(&self, position: &TypedPosition, patience: Patience) -> Result<Valuation>;

    /// Asks the player for its choice. Positions with different numbers may share a process.
    fn try_player(&self, position: &TypedPosition, number: u64) -> Result<Trial>;
}

impl<G: Game> AnyJudge for Judge<G> {
    fn terms(&self) -> Terms {
        let &Analysis { unit, blunder, kinds, sides, .. } = self.analysis;
        let (game, strategy) = (G::NAME, self.appraiser_name.clone());
        Terms { game, strategy, unit, blunder, kinds, seats: G::SEATS, sides }
    }

    fn count_choices(&self, game: &LoggedGame) -> usize {
        self.walk(&game.log).map_or(0, |mut walk| std::iter::from_fn(|| walk.next_choice()).count())
    }

    fn review(&self, game: &LoggedGame, step: &(dyn Fn() -> bool + Sync)) -> Result<Vec<Decision>> {
        let mut walk = self.walk(&game.log)?;
        let choices = std::iter::from_fn(|| {
            let choice = walk.next_choice()?;
            Some((Situation::of(&walk, choice.seat), choice))
        });
        let judged = choices.par_bridge().map(|(situation, choice)| {
            let decision = self.judge(game, &choice, &situation);
            step().then_some(decision)
        });
        let mut decisions: Vec<Decision> =
            judged.while_some().filter_map(Result::transpose).collect::<Result<_>>()?;
        decisions.sort_by_key(|decision| decision.decision);
        Ok(decisions)
    }

    fn write_position(&self, game: &LoggedGame, number: usize) -> Result<String> {
        let mut walk = self.walk(&game.log)?;
        let choice =
            std::iter::from_fn(|| walk.next_choice()).find(|choice| choice.number == number);
        let choice = choice.ok_or(JudgeError::NoDecision(number))?;
        let text = self.position_text(&walk, choice.seat).ok_or(JudgeError::Unseen(number))?;
        let (situation, seed) = (Situation::of(&walk, choice.seat), Seed::new(0));
        let query = Query { covers_all: true, ..self.query(&choice.legal, Some(&choice.played)) };
        let losses =
            self.appraise(&situation, &query, seed)?.map(|all| all.losses).unwrap_or_default();
        let right = losses
            .iter()
            .filter(|(_, loss)| loss.mean < query.notable_loss / 2.0 || loss.interval()[0] <= 0.0);
        Ok(format!(
            "{text}played: {}\nbest: {}\n",
            choice.played,
            join(right.map(|(action, _)| action), " ")
        ))
    }

    fn draw(&self, game: &LoggedGame, decisions: &[Decision], frames: &mut Frames) -> Result<()> {
        frames.add(self, game, decisions)
    }

    fn read_position(&self, text: &str) -> Option<Result<TypedPosition>> {
        TypedPosition::read(self.analysis, text).map(|position| Ok(position?))
    }

    fn last_position(&self, game: &LoggedGame, seat: Option<Seat>) -> Result<TypedPosition> {
        self.position_at_end(Arc::clone(&game.log), seat)
    }

    fn analyse(&self, position: &TypedPosition, patience: Patience) -> Result<Valuation> {
        self.value_actions(position, patience)
    }

    fn try_player(&self, position: &TypedPosition, number: u64) -> Result<Trial> {
        self.ask_player(position, number)
    }
}
