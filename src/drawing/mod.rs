//! The script and the styles that draw a table, for the page of a review and for the browser's table.

pub(crate) const SCRIPT: &str = include_str!("table.js");
pub(crate) const STYLE: &str = include_str!("table.css");
