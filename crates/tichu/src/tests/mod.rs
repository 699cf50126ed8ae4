mod combinations;
mod rounds;
mod table;

use ggzbot_core::{BotRng, BySeat, Game, Illegal, Next, SeatSet};

use crate::dealing::received;
use crate::*;

pub(super) fn cards(text: &str) -> CardSet {
    text.split_whitespace().map(|word| word.parse::<Card>().unwrap()).collect()
}

pub(super) fn seat(index: usize) -> Seat {
    Seat::new(index, SEATS).unwrap()
}

/// Every other hand comes from a few ranks or from two suits, so that rare combinations occur.
pub(super) fn draw_hand(size: usize, rng: &mut BotRng) -> CardSet {
    let (style, low) = (rng.below(4), 2 + rng.below(9) as u8);
    let fits = |card: &Card| match style {
        _ if card.rank().is_none() => true,
        0 => (low..low + 5).contains(&card.height()),
        1 => CardSet::only(*card).0 & 0x3333_3333_3333_3333 != 0,
        _ => true,
    };
    let mut deck: Vec<Card> = CardSet::DECK.iter().filter(fits).collect();
    rng.shuffle(&mut deck);
    deck.into_iter().take(size).collect()
}

/// A round after its exchange, with each seat's view and what each has been told.
pub(super) struct TestTable {
    pub state: State,
    pub views: [View; SEATS],
    pub told: [Vec<Event>; SEATS],
}

impl TestTable {
    /// Seat 1 has four fives, and seat 2 a straight bomb.
    pub(super) const HANDS: [&str; SEATS] = [
        "mahjong 2R 2G 3R 4R 6R 7G 8R 9R TR JG QR KR dragon",
        "5R 5G 5B 5S 2B 3G 4G 6G 8G 9G TG QG KG AR",
        "6B 7B 8B 9B TB 2S 3B 4B JR JS QB KB AG dog",
        "3S 4S 6S 7R 7S 8S 9S TS JB QS KS AB AS phoenix",
    ];

    /// The hands are those after the exchange, in which each seat has got its first three cards.
    /// An action is that of the seat at turn once all windows have closed, or `SEAT/ACTION`.
    pub(super) fn new(hands: [&str; SEATS], actions: &str) -> Self {
        let firsts = |hand: &str| -> [Card; 3] {
            std::array::from_fn(|index| hand.split(' ').nth(index).unwrap().parse().unwrap())
        };
        let gifts: BySeat<_, SEATS> =
            BySeat::from_fn(|seat| received(seat, &BySeat(hands.map(firsts))));
        let dealt = BySeat::from_fn(|seat: Seat| {
            let kept = cards(hands[seat.index()]) - CardSet::from_iter(firsts(hands[seat.index()]));
            [kept.iter().take(FIRST_CARDS).collect(), kept | CardSet::from_iter(gifts[seat])]
        });
        let mut views = [0, 1, 2, 3].map(|index| View::new(Rules::default(), seat(index)));
        let (table, mut told) = (Table::new(Rules::default(), 1, [0; 2]), Default::default());
        let state = State::with_deal(table, dealt, &mut tell(&mut views, &mut told)).unwrap();
        let mut game = Self { state, views, told };
        game.close_windows(None);
        Seat::all(SEATS).for_each(|seat| game.apply(seat, Action::Give(gifts[seat])).unwrap());
        for action in actions.split_whitespace() {
            assert_eq!(game.act(action), Ok(()), "{action}");
        }
        game
    }

    /// The usual hands, after these actions.
    pub(super) fn after(actions: &str) -> Self {
        Self::new(Self::HANDS, actions)
    }

    fn apply(&mut self, seat: Seat, action: Action) -> Result<(), Illegal> {
        Tichu::apply(&mut self.state, seat, action, &mut tell(&mut self.views, &mut self.told))
    }

    pub(super) fn close_windows(&mut self, unless_for: Option<Seat>) {
        while let Next::Window(seats) = self.state.next()
            && unless_for.is_none_or(|seat| !seats.contains(seat))
        {
            self.apply(seats.first().unwrap(), Action::Decline).unwrap();
        }
    }

    pub(super) fn act(&mut self, action: &str) -> Result<(), Illegal> {
        let named =
            action.split_once('/').map(|(index, action)| (seat(index.parse().unwrap()), action));
        self.close_windows(named.map(|named| named.0));
        let (seat, action) = named.unwrap_or((self.state.table().round().turn, action));
        self.apply(seat, action.parse().unwrap())
    }

    /// That of the seat at turn, once all windows have closed.
    pub(super) fn view(&mut self) -> &View {
        self.close_windows(None);
        &self.views[self.state.table().round().turn.index()]
    }
}

fn tell(views: &mut [View; SEATS], told: &mut [Vec<Event>; SEATS]) -> impl FnMut(SeatSet, &Event) {
    |seats, event| {
        for seat in seats.iter() {
            views[seat.index()].observe(event).unwrap();
            told[seat.index()].push(event.clone());
        }
    }
}
