//! The tables that `solve skat` reads.

use ggzbot_core::cards::columns::{SYNONYMS, leader};
use ggzbot_core::cards::{Card, CardSet};
use ggzbot_core::solving::{Entry, ReadError, Settings, Solved, Solver, Task};
use ggzbot_core::{BySeat, NotationError, Seat, named_seat, numbered_seat};
use ggzbot_formats::columns::Columns;
use ggzbot_formats::sheet::Row;
use ggzbot_formats::written::whole_number;

use crate::layout::{Family, card_at, card_id_of, lay_out};
use crate::play::{Play, PublicState, player};
use crate::solver::{Disabled, ORDERING_NET};
use crate::transcript::POSITIONS;
use crate::{Contract, DECK, Kind, SEATS, TRICKS, points, solver};

const COLUMNS: Columns = Columns {
    required: &[POSITIONS[0], POSITIONS[1], POSITIONS[2], "declarer", "game"],
    optional: &["skat", "leader", "turn", "trick", "taken", "announced"],
    synonyms: SYNONYMS,
};

pub const SOLVER: Solver = Solver { value: "value", flags: &["--outcome", "--without"], read };

fn read(text: &str, settings: &Settings) -> Result<Vec<Entry>, ReadError> {
    let wrong_flag = |problem| ReadError::Setting(format!("--without: {problem}"));
    let disabled: Disabled =
        settings.without.as_deref().unwrap_or("").parse().map_err(wrong_flag)?;
    let ordering_net = ORDERING_NET.get().map_err(|error| ReadError::Setting(error.to_string()))?;
    let task = |play: Play| -> Task {
        let (ordering_net, outcome) = (ordering_net.clone(), settings.outcome);
        Box::new(move || solve(solver::Solver::without(&ordering_net, disabled), &play, outcome))
    };
    COLUMNS.read(text, |row| position(row).map(task))
}

fn solve(mut solver: solver::Solver<'_>, play: &Play, outcome: bool) -> Solved {
    let (value, card_id) = if outcome || play.public.family == Family::Null {
        let solution = solver.outcome(play, !0);
        (solution.value.into(), solution.card_id)
    } else {
        let solution = solver.points(play, !0, None);
        (solution.value.into(), solution.card_id)
    };
    let best = vec![card_at(play.public.contract.kind(), card_id).to_string()];
    Solved { value, best, nodes: solver.nodes() }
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
    let mut words = words
        .split(|letter: char| letter.is_whitespace() || "_-".contains(letter))
        .filter(|word| !word.is_empty());
    let kind = words.next().and_then(|word| word.parse::<Kind>().ok());
    let letters = [("hand", "H"), ("schneider", "S"), ("schwarz", "Z"), ("ouvert", "O")];
    let letter = |word| letters.iter().find(|(known, _)| *known == word).map(|&(_, letter)| letter);
    let spelled = kind.zip(words.map(letter).collect::<Option<String>>());
    let letters = spelled.map_or(text.to_owned(), |(kind, rest)| format!("{kind:.1}{rest}"));
    let expected = "a game: C, S, H, D, G or N, or one such as GH or grand_hand_schneider";
    Contract::from_letters(&letters).ok_or_else(|| NotationError::new(text, expected))
}

/// What a row says, before it is checked.
struct Given {
    hands: BySeat<Vec<Card>, SEATS>,
    skat: Option<Vec<Card>>,
    trick: Vec<Card>,
    declarer: Seat,
    contract: Contract,
    leader: Seat,
    taken: Option<u8>,
}

fn position(row: &Row<'_>) -> Result<Play, String> {
    let [first, second, third] =
        POSITIONS.map(|column| row.read(column, cards).map(Option::unwrap_or_default));
    let taken = |text: &str| {
        whole_number(text).ok_or_else(|| NotationError::new(text, "a number of points"))
    };
    row.refuse("announced", "write it in `game`, as in GHS")?;
    let trick = row.read("trick", cards)?.unwrap_or_default();
    let given = Given {
        hands: BySeat([first?, second?, third?]),
        skat: row.read("skat", cards)?.filter(|cards| !cards.is_empty()),
        declarer: row.read("declarer", seat)?.ok_or("it names no declarer")?,
        contract: row.read("game", contract)?.ok_or("it names no game")?,
        leader: leader(row, seat, SEATS, trick.len())?.unwrap_or(Seat::FIRST),
        trick,
        taken: row.read("taken", taken)?,
    };
    given.play().map_err(|problem| format!("the deal is impossible: {problem}"))
}

impl Given {
    fn play(&self) -> Result<Play, String> {
        let Self { declarer, contract, leader, .. } = *self;
        let (kind, mut named) = (contract.kind(), CardSet::EMPTY);
        for &card in self.hands.0.iter().chain(&self.skat).chain([&self.trick]).flatten() {
            if named.contains(card) {
                return Err(format!("it has {card} twice"));
            }
            named |= CardSet::only(card);
        }
        let mut hands =
            BySeat::<CardSet, SEATS>::from_fn(|seat| self.hands[seat].iter().copied().collect());
        if self.trick.len() >= SEATS {
            return Err("an open trick has at most two cards".to_owned());
        }
        for (steps, &card) in self.trick.iter().enumerate() {
            hands[leader.after(steps, SEATS)] |= CardSet::only(card);
        }
        let [a, b, c] = hands.0.map(CardSet::len);
        if a != b || b != c || !(1..=TRICKS.into()).contains(&a) {
            return Err(format!(
                "the players have {a}, {b} and {c} cards, with those in the trick"
            ));
        }
        let skat = match &self.skat {
            Some(cards) if cards.len() == 2 => cards.iter().copied().collect(),
            Some(_) => return Err("a skat has two cards".to_owned()),
            None if a == usize::from(TRICKS) => DECK - named,
            None => CardSet::EMPTY,
        };
        let (gone, taken) = (points(DECK - named - skat), self.taken.unwrap_or(0));
        if taken > gone {
            return Err(format!("the declarer has taken {taken} points, but only {gone} are gone"));
        }
        if kind == Kind::Null && taken > 0 {
            return Err("the declarer of a null game has taken a trick".to_owned());
        }
        let mut public = PublicState::new(contract, player(declarer, leader));
        public.points[0] = taken;
        // Points that are gone and not his show that the defenders have a trick.
        public.tricks[1] = (self.taken.is_some() && !skat.is_empty() && taken < gone).into();
        let hands = [0, 1, 2].map(|steps| lay_out(kind, hands[declarer.after(steps, SEATS)]));
        let mut play = Play { public, hands, skat: lay_out(kind, skat) };
        for &card in &self.trick {
            if play.legal() >> card_id_of(kind, card) & 1 == 0 {
                return Err(format!("{card} does not follow suit"));
            }
            play.advance(card_id_of(kind, card));
        }
        Ok(play)
    }
}
