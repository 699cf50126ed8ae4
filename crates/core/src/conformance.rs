//! Checks that a game keeps the promises of the [`Game`] trait.

use std::time::{Duration, Instant};

use crate::{
    Ask, BotRng, DealSource, Game, Hidden, Next, Recipe, Referee, Seat, SeatSet, Seed, Strategies,
    guard,
};

/// A promise that a game does not keep.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Violation(String);

type Checked<T = ()> = Result<T, Violation>;
type Step<G> = (Seat, <G as Game>::Action);

const MOST_ACTIONS: usize = 100_000;
const GAMES: u64 = 12;
/// The positions of each game at which the costly checks run.
const PROBES: usize = 7;
/// The swaps that are tried for a seat, until one gives another seat other cards.
const SWAPS: usize = 8;
/// The check for leaks must be able to compare one in so many views that have hidden cards.
const VIEWS_A_COMPARISON: usize = 4;
/// The time for the decisions after a snapshot in which a strategy really searches.
const SEARCH_TIME: Duration = Duration::from_millis(250);

/// What the check for leaks has covered.
#[derive(Default)]
struct LeakCoverage {
    views: usize,
    comparisons: usize,
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Violation(otherwise())) }
}

fn violation(error: impl ToString) -> Violation {
    Violation(error.to_string())
}

fn unheard<E>(_: SeatSet, _: &E) {}

/// Plays random games under `rules` and checks every promise.
pub fn check<G: Game>(rules: &G::Rules, strategies: &Strategies<G>, seed: Seed) -> Checked {
    round_trip(rules)?;
    require(are_fair(G::SEATINGS, G::SEATS), || "the seatings favour a strategy".to_owned())?;
    let seeds: Vec<Seed> = (0..GAMES).map(|number| seed.derive("game", number)).collect();
    let games = seeds.iter().map(|&seed| random_game::<G>(rules, seed));
    let games: Vec<Vec<Step<G>>> = games.collect::<Checked<_>>()?;
    let mut known = Vec::new();
    for (_, action) in games.iter().flatten() {
        if !known.contains(action) {
            known.push(action.clone());
        }
    }
    let mut fair = strategies.list();
    fair.retain(|info| !info.sees_all_hands && !info.takes_command);
    let mut recipes = fair.iter().map(|info| strategies.recipe(info.name)).cycle();
    let (mut rng, mut coverage) = (BotRng::new(seed), LeakCoverage::default());
    for (number, (&seed, steps)) in seeds.iter().zip(&games).enumerate() {
        for probe in 0..PROBES {
            // The first probe is early, where a game's bidding or exchange is.
            let length = if probe == 0 { steps.len().min(8) } else { steps.len() };
            let steps = &steps[..rng.below(length)];
            let referee = rerun::<G>(rules, DealSource::new(seed), steps)?;
            only_legal_actions_are_accepted(&referee, &known)?;
            hidden_cards_stay_hidden::<G>(rules, seed, steps, &referee, &mut rng, &mut coverage)?;
            let players: Result<Vec<_>, _> = recipes.by_ref().take(G::SEATS).collect();
            snapshots_play_on(rules, &referee, &players.map_err(violation)?, false, &mut rng)?;
            if probe == number % PROBES {
                for info in &fair {
                    let players = vec![strategies.recipe(info.name).map_err(violation)?; G::SEATS];
                    snapshots_play_on(rules, &referee, &players, true, &mut rng)?;
                }
            }
        }
    }
    let LeakCoverage { views, comparisons } = coverage;
    let compared = format!("only {comparisons} of {views} views");
    require(comparisons * VIEWS_A_COMPARISON >= views, || {
        format!("the check for leaks could compare {compared}; is `hidden` right?")
    })
}

/// Whether both strategies are at every table, and sit in each seat equally often.
pub fn are_fair(seatings: &[impl AsRef<[u8]>], seats: usize) -> bool {
    let seatings = || seatings.iter().map(AsRef::as_ref);
    let is_sound =
        |sides: &[u8]| sides.len() == seats && sides.iter().max() == Some(&1) && sides.contains(&0);
    let is_even =
        |seat| 2 * seatings().filter(|sides| sides[seat] == 1).count() == seatings().len();
    (2..=Seat::LIMIT).contains(&seats)
        && seatings().len() > 0
        && seatings().all(is_sound)
        && (0..seats).all(is_even)
}

