//! The files that `solve spades` reads: tables with a column for each hand, and PBN.

use ggzbot_core::cards::columns::SYNONYMS;
use ggzbot_core::cards::{Card, CardSet, Suit, columns};
use ggzbot_core::solving::{Entry, ReadError, Settings, Solved, Solver, Task};
use ggzbot_core::{BySeat, NotationError, Seat, named_seat};
use ggzbot_formats::columns::Columns;
use ggzbot_formats::sheet::Row;

use crate::solver::{OpenDeal, Solution};
use crate::strain::Strain;
use crate::{SEATS, pbn};

const COMPASS: [&str; SEATS] = ["north", "east", "south", "west"];
const COLUMNS: Columns = Columns {
    required: &COMPASS,
    optional: &["leader", "turn", "declarer", "dealer", "contract", "trumps", "broken", "trick"],
    synonyms: SYNONYMS,
};

/// What `ggzbot solve` reads and solves.
pub const SOLVER: Solver =
    Solver { value: "NS tricks", flags: &["--leader", "--bridge", "--trumps"], read };

/// A deal as a file gives it.
struct Given {
    hands: [CardSet; SEATS],
    leader: Option<Seat>,
    /// Named as such, or by a contract. A contract binds only in bridge.
    trumps: Option<Strain>,
    contract: Result<Option<Strain>, String>,
    is_broken: bool,
}

fn read(text: &str, settings: &Settings) -> Result<Vec<Entry>, ReadError> {
    let leader = settings.leader.as_deref().map(seat).transpose();
    let leader = leader.map_err(|error| ReadError::Setting(format!("--leader: {error}")))?;
    let trumps = settings.trumps.as_deref().map(Strain::read).transpose();
    let trumps = trumps.map_err(|error| ReadError::Setting(format!("--trumps: {error}")))?;
    let found = match COLUMNS.read(text, |row| table_deal(row, leader)) {
        Err(error @ ReadError::NoHeader(_)) => match &pbn::games(text)?[..] {
            [] => return Err(ReadError::File(format!("{error}, and there is no PBN deal"))),
            games => games.iter().map(|game| game.entry(leader)).collect(),
        },
        rows => rows?,
    };
    let is_other = |given: &Given| {
        given.trumps.is_none() && !matches!(given.contract, Ok(None | Some(Strain::SPADES)))
    };
    let has_other = found.iter().flat_map(|entry| &entry.task).any(is_other);
    if has_other && !settings.bridge && trumps.is_none() {
        let cause = "in Spades the spades are trumps";
        tracing::warn!("the file's contracts are not played, since {cause}; --bridge plays them");
    }
    let task = |given: Given| given.task(trumps, settings.bridge);
    let entry = |Entry { id, line, task: given }| Entry { id, line, task: given.and_then(task) };
    Ok(found.into_iter().map(entry).collect())
}

impl Given {
    fn task(self, trumps: Option<Strain>, bridge: bool) -> Result<Task, String> {
        let strain = match (trumps, self.trumps, self.contract) {
            (None, Some(named), Ok(Some(of_contract))) if bridge && named != of_contract => {
                return Err("its trumps are not those of its contract".to_owned());
            }
            (None, None, contract) if bridge => contract?,
            _ => trumps.or(self.trumps),
        };
        let strain = strain.unwrap_or(Strain::SPADES);
        let leader = self.leader.unwrap_or(Seat::FIRST);
        let deal = |hands| {
            let deal = OpenDeal::new(hands, leader, bridge || self.is_broken);
            deal.map_err(|impossible| format!("the deal is impossible: {impossible}"))
        };
        let as_given = deal(self.hands)?;
        let deal = match strain {
            Strain::NoTrump => as_given.without_trumps(),
            _ => deal(self.hands.map(|hand| hand.iter().map(|card| strain.swap(card)).collect()))?,
        };
        Ok(Box::new(move || {
            let Solution { tricks, lead, nodes } = deal.solve();
            let best = lead.iter().map(|&card| strain.swap(card).to_string()).collect();
            Solved { value: tricks.into(), best, nodes }
        }))
    }
}

fn seat(text: &str) -> Result<Seat, String> {
    let seat = named_seat(text, &COMPASS);
    seat.ok_or_else(|| NotationError::new(text, "a seat: N, E, S or W").to_string())
}

