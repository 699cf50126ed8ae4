//! The `NAME[:key=value,...]` form, which picks a strategy or a trainer.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use ggzbot_formats::text::{Escaped, join, read_flag, suggest};
use serde::Serialize;

/// A strategy's name or options that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", Escaped(.0))]
pub struct SpecError(pub String);

/// An option of a strategy or a trainer.
#[derive(Clone, Debug, Serialize)]
pub struct OptionInfo {
    /// Its key.
    pub name: &'static str,
    /// Its value if none is given.
    pub default: &'static str,
    /// One line for the list of options.
    pub help: &'static str,
}

impl OptionInfo {
    /// Declares an option.
    pub const fn new(name: &'static str, default: &'static str, help: &'static str) -> Self {
        Self { name, default, help }
    }
}

/// The option that names a model to play with.
pub const MODEL: &str = "model";
/// The option that names the file in which a strategy keeps what it learns.
pub const LEARN: &str = "learn";
/// The option that holds all that follows the name of a strategy in another program.
pub const COMMAND: &str = "command";

/// The name, and the text of its options.
pub fn split_spec(spec: &str) -> (&str, &str) {
    let (name, options) = spec.split_once(':').unwrap_or((spec, ""));
    (name.trim(), options)
}

/// The values of a strategy's declared options, with defaults filled in.
#[derive(Debug)]
pub struct Options {
    values: Vec<(&'static str, String)>,
    declared: Vec<OptionInfo>,
}

impl Options {
    /// Reads `key=value,...`. Errors name the `owner`.
    pub fn read(owner: &str, declared: &[OptionInfo], text: &str) -> Result<Self, SpecError> {
        let mut values: Vec<_> = declared.iter().map(|o| (o.name, o.default.to_owned())).collect();
        for pair in text.split(',').map(str::trim).filter(|pair| !pair.is_empty()) {
            let (key, value) = pair
                .split_once('=')
                .ok_or_else(|| SpecError(format!("write the option `{pair}` as key=value")))?;
            let key = key.trim();
            let slot = values.iter_mut().find(|(name, _)| name.eq_ignore_ascii_case(key));
            let Some((_, slot)) = slot else {
                let advice = suggest(key, declared.iter().map(|o| o.name));
                return Err(SpecError(format!("`{owner}` has no option `{key}`; {advice}")));
            };
            value.trim().clone_into(slot);
        }
        Ok(Self { values, declared: declared.to_vec() })
    }

    pub(crate) fn command(text: &str) -> Self {
        Self { values: vec![(COMMAND, text.trim().to_owned())], declared: Vec::new() }
    }

    /// The form that gives every option which has a value.
    pub fn in_full(&self, owner: &str) -> String {
        let given = self.values.iter().filter(|(_, value)| !value.is_empty());
        let pairs = join(given.map(|(key, value)| format!("{key}={value}")), ",");
        if pairs.is_empty() { owner.to_owned() } else { format!("{owner}:{pairs}") }
    }

    pub(crate) fn set(&mut self, name: &str, value: &str) {
        for (_, slot) in self.values.iter_mut().filter(|(key, _)| *key == name) {
            value.clone_into(slot);
        }
    }

    fn text(&self, name: &str) -> Result<&str, SpecError> {
        let found = self.values.iter().find(|(key, _)| *key == name);
        Ok(&found.ok_or_else(|| SpecError(format!("`{name}` is not declared")))?.1)
    }

    /// An option's value.
    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, SpecError> {
        let text = self.text(name)?;
        text.parse().map_err(|error| SpecError(format!("option `{name}={text}`: {error}")))
    }

    /// An option that is on or off.
    pub fn flag(&self, name: &str) -> Result<bool, SpecError> {
        let problem = || SpecError(format!("option `{name}` takes true or false"));
        read_flag(self.text(name)?).ok_or_else(problem)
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

    /// What `read` makes of an option, unless it is empty.
    pub fn optional<T>(
        &self,
        name: &str,
        read: impl FnOnce(&str) -> Result<T, SpecError>,
    ) -> Result<Option<T>, SpecError> {
        (!self.text(name)?.is_empty()).then(|| read(name)).transpose()
    }

    /// The meaning of an option that takes one of some words.
    pub fn word<T: Copy>(&self, name: &str, words: &[(&str, T)]) -> Result<T, SpecError> {
        let text = self.text(name)?;
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let words = join(words.iter().map(|(word, _)| word), ", ");
            SpecError(format!("option `{name}` takes one of {words}"))
        })
    }

    /// Warns of a change to an option that has no effect, since `switch` is not on.
    pub fn only_with(&self, name: &str, switch: &str, is_on: bool) {
        let is_changed = |option: &OptionInfo| {
            option.name == name
                && !self.text(name).is_ok_and(|set| set.eq_ignore_ascii_case(option.default))
        };
        if !is_on && self.declared.iter().any(is_changed) {
            tracing::warn!("option `{name}` has no effect without {switch}");
        }
    }

    /// The file that an option names, if it names one.
    pub fn path(&self, name: &str) -> Option<&Path> {
        self.text(name).ok().filter(|text| !text.is_empty()).map(Path::new)
    }
}
