//! The optimizer.

use serde::{Deserialize, Serialize};

/// Adam: gradient descent with a step size for each weight (Kingma and Ba, 2015).
#[derive(Serialize, Deserialize)]
pub struct Adam {
    /// The running means of each weight's gradient and of its square.
    moments: Vec<[f32; 2]>,
    /// The part of those means that is still their starting value of zero.
    bias: [f32; 2],
}

impl Adam {
    const DECAY: [f32; 2] = [0.9, 0.999];
    /// Keeps the means of unused weights from becoming subnormal, which is very slow.
    const FLOOR: f32 = 1e-20;

    /// For so many weights.
    pub fn new(weights: usize) -> Self {
        Self { moments: vec![[0.0; 2]; weights], bias: [1.0; 2] }
    }

    /// Moves the weights downhill.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut [f32], gradients: &[f32], rate: f32) {
        let [fast, slow] = Self::DECAY;
        self.bias = [self.bias[0] * fast, self.bias[1] * slow];
        let rate = rate * (1.0 - self.bias[1]).sqrt() / (1.0 - self.bias[0]);
        let entries = weights.iter_mut().zip(gradients).zip(&mut self.moments);
        for ((weight, gradient), [mean, square]) in entries {
            *mean = fast * *mean + (1.0 - fast) * gradient + Self::FLOOR;
            *square = slow * *square + (1.0 - slow) * gradient * gradient + Self::FLOOR;
            *weight -= rate * *mean / (square.sqrt() + 1e-8);
        }
    }
}
