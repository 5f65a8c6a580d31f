//! The ideal observer's proportion correct, without the normal approximation.
//!
//! Its error rate is the sum, over all counts, of min(P(A)·P(counts | A), P(B)·P(counts | B)).

use std::f64::consts::PI;

use super::{Classifier, Evidence, Pool};

/// With more receptors than this, those of nearly one weight are merged.
const MAX_POOLS: usize = 4096;
/// The most outcomes in each half of an enumeration.
const MAX_OUTCOMES: f64 = 400_000.0;

/// How often the Bayes rule is right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    pub proportion_correct: f64,
    /// How far off that may be. `None` if every outcome was summed.
    pub error: Option<f64>,
}

impl Classifier<'_> {
    pub fn accuracy(&self) -> Accuracy {
        let (mut pools, loss) = self.pools(MAX_POOLS);
        // A count that only one stimulus can give is never an error, so only a count of zero is left of such a pool.
        let mut priors = [self.prior_a, 1.0 - self.prior_a];
        pools.retain(|pool| {
            let is_open = pool.weight().is_finite();
            if !is_open {
                priors = [priors[0] * (-pool.a).exp(), priors[1] * (-pool.b).exp()];
            }
            is_open
        });
        let (wrong, error) = match halves(&pools) {
            _ if priors.contains(&0.0) => (0.0, None),
            Some(halves) => (enumerated(halves, priors), Some(loss).filter(|loss| *loss > 1e-6)),
            None => {
                let (wrong, error) = integrated(&pools, priors);
                (wrong, Some(error + loss))
            }
        };
        Accuracy { proportion_correct: 1.0 - wrong.clamp(0.0, priors[0].min(priors[1])), error }
    }
}

/// The pools in two sets that are each small enough to enumerate, if they can be.
fn halves(pools: &[Pool]) -> Option<[Vec<Pool>; 2]> {
    let mut halves: [(Vec<Pool>, f64); 2] = [(Vec::new(), 1.0), (Vec::new(), 1.0)];
    for &pool in pools {
        let (smaller, size) = &mut halves[usize::from(halves[1].1 < halves[0].1)];
        *size *= pool.outcome_count();
        if *size > MAX_OUTCOMES {
            return None;
        }
        smaller.push(pool);
    }
    Some(halves.map(|(pools, _)| pools))
}

/// Meets in the middle: as one half's evidence rises, the other's point of indifference falls.
fn enumerated(halves: [Vec<Pool>; 2], [prior_a, prior_b]: [f64; 2]) -> f64 {
    let [Evidence(first), Evidence(second)] = halves.map(|pools| Evidence::enumerate(&pools));
    let criterion = (prior_b / prior_a).ln();
    let (mut a_below, mut b_above) = (second.iter().map(|outcome| outcome.under_a).sum::<f64>(), 0.0);
    let mut rest = second.iter().rev().peekable();
    let mut wrong = 0.0;
    for outcome in first {
        while let Some(above) = rest.next_if(|other| outcome.log_ratio + other.log_ratio > criterion) {
            (a_below, b_above) = (a_below - above.under_a, b_above + above.under_b);
        }
        wrong += prior_a * outcome.under_a * a_below + prior_b * outcome.under_b * b_above;
    }
    wrong
}

/// The error rate and a bound on what was left out, from the transform of min(a, b):
///
/// min(a, b) = (1/π) ∫₀^∞ Re(a^s·b^(1−s)) / (¼ + t²) dt, with s = ½ + it.
///
/// Summed over Poisson counts, a^s·b^(1−s) has a closed form. The bound supposes that the integrand
/// grows no larger beyond the end than it was in the last stretch.
fn integrated(pools: &[Pool], [prior_a, prior_b]: [f64; 2]) -> (f64, f64) {
    /// The trapezoid rule errs by about exp(−π/STEP).
    const STEP: f64 = 0.15;
    /// Products of a pool and a step to spend at most, and at least.
    const WORK: [usize; 2] = [30_000_000, 100_000];
    let overlap = (prior_a * prior_b).sqrt()
        * (-0.5 * pools.iter().map(|pool| (pool.a.sqrt() - pool.b.sqrt()).powi(2)).sum::<f64>()).exp();
    let slope = (prior_a / prior_b).ln() - pools.iter().map(|pool| pool.a - pool.b).sum::<f64>();
    let mut phasors = Phasors::new(pools, STEP);
    let (mut sum, mut steps) = (2.0, 0);
    loop {
        let (mut largest, stretch) = (0.0_f64, (steps / 2).max(16));
        for step in steps + 1..=steps + stretch {
            let (t, [decay, turn]) = (step as f64 * STEP, phasors.advance());
            largest = largest.max(decay.exp());
            sum += decay.exp() * (turn + slope * t).cos() / (0.25 + t * t);
        }
        steps += stretch;
        let (error, work) = (overlap * largest / (PI * steps as f64 * STEP), steps * (pools.len() + 8));
        if work > WORK[0] || (work > WORK[1] && error < 1e-8) {
            return (overlap * sum * STEP / PI, error + 1e-8);
        }
    }
}

/// exp(i·t·w) − 1 for each pool, stepped along t. Leaving out the 1 keeps small weights exact.
struct Phasors {
    masses: Vec<f64>,
    steps: [Vec<f64>; 2],
    values: [Vec<f64>; 2],
}

impl Phasors {
    fn new(pools: &[Pool], step: f64) -> Self {
        let angles = || pools.iter().map(|pool| step * pool.weight());
        Self {
            masses: pools.iter().map(|pool| (pool.a * pool.b).sqrt()).collect(),
            steps: [
                angles().map(|angle| -2.0 * (angle / 2.0).sin().powi(2)).collect(),
                angles().map(f64::sin).collect(),
            ],
            values: [vec![0.0; pools.len()], vec![0.0; pools.len()]],
        }
    }

    /// Takes a step, and gives the real and imaginary sums, weighted by √(μ_A·μ_B).
    fn advance(&mut self) -> [f64; 2] {
        let ([real, imaginary], [by_real, by_imaginary]) = (&mut self.values, &self.steps);
        let mut sums = [0.0; 2];
        for (((x, y), (c, s)), mass) in
            real.iter_mut().zip(imaginary).zip(by_real.iter().zip(by_imaginary)).zip(&self.masses)
        {
            (*x, *y) = (*x + c + *x * c - *y * s, *y + s + *x * s + *y * c);
            sums = [sums[0] + mass * *x, sums[1] + mass * *y];
        }
        sums
    }
}
