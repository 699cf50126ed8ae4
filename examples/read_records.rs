//! Steps through other programs' records of Skat, Tichu or Othello, and sums each game up.
//!
//! ```sh
//! cargo run --example read_records [FILE]
//! ```
//!
//! Without a file it reads `fixtures/records/skat-iss.txt`.

use std::error::Error;

use ggzbot::game::records::RecordedGame;
use ggzbot::game::records::format::RecordFormat;
use ggzbot::game::{Game, Seat};
use ggzbot::games::{othello, skat, tichu};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/records/skat-iss.txt");

fn print_game<G: Game>(game: &RecordedGame<G>) {
    // The title comes from the file, so its control characters are not passed to the terminal.
    println!("{} turns. {}", game.turns.len(), game.notes.title.escape_debug());
    for turn in game.turns.iter().take(6) {
        let choices = G::legal_actions(&turn.view).len();
        println!("  seat {} chose {} out of {choices}", turn.seat, turn.action);
    }
    match game.outcome {
        Some(outcome) => {
            let points: Vec<_> = Seat::all(G::SEATS).map(|seat| outcome.points(seat)).collect();
            println!("  points by seat: {points:?}");
        }
        None => println!("  the record stops before the end"),
    }
    if let Some(discrepancy) = &game.notes.discrepancy {
        println!("  {}", discrepancy.escape_debug());
    }
}

/// `None` if the file is not in one of this game's formats.
fn print_games<G: Game>(format: &RecordFormat<G>, file: &[u8]) -> Option<()> {
    for (number, game) in (1..).zip(format.games(file)?) {
        print!("Game {number} of {}: ", G::NAME);
        match game {
            Ok(game) => print_game(&game),
            Err(error) => println!("{error}"),
        }
    }
    Some(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::fs::read(std::env::args_os().nth(1).unwrap_or(SAMPLE.into()))?;
    print_games(&skat::records::RECORD_FORMAT, &file)
        .or_else(|| print_games(&tichu::records::RECORD_FORMAT, &file))
        .or_else(|| print_games(&othello::records::RECORD_FORMAT, &file))
        .ok_or_else(|| "the file holds no record of Skat, Tichu or Othello".into())
}
