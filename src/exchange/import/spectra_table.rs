//! A plain table of spectra: wavelength, red, green, blue, and perhaps the ambient.

use super::draft::{self, Draft, per_gun};
use super::plain::filled;
use super::{Outcome, unfit};
use crate::colour::Spectrum;
use crate::display::Gun;
use crate::exchange::table::{Column, Table, TableError, gun_named};

const WIDEST_STEP_NM: f64 = 20.0;

/// The column of wavelengths, if the table has one. No ramp's levels start so high.
pub(super) fn wavelengths(table: &Table) -> Option<&Column> {
    let numeric = || table.columns.iter().filter(|column| column.numbers().is_some());
    let holds_nm =
        |column: &&Column| column.numbers().into_iter().flatten().flatten().all(|nm| (300.0..=1100.0).contains(nm));
    let is_named =
        |column: &&Column| column.is_called(&["wavelength", "wavelengths", "wave", "wl", "wls", "lambda", "λ"]);
    numeric()
        .find(is_named)
        .or_else(|| numeric().take(1).find(holds_nm))
        .or_else(|| numeric().filter(|column| column.is_called(&["nm"])).find(holds_nm))
}

/// `heading` is the text above the numbers, which may give their unit.
pub(super) fn draft(table: &Table, heading: &str, per_band: bool) -> Outcome<Draft> {
    let axis = wavelengths(table).ok_or_else(|| unfit("no column holds wavelengths"))?;
    let mut draft = Draft { warnings: table.warnings.clone(), ..Draft::default() };
    let (guns, ambient) = assign(table, axis, &mut draft.warnings)?;
    let nm = filled(table, axis)?;
    let order = rising(table, axis, &nm)?;
    let nm: Vec<f64> = order.iter().map(|&row| nm[row]).collect();

    let words = heading.to_lowercase().replace(['_', '-'], " ");
    draft.was_per_band = per_band || ["per band", "/band", "perband"].iter().any(|unit| words.contains(unit));
    let step = draft::even_step(&nm);
    let band = match (draft.was_per_band, step) {
        (false, _) => 1.0,
        (true, Some(step)) => step,
        (true, None) => return Err(unfit("power per band needs wavelengths in even steps")),
    };
    if step.is_none() {
        draft.warnings.push("the wavelengths are not evenly spaced, so the spectra were interpolated at 1 nm".into());
    }
    let prefixes = [("mw", 1e-3), ("µw", 1e-6), ("μw", 1e-6), ("uw", 1e-6)];
    let named = |unit: &str| words.split(|letter: char| !letter.is_alphabetic()).any(|word| word == unit);
    let (name, watts) = prefixes.into_iter().find(|(unit, _)| named(unit)).unwrap_or(("w", 1.0));
    let (area, per_square_metre) = if named("cm") { ("cm²", 1e4) } else { ("m²", 1.0) };
    let unit = format!("{}/(sr {area}) per {}", name.replace('w', "W"), if draft.was_per_band { "band" } else { "nm" });
    draft.remarks.push(format!("the spectra were read as {unit}, with no ambient in the guns"));

    let read = |column: &Column| {
        let values = filled(table, column)?;
        let values: Vec<f64> = order.iter().map(|&row| values[row] * watts * per_square_metre / band).collect();
        if step.is_some() { draft::spectrum(&nm, &values) } else { interpolated(&nm, &values) }
    };
    let guns = per_gun(|gun| read(guns[gun]))?;
    let peak = guns.iter().map(|gun| gun.peak().1).fold(0.0, f64::max);
    draft.is_relative = peak == 1.0 || peak == 100.0;
    draft.ambient = ambient.map(read).transpose()?;
    let is_white = |light: &mut Spectrum| guns.iter().all(|gun| gun.radiance() < light.radiance());
    if ambient.is_some_and(|column| column.name.is_empty()) && draft.ambient.take_if(is_white).is_some() {
        draft
            .warnings
            .push("the last column is brighter than any gun, so it was taken for white and passed over".into());
    }
    Ok(Draft { guns: Some(guns), ..draft })
}

