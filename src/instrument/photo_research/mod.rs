//! Photo Research spectroradiometers. Their commands differ, but their reports are alike.

mod pr650;
mod pr655;

pub use pr650::PR650;
pub use pr655::{PR655, PR670};

use super::Fault;
use super::line::{Line, PROMPT};
use super::reply::{check_luminance, numbers};
use crate::colour::Spectrum;
use crate::display::Light;

/// The wavelengths at which a meter reports.
#[derive(Clone, Copy)]
struct Grid {
    start_nm: f64,
    step_nm: f64,
    count: usize,
}

/// Splits a reply into its leading status code and the rest.
fn status(reply: &str) -> Result<(i32, &str), Fault> {
    let (code, rest) = reply.split_once(',').unwrap_or((reply, ""));
    Ok((code.trim().parse().map_err(|_| Fault::garbled(reply))?, rest.trim()))
}

/// The rest of a reply whose status is 0. `meaning` explains any other.
fn accepted(reply: &str, meaning: fn(i32) -> &'static str) -> Result<&str, Fault> {
    match status(reply)? {
        (0, rest) => Ok(rest),
        (code, _) => Err(Fault::Reported { code: code.to_string(), meaning: meaning(code) }),
    }
}

/// Reads the rows of a spectrum, and checks them against the `radiance` in its header and the
/// luminance that the meter gives for the same exposure.
fn read_light(line: &mut Line, grid: Grid, radiance: f64, meaning: fn(i32) -> &'static str) -> Result<Light, Fault> {
    let spectrum = read_rows(line, grid)?;
    check_radiance(&spectrum, radiance)?;
    let [quantity, _, luminance, _] = numbers(accepted(&line.ask("D2", PROMPT)?, meaning)?)?;
    if quantity != 0.0 {
        return Err(Fault::Unsuitable(format!(
            "the meter is not measuring luminance (unit code {quantity}); fit and select its standard lens"
        )));
    }
    check_luminance(&spectrum, luminance)?;
    Ok(Light::Spectrum(spectrum))
}

fn read_rows(line: &mut Line, grid: Grid) -> Result<Spectrum, Fault> {
    let Grid { start_nm, step_nm, count } = grid;
    let mut per_nm = Vec::with_capacity(count);
    for index in 0..count {
        let row = line.read_line(PROMPT).map_err(|fault| match fault {
            Fault::Silent(_) => Fault::Inconsistent(format!("the spectrum ended after {index} of {count} rows")),
            other => other,
        })?;
        let [nm, value] = numbers(&row)?;
        let expected = start_nm + step_nm * index as f64;
        if (nm - expected).abs() > 0.01 {
            return Err(Fault::Inconsistent(format!("the spectrum has a row for {nm} nm in place of {expected} nm")));
        }
        per_nm.push(value);
    }
    Spectrum::per_nm(start_nm, step_nm, per_nm).map_err(|error| Fault::Inconsistent(error.to_string()))
}

/// The header's integral serves as a checksum, which also covers the rows that luminance ignores.
fn check_radiance(spectrum: &Spectrum, reported: f64) -> Result<(), Fault> {
    const TOLERANCE: f64 = 0.01;
    // In W/(sr·m²): that of about 0.005 cd/m² of white.
    const NOISE: f64 = 2e-5;
    let summed = spectrum.radiance();
    if (summed - reported).abs() <= TOLERANCE * reported.abs() + NOISE {
        return Ok(());
    }
    Err(Fault::Inconsistent(format!(
        "the spectrum's rows add up to {summed:.3e} W/(sr·m²), but its header says {reported:.3e}"
    )))
}
