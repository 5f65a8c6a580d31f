//! Does the model predict patches that it has not seen?

use super::check::worst;
use super::cost::HALF_LIGHT;
use super::{Assumption, Check, Trace};
use crate::display::joint::{Joint, Row};
use crate::display::mixing::Mixing;
use crate::display::ramps::Ramps;
use crate::display::signal::{Point, by_patch};
use crate::display::{ConeMatrix, Purpose};

pub(super) fn check(ramps: &Ramps, matrix: &ConeMatrix) -> Option<Check> {
    judge(ramps.points.iter().filter(|point| point.purpose == Purpose::HeldOut), ramps, matrix)
}

/// The same after a joint fit, which has seen them. Each is set beside the guns as fitted to all the other readings.
pub(super) fn of_fit(joint: &Joint, ramps: &Ramps, mixing: &Mixing, matrix: &ConeMatrix) -> Option<Check> {
    let unseen = |Row { point, left_out, .. }| Point {
        signal: ramps.basis.mix(mixing.of_guns(ramps.intensities(point.levels()))) + left_out,
        ..point
    };
    let points = Vec::from_iter(joint.rows().filter(|row| row.point.purpose == Purpose::HeldOut).map(unseen));
    judge(points.iter(), ramps, matrix)
}

fn judge<'a>(unseen: impl Iterator<Item = &'a Point>, ramps: &Ramps, matrix: &ConeMatrix) -> Option<Check> {
    let patches = by_patch(unseen);
    let furthest = worst(&patches, |patch| ramps.miss(&patch.point))?;
    let figure = ramps.miss(&furthest.point);
    let sd = ramps.miss_sd(furthest.point.levels(), furthest.count);
    let cost = patches.iter().map(|patch| cone_error(&patch.point, ramps, matrix)).fold(0.0, f64::max);
    let errors = patches.iter().map(|patch| (ramps.predict(patch.point.levels()).y, ramps.miss(&patch.point)));
    let words =
        |figure: &str| format!("{} unseen patches differ from the sum of the curves by up to {figure}", patches.len());
    let check = Check::new(Assumption::ModelError, figure, sd, words);
    Some(Check { cost, plot: vec![Trace::new("unseen patches", None, errors)], ..check })
}

/// A patch's error on the worst cone, as contrast on the half-light background.
fn cone_error(point: &Point, ramps: &Ramps, matrix: &ConeMatrix) -> f64 {
    let modelled = ramps.intensities(point.levels());
    let seen = match ramps.basis.unmix(point.signal) {
        Some(intensities) => intensities,
        // A photometer's miss is laid on all three guns alike.
        None => modelled.map(|intensity| intensity * (1.0 + ramps.miss(point))),
    };
    let contrast = |intensities| matrix.excitation(intensities).contrast_on(matrix.excitation(HALF_LIGHT));
    contrast(seen).worst_difference(contrast(modelled))
}
