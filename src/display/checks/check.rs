//! The outcome of a check.

use super::{Assumption, Distortion, Verdict};
use crate::display::Gun;

/// One series of a check's plot.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub name: String,
    pub gun: Option<Gun>,
    /// Whether it is a curve, and not separate readings.
    pub is_line: bool,
    /// In the units of the assumption's axes.
    pub points: Vec<[f64; 2]>,
}

impl Trace {
    /// Readings, as pairs of a place on the x axis and a fraction, which is plotted in per cent.
    pub(super) fn new(name: impl Into<String>, gun: Option<Gun>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points =
            points.into_iter().map(|(x, fraction)| [x, fraction * 100.0].map(|value| (value * 1e4).round() / 1e4));
        Self { name: name.into(), gun, is_line: false, points: points.collect() }
    }

    pub(super) fn line(self) -> Self {
        Self { is_line: true, ..self }
    }
}

/// The outcome of testing one assumption. An assumption that was not measured has none.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub assumption: Assumption,
    pub verdict: Verdict,
    /// The largest departure from the assumption, as a fraction.
    pub figure: f64,
    /// One SD of the figure, from the meter's noise.
    pub uncertainty: f64,
    /// The worst error of cone contrast that it causes in the [`PROBES`](super::PROBES), as a fraction.
    pub cost: f64,
    /// If the model corrects for it: what is left of the cost, as one SD.
    pub left: Option<f64>,
    /// The figure in words.
    pub finding: String,
    pub distortion: Distortion,
    pub plot: Vec<Trace>,
}

impl Check {
    /// `words` get the figure with its uncertainty.
    pub(super) fn new(
        assumption: Assumption,
        figure: f64,
        uncertainty: f64,
        words: impl FnOnce(&str) -> String,
    ) -> Self {
        Self {
            assumption,
            verdict: assumption.verdict(figure, uncertainty),
            figure,
            uncertainty,
            cost: 0.0,
            left: None,
            finding: words(&format!("{:.2} ± {:.2}%", figure * 100.0, uncertainty * 100.0)),
            distortion: Distortion::default(),
            plot: Vec::new(),
        }
    }

    /// What to do about it.
    pub fn advice(&self) -> &'static str {
        let about = self.assumption.about();
        match self.verdict {
            Verdict::Pass => about.if_sound,
            Verdict::Unsure => {
                "Check the meter's sync, give it more light or a longer exposure, or use the thorough plan."
            }
            _ if self.left.is_some() && self.assumption == Assumption::SpatialIndependence => {
                "Give each stimulus's area, and it is corrected for this."
            }
            _ if self.left.is_some() => "isocone's own stimuli are corrected for this. H and the curves alone are not.",
            _ => about.if_not,
        }
    }

    /// The finding, with why it decides nothing, or what is left of the fault.
    pub fn account(&self) -> String {
        match (self.verdict, self.left) {
            (Verdict::Unsure, _) => format!("cannot tell, because the readings are too noisy: {}", self.finding),
            (Verdict::Warn | Verdict::Fail, Some(left)) if self.assumption == Assumption::SpatialIndependence => {
                format!(
                    "{}; a stimulus is taken to be as large as the patch. Given its area, it is corrected to within about {:.2} points",
                    self.finding,
                    100.0 * left
                )
            }
            (Verdict::Warn | Verdict::Fail, Some(left)) => {
                format!("{}; this is corrected, to within about {:.2} points", self.finding, 100.0 * left)
            }
            _ => self.finding.clone(),
        }
    }
}

/// The item whose figure is furthest from zero.
pub(super) fn worst<T>(items: impl IntoIterator<Item = T>, figure: impl Fn(&T) -> f64) -> Option<T> {
    items.into_iter().max_by(|a, b| figure(a).abs().total_cmp(&figure(b).abs()))
}
