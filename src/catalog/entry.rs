//! One game of the catalog, behind a trait that hides its types.

use std::any::Any;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ggzbot_ai::model::checksum;
use ggzbot_ai::training::Trainer;
use ggzbot_core::presentation::Presentation;
use ggzbot_core::records::format::{HEAD, PendingReplays, RecordFormat, Source};
use ggzbot_core::records::report::{Adviser, TranscriptBuilder};
use ggzbot_core::rules::{RuleMap, amend, to_map};
use ggzbot_core::solving::Solver;
use ggzbot_core::{
    Figure, Game, Origin, Recipe, SeatSet, Seed, SpecError, Strategies, StrategyInfo, Violation,
    conformance,
};
use ggzbot_ggz::Listing;

use super::CatalogError;
use crate::adapters::client::Role;
use crate::adapters::follower::{Follower, Listening};
use crate::adapters::host::{Host, Hosted};
use crate::adapters::person::Person;
use crate::adapters::player::{Player, Seated};
use crate::adapters::{BotSeats, Protocol, Wire};
use crate::external::exec;
use crate::external::exec::Grade;
use crate::external::offer::{OfferedStrategy, Responder};
use crate::human::guest::{Guest, Update};
use crate::human::local_table::{LocalGame, LocalTable};
use crate::matchup::play::{Field, Matchup};
use crate::matchup::record::Entrant;
use crate::rerun::{Rerun, Rerunner};

/// Makes a bot for each table that it sits down at.
pub(crate) type Seater = Arc<dyn Fn(Seed) -> Box<dyn Player> + Send + Sync>;
/// Makes the host of each new table.
pub(crate) type Opener = Arc<dyn Fn(&Listing, Seed) -> Box<dyn Host> + Send + Sync>;

/// What a game offers beside play.
#[derive(Default)]
pub(crate) struct Tools {
    pub trainers: Vec<Trainer>,
    pub solver: Option<Solver>,
    /// Whether a model file may hold lessons from play, which no training brings back.
    pub has_learned: Option<fn(&[u8]) -> bool>,
}

/// What a match needs of a game.
pub(crate) struct Lineup {
    pub entrants: Vec<Entrant>,
    /// The files in which they keep what they learn.
    pub learning_files: Vec<PathBuf>,
    /// Every rule, defaults included.
    pub rules: RuleMap,
    pub seatings: &'static [&'static [u8]],
    pub figures: &'static [Figure],
    pub clear_lead: f64,
    /// Whether all that plays in our own process comes with ggzbot.
    pub is_shipped: bool,
    pub matchup: Arc<dyn Matchup>,
}

/// A game of the catalog, with its types hidden.
pub(crate) trait AnyGame: Any + Send + Sync {
    fn name(&self) -> &'static str;
    /// The name and its aliases.
    fn names(&self) -> Vec<&'static str>;
    fn seats(&self) -> usize;
    fn strategies(&self) -> Vec<StrategyInfo>;
    fn wire(&self) -> Result<Wire, CatalogError>;
    fn tools(&self) -> &Tools;

    /// `rules` are those of a table that the bot hosts.
    fn seater(&self, strategy: &str, rules: &RuleMap) -> Result<Seater, CatalogError>;
    /// Refuses changes to a table's rules under which ggzd can hang.
    fn check_for_ggzd(&self, rules: &RuleMap) -> Result<(), CatalogError>;
    /// `strategy` plays the bot seats that have no name.
    fn opener(&self, strategy: &str) -> Result<Opener, CatalogError>;
    /// `adviser` is a strategy that gives its opinion on each choice.
    fn follower(&self, adviser: Option<&str>) -> Result<Box<dyn Follower>, CatalogError>;

    /// Seats a person at a server's tables. `adviser` gives the hints.
    fn person_seater(
        &self,
        adviser: &str,
        rules: &RuleMap,
        updates: Sender<Update>,
    ) -> Result<Seater, CatalogError>;
    /// `others` are the strategies of the seats after the person's.
    fn local_table(
        &self,
        adviser: &str,
        rules: &RuleMap,
        others: &[String],
    ) -> Result<Box<dyn LocalTable>, CatalogError>;
    fn examine(&self, command: &str) -> Result<Grade, CatalogError>;
    fn responder(
        &self,
        strategy: &str,
        move_time: Option<Duration>,
    ) -> Result<Box<dyn Responder>, CatalogError>;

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
    fn replays<'a>(
        &self,
        source: Source<'a>,
        adviser: Option<&str>,
        advised: SeatSet,
    ) -> Result<PendingReplays<'a>, CatalogError>;

    fn check_conformance(&self, seed: Seed) -> Result<(), Violation>;
    #[cfg(test)]
    fn playthrough(&self, seed: Seed) -> Result<String, Violation>;
}

