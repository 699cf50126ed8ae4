//! What a pickle holds of a state or a view: JSON with a version.

use ggzbot_formats::text::to_json;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::convert::invalid;

const VERSION: u64 = 1;

/// The function that restores it, and its arguments.
pub(crate) type Reduced<'py> = (Bound<'py, PyAny>, (&'static str, String));

pub(crate) fn pack(content: &impl Serialize) -> String {
    to_json(&json!({ "pickle": VERSION, "content": content }))
}

pub(crate) fn unpack<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    let mut whole: Value = serde_json::from_str(text).map_err(invalid)?;
    if whole["pickle"] != VERSION {
        return Err(invalid(format!(
            "this is pickle version {}; ggzbot reads {VERSION}",
            whole["pickle"]
        )));
    }
    serde_json::from_value(whole["content"].take()).map_err(invalid)
}

pub(crate) fn reduced<'py>(
    py: Python<'py>,
    restorer: &str,
    game: &'static str,
    text: String,
) -> PyResult<Reduced<'py>> {
    Ok((py.import("ggzbot._native")?.getattr(restorer)?, (game, text)))
}
