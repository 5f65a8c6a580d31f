//! Profiles that come from other tools' files.

use jiff::Timestamp;

use super::{Conditions, Import, Origin, Profile};
use crate::display::{self, Emission, FitError, Phosphors, Reading, UnitOfLight};
use crate::stimulus::StimulusError;

impl Profile {
    /// The file that this was imported from, if it was.
    pub fn import(&self) -> Option<&Import> {
        match &self.conditions.origin {
            Origin::Imported(import) => Some(import),
            Origin::Measured | Origin::Simulated => None,
        }
    }

    /// Whether its luminances are in an arbitrary unit.
    pub fn is_relative(&self) -> bool {
        self.import().is_some_and(|import| import.is_relative)
    }

    pub fn unit_of_light(&self) -> UnitOfLight {
        if self.is_relative() { UnitOfLight::Arbitrary } else { UnitOfLight::Physical }
    }

    /// What to print beside its luminances.
    pub fn luminance_unit(&self) -> &'static str {
        self.unit_of_light().luminance()
    }

    /// Fails if its unit of light is arbitrary. `purpose` is the subject of the message.
    pub(crate) fn require_units(&self, purpose: &'static str) -> Result<(), StimulusError> {
        if self.is_relative() { Err(StimulusError::ArbitraryUnit(purpose)) } else { Ok(()) }
    }

    /// The calibration's date, if it is known.
    pub fn date(&self) -> Option<Timestamp> {
        self.has_date().then_some(self.conditions.date)
    }

    /// Whether its date is the calibration's, and not merely the import's.
    pub fn has_date(&self) -> bool {
        self.import().is_none_or(|import| import.has_date)
    }

    /// Fits readings that followed no plan of ours, and may be of greys alone.
    ///
    /// Luminances stay without spectra unless there are spectra `to_borrow`.
    pub fn fit_imported(
        conditions: Conditions,
        readings: Vec<Reading>,
        to_borrow: Option<&Phosphors>,
    ) -> Result<Self, FitError> {
        let has_colour = readings.iter().any(|reading| reading.light.xyz().is_some());
        let phosphors = to_borrow.cloned().unwrap_or_default();
        let calibration = if display::rests_on_greys(&readings) {
            display::calibrate_greys(&readings, &phosphors)?
        } else {
            display::calibrate_behind(conditions.table_outputs().as_ref(), &readings, &phosphors)?
        };
        let mut profile = Self::of_calibration(conditions, calibration, readings);
        if !has_colour && to_borrow.is_none() {
            let mut luminances = profile.model.luminances();
            luminances.guns.take_if(|_| !display::has_every_gun(&profile.readings));
            profile.model.emission = Emission::Luminances(luminances);
        }
        Ok(profile)
    }
}
