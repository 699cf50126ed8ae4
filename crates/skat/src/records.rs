//! Records of the International Skat Server (ISS). `protocols/iss.md` describes them.
//!
//! ```
//! use ggzbot_skat::records::RECORD_FORMAT;
//!
//! let file = "(;GM[Skat]ID[1]P0[ada]P1[bea]P2[cy]MV[w CJ.SJ.CA.CT.CK.CQ.C9.SA.ST.H7.\
//!     HJ.C8.C7.SK.SQ.S9.HA.HT.D7.D8.DJ.S8.S7.HK.HQ.H9.H8.DA.DT.D9.DQ.DK \
//!     1 p 2 p 0 18 0 NH 0 CA 1 C7 2 DJ ]R[d:0 loss v:-70] ;)";
//! let mut games = RECORD_FORMAT.games(file.as_bytes()).ok_or("not a record of Skat")?;
//! let game = games.next().ok_or("no game")??;
//! assert_eq!((game.notes.title.as_str(), game.notes.discrepancy), ("ID 1: ada, bea, cy", None));
//!
//! // Each turn has the view of its seat, which has seen no other hand.
//! let declaration = &game.turns[3];
//! assert_eq!(declaration.action.to_string(), "null_hand");
//! assert_eq!(declaration.view.unseen().len(), 22);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use ggzbot_core::cards::{Card, CardSet};
use ggzbot_core::records::format::{Notes, Record, RecordFormat, ReplayObservers};
use ggzbot_core::{Game, NotationError, Seat, SeatSet, numbered_seat};
use ggzbot_formats::text::join;
use ggzbot_formats::written::is_filler;
use serde_json::json;

use crate::layout::matadors;
use crate::position_files::cards;
use crate::scoring::{ALL_POINTS, PlayResult};
use crate::{Action, Contract, Kind, Rules, SEATS, Settlement, Skat, Stage, State, TRICKS, points};

/// Several times what the longest auction and a whole game need.
const MOST_MOVES: usize = 1000;
/// A declarer who gives up before playing this many cards is not schneider.
const CARDS_FOR_SCHNEIDER: usize = 2;

const LOST: &str = "the game cannot be followed past an unrecorded card";

/// The reader of these records, each of which takes one line.
pub const RECORD_FORMAT: RecordFormat<Skat> = RecordFormat {
    recognises: |line| property(line, "GM").is_some_and(|game| game.eq_ignore_ascii_case("skat")),
    read: |lines| {
        let record = |(line, text): (usize, String)| Record {
            line: Some(line),
            play: Box::new(move |observers| read(text.trim_start(), observers)),
        };
        Box::new(lines.filter(|(_, text)| !is_filler(text)).map(record))
    },
    binary: None,
};

/// The text of `NAME[text]`.
fn property<'a>(record: &'a str, name: &str) -> Option<&'a str> {
    let mut properties = record.split(']').filter_map(|part| part.split_once('['));
    let is_padding = |letter: char| letter.is_whitespace() || "(;,\"'".contains(letter);
    let found = properties.find(|(key, _)| key.trim_matches(is_padding).eq_ignore_ascii_case(name));
    found.map(|(_, text)| text.trim())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || ",;".contains(letter))
        .filter(|word| !word.is_empty())
}

fn read(record: &str, observers: &mut ReplayObservers<Skat>) -> Result<Notes, String> {
    if !(RECORD_FORMAT.recognises)(record) {
        return Err("it is not a record of Skat: it has no GM[Skat]".to_owned());
    }
    if record.to_ascii_uppercase().matches("MV[").nth(1).is_some() {
        return Err("it holds several records, and each needs its own line".to_owned());
    }
    if let Some((before, _)) = record.rsplit_once('[').filter(|(_, rest)| !rest.contains(']')) {
        let name = before.rsplit(']').next().unwrap_or_default().trim();
        return Err(format!("the line is cut short in {name:.8}[...]"));
    }
    let moves = property(record, "MV").ok_or("it has no moves, MV[...]")?;
    let words: Vec<&str> = words(moves).take(2 * MOST_MOVES + 1).collect();
    if words.len() > 2 * MOST_MOVES {
        return Err(format!("it has more than {MOST_MOVES} moves"));
    }
    let (moves, odd_word) = words.as_chunks::<2>();
    let first = moves.split_first().filter(|([mover, _], _)| mover.eq_ignore_ascii_case("w"));
    let ([_, deal], moves) = first.ok_or("it has no deal")?;
    let mut game =
        LogReplay::deal(deal, observers).map_err(|problem| format!("the deal: {problem}"))?;
    game.recorded = moves.iter().filter_map(|[_, text]| text.parse::<Card>().ok()).collect();
    for (number, [mover, text]) in (2..).zip(moves) {
        let at = |problem| format!("move {number} ({mover:.8} {text:.40}): {problem}");
        game.follow(&mover.to_ascii_lowercase(), text).map_err(at)?;
    }
    match odd_word {
        [mover, ..] => Err(format!("the last mover, {mover:.8}, has no move")),
        [] => game.notes(record),
    }
}

