//! Bayesian linear regression on readings of three numbers each, with unknown sizes of signal and noise.
//!
//! The readings are y = X·θ + noise. Each unknown in θ has a normal prior about zero, and each reading's noise a 3 × 3
//! covariance. Both variances are sums of *components* of known shape and unknown size. The sizes are chosen to make the
//! readings likeliest, by MacKay's fixed-point rule (MacKay 1992, Bayesian interpolation, Neural Computation 4, 415).

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::{Accum, Col, Mat, MatRef, Par, Side};
use nalgebra::{Matrix3, Vector3};

/// The size of one component: a factor on its variances.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub now: f64,
    /// What it settles at if the readings say nothing, and how many readings that counts as.
    pub usual: f64,
    pub weight: f64,
}

impl Size {
    /// From SDs.
    pub fn new(start: f64, usual: f64, weight: f64) -> Self {
        Self { now: start * start, usual: usual * usual, weight }
    }

    /// A component took up `squares`, in its own variances, with this many degrees of `freedom`.
    fn update(&mut self, squares: f64, freedom: f64) {
        if self.now > 0.0 {
            self.now = (self.now * squares + self.weight * self.usual) / (freedom.max(0.0) + self.weight);
        }
    }
}

/// An unknown's prior variance: `fixed`, plus some components' sizes, each times a factor.
#[derive(Clone, Debug, Default)]
pub struct Prior {
    pub fixed: f64,
    pub parts: Vec<(usize, f64)>,
}

/// All that is estimated besides θ.
#[derive(Clone, Debug)]
pub struct Sizes {
    pub of_priors: Vec<Size>,
    pub of_noise: Vec<Size>,
    /// For each reading, a factor on its noise's variance. It is above 1 for an outlier.
    pub distrust: Vec<f64>,
}

pub struct Problem {
    /// X, with three rows to a reading.
    pub design: Mat<f64>,
    pub readings: Vec<Vector3<f64>>,
    pub priors: Vec<Prior>,
    /// For each reading, the shape of each component of its noise.
    pub noises: Vec<Vec<Matrix3<f64>>>,
    /// Noise that every reading has. It makes the numbers that a meter does not give count for nothing.
    pub fixed_noise: Matrix3<f64>,
}

/// How one reading stands to a solution.
#[derive(Clone, Copy, Debug)]
pub struct Fitted {
    /// The reading less the fit.
    pub residual: Vector3<f64>,
    /// The reading less the fit to all the others, and the covariance of that fit.
    pub left_out: Vector3<f64>,
    pub left_out_covariance: Matrix3<f64>,
    /// The covariance of its noise, however it is trusted.
    pub noise: Matrix3<f64>,
    /// R, with Rᵀ·R the inverse of the noise's covariance as it was used.
    whitener: Matrix3<f64>,
    /// I less this reading's block of the hat matrix.
    freedom: Matrix3<f64>,
}

/// The posterior of θ.
pub struct Solution {
    pub mean: Vec<f64>,
    pub fitted: Vec<Fitted>,
    /// The unknowns that have any variance, and their prior SDs.
    active: Vec<(usize, f64)>,
    /// L⁻¹, where L·Lᵀ = Aᵀ·A + I is the precision of those unknowns in units of their prior SDs.
    inverse_factor: Mat<f64>,
    /// L⁻¹·Aᵀ, where A is X whitened and in those units.
    projected: Mat<f64>,
}

impl Sizes {
    /// The covariance of noise whose components have these shapes.
    pub fn noise(&self, shapes: &[Matrix3<f64>]) -> Matrix3<f64> {
        shapes.iter().zip(&self.of_noise).map(|(shape, size)| shape * size.now).sum()
    }

    fn variance(&self, prior: &Prior) -> f64 {
        prior.fixed + prior.parts.iter().map(|&(component, factor)| factor * self.of_priors[component].now).sum::<f64>()
    }
}

pub fn whitener(covariance: Matrix3<f64>) -> Option<Matrix3<f64>> {
    covariance.cholesky()?.unpack().try_inverse()
}

fn whitened(whiteners: impl Iterator<Item = Matrix3<f64>>, readings: &[Vector3<f64>]) -> Col<f64> {
    let rows: Vec<[f64; 3]> = whiteners.zip(readings).map(|(whitener, reading)| (whitener * reading).into()).collect();
    Col::from_fn(3 * rows.len(), |row| rows.as_flattened()[row])
}

/// lower·right, where `lower` is lower triangular.
fn lower_times(lower: &Mat<f64>, right: MatRef<'_, f64>) -> Mat<f64> {
    let (full, triangle) = (BlockStructure::Rectangular, BlockStructure::TriangularLower);
    let mut product = Mat::zeros(lower.nrows(), right.ncols());
    matmul(product.as_mut(), full, Accum::Replace, lower.as_ref(), triangle, right, full, 1.0, Par::Seq);
    product
}

