//! `completions`: a script that completes commands in a shell.

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;

use super::{Failure, output};
use crate::catalog::{Catalog, GameInfo};

const EXAMPLES: &str = "Examples:
  ggzbot completions bash > ggzbot.bash
  ggzbot completions fish | source
  ggzbot completions zsh > _ggzbot";

/// Print a script that completes commands in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Result<(), Failure> {
    // Only the catalog knows the games. In `replay`, a game is a number.
    let name_games = |argument: Arg| match argument.get_value_names() {
        Some([name]) if name == "GAME" => {
            argument.value_parser(PossibleValuesParser::new(catalog.games().map(GameInfo::name)))
        }
        _ => argument,
    };
    let mut command =
        super::Arguments::command().mut_subcommands(|command| command.mut_args(name_games));
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(arguments.shell, &mut command, name, &mut script);
    output::print_line(String::from_utf8_lossy(&script).trim_end())
}
