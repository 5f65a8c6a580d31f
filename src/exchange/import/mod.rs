//! Other tools' calibrations, as profiles: one file per format, told from the content.
//!
//! ```
//! use isocone::exchange::import::{Choices, Source};
//! let source = Source::of_bytes("pasted text", b"level,grey\n0,0.5\n64,5\n128,22\n192,54\n255,100.5")?;
//! let imported = source.import(&Choices::default())?;
//! assert!((imported.profile.model.luminances().white - 100.5).abs() < 1.0);
//! # Ok::<(), isocone::exchange::import::ImportError>(())
//! ```

mod argyll;
mod assemble;
mod cgats;
mod correction;
mod draft;
mod iset;
mod mgl;
mod plain;
mod plausibility;
mod psychopy;
mod psychtoolbox;
mod pysilsub;
mod spectra_table;

use std::path::Path;

pub use assemble::Gamma;
pub use correction::Correction;
use draft::Draft;
pub use plausibility::Doubt;

use super::mat::{self, MatError};
use super::table::{Table, TableError};
use crate::colour::{Observer, SpectrumError};
use crate::display::{Depth, FitError, ModelError, Phosphors};
use crate::files::{self, FileError};
use crate::profile::Profile;
use crate::view;

/// The largest file that is imported.
pub const MOST_MEGABYTES: u64 = 50;
/// The most calibrations in one file.
const MOST_CALIBRATIONS: usize = 1000;

/// Why a file gives no profile.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Mat(#[from] MatError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Spectrum(#[from] SpectrumError),
    #[error(transparent)]
    Fit(#[from] FitError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error("this file has spectra but no gamma curves: give a table of readings, or an exponent, with --gamma")]
    NeedsGamma,
    /// The numbers cannot be right, and the user has neither taken a correction nor insisted.
    #[error("{doubt}")]
    Implausible { doubt: Doubt, summary: Vec<view::Table> },
    #[error("{0}")]
    Content(String),
}

type Outcome<T> = Result<T, ImportError>;

fn unfit(problem: impl Into<String>) -> ImportError {
    ImportError::Content(problem.into())
}

/// What the user says about an import.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// Which of [`Source::calibrations`], counted from 0, if not the usual one.
    pub index: Option<usize>,
    /// The display's name, instead of the file's word for it.
    pub name: Option<String>,
    /// Completes a file that has only spectra.
    pub gamma: Option<Gamma>,
    /// Completes a file that has none.
    pub lender: Option<Phosphors>,
    /// 8 bits unless given.
    pub depth: Option<Depth>,
    /// A plain table's spectra are power per band.
    pub per_band: bool,
    /// A plain table's level of full drive, where it does not show it.
    pub max_level: Option<f64>,
    /// Take the likely correction of numbers that cannot be right.
    pub correct: bool,
    /// Go on with numbers that cannot be right.
    pub insist: bool,
}

/// A finished import.
#[derive(Clone, Debug, PartialEq)]
pub struct Imported {
    pub profile: Profile,
    /// Its origin, and the luminances and chromaticities by which to judge it.
    pub summary: Vec<view::Table>,
    /// What is unusual, or was insisted on. The profile's warnings repeat them.
    pub doubts: Vec<Doubt>,
}

/// What a format's reader found.
struct Contents {
    format: &'static str,
    calibrations: Vec<String>,
    usual: usize,
    draft: Box<Drafter>,
}

type Drafter = dyn Fn(usize, &Choices) -> Outcome<Draft>;

impl Contents {
    fn single(format: &'static str, draft: impl Fn(&Choices) -> Outcome<Draft> + 'static) -> Self {
        Self { format, calibrations: vec![format.into()], usual: 0, draft: Box::new(move |_, choices| draft(choices)) }
    }
}

/// A file whose format is known.
pub struct Source {
    file: String,
    contents: Contents,
}

impl Source {
    pub fn open(path: &Path) -> Outcome<Self> {
        Self::of_bytes(&path.file_name().unwrap_or_default().to_string_lossy(), &files::read(path, MOST_MEGABYTES)?)
    }

