//! `run`: the daemon.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use bytesize::ByteSize;
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use super::failure::JobContext;
use super::service::{Notice, Signal, Signals};
use super::{Failure, output, reporter, runtime, serve, service};
use crate::catalog::Catalog;
use crate::daemon::config::{Address, Bot, Config, SHIPPED};
use crate::daemon::{
    self, Command, RecordFolder, Roster, Settings, StateFile, StatusBoard, status,
};
use crate::external::check_program;
use crate::results::{LastWeek, Store, Writer};
use crate::runtime::pool::Pool;
use crate::server::TcpServer;

pub(super) const DEFAULT_CONFIG: &str = "bots.toml";

const EXAMPLES: &str = "Examples:
  ggzbot run --games 1
  ggzbot run --config bots.toml --record captures --status 127.0.0.1:9688";

/// Seat the configured bots at a server's tables, and keep playing
///
/// The first SIGINT or SIGTERM lets running games finish, and the second leaves at once. SIGHUP
/// reads the configuration again.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    config: ConfigArgument,
    /// Let each bot leave after this many games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Write a capture of each bot's traffic into this folder
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Stop recording when the folder's captures reach this size
    #[arg(long, value_name = "SIZE", default_value = "1GiB", requires = "record")]
    record_limit: ByteSize,
    /// Serve a live page, /healthz and /metrics here; port 0 takes a free one
    #[arg(long, value_name = "ADDR", value_parser = serve::resolve)]
    status: Option<SocketAddr>,
    /// Where to keep the bots' seats over a restart [default: bots.state.json beside bots.toml]
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// The SQLite file for the games' results [default: bots.results.sqlite beside bots.toml]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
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
    /// `None` is the shipped configuration.
    fn path(&self) -> Option<&Path> {
        let default = Path::new(DEFAULT_CONFIG);
        self.config.as_deref().or(default.symlink_metadata().is_ok().then_some(default))
    }

    pub(super) fn load(&self, catalog: &Catalog) -> Result<Config, Failure> {
        load(self.path(), catalog).map_err(Failure::Call)
    }
}

pub(super) fn results_beside(config: &Path) -> PathBuf {
    config.with_extension("results.sqlite")
}

fn load(path: Option<&Path>, catalog: &Catalog) -> anyhow::Result<Config> {
    let Some(path) = path else {
        tracing::info!("there is no ./bots.toml, so the shipped configuration is used");
        return Ok(Config::parse(SHIPPED, Path::new(DEFAULT_CONFIG), catalog)?);
    };
    let config = Config::load(path, catalog)?;
    for bot in &config.bots {
        check_program(&bot.strategy).with_context(|| bot.name.clone())?;
    }
    Ok(config)
}

/// Finds a configuration's server. The embedded one is started once, on a free port of loopback.
pub(super) struct ServerResolver<'a> {
    catalog: &'a Catalog,
    pool: Pool,
    embedded: Option<Address>,
}

impl<'a> ServerResolver<'a> {
    pub(super) fn new(catalog: &'a Catalog, pool: Pool) -> Self {
        Self { catalog, pool, embedded: None }
    }

    pub(super) fn roster(&mut self, config: Config) -> anyhow::Result<Roster> {
        let waits_in_vain = |bot: &&Bot| config.server.is_none() && config.is_uninvited(bot);
        for bot in config.bots.iter().filter(waits_in_vain) {
            tracing::warn!("{}: no bot here keeps a seat for it, so it will wait", bot.name);
        }
        let Config { server, bots, shutdown_time, room_tables, .. } = config;
        let address = server.or(self.embedded.clone()).map_or_else(|| self.start_embedded(), Ok)?;
        Ok(Roster { address, bots, shutdown_time, room_tables })
    }

    fn start_embedded(&mut self) -> anyhow::Result<Address> {
        let server =
            TcpServer::bind((Ipv4Addr::LOCALHOST, 0).into(), self.catalog, self.pool.clone())?;
        tracing::info!("the embedded server listens on {}", server.address);
        let address = self.embedded.insert(server.address.into()).clone();
        tokio::spawn(server.run());
        Ok(address)
    }
}

impl Arguments {
    fn record_folder(&self) -> Result<Option<Arc<RecordFolder>>, Failure> {
        let open = |folder: &PathBuf| {
            let record_folder = RecordFolder::open(folder.clone(), self.record_limit.as_u64());
            record_folder.with_context(|| format!("cannot record in {}", folder.display()))
        };
        self.record.as_ref().map(open).transpose().map_err(Failure::Call)
    }

