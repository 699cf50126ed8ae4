//! `replay` over the captures of the real ggzd.

use serde_json::{Value, json};

use crate::support::{Folder, fixture, sample};

fn lines(capture: &str) -> Vec<Value> {
    let text = sample(&format!("captures/{capture}.jsonl"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// The same traffic, with neighbouring reads joined and then cut every `size` bytes.
fn resplit(lines: &[Value], size: usize) -> Vec<Value> {
    let same_stream = |a: &Value, b: &Value| {
        a["hex"].is_string() && (&a["conn"], &a["dir"]) == (&b["conn"], &b["dir"])
    };
    let cut = |run: &[Value]| {
        let digits: String = run.iter().filter_map(|line| line["hex"].as_str()).collect();
        let parts = digits.as_bytes().chunks(2 * size).map(|part| {
            let mut line = run[0].clone();
            line["hex"] = json!(std::str::from_utf8(part).unwrap());
            line
        });
        if digits.is_empty() { run.to_vec() } else { parts.collect() }
    };
    lines.chunk_by(same_stream).flat_map(cut).collect()
}

#[test]
fn every_capture_gives_what_is_expected_however_it_is_split() {
    let (folder, mut compared) = (Folder::new(), 0);
    for entry in std::fs::read_dir(fixture("captures")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let Some(name) = name.strip_suffix(".jsonl") else { continue };
        let original = lines(name);
        folder.write("0", text(&original));
        for (file, size) in [("1", 1), ("2", 7), ("3", 1 << 20)] {
            folder.write(file, text(&resplit(&original, size)));
        }
        let replays = folder.run("replay --json 0 1 2 3").json();
        assert_eq!(replays.len(), 4);
        let Ok(expected) = std::fs::read(fixture(&format!("captures/{name}.expect.json"))) else {
            continue;
        };
        for (key, value) in serde_json::from_slice::<Value>(&expected).unwrap().as_object().unwrap()
        {
            replays.iter().for_each(|replay| assert_eq!(&replay[key], value, "{name}: {key}"));
        }
        compared += 1;
    }
    assert!(compared >= 17);
}

#[test]
fn a_partner_and_a_spectator_see_the_same_result() {
    for (capture, other) in [("spades-partners-rematch", "bob"), ("spades-spectator", "sam/game")] {
        let folder = Folder::new();
        let first = folder.write("c", text(&lines(capture))).run("replay --json c").json();
        let second = folder.run(&format!("replay --json c --viewpoint {other}")).json();
        assert_ne!(first[0]["seat"], second[0]["seat"]);
        assert_eq!(first[0]["options"], second[0]["options"]);
        assert_eq!(first[0]["games"][0]["final_scores"], second[0]["games"][0]["final_scores"]);
        folder.run("replay c --viewpoint alise").failed(2, "did you mean `alice`?");
    }
}

/// Replaces the first `from` that the server sends to alice's game, and replays the result.
fn tampered(capture: &str, from: &str, to: &str) -> (usize, crate::support::Output) {
    let mut lines = resplit(&lines(capture), 1 << 20);
    let holds = |line: &Value| {
        line["conn"] == "alice/game"
            && line["dir"] == "s2c"
            && line["hex"].as_str().unwrap().contains(from)
    };
    let place = lines.iter().position(holds).unwrap();
    lines[place]["hex"] = json!(lines[place]["hex"].as_str().unwrap().replacen(from, to, 1));
    (place + 1, Folder::new().write("c", text(&lines)).run("replay c"))
}

#[test]
fn a_server_that_breaks_the_rules_is_found_out_at_its_line() {
    let nil = "spades-nil-badplay-sync";
    let cases = [
        (nil, "00041001", "00041002", "the trick goes to seat 3"),
        (nil, "00070f010e0200", "00070f01020200", "is in our hand"),
        (nil, "0400000000000000010000003f", "04000000000000000100000040", "the score is 64"),
        ("spades-partners-rematch", "000902000000020103", "000902000000020002", "not by our rules"),
        ("module-reversi", "00000013", "00000000", "plays a1"),
        ("module-reversi", "00000003ffffffff", "0000000300000001", "goes to white"),
    ];
    for (capture, from, to, cause) in cases {
        let (line, output) = tampered(capture, from, to);
        output.failed(1, cause);
        let is_placed = output.err.contains(&format!("c: line {line}: alice/game"));
        assert!(is_placed || capture.contains("reversi"));
    }
}

#[test]
fn a_file_that_is_cut_short_or_damaged_is_refused() {
    let (whole, folder) = (text(&lines("module-spades")), Folder::new());
    let after = |lines: usize| whole.match_indices('\n').nth(lines - 1).unwrap().0 + 1;
    let cases = [
        (whole[..after(90)].to_owned(), "line 90: the file is cut short"),
        (whole[..after(90) + 20].to_owned(), "line 91: the file is cut short"),
        (whole[..after(1)].to_owned(), "cut short"),
        (String::new(), "empty"),
        (whole.replacen("\"hex\":\"3c", "\"hex\":\"3g", 1), "line 3: the line is damaged"),
        (whole.replacen("\"capture\":1", "\"capture\":2", 1), "version 2"),
        ("[".repeat(100_000), "line 1"),
    ];
    for (content, cause) in cases {
        folder.write("c", content).run("replay c").failed(1, cause);
    }
    folder.run("replay missing").failed(2, "missing: cannot read it");
}

#[test]
fn the_text_tells_the_game_and_disarms_foreign_text() {
    let mut lines = lines("spades-rejoin");
    lines[0]["scenario"] = json!("\u{1b}[2J");
    let output = Folder::new().write("c", text(&lines)).run("replay c");
    assert!(output.out.contains("1. seat 3 leads  KH QH 3H AH  seat 2 wins"), "{}", output.out);
    assert!(output.out.contains("Seats 0+2 win, 82 to 30.") && !output.out.contains('\u{1b}'));
}
