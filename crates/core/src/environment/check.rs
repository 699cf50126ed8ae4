//! Holds an environment against its game's referee.

use super::Environment;
use super::partial_action::PartialAction;
use super::states::{Knowledge, Piles};
use crate::{BotRng, DealSource, Game, Next, Referee, Seat, SeatSet, Seed};

type Checked = Result<(), String>;

/// States are sampled at one turn in so many.
const SAMPLED_TURNS: usize = 6;

fn require(holds: bool, problem: &str) -> Checked {
    holds.then_some(()).ok_or_else(|| problem.to_owned())
}

/// Plays a game of random ids, and says which promise of the environment is broken in it.
pub fn check<G: Game>(environment: &Environment<G>, rules: &G::Rules, seed: Seed) -> Checked {
    let (rng, mut told) = (&mut BotRng::new(seed), vec![Vec::new(); G::SEATS]);
    let mut log = Vec::new();
    let referee =
        Referee::<G>::start(rules, DealSource::new(seed), SeatSet::EMPTY, &mut keep(&mut log));
    let mut referee = referee.map_err(|error| error.to_string())?;
    for turn in 1.. {
        for (seats, event) in log.drain(..) {
            seats.iter().for_each(|seat| told[seat.index()].push(event.clone()));
        }
        let at = |problem| format!("{}, turn {turn}: {problem}", G::NAME);
        for seat in Seat::all(G::SEATS) {
            let known = Knowledge { view: referee.view(seat), events: &told[seat.index()] };
            check_view(environment, referee.state(), seat, known.view).map_err(at)?;
            if rng.below(SAMPLED_TURNS * G::SEATS) == 0 {
                check_sample(environment, &known, seat, rng).map_err(at)?;
            }
        }
        let Some(seat) = referee.next().seats().first() else { break };
        let action = random_action(environment, referee.view(seat), seat, rng).map_err(at)?;
        referee.apply(seat, action, &mut keep(&mut log)).map_err(|error| at(error.to_string()))?;
    }
    Ok(())
}

fn keep<E: Clone>(log: &mut Vec<(SeatSet, E)>) -> impl FnMut(SeatSet, &E) {
    |seats, event| log.push((seats, event.clone()))
}

fn check_view<G: Game>(
    Environment { encoding, states }: &Environment<G>,
    state: &G::State,
    seat: Seat,
    view: &G::View,
) -> Checked {
    require((states.view)(state, seat) == *view, "a view differs from what its events give")?;
    let mut entries = encoding.observation(view, &[]).into_iter();
    encoding.layout().try_for_each(|(name, [rows, columns], range)| {
        let fits = entries.by_ref().take(rows * columns).all(|entry| range.contains(&entry));
        require(fits, &format!("an entry of `{name}` is out of range"))
    })
}

fn random_action<G: Game>(
    Environment { encoding, .. }: &Environment<G>,
    view: &G::View,
    seat: Seat,
    rng: &mut BotRng,
) -> Result<G::Action, String> {
    let (mut partial, names) = (PartialAction::new(encoding), (encoding.names)());
    let legal = partial.begin(view, seat).to_vec();
    let mut all: Vec<_> = legal.iter().map(|action| (encoding.ids)(action, seat)).collect();
    all.sort();
    require(all.windows(2).all(|pair| !pair[1].starts_with(&pair[0])), "two actions share ids")?;
    require(all.iter().flatten().all(|&id| usize::from(id) < names.len()), "an id has no name")?;
    let wanted = rng.pick(&legal).ok_or("no action is legal")?;
    let ids = (encoding.ids)(wanted, seat);
    let is_named =
        |&id: &u16| names[usize::from(id)].parse().ok().is_none_or(|own: G::Action| own == *wanted);
    require(ids.len() > 1 || ids.iter().all(is_named), "an id has another action's name")?;
    loop {
        let id = *ids.get(partial.chosen().len()).ok_or("an action's ids do not end it")?;
        if let Some(action) = partial.choose(id) {
            return require(action == *wanted, "ids give another action").map(|()| action);
        }
    }
}

/// A sampled state looks the same to the seat, waits for it if its view does, and can be played on.
fn check_sample<G: Game>(
    environment: &Environment<G>,
    known: &Knowledge<'_, G>,
    seat: Seat,
    rng: &mut BotRng,
) -> Checked {
    let (states, is_informed) = (&environment.states, rng.below(2) == 0);
    let deals: Vec<Piles> = (states.sample)(known, 2, is_informed, rng).ok_or("no deal fits")?;
    require(deals.len() == 2, "the sample has another size")?;
    let mut state = (states.complete)(known, &deals[0], Seed::new(rng.bits()));
    require((states.view)(&state, seat) == *known.view, "a sampled state has another view")?;
    let is_due =
        G::legal_actions(known.view).is_empty() || G::next(&state).seats().first() == Some(seat);
    require(is_due, "a sampled state waits for another seat")?;
    let mut views: Vec<_> = Seat::all(G::SEATS).map(|seat| (states.view)(&state, seat)).collect();
    while !matches!(G::next(&state), Next::Over(_)) {
        let seat = G::next(&state).seats().first().ok_or("a sampled state waits for nobody")?;
        let (legal, mut log) = (G::legal_actions(&views[seat.index()]), Vec::new());
        let action = rng.pick(&legal).ok_or("a sampled state has no legal action")?.clone();
        G::apply(&mut state, seat, action, &mut keep(&mut log))
            .map_err(|error| error.to_string())?;
        for (seats, event) in log {
            let mut observed =
                seats.iter().map(|seat| G::observe(&mut views[seat.index()], &event));
            observed.try_for_each(|told| {
                told.map_err(|error| format!("in a sampled state, {error}"))
            })?;
        }
    }
    Ok(())
}
