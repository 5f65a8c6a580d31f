//! Each gun's curve, from what every reading says of it once all else in that reading is accounted for.

use nalgebra::{Matrix3, Vector3};

use super::regression::{Sizes, whitener};
use super::state::{Noise, Site, State, Step, along};
use super::unknowns::Role;
use crate::display::gamma::{self, Curve, GammaFit, Sample};
use crate::display::{FitError, Gun};

/// What one reading says of one gun's intensity.
#[derive(Clone, Copy)]
pub struct Share {
    pub level: f64,
    /// Its drive has been through the stairs.
    pub sample: Sample,
    /// From the meter and the other guns.
    pub sd: f64,
    /// From the gun's own uneven codes.
    pub roughness: f64,
}

/// For each reading that a gun is on in, its intensity by the step's curve, plus its part of the residual r.
///
/// With a the signal per unit of intensity and C the noise, that part is aᵀ·C⁻¹·r / aᵀ·C⁻¹·a, by generalised least
/// squares. Noise that is common to X, Y and Z drops out of it, as the other two guns show how large that was.
pub fn shares(gun: Gun, state: &State, step: &Step, sites: &[Site], sizes: &Sizes) -> Vec<Share> {
    /// A photometer says next to nothing of a dim gun in a bright mixture.
    const VAGUEST: f64 = 0.003;
    let of_curve =
        step.unknowns.iter().zip(&step.solution.mean).filter(|(unknown, _)| unknown.role == Role::Curve(gun));
    let of_curve = Vec::from_iter(of_curve.map(|(unknown, &mean)| (unknown.adds[0].0, mean)));
    let mut shares = Vec::new();
    for (row, ((site, fitted), slopes)) in sites.iter().zip(&step.solution.fitted).zip(state.slopes(sites)).enumerate()
    {
        let (level, drives) = (site.levels.0[gun.index()], state.drives(site));
        let trends = along(&state.trends, drives);
        let place = state.on_trends(site);
        let departure: f64 = of_curve.iter().map(|&(feature, mean)| mean * place.value(feature)).sum();

        let direction: Vector3<f64> = slopes.column(gun.index()).into();
        let sd = |noise: Noise| sizes.of_noise[noise as usize].now.sqrt();
        let of_foot = sd(Noise::OfFeet) * f64::from(drives[gun.index()] > 0.0);
        let roughness = of_foot.hypot(sd(Noise::OfCodes) * state.code_step(gun, drives[gun.index()]));
        let own_noise: Matrix3<f64> = direction * direction.transpose() * roughness.powi(2);
        let whitener = whitener((fitted.noise - own_noise) * sizes.distrust[row]).filter(|_| level > 0.0);
        let Some(whitener) = whitener else { continue };
        let precision = (whitener * direction).norm_squared();
        let part = (whitener * direction).dot(&(whitener * fitted.residual)) / precision;
        let sample = Sample { drive: drives[gun.index()], reading: trends[gun.index()] + departure + part };
        let sd = precision.sqrt().recip();
        if state.has_colour || sd < VAGUEST || site.levels.lone_gun().is_some() {
            shares.push(Share { level, sample, sd, roughness });
        }
    }
    shares
}

/// The curve through a gun's shares. It starts at zero by definition.
pub fn fit(gun: Gun, shares: &[Share]) -> Result<GammaFit, FitError> {
    const ORIGIN_SD: f64 = 1e-6;
    let origin = Sample { drive: 0.0, reading: 0.0 };
    let samples = Vec::from_iter(shares.iter().map(|share| share.sample).chain([origin]));
    let mut sds = Vec::from_iter(shares.iter().map(|share| share.sd.hypot(share.roughness)).chain([ORIGIN_SD]));
    let fit = |sds: &[f64]| gamma::fit_with_noise(&samples, sds).map_err(|error| FitError::Curve(gun, error));
    let first = fit(&sds)?;
    if first.outliers.is_empty() {
        return Ok(first);
    }
    // Whether a reading is spoilt is judged by all three guns. One gun that is far off has an odd code.
    for &outlier in &first.outliers {
        sds[outlier] = sds[outlier].max((samples[outlier].reading - first.predict(samples[outlier].drive)).abs());
    }
    fit(&sds)
}

/// A fit's curve from the true origin, which a flat foot's mean may have left.
pub fn from_origin(fit: &GammaFit) -> Curve {
    /// A smaller share of the range is noise.
    const LEAST_LIFT: f64 = 3e-4;
    let lifted = (1..=255).map(|code| (fit.predict(f64::from(code) / 255.0) / fit.predict(1.0)).max(0.0));
    let curve = Curve::try_from(Vec::from_iter([0.0].into_iter().chain(lifted))).ok();
    curve.filter(|_| fit.black.abs() > LEAST_LIFT).unwrap_or_else(|| fit.curve.clone())
}
