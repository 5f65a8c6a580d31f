//! Verdicts.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How well an assumption holds, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    /// The readings are too noisy to tell.
    Unsure,
    Warn,
    Fail,
}

impl Verdict {
    /// The verdict on a figure, given the sizes from which it warns and fails.
    pub fn of(figure: f64, [warn, fail]: [f64; 2]) -> Self {
        match figure.abs() {
            size if size < warn => Self::Pass,
            size if size < fail => Self::Warn,
            _ => Self::Fail,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["pass", "unsure", "warn", "fail"][*self as usize])
    }
}
