//! A replay as text and as JSON.

use std::fmt::{self, Write};

use serde_json::{Value, json};

use super::Replay;
use crate::game::account::{Account, Decision};
use crate::game::text::{Inert, join};

/// How many of a decision's candidates the text shows.
const CANDIDATES_SHOWN: usize = 6;

/// How much to say of an adviser's opinions.
#[derive(Clone, Copy)]
pub(crate) struct Advice<'a> {
    pub strategy: &'a str,
    /// Whether to list each decision beside the totals.
    pub in_detail: bool,
}

impl Replay {
    /// Of the decisions whose answer is recorded: how many the adviser shares, and all.
    fn agreement(&self) -> (usize, usize) {
        let decisions = self.games.iter().flat_map(|(_, game)| &game.decisions);
        let made = decisions.filter(|decision| decision.played.is_some());
        (made.clone().filter(|it| it.played == it.advised).count(), made.count())
    }

    pub(crate) fn json(&self, file: &str, advice: Option<Advice<'_>>) -> Value {
        let describe = |(_, game): &(u64, Account)| {
            let mut json = game.json.clone();
            if let Some(fields) =
                json.as_object_mut().filter(|_| advice.is_some_and(|a| a.in_detail))
            {
                fields.insert("decisions".into(), json!(game.decisions));
            }
            json
        };
        let games = |is_finished| -> Vec<Value> {
            self.games
                .iter()
                .filter(|(_, it)| it.is_finished == is_finished)
                .map(describe)
                .collect()
        };
        let mut json = self.facts.clone();
        json.extend([("file".into(), file.into()), ("games".into(), games(true).into())]);
        json.extend(
            Some(games(false))
                .filter(|it| !it.is_empty())
                .map(|it| ("unfinished".into(), it.into())),
        );
        if let Some(Advice { strategy, .. }) = advice {
            let (agreed, decisions) = self.agreement();
            json.insert(
                "advice".into(),
                json!({ "strategy": strategy, "agreed": agreed, "decisions": decisions }),
            );
        }
        if let Some(flaw) = &self.flaw {
            json.insert("error".into(), json!({ "line": flaw.line, "cause": flaw.cause }));
        }
        json.into()
    }

    pub(crate) fn text(&self, advice: Option<Advice<'_>>) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = self.write(&mut text, advice);
        text
    }

    fn write(&self, out: &mut String, advice: Option<Advice<'_>>) -> fmt::Result {
        for line in self.preface.iter().filter(|line| !line.is_empty()) {
            writeln!(out, "{}", Inert(line))?;
        }
        for (number, game) in &self.games {
            let note = if game.is_finished { "" } else { " (unfinished)" };
            write!(out, "\nGame {number}{note}\n{}", game.text)?;
            if let Some(advice) = advice.filter(|advice| advice.in_detail) {
                writeln!(out, "Choices, with * where {} differs:", Inert(advice.strategy))?;
                game.decisions.iter().try_for_each(|decision| write_decision(out, decision))?;
            }
        }
        if let Some(Advice { strategy, .. }) = advice {
            let (agreed, all) = self.agreement();
            writeln!(out, "\n{} agrees with {agreed} of {all} choices.", Inert(strategy))?;
        }
        Ok(())
    }
}

fn write_decision(out: &mut String, decision: &Decision) -> fmt::Result {
    let mark = if decision.played == decision.advised { ' ' } else { '*' };
    let seat = decision.seat.map(|seat| format!("seat {seat} ")).unwrap_or_default();
    let [played, advised] =
        [&decision.played, &decision.advised].map(|it| it.as_deref().unwrap_or("-"));
    write!(
        out,
        "  {mark} {seat}played {played:<4} advised {advised:<4} of [{}]",
        decision.legal.join(" ")
    )?;
    if let Some(why) = &decision.explanation {
        write!(out, "  {}", Inert(&why.reason))?;
        let values = why.candidates.iter().take(CANDIDATES_SHOWN);
        let values = join(values.map(|(action, value)| format!("{action} {value:+}")), ", ");
        if !values.is_empty() {
            write!(out, " ({})", Inert(values))?;
        }
    }
    writeln!(out)
}
