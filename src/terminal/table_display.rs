//! What lies on the table, as the updates so far leave it.

use std::collections::{BTreeMap, VecDeque};

use ggzbot_core::presentation::{EventDisplay, Names, Scene, Tile};
use ggzbot_core::{Seat, Verdict};
use ggzbot_formats::text::join;

use crate::human::seat::{Finish, Shown, Turn};

const LONGEST_LOG: usize = 100;

/// What seats have put on the table, in order. No tile is a pass.
pub(super) type Trick = Vec<(Seat, Vec<Tile>)>;

#[derive(Default)]
pub(super) struct TableDisplay {
    pub seat: Seat,
    is_watching: bool,
    pub names: Names,
    pub scene: Scene,
    pub trick: Trick,
    /// With the seat that took it.
    pub last_trick: Option<(Seat, Trick)>,
    pub log: VecDeque<String>,
    pub totals: Totals,
    /// The calls that the person has declined out of turn, and is spared until the next turn.
    waived: Vec<String>,
}

#[derive(Default)]
pub(super) struct Totals {
    games: u64,
    points: BTreeMap<String, i64>,
    /// What was told of the last game.
    pub last: Option<String>,
}

impl TableDisplay {
    pub(super) fn show(&mut self, shown: Shown) {
        let Shown { seat, names, scene, event_display, is_watching, .. } = shown;
        let EventDisplay { clears, laid, taker, news } = event_display;
        (self.seat, self.names, self.scene, self.is_watching) = (seat, names, scene, is_watching);
        if clears {
            (self.trick, self.last_trick, self.waived) = Default::default();
        }
        self.trick.extend(laid);
        if let Some(taker) = taker {
            self.last_trick = Some((taker, std::mem::take(&mut self.trick)));
        }
        news.into_iter().for_each(|line| self.note(line));
    }

    pub(super) fn note_answer(&mut self, turn: &Turn, choice: usize) {
        let is_declined = turn.prompt.is_fleeting && turn.declining == Some(choice);
        let calls =
            turn.choices.iter().filter(|choice| is_declined && choice.binding.tiles.is_empty());
        self.waived = calls.map(|choice| choice.text.clone()).collect();
    }

    pub(super) fn has_waived(&self, turn: &Turn) -> bool {
        turn.prompt.is_fleeting
            && turn.choices.iter().all(|choice| self.waived.contains(&choice.text))
    }

    pub(super) fn note(&mut self, line: String) {
        self.log.push_back(line);
        self.log.drain(..self.log.len().saturating_sub(LONGEST_LOG));
    }

    /// From the person's own, in playing order.
    pub(super) fn seats(&self) -> impl Iterator<Item = Seat> {
        let count = self.scene.captions.len();
        (0..count).map(move |steps| self.seat.after(steps, count))
    }

    /// The name beside a seat.
    pub(super) fn label(&self, seat: Seat) -> String {
        self.names.of(seat) + if seat == self.seat && !self.is_watching { " (you)" } else { "" }
    }

    pub(super) fn caption(&self, seat: Seat) -> &str {
        self.scene.captions.get(seat.index()).map_or("", String::as_str)
    }

    /// What a seat last put into the open trick.
    pub(super) fn laid_by(&self, seat: Seat) -> Option<&[Tile]> {
        self.trick.iter().rfind(|(own, _)| *own == seat).map(|(_, tiles)| &tiles[..])
    }
}

impl Totals {
    /// Counts a game, and tells its result.
    pub(super) fn add(&mut self, Finish { verdict, points }: &Finish) -> String {
        self.games += 1;
        let verdict = match verdict {
            Some(Verdict::Win) => "You win",
            Some(Verdict::Loss) => "You lose",
            Some(Verdict::Draw) => "A draw",
            None => "The game is over",
        };
        let mut count = |(name, points): &(String, i32)| {
            let total = self.points.entry(name.clone()).or_default();
            *total += i64::from(*points);
            format!("{name}: {total}")
        };
        let totals = join(points.iter().map(&mut count), ", ");
        let own = join(points.iter().map(|(name, points)| format!("{name}: {points}")), ", ");
        let told = match self.games {
            1 => format!("{verdict}. {own}."),
            games => format!("{verdict}. {own}. After {games} games, {totals}."),
        };
        self.last.insert(told).clone()
    }
}
