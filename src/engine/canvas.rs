//! What every stimulus is made on: a display, an observer, a background and a way to deliver light between codes.

use std::sync::OnceLock;

use serde::Deserialize;

use super::answer::Answer;
use super::limits;
use crate::colour::{Contrast, Observer};
use crate::display::checks::{Assumption, Verdict};
use crate::display::{Depth, FrameGain, FrameLoad, Layout, Levels, Packing};
use crate::exchange::Provenance;
use crate::profile::Profile;
use crate::stimulus::{Converter, Delivery, Palette, Renderer, Space, StimulusError, White, find_best_background};
use crate::view::methods;

/// A light, in any space.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Colour {
    pub space: Space,
    pub values: [f64; 3],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Background {
    /// Every gun at half its light.
    #[default]
    HalfLight,
    Codes([u16; 3]),
    /// Contrasts and DKL are relative to half light.
    Colour(Colour),
    /// The one of this luminance that allows the most contrast in this direction of L, M and S.
    MostContrast {
        luminance: f64,
        direction: [f64; 3],
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setting {
    pub background: Background,
    /// Unless given, the profile's, or the box's if that has only 8.
    pub bits: Option<Depth>,
    /// Unless given, images are dithered and a single colour gets its best triplet.
    pub delivery: Option<Delivery>,
    /// Unless given, it is the display's for CIELAB and CIELUV, and D65 for sRGB.
    pub white: Option<White>,
    /// The box that images are packed for.
    pub packing: Option<Packing>,
    /// The share of the screen that a colour covers, for a display whose light depends on the whole frame. Unless given,
    /// it is taken to be shown as the calibration's patches were.
    pub area: Option<f64>,
}

/// A [`Setting`] on one display, for one observer.
pub struct Canvas<'a> {
    pub profile: &'a Profile,
    pub palette: Palette<'a>,
    pub setting: Setting,
    /// Its tables take as long to build as a small image takes to render.
    renderer: OnceLock<Renderer>,
}

impl Colour {
    pub fn contrast(cones: [f64; 3]) -> Self {
        Self { space: Space::ConeContrast, values: cones }
    }
}

impl Setting {
    pub fn depth(&self, profile: &Profile) -> Depth {
        let packed = self.packing.filter(|_| profile.depth() == Depth::EIGHT).map(Packing::usual_depth);
        self.bits.or(packed).unwrap_or(profile.depth())
    }

    pub fn delivery_for_colours(&self) -> Delivery {
        self.delivery.unwrap_or_default()
    }

    pub fn delivery_for_images(&self) -> Delivery {
        self.delivery.unwrap_or(Delivery::FOR_IMAGES)
    }

    /// The background's codes. Half light and given codes need no spectra.
    pub fn background(&self, profile: &Profile, observer: &Observer) -> Result<methods::Background, StimulusError> {
        let (model, depth) = (&profile.model, self.depth(profile));
        if let Some(White::XyY(_)) = self.white {
            profile.require_units("a white of a given luminance")?;
        }
        let codes = match self.background {
            // Green has most of the luminance.
            Background::HalfLight if self.packing.is_some_and(Packing::is_grey) => {
                Some([model.half_light(depth)[1]; 3])
            }
            Background::HalfLight => None,
            Background::Codes(codes) => Some(codes),
            Background::Colour(Colour { space, values }) => {
                require_units_of(profile, space)?;
                let half_light = Palette::new(model, observer, depth, None)?;
                // A background fills the screen.
                let half_light =
                    layout_of(profile).into_iter().fold(half_light, |palette, own| palette.with_area(1.0, own));
                Some(space.background_from(half_light, values, self.white)?)
            }
            Background::MostContrast { luminance, direction } => {
                profile.require_units("a background of a given luminance")?;
                let best =
                    |gain: f64| find_best_background(model, observer, depth, Contrast(direction), luminance / gain);
                // Where the light depends on the whole frame, each round takes the gain of the last one's background.
                let rounds = if layout_of(profile).is_some() { 8 } else { 0 };
                let gain_of = |codes| gain_of_field(profile, model.intensities(Levels::from_codes(codes, depth)));
                Some((0..rounds).try_fold(best(1.0)?, |codes, _| best(gain_of(codes)))?)
            }
        };
        methods::Background::new(profile, codes, depth)
    }
}

impl<'a> Canvas<'a> {
    pub fn new(profile: &'a Profile, observer: &Observer, setting: &Setting) -> Result<Self, StimulusError> {
        setting.delivery_for_colours().checked()?;
        let background = setting.background(profile, observer)?;
        let palette = Palette::new(&profile.model, observer, background.depth, Some(background.codes))?;
        let palette = match setting.area {
            Some(area) => with_area(palette, area, profile)?,
            None => on_its_background(palette, profile),
        };
        Ok(Self {
            profile,
            palette: palette.with_white(setting.white)?.with_packing(setting.packing)?,
            setting: *setting,
            renderer: OnceLock::new(),
        })
    }

    /// A colour's cone contrast on the background.
    pub fn contrast(&self, colour: Colour) -> Result<Contrast, StimulusError> {
        self.converter(colour.space)?.contrast(colour.values)
    }

    pub fn converter(&self, space: Space) -> Result<Converter, StimulusError> {
        require_units_of(self.profile, space)?;
        Converter::new(space, &self.palette)
    }

    /// An image's pixels differ, so no one area gives the frame's load. A pattern that averages to its background adds none.
    pub(super) fn check_area_of_image(&self) -> super::Result<()> {
        match self.setting.area {
            Some(area) if area > 0.0 => {
                Err("an area is for one colour. An image takes none, or 0 if it averages to its background".into())
            }
            _ => Ok(()),
        }
    }

    /// A renderer for images.
    pub(super) fn renderer(&self) -> Renderer {
        self.renderer.get_or_init(|| Renderer::new(&self.palette, self.setting.delivery_for_images())).clone()
    }

    /// The profile's refresh rate, or the `given` one, which must not contradict it.
    pub(super) fn frame_rate(&self, given: Option<f64>) -> super::Result<Option<f64>> {
        /// Refresh rates that differ by less than this share are the same video mode.
        const SAME_RATE: f64 = 0.01;
        limits::FRAME_RATE.check(given)?;
        let known = self.profile.refresh_hz();
        match given.zip(known) {
            Some((given, known)) if (given / known - 1.0).abs() >= SAME_RATE => {
                Err(format!("the profile holds for {known:.1} Hz, and not for {given} Hz").into())
            }
            _ => Ok(given.or(known)),
        }
    }

    /// That of a table of colours.
    pub(super) fn provenance(&self) -> Provenance {
        Provenance::of_codes(self.profile, &self.palette, self.setting.delivery_for_colours())
    }

    pub(super) fn answer<T>(&self, result: T) -> Answer<T> {
        Answer::of(self.profile, self.palette.observer(), result)
    }
}

/// How the profile's patches were shown, if it knows how its light depends on the whole frame.
fn layout_of(profile: &Profile) -> Option<Layout> {
    let area = profile.model.frame_load.as_ref().and(profile.conditions.patch_area())?;
    let surround = profile.model.intensities(profile.conditions.setup.background);
    (area <= FrameLoad::LARGEST_PATCH).then_some(Layout { area, surround })
}

/// The gain of a whole screen at some intensities, over that of the profile's patch.
fn gain_of_field(profile: &Profile, intensities: [f64; 3]) -> f64 {
    let Some((load, calibration)) = profile.model.frame_load.clone().zip(layout_of(profile)) else { return 1.0 };
    FrameGain::new(load, Layout { area: 1.0, surround: intensities }, calibration).at(intensities)
}

/// Another background than the calibration's loads the display otherwise, even for a stimulus of the patch's size.
fn on_its_background<'a>(palette: Palette<'a>, profile: &Profile) -> Palette<'a> {
    /// As a share of the light.
    const NEGLIGIBLE: f64 = 0.003;
    match layout_of(profile) {
        Some(own) if (gain_of_field(profile, palette.background_intensities()) - 1.0).abs() > NEGLIGIBLE => {
            palette.with_area(own.area, own)
        }
        _ => palette,
    }
}

/// Fails if the area may matter, and the profile cannot say how.
fn with_area<'a>(palette: Palette<'a>, area: f64, profile: &Profile) -> Result<Palette<'a>, StimulusError> {
    if !(0.0..=1.0).contains(&area) {
        return Err(StimulusError::Area(area));
    }
    if let Some(own) = layout_of(profile) {
        return Ok(palette.with_area(area, own));
    }
    let verdict = profile.check(Assumption::SpatialIndependence).map(|check| check.verdict);
    let cause = match (&profile.model.frame_load, profile.conditions.patch_area()) {
        _ if verdict == Some(Verdict::Pass) => return Ok(palette),
        (Some(_), Some(_)) => "the patch left too little surround to show how the light depends on the whole frame",
        (Some(_), None) => "the screen's resolution is unknown",
        (None, _) => "how the light depends on the whole frame was not measured",
    };
    Err(StimulusError::UnknownFrameLoad(cause))
}

/// Fails if a space gives an amount of light, and the profile's unit is arbitrary.
fn require_units_of(profile: &Profile, space: Space) -> Result<(), StimulusError> {
    if space.needs_units() { profile.require_units(space.name()) } else { Ok(()) }
}
