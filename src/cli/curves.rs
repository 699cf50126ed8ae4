//! The learning curves of a training run, as a summary and as a picture.

use maud::{PreEscaped, html};
use plotters::prelude::*;

use crate::chart::{Axes, SIZE, colour, draw, whole};
use crate::game::text::join;
use crate::game::training::{Checkpoint, Measure};

const TITLE_HEIGHT: usize = 36;
/// Counts that grow by more than this factor get a scale of powers of ten.
const WIDE_SPAN: f64 = 500.0;
const LEGEND_ROOM: f64 = 0.33;

#[derive(Default)]
pub(super) struct Curves {
    counting: &'static str,
    lines: Vec<(Measure, Vec<(f64, f64)>)>,
}

impl Curves {
    pub(super) fn add(&mut self, checkpoint: Checkpoint) {
        self.counting = checkpoint.counting;
        for (measure, value) in checkpoint.readings {
            let point = (checkpoint.done as f64, value);
            match self.lines.iter_mut().find(|(known, _)| *known == measure) {
                Some((_, points)) => points.push(point),
                None => self.lines.push((measure, vec![point])),
            }
        }
    }

    /// Each measure's final value.
    pub(super) fn last(&self) -> impl Iterator<Item = (Measure, f64)> {
        self.lines.iter().filter_map(|(measure, points)| Some((*measure, points.last()?.1)))
    }

    fn axes(&self) -> Vec<&'static str> {
        let mut axes: Vec<_> = self.lines.iter().map(|(measure, _)| measure.axis).collect();
        axes.dedup();
        axes
    }

    pub(super) fn summary(&self) -> String {
        let width = self.last().map(|(it, _)| it.label.len()).max().unwrap_or(0);
        let paragraph = |axis| {
            let values = self.last().filter(|(measure, _)| measure.axis == axis);
            let rows =
                values.map(|(it, value)| format!("\n    {:<width$} {value:>10.4}", it.label));
            format!("  {axis}{}", join(rows, ""))
        };
        join(self.axes().into_iter().map(paragraph), "\n")
    }

    /// A chart for each axis, one under the other.
    pub(super) fn svg(&self, title: &str) -> String {
        let charts: Vec<_> = self.axes().into_iter().filter_map(|axis| self.chart(axis)).collect();
        let top = |index: usize| TITLE_HEIGHT + index * SIZE.1 as usize;
        let picture = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(SIZE.0) height=(top(charts.len())) {
                rect width="100%" height="100%" fill="white" {}
                text x="12" y="24" font-family="monospace" font-size="13" { (title) }
                @for (index, chart) in charts.iter().enumerate() {
                    g transform={ "translate(0," (top(index)) ")" } { (PreEscaped(chart)) }
                }
            }
        };
        picture.into_string()
    }

    fn chart(&self, axis: &str) -> Option<String> {
        let lines = || self.lines.iter().filter(|(measure, _)| measure.axis == axis);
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
            for (index, (measure, points)) in lines().enumerate() {
                let style = colour(index).filled().stroke_width(2);
                let points = points.iter().map(|&(count, value)| (place(count), value));
                (chart.draw_series(LineSeries::new(points, style).point_size(2)).ok()?)
                    .label(measure.label)
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
            }
            (chart
                .configure_series_labels()
                .position(SeriesLabelPosition::MiddleRight)
                .label_font(("sans-serif", 16)))
            .background_style(WHITE)
            .draw()
            .ok()
        })
    }
}
