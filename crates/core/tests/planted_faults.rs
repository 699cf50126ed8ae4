//! The conformance suite against Skat with faults planted in it.

use std::fmt;

use ggzbot_core::clock::is_past;
use ggzbot_core::{
    Answer, Ask, Audience, BotRng, Contradiction, DealSource, Fault, Game, Hidden, Illegal, Next,
    Seat, SeatSet, Seed, Strategies, Strategy, StrategyDef, Transcript, conformance,
};
use ggzbot_skat::{Action, Event, Rules, Skat, State, View};
use serde::Serialize;

const SOUND: u8 = 0;
/// Everyone is told whether seat 1 was dealt a black jack.
const LEAK: u8 = 1;
/// `hidden` names a shuffle that never happens, so no swap takes effect.
const WRONG_SHUFFLE: u8 = 2;

struct Planted<const FAULT: u8>;

#[derive(Default, Serialize)]
struct Unwritten;

impl fmt::Display for Unwritten {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl<G: Game> Transcript<G> for Unwritten {
    fn note(&mut self, _: &G::Event, _: &G::View) {}
}

impl<const FAULT: u8> Game for Planted<FAULT> {
    const NAME: &'static str = "planted";
    const SEATS: usize = Skat::SEATS;
    const SEATINGS: &'static [&'static [u8]] = Skat::SEATINGS;

    type Rules = Rules;
    type State = State;
    type View = (View, bool);
    type Event = Result<Event, bool>;
    type Action = Action;
    type Transcript = Unwritten;

    fn start(rules: &Rules, deals: DealSource, out: &mut impl Audience<Self>) -> State {
        let relay = &mut |to: SeatSet, event: &Event| out.tell(to, &Ok(event.clone()));
        let state = Skat::start(rules, deals, relay);
        let is_dealt =
            |card: &str| card.parse().is_ok_and(|card| state.hand(Seat::SECOND).contains(card));
        out.announce(&Err(FAULT == LEAK && (is_dealt("JC") || is_dealt("JS"))));
        state
    }

    fn next(state: &State) -> Next {
        Skat::next(state)
    }

    fn apply(
        state: &mut State,
        seat: Seat,
        action: Action,
        out: &mut impl Audience<Self>,
    ) -> Result<(), Illegal> {
        let relay = &mut |to: SeatSet, event: &Event| out.tell(to, &Ok(event.clone()));
        Skat::apply(state, seat, action, relay)
    }

    fn sit(rules: &Rules, seat: Seat) -> Self::View {
        (Skat::sit(rules, seat), false)
    }

    fn observe(view: &mut Self::View, event: &Self::Event) -> Result<(), Contradiction> {
        match event {
            Ok(event) => Skat::observe(&mut view.0, event)?,
            Err(secret) => view.1 = *secret,
        }
        Ok(())
    }

    fn legal(view: &Self::View, into: &mut Vec<Action>) {
        Skat::legal(&view.0, into);
    }

    fn snapshot(state: &State, seat: Seat) -> Self::Event {
        Ok(Skat::snapshot(state, seat))
    }

    fn hidden(state: &State, seat: Seat) -> Option<Hidden> {
        let shuffle = usize::from(FAULT == WRONG_SHUFFLE);
        Skat::hidden(state, seat).map(|hidden| Hidden { shuffle, ..hidden })
    }
}

/// Its search is broken, but it answers well when it has no time.
#[derive(Clone)]
struct BrokenSearch;

impl<G: Game> Strategy<G> for BrokenSearch {
    fn decide(&mut self, _: &G::View, ask: &Ask<G>, _: &mut BotRng) -> Answer<G> {
        let first = ask.legal.first().filter(|_| is_past(ask.deadline));
        first.cloned().ok_or(Fault::Failed("a rollout went wrong".into()))
    }
}

fn complaint<const FAULT: u8>(strategies: &Strategies<Planted<FAULT>>, seed: u64) -> String {
    let checked = conformance::check(&Rules::default(), strategies, Seed::new(seed));
    checked.err().map(|violation| violation.to_string()).unwrap_or_default()
}

#[test]
fn a_leak_of_one_bit_is_caught() {
    assert_eq!(complaint::<SOUND>(&Strategies::new("random"), 1), "");
    for seed in 1..=5 {
        let complaint = complaint::<LEAK>(&Strategies::new("random"), seed);
        assert!(complaint.contains("notices a swap"), "{seed}: {complaint}");
    }
}

#[test]
fn a_check_for_leaks_that_compares_nothing_fails() {
    let complaint = complaint::<WRONG_SHUFFLE>(&Strategies::new("random"), 1);
    assert!(complaint.contains("could compare only 0 of"), "{complaint}");
}

#[test]
fn a_search_that_fails_only_when_it_has_time_is_caught() {
    let mut strategies = Strategies::new("random");
    strategies.add(StrategyDef::new("broken", "", |_| Ok(BrokenSearch)));
    let complaint = complaint::<SOUND>(&strategies, 1);
    assert!(complaint.contains("`broken` after a snapshot"), "{complaint}");
}
