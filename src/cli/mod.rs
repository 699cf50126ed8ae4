//! The command line. It alone joins the parts.

mod analyse;
mod check;
mod check_bot;
mod checkpoint;
mod completions;
mod engine;
mod export;
mod failure;
mod init;
mod install;
mod manual;
mod matches;
mod module;
mod output;
mod play;
mod progress;
mod replay;
mod report;
mod reporter;
mod results;
mod review;
mod run;
mod runtime;
mod saving;
mod selfplay;
mod serve;
mod service;
mod solve;
mod spool;
mod strategies;
mod train;
mod web;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use failure::Failure;
use ggzbot_ai::model;

use crate::catalog::Catalog;
use crate::external;

/// Seats strong bots at the tables of GGZ game servers
#[derive(Parser)]
#[command(name = "ggzbot", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How logs are written to standard error
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text")]
    log_format: output::LogFormat,
}

const AFTER_HELP: &str =
    "Exit status: 0 success, 1 a job that failed, 2 a wrong call or configuration.
GGZBOT_LOG sets the log level: error, warn, info (the default) or debug.
NO_COLOR turns colour off.

Examples:
  ggzbot run --games 1
  ggzbot init ggz.example.org
  ggzbot match spades net static
  ggzbot play skat
  ggzbot web";

#[derive(Subcommand)]
enum Command {
    Init(init::Arguments),
    Run(run::Arguments),
    Check(check::Arguments),
    Results(results::Arguments),
    Serve(serve::Arguments),
    Module(module::Arguments),
    Replay(replay::Arguments),
    Review(review::Arguments),
    Analyse(analyse::Arguments),
    Match(matches::Arguments),
    Report(report::Arguments),
    Export(export::Arguments),
    Selfplay(selfplay::Arguments),
    Solve(solve::Arguments),
    Train(train::Arguments),
    Play(play::Arguments),
    Web(web::Arguments),
    Engine(engine::Arguments),
    Strategies(strategies::Arguments),
    Completions(completions::Arguments),
    Man(manual::Arguments),
}

/// Runs the `ggzbot` command line with the games and strategies of `catalog`.
pub fn main(catalog: &Catalog) -> ExitCode {
    let Arguments { command, log_format } = Arguments::parse();
    output::start_logging(log_format);
    let status = carry_out(command, catalog);
    output::end_logging();
    status
}

fn carry_out(command: Command, catalog: &Catalog) -> ExitCode {
    let done = match command {
        Command::Init(arguments) => init::run(&arguments, catalog),
        Command::Run(arguments) => run::run(&arguments, catalog),
        Command::Check(arguments) => check::run(&arguments, catalog),
        Command::Results(arguments) => results::run(&arguments, catalog),
        Command::Serve(arguments) => serve::run(&arguments, catalog),
        Command::Module(arguments) => module::run(&arguments, catalog),
        Command::Replay(arguments) => replay::run(&arguments, catalog),
        Command::Review(arguments) => review::run(&arguments, catalog),
        Command::Analyse(arguments) => analyse::run(&arguments, catalog),
        Command::Match(arguments) => matches::run(&arguments, catalog),
        Command::Report(arguments) => report::run(&arguments),
        Command::Export(arguments) => export::run(&arguments, catalog),
        Command::Selfplay(arguments) => selfplay::run(&arguments, catalog),
        Command::Solve(arguments) => solve::run(&arguments, catalog),
        Command::Train(arguments) => train::run(&arguments, catalog),
        Command::Play(arguments) => play::run(&arguments, catalog),
        Command::Web(arguments) => web::run(&arguments, catalog),
        Command::Engine(arguments) => engine::run(&arguments, catalog),
        Command::Strategies(arguments) => strategies::run(&arguments, catalog),
        Command::Completions(arguments) => completions::run(&arguments, catalog),
        Command::Man(_) => manual::run(),
    };
    external::await_shutdowns();
    let saved = model::save_learning_files().map_err(|error| {
        output::print_error(format_args!("{error}; what was learned since the last save is lost"));
        Failure::Shown(1)
    });
    let (status, error) = match done.and(saved) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Shown(status)) => return status.into(),
        Err(Failure::Job(error)) => (1, error),
        Err(Failure::Call(error)) => (2, error),
    };
    output::print_error(format_args!("{error:#}"));
    ExitCode::from(status)
}

#[cfg(test)]
mod tests;
