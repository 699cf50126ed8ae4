//! When a host gets a further table, and when that table goes again.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant;

use super::config::Bot;
use super::status_board::{Demand, key};

/// How long a further table that nobody needs stays open.
const SPARE_TIME: Duration = Duration::from_secs(30);
/// How long a name is not tried again after the server has refused it.
const AFTER_FAILURE: Duration = Duration::from_secs(600);

/// What a name of a further table is used for.
pub(super) enum Login {
    Unused,
    Running(Demand),
    /// Another bot has it, or the last host of that name is still leaving.
    Taken,
}

pub(super) enum Step {
    Open(Box<Bot>),
    Close(String),
}

/// All by name in lower case.
#[derive(Default)]
pub(super) struct FurtherTables {
    spare_since: BTreeMap<String, Instant>,
    failures: BTreeMap<String, Instant>,
}

impl FurtherTables {
    pub(super) fn note_failure(&mut self, name: &str) {
        self.failures.insert(key(name), Instant::now());
    }

    fn has_just_failed(&self, name: &str) -> bool {
        self.failures.get(name).is_some_and(|time| time.elapsed() < AFTER_FAILURE)
    }

    /// `first` is the demand at the host's own table.
    pub(super) fn steps(
        &mut self,
        host: &Bot,
        first: Demand,
        login: impl Fn(&str) -> Login,
    ) -> Vec<Step> {
        let (mut steps, mut unused) = (Vec::new(), None);
        let mut is_needed = first.has_waiting_person && first.is_full;
        for number in 2..=host.tables {
            let name = key(&host.further_name(number));
            match login(&name) {
                Login::Running(demand) if demand.is_in_use || is_needed => {
                    is_needed &= demand.is_full;
                    self.spare_since.remove(&name);
                }
                Login::Running(_) => {
                    let since = *self.spare_since.entry(name.clone()).or_insert_with(Instant::now);
                    if since.elapsed() >= SPARE_TIME {
                        self.spare_since.remove(&name);
                        steps.push(Step::Close(name));
                    }
                }
                Login::Unused if !self.has_just_failed(&name) => unused = unused.or(Some(number)),
                Login::Unused | Login::Taken => {}
            }
        }
        let opened = unused.filter(|_| is_needed).map(|number| host.for_further_table(number));
        steps.extend(opened.map(|bot| Step::Open(Box::new(bot))));
        steps
    }
}