impl Problem {
    /// `None` if the numbers overflow.
    pub fn solve(&self, sizes: &Sizes) -> Option<Solution> {
        let sds = self.priors.iter().map(|prior| sizes.variance(prior).sqrt());
        let active: Vec<(usize, f64)> = sds.enumerate().filter(|&(_, sd)| sd > 0.0).collect();
        let noises = Vec::from_iter(self.noises.iter().map(|shapes| sizes.noise(shapes) + self.fixed_noise));
        let whiteners = noises.iter().zip(&sizes.distrust).map(|(noise, &distrust)| whitener(noise * distrust));
        let whiteners: Vec<Matrix3<f64>> = whiteners.collect::<Option<_>>()?;

        let scaled = self.scaled_design(&active, &whiteners);
        let mut precision = Mat::identity(active.len(), active.len());
        let (full, triangle) = (BlockStructure::Rectangular, BlockStructure::TriangularLower);
        matmul(
            precision.as_mut(),
            triangle,
            Accum::Add,
            scaled.transpose(),
            full,
            scaled.as_ref(),
            full,
            1.0,
            Par::Seq,
        );
        let mut inverse_factor = Mat::zeros(active.len(), active.len());
        invert_lower_triangular(inverse_factor.as_mut(), precision.llt(Side::Lower).ok()?.L(), Par::Seq);
        let projected = lower_times(&inverse_factor, scaled.transpose());

        let in_sds = inverse_factor.transpose() * (&projected * whitened(whiteners.iter().copied(), &self.readings));
        let mut mean = vec![0.0; self.priors.len()];
        for (place, &(unknown, sd)) in active.iter().enumerate() {
            mean[unknown] = sd * in_sds[place];
        }
        let fit = self.predict(&mean);
        let hat = |reading: usize| {
            let block = projected.subcols(3 * reading, 3);
            Matrix3::from_fn(|a, b| block.col(a).transpose() * block.col(b))
        };
        let fitted = (0..self.readings.len())
            .map(|at| Fitted::new(self.readings[at] - fit[at], noises[at], whiteners[at], hat(at)))
            .collect::<Option<_>>()?;
        mean.iter().all(|number| number.is_finite()).then_some(Solution {
            mean,
            fitted,
            active,
            inverse_factor,
            projected,
        })
    }

    /// A.
    fn scaled_design(&self, active: &[(usize, f64)], whiteners: &[Matrix3<f64>]) -> Mat<f64> {
        let mut scaled = Mat::zeros(self.design.nrows(), active.len());
        for (place, &(unknown, sd)) in active.iter().enumerate() {
            let from = self.design.col_as_slice(unknown).as_chunks().0;
            let to = scaled.col_as_slice_mut(place).as_chunks_mut().0;
            for ((to, &[x, y, z]), whitener) in to.iter_mut().zip(from).zip(whiteners) {
                // A whitener is lower triangular.
                let [[a, b, c], [_, d, e], [_, _, f]] = whitener.data.0;
                *to = [sd * a * x, sd * (b * x + d * y), sd * (c * x + e * y + f * z)];
            }
        }
        scaled
    }

    /// X·θ.
    pub fn predict(&self, unknowns: &[f64]) -> Vec<Vector3<f64>> {
        let rows = &self.design * faer::ColRef::from_slice(unknowns);
        (0..self.readings.len()).map(|reading| Vector3::from_fn(|row, _| rows[3 * reading + row])).collect()
    }

    /// Solves, and updates the sizes, so many times. The last solution is for the sizes as they are left.
    pub fn tune(&self, sizes: &mut Sizes, rounds: usize) -> Option<Solution> {
        for _ in 0..rounds {
            let solution = self.solve(sizes)?;
            self.update_priors(&solution, sizes);
            self.update_noise(&solution, sizes);
        }
        self.solve(sizes)
    }

    /// An unknown has as much freedom as the readings have shrunk its variance. Its components share that, and its
    /// square, as they share its variance.
    fn update_priors(&self, solution: &Solution, sizes: &mut Sizes) {
        let mut sums = vec![(0.0, 0.0); sizes.of_priors.len()];
        for (place, &(unknown, sd)) in solution.active.iter().enumerate() {
            let freedom = 1.0 - solution.inverse_factor.col(place).squared_norm_l2();
            for &(component, factor) in &self.priors[unknown].parts {
                let share = factor * sizes.of_priors[component].now / (sd * sd);
                sums[component].0 += share * (solution.mean[unknown] / sd).powi(2);
                sums[component].1 += share * freedom;
            }
        }
        for (size, (squares, freedom)) in sizes.of_priors.iter_mut().zip(sums) {
            size.update(squares, freedom);
        }
    }

    /// With K a component's whitened covariance and r the whitened residual, the squares are rᵀ·K·r, and the freedom is
    /// the trace of K·(I − hat).
    fn update_noise(&self, solution: &Solution, sizes: &mut Sizes) {
        for (component, size) in sizes.of_noise.iter_mut().enumerate() {
            let (mut squares, mut freedom) = (0.0, 0.0);
            for (fitted, shapes) in solution.fitted.iter().zip(&self.noises) {
                let covariance = fitted.whitener * shapes[component] * fitted.whitener.transpose() * size.now;
                let residual = fitted.whitener * fitted.residual;
                squares += residual.dot(&(covariance * residual));
                freedom += covariance.dot(&fitted.freedom);
            }
            size.update(squares, freedom);
        }
    }
}

