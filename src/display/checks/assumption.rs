//! What each check tests, where its limits lie, and what to do about it.
//!
//! The limits are isocone's own choice.

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::display::UnitOfLight;

/// What a check tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Assumption {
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

/// The fixed facts of a check.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// Its name in JSON.
    pub key: &'static str,
    pub title: &'static str,
    /// The assumption, in a sentence.
    pub claim: &'static str,
    /// The sizes of its figure from which it warns and fails.
    pub limits: [f64; 2],
    /// The labels of its plot's x and y axes. [`Assumption::axis_labels`] adds any unit of light.
    pub axes: [&'static str; 2],
    pub if_sound: &'static str,
    pub if_not: &'static str,
    /// How to have it measured.
    pub needs: &'static str,
}

impl Assumption {
    pub const ALL: [Self; 10] = [
        Self::PhosphorIndependence,
        Self::PhosphorConstancy,
        Self::SpatialIndependence,
        Self::PixelIndependence,
        Self::Uniformity,
        Self::WarmUp,
        Self::Drift,
        Self::Repeatability,
        Self::ModelError,
        Self::CodeSteps,
    ];

    pub fn about(self) -> &'static About {
        &FACTS[self as usize]
    }

    pub fn axis_labels(self, unit: UnitOfLight) -> [String; 2] {
        let [x, y] = self.about().axes;
        match self {
            Self::ModelError => [format!("{x} ({})", unit.luminance()), y.into()],
            _ => [x.into(), y.into()],
        }
    }

    /// The size of its figure from which it warns.
    pub fn warns_from(self) -> f64 {
        self.about().limits[0]
    }

    /// The verdict on a figure that has an SD. Noise alone must neither raise an alarm nor hide a failure.
    pub fn verdict(self, figure: f64, sd: f64) -> Verdict {
        /// An alarm needs a figure this many SDs from zero. Most figures are the worst of several.
        const TO_ALARM: f64 = 3.0;
        /// A pass needs one this many SDs short of failing.
        const TO_PASS: f64 = 2.0;
        let limits = self.about().limits;
        match Verdict::of(figure, limits) {
            Verdict::Pass if figure.abs() + TO_PASS * sd < limits[1] => Verdict::Pass,
            alarm @ (Verdict::Warn | Verdict::Fail) if figure.abs() >= TO_ALARM * sd => alarm,
            _ => Verdict::Unsure,
        }
    }
}

const STANDARD: &str = "the standard or thorough plan";
const MINUTES: &str = "Time into the run (min)";

const FACTS: [About; 10] = [
    About {
        key: "phosphor_independence",
        title: "Phosphor independence",
        claim: "A gun's light does not depend on the other two.",
        limits: [0.015, 0.025],
        axes: ["Level of the gun that varies (0-255)", "Measured less the sum of the guns (%)"],
        if_sound: "Mixtures can be predicted from the single guns.",
        if_not: "Lower the display's contrast, turn off any picture enhancement and calibrate again, or verify each stimulus with the meter.",
        needs: "readings of white and of each gun alone",
    },
    About {
        key: "phosphor_constancy",
        title: "Phosphor constancy",
        claim: "A gun's spectrum keeps its shape at every level.",
        limits: [0.015, 0.04],
        axes: ["Level (0-255)", "Change of colour from full drive (%)"],
        if_sound: "One spectrum per gun serves at every level.",
        if_not: "Turn off any colour enhancement, keep each gun within 10-90% of its range, and verify stimuli with the meter.",
        needs: "the colour of each gun alone, at three or more of its brighter levels",
    },
    About {
        key: "spatial_independence",
        title: "Spatial independence",
        claim: "A patch's light does not depend on its surround.",
        limits: [0.02, 0.05],
        axes: ["Light of the surround (% of white)", "Light against its mid-range (%)"],
        if_sound: "The calibration holds on other backgrounds too.",
        if_not: "Use this profile only with the background and the patch size that it was measured with.",
        needs: STANDARD,
    },
    About {
        key: "pixel_independence",
        title: "Pixel independence",
        claim: "A pixel's light does not depend on its neighbours.",
        limits: [0.02, 0.05],
        axes: ["Pixels that differ from their left neighbour (%)", "Against a field of equal load (%)"],
        if_sound: "Fine patterns and dithering give the light that they should.",
        if_not: "Detail of high contrast near one pixel has the wrong light: make it coarser, or verify it with the meter. Dither moves a pixel by one code, and is hardly affected.",
        needs: STANDARD,
    },
    About {
        key: "uniformity",
        title: "Uniformity",
        claim: "Every part of the screen gives the same light.",
        limits: [0.1, 0.25],
        axes: ["Across the screen (%)", "Luminance against the calibrated place (%)"],
        if_sound: "Stimuli can go anywhere on the screen, within this change of luminance.",
        if_not: "Keep stimuli near the calibrated place, or make a profile for each place that you use.",
        needs: "the thorough plan, with someone to move the meter",
    },
    About {
        key: "warm_up",
        title: "Warm-up",
        claim: "The light was steady when measuring began.",
        limits: [0.005, 0.02],
        axes: [MINUTES, "Luminance against its last value (%)"],
        if_sound: "Let the display warm up as long before each experiment.",
        if_not: "Leave the display on for an hour, and calibrate again.",
        needs: "the standard or thorough plan, with the automatic warm-up",
    },
    About {
        key: "drift",
        title: "Drift",
        claim: "The light stays the same through a run.",
        limits: [0.02, 0.05],
        axes: [MINUTES, "The reference against the end of the run (%)"],
        if_sound: "What drift there was has been taken out of the readings.",
        if_not: "The readings are corrected, but an experiment would drift as much: warm up longer, and fix the meter firmly.",
        needs: "a reference patch that is repeated through the run",
    },
    About {
        key: "repeatability",
        title: "Repeatability",
        claim: "The meter reads one light the same each time.",
        limits: [0.006, 0.015],
        axes: [MINUTES, "The reference, less its drift (%)"],
        if_sound: "The meter's noise is carried into each stimulus's uncertainty.",
        if_not: "Check the sync to the refresh rate, fix the meter firmly, and use the thorough plan.",
        needs: "five or more readings of the reference patch, as in the standard plan",
    },
    About {
        key: "model_error",
        title: "Model error",
        claim: "The model predicts patches that it was not fitted to.",
        limits: [0.015, 0.03],
        axes: ["Predicted luminance", "Measured less predicted (%)"],
        if_sound: "The model holds between its readings.",
        if_not: "See whether another check explains it. If none does, use the thorough plan, or verify each stimulus.",
        needs: STANDARD,
    },
    About {
        key: "code_steps",
        title: "Code steps",
        claim: "Each code adds about as much light as the next.",
        limits: [0.5, 1.5],
        axes: ["Level (0-255)", "Light against an even curve (% of a step)"],
        if_sound: "Every code of 8 bits gives a light of its own.",
        if_not: "Set the graphics card and the display to the full range of 0-255, or use a panel of 8 bits. Otherwise use dither.",
        needs: STANDARD,
    },
];
