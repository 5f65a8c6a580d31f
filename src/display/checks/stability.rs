//! What the repeated reference says about the display's drift and the meter's noise.

use super::check::worst;
use super::cost::largest_sd;
use super::{Assumption, Check, Distortion, Trace, Verdict};
use crate::display::drift::Drift;
use crate::display::ramps::Ramps;
use crate::display::{ConeMatrix, Gun, Model};

/// With fewer references, noise cannot be told from drift.
const FEWEST_REFERENCES: usize = 5;

/// The figure is the largest change of any gun from any reference to the end of the run.
pub(super) fn drift(ramps: &Ramps) -> Option<Check> {
    let drift = ramps.drift.as_ref()?;
    let gains = || drift.gains.0.iter().map(|(_, gains)| gains);
    let changes_to_end = gains().map(|gains| gains.map(|gain| 1.0 / gain - 1.0));
    let largest = |changes: &[f64; 3]| worst(*changes, |change| *change).unwrap_or(0.0);
    let changes = worst(changes_to_end, largest)?;

    let readings = drift.luminances.iter().map(|luminance| luminance - 1.0);
    let mut plot = vec![Trace::new("readings", None, minutes(drift).zip(readings))];
    for gun in Gun::ALL {
        let smoothed = gains().map(|gains| gains[gun.index()] - 1.0);
        plot.push(Trace::new(format!("{gun}, smoothed"), Some(gun), minutes(drift).zip(smoothed)).line());
    }
    // A straight line's rise through n evenly spaced readings has 12·(n − 1) / (n·(n + 1)) times the variance of one,
    // which is nearly 12 / (n + 3).
    let sd = drift.noise * (12.0 / (drift.residuals.len() + 3) as f64).sqrt();
    let words = |figure: &str| format!("the light changed by {figure} during the run");
    let check = Check::new(Assumption::Drift, largest(&changes), sd, words);
    Some(Check { distortion: Distortion::Gain(changes), plot, ..check })
}

/// The figure is the SD of one reading, and the cost the largest SD that this leaves in a probe's contrast.
pub(super) fn repeatability(ramps: &Ramps, model: &Model, matrix: &ConeMatrix) -> Option<Check> {
    let drift = ramps.drift.as_ref().filter(|drift| drift.residuals.len() >= FEWEST_REFERENCES)?;
    // An SD s with ν degrees of freedom has the standard error s / √(2ν). The drift is taken to use up two.
    let degrees_of_freedom = (drift.residuals.len() - 2) as f64;
    let sd = drift.noise / (2.0 * degrees_of_freedom).sqrt();
    let residuals = minutes(drift).zip(drift.residuals.iter().copied());
    let words = |figure: &str| format!("one reading has an SD of {figure}");
    let check = Check::new(Assumption::Repeatability, drift.noise, sd, words);
    // The figure is the noise itself, which cannot hide it.
    let verdict = Verdict::of(drift.noise, Assumption::Repeatability.about().limits);
    Some(Check {
        verdict,
        cost: largest_sd(model, matrix),
        plot: vec![Trace::new("readings", None, residuals)],
        ..check
    })
}

/// The time of each reference.
fn minutes(drift: &Drift) -> impl Iterator<Item = f64> {
    drift.gains.0.iter().map(|(seconds, _)| seconds / 60.0)
}
