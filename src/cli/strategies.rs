//! `strategies`: the strategies and rules of each game.

use ggzbot_core::OptionInfo;
use ggzbot_core::rules::RuleMap;
use serde_json::json;

use super::{Failure, output};
use crate::catalog::{Catalog, GameInfo};

const EXAMPLES: &str = "Examples:
  ggzbot strategies skat
  ggzbot strategies --json";

/// List the strategies and models with their options and defaults
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// One game [default: all]
    game: Option<String>,
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let games = match &arguments.game {
        Some(name) => vec![catalog.game(name)?],
        None => catalog.games().collect(),
    };
    for game in games {
        let rules =
            catalog.match_game(game.name()).and_then(|game| game.lineup(&[], &RuleMap::new()));
        let rules = rules.map_err(Failure::job)?.rules;
        if arguments.json {
            let (name, strategies, models) =
                (game.name(), game.strategies(), &game.tools().trainers);
            let all =
                json!({ "game": name, "strategies": strategies, "rules": rules, "models": models });
            output::print_line(all)?;
        } else {
            output::print_line(describe(game, &rules))?;
        }
    }
    Ok(())
}

fn option_row(option: &OptionInfo) -> (String, String) {
    (format!("  {}={}", option.name, option.default), option.help.to_owned())
}

fn describe(game: &dyn GameInfo, rules: &RuleMap) -> String {
    let mut rows = Vec::new();
    for strategy in game.strategies() {
        let mark = if strategy.sees_all_hands { " (sees all hands)" } else { "" };
        let command = if strategy.takes_command { ":COMMAND" } else { "" };
        rows.push((format!("{}{command}", strategy.name), format!("{}{mark}", strategy.summary)));
        rows.extend(strategy.options.iter().map(option_row));
    }
    for trainer in &game.tools().trainers {
        rows.push((format!("train {}", trainer.name), trainer.summary.to_owned()));
        rows.extend(trainer.options.iter().map(option_row));
    }
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let mut text = format!("{}\n", game.name());
    text.extend(rows.iter().map(|(name, help)| format!("  {name:<width$}  {help}\n")));
    let rules: Vec<_> =
        rules.iter().map(|(key, value)| format!("{key}={value}").replace('"', "")).collect();
    for (line, rules) in rules.chunks(4).enumerate() {
        text +=
            &format!("  {:<width$}  {}\n", if line == 0 { "--rules" } else { "" }, rules.join(" "));
    }
    text
}
