//! `run`: the daemon.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use super::reporter::Reporter;
use super::{Failure, runtime};
use crate::catalog::Catalog;
use crate::daemon::config::{Address, Config, SHIPPED};

use crate::daemon::{self, Settings};
use crate::server::Server;
use crate::think::Pool;

/// Seat the configured bots at a server's tables, and keep playing
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    config: ConfigArgument,
    /// Let each bot leave after this many games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Write a capture of each bot's traffic into this folder
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Print a line of JSON for each event
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(super) struct ConfigArgument {
    /// The configuration [default: ./bots.toml, else the shipped one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ConfigArgument {
    pub(super) fn load(&self, catalog: &Catalog) -> Result<Config, Failure> {
        let default = Path::new("bots.toml");
        match &self.config {
            Some(path) => Config::load(path, catalog),
            None if default.symlink_metadata().is_ok() => Config::load(default, catalog),
            None => {
                tracing::info!("there is no ./bots.toml, so the shipped configuration is used");
                Config::parse(SHIPPED, default, catalog)
            }
        }
        .map_err(Failure::call)
    }
}

/// The configured server's address. The embedded one is started on a free port of loopback.
pub(super) fn reach(config: &Config, catalog: &Catalog, pool: &Pool) -> Result<Address, Failure> {
    if let Some(address) = &config.server {
        return Ok(address.clone());
    }
    let server = Server::bind((Ipv4Addr::LOCALHOST, 0).into(), catalog, pool.clone());
    let server = server.map_err(Failure::job)?;
    let address = server.address;
    tracing::info!("the embedded server listens on {address}");
    tokio::spawn(server.run());
    Ok(address.into())
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let config = arguments.config.load(catalog)?;
    if let Some(folder) = &arguments.record {
        let made = std::fs::create_dir_all(folder);
        made.with_context(|| format!("cannot record in {}", folder.display()))
            .map_err(Failure::Call)?;
    }
    for bot in config.bots.iter().filter(|bot| config.server.is_none() && config.is_uninvited(bot))
    {
        tracing::warn!("{}: no bot here keeps a seat for it, so it will wait", bot.name);
    }
    let ((reporter, report), bots) = (Reporter::start(arguments.json), config.bots.len());
    let failures = runtime::block_on(async {
        let (pool, stop) = (Pool::new(), runtime::interrupt()?);
        let settings = Settings {
            address: reach(&config, catalog, &pool)?,
            bots: config.bots,
            games: arguments.games,
            record: arguments.record.clone(),
            pool,
            report,
        };
        Ok(daemon::run(settings, stop).await)
    })?;
    reporter.finish()?;
    match failures {
        0 => Ok(()),
        _ => Err(Failure::Job(anyhow!("{failures} of {bots} bots failed"))),
    }
}
