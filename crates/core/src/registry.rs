//! A game's strategies by name, and the `NAME[:key=value,...]` form that picks one.

use std::path::PathBuf;
use std::sync::Arc;

use ggzbot_formats::text::suggest;
use serde::Serialize;

use crate::options::{OptionInfo, split_spec};
use crate::strategy::Random;
use crate::{Fault, Game, LEARN, MODEL, Options, SpecError, Strategy, guard};

/// Makes the instances for a row of games, given the number of each one's deal. Instances whose
/// numbers differ never meet the same cards, so they may share a process.
pub type Series<G> = Arc<dyn Fn(u64) -> Box<dyn Strategy<G>> + Send + Sync>;
pub(crate) type Make<G> = Arc<dyn Fn() -> Series<G> + Send + Sync>;
type Configure<G> = Box<dyn Fn(&Options) -> Result<Make<G>, SpecError> + Send + Sync>;

/// Whose code a strategy is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It comes with ggzbot, and so keeps its deadline by [our clock](crate::clock).
    Shipped,
    /// Another crate has added it.
    Added,
    /// It is another program.
    Outside,
}

/// What a list of strategies shows of one.
#[derive(Clone, Debug, Default, Serialize)]
pub struct StrategyInfo {
    /// The name that picks it.
    pub name: &'static str,
    /// What it does, in one line.
    pub summary: String,
    /// What it can be told.
    pub options: Vec<OptionInfo>,
    /// Whether it must be told every hand.
    pub sees_all_hands: bool,
    /// Whether a command follows its name, in place of options.
    pub takes_command: bool,
}

/// A named strategy with its options.
///
/// ```
/// use ggzbot_core::{Answer, Ask, BotRng, Fault, Game, Strategy, StrategyDef};
///
/// /// Takes the legal action with this number, or the last one.
/// #[derive(Clone)]
/// struct Nth(usize);
///
/// impl<G: Game> Strategy<G> for Nth {
///     fn decide(&mut self, _: &G::View, ask: &Ask<G>, _: &mut BotRng) -> Answer<G> {
///         let action = ask.legal.get(self.0).or(ask.legal.last());
///         action.cloned().ok_or(Fault::Failed("no action".into()))
///     }
/// }
///
/// let nth = StrategyDef::new("nth", "Counts off", |options| Ok(Nth(options.within("n", 0..=9)?)));
/// let mut strategies = ggzbot_skat::strategies();
/// strategies.add(nth.option("n", "0", "which action it takes"));
///
/// assert!(strategies.recipe("nth:n=3").is_ok());
/// let problem = strategies.recipe("nth:n=10").err().map(|error| error.to_string());
/// assert_eq!(problem.as_deref(), Some("option `n` takes a number from 0 to 9"));
/// ```
pub struct StrategyDef<G: Game> {
    info: StrategyInfo,
    configure: Configure<G>,
    /// The options that name model files.
    files: Vec<&'static str>,
    origin: Origin,
}

impl<G: Game> StrategyDef<G> {
    /// `configure` reads the options once. Each seat of each game then gets its own clone of the
    /// result, so nothing carries over between games.
    pub fn new<S: Strategy<G> + Clone + Sync + 'static>(
        name: &'static str,
        summary: &str,
        configure: impl Fn(&Options) -> Result<S, SpecError> + Send + Sync + 'static,
    ) -> Self {
        Self::of_factory(name, summary, move |options| {
            let pattern = configure(options)?;
            Ok(move || pattern.clone())
        })
    }

    /// For a strategy that cannot be cloned, such as one that holds another. `configure` reads the
    /// options once, and returns the function that makes an instance for each seat of each game.
    pub fn of_factory<S: Strategy<G> + 'static, F: Fn() -> S + Send + Sync + 'static>(
        name: &'static str,
        summary: &str,
        configure: impl Fn(&Options) -> Result<F, SpecError> + Send + Sync + 'static,
    ) -> Self {
        let configure: Configure<G> = Box::new(move |options| {
            let factory = configure(options)?;
            let series: Series<G> = Arc::new(move |_| Box::new(factory()));
            Ok(Arc::new(move || series.clone()))
        });
        Self::of_series(name, summary, configure)
    }

    /// A strategy whose instances hand something on to each other.
    pub fn of_series(name: &'static str, summary: &str, configure: Configure<G>) -> Self {
        let info = StrategyInfo { name, summary: summary.to_owned(), ..StrategyInfo::default() };
        Self { info, files: Vec::new(), configure, origin: Origin::Added }
    }

    /// Declares an option.
    #[must_use]
    pub fn option(mut self, name: &'static str, default: &'static str, help: &'static str) -> Self {
        self.info.options.push(OptionInfo::new(name, default, help));
        self
    }

    /// Declares an option that names a model file.
    #[must_use]
    pub fn file(mut self, name: &'static str, help: &'static str) -> Self {
        self.files.push(name);
        self.option(name, "", help)
    }

    /// Makes all that follows `NAME:` the one option [`COMMAND`](crate::COMMAND).
    #[must_use]
    pub fn takes_command(mut self) -> Self {
        (self.info.takes_command, self.origin) = (true, Origin::Outside);
        self
    }

    /// Marks a strategy that must be told every hand.
    #[must_use]
    pub fn sees_all_hands(mut self) -> Self {
        self.info.sees_all_hands = true;
        self
    }
}

