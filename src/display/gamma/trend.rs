//! The gain-offset-gamma curve that carries a ramp's overall shape, fitted robustly.
//!
//! With p(v) = ((v − c) / (1 − c))^γ above the cut-off c, and 0 below it,
//! light(v) = black + range·(p(v) − p(0)) / (1 − p(0)).

use std::ops::RangeInclusive;

use nalgebra::{Matrix4, Vector4};

use super::levels::{Point, median, robust_sd, thin};

/// How far black, range, ln γ and the cut-off are expected to stray from an ordinary display's.
/// It matters only when the readings are too few to settle all four.
pub(super) const PRIOR_SD: Vector4<f64> = Vector4::new(1.0, 1.0, 1.0, 0.1);
/// Bounds far outside any display's, which keep a fit to nonsense finite.
const GAMMAS: RangeInclusive<f64> = 0.1..=12.0;
const CUT_OFFS: RangeInclusive<f64> = -2.0..=0.9;

/// A first guess tries every pair of readings, so it takes only this many,
const GUESS_POINTS: usize = 12;
/// with each of these exponents.
const GUESS_GAMMAS: [f64; 8] = [0.5, 1.0, 1.4, 1.8, 2.2, 2.6, 3.2, 4.5];
/// It is added to each miss, so that the two readings that a guess passes through do not make its cost zero.
const GUESS_SOFTENING: f64 = 0.1;

/// Four parameters gain nothing from more readings than an 8-bit ramp has.
const DESCENT_POINTS: usize = 256;
const MOST_STEPS: usize = 30;
/// Shares of a Gauss-Newton step, tried in turn until one lowers the cost.
const STEP_LENGTHS: [f64; 4] = [1.0, 0.4, 0.1, 0.02];
/// The descent ends with a step that leaves more than this share of the cost.
const CONVERGED: f64 = 0.999;
/// A reading this many SDs off has half the weight.
const CAUCHY_SDS: f64 = 3.0;
/// Real curves depart from any trend by this much, so no smaller residual is taken for a fault.
const LEAST_WIDTH: f64 = 0.005;
/// The strength of the cut-off's pull to zero, where 1 would be its full prior.
const CUT_OFF_PULL: f64 = 0.3;
/// It keeps the normal equations solvable when the readings leave a parameter free.
const RIDGE: f64 = 1e-9;

/// Light as a power of the drive above a cut-off. A negative cut-off is a gun that glows at zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Trend {
    pub black: f64,
    pub range: f64,
    pub gamma: f64,
    pub cut_off: f64,
    /// Whether the cut-off is held at zero.
    is_plain: bool,
    /// The power term at zero drive, and its gradient, which every evaluation needs.
    at_zero: Power,
}

/// The size of noise and of departures from the trend at a drive, relative to that at full drive.
pub(super) fn envelope(drive: f64) -> f64 {
    /// Black has noise too, so the envelope is a straight line that starts this far before zero drive.
    const OFFSET: f64 = 0.1;
    (OFFSET + drive) / (OFFSET + 1.0)
}

impl Trend {
    fn new(black: f64, range: f64, gamma: f64, cut_off: f64) -> Self {
        let gamma = gamma.clamp(*GAMMAS.start(), *GAMMAS.end());
        let cut_off = cut_off.clamp(*CUT_OFFS.start(), *CUT_OFFS.end());
        Self { black, range, gamma, cut_off, is_plain: false, at_zero: power(0.0, gamma, cut_off) }
    }

    /// A first guess that a minority of wild readings cannot move: of the power laws through two
    /// readings, the one that passes closest to most others. None if the light never rises.
    pub fn guess(points: &[Point]) -> Option<Self> {
        let points = thin(points, GUESS_POINTS);
        let middle = median(points.iter().map(|point| point.light));
        let spread = points.iter().map(|point| (point.light - middle).abs()).filter(|&distance| distance > 0.0);
        let spread = median(spread.chain([f64::MIN_POSITIVE]));
        let reach: Vec<f64> = points.iter().map(|point| (spread * envelope(point.drive)).recip()).collect();
        // A pair must be a quarter of the ramp apart, or noise would decide its slope.
        let least_gap = points.len().div_ceil(4);
        let mut least_cost = f64::INFINITY;
        let mut best = None;
        for gamma in GUESS_GAMMAS {
            let powers: Vec<f64> = points.iter().map(|point| point.drive.powf(gamma)).collect();
            for low in 0..points.len() {
                for high in low + least_gap..points.len() {
                    let range = (points[high].light - points[low].light) / (powers[high] - powers[low]);
                    let black = points[low].light - range * powers[low];
                    let miss =
                        |at: usize| GUESS_SOFTENING + (black + range * powers[at] - points[at].light).abs() * reach[at];
                    // A product is a sum of logarithms, to which a wild reading adds little.
                    let cost: f64 = (0..points.len()).map(miss).product();
                    if range > 0.0 && cost < least_cost {
                        least_cost = cost;
                        best = Some(Self::new(black, range, gamma, 0.0));
                    }
                }
            }
        }
        best
    }

    /// The same curve, for readings in which its black is 0 and its range 1.
    pub fn normalised(self) -> Self {
        Self { black: 0.0, range: 1.0, ..self }
    }

    pub fn at(&self, drive: f64) -> f64 {
        self.with_gradient(drive).0
    }

