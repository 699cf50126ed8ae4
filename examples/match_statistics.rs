//! Is one strategy stronger than another? A match with its intervals, and a sequential test.
//!
//! ```sh
//! cargo run --release --example match_statistics
//! ```

use ggzbot::arena::{
    ComparisonError, MatchOptions, Measure, Sprt, SprtResult, WinRateSample, compare,
};
use ggzbot::catalog::Catalog;

/// Does the first player win 55 % of its games, or only half of them?
const TEST: Sprt =
    Sprt { measure: Measure::WinRate, low: 0.5, high: 0.55, alpha: 0.05, beta: 0.05 };

/// Plays until the test is settled.
fn play_a_match() -> Result<Option<SprtResult>, ComparisonError> {
    let mut options = MatchOptions::new(10_000, 1);
    options.sprt = Some(TEST);
    let strategies = ["alphabeta:depth=2", "random"];
    let result = compare(&Catalog::standard(), "othello", strategies, &options)?;
    println!("{} games", result.games);
    println!(
        "win rate {:.3}, within {:.3?}",
        result.win_rate,
        result.win_rate_ci.unwrap_or([0.0, 1.0])
    );
    println!("lead {:+.1} discs", result.lead);
    Ok(result.sprt.map(|test| test.result))
}

/// The same test, on games that were played elsewhere: the wins in each round of two games.
fn judge_other_games(wins_by_round: impl IntoIterator<Item = usize>) -> SprtResult {
    let mut sample = WinRateSample::new(2);
    for wins in wins_by_round {
        sample.record(wins);
        if sample.sequential_test(TEST).result != SprtResult::Undecided {
            break;
        }
    }
    sample.sequential_test(TEST).result
}

fn main() -> Result<(), ComparisonError> {
    if let Some(result) = play_a_match()? {
        println!("the search against random moves: {result:?}");
    }
    println!("two even players: {:?}", judge_other_games([2, 1, 0, 1].repeat(500)));
    Ok(())
}

#[test]
fn a_clear_lead_is_found_and_an_even_match_shows_none() {
    assert_eq!(play_a_match().ok(), Some(Some(SprtResult::Stronger)));
    assert_eq!(judge_other_games([2, 1, 0, 1].repeat(500)), SprtResult::NotStronger);
    assert_eq!(judge_other_games([2, 2]), SprtResult::Undecided);
}
