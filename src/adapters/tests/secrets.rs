//! No hidden card is in the bytes.

use ggzbot_core::Hidden;
use ggzbot_ggz::cards::ToClient;

use super::*;
use crate::adapters::host_state::Swap;

#[test]
fn no_hand_but_ones_own_is_on_the_wire() {
    let mut table = Table::new(spades::PROTOCOL, 0, Default::default(), 1);
    table.host.set_spectator(0, true);
    table.play(1, rejoin_now_and_then);
    let mut shown = 0;
    for (to, bytes) in &table.sent {
        for packet in unpack(bytes).unwrap() {
            if let ToClient::Hand { seat, cards } = ToClient::parse(&packet).unwrap()
                && cards.iter().any(|card| card.card().is_some())
            {
                assert!(seat == 0 && matches!(to, Attendee::Player(_)));
                shown += 1;
            }
        }
    }
    assert!(shown >= 3);
}

/// One client and a spectator, and all that they are sent. The test acts for every seat.
struct Watched<G: Game> {
    host: TableHost<G>,
    heard: Vec<(Attendee, Vec<u8>)>,
}

impl<G: Game> Watched<G> {
    fn new(table: &Table<G>, own: Seat, seed: u64, swap: Swap) -> Self {
        let mut host = host(&table.protocol, 0, seed);
        let mut client = (table.protocol.client)(table.rules.clone(), Role::Player);
        host.state.swap = swap;
        host.set_spectator(0, true);
        Seat::all(G::SEATS).for_each(|seat| host.set_seat(seat, Occupant::Bot("".into())));
        host.set_seat(own, Occupant::Player("p".into()));
        while !host.is_playing() {
            let mut output = host.take_output().into_iter().filter(|(to, _)| *to != WATCHER);
            output.try_for_each(|(_, bytes)| client.receive(&bytes)).unwrap();
            client.accept();
            let bytes = std::mem::take(&mut client.state().output);
            host.receive(Attendee::Player(own), &bytes).unwrap();
        }
        Self { heard: host.take_output(), host }
    }

    fn act(&mut self, seat: Seat, action: G::Action) -> Option<()> {
        self.host.state.check(seat, action.clone()).ok()?;
        self.host.side.bot_acts(&mut self.host.state, seat, action);
        self.heard.extend(self.host.take_output());
        Some(())
    }

    /// With the syncs of a rejoin.
    fn all_heard(mut self, own: Seat) -> Vec<(Attendee, Vec<u8>)> {
        self.host.set_seat(own, Occupant::Player("p".into()));
        self.host.set_spectator(0, true);
        [self.heard, self.host.take_output()].concat()
    }
}

/// Plays a while, then again with two cards swapped that one seat cannot place. Says whether the
/// actions were still legal, so that the bytes could be compared.
fn swap_goes_unnoticed<G: Game>(mut table: Table<G>, seed: u64, most_steps: usize) -> bool {
    let own = Seat::new(seed as usize % G::SEATS, G::SEATS).unwrap();
    let (mut first, mut steps) = (Watched::new(&table, own, seed, Default::default()), Vec::new());
    for _ in 0..table.rng.below(most_steps) {
        let Some(seat) = first.host.state.awaited() else { break };
        let legal = first.host.state.referee().unwrap().legal(seat);
        let action = table.rng.pick(&legal).unwrap().clone();
        first.act(seat, action.clone()).unwrap();
        steps.push((seat, action));
    }
    let Hidden { shuffle, cards } =
        G::hidden(first.host.state.referee().unwrap().state(), own).unwrap();
    let Some((&one, &other)) = table.rng.pick(&cards).zip(table.rng.pick(&cards)) else {
        return false;
    };
    let mut second = Watched::new(&table, own, seed, Swap { shuffle, one, other });
    if steps.into_iter().try_for_each(|(seat, action)| second.act(seat, action)).is_none() {
        return false;
    }
    let is_same = |seat| first.host.state.view(seat) == second.host.state.view(seat);
    let has_moved_cards = !Seat::all(G::SEATS).all(is_same);
    assert!(first.all_heard(own) == second.all_heard(own), "{}, seed {seed}", G::NAME);
    has_moved_cards
}

#[test]
fn the_bytes_do_not_depend_on_hidden_cards() {
    fn compared<G: Game>(table: impl Fn(u64) -> Table<G>, most_steps: usize) -> usize {
        (0..200).filter(|&seed| swap_goes_unnoticed(table(seed), seed, most_steps)).count()
    }
    let spades = |seed| Table::new(spades::PROTOCOL, 0, Default::default(), seed);
    let counts = [
        compared(spades, 50),
        compared(skat_table, 35),
        compared(doppelkopf_table, 40),
        compared(tichu_table, 200),
    ];
    assert!(counts.iter().all(|&count| count >= 30), "{counts:?}");
}
