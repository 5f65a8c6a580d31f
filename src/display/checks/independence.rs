//! Does a mixture give the sum of its guns?

use std::collections::HashMap;

use nalgebra::Matrix3;

use super::check::worst;
use super::{Assumption, Check, Distortion, Trace};
use crate::display::mixing::Mixing;
use crate::display::ramps::Ramps;
use crate::display::signal::{PatchMean, Point, Signal, by_patch, key};
use crate::display::{Gun, Levels, Purpose};

/// What the curves were fitted to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Curves {
    OfSingleGuns,
    /// They hold the very interaction that is looked for, so they cannot stand in for a gun alone.
    OfGreys,
}

/// A dimmer mixture's departure is taken as a share of this much of white. Near black, a meter's dark error and a
/// panel's leak are a large share of a light that adds nothing to a stimulus.
const LEAST_SHARE_OF_WHITE: f64 = 0.03;
/// A curve may miss a level that was not read by this share of its range, beyond its own uncertainty: displays
/// that round to 8 bits inside are this uneven.
const UNEVENNESS: f64 = 0.002;
/// The curve's own uncertainty is allowed for up to this many SDs.
const CURVE_SDS: f64 = 2.0;
/// A miss in colour is clear from this many times the limit at which the check warns.
const CLEAR_IN_COLOUR: f64 = 2.0;

/// The mean reading of each patch of one gun, by its levels.
type Singles = HashMap<[u64; 3], Signal>;

fn singles(ramps: &Ramps) -> Singles {
    let of_ramps = by_patch(Gun::ALL.into_iter().flat_map(|gun| ramps.ramp(gun)));
    // A gun that was read among the mixtures was read as they were, which its ramp may not have been.
    let is_held_out = |point: &&Point| point.purpose == Purpose::HeldOut && point.levels().lone_gun().is_some();
    let held_out = by_patch(ramps.points.iter().filter(is_held_out));
    of_ramps.into_iter().chain(held_out).map(|mean| (key(mean.point.levels()), mean.point.signal)).collect()
}

/// What a mixture should read.
struct Sum {
    signal: Signal,
    /// How far off the curves that stood in for readings may be.
    allowance: Signal,
}

/// The guns' own readings added up. A curve stands in only for a level that was not read, so that its smoothing is
/// not on trial.
fn sum_of_guns(levels: Levels, singles: &Singles, ramps: &Ramps, curves: Curves) -> Option<Sum> {
    let ambient = ramps.basis.ambient;
    let mut sum = Sum { signal: ambient, allowance: Signal::zeros() };
    for gun in Gun::ALL.into_iter().filter(|gun| levels.0[gun.index()] > 0.0) {
        let alone = Levels::only(gun, levels.0[gun.index()]);
        match singles.get(&key(alone)) {
            Some(signal) => sum.signal += signal - ambient,
            None if curves == Curves::OfGreys => return None,
            None => {
                sum.signal += ramps.predict(alone) - ambient;
                let error = CURVE_SDS * ramps.curve_sd(gun, levels) + UNEVENNESS;
                sum.allowance += ramps.basis.guns[gun.index()] * error;
            }
        }
    }
    Some(sum)
}

/// How far a mixture is proven to be from the sum of its guns, as a share of that sum.
///
/// Along a direction in XYZ, it is (|measured − sum| − allowance) / sum, with the sign of the difference, or else 0.
fn departure(measured: Signal, sum: &Sum, white: Signal) -> f64 {
    let along = |direction: Signal| {
        let excess = (measured - sum.signal).dot(&direction);
        let proven = (excess.abs() - sum.allowance.dot(&direction)).max(0.0);
        let base = sum.signal.dot(&direction).max(LEAST_SHARE_OF_WHITE * white.dot(&direction));
        proven.copysign(excess) / base
    };
    // Luminance is the usual measure, but hardly sees the blue gun. A clear miss in colour counts instead.
    let in_luminance = along(Signal::y());
    let in_colour = along(sum.signal);
    let clear = CLEAR_IN_COLOUR * Assumption::PhosphorIndependence.warns_from();
    if in_colour.abs() > clear.max(in_luminance.abs()) { in_colour } else { in_luminance }
}

/// One mixture, judged.
struct Departure {
    levels: Levels,
    share: f64,
    readings: usize,
    rests_on_curves: bool,
}

