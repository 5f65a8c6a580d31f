//! A display's calibrations over time.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::folder::files_in;
use super::{Comparison, Profile};
use crate::cancel::{Cancel, Cancelled};
use crate::colour::Xyz;
use crate::display::Luminances;
use crate::files;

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
            luminance: model.luminances(),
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

impl History {
    /// Finds the profiles in `folder` and beside `path` that have the name of `profile`, which is saved at `path`.
    ///
    /// Simulated and real ones are never mixed, and one in an arbitrary unit stands alone.
    /// One file is in memory at a time.
    pub fn find(profile: &Profile, path: &Path, folder: &Path, cancel: &Cancel) -> Result<Self, Cancelled> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let own = real(path);
        let folders = own.parent().into_iter().chain([folder]);
        let paths: BTreeSet<PathBuf> = folders.flat_map(|each| files_in(each, "ron")).map(|each| real(&each)).collect();
        let belongs = |other: &Profile| {
            other.name() == profile.name()
                && other.is_simulated() == profile.is_simulated()
                && Comparison::new(profile, other).shares_unit()
        };
        let mut history = Self::default();
        for path in paths.iter().filter(|path| **path != own && path.is_file()) {
            cancel.check()?;
            match Profile::load(path) {
                Ok(other) if belongs(&other) => {
                    history.entries.push(Summary::of(&other, path));
                }
                Err(error) if !is_plan(path) => history.unreadable.push(error.to_string()),
                _ => {}
            }
        }
        history.entries.push(Summary::of(profile, path));
        history.entries.sort_by_key(|entry| entry.date);
        Ok(history)
    }
}

/// Saved plans share the profiles' folder and extension.
fn is_plan(path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Plan {
        #[serde(rename = "steps")]
        _steps: IgnoredAny,
    }
    files::read_text(path, 10).is_ok_and(|text| ron::from_str::<Plan>(&text).is_ok())
}
