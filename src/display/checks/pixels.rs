//! Does a pixel's light depend on its neighbours?
//!
//! A half-lit pattern draws half the power of its uniform field. A display that sags or limits its brightness dims
//! that field more than the pattern, so half of the field's light is not the ideal. The pattern of rows is the one
//! field that has exactly the other patterns' load and pixels, and it has no step along a line. So rows are the
//! ideal, as far as the uniform fields bear them out.

use super::check::worst;
use super::spatial::measured;
use super::{Assumption, Check, Distortion, Trace, Verdict};
use crate::display::ramps::Ramps;
use crate::display::signal::{Point, by_patch, mean_signal};
use crate::display::{Fill, Levels, Purpose};

/// A uniform field has a pattern's load if it has at least this share of it.
const NEARLY: f64 = 0.9;

/// One pattern's luminance over the ideal, less 1.
struct Departure {
    fill: Fill,
    share: f64,
}

impl Departure {
    /// It is plotted against the percentage of pixels that differ from their left neighbour.
    fn trace(&self) -> Trace {
        let width = Fill::Dots.period();
        let steps = (0..width).filter(|&x| self.fill.is_lit(x, 0) != self.fill.is_lit(x + 1, 0)).count();
        Trace::new(self.fill.name(), None, [(100.0 * steps as f64 / f64::from(width), self.share)])
    }
}

pub(super) fn check(ramps: &Ramps) -> Option<Check> {
    let mut patterns = measured(ramps, Purpose::Pattern);
    patterns.retain(|point| point.patch.fill != Fill::Uniform);
    let is_mixture = |point: &&Point| point.purpose.is_plain() && point.purpose != Purpose::Ramp;
    let fields: Vec<Point> =
        by_patch(ramps.points.iter().filter(is_mixture)).into_iter().map(|mean| mean.point).collect();

    let mut departures: Vec<Departure> = Vec::new();
    while let Some(levels) = patterns.first().map(Point::levels) {
        let alike: Vec<Point> = patterns.extract_if(.., |point| point.levels() == levels).collect();
        // A slow amplifier loses light, so without rows the brightest pattern is the least affected.
        let brightest = alike.iter().max_by(|a, b| a.signal.y.total_cmp(&b.signal.y))?;
        let rows = alike.iter().find(|point| point.patch.fill == Fill::Rows).unwrap_or(brightest);
        let ideal = ideal(rows.signal.y, levels, &fields, ramps);
        for point in &alike {
            departures.push(Departure { fill: point.patch.fill, share: point.signal.y / ideal - 1.0 });
        }
    }
    let &Departure { fill, share: figure } = worst(&departures, |departure| departure.share)?;
    let plot = departures.iter().map(Departure::trace);
    let words = |figure: &str| {
        format!("half-lit patterns differ from a field of equal load by up to {figure}, most for {}", fill.name())
    };
    let check = Check::new(Assumption::PixelIndependence, figure, ramps.ratio_sd(), words);
    Some(Check { distortion: Distortion::FineDetail(figure), plot: plot.collect(), ..check })
}

/// The luminance nearest to that of `rows` which independent pixels could give, half at `levels` and half black.
///
/// It works in gains: a light, less black, over what the sum of its guns predicts.
fn ideal(rows: f64, levels: Levels, fields: &[Point], ramps: &Ramps) -> f64 {
    let black = ramps.basis.ambient.y;
    let sum_of_guns = |levels: Levels| ramps.predict(levels).y - black;
    let gain = |field: &Point| (field.signal.y - black) / sum_of_guns(field.levels());
    let full_field = mean_signal(fields.iter().filter(|field| field.levels() == levels));
    let full_gain = full_field.map(|signal| (signal.y - black) / sum_of_guns(levels));
    let half = sum_of_guns(levels) / 2.0;
    let seen = (rows - black) / half;

    // The field of equal load tells what the display loses at that load. If it is each pixel's own load that
    // counts, the pattern's lit pixels have twice as much, and lose twice as much.
    let at_equal_load = field_of_equal_load(levels, fields, ramps).map(|field| gain(field).powi(2));
    // With no uniform field at all, the patterns can be compared only with each other.
    let Some(at_equal_load) = at_equal_load else { return rows };
    // Where mixtures are dimmed, so may the single guns be, and then their sum sets no upper bound.
    let limits = Assumption::PhosphorIndependence.about().limits;
    let sags = full_gain.is_some_and(|gain| gain < 1.0 && Verdict::of(gain - 1.0, limits) != Verdict::Pass);
    let highest = if sags { f64::INFINITY } else { at_equal_load.max(1.0) };
    let by_load = seen.max(at_equal_load.min(1.0)).min(highest);

    // A white subpixel, say, acts within each pixel, and leaves the pattern exactly half of its uniform field.
    let by_pixel = full_gain.filter(|gain| (gain - seen).abs() < (by_load - seen).abs());
    black + half * by_pixel.unwrap_or(by_load)
}

/// The uniform field that most nearly loads the display as much as a half-lit pattern of `levels`.
fn field_of_equal_load<'a>(levels: Levels, fields: &'a [Point], ramps: &Ramps) -> Option<&'a Point> {
    let current = |levels: Levels| ramps.intensities(levels).iter().sum::<f64>();
    let luminance = |levels: Levels| ramps.predict(levels).y - ramps.basis.ambient.y;
    let half_current = current(levels) / 2.0;
    let half_luminance = luminance(levels) / 2.0;
    // Some displays go by the guns' total drive, and others by luminance.
    let loads = |field: &Point| [current(field.levels()) / half_current, luminance(field.levels()) / half_luminance];
    let mismatch = |field: &Point| loads(field).into_iter().fold(0.0, |most, load| f64::max(most, (load - 1.0).abs()));
    let heavy_enough = fields.iter().filter(|field| loads(field).iter().all(|&load| load >= NEARLY));
    heavy_enough.min_by(|a, b| mismatch(a).total_cmp(&mismatch(b)))
}
