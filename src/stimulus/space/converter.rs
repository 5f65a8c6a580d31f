//! From any space to cone contrast, for many colours at a time.

use std::array::from_fn;

use nalgebra::{Matrix3, Vector3};

use super::opponent::Opponent;
use super::{Space, psychopy};
use crate::colour::uniform::from_polar;
use crate::colour::{Contrast, Excitation, LUMENS_PER_WATT, Weights, Xyz, srgb};
use crate::display::mixing::Warp;
use crate::display::{ConeMatrix, ModelError};
use crate::stimulus::lattice::{Lattice, Opened};
use crate::stimulus::{Misfit, Palette, Place, SpaceError, StimulusError};

/// One space on one palette, with all that does not depend on the colour worked out.
#[derive(Clone, Debug)]
pub struct Converter {
    route: Route,
    is_polar: bool,
    matrix: ConeMatrix,
    background: Excitation,
    /// `None` where the route's own intensities are the cones' equivalent ones.
    detour: Option<Detour>,
}

/// From a route's intensities to the cones' equivalent ones, on a display whose guns do not simply add up.
#[derive(Clone, Debug)]
struct Detour {
    lattice: Lattice,
    /// The background's, before and after.
    start: [f64; 3],
    end: [f64; 3],
}

impl Detour {
    fn new(route: &Route, palette: &Palette) -> Option<Self> {
        let has_emitters = palette.model().mixing.as_ref().is_some_and(|mixing| !mixing.emitters.is_empty());
        let from = match route {
            Route::Intensity if !palette.warp().is_identity() => Warp::default(),
            Route::XyY(_) | Route::Lab { .. } | Route::Luv { .. } | Route::Srgb { .. } if has_emitters => {
                palette.warp_of_xyz()
            }
            _ => return None,
        };
        let background = palette.background_intensities();
        let (start, end) = (from.equivalent(background), palette.warp().equivalent(background));
        Some(Self { lattice: Lattice::new(from, palette.warp().clone(), background), start, end })
    }

    /// By the lattice's `table`, if one is given and reaches so far.
    fn take(&self, intensities: [f64; 3], table: Option<&mut Opened>) -> [f64; 3] {
        let change: [f64; 3] = from_fn(|gun| intensities[gun] - self.start[gun]);
        let rough = change.map(|part| part as f32);
        let changed = match table.filter(|_| self.lattice.covers(rough)) {
            Some(table) => table.at(rough).map(f64::from),
            None => self.lattice.exactly(change),
        };
        from_fn(|gun| self.end[gun] + changed[gun])
    }
}

#[derive(Clone, Debug)]
enum Route {
    Contrast,
    Excitation,
    Opponent(Opponent),
    PsychoPy(psychopy::Axes),
    MacLeodBoynton(Weights),
    Intensity,
    XyY(Primaries),
    Lab { white: Xyz, primaries: Primaries },
    Luv { white: Xyz, primaries: Primaries },
    Srgb { to_xyz: Matrix3<f64>, primaries: Primaries },
}

/// No matrix takes XYZ to cones for every spectrum, so the way leads through this display's guns.
#[derive(Clone, Debug)]
struct Primaries {
    inverse: Matrix3<f64>,
    ambient: Vector3<f64>,
}

impl Primaries {
    fn of(palette: &Palette) -> Result<Self, ModelError> {
        let inverse = palette.spectra().primaries().try_inverse().ok_or(ModelError::Singular)?;
        Ok(Self { inverse, ambient: Xyz::of(&palette.spectra().ambient).0.into() })
    }

    fn intensities(&self, light: Xyz) -> [f64; 3] {
        (self.inverse * (Vector3::from(light.0) - self.ambient)).into()
    }
}

impl Converter {
    pub fn new(space: Space, palette: &Palette) -> Result<Self, StimulusError> {
        let white = || space.white_light(palette);
        let route = match space {
            Space::ConeContrast => Route::Contrast,
            Space::ConeExcitation => Route::Excitation,
            Space::DklBrainard | Space::LuminanceContrast => Route::Opponent(Opponent::new(space, palette)),
            Space::DklPsychoPy => Route::PsychoPy(psychopy::Axes::of(palette)?),
            Space::MacLeodBoynton => Route::MacLeodBoynton(palette.luminance_weights()),
            Space::Intensity => Route::Intensity,
            Space::XyY => Route::XyY(Primaries::of(palette)?),
            Space::Lab | Space::LchAb => Route::Lab { white: white()?, primaries: Primaries::of(palette)? },
            Space::Luv | Space::LchUv => Route::Luv { white: white()?, primaries: Primaries::of(palette)? },
            Space::Srgb => Route::Srgb { to_xyz: srgb::to_xyz(white()?), primaries: Primaries::of(palette)? },
        };
        let is_polar = matches!(space, Space::LchAb | Space::LchUv | Space::DklPsychoPy);
        let detour = Detour::new(&route, palette);
        Ok(Self { route, detour, is_polar, matrix: *palette.matrix(), background: palette.background_excitation() })
    }

