//! Photo Research spectroradiometers. Their commands differ, but their reports are alike.

mod pr650;
mod pr655;

pub use pr650::PR650;
pub use pr655::{PR655, PR670};

use super::Fault;
use super::line::{Line, PROMPT};
use super::reply::numbers;
use super::report::{Grid, check_luminance, check_radiance, check_same, row_at};
use crate::colour::Spectrum;
use crate::display::Light;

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
/// luminance that the meter gives for the same exposure. The header has `header_lines`.
fn read_light(
    line: &mut Line,
    grid: Grid,
    (radiance, header_lines): (f64, usize),
    meaning: fn(i32) -> &'static str,
) -> Result<Light, Fault> {
    let spectrum = read_rows(line, grid)?;
    let is_whole = check_radiance(&spectrum, radiance)?;
    let [quantity, _, luminance, _] = numbers(accepted(&line.ask("D2", PROMPT)?, meaning)?)?;
    if quantity != 0.0 {
        return Err(Fault::Unsuitable(format!(
            "the meter is not measuring luminance (unit code {quantity}); fit and select its standard lens"
        )));
    }
    check_luminance(&spectrum, luminance)?;
    if !is_whole {
        line.send("D5")?;
        (0..header_lines).try_for_each(|_| line.read_line(PROMPT).map(drop))?;
        check_same(&spectrum, &read_rows(line, grid)?)?;
    }
    Ok(Light::Spectrum(spectrum))
}

fn read_rows(line: &mut Line, grid: Grid) -> Result<Spectrum, Fault> {
    grid.read(|nm| row_at(nm, &line.read_line(PROMPT)?))
}
