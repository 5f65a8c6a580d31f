//! Does a patch's light depend on its surround, or on its place?

use std::array::from_fn;

use super::check::worst;
use super::{Assumption, Check, Distortion, Trace};
use crate::display::ramps::Ramps;
use crate::display::signal::{Point, by_patch, mean_signal};
use crate::display::{Levels, Purpose};

/// One point for each patch that was read for a purpose.
pub(super) fn measured(ramps: &Ramps, purpose: Purpose) -> Vec<Point> {
    by_patch(ramps.points.iter().filter(|point| point.purpose == purpose)).into_iter().map(|mean| mean.point).collect()
}

/// Stray light doubles a black patch, yet is nothing beside an experiment's background. So a dimmer patch's change
/// is taken as a share of this much of white.
const LEAST_SHARE_OF_WHITE: f64 = 0.4;

/// One patch's luminance on the two surrounds between which it differs most.
struct Span {
    levels: Levels,
    on_darker: f64,
    on_brighter: f64,
}

/// The figure is (luminance on the brighter surround − that on the darker) / that on the darker, for the worst patch.
pub fn surround(ramps: &Ramps) -> Option<Check> {
    let mut points = measured(ramps, Purpose::Surround);
    let white = ramps.predict(Levels::WHITE).y;
    let least = LEAST_SHARE_OF_WHITE * white;
    let load = |point: &Point| ramps.predict(point.patch.surround).y / white;
    let mut plot = Vec::new();
    let mut spans = Vec::new();
    while let Some(levels) = points.first().map(Point::levels) {
        let alike: Vec<Point> = points.extract_if(.., |point| point.levels() == levels).collect();
        if alike.len() < 2 {
            continue;
        }
        let by_light = |a: &&Point, b: &&Point| a.signal.y.total_cmp(&b.signal.y);
        let mut ends = [alike.iter().min_by(by_light)?, alike.iter().max_by(by_light)?];
        ends.sort_by(|a, b| load(a).total_cmp(&load(b)));
        let [on_darker, on_brighter] = ends.map(|point| point.signal.y);
        spans.push(Span { levels, on_darker, on_brighter });
        let middle = on_darker.midpoint(on_brighter);
        let trace = alike.iter().map(|point| (load(point) * 100.0, (point.signal.y - middle) / middle.max(least)));
        plot.push(Trace::new(levels.to_string(), levels.lone_gun(), trace));
    }
    let change = |span: &Span| (span.on_brighter - span.on_darker) / span.on_darker.max(least);
    let span = worst(&spans, |span| change(span))?;
    let Span { levels, on_darker, on_brighter } = *span;
    let words = |figure: &str| {
        let base = if on_darker < least { format!(" of a background of {least:.1}") } else { String::new() };
        format!(
            "a brighter surround changes the luminance of the patch {levels} from {on_darker:.1} to {on_brighter:.1}, \
             by {figure}{base}"
        )
    };
    let check = Check::new(Assumption::SpatialIndependence, change(span), ramps.ratio_sd(), words);
    Some(Check { distortion: Distortion::Load(change(span)), plot, ..check })
}

/// The figure is the luminance at the worst place over that at the calibrated one, less 1.
pub(super) fn uniformity(ramps: &Ramps) -> Option<Check> {
    let place = ramps.points.iter().find(|point| point.purpose == Purpose::Ramp)?.patch.region;
    let (home, away): (Vec<Point>, Vec<Point>) =
        measured(ramps, Purpose::Uniformity).into_iter().partition(|point| point.patch.region == place);
    let home_signal = mean_signal(&home)?;
    let change = |point: &Point| point.signal.y / home_signal.y - 1.0;
    let furthest = worst(&away, |point| change(point))?;
    let gains = match ramps.basis.unmix(furthest.signal).zip(ramps.basis.unmix(home_signal)) {
        Some((there, here)) => from_fn(|gun| there[gun] / here[gun] - 1.0),
        None => [change(furthest); 3],
    };
    let mut rows: Vec<f64> = away.iter().map(|point| point.patch.region.centre[1]).collect();
    rows.sort_by(f64::total_cmp);
    rows.dedup();
    let plot = rows.into_iter().map(|down| {
        let row = home.iter().chain(&away).filter(|point| point.patch.region.centre[1] == down);
        let points = row.map(|point| (point.patch.region.centre[0] * 100.0, change(point)));
        Trace::new(format!("{:.0}% down", down * 100.0), None, points)
    });
    let [across, down] = furthest.patch.region.centre.map(|place| place * 100.0);
    let words =
        |figure: &str| format!("luminance differs by up to {figure}, at {across:.0}% across and {down:.0}% down");
    let check = Check::new(Assumption::Uniformity, change(furthest), ramps.ratio_sd(), words);
    Some(Check { distortion: Distortion::Gain(gains), plot: plot.collect(), ..check })
}
