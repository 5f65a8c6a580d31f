//! Charts as SVG, for papers and reports.

use std::fmt::Write;

use crate::view::{Chart, Ink, Series, Stroke, tick_text, ticks};

const SIZE: [f64; 2] = [640.0, 400.0];
/// The plotting area: left and right, then bottom and top.
const FRAME: [[f64; 2]; 2] = [[70.0, 475.0], [345.0, 35.0]];

/// Text that stays text inside SVG or HTML.
pub fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(&text.replace(char::is_control, " ")).into_owned()
}

/// The chart as an `<svg>` element, in black on white. `note` is printed small beneath it.
pub fn render(chart: &Chart, note: &str) -> String {
    let axes = axes(chart);
    let place = |point: [f64; 2]| [0, 1].map(|axis| axes[axis].place(point[axis], FRAME[axis]));
    let ([left, right], [bottom, top], [width, height]) = (FRAME[0], FRAME[1], SIZE);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13"><rect width="{width}" height="{height}" fill="white"/>"#
    );
    for (value, label) in axes[0].ticks() {
        let x = place([value, 0.0])[0];
        let _ = write!(svg, r##"<path d="M{x:.1} {top}V{bottom}" stroke="#e4e4e4"/>"##);
        text(&mut svg, [x, bottom + 17.0], r#"text-anchor="middle""#, &label);
    }
    for (value, label) in axes[1].ticks() {
        let y = place([0.0, value])[1];
        let _ = write!(svg, r##"<path d="M{left} {y:.1}H{right}" stroke="#e4e4e4"/>"##);
        text(&mut svg, [left - 6.0, y + 4.0], r#"text-anchor="end""#, &label);
    }
    let _ = write!(svg, r##"<path d="M{left} {top}V{bottom}H{right}" fill="none" stroke="#333"/>"##);
    text(&mut svg, [left, 21.0], r#"font-weight="bold" font-size="15""#, &chart.title);
    text(&mut svg, [(left + right) / 2.0, bottom + 36.0], r#"text-anchor="middle""#, &chart.x_label);
    text(&mut svg, [-(top + bottom) / 2.0, 17.0], r#"text-anchor="middle" transform="rotate(-90)""#, &chart.y_label);
    text(&mut svg, [6.0, height - 4.0], r##"font-size="10" fill="#555""##, note);

    let mut names: Vec<&str> = Vec::new();
    for series in &chart.series {
        draw(&mut svg, series, &outline(series).into_iter().map(place).collect::<Vec<_>>());
        let row = names.iter().position(|name| *name == series.name).unwrap_or(names.len());
        let (x, y) = (right + 12.0, top + 8.0 + 19.0 * row as f64);
        if row == names.len() {
            names.push(&series.name);
            text(&mut svg, [x + 32.0, y + 4.0], r#"font-size="12""#, &series.name);
        }
        let sample = match series.stroke {
            Stroke::Markers | Stroke::Crosses | Stroke::Specks => vec![[x + 13.0, y]],
            Stroke::Line | Stroke::Thin | Stroke::Arrows => vec![[x, y], [x + 26.0, y]],
            Stroke::Band(_) | Stroke::Area => {
                vec![[x, y - 5.0], [x + 26.0, y - 5.0], [x + 26.0, y + 5.0], [x, y + 5.0]]
            }
        };
        draw(&mut svg, series, &sample);
    }
    svg + "</svg>"
}

fn text(svg: &mut String, [x, y]: [f64; 2], attributes: &str, content: &str) {
    let _ = write!(svg, r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{}</text>"#, escape(content));
}

/// A series' points, or for a band the way around it.
fn outline(series: &Series) -> Vec<[f64; 2]> {
    let mut points = series.points.clone();
    if let Stroke::Band(reach) = &series.stroke {
        let edge = |sign: f64| series.points.iter().zip(reach).map(move |([x, y], reach)| [*x, y + sign * reach]);
        points = edge(1.0).chain(edge(-1.0).rev()).collect();
    }
    points.retain(|[x, y]| x.is_finite() && y.is_finite());
    points
}

fn draw(svg: &mut String, series: &Series, points: &[[f64; 2]]) {
    let [red, green, blue] = series.ink.rgb(false);
    let colour = format!("#{red:02x}{green:02x}{blue:02x}");
    let each = |shape: &str| points.iter().map(|[x, y]| format!("M{x:.1} {y:.1}{shape}")).collect::<String>();
    let joined = || each("").replace('M', "L").replacen('L', "M", 1);
    let line = |width: f64| {
        let dashes = series.ink.dash().map(|dash| format!(r#" stroke-dasharray="{dash} 3""#)).unwrap_or_default();
        format!(r#"fill="none" stroke="{colour}" stroke-width="{width}"{dashes}"#)
    };
    let (path, style) = match series.stroke {
        Stroke::Line => (joined(), line(1.8)),
        Stroke::Thin => (joined(), line(0.9)),
        Stroke::Band(_) | Stroke::Area => (joined(), format!(r#"fill="{colour}" opacity="0.18""#)),
        Stroke::Crosses => (each("m-4 -4l8 8m0 -8l-8 8"), format!(r#"stroke="{colour}" stroke-width="1.6""#)),
        Stroke::Specks => (each("h0"), format!(r#"stroke="{colour}" stroke-width="2.4" stroke-linecap="round""#)),
        Stroke::Arrows => {
            (points.as_chunks().0.iter().map(arrow).collect(), format!(r#"fill="none" stroke="{colour}""#))
        }
        Stroke::Markers => {
            let shape = match series.ink {
                Ink::Green => "m-3 -3h6v6h-6z",
                Ink::Blue => "m0 -4l4 7h-8z",
                Ink::Accent => "m0 -4l4 4l-4 4l-4 -4z",
                _ => "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0 -6.4 0",
            };
            (each(shape), format!(r#"fill="{colour}""#))
        }
    };
    let _ = write!(svg, r#"<path d="{path}" {style}/>"#);
}

/// A path from tail to tip, with two barbs.
fn arrow(&[[x, y], [tip_x, tip_y]]: &[[f64; 2]; 2]) -> String {
    let [back_x, back_y] = [(x - tip_x) / 4.0, (y - tip_y) / 4.0];
    let barb =
        |side: f64| format!("M{tip_x:.1} {tip_y:.1}l{:.1} {:.1}", back_x + side * back_y, back_y - side * back_x);
    format!("M{x:.1} {y:.1}L{tip_x:.1} {tip_y:.1}{}{}", barb(0.6), barb(-0.6))
}

#[derive(Clone, Copy)]
struct Axis {
    low: f64,
    high: f64,
}

fn axes(chart: &Chart) -> [Axis; 2] {
    let points: Vec<[f64; 2]> = chart.series.iter().flat_map(outline).collect();
    let axes = [0, 1].map(|axis| {
        let values = || points.iter().map(|point| point[axis]);
        let (low, high) = (values().reduce(f64::min).unwrap_or(0.0), values().reduce(f64::max).unwrap_or(1.0));
        let margin = if high > low { 0.04 * (high - low) } else { low.abs().max(1.0) * 0.1 };
        Axis { low: low - margin, high: high + margin }
    });
    if !chart.equal_axes {
        return axes;
    }
    let length = |axis: usize| (FRAME[axis][1] - FRAME[axis][0]).abs();
    let per_point = [0, 1].map(|axis| (axes[axis].high - axes[axis].low) / length(axis));
    [0, 1].map(|axis| {
        let middle = axes[axis].low.midpoint(axes[axis].high);
        let half = per_point[0].max(per_point[1]) * length(axis) / 2.0;
        Axis { low: middle - half, high: middle + half }
    })
}

impl Axis {
    fn place(self, value: f64, [start, end]: [f64; 2]) -> f64 {
        start + (end - start) * (value - self.low) / (self.high - self.low)
    }

    fn ticks(self) -> impl Iterator<Item = (f64, String)> {
        let (step, values) = ticks(self.low, self.high);
        values.map(move |value| (value, tick_text(value, step)))
    }
}
