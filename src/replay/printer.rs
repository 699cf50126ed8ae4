//! Prints a replay as text or JSON, a game at a time, so that a file of any size can be shown.

use std::collections::BTreeMap;
use std::io::{self, Write};

use ggzbot_core::records::report::{Decision, GameReport};
use ggzbot_formats::text::{Escaped, escaped_json, join};
use ggzbot_ggz::capture::Direction;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::error::{ReplayError, Result};
use super::receiver::Receiver;
use super::trace::Traced;

/// How many of a decision's candidates the text shows.
const CANDIDATES_SHOWN: usize = 6;
/// Of a longer list of legal actions it shows only the start.
const LONGEST_LIST: usize = 20;

/// How much to say of an adviser's opinions.
#[derive(Clone, Copy)]
pub(crate) struct Advice<'a> {
    pub strategy: &'a str,
    /// Whether to list each decision beside the totals.
    pub in_detail: bool,
}

/// The output for one file.
pub(crate) struct Printer<'a> {
    out: &'a mut dyn Write,
    file: &'a str,
    as_json: bool,
    advice: Option<Advice<'a>>,
    /// What is printed before the first game; taken when it has been.
    opening: Option<(Map<String, Value>, Vec<String>)>,
    /// Where a capture is to be written again.
    pub export: Option<&'a mut dyn Write>,
    /// The messages that wait for the end of the JSON object.
    traced: Vec<Traced>,
    finished: u64,
    unfinished: Vec<Value>,
    agreement: Agreement,
    by_kind: BTreeMap<&'static str, Agreement>,
    /// How often the adviser failed, and how it did at first.
    faults: Option<(usize, String)>,
}

/// Of the decisions whose answer is recorded: those that the adviser shares, and all.
#[derive(Clone, Copy, Default, Serialize)]
struct Agreement {
    agreed: usize,
    decisions: usize,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(
        out: &'a mut dyn Write,
        file: &'a str,
        as_json: bool,
        advice: Option<Advice<'a>>,
    ) -> Self {
        Self {
            out,
            file,
            as_json,
            advice,
            opening: Some(Default::default()),
            export: None,
            traced: Vec::new(),
            finished: 0,
            unfinished: Vec::new(),
            agreement: Agreement::default(),
            by_kind: BTreeMap::new(),
            faults: None,
        }
    }

    fn open(&mut self) -> io::Result<()> {
        let Some((facts, preface)) = self.opening.take() else { return Ok(()) };
        if !self.as_json {
            let lines = [self.file].into_iter().chain(preface.iter().map(String::as_str));
            let mut lines = lines.filter(|line| !line.is_empty());
            return lines.try_for_each(|line| writeln!(self.out, "{}", Escaped(line)));
        }
        write!(self.out, "{{\"file\":{}", escaped_json(&self.file))?;
        facts.iter().try_for_each(|(key, value)| self.field(key, value))?;
        write!(self.out, ",\"games\":[")
    }

    fn field(&mut self, key: &str, value: &Value) -> io::Result<()> {
        write!(self.out, ",{}:{}", json!(key), escaped_json(value))
    }

    fn print_game(&mut self, title: &str, mut game: GameReport) -> io::Result<()> {
        self.open()?;
        for decision in game.decisions.iter().filter(|decision| decision.played.is_some()) {
            let of_kind = decision.kind.map(|kind| self.by_kind.entry(kind).or_default());
            for count in of_kind.into_iter().chain([&mut self.agreement]) {
                count.agreed += usize::from(decision.agrees);
                count.decisions += 1;
            }
        }
        for failed in game.decisions.iter().filter(|decision| decision.advised.is_none()) {
            let cause = failed.explanation.as_ref().map(|explanation| explanation.reason.clone());
            self.faults.get_or_insert((0, cause.unwrap_or_default())).0 += 1;
        }
        let detail = self.advice.filter(|advice| advice.in_detail);
        if !self.as_json {
            let note = if game.is_finished { "" } else { " (unfinished)" };
            write!(self.out, "\n{}{note}\n{}", Escaped(title), game.text)?;
            let Some(advice) = detail else { return Ok(()) };
            writeln!(self.out, "Choices, with * where {} differs:", Escaped(advice.strategy))?;
            for run in game.decisions.chunk_by(|a, b| a.place == b.place) {
                run[0].place.iter().try_for_each(|place| writeln!(self.out, " {place}"))?;
                run.iter().try_for_each(|decision| write_decision(self.out, decision))?;
            }
            return Ok(());
        }
        if let Some(fields) = game.json.as_object_mut().filter(|_| detail.is_some()) {
            fields.insert("decisions".into(), json!(game.decisions));
        }
        if !game.is_finished {
            self.unfinished.push(game.json);
            return Ok(());
        }
        self.finished += 1;
        write!(self.out, "{}{}", if self.finished > 1 { "," } else { "" }, escaped_json(&game.json))
    }
}

