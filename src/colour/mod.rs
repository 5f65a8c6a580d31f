//! Spectra, observers, photometry and cone contrast.

mod cones;
mod observer;
mod photometry;
mod spectrum;
mod tabulated;

pub use cones::{CONE_NAMES, Contrast, Excitation};
pub use observer::Observer;
pub use photometry::{Xyz, spectrum_locus};
pub use spectrum::{Spectrum, SpectrumError};
pub(crate) use tabulated::Tabulated;