    /// `file` is the name to record as the origin.
    pub fn of_bytes(file: &str, bytes: &[u8]) -> Outcome<Self> {
        let contents = if mat::is_mat(bytes) { of_mat(&mat::read(bytes)?)? } else { of_text(bytes)? };
        if contents.calibrations.len() > MOST_CALIBRATIONS {
            return Err(unfit(format!("the file holds more than {MOST_CALIBRATIONS} calibrations")));
        }
        Ok(Self { file: file.into(), contents })
    }

    /// A line on each calibration in the file, in the file's order.
    pub fn calibrations(&self) -> &[String] {
        &self.contents.calibrations
    }

    /// The calibration that the file's own tool would use.
    pub fn usual(&self) -> usize {
        self.contents.usual
    }

    pub fn import(&self, choices: &Choices) -> Outcome<Imported> {
        let (index, count) = (choices.index.unwrap_or(self.usual()), self.calibrations().len());
        if index >= count {
            return Err(unfit(format!("there is no calibration {}: the file holds {count}", index + 1)));
        }
        let mut draft = (self.contents.draft)(index, choices)?;
        if count > 1 {
            draft.remarks.insert(0, format!("calibration {} of the file's {count}", index + 1));
        }
        let mut taken: Vec<Correction> = Vec::new();
        loop {
            let (mut profile, photometer) = assemble::profile(&draft, &self.file, self.contents.format, choices)?;
            let doubts = plausibility::doubts(&profile, photometer);
            let grave = doubts.iter().find(|doubt| doubt.is_impossible);
            let is_new = |new: &Correction| taken.iter().all(|old| !old.is_like(*new));
            if let Some(correction) =
                grave.and_then(|doubt| doubt.correction).filter(|it| choices.correct && is_new(it))
            {
                correction.apply(&mut draft)?;
                taken.push(correction);
                continue;
            }
            let summary = vec![view::display::conditions(&profile), view::display::lights(&profile)];
            if let Some(doubt) = grave.filter(|_| !choices.insist) {
                return Err(ImportError::Implausible { doubt: doubt.clone(), summary });
            }
            if profile.model.spectra().is_ok() {
                profile.model.cone_matrix(&Observer::default())?;
            }
            plausibility::record(&doubts, &mut profile);
            return Ok(Imported { profile, summary, doubts });
        }
    }
}

fn of_mat(variables: &mat::Value) -> Outcome<Contents> {
    let readers = [psychtoolbox::calibrations, iset::display, mgl::calibration, psychtoolbox::basis];
    readers.iter().find_map(|read| read(variables)).ok_or_else(|| {
        let names: Vec<&str> =
            variables.fields().map(|field| field.0).filter(|name| !name.is_empty()).take(8).collect();
        unfit(format!(
            "this MAT file holds no Psychtoolbox calibration, ISET display or MGL calibration, but only {names:?}. \
             An object must first be saved as a struct"
        ))
    })
}

fn of_text(bytes: &[u8]) -> Outcome<Contents> {
    if bytes.starts_with(b"\x89HDF") {
        return Err(unfit("this is an HDF5 file, but not a MAT file: save its spectra or readings as a table"));
    }
    if bytes.len() as u64 > super::table::MOST_MEGABYTES * 1_000_000 {
        return Err(TableError::TooLarge.into());
    }
    let text = files::decode(bytes);
    if text.trim_start().starts_with('{') {
        return psychopy::monitor(&text);
    }
    if text.starts_with("// An isocone display profile") {
        return Err(unfit("this is an isocone profile already: open it"));
    }
    if text.contains("BEGIN_DATA") {
        return argyll::contents(cgats::parse(&text)?);
    }
    let table = Table::of_bytes(bytes)?;
    if pysilsub::is_one(&table) {
        return Ok(Contents::single("PySilSub table", move |_| pysilsub::draft(&table)));
    }
    Ok(plain::contents(table, &text))
}
