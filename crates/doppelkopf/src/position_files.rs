//! The tables that `solve doppelkopf` reads.

use ggzbot_core::cards::Card;
use ggzbot_core::cards::columns::{SYNONYMS, leader};
use ggzbot_core::solving::{Entry, ReadError, Settings, Solved, Solver, Task};
use ggzbot_core::{BySeat, NotationError, Seat, SeatSet, numbered_seat};
use ggzbot_formats::columns::Columns;
use ggzbot_formats::sheet::Row;
use ggzbot_formats::text::join;
use ggzbot_formats::written::whole_number;

use crate::hand::cards;
use crate::pile::Pile;
use crate::play::{Hands, Play};
use crate::public_state::{PublicState, Seats, bit, later};
use crate::rules::seats;
use crate::solver::EyesSolver;
use crate::{ALL_EYES, Contract, Hand, MOST_TRICKS, Rules, SEATS};

const HANDS: [&str; SEATS] = ["hand0", "hand1", "hand2", "hand3"];
const COLUMNS: Columns = Columns {
    required: &HANDS,
    optional: &[
        "game",
        "declarer",
        "re_seats",
        "leader",
        "turn",
        "dealer",
        "trick",
        "taken",
        "second_ten_wins",
    ],
    synonyms: SYNONYMS,
};

pub const SOLVER: Solver = Solver { value: "Re's eyes", flags: &[], read };

fn read(text: &str, _: &Settings) -> Result<Vec<Entry>, ReadError> {
    COLUMNS
        .read(text, |row| position(row).map(|position| Box::new(move || position.solve()) as Task))
}

struct Position {
    play: Play,
    re: Seats,
    /// Re's eyes so far, and all that are still to be taken.
    taken: u8,
    left: u8,
}

impl Position {
    fn solve(&self) -> Solved {
        let mut solver = EyesSolver::new(&self.play, self.re, MOST_TRICKS, None);
        let (lead, card_id) = solver.solve().unwrap_or_default();
        Solved {
            value: i32::from(self.taken) + (i32::from(self.left) + lead) / 2,
            best: vec![self.play.public.order.card(card_id).to_string()],
            nodes: solver.nodes(),
        }
    }
}

/// What a row says, before it is checked.
struct Given {
    hands: [Hand; SEATS],
    trick: Vec<Card>,
    contract: Contract,
    declarer: Option<Seat>,
    re: Option<SeatSet>,
    rules: Rules,
    taken: u8,
}

fn position(row: &Row<'_>) -> Result<Position, String> {
    let [a, b, c, d] =
        HANDS.map(|column| row.read(column, str::parse).map(Option::unwrap_or_default));
    let trick = |text: &str| cards(text).take(SEATS).collect::<Result<_, _>>();
    let eyes =
        |text: &str| whole_number(text).ok_or_else(|| NotationError::new(text, "a number of eyes"));
    let seat = |text: &str| numbered_seat(text, SEATS);
    // Spreadsheets may write a lone seat as 1.0.
    let party = |text: &str| seats(text.strip_suffix(".0").unwrap_or(text));
    let trick: Vec<Card> = row.read("trick", trick)?.unwrap_or_default();
    let first = leader(row, seat, SEATS, trick.len())?;
    if first.is_none() && row.cell("dealer").is_some() {
        return Err("the column `dealer` does not say who leads now; add `first`".to_owned());
    }
    let given = Given {
        hands: [a?, b?, c?, d?],
        trick,
        contract: row.read("game", str::parse)?.unwrap_or(Contract::Normal),
        declarer: row
            .read("declarer", |text| (text != "-").then(|| seat(text)).transpose())?
            .flatten(),
        re: row.read("re_seats", |text| (text != "-").then(|| party(text)).transpose())?.flatten(),
        rules: Rules {
            first: first.unwrap_or_default(),
            second_ten_wins: row.flag("second_ten_wins")?,
            ..Rules::default()
        },
        taken: row.read("taken", eyes)?.unwrap_or_default(),
    };
    given.position().map_err(|problem| format!("the deal is impossible: {problem}"))
}

