//! Display calibration for vision labs: from a meter's readings to cone-isolating pixel values.
//!
//! Each module uses only those listed before it in `docs/architecture.md`. The science
//! ([`colour`], [`display`], [`stimulus`]) does no I/O.

pub mod analysis;
pub mod cancel;
pub mod cli;
pub mod colour;
pub mod display;
pub mod equipment;
pub mod exchange;
pub mod files;
#[cfg(feature = "gui")]
pub mod gui;
pub mod instrument;
pub mod profile;
pub mod screen;
pub mod session;
pub mod sim;
pub mod stimulus;
pub mod view;
