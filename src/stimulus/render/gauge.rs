//! The contrast that an image really has, worked out from its codes.
//!
//! Each pixel's codes give its cone contrast d, and it was asked for a. Least squares finds the
//! matrix T with d ≈ T·a over all pixels: T = (Σ d·aᵀ)(Σ a·aᵀ)⁻¹. For a pattern of one colour
//! direction, this is the response of a template that matches it. Dither's grain averages out.

use std::array::from_fn;

use multiversion::multiversion;
use nalgebra::{Matrix3, Vector3};

use super::block::{BLOCK, Code};
use super::keys::intensities_of_codes;
use crate::colour::Contrast;
use crate::display::mixing::Warp;
use crate::stimulus::lattice::{Lattice, Opened};
use crate::stimulus::{Delivered, Palette};

/// Sums that are kept side by side, for the processor's vectors.
const LANES: usize = 16;
/// The pixels that are summed in single precision, before the sums go into double.
const RUN: usize = 32 * BLOCK;
/// A colour direction with less than this share of an image's power is lost in single precision.
const FAINTEST: f64 = 1e-5;

/// Takes in an image's pixels, and tells what they give.
#[derive(Clone, Debug)]
pub struct Gauge {
    /// Per gun and code, the intensity less the background's.
    changes: [Vec<f32>; 3],
    /// From such changes to those of the equivalent intensities, if they differ.
    lattice: Option<Lattice>,
    /// From those to cone contrast.
    to_contrast: Matrix3<f64>,
    /// The renderer's factor on every contrast.
    scale: f64,
    /// Σ a·aᵀ.
    power: Matrix3<f64>,
    /// Σ change·aᵀ.
    cross: Matrix3<f64>,
    strongest: [f32; 3],
}

impl Gauge {
    pub(super) fn new(palette: &Palette) -> Self {
        let lights = intensities_of_codes(palette);
        let background = palette.background_intensities();
        Self {
            changes: from_fn(|gun| lights[gun].iter().map(|light| (light - background[gun]) as f32).collect()),
            lattice: (!palette.warp().is_identity())
                .then(|| Lattice::new(Warp::default(), palette.warp().clone(), background)),
            to_contrast: palette.intensities_to_contrast(),
            scale: 1.0,
            power: Matrix3::zeros(),
            cross: Matrix3::zeros(),
            strongest: [0.0; 3],
        }
    }

    pub(super) fn scaled(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Takes in some pixels: the contrasts that the renderer was given, and the codes that it gave.
    pub fn add<C: Code>(&mut self, contrasts: &[[f32; 3]], codes: &[[C; 3]]) {
        let mut table = self.lattice.as_ref().map(Lattice::open);
        for (contrasts, codes) in contrasts.chunks(RUN).zip(codes.chunks(RUN)) {
            let Sums { power, cross, highest } = sum_run(&self.changes, table.as_mut(), contrasts, codes);
            let total = |lanes: [f32; LANES]| lanes.into_iter().map(f64::from).sum::<f64>();
            self.power += Matrix3::from_fn(|row, column| total(power[row.max(column)][row.min(column)]));
            self.cross += Matrix3::from_fn(|gun, cone| total(cross[gun][cone]));
            let highest = highest.into_iter().fold(0.0, f32::max);
            if highest > squared_length(self.strongest) {
                let found = contrasts.iter().find(|&&contrast| squared_length(contrast) == highest);
                self.strongest = *found.unwrap_or(&self.strongest);
            }
        }
    }

    /// Takes in all that a later one has seen.
    pub fn join(&mut self, later: &Self) {
        self.power += later.power;
        self.cross += later.cross;
        if squared_length(later.strongest) > squared_length(self.strongest) {
            self.strongest = later.strongest;
        }
    }

    /// What the pixels give where the renderer was given `contrast`.
    pub fn response_to(&self, contrast: Contrast) -> Contrast {
        let contrast = Vector3::from(contrast.0);
        let ridge = Matrix3::identity() * FAINTEST * self.power.trace();
        let Some(weights) = (self.power + ridge).lu().solve(&contrast) else { return Contrast::default() };
        // The ridge shrinks only the error, and leaves what was asked alone.
        let error = self.to_contrast * self.cross - self.scale * self.power;
        Contrast((self.scale * contrast + error * weights).into())
    }

    /// At the pixel that was asked for the most contrast.
    pub fn at_strongest(&self) -> Delivered {
        let strongest = Contrast(self.strongest.map(f64::from));
        Delivered { asked: strongest.scaled(self.scale), achieved: self.response_to(strongest) }
    }
}

#[derive(Default)]
struct Sums {
    /// Only the lower triangle is filled.
    power: [[[f32; LANES]; 3]; 3],
    cross: [[[f32; LANES]; 3]; 3],
    /// The greatest squared length of a contrast.
    highest: [f32; LANES],
}

#[inline(always)]
fn squared_length([l, m, s]: [f32; 3]) -> f32 {
    l * l + m * m + s * s
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx512vbmi", "x86_64+avx2"))]
fn sum_run<C: Code>(
    changes: &[Vec<f32>; 3],
    mut table: Option<&mut Opened>,
    contrasts: &[[f32; 3]],
    codes: &[[C; 3]],
) -> Sums {
    let mut sums = Sums::default();
    // Tables as long as a code's type can count need no check of their bounds.
    let [red, green, blue] = [0, 1, 2].map(|gun| &changes[gun][..changes[gun].len().max(1 << u8::BITS)]);
    let (mut asked, mut given) = ([[0.0; BLOCK]; 3], [[0.0; BLOCK]; 3]);
    for (contrasts, codes) in contrasts.chunks(BLOCK).zip(codes.chunks(BLOCK)) {
        if contrasts.len() < BLOCK {
            (asked, given) = ([[0.0; BLOCK]; 3], [[0.0; BLOCK]; 3]);
        }
        for (pixel, &[l, m, s]) in (0..BLOCK).zip(contrasts) {
            (asked[0][pixel], asked[1][pixel], asked[2][pixel]) = (l, m, s);
        }
        for (pixel, &[r, g, b]) in (0..BLOCK).zip(codes) {
            (given[0][pixel], given[1][pixel], given[2][pixel]) = (red[r.into()], green[g.into()], blue[b.into()]);
        }
        if let Some(table) = &mut table {
            table.apply(&mut given);
        }
        for row in 0..3 {
            for cone in 0..3 {
                add_products(&mut sums.cross[row][cone], &given[row], &asked[cone]);
                if cone <= row {
                    add_products(&mut sums.power[row][cone], &asked[row], &asked[cone]);
                }
            }
        }
        let lengths: [f32; BLOCK] = from_fn(|pixel| squared_length([0, 1, 2].map(|cone| asked[cone][pixel])));
        for lengths in lengths.as_chunks::<LANES>().0 {
            for (highest, &length) in sums.highest.iter_mut().zip(lengths) {
                *highest = if length > *highest { length } else { *highest };
            }
        }
    }
    sums
}

#[inline(always)]
fn add_products(sums: &mut [f32; LANES], first: &[f32; BLOCK], second: &[f32; BLOCK]) {
    let mut lanes = *sums;
    for (first, second) in first.as_chunks::<LANES>().0.iter().zip(second.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            lanes[lane] += first[lane] * second[lane];
        }
    }
    *sums = lanes;
}
