//! What `spotread` prints.

use crate::colour::{Spectrum, Xyz};
use crate::display::Light;
use crate::instrument::reply::number;
use crate::instrument::report::check_luminance;
use crate::instrument::{Fault, Identity};

/// Where it waits for a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Prompt {
    /// A key takes a reading.
    Ready,
    /// A key leads back to being ready.
    Failed,
    /// A key says that a person has done this.
    Asks(String),
}

impl Prompt {
    /// The prompt that some output ends in.
    pub fn ending(output: &str) -> Option<Self> {
        let output = output.trim_end();
        if output.ends_with("key to take a reading:") {
            Some(Self::Ready)
        } else if output.ends_with("any other key to retry:") {
            Some(Self::Failed)
        } else if output.ends_with("Esc or Q to abort:") || output.ends_with("or S to skip:") {
            Some(Self::Asks(instruction(output)))
        } else {
            None
        }
    }
}

/// The last paragraph, without what it says of keys.
fn instruction(output: &str) -> String {
    let lines = output.lines().map(str::trim).rev().filter(|line| !line.to_lowercase().contains("hit "));
    let mut paragraph: Vec<&str> =
        lines.skip_while(|line| line.is_empty()).take_while(|line| !line.is_empty()).collect();
    paragraph.reverse();
    format!("{}.", paragraph.join(" ").trim_end_matches([',', '.']))
}

/// The text between `start` and the end of its line.
fn after<'a>(output: &'a str, start: &str) -> Option<&'a str> {
    output.rsplit_once(start)?.1.lines().next().map(str::trim)
}

/// The reading in some output, if there is one.
pub fn light(output: &str) -> Result<Option<Light>, Fault> {
    let Some(result) = after(output, "Result is XYZ:") else {
        return Ok(is_too_dark(output).then_some(Light::BelowRange));
    };
    let values = result.split(',').next().unwrap_or_default().split_whitespace().map(number);
    let xyz = Xyz(values.collect::<Result<Vec<f64>, _>>()?.try_into().map_err(|_| Fault::garbled(result))?);
    let spectrum = spectrum(output)?;
    if let Some(spectrum) = &spectrum {
        check_luminance(spectrum.luminance(), xyz.luminance())?;
    }
    let light = spectrum.map_or(Light::Tristimulus(xyz), Light::Spectrum);
    Ok(Some(if light.luminance() > Some(0.0) { light } else { Light::BelowRange }))
}

/// In the words of its drivers for the specbos and the K-10.
fn is_too_dark(output: &str) -> bool {
    let cause = after(output, "failed due to misread").unwrap_or_default().to_lowercase();
    ["underexposure", "under range"].iter().any(|words| cause.contains(words))
}

/// From `Spectrum from 380.000 to 780.000 nm in 401 steps` and the line after it. Its "steps" are samples.
fn spectrum(output: &str) -> Result<Option<Spectrum>, Fault> {
    const WATTS_PER_MILLIWATT: f64 = 0.001;
    let Some((_, text)) = output.rsplit_once("Spectrum from") else { return Ok(None) };
    let mut lines = text.lines();
    let (heading, values) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let [start_nm, "to", end_nm, "nm", "in", count, "steps"] = Vec::from_iter(heading.split_whitespace())[..] else {
        return Err(Fault::garbled(heading));
    };
    let radiance = values.split(',').map(|value| Ok(WATTS_PER_MILLIWATT * number(value)?));
    let radiance: Vec<f64> = radiance.collect::<Result<_, Fault>>()?;
    if radiance.len() as f64 != number(count)? {
        return Err(Fault::Inconsistent(format!("the spectrum has {} of {count} values", radiance.len())));
    }
    let step_nm = (number(end_nm)? - number(start_nm)?) / (radiance.len() - 1) as f64;
    let spectrum = Spectrum::per_nm(number(start_nm)?, step_nm, radiance);
    spectrum.map(Some).map_err(|error| Fault::Inconsistent(error.to_string()))
}

/// What a person must do, if the meter's dial or diffuser stands wrong.
pub fn wrong_position(output: &str) -> Option<String> {
    let cause = output.rsplit_once("being in the wrong position")?.1.trim_start().lines().next().unwrap_or_default();
    Some(format!("Turn the meter's dial or diffuser for reading a screen {}.", cause.trim()))
}

/// Why a key gave no reading.
pub fn failure(output: &str) -> String {
    match after(output, "Spot read failed") {
        Some(cause) => format!("the reading failed {}", cause.trim_end_matches('.')),
        None => format!("it gave no reading: {}", last_words(output)),
    }
}

/// The last few lines, as one.
pub fn last_words(output: &str) -> String {
    const LINES: usize = 3;
    let lines = Vec::from_iter(output.lines().map(str::trim).filter(|line| !line.is_empty()));
    lines[lines.len().saturating_sub(LINES)..].join(" ").replace(char::is_control, " ")
}

pub fn refresh_rate(output: &str) -> Option<f64> {
    number(after(output, "Refresh rate =")?.strip_suffix("Hz")?).ok().filter(|rate| *rate > 0.0)
}

/// Something that it was started with, and says that it will not do.
#[derive(Clone, Copy)]
pub enum Refusal {
    /// It ends, as the meter is a colorimeter.
    Spectra,
    /// It ends, as the meter cannot be set as asked.
    Mode,
    /// It goes on, and ignores `-Yr` or `-Yn`.
    Sync,
    /// It goes on, and ignores `-y`.
    DisplayType,
}

impl Refusal {
    pub fn is_in(self, said: &impl ToString) -> bool {
        said.to_string().contains(match self {
            Self::Spectra => "Need spectral information",
            Self::Mode => "Setting instrument mode failed",
            Self::Sync => "Requested refresh mode override",
            Self::DisplayType => "Display/calibration type ignored",
        })
    }
}

/// From what it says on starting with `-v`. Each of its drivers has its own spelling.
pub fn serial_number(greeting: &str) -> Option<String> {
    if greeting.contains(Identity::EMULATED) {
        return Some(Identity::EMULATED.into());
    }
    let number = after(greeting, "Serial Number:").or_else(|| after(greeting, "erial number:"))?;
    Some(number.trim_matches(['\'', ' ']).to_owned()).filter(|number| !number.is_empty())
}

/// One line of the list of ports in its usage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub number: u32,
    pub port: String,
    /// What it found there.
    pub meter: Option<String>,
}

/// From lines such as `1 = '/dev/ttyUSB0 (Klein K-10)'`.
pub fn listed(usage: &str) -> Vec<Listed> {
    let entry = |line: &str| {
        let (number, name) = line.trim().split_once(" = '")?;
        let name = name.rsplit_once('\'')?.0;
        let (port, meter) = match name.split_once(" (") {
            Some((port, meter)) => (port, meter.strip_suffix(')').map(str::to_owned)),
            None => (name, None),
        };
        Some(Listed { number: number.parse().ok()?, port: port.into(), meter })
    };
    usage.lines().filter_map(entry).collect()
}
