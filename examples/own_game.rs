//! The whole `ggzbot` command line, with a sixth game: Nim. Two seats take turns to remove stones
//! from one heap, and whoever takes the last stone wins.
//!
//! ```sh
//! cargo run --release --example own_game -- match nim best random --rules most=4
//! ```

use std::fmt;
use std::process::ExitCode;
use std::str::FromStr;

use ggzbot::catalog::Catalog;
use ggzbot::game::{
    Ask, Audience, BotRng, Contradiction, DealSource, Fault, Game, Hidden, Illegal, Next,
    NotationError, Outcome, RuleError, Seat, Strategies, Strategy, StrategyDef, Transcript,
    Verdict,
};
use serde::{Deserialize, Serialize};

struct Nim;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Rules {
    /// The most stones that one turn removes.
    most: usize,
}

impl Default for Rules {
    fn default() -> Self {
        Self { most: 3 }
    }
}

/// Nim has no secrets, so the state, every event and most of a view are this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Heap {
    stones: usize,
    most: usize,
    turn: Seat,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct View {
    seat: Seat,
    heap: Option<Heap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Take(usize);

impl fmt::Display for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Take {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        text.parse().map(Self).map_err(|_| NotationError::new(text, "a number of stones"))
    }
}

#[derive(Default, Serialize)]
struct HeapSizes {
    stones: Vec<usize>,
}

impl fmt::Display for HeapSizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The heap went {:?}.", self.stones)
    }
}

impl Transcript<Nim> for HeapSizes {
    fn note(&mut self, heap: &Heap, _: &View) {
        self.stones.push(heap.stones);
    }
}

impl Game for Nim {
    const NAME: &'static str = "nim";
    const SEATS: usize = 2;
    const SEATINGS: &'static [&'static [u8]] = &[&[0, 1], &[1, 0]];

    type Rules = Rules;
    type State = Heap;
    type View = View;
    type Event = Heap;
    type Action = Take;
    type Transcript = HeapSizes;

    fn start(rules: &Rules, mut deals: DealSource, out: &mut impl Audience<Self>) -> Heap {
        let heap = Heap { stones: 15 + deals.draw(10), most: rules.most, turn: Seat::FIRST };
        out.announce(&heap);
        heap
    }

    fn next(heap: &Heap) -> Next {
        let result = |seat| if seat == heap.turn { (0, Verdict::Loss) } else { (1, Verdict::Win) };
        match heap.stones {
            0 => Next::Over(Outcome::new(Self::SEATS, result)),
            _ => Next::Turn(heap.turn),
        }
    }

    fn apply(
        heap: &mut Heap,
        seat: Seat,
        Take(count): Take,
        out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal> {
        if seat != heap.turn {
            return Err(Illegal::OUT_OF_TURN);
        } else if !(1..=heap.most.min(heap.stones)).contains(&count) {
            return Err(Illegal("so many stones cannot be taken"));
        }
        (heap.stones, heap.turn) = (heap.stones - count, seat.after(1, Self::SEATS));
        out.announce(heap);
        Ok(())
    }

    fn sit(_: &Rules, seat: Seat) -> View {
        View { seat, heap: None }
    }

    fn observe(view: &mut View, heap: &Heap) -> Result<(), Contradiction> {
        view.heap = Some(*heap);
        Ok(())
    }

    fn legal(view: &View, into: &mut Vec<Take>) {
        if let Some(heap) = view.heap.filter(|heap| heap.turn == view.seat) {
            into.extend((1..=heap.most.min(heap.stones)).map(Take));
        }
    }

    fn snapshot(heap: &Heap, _: Seat) -> Heap {
        *heap
    }

    fn hidden(_: &Heap, _: Seat) -> Option<Hidden> {
        None
    }

    fn check_rules(rules: &Rules) -> Result<(), RuleError> {
        let is_sound = (1..=9).contains(&rules.most);
        is_sound.then_some(()).ok_or_else(|| RuleError::new("most", "it goes from 1 to 9"))
    }
}

/// Leaves a multiple of `most + 1`, from which the other seat cannot win.
#[derive(Clone)]
struct Perfect;

impl Strategy<Nim> for Perfect {
    fn decide(&mut self, view: &View, _: &Ask<Nim>, _: &mut BotRng) -> Result<Take, Fault> {
        let heap = view.heap.ok_or(Fault::Failed("there is no heap".into()))?;
        Ok(Take((heap.stones % (heap.most + 1)).max(1)))
    }
}

fn catalog() -> Catalog {
    let mut strategies = Strategies::new("perfect");
    strategies.add(StrategyDef::new("perfect", "Wins wherever that can be done", |_| Ok(Perfect)));
    let mut catalog = Catalog::standard();
    catalog.add_game(strategies);
    catalog
}

fn main() -> ExitCode {
    ggzbot::cli::main(&catalog())
}

#[test]
fn nim_keeps_the_promises_of_a_game() {
    assert_eq!(catalog().check_conformance(ggzbot::game::Seed::new(1)), Ok(()));
}
