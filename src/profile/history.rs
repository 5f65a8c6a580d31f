//! A display's calibrations over time.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::Profile;
use crate::colour::Xyz;
use crate::display::Luminances;

/// The few figures of a profile that a history needs.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Summary {
    #[serde(skip)]
    pub path: PathBuf,
    pub date: Timestamp,
    pub luminance: Luminances,
    /// Each gun's chromaticity, where the profile has spectra.
    pub xy: [Option<[f64; 2]>; 3],
    /// Each gun's exponent.
    pub gamma: [f64; 3],
}

impl Summary {
    pub fn of(profile: &Profile, path: &Path) -> Self {
        let model = &profile.model;
        Self {
            path: path.into(),
            date: profile.conditions.date,
            luminance: model.true_luminances(),
            xy: [0, 1, 2].map(|gun| Xyz::of(&model.spectra().ok()?.guns[gun]).xy()),
            gamma: model.guns.each_ref().map(|gun| gun.power_law.gamma),
        }
    }
}

/// The profiles of one display.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History {
    /// The oldest first.
    pub entries: Vec<Summary>,
    /// Why each file that could not be opened could not.
    pub unreadable: Vec<String>,
}
