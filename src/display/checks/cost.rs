//! What a check's departure costs in cone contrast.

use super::{Assumption, Check, Verdict};
use crate::colour::Contrast;
use crate::display::mixing::Mixing;
use crate::display::{ConeMatrix, Model};

/// The guns' intensities on the background that costs are stated for.
pub(super) const HALF_LIGHT: [f64; 3] = [0.5; 3];
/// A check's cost is its worst error on these stimuli, on the half-light background.
pub const PROBES: [Contrast; 3] = [Contrast([0.1, 0.0, 0.0]), Contrast([0.0, 0.1, 0.0]), Contrast([0.0, 0.0, 0.5])];

/// The checks that were measured, each with its cost, and without empty traces.
pub(super) fn with_costs(checks: impl IntoIterator<Item = Option<Check>>, matrix: &ConeMatrix) -> Vec<Check> {
    let mut checks: Vec<Check> = checks.into_iter().flatten().collect();
    for check in &mut checks {
        for probe in PROBES {
            let errors = check.distortion.error(matrix, HALF_LIGHT, probe_intensities(matrix, probe));
            for error in errors.0 {
                check.cost = check.cost.max(error.abs());
            }
        }
        check.plot.retain(|trace| !trace.points.is_empty());
    }
    checks
}

/// Where the model corrects a check's fault, says what is left. The mixing also tells the cost better than the check's
/// own first-order estimate, which may even have the wrong sign.
pub(super) fn correct(check: &mut Check, model: &Model, matrix: &ConeMatrix) {
    let left = || largest_sd(model, matrix);
    match (check.assumption, &model.mixing) {
        (Assumption::PhosphorIndependence, Some(mixing)) => {
            (check.cost, check.left) = (cost_of(&mixing.only(true), matrix), Some(left()))
        }
        (Assumption::PhosphorConstancy, Some(mixing)) if !mixing.only(false).terms.is_empty() => {
            (check.cost, check.left) = (cost_of(&mixing.only(false), matrix), Some(left()));
        }
        (Assumption::ModelError, Some(mixing)) => (check.cost, check.left) = (cost_of(mixing, matrix), Some(left())),
        (Assumption::CodeSteps, _) if check.verdict >= Verdict::Warn => check.left = Some(left()),
        (Assumption::SpatialIndependence, _) => check.left = model.frame_load.as_ref().map(|load| load.misfit),
        _ => {}
    }
}

/// The worst error of the probes, if they are made without a mixing.
fn cost_of(mixing: &Mixing, matrix: &ConeMatrix) -> f64 {
    let error = |probe: Contrast| {
        let lights = [probe_intensities(matrix, probe), HALF_LIGHT];
        let contrast = |[stimulus, background]: [[f64; 3]; 2]| {
            matrix.excitation(stimulus).contrast_on(matrix.excitation(background))
        };
        contrast(lights.map(|intensities| mixing.of_guns(intensities))).worst_difference(contrast(lights))
    };
    PROBES.into_iter().map(error).fold(0.0, f64::max)
}

/// The largest SD of any cone's contrast in the probes.
pub(super) fn largest_sd(model: &Model, matrix: &ConeMatrix) -> f64 {
    let sds =
        PROBES.into_iter().filter_map(|probe| model.contrast_sd(matrix, HALF_LIGHT, probe_intensities(matrix, probe)));
    sds.flat_map(|sds| sds.0).fold(0.0, f64::max)
}

/// The guns' intensities for a probe, clipped to the gamut.
fn probe_intensities(matrix: &ConeMatrix, probe: Contrast) -> [f64; 3] {
    let change = matrix.change(probe, matrix.excitation(HALF_LIGHT));
    std::array::from_fn(|gun| (HALF_LIGHT[gun] + change[gun]).clamp(0.0, 1.0))
}
