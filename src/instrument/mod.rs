//! Light meters: the [`Meter`] trait, the serial line, and one file per protocol.

use serde::{Deserialize, Serialize};

use crate::cancel::{Cancel, Cancelled};
use crate::display::Light;

/// Which meter took the readings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub model: String,
    pub serial_number: Option<String>,
}

/// A connected meter, set to metric units. Dropping it hands it back to its front panel.
pub trait Meter: Send {
    fn identity(&self) -> Identity;

    /// Locks exposures to the display's refresh for the rest of the run. Call it with white on
    /// the screen: without `refresh_hz` the meter measures the rate, if it can.
    ///
    /// Returns the rate that the meter took, or `None` if it reads without sync.
    fn synchronise(&mut self, refresh_hz: Option<f64>, cancel: &Cancel) -> Result<Option<f64>, MeterError>;

    /// Takes one fresh reading.
    fn measure(&mut self, cancel: &Cancel) -> Result<Light, MeterError>;
}

/// Why a meter gave no reading.
#[derive(Debug, thiserror::Error)]
pub enum MeterError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl MeterError {
    /// Whether asking again may succeed.
    pub fn is_transient(&self) -> bool {
        false
    }
}

/// A kind of serial meter.
#[derive(Debug)]
pub struct Driver {
    /// Its name on the command line, such as `pr670`.
    pub name: &'static str,
    /// Its name in the window, such as "Photo Research PR-670".
    pub title: &'static str,
    /// A rough time for one reading of a CRT, for estimates before a run.
    pub seconds_per_reading: f64,
}

/// Every serial meter that isocone drives.
pub const DRIVERS: &[Driver] = &[];

impl Driver {
    /// Opens `port` and sets the meter up.
    pub fn connect(&self, _port: &str, _cancel: &Cancel) -> Result<Box<dyn Meter>, MeterError> {
        Err(Cancelled.into())
    }
}
