//! `export` and `selfplay`. The Python tests also read their files, with pyarrow.

use std::collections::BTreeSet;
use std::fs::File;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::{Row, RowAccessor};

use crate::support::Folder;

fn rows(folder: &Folder, name: &str) -> Vec<Row> {
    let reader = SerializedFileReader::new(File::open(folder.path(name)).unwrap()).unwrap();
    reader.get_row_iter(None).unwrap().map(Result::unwrap).collect()
}

#[test]
fn every_kind_of_record_gives_a_row_for_each_decision() {
    for path in [
        "captures/ggzbot-doppelkopf.jsonl",
        "matches/spades-v1.jsonl",
        "packets/reversi-lo.pcap",
        "records/tichu-bsw.tch",
        "records/othello.wtb",
        "saved/skat-v1.jsonl",
    ] {
        let folder = Folder::new();
        let said = folder.copy("games", path).run("export games --out data");
        let rows = rows(&folder, "data");
        said.said(&format!("data: {} decisions", rows.len()));
        assert!(!rows.is_empty(), "{path}");
        for row in rows {
            let (legal, action) =
                (row.get_list(8).unwrap().elements(), row.get_string(10).unwrap());
            assert!(
                legal.len() > 1 && legal.contains(&parquet::record::Field::Str(action.clone())),
                "{row}"
            );
        }
    }
}

#[test]
fn self_play_has_each_deal_once_and_does_not_depend_on_the_threads() {
    let folder = Folder::new();
    for jobs in [1, 3] {
        folder
            .run(&format!(
                "selfplay skat rules random --games 70 --seed 1 --jobs {jobs} --out {jobs}"
            ))
            .said("of 70 games");
    }
    assert!(folder.bytes("1") == folder.bytes("3"));
    let rows = rows(&folder, "1");
    let first = rows.iter().filter(|row| row.get_int(2).unwrap() == 1);
    assert_eq!(first.map(|row| row.get_string(6).unwrap()).collect::<BTreeSet<_>>().len(), 70);
}

#[test]
fn damage_costs_only_its_game_and_no_file_is_lost() {
    let folder = Folder::new();
    folder.report("skat rules random --games 12 --out m");
    folder.write("torn", folder.read("m").replacen("{\"game\":5,", "{\"game\":5;", 1));
    let output = folder.run("export torn --out data");
    output.failed(1, "torn: line 6");
    assert!(output.out.contains("of 11 games"));
    let before = folder.bytes("data");
    folder.run("export m --out data").failed(2, "data exists");
    folder.run("export m --out m --force").failed(2, "a file each");
    folder
        .copy("other", "records/othello.wtb")
        .run("export m other --out data --force")
        .failed(2, "it is of othello");
    folder
        .write("letter", "Dear Ada,")
        .run("export letter --out data --force")
        .failed(1, "no game to export");
    folder.run("selfplay skat rulez --out data --force").failed(2, "did you mean `rules`?");
    assert!(folder.bytes("data") == before);
    assert_eq!(folder.list(".").len(), 5);
}
