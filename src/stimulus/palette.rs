//! Stimuli on one background, for one observer.

use std::array::from_fn;

use nalgebra::Matrix3;

use super::{StimulusError, White};
use crate::colour::{CONE_NAMES, Contrast, Excitation, Observer, Spectrum, Weights};
use crate::display::mixing::Warp;
use crate::display::{ConeMatrix, Depth, FrameGain, Gun, Layout, Levels, Model, Packing, Spectra};

/// A display, an observer and a background: all that is needed to go between contrast and codes.
///
/// ```
/// use isocone::colour::{Contrast, Observer};
/// use isocone::display::{Depth, Model};
/// use isocone::stimulus::{Delivery, Palette};
///
/// let model = Model::ideal(2.2);
/// let palette = Palette::new(&model, &Observer::default(), Depth::EIGHT, None)?;
/// assert_eq!(palette.background(), [186, 186, 186]);
/// let asked = Contrast([0.1, 0.0, 0.0]);
/// let (best, rounded) = (palette.isolate(asked)?, palette.isolate_by(asked, Delivery::Rounded)?);
/// assert_eq!(rounded.codes, [228, 179, 186]);
/// // The best triplet may give up a little L contrast to keep the other cones more nearly silent.
/// let leak = |Contrast([_, m, s])| f64::hypot(m, s);
/// assert!(leak(best.achieved) < leak(rounded.achieved));
/// # Ok::<(), isocone::stimulus::StimulusError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Palette<'a> {
    model: &'a Model,
    spectra: &'a Spectra,
    observer: Observer,
    matrix: ConeMatrix,
    warp: Warp,
    /// Set if the light depends on the whole frame, and the stimulus's area is known.
    frame: Option<FrameGain>,
    depth: Depth,
    background: [u16; 3],
    intensities: [f64; 3],
    excitation: Excitation,
    /// `None` leaves it to each space.
    white: Option<White>,
    packing: Option<Packing>,
}

impl<'a> Palette<'a> {
    /// Without a `background`, every gun is at half its light.
    pub fn new(
        model: &'a Model,
        observer: &Observer,
        depth: Depth,
        background: Option<[u16; 3]>,
    ) -> Result<Self, StimulusError> {
        let matrix = model.cone_matrix(observer)?;
        let background = background.unwrap_or_else(|| model.half_light(depth));
        let intensities = model.intensities(levels_of(background, depth)?);
        let warp = model.warp(observer, &matrix);
        let excitation = matrix.excitation(warp.equivalent(intensities));
        if let Some(cone) = excitation.0.iter().position(|&cone| cone <= 0.0) {
            return Err(StimulusError::DarkBackground(CONE_NAMES[cone]));
        }
        let spectra = model.spectra()?;
        let observer = observer.clone();
        Ok(Self {
            model,
            spectra,
            observer,
            matrix,
            warp,
            frame: None,
            depth,
            background,
            intensities,
            excitation,
            white: None,
            packing: None,
        })
    }

    /// With the white of CIELAB, CIELUV and sRGB.
    pub fn with_white(self, white: Option<White>) -> Result<Self, StimulusError> {
        if let Some(white) = white {
            white.light(&self)?;
        }
        Ok(Self { white, ..self })
    }

    /// For a stimulus that covers this share of the screen. `calibration` is how the profile's patches were shown.
    #[must_use]
    pub fn with_area(self, area: f64, calibration: Layout) -> Self {
        let stimulus = Layout { area, surround: self.intensities };
        let frame = self.model.frame_load.clone().map(|load| FrameGain::new(load, stimulus, calibration));
        let warp = self.warp.clone().with_frame(frame.clone());
        Self { excitation: self.matrix.excitation(warp.equivalent(self.intensities)), warp, frame, ..self }
    }

    /// As [`with_area`](Self::with_area) was given them, if that made a difference.
    pub fn area(&self) -> Option<(f64, Layout)> {
        self.frame.as_ref().map(FrameGain::layouts)
    }

    /// The stimulus's share of the screen, if that makes a difference and is not the profile's own patch's.
    pub fn other_area(&self) -> Option<f64> {
        self.area().filter(|(area, calibration)| *area != calibration.area).map(|(area, _)| area)
    }

    /// The surround that gives the profile's own patch, at some levels, the load of a stimulus of this area.
    pub fn surround_for(&self, levels: Levels) -> Levels {
        let Some((area, calibration)) = self.area().filter(|_| self.other_area().is_some()) else {
            return Levels::from_codes(self.background, self.depth);
        };
        let share = (area - calibration.area) / (1.0 - calibration.area);
        let patch = self.model.intensities(levels);
        let surround = from_fn(|gun| self.intensities[gun] + share * (patch[gun] - self.intensities[gun]));
        Levels::from_codes(self.model.nearest_codes(surround, self.depth), self.depth)
    }

    pub fn frame(&self) -> Option<&FrameGain> {
        self.frame.as_ref()
    }

