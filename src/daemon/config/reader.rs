//! Walks a TOML document so that every complaint can point at its place.

use std::collections::HashSet;
use std::io;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use ggzbot_formats::text::{Escaped, read_flag, suggest};
use ggzbot_formats::written::{is_comment, is_ruled};
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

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
    span: Range<usize>,
    message: String,
}

impl From<toml::de::Error> for Problem {
    fn from(error: toml::de::Error) -> Self {
        Self { span: error.span().unwrap_or(0..0), message: error.message().to_owned() }
    }
}

impl Problem {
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
            let key = line[..at]
                .trim_end()
                .rsplit([' ', '{', ',', '=', ':'])
                .next()
                .unwrap_or_default()
                .to_lowercase();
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

/// Undoes what word processors and web pages do to a document. Every line keeps its number.
pub(super) fn retyped(text: &str, keys: &[&str]) -> String {
    let plain = |it: char| match it {
        '“' | '”' | '„' => '"',
        '‘' | '’' | '‚' => '\'',
        '\t' | '\n' => it,
        _ if it.is_whitespace() => ' ',
        _ => it,
    };
    let is_title = |line: &str| {
        let line = key_of(line.trim_start());
        let is_setting = line.contains('=') && !is_ruled(&line);
        !is_setting && !line.starts_with('[') && !keys.iter().any(|key| line.starts_with(key))
    };
    let titles = text.lines().position(|line| !is_comment(line) && !is_title(line)).unwrap_or(0);
    let lines = text.split_inclusive('\n').enumerate();
    let kept =
        lines.map(|(it, line)| if it < titles || line.starts_with("```") { "\n" } else { line });
    kept.flat_map(str::chars).map(plain).collect()
}

/// A key in any letter case, and with `-` for `_`.
fn key_of(written: &str) -> String {
    written.to_ascii_lowercase().replace('-', "_")
}

fn find<'a>(table: &'a DeTable<'a>, key: &str) -> Option<Item<'a>> {
    table.iter().find(|(it, _)| key_of(it.get_ref()) == key).map(|(_, value)| Item(value))
}

/// TOML itself takes `name` and `Name` for two keys.
fn check_unique(table: &DeTable<'_>) -> Result<(), Problem> {
    let mut seen = HashSet::new();
    let Some(key) = table.keys().find(|key| !seen.insert(key_of(key.get_ref()))) else {
        return Ok(());
    };
    let message = format!("`{key}` is also spelled in another way; keep to one spelling");
    Err(Problem { span: key.span(), message })
}

/// Comes before all other checks, since another version may have other keys.
pub(super) fn check_version<'a>(document: &'a DeTable<'a>, version: i64) -> Result<(), Problem> {
    let other = find(document, "version").filter(|item| item.json() != version);
    other.map_or(Ok(()), |it| Err(it.problem(format!("this ggzbot reads version {version} alone"))))
}

/// A table whose keys are all known.
pub(super) struct Section<'a> {
    table: &'a DeTable<'a>,
    span: Range<usize>,
}

impl<'a> Section<'a> {
    pub(super) fn new(
        table: &'a DeTable<'a>,
        span: Range<usize>,
        keys: &[&str],
    ) -> Result<Self, Problem> {
        check_unique(table)?;
        let Some(key) = table.keys().find(|key| !keys.contains(&&*key_of(key.get_ref()))) else {
            return Ok(Self { table, span });
        };
        let advice = match &*key_of(key.get_ref()) {
            "password" => {
                "give `password_env` or `password_file`, so that this file holds no secret".into()
            }
            key if super::KEYS.contains(&key) => "move it above the first `[[bot]]`".into(),
            key => suggest(key, keys.iter().copied()),
        };
        Err(Problem { span: key.span(), message: format!("unknown key `{key}`; {advice}") })
    }

    pub(super) fn get(&self, key: &str) -> Option<Item<'a>> {
        find(self.table, key)
    }

    pub(super) fn require(&self, key: &str, example: &str) -> Result<Item<'a>, Problem> {
        let message = format!("`{key}` is missing; add a line such as `{example}`");
        self.get(key).ok_or(Problem { span: self.span.clone(), message })
    }
}

/// A value with its place.
#[derive(Clone, Copy)]
pub(super) struct Item<'a>(&'a Spanned<DeValue<'a>>);

impl<'a> Item<'a> {
    pub(super) fn problem(self, message: impl ToString) -> Problem {
        Problem { span: self.0.span(), message: message.to_string() }
    }

    /// A table's entry if it has one, else the table: the best place to point at.
    pub(super) fn field(self, key: &str) -> Self {
        self.table().ok().and_then(|table| find(table, key)).unwrap_or(self)
    }

    pub(super) fn text(self) -> Result<&'a str, Problem> {
        self.0
            .get_ref()
            .as_str()
            .map(str::trim)
            .ok_or_else(|| self.problem("expected text in quotes"))
    }

    pub(super) fn flag(self) -> Result<bool, Problem> {
        let flag = self.0.get_ref().as_bool().or_else(|| read_flag(self.text().ok()?));
        flag.ok_or_else(|| self.problem("expected true or false"))
    }

    pub(super) fn count(self, range: RangeInclusive<usize>) -> Result<usize, Problem> {
        let value = self.json();
        let count = value.as_str().map_or(value.to_string(), str::to_owned).trim().parse().ok();
        let (least, most) = (range.start(), range.end());
        let problem = || self.problem(format!("expected a whole number from {least} to {most}"));
        count.filter(|count| range.contains(count)).ok_or_else(problem)
    }

    pub(super) fn duration(self) -> Result<Duration, Problem> {
        let problem =
            || self.problem("expected a time of at most an hour, such as \"500ms\" or \"2s\"");
        let text = if self.json() == 0 { "0s" } else { self.text().map_err(|_| problem())? };
        // To humantime `M` is a month, which no time here can be.
        let time = humantime::parse_duration(&text.to_ascii_lowercase()).ok();
        time.filter(|time| time.as_secs() <= 3600).ok_or_else(problem)
    }

    pub(super) fn list(self, advice: &str) -> Result<Vec<Self>, Problem> {
        let list = self.0.get_ref().as_array().ok_or_else(|| self.problem(advice))?;
        Ok(list.iter().map(Self).collect())
    }

    pub(super) fn section(self, keys: &[&str]) -> Result<Section<'a>, Problem> {
        Section::new(self.table()?, self.0.span(), keys)
    }

    pub(super) fn entries(self) -> Result<impl Iterator<Item = (String, Self)>, Problem> {
        let table = self.table()?;
        check_unique(table)?;
        Ok(table.iter().map(|(key, value)| (key_of(key.get_ref()), Self(value))))
    }

    fn table(self) -> Result<&'a DeTable<'a>, Problem> {
        let table = self.0.get_ref().as_table();
        table.ok_or_else(|| self.problem("expected a table, such as { key = value }"))
    }

    /// A plain value; anything else as the name of its type.
    pub(super) fn json(self) -> Value {
        match self.0.get_ref() {
            DeValue::String(text) => text.as_ref().into(),
            DeValue::Boolean(flag) => (*flag).into(),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| number.to_string().into(), Value::from),
            DeValue::Float(number) => number.as_str().into(),
            other => other.type_str().into(),
        }
    }
}
