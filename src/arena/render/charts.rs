//! The page's charts, as SVG. Each is `None` when there is nothing to draw.

use std::collections::BTreeMap;

use plotters::prelude::*;

use super::{Report, duration};
use crate::chart::frame::{Axes, colour, draw, whole};

const MOST_BINS: u64 = 70;

pub(super) fn lead(report: &Report) -> Option<String> {
    let trend = report.trend.get(..).filter(|trend| trend.len() > 1)?;
    // The first intervals are so wide that they would flatten the rest.
    let ends = trend[trend.len() / 10..].iter().flat_map(|(.., interval)| *interval);
    let (low, high) =
        ends.fold((f64::MAX, f64::MIN), |(low, high), end| (low.min(end), high.max(end)));
    let room = ((high - low) / 4.0).max(0.01 * high.abs()).max(0.01);
    let (y, games) = (low - room..high + room, trend.last()?.0 as f64);
    let at = |games: u64, value: f64| (games as f64, value.clamp(y.start, y.end));
    let upper = trend.iter().map(|&(games, _, [_, high])| at(games, high));
    let band: Vec<_> =
        upper.chain(trend.iter().rev().map(|&(games, _, [low, _])| at(games, low))).collect();
    let axes = Axes { x: 0.0..games, y: y.clone(), titles: ["games", "points"], x_label: &whole };
    draw(axes, |chart| {
        chart.draw_series([Polygon::new(band, colour(0).mix(0.2))]).ok()?;
        let level = [(0.0, 0.0), (games, 0.0)].into_iter().filter(|_| y.contains(&0.0));
        chart.draw_series(LineSeries::new(level, BLACK)).ok()?;
        let line = trend.iter().map(|&(games, lead, _)| at(games, lead));
        chart.draw_series(LineSeries::new(line, colour(0).stroke_width(2))).ok().map(drop)
    })
}

pub(super) fn scores(report: &Report) -> Option<String> {
    let points = || report.players.iter().flat_map(|player| player.scores.keys());
    let span = i64::from(*points().max()?) - i64::from(*points().min()?);
    // Round widths keep scores that come in tens from beating against the bins.
    let mut widths = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
    let bins = (report.games / report.players.len() as u64).isqrt().clamp(15, MOST_BINS) as i64;
    let width = widths.find(|width| span / width < bins)?;
    let bin = |(&points, &count): (&i32, &u64)| (i64::from(points).div_euclid(width), count);
    let bins = report.players.iter().map(|player| player.scores.iter().map(bin));
    histograms(bins, width as f64, ["points", "% of games"], &whole)
}

pub(super) fn thinking(report: &Report) -> Option<String> {
    let bin = |(&octave, &count): (&u8, &u64)| (i64::from(octave), count);
    let bins = report.players.iter().map(|player| player.thinking.octaves.iter().map(bin));
    // On a scale of powers of ten, the labels are round.
    let label = |power: &f64| {
        if power.fract() == 0.0 { duration(10f64.powf(*power)) } else { String::new() }
    };
    histograms(bins, 2f64.log10(), ["time", "% of choices"], &label)
}

/// One outline for each strategy, from counts by the number of their bin.
fn histograms(
    players: impl Iterator<Item = impl Iterator<Item = (i64, u64)>>,
    width: f64,
    titles: [&str; 2],
    x_label: &dyn Fn(&f64) -> String,
) -> Option<String> {
    let percentages = |counts| {
        let mut bins = BTreeMap::<i64, f64>::new();
        for (bin, count) in counts {
            *bins.entry(bin).or_default() += count as f64;
        }
        let all = bins.values().sum::<f64>().max(1.0);
        bins.values_mut().for_each(|count| *count *= 100.0 / all);
        bins
    };
    let players: Vec<BTreeMap<i64, f64>> = players.map(percentages).collect();
    let bins = || players.iter().flat_map(BTreeMap::keys);
    let (first, last) = (bins().min()? - 1, bins().max()? + 1);
    let tallest = players.iter().flat_map(BTreeMap::values).fold(1.0, |top, &share| share.max(top));
    let x = first as f64 * width..(last + 1) as f64 * width;
    draw(Axes { x, y: 0.0..tallest * 1.05, titles, x_label }, |chart| {
        for (index, shares) in players.iter().enumerate() {
            let step = |bin: i64| {
                [bin, bin + 1].map(|edge| (edge as f64 * width, *shares.get(&bin).unwrap_or(&0.0)))
            };
            let outline =
                AreaSeries::new((first..=last).flat_map(step), 0.0, colour(index).mix(0.12));
            chart.draw_series(outline.border_style(colour(index).stroke_width(2))).ok()?;
        }
        Some(())
    })
}
