//! Text forms, and showing other people's text safely.

use std::fmt::{self, Write};

/// Text that is not the form of the thing it should name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{}` is not {expected}", Escaped(.text))]
pub struct NotationError {
    text: String,
    expected: &'static str,
}

impl NotationError {
    /// `expected` completes the sentence "`text` is not ...".
    pub fn new(text: &str, expected: &'static str) -> Self {
        let cut = text.char_indices().nth(40).map(|(end, _)| format!("{}...", &text[..end]));
        Self { text: cut.unwrap_or_else(|| text.to_owned()), expected }
    }
}

/// Shows foreign text with its control characters escaped, so that it cannot forge a log line or
/// steer a terminal.
pub struct Escaped<T>(pub T);

impl<T: fmt::Display> fmt::Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| {
            if steers(c) { write!(f, "{}", c.escape_default()) } else { f.write_char(c) }
        })
    }
}

/// Whether a character moves the cursor or reorders text.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Our types cannot fail to be written: they have no map whose keys are not text.
pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// One line of JSON. JSON lets some steering characters stand as they are; here they are escaped.
pub fn escaped_json(value: &impl serde::Serialize) -> String {
    let escape = |c| if steers(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    let json = to_json(value);
    if json.contains(steers) { json.chars().map(escape).collect() } else { json }
}

/// Advice for a word that is none of `known`: the nearest one, or else all of them.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let word: String = word.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&word, &name.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "there are none".to_owned(),
        Some(name) if likeness(name) > 0.8 => format!("did you mean `{name}`?"),
        Some(_) => format!("choose from {}", known.join(", ")),
    }
}

/// On or off, in the usual spellings.
pub fn read_flag(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// The items' text forms with a separator between them.
pub fn join<T: fmt::Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let mut text = String::new();
    for (place, item) in items.into_iter().enumerate() {
        _ = write!(text, "{}{item}", if place == 0 { "" } else { separator });
    }
    text
}

/// Makes serde use a type's `Display` and `FromStr`, so that it has one text form.
#[macro_export]
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub use serde_as_text;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_shown_not_obeyed() {
        assert_eq!(Escaped("é\n\u{1b}[2J\u{202e}").to_string(), r"é\n\u{1b}[2J\u{202e}");
    }

    #[test]
    fn json_keeps_its_meaning_but_steers_nothing() {
        assert_eq!(escaped_json(&"é\n\u{9b}\u{202e}"), r#""é\n\u009b\u202e""#);
    }

    #[test]
    fn near_words_are_suggested_and_far_ones_get_the_list() {
        assert_eq!(suggest("Spdes", ["othello", "spades"]), "did you mean `spades`?");
        assert_eq!(suggest("go", ["othello", "spades"]), "choose from othello, spades");
    }
}
