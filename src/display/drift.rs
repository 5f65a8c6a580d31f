//! Slow changes of the guns' light during a run, followed by a repeated reference patch.

use std::array::from_fn;

use nalgebra::{DMatrix, DVector};

use super::Purpose;
use super::signal::{Basis, Point, mean_signal};

/// A series is thinned to this many values, since smoothing costs their number cubed.
const MAX_REFERENCES: usize = 40;
/// Candidate sizes, as fractions of the light, of a reading's noise and of the drift over a run.
const NOISES: [f64; 6] = [1e-4, 5e-4, 1e-3, 2e-3, 4e-3, 1e-2];
const DRIFTS: [f64; 5] = [0.0, 1e-3, 4e-3, 1.5e-2, 6e-2];

/// Each gun's gain through the run, relative to its gain at the last reference.
#[derive(Clone, Debug, Default)]
pub(super) struct Drift {
    seconds: Vec<f64>,
    gains: [Vec<f64>; 3],
}

impl Drift {
    pub fn follow(points: &[Point], basis: &Basis) -> Self {
        let mut references: Vec<&Point> = points.iter().filter(|point| point.purpose == Purpose::Reference).collect();
        references.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let stride = references.len().div_ceil(MAX_REFERENCES).max(1);
        let references: Vec<&Point> = references.into_iter().step_by(stride).collect();
        let seconds: Vec<f64> = references.iter().map(|point| point.seconds).collect();
        let Some(mean) = mean_signal(references.iter().copied()).filter(|_| seconds.first() < seconds.last()) else {
            return Self::default();
        };
        let shares = |signal| basis.unmix(signal).unwrap_or([signal.y - basis.ambient.y; 3]);
        let gains = from_fn(|gun| {
            let relative = references.iter().map(|point| shares(point.signal)[gun] / shares(mean)[gun] - 1.0);
            let smooth = smooth(&seconds, &relative.collect::<Vec<_>>());
            smooth.iter().map(|change| (1.0 + change) / (1.0 + smooth[smooth.len() - 1])).collect::<Vec<_>>()
        });
        let usable = gains.iter().flatten().all(|gain| (0.5..2.0).contains(gain));
        if usable { Self { seconds, gains } } else { Self::default() }
    }

    fn gains_at(&self, seconds: f64) -> [f64; 3] {
        let after = self.seconds.partition_point(|&time| time <= seconds);
        self.gains.each_ref().map(|gains| match after {
            _ if after == gains.len() => 1.0,
            0 => gains[0],
            _ => {
                let fraction = (seconds - self.seconds[after - 1]) / (self.seconds[after] - self.seconds[after - 1]);
                gains[after - 1] + (gains[after] - gains[after - 1]) * fraction
            }
        })
    }

    /// The point as it would have read at the end of the run.
    pub fn undo(&self, point: Point, basis: &Basis) -> Point {
        let gains = self.gains_at(point.seconds);
        let signal = match basis.unmix(point.signal) {
            Some(shares) => basis.mix(from_fn(|gun| shares[gun] / gains[gun])),
            None => basis.ambient + (point.signal - basis.ambient) / gains[1],
        };
        Point { signal, ..point }
    }
}

/// The posterior mean of a trend plus a random walk, averaged over the sizes of drift and noise.
///
/// Interpolating the references would add their noise to every reading of a steady display.
fn smooth(seconds: &[f64], changes: &[f64]) -> DVector<f64> {
    let count = seconds.len();
    let time = |index: usize| (seconds[index] - seconds[0]) / (seconds[count - 1] - seconds[0]);
    let wander = DMatrix::from_fn(count, count, |a, b| time(a) * time(b) + 0.1 * time(a).min(time(b)));
    let changes = DVector::from_column_slice(changes);
    let candidates: Vec<(f64, DVector<f64>)> = DRIFTS
        .iter()
        .flat_map(|drift| NOISES.map(|noise| (drift, noise)))
        .filter_map(|(drift, noise)| {
            let prior = (&wander * drift.powi(2)).add_scalar(0.01);
            let factor = (&prior + DMatrix::identity(count, count) * noise.powi(2)).cholesky()?;
            let weights = factor.solve(&changes);
            Some((-0.5 * (changes.dot(&weights) + factor.ln_determinant()), prior * weights))
        })
        .collect();
    let best = candidates.iter().map(|(evidence, _)| *evidence).fold(f64::NEG_INFINITY, f64::max);
    let (sum, total) = candidates.iter().fold((DVector::zeros(count), 0.0), |(sum, total), (evidence, mean)| {
        let weight = (evidence - best).exp();
        (sum + mean * weight, total + weight)
    });
    sum / total
}
