//! A calibration as it is kept: conditions, fitted model, checks and every reading.

mod caveat;
mod comparison;
mod conditions;
mod error;
pub mod folder;
mod history;
mod imported;
mod incident;
mod refit;
mod samples;

pub use caveat::Caveat;
pub use comparison::{Comparison, StimulusShift};
pub use conditions::{Conditions, Import, Origin, Setup};
pub use error::ProfileError;
pub use history::{History, Summary};
pub use incident::{Incident, Mishap};
pub use refit::RefitError;
pub use samples::GunSample;

use crate::display::checks::{Assumption, Check, Verdict};
use crate::display::{
    self, Borrowed, Depth, Emission, FitError, Gains, Model, ModelError, Phosphors, Reading, Rejection,
};
use crate::instrument::Remark;

/// One calibration of one display. Opening it never refits.
///
/// ```
/// use isocone::display::Levels;
/// use isocone::profile::Profile;
///
/// let profile = Profile::load("profiles/simulated-crt.ron".as_ref())?;
/// assert!(profile.model.luminance(Levels::WHITE) > profile.model.luminance(Levels::BLACK));
/// // Show the labels beside any number that comes from it.
/// assert!(profile.labels()[0].starts_with("simulated display"));
/// # Ok::<(), isocone::profile::ProfileError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// The release that fitted the model.
    pub fitted_by: String,
    pub conditions: Conditions,
    pub checks: Vec<Check>,
    pub fit_warnings: Vec<String>,
    pub model: Model,
    /// The drift that was taken out of the readings for the fit. They are stored with it in.
    pub drift: Gains,
    pub incidents: Vec<Incident>,
    pub readings: Vec<Reading>,
}

impl Profile {
    /// A profile of a model that comes with no readings.
    pub fn of_model(conditions: Conditions, model: Model) -> Self {
        Self {
            fitted_by: concat!("isocone ", env!("CARGO_PKG_VERSION")).into(),
            conditions,
            checks: Vec::new(),
            fit_warnings: Vec::new(),
            model,
            drift: Gains::default(),
            incidents: Vec::new(),
            readings: Vec::new(),
        }
    }

    /// Fits a profile to readings. `to_borrow` gives the spectra where the meter gave none.
    pub fn fit(
        conditions: Conditions,
        readings: Vec<Reading>,
        incidents: Vec<Incident>,
        to_borrow: &Phosphors,
    ) -> Result<Self, FitError> {
        let calibration = display::calibrate_behind(conditions.table_outputs().as_ref(), &readings, to_borrow)?;
        Ok(Self { incidents, ..Self::of_calibration(conditions, calibration, readings) })
    }

    fn of_calibration(conditions: Conditions, calibration: display::Calibration, mut readings: Vec<Reading>) -> Self {
        let display::Calibration { model, checks, drift, outliers, warnings } = calibration;
        for index in outliers {
            readings[index].rejected = Some(Rejection::Outlier);
        }
        Self { checks, drift, fit_warnings: warnings, readings, ..Self::of_model(conditions, model) }
    }

    /// Eight hexadecimal digits that tell this fit from any other, even of the same readings.
    ///
    /// It is the CRC-32 of the model's numbers, so it stays the same whatever becomes of the file's format.
    pub fn checksum(&self) -> String {
        let mut hasher = crc32fast::Hasher::new();
        let mut add = |numbers: &[f64]| {
            let bytes: Vec<[u8; 8]> = numbers.iter().map(|number| number.to_le_bytes()).collect();
            hasher.update(bytes.as_flattened());
        };
        for gun in &self.model.guns {
            add(&[gun.power_law.alpha, gun.power_law.gamma, gun.power_law.beta]);
            add(gun.curve.table());
        }
        match &self.model.emission {
            Emission::Spectra(spectra) => {
                for spectrum in spectra.guns.iter().chain([&spectra.ambient]) {
                    add(&[spectrum.start_nm(), spectrum.step_nm()]);
                    add(spectrum.values());
                }
            }
            Emission::Luminances(luminances) => {
                add(&luminances.guns.unwrap_or_default());
                add(&[luminances.white, luminances.ambient]);
            }
        }
        if let Some(mixing) = &self.model.mixing {
            add(&mixing.balance.0);
            mixing.terms.iter().for_each(|term| add(&term.amounts));
            mixing.emitters.iter().for_each(|emitter| add(emitter.values()));
        }
        if let Some(load) = &self.model.frame_load {
            add(&load.weights);
            add(&load.gains);
        }
        format!("{:08x}", hasher.finalize())
    }

