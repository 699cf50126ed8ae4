use ggzbot_core::{DealSource, Next, Referee, Seat, SeatSet, Seed, Verdict};

use crate::{Action, Contract, Doppelkopf, Event, ROUND_DEALS, Rules, Stage, Table};

/// Each deal's table at its start. A seat plays a solo in the deals that `wants` names, or if it must.
fn round(wants: impl Fn(u8, usize) -> bool) -> (Vec<Table>, Referee<Doppelkopf>, [i32; 4]) {
    let (rules, mut sums) = (Rules { tournament: true, ..Rules::default() }, [0; 4]);
    let out = &mut |_: SeatSet, event: &Event| {
        if let Event::Scored { points } = event {
            sums = std::array::from_fn(|seat| sums[seat] + points[seat]);
        }
    };
    let mut referee =
        Referee::start(&rules, DealSource::new(Seed::new(1)), SeatSet::EMPTY, out).unwrap();
    let mut tables = Vec::new();
    while let Some(seat) = referee.next().seats().first() {
        let table: &Table = crate::State::table(referee.state());
        tables.extend(table.deeds().is_empty().then(|| table.clone()));
        let is_wanted =
            table.stage() == Stage::Reserving && wants(table.standing().deals, seat.index());
        let action =
            if is_wanted { Action::Reserve(Contract::AcesSolo) } else { referee.legal(seat)[0] };
        referee.apply(seat, action, out).unwrap();
    }
    (tables, referee, sums)
}

fn course(tables: &[Table]) -> Vec<(usize, usize, Option<usize>)> {
    let facts = |rules: &Rules| {
        (
            rules.first.index(),
            rules.owes_solo.iter().count(),
            rules.forced_soloist().map(Seat::index),
        )
    };
    tables.iter().map(|table| facts(table.rules())).collect()
}

#[test]
fn solos_that_are_left_are_forced_in_the_last_deals_and_the_points_add_up() {
    let (tables, referee, sums) = round(|_, _| false);
    assert_eq!(tables.len(), usize::from(ROUND_DEALS));
    let last = [(3, 4, None), (0, 4, Some(0)), (1, 3, Some(1)), (2, 2, Some(2)), (3, 1, Some(3))];
    assert_eq!(course(&tables)[19..], last);
    let Next::Over(outcome) = referee.next() else { unreachable!() };
    for seat in Seat::all(4) {
        let wins = Some(&sums[seat.index()]) == sums.iter().max();
        assert_eq!(
            (outcome.points(seat), outcome.verdict(seat) == Verdict::Win),
            (sums[seat.index()], wins)
        );
    }
}

#[test]
fn the_dealer_stays_after_a_compulsory_solo_and_moves_on_after_a_second_solo() {
    let (tables, ..) = round(|deal, seat| seat == 2 && matches!(deal, 1 | 2));
    let course = course(&tables);
    assert_eq!(course[..4], [(0, 4, None), (1, 4, None), (1, 3, None), (2, 3, None)]);
    assert_eq!(course[20..], [(3, 3, None), (0, 3, Some(0)), (1, 2, Some(1)), (2, 1, Some(3))]);
}

#[test]
fn a_round_keeps_the_promises_of_a_game() {
    let (rules, strategies) = (
        Rules { tournament: true, nines: false, ..Rules::default() },
        ggzbot_core::Strategies::new("random"),
    );
    assert_eq!(
        ggzbot_core::conformance::check::<Doppelkopf>(&rules, &strategies, Seed::new(1)),
        Ok(())
    );
}