pub(super) struct Entry<G: Game> {
    pub strategies: Strategies<G>,
    pub protocol: Option<Protocol<G>>,
    pub tools: Tools,
    pub archive: Option<RecordFormat<G>>,
    pub presentation: Option<&'static Presentation<G>>,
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
        let (protocol, tools, archive, levels) = Default::default();
        Self { strategies, protocol, tools, archive, presentation, is_shipped: false, levels }
    }

    pub(super) fn shipped(
        strategies: Strategies<G>,
        presentation: &'static Presentation<G>,
    ) -> Self {
        Self { is_shipped: true, ..Self::new(strategies.shipped(), Some(presentation)) }
    }

    /// What a person's seat needs.
    fn for_person(
        &self,
        adviser: &str,
    ) -> Result<(&'static Presentation<G>, Recipe<G>), CatalogError> {
        let adviser = self.strategies.adviser(adviser)?;
        if adviser.sees_all_hands {
            let name = &adviser.full_name;
            return Err(SpecError(format!("`{name}` sees all hands, so it gives no hints")).into());
        }
        Ok((self.presentation.ok_or(CatalogError::NoPresentation(G::NAME))?, adviser))
    }

    /// The rules that a client asks a table for.
    fn table_rules(&self, changes: &RuleMap) -> Result<G::Rules, CatalogError> {
        let protocol = self.protocol()?;
        let rules = amend::<G>((protocol.table_rules)(), changes)?;
        (protocol.check_rules)(&rules)?;
        Ok(rules)
    }

    fn fallback(&self) -> Result<Option<Recipe<G>>, SpecError> {
        self.protocol.as_ref().map(|it| self.strategies.recipe(it.fallback)).transpose()
    }

    fn bot_seats(&self, unnamed: Recipe<G>) -> Result<Arc<BotSeats<G>>, CatalogError> {
        let named = match self.levels.get() {
            Some(named) => named,
            None => {
                let named = self.protocol()?.levels.map(|level| self.strategies.recipe(level));
                let named = named.into_iter().collect::<Result<_, _>>()?;
                self.levels.get_or_init(|| named)
            }
        };
        Ok(Arc::new(BotSeats { unnamed, named: named.clone(), fallback: self.fallback()? }))
    }

    fn protocol(&self) -> Result<&Protocol<G>, CatalogError> {
        self.protocol.as_ref().ok_or(CatalogError::NoProtocol(G::NAME))
    }

    fn adviser(&self, strategy: Option<&str>) -> Result<Option<Adviser<G>>, SpecError> {
        strategy.map(|spec| Adviser::start(&self.strategies.adviser(spec)?)).transpose()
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

    fn tools(&self) -> &Tools {
        &self.tools
    }

    fn seater(&self, strategy: &str, changes: &RuleMap) -> Result<Seater, CatalogError> {
        let &Protocol { client, opens_hands, .. } = self.protocol()?;
        let recipe = self.strategies.recipe(strategy)?;
        let rules = self.table_rules(changes)?;
        if recipe.sees_all_hands && !opens_hands(&rules) {
            let name = &recipe.full_name;
            let problem =
                format!("`{name}` sees all hands, so it must host a table with open hands");
            return Err(SpecError(problem).into());
        }
        let strategies = self.bot_seats(recipe)?;
        Ok(Arc::new(move |seed| {
            Box::new(Seated::new(client(rules.clone(), Role::Player), strategies.clone(), seed))
        }))
    }

    fn check_for_ggzd(&self, changes: &RuleMap) -> Result<(), CatalogError> {
        Ok((self.protocol()?.check_for_ggzd)(&self.table_rules(changes)?)?)
    }

    fn opener(&self, strategy: &str) -> Result<Opener, CatalogError> {
        let host = self.protocol()?.host;
        let unnamed = self.strategies.recipe(strategy)?;
        if unnamed.sees_all_hands {
            let name = &unnamed.full_name;
            return Err(
                SpecError(format!("`{name}` sees all hands, and a bot seat may not")).into()
            );
        }
        let bot_seats = self.bot_seats(unnamed)?;
        Ok(Arc::new(move |listing, seed| {
            Box::new(Hosted::new(host(listing), bot_seats.clone(), seed))
        }))
    }

    fn follower(&self, adviser: Option<&str>) -> Result<Box<dyn Follower>, CatalogError> {
        let protocol = self.protocol()?;
        // A fixed seed, so that the advice on a capture is the same each time.
        let adviser = self.adviser(adviser)?.map(|it| it.runner(1, Seed::new(0)));
        let client = (protocol.client)(G::Rules::default(), Role::Listener);
        Ok(Box::new(Listening::new(client, TranscriptBuilder::new(protocol.describe, adviser))))
    }

    fn person_seater(
        &self,
        adviser: &str,
        changes: &RuleMap,
        updates: Sender<Update>,
    ) -> Result<Seater, CatalogError> {
        let (presentation, adviser) = self.for_person(adviser)?;
        let (client, rules) = (self.protocol()?.client, self.table_rules(changes)?);
        Ok(Arc::new(move |seed| {
            let guest = Guest::new(presentation, adviser.clone(), seed, updates.clone());
            Box::new(Person::new(client(rules.clone(), Role::Player), guest))
        }))
    }

    fn local_table(
        &self,
        adviser: &str,
        changes: &RuleMap,
        others: &[String],
    ) -> Result<Box<dyn LocalTable>, CatalogError> {
        let (presentation, adviser) = self.for_person(adviser)?;
        let others: Vec<_> =
            others.iter().map(|it| self.strategies.recipe(it)).collect::<Result<_, _>>()?;
        others.iter().chain([&adviser]).try_for_each(|it| it.started_series().map(drop))?;
        let rules = amend::<G>(G::Rules::default(), changes)?;
        Ok(Box::new(LocalGame { presentation, rules, adviser, others, fallback: self.fallback()? }))
    }

    fn examine(&self, command: &str) -> Result<Grade, CatalogError> {
        Ok(exec::examine(command, self.presentation)?)
    }

    fn responder(
        &self,
        strategy: &str,
        move_time: Option<Duration>,
    ) -> Result<Box<dyn Responder>, CatalogError> {
        let recipe = self.strategies.adviser(strategy)?;
        if recipe.sees_all_hands {
            let name = &recipe.full_name;
            return Err(SpecError(format!("`{name}` sees all hands, and a bot may not")).into());
        }
        Ok(Box::new(OfferedStrategy::new(recipe.started_series()?, move_time)))
    }

    fn lineup(&self, strategies: &[String], changes: &RuleMap) -> Result<Lineup, CatalogError> {
        let recipes = strategies.iter().map(|spec| self.strategies.recipe(spec));
        let recipes: Vec<Recipe<G>> = recipes.collect::<Result<_, _>>()?;
        let rules = amend::<G>(G::match_rules(), changes)?;
        let entrant = |(spec, recipe): (&String, &Recipe<G>)| Entrant {
            strategy: spec.clone(),
            in_full: recipe.full_name.clone(),
            sees_all_hands: recipe.sees_all_hands,
            learns: recipe.learning_file.is_some(),
            is_outside: recipe.origin == Origin::Outside,
            models: recipe.model_files.iter().filter_map(|path| checksum(path)).collect(),
        };
        Ok(Lineup {
            entrants: strategies.iter().zip(&recipes).map(entrant).collect(),
            learning_files: recipes
                .iter()
                .filter_map(|recipe| recipe.learning_file.clone())
                .collect(),
            rules: to_map::<G>(&rules),
            seatings: G::SEATINGS,
            figures: G::FIGURES,
            clear_lead: G::CLEAR_LEAD,
            is_shipped: self.is_shipped && recipes.iter().all(|it| it.origin != Origin::Added),
            matchup: Arc::new(Field::new(rules, recipes, self.presentation.map(|it| it.outline))),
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

    fn replays<'a>(
        &self,
        source: Source<'a>,
        adviser: Option<&str>,
        advised: SeatSet,
    ) -> Result<PendingReplays<'a>, CatalogError> {
        let archive = self.archive.as_ref().ok_or(CatalogError::NoRecords(G::NAME))?;
        Ok(archive.replays(source, self.adviser(adviser)?, advised))
    }

    fn check_conformance(&self, seed: Seed) -> Result<(), Violation> {
        conformance::check(&G::trial_rules(), &self.strategies, seed)
    }

    #[cfg(test)]
    fn playthrough(&self, seed: Seed) -> Result<String, Violation> {
        conformance::playthrough::<G>(&G::trial_rules(), seed)
    }
}
