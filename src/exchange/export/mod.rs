//! A profile in other tools' formats, each in that tool's own units and conventions.

mod argyll;
mod common;
mod csv;
mod curves;
pub(super) mod icc;
mod iset;
mod json;
mod lookup;
mod psychopy;
mod psychtoolbox;
mod rawdata;

pub(super) use common::ascii;
use common::{luminance_weights, note};
pub(super) use curves::ramp_of_columns;
pub use json::{CheckDescription, Description, GammaDescription, MixingDescription};

use crate::colour::Observer;
use crate::display::ModelError;
use crate::exchange::Provenance;
use crate::profile::Profile;

/// Whom a profile is written for.
///
/// ```
/// use isocone::colour::Observer;
/// use isocone::exchange::export::Format;
/// use isocone::profile::Profile;
///
/// let profile = Profile::load("profiles/simulated-crt.ron".as_ref())?;
/// let export = Format::Csv.export(&profile, &Observer::default())?;
/// assert!(String::from_utf8(export.bytes)?.contains("red_intensity"));
/// assert_eq!(export.warnings, profile.labels());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumMessage,
    serde::Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// A Psychtoolbox calibration file
    #[default]
    Ptb,
    /// A PsychoPy monitor
    Psychopy,
    /// An ISETCam or ISETBio display
    Iset,
    /// The spectra and the curves, as a table
    Csv,
    /// All that `show --json` gives, with the spectra
    Json,
    /// ArgyllCMS curves that make the light linear
    Cal,
    /// An ICC display profile
    Icc,
}

/// A file's contents, and what its user should know.
pub struct Export {
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
    /// The lines that load it in an experiment, as the manual has them.
    pub recipe: Option<&'static str>,
}

impl Format {
    pub fn title(self) -> &'static str {
        ["Psychtoolbox", "PsychoPy", "ISET", "CSV", "JSON", "Argyll .cal", "ICC profile"][self as usize]
    }

    pub fn extension(self) -> &'static str {
        ["mat", "json", "mat", "csv", "json", "cal", "icc"][self as usize]
    }

    /// Whether the format has a place for an observer's cones.
    fn holds_cones(self) -> bool {
        !matches!(self, Self::Iset | Self::Cal | Self::Icc)
    }

    pub fn export(self, profile: &Profile, observer: &Observer) -> Result<Export, ModelError> {
        let bytes = match self {
            Self::Ptb => psychtoolbox::write(profile, observer)?,
            Self::Psychopy => psychopy::write(profile, observer)?,
            Self::Iset => iset::write(profile)?,
            Self::Csv => csv::write(profile, observer),
            Self::Json => json::write(profile, observer)?,
            Self::Cal => argyll::write(profile),
            Self::Icc => icc::write(profile)?,
        };
        let mut warnings = Provenance::of_additive_part(profile).labels;
        if self == Self::Psychopy {
            warnings.extend(psychopy::warnings(profile, observer));
        }
        if !self.holds_cones() && *observer != Observer::default() {
            warnings.push(format!("this format holds no cones, so the file is the same for {observer} as for anyone"));
        }
        let recipe = match self {
            Self::Ptb => Some(psychtoolbox::RECIPE),
            Self::Psychopy => Some(psychopy::RECIPE),
            _ => None,
        };
        Ok(Export { bytes, warnings, recipe })
    }
}
