//! Light that depends on the whole frame, as behind a sagging supply or an OLED's limiter.
//!
//! A frame's *load* is a weighted mean of the guns' intensities over all its pixels: 0 for black, and 1 for white. All
//! its light is multiplied by a gain that depends on the load. The constants are isocone's own choices.

use nalgebra::{Matrix4, Vector3, Vector4};

use super::mixing::rounded_rise;
use super::ramps::Ramps;
use super::signal::{Point, mean_signal};
use super::{Levels, Purpose};

/// How a display's light follows its load.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameLoad {
    /// Each gun's share of the load. They add up to 1.
    pub weights: [f64; 3],
    /// The gain at evenly spaced loads of the surround, from 0 to 1. There are at least two.
    pub gains: Vec<f64>,
    /// The intensities of the calibration's patch while its surround was varied.
    pub patch: [f64; 3],
    /// The RMS difference between these gains and the measured ones.
    pub misfit: f64,
}

/// The gain of a stimulus's frame over that of the calibration's frame with the same patch.
#[derive(Clone, Debug)]
pub struct FrameGain {
    load: FrameLoad,
    stimulus: Layout,
    calibration: Layout,
}

/// A patch on a surround.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The patch's share of the screen.
    pub area: f64,
    pub surround: [f64; 3],
}

impl FrameGain {
    pub fn new(load: FrameLoad, stimulus: Layout, calibration: Layout) -> Self {
        Self { load, stimulus, calibration }
    }

    /// The stimulus's area, and the calibration's layout.
    pub fn layouts(&self) -> (f64, Layout) {
        (self.stimulus.area, self.calibration)
    }

    /// For a patch at these intensities.
    pub fn at(&self, patch: [f64; 3]) -> f64 {
        self.gain(self.stimulus, patch) / self.gain(self.calibration, patch)
    }

    /// The surround's light while a patch is shown, over its light without it.
    pub fn on_surround(&self, patch: [f64; 3]) -> f64 {
        self.gain(self.stimulus, patch) / self.gain(self.stimulus, self.stimulus.surround)
    }

    /// One SD of the contrast that the gain adds to a patch: the misfit, shared out by the change of load.
    pub fn sd(&self, patch: [f64; 3]) -> f64 {
        /// The measured surrounds lie about this far apart in load.
        const SPACING: f64 = 0.2;
        let change = self.load.of(patch) - self.load.of(self.stimulus.surround);
        self.load.misfit * ((self.stimulus.area - self.calibration.area) * change / SPACING).abs().min(1.0)
    }

    fn gain(&self, Layout { area, surround }: Layout, patch: [f64; 3]) -> f64 {
        let whole = area * self.load.of(patch) + (1.0 - area) * self.load.of(surround);
        // The surround that gave the whole frame this load when the gains were measured.
        let measured = self.calibration.area.min(FrameLoad::LARGEST_PATCH);
        self.load.gain((whole - measured * self.load.of(self.load.patch)) / (1.0 - measured))
    }
}

/// A surround's intensities, and the patch's light on it over its light on the background.
struct Sample {
    surround: [f64; 3],
    gain: f64,
}

/// gain = a + b·load + c·x + d·x², where x is how far the load lies above the `knee`.
#[derive(Clone, Copy)]
struct Shape {
    weights: [f64; 3],
    knee: Knee,
    coefficients: Vector4<f64>,
    squared_error: f64,
}

#[derive(Clone, Copy, PartialEq)]
struct Knee {
    load: f64,
    /// Half the width of the stretch over which it bends.
    softness: f64,
}

impl FrameLoad {
    /// A patch that covers more of the screen leaves too little surround to measure with.
    pub const LARGEST_PATCH: f64 = 0.6;
    /// Fewer different surrounds cannot tell the guns' weights and the gain's shape.
    const FEWEST_SURROUNDS: usize = 8;
    const TABULATED: u32 = 40;

    fn of(&self, intensities: [f64; 3]) -> f64 {
        Vector3::from(self.weights).dot(&Vector3::from(intensities))
    }

    /// Straight between the entries, and beyond the ends.
    fn gain(&self, load: f64) -> f64 {
        let position = load * (self.gains.len() - 1) as f64;
        let below = (position.max(0.0) as usize).min(self.gains.len() - 2);
        self.gains[below] + (self.gains[below + 1] - self.gains[below]) * (position - below as f64)
    }

    /// What the types alone cannot rule out.
    pub fn is_possible(&self) -> bool {
        let mut shares = self.weights.iter().chain(&self.patch).chain([&self.misfit]);
        let has_gains = self.gains.len() > 1 && self.gains.iter().all(|gain| (0.01..100.0).contains(gain));
        has_gains && shares.all(|share| (0.0..=1.0).contains(share))
    }

