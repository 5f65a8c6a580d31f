//! Finding the readings that are wrong, as against those that show a real kink.
//!
//! Anything that stands out from its neighbours is set aside, and the ramp is estimated without it.
//! A reading comes back unless it is far off that estimate in a way that no rising curve explains.

use super::estimate::Estimate;
use super::hypotheses::Noise;
use super::levels::{Point, by_level, median, pool, robust_sd, step};
use super::trend::{Trend, envelope};

/// With fewer levels, the others cannot outvote a wrong reading.
const FEWEST_LEVELS: usize = 5;
/// Real displays do jump at their first and last codes, so only a larger jump there is a fault.
const BELOW_BLACK: f64 = 0.05;
const ABOVE_WHITE: f64 = 0.10;
/// How far the last reading may lie below the one before it.
const LARGEST_DROOP: f64 = 0.05;

/// A ramp's estimate without its outliers.
pub(super) struct Cleaned {
    pub estimate: Estimate,
    /// For each point, whether it was left out.
    pub left_out: Vec<bool>,
    /// The SD of levels about their neighbours, over the envelope. Kinks do not inflate it.
    pub scatter: f64,
}

/// Estimates a ramp from sorted points whose range is near 1.
pub(super) fn clean(points: &[Point], start: Trend, noise: Noise) -> Option<Cleaned> {
    let trend = start.refined(points);
    let (mut left_out, scatter) = suspects(points, &trend);
    loop {
        let estimate = Estimate::new(pool(&kept(points, &left_out)), trend, noise)?;
        // The last level asked about and its variance, as neighbouring suspects share it.
        let mut variance = (usize::MAX, 0.0);
        let mut is_settled = true;
        for (point, left_out) in points.iter().zip(&mut left_out).filter(|(_, left_out)| **left_out) {
            if variance.0 != step(point.drive) {
                variance = (step(point.drive), estimate.covariance([point.drive])[0]);
            }
            *left_out = is_outlier(point, &estimate, variance.1);
            is_settled &= *left_out;
        }
        if is_settled {
            return Some(Cleaned { estimate, left_out, scatter });
        }
    }
}

/// The points that were not left out.
pub(super) fn kept(points: &[Point], left_out: &[bool]) -> Vec<Point> {
    points.iter().zip(left_out).filter(|(_, left_out)| !**left_out).map(|(point, _)| *point).collect()
}

/// The smallest error worth naming. Displays that round to 8 bits inside are this uneven by nature.
fn smallest_fault(light: f64) -> f64 {
    0.002 + 0.01 * light.clamp(0.0, 1.0)
}

/// Marks the points that stand out from the levels around them, and measures the usual scatter.
fn suspects(points: &[Point], trend: &Trend) -> (Vec<bool>, f64) {
    let residual = |point: &Point| (point.light - trend.at(point.drive)) / envelope(point.drive);
    let residuals: Vec<Vec<f64>> = by_level(points).map(|level| level.iter().map(residual).collect()).collect();
    // The trend gets a vote, which settles which of two repeats is the wrong one.
    let vote = |level: &Vec<f64>| median(level.iter().copied().chain((level.len() % 2 == 0).then_some(0.0)));
    let typical: Vec<f64> = residuals.iter().map(vote).collect();
    let count = typical.len();
    let reach = 2 + (count / 40).min(6);
    let mut deviations = Vec::with_capacity(points.len());
    for (level, residuals) in residuals.iter().enumerate() {
        let around = (level.saturating_sub(reach)..count.min(level + reach + 1)).filter(|&other| other != level);
        let expected = median(around.map(|other| typical[other]).chain([0.0]));
        deviations.extend(residuals.iter().map(|residual| (residual - expected).abs()));
    }
    let scatter = robust_sd(deviations.iter().copied());

    let mut ranked: Vec<usize> = (0..points.len())
        .filter(|&at| deviations[at] * envelope(points[at].drive) > smallest_fault(trend.at(points[at].drive)))
        .collect();
    ranked.sort_by(|&a, &b| deviations[b].total_cmp(&deviations[a]));
    let mut left_out = vec![false; points.len()];
    let mut remaining = vec![0; step(1.0) + 1];
    points.iter().for_each(|point| remaining[step(point.drive)] += 1);
    let mut spare_levels = (count / 3).min((count + 1).saturating_sub(FEWEST_LEVELS));
    // The worst is always tried, as in a short ramp it inflates the scatter itself.
    for (rank, at) in ranked.into_iter().enumerate() {
        let remaining = &mut remaining[step(points[at].drive)];
        if (rank == 0 || deviations[at] > 3.5 * scatter) && (*remaining > 1 || spare_levels > 0) {
            left_out[at] = true;
            *remaining -= 1;
            spare_levels -= usize::from(*remaining == 0);
        }
    }
    (left_out, scatter)
}

/// Judges a point against an estimate made without it, whose variance there is given.
fn is_outlier(point: &Point, estimate: &Estimate, variance: f64) -> bool {
    let expected = estimate.at(point.drive);
    let error = point.light - expected;
    let noise = estimate.noise_variance(point);
    if error.abs() < smallest_fault(expected) || error.abs() < estimate.surprising_sds() * (variance + noise).sqrt() {
        return false;
    }
    let levels = &estimate.levels;
    let (below, above) = levels.split_at(levels.partition_point(|level| step(level.drive) < step(point.drive)));
    if above.first().is_some_and(|level| step(level.drive) == step(point.drive)) {
        return true;
    }
    let margin = smallest_fault(expected).max(4.0 * noise.sqrt());
    // Without its top a ramp is extrapolated, which is far wrong if it was clipped and merely noisy.
    let drop = if above.is_empty() { margin.max(LARGEST_DROOP) } else { margin };
    if below.last().is_some_and(|level| point.light < level.light - drop)
        || above.first().is_some_and(|level| point.light > level.light + margin)
    {
        return true;
    }
    // A reading at a kink continues the curve on one side, or lies between the two continuations.
    let stands_off = |near: &Point, far: Option<&Point>| {
        let residual = |level: &Point| level.light - estimate.trend.at(level.drive);
        let slope = far.map_or(0.0, |far| (residual(near) - residual(far)) / (near.drive - far.drive));
        (residual(point) - residual(near) - slope * (point.drive - near.drive)) / error > 0.5
    };
    match (below, above) {
        ([], _) => error < -BELOW_BLACK,
        (_, []) => error > ABOVE_WHITE * expected,
        // Level with white or black, it may be where the ramp is clipped.
        (_, [.., white]) if error > 0.0 && point.light > white.light - margin => false,
        ([black, ..], _) if error < 0.0 && point.light < black.light + margin => false,
        ([.., last], [first, further @ ..]) => {
            stands_off(last, below.iter().nth_back(1)) && stands_off(first, further.first())
        }
    }
}
