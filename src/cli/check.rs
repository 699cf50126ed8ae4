//! `check`: what a configuration would do.

use anyhow::anyhow;
use ggzbot_formats::text::{Escaped, join};
use ggzbot_ggz::control::Occupant;

use super::run::{ConfigArgument, ServerResolver};
use super::{Failure, check_bot, output, runtime};
use crate::catalog::Catalog;
use crate::daemon::config::{Bot, Config, JoinPolicy, Plan};
use crate::daemon::event::{Event, EventKind};
use crate::daemon::{self, Settings};
use crate::external::exec::check_greeting;
use crate::runtime::pool::Pool;

const EXAMPLES: &str = "Examples:
  ggzbot check --config bots.toml --connect
  ggzbot check --bot 'python3 bot.py'";

/// Say what is wrong with a configuration or a bot, or what a configuration would do
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    config: ConfigArgument,
    /// Also start each `exec:` program, and let each bot log in and enter its room
    #[arg(long)]
    connect: bool,
    /// Let this program play a few games by the bot protocol, in place of reading a configuration
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["config", "connect"])]
    bot: Option<String>,
    /// The one game in which to try the bot [default: all that it plays]
    #[arg(long, requires = "bot")]
    game: Option<String>,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    if let Some(command) = &arguments.bot {
        return check_bot::run(command, arguments.game.as_deref(), catalog);
    }
    let config = arguments.config.load(catalog)?;
    let server = config.server.as_ref().map_or("the embedded one".to_owned(), ToString::to_string);
    output::print_line(format_args!("The configuration is sound. Server: {server}"))?;
    for bot in &config.bots {
        output::print_line(Escaped(describe(bot, &config)))?;
    }
    if !arguments.connect {
        return Ok(());
    }
    for Bot { name, strategy, game, .. } in &config.bots {
        check_greeting(strategy, game).map_err(|error| Failure::Job(anyhow!("{name}: {error}")))?;
    }
    let failures = runtime::block_on(async {
        let pool = Pool::new();
        let roster =
            ServerResolver::new(catalog, pool.clone()).roster(config).map_err(Failure::Job)?;
        let report = Box::new(|event: Event| match &event.kind {
            EventKind::Connected { .. } => _ = output::print_line(event),
            EventKind::Failed { reason } => {
                output::print_error(Escaped(format!("{}: {reason}", event.bot)))
            }
            _ => {}
        });
        Ok(daemon::try_logins(Settings::new(pool, report), roster).await)
    })?;
    if failures == 0 { Ok(()) } else { Err(Failure::Job(anyhow!("not every bot can log in"))) }
}

fn describe(bot: &Bot, config: &Config) -> String {
    let login = match &bot.account {
        None => "as a guest",
        Some(account) if account.register => "with a password, registering if need be",
        Some(_) => "with a password",
    };
    let plan = match &bot.plan {
        Plan::Host(seats) => {
            let seats = seats.iter().map(|seat| match seat {
                Occupant::Bot(name) if name.is_empty() => "the server's AI",
                Occupant::Reserved(name) | Occupant::Bot(name) => name,
                _ => "anyone",
            });
            let rules = join(bot.rules.iter().map(|(key, value)| format!("{key} = {value}")), ", ");
            let rules = if rules.is_empty() { rules } else { format!(" ({rules})") };
            let second = bot.further_name(2);
            let further = match bot.tables {
                1 => String::new(),
                most => format!("; as people come it opens up to {most}, as {second} and so on"),
            };
            format!("hosts a table for {}{rules}{further}", join(seats, ", "))
        }
        Plan::Join(JoinPolicy::Reserved) => match config.host_of(bot) {
            Some(host) => format!("takes the seat that {} keeps for it", host.name),
            None => "waits until someone keeps a seat for it, which no bot here does".to_owned(),
        },
        Plan::Join(JoinPolicy::Waiting) => "joins a table that waits for players".to_owned(),
        Plan::Join(JoinPolicy::Any) => "joins any table with a free seat".to_owned(),
        Plan::Watch => "watches".to_owned(),
    };
    format!("  {} logs in {login}, plays {} with {}, and {plan}", bot.name, bot.game, bot.strategy)
}
