//! A grating's cone contrast on the retina, after the eye's longitudinal chromatic aberration.
//!
//! The model is Marimont & Wandell's (1994), with the constants that ISETCam uses for it.

use std::array::from_fn;
use std::f64::consts::PI;
use std::ops::RangeInclusive;

use serde::Serialize;

use super::Palette;
use super::physiology::Pupil;
use crate::colour::{Contrast, Spectrum};

/// The spatial frequencies that the model covers, in cycles per degree.
pub const FREQUENCIES: RangeInclusive<f64> = 0.0..=60.0;
/// The eye's power, in dioptres.
const POWER: f64 = 1.0 / 0.017;

/// A grating, or a Gabor's carrier, as the cones get it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Aberration {
    pub cycles_per_degree: f64,
    pub pupil: Pupil,
    /// The cone contrast on the retina.
    pub retinal: Contrast,
    /// The share of its contrast that each cone keeps of a grating in the background's own colour.
    pub transfer: [f64; 3],
    /// The part of `retinal` that is not the screen's contrast times `transfer`: all that a silent cone gets.
    pub leak: Contrast,
}

impl Aberration {
    /// For a grating whose peak has the guns at `intensities`.
    pub fn of(palette: &Palette, intensities: [f64; 3], cycles_per_degree: f64, pupil: Pupil) -> Self {
        let background = palette.spectra().mix(palette.background_intensities());
        let change = palette.spectra().mix(intensities).plus(-1.0, &background);
        let passed = background.map(|nm, _| transfer(nm, cycles_per_degree, pupil.diameter_mm));
        let steady = palette.observer().excitation(&background);
        let contrast = |light: &Spectrum| -> [f64; 3] {
            let excitation = palette.observer().excitation(light);
            from_fn(|cone| excitation.0[cone] / steady.0[cone])
        };
        let [retinal, transfer] =
            [&change, &background].map(|light| contrast(&light.map(|nm, radiance| radiance * passed.at(nm))));
        let on_screen = contrast(&change);
        let leak = Contrast(from_fn(|cone| retinal[cone] - transfer[cone] * on_screen[cone]));
        Self { cycles_per_degree, pupil, retinal: Contrast(retinal), transfer, leak }
    }
}

/// The eye's optical transfer at one wavelength, with 580 nm in focus. It is negative where blur reverses a grating.
pub fn transfer(nm: f64, cycles_per_degree: f64, pupil_mm: f64) -> f64 {
    let (wavelength, radius) = (nm * 1e-9, pupil_mm * 0.5e-3);
    let of_cutoff = cycles_per_degree.abs() * (180.0 / PI) * wavelength / (2.0 * radius);
    if of_cutoff >= 1.0 {
        return 0.0;
    }
    // The formula has a pole in the ultraviolet, where no cone responds.
    let dioptres = 1.7312 - 0.63346 / (nm.max(360.0) * 1e-3 - 0.21410);
    let w20 = radius * radius / 2.0 * POWER * dioptres / (POWER + dioptres);
    // Williams and colleagues' measure of the aberrations that all wavelengths share.
    let achromatic = 0.3481 + 0.6519 * (-0.1212 * cycles_per_degree.abs()).exp();
    achromatic * defocused(of_cutoff, 8.0 * PI * of_cutoff * w20 / wavelength)
}

/// Hopkins's integral over the overlap of two shifted pupils, whose phases differ by `phase` per radius.
fn defocused(of_cutoff: f64, phase: f64) -> f64 {
    let steps = 48 + 2 * phase.abs().min(500.0) as u32;
    let step = of_cutoff.acos() / f64::from(steps);
    let strips = (0..steps).map(|index| {
        let (height, across) = ((f64::from(index) + 0.5) * step).sin_cos();
        height * height * (phase * (across - of_cutoff)).cos()
    });
    4.0 / PI * step * strips.sum::<f64>()
}
