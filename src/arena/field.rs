//! Who plays in a tournament: `NAME=STRATEGY`, and a sweep of options.

use std::collections::BTreeMap;

use ggzbot_core::split_spec;
use serde_json::Value;

use crate::external::is_command;
use crate::match_file::MOST_STRATEGIES;

const LONGEST_NAME: usize = 100;
/// The opponent of a CSV row that counts all games.
const RESERVED_NAME: &str = "all";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub name: Option<String>,
    pub strategy: String,
}

impl Entry {
    /// A strategy's own `=` comes after its `:`.
    fn read(text: &str) -> Result<Self, String> {
        let Some((name, strategy)) = text.split_once('=').filter(|(name, _)| !name.contains(':'))
        else {
            return Ok(Self { name: None, strategy: text.to_owned() });
        };
        match name.trim() {
            RESERVED_NAME => {
                Err(format!("reports keep the name `{RESERVED_NAME}` for the whole field"))
            }
            name if (1..=LONGEST_NAME).contains(&name.chars().count()) => {
                Ok(Self { name: Some(name.to_owned()), strategy: strategy.trim().to_owned() })
            }
            _ => Err(format!("`{text:.40}`: a name before `=` has 1 to {LONGEST_NAME} characters")),
        }
    }

    /// The value takes the place of `{KEY}`, or else is an option.
    fn with(&self, key: &str, value: &Value) -> Result<Self, String> {
        let (value, place) =
            (value.as_str().map_or(value.to_string(), str::to_owned), format!("{{{key}}}"));
        let with_option = |text: &str| {
            let (name, options) = split_spec(text);
            let is_other = |option: &&str| {
                option.split_once('=').is_none_or(|(own, _)| !own.trim().eq_ignore_ascii_case(key))
            };
            let others = options.split_terminator(',').filter(is_other);
            format!(
                "{name}:{}{key}={value}",
                others.flat_map(|other| [other, ","]).collect::<String>()
            )
        };
        let strategy = match &self.strategy {
            strategy if strategy.contains(&place) => strategy.replace(&place, &value),
            strategy if is_command(strategy) => {
                return Err(format!("a sweep of a command needs {place} where the value goes"));
            }
            strategy => with_option(strategy),
        };
        Ok(Self { name: self.name.as_deref().map(with_option), strategy })
    }
}

/// The players, and how many of them come from the first. It stands for every combination of the
/// sweep's values.
pub(super) fn entries(
    players: &[String],
    sweep: &BTreeMap<String, Vec<Value>>,
) -> Result<(Vec<Entry>, usize), String> {
    let mut first: Vec<_> =
        players.iter().map(|text| Entry::read(text)).collect::<Result<_, _>>()?;
    let others = first.split_off(first.len().min(1));
    for (key, values) in sweep {
        if !(1..=MOST_STRATEGIES).contains(&(first.len().max(1) * values.len())) {
            return Err(format!(
                "the sweep of `{key}` must come to between 1 and {MOST_STRATEGIES} players"
            ));
        }
        let varied =
            first.iter().flat_map(|entry| values.iter().map(|value| entry.with(key, value)));
        first = varied.collect::<Result<_, _>>()?;
    }
    let (count, all) = (first.len(), [first, others].concat());
    let is_taken = |name: &&String| {
        all.iter().filter(|entry| entry.name.as_ref().unwrap_or(&entry.strategy) == *name).count()
            > 1
    };
    match all.iter().filter_map(|entry| entry.name.as_ref()).find(is_taken) {
        Some(name) => Err(format!("two players have the name `{name}`")),
        None => Ok((all, count)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(players: &[&str], sweep: Value) -> Result<Vec<String>, String> {
        let players: Vec<_> = players.iter().map(ToString::to_string).collect();
        let (entries, _) = entries(&players, &serde_json::from_value(sweep).unwrap())?;
        Ok(entries
            .into_iter()
            .map(|own| own.name.unwrap_or_default() + "|" + &own.strategy)
            .collect())
    }

    #[test]
    fn a_name_stands_before_the_strategy() {
        let players = ["net:nil=false", "my bot = exec:env A=b bot", "x=net:nil=false"];
        let expected = ["|net:nil=false", "my bot|exec:env A=b bot", "x|net:nil=false"];
        assert_eq!(shown(&players, json!({})).unwrap(), expected);
        for players in
            [["a=net", "a=static"], ["net=static", "net"], ["=net", "net"], ["all=net", "net"]]
        {
            assert!(shown(&players, json!({})).is_err(), "{players:?}");
        }
    }

    #[test]
    fn a_sweep_gives_every_combination_for_the_first_player() {
        let grid = shown(
            &["x=net:nil=true", "static"],
            json!({ "duck": [true, "false"], "nil": [false] }),
        );
        let expected = [
            "x:duck=true,nil=false|net:duck=true,nil=false",
            "x:duck=false,nil=false|net:duck=false,nil=false",
            "|static",
        ];
        assert_eq!(grid.unwrap(), expected);
        assert_eq!(
            shown(&["exec:bot {n}"], json!({ "n": [1, 2] })).unwrap(),
            ["|exec:bot 1", "|exec:bot 2"]
        );
        for sweep in [json!({ "m": [1] }), json!({ "n": [] }), json!({ "n": vec![1; 33] })] {
            assert!(shown(&["exec:bot {n}"], sweep).is_err());
        }
    }
}
