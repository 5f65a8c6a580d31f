//! Cone excitations and cone contrasts, kept apart by type.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

pub const CONE_NAMES: [&str; 3] = ["L", "M", "S"];

/// L, M and S excitations, in W/(sr·m²) weighted by fundamentals that peak at 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Excitation(pub [f64; 3]);

/// L, M and S contrasts as fractions: (stimulus − background) / background.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Contrast(pub [f64; 3]);

impl Excitation {
    /// The contrast of this light on `background`.
    pub fn contrast_on(self, background: Self) -> Contrast {
        Contrast(from_fn(|cone| self.0[cone] / background.0[cone] - 1.0))
    }
}

impl Contrast {
    /// The length of the contrast vector. It is not divided by √3.
    pub fn pooled(self) -> f64 {
        self.0[0].hypot(self.0[1]).hypot(self.0[2])
    }

    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        Self(self.0.map(|contrast| contrast * factor))
    }

    /// The largest difference from `other` on any cone.
    pub fn worst_difference(self, other: Self) -> f64 {
        (0..3).map(|cone| (self.0[cone] - other.0[cone]).abs()).fold(0.0, f64::max)
    }
}
