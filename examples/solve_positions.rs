//! Solves a position of Skat, Doppelkopf and Othello with open hands, and values every action.
//!
//! ```sh
//! cargo run --release --example solve_positions [SEED]
//! ```

use std::error::Error;
use std::fmt::Display;

use ggzbot::game::{BotRng, DealSource, Game, Referee, SeatSet, Seed};
use ggzbot::games::doppelkopf::{self, Doppelkopf};
use ggzbot::games::othello::{self, Othello};
use ggzbot::games::skat::{self, Skat};

/// Plays random games until one reaches a state that `is_wanted`.
fn random_state<G: Game>(
    rng: &mut BotRng,
    is_wanted: impl Fn(&G::State) -> bool,
) -> Result<G::State, Box<dyn Error>> {
    loop {
        let (deals, out) =
            (DealSource::new(Seed::new(rng.bits())), &mut |_: SeatSet, _: &G::Event| {});
        let mut referee = Referee::<G>::start(&G::match_rules(), deals, SeatSet::EMPTY, out)?;
        while let Some(seat) = referee.next().seats().first() {
            if is_wanted(referee.state()) {
                return Ok(referee.state().clone());
            }
            let action = rng.pick(&referee.legal(seat)).cloned().ok_or("no legal action")?;
            referee.apply(seat, action, out)?;
        }
    }
}

fn print_values(measure: &str, values: Vec<(impl Display, i32)>) {
    let values: Vec<_> = values.iter().map(|(action, value)| format!("{action} {value}")).collect();
    println!("{measure}, best first: {}\n", values.join(", "));
}

fn solve_skat(rng: &mut BotRng) -> Result<(), Box<dyn Error>> {
    let state = random_state::<Skat>(rng, |state| {
        state.table().contract().is_some_and(|contract| contract.kind() != skat::Kind::Null)
    })?;
    let (table, deal) = (state.table(), skat::solver::OpenDeal::of(&state)?);
    let (declarer, contract) = table.game().ok_or("no game")?;
    println!("Skat: seat {declarer} plays {contract}, and seat {} leads.", table.turn());
    for seat in SeatSet::all(Skat::SEATS).iter() {
        println!("  seat {seat}  {}", state.hand(seat));
    }
    print_values("The declarer's card points", deal.card_values());
    Ok(())
}

fn solve_doppelkopf(rng: &mut BotRng) -> Result<(), Box<dyn Error>> {
    let state = random_state::<Doppelkopf>(rng, |state| state.table().played().len() == 24)?;
    let (table, deal) = (state.table(), doppelkopf::solver::OpenDeal::of(&state)?);
    let contract = table.contract().ok_or("no game")?;
    println!("Doppelkopf: the game is {contract}, and seat {} leads.", table.turn());
    for seat in SeatSet::all(Doppelkopf::SEATS).iter() {
        let party = table.party_of(seat).map_or(String::new(), |party| format!("  ({party})"));
        println!("  seat {seat}  {}{party}", state.hand(seat));
    }
    print_values("Re's eyes", deal.card_values());
    Ok(())
}

fn solve_othello(rng: &mut BotRng) -> Result<(), Box<dyn Error>> {
    let state = random_state::<Othello>(rng, |state| {
        state.position().board().empties().count_ones() == 14
    })?;
    let (position, endgame) = (state.position(), othello::solver::Endgame::of(&state)?);
    println!("Othello: {} is to move.\n{}", othello::colour(position.turn()), position.diagram());
    print_values("Its final lead in discs", endgame.move_values());
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |text| text.parse());
    let mut rng = BotRng::seeded(seed.map_err(|_| "the seed is a whole number")?);
    solve_skat(&mut rng)?;
    solve_doppelkopf(&mut rng)?;
    solve_othello(&mut rng)
}
