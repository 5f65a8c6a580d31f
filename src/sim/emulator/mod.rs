//! Emulators of the meters, for trying isocone and other programs without hardware.
//!
//! They share no code with the drivers, and start as a careless last user might have left them.

mod colorcal;
mod colorimetry_research;
mod cs2000;
mod exposure;
mod jeti;
mod k10a;
mod memory;
mod minolta;
mod optical;
mod pr650;
mod pr655;
#[cfg(unix)]
mod pty;
#[cfg(target_os = "linux")]
mod spot;

use crate::colour::Spectrum;
use crate::instrument::Identity;
pub use memory::InMemory;
#[cfg(unix)]
pub use pty::Pty;
#[cfg(target_os = "linux")]
pub use spot::{Spot, SpotError};

/// What an emulated meter is aimed at. It is called once for each exposure.
pub type LightSource = Box<dyn FnMut() -> Spectrum + Send>;

/// The meter's end of a serial line.
pub trait Emulator: Send {
    /// Takes one byte from the host, and returns what the meter says to it: mostly nothing.
    fn receive(&mut self, byte: u8) -> Vec<u8>;
}

/// A meter that can be emulated.
pub struct Model {
    /// The name of its driver.
    pub name: &'static str,
    pub switch_on: fn(LightSource) -> Box<dyn Emulator>,
}

pub const MODELS: &[Model] = &[
    Model { name: "pr650", switch_on: pr650::switch_on },
    Model { name: "pr655", switch_on: |light| pr655::switch_on("PR-655", 4, light) },
    Model { name: "pr670", switch_on: |light| pr655::switch_on("PR-670", 2, light) },
    Model { name: "cs2000", switch_on: cs2000::switch_on },
    Model { name: "specbos", switch_on: jeti::switch_on },
    Model { name: "spectrocal", switch_on: jeti::switch_on },
    Model { name: "cr250", switch_on: |light| colorimetry_research::switch_on("CR-250", 2, light) },
    Model { name: "cr300", switch_on: |light| colorimetry_research::switch_on("CR-300", 1, light) },
    Model { name: "cs100a", switch_on: |light| minolta::switch_on(true, light) },
    Model { name: "colorcal", switch_on: colorcal::switch_on },
    Model { name: "k10a", switch_on: k10a::switch_on },
    Model { name: "ls100", switch_on: |light| minolta::switch_on(false, light) },
    Model { name: "ls110", switch_on: |light| minolta::switch_on(false, light) },
    Model { name: "optical", switch_on: optical::switch_on },
];

/// The emulator for the driver called `name`, if there is one.
pub fn switch_on(name: &str, light: LightSource) -> Option<Box<dyn Emulator>> {
    MODELS.iter().find(|model| model.name == name).map(|model| (model.switch_on)(light))
}

/// The rate that an emulated meter finds when it looks for flicker.
pub const REFRESH_HZ: f64 = 85.0;

const SERIAL_NUMBER: &str = Identity::EMULATED;

/// Gathers bytes into commands that end in CR or LF.
#[derive(Default)]
struct CommandBuffer(String);

impl CommandBuffer {
    const CAPACITY: usize = 256;

    fn push(&mut self, byte: u8) -> Option<String> {
        if matches!(byte, b'\r' | b'\n') {
            return Some(std::mem::take(&mut self.0)).filter(|command| !command.is_empty());
        }
        if self.0.len() >= Self::CAPACITY {
            self.0.clear();
        }
        self.0.push(if byte.is_ascii() { byte.into() } else { '?' });
        None
    }
}

/// What a colorimeter's filters give for `light`, such that `matrix` times that is its XYZ.
fn uncorrected(matrix: [[f64; 3]; 3], light: &Spectrum) -> [f64; 3] {
    let inverse = nalgebra::Matrix3::from(matrix).transpose().try_inverse().unwrap_or_default();
    (inverse * nalgebra::Vector3::from(crate::colour::Xyz::of(light).0)).into()
}

/// `value` to four figures, with a signed exponent of two digits: `1.865e+01`.
fn scientific(value: f64) -> String {
    let plain = format!("{value:.3e}");
    let (mantissa, exponent) = plain.split_once('e').unwrap_or((&plain, "0"));
    format!("{mantissa}e{:+03}", exponent.parse().unwrap_or(0))
}
