//! The games and strategies by name.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use crate::external;
use crate::game::account::Chronicle;
use crate::game::archive::{Archive, HEAD, Source, Stories};
use crate::game::mind::Mind;
use crate::game::play::{Field, Matchup};
use crate::game::record::Entrant;
use crate::game::rerun::{Rerun, Rerunner};
use crate::game::rules::{RuleMap, amend, to_map};
use crate::game::text::{Inert, suggest};
use crate::game::{
    Figure, Game, Recipe, RuleError, SeatSet, Seed, SpecError, Strategies, StrategyDef,
    StrategyInfo, Violation, Workshop, conformance,
};
use crate::games::{doppelkopf, othello, skat, spades, tichu};
use crate::ggz::client::Role;
use crate::ggz::follower::{Follower, Listening};
use crate::ggz::host::{Crew, Host, Hosted};
use crate::ggz::player::{Player, Seated};
use crate::ggz::{self, Listing, Protocol, Wire};

/// A game, strategy or rule that was asked for and cannot be had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CatalogError {
    /// No game has this name.
    #[error("there is no game `{}`; {advice}", Inert(.name))]
    UnknownGame {
        /// The name that was asked for.
        name: String,
        /// What to write instead.
        advice: String,
    },
    /// This game has no GGZ protocol.
    #[error("{0} cannot be played over GGZ")]
    NoProtocol(&'static str),
    /// This game has no record format of its own.
    #[error("{0} has no records to read")]
    NoRecords(&'static str),
    /// The strategy or its options are wrong.
    #[error(transparent)]
    Strategy(#[from] SpecError),
    /// A rule is wrong.
    #[error(transparent)]
    Rule(#[from] RuleError),
}

/// Every game with its strategies. Another crate can add its own.
pub struct Catalog {
    games: Vec<Box<dyn AnyGame>>,
}

impl Catalog {
    /// The games that come with ggzbot.
    pub fn standard() -> Self {
        let mut catalog = Self { games: Vec::new() };
        catalog.insert(spades::strategies(), Some(ggz::spades::PROTOCOL), spades::workshop(), None);
        let protocol = Some(ggz::skat::PROTOCOL);
        catalog.insert(skat::strategies(), protocol, skat::workshop(), Some(skat::ARCHIVE));
        let protocol = Some(ggz::tichu::PROTOCOL);
        catalog.insert(tichu::strategies(), protocol, tichu::workshop(), Some(tichu::ARCHIVE));
        let mut strategies = othello::strategies();
        strategies.add(external::gtp::strategy());
        let protocol = Some(ggz::reversi::PROTOCOL);
        catalog.insert(strategies, protocol, othello::workshop(), Some(othello::ARCHIVE));
        let protocol = Some(ggz::doppelkopf::PROTOCOL);
        catalog.insert(doppelkopf::strategies(), protocol, doppelkopf::workshop(), None);
        catalog
    }

    /// Adds a game for matches, in place of any other of its name.
    pub fn add_game<G: Game>(&mut self, strategies: Strategies<G>) {
        self.insert(strategies, None, Workshop::default(), None);
    }

    /// Adds a strategy to a game of the catalog.
    pub fn add_strategy<G: Game>(&mut self, def: StrategyDef<G>) -> Result<(), CatalogError> {
        let unknown = self.unknown(G::NAME);
        let mut entries = self.games.iter_mut().map(|game| game.as_mut() as &mut dyn Any);
        entries.find_map(<dyn Any>::downcast_mut::<Entry<G>>).ok_or(unknown)?.strategies.add(def);
        Ok(())
    }

    /// Plays random games of every game, and checks that each keeps the promises of [`Game`].
    pub fn check_conformance(&self, seed: Seed) -> Result<(), Violation> {
        self.games().try_for_each(|game| game.check_conformance(seed))
    }

    fn insert<G: Game>(
        &mut self,
        strategies: Strategies<G>,
        protocol: Option<Protocol<G>>,
        workshop: Workshop,
        archive: Option<Archive<G>>,
    ) {
        self.games.retain(|game| game.name() != G::NAME);
        self.games.push(Box::new(Entry { strategies, protocol, workshop, archive }));
    }

    /// The strategies of a game whose type is known.
    pub(crate) fn strategies<G: Game>(&self) -> Result<&Strategies<G>, CatalogError> {
        let entry = self.games().find_map(|game| (game as &dyn Any).downcast_ref::<Entry<G>>());
        entry.map(|entry| &entry.strategies).ok_or_else(|| self.unknown(G::NAME))
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = &dyn AnyGame> {
        self.games.iter().map(AsRef::as_ref)
    }

    /// The games that can be played over GGZ.
    pub(crate) fn wired_games(&self) -> impl Iterator<Item = (&dyn AnyGame, Wire)> {
        self.games().filter_map(|game| Some((game, game.wire().ok()?)))
    }

    pub(crate) fn game(&self, name: &str) -> Result<&dyn AnyGame, CatalogError> {
        let is_named =
            |game: &&dyn AnyGame| game.names().iter().any(|n| n.eq_ignore_ascii_case(name));
        self.games().find(is_named).ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: &str) -> CatalogError {
        let advice = suggest(name, self.games().flat_map(AnyGame::names));
        CatalogError::UnknownGame { name: name.to_owned(), advice }
    }
}

/// Makes a bot for each table that it sits down at.
pub(crate) type Seater = Arc<dyn Fn(Seed) -> Box<dyn Player> + Send + Sync>;
/// Makes the host of each new table.
pub(crate) type Opener = Arc<dyn Fn(&Listing, Seed) -> Box<dyn Host> + Send + Sync>;

/// What a match needs of a game.
pub(crate) struct Lineup {
    pub entrants: Vec<Entrant>,
    /// The files in which they keep what they learn.
    pub notebooks: Vec<PathBuf>,
    /// Every rule, defaults included.
    pub rules: RuleMap,
    pub seatings: &'static [&'static [u8]],
    pub figures: &'static [Figure],
    pub matchup: Box<dyn Matchup>,
}

/// A game of the catalog, with its types hidden.
pub(crate) trait AnyGame: Any + Send + Sync {
    fn name(&self) -> &'static str;
    /// The name and its aliases.
    fn names(&self) -> Vec<&'static str>;
    fn seats(&self) -> usize;
    fn strategies(&self) -> Vec<StrategyInfo>;
    fn wire(&self) -> Result<Wire, CatalogError>;
    fn workshop(&self) -> &Workshop;

    /// `rules` are those of a table that the bot hosts.
    fn seater(&self, strategy: &str, rules: &RuleMap) -> Result<Seater, CatalogError>;
    /// `strategy` plays the bot seats that have no name.
    fn opener(&self, strategy: &str) -> Result<Opener, CatalogError>;
    /// `adviser` is a strategy that gives its opinion on each choice.
    fn follower(&self, adviser: Option<&str>) -> Result<Box<dyn Follower>, CatalogError>;

    /// `rules` are changes to those of a match.
    fn lineup(&self, strategies: &[String], rules: &RuleMap) -> Result<Lineup, CatalogError>;
    fn rerunner(
        &self,
        rules: &RuleMap,
        adviser: Option<&str>,
    ) -> Result<Box<dyn Rerunner>, CatalogError>;

    /// Whether a line, or the first bytes of a file, start records in the game's own formats.
    fn recognises(&self, line: &str) -> bool;
    fn recognises_bytes(&self, head: &[u8; HEAD]) -> bool;
    /// `advised` are the seats on whose choices the adviser gives its opinion.
    fn stories<'a>(
        &self,
        source: Source<'a>,
        adviser: Option<&str>,
        advised: SeatSet,
    ) -> Result<Stories<'a>, CatalogError>;

    fn check_conformance(&self, seed: Seed) -> Result<(), Violation>;
    #[cfg(test)]
    fn playthrough(&self, seed: Seed) -> Result<String, Violation>;
}

struct Entry<G: Game> {
    strategies: Strategies<G>,
    protocol: Option<Protocol<G>>,
    workshop: Workshop,
    archive: Option<Archive<G>>,
}

impl<G: Game> Entry<G> {
    fn protocol(&self) -> Result<&Protocol<G>, CatalogError> {
        self.protocol.as_ref().ok_or(CatalogError::NoProtocol(G::NAME))
    }

    fn adviser(&self, strategy: Option<&str>) -> Result<Option<Recipe<G>>, SpecError> {
        strategy.map(|spec| self.strategies.adviser(spec)).transpose()
    }
}

impl<G: Game> AnyGame for Entry<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn names(&self) -> Vec<&'static str> {
        [&[G::NAME], G::ALIASES].concat()
    }

    fn seats(&self) -> usize {
        G::SEATS
    }

    fn strategies(&self) -> Vec<StrategyInfo> {
        self.strategies.list()
    }

    fn wire(&self) -> Result<Wire, CatalogError> {
        Ok(self.protocol()?.wire)
    }

    fn workshop(&self) -> &Workshop {
        &self.workshop
    }

    fn seater(&self, strategy: &str, changes: &RuleMap) -> Result<Seater, CatalogError> {
        let &Protocol { client, check_rules, opens_hands, table_rules, .. } = self.protocol()?;
        let recipe = self.strategies.recipe(strategy)?;
        let rules = amend::<G>(table_rules(), changes)?;
        check_rules(&rules)?;
        if recipe.sees_all_hands && !opens_hands(&rules) {
            let name = &recipe.full_name;
            let problem =
                format!("`{name}` sees all hands, so it must host a table with open hands");
            return Err(SpecError(problem).into());
        }
        Ok(Arc::new(move |seed| {
            let mind = Mind::new(recipe.clone(), seed);
            Box::new(Seated::new(client(rules.clone(), Role::Player), mind))
        }))
    }

    fn opener(&self, strategy: &str) -> Result<Opener, CatalogError> {
        let &Protocol { host, levels, .. } = self.protocol()?;
        let unnamed = self.strategies.recipe(strategy)?;
        if unnamed.sees_all_hands {
            let name = &unnamed.full_name;
            return Err(
                SpecError(format!("`{name}` sees all hands, and a bot seat may not")).into()
            );
        }
        let named = levels.iter().map(|level| self.strategies.recipe(level));
        let crew = Arc::new(Crew { unnamed, named: named.collect::<Result<_, _>>()? });
        Ok(Arc::new(move |listing, seed| Box::new(Hosted::new(host(listing), crew.clone(), seed))))
    }

    fn follower(&self, adviser: Option<&str>) -> Result<Box<dyn Follower>, CatalogError> {
        let protocol = self.protocol()?;
        // A fixed seed, so that the advice on a capture is the same each time.
        let adviser = self.adviser(adviser)?.map(|recipe| (recipe, Seed::new(0)));
        let client = (protocol.client)(G::Rules::default(), Role::Listener);
        Ok(Box::new(Listening::new(client, Chronicle::new(protocol.describe, adviser))))
    }

    fn lineup(&self, strategies: &[String], changes: &RuleMap) -> Result<Lineup, CatalogError> {
        let recipes = strategies.iter().map(|spec| self.strategies.recipe(spec));
        let recipes: Vec<Recipe<G>> = recipes.collect::<Result<_, _>>()?;
        let rules = amend::<G>(G::match_rules(), changes)?;
        let entrant = |(spec, recipe): (&String, &Recipe<G>)| Entrant {
            strategy: spec.clone(),
            in_full: recipe.full_name.clone(),
            sees_all_hands: recipe.sees_all_hands,
            learns: recipe.notebook.is_some(),
            is_outside: recipe.is_outside,
            models: recipe.models.clone(),
        };
        Ok(Lineup {
            entrants: strategies.iter().zip(&recipes).map(entrant).collect(),
            notebooks: recipes.iter().filter_map(|recipe| recipe.notebook.clone()).collect(),
            rules: to_map::<G>(&rules),
            seatings: G::SEATINGS,
            figures: G::FIGURES,
            matchup: Box::new(Field { rules, recipes }),
        })
    }

    fn rerunner(
        &self,
        rules: &RuleMap,
        adviser: Option<&str>,
    ) -> Result<Box<dyn Rerunner>, CatalogError> {
        let rules = amend::<G>(G::Rules::default(), rules)?;
        Ok(Box::new(Rerun { rules, adviser: self.adviser(adviser)? }))
    }

    fn recognises(&self, line: &str) -> bool {
        self.archive.as_ref().is_some_and(|archive| (archive.recognises)(line))
    }

    fn recognises_bytes(&self, head: &[u8; HEAD]) -> bool {
        let binary = self.archive.as_ref().and_then(|archive| archive.binary.as_ref());
        binary.is_some_and(|binary| (binary.recognises)(head))
    }

    fn stories<'a>(
        &self,
        source: Source<'a>,
        adviser: Option<&str>,
        advised: SeatSet,
    ) -> Result<Stories<'a>, CatalogError> {
        let archive = self.archive.as_ref().ok_or(CatalogError::NoRecords(G::NAME))?;
        Ok(archive.stories(source, self.adviser(adviser)?, advised))
    }

    fn check_conformance(&self, seed: Seed) -> Result<(), Violation> {
        conformance::check(&G::trial_rules(), &self.strategies, seed)
    }

    #[cfg(test)]
    fn playthrough(&self, seed: Seed) -> Result<String, Violation> {
        conformance::playthrough::<G>(&G::trial_rules(), seed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_game_conforms() {
        assert_eq!(Catalog::standard().check_conformance(Seed::new(1)), Ok(()));
    }

    /// A change here changes what stored match files mean.
    #[test]
    fn every_game_repeats_its_stored_playthrough() {
        for game in Catalog::standard().games() {
            let text = game.playthrough(Seed::new(1)).unwrap();
            insta::with_settings!(
                { snapshot_path => "../fixtures/playthroughs", prepend_module_to_snapshot => false },
                { insta::assert_snapshot!(game.name(), text) }
            );
        }
    }
}