/// A record as it is being followed.
struct LogReplay<'a> {
    state: State,
    observers: &'a mut ReplayObservers<Skat>,
    /// The skat as it was dealt.
    skat: CardSet,
    /// A game that was named before the discards.
    named: Option<Contract>,
    /// The seats of cards that the record does not name. Nothing but an ending can follow them.
    unrecorded: Vec<Seat>,
    resigned: SeatSet,
    /// Who gave up the game, and how.
    stop: Option<(Seat, Stop)>,
    /// The cards that the record names as played, at any time.
    recorded: CardSet,
}

#[derive(Clone, Copy)]
enum Stop {
    Resigned,
    Timeout,
    Left,
}

impl Stop {
    /// Its name in JSON, and what a seat does in the text.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Resigned => ("resigned", "resigns"),
            Self::Timeout => ("timeout", "runs out of time"),
            Self::Left => ("left", "leaves"),
        }
    }
}

impl<'a> LogReplay<'a> {
    fn deal(text: &str, observers: &'a mut ReplayObservers<Skat>) -> Result<Self, String> {
        let deck = cards(&text.replace('|', ".")).map_err(|error| error.to_string())?;
        let mut piles = deck.chunks(TRICKS.into()).map(|pile| pile.iter().copied().collect());
        let hands = [(); SEATS].map(|()| piles.next().unwrap_or_default());
        let state = State::with_deal(&Rules::default(), hands, observers)
            .map_err(|illegal| illegal.to_string())?;
        if piles.next() != Some(state.skat()) || deck.len() != super::DECK.len() {
            return Err("a deal is 32 different cards".to_owned());
        }
        let (named, unrecorded, resigned, stop, recorded) = Default::default();
        let skat = state.skat();
        Ok(Self { state, observers, skat, named, unrecorded, resigned, stop, recorded })
    }

    fn is_over(&self) -> bool {
        self.stop.is_some() || self.state.table().stage() == Stage::Over
    }

    fn act(&mut self, seat: Seat, action: Action) -> Result<(), String> {
        if self.stop.is_some() {
            return Err("the game has been given up".to_owned());
        }
        if !self.unrecorded.is_empty() {
            return Err(LOST.to_owned());
        }
        self.observers.note_choice(seat, &action);
        let applied = Skat::apply(&mut self.state, seat, action, self.observers);
        applied.map_err(|illegal| format!("seat {seat} chooses {action}, but {illegal}"))
    }

    fn follow(&mut self, mover: &str, text: &str) -> Result<(), String> {
        let (head, tail) = text.split_once('.').unwrap_or((text, ""));
        let head = head.to_ascii_uppercase();
        if mover == "w" {
            return self.follow_server(&head, tail, text);
        }
        let seat = numbered_seat(mover, SEATS)?;
        let stage = self.state.table().stage();
        // Only a game, discards and shown cards have several parts.
        let may_have_parts = matches!(stage, Stage::Choosing | Stage::Declaring) || head == "SC";
        match head.as_str() {
            _ if !tail.is_empty() && !may_have_parts => {
                Err(NotationError::new(text, "a move").to_string())
            }
            "Y" => self.act(seat, Action::Hold),
            "P" => self.act(seat, Action::Pass),
            "S" if stage != Stage::Declaring && tail.is_empty() => self.act(seat, Action::PickUp),
            "SC" => Ok(()),
            "RE" => self.resign(seat),
            "??" if stage == Stage::Playing => self.play_unrecorded(seat),
            _ => match (head.parse(), head.parse::<Card>(), stage) {
                (Ok(bid), ..) => self.act(seat, Action::Bid(bid)),
                (_, Ok(_), Stage::Declaring) => self.discard(seat, text),
                (_, Ok(card), _) if tail.is_empty() => self.act(seat, Action::Play(card)),
                _ => self.declare(seat, &head, tail),
            },
        }
    }

