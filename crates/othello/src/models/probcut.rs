//! How far a shallow search is usually off from a deep one, for Multi-ProbCut (Buro, 1997).

use ggzbot_ai::model::Model;
use serde::{Deserialize, Serialize};

use super::{DISC, STAGES};

pub(crate) const TERMS: usize = 10;
/// With more empty squares than this, the errors of searches to the end are too dear to measure.
/// They hardly change any more, so they are taken to stay.
const STEADY_FROM: u32 = 22;

/// Two searches of one board. Depth 0 is the evaluation alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair {
    pub empties: u32,
    pub shallow: u32,
    pub deep: u32,
}

impl Pair {
    pub(crate) fn reaches_end(self) -> bool {
        self.deep == self.empties
    }

    /// What the fit is linear in. The terms level off, so it also holds for greater depths.
    pub(crate) fn terms(self) -> [f64; TERMS] {
        let (empties, deep) = match self.reaches_end() {
            true => (self.empties.min(STEADY_FROM), 0),
            false => (self.empties, self.deep),
        };
        let (stage, shallow) = (f64::from(empties) / 30.0, libm::log(f64::from(1 + self.shallow)));
        let nearness = 1.0 / f64::from(self.deep - self.shallow).sqrt();
        // A search in which the side to move also moves last is too hopeful.
        let parity = f64::from(deep % 2) - f64::from(self.shallow % 2);
        [
            1.0,
            stage,
            if self.reaches_end() { (self.empties % 2).into() } else { stage * stage },
            shallow,
            shallow * stage,
            (self.shallow == 0).into(),
            if self.reaches_end() { 0.0 } else { nearness },
            parity,
            parity * stage,
            parity.abs(),
        ]
    }
}

/// The weights of the terms, for a deep search that stops short of the end and for one that does not.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Weights(pub [[f64; TERMS]; 2]);

impl Weights {
    pub(crate) fn of(&self, pair: Pair) -> f64 {
        let weights = self.0[usize::from(pair.reaches_end())];
        pair.terms().iter().zip(weights).map(|(term, weight)| term * weight).sum()
    }
}

/// The deep search's value less the shallow one's, in discs.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fit {
    pub mean: Weights,
    pub log_deviation: Weights,
}

impl Fit {
    pub(crate) fn deviation(&self, pair: Pair) -> f64 {
        libm::exp(self.log_deviation.of(pair))
    }
}

/// The same for one pair, in the evaluation's unit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Difference {
    pub mean: i16,
    pub deviation: i16,
}

/// What may stand in for a deep search: the evaluation, and then a shallow search.
#[derive(Clone, Copy, Default)]
pub(crate) struct Checks {
    pub from_evaluation: Difference,
    pub shallow: u8,
    pub from_shallow: Difference,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Fit", into = "Fit")]
pub(crate) struct ProbCut {
    fit: Fit,
    /// By the empty squares, then by the depth.
    checks: Box<[[Checks; STAGES]; STAGES]>,
}

impl Model for ProbCut {
    const KIND: &'static str = "othello/probcut";
}

/// The depth that stands in for a deep one. Depths of the same parity agree best, since the same
/// side has the last move.
pub(crate) fn shallow_depth(empties: u32, deep: u32) -> u32 {
    match deep {
        ..=2 => 0,
        _ => deep / if deep == empties { 5 } else { 6 } * 2 + deep % 2,
    }
}

impl From<Fit> for ProbCut {
    fn from(fit: Fit) -> Self {
        let mut checks = Box::new([[Checks::default(); STAGES]; STAGES]);
        for (empties, by_depth) in (0..).zip(checks.iter_mut()) {
            for (deep, checks) in (1..=empties).zip(&mut by_depth[1..]) {
                let difference = |shallow| {
                    let pair = Pair { empties, shallow, deep };
                    let [mean, deviation] = [fit.mean.of(pair), fit.deviation(pair)]
                        .map(|discs| (discs * f64::from(DISC)) as i16);
                    Difference { mean, deviation }
                };
                let shallow = shallow_depth(empties, deep);
                *checks = Checks {
                    from_evaluation: difference(0),
                    shallow: shallow as u8,
                    from_shallow: difference(shallow),
                };
            }
        }
        Self { fit, checks }
    }
}

impl From<ProbCut> for Fit {
    fn from(probcut: ProbCut) -> Self {
        probcut.fit
    }
}

impl ProbCut {
    #[inline(always)]
    pub(crate) fn checks(&self, empties: u32, depth: u32) -> Checks {
        self.checks[empties as usize][depth as usize]
    }
}