    /// The cone contrast of some coordinates. It may be out of gamut.
    pub fn contrast(&self, values: [f64; 3]) -> Result<Contrast, StimulusError> {
        self.contrast_by(None, values)
    }

    fn contrast_by(&self, table: Option<&mut Opened>, values: [f64; 3]) -> Result<Contrast, StimulusError> {
        if !values.iter().all(|value| value.is_finite()) {
            return Err(StimulusError::NotFinite);
        }
        self.cartesian_contrast_by(
            table,
            match self.route {
                Route::PsychoPy(_) => psychopy::from_spherical(values),
                _ if self.is_polar => from_polar(values),
                _ => values,
            },
        )
    }

    /// The same, with a space that has angles given by its straight axes.
    pub(in crate::stimulus) fn cartesian_contrast(&self, values: [f64; 3]) -> Result<Contrast, StimulusError> {
        self.cartesian_contrast_by(None, values)
    }

    fn cartesian_contrast_by(&self, table: Option<&mut Opened>, values: [f64; 3]) -> Result<Contrast, StimulusError> {
        let of_guns = |intensities| {
            let equivalent = self.detour.as_ref().map_or(intensities, |detour| detour.take(intensities, table));
            self.matrix.excitation(equivalent).contrast_on(self.background)
        };
        let contrast = match &self.route {
            Route::Contrast => Contrast(values),
            Route::Excitation => Excitation(values).contrast_on(self.background),
            Route::Opponent(opponent) => opponent.contrast(values),
            Route::PsychoPy(axes) => of_guns(axes.intensities(values)),
            Route::MacLeodBoynton(weights) => {
                macleod_boynton_excitation(values, *weights)?.contrast_on(self.background)
            }
            Route::Intensity => of_guns(values),
            Route::XyY(primaries) => of_guns(primaries.intensities(xyy_light(values)?)),
            Route::Lab { white, primaries } => of_guns(primaries.intensities(Xyz::of_lab(values, *white))),
            Route::Luv { white, primaries } => {
                of_guns(primaries.intensities(Xyz::of_luv(values, *white).ok_or(SpaceError::NotLuv)?))
            }
            Route::Srgb { to_xyz, primaries } => of_guns(primaries.intensities(srgb_light(values, to_xyz)?)),
        };
        if contrast.0.iter().all(|cone| cone.is_finite()) { Ok(contrast) } else { Err(StimulusError::NotFinite) }
    }

    /// Turns a run of pixels that begins at `place` into cone contrasts.
    pub fn convert(&self, pixels: &mut [[f32; 3]], place: Place) -> Result<(), Misfit> {
        if matches!(self.route, Route::Contrast) {
            return Ok(());
        }
        let mut table = self.detour.as_ref().map(|detour| detour.lattice.open());
        for (index, pixel) in pixels.iter_mut().enumerate() {
            let contrast = self.contrast_by(table.as_mut(), pixel.map(f64::from)).map_err(|error| {
                let (frame, (row, column)) = (place.frame, place.after(index).row_and_column());
                match error {
                    StimulusError::Space(cause) => Misfit::NoColour { frame, row, column, cause },
                    _ => Misfit::NotFinite { frame, row, column },
                }
            })?;
            *pixel = contrast.0.map(|cone| cone as f32);
        }
        Ok(())
    }
}

/// Inverts l = wL·L / V and s = wS·S / V, where V = wL·L + wM·M (MacLeod & Boynton 1979).
fn macleod_boynton_excitation([l, s, luminance]: [f64; 3], weights: Weights) -> Result<Excitation, SpaceError> {
    if !(0.0..=1.0).contains(&l) || s < 0.0 {
        return Err(SpaceError::NotMacLeodBoynton);
    }
    Ok(Excitation(from_fn(|cone| [l, 1.0 - l, s][cone] * luminance / LUMENS_PER_WATT / weights.0[cone])))
}

fn xyy_light([x, y, luminance]: [f64; 3]) -> Result<Xyz, SpaceError> {
    if x < 0.0 || y <= 0.0 || x + y > 1.0 {
        return Err(SpaceError::NotXy);
    }
    Ok(Xyz::of_xy([x, y], luminance))
}

fn srgb_light(values: [f64; 3], to_xyz: &Matrix3<f64>) -> Result<Xyz, SpaceError> {
    /// An image that has been filtered in single precision may pass its range by this much.
    const SLACK: f64 = 1e-6;
    if !values.iter().all(|value| (-SLACK..=1.0 + SLACK).contains(value)) {
        return Err(SpaceError::NotSrgb);
    }
    Ok(Xyz((to_xyz * Vector3::from(values.map(|value| srgb::decode_quickly(value.clamp(0.0, 1.0))))).into()))
}
