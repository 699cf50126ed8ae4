//! The report in a terminal.

use comfy_table::{CellAlignment, Row, Table, presets};

use super::Report;
use super::grids::Grid;

pub(crate) fn text(report: &Report) -> String {
    let mut parts = vec![report.heading(), report.warnings().join("\n")];
    parts.extend(report.grids().into_iter().map(table));
    parts.extend([report.conclusions().join("\n"), report.footnotes().join("\n")]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn table(grid: Grid) -> String {
    let title = if grid.is_cross_table { format!("{}\n", grid.title) } else { String::new() };
    title + &aligned_table(grid.header, grid.rows, 1)
}

/// The first `left` columns hold names. The figures after them stand to the right.
pub(crate) fn aligned_table(header: impl Into<Row>, rows: Vec<Vec<String>>, left: usize) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    let figures = table.column_iter_mut().skip(left);
    figures.for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}
