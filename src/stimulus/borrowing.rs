//! How wrong a contrast may be when the spectra are another display's.
//!
//! Each of some real displays is taken in turn to be the true one, with as much of this profile's
//! light as the meter could tell. The spread of their contrasts about the model's is the error.

use std::array::from_fn;
use std::sync::LazyLock;

use nalgebra::{Matrix3, Vector3};

use super::Palette;
use crate::colour::{Contrast, Observer, Xyz};
use crate::display::{Reading, Spectra, has_every_gun};

/// One display's guns, as columns, for a white of luminance 1.
struct RealDisplay {
    kind: &'static str,
    xyz: Matrix3<f64>,
    /// Stockman-Sharpe 2°. The errors are much the same for any observer.
    cones: Matrix3<f64>,
}

/// The table has a row for each gun, with its display's kind, its XYZ and its LMS from these columns on.
const KIND_COLUMN: usize = 1;
const XYZ_COLUMN: usize = 3;
const CONES_COLUMN: usize = 6;

/// Grouped by kind. `assets/README.md` has their sources.
static REAL_DISPLAYS: LazyLock<Vec<RealDisplay>> = LazyLock::new(|| {
    let table = include_str!("../../assets/phosphors/real-displays.csv");
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split(',').collect()).collect();
    let display = |guns: &[Vec<&'static str>]| {
        let columns_from =
            |first: usize| Matrix3::from_fn(|row, gun| guns[gun][first + row].parse().expect("assets hold numbers"));
        RealDisplay { kind: guns[0][KIND_COLUMN], xyz: columns_from(XYZ_COLUMN), cones: columns_from(CONES_COLUMN) }
    };
    rows.chunks(3).map(display).collect()
});

/// What the meter told of each gun.
#[derive(Clone, Copy)]
enum Known {
    Colour,
    Luminance,
    /// Only the three together were read.
    Nothing,
}

/// The error that borrowed spectra cause, if the display is of one kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BorrowingError {
    /// `CRT`, `LCD`, `OLED` or `projector`.
    pub kind: &'static str,
    /// The root mean square over real displays of that kind, per cone.
    pub rms: Contrast,
}

impl RealDisplay {
    /// Its cone excitations at some intensities, were it the display that gave the profile's readings.
    fn excitation(&self, profile: &Spectra, known: Known, intensities: [f64; 3]) -> Vector3<f64> {
        let measured = profile.primaries();
        let ambient = Xyz::of(&profile.ambient);
        let intensities = Vector3::from(intensities);
        // Without its colour, the ambient is taken for white.
        let ambient_as_white = Vector3::repeat(ambient.luminance());
        let own_intensities = match known {
            Known::Colour => {
                let light = measured * intensities + Vector3::from(ambient.0);
                self.xyz.lu().solve(&light).expect("a real display's guns span colour space")
            }
            Known::Luminance => {
                let gains = measured.row(1).component_div(&self.xyz.row(1)).transpose();
                gains.component_mul(&intensities) + ambient_as_white
            }
            Known::Nothing => measured.row(1).sum() * intensities + ambient_as_white,
        };
        self.cones * own_intensities
    }
}

/// For a stimulus with the guns at `intensities`. Empty if the spectra are the display's own.
///
/// A profile does not know its display's kind, so there is a figure for each.
pub(super) fn borrowing_errors(palette: &Palette, intensities: [f64; 3], readings: &[Reading]) -> Vec<BorrowingError> {
    let spectra = palette.spectra();
    let known = match &spectra.borrowed {
        None => return Vec::new(),
        Some(borrowed) if borrowed.matches_chromaticity => Known::Colour,
        Some(_) if readings.is_empty() || has_every_gun(readings) => Known::Luminance,
        Some(_) => Known::Nothing,
    };
    let [background, intensities] = [palette.background_intensities(), intensities].map(|guns| palette.amounts(guns));
    let standard = Observer::default();
    let by_model = |intensities| standard.excitation(&spectra.mix(intensities));
    let modelled = by_model(intensities).contrast_on(by_model(background));
    let error = |display: &RealDisplay, cone: usize| {
        let excitation = |intensities| display.excitation(spectra, known, intensities)[cone];
        excitation(intensities) / excitation(background) - 1.0 - modelled.0[cone]
    };
    let of_kind = |displays: &[RealDisplay]| {
        let squares = |cone| displays.iter().map(|display| error(display, cone).powi(2)).sum::<f64>();
        let rms = Contrast(from_fn(|cone| (squares(cone) / displays.len() as f64).sqrt()));
        BorrowingError { kind: displays[0].kind, rms }
    };
    REAL_DISPLAYS.chunk_by(|a, b| a.kind == b.kind).map(of_kind).collect()
}