pub(super) fn check(ramps: &Ramps, curves: Curves) -> Option<Check> {
    let singles = singles(ramps);
    let white = ramps.predict(Levels::WHITE);
    let mut departures = Vec::new();
    for PatchMean { point, count } in ramps.mixtures() {
        let Some(sum) = sum_of_guns(point.levels(), &singles, ramps, curves) else { continue };
        departures.push(Departure {
            levels: point.levels(),
            share: departure(point.signal, &sum, white),
            readings: count,
            rests_on_curves: sum.allowance != Signal::zeros(),
        });
    }
    let &Departure { levels, share: figure, readings, rests_on_curves } = worst(&departures, |each| each.share)?;
    let beyond = if rests_on_curves { " beyond the curves' own error" } else { "" };
    let words =
        |figure: &str| format!("mixtures differ from the sum of their guns by up to {figure}{beyond}, at {levels}");
    let check = Check::new(Assumption::PhosphorIndependence, figure, ramps.miss_sd(levels, readings), words);
    Some(Check { distortion: Distortion::Interaction(ramps.interaction()), plot: plot(&departures), ..check })
}

/// The same where the guns were hardly read alone. The joint fit then tells their sum, and each mixture's departure.
pub(super) fn of_fit(ramps: &Ramps, mixing: &Mixing) -> Option<Check> {
    let (alone, together) = (mixing.only(false), mixing.only(true));
    let white = ramps.predict(Levels::WHITE);
    let sum_at =
        |levels| Sum { signal: ramps.basis.mix(alone.of_guns(ramps.intensities(levels))), allowance: Signal::zeros() };
    let judged = |PatchMean { point, count }| {
        let fitted = ramps.basis.mix(mixing.of_guns(ramps.intensities(point.levels())));
        let share = departure(fitted, &sum_at(point.levels()), white);
        Departure { levels: point.levels(), share, readings: count, rests_on_curves: false }
    };
    let departures =
        Vec::from_iter(by_patch(ramps.points.iter().filter(|point| point.is_mixture())).into_iter().map(judged));
    let &Departure { levels, share: figure, .. } = worst(&departures, |each| each.share)?;

    let draws = together.errors_at(ramps.intensities(levels), &Matrix3::identity());
    let squares = draws.iter().map(|&draw| (ramps.basis.mix(draw) - ramps.basis.ambient).y.powi(2));
    let sd = (squares.sum::<f64>() / draws.len() as f64).sqrt()
        / sum_at(levels).signal.y.max(LEAST_SHARE_OF_WHITE * white.y);
    let words = |figure: &str| format!("mixtures differ from the sum of their guns by up to {figure}, at {levels}");
    let check = Check::new(Assumption::PhosphorIndependence, figure, sd, words);
    let mean_level = |each: &Departure| each.levels.0.iter().sum::<f64>() / 3.0;
    let plot = vec![Trace::new(
        "mixtures, by their mean level",
        None,
        departures.iter().map(|each| (mean_level(each), each.share)),
    )];
    Some(Check { distortion: Distortion::Interaction(ramps.interaction()), plot, ..check })
}

/// A mixture with two guns alike is plotted as a point of the third gun's ramp.
fn plot(departures: &[Departure]) -> Vec<Trace> {
    let mut plot = Vec::new();
    for gun in Gun::ALL {
        let level = |each: &Departure, step: usize| each.levels.0[(gun.index() + step) % 3];
        let mut ramp: Vec<&Departure> = departures.iter().filter(|each| level(each, 1) == level(each, 2)).collect();
        ramp.sort_by(|a, b| level(a, 0).total_cmp(&level(b, 0)));
        let mut others_full = Vec::new();
        let mut others_half = Vec::new();
        for each in ramp {
            let points = if level(each, 1) == Levels::MAX { &mut others_full } else { &mut others_half };
            points.push((level(each, 0), each.share));
        }
        plot.push(Trace::new(format!("{gun}, others full"), Some(gun), others_full).line());
        plot.push(Trace::new(format!("{gun}, others half"), Some(gun), others_half));
    }
    plot.retain(|trace| trace.points.len() > 1);
    if plot.is_empty() {
        let points = departures.iter().map(|each| (each.levels.0[Gun::Green.index()], each.share));
        plot.push(Trace::new("mixtures", None, points));
    }
    plot
}