/// One random game as text: every action and event, with the seats that were told.
pub fn playthrough<G: Game>(rules: &G::Rules, seed: Seed) -> Checked<String> {
    let mut text = format!("rules {}\n", json(rules)?);
    let told = |text: &mut String, seats: SeatSet, event: &G::Event| {
        let event = json(event).unwrap_or_else(|error| error.0);
        *text += &format!("  to {}: {event}\n", ggzbot_formats::text::join(seats.iter(), ""));
    };
    let mut state = G::start(rules, DealSource::new(seed), &mut |to, e: &_| told(&mut text, to, e));
    for (seat, action) in random_game::<G>(rules, seed)? {
        text += &format!("seat {seat}: {action}\n");
        G::apply(&mut state, seat, action, &mut |to, e: &_| told(&mut text, to, e))
            .map_err(violation)?;
    }
    if let Next::Over(outcome) = G::next(&state) {
        for seat in Seat::all(G::SEATS) {
            let (verdict, points) = (outcome.verdict(seat), outcome.points(seat));
            text += &format!("seat {seat}: {verdict} with {points}\n");
        }
    }
    Ok(text)
}

fn json(value: &impl serde::Serialize) -> Checked<String> {
    serde_json::to_string(value).map_err(violation)
}

fn round_trip<T: super::Data>(value: &T) -> Checked {
    let text = json(value)?;
    let back: T = serde_json::from_str(&text).map_err(violation)?;
    require(back == *value, || format!("{text} does not read back as it was written"))
}

fn random_game<G: Game>(rules: &G::Rules, seed: Seed) -> Checked<Vec<Step<G>>> {
    let mut rng = BotRng::new(seed.derive("play", 0));
    let mut events = Vec::new();
    let mut keep = |_: SeatSet, event: &G::Event| events.push(event.clone());
    let mut referee = Referee::<G>::start(rules, DealSource::new(seed), SeatSet::EMPTY, &mut keep)
        .map_err(violation)?;
    let mut steps = Vec::new();
    while let Some(seat) = referee.next().seats().first() {
        require(steps.len() < MOST_ACTIONS, || "a random game does not end".to_owned())?;
        let is_same = G::VIEW_OF
            .is_none_or(|read| read(&mut referee.state().clone(), seat) == referee.view(seat));
        require(is_same, || format!("`VIEW_OF` differs from what seat {seat} was told"))?;
        let action = rng.pick(&referee.legal(seat)).cloned();
        let action = action.ok_or_else(|| violation(format!("seat {seat} has no legal action")))?;
        let text = action.to_string();
        require(text.parse().as_ref() == Ok(&action), || format!("`{text}` does not read back"))?;
        round_trip(&action)?;
        referee.apply(seat, action.clone(), &mut keep).map_err(violation)?;
        steps.push((seat, action));
    }
    require(matches!(referee.next(), Next::Over(_)), || "the game waits for nobody".to_owned())?;
    events.iter().try_for_each(round_trip)?;
    Ok(steps)
}

fn rerun<G: Game>(rules: &G::Rules, deals: DealSource, steps: &[Step<G>]) -> Checked<Referee<G>> {
    let mut referee =
        Referee::start(rules, deals, SeatSet::EMPTY, &mut unheard).map_err(violation)?;
    for (seat, action) in steps {
        referee.apply(*seat, action.clone(), &mut unheard).map_err(violation)?;
    }
    Ok(referee)
}

