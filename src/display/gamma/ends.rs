//! Flat feet and saturated tops.

use super::estimate::Estimate;
use super::hypotheses::Noise;
use super::levels::{Point, mean};
use super::outliers::Cleaned;
use super::trend::Trend;

/// A level within this many SDs of a flat stretch belongs to it.
const FLAT_SDS: f64 = 3.0;
/// The least tolerance at the foot, however quiet the meter.
const FOOT_TOLERANCE: f64 = 2e-4;
/// The tolerance at the top lies between these shares of the rise.
const LEAST_TOP_TOLERANCE: f64 = 0.002;
const MOST_TOP_TOLERANCE: f64 = 0.05;

/// The drive up to which the gun stays dark, where an ordinary power law would already show light.
pub(super) fn flat_foot(estimate: &Estimate) -> Option<f64> {
    /// An ordinary display's exponent lies between these.
    const LOWEST_GAMMA: f64 = 1.0;
    const HIGHEST_GAMMA: f64 = 3.0;
    /// The light that is missing must be this many tolerances, this share of the range, and this many times that seen.
    const MISSING_TOLERANCES: f64 = 2.5;
    const LEAST_MISSING: f64 = 0.002;
    const MISSING_PER_SEEN: f64 = 6.0;
    /// The trend's cut-off is believed if the trend is within this many tolerances of black at the last dark level,
    const TREND_TOLERANCES: f64 = 2.0;
    /// and the cut-off is above this share of that level's drive.
    const LEAST_CUT_OFF: f64 = 0.5;

    let Estimate { levels, trend, .. } = estimate;
    let tolerance = |level: &Point| (FLAT_SDS * estimate.noise_variance(level).sqrt()).max(FOOT_TOLERANCE);
    let dark_levels = flat_run(levels.iter(), |level, black| level.light < black + tolerance(level));
    let last_dark = levels[dark_levels - 1];
    let first_lit = levels.get(dark_levels)?;

    let ordinary = |drive: f64| drive.powf(trend.gamma.clamp(LOWEST_GAMMA, HIGHEST_GAMMA));
    let missing = ordinary(last_dark.drive) - ordinary(levels[0].drive);
    let seen = last_dark.light - levels[0].light;
    if missing < (MISSING_TOLERANCES * tolerance(&last_dark)).max(LEAST_MISSING).max(MISSING_PER_SEEN * seen) {
        return None;
    }
    // The trend places the cut-off between levels, and below light that is too faint to read.
    let is_dark = trend.at(last_dark.drive) - trend.black < TREND_TOLERANCES * tolerance(&last_dark);
    let is_near = trend.cut_off > LEAST_CUT_OFF * last_dark.drive && trend.cut_off < first_lit.drive;
    Some(if is_dark && is_near { trend.cut_off } else { last_dark.drive })
}

/// A ramp, split where its top goes flat.
struct Split<'a> {
    body: &'a [Point],
    /// It has the last level at least.
    plateau: &'a [Point],
    /// The body's slope at its end.
    approach: f64,
    /// How far below the plateau's mean its levels may lie.
    tolerance: f64,
    /// How far above the last level the body would end, if it kept that slope.
    overshoot: f64,
}

impl<'a> Split<'a> {
    /// For readings with this `sd`. `None` if fewer than three levels rise.
    fn new(levels: &'a [Point], sd: f64) -> Option<Self> {
        /// The slope is taken over this much drive at least, so that noise does not decide it.
        const SLOPE_SPAN: f64 = 0.08;
        let top = levels[levels.len() - 1];
        let rise = rise(levels);
        let tolerance = (FLAT_SDS * sd).clamp(LEAST_TOP_TOLERANCE * rise, MOST_TOP_TOLERANCE * rise);
        let flat = flat_run(levels.iter().rev(), |level, ceiling| level.light > ceiling - tolerance);
        let (body, plateau) = levels.split_at(levels.len() - flat);
        let [_, _, .., last] = body else { return None };
        let earlier = body.iter().rfind(|level| level.drive < last.drive - SLOPE_SPAN).unwrap_or(&body[0]);
        let approach = (last.light - earlier.light) / (last.drive - earlier.drive);
        let overshoot = last.light + approach * (top.drive - last.drive) - top.light;
        Some(Self { body, plateau, approach, tolerance, overshoot })
    }
}