    /// The light at a drive, and its gradient by black, range, ln γ and the cut-off.
    pub fn with_gradient(&self, drive: f64) -> (f64, Vector4<f64>) {
        let here = power(drive, self.gamma, self.cut_off);
        let span = 1.0 - self.at_zero.value;
        let shape = (here.value - self.at_zero.value) / span;
        // The quotient rule, given a derivative of the power term here and at zero drive.
        let derivative = |here: f64, at_zero: f64| self.range * (here - at_zero * (1.0 - shape)) / span;
        let by_ln_gamma = derivative(here.by_ln_gamma, self.at_zero.by_ln_gamma);
        let by_cut_off = if self.is_plain { 0.0 } else { derivative(here.by_cut_off, self.at_zero.by_cut_off) };
        (self.black + self.range * shape, Vector4::new(1.0, shape, by_ln_gamma, by_cut_off))
    }

    /// The best trend near this one, for readings whose range is near 1.
    pub fn refined(self, points: &[Point]) -> Self {
        self.descend(points, envelope)
    }

    /// The best power law near this trend, with all drives weighted alike.
    pub fn without_cut_off(self, points: &[Point]) -> Self {
        Self { is_plain: true, ..Self::new(self.black, self.range, self.gamma, 0.0) }.descend(points, |_| 1.0)
    }

    /// Gauss-Newton steps on a Cauchy loss, whose width follows the residuals down. `size` scales each residual.
    fn descend(mut self, points: &[Point], size: fn(f64) -> f64) -> Self {
        let points = thin(points, DESCENT_POINTS);
        let mut residuals = self.residuals(&points, size);
        'descent: for _ in 0..MOST_STEPS {
            let loss = CauchyLoss::suited_to(&residuals);
            let Some(step) = loss.step(&residuals, self.cut_off) else { break };
            let before = loss.cost(&residuals, self.cut_off);
            for length in STEP_LENGTHS {
                let trial = self.moved(step * length);
                let trial_residuals = trial.residuals(&points, size);
                let after = loss.cost(&trial_residuals, trial.cut_off);
                if trial.range > 0.0 && after < before {
                    if after > CONVERGED * before {
                        return trial;
                    }
                    self = trial;
                    residuals = trial_residuals;
                    continue 'descent;
                }
            }
            break;
        }
        self
    }

    fn residuals(&self, points: &[Point], size: fn(f64) -> f64) -> Vec<Residual> {
        let residual = |point: &Point| {
            let (light, gradient) = self.with_gradient(point.drive);
            Residual { error: (point.light - light) / size(point.drive), gradient: gradient / size(point.drive) }
        };
        points.iter().map(residual).collect()
    }

    /// After a step in black, range, ln γ and the cut-off.
    fn moved(&self, step: Vector4<f64>) -> Self {
        let gamma = self.gamma * step[2].exp();
        let moved = Self::new(self.black + step[0], self.range + step[1], gamma, self.cut_off + step[3]);
        Self { is_plain: self.is_plain, ..moved }
    }
}

/// A reading less the trend, and the trend's gradient there.
struct Residual {
    error: f64,
    gradient: Vector4<f64>,
}

/// The cost w²·Σ ln(1 + error² / w²) + pull·c². It is least squares for small errors, and nearly ignores large ones.
struct CauchyLoss {
    /// w².
    width_squared: f64,
    pull: f64,
}

impl CauchyLoss {
    fn suited_to(residuals: &[Residual]) -> Self {
        let sd = robust_sd(residuals.iter().map(|residual| residual.error));
        Self {
            width_squared: (CAUCHY_SDS * sd).max(LEAST_WIDTH).powi(2),
            pull: (CUT_OFF_PULL * sd.max(LEAST_WIDTH) / PRIOR_SD[3]).powi(2),
        }
    }

    fn inverse_weight(&self, residual: &Residual) -> f64 {
        1.0 + residual.error * residual.error / self.width_squared
    }

    fn cost(&self, residuals: &[Residual], cut_off: f64) -> f64 {
        let logarithms: f64 = residuals.iter().map(|residual| self.inverse_weight(residual).ln()).sum();
        self.width_squared * logarithms + self.pull * cut_off * cut_off
    }

    /// Solves the normal equations of reweighted least squares.
    fn step(&self, residuals: &[Residual], cut_off: f64) -> Option<Vector4<f64>> {
        let mut normal = Matrix4::from_diagonal(&Vector4::new(RIDGE, RIDGE, RIDGE, self.pull));
        let mut slope = Vector4::new(0.0, 0.0, 0.0, -self.pull * cut_off);
        for residual in residuals {
            let weighted = residual.gradient / self.inverse_weight(residual);
            normal += weighted * residual.gradient.transpose();
            slope += weighted * residual.error;
        }
        Some(normal.cholesky()?.solve(&slope))
    }
}

/// p(v) and its derivatives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Power {
    value: f64,
    by_ln_gamma: f64,
    by_cut_off: f64,
}

fn power(drive: f64, gamma: f64, cut_off: f64) -> Power {
    /// It keeps the slope finite at the cut-off when γ is below 1.
    const NUDGE: f64 = 1e-3;
    let above = (drive - cut_off) / (1.0 - cut_off);
    if above <= 0.0 {
        return Power::default();
    }
    let exponent = gamma * above.ln();
    let value = exponent.exp();
    let by_cut_off = gamma * value / (above + NUDGE) * (above - 1.0) / (1.0 - cut_off);
    Power { value, by_ln_gamma: value * exponent, by_cut_off }
}
