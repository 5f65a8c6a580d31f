//! The gradient constraint, pooled over a whole movie.
//!
//! The constraint is linear only for motion that is small beside the pattern. So frames are first shifted
//! onto each other, and it is applied to the motion that remains. Starts come from a search of whole
//! pixels, since a pyramid would alias fine gratings.

use std::array::from_fn;

use nalgebra::Matrix2;

use super::plane::{sum_of, weigh};
use super::{Clip, Likelihood, Plane, Velocity};
use crate::cancel::{Cancel, Cancelled};

/// A Gaussian of this SD, in pixels, is smooth enough to be shifted by any fraction of one.
const BLUR: f64 = 1.1;
const RADIUS: usize = 4;
const TAPS: usize = 2 * RADIUS + 1;
/// About this many pixels take part in the search.
const SAMPLE: usize = 1 << 15;
/// The best matches that are refined, beside standing still.
const STARTS: usize = 4;
/// Keeps the shift from running along a grating's bars. The last step takes its bias out again.
const TETHER: f64 = 0.03;
/// What a match pays for its squared speed, so that the slower of two equal ones wins.
const TOLL: f64 = 0.005;

/// What a movie's pixels say about one velocity common to them all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Translation {
    /// Scaled so that a grating's precision is its squared contrast, whatever its period.
    pub likelihood: Likelihood,
    /// The share of the change from frame to frame that the best translation accounts for.
    pub explained: f64,
}

/// The gradient constraint about one shift, per unit of squared gradient.
#[derive(Clone, Copy, Default)]
struct Fit {
    shift: Velocity,
    likelihood: Likelihood,
    /// The squared difference that remains, in pixels².
    mismatch: f64,
}

impl Translation {
    /// The fastest motion that is searched for, in pixels per frame along each axis.
    pub const REACH: usize = 8;

    pub fn of(clip: &Clip, cancel: &Cancel) -> Result<Self, Cancelled> {
        // An odd stride does not keep to the same rows of frames that are a power of two high.
        let stride = ((clip.frames().len() - 1) * clip.height() * clip.width() / SAMPLE) | 1;
        let cost = |fit: &Fit| fit.mismatch + TOLL * fit.shift.norm_squared();
        let mut best = refine(clip, Velocity::zeros(), stride, 12, cancel)?;
        for start in matches(clip, stride) {
            best = std::cmp::min_by(best, refine(clip, start, stride, 12, cancel)?, |a, b| cost(a).total_cmp(&cost(b)));
        }
        let (fit, still) = (refine(clip, best.shift, 1, 4, cancel)?, linearise(clip, Velocity::zeros(), 1, cancel)?);
        let explained = if still.mismatch > 1e-8 { (1.0 - fit.mismatch / still.mismatch).max(0.0) } else { 1.0 };
        Ok(Self { likelihood: fit.likelihood.at_contrast(clip.contrast()), explained })
    }
}

/// Every `stride`th row of the movie that is `margin` from the border, with its frame and the next.
fn rows(clip: &Clip, margin: usize, stride: usize) -> impl Iterator<Item = (&[Plane], usize)> {
    let height = clip.height().saturating_sub(2 * margin);
    let all = 0..(clip.frames().len() - 1) * height;
    all.step_by(stride).map(move |row| (&clip.frames()[row / height..][..2], margin + row % height))
}

/// The shifts by whole pixels that match better than their neighbours, best first.
fn matches(clip: &Clip, stride: usize) -> Vec<Velocity> {
    let reach = Translation::REACH.min(clip.width().min(clip.height()) / 4);
    let (side, length) = (2 * reach + 1, clip.width() - reach);
    let mut errors = vec![0.0; side * side];
    for (pair, y) in rows(clip, reach.div_ceil(2), stride) {
        for (at, error) in errors.iter_mut().enumerate() {
            // Each frame goes half of the way.
            let [(x0, x1), (y0, y1)] = [at % side, at / side].map(|step| (reach - step.div_ceil(2), step / 2));
            let top = y - reach.div_ceil(2);
            let (first, second) = (&pair[0].row(top + y0)[x0..], &pair[1].row(top + y1)[x1..]);
            *error += sum_of(&first[..length], second, |a, b| (a - b) * (a - b));
        }
    }
    let shift = |at: usize| Velocity::new((at % side) as f64, (at / side) as f64).add_scalar(-(reach as f64));
    let around = |index: usize| index.saturating_sub(1)..(index + 2).min(side);
    let is_dip = |&at: &usize| around(at / side).all(|y| around(at % side).all(|x| errors[at] <= errors[y * side + x]));
    let typical = errors.iter().sum::<f64>() / errors.len() as f64;
    let cost = |at: usize| errors[at] + typical * TOLL * shift(at).norm_squared();
    let mut dips: Vec<usize> = (0..errors.len()).filter(is_dip).collect();
    dips.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
    dips.into_iter().take(STARTS).map(shift).collect()
}

