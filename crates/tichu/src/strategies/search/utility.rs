//! What the points of a round are worth in the game.

use ggzbot_ai::net::logistic;
use ggzbot_core::Seat;
use ggzbot_core::cards::team;

use crate::round::Round;
use crate::{Rules, Table};

/// In self-play a team that wins makes about so many points a round, and a round moves the lead by
/// about 1.7 times the spread.
const PACE: f32 = 130.0;
const SPREAD: f32 = 135.0;
/// The points that winning the game stands for, by which a point counts about 1 in an even game.
const GAME: f32 = 1200.0;
/// Points keep this share of their worth, so that a game that is as good as decided is still played
/// well.
const PLAIN: f32 = 0.1;
/// With fewer rounds to go until the limit, only points count.
const FEW_ROUNDS: u16 = 5;

pub(super) struct Utility {
    rules: Rules,
    seat: Seat,
    scores: [i32; 2],
    is_for_points: bool,
}

/// The logistic scale of the lead, when the leader has so many points to go.
fn spread(to_go: i32) -> f32 {
    SPREAD * (0.7 + to_go.max(0) as f32 / PACE).sqrt()
}

impl Utility {
    pub(super) fn new(table: &Table, seat: Seat) -> Self {
        let rules = *table.rules();
        let rounds_left = rules.max_rounds.saturating_sub(table.round_number());
        let is_for_points = rules.target_score == 0 || rounds_left < FEW_ROUNDS;
        Self { rules, seat, scores: table.scores(), is_for_points }
    }

    fn chance_at(&self, scores: [i32; 2]) -> f32 {
        let lead = scores[team(self.seat)] - scores[1 - team(self.seat)];
        if self.rules.is_reached(scores) {
            return f32::from(lead > 0);
        }
        let to_go = i32::from(self.rules.target_score) - scores[0].max(scores[1]);
        logistic(lead as f32 / spread(to_go))
    }

    /// The chance of winning the game, from the score alone.
    pub(super) fn chance(&self) -> f32 {
        if self.is_for_points { 0.5 } else { self.chance_at(self.scores) }
    }

    /// Whether the opponents lead, and an ordinary round would take them to the target.
    pub(super) fn is_last_chance(&self) -> bool {
        let to_go = i32::from(self.rules.target_score) - self.scores[1 - team(self.seat)];
        self.chance() < 0.3 && to_go as f32 <= PACE
    }

    /// About what one point adds to [`Self::worth`].
    pub(super) fn worth_of_a_point(&self) -> f32 {
        if self.is_for_points {
            return 1.0;
        }
        let (chance, to_go) = (
            self.chance(),
            i32::from(self.rules.target_score) - self.scores[0].max(self.scores[1]),
        );
        PLAIN + (1.0 - PLAIN) * GAME * chance * (1.0 - chance) / spread(to_go)
    }

    /// Whether the game may well end with this round, so that points differ much in worth.
    pub(super) fn is_near_end(&self) -> bool {
        let to_go = i32::from(self.rules.target_score) - self.scores[0].max(self.scores[1]);
        !self.is_for_points && to_go as f32 <= 1.5 * PACE
    }

    /// The lead in the game after a round. Near the end of the game, the round counts as the points
    /// that would move the chance of winning as much.
    pub(super) fn lead(&self, end: &Round) -> f32 {
        let before = self.scores[team(self.seat)] - self.scores[1 - team(self.seat)];
        // In a decided game a point is worth nothing, and a slip would be worth any number of them.
        let weighed = || self.worth(end) / self.worth_of_a_point().max(1.0);
        before as f32 + if self.is_near_end() { weighed() } else { end.lead(self.seat) as f32 }
    }

    pub(super) fn worth(&self, end: &Round) -> f32 {
        let (points, lead) = (end.points(), end.lead(self.seat) as f32);
        if self.is_for_points {
            return lead;
        }
        let gain =
            self.chance_at([0, 1].map(|team| self.scores[team] + points[team])) - self.chance();
        PLAIN * lead + (1.0 - PLAIN) * GAME * gain
    }
}
