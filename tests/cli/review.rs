//! `review`.

use serde_json::Value;

use crate::support::{Background, Folder, fixture, sample};

/// Matches of few deals, with the number of their games.
const SHORT_MATCHES: [(&str, &str); 5] = [
    ("spades", "--games 2 --rules max_hands=2"),
    ("skat", "--games 6"),
    ("tichu", "--games 2 --rules max_rounds=1"),
    ("doppelkopf", "--games 2"),
    ("othello", "--games 2"),
];

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn decisions(review: &Value) -> impl Iterator<Item = &Value> {
    list(&review["games"]).iter().flat_map(|game| list(&game["decisions"]))
}

#[test]
fn in_every_game_a_random_player_loses_more_and_its_mistakes_make_a_suite() {
    for (game, length) in SHORT_MATCHES {
        let folder = Folder::new();
        folder.report(&format!("{game} search:level=8 random {length} --out games"));
        let review = folder.json("review games --work 0.03 --positions suite --html page");
        let [strong, weak] = list(&review["players"]) else { panic!("{review}") };
        assert_eq!(
            [&review["game"], &strong["name"], &weak["name"]],
            [game, "search:level=8", "random"]
        );
        assert!(number(&weak["loss"]) > 2.0 * number(&strong["loss"]), "{strong} {weak}");
        assert_eq!(
            number(&strong["decisions"]) + number(&weak["decisions"]),
            decisions(&review).count() as f64
        );
        for decision in decisions(&review) {
            let order =
                [&0.into(), &decision["loss_ci"][0], &decision["loss"], &decision["loss_ci"][1]];
            assert!(order.map(number).is_sorted(), "{decision}");
            assert!(
                decision["loss"] == 0.0 || decision["played"] != decision["best"],
                "{decision}"
            );
        }
        let mistakes = list(&review["mistakes"]);
        assert!(mistakes.len() > 2 && mistakes.iter().map(|own| -number(&own["loss"])).is_sorted());

        let right = |strategy| {
            let suite =
                folder.run(&format!("analyse {game} suite --strategy {strategy} --json")).printed();
            assert!(list(&suite["errors"]).is_empty(), "{suite}");
            number(&suite["right"])
        };
        assert!(right("search:level=8") > right("random"), "{game}");
    }
}

#[test]
fn the_result_does_not_depend_on_the_threads_or_on_the_other_games() {
    let folder = Folder::new();
    folder.copy("games", "records/skat-iss.txt");
    let review =
        |more: &str| folder.json(&format!("review games --work 0.05 {more}"))["games"].take();
    let whole = review("--jobs 1");
    assert_eq!(whole, review("--jobs 3"));
    assert_eq!(whole[1], review("--game 2")[0]);
    assert!(
        list(&whole[0]["decisions"])
            .iter()
            .any(|decision| decision["open"]["unit"] == "card points")
    );
}

#[test]
fn a_choice_is_judged_alike_wherever_the_hidden_cards_lie() {
    let record = |second: &str, third: &str| {
        format!(
            "(;GM[Skat]P0[ada]P1[bea]P2[cy]MV[w CJ.SJ.CA.CT.CK.CQ.C9.SA.ST.H7.{second}.{third}.DQ.DK \
             1 p 2 p 0 18 0 CH 0 H7 ];)"
        )
    };
    let hands = ["HJ.C8.C7.SK.SQ.S9.HA.HT.D7.D8", "DJ.S8.S7.HK.HQ.H9.H8.DA.DT.D9"];
    let [first, second] = [record(hands[0], hands[1]), record(hands[1], hands[0])].map(|text| {
        let review = Folder::new().feed("review - --work 0.1 --json", text).printed();
        let own = decisions(&review).filter(|decision| decision["seat"] == 0);
        own.map(|own| [own["loss"].clone(), own["candidates"][0]["value"].clone()])
            .collect::<Vec<_>>()
    });
    assert!(first.len() == 3 && first == second, "{first:?} {second:?}");
}

#[test]
fn it_takes_every_kind_of_file_and_fits_one_screen() {
    for (path, player) in [
        ("captures/spades-nil-badplay-sync.jsonl", ""),
        ("captures/spades-rejoin.jsonl", ""),
        ("captures/ggzbot-skat.jsonl", ""),
        ("captures/ggzbot-doppelkopf.jsonl", ""),
        ("captures/ggzbot-tichu.jsonl", ""),
        ("packets/reversi-lo.pcap", "opening"),
        ("saved/skat-v1.jsonl", "person"),
        ("records/tichu-bsw.tch", ""),
        ("records/othello.wtb", ""),
    ] {
        let output = Folder::new()
            .run_with("review --work 0.01 --html page", fixture(path).to_str().unwrap());
        output.said("Mean loss");
        output.said(player);
        let fits = output.out.lines().count() <= 23
            && output.out.lines().all(|line| line.chars().count() <= 80);
        assert!(fits, "{path}:\n{}", output.out);
    }
}

