//! The spectra and the curves in one table, side by side.

use super::intensities;
use crate::display::Gun;
use crate::exchange::{Provenance, Sheet};
use crate::profile::Profile;

pub fn write(profile: &Profile) -> Vec<u8> {
    let (model, mut columns) = (&profile.model, Vec::new());
    if let Ok(spectra) = model.spectra() {
        let wavelengths: Vec<f64> = spectra.guns[0].samples().map(|(nm, _)| nm).collect();
        let lights = Gun::ALL.map(Gun::name).into_iter().zip(&spectra.guns).chain([("ambient", &spectra.ambient)]);
        columns.push(("wavelength".into(), wavelengths.clone()));
        columns.extend(lights.map(|(name, light)| (name.into(), wavelengths.iter().map(|&nm| light.at(nm)).collect())));
    }
    columns.push(("code".into(), (0..=profile.depth().max_code()).map(f64::from).collect()));
    columns.extend(Gun::ALL.map(|gun| format!("{gun}_intensity")).into_iter().zip(intensities(model, profile.depth())));
    let luminances = model.luminances();
    let (radiance, luminance) =
        if profile.is_relative() { ("an arbitrary unit per nm", "relative") } else { ("W/sr/m2/nm", "cd/m2") };
    let provenance = Provenance::of(profile)
        .with(
            "units",
            format!("wavelength in nm; spectra in {radiance} at full drive less the ambient; intensities 0-1"),
        )
        .with(
            "luminance",
            format!("white {} {luminance} and black {} {luminance}", luminances.white, luminances.ambient),
        );
    Sheet { title: "Display calibration".into(), columns, provenance }.to_csv().into_bytes()
}