/// From `spades.hearts.diamonds.clubs`, or with a symbol before each suit. A void is empty or a
/// dash.
fn hand(text: &str) -> Result<CardSet, String> {
    let malformed = || NotationError::new(text, "a hand, such as AQ5.T962..KJ8743").to_string();
    // Word processors and spreadsheets turn three dots into one character.
    let plain = text.replace("10", "T").replace('…', "...");
    let is_symbol = |letter: char| Suit::of_symbol(letter).is_some();
    let suits: Vec<(&str, char)> = match plain.starts_with(is_symbol) {
        true => {
            let symbols = plain.chars().filter(|&letter| is_symbol(letter));
            plain.split(is_symbol).skip(1).zip(symbols).collect()
        }
        false if plain.matches('.').count() == 3 => plain.split('.').zip("SHDC".chars()).collect(),
        false => return Err(malformed()),
    };
    let mut hand = CardSet::EMPTY;
    for (ranks, suit) in suits {
        let is_rank = |&letter: &char| !letter.is_whitespace() && !"-–—\u{fe0f}".contains(letter);
        for rank in ranks.chars().filter(is_rank) {
            let card: Card = format!("{rank}{suit}").parse().map_err(|_| malformed())?;
            if hand.contains(card) {
                return Err(format!("the deal is impossible: a hand holds {card} twice"));
            }
            hand |= CardSet::only(card);
        }
    }
    Ok(hand)
}

fn table_deal(row: &Row<'_>, leader: Option<Seat>) -> Result<Given, String> {
    let mut hands = [CardSet::EMPTY; SEATS];
    for (slot, column) in hands.iter_mut().zip(COMPASS) {
        *slot = row.read(column, hand)?.ok_or_else(|| format!("{column} has no cards"))?;
    }
    row.refuse("trick", "a position starts between two tricks")?;
    let left_of = |column| Ok(row.read(column, seat)?.map(|seat| seat.after(1, SEATS)));
    let own = || -> Result<_, String> {
        // A column `lead` may give the card, and so its holder.
        let holder = |card: Card| Seat::all(SEATS).find(|seat| hands[seat.index()].contains(card));
        let seat = |text: &str| {
            seat(text).or_else(|error| text.parse().ok().and_then(holder).ok_or(error))
        };
        let named = columns::leader(row, seat, SEATS, 0).transpose();
        let by_auction =
            || left_of("declarer").transpose().or_else(|| left_of("dealer").transpose());
        named.or_else(by_auction).transpose()
    };
    Ok(Given {
        hands,
        leader: if leader.is_some() { leader } else { own()? },
        trumps: row.read("trumps", Strain::read)?,
        contract: row.read("contract", Strain::of_contract).map(Option::flatten),
        is_broken: row.flag("broken")?,
    })
}

/// From `N:hand hand hand hand`, clockwise from the named seat. One hand may be `-`, for the rest.
fn pbn_hands(text: &str) -> Result<[CardSet; SEATS], String> {
    let malformed = || NotationError::new(text, "a seat, a colon and four hands").to_string();
    let (first, rest) = text.split_once(':').ok_or_else(malformed)?;
    let texts = rest.split(|letter: char| letter.is_whitespace() || ",;".contains(letter));
    let texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
    let texts: [&str; SEATS] = texts.try_into().map_err(|_| malformed())?;
    let first = seat(first)?;
    let (mut hands, mut left_out) = (BySeat::<CardSet, SEATS>::default(), None);
    for (steps, text) in texts.into_iter().enumerate() {
        let seat = first.after(steps, SEATS);
        if text != "-" {
            hands[seat] =
                hand(text).map_err(|error| format!("{}: {error}", COMPASS[seat.index()]))?;
        } else if left_out.replace(seat).is_some() {
            return Err("more than one hand is not given".to_owned());
        }
    }
    if let Some(seat) = left_out {
        hands[seat] = CardSet::DECK - CardSet::union(hands.0);
    }
    Ok(hands.0)
}

