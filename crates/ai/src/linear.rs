//! Small systems of linear equations.

/// Solves `matrix × x = right` by Gauss-Jordan elimination. The matrix must be positive definite,
/// so that it needs no pivoting.
pub fn solve(mut matrix: Vec<Vec<f64>>, mut right: Vec<f64>) -> Vec<f64> {
    for pivot in 0..right.len() {
        let pivot_row = matrix[pivot].clone();
        for row in (0..right.len()).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row]
                .iter_mut()
                .zip(&pivot_row)
                .for_each(|(cell, other)| *cell -= factor * other);
            right[row] -= factor * right[pivot];
        }
    }
    right.iter().enumerate().map(|(row, right)| right / matrix[row][row]).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_solution_satisfies_every_equation() {
        let row =
            |row: usize| (0..9).map(|column| 1.0 / (1 + row.abs_diff(column)) as f64).collect();
        let matrix: Vec<Vec<f64>> = (0..9).map(row).collect();
        let solution = super::solve(matrix.clone(), (0..9).map(f64::from).collect());
        for (number, row) in matrix.iter().enumerate() {
            let sum: f64 = row.iter().zip(&solution).map(|(cell, value)| cell * value).sum();
            assert!((sum - number as f64).abs() < 1e-9, "{number}: {sum}");
        }
    }
}
