//! Hosts and clients wired together in memory, and the codecs against real traffic.

mod bad_clients;
mod codecs;
mod play;
mod secrets;
mod stock_client;

use std::sync::Arc;

use ggzbot_core::rules::{RuleMap, amend};
use ggzbot_core::{BotRng, Game, Seat, Seed, Strategies};
use ggzbot_doppelkopf::Doppelkopf;
use ggzbot_ggz::Attendee;
use ggzbot_ggz::control::Occupant;
use ggzbot_ggz::packets::unpack;
use ggzbot_skat::Skat;
use ggzbot_spades::Spades;
use ggzbot_tichu::Tichu;

use super::client::{ClientSide, Notice, Role};
use super::host::{Host, TableHost};
use super::*;

const WATCHER: Attendee = Attendee::Spectator(0);

fn host<G: Game>(protocol: &Protocol<G>, listing: usize, seed: u64) -> TableHost<G> {
    let unnamed = Strategies::new("random").recipe("random").unwrap();
    let side = (protocol.host)(&protocol.wire.listings[listing]);
    let bot_seats = Arc::new(BotSeats { unnamed, named: vec![], fallback: None });
    TableHost::new(side, bot_seats, Seed::new(seed))
}

/// A table of clients that play at random, with the last seat left to the host's own bot.
struct Table<G: Game> {
    protocol: Protocol<G>,
    rules: G::Rules,
    host: TableHost<G>,
    clients: Vec<Box<dyn ClientSide<G>>>,
    /// Whether a client has been told all of its game.
    saw_all: Vec<bool>,
    /// Whether answers take a while to arrive, so that they cross the host's messages.
    is_slow: bool,
    sent: Vec<(Attendee, Vec<u8>)>,
    games_over: usize,
    rng: BotRng,
}

impl<G: Game> Table<G> {
    fn new(protocol: Protocol<G>, listing: usize, rules: G::Rules, seed: u64) -> Self {
        let mut host = host(&protocol, listing, seed);
        let (rng, saw_all) = (BotRng::seeded(seed), vec![true; G::SEATS]);
        let clients =
            (1..G::SEATS).map(|_| (protocol.client)(rules.clone(), Role::Player)).collect();
        Seat::all(G::SEATS - 1).for_each(|seat| host.set_seat(seat, Occupant::Player("p".into())));
        host.set_seat(Seat::FIRST.after(G::SEATS - 1, G::SEATS), Occupant::Bot("".into()));
        let (is_slow, sent) = (!protocol.wire.listing().is_stock, vec![]);
        Self { protocol, rules, host, clients, saw_all, is_slow, sent, games_over: 0, rng }
    }

    fn any_client(&mut self) -> Seat {
        Seat::new(self.rng.below(G::SEATS - 1), G::SEATS).unwrap()
    }

    fn rejoin(&mut self, seat: Seat) {
        self.deliver();
        self.host.set_seat(seat, Occupant::Open);
        // What was asked of another seat may be answered meanwhile.
        self.clients[seat.index()] = (self.protocol.client)(self.rules.clone(), Role::Player);
        self.step();
        self.saw_all[seat.index()] = !self.protocol.wire.listing().is_stock;
        self.host.set_seat(seat, Occupant::Player("p".into()));
    }

    fn deliver(&mut self) {
        for (to, bytes) in self.host.take_output() {
            if let Attendee::Player(seat) = to {
                let (client, size) = (&mut self.clients[seat.index()], 1 + self.rng.below(200));
                bytes.chunks(size).for_each(|part| client.receive(part).unwrap());
            }
            self.sent.push((to, bytes));
        }
        let results = self.host.take_results();
        self.games_over += results.len();
        Seat::all(G::SEATS - 1).for_each(|seat| self.react(seat, results.first()));
    }

    fn step(&mut self) {
        self.deliver();
        for seat in Seat::all(G::SEATS - 1) {
            if !self.is_slow || self.rng.below(3) > 0 {
                let bytes = std::mem::take(&mut self.clients[seat.index()].state().output);
                self.host.receive(Attendee::Player(seat), &bytes).unwrap();
            }
        }
        if let Some(question) = self.host.question() {
            self.host.answer((question.think)(None).unwrap());
        }
    }

