//! Light meters: the [`Meter`] trait, the serial line, and one file per protocol.

mod colorcal;
mod colorimetry_research;
mod connection;
mod cs2000;
mod error;
mod jeti;
mod k10a;
mod line;
pub mod manual;
mod minolta;
mod optical;
mod photo_research;
mod ports;
mod reply;
mod report;
mod trace;
mod transport;
mod unit;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::cancel::Cancel;
use crate::display::Light;
use connection::{Connection, Start};
pub use error::{Fault, MeterError};
use line::Wiring;
pub use ports::{Port, ports};
use trace::Traced;
use transport::SerialTransport;
pub use transport::Transport;
pub use unit::Unit;

/// Which meter took the readings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub model: String,
    pub serial_number: Option<String>,
    /// What could not be made sure of, and must go with every number from this meter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<String>,
}

impl Identity {
    /// The serial number that isocone's own emulators give.
    pub const EMULATED: &str = "EMULATED";

    pub fn new(model: impl Into<String>, serial_number: Option<String>) -> Self {
        Self { model: model.into(), serial_number, caveats: Vec::new() }
    }

    pub fn is_emulated(&self) -> bool {
        self.serial_number.as_deref() == Some(Self::EMULATED)
    }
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

/// What a meter tells of a light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    Spectrum,
    Tristimulus,
    Luminance,
}

/// What the user may add to a connection.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The unit that the meter is set to. It counts only where [`Driver::hides_unit`].
    pub unit: Option<Unit>,
    /// A file in which to log every byte.
    pub trace: Option<PathBuf>,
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
    pub gives: Gives,
    wiring: Wiring,
    start: Start,
}

/// Every serial meter that isocone drives.
pub const DRIVERS: &[Driver] = &[
    photo_research::PR650,
    photo_research::PR655,
    photo_research::PR670,
    cs2000::CS2000,
    jeti::SPECBOS,
    jeti::SPECTROCAL,
    colorimetry_research::CR250,
    colorimetry_research::CR300,
    minolta::CS100A,
    colorcal::COLORCAL,
    k10a::K10A,
    minolta::LS100,
    minolta::LS110,
    optical::OPTICAL,
];

impl Driver {
    /// Whether the meter may be set to foot-lamberts without any way to tell.
    pub fn hides_unit(&self) -> bool {
        self.name == minolta::CS100A.name
    }

    /// Opens `port` and sets the meter up.
    pub fn connect(&self, port: &str, cancel: &Cancel) -> Result<Box<dyn Meter>, MeterError> {
        self.connect_with(port, &Options::default(), cancel)
    }

    /// Like [`Self::connect`], with a stated unit or a trace.
    pub fn connect_with(&self, port: &str, options: &Options, cancel: &Cancel) -> Result<Box<dyn Meter>, MeterError> {
        let transport = SerialTransport::open(port, &self.wiring).map_err(|reason| MeterError::Open {
            port: port.to_owned(),
            model: self.title,
            reason,
        })?;
        let transport: Box<dyn Transport> = match &options.trace {
            Some(path) => Box::new(Traced::start(transport, path, &format!("{} on {port}", self.title))?),
            None => Box::new(transport),
        };
        Ok(Box::new(Connection::start(self, transport, port, options.unit, cancel)?))
    }

    /// Sets the meter up over any transport. `port` names it in errors.
    pub fn connect_over(
        &self,
        transport: Box<dyn Transport>,
        port: &str,
        cancel: &Cancel,
    ) -> Result<Box<dyn Meter>, MeterError> {
        Ok(Box::new(Connection::start(self, transport, port, None, cancel)?))
    }
}
