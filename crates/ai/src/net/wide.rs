//! The wide net, and its forward pass.

use serde::{Deserialize, Serialize};

use super::inputs::Inputs;

/// The units of the first layer, and of a head's hidden layer.
pub(super) const WIDTH: usize = 128;
pub(super) const HIDDEN: usize = 16;
/// The stored weights that stand for 1, in a row and in a head.
pub(super) const ROW_SCALE: f32 = 256.0;
pub(super) const HEAD_SCALE: f32 = 1024.0;
/// With these limits on a unit and on a head's weight, a head's sums fit 32 bits.
pub(super) const UNIT_LIMIT: i16 = 2047;
pub(super) const HEAD_LIMIT: i16 = 8191;

/// The weights of one feature, or a sum of them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(super) struct Row(pub [i16; WIDTH]);

impl Row {
    pub(super) const ZERO: Self = Self([0; WIDTH]);

    #[inline(always)]
    pub(super) fn rectified(mut self) -> Self {
        for unit in &mut self.0 {
            *unit = (*unit).clamp(0, UNIT_LIMIT);
        }
        self
    }
}

/// The last two layers, for one kind of output. Its first hidden unit is not rectified.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Head {
    pub weights: [Row; HIDDEN],
    pub biases: [f32; HIDDEN],
    pub outputs: [f32; HIDDEN],
}

impl Head {
    pub(super) const ZERO: Self =
        Self { weights: [Row::ZERO; HIDDEN], biases: [0.0; HIDDEN], outputs: [0.0; HIDDEN] };

    #[inline(always)]
    pub(super) fn hidden(&self, units: &Row) -> [f32; HIDDEN] {
        let mut hidden = [0.0; HIDDEN];
        for (place, unit) in hidden.iter_mut().enumerate() {
            let mut sum = 0i32;
            for (&unit, &weight) in units.0.iter().zip(&self.weights[place].0) {
                sum = sum.wrapping_add(i32::from(unit).wrapping_mul(weight.into()));
            }
            let value = sum as f32 / (ROW_SCALE * HEAD_SCALE) + self.biases[place];
            *unit = if place == 0 { value } else { value.max(0.0) };
        }
        hidden
    }

    #[inline(always)]
    fn output(&self, units: &Row) -> f32 {
        let mut output = 0.0;
        for (unit, weight) in self.hidden(units).into_iter().zip(self.outputs) {
            output += unit * weight;
        }
        output
    }
}

/// The size of a [`WideNet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Where the game's last section of rows ends.
    pub rows: usize,
    /// The game's heads, one for each kind of decision.
    pub heads: usize,
}

impl Shape {
    pub(super) fn all_rows(self) -> usize {
        Inputs::OWN_ROWS + self.rows
    }

    pub(super) fn all_heads(self) -> usize {
        Inputs::OWN_HEADS + self.heads
    }
}

/// A net of three layers that rates each item of some [`Inputs`] in about a tenth of a microsecond.
///
/// The rows of the situation and of an item add up to 128 rectified units. The item's head takes
/// them through 16 further units to one output. The default has no weights, and rates all as 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct WideNet {
    pub(super) rows: Vec<Row>,
    pub(super) heads: Vec<Head>,
}

impl WideNet {
    /// Whether it has no weights.
    pub fn is_empty(&self) -> bool {
        self.heads.is_empty()
    }

    /// Whether it can rate the inputs of a game with this shape.
    pub fn fits(&self, shape: Shape) -> bool {
        self.is_empty()
            || (self.rows.len(), self.heads.len()) == (shape.all_rows(), shape.all_heads())
    }

    /// Training keeps the sums far from overflow. In any other net they wrap.
    #[inline(always)]
    pub(super) fn sum(&self, Row(mut sum): Row, rows: &[u16]) -> Row {
        for &row in rows {
            for (unit, &weight) in sum.iter_mut().zip(&self.rows[usize::from(row)].0) {
                *unit = unit.wrapping_add(weight);
            }
        }
        Row(sum)
    }

    /// Calls `visit` with the output for each item, in their order.
    #[inline(always)]
    pub fn rate(&self, inputs: &Inputs, mut visit: impl FnMut(f32)) {
        if self.is_empty() {
            return inputs.items().for_each(|_| visit(0.0));
        }
        let situation = self.sum(Row::ZERO, inputs.situation());
        for (head, rows) in inputs.items() {
            visit(self.heads[head].output(&self.sum(situation, rows).rectified()));
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    rows: Vec<i16>,
    /// Each head's weights, biases and output weights.
    heads: Vec<(Vec<i16>, [f32; HIDDEN], [f32; HIDDEN])>,
}

impl From<WideNet> for Stored {
    fn from(net: WideNet) -> Self {
        let flat = |rows: &[Row]| rows.iter().flat_map(|row| row.0).collect();
        let heads = net.heads.iter().map(|head| (flat(&head.weights), head.biases, head.outputs));
        Self { rows: flat(&net.rows), heads: heads.collect() }
    }
}

impl TryFrom<Stored> for WideNet {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        const WRONG_SIZE: &str = "the number of weights is wrong";
        /// Far beyond any trained weight, and far from making an output infinite.
        const LIMIT: f32 = 1e4;
        let rows = |weights: &[i16]| match weights.as_chunks() {
            (rows, []) => Ok(rows.iter().copied().map(Row).collect::<Vec<_>>()),
            _ => Err(WRONG_SIZE),
        };
        let head = |(weights, biases, outputs): &(Vec<i16>, [f32; HIDDEN], [f32; HIDDEN])| {
            if !biases.iter().chain(outputs).all(|weight| weight.abs() <= LIMIT) {
                return Err("a weight is out of range");
            }
            let weights = rows(weights)?.try_into().map_err(|_| WRONG_SIZE)?;
            Ok(Head { weights, biases: *biases, outputs: *outputs })
        };
        let heads = stored.heads.iter().map(head).collect::<Result<_, _>>()?;
        Ok(Self { rows: rows(&stored.rows)?, heads })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_that_do_not_make_a_net_are_refused() {
        let is_read = |rows: usize, weights: usize, bias: f32| {
            let heads = vec![(vec![i16::MIN; weights], [bias; HIDDEN], [1.0; HIDDEN])];
            WideNet::try_from(Stored { rows: vec![i16::MAX; rows], heads }).is_ok()
        };
        assert!(is_read(WIDTH, HIDDEN * WIDTH, 1.0));
        assert!(!is_read(WIDTH + 1, HIDDEN * WIDTH, 1.0) && !is_read(WIDTH, WIDTH, 1.0));
        assert!(!is_read(WIDTH, HIDDEN * WIDTH, f32::NAN));
    }
}
