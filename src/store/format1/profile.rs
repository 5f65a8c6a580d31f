//! A whole profile.

use serde::Deserialize;

use super::checks::Check;
use super::conditions::Conditions;
use super::convert::each;
use super::model::Model;
use super::reading::{Incident, Reading};
use crate::display::Gains;
use crate::profile;

#[derive(Deserialize)]
pub struct Profile {
    #[serde(rename = "format")]
    _format: u32,
    fitted_by: String,
    conditions: Conditions,
    checks: Vec<Check>,
    fit_warnings: Vec<String>,
    model: Model,
    /// Seconds into the run, and each gun's gain then.
    drift: Vec<(f64, [f64; 3])>,
    incidents: Vec<Incident>,
    readings: Vec<Reading>,
}

impl From<Profile> for profile::Profile {
    fn from(stored: Profile) -> Self {
        Self {
            fitted_by: stored.fitted_by,
            conditions: stored.conditions.into(),
            checks: each(stored.checks),
            fit_warnings: stored.fit_warnings,
            model: stored.model.into(),
            drift: Gains(stored.drift),
            incidents: each(stored.incidents),
            readings: each(stored.readings),
        }
    }
}
