//! A new profile from an old one's readings.

use super::Profile;
use crate::display::{FitError, Gun, Phosphors};

/// Why stored readings give no new profile.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RefitError {
    #[error("this profile holds a model but no readings, so there is nothing to refit")]
    NoReadings,
    #[error(
        "the run has too few readings: the {gun} gun needs {needed} levels, its brightest among them, and has {found}. \
         Go on with calibrate --resume"
    )]
    TooFew { gun: Gun, found: usize, needed: usize },
    #[error(transparent)]
    Fit(#[from] FitError),
}

impl Profile {
    /// Fits the stored readings afresh, with those that only the old fit left out.
    ///
    /// Borrowed spectra are kept, unless there is a new `lender`.
    pub fn refit(&self, lender: Option<Phosphors>) -> Result<Self, RefitError> {
        if self.readings.is_empty() {
            return Err(RefitError::NoReadings);
        }
        let mut readings = self.readings.clone();
        for reading in &mut readings {
            reading.rejected.take_if(|why| why == Self::OUTLIER);
        }
        let lender = lender.or_else(|| self.borrowed().and_then(|_| self.phosphors().ok())).unwrap_or_default();
        Ok(Self::fit(self.conditions.clone(), readings, self.incidents.clone(), &lender)?)
    }
}
