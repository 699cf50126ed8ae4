//! The games of a review as a row of pictures, in the form that the page's script reads.

use std::collections::HashMap;

use ggzbot_core::presentation::{EventDisplay, Names, Scene, Tile};
use ggzbot_core::records::LoggedGame;
use ggzbot_core::{Game, Seat, SeatSet};
use serde::Serialize;
use serde_json::{Value, json};

use super::judge::{Judge, Result, safe_names};
use super::verdict::Decision;
use ggzbot_core::analysis::{Choice, Step, Walk};

/// Values that recur, each kept once and named by its place.
#[derive(Default, Serialize)]
#[serde(transparent)]
struct Pool {
    values: Vec<Value>,
    #[serde(skip)]
    places: HashMap<String, usize>,
}

impl Pool {
    fn place(&mut self, value: Value) -> usize {
        *self.places.entry(value.to_string()).or_insert_with(|| {
            self.values.push(value);
            self.values.len() - 1
        })
    }

    fn tiles(&mut self, tiles: &[Tile]) -> usize {
        let tile = |Tile { name, face, colour, is_trump }: &Tile| {
            self.place(json!([name, face, colour, is_trump]))
        };
        let places: Vec<usize> = tiles.iter().map(tile).collect();
        self.place(json!(places))
    }

    fn scene(&mut self, scene: &Scene) -> usize {
        let words = [json!(scene.score), json!(scene.headline), json!(scene.captions)]
            .map(|text| self.place(text));
        let rows: Vec<_> =
            scene.rows.iter().map(|(title, tiles)| json!([title, self.tiles(tiles)])).collect();
        let (rows, tiles) = (self.place(rows.into()), self.tiles(&scene.tiles));
        self.place(json!([words[0], words[1], words[2], rows, tiles, scene.board_width]))
    }
}

/// The table at one moment.
#[derive(Clone, Default, Serialize)]
struct Frame {
    /// By seat, where it is known.
    scenes: Vec<Option<usize>>,
    /// What seats have put on the table.
    laid: Vec<(Seat, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    taker: Option<Seat>,
    /// What has just happened, with the seats that know of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    news: Vec<(String, SeatSet)>,
    /// The place in the game's decisions of the one that is about to be made.
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<usize>,
}

#[derive(Serialize)]
struct DrawnDecision {
    #[serde(flatten)]
    decision: Decision,
    /// For each candidate, what a person calls it, and the names of its tiles.
    labels: Vec<(String, Vec<String>)>,
    /// For `analyse`, if it is a mistake.
    position: Option<String>,
}

#[derive(Serialize)]
struct DrawnGame {
    number: u64,
    players: Vec<String>,
    /// They tell apart the seats of one player.
    names: Vec<String>,
    frames: Vec<Frame>,
    decisions: Vec<DrawnDecision>,
}

#[derive(Default, Serialize)]
pub(crate) struct Frames {
    pool: Pool,
    games: Vec<DrawnGame>,
}

impl Frames {
    pub(super) fn add<G: Game>(
        &mut self,
        judge: &Judge<G>,
        game: &LoggedGame,
        decisions: &[Decision],
    ) -> Result<()> {
        let (mut walk, (players, names)) = (judge.walk(&game.log)?, safe_names(game));
        let mut drawn = DrawnGame {
            number: game.number,
            players,
            names: names.0.clone(),
            frames: Vec::new(),
            decisions: Vec::new(),
        };
        let mut frame = Frame { scenes: vec![None; G::SEATS], ..Frame::default() };
        self.update_scenes(&mut frame, judge, &walk, walk.known, &names);
        while let Some(step) = walk.step() {
            match step {
                Step::Event(seats, event) => {
                    let display =
                        |seat| (judge.presentation.event_display)(event, walk.view(seat), &names);
                    let EventDisplay { clears, laid, taker, news, .. } =
                        seats.first().map(display).unwrap_or_default();
                    let is_seen = clears || !laid.is_empty() || news.is_some();
                    let is_begun = !(frame.laid.is_empty()
                        && frame.news.is_empty()
                        && drawn.frames.is_empty());
                    if frame.decision.is_some() || is_seen && is_begun {
                        drawn.frames.push(frame.clone());
                        (frame.news, frame.decision) = Default::default();
                    }
                    if clears || !laid.is_empty() && frame.taker.is_some() {
                        (frame.laid, frame.taker) = Default::default();
                    }
                    frame
                        .laid
                        .extend(laid.iter().map(|(seat, tiles)| (*seat, self.pool.tiles(tiles))));
                    frame.taker = taker.or(frame.taker);
                    frame.news.extend(news.map(|line| (line, seats)));
                    self.update_scenes(&mut frame, judge, &walk, seats, &names);
                }
                Step::Choice(choice) => {
                    let found = decisions.binary_search_by_key(&choice.number, |own| own.decision);
                    if let Ok(place) = found {
                        frame.decision = Some(drawn.decisions.len());
                        drawn.decisions.push(draw_decision(
                            judge,
                            &walk,
                            &choice,
                            &decisions[place],
                            &names,
                        ));
                    }
                }
            }
        }
        drawn.frames.push(frame);
        self.games.push(drawn);
        Ok(())
    }

    fn update_scenes<G: Game>(
        &mut self,
        frame: &mut Frame,
        judge: &Judge<G>,
        walk: &Walk<'_, G>,
        seats: SeatSet,
        names: &Names,
    ) {
        for seat in seats.iter() {
            let scene = (judge.presentation.scene)(walk.view(seat), names);
            frame.scenes[seat.index()] = Some(self.pool.scene(&scene));
        }
    }
}

fn draw_decision<G: Game>(
    judge: &Judge<G>,
    walk: &Walk<'_, G>,
    choice: &Choice<G>,
    decision: &Decision,
    names: &Names,
) -> DrawnDecision {
    let label = |text: &String| match text.parse() {
        Ok(action) => {
            let binding = (judge.presentation.binding)(&action, names);
            (binding.label, binding.tiles)
        }
        Err(_) => (text.clone(), Vec::new()),
    };
    let position = decision.grade.and_then(|_| judge.position_text(walk, choice.seat));
    DrawnDecision {
        decision: decision.clone(),
        labels: decision.candidates.iter().map(|candidate| label(&candidate.action)).collect(),
        position: position.map(|text| format!("{text}played: {}\n", decision.played)),
    }
}
