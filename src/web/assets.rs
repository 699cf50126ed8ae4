//! The files of the page. Their paths are those under `src/`, so that imports hold in both places.

use crate::drawing;

macro_rules! page_files {
    ($($name:literal),*) => {
        [$((concat!("/web/page/", $name), include_str!(concat!("page/", $name)))),*]
    };
}

const SHARED: [(&str, &str); 3] = [
    ("/", include_str!("page/index.html")),
    ("/drawing/table.js", drawing::SCRIPT),
    ("/drawing/table.css", drawing::STYLE),
];
const PAGE: &[(&str, &str)] = &page_files![
    "connection.js",
    "controls.js",
    "dialogs.js",
    "felt.js",
    "icon.svg",
    "keys.js",
    "lobby.js",
    "main.js",
    "pacer.js",
    "panels.js",
    "picker.js",
    "seating.js",
    "site.css",
    "storage.js",
    "table.css",
    "table.js",
    "widgets.js"
];

/// A file's media type and its text.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let &(_, text) = SHARED.iter().chain(PAGE).find(|(own, _)| *own == path)?;
    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Some((kind, text))
}
