//! The fitted display: light = M·e + ambient, with e from each gun's curve, plus any mixing.

use std::array::from_fn;

use nalgebra::{Matrix3, Vector3};

use super::gamma::{Curve, GammaFit, PowerLaw};
use super::mixing::{Mixing, Warp};
use super::{ConeMatrix, Depth, Emission, FrameLoad, Gun, GunErrors, Levels, Luminances, ModelError, Spectra};
use crate::colour::{Observer, Spectrum, typical_crt_phosphors};

/// How one gun's light follows its level.
#[derive(Clone, Debug, PartialEq)]
pub struct GunModel {
    /// For reporting, in relative intensity. Predictions use `curve`.
    pub power_law: PowerLaw,
    /// The drive up to which the gun stays dark.
    pub flat_until: Option<f64>,
    /// The drive from which its light no longer rises.
    pub saturated_from: Option<f64>,
    pub curve: Curve,
    /// Empty for a curve that has no readings behind it.
    pub errors: GunErrors,
}

impl GunModel {
    /// A fitted curve in relative intensity, with the errors of that fit alone.
    pub fn of_fit(fit: &GammaFit) -> Self {
        let GammaFit { power_law, flat_until, saturated_from, curve, modes, .. } = fit.in_relative_intensity();
        let errors = GunErrors { curve: modes, ..GunErrors::default() };
        Self { power_law, flat_until, saturated_from, curve, errors }
    }
}

/// A display's light at any levels.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub guns: [GunModel; 3],
    pub emission: Emission,
    /// `None` where the guns simply add up.
    pub mixing: Option<Mixing>,
    /// `None` unless the light was found to depend on the whole frame, and that was measured.
    pub frame_load: Option<FrameLoad>,
}

impl Model {
    /// A typical CRT's phosphors with pure power curves, a white of 100 cd/m² and no ambient light.
    pub fn ideal(gamma: f64) -> Self {
        let gun = GunModel {
            power_law: PowerLaw { alpha: 1.0, gamma, beta: 0.0 },
            flat_until: None,
            saturated_from: None,
            curve: Curve::power(gamma),
            errors: GunErrors::default(),
        };
        let guns = typical_crt_phosphors().clone();
        let dark = guns[0].scaled(0.0);
        Self::additive(from_fn(|_| gun.clone()), Spectra::measured(guns, dark).into())
    }

    /// One whose guns simply add up.
    pub fn additive(guns: [GunModel; 3], emission: Emission) -> Self {
        Self { guns, emission, mixing: None, frame_load: None }
    }

    pub fn curve(&self, gun: Gun) -> &Curve {
        &self.guns[gun.index()].curve
    }

    /// The guns' relative intensities, 0 to 1: the vector e.
    pub fn intensities(&self, levels: Levels) -> [f64; 3] {
        let drives = levels.drives();
        from_fn(|gun| self.guns[gun].curve.intensity(drives[gun]))
    }

    /// The codes whose light is nearest to the given intensities, gun by gun.
    pub fn nearest_codes(&self, intensities: [f64; 3], depth: Depth) -> [u16; 3] {
        let top = f64::from(depth.max_code());
        from_fn(|gun| {
            let curve = &self.guns[gun].curve;
            let exact = curve.drive(intensities[gun]) * top;
            let miss = |code: f64| (curve.intensity(code / top) - intensities[gun]).abs();
            let nearest = if miss(exact.floor()) <= miss(exact.ceil()) { exact.floor() } else { exact.ceil() };
            nearest as u16
        })
    }

    /// The usual background: every gun at half its light.
    pub fn half_light(&self, depth: Depth) -> [u16; 3] {
        self.nearest_codes([0.5; 3], depth)
    }

    pub fn spectra(&self) -> Result<&Spectra, ModelError> {
        match &self.emission {
            Emission::Spectra(spectra) => Ok(spectra),
            Emission::Luminances(_) => Err(ModelError::NoSpectra),
        }
    }

    /// Of each gun alone, and of their sum.
    pub fn luminances(&self) -> Luminances {
        match &self.emission {
            Emission::Spectra(spectra) => spectra.luminances(),
            Emission::Luminances(luminances) => *luminances,
        }
    }

    /// The same with the real white, which need not be the sum of the guns.
    pub fn true_luminances(&self) -> Luminances {
        let summed = self.luminances();
        let white = self.mixing.as_ref().and_then(|_| self.luminance(Levels::WHITE));
        Luminances { white: white.unwrap_or(summed.white), ..summed }
    }

    /// In cd/m². Where only greys were measured, only greys are known.
    pub fn luminance(&self, levels: Levels) -> Option<f64> {
        self.luminances().at(levels, self.amounts(self.intensities(levels)))
    }

    /// How much of each gun's light there is at some intensities. That decides X, Y and Z.
    pub fn amounts(&self, intensities: [f64; 3]) -> [f64; 3] {
        self.mixing.as_ref().map_or(intensities, |mixing| mixing.of_guns(intensities))
    }

    /// The light at the given levels.
    pub fn light(&self, levels: Levels) -> Result<Spectrum, ModelError> {
        Ok(self.light_of(self.spectra()?, self.intensities(levels)))
    }

    /// The light at some intensities, given the model's own `spectra`.
    pub(crate) fn light_of(&self, spectra: &Spectra, intensities: [f64; 3]) -> Spectrum {
        let Some(mixing) = &self.mixing else { return spectra.mix(intensities) };
        let lights = spectra.guns.iter().chain(&mixing.emitters);
        let amounts = mixing.amounts(intensities.map(|intensity| intensity.clamp(0.0, 1.0)));
        lights.zip(amounts).fold(spectra.ambient.clone(), |sum, (light, amount)| sum.plus(amount, light))
    }

    /// The mixing as an observer's cones see it. `matrix` is that observer's H.
    pub fn warp(&self, observer: &Observer, matrix: &ConeMatrix) -> Warp {
        let Some(mixing) = &self.mixing else { return Warp::default() };
        let inverse = Matrix3::from(matrix.inverse_rows()).transpose();
        let equivalent = |emitter| (inverse * Vector3::from(observer.excitation(emitter).0)).into();
        Warp::new(mixing, &Vec::from_iter(mixing.emitters.iter().map(equivalent)))
    }

    /// The additive part, H = BᵀM, for an observer, where the columns of B are its cone fundamentals and those of M the guns' spectra.
    pub fn cone_matrix(&self, observer: &Observer) -> Result<ConeMatrix, ModelError> {
        let Spectra { guns, ambient, .. } = self.spectra()?;
        let columns = guns.each_ref().map(|gun| observer.excitation(gun).0);
        ConeMatrix::new(from_fn(|cone| from_fn(|gun| columns[gun][cone])), observer.excitation(ambient))
    }
}
