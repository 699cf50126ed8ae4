//! The chance of winning the game, judged from the score between two hands.

use ggzbot_core::cards::team;
use ggzbot_core::{Seat, Verdict};

use crate::scoring::{BAG_PENALTY, BAGS_PER_PENALTY, BUST, FORFEIT};
use crate::{Rules, Score, Table};

/// Of one hand between good players: the leading team's points, and a team's bags.
const POINTS_A_HAND: f64 = 60.0;
const BAGS: f64 = 0.9;
/// The logistic scales of one hand's change in the lead, and in a team's bags.
const LEAD_SCALE: f64 = 58.0;
const BAG_SCALE: f64 = 0.65;
/// Longer games are judged as if they had this many hands left.
const HORIZON: f64 = 16.0;
/// Keeps the play sensible when the game is as good as decided.
const WORTH_OF_A_POINT: f64 = 2e-5;
/// Under `variant301` both sides may do best never to end the game. After so many hands we do.
const MOST_STALLED_HANDS: u32 = 24;

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

/// The chance of the seat's team, give or take a little for its lead.
pub(super) fn win_chance(table: &Table, seat: Seat, counts_bags: bool) -> f64 {
    let (rules, scores) = (table.rules(), table.scores());
    let sides = [scores[team(seat)], scores[1 - team(seat)]];
    let may_stall = rules.variant301 && rules.max_hands == 0;
    let has_stalled = may_stall && table.hands_played() > MOST_STALLED_HANDS;
    if let Some(outcome) = table.outcome().filter(|_| !has_stalled) {
        let lead = f64::from(outcome.points(seat)) - f64::from(outcome.points(seat.after(1, 4)));
        let chance = match outcome.verdict(seat) {
            Verdict::Win => 1.0,
            Verdict::Draw => 0.5,
            Verdict::Loss => 0.0,
        };
        return chance + WORTH_OF_A_POINT * lead;
    }
    let hands = hands_left(table);
    let [ours, theirs] = sides.map(|Score { points, bags }| {
        let points = f64::from(points) - if counts_bags { penalties(bags, hands) } else { 0.0 };
        if has_stalled { points } else { short_of_bust(rules, points, hands) }
    });
    let chance = logistic((ours - theirs) / (LEAD_SCALE * hands.sqrt()));
    let [our_risk, their_risk] = sides.map(|score| forfeit_risk(rules, score));
    chance * (1.0 - our_risk) + (1.0 - chance) * their_risk + WORTH_OF_A_POINT * (ours - theirs)
}

/// What a point in this hand adds to that chance.
pub(super) fn worth_of_a_point(table: &Table) -> f64 {
    let ([first, second], scale) = (table.scores(), LEAD_SCALE * hands_left(table).sqrt());
    let chance = logistic((f64::from(first.points) - f64::from(second.points)) / scale);
    chance * (1.0 - chance) / scale + WORTH_OF_A_POINT
}

/// Turns the end of a hand into the lead of a seat's team, in points.
///
/// Near the end of the game a hand must reach the target, or keep the others from it. The hand then
/// counts as the points that would move the chance of winning as much.
pub(super) struct PointScale {
    seat: Seat,
    /// The lead before the hand.
    lead: f64,
    /// Near the end: the chance before the hand, and the worth of a point.
    chance: Option<(f64, f64)>,
}

impl PointScale {
    pub(super) fn new(table: &Table, seat: Seat) -> Self {
        let (rules, hands) = (table.rules(), hands_left(table));
        let may_forfeit = table.scores().into_iter().any(|score| forfeit_risk(rules, score) > 0.1);
        // In a decided game a point is worth nothing, and a slip would be worth any number of them.
        let worth = worth_of_a_point(table).max(0.125 / (LEAD_SCALE * hands.sqrt()));
        let is_near_end = hands <= 2.5 || may_forfeit || rules.variant301;
        let chance = is_near_end.then(|| (win_chance(table, seat, true), worth));
        Self { seat, lead: lead_after_bags(table, seat), chance }
    }

    pub(super) fn lead(&self, end: &Table) -> f64 {
        match self.chance {
            Some((before, worth)) => {
                self.lead + (win_chance(end, self.seat, true) - before) / worth
            }
            None => lead_after_bags(end, self.seat),
        }
    }
}

fn lead_after_bags(table: &Table, seat: Seat) -> f64 {
    let worth = |Score { points, bags }| f64::from(points) - penalties(bags, hands_left(table));
    worth(table.scores()[team(seat)]) - worth(table.scores()[1 - team(seat)])
}

/// Whether each point is worth about the same, as it was when the nets learned.
pub(super) fn is_ordinary(table: &Table) -> bool {
    let (rules, usual) = (table.rules(), Rules::default());
    let is_calm =
        |score: Score| score.bags + 3 < BAGS_PER_PENALTY && forfeit_risk(rules, score) < 0.03;
    let is_usual = !rules.variant301 && rules.nil_value == usual.nil_value;
    is_usual && hands_left(table) > 2.5 && table.scores().into_iter().all(is_calm)
}

fn hands_left(table: &Table) -> f64 {
    let (rules, [first, second]) = (table.rules(), table.scores());
    let mut hands = HORIZON;
    if rules.target_score > 0 {
        let lacking = f64::from(rules.target_score) - f64::from(first.points.max(second.points));
        hands = hands.min(lacking / POINTS_A_HAND + 0.6);
    }
    if rules.max_hands > 0 {
        hands = hands.min(f64::from(rules.max_hands) - f64::from(table.hands_played()));
    }
    hands.max(1.0)
}

/// The points that a team can expect to pay for bags before the game ends.
fn penalties(bags: u8, hands: f64) -> f64 {
    let (expected, scale) = (f64::from(bags) + BAGS * hands, BAG_SCALE * hands.sqrt());
    let reaches =
        |count: u8| logistic((expected + 0.5 - f64::from(count * BAGS_PER_PENALTY)) / scale);
    f64::from(BAG_PENALTY) * (1..=3).map(reaches).sum::<f64>()
}

/// Under `variant301`, points beyond those that lead to 301 at the end are a burden. It is a light
/// one, since a team can always lose points.
fn short_of_bust(rules: &Rules, points: f64, hands: f64) -> f64 {
    if !rules.variant301 || (1..=BUST).contains(&rules.target_score.into()) {
        return points;
    }
    let enough = f64::from(BUST) - POINTS_A_HAND / 2.0 * hands.min(4.0);
    points.min(enough) - (points - enough).max(0.0) / 2.0
}

fn forfeit_risk(rules: &Rules, score: Score) -> f64 {
    let room = (f64::from(score.points) - f64::from(FORFEIT)).max(0.0);
    if rules.low_score_loses { 0.25 * libm::exp(-room / 60.0) } else { 0.0 }
}
