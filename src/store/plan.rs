//! A saved plan's file. One that names no version is of format 1.

use std::path::{Path, PathBuf};

use ron::ser::PrettyConfig;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{format1, format2};
use crate::files::{self, FileError};
use crate::plan::Plan;

/// Room for the most steps that a plan may have.
const MAX_MEGABYTES: u64 = 2;

/// Why a saved plan cannot be run.
#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} is not a usable plan: {cause}", path.display())]
    Unusable { path: PathBuf, cause: String },
}

/// What a plan of any format has.
#[derive(Deserialize)]
#[serde(rename = "Plan")]
struct Version {
    #[serde(default = "first_format")]
    format: u32,
}

fn first_format() -> u32 {
    format1::VERSION
}

impl Plan {
    /// As a file: one step to a line.
    pub fn to_ron(&self) -> String {
        let layout = PrettyConfig::new().depth_limit(2).indentor("  ").new_line("\n");
        let stored = format2::Plan::from(self);
        ron::ser::to_string_pretty(&stored, layout).expect("a plan holds only what RON can write") + "\n"
    }

    /// Reads a saved plan, and refuses one that could not end in a profile.
    pub fn load(path: &Path) -> Result<Self, PlanError> {
        let unusable = |cause| PlanError::Unusable { path: path.into(), cause };
        let text = files::read_text(path, MAX_MEGABYTES)?;
        let plan = match ron::from_str::<Version>(&text).map_err(|error| unusable(error.to_string()))?.format {
            format1::VERSION => ron::from_str::<format1::Plan>(&text).map(Self::from),
            format2::VERSION => ron::from_str::<format2::Plan>(&text).map(Self::from),
            format => {
                return Err(unusable(format!(
                    "it has format {format}, and this release reads up to {}",
                    format2::VERSION
                )));
            }
        };
        let plan = plan.map_err(|error| unusable(error.to_string()))?;
        match plan.flaw() {
            Some(flaw) => Err(unusable(flaw)),
            None => Ok(plan),
        }
    }
}

/// Whether a file is meant as a plan, usable or not.
pub(super) fn is_plan(path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Plan {
        #[serde(rename = "steps")]
        _steps: IgnoredAny,
    }
    files::read_text(path, 5 * MAX_MEGABYTES).is_ok_and(|text| ron::from_str::<Plan>(&text).is_ok())
}
