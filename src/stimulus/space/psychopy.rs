//! DKL as PsychoPy's `makeDKL2RGB` and `dkl2rgb` define it.

use nalgebra::{Matrix3, Vector3};

use crate::colour::{Observer, psychopy_observer};
use crate::display::{Model, ModelError};
use crate::stimulus::{Palette, SpaceError, StimulusError};

/// The Smith-Pokorny L, M and S weights that fit Judd-Vos luminosity by least squares, as PsychoPy finds them.
const LUMINOSITY: [f64; 3] = [0.637_581_3, 0.392_142_3, -1.212e-6];

/// From the three axes to signed RGB, by rows. Each axis takes one gun to its limit.
///
/// The cones and the luminance are PsychoPy's own, unless the observer has a lab's own isoluminance.
/// Then they are the observer's, so that both colour axes are isoluminant for that person on half light.
pub fn psychopy_dkl_matrix(model: &Model, observer: &Observer) -> Result<[[f64; 3]; 3], ModelError> {
    let (matrix, [long, middle, short]) = if observer.isoluminance().is_some() {
        let matrix = model.cone_matrix(observer)?;
        let [long, middle, _] = observer.weights(matrix.excitation([0.5; 3])).0;
        (matrix, [long, middle, 0.0])
    } else {
        (model.cone_matrix(psychopy_observer())?, LUMINOSITY)
    };
    let cones_to_guns = Matrix3::from(matrix.inverse_rows()).transpose();
    let luminance = Vector3::repeat(1.0);
    let l_minus_m = cones_to_guns * Vector3::new(middle / long, -1.0, short);
    let s_decrement = cones_to_guns * -Vector3::z();
    let axes = [luminance, l_minus_m, s_decrement];
    Ok(Matrix3::from_columns(&axes.map(|axis| axis / axis.amax())).transpose().into())
}

/// The amounts along the three axes.
pub(super) fn from_spherical([elevation, azimuth, radius]: [f64; 3]) -> [f64; 3] {
    let (up, flat) = elevation.to_radians().sin_cos();
    let (s, l_minus_m) = azimuth.to_radians().sin_cos();
    [up, flat * l_minus_m, flat * s].map(|part| part * radius)
}

/// The changes of the guns' equivalent intensities along the three axes.
#[derive(Clone, Debug)]
pub(super) struct Axes {
    origin: Vector3<f64>,
    to_guns: Matrix3<f64>,
    from_guns: Matrix3<f64>,
}

impl Axes {
    pub fn of(palette: &Palette) -> Result<Self, StimulusError> {
        if palette.background() != palette.model().half_light(palette.depth()) {
            return Err(SpaceError::PsychoPyBackground.into());
        }
        if palette.observer().isoluminance().is_some() {
            return Err(SpaceError::PsychoPyLuminance.into());
        }
        // The background's codes miss half light a little. Starting from them keeps radius 0 free of
        // contrast, and the room that they leave keeps radius 1 in gamut.
        let guns = Vector3::from(palette.background_intensities());
        let room = guns.min().min(1.0 - guns.max());
        let origin = Vector3::from(palette.warp().equivalent(guns.into()));
        let to_guns = Matrix3::from(psychopy_dkl_matrix(palette.model(), palette.observer())?).transpose() * room;
        Ok(Self { origin, to_guns, from_guns: to_guns.try_inverse().ok_or(ModelError::Singular)? })
    }

    /// Of amounts along luminance, L−M and the S decrement.
    pub fn intensities(&self, amounts: [f64; 3]) -> [f64; 3] {
        (self.origin + self.to_guns * Vector3::from(amounts)).into()
    }

    pub fn coordinates(&self, intensities: [f64; 3]) -> [f64; 3] {
        /// Rounding error must not give the origin an angle, nor turn azimuth 0 into 360.
        const NEGLIGIBLE: f64 = 1e-12;
        let point = (self.from_guns * (Vector3::from(intensities) - self.origin))
            .map(|part| if part.abs() < NEGLIGIBLE { 0.0 } else { part });
        let elevation = point.x.atan2(point.y.hypot(point.z));
        [elevation.to_degrees(), point.z.atan2(point.y).to_degrees().rem_euclid(360.0), point.norm()]
    }
}
