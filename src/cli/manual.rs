//! `man`: one man page, made from the help of every command.

use std::io;

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::{Failure, output};

const EXAMPLES: &str = "Examples:
  ggzbot man | man -l -
  ggzbot man > ggzbot.1";

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {}

pub(super) fn run() -> Result<(), Failure> {
    output::print_line(page().map_err(Failure::job)?.trim_end())
}

fn page() -> io::Result<String> {
    let mut program = super::Arguments::command().disable_help_subcommand(true);
    program.build();
    let (man, mut page) = (Man::new(program.clone()).manual("User Commands"), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    synopsis(&program).to_writer(&mut page)?;
    man.render_options_section(&mut page)?;
    Roff::new().control("SH", ["USAGE"]).to_writer(&mut page)?;
    after_help(&program).to_writer(&mut page)?;
    let mut page = String::from_utf8_lossy(&page).into_owned();
    for command in program.get_subcommands() {
        page += &chapter(command)?;
    }
    Ok(page)
}

/// A command's own page, with its sections made subsections.
fn chapter(command: &Command) -> io::Result<String> {
    let is_shared = |argument: &clap::Arg| argument.is_global_set() || argument.get_id() == "help";
    let own = command
        .clone()
        .mut_args(|argument| if is_shared(&argument) { argument.hide(true) } else { argument });
    let (man, mut sections) = (Man::new(own), Vec::new());
    synopsis(command).to_writer(&mut sections)?;
    man.render_description_section(&mut sections)?;
    man.render_options_section(&mut sections)?;
    let title = format!("GGZBOT {}", command.get_name().to_uppercase());
    let sections = String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ");
    Ok(Roff::new().control("SH", [title.as_str()]).render()
        + &sections
        + &after_help(command).render())
}

/// That of the help. The generator's own would show every option as if it took no value.
fn synopsis(command: &Command) -> Roff {
    let (usage, mut roff) = (command.clone().render_usage().to_string(), Roff::new());
    roff.control("SH", ["SYNOPSIS"]).text([roman(usage.trim_start_matches("Usage: "))]);
    roff
}

/// Line by line as it stands, since the examples must not run together.
fn after_help(command: &Command) -> Roff {
    let mut roff = Roff::new();
    roff.control("PP", []).control("nf", []);
    for line in command.get_after_help().unwrap_or_default().to_string().lines() {
        roff.text([roman(line)]);
    }
    roff.control("fi", []);
    roff
}
