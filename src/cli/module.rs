//! `module`: one table of a ggzd.

use std::path::PathBuf;

use super::{Failure, install};
use crate::catalog::Catalog;

const EXAMPLES: &str = "Examples:
  ggzbot module --install /etc/ggzd
  ggzbot module skat --install /etc/ggzd --strategy rules --force";

/// Host a table under ggzd, or add our games to a ggzd
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The game to host. With --install, the only one to add [default: skat, tichu, doppelkopf]
    #[arg(required_unless_present = "install")]
    game: Option<String>,
    /// What plays the bot seats that have no name [default: best]
    #[arg(long, value_name = "S", requires = "game")]
    strategy: Option<String>,
    /// Write the .dsc and .room files into ggzd's configuration directory
    #[arg(long, value_name = "DIR")]
    install: Option<PathBuf>,
    /// Where ggzd is to find ggzbot [default: this program]
    #[arg(long, value_name = "PATH", requires = "install")]
    program: Option<PathBuf>,
    /// Replace files that differ
    #[arg(long, requires = "install")]
    force: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let (game, strategy) = (arguments.game.as_deref(), arguments.strategy.as_deref());
    match &arguments.install {
        Some(folder) => {
            let (program, force) = (arguments.program.as_deref(), arguments.force);
            install::run(&install::Installation { folder, game, strategy, program, force }, catalog)
        }
        None => host(game.unwrap_or_default(), strategy.unwrap_or("best"), catalog),
    }
}

#[cfg(unix)]
fn host(game: &str, strategy: &str, catalog: &Catalog) -> Result<(), Failure> {
    use ggzbot_core::Seed;

    use super::runtime;
    use crate::server::module;

    let link = module::take_link();
    let game = catalog.ggz_game(game)?;
    let listing = game.wire()?.listing();
    let host_factory = game.host_factory(strategy)?;
    let advice = "ggzd starts this command for each table; `module --install DIR` sets that up";
    let link = link.ok_or_else(|| Failure::Call(anyhow::anyhow!(advice)))?;
    runtime::block_on_this_thread(async {
        let stop = runtime::interrupt()?;
        tokio::select! {
            ended = module::run(link, host_factory(listing, Seed::fresh())) => ended.map_err(Failure::job),
            () = stop => Ok(()),
        }
    })
}

#[cfg(not(unix))]
fn host(_: &str, _: &str, _: &Catalog) -> Result<(), Failure> {
    Err(Failure::Call(anyhow::anyhow!("ggzd and its modules run on Unix only")))
}
