//! `web`: tables in a browser.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use ggzbot_core::Seed;
use tokio::net::TcpListener;

use super::serve::resolve;
use super::{Failure, output, runtime, service};
use crate::catalog::Catalog;
use crate::daemon::config::Address;
use crate::web::{self, PublicOrigin, Site};

const EXAMPLES: &str = "Examples:
  ggzbot web
  ggzbot web --server 127.0.0.1:5688
  ggzbot web --origin https://cards.example.org";

/// Serve a page on which people play with bots and with each other
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Where to listen; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8688", value_parser = resolve)]
    listen: SocketAddr,
    /// Seat people on this GGZ server, HOST, HOST:PORT or tls://HOST:PORT [default: an embedded
    /// one]
    #[arg(long, value_name = "ADDR")]
    server: Option<Address>,
    /// A certificate authority to trust beside the system's, for a server at tls://
    #[arg(long, value_name = "FILE", requires = "server")]
    ca_file: Option<PathBuf>,
    /// An address under which browsers reach the page, beside localhost and IP addresses
    #[arg(long, value_name = "URL")]
    origin: Vec<PublicOrigin>,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let Arguments { listen, ca_file, origin, .. } = arguments;
    let mut server = arguments.server.clone();
    if let Some((server, path)) = server.as_mut().zip(ca_file.as_ref()) {
        server
            .add_ca_file(path)
            .map_err(|problem| Failure::Call(anyhow!("--ca-file: {problem}")))?;
    }
    output::spool_log();
    service::allow_many_connections();
    runtime::block_on(async {
        let stop = runtime::interrupt()?;
        let bound = TcpListener::bind(listen).await.and_then(|own| Ok((own.local_addr()?, own)));
        let (address, listener) =
            bound.with_context(|| format!("cannot listen on {listen}")).map_err(Failure::Job)?;
        let site =
            Site::open(catalog, server, origin.clone(), Seed::fresh()).map_err(Failure::job)?;
        if !address.ip().is_loopback() {
            tracing::warn!(
                "without HTTPS in front, cards and seats can be read and taken on their way"
            );
        }
        output::print_line(format_args!("Open http://{address}/ in a browser."))?;
        web::serve(site, listener, stop).await;
        Ok(())
    })
}