    /// The embedded server's tables end with this process.
    fn state_file(&self, config: &Config) -> Result<Option<StateFile>, Failure> {
        let beside = self.config.path().filter(|_| config.server.is_some());
        let path = self.state.clone().or(beside.map(|path| path.with_extension("state.json")));
        let in_use =
            |error| Failure::Job(anyhow!("{error}; stop it, or give this one another --state"));
        path.map_or(Ok(None), StateFile::open).map_err(in_use)
    }

    /// A file that was not asked for does not keep the bots from playing.
    fn results_store(&self) -> Result<Option<Store>, Failure> {
        if let Some(path) = &self.results {
            return Store::open_or_create(path).map(Some).map_err(Failure::call);
        }
        let store = self.config.path().map(|path| Store::open_or_create(&results_beside(path)));
        Ok(store.transpose().unwrap_or_else(|error| {
            tracing::error!("{error}; no result is kept unless --results names another file");
            None
        }))
    }
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let (config, record_folder) = (arguments.config.load(catalog)?, arguments.record_folder()?);
    let (state_file, games) = (arguments.state_file(&config)?, arguments.games);
    let last_week = LastWeek::default();
    let start_writer = |store| Writer::start(store, arguments.status.map(|_| last_week.clone()));
    let (writer, results) = arguments.results_store()?.map(start_writer).unzip();
    let ((lines, report), mut is_stopping) = (reporter::start(arguments.json), false);
    output::spool_log();
    service::allow_many_connections();
    let failures = runtime::block_on(async {
        let (signals, pool) = (Signals::listen()?, Pool::new());
        let usual = Settings::new(pool.clone(), report);
        let settings = Settings { games, record_folder, state_file, results, ..usual };
        let board = settings.board.clone();
        if let Some(address) = arguments.status {
            let listener = TcpListener::bind(address).await;
            let listener = listener.with_context(|| format!("cannot listen on {address}"));
            let listener = listener.map_err(Failure::Job)?;
            tracing::info!("the status is at http://{}/", listener.local_addr().unwrap_or(address));
            let sources = status::Sources { board: board.clone(), pool: pool.clone(), last_week };
            tokio::spawn(status::serve(listener, sources));
        }
        let mut resolver = ServerResolver::new(catalog, pool);
        let roster = resolver.roster(config).map_err(Failure::Job)?;
        let (sender, commands) = mpsc::channel(4);
        let daemon = tokio::spawn(daemon::run(settings, roster, commands));
        // A file that has gone must not bring the shipped bots in.
        let path = arguments.config.path();
        let reload = || resolver.roster(load(path, catalog)?);
        tokio::select! {
            failures = daemon => failures.map_err(Failure::job),
            failure = forward_signals(signals, reload, &sender, &board, &mut is_stopping) => Err(failure),
        }
    });
    runtime::die_at_next_signal()?;
    let failures = failures?;
    let stored = writer.map_or(Ok(()), Writer::finish);
    let written = lines.drain(is_stopping.then_some(output::DRAIN_TIMEOUT));
    written.or_fail("cannot write the results")?;
    stored.map_err(Failure::job)?;
    match failures {
        0 => Ok(()),
        _ => Err(Failure::Job(anyhow!("{failures} of the bots failed"))),
    }
}

/// Passes signals on to the daemon, and keeps systemd informed.
async fn forward_signals(
    mut signals: Signals,
    mut reload: impl FnMut() -> anyhow::Result<Roster>,
    daemon: &mpsc::Sender<Command>,
    board: &StatusBoard,
    is_stopping: &mut bool,
) -> Failure {
    service::notify(&Notice::Ready);
    loop {
        let command = match tokio::time::timeout(service::heartbeat(), signals.next()).await {
            Ok(Signal::Stop) if *is_stopping => match runtime::die_at_next_signal() {
                Ok(()) => Some(Command::Stop),
                Err(failure) => return failure,
            },
            Ok(Signal::Stop) => {
                *is_stopping = true;
                service::notify(&Notice::Stopping);
                tracing::info!(
                    "stopping once the running games are over; signal again to leave now"
                );
                Some(Command::Stop)
            }
            Ok(Signal::Reload) if !*is_stopping => {
                service::notify(&Notice::Reloading);
                let roster = reload().inspect_err(|error| {
                    tracing::error!("the old configuration stays in force: {error:#}");
                    // The error quotes the file, which is not for everyone who sees the page.
                    board.note_error("ggzbot", "the configuration was not reloaded; see the log");
                });
                service::notify(&Notice::Ready);
                let roster = roster.inspect(|_| tracing::info!("the configuration is reloaded"));
                roster.ok().map(Command::Reload)
            }
            _ => None,
        };
        if let Some(command) = command {
            let _ = daemon.send(command).await;
        }
        // This thread is not one of the runtime's, so it lets one of those prove that it is alive.
        let _ = tokio::spawn(async {}).await;
        service::notify(&Notice::Alive(&board.health().1));
    }
}
