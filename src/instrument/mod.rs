//! Light meters: the [`Meter`] trait, the serial line, and one file per protocol.

mod connection;
mod error;
mod line;
pub mod manual;
mod photo_research;
mod reply;
mod transport;

use serde::{Deserialize, Serialize};

use crate::cancel::Cancel;
use crate::display::Light;
use connection::{Connection, Start};
pub use error::{Fault, MeterError};
use line::Wiring;
use transport::SerialTransport;
pub use transport::Transport;

/// Which meter took the readings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub model: String,
    pub serial_number: Option<String>,
}

impl std::fmt::Display for Identity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.model)?;
        self.serial_number.iter().try_for_each(|number| write!(formatter, ", serial number {number}"))
    }
}

/// A connected meter, set to metric units. Dropping it hands it back to its front panel.
pub trait Meter: Send {
    fn identity(&self) -> Identity;

    /// Locks exposures to the display's refresh for the rest of the run. Call it with white on
    /// the screen: without `refresh_hz` the meter measures the rate, if it can.
    ///
    /// Returns the rate that the meter took, or `None` if it reads without sync.
    fn synchronise(&mut self, refresh_hz: Option<f64>, cancel: &Cancel) -> Result<Option<f64>, MeterError>;

    /// Makes one attempt at a fresh reading. After an error, even a cancelled exposure, the next
    /// call first gets back in step with the meter, so an old reply is never taken for a new one.
    fn measure(&mut self, cancel: &Cancel) -> Result<Light, MeterError>;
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
    wiring: Wiring,
    start: Start,
}

/// Every serial meter that isocone drives.
pub const DRIVERS: &[Driver] = &[photo_research::PR650, photo_research::PR655, photo_research::PR670];

impl Driver {
    /// Opens `port` and sets the meter up.
    pub fn connect(&self, port: &str, cancel: &Cancel) -> Result<Box<dyn Meter>, MeterError> {
        let transport = SerialTransport::open(port, &self.wiring).map_err(|reason| MeterError::Open {
            port: port.to_owned(),
            model: self.title,
            reason,
        })?;
        self.connect_over(Box::new(transport), port, cancel)
    }

    /// Sets the meter up over any transport. `port` names it in errors.
    pub fn connect_over(
        &self,
        transport: Box<dyn Transport>,
        port: &str,
        cancel: &Cancel,
    ) -> Result<Box<dyn Meter>, MeterError> {
        Ok(Box::new(Connection::start(self, transport, port, cancel)?))
    }
}
