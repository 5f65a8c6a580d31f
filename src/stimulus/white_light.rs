//! The light of a white on one display.

use super::gamut::curved_reach;
use super::{Palette, SpaceError, StimulusError, White};
use crate::colour::Xyz;
use crate::colour::srgb::{D50, D65};
use crate::display::ModelError;

impl White {
    /// Its light, on a palette's display and background.
    pub(super) fn light(self, palette: &Palette) -> Result<Xyz, StimulusError> {
        match self {
            Self::Display => Ok(Xyz::of(&palette.light([1.0; 3]))),
            Self::Background => Ok(Xyz::of(&palette.light(palette.background_intensities()))),
            Self::D65 => brightest(D65, palette),
            Self::D50 => brightest(D50, palette),
            Self::XyY([x, y, luminance]) if x > 0.0 && y > 0.0 && x + y < 1.0 && luminance > 0.0 => {
                Ok(Xyz::of_xy([x, y], luminance))
            }
            Self::XyY(_) => Err(SpaceError::NotWhite.into()),
        }
    }
}

/// The light of a chromaticity at which the first gun reaches full drive.
fn brightest(xy: [f64; 2], palette: &Palette) -> Result<Xyz, StimulusError> {
    const HALVINGS: usize = 30;
    let at = |luminance| palette.spectra().intensities(Xyz::of_xy(xy, luminance)).ok_or(ModelError::Singular);
    let (dark, unit) = (at(0.0)?, at(1.0)?);
    let per_candela = [0, 1, 2].map(|gun| unit[gun] - dark[gun]);
    if !per_candela.iter().all(|&rise| rise > 0.0) {
        return Err(SpaceError::WhiteOutOfGamut.into());
    }
    let at_full_drive = [0, 1, 2].map(|gun| (1.0 - dark[gun]) / per_candela[gun]);
    let if_additive = at_full_drive.into_iter().fold(f64::INFINITY, f64::min);
    let warp = palette.warp_of_xyz();
    if warp.is_identity() {
        return Ok(Xyz::of_xy(xy, if_additive));
    }
    Ok(Xyz::of_xy(xy, curved_reach(if_additive, HALVINGS, |luminance| warp.intensities(at(luminance).ok()?)).scale))
}
