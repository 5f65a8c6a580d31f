//! The most probable field under a prior for slow and smooth motion (Weiss and Adelson 1998).

use nalgebra::{DMatrix, DVector};

use super::field::pyramid;
use super::plane::weigh;
use super::{Field, Plane};
use crate::cancel::{Cancel, Cancelled};

/// The Gaussian basis functions along each side, and in all.
const BASES: usize = 8;
const COUNT: usize = BASES * BASES;
/// The constraints are pooled in this many cells along each side.
const CELLS: usize = 24;
/// A change of velocity over this share of the frame costs as much as that velocity itself.
const SMOOTH_OVER: f64 = 0.15;
/// The linear solves at each level, each about the field of the one before.
const WARPS: usize = 3;
/// Coarse levels only find a start, and have few pixels for so many weights. So whatever the contrast,
/// their data count for just this many times the prior.
const COARSE_EVIDENCE: f64 = 10.0;

/// Each function's value and slope at a place from 0 to 1. The outermost lie beyond the frame, so that
/// a uniform field is within reach.
fn basis(place: f64) -> [(f64, f64); BASES] {
    let spacing = 1.0 / (BASES - 2) as f64;
    std::array::from_fn(|index| {
        let away = place / spacing + 0.5 - index as f64;
        let value = (-0.5 * away * away).exp();
        (value, -away / spacing * value)
    })
}

/// `contrast` and `k` are as for [`super::Likelihood::with_slow_prior`].
pub(super) fn slow_and_smooth(frames: [&Plane; 2], contrast: f64, k: f64, cancel: &Cancel) -> Result<Field, Cancelled> {
    let centres: Vec<_> = (0..CELLS).map(|cell| basis((cell as f64 + 0.5) / CELLS as f64)).collect();
    let values = DMatrix::from_fn(CELLS, BASES, |cell, index| centres[cell][index].0);
    let slopes = DMatrix::from_fn(CELLS, BASES, |cell, index| centres[cell][index].1 * SMOOTH_OVER);
    let [slow, smooth] = [&values, &slopes].map(|matrix| matrix.tr_mul(matrix) / CELLS as f64);
    let prior = (slow.kronecker(&slow) + slow.kronecker(&smooth) + smooth.kronecker(&slow)) * k * k;
    let design = values.kronecker(&values);
    let turned = design.transpose();

    // The weights for x and then for y, in pixels of the present level.
    let mut weights = DVector::zeros(2 * COUNT);
    let levels = pyramid(frames);
    for (level, pair) in levels.iter().enumerate().rev() {
        let evidence = if level == 0 { contrast.powi(2) } else { COARSE_EVIDENCE * k * k };
        weights *= 2.0;
        for _ in 0..WARPS {
            cancel.check()?;
            let cells = pooled(&field(&weights, &pair[0]).constraint(pair), evidence);
            let mut system = DMatrix::zeros(2 * COUNT, 2 * COUNT);
            for (term, corner) in [(0, (0, 0)), (1, (COUNT, 0)), (2, (COUNT, COUNT))] {
                let mut weighted = design.clone();
                weighted.column_iter_mut().for_each(|mut column| column.component_mul_assign(&cells[term]));
                let penalty = &prior * if term == 1 { 0.0 } else { 1.0 };
                system.view_mut(corner, (COUNT, COUNT)).copy_from(&(&turned * weighted + penalty));
            }
            let pull = [3, 4].map(|term| -(&turned * &cells[term]));
            // Cholesky reads only the lower triangle.
            if let Some(factor) = system.cholesky() {
                weights = factor.solve(&DVector::from_iterator(2 * COUNT, pull.iter().flatten().copied()));
            }
        }
    }
    Ok(field(&weights, frames[0]))
}

/// Per cell, the sums of aa, ab, bb, ac and bc, scaled so that aa and bb add up to `evidence`.
fn pooled([a, b, c]: &[Plane; 3], evidence: f64) -> [DVector<f64>; 5] {
    let mut cells = [(); 5].map(|()| DVector::<f64>::zeros(CELLS * CELLS));
    let cell = |index: usize, count: usize| (2 * index + 1) * CELLS / (2 * count);
    let columns: Vec<usize> = (0..a.width).map(|x| cell(x, a.width)).collect();
    for y in 0..a.height {
        let first = cell(y, a.height) * CELLS;
        for (((a, b), c), column) in a.row(y).iter().zip(b.row(y)).zip(c.row(y)).zip(&columns) {
            for (sums, term) in cells.iter_mut().zip([a * a, a * b, b * b, a * c, b * c]) {
                sums[first + column] += f64::from(term);
            }
        }
    }
    let power = (cells[0].sum() + cells[2].sum()).max(1e-12);
    cells.map(|sums| sums * (evidence / power))
}

fn field(weights: &DVector<f64>, like: &Plane) -> Field {
    let along = |count: usize| (0..count).map(|at| basis((at as f64 + 0.5) / count as f64)).collect::<Vec<_>>();
    let (across, down, mut field) = (along(like.width), along(like.height), Field::still(like));
    for (plane, weights) in [&mut field.x, &mut field.y].into_iter().zip(weights.as_slice().chunks(COUNT)) {
        let line = |row: usize, x: usize| {
            (0..BASES).map(|column| weights[row * BASES + column] * across[x][column].0).sum::<f64>()
        };
        let lines = Plane::from_fn(like.width, BASES, |x, row| line(row, x) as f32);
        for (y, basis) in down.iter().enumerate() {
            weigh(plane.row_mut(y), basis.map(|(value, _)| value as f32), std::array::from_fn(|row| lines.row(row)));
        }
    }
    field
}
