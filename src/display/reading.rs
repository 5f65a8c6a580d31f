//! What a meter saw.

use serde::{Deserialize, Serialize};

use crate::colour::{Spectrum, Xyz};

/// A meter's answer for one patch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
