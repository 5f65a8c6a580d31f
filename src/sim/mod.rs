//! Simulated displays, and emulators of the meters.

mod bench;
mod crt;
pub mod emulator;
mod panel;

pub use bench::{Bench, Room, Simulated};
pub use crt::{Cathode, Crt};
pub use panel::{Dlp, Lcd, Link, Oled, Panel, Technology};