impl pbn::Game {
    fn entry(&self, leader: Option<Seat>) -> Entry<Given> {
        let named = |tag: &str, steps| {
            // An irregular declarer has a `^` before its seat.
            let named = seat(self.tag(tag)?.trim_start_matches('^'));
            let leader = named.map(|named| named.after(steps, SEATS));
            Some(leader.map_err(|problem| format!("{tag}: {problem}")))
        };
        let own =
            || named("Play", 0).or_else(|| named("Declarer", 1)).or_else(|| named("Dealer", 1));
        let given = self.deal().map_err(String::from).and_then(pbn_hands).and_then(|hands| {
            let contract = self.tag("Contract").map_or(Ok(None), Strain::of_contract);
            let contract = contract.map_err(|problem| format!("Contract: {problem}"));
            let leader = leader.map(Ok).or_else(own).transpose()?;
            Ok(Given { hands, leader, trumps: None, contract, is_broken: false })
        });
        Entry { id: self.tag("Board").map(Into::into), line: self.line, task: given }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// North has the best spade and east the best heart; south and west hold losers.
    const ENDING: &str = "A...2 .A..A .2..3 .3..4";

    fn solve(text: &str, leader: Option<&str>) -> Vec<String> {
        let settings = Settings { leader: leader.map(Into::into), ..Settings::default() };
        let show = |Entry { id, line, task }: Entry| match task.map(|solve| solve()) {
            Ok(Solved { value, best, .. }) => {
                format!("{} {line} {value} {}", id.unwrap_or_default(), best[0])
            }
            Err(problem) => format!("{line} {problem}"),
        };
        read(text, &settings).unwrap().into_iter().map(show).collect()
    }

    fn leader_of(text: &str, leader: Option<&str>) -> usize {
        let lead: Card = solve(text, leader)[0].rsplit(' ').next().unwrap().parse().unwrap();
        let hands = pbn_hands(&format!("N:{ENDING}")).unwrap();
        hands.iter().position(|hand| hand.contains(lead)).unwrap()
    }

    #[test]
    fn the_leader_comes_from_the_flag_or_the_most_telling_tag() {
        let game = |tags: &str| format!("[Deal \"N:{ENDING}\"]\n{tags}");
        assert_eq!(leader_of(&game(""), None), 0);
        assert_eq!(leader_of(&game("[Dealer \"N\"][Declarer \"?\"]"), None), 1);
        assert_eq!(leader_of(&game("[Dealer \"N\"][Declarer \"^E\"]"), None), 2);
        assert_eq!(leader_of(&game("[Declarer \"E\"][Play \"W\"]"), None), 3);
        assert_eq!(leader_of(&game("[Play \"W\"]"), Some("east")), 1);
        let table = format!("leader,north,east,south,west\ns,{}", ENDING.replace(' ', ","));
        assert_eq!((leader_of(&table, None), leader_of(&table, Some("W"))), (2, 3));
    }

    #[test]
    fn hands_read_alike_however_they_are_written() {
        let whole = "N:KJ74.J8.AKJ5.AQ6 A.AQT94.82.KT932 Q532.763.T93.875 T986.K52.Q764.J4";
        let other = "s: q532.763.1093.875  -  KJ74.J8.AKJ5.AQ6 A.AQT94.82.KT932";
        assert_eq!(pbn_hands(whole).unwrap(), pbn_hands(other).unwrap());
        assert_eq!(hand("A.-. — .2"), hand("A…2"));
        assert_eq!(hand("♣2 ♠ A 10 ♥—").unwrap(), hand("AT...2").unwrap());
    }

    #[test]
    fn a_bad_row_says_what_is_wrong_and_spoils_no_other() {
        let rows = [
            ("A...,A...,2...,3...,N", "two hands hold AS"),
            ("AA...,K...,2...,3...,N", "north: the deal is impossible: a hand holds AS twice"),
            ("A...,KQ...,2...,3...,N", "hold 1, 2, 1 and 1 cards"),
            ("...,...,...,...,N", "hold 0, 0, 0 and 0 cards"),
            ("A...,X...,2...,3...,N", "east: `X...` is not a hand"),
            ("A..,K...,2...,3...,N", "north: `A..` is not a hand"),
            ("A...,K...,2...", "west has no cards"),
            ("A...,K...,2...,3...,up", "leader: `up` is not a seat"),
            ("A...,K...,2...,3...,W", " 1 3S"),
        ];
        let text = format!("north,east,south,west,leader\n{}", rows.map(|row| row.0).join("\n"));
        let results = solve(&text, None);
        assert_eq!(results.len(), rows.len());
        for ((line, result), (_, expected)) in (2..).zip(results).zip(rows) {
            assert!(result.trim().starts_with(&format!("{line} ")), "{result}");
            assert!(result.contains(expected), "{result}");
        }
    }

    #[test]
    fn an_unclosed_quote_is_told_from_a_note_of_two_lines() {
        let (header, row) = ("north,east,south,west,note", ENDING.replace(' ', ","));
        let closed = solve(&format!("{header}\n{row},\"one\nA, K, Q, J, T, 9\"\n{row}"), None);
        assert!(closed.len() == 2 && !closed[0].contains("quote"), "{closed:?}");
        assert!(solve(&format!("{header}\n{row},\"big\n{row}"), None)[0].contains("not closed"));
    }

    #[test]
    fn too_many_positions_are_refused() {
        for (start, row) in [("north,east,south,west\n", "x\n"), ("", "N:.\n")] {
            let text = start.to_owned() + &row.repeat(ggzbot_core::solving::MOST_POSITIONS + 1);
            assert_eq!(read(&text, &Settings::default()).err(), Some(ReadError::TooMany));
        }
    }
}
