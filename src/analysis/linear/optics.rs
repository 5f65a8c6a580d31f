//! The eye and the display as linear systems, and the display's departures from one.

use std::f64::consts::{LN_2, PI, TAU};

use super::Harmonics;
use crate::colour::Contrast;
use crate::display::Levels;
use crate::stimulus::{Delivery, Palette, StimulusError};

/// Westheimer's linespread is a Gaussian plus an exponential: the height and the rate of each, for arcmin.
const GAUSSIAN: (f64, f64) = (0.47, 3.3);
const EXPONENTIAL: (f64, f64) = (0.53, 0.93);

/// The linespread of the eye with a 3 mm pupil, 1 at its peak.
pub fn linespread(arcmin: f64) -> f64 {
    GAUSSIAN.0 * (-GAUSSIAN.1 * arcmin * arcmin).exp() + EXPONENTIAL.0 * (-EXPONENTIAL.1 * arcmin.abs()).exp()
}

/// Its integral from 0.
pub fn linespread_up_to(arcmin: f64) -> f64 {
    GAUSSIAN.0 * (PI / GAUSSIAN.1).sqrt() / 2.0 * libm::erf(GAUSSIAN.1.sqrt() * arcmin)
        - EXPONENTIAL.0 / EXPONENTIAL.1 * (-EXPONENTIAL.1 * arcmin.abs()).exp_m1() * arcmin.signum()
}

/// The share of a grating's contrast that it leaves: its Fourier transform.
pub fn eye_transfer(cycles_per_degree: f64) -> f64 {
    let transform = |per_arcmin: f64| {
        GAUSSIAN.0 * (PI / GAUSSIAN.1).sqrt() * (-(PI * per_arcmin).powi(2) / GAUSSIAN.1).exp()
            + EXPONENTIAL.0 * 2.0 * EXPONENTIAL.1 / (EXPONENTIAL.1.powi(2) + (TAU * per_arcmin).powi(2))
    };
    transform(cycles_per_degree / 60.0) / transform(0.0)
}

/// A CRT's spot as a Gaussian, 1 at its peak. `width` is at half height, in the unit of `distance`.
pub fn spot(distance: f64, width: f64) -> f64 {
    (-4.0 * LN_2 * (distance / width).powi(2)).exp()
}

/// The share of a grating's contrast that such a spot leaves, for a frequency in cycles per unit of `width`.
pub fn spot_transfer(frequency: f64, width: f64) -> f64 {
    (-(PI * width * frequency).powi(2) / (4.0 * LN_2)).exp()
}

/// A spread at whole steps from `-reach` to `reach`, scaled to a sum of 1.
pub fn sampled(reach: usize, spread: impl Fn(f64) -> f64) -> Vec<f64> {
    let samples: Vec<f64> = (0..=2 * reach).map(|at| spread(at as f64 - reach as f64)).collect();
    let sum: f64 = samples.iter().sum();
    samples.into_iter().map(|sample| sample / sum).collect()
}

/// One period of a luminance grating as the display gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Grating {
    /// In cd/m².
    pub luminances: Vec<f64>,
    /// The contrast of the fundamental and of each harmonic after it.
    pub harmonics: Vec<f64>,
}

impl Grating {
    const SAMPLES: usize = 256;
    const HARMONICS: usize = 9;

    /// The grating with its light corrected for gamma, and then with its codes sinusoidal between the same extremes.
    /// Both are rounded to whole codes.
    pub fn corrected_and_not(palette: &Palette, contrast: f64) -> Result<[Self; 2], StimulusError> {
        let codes = |share: f64| Ok(palette.isolate_by(Contrast([contrast * share; 3]), Delivery::Rounded)?.codes);
        let wave = || (0..Self::SAMPLES).map(|at| (TAU * at as f64 / Self::SAMPLES as f64).sin());
        let corrected = wave().map(codes).collect::<Result<Vec<_>, StimulusError>>()?;
        let [low, high] = [codes(-1.0)?, codes(1.0)?].map(|codes| codes.map(f64::from));
        let between =
            |share: f64| [0, 1, 2].map(|gun| (low[gun] + (high[gun] - low[gun]) * (share + 1.0) / 2.0).round() as u16);
        Ok([corrected, wave().map(between).collect()].map(|codes| Self::of(palette, &codes)))
    }

    fn of(palette: &Palette, codes: &[[u16; 3]]) -> Self {
        let light = palette.spectra().luminances();
        let guns = light.guns.unwrap_or_default();
        let luminance = |&codes: &[u16; 3]| {
            let intensities = palette.amounts(palette.model().intensities(Levels::from_codes(codes, palette.depth())));
            light.ambient + (0..3).map(|gun| guns[gun] * intensities[gun]).sum::<f64>()
        };
        let luminances: Vec<f64> = codes.iter().map(luminance).collect();
        let series = Harmonics::of(&luminances);
        Self { harmonics: (1..=Self::HARMONICS).map(|f| series.amplitude(f) / series.cosines[0]).collect(), luminances }
    }

    /// The harmonics together, as a share of the fundamental.
    pub fn distortion(&self) -> f64 {
        self.harmonics.iter().skip(1).map(|contrast| contrast * contrast).sum::<f64>().sqrt()
            / self.harmonics.first().unwrap_or(&0.0).max(1e-12)
    }
}