    /// The card is known after all if only one is left for it.
    fn play_unrecorded(&mut self, seat: Seat) -> Result<(), String> {
        let (table, unrecorded) = (self.state.table(), self.unrecorded.len());
        if table.trick().len() + unrecorded >= SEATS {
            return Err(LOST.to_owned());
        }
        if seat != table.turn().after(unrecorded, SEATS) || self.stop.is_some() {
            return Err(format!("it is not the turn of seat {seat}"));
        }
        let possible = table.playable(self.state.hand(seat)) - self.recorded;
        match possible.lowest().filter(|_| possible.len() == 1 && self.unrecorded.is_empty()) {
            Some(card) => return self.act(seat, Action::Play(card)),
            None => self.unrecorded.push(seat),
        }
        Ok(())
    }

    fn follow_server(&mut self, head: &str, tail: &str, text: &str) -> Result<(), String> {
        if let "TI" | "LE" = head {
            let stop = if head == "TI" { Stop::Timeout } else { Stop::Left };
            let seat = numbered_seat(tail, SEATS)?;
            self.stop = if self.is_over() { self.stop } else { Some((seat, stop)) };
            return Ok(());
        }
        let shown: CardSet = cards(text).map_err(|error| error.to_string())?.into_iter().collect();
        if shown != self.skat {
            return Err(format!("the skat was dealt as {}", self.skat));
        }
        Ok(())
    }

    fn declare(&mut self, seat: Seat, head: &str, tail: &str) -> Result<(), String> {
        let contract = Contract::from_letters(head)
            .ok_or_else(|| NotationError::new(head, "a move").to_string())?;
        let table = self.state.table();
        if table.stage() != Stage::Declaring || self.state.hand(seat).len() <= TRICKS.into() {
            self.act(seat, Action::Declare(contract))?;
            let is_complete = tail.is_empty() || contract.is_ouvert();
            return is_complete.then_some(()).ok_or("no cards can follow that game".to_owned());
        }
        if let Some(named) = self.named {
            return Err(format!("{named} has been named already"));
        }
        let checked = table.check(seat, Action::Declare(contract), None);
        checked.map_err(|illegal| format!("seat {seat} chooses {contract}, but {illegal}"))?;
        self.named = Some(contract);
        self.discard(seat, tail)
    }

    /// An ouvert's cards may follow the two discards.
    fn discard(&mut self, seat: Seat, text: &str) -> Result<(), String> {
        let cards = cards(text).map_err(|error| error.to_string())?;
        let shows_cards = self.named.is_some_and(Contract::is_ouvert);
        for &card in cards.iter().take(if shows_cards { 2 } else { cards.len() }) {
            self.act(seat, Action::Discard(card))?;
        }
        let is_done = self.state.skat().len() == 2;
        let named = self.named.take_if(|_| is_done);
        named.map_or(Ok(()), |contract| self.act(seat, Action::Declare(contract)))
    }

    /// The declarer and the game, even if the discards are yet to come.
    fn contract(&self) -> Option<(Seat, Contract)> {
        let table = self.state.table();
        table.game().or(table.auction().declarer().zip(self.named))
    }

    fn resign(&mut self, seat: Seat) -> Result<(), String> {
        let (declarer, _) = self.contract().ok_or("no game has been declared")?;
        self.resigned = self.resigned | SeatSet::only(seat);
        if !self.is_over() && (seat == declarer || self.resigned.iter().count() == 2) {
            self.stop = Some((seat, Stop::Resigned));
        }
        Ok(())
    }

