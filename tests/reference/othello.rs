//! Games and endings of the Fédération Française d'Othello, and published move counts.

use ggzbot::game::{DealSource, Next, Referee, Seat, SeatSet, Seed};
use ggzbot::games::othello::{Board, Event, Othello, Rules};
use serde_json::Value;

use crate::{answers_to, rows};

/// Larger endings are for benchmarks.
const MOST_EMPTIES: usize = 22;

#[test]
#[ignore = "needs GGZBOT_REFERENCE"]
fn endings_have_the_recorded_scores_and_best_moves() {
    let mut rows = rows("othello", &["board", "side", "score", "best"]);
    rows.retain(|row| row["board"].matches('-').count() <= MOST_EMPTIES);
    let obf: String =
        rows.iter().map(|row| format!("{} {};\n", row["board"], row["side"])).collect();
    let answers =
        ["1", "2"].map(|threads| answers_to(&["solve", "othello", "--threads", threads], &obf));
    assert!(answers.iter().all(|answers| answers.len() == rows.len()));
    for (row, answer) in rows.iter().cycle().zip(answers.concat()) {
        let best = answer["best"].as_array().unwrap();
        assert_eq!(answer["value"], row["score"].parse::<i32>().unwrap(), "{row:?}");
        let is_best = |best: &Value| row["best"].split(',').any(|name| best == name.trim());
        assert!(!best.is_empty() && best.iter().all(is_best), "{row:?}: {answer}");
    }
}

#[test]
#[ignore = "needs GGZBOT_REFERENCE"]
fn replay_follows_the_tournament_games() {
    let rows = rows("othello", &["moves", "black", "white", "passes"]);
    let lists: String = rows.iter().map(|row| format!("{}\n", row["moves"])).collect();
    let answers = answers_to(&["replay"], &lists);
    let games = answers[0]["games"].as_array().unwrap();
    assert_eq!(games.len(), rows.len());
    for (row, game) in rows.iter().zip(games) {
        for column in ["black", "white", "passes"] {
            assert_eq!(game[column].to_string(), row[column], "{row:?}");
        }
    }
}

#[test]
#[ignore = "needs GGZBOT_REFERENCE"]
fn tournament_games_end_with_the_recorded_discs_and_passes() {
    for row in rows("othello", &["moves", "black", "white", "passes"]) {
        let (id, mut passes) = (&row["id"], 0);
        let mut count = |_: SeatSet, event: &Event| passes += i32::from(*event == Event::Passed);
        let deals = DealSource::new(Seed::new(0));
        let mut referee =
            Referee::<Othello>::start(&Rules::default(), deals, SeatSet::EMPTY, &mut count)
                .unwrap();
        for name in row["moves"].as_bytes().chunks(2).map(String::from_utf8_lossy) {
            let (seat, square) = (referee.next().seats().first().expect(id), name.parse().unwrap());
            assert!(referee.legal(seat).contains(&square), "game {id} at {square}");
            referee.apply(seat, square, &mut count).unwrap();
        }
        let Next::Over(outcome) = referee.next() else { panic!("game {id} has not ended") };
        let [black, white] = [0, 1].map(|seat| outcome.points(Seat::new(seat, 2).unwrap()));
        let empties = 64 - black - white;
        let recorded = black + empties * (1 + (black - white).signum()) / 2;
        let columns = ["black", "white", "recorded_black", "passes"];
        let expected = columns.map(|column| row[column].parse::<i32>().unwrap());
        assert_eq!([black, white, recorded, passes], expected, "{id}");
    }
}

#[test]
#[ignore = "takes some seconds"]
fn perft_gives_the_published_counts() {
    let perft = |depth| Board::START.perft(depth);
    assert_eq!([1, 2, 3, 4, 5, 6, 7, 8].map(perft), [4, 12, 56, 244, 1396, 8200, 55_092, 390_216]);
    assert_eq!([9, 10, 11, 12].map(perft), [3_005_288, 24_571_284, 212_258_800, 1_939_886_636]);
}
