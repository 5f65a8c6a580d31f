//! Simulated displays, and emulators of the meters.

mod crt;
pub mod emulator;

pub use crt::{Cathode, Crt};
