//! The best estimate of a ramp: its trend plus a smooth departure, averaged over how smooth that
//! is and how noisy the readings are, each weighted by its marginal likelihood.

use nalgebra::{SMatrix, SVector, Vector4, Vector5};

use super::hypotheses::{Departure, Hypothesis, Noise, Posterior, degrees_of_freedom};
use super::levels::{Point, make_monotone};
use super::trend::{Trend, envelope};

/// The light at any drive, with its uncertainty. It is not yet monotone.
pub(super) struct Estimate {
    pub trend: Trend,
    pub levels: Vec<Point>,
    noise: Noise,
    rows: Vec<Vector5<f64>>,
    /// With weights that add up to 1.
    posteriors: Vec<(f64, Posterior)>,
    correction: Vector4<f64>,
    /// For each departure in use, each level's position and the weight of its covariance in the mean.
    splines: Vec<(Departure, Vec<(f64, f64)>)>,
}

impl Estimate {
    /// From levels whose range is near 1, and a trend to start from. None if nothing explains them.
    pub fn new(levels: Vec<Point>, start: Trend, noise: Noise) -> Option<Self> {
        let mut trend = start.refined(&levels);
        // A cut-off is a corner that no smooth departure undoes, so the readings must bear it out.
        let under = levels.iter().rfind(|level| level.drive < trend.cut_off).unwrap_or(&levels[0]);
        let is_unseen = levels[0].drive > trend.cut_off.max(0.02);
        let is_poor = || levels.iter().any(|level| (level.light - trend.at(level.drive)).abs() > 0.02);
        if under.light - levels[0].light > 0.005
            || (trend.gamma < 1.7 && (is_unseen || (trend.cut_off > 0.0 && is_poor())))
        {
            trend = trend.without_cut_off(&levels);
        }
        let row = |level: &Point| {
            let (light, gradient) = trend.with_gradient(level.drive);
            gradient.push(level.light - light) / envelope(level.drive)
        };
        let rows: Vec<_> = levels.iter().map(row).collect();
        let posteriors = Posterior::likeliest(noise, &levels, &rows)?;

        let correction = posteriors.iter().map(|(weight, posterior)| posterior.correction * *weight).sum();
        let mut splines: Vec<(Departure, Vec<(f64, f64)>)> = Vec::new();
        for (weight, Posterior { hypothesis, factor, correction, .. }) in &posteriors {
            let unexplained = (-correction).push(1.0) * (weight * hypothesis.strength);
            let mut solved: Vec<f64> = factor.whiten(rows.iter().map(|row| row.dot(&unexplained)), 0.0).collect();
            factor.whiten_transposed(&mut solved);
            match splines.iter_mut().find(|(departure, _)| *departure == hypothesis.departure) {
                Some((_, sum)) => sum.iter_mut().zip(solved).for_each(|(sum, term)| sum.1 += term),
                None => splines.push((
                    hypothesis.departure,
                    levels.iter().map(|level| hypothesis.departure.position(level.drive)).zip(solved).collect(),
                )),
            }
        }
        Some(Self { trend, levels, noise, rows, posteriors, correction, splines })
    }

    pub fn at(&self, drive: f64) -> f64 {
        let (light, gradient) = self.trend.with_gradient(drive);
        let spline = |(departure, knots): &(Departure, Vec<(f64, f64)>)| -> f64 {
            let position = departure.position(drive);
            knots.iter().map(|&(knot, weight)| weight * departure.process().covariance(position, knot)).sum()
        };
        light + gradient.dot(&self.correction) + envelope(drive) * self.splines.iter().map(spline).sum::<f64>()
    }

    /// The estimates at some drives, each kept between those at the measured levels on either side.
    pub fn without_overshoot(&self, drives: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut bounds = vec![f64::NEG_INFINITY];
        bounds.extend(self.levels.iter().map(|level| self.at(level.drive)).chain([f64::INFINITY]));
        make_monotone(&mut bounds);
        let bounded = |drive: f64| {
            let above = 1 + self.levels.partition_point(|level| level.drive < drive);
            self.at(drive).max(bounds[above - 1]).min(bounds[above])
        };
        drives.map(bounded).collect()
    }

    /// The variance of a point's own noise.
    pub fn noise_variance(&self, point: &Point) -> f64 {
        let each =
            self.posteriors.iter().map(|(weight, each)| weight * each.scale * each.hypothesis.noise_variance(point));
        each.sum::<f64>() * envelope(point.drive).powi(2)
    }

    /// How many SDs from the estimate chance does not explain. It is more when the SD itself is unsure.
    pub fn surprising_sds(&self) -> f64 {
        if self.noise == Noise::Known { 5.0 } else { 6.0 + 20.0 / degrees_of_freedom(&self.levels) }
    }

    /// The covariance of the estimates at some drives, which includes the hypotheses' disagreement.
    pub fn covariance<const N: usize>(&self, drives: [f64; N]) -> SMatrix<f64, N, N> {
        let gradients = drives.map(|drive| self.trend.with_gradient(drive).1 / envelope(drive));
        let gradients = SMatrix::<f64, 4, N>::from_columns(&gradients).transpose();
        let (mut covariance, mut mean) = (SMatrix::<f64, N, N>::zeros(), SVector::<f64, N>::zeros());
        // Only the lower triangle is summed.
        let mut add_square = |weight: f64, vector: &SVector<f64, N>| {
            for (at, column) in covariance.data.0.iter_mut().enumerate() {
                let factor = weight * vector[at];
                column[at..].iter_mut().zip(&vector.as_slice()[at..]).for_each(|(sum, term)| *sum += factor * term);
            }
        };
        for (weight, Posterior { hypothesis, factor, correction, correction_precision, scale, .. }) in &self.posteriors
        {
            let Hypothesis { departure, strength, .. } = *hypothesis;
            let positions = SVector::from(drives.map(|drive| departure.position(drive)));
            let links = self.levels.iter().map(|level| {
                let knot = departure.position(level.drive);
                positions.map(|position| strength * departure.process().covariance(position, knot))
            });
            let (mut estimate, mut unseen) = (SVector::zeros(), gradients);
            let rows = factor.whiten(self.rows.iter().copied(), Vector5::zeros());
            for (link, row) in factor.whiten(links, SVector::zeros()).zip(rows) {
                add_square(-weight * scale, &link);
                estimate += link * row[4];
                unseen -= link * row.fixed_rows::<4>(0).transpose();
            }
            estimate += unseen * correction;
            add_square(*weight, &estimate);
            mean += estimate * *weight;
            let mut loose = unseen.transpose();
            correction_precision.l_dirty().solve_lower_triangular_mut(&mut loose);
            loose.row_iter().for_each(|row| add_square(weight * scale, &row.transpose()));
        }
        add_square(-1.0, &mean);
        for (departure, _) in &self.splines {
            let same = self.posteriors.iter().filter(|(_, each)| each.hypothesis.departure == *departure);
            let strength: f64 = same.map(|(weight, each)| weight * each.scale * each.hypothesis.strength).sum();
            let positions = drives.map(|drive| departure.position(drive));
            covariance +=
                SMatrix::from_fn(|a, b| strength * departure.process().covariance(positions[a], positions[b]));
        }
        SMatrix::from_fn(|a, b| covariance[(a.max(b), a.min(b))] * envelope(drives[a]) * envelope(drives[b]))
    }
}
