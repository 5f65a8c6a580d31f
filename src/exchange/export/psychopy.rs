//! A monitor's JSON file, as PsychoPy's `Monitor` reads it.

use std::array::from_fn;

use serde_json::{Value, json};

use super::{note, rising_intensities};
use crate::colour::{Contrast, Observer};
use crate::display::gamma::Curve;
use crate::display::{Depth, Gun, Luminances, Model, ModelError};
use crate::exchange::Provenance;
use crate::exchange::provenance::UNDATED;
use crate::profile::Profile;
use crate::stimulus::psychopy_dkl_matrix;

/// PsychoPy's method that interpolates a table.
const INTERPOLATE: u8 = 3;
const LOAD_RAMP: &str =
    "win.gammaRamp = mon.linearizeLums(numpy.linspace([0] * 3, [1] * 3, win.backend.getGammaRampSize())).T";

pub fn write(profile: &Profile, observer: &Observer, warnings: &mut Vec<String>) -> Result<Vec<u8>, ModelError> {
    let model = &profile.model;
    let Luminances { guns, white, ambient } = model.luminances();
    let shares = guns.unwrap_or([(white - ambient) / 3.0; 3]);
    let [red, green, blue] = rising_intensities(model, Depth::EIGHT);
    let grey = (0..256)
        .map(|code| (shares[0] * red[code] + shares[1] * green[code] + shares[2] * blue[code]) / (white - ambient));
    let mut grey: Vec<f64> = grey.collect();
    grey[255] = 1.0;

    let (exponents, errors): (Vec<f64>, Vec<f64>) =
        Gun::ALL.into_iter().map(|gun| nearest_power(model.curve(gun))).unzip();
    let worst = errors.into_iter().fold(0.0, f64::max);
    warnings.push(format!(
        "a PsychoPy window applies only the exponents, which miss these curves by up to {:.1}% of their range. \
         For the whole curves, add: {LOAD_RAMP}",
        worst * 100.0
    ));
    let row = |top: Option<f64>, exponent: f64| [Some(ambient), top, Some(exponent), None, None, None];
    let mut grid = vec![row(Some(white), exponents.iter().sum::<f64>() / 3.0)];
    grid.extend((0..3).map(|gun| row(guns.map(|guns| ambient + guns[gun]), exponents[gun])));

    let mut provenance = Provenance::of(profile).with("observer", observer).with("linearise with", LOAD_RAMP);
    if !profile.has_date() {
        provenance = provenance.with("date", UNDATED);
    }
    let mut calibration = json!({
        "calibDate": profile.conditions.date.as_second(),
        "notes": note(&provenance.with("lumsPre", "relative, as PsychoPy's interpolation needs")),
        "width": null,
        "distance": null,
        "sizePix": profile.conditions.mode.resolution,
        "gamma": null,
        "usebits": false,
        "meanLum": white.midpoint(ambient),
        "linearizeMethod": INTERPOLATE,
        "gammaGrid": array(json!(grid)),
        "levelsPre": array(json!((0..256).collect::<Vec<_>>())),
        // In cd/m² PsychoPy would misread them: it divides only black by the range.
        "lumsPre": array(json!([grey, red, green, blue])),
    });
    if let Ok(spectra) = model.spectra() {
        let wavelengths: Vec<f64> = spectra.guns[0].samples().map(|(nm, _)| nm).collect();
        let guns = spectra.guns.each_ref().map(|gun| wavelengths.iter().map(|&nm| gun.at(nm)).collect::<Vec<_>>());
        (calibration["spectraNM"], calibration["spectraRGB"]) = (array(json!(wavelengths)), array(json!(guns)));
        calibration["lms_rgb"] = array(json!(contrast_to_signed_rgb(model, observer)?));
        calibration["dkl_rgb"] = array(json!(psychopy_dkl_matrix(model)?));
    }
    // PsychoPy takes the last name in sorted order for the current calibration.
    let name = profile.conditions.date.strftime("%Y_%m_%d %H:%M").to_string();
    Ok(format!("{:#}\n", json!({ name: calibration })).into_bytes())
}

/// PsychoPy's `lms` colours are cone contrasts on half light, and its RGB runs from -1 to 1.
fn contrast_to_signed_rgb(model: &Model, observer: &Observer) -> Result<[[f64; 3]; 3], ModelError> {
    let matrix = model.cone_matrix(observer)?;
    let columns: [[f64; 3]; 3] =
        from_fn(|cone| matrix.change(Contrast(from_fn(|each| f64::from(each == cone))), matrix.excitation([0.5; 3])));
    Ok(from_fn(|gun| columns.map(|column| 2.0 * column[gun])))
}

/// The exponent whose pure power has the least worst miss of a curve, and that miss.
fn nearest_power(curve: &Curve) -> (f64, f64) {
    let drives = || (0..=64).map(|step| f64::from(step) / 64.0);
    let miss =
        |exponent: f64| drives().map(|drive| (drive.powf(exponent) - curve.intensity(drive)).abs()).fold(0.0, f64::max);
    let candidates =
        (30..=600).map(|hundredths| f64::from(hundredths) / 100.0).map(|exponent| (exponent, miss(exponent)));
    candidates.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// Nested lists, marked so that they load as a NumPy array. A null in them loads as NaN.
fn array(lists: Value) -> Value {
    let shape: Vec<usize> =
        std::iter::successors(lists.as_array(), |list| list.first()?.as_array()).map(Vec::len).collect();
    json!({ "__ndarray__": lists, "dtype": "float64", "shape": shape, "Corder": true })
}