impl<'a> Receiver<'a> for Printer<'a> {
    fn introduce(&mut self, facts: Map<String, Value>, preface: Vec<String>) {
        self.opening = Some((facts, preface));
    }

    fn trace(&mut self, traced: Traced) -> io::Result<()> {
        if self.as_json {
            self.traced.push(traced);
            return Ok(());
        }
        let Traced { t, conn, dir, message } = traced;
        let dir = dir
            .map_or("", |direction| if direction == Direction::ToClient { "s2c" } else { "c2s" });
        let (seconds, conn) = (t as f64 / 1000.0, Escaped(conn).to_string());
        writeln!(self.out, "{seconds:8.3} {conn:<16} {dir:<3} {}", Escaped(message))
    }

    fn game(&mut self, _: u64, title: &str, report: GameReport) -> Result {
        Ok(self.print_game(title, report)?)
    }

    fn export(&mut self) -> Option<&'a mut dyn Write> {
        self.export.take()
    }

    fn end(&mut self, error: Option<&ReplayError>) -> io::Result<()> {
        self.open()?;
        let Agreement { agreed, decisions } = self.agreement;
        let strategy = self.advice.map(|advice| advice.strategy);
        if self.as_json {
            write!(self.out, "]")?;
            let unfinished =
                Some(std::mem::take(&mut self.unfinished)).filter(|games| !games.is_empty());
            let advice = strategy.map(|name| {
                let mut all = json!({ "strategy": name, "agreed": agreed, "decisions": decisions });
                if !self.by_kind.is_empty() {
                    all["kinds"] = json!(self.by_kind);
                }
                if let Some((count, first)) = &self.faults {
                    (all["faults"], all["first_fault"]) = (json!(count), json!(first));
                }
                all
            });
            let flaw = match error {
                Some(ReplayError::Flaw { line, cause }) => {
                    Some(json!({ "line": line, "cause": cause }))
                }
                _ => None,
            };
            let fields = [
                ("unfinished", unfinished.map(Value::from)),
                ("advice", advice),
                ("trace", (!self.traced.is_empty()).then(|| json!(self.traced))),
                ("error", flaw),
            ];
            for (key, value) in fields {
                value.iter().try_for_each(|value| self.field(key, value))?;
            }
            write!(self.out, "}}")?;
        } else if let Some(strategy) = strategy.map(Escaped) {
            writeln!(self.out, "\n{strategy} agrees with {agreed} of {decisions} choices.")?;
            for (kind, Agreement { agreed, decisions }) in &self.by_kind {
                writeln!(self.out, "  {kind:<12} {agreed} of {decisions}")?;
            }
            if let Some((count, first)) = &self.faults {
                let first = Escaped(first);
                writeln!(self.out, "It gave no advice on {count} of them. At first: {first}")?;
            }
        }
        writeln!(self.out)?;
        self.out.flush()
    }
}

fn write_decision(out: &mut dyn Write, decision: &Decision) -> io::Result<()> {
    let mark = if decision.agrees { ' ' } else { '*' };
    let seat = decision.seat.map(|seat| format!("seat {seat} ")).unwrap_or_default();
    let [played, advised] =
        [&decision.played, &decision.advised].map(|action| action.as_deref().unwrap_or("-"));
    let legal = match &decision.legal[..] {
        all if all.len() <= LONGEST_LIST => all.join(" "),
        all => format!("{} and {} more", all[..2].join(" "), all.len() - 2),
    };
    write!(out, "  {mark} {seat}played {played:<4} advised {advised:<4} of [{legal}]")?;
    if let Some(why) = &decision.explanation {
        write!(out, "  {}", Escaped(&why.reason))?;
        let text = |(place, (action, value)): (usize, &(String, f64))| match why.errors.get(place) {
            Some(error) => format!("{action} {value:+} ± {error}"),
            None => format!("{action} {value:+}"),
        };
        let values = join(why.candidates.iter().take(CANDIDATES_SHOWN).enumerate().map(text), ", ");
        if !values.is_empty() {
            write!(out, " ({})", Escaped(values))?;
        }
    }
    writeln!(out)
}
