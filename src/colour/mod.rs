//! Spectra, observers, photometry and cone contrast.

mod cones;
mod observer;
mod phosphors;
mod photometry;
mod spectrum;
mod tabulated;

pub use cones::{CONE_NAMES, Contrast, Excitation};
pub use observer::{Observer, Standard};
pub use phosphors::typical_crt_phosphors;
pub use photometry::{Xyz, spectrum_locus};
pub use spectrum::{Spectrum, SpectrumError};
use tabulated::Tabulated;
