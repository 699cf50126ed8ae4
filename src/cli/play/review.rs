//! The review of a person's last game.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use ggzbot_formats::text::Escaped;

use super::save_file::Contents;
use crate::catalog::Catalog;
use crate::cli::review::page_file;
use crate::cli::saving::Force;
use crate::replay::Selection;
use crate::review::{self, Review};
use crate::terminal::ReviewJob;

/// Reads the games at once, and leaves the long work to the job. `player` is the person's name in
/// them.
pub(super) fn job(catalog: &Catalog, contents: Contents<'_>, player: &str) -> ReviewJob {
    let prepared = prepare(catalog, contents, player.to_owned());
    Box::new(move || {
        prepared
            .and_then(|work| work())
            .unwrap_or_else(|error| vec![format!("There is no review: {error:#}.")])
    })
}

fn prepare(
    catalog: &Catalog,
    contents: Contents<'_>,
    player: String,
) -> anyhow::Result<impl FnOnce() -> anyhow::Result<Vec<String>> + use<>> {
    let mut collection = review::collect(Cursor::new(contents()?), catalog, Selection::default())?;
    collection.games.drain(..collection.games.len().saturating_sub(1));
    let name = collection.game();
    let judge =
        catalog.review_game(name.context("no game has been played")?)?.judge("best", 1.0)?;
    // The others go by their strategies' names, with every option written out.
    for name in collection.games.iter_mut().flat_map(|game| &mut game.names) {
        name.truncate(name.find(':').filter(|_| *name != player).unwrap_or(name.len()));
    }
    Ok(move || {
        let game = judge.terms().game;
        let review =
            Review::of("your game".into(), collection, judge, &|| {}, &AtomicBool::new(false))?;
        let mut names =
            (1_u64..).map(|number| PathBuf::from(format!("{game}-review-{number}.html")));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let last = match page_file(&path, Force::NotOffered)
            .write(review::page(&review)?.as_bytes())
        {
            Ok(()) => {
                format!("Open {} in a browser to step through the game.", Escaped(path.display()))
            }
            Err(error) => format!("There is no page: {error:#}."),
        };
        Ok([review::brief(&review, &player), vec![last]].concat())
    })
}
