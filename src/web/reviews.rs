//! The finished games, and the pages of their reviews. A game is judged when its link is opened.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use bytes::Bytes;
use ggzbot_core::records::LoggedGame;
use maud::{DOCTYPE, html};
use tokio::sync::Semaphore;

use super::limits::{MOST_FINISHED_GAMES, MOST_REVIEW_PAGES, MOST_REVIEWS, REVIEW_TIME};
use super::new_token;
use super::offer::Offer;
use crate::judging::{AnyJudge, JudgeError};
use crate::lock::lock;
use crate::replay::Remarks;
use crate::review::{self, Collection, Review};
use crate::runtime::pool::processors;

pub(super) struct Reviews {
    /// The oldest first.
    games: Mutex<VecDeque<Finished>>,
    /// The names of the games that have a page, the oldest first.
    judged: Mutex<VecDeque<String>>,
    /// Half of the processors, so that play goes on beside a review.
    threads: rayon::ThreadPool,
    running: Semaphore,
    places: Arc<Semaphore>,
}

struct Finished {
    name: String,
    judge: Arc<dyn AnyJudge>,
    game: LoggedGame,
    state: State,
}

#[derive(Clone)]
enum State {
    Unasked,
    /// With the choices that are judged, and those that there are.
    Asked(Arc<AtomicUsize>, usize),
    Done(Bytes),
    Failed,
}

impl Reviews {
    pub(super) fn new() -> Result<Self, rayon::ThreadPoolBuildError> {
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(processors().div_ceil(2)).build()?;
        let (games, judged) = Default::default();
        let places = Arc::new(Semaphore::new(MOST_REVIEWS));
        Ok(Self { games, judged, threads, running: Semaphore::new(1), places })
    }

    /// Returns the name of the game's review, which nobody can guess.
    pub(super) fn keep(&self, offer: &Offer, game: LoggedGame) -> String {
        let (mut games, name) = (lock(&self.games), new_token());
        let judge = offer.judge.clone();
        games.push_back(Finished { name: name.clone(), judge, game, state: State::Unasked });
        if games.len() > MOST_FINISHED_GAMES {
            games.pop_front();
        }
        name
    }

    pub(super) fn respond(self: &Arc<Self>, name: &str) -> Response {
        let mut games = lock(&self.games);
        let Some(finished) = games.iter_mut().find(|game| game.name == name) else {
            return notice(StatusCode::NOT_FOUND, "That game is no longer kept.", None);
        };
        if matches!(finished.state, State::Unasked) && !self.start(finished) {
            let text = format!(
                "{MOST_REVIEWS} reviews are under way, which is the limit. Reload this page later."
            );
            return notice(StatusCode::SERVICE_UNAVAILABLE, &text, None);
        }
        match &finished.state {
            State::Asked(done, all) => {
                let progress = (done.load(Ordering::Relaxed), *all);
                notice(StatusCode::ACCEPTED, "Your game is being reviewed.", Some(progress))
            }
            // The page carries a policy of its own, which cannot speak of frames.
            State::Done(page) => {
                ([(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")], Html(page.clone()))
                    .into_response()
            }
            _ => notice(StatusCode::INTERNAL_SERVER_ERROR, "That game cannot be reviewed.", None),
        }
    }

    /// False if too many reviews are under way.
    fn start(self: &Arc<Self>, finished: &mut Finished) -> bool {
        let Ok(place) = self.places.clone().try_acquire_owned() else { return false };
        let (judge, game, done) = (finished.judge.clone(), finished.game.clone(), Arc::default());
        finished.state = State::Asked(Arc::clone(&done), judge.count_choices(&game));
        let (reviews, name) = (self.clone(), finished.name.clone());
        tokio::spawn(async move {
            let (_turn, own) = (reviews.running.acquire().await, reviews.clone());
            let work = move || own.threads.install(|| page(judge, game, &done));
            let page = tokio::task::spawn_blocking(work).await.ok();
            let page = page.and_then(|page| {
                page.inspect_err(|error| tracing::warn!("a review has failed: {error}")).ok()
            });
            reviews.finish(name, page.map_or(State::Failed, |page| State::Done(page.into())));
            drop(place);
        });
        true
    }

    fn finish(&self, name: String, state: State) {
        let (mut games, mut judged) = (lock(&self.games), lock(&self.judged));
        let mut set = |name: &str, state: &State| {
            games
                .iter_mut()
                .filter(|game| game.name == name)
                .for_each(|game| game.state = state.clone());
        };
        set(&name, &state);
        judged.push_back(name);
        let surplus = judged.len().saturating_sub(MOST_REVIEW_PAGES);
        judged.drain(..surplus).for_each(|oldest| set(&oldest, &State::Unasked));
    }
}

fn page(
    judge: Arc<dyn AnyJudge>,
    game: LoggedGame,
    done: &AtomicUsize,
) -> Result<String, JudgeError> {
    let (end, stop) = (Instant::now() + REVIEW_TIME, AtomicBool::new(false));
    let step = || {
        done.fetch_add(1, Ordering::Relaxed);
        stop.fetch_or(Instant::now() > end, Ordering::Relaxed);
    };
    let collection = Collection { games: vec![game], remarks: Remarks::default() };
    let mut review = Review::of("your game".to_owned(), collection, judge, &step, &stop)?;
    if stop.into_inner() {
        review
            .errors
            .push("The time for a review ran out, so the last choices are not judged.".to_owned());
    }
    review::page(&review)
}

/// With `progress` it loads itself again.
fn notice(status: StatusCode, text: &str, progress: Option<(usize, usize)>) -> Response {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                @if progress.is_some() { meta http-equiv="refresh" content="1"; }
                title { "Review of your game" }
                link rel="icon" href="../web/page/icon.svg";
                link rel="stylesheet" href="../drawing/table.css";
                link rel="stylesheet" href="../web/page/site.css";
            }
            body { main.narrow { section.panel {
                h1 { (text) }
                @if let Some((done, all)) = progress { progress value=(done) max=(all.max(1)) {} }
            } } }
        }
    };
    (status, Html(page.into_string())).into_response()
}
