//! The tables that `solve doppelkopf` reads.

use ggzbot_core::cards::Card;
use ggzbot_core::cards::columns::{SYNONYMS, leader};
use ggzbot_core::solving::{Entry, ReadError, Settings, Solved, Solver, Task, report};
use ggzbot_core::{NotationError, numbered_seat};
use ggzbot_formats::columns::Columns;
use ggzbot_formats::sheet::Row;
use ggzbot_formats::written::whole_number;

use crate::hand::cards;
use crate::rules::seats;
use crate::solver::{Goal, OpenDeal, Setup, Solution};
use crate::{Contract, SEATS};

const HANDS: [&str; SEATS] = ["hand0", "hand1", "hand2", "hand3"];
const COLUMNS: Columns = Columns {
    required: &HANDS,
    optional: &[
        "game",
        "declarer",
        "re_seats",
        "leader",
        "turn",
        "dealer",
        "trick",
        "taken",
        "second_ten_wins",
    ],
    synonyms: SYNONYMS,
};

/// What `ggzbot solve doppelkopf` reads files with. A program is better served by
/// [`solver`](crate::solver).
pub const SOLVER: Solver = Solver { value: "Re's eyes", flags: &["--outcome"], read };

fn read(text: &str, settings: &Settings) -> Result<Vec<Entry>, ReadError> {
    let goal = if settings.outcome { Goal::Outcome } else { Goal::Value };
    let solved =
        |Solution { value, best, nodes }| Solved { value, best: vec![best.to_string()], nodes };
    let task = |deal: OpenDeal| -> Task {
        Box::new(move || deal.solve_watched(goal, report).map(solved).unwrap_or_default())
    };
    COLUMNS.read(text, |row| position(row).map(task))
}

fn position(row: &Row<'_>) -> Result<OpenDeal, String> {
    let [a, b, c, d] =
        HANDS.map(|column| row.read(column, str::parse).map(Option::unwrap_or_default));
    let trick = |text: &str| cards(text).take(SEATS).collect::<Result<_, _>>();
    let eyes =
        |text: &str| whole_number(text).ok_or_else(|| NotationError::new(text, "a number of eyes"));
    let seat = |text: &str| numbered_seat(text, SEATS);
    // Spreadsheets may write a lone seat as 1.0.
    let party = |text: &str| seats(text.strip_suffix(".0").unwrap_or(text));
    let declarer = |text: &str| (text != "-").then(|| seat(text)).transpose();
    let trick: Vec<Card> = row.read("trick", trick)?.unwrap_or_default();
    let first = leader(row, seat, SEATS, trick.len())?;
    if first.is_none() && row.cell("dealer").is_some() {
        return Err("the column `dealer` does not say who leads now; add `first`".to_owned());
    }
    let setup = Setup {
        hands: [a?, b?, c?, d?],
        trick,
        contract: row.read("game", str::parse)?.unwrap_or(Contract::Normal),
        declarer: row.read("declarer", declarer)?.flatten(),
        re: row.read("re_seats", |text| (text != "-").then(|| party(text)).transpose())?.flatten(),
        leader: first.unwrap_or_default(),
        second_ten_wins: row.flag("second_ten_wins")?,
        taken: row.read("taken", eyes)?.unwrap_or_default(),
    };
    OpenDeal::new(&setup).map_err(|problem| format!("the deal is impossible: {problem}"))
}
