//! Every format that is read, as people save it. `docs/formats.md` lists them.

use serde_json::{Value, json};

use crate::support::{Folder, sample};

fn first_lines(text: &str, count: usize) -> String {
    text.split_inclusive('\n').take(count).collect()
}

fn each_line(text: &str, form: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| form(line) + "\n").collect()
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn latin(text: &str) -> Vec<u8> {
    text.chars().map(|letter| u8::try_from(letter).unwrap()).collect()
}

type Saved = Vec<(&'static str, Vec<u8>)>;

fn as_text(text: &str) -> Saved {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        ("as it is", text.into()),
        ("on Windows", windows.clone().into()),
        ("on an old Mac", text.trim_end().replace('\n', "\r").into()),
        ("under DOS", format!("{text}\u{1a}").into()),
        ("UTF-16 LE", utf16(&windows, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&windows, u16::to_be_bytes)),
        ("Latin-1", latin(&format!("# Grüße\n{text}"))),
        ("spaced out", each_line(text, |line| format!("  {line} \n")).into()),
        ("under a title", format!("Club night [2024] ;-)\n=====\n\n{text}").into()),
        ("under notes", format!("{{draft}}\n{}{text}", "# note\n".repeat(200)).into()),
        ("in Markdown", format!("```text\n{text}```\n").into()),
    ]
}

fn as_typed(text: &str) -> Saved {
    let mut saved = as_text(text);
    saved.extend([
        ("lower case", text.to_lowercase().into()),
        ("upper case", text.to_uppercase().into()),
        ("wide spaces", text.replace(' ', "  ").into()),
        ("fixed spaces", latin(&text.replace(' ', "\u{a0}"))),
    ]);
    saved
}

/// As a spreadsheet saves lines that it has taken for one cell each.
fn as_lines(text: &str) -> Saved {
    let mut saved = as_typed(text);
    saved.extend([
        ("empty cells", each_line(text, |line| format!("{line};;")).into()),
        ("empty rows", text.replace('\n', "\n,,,\n").into()),
        ("quoted", each_line(text, |line| format!("\"{}\"", line.replace('"', "\"\""))).into()),
    ]);
    saved
}

fn as_table(text: &str) -> Saved {
    let quoted = |between: &str| {
        each_line(text, |line| format!("\"{}\"", line.replace('\t', &format!("\"{between}\""))))
    };
    let mut saved = as_typed(text);
    saved.extend([
        ("commas", quoted(",").into()),
        ("commas and spaces", quoted(", ").into()),
        ("semicolons", format!("sep=;\n{}", text.replace('\t', ";")).into()),
        ("bars", each_line(text, |line| format!("| {} |", line.replace('\t', " | "))).into()),
        ("empty cells", each_line(text, |line| format!("{line};;")).into()),
        ("empty rows", text.replace('\n', "\n\t\t\n;;\n# a comment\n").into()),
    ]);
    saved
}

/// `field` is that of each position, or else of each game.
#[track_caller]
fn all_give(command: &str, saved: Saved, field: &str, expected: Value) {
    let folder = Folder::new();
    for (way, bytes) in saved {
        let output = folder.write("f", bytes).run(&format!("{command} f --json"));
        assert_eq!(output.status, 0, "{way}: {}", output.err);
        let answers = output.json();
        let items = answers[0]["games"].as_array().unwrap_or(&answers);
        let found: Value = items.iter().map(|item| item[field].clone()).collect();
        assert_eq!(found, expected, "{way}");
    }
}

/// Black takes the whole board, at once or after a pass.
fn last_moves() -> String {
    ["X; H8:+64;", "O;"].map(|side| format!("{}O- {side}\n", "X".repeat(62))).concat()
}

fn with(mut saved: Saved, way: &'static str, text: String) -> Saved {
    saved.push((way, text.into()));
    saved
}

