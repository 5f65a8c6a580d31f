//! Simulated displays, and emulators of the meters.

mod bench;
mod crt;
pub mod emulator;

pub use bench::{Bench, Room};
pub use crt::{Cathode, Crt};
