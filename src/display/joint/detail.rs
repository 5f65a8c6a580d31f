//! What a gun's codes do beyond its smooth curve, where the readings show that to be more than noise.
//!
//! It is a Gaussian process with a Matérn 3/2 covariance, averaged over its size and length by marginal likelihood
//! (Rasmussen and Williams 2006, chapters 4 and 5). At the shortest length each code is on its own. The grids are
//! isocone's own choices.

use faer::linalg::solvers::Solve;
use faer::{Col, Mat, Side};

/// Candidate SDs and lengths, in codes.
const SIZES: [f64; 5] = [0.04, 0.08, 0.16, 0.32, 0.64];
const LENGTHS: [f64; 4] = [0.2, 2.5, 6.0, 15.0];
/// The log prior odds that there is no detail at all, against each candidate.
const FOR_NONE: f64 = 5.0;

/// How far one code's light lies off its gun's smooth curve, in codes.
#[derive(Clone, Copy)]
pub struct Offset {
    pub level: f64,
    pub codes: f64,
    pub sd: f64,
}

/// The offset of every code from 0 to 255.
pub fn at_every_code(offsets: &[Offset]) -> Vec<f64> {
    let read = Col::from_fn(offsets.len(), |at| offsets[at].codes);
    let of_none: f64 = offsets.iter().map(|offset| -0.5 * (offset.codes / offset.sd).powi(2) - offset.sd.ln()).sum();
    let mut candidates = vec![(of_none + FOR_NONE, vec![0.0; 256])];
    for length in LENGTHS {
        let by_distance = Vec::from_iter(
            (0..256).map(|codes| 3_f64.sqrt() * f64::from(codes) / length).map(|x| (1.0 + x) * (-x).exp()),
        );
        let correlation = |a: f64, b: f64| by_distance[(a - b).abs() as usize];
        for size in SIZES {
            let covariance = Mat::from_fn(offsets.len(), offsets.len(), |a, b| {
                size * size * correlation(offsets[a].level, offsets[b].level)
                    + f64::from(a == b) * offsets[a].sd.powi(2)
            });
            let Ok(factor) = covariance.llt(Side::Lower) else { continue };
            let weights = factor.solve(&read);
            let spread: f64 = (0..offsets.len()).map(|at| factor.L()[(at, at)].ln()).sum();
            let at = |code: u8| {
                offsets
                    .iter()
                    .zip(weights.iter())
                    .map(|(offset, weight)| weight * size * size * correlation(offset.level, code.into()))
                    .sum()
            };
            candidates.push((-0.5 * (read.transpose() * &weights) - spread, (0..=255).map(at).collect()));
        }
    }
    let best = candidates.iter().map(|(evidence, _)| *evidence).fold(f64::NEG_INFINITY, f64::max);
    let total: f64 = candidates.iter().map(|(evidence, _)| (evidence - best).exp()).sum();
    let mean =
        |code: usize| candidates.iter().map(|(evidence, means)| (evidence - best).exp() / total * means[code]).sum();
    (0..256).map(mean).collect()
}
