//! One gun's light against its drive. `docs/gamma.md` describes the method.
//!
//! No threshold or prior in this module is a published value. They are isocone's own choices, and
//! `cargo bench -- gamma` measures what they give. Sizes of light are shares of the ramp's range.

mod curve;
mod ends;
mod estimate;
mod fitting;
mod hypotheses;
mod levels;
mod outliers;
mod process;
mod trend;
mod warnings;

pub use curve::Curve;
pub(super) use fitting::modes;
pub use fitting::{fit, fit_with_noise};
pub(super) use levels::make_monotone;

/// How many evenly spaced drives, from 0 to 1, each of [`GammaFit::modes`] is tabulated at.
pub const MODE_DRIVES: usize = 33;

/// One reading of a ramp. Repeats are separate samples at the same drive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// The level as a fraction of full drive, 0 to 1.
    pub drive: f64,
    /// In any unit, black included.
    pub reading: f64,
}

/// I = αv^γ + β, with α and β in the unit of the readings.
#[derive(Clone, Copy, Debug, PartialEq)]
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

/// The brightness of a relative intensity I by Stevens' power law, I^0.4. It is 1 at full light.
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
    /// Independent one-SD deviations of the predicted reading, as fractions of `range`, each at
    /// [`MODE_DRIVES`] drives. The sum of their outer products is the prediction's covariance.
    pub modes: Vec<Vec<f64>>,
    /// Sentences for the user on the above, and on a fit that the readings cannot test.
    pub warnings: Vec<String>,
    /// Its drives are fractions of `saturated_from`.
    trend: trend::Trend,
}

impl GammaFit {
    /// The best estimate of the reading at a drive.
    pub fn predict(&self, drive: f64) -> f64 {
        self.black + self.range * self.curve.intensity(drive)
    }

    /// The gain-offset-gamma curve that `curve` departs from.
    pub(super) fn trend(&self) -> Curve {
        let knee = self.saturated_from.unwrap_or(1.0);
        let (black, full) = (self.trend.at(0.0), self.trend.at(1.0));
        let at = |code: u8| (self.trend.at((f64::from(code) / 255.0 / knee).min(1.0)) - black) / (full - black);
        Curve::try_from(Vec::from_iter((0..=255).map(at))).unwrap_or_else(|_| self.curve.clone())
    }

    /// The same fit, as if its black were 0 and its range 1.
    pub(super) fn in_relative_intensity(&self) -> Self {
        let PowerLaw { alpha, gamma, beta } = self.power_law;
        let power_law = PowerLaw { alpha: alpha / self.range, gamma, beta: (beta - self.black) / self.range };
        Self { power_law, black: 0.0, range: 1.0, ..self.clone() }
    }
}

/// Why a ramp cannot be fitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GammaError {
    #[error("a curve needs at least 3 different levels, and there are {0}: measure more")]
    TooFewLevels(usize),
    #[error("the light did not follow the level: check that the patches are on the screen that the meter is aimed at")]
    NoResponse,
    #[error("a drive must lie from 0 to 1 and a reading be finite, but drive {} reads {:e}", .0.drive, .0.reading)]
    BadSample(Sample),
    #[error("each reading needs one noise SD, which is finite and not negative")]
    BadNoise,
}
