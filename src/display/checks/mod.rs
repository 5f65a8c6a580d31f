//! Tests of the assumptions behind the model.

mod independence;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::calibration::Ramps;

/// How well an assumption holds, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Warn,
    Fail,
}

impl Verdict {
    fn of(figure: f64, [warn, fail]: [f64; 2]) -> Self {
        match figure.abs() {
            size if size < warn => Self::Pass,
            size if size < fail => Self::Warn,
            _ => Self::Fail,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["pass", "warn", "fail"][*self as usize])
    }
}

/// What a check tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Assumption {
    PhosphorIndependence,
}

impl Assumption {
    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        "phosphor_independence"
    }

    pub fn title(self) -> &'static str {
        "Phosphor independence"
    }
}

/// The outcome of testing one assumption.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub assumption: Assumption,
    pub verdict: Verdict,
    /// The largest departure from the assumption, as a fraction.
    pub figure: f64,
    /// The figure in words.
    pub finding: String,
}

/// Every check that the readings allow.
pub(super) fn run(ramps: &Ramps) -> Vec<Check> {
    independence::check(ramps).into_iter().collect()
}
