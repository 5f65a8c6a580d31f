//! The cones as three sensors: of a display's guns, and of a whole spectrum.

use super::{Prior, Problem, Solution};
use crate::analysis::{BadInput, Image};
use crate::colour::{Contrast, Excitation, Observer, Spectrum};
use crate::stimulus::Palette;

/// The wavelengths at which a spectrum is estimated, in nm: the first, the step, and how many.
const GRID: (f64, f64, usize) = (400.0, 5.0, 61);
/// Natural spectra vary together over about this many nm.
const SMOOTH_NM: f64 = 50.0;

/// The guns' intensities as estimated from the three cone contrasts, each with noise of this SD.
///
/// The L and M rows of H are nearly parallel, so the noise is magnified along red against green.
pub fn guns_from_cones(palette: &Palette, noise: f64) -> Result<Solution, BadInput> {
    let (h, base) = (palette.matrix().rows(), palette.background_excitation().0);
    let sensors = Image::from_fn(3, 3, |gun, cone| h[cone][gun] / base[cone]);
    Problem { noise: &[noise], ..Problem::new(&sensors, &[0.0; 3]) }.solve()
}

/// The light of the display that an observer cannot tell from another light.
#[derive(Clone, Debug, PartialEq)]
pub struct Metamer {
    /// Outside 0 to 1, the display cannot make it.
    pub intensities: [f64; 3],
    pub light: Spectrum,
    /// The metamer's contrast on the original, to the second observer.
    pub mismatch: Contrast,
}

impl Metamer {
    /// For the palette's observer, as seen by `other`.
    pub fn of(palette: &Palette, original: &Spectrum, other: &Observer) -> Result<Self, BadInput> {
        if other.excitation(original).0.iter().any(|cone| *cone <= 0.0) {
            return Err(BadInput::new("spectrum", "it must give every cone class some light"));
        }
        let excitation = palette.observer().excitation(original);
        let contrast = excitation.contrast_on(palette.background_excitation());
        let mixed = palette
            .intensities_for(contrast)
            .filter(|_| palette.model().mixing.is_some() && palette.is_in_gamut(contrast));
        // Beyond the gamut there is no light to mix, so the guns' spectra are simply added.
        let intensities = mixed.unwrap_or_else(|| palette.matrix().intensities(excitation));
        let light = mixed.map_or_else(|| palette.spectra().mix(intensities), |guns| palette.light(guns));
        Ok(Self { intensities, mismatch: other.excitation(&light).contrast_on(other.excitation(original)), light })
    }

    pub fn is_in_gamut(&self) -> bool {
        self.intensities.iter().all(|intensity| (0.0..=1.0).contains(intensity))
    }
}

/// Two spectra that give these excitations: the one of least norm, and the likeliest among smooth ones.
pub fn spectra_from_cones(observer: &Observer, Excitation(cones): Excitation) -> Result<[Spectrum; 2], BadInput> {
    let (start, step, count) = GRID;
    let sensors =
        Image::from_fn(count, 3, |at, cone| observer.fundamentals()[cone].at(start + step * at as f64) * step);
    let level = cones.iter().map(|cone| cone.abs()).sum::<f64>() / sensors.values.iter().sum::<f64>();
    let smooth = Prior { mean: vec![level], sd: vec![level], smoothness: SMOOTH_NM / step };
    let [least, likeliest] = [None, Some(smooth)].map(|prior| {
        let estimate = Problem { noise: &[1e-4 * level], prior, ..Problem::new(&sensors, &cones) }.solve();
        let estimate = estimate.map_err(|_| BadInput::new("cones", "they must be finite, and not all zero"))?.estimate;
        Spectrum::per_nm(start, step, estimate).map_err(|error| BadInput::new("cones", error.to_string()))
    });
    Ok([least?, likeliest?])
}