    /// The remaining tricks go to the side that did not give up.
    fn settle_early(&self, quitter: Seat) -> Option<Settlement> {
        let (table, (declarer, contract)) = (self.state.table(), self.contract()?);
        let ([own, others], [own_tricks, their_tricks]) = (table.won(), table.tricks());
        let played = table.played_by(declarer);
        // Without discards, the server takes the matadors and points from the dealt skat alone.
        let (skat, hand) = match self.named {
            Some(_) => (self.skat, CardSet::EMPTY),
            None => (self.state.skat(), self.state.hand(declarer) | played),
        };
        let cards_played =
            played.len() + self.unrecorded.iter().filter(|&&seat| seat == declarer).count();
        let (points, tricks) = match (contract.kind(), quitter == declarer) {
            (Kind::Null, gives_up) => (points(own | skat), gives_up.into()),
            (_, true) => (points(own | skat), own_tricks),
            (_, false) => (ALL_POINTS - points(others), TRICKS - their_tricks),
        };
        let is_played_out = quitter != declarer || cards_played >= CARDS_FOR_SCHNEIDER;
        let (bid, matadors) = (table.auction().bid(), matadors(contract.kind(), hand | skat));
        let result = PlayResult { points, tricks, is_played_out };
        let end = Settlement::new(contract, bid, matadors, result);
        Some(if contract.kind() == Kind::Null { Settlement { tricks: 0, ..end } } else { end })
    }

    fn notes(&mut self, record: &str) -> Result<Notes, String> {
        if !self.is_over() {
            let discrepancy = Some("the moves stop before the game has ended".to_owned());
            let mut notes = Notes { discrepancy, stops_early: true, ..Notes::default() };
            let players = ["P0", "P1", "P2"].map(|key| property(record, key));
            notes.add_facts(json!({ "ending": "unfinished", "players": players }));
            return Ok(notes);
        }
        let settlement =
            self.stop.map_or(self.state.settlement(), |(seat, _)| self.settle_early(seat));
        self.observers.end(self.state.outcome_of(settlement));
        let mut notes = Notes::default();
        if let Some((seat, stop)) = self.stop {
            let is_second = matches!(stop, Stop::Resigned)
                && self.state.table().auction().declarer() != Some(seat);
            let how = if is_second { "is the second defender to resign" } else { stop.words().1 };
            if let Some(contract) = self.named {
                notes.postscript = format!("The game is {contract}, with no discards yet.\n");
            }
            notes.postscript += &match settlement.zip(self.contract()) {
                Some((end, (declarer, _))) => {
                    format!("Seat {seat} {how}. Seat {declarer} {end}.\n")
                }
                None => format!("Seat {seat} {how} before a game is declared.\n"),
            };
            notes.add_facts(json!(settlement.unwrap_or_default()));
            notes.add_facts(json!({ "contract": self.contract().map(|(_, contract)| contract) }));
        }
        let ending = match (self.stop, settlement) {
            (None, None) => "passed",
            (None, Some(_)) => "played",
            (Some(_), None) => "penalty",
            (Some((_, stop)), Some(_)) => stop.words().0,
        };
        let id = property(record, "ID");
        let players = ["P0", "P1", "P2"].map(|key| property(record, key));
        let (ours, recorded) = (settlement.map_or(0, |end| end.value), recorded_value(record)?);
        notes.add_facts(json!({ "id": id, "players": players }));
        notes.add_facts(json!({ "ending": ending, "recorded_value": recorded }));
        let names = join(players.map(|name| format!("{:.40}", name.unwrap_or("?"))), ", ");
        notes.title = format!("ID {:.20}: {names}", id.unwrap_or("?"));
        notes.discrepancy = recorded
            .filter(|&value| value != ours)
            .map(|value| format!("the record scores {value}, but by our rules it is {ours}"));
        Ok(notes)
    }
}

/// The declarer's score as the server gives it.
fn recorded_value(record: &str) -> Result<Option<i32>, String> {
    let mut words = words(property(record, "R").unwrap_or(""));
    let value = |word: &str| match word.to_ascii_lowercase().as_str() {
        "passed" => Some(Ok(0)),
        word => word
            .strip_prefix("v:")
            .map(|number| number.parse().map_err(|_| NotationError::new(word, "a score"))),
    };
    words.find_map(value).transpose().map_err(|error| format!("the result: {error}"))
}
