//! Every known way in which a stimulus's true contrast may differ from the one asked for.

use std::array::from_fn;

use nalgebra::Vector3;

use super::borrowing::{BorrowingError, borrowing_errors};
use super::delivered::difference;
use super::{Palette, Stimulus};
use crate::colour::{Contrast, Excitation, Spectrum};
use crate::display::checks::{Assumption, Check, Distortion, PROBES, Verdict};
use crate::display::{GunModel, Reading};

/// Errors of contrast, per cone.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    /// Achieved less aimed for. It is known exactly.
    pub rounding: Contrast,
    /// What refining added on purpose, to undo the model's measured error.
    pub correction: Option<Contrast>,
    /// What a slow video amplifier does to mixed pixels, if the pixel check was measured.
    pub dither: Option<Contrast>,
    /// One SD, from the meter's noise and the model's own error.
    pub measurement: Option<Contrast>,
    /// If the meter reads every wavelength 1 nm too long.
    pub wavelength: Contrast,
    /// Empty if the spectra are the display's own.
    pub borrowed_spectra: Vec<BorrowingError>,
    /// What each assumption that warned or failed would do, unless it is corrected.
    pub assumptions: Vec<AssumptionError>,
}

/// The error of contrast that one broken assumption would cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AssumptionError {
    pub assumption: Assumption,
    pub error: Contrast,
}

impl Budget {
    /// Per cone, the error from borrowed spectra on the kind of display where it is worst.
    pub fn worst_borrowing(&self) -> Option<Contrast> {
        let kinds = self.borrowed_spectra.iter().map(|error| error.rms);
        kinds.reduce(|worst, rms| Contrast(from_fn(|cone| worst.0[cone].max(rms.0[cone]))))
    }
}

impl Palette<'_> {
    /// One SD, per cone, of a stimulus's true contrast, from the meter's noise and the model's own error at that colour.
    pub fn uncertainty(&self, stimulus: &Stimulus) -> Option<Contrast> {
        let Contrast(sds) = self.model().contrast_sd(self.matrix(), self.background_intensities(), stimulus.shown)?;
        let of_frame = self.frame().map_or(0.0, |frame| frame.sd(stimulus.shown));
        Some(Contrast(sds.map(|sd| sd.hypot(of_frame))))
    }

    /// The budget of a stimulus, from the checks and the readings of the display's profile.
    pub fn budget(&self, stimulus: &Stimulus, checks: &[Check], readings: &[Reading]) -> Budget {
        let dither = self.dither_cost(stimulus.mean_codes(), checks);
        Budget {
            rounding: stimulus.delivered().error(),
            correction: stimulus.correction,
            dither: dither.filter(|_| stimulus.delivery.mixes_pixels()),
            measurement: self.uncertainty(stimulus),
            wavelength: self.wavelength_error(stimulus),
            borrowed_spectra: borrowing_errors(self, stimulus.shown, readings),
            assumptions: self.assumption_errors(stimulus, checks),
        }
    }

    /// If the meter puts at λ the light of λ − 1 nm, a cone's true excitation is Σ radiance(λ)·fundamental(λ − 1 nm).
    fn wavelength_error(&self, stimulus: &Stimulus) -> Contrast {
        const SHIFT_NM: f64 = 1.0;
        let excitation = |intensities| {
            let light = self.light(intensities);
            let of_cone =
                |cone: &Spectrum| light.samples().map(|(nm, radiance)| radiance * cone.at(nm - SHIFT_NM)).sum();
            Excitation(self.observer().fundamentals().each_ref().map(of_cone))
        };
        let shifted = excitation(stimulus.shown).contrast_on(excitation(self.background_intensities()));
        difference(shifted, stimulus.achieved)
    }

    fn assumption_errors(&self, stimulus: &Stimulus, checks: &[Check]) -> Vec<AssumptionError> {
        let mut errors = Vec::new();
        for check in checks.iter().filter(|check| check.verdict >= Verdict::Warn) {
            let error = match check.distortion {
                // It is in the measurement's share already.
                Distortion::None if check.assumption == Assumption::Repeatability => continue,
                // So is what is left of a corrected fault.
                _ if check.left.is_some()
                    && (check.assumption != Assumption::SpatialIndependence || self.other_area().is_some()) =>
                {
                    continue;
                }
                // It has no direction, so each cone may get all of it.
                Distortion::None => Contrast([check.cost * self.share_of_probes(stimulus); 3]),
                distortion => distortion.error(self.matrix(), self.background_intensities(), stimulus.shown),
            };
            errors.push(AssumptionError { assumption: check.assumption, error });
        }
        errors
    }

    /// How far a stimulus moves the guns, against the [`PROBES`] that a check's cost is stated for. A smooth error of the
    /// model is nearly the same in the background as in a stimulus close to it, and then cancels from the contrast.
    fn share_of_probes(&self, stimulus: &Stimulus) -> f64 {
        let length = |contrast| Vector3::from(self.matrix().change(contrast, self.background_excitation())).norm();
        length(stimulus.achieved) / PROBES.into_iter().map(length).fold(f64::INFINITY, f64::min)
    }

    /// The most that a slow video amplifier does to dither near the background: with half of the pixels raised.
    pub fn worst_dither_cost(&self, checks: &[Check]) -> Option<Contrast> {
        let highest_below = self.depth().max_code() - 1;
        self.dither_cost(self.background().map(|code| f64::from(code.min(highest_below)) + 0.5), checks)
    }

    /// The contrast that a slow video amplifier adds to pixels that mix the codes around `mean_codes`.
    ///
    /// It smooths the drive before the gun's curve acts on it (Pelli 1997, Spatial Vision 10, 443). Fully
    /// smoothed, pixels give the light of their mean drive and not their mean light. The pixel check says
    /// how much of that gap is lost between black and white, and the same share is lost between two codes.
    fn dither_cost(&self, mean_codes: [f64; 3], checks: &[Check]) -> Option<Contrast> {
        let half_lit_error = checks.iter().find_map(|check| match check.distortion {
            Distortion::FineDetail(share) => Some(share),
            _ => None,
        })?;
        let top = f64::from(self.depth().max_code());
        let change = |gun: &GunModel, code: f64| {
            // The stored curve is straight between codes, so only the power law has a gap there.
            let light = |code: f64| (code / top).powf(gun.power_law.gamma);
            let gap = |low: f64, high: f64, share_high: f64| {
                let mean_light = light(low) + share_high * (light(high) - light(low));
                mean_light - light(low + share_high * (high - low))
            };
            // A half-lit pattern should give half of the full light.
            let half_lit_loss = -0.5 * half_lit_error;
            let half_lit_gap = gap(0.0, top, 0.5);
            let share_lost = if half_lit_gap == 0.0 { 0.0 } else { (half_lit_loss / half_lit_gap).clamp(-1.0, 1.0) };
            -share_lost * gap(code.floor(), code.ceil(), code.fract())
        };
        let background = self.background_intensities();
        let changed = from_fn(|gun| background[gun] + change(&self.model().guns[gun], mean_codes[gun]));
        Some(self.contrast_at(changed))
    }
}
