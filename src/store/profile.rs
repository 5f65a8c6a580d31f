//! The profile's file.

use std::path::Path;

use ron::error::SpannedError;
use ron::ser::PrettyConfig;
use serde::Deserialize;

use super::{format1, format2, numbers};
use crate::display::mixing::Mixing;
use crate::files::{self, Destination, FileError};
use crate::profile::{Profile, ProfileError};

/// Over ten thousand spectra at 1 nm.
const MAX_MEGABYTES: u64 = 100;

/// What a profile of any format has.
#[derive(Deserialize)]
#[serde(rename = "Profile")]
struct Version {
    format: u32,
}

impl Profile {
    /// Reads a `.ron` file, and refuses one that is damaged or of a later format.
    pub fn load(path: &Path) -> Result<Self, ProfileError> {
        let bytes = files::read(path, MAX_MEGABYTES)?;
        Self::from_ron(&files::decode(&bytes), path)
    }

    /// Writes the whole file, or nothing.
    pub fn save(&self, destination: &Destination) -> Result<(), FileError> {
        destination.write(self.to_ron().as_bytes())
    }

    /// Reads a profile's text. `path` is for the messages.
    pub fn from_ron(text: &str, path: &Path) -> Result<Self, ProfileError> {
        let damaged = |cause| ProfileError::Damaged { path: path.into(), cause };
        let at_its_line = |error: SpannedError| {
            damaged(format!("line {}, column {}: {}", error.span.start.line, error.span.start.col, error.code))
        };
        // isocone writes the version first. Looking for it anywhere else takes a pass over the whole file.
        let first = text.split_once("format:").and_then(|(_, rest)| rest.split_once(',')?.0.trim().parse().ok());
        let anywhere = || ron::from_str::<Version>(text).ok().map(|version| version.format);
        let profile: Self = match first.or_else(anywhere).unwrap_or(format2::VERSION) {
            0 => return Err(damaged("there is no format 0".into())),
            format1::VERSION => numbers::from_ron::<format1::Profile>(text).map_err(at_its_line)?.into(),
            format2::VERSION => numbers::from_ron::<format2::Profile>(text).map_err(at_its_line)?.into(),
            format => return Err(ProfileError::LaterFormat { path: path.into(), format, latest: format2::VERSION }),
        };
        match flaw(&profile) {
            Some(flaw) => Err(damaged(flaw)),
            None => Ok(profile),
        }
    }

    /// The text of its file.
    pub fn to_ron(&self) -> String {
        let layout = PrettyConfig::new().depth_limit(3).indentor("  ").new_line("\n");
        let stored = format2::Profile::from(self);
        let body = ron::ser::to_string_pretty(&stored, layout).expect("a profile holds only what RON can write");
        let unit = if self.is_relative() { "an arbitrary unit" } else { "W/(sr m2 nm)" };
        format!("// An isocone display profile. Levels run 0-255; spectra are in {unit}.\n{body}\n")
    }
}

/// What the types alone cannot rule out.
fn flaw(profile: &Profile) -> Option<String> {
    let mut laws = profile.model.guns.iter().map(|gun| gun.power_law);
    if !laws.all(|law| (law.alpha + law.gamma + law.beta).is_finite()) {
        return Some("a gun's power_law is not finite".into());
    }
    if let Some(flaw) = profile.model.mixing.as_ref().and_then(Mixing::flaw) {
        return Some(flaw.into());
    }
    if profile.model.frame_load.as_ref().is_some_and(|load| !load.is_possible()) {
        return Some("the frame_load holds an impossible number".into());
    }
    if !profile.conditions.setup.background.in_range() {
        return Some("the background is outside 0-255".into());
    }
    let impossible = profile.readings.iter().position(|reading| {
        // A spectrum is finite by construction, and its luminance is slow to work out.
        let is_spectrum = reading.light.spectrum().is_some();
        let is_finite = is_spectrum || reading.light.luminance().is_none_or(f64::is_finite);
        let is_in_range = reading.patch.levels.in_range() && reading.patch.surround.in_range();
        !(is_finite && is_in_range && reading.seconds.is_finite())
    });
    impossible.map(|index| format!("reading {} holds an impossible number", index + 1))
}
