//! How far the joint fit may be off, in the forms that a profile keeps.

use faer::Mat;
use nalgebra::{Matrix3, SMatrix};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::fitting::{Data, Settled};
use super::regression::Solution;
use super::state::{Noise, Site};
use super::unknowns::{self, Role};
use crate::display::gamma::{self, MODE_DRIVES};
use crate::display::gun_errors::shortened;
use crate::display::mixing::{Feature, Term};
use crate::display::{Gun, GunErrors, Levels};

/// An SD from this many draws is good to a tenth of itself.
pub const DRAWS: usize = 48;
/// They are most of a profile's text, so they are rounded to millionths.
const PER_UNIT: f64 = 1e6;

/// Draws of the errors of the curves, and of all else. Each of some fits gives as many, since any may be the right one.
pub fn drawn_errors(fits: &[&Settled]) -> [Vec<Term>; 2] {
    let unknowns = Vec::from_iter(fits.iter().flat_map(|fit| fit.step.unknowns.iter().cloned()));
    let (mut draws, mut start) = (Vec::new(), 0);
    for (number, fit) in fits.iter().enumerate() {
        for own in draws_of(&fit.step.solution, DRAWS / fits.len(), number as u64) {
            let mut draw = vec![0.0; unknowns.len()];
            draw[start..start + own.len()].copy_from_slice(&own);
            draws.push(draw);
        }
        start += fit.step.unknowns.len();
    }
    let of_curves = unknowns::terms(&unknowns, &draws, |role| matches!(role, Role::Curve(_)));
    let of_rest = unknowns::terms(&unknowns, &draws, |role| !matches!(role, Role::Curve(_)));
    [of_curves, of_rest].map(rounded)
}

/// The seed is fixed, so that one set of readings gives one fit.
pub fn draws_of(solution: &Solution, count: usize, seed: u64) -> Vec<Vec<f64>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| solution.draw_error(|| random.sample(StandardNormal))).collect()
}

pub fn rounded(mut terms: Vec<Term>) -> Vec<Term> {
    for amount in terms.iter_mut().flat_map(|term| &mut term.amounts) {
        // Adding zero turns -0 into 0.
        *amount = (*amount * PER_UNIT).round() / PER_UNIT + 0.0;
    }
    terms
}

impl Settled {
    /// One SD of a code's light about its curve, in codes.
    pub fn roughness(&self) -> f64 {
        self.sizes.of_noise[Noise::OfCodes as usize].now.sqrt()
    }

    /// Samples that say as much of the meter's noise as this fit does: its SD, once for every two readings.
    pub fn scatter(&self) -> Vec<f64> {
        let variance: f64 =
            [Noise::Common, Noise::OfChannels].map(|noise| self.sizes.of_noise[noise as usize].now).iter().sum();
        vec![variance.sqrt(); self.sizes.distrust.len() / 2]
    }

    /// The covariance of some features' amounts of one gun's light.
    fn covariance<const N: usize>(&self, sum: impl Fn(usize, Feature, [f64; 3]) -> f64) -> SMatrix<f64, N, N> {
        let unknowns = &self.step.unknowns;
        let sums = Mat::from_fn(N, unknowns.len(), |row, unknown| {
            match (unknowns[unknown].role, &unknowns[unknown].adds[..]) {
                (Role::Basis | Role::Curve(_), [(feature, amounts)]) => sum(row, *feature, (*amounts).into()),
                _ => 0.0,
            }
        });
        let spread = self.step.solution.spread_of(sums.as_ref());
        SMatrix::from_fn(|a, b| spread.col(a).transpose() * spread.col(b))
    }

    /// The errors of one gun alone. `interaction` is one that is too slight to correct.
    pub fn gun_errors(&self, gun: Gun, interaction: f64) -> GunErrors {
        let drives: [f64; MODE_DRIVES] = std::array::from_fn(|at| at as f64 / (MODE_DRIVES - 1) as f64);
        let places = drives.map(|drive| self.state.on_trends(&Site::of_levels(Levels::only(gun, drive * Levels::MAX))));
        let of_light = self.covariance(|at, feature, amounts| places[at].value(feature) * amounts[gun.index()]);
        let mut curve = gamma::modes(of_light);
        // Uneven codes are as two waves, a quarter of a cycle apart, that are too short for the modes' drives to follow.
        for phase in 0..2 {
            let wave = |at: usize| [0.0, 1.0, 0.0, -1.0][(at + phase) % 4];
            let error = |at: usize| wave(at) * self.roughness() * self.state.code_step(gun, drives[at]);
            curve.push((0..MODE_DRIVES).map(error).collect());
        }
        curve.iter_mut().flatten().for_each(|error| *error = shortened(*error));

        let of_colour: Matrix3<f64> = self.covariance(|into, feature, amounts| {
            if feature == Feature::Intensity(gun) && into != gun.index() { amounts[into] } else { 0.0 }
        });
        GunErrors { curve, colour: GunErrors::colour_axes(of_colour), interaction }
    }

    /// The RMS error of the model at the mixtures, each when left out, as a share of its light.
    ///
    /// A left-out reading misses by the meter's noise too, and that is mostly the larger. So this takes the model's part
    /// of each miss's variance, and widens it if the real misses are larger than expected.
    pub fn left_out_error(&self, data: Data) -> f64 {
        let least = self.state.least_light();
        let (mut variance, mut surprise, mut count) = (0.0, 0.0, f64::MIN_POSITIVE);
        for ((point, fitted), &distrust) in data.points.iter().zip(&self.step.solution.fitted).zip(&self.sizes.distrust)
        {
            if point.is_mixture() && distrust == 1.0 {
                variance += fitted.left_out_covariance.trace().max(0.0) / point.signal.norm().max(least).powi(2);
                surprise += fitted.surprise();
                count += 1.0;
            }
        }
        let numbers = if self.state.has_colour { 3.0 } else { 1.0 };
        (variance / count * (surprise / count / numbers).max(1.0)).sqrt()
    }
}
