//! Does a patch's light depend on its surround, on its own pixels, or on its place?

use std::array::from_fn;
use std::f64::consts::SQRT_2;

use super::{Assumption, Check, Distortion, Trace, worst};
use crate::display::calibration::Ramps;
use crate::display::signal::{Point, by_patch, mean_signal};
use crate::display::{Fill, Levels, Purpose};

fn measured(ramps: &Ramps, purpose: Purpose) -> Vec<Point> {
    by_patch(ramps.points.iter().filter(|point| point.purpose == purpose)).into_iter().map(|(point, _)| point).collect()
}

pub(super) fn surround(ramps: &Ramps) -> Option<Check> {
    let points = measured(ramps, Purpose::Surround);
    let white = ramps.predict(Levels::WHITE).y;
    let load = |point: &Point| ramps.predict(point.patch.surround).y / white;
    let mut plot = Vec::new();
    let mut spans = Vec::new();
    for (place, first) in points.iter().enumerate() {
        let alike = || points.iter().filter(|point| point.levels() == first.levels());
        if points[..place].iter().any(|point| point.levels() == first.levels()) || alike().count() < 2 {
            continue;
        }
        let by_light = |a: &&Point, b: &&Point| a.signal.y.total_cmp(&b.signal.y);
        let (dimmest, brightest) = (alike().min_by(by_light)?, alike().max_by(by_light)?);
        let middle = dimmest.signal.y.midpoint(brightest.signal.y);
        // Stray light doubles a black patch, yet is nothing beside an experiment's background.
        let scale = middle.max(0.4 * white);
        let size = (brightest.signal.y - dimmest.signal.y) / scale;
        spans.push((size.copysign(load(brightest) - load(dimmest)), dimmest, brightest));
        let trace = alike().map(|point| (load(point) * 100.0, (point.signal.y - middle) / scale));
        plot.push(Trace::new(first.levels().to_string(), first.levels().lone_gun(), trace));
    }
    let (figure, dimmest, brightest) = worst(spans, |span| span.0)?;
    let words = |figure: &str| {
        let (levels, low, high) = (dimmest.levels(), dimmest.signal.y, brightest.signal.y);
        format!("a brighter surround changes the patch {levels} by {figure}, between {low:.1} and {high:.1} cd/m²")
    };
    let check = Check::new(Assumption::SpatialIndependence, figure, SQRT_2 * ramps.noise(), words);
    Some(Check { distortion: Distortion::Load(figure), plot, ..check })
}

pub(super) fn pixels(ramps: &Ramps) -> Option<Check> {
    let departures: Vec<(Fill, f64)> = measured(ramps, Purpose::Pattern)
        .iter()
        .map(|point| (point.patch.fill, point.signal.y / ramps.expect(point).y - 1.0))
        .collect();
    let &(fill, figure) = worst(&departures, |departure| departure.1)?;
    let plot = departures.iter().map(|&(fill, departure)| {
        let steps = (0..Fill::Dots.period()).filter(|&x| fill.is_lit(x, 0) != fill.is_lit(x + 1, 0)).count();
        Trace::new(fill.name(), None, [(100.0 * steps as f64 / f64::from(Fill::Dots.period()), departure)])
    });
    let words = |figure: &str| {
        format!("half-lit patterns differ from a uniform field by up to {figure}, most for {}", fill.name())
    };
    let check = Check::new(Assumption::PixelIndependence, figure, 1.2 * ramps.noise(), words);
    Some(Check { distortion: Distortion::FineDetail(figure), plot: plot.collect(), ..check })
}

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
        Trace::new(
            format!("{:.0}% down", down * 100.0),
            None,
            row.map(|point| (point.patch.region.centre[0] * 100.0, change(point))),
        )
    });
    let [across, down] = furthest.patch.region.centre.map(|place| place * 100.0);
    let words =
        |figure: &str| format!("luminance differs by up to {figure}, at {across:.0}% across and {down:.0}% down");
    let check = Check::new(Assumption::Uniformity, change(furthest), SQRT_2 * ramps.noise(), words);
    Some(Check { distortion: Distortion::Gain(gains), plot: plot.collect(), ..check })
}
