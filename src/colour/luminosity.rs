//! How the cones add up to luminance.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Excitation, ObserverError, Spectrum};

/// Luminance is wL·L + wM·M, and MacLeod-Boynton s is wS·S over that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights(pub [f64; 3]);

impl Weights {
    /// With wL/wM = `ratio`, and luminosity and the spectrum's s both peaking at 1.
    pub(super) fn with_ratio(ratio: f64, [long, middle, short]: &[Spectrum; 3]) -> Self {
        let luminosity = long.scaled(ratio).plus(1.0, middle);
        let peak = luminosity.peak().1;
        // Below 400 nm a table's few digits would decide the ratio of two small numbers.
        let blue = short.samples().filter(|&(nm, _)| (400.0..=500.0).contains(&nm) && luminosity.at(nm) > 0.0);
        let most = blue.map(|(nm, sensitivity)| sensitivity * peak / luminosity.at(nm)).fold(0.0, f64::max);
        Self([ratio / peak, 1.0 / peak, 1.0 / most])
    }

    /// wL/wM.
    pub fn ratio(self) -> f64 {
        self.0[0] / self.0[1]
    }

    /// wL·L + wM·M, in W/(sr·m²).
    pub fn luminance(self, Excitation([l, m, _]): Excitation) -> f64 {
        self.0[0] * l + self.0[1] * m
    }

    /// The chromaticity (l, s).
    pub fn macleod_boynton(self, light: Excitation) -> [f64; 2] {
        [0, 2].map(|cone| self.0[cone] * light.0[cone] / self.luminance(light))
    }
}

/// A lab's own measurement of how one person's L and M cones add up to luminance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Isoluminance {
    /// wL/wM, for fundamentals that peak at 1. The CIE's is 1.98.
    Ratio(f64),
    /// The L and M contrasts of a stimulus that was set to isoluminance, on the background in use.
    Null([f64; 2]),
}

impl Isoluminance {
    pub const RATIOS: RangeInclusive<f64> = 0.01..=100.0;

    pub(super) fn check(self) -> Result<(), ObserverError> {
        match self {
            Self::Ratio(ratio) => ObserverError::unless_within("the L:M ratio", ratio, Self::RATIOS),
            Self::Null([l, m]) if Self::RATIOS.contains(&(-m / l)) => Ok(()),
            Self::Null(_) => Err(ObserverError::NoNull),
        }
    }

    pub(super) fn ratio_on(self, background: Excitation) -> f64 {
        match self {
            Self::Ratio(ratio) => ratio,
            Self::Null([l, m]) => -(m * background.0[1]) / (l * background.0[0]),
        }
    }
}

impl fmt::Display for Isoluminance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ratio(ratio) => write!(formatter, "L:M {ratio}"),
            Self::Null([l, m]) => write!(formatter, "isoluminant at L {:+.2}%, M {:+.2}%", l * 100.0, m * 100.0),
        }
    }
}
