//! Between each space and cone contrast.

use std::array::from_fn;

use nalgebra::Vector3;

use super::opponent::Opponent;
use super::{Converter, Space, psychopy};
use crate::colour::uniform::to_polar;
use crate::colour::{Contrast, Excitation, Isoluminance, LUMENS_PER_WATT, Observer, Xyz, srgb};
use crate::display::{Depth, Gun, Model};
use crate::stimulus::{Palette, SpaceError, StimulusError, White};

/// A background at a gun's very end may pass it by this much, through rounding error.
const GAMUT_SLACK: f64 = 1e-9;

impl Space {
    /// The cone contrast of some coordinates on the palette's background. It may be out of gamut.
    pub fn to_contrast(self, values: [f64; 3], palette: &Palette) -> Result<Contrast, StimulusError> {
        Converter::new(self, palette)?.contrast(values)
    }

    /// A contrast's coordinates. They are NaN where there are none: the chromaticity of darkness, a light beyond sRGB,
    /// and PsychoPy's DKL wherever [`Space::to_contrast`] refuses it.
    pub fn from_contrast(self, contrast: Contrast, palette: &Palette) -> [f64; 3] {
        let background = palette.background_excitation();
        let light = Excitation(from_fn(|cone| background.0[cone] * (1.0 + contrast.0[cone])));
        let equivalent = palette.matrix().intensities(light);
        let intensities = || palette.warp().intensities(equivalent).unwrap_or([f64::NAN; 3]);
        // Only a further emitter looks like one mixture of the guns to the cones, and like another in XYZ.
        let has_emitters = palette.model().mixing.as_ref().is_some_and(|mixing| !mixing.emitters.is_empty());
        let amounts =
            || has_emitters.then(|| palette.warp_of_xyz().equivalent(palette.warp().nearest(equivalent, 1e-10).0));
        let xyz = || Xyz::of(&palette.spectra().mix(amounts().unwrap_or(equivalent)));
        let on_white = |coordinates: fn(Xyz, Xyz) -> Option<[f64; 3]>| {
            self.white_light(palette).ok().and_then(|white| coordinates(xyz(), white)).unwrap_or([f64::NAN; 3])
        };
        match self {
            Self::ConeContrast => contrast.0,
            Self::ConeExcitation => light.0,
            Self::DklBrainard | Self::LuminanceContrast => Opponent::new(self, palette).coordinates(contrast),
            Self::DklPsychoPy => psychopy::Axes::of(palette).map_or([f64::NAN; 3], |axes| axes.coordinates(equivalent)),
            Self::MacLeodBoynton => {
                let weights = palette.luminance_weights();
                let [l, s] = weights.macleod_boynton(light);
                [l, s, weights.luminance(light) * LUMENS_PER_WATT]
            }
            Self::XyY => {
                let xyz = xyz();
                let [x, y] = xyz.xy().unwrap_or([f64::NAN; 2]);
                [x, y, xyz.luminance()]
            }
            Self::Intensity => intensities(),
            Self::Lab => on_white(|light, white| Some(light.lab(white))),
            Self::LchAb => on_white(|light, white| Some(to_polar(light.lab(white)))),
            Self::Luv => on_white(|light, white| Some(light.luv(white))),
            Self::LchUv => on_white(|light, white| Some(to_polar(light.luv(white)))),
            Self::Srgb => on_white(srgb_values),
        }
    }

    /// The codes nearest to a background. Relative spaces start from half of each gun's light.
    pub fn background(
        self,
        values: [f64; 3],
        model: &Model,
        observer: &Observer,
        depth: Depth,
        white: Option<White>,
    ) -> Result<[u16; 3], StimulusError> {
        self.background_from(Palette::new(model, observer, depth, None)?, values, white)
    }

    /// The same, given the palette of half light.
    pub fn background_from(
        self,
        half_light: Palette,
        values: [f64; 3],
        white: Option<White>,
    ) -> Result<[u16; 3], StimulusError> {
        let (model, observer, depth) = (half_light.model(), half_light.observer(), half_light.depth());
        if white == Some(White::Background) && self.usual_white().is_some() {
            return Err(SpaceError::BackgroundAsItsOwnWhite.into());
        }
        if self == Self::MacLeodBoynton && matches!(observer.isoluminance(), Some(Isoluminance::Null(_))) {
            return Err(SpaceError::NullWithoutBackground.into());
        }
        let half_light = half_light.with_white(white)?;
        let wanted = Self::Intensity.from_contrast(self.to_contrast(values, &half_light)?, &half_light);
        match Gun::ALL.into_iter().find(|gun| !(-GAMUT_SLACK..=1.0 + GAMUT_SLACK).contains(&wanted[gun.index()])) {
            Some(gun) => Err(SpaceError::BackgroundOutOfGamut { gun, needed: wanted[gun.index()] }.into()),
            None => Ok(model.nearest_codes(wanted.map(|intensity| intensity.clamp(0.0, 1.0)), depth)),
        }
    }
}

/// `None` for a light that sRGB does not have.
fn srgb_values(light: Xyz, white: Xyz) -> Option<[f64; 3]> {
    let shares = srgb::to_xyz(white).try_inverse()? * Vector3::from(light.0);
    let is_inside = shares.iter().all(|share| (-GAMUT_SLACK..=1.0 + GAMUT_SLACK).contains(share));
    is_inside.then(|| shares.map(|share| srgb::encode(share).clamp(0.0, 1.0)).into())
}
