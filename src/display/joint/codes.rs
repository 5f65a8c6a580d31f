//! Whether each code adds as much light as its neighbours do, and the curve of a gun whose codes do not.
//!
//! The constants are isocone's own choices.

use super::detail::Offset;
use super::fitting::Settled;
use super::state::Site;
use crate::display::gamma::{Curve, make_monotone};
use crate::display::{Gun, Levels};

/// Below this level, a step is too small a share of a mixture to be measured in one.
const DIMMEST: f64 = 64.0;
/// Where a curve is flatter than this, per code, an offset is counted in steps of this size.
const LEAST_STEP: f64 = 0.002;

/// The step from one code to the next over an even one, less 1.
#[derive(Clone, Copy)]
pub struct Stride {
    pub gun: Gun,
    pub from: f64,
    pub excess: f64,
    pub sd: f64,
}

impl Settled {
    fn step_at(&self, gun: Gun, drive: f64) -> f64 {
        self.state.code_step(gun, drive.min(1.0 - 0.5 / Levels::MAX)).max(LEAST_STEP)
    }

    /// One for each whole code that a gun was read at, in rising order. Repeats are averaged by their precision.
    pub fn offsets(&self, gun: Gun) -> Vec<Offset> {
        let mut offsets = Vec::new();
        for share in &self.shares[gun.index()] {
            let step = self.step_at(gun, share.sample.drive);
            let is_whole = (share.level - share.level.round()).abs() < 0.2;
            if is_whole {
                let residual = share.sample.reading
                    - self.fits[gun.index()].predict(1.0)
                        * self.state.curves[gun.index()].intensity(share.sample.drive);
                offsets.push(Offset { level: share.level.round(), codes: residual / step, sd: share.sd / step });
            }
        }
        offsets.sort_by(|a, b| a.level.total_cmp(&b.level));
        let mean = |repeats: &[Offset]| {
            let variance = repeats.iter().map(|offset| offset.sd.powi(-2)).sum::<f64>().recip();
            let codes = variance * repeats.iter().map(|offset| offset.codes / offset.sd.powi(2)).sum::<f64>();
            Offset { level: repeats[0].level, codes, sd: variance.sqrt() }
        };
        offsets.chunk_by(|a, b| a.level == b.level).map(mean).collect()
    }

    /// The steps between neighbouring codes that were both read, away from the ends of the curve.
    pub fn strides(&self) -> Vec<Stride> {
        let mut strides = Vec::new();
        for gun in Gun::ALL {
            let curve = &self.state.curves[gun.index()];
            for [low, high] in self
                .offsets(gun)
                .array_windows()
                .filter(|[low, high]| high.level == low.level + 1.0 && low.level >= DIMMEST)
            {
                // The curve may itself have followed a part of the step.
                let rise = curve.intensity(high.level / Levels::MAX) - curve.intensity(low.level / Levels::MAX);
                let around = |codes: f64| curve.intensity((low.level + 0.5 + codes) / Levels::MAX);
                if around(-4.0) <= 0.0 || around(4.0) >= 1.0 {
                    continue;
                }
                let even = (around(4.0) - around(-4.0)) / 8.0;
                let excess = rise / even - 1.0 + high.codes - low.codes;
                strides.extend(excess.is_finite().then_some(Stride {
                    gun,
                    from: low.level,
                    excess,
                    sd: low.sd.hypot(high.sd),
                }));
            }
        }
        strides
    }

    /// Whether some step is surely over a fifth of a code off, in a way that no stairs explain.
    pub fn is_irregular(&self) -> bool {
        self.strides().iter().any(|stride| stride.proven().abs() > 0.2 && stride.excess.abs() > 4.0 * stride.sd)
    }

    /// A gun's curve at every code: through the stairs, and with each code's offset in the `detail`.
    pub fn curve_of_codes(&self, gun: Gun, detail: &[f64]) -> Curve {
        let smooth = &self.state.curves[gun.index()];
        let at = |(code, offset): (u8, &f64)| {
            let drive = self.state.drives(&Site::of_levels(Levels::only(gun, code.into())))[gun.index()];
            let intensity = smooth.intensity(drive);
            // A flat foot stays dark, and a saturated top full.
            if intensity > 0.0 && intensity < 1.0 {
                (intensity + offset * self.step_at(gun, drive)).clamp(0.0, 1.0)
            } else {
                intensity
            }
        };
        let mut table = Vec::from_iter((0..=255).zip(detail).map(at));
        make_monotone(&mut table);
        (table[0], table[255]) = (0.0, 1.0);
        Curve::try_from(table).unwrap_or_else(|_| smooth.clone())
    }
}

impl Stride {
    /// The part of its excess that is beyond two SDs.
    pub fn proven(&self) -> f64 {
        (self.excess.abs() - 2.0 * self.sd).max(0.0).copysign(self.excess)
    }
}
