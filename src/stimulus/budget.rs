//! Every known way in which a stimulus's true contrast may differ from the one asked for.

use std::array::from_fn;

use super::{Palette, Stimulus};
use crate::colour::{Contrast, Excitation};
use crate::display::checks::{Assumption, Check, Distortion, Verdict};

/// Errors of contrast, per cone.
#[derive(Clone, Debug, PartialEq)]
pub struct Budget {
    /// Achieved less asked. It is known exactly.
    pub rounding: Contrast,
    /// One SD, from the meter's noise.
    pub measurement: Option<Contrast>,
    /// If the meter reads every wavelength 1 nm too long.
    pub wavelength: Contrast,
    /// What each assumption that warned or failed would do.
    pub assumptions: Vec<(Assumption, Contrast)>,
}

impl Palette<'_> {
    /// One SD, per cone, of a stimulus's true contrast, from the meter's noise in the calibration.
    pub fn uncertainty(&self, stimulus: &Stimulus) -> Option<Contrast> {
        self.model().contrast_sd(self.matrix(), self.background_intensities(), stimulus.shown)
    }

    /// The budget of a stimulus on a display with these checks.
    pub fn budget(&self, stimulus: &Stimulus, checks: &[Check]) -> Budget {
        let seen = |intensities| {
            let (light, cones) = (self.spectra().mix(intensities), self.observer().fundamentals().each_ref());
            Excitation(cones.map(|cone| light.samples().map(|(nm, radiance)| radiance * cone.at(nm - 1.0)).sum()))
        };
        let shifted = seen(stimulus.shown).contrast_on(seen(self.background_intensities()));
        let broken = checks.iter().filter(|check| check.verdict != Verdict::Pass);
        let effect = |check: &Check| match check.distortion {
            // These have no direction, or are in the measurement's share already.
            Distortion::None if check.assumption == Assumption::Repeatability => None,
            Distortion::None => Some((check.assumption, Contrast([check.cost; 3]))),
            distortion => {
                Some((check.assumption, distortion.error(self.matrix(), self.background_intensities(), stimulus.shown)))
            }
        };
        let less = |a: Contrast, b: Contrast| Contrast(from_fn(|cone| a.0[cone] - b.0[cone]));
        Budget {
            rounding: less(stimulus.achieved, stimulus.asked),
            measurement: self.uncertainty(stimulus),
            wavelength: less(shifted, stimulus.achieved),
            assumptions: broken.filter_map(effect).collect(),
        }
    }
}

/// Why pixels should not be mixed on a display with these checks, if they should not.
pub fn advice_against_mixing(checks: &[Check]) -> Option<String> {
    let check = checks.iter().find(|check| check.assumption == Assumption::PixelIndependence)?;
    (check.verdict != Verdict::Pass).then(|| {
        "dither and noisy-bit are not advised: they need pixel independence, which this display lacks. \
         Use plain codes, or verify the result with the meter"
            .into()
    })
}
