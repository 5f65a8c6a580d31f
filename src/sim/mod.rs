//! Simulated displays, and emulators of the meters.

mod crt;

pub use crt::{Cathode, Crt};
