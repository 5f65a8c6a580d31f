//! The verdicts on the assumptions.

use serde::{Deserialize, Serialize};

use crate::display::checks;
use crate::store::format1::{Trace, each, same_variants};

#[derive(Serialize, Deserialize)]
pub struct Check {
    assumption: Assumption,
    verdict: Verdict,
    figure: f64,
    uncertainty: f64,
    cost: f64,
    left: Option<f64>,
    finding: String,
    distortion: Distortion,
    plot: Vec<Trace>,
}

impl From<Check> for checks::Check {
    fn from(stored: Check) -> Self {
        Self {
            assumption: stored.assumption.into(),
            verdict: stored.verdict.into(),
            figure: stored.figure,
            uncertainty: stored.uncertainty,
            cost: stored.cost,
            left: stored.left,
            finding: stored.finding,
            distortion: stored.distortion.into(),
            plot: each(stored.plot),
        }
    }
}

impl From<&checks::Check> for Check {
    fn from(live: &checks::Check) -> Self {
        Self {
            assumption: live.assumption.into(),
            verdict: live.verdict.into(),
            figure: live.figure,
            uncertainty: live.uncertainty,
            cost: live.cost,
            left: live.left,
            finding: live.finding.clone(),
            distortion: live.distortion.into(),
            plot: each(&live.plot),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Assumption {
    PhosphorIndependence,
    PhosphorConstancy,
    SpatialIndependence,
    PixelIndependence,
    Uniformity,
    WarmUp,
    Drift,
    Repeatability,
    ModelError,
    CodeSteps,
}

same_variants!(Assumption, checks::Assumption: PhosphorIndependence, PhosphorConstancy, SpatialIndependence, PixelIndependence, Uniformity, WarmUp, Drift, Repeatability, ModelError, CodeSteps);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Pass,
    Unsure,
    Warn,
    Fail,
}

same_variants!(Verdict, checks::Verdict: Pass, Unsure, Warn, Fail);

#[derive(Serialize, Deserialize)]
enum Distortion {
    None,
    Interaction(f64),
    Leak([[f64; 3]; 3]),
    Load(f64),
    Gain([f64; 3]),
    FineDetail(f64),
    Offset([f64; 3]),
}

impl From<Distortion> for checks::Distortion {
    fn from(stored: Distortion) -> Self {
        match stored {
            Distortion::None => Self::None,
            Distortion::Interaction(size) => Self::Interaction(size),
            Distortion::Leak(shares) => Self::Leak(shares),
            Distortion::Load(size) => Self::Load(size),
            Distortion::Gain(gains) => Self::Gain(gains),
            Distortion::FineDetail(size) => Self::FineDetail(size),
            Distortion::Offset(offsets) => Self::Offset(offsets),
        }
    }
}

impl From<checks::Distortion> for Distortion {
    fn from(live: checks::Distortion) -> Self {
        match live {
            checks::Distortion::None => Self::None,
            checks::Distortion::Interaction(size) => Self::Interaction(size),
            checks::Distortion::Leak(shares) => Self::Leak(shares),
            checks::Distortion::Load(size) => Self::Load(size),
            checks::Distortion::Gain(gains) => Self::Gain(gains),
            checks::Distortion::FineDetail(size) => Self::FineDetail(size),
            checks::Distortion::Offset(offsets) => Self::Offset(offsets),
        }
    }
}
