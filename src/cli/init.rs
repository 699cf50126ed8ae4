//! `init`: a first configuration.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use ggzbot_formats::text::{Escaped, join};
use ggzbot_formats::text_file::is_dash;

use super::run::DEFAULT_CONFIG;
use super::saving::OutputFile;
use super::{Failure, output};
use crate::catalog::{Catalog, GgzGame};
use crate::daemon::config::Address;

const EXAMPLES: &str = "Examples:
  ggzbot init
  ggzbot init ggz.example.org
  ggzbot init 127.0.0.1:5688 --game skat,doppelkopf --out club.toml";

const OPTIONAL_KEYS: &str = r#"# password_env = "GGZ_PASSWORD" # the variable with its password; without one it is a guest
# register = true # makes the account if the server has none of this name
# move_time = "10s" # the strategy's deadline for a move
# pace = "700ms" # the least time that a move takes
# tables = 4 # with an "open" seat: how many tables it opens at most, as people come
# chat = false # keeps it from greeting and answering
"#;

/// Write a commented bots.toml for a server
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// HOST, HOST:PORT or tls://HOST:PORT [default: the embedded server]
    #[arg(value_name = "SERVER")]
    address: Option<String>,
    /// The same, as an option
    #[arg(long, value_name = "ADDR", conflicts_with = "address", hide = true)]
    server: Option<String>,
    /// The games to seat a bot for [default: those that come with the server]
    #[arg(long = "game", value_name = "GAME", value_delimiter = ',')]
    games: Vec<String>,
    /// Where the file goes; - is standard output
    #[arg(long, value_name = "FILE", default_value = DEFAULT_CONFIG)]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    let named = arguments.address.as_deref().or(arguments.server.as_deref());
    let named = named.filter(|address| !address.trim().eq_ignore_ascii_case("embedded"));
    let parse = |text: &str| text.parse().map_err(|error| anyhow!("`{}`: {error}", Escaped(text)));
    let server: Option<Address> = named.map(parse).transpose().map_err(Failure::Call)?;
    let chosen = arguments.games.iter().map(|name| {
        catalog.ggz_game(name.trim()).and_then(|game| game.wire().map(|_| game.name()))
    });
    let chosen: Vec<_> = chosen.collect::<Result<_, _>>().map_err(Failure::call)?;
    let text = configuration(server.as_ref(), &chosen, catalog);
    let out = &arguments.out;
    if is_dash(out) {
        return output::print_line(text.trim_end());
    }
    let name = Escaped(out.display());
    let file = OutputFile::new(out, arguments.force);
    file.check().and_then(|()| file.write(text.as_bytes())).map_err(Failure::Job)?;
    let config =
        if out == Path::new(DEFAULT_CONFIG) { String::new() } else { format!(" --config {name}") };
    output::print_line(format_args!(
        "Wrote {name}. Read it, then:
  ggzbot check --connect{config}
  ggzbot run{config}"
    ))
}

/// Has a bot for every game. Those that are not wanted are commented out.
fn configuration(server: Option<&Address>, chosen: &[&str], catalog: &Catalog) -> String {
    let address = server.map_or("embedded".to_owned(), ToString::to_string);
    let mut text = format!(
        r#"# `ggzbot check` says what this file does, and `ggzbot run` does it.

version = 1
server = "{address}" # HOST, HOST:PORT, tls://HOST:PORT, or "embedded" for ggzbot's own

# Each bot opens a table. A seat is a player's name, "bot" for the server's own AI, or "open" for
# anyone. Play begins when every seat is taken. In place of `host`, join = "waiting" lets a bot sit
# down at other people's tables. `ggzbot strategies` lists the strategies, and the rules that a
# host can set, as in rules = {{ target_score = 250 }}.
"#
    );
    let mut optional_keys = OPTIONAL_KEYS;
    for (game, wire) in catalog.ggz_games() {
        let is_there = server.is_none() || wire.listing().is_stock;
        text += "\n";
        if !is_there {
            text += "# A ggzd has this game once its operator has run `ggzbot module --install`.\n";
        }
        let bot = bot(game, server.is_some());
        if chosen.contains(&game.name()) || (chosen.is_empty() && is_there) {
            text += &(bot + std::mem::take(&mut optional_keys));
        } else {
            text.extend(bot.lines().map(|line| format!("# {line}\n")));
        }
    }
    text
}

fn bot(game: &dyn GgzGame, awaits_person: bool) -> String {
    let name = format!("{}-bot", game.name());
    let seat = |index| match index {
        0 => format!("\"{name}\""),
        1 if awaits_person => "\"open\"".to_owned(),
        _ => "\"bot\"".to_owned(),
    };
    let (seats, game) = (join((0..game.seats()).map(seat), ", "), game.name());
    format!(
        "[[bot]]\nname = \"{name}\"\ngame = \"{game}\"\nstrategy = \"best\"\nhost = [{seats}]\n"
    )
}
