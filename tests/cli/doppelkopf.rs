//! Doppelkopf's solver, model and matches, end to end.

use serde_json::{Value, json};

use crate::support::{Folder, sample};

const QUIET: &str = "random:announce=false,solos=false";

fn answers(positions: &[Value]) -> Value {
    positions.iter().map(|answer| json!([answer["value"], answer["best"][0]])).collect()
}

/// Each value is worked out in the file's `note`.
#[test]
fn endings_have_their_values_however_the_table_is_saved() {
    let table = sample("positions/doppelkopf-endings.tsv");
    let folder = Folder::new();
    let other = table.to_lowercase().replace('\t', ";").replace('\n', "\r\n");
    folder.write("endings", &table).write("other", format!("\u{feff}{other}"));
    for file in ["endings", "other"] {
        let found = answers(&folder.run(&format!("solve doppelkopf {file} --json")).json());
        assert_eq!(found, json!([[157, "9C"], [17, "9D"], [24, "TH"], [0, "TH"], [51, "QC"]]));
    }
}

#[test]
fn the_outcome_says_whether_re_reaches_121() {
    let folder = Folder::new();
    folder.copy("endings", "positions/doppelkopf-endings.tsv");
    folder.write("close", "hand0,hand1,hand2,hand3,taken\nD9,CQ,CQ,DA,103\nD9,CQ,CQ,DA,104");
    let outcomes = |file| -> Vec<_> {
        let answers = folder.run(&format!("solve doppelkopf {file} --outcome --json")).json();
        answers.iter().map(|answer| answer["value"].as_i64().unwrap()).collect()
    };
    assert_eq!(outcomes("endings"), [1, 0, 0, 0, 0]);
    assert_eq!(outcomes("close"), [0, 1]);
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_a_long_solve() {
    let deal = "CQ HT SJ DJ DA D9 CA CK ST S9 HA H9,CQ HQ CJ HJ DT DK CT C9 SA SK HK S9,\
                HT SQ DQ SJ DA DK CA C9 ST SK HA HK,SQ HQ DQ CJ HJ DJ DT D9 CT CK SA H9\n";
    let folder = Folder::new();
    folder.write("deals", "hand0,hand1,hand2,hand3\nD9,CQ,CQ,DA\n".to_owned() + &deal.repeat(1000));
    let command = folder.command("solve doppelkopf deals --json --jobs 1");
    let mut solver = crate::support::Background::start(command);
    assert!(solver.line_with("value").contains(r#""value":17"#));
    assert_eq!(solver.interrupt(), Some(1));
}

#[test]
fn an_impossible_position_is_named_and_the_others_are_solved() {
    let rows = [
        ("CQ,CQ,D9,DA,,,,,,", ""),
        ("CQ,CQ,CQ,DA,,,,,,", "it has QC more than twice"),
        ("CQ CQ QC,D9,D9,DA,,,,,,", "hand0: `QC` is not"),
        ("CQ,CQ,D9,DA DK,,,,,,", "the seats have 1, 1, 1, 2 cards"),
        ("CQ,CQ,D8,DA,,,,,,", "hand2: `D8` is not a card of Doppelkopf"),
        ("CQ,DK,D9,DA,,,,,,", "it needs `re_seats`"),
        ("CQ,DK,D9,DA,,,1 2,,,", "a queen of clubs or the marriage is not with Re"),
        ("CQ,DK,D9,DA,,,0 1 2,,,", "Re is one seat or two"),
        ("CQ,DK,D9,DA,,,03,,,", "re_seats: `03` is not a list of seats"),
        ("CQ,CQ,D9,DA,,2,,,,", "a normal game has no declarer"),
        ("CQ,CQ,D9,DA,marriage,,0 1,,,", "of a marriage are with its holder"),
        ("CQ CQ,D9 D9,DK DK,DA DA,,,0 1,,,", "a silent marriage is Re alone"),
        ("CQ,DK,D9,DA,solo-aces,,,,,", "a solo needs its `declarer`"),
        ("CQ,DK,D9,DA,solo-aces,1,1 2,,,", "a soloist is Re alone"),
        ("CQ,DK,D9,DA,grand,1,,,,", "game: `grand` is not a game"),
        ("CQ,CQ,D9,DA,,,,4,,", "first: `4` is not a seat"),
        ("CQ,CQ,D9,DA,,,,,,224", "only 223 are gone"),
        ("CQ,CQ,D9 S9,DA SA,,,,0,DK CA,", "AC does not follow suit"),
    ];
    let folder = Folder::new();
    let header = "hand0,hand1,hand2,hand3,game,declarer,re_seats,first,trick,taken";
    folder.write("deals", rows.iter().fold(header.to_owned(), |all, (row, _)| all + "\n" + row));
    let output = folder.run("solve doppelkopf deals --json");
    rows.iter().for_each(|(_, message)| output.failed(1, message));
    assert_eq!(output.printed()["value"], 17);
}

#[test]
fn each_strategy_beats_a_weaker_one() {
    let folder = Folder::new();
    for (strategy, other, games) in [
        ("tricks", QUIET, 400),
        ("open-tricks", QUIET, 400),
        ("forest:leaves=1000", QUIET, 160),
        ("open-forest:depth=2", QUIET, 160),
        ("uct:rollouts=150,solos=false", QUIET, 160),
        ("rules", "tricks", 400),
        ("search:playouts=0", "rules", 2000),
    ] {
        let report = folder.report(&format!("doppelkopf {strategy} {other} --games {games}"));
        assert!(report["lead_ci"][0].as_f64().unwrap() > 0.0, "{report}");
    }
}

#[test]
fn a_match_reports_ventures_and_lone_seats_and_replays() {
    let folder = Folder::new();
    let rules = "nines=false,second_ten_wins=true,owes_solo=1+3,first=2";
    let report = folder.report(&format!(
        "doppelkopf search:playouts=30 random --games 16 --rules {rules} --out games"
    ));
    assert_eq!(report["rules"]["owes_solo"], "1+3");
    // Each game has one lone seat, and the others share what it gets.
    let alone = |player: usize| report["players"][player]["points_alone"].as_f64().unwrap();
    assert!((report["lead"].as_f64().unwrap() - (alone(0) - alone(1)) / 2.0).abs() < 1e-9);
    let text = folder.run("report games").out;
    for figure in ["solo made", "solo lost", "Re or Kontra lost", "denial made", "seated alone"] {
        assert!(text.contains(figure), "{text}");
    }
    let replayed = folder.run("replay games --json").json();
    assert_eq!(replayed[0]["games"][15]["plays"].as_array().unwrap().len(), 10);
    assert!(folder.run("replay games").out.contains("Re against Kontra: game points"));
    for (rules, message) in [
        ("owes_solo=4", "a list of seats"),
        ("owes_solo=0,2", "owes_solo=0+2"),
        ("forced_solo=yes", "needs a seat"),
        ("first=255", "from 0 to 3"),
    ] {
        folder.run(&format!("match doppelkopf best best --rules {rules}")).failed(2, message);
    }
}

#[test]
fn training_repeats_from_its_seed() {
    let folder = Folder::new();
    folder.train_twice("doppelkopf", "policy:deals=100");
    folder.train_twice("doppelkopf", "guide:endings=3");
    folder.report("doppelkopf search:playouts=9,model=policy rules --games 8");
}

#[test]
fn the_sample_of_format_1_plays_as_it_did() {
    let folder = Folder::with_models("doppelkopf", &["policy"]);
    let report =
        folder.report(&format!("doppelkopf search:playouts=0,model=policy {QUIET} --games 80"));
    assert_eq!(report["lead"], -7.4);
}

#[test]
fn a_tournament_round_is_played_in_a_match_and_replays() {
    let folder = Folder::new();
    let report = folder
        .report("doppelkopf search:level=8 rules --games 8 --rules tournament=true --out games");
    assert_eq!(report["rules"]["tournament"], true);
    let replayed = folder.run("replay games --json").json();
    assert_eq!(replayed[0]["games"][0]["earlier_deals"].as_array().unwrap().len(), 23);
    assert_eq!(folder.run("replay games --game 1").out.matches("Totals: ").count(), 24);
}

#[test]
fn the_search_announces_out_of_turn() {
    let folder = Folder::new();
    folder.report("doppelkopf search:level=8 search:playouts=30 --games 200 --out games");
    let replayed = folder.run("replay games --json").json();
    let is_out_of_turn = |game: &Value, said: &Value| {
        let cards = said["after_cards"].as_u64().unwrap();
        let leader = if cards < 4 {
            &game["leader"]
        } else {
            &game["trick_winners"][cards as usize / 4 - 1]
        };
        said["seat"] != (leader.as_u64().unwrap() + cards) % 4
    };
    let has_one = |game: &Value| {
        game["announcements"].as_array().unwrap().iter().any(|said| is_out_of_turn(game, said))
    };
    assert!(replayed[0]["games"].as_array().unwrap().iter().any(has_one));
}