/// A strategy with its options settled, from which instances are made.
pub struct Recipe<G: Game> {
    make: Make<G>,
    /// Its name, with every option written out.
    pub full_name: String,
    /// Whether it must be told every hand.
    pub sees_all_hands: bool,
    /// Whose code it is.
    pub origin: Origin,
    /// The model files that it only reads.
    pub model_files: Vec<PathBuf>,
    /// Where it keeps what it carries over from game to game.
    pub learning_file: Option<PathBuf>,
}

impl<G: Game> Recipe<G> {
    /// A fresh instance for one seat of one game.
    pub fn make(&self) -> Box<dyn Strategy<G>> {
        self.series()(0)
    }

    /// A new source of instances, which may share processes.
    pub fn series(&self) -> Series<G> {
        (self.make)()
    }

    /// A series whose strategy has shown that it can start.
    pub fn started_series(&self) -> Result<Series<G>, SpecError> {
        let series = self.series();
        self.check_start(&series).map(|()| series)
    }

    /// Tries whether an instance can start.
    pub fn check_start(&self, series: &Series<G>) -> Result<(), SpecError> {
        guard(|| series(0).prepare()).map_err(|fault| {
            let cause = if let Fault::Failed(cause) = fault { cause } else { fault.to_string() };
            SpecError(format!("{} cannot play: {cause}", self.full_name))
        })
    }
}

impl<G: Game> Clone for Recipe<G> {
    fn clone(&self) -> Self {
        Self {
            make: self.make.clone(),
            full_name: self.full_name.clone(),
            model_files: self.model_files.clone(),
            learning_file: self.learning_file.clone(),
            ..*self
        }
    }
}

/// The strategies of one game. `random` and `best` are always among them.
pub struct Strategies<G: Game> {
    defs: Vec<StrategyDef<G>>,
    best: &'static str,
}

impl<G: Game> Strategies<G> {
    /// `best` is what the name `best` stands for, such as `alphabeta:depth=6`.
    pub fn new(best: &'static str) -> Self {
        let random =
            StrategyDef::new("random", "Any legal action, with equal chance", |_| Ok(Random));
        Self { defs: vec![random], best }
    }

    /// Adds a strategy, in place of any other of its name.
    pub fn add(&mut self, def: StrategyDef<G>) {
        self.defs.retain(|other| other.info.name != def.info.name);
        self.defs.push(def);
    }

    /// Adds a strategy, unless there is one of its name.
    pub fn offer(&mut self, def: StrategyDef<G>) {
        if self.defs.iter().all(|other| other.info.name != def.info.name) {
            self.defs.push(def);
        }
    }

    /// Marks those that it has now as coming with ggzbot.
    pub fn shipped(mut self) -> Self {
        let own = self.defs.iter_mut().filter(|def| def.origin == Origin::Added);
        own.for_each(|def| def.origin = Origin::Shipped);
        self
    }

    /// Reads `NAME[:key=value,...]`.
    pub fn recipe(&self, spec: &str) -> Result<Recipe<G>, SpecError> {
        self.read(spec, true)
    }

    /// A strategy that comments on games which it did not play, and so must not learn from them.
    pub fn adviser(&self, spec: &str) -> Result<Recipe<G>, SpecError> {
        self.read(spec, false)
    }

    fn read(&self, spec: &str, may_learn: bool) -> Result<Recipe<G>, SpecError> {
        let (name, options) = split_spec(spec);
        let (name, preset) =
            if name.eq_ignore_ascii_case("best") { split_spec(self.best) } else { (name, "") };
        let Some(def) = self.defs.iter().find(|def| def.info.name.eq_ignore_ascii_case(name))
        else {
            let advice = suggest(name, self.defs.iter().map(|def| def.info.name).chain(["best"]));
            let is_command = name.contains([' ', '/', '.']);
            let advice = if is_command { "a program is written `exec:COMMAND`" } else { &advice };
            return Err(SpecError(format!("{} has no strategy `{name}`; {advice}", G::NAME)));
        };
        let StrategyInfo { sees_all_hands, takes_command: is_outside, .. } = def.info;
        let mut options = match is_outside {
            true => Options::command(options),
            false => Options::read(name, &def.info.options, &format!("{preset},{options}"))?,
        };
        let mut learning_file =
            options.path(LEARN).filter(|_| def.files.contains(&LEARN)).map(PathBuf::from);
        if let Some(learned) = learning_file.take_if(|_| !may_learn) {
            options.set(LEARN, "");
            if learned.exists() {
                options.set(MODEL, &learned.to_string_lossy());
            }
        }
        let make = (def.configure)(&options)?;
        let read_only = def.files.iter().filter(|&&option| option != LEARN);
        let paths = read_only.filter_map(|option| options.path(option));
        let (origin, model_files) = (def.origin, paths.map(PathBuf::from).collect());
        let full_name = if is_outside { spec.trim().to_owned() } else { options.in_full(name) };
        Ok(Recipe { make, full_name, sees_all_hands, origin, model_files, learning_file })
    }

    /// All of them, and `best`.
    pub fn list(&self) -> Vec<StrategyInfo> {
        let summary = format!("The strongest here: {}", self.best);
        let best = StrategyInfo { name: "best", summary, ..StrategyInfo::default() };
        self.defs.iter().map(|def| def.info.clone()).chain([best]).collect()
    }
}
