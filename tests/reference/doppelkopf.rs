//! Games that Sievers's `doko` has played and scored.

use ggzbot::game::{Game, Next, Seat, SeatSet};
use ggzbot::games::doppelkopf::solver::OpenDeal;
use ggzbot::games::doppelkopf::{Action, Contract, Doppelkopf, Event, Rules, State, View};

use crate::{Row, numbers, rows};

const COLUMNS: [&str; 8] =
    ["first", "game", "declarer", "hand0", "events", "re_seats", "re_eyes", "points"];

/// The solver is asked after so many cards, in the last five tricks.
const UNSOLVED_CARDS: usize = 28;

fn seat(text: &str) -> Seat {
    Seat::new(text.parse().unwrap(), 4).unwrap()
}

struct Table<'a> {
    id: &'a str,
    state: State,
    views: [View; 4],
}

fn tell(views: &mut [View; 4]) -> impl FnMut(SeatSet, &Event) {
    |seats, event| {
        seats.iter().for_each(|seat| Doppelkopf::observe(&mut views[seat.index()], event).unwrap())
    }
}

impl Table<'_> {
    fn legal(&self, seat: Seat) -> Vec<Action> {
        Doppelkopf::legal_actions(&self.views[seat.index()])
    }

    /// Those who are asked before `seat` decline.
    fn wait_for(&mut self, seat: Seat, is_card: bool) {
        while let Next::Window(asked) = Doppelkopf::next(&self.state)
            && (is_card || !asked.contains(seat))
        {
            self.act(asked.first().unwrap(), Action::Decline);
        }
    }

    fn act(&mut self, seat: Seat, action: Action) {
        assert!(self.legal(seat).contains(&action), "{}: seat {seat} may not {action}", self.id);
        Doppelkopf::apply(&mut self.state, seat, action, &mut tell(&mut self.views)).unwrap();
    }
}

fn check(id: &str, row: &Row) {
    let mut rules = Rules::default();
    rules.first = seat(&row["first"]);
    let mut views = [0, 1, 2, 3].map(|index| Doppelkopf::sit(&rules, Seat::new(index, 4).unwrap()));
    let hands = [0, 1, 2, 3].map(|index| row[&format!("hand{index}")].parse().unwrap());
    let state = State::with_deal(&rules, hands, &mut tell(&mut views)).unwrap();
    let (mut referee, contract) = (Table { id, state, views }, row["game"].parse().unwrap());
    for turn in (0..4).map(|steps| rules.first.after(steps, 4)) {
        let declares = contract != Contract::Normal && row["declarer"] == turn.to_string();
        referee.act(turn, if declares { Action::Reserve(contract) } else { Action::Healthy });
    }
    let (mut cards_played, mut solved) = (0, None);
    for event in row["events"].split_whitespace() {
        let (actor, deed) = (seat(&event[..1]), &event[1..]);
        referee.wait_for(actor, deed.contains('/'));
        if let Some((card, choices)) = deed.split_once('/') {
            let cards =
                referee.legal(actor).into_iter().filter(|action| matches!(action, Action::Play(_)));
            assert_eq!(cards.count().to_string(), choices, "{id}: the legal cards at {event}");
            let card = card.parse().unwrap();
            cards_played += 1;
            if cards_played > UNSOLVED_CARDS {
                let deal = OpenDeal::of(&referee.state).unwrap();
                let value = deal.solve().value;
                assert_eq!(value, solved.unwrap_or(value), "{id}: the value before {event}");
                solved = deal.card_values().iter().find(|pair| pair.0 == card).map(|pair| pair.1);
            }
            referee.act(actor, Action::Play(card));
        } else {
            referee.act(actor, Action::Announce(deed.trim_start_matches('!').parse().unwrap()));
        }
    }
    assert_eq!(solved, row["re_eyes"].parse().ok(), "{id}: the solver's value of the last card");
    let Next::Over(outcome) = Doppelkopf::next(&referee.state) else { panic!("{id} is not over") };
    let points: Vec<i32> = Seat::all(4).map(|seat| outcome.points(seat)).collect();
    assert_eq!(points, numbers(&row["points"]), "{id}: the points");
    for view in &referee.views {
        let settlement = view.table().settlement().unwrap();
        let re: SeatSet = row["re_seats"].split_whitespace().map(seat).collect();
        assert_eq!(settlement.re_seats, re, "{id}: the parties");
        assert_eq!(settlement.re_eyes.to_string(), row["re_eyes"], "{id}: the eyes");
    }
}

#[test]
#[ignore = "needs GGZBOT_REFERENCE"]
fn every_game_agrees_in_legal_cards_parties_eyes_and_points() {
    for (number, row) in rows("doppelkopf", &COLUMNS).iter().enumerate() {
        check(row.get("id").unwrap_or(&number.to_string()), row);
    }
}
