//! Counts who wins random games, by the number of a move and the class of its square.

use arrayvec::ArrayVec;
use ggzbot_ai::training::{Diagram, Metric, Series, TrainContext, Trainer, job};
use ggzbot_core::{BotRng, OptionInfo, Seat};
use ggzbot_formats::text::join;

use crate::models::WinRates;
use crate::models::win_rates::{CLASSES, Cell, MOVES};
use crate::{Position, SEATS, Square, colour};

const ROUNDS: u64 = 20;
const HELD_OUT: u64 = 20_000;
/// The paper's second appendix shows every fifth move, and the last.
const SHOWN_EVERY: usize = 5;

const GAP: Metric = Metric::new("gap", "to the rates of other games", "mean gap");

pub(super) const TRAINER: Trainer = Trainer {
    name: "stored",
    summary: "The win rates of random games, by square class and move number",
    options: &[OptionInfo::new("games", "140000", "random games")],
    configure: |options| {
        let games = options.within("games", 100..=1_000_000_000)?;
        Ok(job(move |context| train(games, context)))
    },
};

fn train(due: u64, context: &mut TrainContext<'_>) -> WinRates {
    let (mut win_rates, mut held_out, mut done) = (WinRates::new(), WinRates::new(), 0);
    let mut rng = BotRng::new(context.seed);
    (0..HELD_OUT).for_each(|_| add_game(&mut held_out, &mut rng));
    for round in 1..=ROUNDS {
        (done..due * round / ROUNDS).for_each(|_| add_game(&mut win_rates, &mut rng));
        done = due * round / ROUNDS;
        let readings = vec![(GAP, gap(&win_rates, &held_out))];
        context.progress("games", done, due, readings);
    }
    context.diagrams.extend(diagrams(&win_rates));
    win_rates
}

fn add_game(win_rates: &mut WinRates, rng: &mut BotRng) {
    let (mut position, mut turns) = (Position::START, ArrayVec::<_, MOVES>::new());
    while let Some(ready) = position.ready() {
        let moves: ArrayVec<Square, 64> = ready.board().moves().collect();
        let square = moves[rng.below(moves.len())];
        turns.push((ready, square));
        position = ready.after(square);
    }
    let winner = position.leader();
    turns.iter().for_each(|(position, square)| win_rates.record(position, *square, winner));
}

fn rate(cell: Cell, seat: Seat) -> Option<f64> {
    (cell.games > 0).then(|| f64::from(cell.wins[seat.index()]) / f64::from(cell.games))
}

/// How far black's win rates lie apart in two tables, for a move of the second one's games.
fn gap(win_rates: &WinRates, other: &WinRates) -> f64 {
    let (mut sum, mut moves) = (0.0, 0.0);
    let places = (0..MOVES).flat_map(|number| (0..CLASSES.len()).map(move |class| (number, class)));
    for (number, class) in places {
        let cells = [win_rates, other].map(|table| table.cell(number, class));
        let [ours, theirs] = cells.map(|cell| rate(cell, Seat::FIRST).unwrap_or(0.0));
        sum += (ours - theirs).abs() * f64::from(cells[1].games);
        moves += f64::from(cells[1].games);
    }
    sum / moves
}

/// The paper's appendices: the table cut by class, and by move.
fn diagrams(win_rates: &WinRates) -> Vec<Diagram> {
    let series = |cells: Vec<Cell>| -> Vec<Series> {
        let point = |seat, (place, &cell)| Some((f64::from(place), rate(cell, seat)?));
        let points = |seat| (0u8..).zip(&cells).filter_map(|cell| point(seat, cell)).collect();
        Seat::all(SEATS).map(|seat| (colour(seat), points(seat))).collect()
    };
    let by_class = CLASSES.iter().enumerate().map(|(class, square)| Diagram {
        title: format!("Class {class}: {square} and its images"),
        axes: ["move, from 0", "win rate"],
        has_bars: false,
        series: series((0..MOVES).map(|number| win_rates.cell(number, class)).collect()),
    });
    let key = join(CLASSES.iter().enumerate().map(|(class, name)| format!("{class} {name}")), ", ");
    let by_move = (0..MOVES).step_by(SHOWN_EVERY).chain([MOVES - 1]).map(|number| Diagram {
        title: format!("Move {number}, by class: {key}"),
        axes: ["class", "win rate"],
        has_bars: true,
        series: series((0..CLASSES.len()).map(|class| win_rates.cell(number, class)).collect()),
    });
    by_class.chain(by_move).collect()
}