fn rise(levels: &[Point]) -> f64 {
    (levels[levels.len() - 1].light - levels[0].light).abs()
}

/// The drive at which the light reaches a ceiling, if that is before full drive.
pub(super) fn knee(Cleaned { estimate, scatter, .. }: &Cleaned, noise: Noise) -> Option<f64> {
    /// A plateau speaks for itself if the body's slope would have risen by this many tolerances along it.
    const CLEAR_PLATEAU: f64 = 3.0;
    /// Else the top must fall short by this share of the SDs that make an outlier, and by this share of the rise.
    const SHORTFALL_SDS: f64 = 0.6;
    const LEAST_SHORTFALL: f64 = 0.015;

    let levels = &estimate.levels;
    let top = levels[levels.len() - 1];
    let rising_through = |body: &[Point]| Estimate::new(body.to_vec(), Trend::guess(body)?, noise);

    // A knee inflates the whole ramp's noise, so that gives only a first idea of the plateau.
    let first = Split::new(levels, estimate.noise_variance(&top).sqrt().max(*scatter))?;
    if first.overshoot <= 0.0 {
        return None;
    }
    let mut rising = rising_through(first.body)?;
    let sd = rising.noise_variance(&top).sqrt();
    let Split { body, plateau, approach, tolerance, .. } = Split::new(levels, sd)?;
    if body.len() != first.body.len() {
        rising = rising_through(body)?;
    }
    let ceiling = mean(&plateau[plateau.len() / 2..]).light;
    if approach * (top.drive - plateau[0].drive) < CLEAR_PLATEAU * tolerance {
        // Clipping within the last step shows only as a top that falls well short of the curve.
        let shortfall = rising.at(top.drive) - ceiling;
        let shortfall_sd = (rising.covariance([top.drive])[0] + sd * sd).sqrt();
        if shortfall < (SHORTFALL_SDS * rising.surprising_sds() * shortfall_sd).max(LEAST_SHORTFALL * rise(levels)) {
            return None;
        }
    }
    let latest = top.drive.min(plateau[0].drive + tolerance / approach);
    let knee = if rising.at(latest) < ceiling {
        plateau[0].drive
    } else {
        crossing(&rising, ceiling, body[body.len() - 1].drive, latest)
    };
    // A shoulder that goes on rising is no ceiling.
    (!rises_beyond(knee, levels, sd)).then_some(knee)
}

/// The drive between `low` and `high` at which a curve reaches `light`, by bisection.
fn crossing(curve: &Estimate, light: f64, mut low: f64, mut high: f64) -> f64 {
    /// They place it within a millionth of full drive.
    const HALVINGS: usize = 20;
    for _ in 0..HALVINGS {
        let middle = low.midpoint(high);
        if curve.at(middle) < light {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}

/// Whether the later half of the levels beyond a knee is clearly above the earlier half.
fn rises_beyond(knee: f64, levels: &[Point], sd: f64) -> bool {
    /// In standard errors of one half's mean.
    const CLEAR: f64 = 3.5;
    let beyond = &levels[levels.partition_point(|level| level.drive < knee)..];
    let (early, late) = beyond.split_at(beyond.len() / 2);
    if early.is_empty() {
        return false;
    }
    let by_noise = CLEAR * sd / (early.len() as f64).sqrt();
    mean(late).light - mean(early).light > by_noise.max(LEAST_TOP_TOLERANCE * rise(levels))
}

/// How many levels there are up to the last that is level with the mean of those before it.
fn flat_run<'a>(levels: impl Iterator<Item = &'a Point>, is_level: impl Fn(&Point, f64) -> bool) -> usize {
    let mut sum = 0.0;
    let mut run = 1;
    for (before, level) in levels.enumerate() {
        if before > 0 && is_level(level, sum / before as f64) {
            run = before + 1;
        }
        sum += level.light;
    }
    run
}
