//! Tournament games of the Fédération Française d'Othello, and published move counts.

use ggzbot::game::{DealSource, Next, Referee, Seat, SeatSet, Seed};
use ggzbot::games::othello::{Board, Event, Othello, Rules};

use crate::rows;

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
        assert_eq!(
            [black, white, recorded, passes],
            columns.map(|c| row[c].parse::<i32>().unwrap()),
            "{id}"
        );
    }
}

#[test]
#[ignore = "takes some seconds"]
fn perft_gives_the_published_counts() {
    let counts = [
        4,
        12,
        56,
        244,
        1396,
        8200,
        55_092,
        390_216,
        3_005_288,
        24_571_284,
        212_258_800,
        1_939_886_636,
    ];
    assert_eq!((1..=12).map(|depth| Board::START.perft(depth)).collect::<Vec<_>>(), counts);
}
