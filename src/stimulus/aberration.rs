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
/// The defocus at λ µm is q₁ − q₂ / (λ − q₃) dioptres, with these three.
const DEFOCUS: [f64; 3] = [1.7312, 0.63346, 0.21410];
/// That formula has a pole in the ultraviolet. No cone responds below this, so it is held there.
const SHORTEST_NM: f64 = 360.0;
/// The aberrations that all wavelengths share pass a₁ + a₂·exp(−a₃·f) at f cycles per degree, as Williams and
/// colleagues measured.
const ACHROMATIC: [f64; 3] = [0.3481, 0.6519, 0.1212];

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
        let background = palette.light(palette.background_intensities());
        let change = palette.light(intensities).plus(-1.0, &background);
        let passed = background.map(|nm, _| transfer(nm, cycles_per_degree, pupil.diameter_mm));
        let steady = palette.observer().excitation(&background);
        let contrast = |light: &Spectrum| -> [f64; 3] {
            let excitation = palette.observer().excitation(light);
            from_fn(|cone| excitation.0[cone] / steady.0[cone])
        };
        let through_optics = |light: &Spectrum| light.map(|nm, radiance| radiance * passed.at(nm));
        let retinal = contrast(&through_optics(&change));
        let transfer = contrast(&through_optics(&background));
        let on_screen = contrast(&change);
        let leak = Contrast(from_fn(|cone| retinal[cone] - transfer[cone] * on_screen[cone]));
        Self { cycles_per_degree, pupil, retinal: Contrast(retinal), transfer, leak }
    }
}

/// The eye's optical transfer at one wavelength, with 580 nm in focus. It is negative where blur reverses a grating.
pub fn transfer(nm: f64, cycles_per_degree: f64, pupil_mm: f64) -> f64 {
    let wavelength_m = nm * 1e-9;
    let radius_m = pupil_mm * 0.5e-3;
    // Diffraction passes nothing above the pupil's diameter over the wavelength, in cycles per radian.
    let of_cutoff = cycles_per_degree.abs() * (180.0 / PI) * wavelength_m / (2.0 * radius_m);
    if of_cutoff >= 1.0 {
        return 0.0;
    }
    let [q1, q2, q3] = DEFOCUS;
    let dioptres = q1 - q2 / (nm.max(SHORTEST_NM) * 1e-3 - q3);
    // Hopkins's w₂₀: the error of the optical path at the pupil's edge, in metres.
    let w20 = radius_m * radius_m / 2.0 * POWER * dioptres / (POWER + dioptres);
    let [a1, a2, a3] = ACHROMATIC;
    let achromatic = a1 + a2 * (-a3 * cycles_per_degree.abs()).exp();
    achromatic * defocused(of_cutoff, 8.0 * PI * of_cutoff * w20 / wavelength_m)
}

/// Hopkins's integral over the overlap of two shifted pupils, whose phases differ by `phase` per radius.
///
/// With s the share of the cut-off, it is 4/π · ∫ sin²θ·cos(phase·(cos θ − s)) dθ from 0 to arccos s, which is summed
/// by the midpoint rule.
fn defocused(of_cutoff: f64, phase: f64) -> f64 {
    const FEWEST_STEPS: u32 = 48;
    /// The integrand oscillates faster as the phase grows.
    const STEPS_PER_RADIAN: u32 = 2;
    /// Beyond this phase next to nothing passes, and more steps would only cost time.
    const LARGEST_PHASE: f64 = 500.0;
    let steps = FEWEST_STEPS + STEPS_PER_RADIAN * phase.abs().min(LARGEST_PHASE) as u32;
    let step = of_cutoff.acos() / f64::from(steps);
    let mut sum = 0.0;
    for index in 0..steps {
        let (height, across) = ((f64::from(index) + 0.5) * step).sin_cos();
        sum += height * height * (phase * (across - of_cutoff)).cos();
    }
    4.0 / PI * step * sum
}