impl Fitted {
    /// In whitened terms, leaving a reading out turns its residual r into (I − hat)⁻¹·r, and the fit there has the
    /// covariance (I − hat)⁻¹ − I (Rasmussen and Williams 2006, Gaussian Processes for Machine Learning, 5.4.2).
    fn new(residual: Vector3<f64>, noise: Matrix3<f64>, whitener: Matrix3<f64>, hat: Matrix3<f64>) -> Option<Self> {
        /// Rounding error must not take all the freedom from a reading that alone decides some unknown.
        const LEAST_FREEDOM: f64 = 1e-9;
        let freedom = Matrix3::identity() * (1.0 + LEAST_FREEDOM) - hat;
        let (widening, colouring) = (freedom.try_inverse()?, whitener.try_inverse()?);
        Some(Self {
            residual,
            left_out: colouring * widening * whitener * residual,
            left_out_covariance: colouring * (widening - Matrix3::identity()) * colouring.transpose(),
            noise,
            whitener,
            freedom,
        })
    }

    /// The squared Mahalanobis distance of the reading from the fit to all the others.
    pub fn surprise(&self) -> f64 {
        whitener(self.left_out_covariance + self.noise)
            .map_or(0.0, |whitener| (whitener * self.left_out).norm_squared())
    }

    /// The log probability density of the reading by that fit, but for a constant. It is that of Student's t, so that
    /// no single reading decides between two models.
    fn log_density(&self) -> f64 {
        const DEGREES: f64 = 8.0;
        let spread = (self.left_out_covariance + self.noise).determinant().abs().ln();
        -0.5 * (spread + (DEGREES + 3.0) * (self.surprise() / DEGREES).ln_1p())
    }
}

impl Solution {
    /// How well each reading is predicted by all the others. Higher is better.
    pub fn left_out_score(&self) -> f64 {
        self.fitted.iter().map(Fitted::log_density).sum()
    }

    /// Twice the negative log likelihood of other readings in these ones' place, but for a constant.
    pub fn misfit(&self, readings: &[Vector3<f64>]) -> f64 {
        let whitened = whitened(self.fitted.iter().map(|fitted| fitted.whitener), readings);
        whitened.squared_norm_l2() - (&self.projected * &whitened).squared_norm_l2()
    }

    /// For some weighted sums of the unknowns, one to a row, a matrix U such that Uᵀ·U is their covariance.
    pub fn spread_of(&self, sums: MatRef<'_, f64>) -> Mat<f64> {
        let in_sds = Mat::from_fn(self.active.len(), sums.nrows(), |place, sum| {
            let (unknown, sd) = self.active[place];
            sd * sums[(sum, unknown)]
        });
        lower_times(&self.inverse_factor, in_sds.as_ref())
    }

    /// A random draw of θ less its mean, from independent standard `normal` numbers.
    pub fn draw_error(&self, mut normal: impl FnMut() -> f64) -> Vec<f64> {
        let in_sds = self.inverse_factor.transpose() * Col::from_fn(self.active.len(), |_| normal());
        let mut error = vec![0.0; self.mean.len()];
        for (place, &(unknown, sd)) in self.active.iter().enumerate() {
            error[unknown] = sd * in_sds[place];
        }
        error
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(readings: &[usize]) -> (Problem, Sizes) {
        let wave = |a: usize, b: usize| ((7 * a + 3 * b * b + a * b) as f64).sin();
        let shape = |at: usize| Matrix3::from_fn(|a, b| wave(at + a, b)) * Matrix3::from_fn(|a, b| wave(at + b, a));
        let problem = Problem {
            design: Mat::from_fn(3 * readings.len(), 5, |row, unknown| wave(3 * readings[row / 3] + row % 3, unknown)),
            readings: readings.iter().map(|&at| Vector3::from_fn(|row, _| wave(row, at + 9))).collect(),
            priors: vec![Prior { fixed: 0.5, parts: vec![(0, 2.0)] }; 5],
            noises: readings.iter().map(|&at| vec![shape(at)]).collect(),
            fixed_noise: Matrix3::identity() * 0.1,
        };
        let size = vec![Size::new(0.7, 0.1, 1.0)];
        (problem, Sizes { of_priors: size.clone(), of_noise: size, distrust: vec![1.0; readings.len()] })
    }

    #[test]
    fn the_left_out_formulas_agree_with_really_leaving_a_reading_out() {
        let ((whole, sizes), (rest, fewer)) = (problem(&[0, 1, 2, 3]), problem(&[1, 2, 3]));
        let (fitted, without) = (whole.solve(&sizes).unwrap().fitted[0], rest.solve(&fewer).unwrap());
        assert!((fitted.left_out - (whole.readings[0] - whole.predict(&without.mean)[0])).norm() < 1e-7);
        let spread = without.spread_of(whole.design.subrows(0, 3));
        let covariance = Matrix3::from_fn(|a, b| spread.col(a).transpose() * spread.col(b));
        assert!((fitted.left_out_covariance - covariance).norm() < 1e-7);
    }
}
