//! A game's strategies by name, and the `NAME[:key=value,...]` form that picks one.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;

use super::strategy::Random;
use super::text::{Inert, read_flag, suggest};
use super::{Game, Strategy};

/// A strategy's name or options that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", Inert(.0))]
pub struct SpecError(pub String);

type Make<G> = Arc<dyn Fn() -> Box<dyn Strategy<G>> + Send + Sync>;
type Configure<G> = Box<dyn Fn(&Options) -> Result<Make<G>, SpecError> + Send + Sync>;

/// What a list of strategies shows of one.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct StrategyInfo {
    pub name: &'static str,
    pub summary: String,
    pub options: Vec<OptionInfo>,
    pub sees_all_hands: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct OptionInfo {
    pub name: &'static str,
    pub default: &'static str,
    pub help: &'static str,
}

/// A named strategy with its options.
pub struct StrategyDef<G: Game> {
    info: StrategyInfo,
    configure: Configure<G>,
}

impl<G: Game> StrategyDef<G> {
    /// `configure` reads the options once. Each seat of each game then gets its own clone of the
    /// result, so nothing carries over between games.
    pub fn new<S: Strategy<G> + Clone + Sync + 'static>(
        name: &'static str,
        summary: &str,
        configure: impl Fn(&Options) -> Result<S, SpecError> + Send + Sync + 'static,
    ) -> Self {
        let summary = summary.to_owned();
        Self {
            info: StrategyInfo { name, summary, options: Vec::new(), sees_all_hands: false },
            configure: Box::new(move |options| {
                let pattern = configure(options)?;
                Ok(Arc::new(move || Box::new(pattern.clone())))
            }),
        }
    }

    /// Declares an option.
    #[must_use]
    pub fn option(mut self, name: &'static str, default: &'static str, help: &'static str) -> Self {
        self.info.options.push(OptionInfo { name, default, help });
        self
    }

    /// Marks a strategy that must be told every hand.
    #[must_use]
    pub fn sees_all_hands(mut self) -> Self {
        self.info.sees_all_hands = true;
        self
    }

    fn read_options(&self, text: &str) -> Result<Options, SpecError> {
        let declared = &self.info.options;
        let mut values: Vec<_> = declared.iter().map(|o| (o.name, o.default.to_owned())).collect();
        for pair in text.split(',').map(str::trim).filter(|pair| !pair.is_empty()) {
            let (key, value) = pair
                .split_once('=')
                .ok_or_else(|| SpecError(format!("write the option `{pair}` as key=value")))?;
            let key = key.trim();
            let Some((_, slot)) = values.iter_mut().find(|(name, _)| *name == key) else {
                let (name, advice) =
                    (self.info.name, suggest(key, declared.iter().map(|o| o.name)));
                return Err(SpecError(format!("`{name}` has no option `{key}`; {advice}")));
            };
            value.trim().clone_into(slot);
        }
        Ok(Options(values))
    }
}

/// The values of a strategy's declared options, with defaults filled in.
#[derive(Debug)]
pub struct Options(Vec<(&'static str, String)>);

impl Options {
    /// An option's value.
    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, SpecError> {
        let found = self.0.iter().find(|(key, _)| *key == name);
        let (_, text) = found.ok_or_else(|| SpecError(format!("`{name}` is not declared")))?;
        text.parse().map_err(|error| SpecError(format!("option `{name}={text}`: {error}")))
    }

    /// An option that is on or off.
    pub fn flag(&self, name: &str) -> Result<bool, SpecError> {
        let problem = || SpecError(format!("option `{name}` takes true or false"));
        read_flag(&self.get::<String>(name)?).ok_or_else(problem)
    }

    /// An option's value, which must lie in `range`.
    pub fn within<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<T, SpecError>
    where
        T: FromStr<Err: Display> + PartialOrd + Display,
    {
        self.get(name).ok().filter(|value| range.contains(value)).ok_or_else(|| {
            let (low, high) = (range.start(), range.end());
            SpecError(format!("option `{name}` takes a number from {low} to {high}"))
        })
    }
}

/// A strategy with its options settled, from which instances are made.
pub struct Recipe<G: Game> {
    make: Make<G>,
    pub(crate) full_name: String,
    pub(crate) sees_all_hands: bool,
}

impl<G: Game> Recipe<G> {
    /// A fresh instance for one seat of one game.
    pub fn make(&self) -> Box<dyn Strategy<G>> {
        (self.make)()
    }
}

impl<G: Game> Clone for Recipe<G> {
    fn clone(&self) -> Self {
        Self { make: self.make.clone(), full_name: self.full_name.clone(), ..*self }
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

    /// Reads `NAME[:key=value,...]`.
    pub fn recipe(&self, spec: &str) -> Result<Recipe<G>, SpecError> {
        let (name, options) = split_spec(spec);
        let (name, preset) = if name == "best" { split_spec(self.best) } else { (name, "") };
        let Some(def) = self.defs.iter().find(|def| def.info.name == name) else {
            let advice = suggest(name, self.defs.iter().map(|def| def.info.name).chain(["best"]));
            return Err(SpecError(format!("{} has no strategy `{name}`; {advice}", G::NAME)));
        };
        let options = def.read_options(&format!("{preset},{options}"))?;
        let mut full_name = name.to_owned();
        for (index, (key, value)) in options.0.iter().enumerate() {
            full_name += &format!("{}{key}={value}", if index == 0 { ':' } else { ',' });
        }
        let make = (def.configure)(&options)?;
        Ok(Recipe { make, full_name, sees_all_hands: def.info.sees_all_hands })
    }

    pub(crate) fn list(&self) -> Vec<StrategyInfo> {
        let summary = format!("The strongest here: {}", self.best);
        let best = StrategyInfo { name: "best", summary, options: vec![], sees_all_hands: false };
        self.defs.iter().map(|def| def.info.clone()).chain([best]).collect()
    }
}

fn split_spec(spec: &str) -> (&str, &str) {
    let (name, options) = spec.split_once(':').unwrap_or((spec, ""));
    (name.trim(), options)
}
