//! What a game comes to: its value, and the Seeger-Fabian points.

use std::fmt;

use ggzbot_core::presentation::counted;
use serde::Serialize;

use crate::{Announcement, Contract, Kind, Rules, TRICKS};

pub(super) const ALL_POINTS: u8 = 120;
pub(super) const TO_WIN: u8 = 61;
pub(super) const FOR_SCHNEIDER: u8 = 90;
/// What Seeger-Fabian adds to a game won, and takes for one lost.
const BONUS: i32 = 50;

/// What the declarer took.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlayResult {
    /// With the skat's.
    pub points: u8,
    pub tricks: u8,
    /// False if the game stopped in a way that leaves neither side schneider or schwarz.
    pub is_played_out: bool,
}

/// The end of a game, for its declarer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Settlement {
    /// The score, without the Seeger-Fabian bonus. A loss is negative, and doubled.
    pub value: i32,
    /// Negative for "without"; 0 in null.
    pub matadors: i8,
    /// The card points, with the skat's.
    pub points: u8,
    /// The tricks taken.
    pub tricks: u8,
    /// Whether either side has 30 points or fewer.
    pub schneider: bool,
    /// Whether either side has no trick.
    pub schwarz: bool,
    /// Whether the game is worth less than the bid.
    pub overbid: bool,
}

impl Settlement {
    #[inline]
    pub(super) fn new(contract: Contract, bid: u16, matadors: i8, result: PlayResult) -> Self {
        let PlayResult { points, tricks, is_played_out } = result;
        let (is_null, base) = (contract.kind() == Kind::Null, contract.kind().base());
        let counts = is_played_out && !is_null;
        let schneider = counts && (points >= FOR_SCHNEIDER || points <= ALL_POINTS - FOR_SCHNEIDER);
        let schwarz = counts && (tricks == 0 || tricks == TRICKS);
        let (is_made, unannounced) = match contract.announcement() {
            _ if is_null => (tricks == 0, 0),
            Announcement::Nothing => (points >= TO_WIN, u16::from(schneider) + u16::from(schwarz)),
            Announcement::Schneider => (points >= FOR_SCHNEIDER, (tricks == TRICKS).into()),
            Announcement::Schwarz | Announcement::Ouvert => (tricks == TRICKS, 0),
        };
        let worth = contract.value(matadors) + base * unannounced;
        let overbid = worth < bid;
        let value = match (overbid, is_made) {
            (true, _) => -2 * i32::from(bid.div_ceil(base)) * i32::from(base),
            (false, true) => worth.into(),
            (false, false) => -2 * i32::from(worth),
        };
        Self { value, matadors, points, tricks, schneider, schwarz, overbid }
    }

    /// Whether the declarer has won.
    #[inline]
    pub fn is_won(&self) -> bool {
        self.value > 0
    }

    /// Such as `wins 48`.
    pub(super) fn result(&self) -> String {
        format!("{} {}", if self.is_won() { "wins" } else { "loses" }, self.value.abs())
    }
}

/// The Seeger-Fabian points of the declarer and of each defender.
#[inline]
pub(super) fn list_points(rules: &Rules, value: i32) -> (i32, i32) {
    match value {
        1.. => (value + BONUS, 0),
        _ => (value - BONUS, if rules.table_of_four { 30 } else { 40 }),
    }
}

/// How far a game of this value puts the declarer ahead of each defender.
#[inline]
pub(super) fn lead(rules: &Rules, value: i32) -> f32 {
    let (declarer, defender) = list_points(rules, value);
    (declarer - defender) as f32
}

impl fmt::Display for Settlement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { matadors, points, tricks, .. } = *self;
        f.write_str(&self.result())?;
        if matadors != 0 {
            let side = if matadors > 0 { "with" } else { "without" };
            let tricks = counted(tricks, "trick");
            write!(f, ": {side} {}, {points} points in {tricks}", matadors.abs())?;
        }
        let remarks =
            [(self.schneider, "schneider"), (self.schwarz, "schwarz"), (self.overbid, "overbid")];
        remarks.iter().filter(|(holds, _)| *holds).try_for_each(|(_, word)| write!(f, ", {word}"))
    }
}
