//! Choosing a move with a cursor, which stops at tiles and at the words under them.

use std::cell::Cell;
use std::collections::BTreeSet;

use ggzbot_core::presentation::{InputBinding, Tile};

use crate::human::seat::Turn;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CursorStop {
    /// A place among the scene's tiles.
    Tile(usize),
    /// A place among the turn's choices.
    Word(usize),
}

pub(super) struct Picker {
    pub turn: Turn,
    /// The names of the scene's tiles.
    tiles: Vec<String>,
    /// The names of those that are marked, in that order.
    pub marks: Vec<String>,
    /// The tiles that can go with the marks, then the choices that are no single tile.
    pub stops: Vec<CursorStop>,
    pub cursor: CursorStop,
    /// How long a row of words may be, as it was last drawn.
    pub width: Cell<usize>,
}

impl Picker {
    pub(super) fn new(turn: Turn, tiles: &[Tile]) -> Self {
        let tiles = tiles.iter().map(|tile| tile.name.clone()).collect();
        let (marks, stops, width) = Default::default();
        let mut this = Self { turn, tiles, marks, stops, cursor: CursorStop::Word(0), width };
        this.find_stops();
        this.cursor = this.stops.first().copied().unwrap_or(this.cursor);
        // A hasty Enter must not throw a bomb.
        this.turn.declining.into_iter().for_each(|choice| this.cursor = CursorStop::Word(choice));
        this
    }

    pub(super) fn binding(&self, choice: usize) -> &InputBinding {
        &self.turn.choices[choice].binding
    }

    /// The choices that take all marked tiles.
    fn fitting(&self) -> impl Iterator<Item = usize> {
        let fits = |&choice: &usize| {
            self.marks.iter().all(|mark| self.binding(choice).tiles.contains(mark))
        };
        (0..self.turn.choices.len()).filter(fits)
    }

    fn find_stops(&mut self) {
        let usable: BTreeSet<&String> =
            self.fitting().flat_map(|choice| &self.binding(choice).tiles).collect();
        let tiles = (0..self.tiles.len()).filter(|&place| usable.contains(&self.tiles[place]));
        let is_word = |&choice: &usize| match &self.binding(choice).tiles[..] {
            [only] => !self.tiles.contains(only),
            _ => !self.binding(choice).is_ordered,
        };
        let (mut words, mut labels): (Vec<_>, _) =
            (self.fitting().filter(is_word).collect(), BTreeSet::new());
        let order = |binding: &InputBinding| (binding.tiles.len(), binding.is_wager);
        words.sort_by_key(|&choice| order(self.binding(choice)));
        words.retain(|&choice| labels.insert(&self.binding(choice).label));
        self.stops =
            tiles.map(CursorStop::Tile).chain(words.into_iter().map(CursorStop::Word)).collect();
    }

    /// The choices that are words. Each takes its label, two brackets and a space.
    pub(super) fn rows(&self) -> Vec<Vec<usize>> {
        let (mut rows, mut used) = (Vec::<Vec<usize>>::new(), 0);
        for &stop in &self.stops {
            let CursorStop::Word(choice) = stop else { continue };
            let length = self.binding(choice).label.chars().count() + 3;
            match rows.last_mut().filter(|_| used + length <= self.width.get() + 1) {
                Some(row) => {
                    row.push(choice);
                    used += length;
                }
                None => {
                    rows.push(vec![choice]);
                    used = length;
                }
            }
        }
        rows
    }

    /// The word above or below the one at the cursor.
    fn word_beside(&self, is_down: bool) -> Option<CursorStop> {
        let rows = self.rows();
        let place_in = |row: &Vec<usize>| {
            row.iter().position(|&choice| CursorStop::Word(choice) == self.cursor)
        };
        let (own, place) = (0_usize..).zip(&rows).find_map(|(n, row)| Some((n, place_in(row)?)))?;
        let other = rows.get(if is_down { own + 1 } else { own.checked_sub(1)? })?;
        other.get(place * other.len() / rows[own].len()).copied().map(CursorStop::Word)
    }

    /// Whether the tile in this place can go with the marks.
    pub(super) fn offers(&self, place: usize) -> bool {
        self.stops.contains(&CursorStop::Tile(place))
    }

