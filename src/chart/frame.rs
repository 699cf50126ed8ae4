//! The frame and colours of every chart, as SVG.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

pub(crate) const SIZE: (u32, u32) = (880, 320);

pub(crate) type Chart<'a> =
    ChartContext<'a, SVGBackend<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// Okabe and Ito's palette, which the colour-blind can tell apart.
pub(crate) fn colour(index: usize) -> RGBColor {
    const COLOURS: [u32; 7] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0];
    let [_, red, green, blue] = COLOURS[index % COLOURS.len()].to_be_bytes();
    RGBColor(red, green, blue)
}

pub(crate) struct Axes<'a> {
    pub x: Range<f64>,
    pub y: Range<f64>,
    pub titles: [&'a str; 2],
    pub x_label: &'a dyn Fn(&f64) -> String,
}

pub(crate) fn draw(
    axes: Axes<'_>,
    content: impl FnOnce(&mut Chart<'_>) -> Option<()>,
) -> Option<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let mut chart = (ChartBuilder::on(&area).margin(10).margin_right(40))
            .x_label_area_size(45)
            .y_label_area_size(65)
            .build_cartesian_2d(axes.x, axes.y)
            .ok()?;
        (chart.configure_mesh().max_light_lines(0).bold_line_style(RGBColor(228, 232, 237)))
            .label_style(("sans-serif", 16))
            .x_desc(axes.titles[0])
            .y_desc(axes.titles[1])
            .x_label_formatter(axes.x_label)
            .y_label_formatter(&|y| format!("{}", (y * 1000.0).round() / 1000.0 + 0.0))
            .draw()
            .ok()?;
        content(&mut chart)?;
        area.present().ok()?;
    }
    Some(svg)
}

pub(crate) fn whole(number: &f64) -> String {
    if number.fract() == 0.0 { format!("{}", number + 0.0) } else { String::new() }
}
