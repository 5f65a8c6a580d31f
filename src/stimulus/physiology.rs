//! What a stimulus does in the eye beyond cone contrast: rods, melanopsin, trolands and isomerisations.

use std::array::from_fn;
use std::f64::consts::FRAC_PI_4;
use std::ops::RangeInclusive;

use serde::Serialize;

use super::Palette;

/// The pupil diameters that an eye can have, in mm.
pub const PUPILS_MM: RangeInclusive<f64> = 0.5..=10.0;
/// Planck's constant times the speed of light, in J·m.
const HC: f64 = 1.986_445_86e-25;

/// The pupil through which a stimulus is seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pupil {
    pub diameter_mm: f64,
    pub estimated: bool,
}

impl Pupil {
    /// The measured diameter, or else a rough one from the background's luminance.
    pub fn new(measured_mm: Option<f64>, palette: &Palette) -> Self {
        let estimate = || rough_pupil_mm(palette.luminance(palette.background()));
        Self { diameter_mm: measured_mm.unwrap_or_else(estimate), estimated: measured_mm.is_none() }
    }

    pub fn area_mm2(self) -> f64 {
        FRAC_PI_4 * self.diameter_mm.powi(2)
    }
}

/// The conventional rough diameter at a luminance L in cd/m²: 5 − 3·tanh(0.4·log₁₀ L) mm.
fn rough_pupil_mm(luminance: f64) -> f64 {
    const AT_ONE_CANDELA_MM: f64 = 5.0;
    /// It runs from 2 mm in bright light to 8 mm in the dark.
    const HALF_RANGE_MM: f64 = 3.0;
    const PER_DECADE: f64 = 0.4;
    AT_ONE_CANDELA_MM - HALF_RANGE_MM * (PER_DECADE * luminance.max(0.0).log10()).tanh()
}

/// The figures behind an isomerisation rate, on which authors differ.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Retina {
    /// From the nodal point to the retina.
    pub nodal_distance_mm: f64,
    /// The diameter of a cone's inner segment.
    pub aperture_um: f64,
    /// Isomerisations per absorbed photon.
    pub quantum_efficiency: f64,
}

impl Retina {
    /// Rodieck's eye, at the fovea.
    const FOVEA: Self = Self { nodal_distance_mm: 16.1, aperture_um: 2.3, quantum_efficiency: 0.667 };
}

/// One light's strength.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Exposure {
    /// In cd/m².
    pub luminance: f64,
    /// In scotopic cd/m².
    pub scotopic_luminance: f64,
    /// In W/(sr·m²).
    pub melanopic_radiance: f64,
    pub trolands: f64,
    pub scotopic_trolands: f64,
    /// Per L, M and S cone per second.
    pub isomerisations: [f64; 3],
}

/// A stimulus and its background, in the eye. Rods and melanopsin are those of CIE S 026 for any observer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Physiology {
    pub rod_contrast: f64,
    pub melanopsin_contrast: f64,
    pub background: Exposure,
    pub stimulus: Exposure,
    pub pupil: Pupil,
    pub retina: Retina,
}

impl Physiology {
    /// For a stimulus with the guns at `intensities`.
    ///
    /// A cone's isomerisations per second are Σ radiance(λ)·λ/hc·absorptance(λ)·Δλ, times the pupil's solid angle as
    /// seen from the retina, the cone's aperture and the quantum efficiency. The Stiles-Crawford effect is ignored.
    pub fn of(palette: &Palette, intensities: [f64; 3], pupil: Pupil) -> Self {
        let retina = Retina::FOVEA;
        let solid_angle = pupil.area_mm2() / retina.nodal_distance_mm.powi(2);
        let aperture_m2 = FRAC_PI_4 * (retina.aperture_um * 1e-6).powi(2);
        let per_excitation = (palette.observer().absorption_scale())
            .map(|nm| nm * 1e-9 / HC * solid_angle * aperture_m2 * retina.quantum_efficiency);
        let [background, stimulus] = [palette.background_intensities(), intensities].map(|guns| {
            let light = palette.light(guns);
            let excitation = palette.excitation(guns);
            let luminance = light.luminance();
            let scotopic_luminance = light.scotopic_luminance();
            Exposure {
                luminance,
                scotopic_luminance,
                melanopic_radiance: light.melanopic_radiance(),
                trolands: luminance * pupil.area_mm2(),
                scotopic_trolands: scotopic_luminance * pupil.area_mm2(),
                isomerisations: from_fn(|cone| excitation.0[cone] * per_excitation[cone]),
            }
        });
        Self {
            rod_contrast: stimulus.scotopic_luminance / background.scotopic_luminance - 1.0,
            melanopsin_contrast: stimulus.melanopic_radiance / background.melanopic_radiance - 1.0,
            background,
            stimulus,
            pupil,
            retina,
        }
    }
}
