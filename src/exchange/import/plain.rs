//! Plain tables: of spectra, of ramps, or of patches with a reading each.

use super::draft::{self, Draft, per_gun};
use super::{Choices, Contents, Outcome, spectra_table, unfit};
use crate::colour::Spectrum;
use crate::display::{Gun, Levels, Light};
use crate::exchange::table::{Column, Ramps, Table, TableError, gun_named};

/// `text` is searched for what the lines around the numbers say.
pub(super) fn contents(table: Table, text: &str) -> Contents {
    let own = text.lines().filter_map(|line| Some(&line[line.find("isocone:")?..]));
    let notes = own.take(20).collect::<Vec<_>>().join("\n");
    if spectra_table::wavelengths(&table).is_none() {
        return Contents::single("table of readings", move |choices| {
            Ok(Draft { notes: notes.clone(), ..readings(&table, choices)? })
        });
    }
    let above = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(table.lines[0].min(50) - 1);
    let heading: String = above.chain(table.columns.iter().map(|column| &*column.name)).collect::<Vec<_>>().join(" ");
    Contents::single("table of spectra", move |choices| {
        Ok(Draft { notes: notes.clone(), ..spectra_table::draft(&table, &heading, choices.per_band)? })
    })
}

/// A column's numbers, none of which may be missing.
pub(super) fn filled(table: &Table, column: &Column) -> Outcome<Vec<f64>> {
    let cell = |(row, &line): (usize, &usize)| {
        let missing = || TableError::Cell { line, column: column.number, problem: "a number is missing".into() };
        Ok(column.numbers().and_then(|numbers| numbers[row]).ok_or_else(missing)?)
    };
    table.lines.iter().enumerate().map(cell).collect()
}

/// Each row's spectrum, from the columns that are named by a wavelength.
pub(super) fn row_spectra(table: &Table) -> Outcome<Vec<Spectrum>> {
    let named = table.columns.iter().filter_map(|column| Some((column.name.parse::<f64>().ok()?, column)));
    let (wavelengths, columns): (Vec<f64>, Vec<&Column>) = named.unzip();
    let columns = columns.into_iter().map(|column| filled(table, column)).collect::<Outcome<Vec<_>>>()?;
    let row = |row: usize| draft::spectrum(&wavelengths, &columns.iter().map(|column| column[row]).collect::<Vec<_>>());
    (0..table.lines.len()).map(row).collect()
}

pub(super) fn readings(table: &Table, choices: &Choices) -> Outcome<Draft> {
    let numeric: Vec<&Column> = table.columns.iter().filter(|column| column.numbers().is_some()).collect();
    if numeric.len() > 3 && numeric[..3].iter().map(|column| gun_named(&column.name)).eq(Gun::ALL.map(Some)) {
        let is_level = |column: &&Column| column.is_called(&["level", "code", "drive", "input", "setting"]);
        if !numeric[3..].iter().any(is_level) {
            return patches(table, &numeric, choices);
        }
    }
    let Ramps { ramps, warnings, .. } = Ramps::from_table(table, choices.max_level)?;
    if ramps.iter().all(|ramp| ramp.gun.is_some())
        && let Some(gun) = Gun::ALL.into_iter().find(|&gun| ramps.iter().all(|ramp| ramp.gun != Some(gun)))
    {
        return Err(unfit(format!("the table has no readings of the {gun} gun: give all three guns, or grey")));
    }
    let tops = || ramps.iter().map(|ramp| ramp.samples.iter().map(|sample| sample.reading).fold(0.0, f64::max));
    let is_relative = tops().all(|top| top == 1.0) || (ramps.len() > 1 && tops().all(|top| top == 100.0));
    let mut draft = Draft { warnings, is_relative, ..Draft::default() };
    let in_foot_lamberts = |column: &&Column| {
        column.is_called(&["fl", "ftl", "lambert", "lamberts", "footlamberts"]) || column.name.contains("fL")
    };
    let unit = if numeric.iter().any(in_foot_lamberts) { FOOT_LAMBERT } else { 1.0 };
    if unit != 1.0 {
        draft.remarks.push("the readings were converted from foot-lamberts".into());
    }
    for mut ramp in ramps {
        ramp.samples.iter_mut().for_each(|sample| sample.reading *= unit);
        draft.read_ramp(ramp.gun, ramp.samples)?;
    }
    Ok(draft)
}

/// In cd/m².
const FOOT_LAMBERT: f64 = 3.426_259;

/// Rows of red, green and blue levels, followed by a luminance or a spectrum.
fn patches(table: &Table, numeric: &[&Column], choices: &Choices) -> Outcome<Draft> {
    let levels = per_gun(|gun| filled(table, numeric[gun]))?;
    let top = levels.iter().flatten().copied().fold(0.0, f64::max);
    let full = choices.max_level.or([1.0, 255.0, 1023.0].into_iter().find(|&full| full == top)).ok_or_else(|| {
        unfit(format!("the levels end at {top}, which leaves their scale unclear: give full drive with --max-level"))
    })?;
    let luminance = numeric[3..].iter().find(|it| it.name == "Y" || it.is_called(&["luminance", "lum", "lv", "cd"]));
    let lights: Vec<Light> = match luminance {
        _ if numeric.len() > 20 => {
            let per_nm = |it: Spectrum| it.scaled(if choices.per_band { it.step_nm().recip() } else { 1.0 });
            row_spectra(table)?.into_iter().map(per_nm).map(Light::Spectrum).collect()
        }
        Some(column) => filled(table, column)?.into_iter().map(Light::Luminance).collect(),
        None => return Err(unfit("the table has columns of red, green and blue, but none named level or luminance")),
    };
    let mut draft = Draft { warnings: table.warnings.clone(), ..Draft::default() };
    for (row, light) in lights.into_iter().enumerate() {
        draft.read(Levels(levels.each_ref().map(|gun| gun[row] / full * Levels::MAX)), light)?;
    }
    Ok(draft)
}
