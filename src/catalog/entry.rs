//! One game of the catalog, with its types. Each job's trait hides them.

use std::sync::OnceLock;

use ggzbot_ai::training::Trainer;
use ggzbot_core::analysis::Analysis;
use ggzbot_core::environment::Environment;
use ggzbot_core::presentation::Presentation;
use ggzbot_core::records::format::RecordFormat;
use ggzbot_core::records::report::Adviser;
use ggzbot_core::rules::RuleMap;
use ggzbot_core::solving::Solver;
use ggzbot_core::{Game, Recipe, SpecError, Strategies};

use super::error::{CatalogError, Result};
use crate::adapters::Protocol;
use crate::external::exec;

/// What a game offers beside play.
#[derive(Default)]
pub(crate) struct Tools {
    pub trainers: Vec<Trainer>,
    pub solver: Option<Solver>,
    /// Whether a model file may hold what was learned in play, which no training brings back.
    pub has_learned: Option<fn(&[u8]) -> bool>,
}

impl Tools {
    pub(super) fn new(trainers: Vec<Trainer>, solver: Option<Solver>) -> Self {
        Self { trainers, solver, has_learned: None }
    }
}

pub(super) struct Entry<G: Game> {
    pub strategies: Strategies<G>,
    pub protocol: Option<Protocol<G>>,
    pub tools: Tools,
    pub record_format: Option<RecordFormat<G>>,
    pub presentation: Option<&'static Presentation<G>>,
    pub analysis: Option<&'static Analysis<G>>,
    pub environment: Option<&'static Environment<G>>,
    /// Whether the game comes with ggzbot.
    pub is_shipped: bool,
    /// The strategies of the levels, which all bots of the game share.
    pub levels: OnceLock<Vec<Recipe<G>>>,
}

impl<G: Game> Entry<G> {
    pub(super) fn new(
        mut strategies: Strategies<G>,
        presentation: Option<&'static Presentation<G>>,
    ) -> Self {
        strategies.offer(exec::strategy(presentation));
        let (protocol, tools, record_format, analysis, environment, levels) = Default::default();
        Self {
            strategies,
            protocol,
            tools,
            record_format,
            presentation,
            analysis,
            environment,
            is_shipped: false,
            levels,
        }
    }

    pub(super) fn shipped(
        strategies: Strategies<G>,
        presentation: &'static Presentation<G>,
        analysis: &'static Analysis<G>,
        environment: &'static Environment<G>,
    ) -> Self {
        Self {
            is_shipped: true,
            analysis: Some(analysis),
            environment: Some(environment),
            ..Self::new(strategies.shipped(), Some(presentation))
        }
    }

    /// The rules that a client asks a table for.
    pub(super) fn table_rules(&self, changes: &RuleMap) -> Result<G::Rules> {
        Ok(self.protocol()?.rules_with(changes)?)
    }

    pub(super) fn fallback(&self) -> Result<Option<Recipe<G>>, SpecError> {
        self.protocol.as_ref().map(|protocol| self.strategies.recipe(protocol.fallback)).transpose()
    }

    pub(super) fn protocol(&self) -> Result<&Protocol<G>> {
        self.protocol.as_ref().ok_or(CatalogError::NoProtocol(G::NAME))
    }

    pub(super) fn adviser(&self, strategy: Option<&str>) -> Result<Option<Adviser<G>>, SpecError> {
        strategy.map(|spec| Adviser::start(&self.strategies.adviser(spec)?)).transpose()
    }
}

/// Refuses a strategy that sees all hands. `consequence` ends the sentence that says so.
pub(super) fn check_fair<G: Game>(recipe: &Recipe<G>, consequence: &str) -> Result<(), SpecError> {
    let refusal = || SpecError(format!("`{}` sees all hands, {consequence}", recipe.full_name));
    if recipe.sees_all_hands { Err(refusal()) } else { Ok(()) }
}
