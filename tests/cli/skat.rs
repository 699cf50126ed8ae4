//! Skat's solver, records, models and matches, end to end.

use serde_json::Value;

use crate::support::{Folder, sample};

const SCORES: [i64; 10] = [48, 0, -80, -120, -192, 46, -144, 144, -288, 0];

fn values(items: &[Value]) -> Vec<Option<i64>> {
    items.iter().map(|item| item["value"].as_i64()).collect()
}

fn solved(folder: &Folder, words: &str) -> Vec<Option<i64>> {
    values(&folder.run(&format!("solve skat {words} --json")).json())
}

/// The values are those of skat-dds.
#[test]
fn whole_deals_have_their_values_and_outcomes() {
    let (folder, table) = (Folder::new(), sample("positions/skat-deals.tsv"));
    let rows = table.lines().skip(1).map(|row| row.rsplit('\t').collect::<Vec<_>>());
    let answers =
        rows.map(|cells| (cells[0].parse().unwrap(), if cells[1] == "N" { 1 } else { 61 }));
    let (points, outcomes): (Vec<_>, Vec<_>) = answers
        .map(|(value, least): (i64, i64)| (Some(value), Some((value >= least).into())))
        .unzip();
    folder.write("other", table.to_lowercase().replace('.', " ").replace('\t', ";"));
    folder.write("deals", &table);
    assert_eq!(solved(&folder, "deals"), points);
    assert_eq!(solved(&folder, "other --outcome"), outcomes);
    assert_eq!(solved(&folder, "deals --outcome --without guide,shapes"), outcomes);
    folder.run("solve skat deals --without tabel").failed(2, "did you mean `table`?");
    folder.run("solve skat deals --bridge").failed(2, "--bridge does not apply to skat");
    folder.run("solve spades deals --outcome").failed(2, "--outcome does not apply to spades");
}