/// Gauss-Newton steps from a start.
fn refine(clip: &Clip, start: Velocity, stride: usize, steps: usize, cancel: &Cancel) -> Result<Fit, Cancelled> {
    // Some pixels must stay in both frames.
    let farthest = (clip.width().min(clip.height()) - TAPS - 3) as f64;
    let mut fit = linearise(clip, start, stride, cancel)?;
    for _ in 0..steps {
        let next = fit.likelihood.with_slow_prior(TETHER);
        if (next - fit.shift).norm() < 0.01 || next.amax() > farthest {
            break;
        }
        fit = linearise(clip, next, stride, cancel)?;
    }
    Ok(fit)
}

/// A Gaussian and its derivative, centred away from the pixel that they serve.
struct Kernel {
    whole: isize,
    smooth: [f32; TAPS],
    slope: [f32; TAPS],
}

impl Kernel {
    fn at(offset: f64) -> Self {
        let places: [f64; TAPS] = from_fn(|tap| tap as f64 - RADIUS as f64 - (offset - offset.round()));
        let bell = places.map(|place| (-0.5 * (place / BLUR).powi(2)).exp());
        let total: f64 = bell.iter().sum();
        let centre = places.iter().zip(bell).map(|(place, weight)| place * weight).sum::<f64>() / total;
        Self {
            whole: offset.round() as isize,
            smooth: bell.map(|weight| (weight / total) as f32),
            slope: from_fn(|tap| ((places[tap] - centre) / (BLUR * BLUR) * bell[tap] / total) as f32),
        }
    }
}

fn linearise(clip: &Clip, shift: Velocity, stride: usize, cancel: &Cancel) -> Result<Fit, Cancelled> {
    let kernels = [-0.5, 0.5].map(|share| [shift.x, shift.y].map(|along| Kernel::at(along * share)));
    let [left, top] = kernels[0].each_ref().map(|kernel| RADIUS + kernel.whole.unsigned_abs());
    let length = clip.width() - 2 * left;
    let [mut smooth, mut steep] = [(); 2].map(|()| vec![0.0; clip.width()]);
    // For each frame of a pair: the value, and its derivatives along x and y.
    let mut filtered = [(); 2].map(|()| [(); 3].map(|()| vec![0.0; length]));
    let mut sums = [0.0; 6];
    for (pair, y) in rows(clip, top, stride) {
        cancel.check()?;
        for ((frame, [across, down]), [value, dx, dy]) in pair.iter().zip(&kernels).zip(&mut filtered) {
            let lines = from_fn(|tap| frame.row_near(y, down.whole + tap as isize - RADIUS as isize));
            weigh(&mut smooth, down.smooth, lines);
            weigh(&mut steep, down.slope, lines);
            let first = (left - RADIUS).saturating_add_signed(across.whole);
            weigh(value, across.smooth, from_fn(|tap| &smooth[first + tap..]));
            weigh(dx, across.slope, from_fn(|tap| &smooth[first + tap..]));
            weigh(dy, across.smooth, from_fn(|tap| &steep[first + tap..]));
        }
        let [[before, before_x, before_y], [dt, dx, dy]] = &mut filtered;
        dt.iter_mut().zip(&*before).for_each(|(after, before)| *after -= before);
        for (after, before) in [(&mut *dx, &*before_x), (&mut *dy, &*before_y)] {
            after.iter_mut().zip(before).for_each(|(after, before)| *after = 0.5 * (*after + before));
        }
        for (sum, (a, b)) in
            sums.iter_mut().zip([(&dx, &dx), (&dx, &dy), (&dy, &dy), (&dx, &dt), (&dy, &dt), (&dt, &dt)])
        {
            *sum += sum_of(a, b, |a, b| a * b);
        }
    }
    let power = sums[0] + sums[2];
    // Uniform frames have no slope but rounding error, so no motion explains their flicker.
    if power <= 1e-9 * sums[5] {
        return Ok(Fit { shift, mismatch: if sums[5] > 0.0 { 1e9 } else { 0.0 }, ..Fit::default() });
    }
    let [xx, xy, yy, xt, yt, mismatch] = sums.map(|sum| sum / power);
    let precision = Matrix2::new(xx, xy, xy, yy);
    Ok(Fit { shift, likelihood: Likelihood { precision, pull: precision * shift - Velocity::new(xt, yt) }, mismatch })
}