#[test]
fn it_goes_on_past_damaged_and_missing_games() {
    let folder = Folder::new();
    folder.report("skat rules random --games 12 --out games");
    let text = folder.read("games");
    let mut lines: Vec<&str> = text.lines().collect();
    let wrong = lines[7].replacen("\"actions\":[", "\"actions\":[\"JC\",", 1);
    (lines[2], lines[7]) = (&lines[2][..30], &wrong);
    lines.remove(10);
    folder.write("games", lines.join("\n"));
    let output = folder.run("review games --work 0.01 --json");
    output.failed(1, "games: line 3");
    let review = output.printed();
    let numbers: Vec<_> =
        list(&review["games"]).iter().map(|game| number(&game["number"]) as u64).collect();
    assert_eq!((numbers, list(&review["errors"]).len()), (vec![1, 3, 4, 5, 6, 8, 9, 11, 12], 3));
}

#[test]
fn it_says_why_it_stops_also_after_records_with_errors() {
    let sound = sample("records/skat-iss.txt");
    let sound = sound.lines().find(|line| line.starts_with("(;")).unwrap();
    let unfinished = "(;GM[Skat]MV[w CJ.SJ.CA.CT.CK.CQ.C9.SA.ST.H7.HJ.C8.C7.SK.SQ.S9.HA.HT.D7.D8.\
                      DJ.S8.S7.HK.HQ.H9.H8.DA.DT.D9.DQ.DK 1 p ];)";
    let bad = "(;GM[Skat]MV[w XX ];)\n".repeat(1000);
    let review = |text: String| Folder::new().feed("review - --work 0.01", text);
    review(format!("{sound}\n{unfinished}\n{bad}{sound}\n")).failed(1, "1000 bad ones in a row");
    review(format!("{sound}\n{unfinished}\n{}", "x".repeat(17 << 20))).failed(1, "line 3");
    review(format!("{unfinished}\n")).said("1 choice");
}

#[test]
fn a_position_keeps_the_rules_of_its_table() {
    let folder = Folder::new();
    folder.report("othello random random --games 2 --rules overlooks_a1=true --out games");
    let position = folder.run("review games --work 0.01 --game 1 --decision 5").out;
    assert!(position.contains("overlooks_a1=true"), "{position}");
    folder.feed("analyse othello - --work 0.01", position).said("does best");
}

#[cfg(unix)]
#[test]
fn positions_are_private_and_an_interrupted_review_keeps_what_it_has() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    folder.report("skat random random --games 600 --out games");
    folder.json("review games --game 1 --work 0.05 --positions suite");
    let first = folder.path(&folder.list("suite")[0]);
    assert_eq!(first.metadata().unwrap().permissions().mode() & 0o077, 0);

    folder.copy("short", "records/skat-iss.txt");
    let mut review = Background::start(folder.command("review short games --work 0.1 --json"));
    review.line_with("mistakes");
    review.signal("INT");
    let (status, rest) = review.end();
    let games = serde_json::from_str(&rest).map_or(0, |rest: Value| list(&rest["games"]).len());
    assert!(status == Some(1) && games < 600, "{status:?} {games}");
}

#[test]
fn a_wrong_call_loses_nothing() {
    let folder = Folder::new();
    folder.copy("games", "records/skat-iss.txt").write("letter", "Dear Ada,");
    for (call, message) in [
        ("--strategy rules", "does not value actions"),
        ("--strategy open", "sees all hands"),
        ("--html letter", "letter exists"),
        ("--html games --force", "a file each"),
        ("--decision 1", "needs --game"),
        ("--game 1 --decision 999", "no decision 999"),
        ("--game 99", "no game 99"),
    ] {
        folder.run(&format!("review games {call}")).failed(2, message);
    }
    folder.run("review letter").failed(1, "neither");
    assert_eq!(folder.read("letter"), "Dear Ada,");
    for _ in 0..2 {
        folder.json("review games --game 1 --work 0.01 --html page");
    }
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    let record = "[Black \"</script><b>\u{1b}[2J\"]\n[White \"<!--\"]\n1. e6 f4 2. e3 f6 3. g5 d6 4. e7 f5 5. c5\n";
    let output = folder.feed("review - --work 0.01 --html page", record);
    output.said("</script>");
    let page = folder.read("page");
    assert!(!output.out.contains('\u{1b}') && !page.contains("<!--") && !page.contains("<b>\\"));
    assert_eq!(page.matches("</script>").count(), 2);
}

#[test]
fn play_offers_a_review_only_when_the_game_is_over() {
    let (folder, call) = (Folder::new(), "play skat rules --seed 1 --hint rules");
    let turns = folder.feed(call, "auto\n".repeat(60)).out.matches("Moves:").count();
    let output = folder.feed(call, format!("review\n{}review\nno\n", "auto\n".repeat(turns)));
    output.said("The review comes when the game is over.");
    output.said("Open skat-review-1.html");
    output.said(" lost ");
    assert!(folder.read("skat-review-1.html").contains("person"));
}
