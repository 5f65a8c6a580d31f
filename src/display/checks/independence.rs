//! Does a mixture give the sum of its guns?

use std::array::from_fn;

use super::distortion::load_of_others;
use super::{Assumption, Check, Distortion, Trace, worst};
use crate::display::calibration::Ramps;
use crate::display::signal::{Point, Signal, by_patch, mean_signal};
use crate::display::{Gun, Levels, Purpose};

fn mixtures(ramps: &Ramps) -> Vec<(Point, usize)> {
    by_patch(ramps.points.iter().filter(|point| matches!(point.purpose, Purpose::Mixture | Purpose::Reference)))
}

/// The share by which a gun's light changes when the other two go from off to full, by least squares.
pub(in crate::display) fn interaction(ramps: &Ramps) -> f64 {
    let (mut pull, mut weight) = (0.0, f64::MIN_POSITIVE);
    for (point, count) in mixtures(ramps) {
        let (p, predicted) = (ramps.intensities(point.levels()), ramps.predict(point.levels()));
        let effect = ramps.basis.mix(from_fn(|gun| p[gun] * load_of_others(p, gun))) - ramps.basis.ambient;
        let trust = count as f64 / predicted.norm_squared();
        pull += trust * effect.dot(&(point.signal - predicted));
        weight += trust * effect.norm_squared();
    }
    pull / weight
}

/// The guns' own readings added up. A curve stands in only for a level that was not read, so that its smoothing is not on trial.
fn sum_of_guns(levels: Levels, ramps: &Ramps) -> Signal {
    let alone = |gun: Gun| {
        let only = Levels::only(gun, levels.0[gun.index()]);
        mean_signal(ramps.ramp(gun).filter(|point| point.levels() == only)).unwrap_or_else(|| ramps.predict(only))
    };
    Gun::ALL.into_iter().map(alone).sum::<Signal>() - 2.0 * ramps.basis.ambient
}

pub(super) fn check(ramps: &Ramps) -> Option<Check> {
    // Luminance is the usual measure, but hardly sees the blue gun. A clear miss in colour counts instead.
    let departure = |point: &Point| {
        let sum = sum_of_guns(point.levels(), ramps);
        let (in_luminance, in_colour) =
            (point.signal.y / sum.y - 1.0, point.signal.dot(&sum) / sum.norm_squared() - 1.0);
        let is_clear =
            in_colour.abs() > (2.0 * Assumption::PhosphorIndependence.about().limits[0]).max(in_luminance.abs());
        if is_clear { in_colour } else { in_luminance }
    };
    let departures: Vec<(Levels, f64, usize)> =
        mixtures(ramps).iter().map(|(point, count)| (point.levels(), departure(point), *count)).collect();
    let &(levels, figure, count) = worst(&departures, |departure| departure.1)?;

    // A mixture with two guns alike is a point of the third gun's ramp.
    let ramp = |gun: Gun, is_full: bool| {
        let [first, second] = [1, 2].map(|step| (gun.index() + step) % 3);
        let on_ramp =
            move |Levels(levels): Levels| levels[first] == levels[second] && (levels[first] == Levels::MAX) == is_full;
        let mut points: Vec<(f64, f64)> =
            departures.iter().filter(|each| on_ramp(each.0)).map(|each| (each.0.0[gun.index()], each.1)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    };
    let mut plot = Vec::new();
    for gun in Gun::ALL {
        plot.push(Trace::new(format!("{gun}, others full"), Some(gun), ramp(gun, true)).line());
        plot.push(Trace::new(format!("{gun}, others half"), Some(gun), ramp(gun, false)));
    }
    plot.retain(|trace| trace.points.len() > 1);
    if plot.is_empty() {
        plot.push(Trace::new("mixtures", None, departures.iter().map(|each| (each.0.0[1], each.1))));
    }
    let words = |figure: &str| format!("mixtures differ from the sum of their guns by up to {figure}, at {levels}");
    let check = Check::new(Assumption::PhosphorIndependence, figure, ramps.miss_sd(levels, count), words);
    Some(Check { distortion: Distortion::Interaction(interaction(ramps)), plot, ..check })
}