    fn react(&mut self, seat: Seat, result: Option<&ggzbot_core::Outcome>) {
        let (client, state, mut turn) = (&mut self.clients[seat.index()], &self.host.state, None);
        while let Some(notice) = client.state().notices.pop_front() {
            match notice {
                Notice::Invited => client.accept(),
                Notice::Turn { view, legal } => turn = Some((view.unwrap(), legal)),
                Notice::Withdrawn => turn = None,
                Notice::Over(own, outcome) => {
                    let theirs = result.map(|result| (result.points(seat), result.verdict(seat)));
                    assert_eq!(Some((outcome.points(own), outcome.verdict(own))), theirs);
                }
                Notice::Disagreement(problem) => panic!("{problem} under {:?}", self.rules),
                Notice::Refused(reason) => panic!("{reason}"),
                Notice::Stuck => panic!("seat {seat} is stuck"),
                _ => {}
            }
        }
        if let Some((view, legal)) = turn {
            assert!(!self.saw_all[seat.index()] || Some(&view) == state.view(seat), "{view:?}");
            // Seldom the last of a long list, or every auction would end at its top.
            let choices = if self.rng.below(2) == 0 { legal.len().min(2) } else { legal.len() };
            client.act(&legal[self.rng.below(choices)]);
        }
    }

    fn play(&mut self, games: usize, mut interfere: impl FnMut(&mut Self)) {
        for _ in 0..50_000 {
            self.step();
            if self.games_over >= games {
                return;
            }
            interfere(self);
        }
        panic!("the table hangs under {:?}", self.rules);
    }

    fn sent_to(&self, who: Attendee) -> Vec<u8> {
        self.sent.iter().filter(|(to, _)| *to == who).flat_map(|(_, bytes)| bytes.clone()).collect()
    }
}

/// One of the values for each key.
fn drawn_rules<G: Game>(protocol: &Protocol<G>, seed: u64, options: &[(&str, &str)]) -> G::Rules {
    let mut rng = BotRng::seeded(seed);
    let pick = |&(key, values): &(&str, &str)| {
        let values: Vec<_> = values.split(' ').collect();
        (key.to_owned(), serde_json::Value::from(*rng.pick(&values).unwrap()))
    };
    amend::<G>((protocol.table_rules)(), &options.iter().map(pick).collect::<RuleMap>()).unwrap()
}

fn spades_table(listing: usize, seed: u64) -> Table<Spades> {
    let options = [
        ("open_hands", "no no yes"),
        ("nil_tricks_count", "contract overtricks bags"),
        ("zero_bids", "no yes"),
        ("minimum_bid", "0 0 4"),
        ("bid_variant", "regular regular whiz blind_nil"),
        ("variant301", "no yes"),
        ("low_score_loses", "no yes"),
        ("max_hands", "1 3"),
        ("double_nil", "0 100"),
        ("nil_value", "0 50 100"),
    ];
    Table::new(spades::PROTOCOL, listing, drawn_rules(&spades::PROTOCOL, seed, &options), seed)
}

fn skat_table(seed: u64) -> Table<Skat> {
    let options = [("jump_bids", "no yes"), ("table_of_four", "no yes")];
    Table::new(skat::PROTOCOL, 0, drawn_rules(&skat::PROTOCOL, seed, &options), seed)
}

fn doppelkopf_table(seed: u64) -> Table<Doppelkopf> {
    let options = [("nines", "no yes"), ("second_ten_wins", "no yes")];
    Table::new(doppelkopf::PROTOCOL, 0, drawn_rules(&doppelkopf::PROTOCOL, seed, &options), seed)
}

fn tichu_table(seed: u64) -> Table<Tichu> {
    let options = [("target_score", "0 100"), ("max_rounds", "1 3")];
    Table::new(tichu::PROTOCOL, 0, drawn_rules(&tichu::PROTOCOL, seed, &options), seed)
}

fn rejoin_now_and_then<G: Game>(table: &mut Table<G>) {
    rejoin_one_time_in(25, table);
}

fn rejoin_one_time_in<G: Game>(steps: usize, table: &mut Table<G>) {
    if table.host.is_playing() && table.rng.below(steps) == 0 {
        let seat = table.any_client();
        table.rejoin(seat);
    }
}
