//! What lies on the table, as the updates so far leave it.

use std::collections::{BTreeMap, VecDeque};

use ggzbot_core::presentation::{EventDisplay, Names, Scene, ScoreEntry, ScoreRow, Tile};
use ggzbot_core::{Seat, Verdict};
use ggzbot_formats::text::join;

use super::seat::{Finish, Shown, Turn};

const LONGEST_LOG: usize = 100;
const LONGEST_SHEET: usize = 100;

/// What seats have put on the table, in order. No tile is a pass.
pub(crate) type Trick = Vec<(Seat, Vec<Tile>)>;

/// The latest rows of a score sheet.
#[derive(Clone, Default, serde::Serialize)]
pub(crate) struct ScoreSheet(VecDeque<ScoreRow>);

#[derive(Default)]
pub(crate) struct TableDisplay {
    pub seat: Seat,
    is_watching: bool,
    pub names: Names,
    pub scene: Scene,
    pub trick: Trick,
    /// With the seat that took it.
    pub last_trick: Option<(Seat, Trick)>,
    /// How many each seat has taken in this deal.
    pub tricks: Vec<usize>,
    pub log: VecDeque<String>,
    /// A row for each deal of this game.
    pub deals: ScoreSheet,
    pub totals: Totals,
    /// The calls that the person has declined out of turn, and is spared until the next turn.
    waived: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Totals {
    /// A row for each game.
    pub sheet: ScoreSheet,
    points: BTreeMap<String, i64>,
    /// What was told of the last game.
    pub last: Option<String>,
}

impl ScoreSheet {
    fn count(&self) -> u64 {
        self.0.back().map_or(0, |row| row.count)
    }

    /// A sync may repeat a row.
    fn add(&mut self, row: ScoreRow) {
        self.0.extend(Some(row).filter(|row| row.count > self.count()));
        self.0.drain(..self.0.len().saturating_sub(LONGEST_SHEET));
    }
}

impl TableDisplay {
    /// For how many moves' time what is in sight must stay there before this is shown. `None` if
    /// nobody would notice the change.
    pub(crate) fn pause_before(&self, shown: &Shown) -> Option<u32> {
        let event_display = &shown.event_display;
        match () {
            () if shown.is_own => Some(0),
            () if event_display.clears && self.last_trick.is_some() => Some(4),
            () if event_display.taker.is_some() => Some(2),
            () if event_display.news.is_some() || !event_display.laid.is_empty() => Some(1),
            () => None,
        }
    }

    pub(crate) fn show(&mut self, shown: Shown) {
        let Shown { seat, names, scene, event_display, is_watching, new_game, .. } = shown;
        let EventDisplay { clears, tricks, laid, taker, news, scores } = event_display;
        (self.seat, self.names, self.scene, self.is_watching) = (seat, names, scene, is_watching);
        if clears {
            (self.trick, self.last_trick, self.waived) = Default::default();
            self.tricks = tricks;
        }
        if new_game.is_some() {
            self.deals = ScoreSheet::default();
        }
        scores.into_iter().for_each(|row| self.deals.add(row));
        self.trick.extend(laid);
        if let Some(taker) = taker {
            self.tricks.resize(Seat::LIMIT, 0);
            self.tricks[taker.index()] += 1;
            self.last_trick = Some((taker, std::mem::take(&mut self.trick)));
        }
        news.into_iter().for_each(|line| self.note(line));
    }

    pub(crate) fn note_answer(&mut self, turn: &Turn, choice: usize) {
        let is_declined = turn.prompt.is_fleeting && turn.declining == Some(choice);
        let calls =
            turn.choices.iter().filter(|choice| is_declined && choice.binding.tiles.is_empty());
        self.waived = calls.map(|choice| choice.text.clone()).collect();
    }

    pub(crate) fn has_waived(&self, turn: &Turn) -> bool {
        turn.prompt.is_fleeting
            && turn.choices.iter().all(|choice| self.waived.contains(&choice.text))
    }

    pub(crate) fn note(&mut self, line: String) {
        self.log.push_back(line);
        self.log.drain(..self.log.len().saturating_sub(LONGEST_LOG));
    }

    /// From the person's own, in playing order.
    pub(crate) fn seats(&self) -> impl Iterator<Item = Seat> {
        let count = self.scene.captions.len();
        (0..count).map(move |steps| self.seat.after(steps, count))
    }

    /// The name beside a seat.
    pub(crate) fn label(&self, seat: Seat) -> String {
        self.names.of(seat) + if seat == self.seat && !self.is_watching { " (you)" } else { "" }
    }

    /// With the letter that stands for the seat's piece.
    pub(crate) fn caption(&self, seat: Seat) -> String {
        let caption = self.scene.captions.get(seat.index()).cloned().unwrap_or_default();
        match self.scene.pieces.get(seat.index()) {
            Some(piece) => format!("{caption} ({})", piece.face),
            None => caption,
        }
    }

    /// What a seat last put into the open trick.
    pub(crate) fn laid_by(&self, seat: Seat) -> Option<&[Tile]> {
        self.trick.iter().rfind(|(own, _)| *own == seat).map(|(_, tiles)| &tiles[..])
    }
}

impl Totals {
    /// Counts a game, and tells its result.
    pub(crate) fn add(&mut self, Finish { verdict, points, .. }: &Finish) -> String {
        let verdict = match verdict {
            Some(Verdict::Win) => "You win",
            Some(Verdict::Loss) => "You lose",
            Some(Verdict::Draw) => "A draw",
            None => "The game is over",
        };
        let mut count = |(name, points): &(String, i32)| {
            let total = self.points.entry(name.clone()).or_default();
            *total += i64::from(*points);
            ScoreEntry { side: name.clone(), total: *total, note: format!("{points:+}") }
        };
        let entries: Vec<ScoreEntry> = points.iter().map(&mut count).collect();
        let totals = join(entries.iter().map(|own| format!("{}: {}", own.side, own.total)), ", ");
        self.sheet.add(ScoreRow { count: self.sheet.count() + 1, entries });
        let own = join(points.iter().map(|(name, points)| format!("{name}: {points}")), ", ");
        let told = match self.sheet.count() {
            1 => format!("{verdict}. {own}."),
            games => format!("{verdict}. {own}. After {games} games, {totals}."),
        };
        self.last.insert(told).clone()
    }
}
