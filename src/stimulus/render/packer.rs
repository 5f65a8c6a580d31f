//! What a box that takes packed pixels really shows of an image.

use nalgebra::Vector3;

use super::keys::intensities_of_codes;
use super::{Code, Misfit, Place};
use crate::display::{Levels, Luminances, Packing};
use crate::stimulus::Palette;

/// A pixel is grey if its three cone contrasts differ by less than this share of the largest, or by rounding alone.
const GREY_SHARE: f32 = 0.02;
const ROUNDING: f32 = 1e-5;

#[derive(Clone, Debug)]
pub struct Packer {
    pub packing: Packing,
    /// For a grey mode: per gun and code, its luminance.
    luminances: [Vec<f64>; 3],
    /// And per code, that of all three guns.
    greys: Vec<f64>,
    /// Where the guns do not simply add up: the background's luminance. It and `greys` are then the whole light's.
    background: Option<f64>,
}

impl Packer {
    pub fn new(palette: &Palette, packing: Packing) -> Self {
        let mut packer = Self { packing, luminances: Default::default(), greys: Vec::new(), background: None };
        if packing.is_grey() && !palette.warp().is_identity() {
            let Luminances { guns, ambient, .. } = palette.spectra().luminances();
            let luminance = |intensities| {
                ambient + Vector3::from(guns.unwrap_or_default()).dot(&Vector3::from(palette.amounts(intensities)))
            };
            let grey = |code| palette.model().intensities(Levels::from_codes([code; 3], palette.depth()));
            packer.greys = (0..=palette.depth().max_code()).map(grey).map(luminance).collect();
            packer.background = Some(luminance(palette.background_intensities()));
        } else if packing.is_grey() {
            packer.luminances = intensities_of_codes(palette);
            for (intensities, gun) in packer.luminances.iter_mut().zip(&palette.spectra().guns) {
                let full = gun.luminance();
                intensities.iter_mut().for_each(|intensity| *intensity *= full);
            }
            packer.greys = (0..packer.luminances[0].len()).map(|code| packer.luminance([code; 3])).collect();
        }
        packer
    }

    /// Changes the `codes` that were rendered for some `contrasts`, times a `scale`, into those that the box can show.
    pub fn settle<C: Code>(
        &self,
        contrasts: &[[f32; 3]],
        scale: f64,
        place: Place,
        codes: &mut [[C; 3]],
    ) -> Result<(), Misfit> {
        if !self.packing.is_grey() {
            // A pair shows its left pixel, as in Psychtoolbox's mode 1, so that an image keeps its shape.
            codes.as_chunks_mut().0.iter_mut().for_each(|[left, right]| *right = *left);
            return if place.width.is_multiple_of(2) { Ok(()) } else { Err(Misfit::OddWidth(place.width)) };
        }
        if let Some(index) = contrasts.iter().position(|&contrast| !is_grey(contrast)) {
            let place = place.after(index);
            let (row, column) = place.row_and_column();
            return Err(Misfit::NotGrey { frame: place.frame, row, column });
        }
        for (pixel, [long, ..]) in codes.iter_mut().zip(contrasts) {
            let luminance = match self.background {
                Some(background) => background * (1.0 + scale * f64::from(*long)),
                None => self.luminance(pixel.map(Into::into)),
            };
            *pixel = [C::narrow(self.grey_of(luminance) as u32); 3];
        }
        Ok(())
    }

    fn luminance(&self, codes: [usize; 3]) -> f64 {
        self.luminances.iter().zip(codes).map(|(luminances, code)| luminances[code]).sum()
    }

    /// The code whose grey is nearest in luminance.
    fn grey_of(&self, luminance: f64) -> usize {
        let above = self.greys.partition_point(|&grey| grey < luminance).clamp(1, self.greys.len() - 1);
        if self.greys[above] - luminance < luminance - self.greys[above - 1] { above } else { above - 1 }
    }
}

fn is_grey([l, m, s]: [f32; 3]) -> bool {
    let (highest, lowest) = (l.max(m).max(s), l.min(m).min(s));
    highest - lowest <= GREY_SHARE * highest.max(-lowest) + ROUNDING
}
