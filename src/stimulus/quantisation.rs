//! From wanted intensities to what a screen of whole codes can show.

use std::array::from_fn;

use nalgebra::{Matrix3, Vector3};

use super::{Delivery, Palette};
use crate::colour::Contrast;
use crate::display::Levels;

/// Which error the search makes least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    /// Its length, with contrast off the stimulus's direction counting most.
    Isolation,
    /// Its size on the worst cone.
    EveryCone,
}

/// The weight of a squared error along the stimulus's direction, against 1 across it. A wrong size is reported and can
/// be allowed for, and a leak into a silent cone cannot. The value is isocone's own choice.
const WEIGHT_ALONG: f64 = 0.35;
/// How many steps the search goes from the rounded value.
const REACH: usize = 3;
const CANDIDATES: usize = 2 * REACH + 1;

/// What is shown for some wanted intensities, as means over the pixels.
pub(super) struct Shown {
    pub levels: Levels,
    pub intensities: [f64; 3],
}

impl Palette<'_> {
    /// The mean intensity of pixels that mix the two codes around a fractional one.
    fn blended(&self, gun: usize, code: f64) -> f64 {
        let at = |code: f64| self.model().guns[gun].curve.intensity(code / f64::from(self.depth().max_code()));
        let below = code.floor();
        if code == below { at(below) } else { at(below) + (code - below) * (at(below + 1.0) - at(below)) }
    }

    /// The fractional code whose blend has an intensity.
    fn exact_code(&self, gun: usize, intensity: f64) -> f64 {
        let top = f64::from(self.depth().max_code());
        let below = (self.model().guns[gun].curve.drive(intensity) * top).floor().min(top - 1.0);
        let low = self.blended(gun, below);
        let high = self.blended(gun, below + 1.0);
        if high > low { below + ((intensity - low) / (high - low)).clamp(0.0, 1.0) } else { below }
    }

    /// What to show for `wanted` intensities, which have a contrast in `direction`.
    pub(super) fn deliver(&self, wanted: [f64; 3], direction: Contrast, delivery: Delivery, goal: Goal) -> Shown {
        let exact: [f64; 3] = from_fn(|gun| self.exact_code(gun, wanted[gun]));
        let codes = match delivery {
            // On a flat stretch of a curve, other codes give the background's light too.
            _ if wanted == self.background_intensities() => self.background().map(f64::from),
            Delivery::FineDither | Delivery::NoisyBit => exact,
            Delivery::Rounded => exact.map(f64::round),
            Delivery::Best | Delivery::Dither(_) => {
                // Each pixel of a tile adds a step between two codes.
                let steps_per_code = f64::from(delivery.fill().period().pow(2));
                self.search(exact, wanted, steps_per_code, goal, direction)
            }
        };
        let levels = codes.map(|code| code * Levels::MAX / f64::from(self.depth().max_code()));
        Shown { levels: Levels(levels), intensities: from_fn(|gun| self.blended(gun, codes[gun])) }
    }

    /// The matrix from an error of the guns' intensities to the error that the search judges.
    ///
    /// diag(1/r₀)·H gives cone contrast. To isolate, its part along the unit direction u is then shrunk, by
    /// I − (1 − √[`WEIGHT_ALONG`])·u·uᵀ.
    fn error_metric(&self, goal: Goal, direction: Contrast) -> Matrix3<f64> {
        let to_contrast = self.intensities_to_contrast();
        match (goal, Vector3::from(direction.0).try_normalize(0.0)) {
            (Goal::Isolation, Some(along)) => {
                to_contrast - (1.0 - WEIGHT_ALONG.sqrt()) * along * along.transpose() * to_contrast
            }
            _ => to_contrast,
        }
    }

    /// Tries every triplet within [`REACH`] steps of the `exact` codes. The guns' errors add, at least over so few codes.
    fn search(
        &self,
        exact: [f64; 3],
        wanted: [f64; 3],
        steps_per_code: f64,
        goal: Goal,
        direction: Contrast,
    ) -> [f64; 3] {
        let top = f64::from(self.depth().max_code());
        let codes = exact.map(|code| candidates(code, steps_per_code, top));
        let metric = self.error_metric(goal, direction);
        let is_additive = self.warp().is_identity();
        let near = if is_additive { metric } else { metric * self.warp().slopes(wanted) };
        let errors: [[Vector3<f64>; CANDIDATES]; 3] =
            from_fn(|gun| codes[gun].map(|code| near.column(gun) * (self.blended(gun, code) - wanted[gun])));
        let best = match goal {
            Goal::Isolation => least(&errors, squared_length),
            Goal::EveryCone => least(&errors, largest),
        };
        let triplet = |ranks: [usize; 3]| from_fn(|gun| codes[gun][ranks[gun]]);
        if is_additive {
            return triplet(best);
        }
        // Slopes do not hold across the corner that a white subpixel makes. So the whole model judges that triplet,
        // and the eight around the exact codes.
        let aim = Vector3::from(self.warp().equivalent(wanted));
        let size = |triplet: [f64; 3]| {
            let light = Vector3::from(self.warp().equivalent(from_fn(|gun| self.blended(gun, triplet[gun]))));
            let error = (metric * (light - aim)).into();
            if goal == Goal::Isolation { squared_length(error) } else { largest(error) }
        };
        let other_side = |gun: usize| if codes[gun][0] > exact[gun] { 1 } else { 2 };
        let around = (0..8).map(|corner: usize| from_fn(|gun| (corner >> gun & 1) * other_side(gun)));
        let judged = [best].into_iter().chain(around).map(triplet).map(|triplet| (triplet, size(triplet)));
        judged.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(exact, |(triplet, _)| triplet)
    }
}

fn squared_length([l, m, s]: [f64; 3]) -> f64 {
    l * l + m * m + s * s
}

fn largest([l, m, s]: [f64; 3]) -> f64 {
    l.abs().max(m.abs()).max(s.abs())
}

/// The ranks of the three candidates whose summed error has the least `size`. Of equals, the first wins.
fn least(errors: &[[Vector3<f64>; CANDIDATES]; 3], size: impl Fn([f64; 3]) -> f64) -> [usize; 3] {
    // With each cone's numbers side by side, all of blue's candidates go through the processor's vectors together.
    let [l, m, s]: [[f64; CANDIDATES]; 3] = from_fn(|cone| errors[2].map(|error| error[cone]));
    let mut least = f64::INFINITY;
    let mut best = [0; 3];
    for (red, of_red) in errors[0].iter().enumerate() {
        for (green, of_green) in errors[1].iter().enumerate() {
            let both = of_red + of_green;
            let sizes: [f64; CANDIDATES] = from_fn(|blue| size([both.x + l[blue], both.y + m[blue], both.z + s[blue]]));
            if !sizes.iter().fold(false, |any, &size| any | (size < least)) {
                continue;
            }
            for (blue, size) in sizes.into_iter().enumerate() {
                if size < least {
                    least = size;
                    best = [red, green, blue];
                }
            }
        }
    }
    best
}

/// The codes at 0, −1, +1, −2, … steps from the rounded one. The nearest come first, so that they win a tie.
fn candidates(exact: f64, steps_per_code: f64, top: f64) -> [f64; CANDIDATES] {
    let nearest_step = (exact * steps_per_code).round();
    from_fn(|rank| {
        let distance = rank.div_ceil(2) as f64;
        let step = if rank.is_multiple_of(2) { nearest_step + distance } else { nearest_step - distance };
        (step / steps_per_code).clamp(0.0, top)
    })
}
