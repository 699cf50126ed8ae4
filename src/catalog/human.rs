//! A game for a person.

use std::sync::Arc;

use ggzbot_core::presentation::{Guide, Presentation};
use ggzbot_core::rules::{RuleMap, amend, to_map};
use ggzbot_core::{Game, Recipe};

use super::entry::{Entry, check_fair};
use super::error::{CatalogError, Result};
use super::ggz::{GgzGame, PlayerFactory};
use crate::adapters::OfferedRule;
use crate::adapters::client::Role;
use crate::adapters::human_player::HumanPlayer;
use crate::human::local_table::{LocalGame, LocalTable};
use crate::human::seat::{HumanSeat, UpdateSink};

/// Is given the changes to the rules of a table that the person opens.
type SeatFactory = Box<dyn Fn(&RuleMap, UpdateSink) -> Result<PlayerFactory> + Send + Sync>;

/// What seats people at a server's tables.
pub(crate) struct HumanSeating {
    pub guide: Guide,
    pub offered_rules: Vec<OfferedRule>,
    /// Those of a table whose host changes nothing.
    pub usual_rules: RuleMap,
    pub seat: SeatFactory,
}

/// What `play` and `web` need of a game.
pub(crate) trait HumanGame: GgzGame {
    /// `adviser` gives the hints.
    fn human_seating(&self, adviser: &str) -> Result<HumanSeating>;

    /// `others` are the strategies of the seats after the person's.
    fn local_table(
        &self,
        adviser: &str,
        rules: &RuleMap,
        others: &[String],
    ) -> Result<Box<dyn LocalTable>>;
}

impl<G: Game> HumanGame for Entry<G> {
    fn human_seating(&self, adviser: &str) -> Result<HumanSeating> {
        let ((presentation, adviser), protocol) = (self.for_person(adviser)?, *self.protocol()?);
        let seat = move |changes: &RuleMap, updates: UpdateSink| -> Result<PlayerFactory> {
            let (rules, adviser) = (protocol.rules_with(changes)?, adviser.clone());
            Ok(Arc::new(move |seed| {
                let human = HumanSeat::new(presentation, adviser.clone(), seed, updates.clone());
                Box::new(HumanPlayer::new((protocol.client)(rules.clone(), Role::Player), human))
            }))
        };
        Ok(HumanSeating {
            guide: presentation.guide,
            offered_rules: (protocol.offered_rules)(),
            usual_rules: to_map::<G>(&(protocol.table_rules)()),
            seat: Box::new(seat),
        })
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
