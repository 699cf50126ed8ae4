//! The report in a terminal.

use comfy_table::{CellAlignment, Table, presets};

use super::{Grid, Report};

pub(crate) fn text(report: &Report) -> String {
    // With two strategies a cross table would only repeat the standings.
    let is_shown =
        |grid: &Grid| !grid.rows.is_empty() && (report.players.len() > 2 || !grid.is_cross_table);
    let mut parts = vec![report.heading(), report.warnings().join("\n")];
    parts.extend(report.grids().into_iter().filter(is_shown).map(table));
    parts.extend([report.conclusions().join("\n"), report.footnotes().join("\n")]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn table(grid: Grid) -> String {
    let title = if grid.is_cross_table { format!("{}\n", grid.title) } else { String::new() };
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(grid.header).add_rows(grid.rows);
    table
        .column_iter_mut()
        .skip(1)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    title + &table.trim_fmt()
}
