//! Solved deals, and games of the International Skat Server.

use serde_json::Value;

use crate::{answers, files, rows, solve};

const COLUMNS: [&str; 6] = ["forehand", "middlehand", "rearhand", "skat", "declarer", "game"];

#[test]
#[ignore = "needs GGZBOT_REFERENCE"]
fn solved_deals_have_the_same_values_and_outcomes() {
    let rows = rows("skat", &[&COLUMNS[..], &["value"]].concat());
    let values = |flags| solve("skat", &rows, &COLUMNS, flags);
    let answers = values(&[]).into_iter().zip(values(&["--outcome"]));
    for (row, (value, outcome)) in rows.iter().zip(answers) {
        let expected: i64 = row["value"].parse().unwrap();
        let is_won = expected >= if row["game"] == "N" { 1 } else { 61 };
        assert_eq!((value, outcome), (expected, is_won.into()), "{row:?}");
    }
}

/// Compares a game with the server's `R[...]`.
fn compare(game: &Value, record: &str) {
    let result = record.split("]R[").nth(1).and_then(|rest| rest.split(']').next()).unwrap();
    let word = |word| result.split(' ').any(|part| part == word);
    let number = |key: &str| {
        let text = result.split(' ').find_map(|part| part.strip_prefix(key)?.strip_prefix(':'));
        text.map_or(0, |text| text.parse::<i64>().unwrap())
    };
    assert_eq!(game["value"], number("v"), "{record}");
    for ending in ["passed", "penalty"] {
        assert_eq!(game["ending"] == ending, word(ending));
    }
    if word("win") || word("loss") {
        for (field, key) in [("declarer", "d"), ("matadors", "m"), ("points", "p"), ("tricks", "t")]
        {
            assert_eq!(game[field], number(key), "{field} of {record}");
        }
        let flags = [number("s") == 1, number("z") == 1, word("overbid")];
        let ours = ["schneider", "schwarz", "overbid"].map(|key| game[key] == true);
        assert_eq!(ours, flags, "{record}");
    }
}

#[test]
#[ignore = "needs GGZBOT_REFERENCE"]
fn server_records_have_the_same_results() {
    let mut compared = 0;
    for path in files("skat", ".txt") {
        let text = std::fs::read_to_string(&path).unwrap();
        let records: Vec<&str> = text.lines().filter(|line| line.contains("GM[Skat]")).collect();
        if !records.is_empty() {
            let replay = answers(&["replay"], &path);
            let games = replay[0]["games"].as_array().unwrap();
            assert_eq!(games.len(), records.len());
            games.iter().zip(&records).for_each(|(game, record)| compare(game, record));
            compared += records.len();
        }
    }
    assert!(compared > 0, "no file has records");
}
