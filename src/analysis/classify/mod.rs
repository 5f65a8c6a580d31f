//! The ideal observer of Poisson counts (Wandell, appendix 3).

mod accuracy;
pub mod acuity;
mod evidence;
pub mod information;

use std::f64::consts::SQRT_2;

pub use accuracy::Accuracy;
pub use evidence::{Evidence, Outcome};

use super::{BadInput, check_numbers};

pub const MAX_RECEPTORS: usize = 10_000_000;
/// More photons than an eye takes in a day.
const MAX_MEAN: f64 = 1e15;

/// The Bayes rule for telling stimulus A from B by independent Poisson counts.
///
/// ```
/// use isocone::analysis::classify::Classifier;
/// let observer = Classifier::new(&[8.0], &[12.0], 0.5)?;
/// assert!(observer.chooses_a(&[9.0]) && !observer.chooses_a(&[10.0]));
/// assert!((observer.accuracy().proportion_correct - 0.73712).abs() < 1e-5);
/// # Ok::<(), isocone::analysis::BadInput>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Classifier<'a> {
    a: &'a [f64],
    b: &'a [f64],
    prior_a: f64,
    weights: Vec<f64>,
}

impl<'a> Classifier<'a> {
    /// From each receptor's mean count under A and under B.
    pub fn new(a: &'a [f64], b: &'a [f64], prior_a: f64) -> Result<Self, BadInput> {
        for (input, means) in [("a", a), ("b", b)] {
            check_numbers(input, means, MAX_RECEPTORS)?;
            if let Some(at) = means.iter().position(|mean| !(0.0..=MAX_MEAN).contains(mean)) {
                let problem = format!(
                    "mean {} is {}, and a mean count cannot be negative or above {MAX_MEAN:e}",
                    at + 1,
                    means[at]
                );
                return Err(BadInput::new(input, problem));
            }
        }
        if a.len() != b.len() {
            return Err(BadInput::new(
                "b",
                format!("it has {} means and A has {}: the lengths must match", b.len(), a.len()),
            ));
        }
        if !(0.0..=1.0).contains(&prior_a) {
            return Err(BadInput::new("prior", format!("a probability lies from 0 to 1, and this is {prior_a}")));
        }
        let weights = a.iter().zip(b).map(|(a, b)| if a == b { 0.0 } else { (a / b).ln() }).collect();
        Ok(Self { a, b, prior_a, weights })
    }

    /// ln(μ_A/μ_B) for each receptor. Where one mean is zero it is infinite: a single count decides.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// A is chosen when the weighted sum of the counts is above this.
    pub fn criterion(&self) -> f64 {
        self.a.iter().zip(self.b).map(|(a, b)| a - b).sum::<f64>() + ((1.0 - self.prior_a) / self.prior_a).ln()
    }

    pub fn chooses_a(&self, counts: &[f64]) -> bool {
        let counted = counts.iter().zip(&self.weights).filter(|(count, _)| **count > 0.0);
        counted.map(|(count, weight)| count * weight).sum::<f64>() > self.criterion()
    }

    /// For one receptor, the least count at which the choice is the brighter stimulus.
    pub fn least_count_for_brighter(&self) -> Option<f64> {
        let &[weight] = &self.weights[..] else { return None };
        let edge = self.criterion() / weight;
        let least = if weight.is_infinite() {
            f64::from(self.chooses_a(&[0.0]) != (weight > 0.0))
        } else if weight > 0.0 {
            edge.floor() + 1.0
        } else {
            edge.ceil()
        };
        least.is_finite().then_some(least.max(0.0))
    }

    /// d′ by the normal approximation. With infinite weights it is the formula's limit, in which only they count.
    pub fn d_prime(&self) -> f64 {
        let has_certainties = self.weights.iter().any(|weight| weight.is_infinite());
        let (mut separation, mut variance) = (0.0, 0.0);
        for ((a, b), &weight) in self.a.iter().zip(self.b).zip(&self.weights) {
            let weight = if !has_certainties {
                weight
            } else if weight.is_infinite() {
                weight.signum()
            } else {
                0.0
            };
            separation += (a - b) * weight;
            variance += 0.5 * (a + b) * weight * weight;
        }
        if variance > 0.0 { separation.abs() / variance.sqrt() } else { 0.0 }
    }

    /// Receptors of nearly one weight, merged: the rule needs only the sum of their counts.
    ///
    /// Also gives a bound on what the merging takes off the proportion correct.
    fn pools(&self, most: usize) -> (Vec<Pool>, f64) {
        let finite = || self.weights.iter().copied().filter(|weight| weight.is_finite());
        let (low, high) = finite()
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), weight| (low.min(weight), high.max(weight)));
        let receptors = self.a.iter().zip(self.b).zip(&self.weights).filter(|(_, weight)| **weight != 0.0);
        let (mut only_a, mut only_b) = (Pool::default(), Pool::default());
        let mut bins = vec![(Pool::default(), 0.0, 0.0); if self.a.len() > most { most + 1 } else { 0 }];
        let (mut pools, scale) = (Vec::new(), if high > low { most as f64 / (high - low) } else { 0.0 });
        for ((&a, &b), &weight) in receptors {
            if weight.is_infinite() {
                if weight > 0.0 { only_a.a += a } else { only_b.b += b }
            } else if bins.is_empty() {
                pools.push(Pool { a, b });
            } else {
                let (pool, sum, squares) = &mut bins[(((weight - low) * scale) as usize).min(most)];
                (pool.a, pool.b, *sum, *squares) =
                    (pool.a + a, pool.b + b, *sum + (a + b) * weight, *squares + (a + b) * weight * weight);
            }
        }
        bins.retain(|(pool, ..)| pool.a > 0.0);
        let scatter: f64 =
            bins.iter().map(|(pool, sum, squares)| (squares - sum * sum / (pool.a + pool.b)).max(0.0)).sum();
        pools.extend(bins.iter().map(|(pool, ..)| *pool));

        pools.sort_by(|first, second| (first.a / first.b).total_cmp(&(second.a / second.b)));
        pools.dedup_by(|next, kept| {
            let is_alike = (next.weight() - kept.weight()).abs() <= 1e-12 * kept.weight().abs();
            if is_alike {
                (kept.a, kept.b) = (kept.a + next.a, kept.b + next.b);
            }
            is_alike
        });
        pools.extend([only_a, only_b].into_iter().filter(|pool| pool.a + pool.b > 0.0));
        (pools, (scatter / 2.0).sqrt() / 4.0)
    }
}

/// The mean total count of some receptors, under A and under B.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Pool {
    a: f64,
    b: f64,
}

impl Pool {
    fn weight(self) -> f64 {
        (self.a / self.b).ln()
    }
}

/// The standard normal distribution function, Φ.
pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / SQRT_2)
}

/// The Poisson probability of a count.
pub fn poisson(count: f64, mean: f64) -> f64 {
    if mean == 0.0 { f64::from(count == 0.0) } else { (count * mean.ln() - mean - libm::lgamma(count + 1.0)).exp() }
}
