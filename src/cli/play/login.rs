//! Where a person logs in, and as whom.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use ggzbot_formats::text::Escaped;
use ggzbot_ggz::control::check_name;

use crate::daemon::config::{Account, Address};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Logging in")]
pub(super) struct Arguments {
    /// Your name there [default: your user name]
    #[arg(long, requires = "server")]
    name: Option<String>,
    /// Ask for your password [default: log in as a guest]
    #[arg(long, requires = "server", conflicts_with = "password_env")]
    ask_password: bool,
    /// The environment variable that holds your password
    #[arg(long, value_name = "NAME", requires = "server")]
    password_env: Option<String>,
    /// Make an account, so that nobody else can use your name
    #[arg(long, requires = "server")]
    register: bool,
    /// A certificate authority to trust beside the system's, for a server at tls://
    #[arg(long, value_name = "FILE", requires = "server")]
    ca_file: Option<PathBuf>,
    /// Send the password to another machine without TLS
    #[arg(long, requires = "server")]
    allow_cleartext_password: bool,
}

impl Arguments {
    pub(super) fn address(&self, mut server: Address) -> anyhow::Result<Address> {
        let added = self.ca_file.as_ref().map_or(Ok(()), |path| server.add_ca_file(path));
        added.map(|()| server).map_err(|problem| anyhow!("--ca-file: {problem}"))
    }

    fn has_password(&self) -> bool {
        self.password_env.is_some() || self.ask_password || self.register
    }

    /// One who only looks in needs no name of their own, which may be in use.
    pub(super) fn name(&self, only_looks: bool) -> anyhow::Result<String> {
        let made_up = format!("guest-{:05}", rand::random_range(0..100_000));
        let made_up = (only_looks && !self.has_password()).then_some(made_up);
        let name = self.name.clone().or(made_up).or(std::env::var("USER").ok());
        let name = name.context("give your name with --name")?;
        check_name(&name).with_context(|| format!("--name {}", Escaped(&name)))?;
        Ok(name)
    }

    /// `None` is a guest.
    pub(super) fn account(&self, server: &Address) -> anyhow::Result<Option<Account>> {
        if !self.has_password() {
            return Ok(None);
        }
        ensure!(
            !server.is_exposed() || self.allow_cleartext_password,
            "your password would go to {server} in the clear; use a server at tls://, or add \
             --allow-cleartext-password"
        );
        let secret = match &self.password_env {
            Some(variable) => std::env::var(variable)
                .with_context(|| format!("--password-env {}", Escaped(variable)))?,
            None => self.ask()?,
        };
        Account::new(&secret, self.register).map(Some).map_err(|problem| anyhow!(problem))
    }

    fn ask(&self) -> anyhow::Result<String> {
        let advice = "there is no terminal to ask for your password; give --password-env";
        ensure!(io::stdin().is_terminal(), advice);
        let ask = |prompt| rpassword::prompt_password(prompt).context(advice);
        let secret = ask("Password: ")?;
        ensure!(!self.register || ask("The same again: ")? == secret, "the two passwords differ");
        Ok(secret)
    }
}

/// The daemon's advice names keys of its configuration, for which `play` has options.
pub(super) fn with_options(advice: &str) -> String {
    let options = [
        ("`register = true`", "--register"),
        ("`password_env` or `password_file`", "--ask-password or --password-env"),
        ("`ca_file`", "--ca-file"),
        ("`server` in the configuration", "--server"),
        ("`host`", "--host"),
    ];
    let advice = Escaped(advice).to_string();
    options.iter().fold(advice, |text, (key, option)| text.replace(key, option))
}
