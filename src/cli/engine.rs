//! `engine`: a strategy on standard input and output, for other programs.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::anyhow;
use ggzbot_core::{Seed, split_spec};
use ggzbot_formats::text::{Escaped, suggest};
use ggzbot_formats::text_file::Lines;
use ggzbot_othello::{Othello, with_depth};

use super::failure::JobContext;
use super::matches::move_time;
use super::{Failure, output};
use crate::bot_session::{BotSession, SessionError};
use crate::catalog::Catalog;
use crate::external::engine::{Gtp, LineProtocol, NBoard, PositionStrategy};

/// How many lines are read ahead while a strategy thinks.
const READ_AHEAD: usize = 16;

const EXAMPLES: &str = "Examples:
  ggzbot match skat best 'exec:ggzbot engine bot rules'
  ggzbot engine nboard
  ggzbot engine gtp search:level=4
  ggzbot match othello best 'gtp:ggzbot engine gtp mc'";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    /// The bot protocol, for every game
    Bot,
    /// The Go Text Protocol, for Othello
    Gtp,
    /// NBoard's protocol, for Othello
    Nboard,
}

/// Play for another program, on standard input and output
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// What the other program speaks
    #[arg(ignore_case = true)]
    protocol: Protocol,
    /// `ggzbot strategies GAME` lists them
    #[arg(default_value = "best")]
    strategy: String,
    /// Decides every random choice in GTP and NBoard [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The deadline for a move, such as 100ms
    #[arg(long, value_name = "TIME", value_parser = move_time)]
    move_time: Option<Duration>,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let othello = || -> Result<_, Failure> {
        let strategies = catalog.strategies::<Othello>()?;
        let recipe = strategies.adviser(&arguments.strategy)?;
        let seed = arguments.seed.map_or_else(Seed::fresh, Seed::new);
        let series = recipe.started_series()?;
        Ok((strategies, recipe, PositionStrategy::new(series, seed, arguments.move_time)))
    };
    match arguments.protocol {
        Protocol::Bot => offer_bot(arguments, catalog),
        Protocol::Gtp => serve_lines(Gtp::new(othello()?.2)),
        Protocol::Nboard => {
            let (strategies, recipe, strategy) = othello()?;
            let limiter = |depth| {
                let spec = with_depth(&arguments.strategy, &recipe.full_name, depth)?;
                strategies.adviser(&spec).map(|recipe| recipe.series()).map_err(|error| error.0)
            };
            serve_lines(NBoard::new(strategy, Box::new(limiter)))
        }
    }
}

fn offer_bot(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    if arguments.seed.is_some() {
        return Err(Failure::call(anyhow!("`--seed` is not for a bot, which is sent its seeds")));
    }
    // The game is not known before `hello`, and a person at the keyboard would never send that.
    let (name, _) = split_spec(&arguments.strategy);
    let names = || catalog.games().flat_map(|game| game.strategies()).map(|info| info.name);
    if !names().any(|known| known.eq_ignore_ascii_case(name)) {
        let advice = suggest(name, names().collect::<BTreeSet<_>>());
        return Err(Failure::call(anyhow!("no game has a strategy `{}`; {advice}", Escaped(name))));
    }
    let mut lines = Lines::new(std::io::stdin());
    let mut session = BotSession::new(catalog, &arguments.strategy, arguments.move_time);
    while let Some(line) = lines.next_line().or_fail("cannot read a message")? {
        let answer = session.respond(&line.text).map_err(|error| match error {
            SessionError::Catalog(error) => error.into(),
            _ => Failure::job(anyhow!("line {}: {error}", lines.number())),
        })?;
        if !answer.map_or(Ok(true), output::try_print_line)? {
            break;
        }
    }
    Ok(())
}

/// Ends with the input, with a command to quit, or when nobody reads the answers any more.
fn serve_lines<D: LineProtocol>(mut protocol: D) -> Result<(), Failure> {
    let interruptions = Arc::new(AtomicUsize::new(0));
    let interrupts = D::interrupts as fn(&str) -> bool;
    let ((sender, commands), waiting) = (mpsc::sync_channel(READ_AHEAD), interruptions.clone());
    let listen = move || {
        let mut lines = Lines::new(std::io::stdin());
        std::iter::from_fn(|| lines.next_line().transpose()).try_for_each(|line| {
            let is_urgent = line.as_ref().is_ok_and(|line| interrupts(&line.text));
            waiting.fetch_add(is_urgent.into(), Ordering::Relaxed);
            sender.send(line)
        })
    };
    std::thread::Builder::new().spawn(listen).or_fail("cannot start a thread")?;
    for line in commands {
        let line = line.or_fail("cannot read a command")?.text;
        interruptions.fetch_sub(interrupts(&line).into(), Ordering::Relaxed);
        let mut is_read = Ok(true);
        let is_interrupted = || interruptions.load(Ordering::Relaxed) > 0;
        let goes_on = protocol
            .answer(&line, &is_interrupted, &mut |text| is_read = output::try_print_line(text));
        if !(is_read? && goes_on) {
            break;
        }
    }
    Ok(())
}
