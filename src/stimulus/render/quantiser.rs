//! From intensities to codes by one table look-up, without the error of a sampled inverse curve.
//!
//! An intensity is a *key*: 23 bits of fixed point, with the gun's number above them. The keys are
//! split into bins. A bin's entry holds its first code, and below that an offset chosen so that
//! adding the key's place in the bin carries into the code just where the next one begins.

use crate::display::Gun;
use crate::stimulus::Palette;

pub const KEY_BITS: u32 = 23;
pub const HIGHEST: i32 = (1 << KEY_BITS) - 1;
/// Marks a bin in which several codes begin, as happens near black.
const CROWDED: u32 = 1 << 31;
/// Beyond this, the table falls out of the processor's cache.
const MAX_BIN_BITS: u32 = 18;

/// An intensity in fixed point, from its sum with 1: between 1 and 2, a float's mantissa is just that.
/// Any other float, NaN included, falls outside 0 to [`HIGHEST`].
#[inline(always)]
pub fn fixed(one_more: f32) -> i32 {
    one_more.to_bits().wrapping_sub(1.0_f32.to_bits()) as i32
}

/// Finds the codes of the guns' intensities by table.
#[derive(Clone, Debug)]
pub struct Quantiser {
    bins: Vec<u32>,
    /// A key has this many bits below its bin's number.
    shift: u32,
    /// Per gun, the fixed-point intensity of each code, with the last twice.
    levels: [Vec<u32>; 3],
    /// Per gun, the intensity at which each code but the first begins.
    starts: [Vec<u32>; 3],
}

impl Quantiser {
    /// It gives the nearest code in light or, with `rounds_down`, the one below.
    pub fn new(palette: &Palette, rounds_down: bool) -> Self {
        let top = palette.depth().max_code();
        let lights = Gun::ALL.map(|gun| {
            let curve = palette.model().curve(gun);
            (0..=top).map(|code| curve.intensity(f64::from(code) / f64::from(top))).collect::<Vec<_>>()
        });
        let level = |light: &f64| fixed((1.0 + light) as f32).min(HIGHEST) as u32;
        let levels = lights.each_ref().map(|lights| lights.iter().chain(lights.last()).map(level).collect::<Vec<_>>());
        let starts = [0, 1, 2].map(|gun| {
            let background = usize::from(palette.background()[gun]);
            let neutral = level(&palette.background_intensities()[gun]);
            let start = |code: usize| {
                let middle = lights[gun][code - 1].midpoint(lights[gun][code]) * f64::from(1 << KEY_BITS);
                let start = if rounds_down { levels[gun][code] } else { middle as u32 + 1 };
                // Other codes may give the background's light too.
                if code <= background { start.min(neutral) } else { start.max(neutral + 1) }
            };
            (1..=top.into()).map(start).collect::<Vec<_>>()
        });
        let shift = KEY_BITS - (u32::from(palette.depth().bits()) + 3).min(MAX_BIN_BITS);
        let bins = starts.iter().flat_map(|starts| bins(starts, shift)).collect();
        Self { bins, shift, levels, starts }
    }

    #[inline(always)]
    pub fn look_up(&self, keys: &[u32], codes: &mut [u32]) {
        let (bins, shift) = (&self.bins[..], self.shift);
        let Some(last) = bins.len().checked_sub(1) else { return };
        // Three loops, so that the first and the last are vectorised whatever becomes of the second.
        for (code, key) in codes.iter_mut().zip(keys) {
            *code = key >> shift;
        }
        for code in codes.iter_mut() {
            *code = bins[(*code as usize).min(last)];
        }
        let mut marks = 0;
        for (code, key) in codes.iter_mut().zip(keys) {
            marks |= *code;
            *code = (*code + (key & ((1 << shift) - 1))) >> shift;
        }
        if marks & CROWDED != 0 {
            for (code, key) in codes.iter_mut().zip(keys).filter(|(code, _)| **code >= CROWDED >> shift) {
                let starts = &self.starts[(key >> KEY_BITS) as usize];
                *code = starts.partition_point(|&start| start <= key & HIGHEST as u32) as u32;
            }
        }
    }

    /// Whether a key lies more than `threshold` of the way, in light, from the code below it to the next.
    #[inline(always)]
    pub fn is_past(&self, gun: usize, key: u32, below: u32, threshold: f32) -> bool {
        let (low, high) = (self.levels[gun][below as usize] as i32, self.levels[gun][below as usize + 1] as i32);
        ((key as i32 & HIGHEST) - low) as f32 > threshold * (high - low) as f32
    }
}

fn bins(starts: &[u32], shift: u32) -> impl Iterator<Item = u32> {
    let mut code = 0;
    (0..1 << (KEY_BITS - shift)).map(move |bin: u32| {
        let (first, end) = (bin << shift, (bin + 1) << shift);
        code += starts[code..].iter().take_while(|&&start| start <= first).count();
        let within = |next: usize| starts.get(code + next).filter(|&&start| start < end);
        match within(1) {
            Some(_) => CROWDED,
            None => ((code as u32) << shift) + within(0).map_or(0, |start| end - start),
        }
    })
}
