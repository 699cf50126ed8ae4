//! What is wrong with a configuration, shown at its place in the file.

use std::io;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use ggzbot_formats::text::Escaped;
use toml::Spanned;

/// A configuration that cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ConfigError {
    #[error("cannot read the configuration {}", Escaped(.path))]
    Unreadable { path: String, source: io::Error },
    /// The cause, then the line with the place marked.
    #[error("{0}")]
    Invalid(String),
}

#[derive(Debug)]
pub(super) struct Problem {
    pub span: Range<usize>,
    pub message: String,
}

impl Problem {
    pub(super) fn at<T>(place: &Spanned<T>, message: impl ToString) -> Self {
        Self { span: place.span(), message: message.to_string() }
    }

    /// At a bot's entry if it has one, else at its table.
    pub(super) fn near<T, U>(
        table: &Spanned<T>,
        entry: Option<&Spanned<U>>,
        message: impl ToString,
    ) -> Self {
        Self { span: entry.map_or(table.span(), Spanned::span), message: message.to_string() }
    }

    pub(super) fn show(self, text: &str, path: &Path) -> ConfigError {
        let (text, path) = (without_passwords(text), Escaped(path.display()).to_string());
        let boundary = |at: usize| (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at));
        let span = boundary(self.span.start).unwrap_or(0)..boundary(self.span.end).unwrap_or(0);
        let snippet =
            Snippet::source(&text).path(path).annotation(AnnotationKind::Primary.span(span));
        let title = Level::ERROR
            .no_name()
            .primary_title(format!("{:.1000}", Escaped(&self.message).to_string()));
        ConfigError::Invalid(Renderer::plain().render(&[title.element(snippet)]))
    }
}

/// Someone who writes a password into the file by mistake should not find it in a log too.
fn without_passwords(text: &str) -> String {
    let mask = |line: &str| {
        let may_hold_login = line.contains('@');
        let is_secret = |&(at, _): &(usize, &str)| {
            let mut words = line[..at].trim_end().rsplit([' ', '{', ',', '=', ':']);
            let key = words.next().unwrap_or_default().to_lowercase();
            let is_harmless =
                key.ends_with("env") || key.ends_with("file") || key.starts_with("allow");
            (key.contains("pas") || key.contains("pw")) && !is_harmless
                || key == "server" && may_hold_login
        };
        match line.match_indices(['=', ':']).find(is_secret) {
            Some((at, _)) => line[..=at].to_owned() + &"*".repeat(line.len() - at - 1),
            None => line.to_owned(),
        }
    };
    text.split('\n').map(mask).collect::<Vec<_>>().join("\n")
}
