//! A profile in other tools' formats, each in that tool's own units and conventions.

mod argyll;
mod csv;
mod icc;
mod iset;
pub mod json;
mod psychopy;
mod psychtoolbox;

use super::Provenance;
use crate::colour::Observer;
use crate::display::{Depth, Gun, Model, ModelError};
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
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
}

impl Format {
    pub fn title(self) -> &'static str {
        ["Psychtoolbox", "PsychoPy", "ISET", "CSV", "JSON", "Argyll .cal", "ICC profile"][self as usize]
    }

    pub fn extension(self) -> &'static str {
        ["mat", "json", "mat", "csv", "json", "cal", "icc"][self as usize]
    }

    /// `observer` matters to the formats that hold cone matrices: PsychoPy and JSON.
    pub fn export(self, profile: &Profile, observer: &Observer) -> Result<Export, ModelError> {
        let mut warnings = profile.labels();
        let bytes = match self {
            Self::Ptb => psychtoolbox::write(profile)?,
            Self::Psychopy => psychopy::write(profile, observer, &mut warnings)?,
            Self::Iset => iset::write(profile)?,
            Self::Csv => csv::write(profile),
            Self::Json => json::write(profile, observer)?,
            Self::Cal => argyll::write(profile),
            Self::Icc => icc::write(profile)?,
        };
        Ok(Export { bytes, warnings })
    }
}

/// The provenance on one line. The importer knows our own files by its first word.
fn note(provenance: &Provenance) -> String {
    let entries: Vec<String> = provenance.entries().map(|(name, text)| format!("{name}: {text}")).collect();
    format!("isocone: {}", entries.join("; "))
}

/// The drive of every code.
fn drives(depth: Depth) -> impl Iterator<Item = f64> + Clone {
    (0..=depth.max_code()).map(move |code| f64::from(code) / f64::from(depth.max_code()))
}

/// Each gun's relative intensity at every code.
fn intensities(model: &Model, depth: Depth) -> [Vec<f64>; 3] {
    Gun::ALL.map(|gun| drives(depth).map(|drive| model.curve(gun).intensity(drive)).collect())
}

/// The same, tilted by a hair so that no two entries are equal. The peers invert a table by interpolating it.
fn rising_intensities(model: &Model, depth: Depth) -> [Vec<f64>; 3] {
    const TILT: f64 = 1e-7;
    let tilt = |(intensity, drive): (f64, f64)| (intensity + TILT * drive) / (1.0 + TILT);
    intensities(model, depth).map(|table| table.into_iter().zip(drives(depth)).map(tilt).collect())
}

/// Text for a format that holds only ASCII.
pub(super) fn ascii(text: &str) -> String {
    deunicode::deunicode(text).replace(char::is_control, " ")
}