#[test]
fn a_position_within_a_trick_is_solved_and_an_impossible_one_is_named() {
    let rows = [
        ("CJ.H10,DJ,S8.S9,,0,H,1,HA,40", ""),
        ("CJ,CJ,S8,,0,G,,,", "it has JC twice"),
        ("CJ.HT,DJ,S8,,0,G,,,", "the players have 2, 1 and 1 cards"),
        ("CJ,DJ,S2,,0,G,,,", "rearhand: `S2` is not a card of Skat"),
        ("CJ,DJ,S8,H7,0,G,,,", "a skat has two cards"),
        ("CJ,DJ,S8,,3,G,,,", "declarer: `3` is not a seat"),
        ("CJ,DJ,S8,,0,X,,,", "game: `X` is not a game"),
        ("CJ,DJ,S8,,0,G,,,117", "only 116 are gone"),
        ("CJ,DJ,S8,,0,Null Ouvert,,,4", "the declarer of a null game has taken a trick"),
        ("CJ,H7,S8.S9,,0,G,0,HA.D7,", "7D does not follow suit"),
    ];
    let folder = Folder::new();
    let header = "forehand,middlehand,rearhand,skat,declarer,game,leader,trick,taken";
    folder.write("deals", rows.iter().fold(header.to_owned(), |all, (row, _)| all + "\n" + row));
    let output = folder.run("solve skat deals --json");
    rows.iter().for_each(|(_, message)| output.failed(1, message));
    // Rearhand is to play. The jack of clubs takes the ace, and the ten falls to the other jack.
    assert!(output.out.starts_with(r#"{"id":"1","value":53,"best":["8S"]"#), "{}", output.out);

    let games =
        [("GH", 88), ("ghs", 88), ("grand hand schneider", 84), ("GO", 116), ("grand_ouvert", 100)];
    let rows = games.map(|(game, taken)| format!("\nCJ,DJ,S8,H7.H8,0,{game},,,{taken}"));
    folder.write("deals", header.to_owned() + &rows.concat());
    assert_eq!(solved(&folder, "deals --outcome"), [1, 1, 0, 1, 0].map(Some));
}

#[test]
fn records_with_every_ending_have_their_scores() {
    let (folder, records) = (Folder::new(), sample("records/skat-iss.txt"));
    let unrecorded = records.replacen("0 CJ", "0 ??", 1).to_lowercase();
    folder.write("saved", format!("My games\r\n\r\n# all\r\n{unrecorded}-----\n```"));
    folder.write("games", &records);
    for file in ["games", "saved"] {
        let replay = &folder.json(&format!("replay {file}"));
        assert_eq!(replay["game"], "skat");
        assert_eq!(values(replay["games"].as_array().unwrap()), SCORES.map(Some));
    }
    let shown = folder.run("replay games --game 4 --decisions --strategy rules --viewpoint 2").out;
    let result = "Seat 0 loses 120: with 2, 107 points in 9 tricks, schneider, overbid";
    assert!(shown.contains(result) && shown.contains("gives points to its partner"), "{shown}");
    assert!(!shown.contains("seat 1 played"), "{shown}");
    let advice = &folder.json("replay games --game 1 --strategy open")["advice"];
    assert!(advice["agreed"].as_u64() > Some(5), "{advice}");
}

#[test]
fn a_bad_record_is_named_and_spoils_no_other() {
    let (folder, records) = (Folder::new(), sample("records/skat-iss.txt"));
    let revoke = "move 9 (1 SK): seat 1 chooses KS, but it must follow suit";
    for (from, to, value, message) in [
        ("v:48", "v:36", Some(48), "line 1: the record scores 36, but by our rules it is 48"),
        ("1 C7 2 DJ", "1 SK 2 DJ", None, revoke),
        ("w DQ.DK", "w DQ.DA", None, "the skat was dealt as QD KD"),
        ("0 C.DQ.DK", "0 CH.DQ.DK", None, "it has picked up the skat"),
        ("0 C.DQ.DK", "0 \u{1b}[2J", None, r"\u{1b}"),
        ("w CJ.SJ", "w CJ.CJ", None, "a deal is 32 different cards"),
        (" 2 DT ]", " ]", Some(0), "the moves stop before the game has ended"),
        ("v:48] ;)", "v:4", None, "the line is cut short in R[...]"),
        ("1 p 2 p", "1 2 p", None, "move 2 (1 2): seat 1 chooses 2, but no game has that value"),
        ("1 p 2 p", "1 p.x 2 p", None, "`p.x` is not a move"),
        ("0 C.DQ.DK", "0 G 0 C.DQ.DK", None, "grand has been named already"),
        ("0 CJ 1", "1 ?? 1", None, "it is not the turn of seat 1"),
        ("GM[Skat]", "GM[Sk", None, "it has no GM[Skat]"),
        ("0 CJ 1 C7 2 DJ 0 SJ", "0 ?? 1 C7 2 DJ 0 ??", None, "past an unrecorded card"),
    ] {
        let output =
            folder.write("games", records.replacen(from, to, 1)).run("replay games --json");
        output.failed(1, message);
        let replay = output.printed();
        let found = values(replay["games"].as_array().unwrap());
        assert_eq!((found[0], &found[1..]), (value, &SCORES.map(Some)[1..]), "{to}");
    }
}

#[test]
fn each_strategy_beats_the_one_below_it() {
    for (strategies, games) in [
        ("rules random", 300),
        ("search:playouts=0 rules", 3000),
        ("mc:deals=2 random", 30),
        ("open rules", 120),
    ] {
        let report = Folder::new().report(&format!("skat {strategies} --games {games}"));
        assert!(report["lead_ci"][0].as_f64() > Some(0.0), "{report}");
    }
}

#[test]
fn a_match_repeats_on_any_threads_and_replays() {
    let folder = Folder::new();
    let [first, second] = ["1 --out a", "3"].map(|jobs| {
        let pair = "search:playouts=60 mc:deals=2,bidding=policy";
        let report = folder.report(&format!("skat {pair} --games 12 --jobs {jobs}"));
        (report["lead"].clone(), report["decisions"].clone())
    });
    assert_eq!(first, second);
    assert_eq!(folder.json("replay a")["games"].as_array().unwrap().len(), 12);
    let shown = folder.run("report a");
    ["grand declared", "null won", "overbid as declarer"].iter().for_each(|text| shown.said(text));
}

#[test]
fn training_repeats_from_its_seed_and_its_models_play() {
    let folder = Folder::new();
    for model in ["lms:deals=100", "policy:deals=100", "guide:walks=600"] {
        folder.train_twice("skat", model);
    }
    folder
        .report("skat search:model=policy,guide=guide,playouts=20 mc:model=lms,deals=1 --games 6");
    folder.run("match skat mc:model=policy rules").failed(2, "where `skat/lms` is needed");
}

#[test]
fn the_samples_of_format_1_play_as_they_did() {
    let folder = Folder::with_models("skat", &["lms", "policy", "guide"]);
    let strategies = "search:model=policy,playouts=0 mc:model=lms,guide=guide,deals=1";
    assert_eq!(folder.report(&format!("skat {strategies} --games 12"))["decisions"], 244);
}

#[test]
fn a_clear_lead_is_named_where_the_win_rates_are_level() {
    let words =
        "match skat search:playouts=0 search:playouts=0,bidding=rules --games 6000 --seed 1";
    Folder::new().run(words).said("search:playouts=0 scores more, so it is stronger");
}
