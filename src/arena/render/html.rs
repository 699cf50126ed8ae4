//! The report as one page that loads nothing else.

use ggzbot_formats::text::Escaped;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::grids::Grid;
use super::{Report, charts, duration};

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// Whether a text is such a report.
pub(crate) fn is_html(text: &str) -> bool {
    let head = text.split("</title>").next().unwrap_or_default();
    text.starts_with(DOCTYPE.0)
        && head.contains(POLICY)
        && head.contains(" against ")
        && text.ends_with("</html>")
}

pub(crate) fn html(report: &Report) -> String {
    let title = report.names().collect::<Vec<_>>().join(" against ");
    let lead = format!("The lead of {} over {}, with its interval", report.name(0), report.rival());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (title) }
                p.quiet { (report.heading()) }
                @for warning in report.warnings() { p.warning role="alert" { (warning) } }
                div.answer { @for line in report.conclusions() { p { (line) } } }
                @for grid in &report.grids() { (table(grid)) }
                @if report.lead.is_some() { (figure(&lead, charts::lead(report), &html! {})) }
                (figure("Points of a seat in a game", charts::scores(report), &legend(report, |_| String::new())))
                (figure("Thinking time for a choice", charts::thinking(report), &legend(report, |index| {
                    let player = &report.players[index];
                    let (mean, longest) = (player.ms_per_decision.unwrap_or(0.0) * 1e6, player.thinking.longest as f64);
                    format!(": mean {}, longest timed {}", duration(mean), duration(longest))
                })))
                h2 { "Method" }
                ul {
                    @for note in report.footnotes() { li { (note) } }
                    li { "Rules: " @for (key, value) in &report.rules { code { (Escaped(format!("{key}={value}"))) } " " } }
                }
            }
        }
    };
    page.into_string()
}

fn table(grid: &Grid) -> Markup {
    html! {
        h2 { (grid.title) }
        div.wide { table {
            thead { tr { @for cell in &grid.header { th scope="col" { (cell) } } } }
            tbody { @for row in &grid.rows { tr {
                @for (column, cell) in row.iter().enumerate() {
                    @if column == 0 { th scope="row" { (cell) } } @else { td { @match cell.split_once(" (") {
                        Some((value, interval)) => { (value) " " small { "(" (interval) } }
                        None => (cell),
                    } } }
                }
            } } }
        } }
    }
}

/// The charts hold only numbers and our own words, so they need no escaping.
fn figure(title: &str, chart: Option<String>, legend: &Markup) -> Markup {
    html! {
        h2 { (title) }
        @match chart {
            Some(svg) => figure role="img" aria-label=(title) { (PreEscaped(svg)) (legend) },
            None => p.quiet { "There are too few games to draw this." },
        }
    }
}

fn legend(report: &Report, remark: impl Fn(usize) -> String) -> Markup {
    html! {
        figcaption { @for (index, name) in report.names().enumerate() {
            @let plotters::style::RGBColor(red, green, blue) = crate::chart::frame::colour(index);
            span { i style=(format!("background:rgb({red},{green},{blue})")) {} (name) (remark(index)) }
        } }
    }
}
