//! Where patches are shown.

use serde::{Deserialize, Serialize};

use crate::cancel::{Cancel, Cancelled};
use crate::display::{Depth, Patch};

/// The monitor and its video mode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mode {
    pub monitor: String,
    /// Width and height in pixels, where known.
    pub resolution: Option<[u32; 2]>,
    pub refresh_hz: Option<f64>,
    pub depth: Depth,
}

impl std::fmt::Display for Mode {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let size = self.resolution.map(|[width, height]| format!(", {width}×{height}")).unwrap_or_default();
        let rate = self.refresh_hz.map(|hz| format!(", {hz:.1} Hz")).unwrap_or_default();
        write!(formatter, "{}{size}{rate}, {} bits", self.monitor, self.depth.bits())
    }
}

/// What a screen is asked to show.
#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    /// A patch to measure, and nothing else.
    Patch(Patch),
    /// The patch with cross-hairs to aim the meter at, and a line of instruction.
    Target { patch: Patch, caption: String },
}

/// A display under measurement.
pub trait Screen: Send {
    fn mode(&self) -> Mode;

    /// Returns once the scene is really on the screen. Settling is the caller's job.
    fn show(&mut self, scene: &Scene, cancel: &Cancel) -> Result<(), ScreenError>;

    /// Fails if the last scene may not have stayed on the screen, whole, since it was shown.
    fn confirm(&mut self) -> Result<(), ScreenError> {
        Ok(())
    }
}

/// Why a scene is not on the screen.
#[derive(Debug, thiserror::Error)]
pub enum ScreenError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("cannot open the patch window: {0}")]
    Unavailable(String),
    #[error("there is no monitor {index}; choose one of these with --monitor:{}", listed(monitors))]
    NoSuchMonitor { index: usize, monitors: Vec<String> },
    #[error("there are several monitors; choose the one to measure with --monitor:{}", listed(monitors))]
    WhichMonitor { monitors: Vec<String> },
    #[error("the patch did not come to cover monitor {monitor}; is the screen locked, or another window on top?")]
    NotShown { monitor: String },
    #[error("the patch window was hidden, moved or resized during the reading")]
    Disturbed,
    #[error("the patch window was closed")]
    Closed,
}

fn listed(monitors: &[String]) -> String {
    monitors.iter().flat_map(|monitor| ["\n  ", monitor]).collect()
}
