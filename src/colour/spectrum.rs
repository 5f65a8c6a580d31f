//! Spectral radiance on an even wavelength grid.

use serde::{Deserialize, Serialize};

/// Spectral radiance in W/(sr·m²·nm): always per nanometre, never per band.
///
/// ```
/// use isocone::colour::Spectrum;
/// let flat = Spectrum::per_nm(380.0, 5.0, vec![0.001; 81])?;
/// assert!((flat.radiance() - 0.405).abs() < 1e-12);
/// # Ok::<(), isocone::colour::SpectrumError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Spectrum {
    start_nm: f64,
    step_nm: f64,
    per_nm: Vec<f64>,
}

/// Why some numbers are not a spectrum.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SpectrumError {
    #[error("{count} samples from {start_nm} nm in steps of {step_nm} nm are not a grid of visible wavelengths")]
    Grid { start_nm: f64, step_nm: f64, count: usize },
    #[error("the radiance at {0} nm is not a possible value")]
    Value(f64),
}

impl Spectrum {
    /// Far above any light that an eye could bear, and low enough that sums cannot overflow.
    const MAX_RADIANCE: f64 = 1e12;

    /// A spectrum from radiances in W/(sr·m²·nm). Noise may make some of them negative.
    pub fn per_nm(start_nm: f64, step_nm: f64, per_nm: Vec<f64>) -> Result<Self, SpectrumError> {
        let count = per_nm.len();
        if !((100.0..780.0).contains(&start_nm) && (0.01..=50.0).contains(&step_nm) && count >= 2) {
            return Err(SpectrumError::Grid { start_nm, step_nm, count });
        }
        let spectrum = Self { start_nm, step_nm, per_nm };
        let impossible = spectrum.samples().find(|(_, value)| value.is_nan() || value.abs() > Self::MAX_RADIANCE);
        match impossible {
            Some((nm, _)) => Err(SpectrumError::Value(nm)),
            None => Ok(spectrum),
        }
    }

    pub fn start_nm(&self) -> f64 {
        self.start_nm
    }

    pub fn step_nm(&self) -> f64 {
        self.step_nm
    }

    pub fn values(&self) -> &[f64] {
        &self.per_nm
    }

    /// Pairs of wavelength in nm and radiance.
    pub fn samples(&self) -> impl Iterator<Item = (f64, f64)> + '_ {
        self.per_nm.iter().enumerate().map(|(index, &value)| (self.start_nm + self.step_nm * index as f64, value))
    }

    /// The radiance at any wavelength: linear between samples, zero outside them.
    pub fn at(&self, nm: f64) -> f64 {
        let position = (nm - self.start_nm) / self.step_nm;
        let last = self.per_nm.len() - 1;
        if !(-1e-9..=last as f64 + 1e-9).contains(&position) {
            return 0.0;
        }
        let below = (position as usize).min(last - 1);
        let fraction = position - below as f64;
        self.per_nm[below] * (1.0 - fraction) + self.per_nm[below + 1] * fraction
    }

    /// The wavelength and the value of the highest sample.
    pub fn peak(&self) -> (f64, f64) {
        self.samples().max_by(|a, b| a.1.total_cmp(&b.1)).expect("a spectrum has samples")
    }

    /// Radiance over all wavelengths, in W/(sr·m²).
    pub fn radiance(&self) -> f64 {
        self.per_nm.iter().sum::<f64>() * self.step_nm
    }

    /// The integral of this spectrum times `weight`, summed at this spectrum's own wavelengths.
    ///
    /// Resampling the smooth weight, and not the spiky light, keeps a red phosphor's lines whole.
    pub fn weighted_by(&self, weight: &Spectrum) -> f64 {
        self.samples().map(|(nm, value)| value * weight.at(nm)).sum::<f64>() * self.step_nm
    }

    /// A spectrum on the same grid, from each wavelength and its radiance.
    #[must_use]
    pub fn map(&self, mut change: impl FnMut(f64, f64) -> f64) -> Self {
        Self { per_nm: self.samples().map(|(nm, value)| change(nm, value)).collect(), ..*self }
    }

    #[must_use]
    pub fn scaled(&self, factor: f64) -> Self {
        self.map(|_, value| value * factor)
    }

    /// This light plus `factor` times `other`, on this one's grid.
    #[must_use]
    pub fn plus(&self, factor: f64, other: &Spectrum) -> Self {
        self.map(|nm, value| value + factor * other.at(nm))
    }
}

#[derive(Deserialize)]
struct Unchecked {
    start_nm: f64,
    step_nm: f64,
    per_nm: Vec<f64>,
}

impl TryFrom<Unchecked> for Spectrum {
    type Error = SpectrumError;

    fn try_from(stored: Unchecked) -> Result<Self, SpectrumError> {
        Self::per_nm(stored.start_nm, stored.step_nm, stored.per_nm)
    }
}
