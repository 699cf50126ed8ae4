//! The sessions by their tokens, and the names that they hold.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use ggzbot_ggz::control::{LONGEST_NAME, check_name};
use tokio::sync::{mpsc, watch};

use super::browser::Browser;
use super::limits::MOST_PEOPLE;
use super::new_token;
use super::refusal::Refusal;
use crate::lock::lock;

/// Starts the names of our bots and of the lobby's own clients.
const OUR_PREFIX: &str = "ggzbot-";

#[derive(Default)]
pub(super) struct Registry {
    entries: Mutex<Entries>,
    /// The names of the players whose browsers are away.
    pub offline: watch::Sender<BTreeSet<String>>,
}

#[derive(Default)]
struct Entries {
    by_token: HashMap<String, mpsc::Sender<Browser>>,
    /// In lower case. A GGZ server knows a player by the name alone, so two never share one.
    names: BTreeSet<String>,
}

/// A session's token and name, which are its own until this is dropped.
pub(super) struct Registration {
    registry: Arc<Registry>,
    pub token: String,
    pub name: String,
    /// The pages that have shown the token.
    pub arrivals: mpsc::Receiver<Browser>,
}

impl Registry {
    /// A name that is in use gets a number.
    pub(super) fn register(self: &Arc<Self>, wanted: &str) -> Result<Registration, Refusal> {
        let wanted = wanted.trim();
        check_name(wanted).map_err(|_| Refusal::BadName)?;
        let mut entries = lock(&self.entries);
        if wanted.to_ascii_lowercase().starts_with(OUR_PREFIX) {
            return Err(Refusal::NameTaken);
        } else if entries.by_token.len() >= MOST_PEOPLE {
            return Err(Refusal::TooManyPeople);
        }
        let numbered = |number: usize| {
            let suffix = if number == 1 { String::new() } else { number.to_string() };
            format!("{wanted:.0$}{suffix}", LONGEST_NAME - suffix.len())
        };
        let mut names = (1..=2 * MOST_PEOPLE).map(numbered);
        let name = names.find(|name| entries.names.insert(name.to_ascii_lowercase()));
        let (name, token) = (name.ok_or(Refusal::NameTaken)?, new_token());
        let (sender, arrivals) = mpsc::channel(1);
        entries.by_token.insert(token.clone(), sender);
        Ok(Registration { registry: self.clone(), token, name, arrivals })
    }

    /// Hands a page to the session of a token, or gives it back.
    pub(super) async fn resume(&self, token: &str, browser: Browser) -> Option<Browser> {
        let session = lock(&self.entries).by_token.get(token).cloned();
        match session {
            Some(session) => session.send(browser).await.err().map(|refused| refused.0),
            None => Some(browser),
        }
    }
}

impl Registration {
    pub(super) fn set_offline(&self, is_offline: bool) {
        self.registry.offline.send_if_modified(|names| match is_offline {
            true => names.insert(self.name.clone()),
            false => names.remove(&self.name),
        });
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.set_offline(false);
        let mut entries = lock(&self.registry.entries);
        entries.by_token.remove(&self.token);
        entries.names.remove(&self.name.to_ascii_lowercase());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_people_share_a_name_and_their_number_has_a_limit() {
        let (registry, name) = (Arc::<Registry>::default(), "Sixteen-letters!");
        let mut people: Vec<_> =
            (0..MOST_PEOPLE).map(|_| registry.register(name).unwrap()).collect();
        let names: BTreeSet<_> = people.iter().map(|person| person.name.clone()).collect();
        assert!(names.len() == MOST_PEOPLE && names.iter().all(|name| check_name(name).is_ok()));
        assert_eq!(registry.register("ada").err(), Some(Refusal::TooManyPeople));
        people.swap_remove(0);
        assert_eq!(registry.register("GGZbot-best").err(), Some(Refusal::NameTaken));
        assert_eq!(registry.register("a b").err(), Some(Refusal::BadName));
        assert_eq!(registry.register(" sixteen-letters! ").unwrap().name, "sixteen-letters!");
    }
}
