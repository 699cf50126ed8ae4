//! Times a Tichu strategy by kind of decision, in whole games against itself on one thread.
//!
//! Usage: `cargo bench --bench tichu_decisions -- STRATEGY GAMES`

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use ggzbot::game::{Ask, BotRng, DealSource, Referee, SeatSet, Seed};
use ggzbot::games::tichu::{Action, Event, Rules, Stage, Table, Tichu, strategies};

fn kind(table: &Table, action: Action) -> &'static str {
    match (table.stage(), action) {
        (Stage::Grand, _) => "grand Tichu",
        _ if table.window().is_some() => "out of turn",
        (_, Action::Call(_)) => "Tichu",
        (_, Action::Give(_)) => "exchange",
        (_, Action::Play(_) | Action::Pass) => "play",
        _ => "wish or dragon",
    }
}

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let strategy = arguments.next().unwrap_or_else(|| "evaluator".to_owned());
    let games: u64 = arguments.next().map_or(Ok(1000), |text| text.parse()).context("GAMES")?;
    let mut player = strategies().recipe(&strategy)?.make();
    let (mut rng, mut unheard) = (BotRng::seeded(1), |_: SeatSet, _: &Event| {});
    let mut times = BTreeMap::<_, Vec<Duration>>::new();
    for deals in (0..games).map(Seed::new).map(DealSource::new) {
        let mut referee =
            Referee::<Tichu>::start(&Rules::default(), deals, SeatSet::EMPTY, &mut unheard)?;
        while let Some(seat) = referee.next().seats().first() {
            let (view, legal) = (referee.view(seat), referee.legal(seat));
            let action = if let [only] = legal[..] {
                only
            } else {
                let start = Instant::now();
                let answer = player.decide(view, &Ask::new(&legal, None), &mut rng);
                let (time, action) = (start.elapsed(), answer.map_err(|fault| anyhow!("{fault}"))?);
                times.entry(kind(view.table(), action)).or_default().push(time);
                action
            };
            referee.apply(seat, action, &mut unheard)?;
        }
    }
    for (kind, times) in times {
        let (count, longest) = (times.len(), times.iter().max().copied().unwrap_or_default());
        let mean = times.iter().sum::<Duration>().div_f64(count as f64);
        println!("{kind:<15} {count:>8} decisions, mean {mean:>8.1?}, longest {longest:>8.1?}");
    }
    Ok(())
}
