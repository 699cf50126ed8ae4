//! Keeps our secrets out of another program's environment.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::process::Command;
use std::sync::Mutex;

use crate::lock::lock;

/// What systemd gives a service so that it can read its credentials and speak for itself.
const SERVICE_VARIABLES: [&str; 2] = ["CREDENTIALS_DIRECTORY", "NOTIFY_SOCKET"];

static PASSWORDS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// No program that is started from now on inherits a variable with this value.
pub(crate) fn register_secret(password: &str) {
    lock(&PASSWORDS).insert(password.to_owned());
}

pub(super) fn remove_secrets(command: &mut Command) {
    for (name, _) in std::env::vars_os().filter(|(name, value)| is_secret(name, value)) {
        command.env_remove(name);
    }
}

/// The name counts too, since a match reads no configuration and so knows no password.
fn is_secret(name: &OsStr, value: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_uppercase();
    let passwords = lock(&PASSWORDS);
    name.contains("PASSW")
        || SERVICE_VARIABLES.contains(&name.as_str())
        || value.to_str().is_some_and(|value| passwords.contains(value))
}
