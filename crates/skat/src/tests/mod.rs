mod scoring;
mod table;

use ggzbot_core::presentation::Names;
use ggzbot_core::{
    BotRng, BySeat, DealSource, Game, Illegal, Next, Referee, SeatSet, Seed, conformance,
};

use crate::layout::{card_at, cards_at};
use crate::play::Play;
use crate::*;

pub(super) fn cards(text: &str) -> CardSet {
    text.parse().unwrap()
}

pub(super) fn seat(index: usize) -> Seat {
    Seat::new(index, SEATS).unwrap()
}

/// A deal with each seat's view.
pub(super) struct TestTable {
    pub state: State,
    pub views: [View; SEATS],
}

impl TestTable {
    /// The skat is QD and KD.
    pub(super) const HANDS: [&str; SEATS] = [
        "JC JS AC TC KC QC 9C AS TS 7H",
        "JH 8C 7C KS QS 9S AH TH 7D 8D",
        "JD 8S 7S KH QH 9H 8H AD TD 9D",
    ];

    /// The usual hands, after these actions.
    pub(super) fn after(actions: &str) -> Self {
        Self::new(Self::HANDS, actions)
    }

    pub(super) fn new(hands: [&str; SEATS], actions: &str) -> Self {
        let mut views = [0, 1, 2].map(|index| Skat::sit(&Rules::default(), seat(index)));
        let state = State::with_deal(&Rules::default(), hands.map(cards), &mut tell(&mut views));
        let mut game = Self { state: state.unwrap(), views };
        actions.split_whitespace().for_each(|action| game.act(action).unwrap());
        game
    }

    pub(super) fn act(&mut self, action: &str) -> Result<(), Illegal> {
        let turn = self.state.table().turn();
        Skat::apply(&mut self.state, turn, action.parse().unwrap(), &mut tell(&mut self.views))
    }

    pub(super) fn view(&self) -> &View {
        &self.views[self.state.table().turn().index()]
    }
}

fn tell(views: &mut [View; SEATS]) -> impl FnMut(SeatSet, &Event) {
    |seats, event| seats.iter().for_each(|seat| views[seat.index()].observe(event).unwrap())
}

#[test]
fn it_conforms_with_jump_bids_too() {
    assert_eq!(conformance::check(&Rules::default(), &strategies(), Seed::new(2)), Ok(()));
}

/// The referee works on cards and the searches on card ids, so each checks the other.
#[test]
fn snapshots_and_the_simulator_agree_with_the_referee_at_every_step() {
    let mut rng = BotRng::seeded(1);
    for number in 0..300 {
        let (rules, deals) = (Skat::match_rules(), DealSource::new(Seed::new(number)));
        let ignore = &mut |_: SeatSet, _: &Event| {};
        let mut referee = Referee::<Skat>::start(&rules, deals, SeatSet::EMPTY, ignore).unwrap();
        while let Next::Turn(turn) = referee.next() {
            let legal = referee.legal(turn);
            let picks_up = legal[0] == Action::PickUp && number % 2 == 0;
            let action = if picks_up { legal[0] } else { *rng.pick(&legal).unwrap() };
            referee.apply(turn, action, ignore).unwrap();
            let state = referee.state();
            for seat in Seat::all(SEATS) {
                let mut view = Skat::sit(&rules, seat);
                view.observe(&Skat::snapshot(state, seat)).unwrap();
                assert_eq!(&view, referee.view(seat));
            }
            let (table, hands) = (state.table(), BySeat::from_fn(|seat| state.hand(seat)));
            let Some(play) = Play::at(table, hands, state.skat()) else { continue };
            let kind = play.public.contract.kind();
            assert_eq!(play.public.is_over(), table.stage() == Stage::Over);
            if let Some(settlement) = state.settlement() {
                assert_eq!(play.settle(table.auction().bid()).value, settlement.value);
            } else {
                assert_eq!(cards_at(kind, play.legal()), table.playable(state.hand(table.turn())));
                assert!(state.hand(table.turn()).contains(card_at(kind, play.choices().ilog2())));
            }
        }
    }
}

#[test]
fn the_end_of_a_deal_fits_a_line_and_its_news_writes_cards_as_elsewhere() {
    let mut game = TestTable::after("pass pass 18 diamonds_hand_schneider");
    while game.state.table().stage() != Stage::Over {
        let card = game.view().table().playable(game.view().hand()).lowest().unwrap();
        game.act(&card.to_string()).unwrap();
    }
    let names = Names(vec!["a_name_of_twenty_two_c".to_owned(); SEATS]);
    let headline = (PRESENTATION.scene)(game.view(), &names).headline;
    assert!(headline.contains("and loses") && headline.len() < 80, "{headline}");
    let display = (PRESENTATION.event_display)(&Event::Scored { value: 0 }, game.view(), &names);
    let news = display.news.unwrap();
    assert!(news.contains(" points in ") && news.ends_with("Skat: Q♦ K♦."), "{news}");
}
