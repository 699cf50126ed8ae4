//! Multi-ProbCut (Buro, 1997): a node is given up if the evaluation or a shallow search lands so far
//! from the window that a deep search would hardly return to it.

use super::{MAX_SCORE, Node, Search};
use crate::kernel::Kernel;
use crate::models::DISC;
use crate::models::probcut::Checks;

// The figures are in hundredths of a deviation. They are tuned by what moves lose at equal time.

/// By selectivity: how far from the window a shallow search must land.
const THRESHOLDS: [i32; 3] = [105, 170, 240];
/// The selectivity of a search without ProbCut. As in Edax, a higher one prunes less.
pub(crate) const NO_SELECTIVITY: u8 = THRESHOLDS.len() as u8;
/// What is added for the evaluation: where it is the only check, and where a shallow search could
/// confirm it for little.
const CAUTION: [i32; 2] = [-20, 70];
/// A shallow search is only worth a try if the evaluation is so far from the window.
const LEAST_LEAD: i32 = 110;

impl<K: Kernel> Search<'_, K> {
    /// A bound for the null window above `alpha`.
    #[inline(always)]
    pub(super) fn probcut(&mut self, node: &Node, depth: u32, alpha: i32) -> Option<i32> {
        let threshold = *THRESHOLDS.get(usize::from(self.selectivity))?;
        let checks = self.probcut.checks(node.empties(), depth);
        // Every final score is even.
        let odd = i32::from(depth == node.empties());
        let (above, below) = (alpha + 1 + ((alpha + 1) & odd), alpha - (alpha & odd));
        // The value at which the deep search tips from one result to the other.
        let centre = (above + below) * DISC / 2;
        let Checks { from_evaluation, shallow, from_shallow } = checks;
        let lead = self.estimate(node) + i32::from(from_evaluation.mean) - centre;
        let deviation = i32::from(from_evaluation.deviation);
        let caution = CAUTION[usize::from(shallow > 0)];
        let bound =
            Some(if lead > 0 { above } else { below }).filter(|bound| bound.abs() < MAX_SCORE)?;
        if 100 * lead.abs() > (threshold + caution) * deviation {
            return Some(bound);
        } else if shallow == 0 || 100 * lead.abs() < LEAST_LEAD * deviation {
            return None;
        }
        let margin = threshold * i32::from(from_shallow.deviation) / 100;
        let centre = centre - i32::from(from_shallow.mean);
        let floor = match lead > 0 {
            true => (centre + margin).div_euclid(DISC),
            false => -(margin - centre).div_euclid(DISC) - 1,
        };
        let agrees = floor.abs() < MAX_SCORE - 1
            && (self.pvs(node, shallow.into(), floor, floor + 1) > floor) == (lead > 0);
        agrees.then_some(bound)
    }
}