impl Given {
    /// With the cards of the open trick, in the normal order.
    fn whole_hands(&self) -> Result<Hands, String> {
        if self.trick.len() >= SEATS {
            return Err("an open trick has at most three cards".to_owned());
        }
        let on_table = (0..).map(|steps| later(self.rules.first, steps)).zip(&self.trick);
        let parts = on_table.map(|(seat, &card)| (seat, Hand::only(card)));
        let (mut hands, mut all) = (Hands::default(), Pile::EMPTY);
        for (seat, Hand(part)) in parts.chain(Seat::all(SEATS).zip(self.hands)) {
            if let Some(card) = Hand(part - (Pile::FULL - all)).sorted(self.contract).first() {
                return Err(format!("it has {card} more than twice"));
            }
            (hands[seat], all) = (hands[seat] + part, all + part);
        }
        let sizes = hands.0.map(Pile::len);
        if sizes[0] == 0 || sizes != [sizes[0]; SEATS] {
            return Err(format!(
                "the seats have {} cards, with those in the trick",
                join(sizes, ", ")
            ));
        }
        Ok(hands)
    }

    fn re(&self, hands: &Hands) -> Result<Seats, String> {
        let queens = BySeat(hands.0.map(|hand| Hand(hand).club_queens()));
        let holders: Seats = Seat::all(SEATS).filter(|&seat| queens[seat] > 0).map(bit).sum();
        let named = self.re.map(|seats| seats.iter().map(bit).sum::<Seats>());
        let declarer = self.declarer.map(bit);
        if self.contract == Contract::Normal && declarer.is_some() {
            return Err("a normal game has no declarer, so it needs its `game`".to_owned());
        }
        if self.contract.is_solo() {
            let soloist = declarer.or(named).ok_or("a solo needs its `declarer`")?;
            let is_alone = soloist.count_ones() == 1 && named.is_none_or(|named| named == soloist);
            return if is_alone { Ok(soloist) } else { Err("a soloist is Re alone".to_owned()) };
        }
        let shows_all = self.contract == Contract::Normal && queens.0.iter().sum::<u32>() == 2;
        let re = named.or(shows_all.then_some(holders));
        let re = re.ok_or("the hands do not show the parties, so it needs `re_seats`")?;
        if !(1..=2).contains(&re.count_ones()) {
            Err("Re is one seat or two".to_owned())
        } else if (holders | declarer.unwrap_or(0)) & !re != 0 {
            Err("a queen of clubs or the marriage is not with Re".to_owned())
        } else if self.contract == Contract::Marriage
            && (holders | declarer.unwrap_or(0)).count_ones() > 1
        {
            Err("the queens of clubs of a marriage are with its holder".to_owned())
        } else if self.contract == Contract::Normal && queens.0.contains(&2) && re != holders {
            Err("a silent marriage is Re alone".to_owned())
        } else {
            Ok(re)
        }
    }

    fn position(&self) -> Result<Position, String> {
        let dealt = self.whole_hands()?;
        let re = self.re(&dealt)?;
        let mut public = PublicState::new(&self.rules, self.contract, Seat::FIRST);
        let (order, taken) = (public.order, self.taken);
        let hands = BySeat(dealt.0.map(|hand| order.arrange(hand)));
        public.live = hands.0.into_iter().fold(Pile::EMPTY, |all, hand| all + hand);
        public.size = hands[Seat::FIRST].len() as u8;
        let left: u8 = public.live.iter().map(|card_id| order.eyes(card_id)).sum();
        if taken > ALL_EYES - left {
            return Err(format!(
                "Re has taken {taken} eyes, but only {} are gone",
                ALL_EYES - left
            ));
        }
        let mut play = Play::new(public, hands);
        for &card in &self.trick {
            let card_id = order.card_id(card).filter(|&card_id| play.legal() >> card_id & 1 == 1);
            play.advance(card_id.ok_or_else(|| format!("{card} does not follow suit"))?);
        }
        Ok(Position { play, re, taken, left })
    }
}
