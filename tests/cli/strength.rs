//! A search must improve on the policy that it samples and rolls out with.

use crate::support::Folder;

/// The policy is barely trained, so that a short match shows the gain well outside its interval.
fn assert_search_leads(game: &str, training: &str, options: &str, length: &str) {
    let folder = Folder::new();
    folder.json(&format!("train {game} policy:{training} --out weak.model"));
    let search = format!("search:model=weak.model{options},playouts");
    let pair = &folder.report(&format!("{game} {search}=100 {search}=0 {length}"))["pairs"][0];
    assert!(pair["lead_ci"][0].as_f64().unwrap() > 0.0, "{pair}");
}

#[test]
fn the_spades_search_beats_its_policy() {
    assert_search_leads("spades", "hands=300", "", "--games 80 --rules target_score=100");
}

/// Such a policy would pass every deal, so both bid by rules.
#[test]
fn the_skat_search_beats_its_policy() {
    assert_search_leads("skat", "deals=300", ",solved=0,bidding=rules", "--games 240");
}

#[test]
fn the_tichu_search_beats_its_policy() {
    assert_search_leads("tichu", "rounds=300", "", "--games 30 --rules target_score=100");
}

#[test]
fn the_doppelkopf_search_beats_its_policy() {
    assert_search_leads("doppelkopf", "deals=300", ",solved=0", "--games 160");
}

#[test]
fn a_higher_level_beats_a_lower_one_and_the_lowest_beats_chance() {
    for (game, games) in [("spades", 200), ("skat", 3000), ("tichu", 100), ("doppelkopf", 2000)] {
        for pair in [
            "search:level=1 random",
            "search:level=4 search:level=1",
            "search:level=8 search:level=4",
        ] {
            let report = Folder::new().report(&format!("{game} {pair} --games {games}"));
            assert!(report["lead_ci"][0].as_f64().unwrap() > 0.0, "{report}");
        }
    }
}

#[test]
fn threads_change_no_choice() {
    for (game, length) in [
        ("spades", "--rules max_hands=1"),
        ("skat", ""),
        ("tichu", "--rules max_rounds=1"),
        ("doppelkopf", ""),
    ] {
        let games = |threads: u32| {
            let folder = Folder::new();
            folder.report(&format!("{game} search:playouts=150,threads={threads} search:level=8 --games 2 {length} --out games"));
            // The first line names the strategies, and a game's line has their times.
            let actions =
                |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["actions"].take();
            folder.read("games").lines().skip(1).map(actions).collect::<Vec<_>>()
        };
        let alone = games(1);
        assert!(alone[0].is_array() && alone == games(3), "{game}");
    }
}
