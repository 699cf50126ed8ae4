//! Whole games. The table compares each client's view with the referee's at every decision.

use ggzbot_core::records::report::TranscriptBuilder;
use ggzbot_ggz::cards::ToHost;

use super::*;
use crate::adapters::follower::{Follower, GameFollower};

#[test]
fn the_view_from_the_wire_is_the_referees() {
    for seed in 0..40 {
        spades_table(seed as usize % 2, seed).play(2, |_| {});
        Table::new(reversi::PROTOCOL, 0, Default::default(), seed).play(2, |_| {});
        skat_table(seed).play(4, |_| {});
        doppelkopf_table(seed).play(5, |_| {});
        tichu_table(seed).play(2, |_| {});
    }
}

#[test]
fn play_goes_on_after_a_rejoin_at_any_point() {
    for seed in 0..60 {
        spades_table(0, seed).play(2, rejoin_now_and_then);
        Table::new(reversi::PROTOCOL, 0, Default::default(), seed).play(2, rejoin_now_and_then);
    }
}

#[test]
fn our_own_syncs_restore_the_whole_view_at_every_point() {
    for seed in 0..20 {
        skat_table(seed).play(4, |table| rejoin_one_time_in(3, table));
        doppelkopf_table(seed).play(2, |table| rejoin_one_time_in(3, table));
        tichu_table(seed).play(1, |table| rejoin_one_time_in(3, table));
    }
}

#[test]
fn a_tournament_round_is_followed_over_the_wire_and_after_a_rejoin() {
    let mut rules = (doppelkopf::PROTOCOL.table_rules)();
    rules.tournament = true;
    let mut table = Table::new(doppelkopf::PROTOCOL, 0, rules, 1);
    table.play(1, |table| rejoin_one_time_in(200, table));
    assert_eq!(table.host.state.view(Seat::FIRST).map(|view| view.rules().tournament), Some(true));
}

const TICHU_SYNC: [u8; 3] = [0, 3, 4];

#[test]
fn a_sync_at_any_point_changes_nothing() {
    fn sync<G: Game>(mut table: Table<G>, request: &[u8]) {
        table.play(2, |table| {
            table.host.receive(Attendee::Player(Seat::FIRST), request).unwrap();
            table.clients[0].receive_recorded(request).unwrap();
        });
    }
    for seed in 0..10 {
        sync(spades_table(0, seed), &ToHost::Sync.encode());
        sync(skat_table(seed), &ToHost::Sync.encode());
        sync(doppelkopf_table(seed), &ToHost::Sync.encode());
        sync(tichu_table(seed), &TICHU_SYNC);
    }
}

#[test]
fn the_deal_goes_round() {
    let (mut table, mut firsts) = (skat_table(1), Vec::new());
    table.play(4, |table| firsts.push(table.host.state.first().index()));
    firsts.dedup();
    assert_eq!(firsts, [0, 1, 2, 0]);
}

/// A spectator who comes and goes follows each game as one, and to its end.
#[test]
fn a_spectator_follows_from_any_point() {
    fn watch<G: Game>(mut table: Table<G>) {
        let Protocol { client, describe, .. } = table.protocol;
        let client = client(G::Rules::default(), Role::Listener);
        let mut follower =
            Box::new(GameFollower::new(client, TranscriptBuilder::new(describe, None)));
        let mut steps = 0;
        table.play(2, |table| {
            steps += 1;
            if steps % 17 == 5 {
                table.deliver();
                follower.receive(&table.sent_to(WATCHER)).unwrap();
                table.sent.clear();
                follower.stream().reconnect();
                table.host.set_spectator(0, true);
            }
        });
        follower.receive(&table.sent_to(WATCHER)).unwrap();
        let ends: Vec<bool> = follower.finish().iter().map(|game| game.is_finished).collect();
        assert_eq!(ends[..2], [true; 2], "{}", G::NAME);
    }
    for seed in 0..8 {
        watch(skat_table(seed));
        watch(doppelkopf_table(seed));
        watch(tichu_table(seed));
    }
}