    /// The display's name, or else the monitor's.
    pub fn name(&self) -> &str {
        let Conditions { setup, mode, .. } = &self.conditions;
        if setup.display.is_empty() { &mode.monitor } else { &setup.display }
    }

    pub fn depth(&self) -> Depth {
        self.conditions.mode.depth
    }

    /// The mode's refresh rate, or else the one that the meter was locked to.
    pub fn refresh_hz(&self) -> Option<f64> {
        self.conditions.mode.refresh_hz.or(self.conditions.sync_hz)
    }

    pub fn is_simulated(&self) -> bool {
        self.conditions.origin == Origin::Simulated || self.import().is_some_and(|import| import.is_simulated)
    }

    /// Where the spectra come from, if not from this display.
    pub fn borrowed(&self) -> Option<&Borrowed> {
        self.model.spectra().ok()?.borrowed.as_ref()
    }

    /// Whether it has no spectra of its own.
    pub fn can_borrow(&self) -> bool {
        self.model.spectra().map_or(true, |spectra| spectra.borrowed.is_some())
    }

    /// This display's spectra, for another to borrow.
    pub fn phosphors(&self) -> Result<Phosphors, ModelError> {
        let day = self.date().map_or("undated".into(), |date| date.strftime("%Y-%m-%d").to_string());
        let own = || format!("{} ({day})", self.name());
        let name = self.borrowed().map_or_else(own, |borrowed| borrowed.from.clone());
        Ok(Phosphors { name, guns: self.model.spectra()?.guns.clone() })
    }

    pub fn check(&self, assumption: Assumption) -> Option<&Check> {
        self.checks.iter().find(|check| check.assumption == assumption)
    }

    /// The assumptions that were not tested.
    pub fn unmeasured(&self) -> impl Iterator<Item = Assumption> {
        Assumption::ALL.into_iter().filter(|&assumption| self.check(assumption).is_none())
    }

    /// The worst verdict of the checks that were measured.
    pub fn verdict(&self) -> Option<Verdict> {
        self.checks.iter().map(|check| check.verdict).max()
    }

    /// What must go with every number that comes from this profile.
    pub fn caveats(&self) -> Vec<Caveat<'_>> {
        let mut caveats = Vec::from_iter(self.is_simulated().then_some(Caveat::Simulated));
        caveats.extend(self.conditions.meter.caveats.iter().map(|text| Caveat::Meter(text)));
        if let Some(import) = self.import() {
            caveats.extend(import.labels.iter().map(|text| Caveat::ImportLabel(text)));
        }
        let remarks = self.incidents.iter().filter_map(Incident::remark);
        caveats.extend(Remark::tally(remarks).into_iter().map(Caveat::Readings));
        caveats.extend(self.borrowed().map(Caveat::BorrowedSpectra));
        caveats.extend(self.checks.iter().filter(|check| check.verdict != Verdict::Pass).map(Caveat::Check));
        if let Some(import) = self.import() {
            caveats.extend(import.warnings.iter().map(|text| Caveat::ImportWarning(text)));
        }
        caveats.extend(self.fit_warnings.iter().map(|text| Caveat::Fit(text)));
        caveats
    }

    /// The [`caveats`](Self::caveats) in words.
    pub fn labels(&self) -> Vec<String> {
        self.caveats().iter().map(Caveat::to_string).collect()
    }
}