#[test]
fn positions_have_their_values() {
    // Each seat has a suit of its own but no trump, so the leader takes every trick.
    let hands = [".AT..", "..AT.", "...AT", "...32"];
    let row = hands.join("\t");
    let table = format!("north\teast\tsouth\twest\tleader\n{row}\tN\n{row}\tE\n");
    let symbols = table.replace(".AT..", "♠— ♥A 10");
    all_give("solve spades", with(as_table(&table), "symbols", symbols), "value", json!([2, 0]));
    let deal = format!("N:{}", hands.join(" "));
    let pbn =
        ["W", "N"].map(|dealer| format!("[Dealer \"{dealer}\"]\n[Deal \"{deal}\"]\n\n")).concat();
    all_give("solve spades", as_lines(&pbn), "value", json!([2, 0]));
    all_give("solve spades", as_text(&format!("{deal}\n"))[..9].into(), "value", json!([2]));
    all_give("solve spades", vec![("title", format!("Deals\n{deal}").into())], "value", json!([2]));

    // The jack takes the last trick: for the declarer, and then against him.
    let skat = "forehand\tmiddlehand\trearhand\tdeclarer\tgame\n\
        CJ\tHA\tHT\t0\tgrand hand\nCJ\tHA\tHT\t2\tG\n";
    let symbols = skat.replace("\tH", "\t♥").replace("\t2\t", "\t2,0\t");
    all_give("solve skat", with(as_table(skat), "symbols", symbols), "value", json!([23, 0]));

    let endings = sample("positions/doppelkopf-endings.tsv");
    all_give("solve doppelkopf", as_table(&endings), "value", json!([157, 17, 24, 0, 51]));

    let obf = last_moves();
    let commas = obf.replace(' ', ",").replace(';', "");
    all_give("solve othello", with(as_lines(&obf), "commas", commas), "value", json!([64, -64]));
    let table = format!("board\tside\n{}", each_line(&obf, |line| line[..66].replace(' ', "\t")));
    all_give("solve othello", as_table(&table), "value", json!([64, -64]));
}

#[test]
fn records_have_their_results() {
    let iss = first_lines(&sample("records/skat-iss.txt"), 3);
    let commas = iss.replace(' ', ",");
    all_give("replay", with(as_lines(&iss), "commas", commas), "value", json!([48, 0, -80]));

    let bsw = sample("records/tichu-bsw.tch");
    let commas = bsw.replace("5 ", "5,");
    let saved = with(as_lines(&bsw), "commas", commas.replace("5,-", "5 -"));
    let saved = with(saved, "a name like a card", bsw.replace("ada", "Herr Dr"));
    all_give("replay", saved, "final_scores", json!([[60, 740]]));

    let (lists, discs) = (sample("records/othello.txt"), json!([23, 5, 58]));
    all_give("replay", as_lines(&lists), "black", discs.clone());
    all_give("replay", as_lines(&sample("records/othello.ggf")), "black", discs);
    let table = format!("moves\tid\n{}", each_line(&lists, |list| format!("{list}\t7")));
    all_give("replay", as_table(&table), "id", json!(["7", "7", "7"]));
}

#[test]
fn our_own_files_give_the_same_games() {
    for (command, path) in [
        ("replay", "captures/module-reversi.jsonl"),
        ("replay", "saved/skat-v1.jsonl"),
        ("replay", "matches/othello-v1.jsonl"),
        ("report", "matches/othello-v1.jsonl"),
    ] {
        let (folder, text) = (Folder::new(), sample(path));
        let read = |bytes| folder.write("f", bytes).run(&format!("{command} f --json")).json();
        let expected = read(text.clone().into_bytes());
        assert!(expected[0]["games"] == 6 || expected[0]["games"][0].is_object());
        for (way, bytes) in as_text(&text) {
            assert_eq!(read(bytes), expected, "{path}, {way}");
        }
    }
}

#[test]
fn a_match_goes_on_in_any_file_that_can_be_appended_to() {
    let folder = Folder::new();
    for (way, bytes) in as_text(&first_lines(&sample("matches/spades-v1.jsonl"), 3)) {
        let call = "match spades static random --rules max_hands=2 --games 4 --out f --json";
        let output = folder.write("f", &bytes).run(call);
        if way.starts_with("UTF-16") {
            assert!(output.status != 0 && output.err.contains("save it as UTF-8"), "{output:?}");
            assert_eq!(folder.bytes("f"), bytes);
        } else {
            assert_eq!(output.status, 0, "{way}: {}", output.err);
            assert_eq!(folder.json("report f")["games"], 4, "{way}");
        }
    }
}

