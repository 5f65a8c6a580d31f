//! The verdicts on the assumptions.

use serde::{Deserialize, Serialize};

use super::convert::{each, same_variants, to_live};
use crate::display::{self, checks};

#[derive(Deserialize)]
pub struct Check {
    assumption: Assumption,
    verdict: Verdict,
    figure: f64,
    uncertainty: f64,
    cost: f64,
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
            left: None,
            finding: stored.finding,
            distortion: stored.distortion.into(),
            plot: each(stored.plot),
        }
    }
}

#[derive(Deserialize)]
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
}

to_live!(Assumption, checks::Assumption: PhosphorIndependence, PhosphorConstancy, SpatialIndependence, PixelIndependence, Uniformity, WarmUp, Drift, Repeatability, ModelError);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Pass,
    Warn,
    Fail,
}

to_live!(Verdict, checks::Verdict: Pass, Warn, Fail);

#[derive(Deserialize)]
enum Distortion {
    None,
    Interaction(f64),
    Leak([[f64; 3]; 3]),
    Load(f64),
    Gain([f64; 3]),
    FineDetail(f64),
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
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Trace {
    name: String,
    gun: Option<Gun>,
    is_line: bool,
    points: Vec<[f64; 2]>,
}

impl From<Trace> for checks::Trace {
    fn from(stored: Trace) -> Self {
        Self { name: stored.name, gun: stored.gun.map(Into::into), is_line: stored.is_line, points: stored.points }
    }
}

impl From<&checks::Trace> for Trace {
    fn from(live: &checks::Trace) -> Self {
        Self {
            name: live.name.clone(),
            gun: live.gun.map(Into::into),
            is_line: live.is_line,
            points: live.points.clone(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Gun {
    Red,
    Green,
    Blue,
}

same_variants!(Gun, display::Gun: Red, Green, Blue);
