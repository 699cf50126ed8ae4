//! How a game shows itself to outsiders: to another program as JSON, and to a person as a scene.

use serde::Serialize;
use serde_json::Value;

use crate::{Game, Seat, SeatSet};

/// A game's ways to show itself.
pub struct Presentation<G: Game> {
    /// A view's seat and rules.
    pub place: fn(&G::View) -> (Seat, &G::Rules),
    /// The rules under which `check --bot` tries a bot. The first are for whole games. Any others
    /// are for short ones, in which every kind of event and choice comes up.
    pub exam_rules: fn() -> Vec<G::Rules>,
    /// The stage and roles of a seat that is to choose, each in words that follow "while".
    pub situations: fn(&G::View) -> Vec<String>,
    /// The view as `protocols/bots.md` gives it, in JSON.
    pub outline: fn(&G::View) -> String,
    /// The view for a person.
    pub scene: fn(&G::View, &Names) -> Scene,
    /// The view is the one after the event.
    pub event_display: fn(&G::Event, &G::View, &Names) -> EventDisplay,
    /// What a person is asked.
    pub prompt: fn(&G::View, &Names) -> Prompt,
    /// How a person makes an action.
    pub binding: fn(&G::Action, &Names) -> InputBinding,
    /// The game for a person who is new to it.
    pub guide: Guide,
}

/// A game's rules in brief.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Guide {
    /// The game's name, as it is written in a text.
    pub title: &'static str,
    /// What kind of game it is, in one sentence.
    pub summary: &'static str,
    /// The faces of a few tiles by which the game is known.
    pub emblem: &'static [(&'static str, Colour)],
    /// Each with its heading.
    pub paragraphs: &'static [(&'static str, &'static str)],
}

/// A value with these fields for serde. Unlike `json!` it builds no tree, which would take most of
/// our time for an outside bot's decision.
#[macro_export]
macro_rules! fields {
    ($($key:ident: $value:expr),* $(,)?) => {{
        #[allow(non_camel_case_types, reason = "each field's type is named after the field")]
        mod shape {
            #[derive(serde::Serialize)]
            pub(super) struct Fields<$($key),*> {
                $(pub $key: $key),*
            }
        }
        shape::Fields { $($key: $value),* }
    }};
}
pub use crate::fields;

/// Events as the bot protocol has them: in their serde form, but with every set of cards as a list.
pub fn outline_events(events: &[impl Serialize]) -> Vec<Value> {
    let outline = |event| {
        let mut event = serde_json::to_value(event).unwrap_or_default();
        if let Some(cards) = event.get_mut("cards")
            && let Some(text) = cards.as_str()
        {
            *cards = text.split_whitespace().collect();
        }
        event
    };
    events.iter().map(outline).collect()
}

/// The players' names by seat, safe to print.
#[derive(Clone, Default, PartialEq)]
pub struct Names(pub Vec<String>);

impl Names {
    /// A seat's name.
    pub fn of(&self, seat: Seat) -> String {
        self.0.get(seat.index()).cloned().unwrap_or_else(|| format!("Seat {seat}"))
    }

    /// A seat and the one across the table of four.
    pub fn team(&self, seat: Seat) -> String {
        format!("{} and {}", self.of(seat), self.of(seat.after(2, 4)))
    }
}

/// The colour of a card or a disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    /// Of spades, and of black discs.
    Black,
    /// Of hearts.
    Red,
    /// Of clubs.
    Green,
    /// Of diamonds.
    Blue,
    /// Of Tichu's special cards.
    Purple,
    /// Of white discs.
    White,
    /// Of an empty square.
    None,
}

/// A card, or a square of the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Tile {
    /// Its text form.
    pub name: String,
    /// At most three characters.
    pub face: String,
    /// The colour of its face.
    pub colour: Colour,
    /// Whether it is marked as a trump.
    pub is_trump: bool,
}

/// What a seat sees, but for the trick, which the displays of events build up.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The running score.
    pub score: String,
    /// What is being played.
    pub headline: String,
    /// How each seat stands.
    pub captions: Vec<String>,
    /// The seats whose move all wait for. A chance to speak out of turn does not count.
    pub turn: SeatSet,
    /// How many cards each seat holds. It is empty for a board.
    pub hand_sizes: Vec<usize>,
    /// What each seat puts on a board. It is empty for cards.
    pub pieces: Vec<Tile>,
    /// Other cards in sight, each row under a title.
    pub rows: Vec<(String, Vec<Tile>)>,
    /// The hand, or the squares of a board row by row.
    pub tiles: Vec<Tile>,
    /// The length of a board's row; `None` for a hand.
    pub board_width: Option<usize>,
}