    /// With the box that its images are packed for.
    pub fn with_packing(self, packing: Option<Packing>) -> Result<Self, StimulusError> {
        let [red, green, blue] = self.background;
        match packing {
            Some(packing) if packing.is_grey() && (red != green || green != blue) => {
                Err(StimulusError::ColouredBackground(packing.name()))
            }
            _ => Ok(Self { packing, ..self }),
        }
    }

    pub fn packing(&self) -> Option<Packing> {
        self.packing
    }

    pub(super) fn white(&self) -> Option<White> {
        self.white
    }

    pub fn background(&self) -> [u16; 3] {
        self.background
    }

    pub fn model(&self) -> &'a Model {
        self.model
    }

    pub fn spectra(&self) -> &'a Spectra {
        self.spectra
    }

    pub fn observer(&self) -> &Observer {
        &self.observer
    }

    /// The additive part of the model.
    pub fn matrix(&self) -> &ConeMatrix {
        &self.matrix
    }

    /// The rest of the model, as the cones see it.
    pub(super) fn warp(&self) -> &Warp {
        &self.warp
    }

    /// The same as X, Y and Z see it.
    pub(super) fn warp_of_xyz(&self) -> Warp {
        self.model
            .mixing
            .as_ref()
            .map(|mixing| Warp::new(mixing, &[]))
            .unwrap_or_default()
            .with_frame(self.frame.clone())
    }

    /// The light of the guns at some intensities.
    pub fn light(&self, intensities: [f64; 3]) -> Spectrum {
        let light = self.model.light_of(self.spectra, intensities);
        match &self.frame {
            Some(frame) => light.scaled(frame.at(intensities)).plus(1.0 - frame.at(intensities), &self.spectra.ambient),
            None => light,
        }
    }

    /// How much of each gun's light there is at some intensities. That decides X, Y and Z.
    pub fn amounts(&self, intensities: [f64; 3]) -> [f64; 3] {
        self.model.amounts(intensities).map(|amount| amount * self.warp.gain(intensities))
    }

    /// The cones' excitations with the guns at some intensities.
    pub fn excitation(&self, intensities: [f64; 3]) -> Excitation {
        self.matrix.excitation(self.warp.equivalent(intensities))
    }

    /// Their contrast on the background.
    pub fn contrast_at(&self, intensities: [f64; 3]) -> Contrast {
        self.excitation(intensities).contrast_on(self.excitation)
    }

    /// The intensities that would have a contrast if the guns simply added up: q₀ + H⁻¹·(c ∘ r₀).
    pub(super) fn equivalent_of(&self, contrast: Contrast) -> [f64; 3] {
        let (background, change) =
            (self.warp.equivalent(self.intensities), self.matrix.change(contrast, self.excitation));
        from_fn(|gun| background[gun] + change[gun])
    }

    /// The intensities that have a contrast, if any do. They may lie outside 0 to 1.
    pub fn intensities_for(&self, contrast: Contrast) -> Option<[f64; 3]> {
        if contrast == Contrast::default() {
            Some(self.intensities)
        } else {
            self.warp.intensities(self.equivalent_of(contrast))
        }
    }

    pub fn depth(&self) -> Depth {
        self.depth
    }

    /// The guns' relative intensities at the background's codes.
    pub fn background_intensities(&self) -> [f64; 3] {
        self.intensities
    }

    /// The background's excitations, the ambient's included.
    pub fn background_excitation(&self) -> Excitation {
        self.excitation
    }

    /// From a change of the equivalent intensities to cone contrast: H, with each row over the background's excitation.
    pub(super) fn intensities_to_contrast(&self) -> Matrix3<f64> {
        let h = self.matrix.rows();
        Matrix3::from_fn(|cone, gun| h[cone][gun] / self.excitation.0[cone])
    }

    /// How the observer's cones add up to luminance on this background.
    pub(super) fn luminance_weights(&self) -> Weights {
        self.observer.weights(self.excitation)
    }

    /// The luminance of some codes, in cd/m².
    pub fn luminance(&self, codes: [u16; 3]) -> f64 {
        self.light(self.model.intensities(Levels::from_codes(codes, self.depth))).luminance()
    }

    /// The contrast that some codes have on the background.
    pub fn contrast_of(&self, codes: [u16; 3]) -> Result<Contrast, StimulusError> {
        let intensities = self.model.intensities(levels_of(codes, self.depth)?);
        Ok(self.contrast_at(intensities))
    }
}

/// Fails if a code is beyond the screen's depth.
pub fn levels_of(codes: [u16; 3], depth: Depth) -> Result<Levels, StimulusError> {
    let max = depth.max_code();
    match Gun::ALL.into_iter().find(|gun| codes[gun.index()] > max) {
        Some(gun) => Err(StimulusError::CodeTooHigh { gun, code: codes[gun.index()], max }),
        None => Ok(Levels::from_codes(codes, depth)),
    }
}
