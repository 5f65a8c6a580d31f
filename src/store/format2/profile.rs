//! A whole profile.

use serde::{Deserialize, Serialize};

use super::checks::Check;
use super::mixing::{FrameLoad, Mixing};
use super::version::VERSION;
use crate::display::{self, Gains, Purpose};
use crate::profile;
use crate::store::format1::{Conditions, Incident, Model, Reading, each};

#[derive(Serialize, Deserialize)]
pub struct Profile {
    format: u32,
    fitted_by: String,
    conditions: Conditions,
    checks: Vec<Check>,
    fit_warnings: Vec<String>,
    /// The additive part.
    model: Model,
    mixing: Option<Mixing>,
    frame_load: Option<FrameLoad>,
    /// Seconds into the run, and each gun's gain then.
    drift: Vec<(f64, [f64; 3])>,
    incidents: Vec<Incident>,
    readings: Vec<Reading>,
    /// The readings that came after the run's. Their stored purpose means nothing.
    verifications: Vec<Reading>,
}

impl From<Profile> for profile::Profile {
    fn from(stored: Profile) -> Self {
        let (mixing, frame_load) = (stored.mixing.map(Into::into), stored.frame_load.map(Into::into));
        let later = |reading: Reading| display::Reading { purpose: Purpose::Verification, ..reading.into() };
        Self {
            fitted_by: stored.fitted_by,
            conditions: stored.conditions.into(),
            checks: each(stored.checks),
            fit_warnings: stored.fit_warnings,
            model: display::Model { mixing, frame_load, ..stored.model.into() },
            drift: Gains(stored.drift),
            incidents: each(stored.incidents),
            readings: stored
                .readings
                .into_iter()
                .map(Into::into)
                .chain(stored.verifications.into_iter().map(later))
                .collect(),
        }
    }
}

impl From<&profile::Profile> for Profile {
    fn from(live: &profile::Profile) -> Self {
        let (verifications, readings): (Vec<_>, Vec<_>) =
            live.readings.iter().partition(|reading| reading.purpose == Purpose::Verification);
        Self {
            format: VERSION,
            fitted_by: live.fitted_by.clone(),
            conditions: (&live.conditions).into(),
            checks: each(&live.checks),
            fit_warnings: live.fit_warnings.clone(),
            model: (&live.model).into(),
            mixing: live.model.mixing.as_ref().map(Into::into),
            frame_load: live.model.frame_load.clone().map(Into::into),
            drift: live.drift.0.clone(),
            incidents: each(&live.incidents),
            readings: each(readings),
            verifications: each(verifications),
        }
    }
}
