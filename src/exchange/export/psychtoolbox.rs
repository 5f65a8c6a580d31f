//! A `cals` file, as `LoadCalFile` reads it.

use super::{drives, note, rising_intensities};
use crate::colour::Spectrum;
use crate::display::ModelError;
use crate::exchange::Provenance;
use crate::exchange::mat::Variable;
use crate::profile::{Conditions, Profile};

pub fn write(profile: &Profile) -> Result<Vec<u8>, ModelError> {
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
    let describe = Variable::fields([
        ("S", sampling()),
        ("caltype", Variable::text("monitor")),
        ("monitor", Variable::text(profile.name())),
        ("computer", Variable::text("")),
        ("driver", Variable::text(&mode.monitor)),
        ("who", Variable::text("")),
        ("program", Variable::text(&profile.fitted_by)),
        ("date", Variable::text(date)),
        ("comment", Variable::text(note(&Provenance::of(profile)))),
        ("dacsize", Variable::scalar(mode.depth.bits())),
        ("hz", Variable::row(mode.refresh_hz)),
        ("screenSizePixel", Variable::row(mode.resolution.into_iter().flatten().map(f64::from))),
        ("gamma", Variable::fields([("fitType", Variable::text("isocone"))])),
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
        ("gammaTable", Variable::Matrix(rising_intensities(&profile.model, mode.depth).into())),
    ]);
    Ok(Variable::Cell(vec![cal]).to_file("cals"))
}
