//! Slow changes of the guns' light during a run, followed by a repeated reference patch.
//!
//! A gun's gain at the time t is g(t) = (1 + common(t))·(1 + own(t)). Most drift and most noise are common to the
//! guns, so that part is followed once, on luminance. Each gun's own part is what its share of the reference does
//! beyond that. The constants are isocone's own choices.

use std::array::from_fn;
use std::ops::Range;

use super::Purpose;
use super::signal::{Basis, Point, mean_signal};
use super::smoothing::{Smoothed, TimeSeries};

/// A series is thinned to this many values, since smoothing costs their number cubed.
const MAX_REFERENCES: usize = 40;
/// The SD that is expected of a reading, as a share of its light, until the references say otherwise.
const USUAL_NOISE: f64 = 2e-3;
/// Most noise is common to the guns, so each one's own is expected to be this share of it.
const OWN_NOISE_SHARE: f64 = 0.5;
/// A change between two references that is no mere noise. The runner acts from 2%, in a measure that sees colour too.
const LEAST_JUMP: f64 = 0.015;
/// Beyond these gains the references show a fault, and no drift that could be corrected.
const PLAUSIBLE_GAINS: Range<f64> = 0.5..2.0;

/// The red, green and blue guns' gains at some seconds into a run, relative to their gains at the last.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gains(pub Vec<(f64, [f64; 3])>);

impl Gains {
    /// The gains at any time: linear in between, and steady beyond the ends.
    pub fn at(&self, seconds: f64) -> [f64; 3] {
        let (before, after) = self.0.split_at(self.0.partition_point(|(time, _)| *time <= seconds));
        match (before.last(), after.first()) {
            (Some((start, from)), Some((end, to))) => {
                from_fn(|gun| from[gun] + (to[gun] - from[gun]) * (seconds - start) / (end - start))
            }
            (None, Some((_, first))) => *first,
            (_, None) => [1.0; 3],
        }
    }
}

/// What the references say.
#[derive(Clone, Debug)]
pub struct Drift {
    pub gains: Gains,
    /// The references' luminances, on the scale of the gains.
    pub luminances: Vec<f64>,
    /// The luminances less their drift.
    pub residuals: Vec<f64>,
    /// One SD of a reading, as a share of its light.
    pub noise: f64,
    /// The further SD of each gun's share of a mixture.
    pub unmixing_noise: [f64; 3],
    /// One SD of each gun's gain at the end of the run, against its mean through the run.
    pub end_sd: [f64; 3],
}

impl Drift {
    /// `None` without references at two different times. `scatter` holds further samples of the meter's noise, as
    /// shares of the light.
    pub fn follow(points: &[Point], basis: &Basis, scatter: &[f64]) -> Option<Self> {
        let mut references: Vec<&Point> = points.iter().filter(|point| point.purpose == Purpose::Reference).collect();
        references.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let jumps = jumps(points, &references);
        let stride = references.len().div_ceil(MAX_REFERENCES).max(1);
        let references: Vec<&Point> = references.into_iter().step_by(stride).collect();
        let seconds: Vec<f64> = references.iter().map(|point| point.seconds).collect();
        let mean = mean_signal(references.iter().copied()).filter(|_| seconds.first() < seconds.last())?;

        let relative_luminance = |point: &Point| (point.signal - basis.ambient).y / (mean - basis.ambient).y;
        let changes: Vec<f64> = references.iter().map(|point| relative_luminance(point) - 1.0).collect();
        let series =
            TimeSeries { seconds: &seconds, changes: &changes, jumps: &jumps, scatter, usual_noise: USUAL_NOISE };
        let common = series.smooth();

        let own_change = |point: &Point, gun: usize| match (basis.unmix(point.signal), basis.unmix(mean)) {
            (Some(shares), Some(mean_shares)) => shares[gun] / mean_shares[gun] / relative_luminance(point) - 1.0,
            _ => 0.0,
        };
        let own: [Smoothed; 3] = from_fn(|gun| {
            let changes: Vec<f64> = references.iter().map(|point| own_change(point, gun)).collect();
            TimeSeries { changes: &changes, scatter: &[], usual_noise: common.noise * OWN_NOISE_SHARE, ..series }
                .smooth()
        });

        let last = seconds.len() - 1;
        let gain = |gun: usize, at: usize| (1.0 + common.changes[at]) * (1.0 + own[gun].changes[at]);
        let mut gains = Vec::new();
        for (at, &time) in seconds.iter().enumerate() {
            let against_last: [f64; 3] = from_fn(|gun| gain(gun, at) / gain(gun, last));
            if !against_last.iter().all(|gain| PLAUSIBLE_GAINS.contains(gain)) {
                return None;
            }
            gains.push((time, against_last));
        }
        Some(Self {
            gains: Gains(gains),
            luminances: changes.iter().map(|change| (1.0 + change) / (1.0 + common.changes[last])).collect(),
            residuals: changes.iter().zip(&common.changes).map(|(change, smooth)| change - smooth).collect(),
            noise: common.noise,
            unmixing_noise: own.each_ref().map(|own| own.noise),
            end_sd: own.each_ref().map(|own| own.end_sd.hypot(common.end_sd)),
        })
    }

    /// The point as it would have read at the end of the run.
    pub fn undo(&self, point: Point, basis: &Basis) -> Point {
        let gains = self.gains.at(point.seconds);
        let signal = match basis.unmix(point.signal) {
            Some(shares) => basis.mix(from_fn(|gun| shares[gun] / gains[gun])),
            // A photometer's three gains are the same.
            None => basis.ambient + (point.signal - basis.ambient) / gains[1],
        };
        Point { signal, ..point }
    }
}

/// The times at which the light is known to have jumped: where it differs between two references, and the
/// readings between them were all rejected. A smooth drift would spread such a jump over the sound readings.
fn jumps(points: &[Point], references: &[&Point]) -> Vec<f64> {
    let place = |point: &Point| points.partition_point(|other| other.index < point.index);
    let is_jump = |before: &Point, after: &Point| {
        let is_emptied = after.index > before.index + 1 && place(after) == place(before) + 1;
        is_emptied && (after.signal - before.signal).norm() > LEAST_JUMP * before.signal.norm()
    };
    references
        .array_windows()
        .filter(|[before, after]| is_jump(before, after))
        .map(|[_, after]| after.seconds)
        .collect()
}
