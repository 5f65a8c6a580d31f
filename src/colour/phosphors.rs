//! Published phosphor spectra.

use std::sync::LazyLock;

use super::{Spectrum, Tabulated};

/// The red, green and blue spectra of a typical CRT (Brainard 1997), scaled so that white is 100 cd/m².
pub fn typical_crt_phosphors() -> &'static [Spectrum; 3] {
    static PHOSPHORS: LazyLock<[Spectrum; 3]> = LazyLock::new(|| {
        let Tabulated(published) = Tabulated::parse(include_str!("../../assets/phosphors/brainard-1997.csv"));
        let white: f64 = published.iter().map(Spectrum::luminance).sum();
        published.map(|phosphor| phosphor.scaled(100.0 / white))
    });
    &PHOSPHORS
}