    /// The surrounds to measure, besides black and white.
    pub(super) fn surrounds() -> impl Iterator<Item = Levels> {
        let full = Levels::MAX;
        let colours = (1..7).map(move |guns: u8| Levels([0, 1, 2].map(|gun| f64::from(guns >> gun & 1) * full)));
        [128.0, 160.0, 205.0, 224.0, 240.0].map(Levels::grey).into_iter().chain(colours)
    }

    /// From readings of the reference patch on many surrounds, if there are such.
    pub(super) fn fit(ramps: &Ramps) -> Option<Self> {
        let references = || ramps.points.iter().filter(|point| point.purpose == Purpose::Reference);
        let (home, home_light) = (references().next()?.patch, mean_signal(references())?);
        let sample = |surround: Levels, luminance: f64| Sample {
            surround: ramps.intensities(surround),
            gain: (luminance - ramps.basis.ambient.y) / (home_light - ramps.basis.ambient).y,
        };
        let is_alike = |point: &&Point| point.purpose == Purpose::Surround && point.levels() == home.levels;
        let others = ramps.points.iter().filter(is_alike).map(|point| sample(point.patch.surround, point.signal.y));
        let samples = Vec::from_iter(others.chain([sample(home.surround, home_light.y)]));
        if samples.len() <= Self::FEWEST_SURROUNDS {
            return None;
        }
        let shape = Shape::best(&samples, ramps.noise())?;
        let gain =
            |step: u32| Shape::terms(f64::from(step) / f64::from(Self::TABULATED), shape.knee).dot(&shape.coefficients);
        let fitted = Self {
            weights: shape.weights,
            gains: (0..=Self::TABULATED).map(gain).collect(),
            patch: ramps.intensities(home.levels),
            misfit: (shape.squared_error / samples.len() as f64).sqrt(),
        };
        fitted.is_possible().then_some(fitted)
    }
}

impl Shape {
    /// With a knee beyond white, the gain is a straight line.
    const STRAIGHT: Knee = Knee { load: 2.0, softness: 0.1 };

    /// The best on a grid of weights and knees. A knee must explain more than the meter's `noise` could.
    fn best(samples: &[Sample], noise: f64) -> Option<Self> {
        const STEPS: u32 = 20;
        const SOFTNESSES: [f64; 3] = [0.02, 0.12, 0.25];
        /// In squared SDs, for three more numbers and the search among knees.
        const COST_OF_KNEE: f64 = 20.0;
        let share = |steps: u32| f64::from(steps) / f64::from(STEPS);
        let weights = (0..=STEPS)
            .flat_map(|red| (0..=STEPS - red).map(move |green| [red, green, STEPS - red - green].map(share)));
        let knees = (2..STEPS).flat_map(|step| SOFTNESSES.map(|softness| Knee { load: share(step), softness }));
        let knees = Vec::from_iter(knees.chain([Self::STRAIGHT]));
        let weights = weights.chain([[1.0 / 3.0; 3]]);
        let shapes =
            weights.flat_map(|weights| knees.iter().filter_map(move |&knee| Self::new(samples, weights, knee)));
        let cost = |shape: &Self| {
            shape.squared_error + if shape.knee == Self::STRAIGHT { 0.0 } else { COST_OF_KNEE * noise * noise }
        };
        shapes.min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    fn terms(load: f64, Knee { load: corner, softness }: Knee) -> Vector4<f64> {
        let above = rounded_rise(load - corner, softness);
        Vector4::new(1.0, load, above, above * above)
    }

    /// By least squares.
    fn new(samples: &[Sample], weights: [f64; 3], knee: Knee) -> Option<Self> {
        /// It settles the terms of a knee that has too few readings above it.
        const RIDGE: f64 = 1e-6;
        let terms = |sample: &Sample| Self::terms(Vector3::from(weights).dot(&Vector3::from(sample.surround)), knee);
        let normal: Matrix4<f64> = samples.iter().map(|sample| terms(sample) * terms(sample).transpose()).sum();
        let pull: Vector4<f64> = samples.iter().map(|sample| terms(sample) * sample.gain).sum();
        let coefficients = (normal + Matrix4::identity() * RIDGE).cholesky()?.solve(&pull);
        let squared_error = samples.iter().map(|sample| (terms(sample).dot(&coefficients) - sample.gain).powi(2)).sum();
        Some(Self { weights, knee, coefficients, squared_error })
    }
}
