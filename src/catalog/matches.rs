//! A game in a match.

use std::path::PathBuf;
use std::sync::Arc;

use ggzbot_ai::model::checksum;
use ggzbot_core::rules::{RuleMap, amend, to_map};
use ggzbot_core::{Figure, Game, Origin, Recipe};
use ggzbot_formats::text::to_json;

use super::entry::Entry;
use super::error::Result;
use super::info::GameInfo;
use crate::matchup::play::{GameMatchup, Matchup};
use crate::matchup::record::Entrant;

/// What a match needs of a game.
pub(crate) struct Lineup {
    pub entrants: Vec<Entrant>,
    /// The models that they read, and the files in which they keep what they learn.
    pub files: Vec<PathBuf>,
    /// Every rule, defaults included.
    pub rules: RuleMap,
    pub seatings: &'static [&'static [u8]],
    pub figures: &'static [Figure],
    pub clear_lead: f64,
    /// Whether all that plays in our own process comes with ggzbot.
    pub is_shipped: bool,
    pub matchup: Arc<dyn Matchup>,
}

/// What `match` needs of a game.
pub(crate) trait MatchGame: GameInfo {
    /// `rules` are changes to those of a match.
    fn lineup(&self, strategies: &[String], rules: &RuleMap) -> Result<Lineup>;
}

impl<G: Game> MatchGame for Entry<G> {
    fn lineup(&self, strategies: &[String], changes: &RuleMap) -> Result<Lineup> {
        let recipes = strategies.iter().map(|spec| self.strategies.recipe(spec));
        let recipes: Vec<Recipe<G>> = recipes.collect::<Result<_, _>>()?;
        let rules = amend::<G>(G::match_rules(), changes)?;
        let entrant = |(spec, recipe): (&String, &Recipe<G>)| Entrant {
            name: None,
            strategy: spec.clone(),
            in_full: recipe.full_name.clone(),
            sees_all_hands: recipe.sees_all_hands,
            learns: recipe.learning_file.is_some(),
            is_outside: recipe.origin == Origin::Outside,
            models: recipe.model_files.iter().filter_map(|path| checksum(path)).collect(),
        };
        let files = recipes.iter().flat_map(|one| one.model_files.iter().chain(&one.learning_file));
        let has_added = recipes.iter().any(|recipe| recipe.origin == Origin::Added);
        let outline = self.presentation.map_or(to_json as _, |presentation| presentation.outline);
        Ok(Lineup {
            entrants: strategies.iter().zip(&recipes).map(entrant).collect(),
            files: files.cloned().collect(),
            rules: to_map::<G>(&rules),
            seatings: G::SEATINGS,
            figures: G::FIGURES,
            clear_lead: G::CLEAR_LEAD,
            is_shipped: self.is_shipped && !has_added,
            matchup: Arc::new(GameMatchup::new(rules, recipes, outline)),
        })
    }
}
