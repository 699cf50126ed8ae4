//! Sharing numbered tasks among threads, so that the result does not depend on their number.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use ggzbot_core::clock::is_past;

/// The results of the tasks from 0 on, up to `count` or as far as the time has allowed. The first
/// worker runs on this thread.
pub(super) fn share<W: Send, T: Send>(
    workers: &mut [W],
    count: usize,
    deadline: Option<Instant>,
    task: impl Fn(&mut W, usize) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let work = |worker: &mut W| {
        let mut results = Vec::new();
        while !is_past(deadline) {
            let number = next.fetch_add(1, Ordering::Relaxed);
            if number >= count {
                break;
            }
            results.push((number, task(worker, number)));
        }
        results
    };
    let Some((first, others)) = workers.split_first_mut() else { return Vec::new() };
    let mut results = thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |worker| thread::Builder::new().spawn_scoped(scope, || work(worker)).ok();
        let helpers: Vec<_> = others.iter_mut().take(count / 2).filter_map(spawn).collect();
        let mut results = work(first);
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(number, _)| number);
    results.into_iter().map(|(_, result)| result).collect()
}
