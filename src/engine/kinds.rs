//! The kinds of meter.

use std::str::FromStr;

use crate::instrument::{DRIVERS, Driver};

/// A source of readings.
#[derive(Clone, Copy, Debug)]
pub enum Instrument {
    /// A built-in display with a spectroradiometer. It needs no screen and no waiting.
    Simulated,
    Serial(&'static Driver),
    /// Any that ArgyllCMS drives.
    Argyll,
    /// Any that the lab's own program reads.
    Program,
    /// Any meter, with each reading typed in.
    Manual,
    /// One that a script reads by itself, and lends to the task.
    Lent,
    /// None was chosen, which only the doctor allows.
    Absent,
}

impl Instrument {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Simulated].into_iter().chain(DRIVERS.iter().map(Self::Serial)).chain([
            Self::Argyll,
            Self::Program,
            Self::Manual,
        ])
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Simulated => "sim",
            Self::Serial(driver) => driver.name,
            Self::Argyll => "argyll",
            Self::Program => "program",
            Self::Manual => "manual",
            Self::Absent => "none",
            Self::Lent => "script",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Simulated => "Simulated CRT and meter",
            Self::Serial(driver) => driver.title,
            Self::Argyll => "Any meter, by ArgyllCMS",
            Self::Program => "Any meter, by a program",
            Self::Absent => "No meter",
            Self::Manual => "Any meter, typed in",
            Self::Lent => "A script's own meter",
        }
    }

    /// Whether only the user can say what unit it is set to.
    pub fn hides_unit(self) -> bool {
        matches!(self, Self::Serial(driver) if driver.hides_unit())
    }

    pub fn is_real(self) -> bool {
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
        let name = name.replace(['-', ' '], "").to_lowercase();
        let name = match name.as_str() {
            "specbos1201" | "specbos1211" => "specbos",
            "colorcal2" => "colorcal",
            "cs2000a" => "cs2000",
            "spotread" | "argyllcms" => "argyll",
            other => other,
        };
        Self::all().find(|instrument| instrument.name() == name).ok_or_else(|| {
            format!("the instruments are {}", Self::all().map(Self::name).collect::<Vec<_>>().join(", "))
        })
    }
}
