//! `check --bot`: what is wrong with a bot.

use ggzbot_formats::text::{Escaped, join};

use super::{Failure, output};
use crate::catalog::Catalog;
use crate::external::exec::{Coverage, Grade, Trouble};

/// How much of a line that the bot was sent is shown.
const LONGEST_LINE: usize = 4000;

pub(super) fn run(command: &str, only: Option<&str>, catalog: &Catalog) -> Result<(), Failure> {
    let command = command.trim().strip_prefix("exec:").unwrap_or(command).trim();
    let only = only.map(|name| catalog.bot_game(name)).transpose().map_err(Failure::call)?;
    let mut has_played = false;
    for game in catalog.bot_games().filter(|game| only.is_none_or(|it| it.name() == game.name())) {
        let name = game.name();
        match game.examine(command).map_err(Failure::call)? {
            Grade::Passed(Coverage { games, decisions, thinking, situations }) => {
                let each = thinking.as_secs_f64() * 1e3 / f64::from(decisions.max(1));
                tracing::debug!("{name}: it chose while {}", join(&situations, "; "));
                let covered = match situations.len() {
                    0 => String::new(),
                    count => format!(", in {count} stages and roles"),
                };
                output::say(format_args!(
                    "{name}: sound in {games} games and {decisions} decisions{covered}, \
                     {each:.2} ms each"
                ))?;
                has_played = true;
            }
            Grade::Excused => {
                output::say(format_args!("{name}: skipped, since the bot does not play it"))?
            }
            Grade::Failed { game, seat, situations, trouble } => {
                let offence = Escaped(&trouble.offence);
                output::say(format_args!(
                    "{name}: in game {game}, seat {seat}, the bot {offence}"
                ))?;
                if !situations.is_empty() {
                    output::say(format_args!("  That was while {}.", join(situations, ", ")))?;
                }
                show(&trouble)?;
                if only.is_none() && trouble.may_be_of_another_game() {
                    output::say(format_args!(
                        "  If it is not meant to play {name}, its answer to `hello` lists its \
                         `games`; or check one with --game."
                    ))?;
                }
                return Err(Failure::Shown(1));
            }
            Grade::Void(error) => return Err(Failure::job(error)),
        }
    }
    let none = || Failure::Job(anyhow::anyhow!("the bot plays no game that was tried"));
    has_played.then_some(()).ok_or_else(none)
}

fn show(trouble: &Trouble) -> Result<(), Failure> {
    let sent: Vec<_> = trouble.sent.lines().collect();
    let said: Vec<_> = trouble.last_words.0.iter().map(String::as_str).collect();
    for (title, lines) in [("It was last sent:", sent), ("Its standard error ends:", said)] {
        if !lines.is_empty() {
            output::say(format_args!("  {title}"))?;
        }
        for line in lines {
            output::say(Escaped(format_args!("    {line:.LONGEST_LINE$}")))?;
        }
    }
    trouble.offence.advice().map_or(Ok(()), |advice| output::say(format_args!("  {advice}")))
}
