//! Plants one random move in games of `best`, and counts how often `review` finds it.
//!
//! `cargo bench --bench planted_moves -- GGZBOT GAME GAMES [FIRST_SEED]` prints a line for each game.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use ggzbot::game::rules::to_map;
use ggzbot::game::{Ask, BotRng, DealSource, Game, Referee, Seat, SeatSet, Seed, Strategies};
use ggzbot::games::{doppelkopf, othello, skat, spades, tichu};
use serde_json::{Value, json};

/// A move is costly if it loses this share of a blunder, which makes it a mistake.
const COSTLY: f64 = 0.4;

#[derive(Default)]
struct Played {
    actions: Vec<String>,
    /// The turns at which a move could be planted.
    chances: usize,
    /// The planted decision, as a review numbers it.
    planted: Option<usize>,
}

/// At the chance with the number `planting`, a seat takes any action but the strategy's.
fn play<G: Game>(
    strategies: &Strategies<G>,
    strategy: &str,
    seed: Seed,
    planting: Option<usize>,
) -> Result<Played> {
    let (rules, recipe) = (G::match_rules(), strategies.recipe(strategy)?);
    let mut players: Vec<_> = Seat::all(G::SEATS).map(|_| recipe.make()).collect();
    Seat::all(G::SEATS).for_each(|seat| players[seat.index()].begin(&G::sit(&rules, seat)));
    let (mut events, mut played, mut decisions) = (Vec::new(), Played::default(), 0);
    let (deals, rng) = (DealSource::new(seed.derive("deals", 1)), &mut BotRng::new(seed));
    let mut keep = |seats: SeatSet, event: &G::Event| events.push((seats, event.clone()));
    let mut referee = Referee::<G>::start(&rules, deals, SeatSet::EMPTY, &mut keep)?;
    while let Some(seat) = referee.next().seats().first() {
        for (seats, event) in events.drain(..) {
            seats.iter().for_each(|seat| players[seat.index()].observe(&event));
        }
        let mut legal = referee.legal(seat);
        let mut action = legal.first().context("no action is legal")?.clone();
        if legal.len() > 1 {
            action =
                players[seat.index()].decide(referee.view(seat), &Ask::new(&legal, None), rng)?;
            decisions += 1;
        }
        if legal.len() > 1 && !legal.iter().any(G::declines) {
            if planting == Some(played.chances) {
                legal.retain(|other| *other != action);
                (action, played.planted) =
                    (legal.swap_remove(rng.below(legal.len())), Some(decisions));
            }
            played.chances += 1;
        }
        played.actions.push(action.to_string());
        referee.apply(seat, action, &mut |seats: SeatSet, event: &G::Event| {
            events.push((seats, event.clone()))
        })?;
    }
    Ok(played)
}

fn run(program: &str, arguments: &str, input: &[u8]) -> Result<Vec<u8>> {
    let mut command = Command::new(program);
    let mut child =
        command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().context("no pipe")?.write_all(input)?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "`{arguments}` failed");
    Ok(output.stdout)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> + Clone {
    value.as_array().into_iter().flatten()
}

fn measure<G: Game>(
    strategies: &Strategies<G>,
    program: &str,
    games: usize,
    first_seed: u64,
) -> Result<()> {
    let (mut done, mut costly, mut found, mut others, mut blunders) = (0, 0, 0, 0, 0);
    for number in first_seed.. {
        let seed = Seed::new(number);
        // A quick game on the same deals shows about how many turns there will be.
        let turns = play(strategies, "search:level=7", seed, None)?.chances;
        let planting = BotRng::new(seed.derive("planting", 0)).below(turns);
        let Played { actions, planted: Some(planted), .. } =
            play(strategies, "best", seed, Some(planting))?
        else {
            continue;
        };
        let header = json!({ "saved": 1, "game": G::NAME, "seed": number, "rules": to_map::<G>(&G::match_rules()) });
        let game = json!({ "number": 1, "players": vec!["best"; G::SEATS], "actions": actions });
        let file = format!("{header}\n{game}\n").into_bytes();
        let review: Value = serde_json::from_slice(&run(program, "review - --json", &file)?)?;

        // An analysis does five times the work of a review.
        let position = run(program, &format!("review - --work 0.01 --decision {planted}"), &file)?;
        let analysis = run(program, &format!("analyse {} - --work 2 --json", G::NAME), &position)?;
        let analysis: Value = serde_json::from_slice(&analysis)?;
        let own = list(&analysis["actions"]).find(|own| own["action"] == analysis["played"]);
        let loss = own.and_then(|own| own["loss"].as_f64()).context("the move was not valued")?;
        let is_costly = loss >= COSTLY * review["blunder"].as_f64().context("no blunder")?;
        let worst = &review["mistakes"][0];
        let all = list(&review["games"][0]["decisions"]);
        let estimate = all
            .clone()
            .find(|own| own["decision"] == planted)
            .map_or(&Value::Null, |own| &own["loss_ci"]);
        let rest = all.filter(|own| own["decision"] != planted);
        println!(
            "seed {number}: decision {planted} loses {loss}, by default {estimate}; the worst is {} with {}",
            worst["decision"], worst["loss"]
        );
        (costly, found) = (
            costly + usize::from(is_costly),
            found + usize::from(is_costly && worst["decision"] == planted),
        );
        (others, blunders) = (
            others + rest.clone().count(),
            blunders + rest.filter(|own| own["grade"] == "blunder").count(),
        );
        done += 1;
        if done >= games {
            break;
        }
    }
    println!("{}: {found} of {costly} costly moves in {done} games are the worst mistake", G::NAME);
    println!("{}: {blunders} of {others} other choices are blunders", G::NAME);
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [program, game, games, rest @ ..] = &arguments[..] else {
        bail!("give the path of ggzbot, a game, the number of games, and perhaps the first seed");
    };
    let (games, seed) = (games.parse()?, rest.first().map_or(Ok(5000), |seed| seed.parse())?);
    match game.as_str() {
        "spades" => measure(&spades::strategies(), program, games, seed),
        "skat" => measure(&skat::strategies(), program, games, seed),
        "tichu" => measure(&tichu::strategies(), program, games, seed),
        "doppelkopf" => measure(&doppelkopf::strategies(), program, games, seed),
        "othello" => measure(&othello::strategies(), program, games, seed),
        _ => bail!("there is no game {game}"),
    }
}
