//! Flat feet and saturated tops.

use super::estimate::Estimate;
use super::hypotheses::Noise;
use super::levels::{Point, mean};
use super::outliers::Cleaned;
use super::trend::Trend;

/// The drive up to which the gun stays dark, where an ordinary power law would already show light.
pub(super) fn flat_foot(estimate: &Estimate) -> Option<f64> {
    let levels = &estimate.levels;
    let tolerance = |level: &Point| (3.0 * estimate.noise_variance(level).sqrt()).max(2e-4);
    let last = flat_run(levels.iter(), |level, black| level.light < black + tolerance(level)) - 1;
    let (dark, lit) = (levels[last], levels.get(last + 1)?);
    let ordinary = |drive: f64| drive.powf(estimate.trend.gamma.clamp(1.0, 3.0));
    let (missing, seen) = (ordinary(dark.drive) - ordinary(levels[0].drive), dark.light - levels[0].light);
    if missing < (2.5 * tolerance(&dark)).max(0.001).max(6.0 * seen) {
        return None;
    }
    // The trend places the cut-off between levels, and below light that is too faint to read.
    let cut_off = estimate.trend.cut_off;
    let is_dark = estimate.trend.at(dark.drive) - estimate.trend.black < 2.0 * tolerance(&dark);
    let is_supported = is_dark && cut_off > 0.5 * dark.drive && cut_off < lit.drive;
    Some(if is_supported { cut_off } else { dark.drive })
}

/// The drive at which the light reaches a ceiling, if that is before full drive.
pub(super) fn knee(Cleaned { estimate, scatter, .. }: &Cleaned, noise: Noise) -> Option<f64> {
    let levels = &estimate.levels;
    let top = levels[levels.len() - 1];
    let rise = (top.light - levels[0].light).abs();
    let split = |sd: f64| {
        let tolerance = (3.0 * sd).clamp(0.002 * rise, 0.05 * rise);
        let flat = flat_run(levels.iter().rev(), |level, ceiling| level.light > ceiling - tolerance);
        let (body, plateau) = levels.split_at(levels.len() - flat);
        let [_, _, .., last] = body else { return None };
        let earlier = body.iter().rfind(|level| level.drive < last.drive - 0.08).unwrap_or(&body[0]);
        let approach = (last.light - earlier.light) / (last.drive - earlier.drive);
        let overshoot = last.light + approach * (top.drive - last.drive) - top.light;
        Some((body, plateau, approach, tolerance, overshoot))
    };
    let rising_through = |body: &[Point]| Estimate::new(body.to_vec(), Trend::guess(body)?, noise);

    // A knee inflates the whole ramp's noise, so that gives only a first idea of the plateau.
    let (first_body, .., overshoot) = split(estimate.noise_variance(&top).sqrt().max(*scatter))?;
    if overshoot <= 0.0 {
        return None;
    }
    let mut rising = rising_through(first_body)?;
    let sd = rising.noise_variance(&top).sqrt();
    let (body, plateau, approach, tolerance, _) = split(sd)?;
    if body.len() != first_body.len() {
        rising = rising_through(body)?;
    }
    let ceiling = mean(&plateau[plateau.len() / 2..]).light;
    if approach * (top.drive - plateau[0].drive) < 3.0 * tolerance {
        // Clipping within the last step shows only as a top that falls well short of the curve.
        let sd = (rising.covariance([top.drive])[0] + sd * sd).sqrt();
        if rising.at(top.drive) - ceiling < (0.6 * rising.surprising_sds() * sd).max(0.015 * rise) {
            return None;
        }
    }
    let (mut low, mut knee) = (body[body.len() - 1].drive, top.drive.min(plateau[0].drive + tolerance / approach));
    if rising.at(knee) < ceiling {
        knee = plateau[0].drive;
    } else {
        for _ in 0..20 {
            let middle = low.midpoint(knee);
            *(if rising.at(middle) < ceiling { &mut low } else { &mut knee }) = middle;
        }
    }
    // A shoulder that goes on rising is no ceiling.
    let beyond = &levels[levels.partition_point(|level| level.drive < knee)..];
    let (early, late) = beyond.split_at(beyond.len() / 2);
    let is_rising = !early.is_empty()
        && mean(late).light - mean(early).light > (3.5 * sd / (early.len() as f64).sqrt()).max(0.002 * rise);
    (!is_rising).then_some(knee)
}

/// How many levels there are up to the last that is level with the mean of those before it.
fn flat_run<'a>(levels: impl Iterator<Item = &'a Point>, is_level: impl Fn(&Point, f64) -> bool) -> usize {
    let (mut sum, mut run) = (0.0, 1);
    for (before, level) in levels.enumerate() {
        if before > 0 && is_level(level, sum / before as f64) {
            run = before + 1;
        }
        sum += level.light;
    }
    run
}