fn only_legal_actions_are_accepted<G: Game>(referee: &Referee<G>, known: &[G::Action]) -> Checked {
    for seat in Seat::all(G::SEATS) {
        round_trip(referee.view(seat))?;
        let legal = referee.legal(seat);
        for action in legal.iter().chain(known) {
            let (mut state, mut told) = (referee.state().clone(), false);
            let mut listen = |_: SeatSet, _: &G::Event| told = true;
            let accepted = G::apply(&mut state, seat, action.clone(), &mut listen).is_ok();
            require(accepted == legal.contains(action), || {
                format!("seat {seat}: `legal` and `apply` differ on {action}")
            })?;
            let unchanged = || G::snapshot(&state, seat) == G::snapshot(referee.state(), seat);
            require(accepted || (!told && unchanged()), || {
                format!("refusing {action} left traces")
            })?;
        }
    }
    Ok(())
}

fn hidden_cards_stay_hidden<G: Game>(
    rules: &G::Rules,
    seed: Seed,
    steps: &[Step<G>],
    referee: &Referee<G>,
    rng: &mut BotRng,
    coverage: &mut LeakCoverage,
) -> Checked {
    for seat in Seat::all(G::SEATS) {
        let hidden = G::hidden(referee.state(), seat).filter(|hidden| hidden.cards.len() > 1);
        let Some(Hidden { shuffle, mut cards }) = hidden else { continue };
        coverage.views += 1;
        for _ in 0..SWAPS {
            rng.shuffle(&mut cards);
            let (first, second) = (cards[0], cards[1]);
            let deals = DealSource::new(seed).swapping(shuffle, (first, second));
            // A swap can make an earlier action illegal, and then it shows nothing.
            let Ok(other) = rerun::<G>(rules, deals, steps) else { continue };
            let looks_alike = |seat: Seat| {
                other.view(seat) == referee.view(seat)
                    && G::snapshot(other.state(), seat) == G::snapshot(referee.state(), seat)
            };
            require(looks_alike(seat) && other.next() == referee.next(), || {
                format!("seat {seat} notices a swap of the hidden cards {first} and {second}")
            })?;
            // Nor does a swap within one hand.
            if !Seat::all(G::SEATS).all(looks_alike) {
                coverage.comparisons += 1;
                break;
            }
        }
    }
    Ok(())
}

/// Seats strategies at views made from a snapshot. With `has_time`, the first real choice is
/// searched, and ends the check. Else they play a while with no time, and must answer all the same.
fn snapshots_play_on<G: Game>(
    rules: &G::Rules,
    referee: &Referee<G>,
    recipes: &[Recipe<G>],
    has_time: bool,
    rng: &mut BotRng,
) -> Checked {
    const ACTIONS: usize = 60;
    let mut state = referee.state().clone();
    let (mut views, mut players) = (Vec::new(), Vec::new());
    for (seat, recipe) in Seat::all(G::SEATS).zip(recipes) {
        let (mut view, snapshot) = (G::sit(rules, seat), G::snapshot(&state, seat));
        let mut player = recipe.make();
        player.begin(&view);
        round_trip(&snapshot)?;
        G::observe(&mut view, &snapshot).map_err(violation)?;
        player.observe(&snapshot);
        views.push(view);
        players.push(player);
    }
    for _ in 0..ACTIONS {
        let Some(seat) = G::next(&state).seats().first() else { break };
        let (view, name) = (&views[seat.index()], &recipes[seat.index()].full_name);
        let legal = G::legal_actions(view);
        let searches = has_time && legal.len() > 1 && !legal.iter().any(G::declines);
        let time = if searches { SEARCH_TIME } else { Duration::ZERO };
        let ask = Ask::new(&legal, Some(Instant::now() + time));
        let action = guard(|| players[seat.index()].decide(view, &ask, rng));
        let action = action.and_then(|action| ask.locate(&action).map(|_| action));
        let action =
            action.map_err(|fault| violation(format!("`{name}` after a snapshot: {fault}")))?;
        if searches {
            break;
        }
        let mut events = Vec::new();
        let mut keep = |to, event: &G::Event| events.push((to, event.clone()));
        G::apply(&mut state, seat, action, &mut keep)
            .map_err(|illegal| violation(format!("after a snapshot: {illegal}")))?;
        for (to, event) in &events {
            for seat in Seat::all(G::SEATS).filter(|&seat| to.contains(seat)) {
                G::observe(&mut views[seat.index()], event).map_err(violation)?;
                players[seat.index()].observe(event);
            }
        }
    }
    Ok(())
}
