//! How the players' results vary together. Games of one round share their deals, so they do.

/// The sums over the rounds of each player's value, and of each product of two players' values.
pub(super) struct CrossProducts {
    /// The players that have a part in these rounds.
    pub players: Vec<usize>,
    rounds: u64,
    sums: Vec<i128>,
    products: Vec<i128>,
}

impl CrossProducts {
    pub(super) fn new(players: Vec<usize>) -> Self {
        let count = players.len();
        Self { players, rounds: 0, sums: vec![0; count], products: vec![0; count * count] }
    }

    /// Adds a round, by the values of all players.
    pub(super) fn record(&mut self, values: &[i64]) {
        self.rounds += 1;
        let rows = self.products.chunks_mut(self.players.len()).zip(&mut self.sums);
        for ((row, sum), &own) in rows.zip(&self.players) {
            *sum += i128::from(values[own]);
            for (product, &other) in row.iter_mut().zip(&self.players) {
                *product =
                    product.saturating_add(i128::from(values[own]) * i128::from(values[other]));
            }
        }
    }

    /// The sum of the products of two values' distances from their `means`. `a` and `b` are places
    /// in [`Self::players`].
    pub(super) fn centred(&self, [a, b]: [usize; 2], means: [f64; 2]) -> f64 {
        self.products[a * self.players.len() + b] as f64
            - means[0] * self.sums[b] as f64
            - means[1] * self.sums[a] as f64
            + self.rounds as f64 * means[0] * means[1]
    }
}
