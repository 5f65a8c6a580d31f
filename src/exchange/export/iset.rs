//! A display struct, as ISETCam's and ISETBio's `displayCreate` reads it.

use super::curves::{rising_intensities, video_table};
use super::note;
use crate::colour::Spectrum;
use crate::display::ModelError;
use crate::exchange::Provenance;
use crate::exchange::mat::Variable;
use crate::profile::Profile;

/// ISET needs a size and a distance, which a calibration does not measure.
const PLACEHOLDERS: &str = "dpi and dist are placeholders: set them with displaySet";

pub fn write(profile: &Profile) -> Result<Vec<u8>, ModelError> {
    let spectra = profile.model.spectra()?;
    let wavelengths = || spectra.guns[0].samples().map(|(nm, _)| nm);
    let per_nm = |light: &Spectrum| wavelengths().map(|nm| light.at(nm)).collect();
    let refresh = profile.conditions.mode.refresh_hz.map(|hz| ("refreshRate", Variable::scalar(hz)));
    // ISET's gamma starts from the frame buffer, so it includes the table. This field is for whoever must load that.
    let table = video_table(profile).map(|guns| ("videoTable", Variable::Matrix(guns.into())));
    let fields = [
        ("type", Variable::text("display")),
        ("name", Variable::text(profile.name())),
        ("comment", Variable::text(note(&Provenance::of_additive_part(profile).with("geometry", PLACEHOLDERS)))),
        ("wave", Variable::Matrix(vec![wavelengths().collect()])),
        ("spd", Variable::Matrix(spectra.guns.iter().map(per_nm).collect())),
        ("ambient", Variable::Matrix(vec![per_nm(&spectra.ambient)])),
        ("gamma", Variable::Matrix(rising_intensities(&profile.model, profile.depth()).into())),
        ("dpi", Variable::scalar(96)),
        ("dist", Variable::scalar(0.5)),
        ("isEmissive", Variable::scalar(1)),
    ];
    Ok(Variable::fields(fields.into_iter().chain(refresh).chain(table)).to_file("d"))
}
