//! Tests of the assumptions behind the model. `docs/checks.md` describes each.

mod assumption;
mod check;
mod codes;
mod constancy;
mod cost;
mod independence;
mod pixels;
mod prediction;
mod spatial;
mod stability;
mod verdict;
pub(crate) mod warm_up;

pub use assumption::{About, Assumption};
pub use check::{Check, Trace};
pub use cost::PROBES;
use cost::with_costs;
use independence::Curves;
pub(super) use spatial::surround;
pub use verdict::Verdict;

pub use super::distortion::Distortion;
use super::joint::Joint;
use super::ramps::Ramps;
use super::{ConeMatrix, Depth, Levels, Model, Purpose, Reading};

/// Every check that the readings allow. `ramps` must be fitted to single guns alone.
pub(super) fn run(readings: &[Reading], ramps: &Ramps, model: &Model, matrix: &ConeMatrix) -> Vec<Check> {
    let of_guns = [
        independence::check(ramps, Curves::OfSingleGuns),
        constancy::check(ramps, 0.0),
        prediction::check(ramps, matrix),
    ];
    with_the_rest(of_guns, readings, ramps, model, matrix)
}

/// The same after a joint fit. The verdicts are on the display itself, and say what the `model` leaves of its faults.
pub(super) fn run_on_joint(readings: &[Reading], joint: &Joint, model: &Model, matrix: &ConeMatrix) -> Vec<Check> {
    let (described, mixing) = joint.description();
    // Whole ramps test the mixtures with no model in between.
    let single_guns = described.has_whole_ramps().then(|| Ramps::fit(readings).ok()).flatten();
    let mut checks = match &single_guns {
        Some(ramps) => run(readings, ramps, model, matrix),
        None => {
            let of_guns = [
                independence::of_fit(&described, &mixing),
                constancy::check(&described, joint.colour_noise()),
                prediction::of_fit(joint, &described, &mixing, matrix),
            ];
            with_the_rest(of_guns, readings, &described, model, matrix)
        }
    };
    let reference = readings.iter().find(|reading| reading.purpose == Purpose::Reference);
    let focus =
        reference.map_or(Levels::from_codes(model.half_light(Depth::EIGHT), Depth::EIGHT), |it| it.patch.levels);
    checks.extend(with_costs([Some(codes::check(joint, &described, focus))], matrix));
    if !joint.is_local() {
        checks.iter_mut().for_each(|check| cost::correct(check, model, matrix));
    }
    checks
}

/// Adds the checks that do not rest on the guns' curves.
fn with_the_rest(
    of_guns: [Option<Check>; 3],
    readings: &[Reading],
    ramps: &Ramps,
    model: &Model,
    matrix: &ConeMatrix,
) -> Vec<Check> {
    let [independence, constancy, prediction] = of_guns;
    let checks = [
        independence,
        constancy,
        spatial::surround(ramps),
        pixels::check(ramps),
        spatial::uniformity(ramps),
        warm_up::check(readings),
        stability::drift(ramps),
        stability::repeatability(ramps, model, matrix),
        prediction,
    ];
    with_costs(checks, matrix)
}

/// The checks that readings of single guns allow, where the curves in `ramps` were fitted to greys.
pub(super) fn run_on_greys(ramps: &Ramps, matrix: &ConeMatrix) -> Vec<Check> {
    with_costs([independence::check(ramps, Curves::OfGreys), constancy::check(ramps, 0.0)], matrix)
}
