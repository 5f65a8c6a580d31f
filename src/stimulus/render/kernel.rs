//! The loop over pixels.

use std::array::from_fn;

use multiversion::multiversion;

use super::block::BLOCK;
use super::dither::Dither;
use super::fractional::FractionalCodes;
use super::keys::{HIGHEST, fixed};
use super::nearest::NearestCodes;
use super::{Code, Misfit, Place};
use crate::stimulus::gamut::{curved_reach, is_inside, reach};
use crate::stimulus::lattice::{Lattice, Opened};

/// How far past a gun's end single precision may carry an intensity, in fixed point: 1 or 2 in a million.
const SLACK: i32 = 16;
/// A lattice's own error may carry it this far: a five-hundredth of the gun's range.
const LATTICE_SLACK: i32 = HIGHEST / 500;
/// Single precision leaves up to this share of a change on a gun that is asked for nothing.
/// If that gun is at its end, it is not the limit.
const TRACE: f64 = 1e-6;

/// What is brought to the gamut's edge stays this far inside it, for the error of single precision.
pub(super) const JUST_INSIDE: f64 = 1.0 - 2e-6;

/// How intensities become codes.
#[derive(Clone, Debug)]
pub(super) enum Quantiser {
    Nearest(NearestCodes),
    Dithered(FractionalCodes, Dither),
}

/// What the loop needs of a renderer. A gun's intensity is `background + scale × Σ contrast × change`, over the cones.
pub(super) struct Kernel<'a> {
    pub scale: f64,
    pub seed: u64,
    pub background: [f64; 3],
    /// Per cone, what unit contrast does to each gun.
    pub changes: [[f64; 3]; 3],
    /// From the sum to the real change of the intensities, if they differ.
    pub lattice: Option<&'a Lattice>,
    pub quantiser: &'a Quantiser,
}

impl Kernel<'_> {
    /// What is wrong with a pixel that does not fit.
    fn misfit(&self, contrast: [f32; 3], place: Place, table: Option<&mut Opened>) -> Misfit {
        if !contrast.iter().all(|cone| cone.is_finite()) {
            let (row, column) = place.row_and_column();
            return Misfit::NotFinite { frame: place.frame, row, column };
        }
        Misfit::OutOfGamut { pixels: 1, scale: self.largest_scale(contrast, table) }
    }

    /// The size of the largest scale at which a pixel fits.
    fn largest_scale(&self, contrast: [f32; 3], table: Option<&mut Opened>) -> f64 {
        /// They leave less than the lattice's own error.
        const HALVINGS: usize = 10;
        let change = self.change(contrast).map(|step| step * self.scale.signum());
        if let Some((table, guess)) = table.zip(reach([0.5; 3], change)) {
            let intensities_at = |scale: f64| Some(self.intensities(change.map(|step| step * scale), Some(table)));
            return curved_reach(guess.scale, HALVINGS, intensities_at).scale;
        }
        let trace = TRACE * change.iter().fold(0.0_f64, |most, step| most.max(step.abs()));
        let limit = reach(self.background, change.map(|step| if step.abs() < trace { 0.0 } else { step }));
        limit.map_or(0.0, |limit| limit.scale)
    }

    /// What a contrast does to each gun's intensity, before the scale.
    fn change(&self, contrast: [f32; 3]) -> [f64; 3] {
        from_fn(|gun| (0..3).map(|cone| self.changes[cone][gun] * f64::from(contrast[cone])).sum())
    }

    /// After a change, with any scale in it.
    fn intensities(&self, change: [f64; 3], table: Option<&mut Opened>) -> [f64; 3] {
        let real = table.map_or(change, |table| table.at(change.map(|step| step as f32)).map(f64::from));
        from_fn(|gun| self.background[gun] + real[gun])
    }

    /// Shortens each contrast that is out of gamut until it fits, and counts them.
    pub fn bring_in(&self, contrasts: &mut [[f32; 3]]) -> u64 {
        /// Half the renderer's own slack, so that whatever is left alone is sure to pass it.
        const PAST_AN_END: f64 = 1e-6;
        let mut count = 0;
        let mut table = self.lattice.map(Lattice::open);
        for contrast in contrasts {
            let intensities = self.intensities(self.change(*contrast).map(|step| self.scale * step), table.as_mut());
            if !is_inside(intensities, PAST_AN_END) && !intensities.iter().any(|intensity| intensity.is_nan()) {
                let share = JUST_INSIDE * self.largest_scale(*contrast, table.as_mut()) / self.scale.abs();
                *contrast = contrast.map(|cone| (f64::from(cone) * share) as f32);
                count += 1;
            }
        }
        count
    }
}