/// What a person is shown of an event.
#[derive(Clone, Debug, Default)]
pub struct EventDisplay {
    /// Whether the table is cleared first.
    pub clears: bool,
    /// If it is cleared in the middle of a deal, how many tricks each seat has taken.
    pub tricks: Vec<usize>,
    /// What seats put on the table. No tile is a pass.
    pub laid: Vec<(Seat, Vec<Tile>)>,
    /// Who takes what is on the table.
    pub taker: Option<Seat>,
    /// A line for the log.
    pub news: Option<String>,
    /// In a game of several deals, a row for the score sheet.
    pub scores: Option<ScoreRow>,
}

/// How the sides stand after so many deals or games.
#[derive(Clone, Debug, Serialize)]
pub struct ScoreRow {
    /// How many have been played.
    pub count: u64,
    /// One for each side, from that of the view's seat.
    pub entries: Vec<ScoreEntry>,
}

/// How a side stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ScoreEntry {
    /// The names of its players.
    pub side: String,
    /// Its points so far.
    pub total: i64,
    /// What has changed them.
    pub note: String,
}

impl EventDisplay {
    /// Only a line for the log.
    pub fn news(text: String) -> Self {
        Self { news: Some(text), ..Self::default() }
    }

    /// A new deal.
    pub fn new_deal(text: String) -> Self {
        Self { clears: true, ..Self::news(text) }
    }

    /// A seat puts tiles on the table.
    pub fn lays(seat: Seat, tiles: Vec<Tile>) -> Self {
        Self { laid: vec![(seat, tiles)], ..Self::default() }
    }

    /// A seat takes the trick.
    pub fn takes(seat: Seat) -> Self {
        Self { taker: Some(seat), ..Self::default() }
    }
}

/// What a person is asked.
#[derive(Clone, Debug)]
pub struct Prompt {
    /// The question.
    pub text: String,
    /// What helps with the choice, in two lines at most.
    pub detail: String,
    /// Whether it is a chance to speak out of turn, which passes if it is not taken.
    pub is_fleeting: bool,
    /// Where several tiles are chosen before any is played, what each one is for.
    pub slots: Vec<String>,
    /// Whether a move may take several tiles, so that one tile is not yet a move.
    pub combines_tiles: bool,
}

impl Prompt {
    /// A question that waits for its answer.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            detail: String::new(),
            is_fleeting: false,
            slots: Vec::new(),
            combines_tiles: false,
        }
    }

    /// A chance that passes.
    pub fn fleeting(text: &str) -> Self {
        Self { is_fleeting: true, ..Self::new(text) }
    }
}

/// How a person makes an action.
#[derive(Clone, Debug)]
pub struct InputBinding {
    /// Actions with the same label differ too little to be listed apart.
    pub label: String,
    /// The names of the tiles that it takes.
    pub tiles: Vec<String>,
    /// Whether their order matters.
    pub is_ordered: bool,
    /// A wager, on which the cursor should not start.
    pub is_wager: bool,
    /// Of the actions that name one menu, only the first needs to be in sight.
    pub menu: Option<String>,
}

impl InputBinding {
    /// An action that is a word.
    pub fn word(word: impl ToString) -> Self {
        Self::of(word.to_string().replace('_', " "), Vec::new())
    }

    /// A word on which the cursor should not start.
    pub fn wager(word: impl ToString) -> Self {
        Self { is_wager: true, ..Self::word(word) }
    }

    /// An action that takes tiles.
    pub fn of(label: String, tiles: Vec<String>) -> Self {
        Self { label, tiles, is_ordered: false, is_wager: false, menu: None }
    }

    /// The same, in a menu.
    #[must_use]
    pub fn in_menu(self, menu: impl ToString) -> Self {
        Self { menu: Some(menu.to_string()), ..self }
    }

    /// The play of one tile.
    pub fn tile(Tile { name, face, .. }: Tile) -> Self {
        Self::of(face, vec![name])
    }
}

/// "1 trick", or "2 tricks".
pub fn counted(count: impl Into<usize>, thing: &str) -> String {
    let count = count.into();
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
