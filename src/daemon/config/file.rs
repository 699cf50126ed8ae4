//! The keys of `bots.toml` as they are written, each with its place for an error to point at.

use std::collections::BTreeMap;
use std::time::Duration;

use ggzbot_formats::text::{read_flag, suggest};
use serde::Deserialize;
use serde::de::{IgnoredAny, IntoDeserializer};
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Value};

use super::error::Problem;

const VERSION: &str = "1";
pub(crate) const MOST_TABLES: usize = 32;

type Entry<T> = Option<Spanned<T>>;
pub(super) type TextList = Vec<Spanned<Text>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ConfigFile {
    #[serde(rename = "version")]
    _version: Option<IgnoredAny>,
    pub server: Entry<Text>,
    pub ca_file: Entry<Text>,
    pub allow_cleartext_password: Option<Flag>,
    pub log_private_chat: Option<Flag>,
    pub room_tables: Option<Count<4096>>,
    pub shutdown_time: Option<Time>,
    pub bot: Entry<Vec<Spanned<BotTable>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table under `[[bot]]`")]
pub(super) struct BotTable {
    pub name: Entry<Text>,
    pub game: Entry<Text>,
    pub strategy: Entry<Text>,
    pub host: Entry<TextList>,
    pub rules: Entry<BTreeMap<String, Spanned<Value>>>,
    pub join: Entry<Text>,
    pub room: Entry<Text>,
    pub pace: Option<Time>,
    pub move_time: Entry<Time>,
    pub idle_time: Entry<Time>,
    pub break_time: Option<Time>,
    pub tables: Entry<Count<MOST_TABLES>>,
    pub chat: Option<Flag>,
    pub levels: Option<Flag>,
    pub password_env: Entry<Text>,
    pub password_file: Entry<Text>,
    pub register: Entry<Flag>,
}

impl ConfigFile {
    pub(super) fn parse(text: &str) -> Result<Self, Problem> {
        let mut document = DeTable::parse(text).map_err(|error| syntax_problem(&error, text))?;
        normalise_keys(document.get_mut())?;
        // This comes first, since another version may have other keys.
        if let Some(version) = document.get_ref().get("version")
            && version.get_ref().as_integer().is_none_or(|number| number.as_str() != VERSION)
        {
            return Err(Problem::at(version, format!("this ggzbot reads version {VERSION} alone")));
        }
        Self::deserialize(document.into_deserializer()).map_err(|error| Problem {
            span: error.span().unwrap_or_default(),
            message: with_advice(error.message()),
        })
    }
}

/// A key may be in any letter case, and have `-` for `_`.
fn normalise_keys(table: &mut DeTable<'_>) -> Result<(), Problem> {
    for (mut key, mut value) in std::mem::take(table) {
        let inner = match value.get_mut() {
            DeValue::Array(items) => items.iter_mut().map(Spanned::get_mut).collect(),
            other => vec![other],
        };
        for inner in inner {
            if let DeValue::Table(table) = inner {
                normalise_keys(table)?;
            }
        }
        *key.get_mut() = key.get_ref().to_ascii_lowercase().replace('-', "_").into();
        if table.insert(key.clone(), value).is_some() {
            let message = format!("`{key}` is also spelled in another way; keep to one spelling");
            return Err(Problem::at(&key, message));
        }
    }
    Ok(())
}

/// Names what a word processor or a web page has done to the line, which is hard to see.
fn syntax_problem(error: &toml::de::Error, text: &str) -> Problem {
    let span = error.span().unwrap_or_default();
    let start = text.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let advice = if line.contains(['“', '”', '„', '‘', '’', '‚']) {
        "; write straight quotes in place of the curly ones"
    } else if line.contains(|letter: char| letter.is_whitespace() && !letter.is_ascii()) {
        "; write plain spaces in place of the no-break ones"
    } else if line.starts_with("```") {
        "; remove the Markdown fences"
    } else if line.starts_with('=')
        || !line.contains(['=', '"', '\'']) && !line.trim_start().starts_with(['[', ']'])
    {
        "; a title or a note needs `#` before it"
    } else {
        ""
    };
    Problem { span, message: format!("{}{advice}", error.message()) }
}

fn with_advice(message: &str) -> String {
    let unknown = message.strip_prefix("unknown field `");
    let Some((key, known)) = unknown.and_then(|rest| rest.rsplit_once("`, expected one of "))
    else {
        let list = "a list such as [\"ada\", \"bot\"], or `[[bot]]` with double brackets";
        return message.replace("expected a sequence", &format!("expected {list}"));
    };
    let advice = match key {
        "password" => {
            "give `password_env` or `password_file`, so that this file holds no secret".into()
        }
        "version"
        | "server"
        | "ca_file"
        | "allow_cleartext_password"
        | "log_private_chat"
        | "room_tables"
        | "shutdown_time"
        | "bot" => "move it above the first `[[bot]]`".into(),
        _ => suggest(key, known.split(", ").map(|name| name.trim_matches('`'))),
    };
    format!("unknown key `{key}`; {advice}")
}

/// Without the spaces around it.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Text(pub String);

impl TryFrom<Value> for Text {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        value.as_str().map(|text| Self(text.trim().to_owned())).ok_or("expected text in quotes")
    }
}

pub(super) fn text(entry: &Spanned<Text>) -> &str {
    &entry.get_ref().0
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Flag(pub bool);

impl TryFrom<Value> for Flag {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let flag = value.as_bool().or_else(|| read_flag(value.as_str()?.trim()));
        flag.map(Self).ok_or("expected true or false")
    }
}

/// From 1 to `MOST`.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Count<const MOST: usize>(pub usize);

impl<const MOST: usize> TryFrom<Value> for Count<MOST> {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let count = value.as_str().map_or(value.to_string(), str::to_owned).trim().parse().ok();
        let count = count.filter(|count| (1..=MOST).contains(count));
        count.map(Self).ok_or_else(|| format!("expected a whole number from 1 to {MOST}"))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Time(pub Duration);

impl TryFrom<Value> for Time {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let text = if value.as_integer() == Some(0) { Some("0s") } else { value.as_str() };
        // To humantime `M` is a month, which no time here can be.
        let time = text.and_then(|text| humantime::parse_duration(&text.to_ascii_lowercase()).ok());
        let time = time.filter(|time| time.as_secs() <= 3600);
        time.map(Self).ok_or("expected a time of at most an hour, such as \"500ms\" or \"2s\"")
    }
}
