//! `serve`: the embedded server alone.

use std::net::{SocketAddr, ToSocketAddrs};

use super::{Failure, output, runtime, service};
use crate::catalog::Catalog;
use crate::runtime::pool::Pool;
use crate::server::TcpServer;

const EXAMPLES: &str = "Examples:
  ggzbot serve
  ggzbot serve --listen 127.0.0.1:0";

/// Run the embedded GGZ server alone
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Where to listen; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:5688", value_parser = resolve)]
    listen: SocketAddr,
}

pub(super) fn resolve(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "expected an address and a port, such as 127.0.0.1:5688".to_owned())
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    output::spool_log();
    service::allow_many_connections();
    runtime::block_on(async {
        let stop = runtime::interrupt()?;
        let server =
            TcpServer::bind(arguments.listen, catalog, Pool::new()).map_err(Failure::job)?;
        if !server.address.ip().is_loopback() {
            tracing::warn!(
                "GGZ has no encryption, so passwords and cards can be read on their way"
            );
        }
        output::print_line(format_args!("listening on {}", server.address))?;
        tokio::select! {
            () = server.run() => {}
            () = stop => {}
        }
        Ok(())
    })
}
