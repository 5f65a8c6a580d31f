//! The gain-offset-gamma curve that carries a ramp's overall shape, fitted robustly.

use nalgebra::{Matrix4, Vector4};

use super::levels::{Point, median, robust_sd, thin};

/// How far black, range, ln γ and the cut-off are expected to stray from an ordinary display's.
/// It matters only when the readings are too few to settle all four.
pub(super) const PRIOR_SD: Vector4<f64> = Vector4::new(1.0, 1.0, 1.0, 0.1);

/// Light as a power of the drive above a cut-off. A negative cut-off is a gun that glows at zero.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trend {
    pub black: f64,
    pub range: f64,
    pub gamma: f64,
    pub cut_off: f64,
    /// Whether the cut-off is held at zero.
    is_plain: bool,
    /// The power term at zero drive, and its gradient, which every evaluation needs.
    at_zero: [f64; 3],
}

/// The size of noise and of departures from the trend at a drive, relative to that at full drive.
pub(super) fn envelope(drive: f64) -> f64 {
    (0.1 + drive) / 1.1
}

impl Trend {
    fn new(black: f64, range: f64, gamma: f64, cut_off: f64) -> Self {
        let (gamma, cut_off) = (gamma.clamp(0.1, 12.0), cut_off.clamp(-2.0, 0.9));
        Self { black, range, gamma, cut_off, is_plain: false, at_zero: power(0.0, gamma, cut_off) }
    }

    /// A first guess that a minority of wild readings cannot move: of the power laws through two
    /// readings, the one that passes closest to most others. None if the light never rises.
    pub fn guess(points: &[Point]) -> Option<Self> {
        let points = thin(points, 12);
        let middle = median(points.iter().map(|point| point.light));
        let spread = points.iter().map(|point| (point.light - middle).abs()).filter(|&distance| distance > 0.0);
        let spread = median(spread.chain([f64::MIN_POSITIVE]));
        let reach: Vec<f64> = points.iter().map(|point| (spread * envelope(point.drive)).recip()).collect();
        let mut best = (f64::INFINITY, None);
        for gamma in [0.5, 1.0, 1.4, 1.8, 2.2, 2.6, 3.2, 4.5] {
            let powers: Vec<f64> = points.iter().map(|point| point.drive.powf(gamma)).collect();
            for low in 0..points.len() {
                for high in low + points.len().div_ceil(4)..points.len() {
                    let range = (points[high].light - points[low].light) / (powers[high] - powers[low]);
                    let black = points[low].light - range * powers[low];
                    let miss = |at: usize| 0.1 + (black + range * powers[at] - points[at].light).abs() * reach[at];
                    let cost: f64 = (0..points.len()).map(miss).product();
                    if range > 0.0 && cost < best.0 {
                        best = (cost, Some((black, range, gamma)));
                    }
                }
            }
        }
        best.1.map(|(black, range, gamma)| Self::new(black, range, gamma, 0.0))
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
        let span = 1.0 - self.at_zero[0];
        let shape = (here[0] - self.at_zero[0]) / span;
        let by = |term: usize| self.range * (here[term] - self.at_zero[term] * (1.0 - shape)) / span;
        (self.black + self.range * shape, Vector4::new(1.0, shape, by(1), if self.is_plain { 0.0 } else { by(2) }))
    }

    /// The best trend near this one, for readings whose range is near 1.
    pub fn refined(self, points: &[Point]) -> Self {
        self.descend(points, envelope)
    }

    /// The best power law near this trend, with all drives weighted alike.
    pub fn without_cut_off(self, points: &[Point]) -> Self {
        Self { is_plain: true, ..Self::new(self.black, self.range, self.gamma, 0.0) }.descend(points, |_| 1.0)
    }

    /// Gauss-Newton steps on a Cauchy loss, whose width follows the residuals down.
    fn descend(mut self, points: &[Point], size: fn(f64) -> f64) -> Self {
        let points = thin(points, 256);
        let residuals = |trend: &Self| -> Vec<(f64, Vector4<f64>)> {
            let residual = |point: &Point| {
                let (light, gradient) = trend.with_gradient(point.drive);
                ((point.light - light) / size(point.drive), gradient / size(point.drive))
            };
            points.iter().map(residual).collect()
        };
        let mut current = residuals(&self);
        for _ in 0..30 {
            let sd = robust_sd(current.iter().map(|residual| residual.0));
            let width = (3.0 * sd).max(0.005).powi(2);
            let pull = (0.3 * sd.max(0.005) / PRIOR_SD[3]).powi(2);
            let cost = |residuals: &[(f64, Vector4<f64>)], cut_off: f64| {
                width * residuals.iter().map(|(error, _)| (1.0 + error * error / width).ln()).sum::<f64>()
                    + pull * cut_off * cut_off
            };
            let mut normal = Matrix4::from_diagonal(&Vector4::new(1e-9, 1e-9, 1e-9, pull));
            let mut slope = Vector4::new(0.0, 0.0, 0.0, -pull * self.cut_off);
            for (error, gradient) in &current {
                let weighted = gradient / (1.0 + error * error / width);
                normal += weighted * gradient.transpose();
                slope += weighted * *error;
            }
            let Some(step) = normal.cholesky().map(|factor| factor.solve(&slope)) else { break };
            let before = cost(&current, self.cut_off);
            let improved = [1.0, 0.4, 0.1, 0.02].into_iter().find_map(|length| {
                let step = step * length;
                let gamma = self.gamma * step[2].exp();
                let trial = Self::new(self.black + step[0], self.range + step[1], gamma, self.cut_off + step[3]);
                let trial = Self { is_plain: self.is_plain, ..trial };
                let residuals = residuals(&trial);
                let after = cost(&residuals, trial.cut_off);
                (trial.range > 0.0 && after < before).then_some((trial, residuals, after))
            });
            let Some((trial, residuals, after)) = improved else { break };
            (self, current) = (trial, residuals);
            if after > 0.999 * before {
                break;
            }
        }
        self
    }
}

/// ((v − c) / (1 − c))^γ above the cut-off c, with its derivatives by ln γ and by c.
fn power(drive: f64, gamma: f64, cut_off: f64) -> [f64; 3] {
    let above = (drive - cut_off) / (1.0 - cut_off);
    if above <= 0.0 {
        return [0.0; 3];
    }
    let exponent = gamma * above.ln();
    let value = exponent.exp();
    // The small addition keeps the slope finite at the cut-off when γ is below 1.
    [value, value * exponent, gamma * value / (above + 1e-3) * (above - 1.0) / (1.0 - cut_off)]
}
