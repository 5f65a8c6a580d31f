//! A new profile from an old one's readings.

use jiff::Timestamp;

use super::Profile;
use crate::display::{Emission, FitError, Gun, Levels, Light, Patch, Phosphors, Purpose, Reading, Rejection};

/// Why stored readings give no new profile.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RefitError {
    #[error("this profile holds a model but no readings, so there is nothing to refit")]
    NoReadings,
    #[error("the run has too few readings: the {gun} gun needs {needed} levels, and has {found}")]
    TooFew { gun: Gun, found: usize, needed: usize },
    #[error("the run has too few readings: the {0} gun has none at full drive")]
    NoTop(Gun),
    #[error("a verification cannot be added to this profile: {0}")]
    CannotLearn(&'static str),
    #[error(transparent)]
    Fit(#[from] FitError),
}

impl Profile {
    /// Whether it has readings. Without any, a refit can only borrow spectra.
    pub fn can_refit(&self) -> bool {
        !self.readings.is_empty()
    }

    /// Fails unless a verification's readings could be fitted together with its own.
    pub fn can_learn(&self) -> Result<(), RefitError> {
        let has_colour = |levels| {
            self.readings.iter().any(|it| it.is_kept() && it.patch.levels == levels && it.light.xyz().is_some())
        };
        if self.is_relative() {
            Err(RefitError::CannotLearn("its unit of light is arbitrary"))
        } else if !Gun::ALL.into_iter().all(|gun| has_colour(Levels::only(gun, Levels::MAX))) {
            Err(RefitError::CannotLearn("it has no reading of the colour of each gun at full drive"))
        } else {
            Ok(())
        }
    }

    /// A new fit to its readings and those of a verification, which was made at the time `now`.
    pub fn with_verification(&self, seen: Vec<(Patch, Light)>, now: Timestamp) -> Result<Self, RefitError> {
        /// In seconds. It keeps the sittings apart, whatever the clock says.
        const LEAST_PAUSE: f64 = 3600.0;
        self.can_learn()?;
        if seen.iter().any(|(_, light)| light.xyz().is_none()) {
            return Err(RefitError::CannotLearn("the meter gave no colour"));
        }
        let latest = self.readings.iter().map(|reading| reading.seconds).fold(0.0, f64::max);
        let seconds = now.duration_since(self.conditions.date).as_secs_f64().round().max(latest + LEAST_PAUSE);
        let reading =
            |(patch, light)| Reading { purpose: Purpose::Verification, patch, seconds, rejected: None, light };
        let mut longer = self.clone();
        longer.readings.extend(seen.into_iter().map(reading));
        longer.refit(None)
    }

    /// Fits the stored readings afresh, with those that only the old fit left out.
    ///
    /// Borrowed spectra are kept, unless there are new spectra `to_borrow`. So are an imported file's own.
    pub fn refit(&self, to_borrow: Option<Phosphors>) -> Result<Self, RefitError> {
        let with_same_colours =
            to_borrow.as_ref().and_then(|to_borrow| self.model.emission.with_same_colours(to_borrow));
        if !self.can_refit() {
            let to_borrow = to_borrow.filter(|_| self.can_borrow()).ok_or(RefitError::NoReadings)?;
            let mut borrower = self.clone();
            borrower.model.emission =
                with_same_colours.unwrap_or_else(|| Emission::of_luminances(self.model.luminances(), Some(&to_borrow)));
            return Ok(borrower);
        }
        let mut readings = self.readings.clone();
        for reading in &mut readings {
            reading.rejected.take_if(|why| *why == Rejection::Outlier);
        }
        let is_newly_borrowed = to_borrow.is_some();
        let to_borrow = to_borrow.or_else(|| self.borrowed().and_then(|_| self.phosphors().ok()));
        if self.import().is_some() {
            let mut refitted = Self::fit_imported(self.conditions.clone(), readings, to_borrow.as_ref())?;
            if !self.can_borrow() || (self.borrowed().is_some() && !is_newly_borrowed) {
                refitted.model.emission = self.model.emission.clone();
            } else if let Some(emission) = with_same_colours {
                refitted.model.emission = emission;
            }
            return Ok(refitted);
        }
        Ok(Self::fit(self.conditions.clone(), readings, self.incidents.clone(), &to_borrow.unwrap_or_default())?)
    }
}
