//! The two units in which meters give luminance.

use crate::colour::Xyz;
use crate::display::Light;

/// What a meter's switch is set to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Unit {
    #[value(name = "cd/m2", aliases = ["cd/m²", "cd/m^2", "cd"])]
    Candelas,
    #[value(name = "fL")]
    FootLamberts,
}

impl Unit {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Candelas => "cd/m²",
            Self::FootLamberts => "fL",
        }
    }

    /// A reading that was given in this unit, in cd/m². Spectra are radiometric, and stay as they are.
    pub(super) fn to_metric(self, light: Light) -> Light {
        let factor = if self == Self::FootLamberts { 3.426_259 } else { 1.0 };
        match light {
            Light::Luminance(luminance) => Light::Luminance(luminance * factor),
            Light::Tristimulus(xyz) => Light::Tristimulus(Xyz(xyz.0.map(|value| value * factor))),
            Light::Spectrum(_) | Light::BelowRange => light,
        }
    }
}
