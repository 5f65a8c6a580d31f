//! The circumstances of a calibration. Their serde form is the JSON of `show` and of the export.

use std::array::from_fn;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::display::{Fill, Levels, Patch, Region, TableOutputs};
use crate::instrument::Identity;
use crate::screen::{Mode, VideoTable};

/// Where a profile's numbers come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Measured,
    /// No real display was involved.
    Simulated,
    /// From another tool's file.
    Imported(Box<Import>),
}

/// The file that a profile was imported from.
///
/// No file gives the patch's place, the sync, the settling or a plan, so those [`Conditions`] are only defaults.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// Its name, without its folder.
    pub file: String,
    pub format: String,
    /// The file says that it describes a simulated display.
    pub is_simulated: bool,
    /// Its unit of light is arbitrary.
    pub is_relative: bool,
    /// Otherwise the date is that of the import.
    pub has_date: bool,
    /// Otherwise the background is the default one.
    pub has_background: bool,
    /// What must go with every number.
    pub labels: Vec<String>,
    /// What is unusual, or was passed over.
    pub warnings: Vec<String>,
    /// How the file was understood.
    pub remarks: Vec<String>,
}

/// What the user chooses and says about a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The lab's name for the display.
    pub display: String,
    /// The positions of its brightness, contrast and colour controls.
    pub knobs: String,
    pub notes: String,
    pub region: Region,
    pub background: Levels,
}

impl Setup {
    /// The levels around which accuracy matters most: the background, unless a gun is nearly off in it.
    pub fn focus(&self) -> Levels {
        if self.background.0.iter().all(|level| (80.0..245.0).contains(level)) {
            self.background
        } else {
            Self::default().background
        }
    }

    /// A uniform patch at the user's place and on their background.
    pub fn patch(&self, levels: Levels) -> Patch {
        Patch { levels, surround: self.background, region: self.region, fill: Fill::Uniform }
    }
}

impl Default for Setup {
    fn default() -> Self {
        let text = String::new;
        // Half light at an exponent of 2.2, where most experiments have their background.
        Self {
            display: text(),
            knobs: text(),
            notes: text(),
            region: Region::default(),
            background: Levels::grey(186.0),
        }
    }
}

/// The circumstances for which a calibration holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub date: Timestamp,
    pub origin: Origin,
    pub setup: Setup,
    pub mode: Mode,
    pub meter: Identity,
    /// The rate that the meter's exposures were locked to.
    pub sync_hz: Option<f64>,
    pub settle_ms: u64,
    pub plan: String,
}

impl Conditions {
    /// What a custom video table makes of each 8-bit code.
    pub(super) fn table_outputs(&self) -> Option<TableOutputs> {
        let VideoTable::Custom(ramp) = &self.mode.video_table else { return None };
        Some(from_fn(|gun| from_fn(|code| ramp.output([code as f64 / Levels::MAX; 3])[gun])))
    }

    /// The patch's share of the screen, if the resolution is known.
    pub fn patch_area(&self) -> Option<f64> {
        let screen @ [width, height] = self.mode.resolution?;
        let [_, _, side] = self.setup.region.pixels(screen);
        Some(f64::from(side).powi(2) / (f64::from(width) * f64::from(height)))
    }
}
