//! `analyse`.

use serde_json::Value;

use crate::support::{Folder, Output, fixture, sample};

const GAMES: [&str; 5] = ["spades", "skat", "tichu", "doppelkopf", "othello"];
const SKAT: &str = "hand: JC JS AC TC KC AS TS 7H 8H 7D\nbids: 18 hold pass pass grand_hand\n";
const SKAT_OTHERS: &str =
    "hand 1: JH JD QC 9C KS QS AH TH AD TD\nrearhand: 8C 7C 9S 8S 7S KH QH 9H KD QD\n";

fn analyse(game: &str, text: impl Into<Vec<u8>>) -> Output {
    Folder::new().feed(&format!("analyse {game} - --work 0.05 --json"), text)
}

fn column(answer: &Value, key: &str) -> Vec<Value> {
    answer["actions"].as_array().unwrap().iter().map(|action| action[key].clone()).collect()
}

#[test]
fn the_samples_of_format_1_have_their_right_actions() {
    for game in GAMES {
        let text = sample(&format!("analysis/{game}-v1.txt"));
        let answer = Folder::new()
            .feed(&format!("analyse {game} - --work 0.3 --json"), text.clone())
            .object();
        let right = text.lines().last().unwrap();
        assert!(right.split(' ').any(|action| answer["best"] == action), "{answer}");
    }
}

#[test]
fn the_other_hands_add_exact_values_and_change_no_estimate() {
    let [own, all] = [SKAT.to_owned(), format!("{SKAT}{SKAT_OTHERS}")]
        .map(|text| analyse("skat", text).object());
    assert_eq!((column(&own, "value").len(), column(&own, "value")), (10, column(&all, "value")));
    assert!(column(&own, "exact").iter().all(Value::is_null));

    let table = "forehand\tmiddlehand\trearhand\tskat\tdeclarer\tgame\nJC JS AC TC KC AS TS 7H 8H 7D\t\
        JH JD QC 9C KS QS AH TH AD TD\t8C 7C 9S 8S 7S KH QH 9H KD QD\t9D 8D\t0\tgrand";
    let solved = Folder::new().feed("solve skat - --json", table).object();
    assert_eq!(
        column(&all, "exact").iter().map(|value| value.as_i64().unwrap()).max(),
        solved["value"].as_i64()
    );
}

#[test]
fn a_position_reads_as_people_type_it() {
    let clean = analyse("skat", format!("{SKAT}play: JC JD 7C")).object();
    let utf16 = format!("\u{feff}{SKAT}play: JC JD 7C").replace('\n', "\r\n");
    for text in [
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Vec::from(
            "My game\n```\nHand = s10, SA, ♠J, CA; C10 CK\n  H7 H8 D7 # what is left\n\
             Bids: 18 hold pass\n pass grand_hand\nTrick 1: forehand: cj, dj, c7\n```",
        ),
    ] {
        assert_eq!(analyse("skat", text).object(), clean);
    }
}

