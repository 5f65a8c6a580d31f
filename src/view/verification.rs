//! What the meter saw of some stimuli.

use jiff::Timestamp;

use super::Table;
use super::number::signed_percent;
use crate::colour::{CONE_NAMES, Contrast};
use crate::instrument::Identity;
use crate::profile::Profile;
use crate::stimulus::{Estimate, Palette, Verified};

/// One result as a row that stands on its own: contrasts are fractions, and codes are means over a dither tile.
pub fn record(profile: &Profile, palette: &Palette, meter: &Identity, verified: &Verified) -> Table {
    let Verified { stimulus, measured, luminance_contrast, background_luminance, readings, notes, .. } = verified;
    let mut cells: Vec<(String, String)> = Vec::new();
    let mut add = |name: &str, value: &dyn ToString| cells.push((name.into(), value.to_string()));
    add("date", &format!("{:.0}", Timestamp::now()));
    add("display", &profile.name());
    add("profile_date", &profile.date().map(|date| date.to_string()).unwrap_or_default());
    add("observer", palette.observer());
    add("meter", meter);
    add("bits", &palette.depth().bits());
    add("delivery", &stimulus.delivery);
    for (name, codes) in [("background", palette.background().map(f64::from)), ("stimulus", stimulus.mean_codes())] {
        ["R", "G", "B"].iter().zip(codes).for_each(|(gun, code)| add(&format!("{name}_{gun}"), &code));
    }
    let seen = measured.map(|measured| measured.value);
    let sd = measured.map(|measured| measured.sd);
    for (name, contrast) in
        [("asked", Some(stimulus.asked)), ("achieved", Some(stimulus.achieved)), ("measured", seen), ("sd", sd)]
    {
        for (at, cone) in CONE_NAMES.iter().enumerate() {
            add(
                &format!("{name}_{cone}"),
                &contrast.map(|Contrast(values)| format!("{:.6}", values[at])).unwrap_or_default(),
            );
        }
    }
    add("luminance_contrast", &format!("{:.6}", luminance_contrast.value));
    add("background_cd_m2", &format!("{background_luminance:.3}"));
    add("readings", readings);
    add("notes", &[profile.labels(), notes.clone()].concat().join("; "));
    add("checksum", &profile.checksum());
    palette.other_area().iter().for_each(|area| add("area", area));
    let (header, row) = cells.into_iter().unzip();
    Table { title: String::new(), header, rows: vec![row] }
}

/// Adds the measured contrast and its SD to a table of cone contrasts.
pub fn add_measured(table: &mut Table, verified: &Verified) {
    if let Some(Estimate { value: measured, sd }) = verified.measured {
        super::stimulus::add_contrast(table, "measured", measured);
        super::stimulus::add_sd(table, "its SD", sd);
    }
    let Estimate { value: contrast, sd } = verified.luminance_contrast;
    let name = format!("measured in luminance: {} ± {:.3}", signed_percent(contrast), sd * 100.0);
    table.row(name, []);
}