    /// Whether some choice takes several tiles.
    pub(super) fn takes_marks(&self) -> bool {
        self.turn.choices.iter().any(|choice| choice.binding.tiles.len() > 1)
    }

    /// The names of the tiles that stand out.
    pub(super) fn raised(&self) -> &[String] {
        match self.cursor {
            CursorStop::Word(choice) => &self.binding(choice).tiles,
            CursorStop::Tile(_) => &self.marks,
        }
    }

    pub(super) fn step(&mut self, is_forward: bool) {
        let place = self.stops.iter().position(|&stop| stop == self.cursor).unwrap_or(0);
        let next = place + if is_forward { 1 } else { self.stops.len().saturating_sub(1) };
        self.cursor = self.stops.iter().copied().cycle().nth(next).unwrap_or(self.cursor);
    }

    /// To the nearest stop in another row of a board or of words, or else between the tiles and the
    /// words.
    pub(super) fn move_vertically(&mut self, is_down: bool, board_width: Option<usize>) {
        let distance = |stop: CursorStop| match (self.cursor, stop, board_width) {
            (CursorStop::Tile(from), CursorStop::Tile(to), Some(width)) => {
                let rows = (to / width).abs_diff(from / width);
                let columns = (to % width).abs_diff(from % width);
                (rows > 0 && (to > from) == is_down).then_some(rows + 2 * columns)
            }
            (CursorStop::Tile(_), CursorStop::Word(_), _)
            | (CursorStop::Word(_), CursorStop::Tile(_), _) => Some(0),
            _ => None,
        };
        let reachable = self.stops.iter().filter_map(|&stop| Some((distance(stop)?, stop)));
        let nearest = reachable.min_by_key(|found| found.0).map(|(_, stop)| stop);
        self.cursor = self.word_beside(is_down).or(nearest).unwrap_or(self.cursor);
    }

    pub(super) fn toggle(&mut self) {
        if let (CursorStop::Tile(place), true) = (self.cursor, self.takes_marks()) {
            let name = &self.tiles[place];
            match self.marks.iter().position(|mark| mark == name) {
                Some(known) => _ = self.marks.remove(known),
                None => self.marks.push(name.clone()),
            }
            self.find_stops();
        }
    }

    pub(super) fn unmark(&mut self) {
        self.marks.clear();
        self.find_stops();
        if !self.stops.contains(&self.cursor) {
            self.step(true);
        }
    }

    /// The choices that take just the marked tiles, or else the one under the cursor.
    fn meant(&self) -> Vec<usize> {
        let tiles = match self.cursor {
            CursorStop::Word(choice) => return vec![choice],
            CursorStop::Tile(place) if self.marks.is_empty() => &self.tiles[place..=place],
            CursorStop::Tile(_) => &self.marks,
        };
        let takes_just_these = |&choice: &usize| match self.binding(choice) {
            binding if binding.is_ordered => binding.tiles == tiles,
            binding => {
                binding.tiles.len() == tiles.len()
                    && tiles.iter().all(|tile| binding.tiles.contains(tile))
            }
        };
        self.fitting().filter(takes_just_these).collect()
    }

    /// What Enter would play.
    pub(super) fn intent(&self) -> Option<usize> {
        if let [choice] = self.meant()[..] { Some(choice) } else { None }
    }

    /// Where the tiles make no move yet, Enter marks one more. Where they make several, it goes to
    /// the words for them.
    pub(super) fn enter(&mut self) -> Option<usize> {
        match self.meant()[..] {
            [choice] => return Some(choice),
            [] => self.toggle(),
            [first, ..] => self.cursor = CursorStop::Word(first),
        }
        None
    }

    pub(super) fn point_at(&mut self, choice: usize) {
        let tiles = self.binding(choice).tiles.clone();
        let tile = self.tiles.iter().position(|name| Some(name) == tiles.first());
        self.marks = if tiles.len() > 1 { tiles } else { Vec::new() };
        self.find_stops();
        let word = CursorStop::Word(choice);
        self.cursor = tile.filter(|_| !self.stops.contains(&word)).map_or(word, CursorStop::Tile);
    }
}