#[test]
fn an_impossible_position_gets_its_cause() {
    let spades = "seat: 0\nhand: AS KS 2S AH KH 2H AD KD 2D AC KC 3C 2C\nbids: 7 2 2 2\n";
    let doppelkopf = "seat: 3\nhand: QC QH JS JD AD KD 9D AS KS 9S KH 9H\n";
    let tichu = "seat: 1\nhand: 2R 3G 4B 5S 7R 7G 9S 9B 9R 9G JS QG KB AR\n";
    for (game, text, cause) in [
        ("skat", SKAT.replace("7D", "JC"), "line 1: seat 0 has JC too often"),
        ("skat", SKAT.replace("7D", "2D"), "the deck has no 2D"),
        ("skat", SKAT.replace(" 7D", ""), "has 9 cards, but needs all 10"),
        ("skat", SKAT.replace("hold", "20"), "line 2: seat 0 chooses 20, but it must hold or pass"),
        ("skat", SKAT.replace("_hand", ""), "needs its two `discards`"),
        ("skat", format!("{SKAT}play: JC JS 7C"), "seat 0 has JS, but that is played by seat 1"),
        ("skat", format!("{SKAT}seat: 0\nplay: JC"), "seat 1 is to act, and not seat 0"),
        (
            "skat",
            format!("{SKAT}seat: 0\nplay: 7H AH 9H AD 8D AC"),
            "line 4: seat 0 chooses AC, but it must follow",
        ),
        ("skat", format!("{SKAT}plya: JC"), "line 3: `plya` is no key; did you mean `play`?"),
        ("skat", format!("{SKAT}version: 2"), "only version 1"),
        ("spades", format!("{SKAT}game: skat"), "a position of skat"),
        ("spades", format!("{spades}play: AS"), "spades are not broken"),
        ("spades", format!("{spades}play: AH 3D 4D 5D"), "no deal fits"),
        ("spades", format!("{spades}score: 600 0"), "the game is over"),
        ("doppelkopf", format!("{doppelkopf}play: 3:kontra AC TC KC"), "not of that party"),
        ("doppelkopf", format!("{doppelkopf}play: AC AC AC"), "no hand holds that card"),
        ("tichu", format!("{tichu}play: mahjong"), "needs the `leader`"),
        ("tichu", format!("{tichu}leader: 0\nplay: 8R.8G 7R.7G"), "does not beat"),
        ("tichu", format!("{tichu}calls: 0:grand 0:tichu"), "it has called already"),
        (
            "tichu",
            format!("{tichu}leader: 0\ngiven: 2R 3B 4R\nreceived: AR KB QG\nplay: mahjong"),
            "given 2R away",
        ),
        ("skat", format!("dealer: 1\ngame: spades\n{spades}dealer: 1"), "a position of spades"),
        ("othello", "moves: f5 d6\nseat: white".to_owned(), "black is to move"),
        ("othello", "moves: f5 f5".to_owned(), "which is taken"),
        ("othello", "Dear Ada,".to_owned(), "it is no position"),
    ] {
        analyse(game, text).failed(1, cause);
    }
}

#[test]
fn a_record_that_stops_in_mid_game_is_a_position() {
    assert_eq!(analyse("othello", "e6f4e3f6g5d6e7f5").object()["best"], "c5");
    let log = sample("records/tichu-bsw.tch");
    let cut: Vec<_> = log.lines().take(24).collect();
    assert!(
        column(&analyse("tichu", cut.join("\n")).object(), "action")
            .iter()
            .all(|action| action != "decline")
    );

    let folder = Folder::new();
    folder
        .feed("play doppelkopf rules --seed 1 --hint rules --save game", "auto\n".repeat(12))
        .said("Saved");
    assert!(!column(&folder.json("analyse doppelkopf game --work 0.05"), "exact").is_empty());
    folder.run("analyse skat game").failed(1, "another game");
    folder
        .copy("over", "records/othello.pgn")
        .run("analyse othello over --game 1")
        .failed(1, "ggzbot review");
}

#[test]
fn a_decision_of_a_review_is_a_position() {
    let folder = Folder::new();
    folder.copy("games", "records/skat-iss.txt");
    let review = folder.json("review games --game 1 --work 0.05");
    let decision = &review["games"][0]["decisions"][12];
    let position = folder
        .run(&format!("review games --game 1 --work 0.05 --decision {}", decision["decision"]));
    let answer = analyse("skat", position.out).object();
    assert_eq!([&answer["seat"], &answer["played"]], [&decision["seat"], &decision["played"]]);
    assert_eq!(column(&answer, "action").len(), decision["candidates"].as_array().unwrap().len());
}

#[test]
fn a_suite_tries_any_strategy_and_goes_on_past_a_bad_file() {
    for game in GAMES {
        let folder = Folder::new();
        std::fs::create_dir(folder.path("suite")).unwrap();
        folder
            .copy("suite/a.txt", &format!("analysis/{game}-v1.txt"))
            .write("suite/notes", "Ours.");
        let outside = format!("exec:'{}' engine bot best", env!("CARGO_BIN_EXE_ggzbot"));
        folder
            .run_with(&format!("analyse {game} suite --strategy"), &outside)
            .said("is right in 1 of 1");
    }
    let folder = Folder::new();
    let text = std::fs::read_to_string(fixture("analysis/othello-v1.txt")).unwrap();
    folder.write("a", text.replace("best: c5", "best: a1")).write("b", "moves: f5\n");
    folder.write("c", text.replace("best: c5", "best: g4")).write("d", text);
    let output = folder.run("analyse othello .");
    output.failed(1, "a1 is not legal here");
    output.failed(1, "it needs the right actions");
    assert_eq!(output.out, "c: c5, where g4 is right\nbest is right in 1 of 4 positions.\n");
}