#[test]
fn a_configuration_means_the_same_or_says_why_it_is_no_toml() {
    let text = "server = \"embedded\"\n[[bot]]\nname = \"ada\"\ngame = \"spades\"\npace = \"1s\"\n\
        strategy = \"static:nil=false\"\nhost = [\"ada\", \"bot\", \"open\", \"bot\"]\n\
        rules = { target_score = 250 }\n";
    let curly = text.replace(" \"", " “").replace("[\"", "[„").replace('"', "”");
    let folder = Folder::new();
    for (way, bytes) in with(as_typed(text), "curly quotes", curly) {
        let output = folder.write("f", bytes).run("check --config f");
        let advice = match way {
            "under a title" | "under notes" => Some("a title or a note needs `#`"),
            "in Markdown" => Some("Markdown fences"),
            "fixed spaces" => Some("plain spaces"),
            "curly quotes" => Some("straight quotes"),
            _ => None,
        };
        if let Some(advice) = advice {
            output.failed(2, advice);
            continue;
        }
        let plan = "ada logs in as a guest, plays spades with static:nil=false, and hosts a table \
            for ada, the server's ai, anyone, the server's ai (target_score = 250)";
        assert!(output.out.to_lowercase().contains(plan), "{way}: {output:?}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line_and_cause() {
    let (iss, bsw) = (sample("records/skat-iss.txt"), sample("records/tichu-bsw.tch"));
    let parties = "hand0,hand1,hand2,hand3,re_seats,first\nCQ,DK,D9,DA,0,1,2";
    let long_record = format!("(;GM[Othello]C[{}];)", "x".repeat(1 << 20));
    let long_hand = bsw.replacen("ada GA", "ada S5 GA", 1);
    let long_start = bsw.replacen("ada SD", "ada GA SD", 1);
    let formula = format!("#NAME?\n{}", last_moves());
    for (command, text, message) in [
        ("replay", &*long_hand, "line 7: in round 1, seat 0 has more than 14"),
        ("replay", &long_start, "line 2: in round 1, seat 0 has more than 8"),
        ("replay", &iss.to_lowercase().replace('\n', ""), "line 1: it holds several records"),
        ("replay", &format!("(;GM[Sk\n{iss}"), "line 1: it is not a record of Skat"),
        ("replay", "id,moves\n1,f5,d6,c3", "line 2: game 1: it has more cells than the header"),
        ("replay", &long_record, "line 1: game 1: a record may have 1 MiB"),
        ("solve doppelkopf", parties, "(line 2): it has more cells than the header"),
        ("solve othello", &formula, "row 1 (line 1): `NAME` is not a board"),
        ("solve spades", "Deals\nnorth east south west\n", "(line 2 needs them alone between"),
        ("solve spades", "north,east,south,wset\n", "(line 1 lacks west)"),
    ] {
        Folder::new().write("f", text).run(&format!("{command} f")).failed(1, message);
    }
}

#[test]
fn utf16_without_its_mark_is_refused_by_name() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        for (command, status) in
            [("replay", 1), ("report", 2), ("solve skat", 2), ("check --config", 2)]
        {
            let output =
                Folder::new().write("f", utf16("text\n", order)).run(&format!("{command} f"));
            output.failed(status, "UTF-16 without a byte order mark");
        }
    }
}

#[test]
fn a_newer_version_is_refused_whatever_its_fields() {
    for (command, text, status, message) in [
        ("replay", r#"{"capture":2,"server":[]}"#, 1, "capture file version 2; ggzbot reads 1"),
        ("replay", r#"{"saved":2}"#, 1, "saved file version 2; ggzbot reads 1"),
        ("replay", r#"{"match":3}"#, 1, "match file version 3; ggzbot reads 2"),
        ("report", r#"{"match":3}"#, 1, "match file version 3; ggzbot reads 2"),
        ("check --config", "version = 2\ncolour = 'red'", 2, "reads version 1 alone"),
    ] {
        Folder::new().write("f", text).run(&format!("{command} f")).failed(status, message);
    }
}

#[test]
fn a_report_overwrites_no_stored_games() {
    let (folder, saved) = (Folder::new(), sample("saved/skat-v1.jsonl"));
    folder.write("match", sample("matches/othello-v1.jsonl"));
    for text in [saved.clone(), format!("My games\n{saved}")] {
        folder.write("f", text).run("report match --csv f").failed(2, "would overwrite");
    }
}
