//! The user's choice of meter, turned into a [`Rig`]. The window and the command line share it.

use std::str::FromStr;
use std::time::Duration;

use crate::cancel::Cancel;
use crate::instrument::{DRIVERS, Driver, Meter};
use crate::screen::Screen;
use crate::session::{Rig, RunError};
use crate::sim::{Bench, Crt};

/// A source of readings.
#[derive(Clone, Copy, Debug)]
pub enum Instrument {
    /// The built-in CRT with a spectroradiometer. It needs no screen and no waiting.
    Simulated,
    Serial(&'static Driver),
}

impl Instrument {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Simulated].into_iter().chain(DRIVERS.iter().map(Self::Serial))
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Simulated => "sim",
            Self::Serial(driver) => driver.name,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Simulated => "Simulated CRT and meter",
            Self::Serial(driver) => driver.title,
        }
    }

    pub fn needs_screen(self) -> bool {
        !matches!(self, Self::Simulated)
    }
}

impl PartialEq for Instrument {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl FromStr for Instrument {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::all().find(|instrument| instrument.name().eq_ignore_ascii_case(&name.replace('-', ""))).ok_or_else(|| {
            format!("the instruments are {}", Self::all().map(Self::name).collect::<Vec<_>>().join(", "))
        })
    }
}

/// The meter, and how to use it.
#[derive(Clone, Debug)]
pub struct Equipment {
    pub instrument: Instrument,
    pub port: String,
    pub refresh_hz: Option<f64>,
    pub settle: Duration,
    /// Whether someone is there to aim the meter.
    pub attended: bool,
}

impl Default for Equipment {
    fn default() -> Self {
        Self {
            instrument: Instrument::Simulated,
            port: String::new(),
            refresh_hz: None,
            settle: Rig::DEFAULT_SETTLE,
            attended: true,
        }
    }
}

/// A connected meter that has no screen yet.
pub struct Connected {
    equipment: Equipment,
    meter: Box<dyn Meter>,
}

impl Equipment {
    /// The built-in rig, with fresh noise each time.
    pub fn simulated_rig(&self) -> Rig {
        let seed = jiff::Timestamp::now().as_nanosecond() as u64;
        Rig { settle: self.settle, refresh_hz: self.refresh_hz, ..Bench::new(Crt::default(), seed).rig() }
    }

    /// Connects to a real meter. The simulator has none, and gives `None`.
    pub fn connect(&self, cancel: &Cancel) -> Result<Option<Connected>, RunError> {
        let meter = match self.instrument {
            Instrument::Simulated => return Ok(None),
            Instrument::Serial(driver) if self.port.trim().is_empty() => {
                return Err(RunError::Setup(format!(
                    "the {} needs a port, such as /dev/ttyUSB0 or COM3",
                    driver.title
                )));
            }
            Instrument::Serial(driver) => driver.connect(self.port.trim(), cancel)?,
        };
        Ok(Some(Connected { equipment: self.clone(), meter }))
    }

    /// A rough time for some readings, without the warm-up.
    pub fn time_for(&self, readings: usize) -> Duration {
        match self.instrument {
            Instrument::Simulated => Duration::ZERO,
            Instrument::Serial(driver) => {
                (self.settle + Duration::from_secs_f64(driver.seconds_per_reading)) * readings as u32
            }
        }
    }
}

impl Connected {
    pub fn facing(self, screen: Box<dyn Screen>) -> Rig {
        let Equipment { refresh_hz, settle, attended, .. } = self.equipment;
        Rig { settle, refresh_hz, attended, ..Rig::new(self.meter, screen) }
    }
}
