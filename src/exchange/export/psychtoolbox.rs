//! A `cals` file, as `LoadCalFile` reads it.

use super::curves::{bare_intensities, drives, rising_intensities, video_table};
use super::rawdata::RawData;
use super::{luminance_weights, note};
use crate::colour::{Observer, Spectrum};
use crate::display::{Levels, ModelError};
use crate::exchange::Provenance;
use crate::exchange::mat::Variable;
use crate::profile::{Conditions, Profile};

pub const RECIPE: &str = "cal = LoadCalFile('booth', [], [pwd filesep]);
window = Screen('OpenWindow', max(Screen('Screens')), cal.isocone.halfLight);
if ~isempty(cal.isocone.videoTable)
    Screen('LoadNormalizedGammaTable', window, cal.isocone.videoTable);
end
";

/// Psychtoolbox fits again by the method that the file names, and knows only its own. This is its usual one.
const REFIT_TYPE: &str = "crtPolyLinear";

pub fn write(profile: &Profile, observer: &Observer) -> Result<Vec<u8>, ModelError> {
    let (spectra, Conditions { setup, mode, .. }) = (profile.model.spectra()?, &profile.conditions);
    let grid = &spectra.guns[0];
    let count = grid.values().len();
    let sampling = || Variable::row([grid.start_nm(), grid.step_nm(), count as f64]);
    // Psychtoolbox keeps power per wavelength band, not per nanometre.
    let per_band = |light: &Spectrum| grid.samples().map(|(nm, _)| light.at(nm) * grid.step_nm()).collect();
    let identity = || {
        Variable::Matrix((0..count).map(|column| (0..count).map(|row| f64::from(row == column)).collect()).collect())
    };
    let date = profile.date().map_or("unknown".into(), |date| date.strftime("%d-%b-%Y %H:%M:%S").to_string());
    let raw = RawData::of(profile, spectra);
    let provenance = Provenance::of_additive_part(profile)
        .with("observer", observer)
        .with("gammaTable", "isocone's fit, for the identity table. The fit type is only what a refit would use")
        .with("rawdata", raw.remark());
    let describe = Variable::fields([
        ("S", sampling()),
        ("caltype", Variable::text("monitor")),
        ("monitor", Variable::text(profile.name())),
        ("computer", Variable::text("")),
        // Which number Psychtoolbox gives the screen is not known.
        ("whichScreen", Variable::Matrix(Vec::new())),
        ("driver", Variable::text(&mode.monitor)),
        ("who", Variable::text("")),
        ("program", Variable::text(&profile.fitted_by)),
        ("date", Variable::text(date)),
        ("comment", Variable::text(note(&provenance))),
        ("dacsize", Variable::scalar(mode.depth.bits())),
        ("hz", Variable::row(mode.refresh_hz)),
        ("screenSizePixel", Variable::row(mode.resolution.into_iter().flatten().map(f64::from))),
        ("nMeas", Variable::scalar(raw.levels_per_gun() as f64)),
        ("gamma", Variable::fields([("fitType", Variable::text(REFIT_TYPE))])),
    ]);
    let cal = Variable::fields([
        ("describe", describe),
        ("nDevices", Variable::scalar(3)),
        ("nPrimaryBases", Variable::scalar(1)),
        ("bgColor", Variable::Matrix(vec![setup.background.drives().into()])),
        ("S_device", sampling()),
        ("P_device", Variable::Matrix(spectra.guns.iter().map(per_band).collect())),
        ("T_device", identity()),
        ("S_ambient", sampling()),
        ("P_ambient", Variable::Matrix(vec![per_band(&spectra.ambient)])),
        ("T_ambient", identity()),
        ("gammaInput", Variable::Matrix(vec![drives(mode.depth).collect()])),
        ("gammaTable", Variable::Matrix(bare_intensities(profile, mode.depth).into())),
        ("rawdata", raw.to_struct()),
        ("isocone", own_fields(profile, observer)?),
    ]);
    Ok(Variable::Cell(vec![cal]).to_file("cals"))
}

/// What a script needs to get isocone's own codes, and Psychtoolbox has no field for.
fn own_fields(profile: &Profile, observer: &Observer) -> Result<Variable, ModelError> {
    let (model, depth) = (&profile.model, profile.depth());
    let wavelengths = model.spectra()?.guns[0].samples().map(|(nm, _)| nm);
    let cones: Vec<Vec<f64>> =
        wavelengths.map(|nm| observer.fundamentals().iter().map(|cone| cone.at(nm)).collect()).collect();
    let [long, middle] = luminance_weights(profile, observer)?;
    let luminosity = cones.iter().map(|cones| long * cones[0] + middle * cones[1]);
    Ok(Variable::fields([
        ("videoTable", Variable::Matrix(video_table(profile).map(Vec::from).unwrap_or_default())),
        ("gammaTable", Variable::Matrix(rising_intensities(model, depth).into())),
        ("halfLight", Variable::row(Levels::from_codes(model.half_light(depth), depth).0)),
        ("T_Y", Variable::row(luminosity)),
        ("T_cones", Variable::Matrix(cones)),
    ]))
}
