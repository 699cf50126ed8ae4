//! A strategy that another program asks about positions.

use std::time::{Duration, Instant};

use ggzbot_core::{
    Ask, BotRng, Explanation, Fault, Game, Horizon, Seed, Series, StopCheck, Strategy, guard,
};
use ggzbot_othello::records::MoveHistory;
use ggzbot_othello::{Event, Othello, Rules, SEATS, Square, View};

use super::clock::Allowance;

/// A strategy that is asked about one position after another.
pub(crate) struct PositionStrategy {
    series: Series<Othello>,
    /// How many instances it has made.
    instances: u64,
    /// The instance that last moved for each side. It keeps what it has found while the game goes on.
    players: [Option<Player>; SEATS],
    rng: BotRng,
    move_time: Option<Duration>,
}

/// An instance, and the game as far as it has been told.
struct Player {
    strategy: Box<dyn Strategy<Othello>>,
    view: View,
    told: Vec<Event>,
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub square: Square,
    /// In the strategy's own unit, if it gives one.
    pub value: Option<f64>,
    pub horizon: Horizon,
}

impl PositionStrategy {
    pub(crate) fn new(series: Series<Othello>, seed: Seed, move_time: Option<Duration>) -> Self {
        Self { series, instances: 0, players: [None, None], rng: BotRng::new(seed), move_time }
    }

    /// Goes on with another strategy.
    pub(super) fn replace(&mut self, series: Series<Othello>) {
        (self.series, self.players) = (series, [None, None]);
    }

    /// The move to play; `None` if the side to move has none. A forced move needs no search.
    pub(super) fn play(
        &mut self,
        history: &MoveHistory,
        allowance: Option<Allowance>,
        interruption: &StopCheck<'_>,
    ) -> Result<Option<Choice>, Fault> {
        let moves: Vec<_> = history.position().board().moves().collect();
        if let [] | [_] = moves[..] {
            return Ok(moves.first().map(|&square| Choice {
                square,
                value: None,
                horizon: Horizon::Unknown,
            }));
        }
        let (side, events) = (history.position().turn().index(), history.events());
        // The other program may jump between positions, or ask about one twice.
        let goes_on =
            |player: &Player| events.len() > player.told.len() && events.starts_with(&player.told);
        let known = self.players[side].take().filter(goes_on);
        let ask = self.request(&moves, allowance).interrupted_by(interruption);
        let (player, choices) = self.ask(known, history, &ask)?;
        self.players[side] = Some(player);
        Ok(choices.first().copied())
    }

    /// Reports up to `count` of the best moves of the side to move. A strategy that values fewer at
    /// once is asked again for the best of the others.
    pub(super) fn hints(
        &mut self,
        history: &MoveHistory,
        mut count: usize,
        interruption: &StopCheck<'_>,
        mut report: impl FnMut(Choice),
    ) -> Result<(), Fault> {
        let mut moves: Vec<_> = history.position().board().moves().collect();
        let all = moves.len();
        while count > 0 && !moves.is_empty() {
            let ask =
                self.request(&moves, None).with_candidates(count).interrupted_by(interruption);
            let (_, choices) = self.ask(None, history, &ask)?;
            if moves.len() < all && interruption() {
                break;
            }
            for choice in choices.into_iter().take(count) {
                moves.retain(|&other| other != choice.square);
                count -= 1;
                report(choice);
            }
        }
        Ok(())
    }

    fn request<'a>(&self, moves: &'a [Square], allowance: Option<Allowance>) -> Ask<'a, Othello> {
        let now = Instant::now();
        let end =
            |time: Option<Duration>| now.checked_add(self.move_time.into_iter().chain(time).min()?);
        let deadline = end(allowance.map(|allowance| allowance.share));
        let latest = allowance.and_then(|allowance| end(Some(allowance.most)));
        Ask::new(moves, deadline).with_overtime_until(latest.filter(|_| latest > deadline))
    }

    /// Tells an instance what it has not seen of the game. Gives its choice, and then the other
    /// moves that it has a value for, best first.
    fn ask(
        &mut self,
        known: Option<Player>,
        history: &MoveHistory,
        ask: &Ask<Othello>,
    ) -> Result<(Player, Vec<Choice>), Fault> {
        guard(|| {
            let mut player = known.unwrap_or_else(|| {
                self.instances += 1;
                let view = Othello::sit(&Rules::default(), history.position().turn());
                let mut strategy = (self.series)(self.instances);
                strategy.begin(&view);
                Player { strategy, view, told: Vec::new() }
            });
            for event in &history.events()[player.told.len()..] {
                Othello::observe(&mut player.view, event)
                    .map_err(|error| Fault::Failed(error.0))?;
                player.strategy.observe(event);
                player.told.push(event.clone());
            }
            let square = player.strategy.decide(&player.view, ask, &mut self.rng)?;
            ask.locate(&square)?;
            let Explanation { candidates, horizon, .. } =
                player.strategy.explain().unwrap_or_default();
            let mut choices = vec![Choice { square, value: None, horizon }];
            for (name, value) in candidates {
                let Some(square) = name.parse().ok().filter(|at| ask.legal.contains(at)) else {
                    continue;
                };
                match choices.iter_mut().find(|choice| choice.square == square) {
                    Some(choice) => _ = choice.value.get_or_insert(value),
                    None => choices.push(Choice { square, value: Some(value), horizon }),
                }
            }
            Ok((player, choices))
        })
    }
}

impl Choice {
    /// How far its search saw, as NBoard writes it.
    pub(super) fn depth(&self) -> String {
        match self.horizon {
            Horizon::Unknown => "0".to_owned(),
            Horizon::Moves(depth) => depth.to_string(),
            Horizon::End => "100%".to_owned(),
        }
    }
}

/// Both protocols write squares in upper case.
pub(super) fn name(square: Square) -> String {
    square.to_string().to_ascii_uppercase()
}
