//! `check --bot`: what is wrong with a bot.

use ggzbot_formats::text::{Escaped, join};

use super::Failure;
use super::output::print_line;
use crate::catalog::{BotGame, Catalog};
use crate::external::exec::{BotFailure, CheckResult, Coverage};

/// How much of a line that the bot was sent is shown.
const LONGEST_LINE: usize = 4000;

pub(super) fn run(command: &str, only: Option<&str>, catalog: &Catalog) -> Result<(), Failure> {
    let command = command.trim().strip_prefix("exec:").unwrap_or(command).trim();
    let only = only.map(|name| catalog.bot_game(name)).transpose()?;
    let mut has_played = false;
    let is_wanted = |game: &&dyn BotGame| only.is_none_or(|only| only.name() == game.name());
    for game in catalog.bot_games().filter(is_wanted) {
        let name = game.name();
        match game.check_bot(command)? {
            CheckResult::Passed(Coverage { games, decisions, thinking, situations }) => {
                let each = thinking.as_secs_f64() * 1e3 / f64::from(decisions.max(1));
                tracing::debug!("{name}: it chose while {}", join(&situations, "; "));
                let covered = match situations.len() {
                    0 => String::new(),
                    count => format!(", in {count} stages and roles"),
                };
                print_line(format_args!(
                    "{name}: sound in {games} games and {decisions} decisions{covered}, \
                     {each:.2} ms each"
                ))?;
                has_played = true;
            }
            CheckResult::Skipped => {
                print_line(format_args!("{name}: skipped, since the bot does not play it"))?
            }
            CheckResult::Failed { game, seat, situations, failure } => {
                let violation = Escaped(&failure.violation);
                print_line(format_args!(
                    "{name}: in game {game}, seat {seat}, the bot {violation}"
                ))?;
                if !situations.is_empty() {
                    print_line(format_args!("  That was while {}.", join(situations, ", ")))?;
                }
                show(&failure)?;
                if only.is_none() && failure.may_be_of_another_game() {
                    print_line(format_args!(
                        "  If it is not meant to play {name}, its answer to `hello` lists its \
                         `games`; or check one with --game."
                    ))?;
                }
                return Err(Failure::Shown(1));
            }
            CheckResult::RefereeFailed(error) => return Err(Failure::job(error)),
        }
    }
    let none = || Failure::Job(anyhow::anyhow!("the bot plays no game that was tried"));
    has_played.then_some(()).ok_or_else(none)
}

fn show(failure: &BotFailure) -> Result<(), Failure> {
    let sent: Vec<_> = failure.sent.lines().collect();
    let said: Vec<_> = failure.stderr_tail.0.iter().map(String::as_str).collect();
    for (title, lines) in [("It was last sent:", sent), ("Its standard error ends:", said)] {
        if !lines.is_empty() {
            print_line(format_args!("  {title}"))?;
        }
        for line in lines {
            print_line(Escaped(format_args!("    {line:.LONGEST_LINE$}")))?;
        }
    }
    failure.violation.advice().map_or(Ok(()), |advice| print_line(format_args!("  {advice}")))
}
