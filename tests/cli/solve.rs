//! `solve`, end to end.

use serde_json::Value;

use crate::support::{Folder, sample};

fn with_deals() -> Folder {
    let folder = Folder::new();
    for name in ["deals.tsv", "deals.pbn"] {
        folder.copy(name, &format!("positions/spades-{name}"));
    }
    folder
}

fn values(folder: &Folder, arguments: &str) -> Vec<(String, i64)> {
    let answers = folder.run(&format!("solve spades {arguments} --json")).json();
    let id = |answer: &Value| answer["id"].as_str().unwrap().to_owned();
    answers.iter().map(|answer| (id(answer), answer["value"].as_i64().unwrap())).collect()
}

/// The bridge values are those of DDS.
#[test]
fn tables_and_pbn_give_the_same_values_in_order() {
    let folder = with_deals();
    let text = folder.read("deals.tsv");
    let by_dds = text.lines().skip(1).map(|row| row.rsplit('\t').next().unwrap().parse().unwrap());
    let expected: Vec<_> = (1..).map(|number| format!("{number}")).zip(by_dds).collect();
    assert_eq!(values(&folder, "deals.tsv --bridge --jobs 3"), expected);
    assert_eq!(values(&folder, "deals.pbn --bridge --jobs 1"), expected);
    assert_ne!(values(&folder, "deals.tsv"), expected);
    assert_ne!(values(&folder, "deals.tsv --bridge --leader N"), expected);
}

#[test]
fn an_impossible_deal_is_refused_with_its_row_and_the_others_are_solved() {
    let folder = Folder::new();
    let deals =
        "id;north;east;south;west\n\u{1b}[2J;A...;K...;Q...;J...\n\nbad;A...;A...;Q...;J...\n";
    folder.write("deals", deals);
    let output = folder.run("solve spades deals");
    output.failed(1, "deals: row 2 (line 4, id bad): the deal is impossible: two hands hold AS");
    assert!(output.out.contains(r"\u{1b}[2J") && output.out.contains(" AS "), "{}", output.out);
}

#[test]
fn a_wrong_call_or_file_is_explained() {
    let folder = with_deals();
    folder.write("empty", "north,east,south,west\n").write("other", "a\tb\n1\t2\n");
    folder.run("solve spades deals.tsv --leader X").failed(2, "--leader: `X` is not a seat");
    folder.run("solve spades none").failed(2, "cannot read none");
    folder.run("solve spades empty").failed(1, "holds no position");
    folder.run("solve spades other").failed(1, "no header line has the columns north, east");
}

fn solved(game: &str, text: &str, flags: &str) -> Vec<i64> {
    let answers =
        Folder::new().write("f", text).run(&format!("solve {game} f --json {flags}")).json();
    answers.iter().map(|answer| answer["value"].as_i64().unwrap()).collect()
}

#[test]
fn a_column_under_another_name_counts_in_every_game() {
    let skat = sample("positions/skat-first-column.tsv");
    for name in ["first", "Lead", "to move", "opening_leader", "Ausspieler"] {
        assert_eq!(solved("skat", &skat.replace("first", name), ""), [86, 36, 75], "{name}");
    }
    let folder = Folder::new();
    for name in ["leadr", "announced"] {
        let output = folder.write("f", skat.replace("first", name)).run("solve skat f");
        output.failed(1, &format!("`{name}`"));
    }

    // Whoever leads takes the trick with the first of two equal cards.
    let doppelkopf = |name| format!("hand0,hand1,hand2,hand3,re_seats,{name}\nCA,CA,C9,C9,1 2,1");
    let value = |title| solved("doppelkopf", &doppelkopf(title), "")[0];
    assert_eq!(["starter", "to_move", "note"].map(value), [22, 22, 0]);
    folder.write("f", doppelkopf("dealer")).run("solve doppelkopf f").failed(1, "`dealer`");

    let spades = |name, cell| format!("north,east,south,west,{name}\n.2..,..2.,...2,...3,{cell}");
    let cases = [("note", "E"), ("first", "E"), ("declarer", "N"), ("trump suit", "diamonds")];
    let value = |(name, cell)| solved("spades", &spades(name, cell), "")[0];
    assert_eq!(cases.map(value), [1, 0, 0, 0]);
    assert_eq!(solved("spades", &spades("lead", "D2"), ""), [0]);
    assert_eq!(solved("spades", &spades("final contract", "1C"), "--bridge"), [0]);
    assert!(folder.write("f", spades("note", "E")).run("solve spades f").err.contains("`note`"));
    folder.write("f", spades("trick", "AS")).run("solve spades f").failed(1, "`trick`");
}

/// The values are those of DDS.
#[test]
fn a_bridge_deal_is_solved_with_the_trumps_of_its_contract() {
    let pbn = sample("positions/spades-no-trump.pbn");
    let by_contract = |contract| solved("spades", &pbn.replace("3NT", contract), "--bridge")[0];
    let contracts = ["3NT+1", "4S=", "4HX-2", "5D", "6CXX", "Pass"];
    assert_eq!(contracts.map(by_contract), [2, 1, 1, 2, 2, 1]);
    assert_eq!(solved("spades", &pbn, "--bridge --trumps S"), [by_contract("1S")]);
    let folder = Folder::new();
    assert!(folder.write("f", &pbn).run("solve spades f").err.contains("contracts are not played"));
    folder.write("f", pbn.replace("3NT", "3Z")).run("solve spades f --bridge").failed(1, "`3Z`");
}
