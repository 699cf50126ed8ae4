//! `/metrics`. They are read off the status board at each request, so a bot that is removed leaves
//! none.

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use crate::daemon::status_board::{Activity, Counts, Entry, StatusBoard};
use crate::runtime::pool::Pool;

pub(super) const KIND: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels = Vec<(&'static str, String)>;
type Count = fn(Counts) -> u64;

const COUNTERS: [(&str, &str, Count); 5] = [
    ("refused", "Actions that the server rejected", |counts| counts.refused),
    ("fallbacks", "Decisions that the strategy failed to give", |counts| counts.fallbacks),
    ("disagreements", "Times that the server and our rules differed", |all| all.disagreements),
    ("retries", "Errors after which a bot tried again", |counts| counts.retries),
    ("returns", "Times that a bot got back into a seat that it had lost", |counts| counts.returns),
];

fn labels(entry: &Entry) -> Labels {
    vec![("bot", entry.bot.name.clone()), ("game", entry.bot.game.to_owned())]
}

fn gauge(value: usize) -> Gauge {
    let gauge = Gauge::default();
    gauge.set(value as i64);
    gauge
}

pub(super) fn render(board: &StatusBoard, pool: &Pool) -> String {
    let bots: Vec<Entry> = board.lock().bots.values().cloned().collect();
    let mut registry = Registry::with_prefix("ggzbot");
    let (states, online) = (Family::<Labels, Gauge>::default(), Family::<Labels, Gauge>::default());
    let games = Family::<Labels, Counter>::default();
    for activity in Activity::ALL {
        let count = bots.iter().filter(|entry| entry.activity == activity).count();
        states.get_or_create(&vec![("state", activity.name().to_owned())]).set(count as i64);
    }
    for entry @ Entry { counts, activity, .. } in &bots {
        online.get_or_create(&labels(entry)).set(activity.is_online().into());
        let Counts { wins, losses, draws, abandoned, .. } = *counts;
        let results = [("win", wins), ("loss", losses), ("draw", draws), ("abandoned", abandoned)];
        for (result, count) in results {
            let labels = [labels(entry), vec![("result", result.to_owned())]].concat();
            games.get_or_create(&labels).inc_by(count);
        }
    }
    registry.register("bots", "Bots by what they are doing", states);
    registry.register("online", "Whether a bot is in its room", online);
    registry.register("games", "Games that have ended", games);
    for (name, help, count) in COUNTERS {
        let family = Family::<Labels, Counter>::default();
        bots.iter()
            .for_each(|entry| _ = family.get_or_create(&labels(entry)).inc_by(count(entry.counts)));
        registry.register(name, help, family);
    }
    let tasks = tokio::runtime::Handle::current().metrics().num_alive_tasks();
    let waiting = gauge(pool.waiting() as usize);
    registry.register("decision_seconds", "From a request to its answer", board.decisions.clone());
    registry.register("decisions_waiting", "Decisions that wait for a processor", waiting);
    registry.register("tasks", "Tasks of the async runtime", gauge(tasks));
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = encode(&mut text, &registry);
    text
}
