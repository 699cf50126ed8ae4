//! `solve`, end to end.

use crate::support::{Folder, fixture};

fn with_deals() -> Folder {
    let folder = Folder::new();
    for name in ["deals.tsv", "deals.pbn"] {
        folder.write(name, std::fs::read(fixture(&format!("positions/spades-{name}"))).unwrap());
    }
    folder
}

fn values(folder: &Folder, arguments: &str) -> Vec<(String, i64)> {
    let answers = folder.run(&format!("solve spades {arguments} --json")).json();
    answers
        .iter()
        .map(|it| (it["id"].as_str().unwrap().into(), it["value"].as_i64().unwrap()))
        .collect()
}

/// The bridge values are those of DDS.
#[test]
fn tables_and_pbn_give_the_same_values_in_order() {
    let folder = with_deals();
    let text = std::fs::read_to_string(folder.path("deals.tsv")).unwrap();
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
    folder.write(
        "deals",
        "id;north;east;south;west\n\u{1b}[2J;A...;K...;Q...;J...\n\nbad;A...;A...;Q...;J...\n",
    );
    let ran = folder.run("solve spades deals");
    ran.failed(1, "deals: row 2 (line 4, id bad): the deal is impossible: two hands hold AS");
    assert!(ran.out.contains(r"\u{1b}[2J") && ran.out.contains(" AS "), "{}", ran.out);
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