/// No multiplication is fused with an addition, so every processor gives the same codes.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx512vbmi", "x86_64+avx2", "x86_64+sse4.1"))]
pub(super) fn render_run<C: Code>(
    kernel: &Kernel,
    contrasts: &[[f32; 3]],
    place: Place,
    codes: &mut [[C; 3]],
) -> Result<(), Misfit> {
    let [long, middle, short] = kernel.changes.map(|guns| guns.map(|change| (change * kernel.scale) as f32));
    let base = kernel.background.map(|intensity| (1.0 + intensity) as f32);
    let change = |[l, m, s]: [f32; 3], gun: usize| long[gun] * l + middle[gun] * m + short[gun] * s;
    let mut table = kernel.lattice.map(Lattice::open);
    let slack = if table.is_some() { LATTICE_SLACK } else { SLACK };
    let mut changes = [[0.0; BLOCK]; 3];
    let origins = match &kernel.quantiser {
        Quantiser::Nearest(_) => NearestCodes::ORIGINS,
        Quantiser::Dithered(table, _) => table.origins,
    };
    let (mut keys, mut wide) = ([[0; BLOCK]; 3], [[0; BLOCK]; 3]);
    let (mut narrow, mut interleaved) = ([[C::default(); BLOCK]; 3], [[C::default(); 3]; BLOCK]);
    let mut outcome = Ok(());
    for (block, (contrasts, codes)) in contrasts.chunks(BLOCK).zip(codes.chunks_mut(BLOCK)).enumerate() {
        let (count, place) = (codes.len(), place.after(block * BLOCK));
        let mut filled_up;
        let whole_block: &[[f32; 3]; BLOCK] = match contrasts.try_into() {
            Ok(whole_block) => whole_block,
            Err(_) => {
                filled_up = [[0.0; 3]; BLOCK];
                filled_up[..count].copy_from_slice(contrasts);
                &filled_up
            }
        };
        let mut any_bits = 0;
        let mut keep = |gun: usize, pixel: usize, change: f32| {
            let level = fixed(change + base[gun]);
            any_bits |= level;
            keys[gun][pixel] = (level as u32).wrapping_add(origins[gun]);
        };
        if let Some(table) = &mut table {
            for (pixel, &contrast) in whole_block.iter().enumerate() {
                (changes[0][pixel], changes[1][pixel], changes[2][pixel]) =
                    (change(contrast, 0), change(contrast, 1), change(contrast, 2));
            }
            table.apply(&mut changes);
            for (gun, changes) in changes.iter().enumerate() {
                for (pixel, &change) in changes.iter().enumerate() {
                    keep(gun, pixel, change);
                }
            }
        } else {
            for (pixel, &contrast) in whole_block.iter().enumerate() {
                for gun in 0..3 {
                    keep(gun, pixel, change(contrast, gun));
                }
            }
        }
        let is_past_an_end = any_bits & !HIGHEST != 0;
        if is_past_an_end {
            let mut all_fit = true;
            for (pixel, &contrast) in whole_block.iter().enumerate() {
                let levels = [0, 1, 2].map(|gun| keys[gun][pixel].wrapping_sub(origins[gun]) as i32);
                if pixel < count && !levels.iter().all(|level| (-slack..=HIGHEST + slack).contains(level)) {
                    all_fit = false;
                    outcome = Misfit::join(outcome, Err(kernel.misfit(contrast, place.after(pixel), table.as_mut())));
                }
                for gun in 0..3 {
                    keys[gun][pixel] = levels[gun].clamp(0, HIGHEST) as u32 + origins[gun];
                }
            }
            if !all_fit {
                continue;
            }
        }
        match &kernel.quantiser {
            Quantiser::Nearest(table) => {
                for gun in 0..3 {
                    table.look_up(&keys[gun], &mut wide[gun]);
                }
            }
            Quantiser::Dithered(table, dither) => {
                dither.fill_with_lifts(&mut wide, count, table.fraction_bits, place, kernel.seed);
                for gun in 0..3 {
                    table.look_up(gun, &keys[gun], &mut wide[gun]);
                }
            }
        }
        for (narrow, &wide) in narrow.as_flattened_mut().iter_mut().zip(wide.as_flattened()) {
            *narrow = C::narrow(wide);
        }
        for (pixel, codes) in interleaved.iter_mut().enumerate() {
            for (gun, code) in codes.iter_mut().enumerate() {
                *code = narrow[gun][pixel];
            }
        }
        codes.copy_from_slice(&interleaved[..count]);
    }
    outcome
}
