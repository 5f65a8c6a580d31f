//! A monitor's JSON file, as PsychoPy's `Monitor` reads it.
//!
//! A `Window` loads its monitor's exponents into the graphics card, unless all of them are 1. isocone's codes are
//! corrected already, and a power law is a poor curve for many displays, so here all of them are 1.

use std::array::from_fn;

use serde_json::{Value, json};

use super::curves::{bare_intensities, intensities, video_table};
use super::note;
use crate::colour::{Contrast, Observer};
use crate::display::{Depth, Luminances, Model, ModelError};
use crate::exchange::Provenance;
use crate::exchange::provenance::UNDATED;
use crate::profile::Profile;
use crate::stimulus::psychopy_dkl_matrix;

/// PsychoPy's method that interpolates a table.
const INTERPOLATE: u8 = 3;

pub const RECIPE: &str = r#"import numpy
from psychopy import monitors, visual

mon = monitors.Monitor("booth")


def to_codes(rgb):
    """The nearest codes for a colour in PsychoPy's linear RGB, -1 to 1."""
    assert numpy.abs(rgb).max() < 1.000001, "out of gamut"
    return numpy.abs(mon.currentCalib["rgbOfCodes"] - rgb).argmin(axis=0)


# Set no gamma: the codes are corrected already.
win = visual.Window(monitor=mon, fullscr=True, units="pix", colorSpace="rgb255", color=to_codes([0, 0, 0]))
win.flip()
"#;

/// What PsychoPy would otherwise get wrong in silence.
pub fn warnings(profile: &Profile, observer: &Observer) -> Vec<String> {
    let mut warnings = vec![
        "a Window on this monitor corrects no gamma, so it shows isocone's codes as they are. Pass PsychoPy's own \
         colours through to_codes, which is in the monitor's notes, and do not use colorSpace='dkl', which ignores \
         the monitor"
            .to_owned(),
    ];
    if profile.model.spectra().is_ok() && observer.isoluminance().is_none() && *observer != Observer::default() {
        warnings.push(format!("lms_rgb is for {observer}, but dkl_rgb has {}", dkl_convention(observer)));
    }
    warnings
}

fn dkl_convention(observer: &Observer) -> &'static str {
    match observer.isoluminance() {
        Some(_) => "the observer's own cones and isoluminance, on half light",
        None => "PsychoPy's Smith-Pokorny cones and Judd-Vos luminance",
    }
}

pub fn write(profile: &Profile, observer: &Observer) -> Result<Vec<u8>, ModelError> {
    let model = &profile.model;
    let Luminances { guns, white, ambient } = model.luminances();
    // The columns are min, max, gamma, and three that only method 4 uses.
    let row = |top: Option<f64>| [Some(ambient), top, Some(1.0), None, None, None];
    let mut grid = vec![row(Some(white))];
    grid.extend((0..3).map(|gun| row(guns.map(|guns| ambient + guns[gun]))));

    let mut calibration = json!({
        "calibDate": profile.conditions.date.as_second(),
        "notes": notes(profile, observer),
        "width": null,
        "distance": null,
        "sizePix": profile.conditions.mode.resolution,
        "gamma": null,
        "usebits": false,
        "meanLum": white.midpoint(ambient),
        "linearizeMethod": INTERPOLATE,
        "gammaGrid": array(json!(grid)),
        "levelsPre": array(json!(Vec::from_iter(0..=Depth::EIGHT.max_code()))),
        "lumsPre": array(json!(relative_luminances(profile))),
        // PsychoPy keeps these two without using them.
        "rgbOfCodes": array(json!(signed_rgb_of_codes(model))),
        "videoTable": video_table(profile).map(|guns| array(json!(guns))),
    });
    if let Ok(spectra) = model.spectra() {
        let wavelengths: Vec<f64> = spectra.guns[0].samples().map(|(nm, _)| nm).collect();
        let guns = spectra.guns.each_ref().map(|gun| wavelengths.iter().map(|&nm| gun.at(nm)).collect::<Vec<_>>());
        (calibration["spectraNM"], calibration["spectraRGB"]) = (array(json!(wavelengths)), array(json!(guns)));
        calibration["lms_rgb"] = array(json!(contrast_to_signed_rgb(model, observer)?));
        calibration["dkl_rgb"] = array(json!(psychopy_dkl_matrix(model, observer)?));
    }
    // PsychoPy takes the last name in sorted order for the current calibration.
    let name = profile.conditions.date.strftime("%Y_%m_%d %H:%M").to_string();
    Ok(format!("{:#}\n", json!({ name: calibration })).into_bytes())
}

fn notes(profile: &Profile, observer: &Observer) -> String {
    let mut provenance = Provenance::of_additive_part(profile)
        .with("observer", observer)
        .with("dkl_rgb", dkl_convention(observer))
        .with("gammaGrid", "exponents of 1, so that a Window leaves the video table alone")
        .with("lumsPre", "relative, and for the identity table");
    if !profile.has_date() {
        provenance = provenance.with("date", UNDATED);
    }
    format!("{}\n\n{RECIPE}", note(&provenance))
}

/// The rows of `lumsPre`: grey, red, green and blue. `linearizeLums` makes a whole video table of them.
///
/// In cd/m² it would misread them, as it divides only black by the range.
fn relative_luminances(profile: &Profile) -> [Vec<f64>; 4] {
    let guns = bare_intensities(profile, Depth::EIGHT);
    let weights = profile.model.luminances().guns.unwrap_or([1.0; 3]);
    let total: f64 = weights.iter().sum();
    let mean = |level: usize| (0..3).map(|gun| weights[gun] * guns[gun][level]).sum::<f64>() / total;
    let mut grey: Vec<f64> = (0..guns[0].len()).map(mean).collect();
    // A top that rounding left just short of 1 would make full light an error.
    let top = grey.len() - 1;
    grey[top] = grey[top].max(1.0);
    let [red, green, blue] = guns;
    [grey, red, green, blue]
}

/// A row for each 8-bit code: its light on each gun, from -1 to 1.
fn signed_rgb_of_codes(model: &Model) -> Vec<[f64; 3]> {
    let guns = intensities(model, Depth::EIGHT);
    (0..guns[0].len()).map(|code| from_fn(|gun| 2.0 * guns[gun][code] - 1.0)).collect()
}

/// PsychoPy's `lms` colours are cone contrasts on half light, and its RGB runs from -1 to 1.
fn contrast_to_signed_rgb(model: &Model, observer: &Observer) -> Result<[[f64; 3]; 3], ModelError> {
    let matrix = model.cone_matrix(observer)?;
    let columns: [[f64; 3]; 3] =
        from_fn(|cone| matrix.change(Contrast(from_fn(|each| f64::from(each == cone))), matrix.excitation([0.5; 3])));
    Ok(from_fn(|gun| columns.map(|column| 2.0 * column[gun])))
}

/// Nested lists, marked so that they load as a NumPy array. A null in them loads as NaN.
fn array(lists: Value) -> Value {
    let shape: Vec<usize> =
        std::iter::successors(lists.as_array(), |list| list.first()?.as_array()).map(Vec::len).collect();
    json!({ "__ndarray__": lists, "dtype": "float64", "shape": shape, "Corder": true })
}
