//! One gun's light against its drive.

mod curve;

pub use curve::Curve;
use serde::{Deserialize, Serialize};

/// One reading of a ramp. Repeats are separate samples at the same drive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// The level as a fraction of full drive, 0 to 1.
    pub drive: f64,
    /// In any unit, black included.
    pub reading: f64,
}

/// I = αv^γ + β, with α and β in the unit of the readings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PowerLaw {
    pub alpha: f64,
    pub gamma: f64,
    pub beta: f64,
}

impl PowerLaw {
    pub fn at(self, drive: f64) -> f64 {
        self.alpha * drive.powf(self.gamma) + self.beta
    }
}

/// Stevens' brightness of a relative intensity, 1 at full light.
pub fn brightness(intensity: f64) -> f64 {
    intensity.max(0.0).powf(0.4)
}

/// All that a ramp says about its gun.
#[derive(Clone, Debug, PartialEq)]
pub struct GammaFit {
    pub power_law: PowerLaw,
    pub curve: Curve,
    /// The fitted reading at zero drive.
    pub black: f64,
    /// The fitted reading at full drive, less `black`.
    pub range: f64,
    /// Indices of the samples that were left out.
    pub outliers: Vec<usize>,
    /// The drive up to which the gun stays dark, if it has a flat foot.
    pub flat_until: Option<f64>,
    /// The drive from which the light no longer rises, if it saturates.
    pub saturated_from: Option<f64>,
    /// Sentences for the user on the above, and on a fit that the readings cannot test.
    pub warnings: Vec<String>,
}

impl GammaFit {
    /// The best estimate of the reading at a drive.
    pub fn predict(&self, drive: f64) -> f64 {
        self.black + self.range * self.curve.intensity(drive)
    }
}

/// Why a ramp cannot be fitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GammaError {
    #[error("a curve needs at least 3 different levels, and there are {0}: measure more")]
    TooFewLevels(usize),
    #[error("the light did not follow the level: check that the patches are on the screen that the meter is aimed at")]
    NoResponse,
}

/// Where to measure a gun with `count` readings besides black: rising, and ending at 1.
pub fn ramp_drives(count: usize) -> Vec<f64> {
    (1..=count).map(|step| (step as f64 / count as f64).powf(0.85)).collect()
}

/// Fits a ramp.
pub fn fit(samples: &[Sample]) -> Result<GammaFit, GammaError> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(|a, b| a.drive.total_cmp(&b.drive));
    let mean = |same: &[Sample]| same.iter().map(|sample| sample.reading).sum::<f64>() / same.len() as f64;
    let levels: Vec<(f64, f64)> =
        sorted.chunk_by(|a, b| a.drive == b.drive).map(|same| (same[0].drive, mean(same))).collect();
    if levels.len() < 3 {
        return Err(GammaError::TooFewLevels(levels.len()));
    }
    let through = |gamma: f64, (v0, y0): (f64, f64), (v1, y1): (f64, f64)| {
        let alpha = (y1 - y0) / (v1.powf(gamma) - v0.powf(gamma));
        PowerLaw { alpha, gamma, beta: y0 - alpha * v0.powf(gamma) }
    };
    let error = |law: &PowerLaw| levels.iter().map(|&(v, y)| (law.at(v) - y).abs()).sum::<f64>();
    let power_law = (30..600)
        .map(|step| through(f64::from(step) / 100.0, levels[0], levels[levels.len() - 1]))
        .min_by(|a, b| error(a).total_cmp(&error(b)))
        .expect("the range of exponents is not empty");
    let mut highest = f64::MIN;
    let readings: Vec<f64> = (0..=255)
        .map(|code| {
            let drive = f64::from(code) / 255.0;
            let above = levels.partition_point(|level| level.0 < drive).clamp(1, levels.len() - 1);
            highest = highest.max(through(power_law.gamma, levels[above - 1], levels[above]).at(drive));
            highest
        })
        .collect();
    let (black, range) = (readings[0], readings[255] - readings[0]);
    let table: Vec<f64> = readings.iter().map(|reading| (reading - black) / range).collect();
    Ok(GammaFit {
        power_law,
        curve: Curve::try_from(table).map_err(|_| GammaError::NoResponse)?,
        black,
        range,
        outliers: Vec::new(),
        flat_until: None,
        saturated_from: None,
        warnings: Vec::new(),
    })
}
