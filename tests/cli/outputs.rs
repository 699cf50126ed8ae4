//! The one rule for every file that a command writes.

use crate::support::Folder;

const MATCH: &str = "match othello random random --games 4 --seed 1";
const TRAIN: &str = "train spades table:hands=20";

#[test]
fn an_output_replaces_its_own_kind_and_anything_else_only_by_force() {
    let commands = [
        format!("{MATCH} --html"),
        format!("{MATCH} --csv"),
        "report games --html".to_owned(),
        "report games --csv".to_owned(),
        format!("{TRAIN} --out model --plot"),
        format!("{TRAIN} --plot curve --out"),
        "replay packets --export".to_owned(),
    ];
    let others = [
        "my notes",
        "server = 'embedded'",
        "game,seed\nskat,1",
        "<svg xmlns=\"http://www.w3.org/2000/svg\"><text>logo</text></svg>",
        "<!DOCTYPE html><html lang=\"en\"><title>us against them</title></html>",
    ];
    let folder = Folder::new();
    folder.copy("games", "matches/othello-v1.jsonl");
    folder.copy("packets", "packets/reversi-lo.pcap");
    for command in commands {
        for other in others {
            let output = folder.write("out", other).run(&format!("{command} out"));
            output.failed(2, "out exists, and is left as it is");
            assert!(output.out.is_empty() && folder.bytes("out") == other.as_bytes(), "{command}");
        }
        for flag in ["--force", ""] {
            assert_eq!(folder.run(&format!("{command} out {flag}")).status, 0, "{command}");
            assert!(folder.bytes("out").len() > 200);
        }
    }
    folder.run("report games --csv ./games --force").failed(2, "the same file");
    let table = folder.run("report games --csv").out;
    for added in [table.repeat(2), table.clone() + "my note\n", table.replace("\n", ",My Note\n")] {
        folder.write("out", added).run("report games --csv out").failed(2, "out exists");
    }
    folder.copy("table", "models/spades-table-v1.model");
    let words = "match spades table:model=table static --html table --force";
    folder.run(words).failed(2, "would overwrite a strategy's file");
    if cfg!(target_os = "linux") {
        let mut piped = folder.command("report - --csv games --force");
        piped.stdin(std::fs::File::open(folder.path("games")).unwrap());
        assert_eq!(piped.output().unwrap().status.code(), Some(2));
    }
    folder.run(&format!("{MATCH} --html -")).failed(2, "`-` names none");
    folder.run(&format!("{MATCH} --out -")).failed(2, "`-` names none");
}

#[test]
fn training_keeps_another_kind_of_model_and_what_was_learned_in_play() {
    let folder = Folder::new();
    folder.copy("skat", "models/skat-lms-v1.model");
    folder.run(&format!("{TRAIN} --out skat")).failed(2, "a model file of the kind skat/lms");
    assert_eq!(folder.run(&format!("{TRAIN} --out grown")).status, 0);
    for name in ["grown", "new"] {
        let words = format!("match spades table:learn={name} static --games 2 --rules max_hands=3");
        assert_eq!(folder.run(&words).status, 0);
        let learned = folder.bytes(name);
        folder.run(&format!("{TRAIN} --out {name}")).failed(2, "has learned in play");
        assert!(folder.bytes(name) == learned);
    }
}

#[cfg(unix)]
#[test]
fn a_report_that_cannot_be_written_leaves_the_earlier_one_whole() {
    let folder = Folder::new();
    assert_eq!(folder.run(&format!("{MATCH} --out games --html page")).status, 0);
    let earlier = folder.bytes("page");
    let script = "trap '' XFSZ; ulimit -f 2; exec \"$0\" report games --html page";
    folder.shell(script).failed(1, "cannot write page");
    assert!(folder.bytes("page") == earlier && folder.list(".").len() == 2);
    assert!(folder.run("report games --html /dev/stdout").out.contains("<!DOCTYPE"));
}
