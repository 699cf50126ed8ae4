//! The tables that `solve skat` reads.

use ggzbot_core::cards::Card;
use ggzbot_core::cards::columns::{SYNONYMS, leader};
use ggzbot_core::solving::{Entry, ReadError, Settings, Solved, Solver, Task};
use ggzbot_core::{NotationError, Seat, named_seat, numbered_seat};
use ggzbot_formats::columns::Columns;
use ggzbot_formats::sheet::Row;
use ggzbot_formats::written::whole_number;

use crate::solver::{Disabled, OpenDeal, Setup, Solution};
use crate::transcript::POSITIONS;
use crate::{Contract, DECK, Kind, SEATS};

const COLUMNS: Columns = Columns {
    required: &[POSITIONS[0], POSITIONS[1], POSITIONS[2], "declarer", "game"],
    optional: &["skat", "leader", "turn", "trick", "taken", "announced"],
    synonyms: SYNONYMS,
};

/// What `ggzbot solve skat` reads files with. A program is better served by
/// [`solver`](crate::solver).
pub const SOLVER: Solver = Solver { value: "value", flags: &["--outcome", "--without"], read };

fn read(text: &str, settings: &Settings) -> Result<Vec<Entry>, ReadError> {
    let wrong_flag = |problem| ReadError::Setting(format!("--without: {problem}"));
    let disabled: Disabled =
        settings.without.as_deref().unwrap_or("").parse().map_err(wrong_flag)?;
    let solve = if settings.outcome { OpenDeal::solve_outcome } else { OpenDeal::solve };
    let task = |deal: OpenDeal| -> Task {
        let deal = deal.without(disabled);
        Box::new(move || {
            let Solution { value, best, nodes } = solve(&deal);
            Solved { value, best: vec![best.to_string()], nodes }
        })
    };
    COLUMNS.read(text, |row| position(row).map(task))
}

pub(super) fn cards(text: &str) -> Result<Vec<Card>, NotationError> {
    let cards =
        Card::read_list(text, |card| DECK.contains(card), "a card of Skat, such as CJ or D7");
    // One more than a deck is enough to show that there are too many.
    cards.take(DECK.len() + 1).collect()
}

fn seat(text: &str) -> Result<Seat, String> {
    named_seat(text, &POSITIONS).map_or_else(|| numbered_seat(text, SEATS), Ok)
}

/// Takes letters as in `GH`, or words as in `grand hand`.
fn contract(text: &str) -> Result<Contract, NotationError> {
    let words = text.to_ascii_lowercase();
    let is_gap = |letter: char| letter.is_whitespace() || "_-".contains(letter);
    let mut words = words.split(is_gap).filter(|word| !word.is_empty());
    let kind = words.next().and_then(|word| word.parse::<Kind>().ok());
    let letters = [("hand", "H"), ("schneider", "S"), ("schwarz", "Z"), ("ouvert", "O")];
    let letter = |word| letters.iter().find(|(known, _)| *known == word).map(|&(_, letter)| letter);
    let spelled = kind.zip(words.map(letter).collect::<Option<String>>());
    let letters = spelled.map_or(text.to_owned(), |(kind, rest)| format!("{kind:.1}{rest}"));
    let expected = "a game: C, S, H, D, G or N, or one such as GH or grand_hand_schneider";
    Contract::from_letters(&letters).ok_or_else(|| NotationError::new(text, expected))
}

fn position(row: &Row<'_>) -> Result<OpenDeal, String> {
    let [first, second, third] =
        POSITIONS.map(|column| row.read(column, cards).map(Option::unwrap_or_default));
    let taken = |text: &str| {
        whole_number(text).ok_or_else(|| NotationError::new(text, "a number of points"))
    };
    row.refuse("announced", "write it in `game`, as in GHS")?;
    let trick = row.read("trick", cards)?.unwrap_or_default();
    let setup = Setup {
        hands: [first?, second?, third?],
        skat: row.read("skat", cards)?.filter(|cards| !cards.is_empty()),
        declarer: row.read("declarer", seat)?.ok_or("it names no declarer")?,
        contract: row.read("game", contract)?.ok_or("it names no game")?,
        leader: leader(row, seat, SEATS, trick.len())?.unwrap_or(Seat::FIRST),
        trick,
        taken: row.read("taken", taken)?,
    };
    OpenDeal::new(&setup).map_err(|problem| format!("the deal is impossible: {problem}"))
}
