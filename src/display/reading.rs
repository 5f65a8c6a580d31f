//! What a meter saw.

use serde::{Deserialize, Serialize};

use super::{Patch, Rejection};
use crate::colour::{Spectrum, Xyz};

/// A meter's answer for one patch.
#[derive(Clone, Debug, PartialEq)]
pub enum Light {
    Spectrum(Spectrum),
    /// From a colorimeter.
    Tristimulus(Xyz),
    /// From a photometer, in cd/m².
    Luminance(f64),
    /// Too dim for the meter. This is not zero.
    BelowRange,
}

impl Light {
    /// In cd/m², unless the light was below the meter's range.
    pub fn luminance(&self) -> Option<f64> {
        match self {
            Self::Spectrum(spectrum) => Some(spectrum.luminance()),
            Self::Tristimulus(xyz) => Some(xyz.luminance()),
            Self::Luminance(luminance) => Some(*luminance),
            Self::BelowRange => None,
        }
    }

    pub fn xyz(&self) -> Option<Xyz> {
        match self {
            Self::Spectrum(spectrum) => Some(Xyz::of(spectrum)),
            Self::Tristimulus(xyz) => Some(*xyz),
            Self::Luminance(_) | Self::BelowRange => None,
        }
    }

    pub fn spectrum(&self) -> Option<&Spectrum> {
        match self {
            Self::Spectrum(spectrum) => Some(spectrum),
            _ => None,
        }
    }
}

/// Why a patch was measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// Black, or one gun alone.
    Ramp,
    /// Several guns at once.
    Mixture,
    /// One patch, repeated through the run to follow drift.
    Reference,
    /// A colour near the background, to test the model on.
    HeldOut,
    /// One patch on other surrounds.
    Surround,
    /// A half-lit pattern of pixels.
    Pattern,
    /// One patch at several places.
    Uniformity,
    /// Before the plan, to see whether the light is steady.
    WarmUp,
    /// A stimulus or its background, read after the run to refine the model.
    Verification,
}

impl Purpose {
    /// Whether such a patch is of one colour, in the user's place, on their background, and so one that the model describes.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Ramp | Self::Mixture | Self::Reference | Self::HeldOut | Self::Verification)
    }
}

/// One patch and what the meter saw.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub purpose: Purpose,
    pub patch: Patch,
    /// Since the start of the run.
    pub seconds: f64,
    /// Why the reading is kept out of the model, if it is.
    pub rejected: Option<Rejection>,
    pub light: Light,
}

impl Reading {
    pub fn is_kept(&self) -> bool {
        self.rejected.is_none()
    }
}

impl std::fmt::Display for Light {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.luminance() {
            Some(luminance) => write!(formatter, "{luminance:.3} cd/m²"),
            None => formatter.write_str("below the meter's range"),
        }
    }
}
