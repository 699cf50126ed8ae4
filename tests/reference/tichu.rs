//! Games between people on Brettspielwelt.

use std::process::Command;

use serde_json::{Value, json};

use crate::files;

/// The site leaves out the lost call when both partners call grand Tichu.
fn corrected(hand: &Value, mut logged: Vec<i64>) -> Vec<i64> {
    for (team, points) in logged.iter_mut().enumerate() {
        if [team, team + 2].iter().all(|&seat| hand["calls"][seat] == "grand") {
            *points -= 200;
        }
    }
    logged
}

fn is_play(action: &str) -> bool {
    !["pass", "tichu", "grand", "wish:", "award:"].iter().any(|start| action.starts_with(start))
}

#[test]
#[ignore = "needs GGZBOT_REFERENCE"]
fn every_logged_play_is_accepted_and_every_round_has_its_result() {
    for path in files("tichu", ".tch") {
        let log = std::fs::read_to_string(&path).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ggzbot"));
        let output = command.args(["replay", "--json"]).arg(&path).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let games = list(&report["games"]);
        let hands: Vec<_> = games.iter().flat_map(|game| list(&game["hands"])).collect();

        let results = log.lines().filter_map(|line| line.strip_prefix("Ergebnis:"));
        let results: Vec<Vec<i64>> = results
            .map(|line| line.split(" - ").map(|number| number.trim().parse().unwrap()).collect())
            .collect();
        assert_eq!(hands.len(), results.len(), "{path:?}");
        let mut is_as_logged = true;
        for (hand, logged) in hands.iter().zip(results) {
            if hand["points"] != json!(logged) {
                assert_eq!(hand["points"], json!(corrected(hand, logged)), "{path:?}: {hand}");
                is_as_logged = false;
            }
        }
        assert_eq!(output.status.code(), Some((!is_as_logged).into()), "{path:?}");

        let unfinished = games.iter().flat_map(|game| list(&game["unfinished_hands"]));
        let tricks = hands.iter().cloned().chain(unfinished).flat_map(|hand| list(&hand["tricks"]));
        let actions = tricks.flat_map(|trick| list(&trick["actions"]));
        let is_logged =
            |line: &&str| line.starts_with('(') && line.contains(':') && !line.contains("gibt:");
        let plays = actions.filter(|action| is_play(action[1].as_str().unwrap()));
        assert_eq!(plays.count(), log.lines().filter(is_logged).count());
    }
}
