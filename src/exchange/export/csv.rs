//! The spectra and the curves in one table, side by side.

use super::curves::{drives, intensities};
use super::luminance_weights;
use crate::colour::{CONE_NAMES, Observer};
use crate::display::Gun;
use crate::exchange::{Provenance, Sheet};
use crate::profile::Profile;
use crate::screen::VideoTable;

pub fn write(profile: &Profile, observer: &Observer) -> Vec<u8> {
    let (model, mut columns) = (&profile.model, Vec::new());
    if let Ok(spectra) = model.spectra() {
        let wavelengths: Vec<f64> = spectra.guns[0].samples().map(|(nm, _)| nm).collect();
        let lights = Gun::ALL.map(Gun::name).into_iter().zip(&spectra.guns).chain([("ambient", &spectra.ambient)]);
        columns.push(("wavelength".into(), wavelengths.clone()));
        columns.extend(lights.map(|(name, light)| (name.into(), wavelengths.iter().map(|&nm| light.at(nm)).collect())));
    }
    columns.push(("code".into(), (0..=profile.depth().max_code()).map(f64::from).collect()));
    columns.extend(Gun::ALL.map(|gun| format!("{gun}_intensity")).into_iter().zip(intensities(model, profile.depth())));
    if let VideoTable::Custom(ramp) = &profile.conditions.mode.video_table {
        for gun in Gun::ALL {
            let entries = drives(profile.depth()).map(|drive| ramp.output([drive; 3])[gun.index()]);
            columns.push((format!("{gun}_video_table"), entries.collect()));
        }
    }
    let luminances = model.luminances();
    let (radiance, luminance) =
        if profile.is_relative() { ("an arbitrary unit per nm", "relative") } else { ("W/sr/m2/nm", "cd/m2") };
    let mut provenance = Provenance::of_additive_part(profile)
        .with(
            "units",
            format!("wavelength in nm; spectra in {radiance} at full drive less the ambient; intensities 0-1"),
        )
        .with(
            "luminance",
            format!("white {} {luminance} and black {} {luminance}", luminances.white, luminances.ambient),
        );
    provenance = provenance.with("display", profile.name());
    if let Some(date) = profile.date() {
        provenance = provenance.with("date", date);
    }
    if let Some([red, green, blue]) = luminances.guns {
        provenance = provenance.with("gun_luminances", format!("{red} {green} {blue}"));
    }
    if let (Ok(spectra), Ok([long, middle])) = (model.spectra(), luminance_weights(profile, observer)) {
        for (name, cone) in CONE_NAMES.iter().zip(observer.fundamentals()) {
            columns.push((format!("{name}_cone"), spectra.guns[0].samples().map(|(nm, _)| cone.at(nm)).collect()));
        }
        provenance =
            provenance.with("observer", observer).with("luminance_weights", format!("L {long} and M {middle}"));
    }
    Sheet { title: "Display calibration".into(), columns, provenance }.to_csv().into_bytes()
}
