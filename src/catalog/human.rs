//! A game for a person.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use ggzbot_core::presentation::Presentation;
use ggzbot_core::rules::{RuleMap, amend};
use ggzbot_core::{Game, Recipe};

use super::entry::{Entry, check_fair};
use super::error::{CatalogError, Result};
use super::ggz::{GgzGame, PlayerFactory};
use crate::adapters::client::Role;
use crate::adapters::human_player::HumanPlayer;
use crate::human::local_table::{LocalGame, LocalTable};
use crate::human::seat::{HumanSeat, Update};

/// What `play` needs of a game.
pub(crate) trait HumanGame: GgzGame {
    /// Seats a person at a server's tables. `adviser` gives the hints.
    fn human_player_factory(
        &self,
        adviser: &str,
        rules: &RuleMap,
        updates: Sender<Update>,
    ) -> Result<PlayerFactory>;

    /// `others` are the strategies of the seats after the person's.
    fn local_table(
        &self,
        adviser: &str,
        rules: &RuleMap,
        others: &[String],
    ) -> Result<Box<dyn LocalTable>>;
}

impl<G: Game> HumanGame for Entry<G> {
    fn human_player_factory(
        &self,
        adviser: &str,
        changes: &RuleMap,
        updates: Sender<Update>,
    ) -> Result<PlayerFactory> {
        let (presentation, adviser) = self.for_person(adviser)?;
        let (client, rules) = (self.protocol()?.client, self.table_rules(changes)?);
        Ok(Arc::new(move |seed| {
            let human = HumanSeat::new(presentation, adviser.clone(), seed, updates.clone());
            Box::new(HumanPlayer::new(client(rules.clone(), Role::Player), human))
        }))
    }

    fn local_table(
        &self,
        adviser: &str,
        changes: &RuleMap,
        others: &[String],
    ) -> Result<Box<dyn LocalTable>> {
        let (presentation, adviser) = self.for_person(adviser)?;
        let others: Vec<_> =
            others.iter().map(|spec| self.strategies.recipe(spec)).collect::<Result<_, _>>()?;
        others.iter().chain([&adviser]).try_for_each(|recipe| recipe.started_series().map(drop))?;
        let rules = amend::<G>(G::Rules::default(), changes)?;
        Ok(Box::new(LocalGame { presentation, rules, adviser, others, fallback: self.fallback()? }))
    }
}

impl<G: Game> Entry<G> {
    /// What a person's seat needs.
    fn for_person(&self, adviser: &str) -> Result<(&'static Presentation<G>, Recipe<G>)> {
        let adviser = self.strategies.adviser(adviser)?;
        check_fair(&adviser, "so it gives no hints")?;
        Ok((self.presentation.ok_or(CatalogError::NoPresentation(G::NAME))?, adviser))
    }
}