/// The guns' columns and the ambient's: by name, or else in order.
fn assign<'a>(
    table: &'a Table,
    axis: &Column,
    warnings: &mut Vec<String>,
) -> Outcome<([&'a Column; 3], Option<&'a Column>)> {
    let is_spectrum = |column: &&Column| column.numbers().is_some() && column.number != axis.number;
    let mut others: Vec<&Column> = table.columns.iter().filter(is_spectrum).collect();
    let is_ambient = |column: &&Column| column.is_called(&["ambient", "amb", "black", "dark", "k"]);
    let ambient = others.iter().position(is_ambient).map(|at| others.remove(at));
    let named =
        Gun::ALL.map(|gun| others.iter().copied().filter(|it| gun_named(&it.name) == Some(gun)).collect::<Vec<_>>());
    match (named.each_ref().map(Vec::as_slice), &others[..]) {
        ([&[red], &[green], &[blue]], _) => {
            let unused = others.iter().filter(|column| gun_named(&column.name).is_none()).take(8);
            warnings.extend(unused.map(|column| format!("{} was passed over", column.title())));
            Ok(([red, green, blue], ambient))
        }
        (_, &[red, green, blue]) => Ok(([red, green, blue], ambient)),
        (_, &[red, green, blue, last]) if ambient.is_none() && last.name.is_empty() => {
            Ok(([red, green, blue], Some(last)))
        }
        _ => Err(unfit(format!(
            "there are {} spectra, and a display has three primaries here: name one column each red, green and blue",
            others.len()
        ))),
    }
}

/// The rows in order of wavelength, without exact repeats.
fn rising(table: &Table, axis: &Column, nm: &[f64]) -> Outcome<Vec<usize>> {
    let fault = |row: usize, problem| TableError::Cell { line: table.lines[row], column: axis.number, problem }.into();
    if let Some(row) = nm.iter().position(|nm| !(200.0..=1100.0).contains(nm)) {
        return Err(fault(row, format!("{} is not a wavelength in nm", nm[row])));
    }
    let mut order: Vec<usize> = (0..nm.len()).collect();
    order.sort_by(|&a, &b| nm[a].total_cmp(&nm[b]));
    order.dedup_by(|a, b| table.columns.iter().filter_map(Column::numbers).all(|column| column[*a] == column[*b]));
    for &[before, after] in order.array_windows() {
        if nm[after] == nm[before] {
            return Err(fault(
                after,
                format!("{} nm is also on line {}, with other values", nm[after], table.lines[before]),
            ));
        }
        if nm[after] - nm[before] > WIDEST_STEP_NM {
            return Err(fault(after, format!("there are no values between {} and {} nm", nm[before], nm[after])));
        }
    }
    if order.len() < 3 { Err(unfit("a spectrum needs more than two wavelengths")) } else { Ok(order) }
}

/// The mean over each nm, so that a finer spectrum's lines keep their power.
fn interpolated(nm: &[f64], values: &[f64]) -> Outcome<Spectrum> {
    const PARTS: u32 = 10;
    let at = |wanted: f64| {
        let above = nm.partition_point(|&nm| nm < wanted).clamp(1, nm.len() - 1);
        let share = ((wanted - nm[above - 1]) / (nm[above] - nm[above - 1])).clamp(0.0, 1.0);
        values[above - 1] + share * (values[above] - values[above - 1])
    };
    let part = |centre: u32, part: u32| at(f64::from(centre) - 0.5 + (f64::from(part) + 0.5) / f64::from(PARTS));
    let mean = |centre| (0..PARTS).map(|each| part(centre, each)).sum::<f64>() / f64::from(PARTS);
    Ok(Spectrum::per_nm(nm[0].ceil(), 1.0, (nm[0].ceil() as u32..=nm[nm.len() - 1] as u32).map(mean).collect())?)
}
