//! The learning curves and diagrams of a training run, as a summary and as a picture.

use ggzbot_ai::training::{Diagram, Metric, TrainingProgress};
use ggzbot_formats::text::join;
use maud::{PreEscaped, html};
use plotters::prelude::*;

use crate::chart::frame::{Axes, Chart, SIZE, colour, draw, whole};

const TITLE_HEIGHT: u32 = 36;
/// Counts that grow by more than this factor get a scale of powers of ten.
const WIDE_SPAN: f64 = 500.0;
const LEGEND_ROOM: f64 = 0.33;
/// The share of a class's room that its bars fill.
const BARS_WIDTH: f64 = 0.8;

/// Whether a text is a picture of [`Curves`], whose title is its command.
pub(crate) fn is_curves(text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    first.starts_with("<svg") && first.contains(">ggzbot train ")
}

#[derive(Default)]
pub(crate) struct Curves {
    counting: &'static str,
    lines: Vec<(Metric, Vec<(f64, f64)>)>,
}

impl Curves {
    pub(crate) fn add(&mut self, progress: TrainingProgress) {
        self.counting = progress.counting;
        for (metric, value) in progress.readings {
            let point = (progress.done as f64, value);
            match self.lines.iter_mut().find(|(known, _)| *known == metric) {
                Some((_, points)) => points.push(point),
                None => self.lines.push((metric, vec![point])),
            }
        }
    }

    /// Each metric's final value.
    pub(crate) fn last(&self) -> impl Iterator<Item = (Metric, f64)> {
        self.lines.iter().filter_map(|(metric, points)| Some((*metric, points.last()?.1)))
    }

    fn axes(&self) -> Vec<&'static str> {
        let mut axes: Vec<_> = self.lines.iter().map(|(metric, _)| metric.axis).collect();
        axes.dedup();
        axes
    }

    pub(crate) fn summary(&self) -> String {
        let width = self.last().map(|(metric, _)| metric.label.len()).max().unwrap_or(0);
        let paragraph = |axis| {
            let values = self.last().filter(|(metric, _)| metric.axis == axis);
            let rows = values
                .map(|(metric, value)| format!("\n    {:<width$} {value:>10.4}", metric.label));
            format!("  {axis}{}", join(rows, ""))
        };
        join(self.axes().into_iter().map(paragraph), "\n")
    }

    /// A chart for each axis and then the diagrams, one under the other.
    pub(crate) fn svg(&self, command: &str, diagrams: &[Diagram]) -> String {
        let curves = self.axes().into_iter().map(|axis| self.chart(axis));
        let titles = [Some(command)].into_iter().chain(std::iter::repeat(None));
        let diagrams = diagrams.iter().map(|chart| (Some(chart.title.as_str()), diagram(chart)));
        let (mut height, mut parts) = (0, Vec::new());
        for (title, chart) in titles.zip(curves).chain(diagrams) {
            height += title.map_or(0, |_| TITLE_HEIGHT);
            parts.push((height, title, chart.unwrap_or_default()));
            height += SIZE.1;
        }
        let picture = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(SIZE.0) height=(height) {
                rect width="100%" height="100%" fill="white" {}
                @for (top, title, chart) in &parts {
                    @if let Some(title) = title {
                        text x="12" y=(top - 12) font-family="monospace" font-size="13" { (title) }
                    }
                    g transform={ "translate(0," (top) ")" } { (PreEscaped(chart)) }
                }
            }
        };
        picture.into_string()
    }

    fn chart(&self, axis: &str) -> Option<String> {
        let lines = || self.lines.iter().filter(|(metric, _)| metric.axis == axis);
        let span = |of: fn(&(f64, f64)) -> f64| {
            let values = || lines().flat_map(|(_, points)| points).map(of);
            values().reduce(f64::min).zip(values().reduce(f64::max))
        };
        let ((first, last), (low, high)) = (span(|point| point.0)?, span(|point| point.1)?);
        let is_wide = first > 0.0 && last > WIDE_SPAN * first;
        let place = |count: f64| if is_wide { count.log10() } else { count };
        let label = |x: &f64| match is_wide {
            true if x.fract() != 0.0 => String::new(),
            true => whole(&10f64.powf(*x).round()),
            false => whole(x),
        };
        let room = ((high - low) / 10.0).max(0.001);
        let (start, end) = (if is_wide { place(first) } else { 0.0 }, place(last).max(1.0));
        let x = start..end + LEGEND_ROOM * (end - start);
        let axes =
            Axes { x, y: low - room..high + room, titles: [self.counting, axis], x_label: &label };
        draw(axes, |chart| {
            for (index, (metric, points)) in lines().enumerate() {
                let points = points.iter().map(|&(count, value)| (place(count), value));
                draw_line(chart, index, metric.label, points)?;
            }
            draw_legend(chart)
        })
    }
}

fn diagram(Diagram { axes, has_bars, series, .. }: &Diagram) -> Option<String> {
    let places = series.iter().flat_map(|(_, points)| points).map(|point| point.0);
    let last = places.fold(1.0, f64::max);
    let x_label = |x: &f64| if *x <= last { whole(x) } else { String::new() };
    let x = -0.5..last + 0.5 + LEGEND_ROOM / 2.0 * last;
    draw(Axes { x, y: 0.0..1.0, titles: *axes, x_label: &x_label }, |chart| {
        for (index, (label, points)) in series.iter().enumerate() {
            if *has_bars {
                let (style, width) = (colour(index).filled(), BARS_WIDTH / series.len() as f64);
                let left = |x: f64| x - BARS_WIDTH / 2.0 + index as f64 * width;
                let bar = |&(x, y)| Rectangle::new([(left(x), 0.0), (left(x) + width, y)], style);
                (chart.draw_series(points.iter().map(bar)).ok()?.label(*label))
                    .legend(move |(x, y)| Rectangle::new([(x, y - 5), (x + 20, y + 5)], style));
            } else {
                draw_line(chart, index, label, points.iter().copied())?;
            }
        }
        draw_legend(chart)
    })
}

fn draw_line(
    chart: &mut Chart<'_>,
    index: usize,
    label: &str,
    points: impl Iterator<Item = (f64, f64)>,
) -> Option<()> {
    let style = colour(index).filled().stroke_width(2);
    (chart.draw_series(LineSeries::new(points, style).point_size(2)).ok()?.label(label))
        .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    Some(())
}

fn draw_legend(chart: &mut Chart<'_>) -> Option<()> {
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::MiddleRight).label_font(("sans-serif", 16));
    legend.background_style(WHITE).draw().ok()
}
