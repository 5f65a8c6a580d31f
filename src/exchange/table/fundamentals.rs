//! A user's own cone fundamentals.

use std::array::from_fn;
use std::path::Path;

use super::{Column, Table, TableError};
use crate::colour::{Observer, Spectrum, Standard};

/// What a table of sensitivities holds. Any scale will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ConeUnits {
    Energy,
    Quantal,
    /// log10
    LogEnergy,
    /// log10
    LogQuantal,
}

impl ConeUnits {
    pub const ALL: [Self; 4] = [Self::Energy, Self::Quantal, Self::LogEnergy, Self::LogQuantal];

    pub fn name(self) -> &'static str {
        match self {
            Self::Energy => "energy",
            Self::Quantal => "quantal",
            Self::LogEnergy => "log energy",
            Self::LogQuantal => "log quantal",
        }
    }

    fn is_log(self) -> bool {
        matches!(self, Self::LogEnergy | Self::LogQuantal)
    }

    fn for_energy(self, nm: f64, value: f64) -> f64 {
        let linear = if self.is_log() { 10_f64.powf(value) } else { value };
        if matches!(self, Self::Quantal | Self::LogQuantal) { linear * nm } else { linear }
    }
}

const CONE_WORDS: [&[&str]; 3] = [&["l", "lc", "long"], &["m", "mc", "medium", "middle"], &["s", "sc", "short"]];
const WIDEST_STEP_NM: f64 = 10.0;
const HOW_TO_SAY: &str = "say which with --observer-units energy, quantal, log-energy or log-quantal";

/// Reads a wavelength in nm and three sensitivities per row.
///
/// A quantal curve looks like a younger eye's curve for energy, so without `units` the header must
/// name them, or the table must be a standard observer's.
pub fn read_observer(path: &Path, units: Option<ConeUnits>) -> Result<Observer, TableError> {
    let table = Table::read(path)?;
    let numeric: Vec<&Column> = table.columns.iter().filter(|column| column.numbers().is_some()).collect();
    let (wavelengths, columns) = assign(&numeric)?;
    let [long, middle, short] = columns.map(|column| samples(&table, wavelengths, column));
    let samples = [long?, middle?, short?];

    let looks_log = samples.iter().any(|cone| {
        let (least, most) = cone.iter().fold((0.0_f64, 0.0_f64), |(a, b), &(_, value)| (a.min(value), b.max(value)));
        least < -0.05 * most
    });
    let is_called = |words: &[&str]| columns.iter().all(|column| column.is_called(words));
    let named = if is_called(&["quantal", "quanta", "photons"]) {
        Some(ConeUnits::Quantal)
    } else {
        is_called(&["energy"]).then_some(ConeUnits::Energy)
    };
    let read_as = units.or(named).unwrap_or(ConeUnits::Energy);
    if (looks_log || units.is_none() && is_called(&["log"])) && !read_as.is_log() {
        return Err(unclear(format!("the sensitivities look like logarithms, for energy or for quanta: {HOW_TO_SAY}")));
    }
    if read_as.is_log() && !looks_log {
        return Err(unclear(
            "the sensitivities have no negative values, so they are not logarithms of curves that peak near 1",
        ));
    }

    let [long, middle, short] = samples.each_ref().map(|cone| resample(cone, read_as));
    let mut curves = [long?, middle?, short?];
    if !CONE_WORDS.iter().zip(columns).all(|(words, column)| column.is_called(words)) {
        curves.sort_by(|a, b| b.peak().0.total_cmp(&a.peak().0));
    }
    let name = format!("{} ({})", path.file_name().unwrap_or_default().display(), read_as.name());
    let observer = Observer::of_table(&name, curves).map_err(unclear)?;
    if units.or(named).is_none() && !is_standard(&observer, &samples[0]) {
        return Err(unclear(format!("the table does not say whether it is for energy or for quanta: {HOW_TO_SAY}")));
    }
    Ok(observer)
}

fn unclear(problem: impl ToString) -> TableError {
    TableError::Unclear(problem.to_string())
}

/// The wavelengths' column and the cones': L, M, S if they are named, or else as they stand.
fn assign<'a>(numeric: &[&'a Column]) -> Result<(&'a Column, [&'a Column; 3]), TableError> {
    let holds_nm = |column: &&Column| cells(column).iter().flatten().all(|nm| (200.0..=1100.0).contains(nm));
    let wavelengths = numeric.iter().copied().find(holds_nm);
    let wavelengths = wavelengths.ok_or_else(|| unclear("no column holds wavelengths in nm, from 200 to 1100"))?;
    let others: Vec<&Column> = numeric.iter().copied().filter(|column| column.number != wavelengths.number).collect();
    let named =
        CONE_WORDS.map(|words| others.iter().copied().filter(|column| column.is_called(words)).collect::<Vec<_>>());
    match (named.each_ref().map(Vec::as_slice), others.as_slice()) {
        ([&[l], &[m], &[s]], _) if l != m && m != s && l != s => Ok((wavelengths, [l, m, s])),
        (_, &[a, b, c]) => Ok((wavelengths, [a, b, c])),
        _ => Err(unclear(format!(
            "there are {} columns of numbers beside the wavelengths: give three, or name three of them L, M and S",
            others.len()
        ))),
    }
}

fn cells(column: &Column) -> &[Option<f64>] {
    column.numbers().unwrap_or_default()
}

/// A cone's wavelengths and values, rising. Published tables leave S empty where it is negligible.
fn samples(table: &Table, wavelengths: &Column, cone: &Column) -> Result<Vec<(f64, f64)>, TableError> {
    let fault = |line, problem: &str| TableError::Cell { line, column: wavelengths.number, problem: problem.into() };
    let mut rows = Vec::new();
    for ((nm, value), &line) in cells(wavelengths).iter().zip(cells(cone)).zip(&table.lines) {
        if let Some(value) = *value {
            rows.push((nm.ok_or_else(|| fault(line, "the wavelength is missing"))?, value, line));
        }
    }
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    for [before, after] in rows.array_windows() {
        if after.0 == before.0 && after.1 != before.1 {
            return Err(fault(after.2, &format!("{} nm is also on line {}, with other values", after.0, before.2)));
        }
        if after.0 - before.0 > WIDEST_STEP_NM + 1e-6 {
            let gap = format!("{} has no value between {} and {} nm", cone.title(), before.0, after.0);
            return Err(fault(after.2, &format!("{gap}, and steps may be {WIDEST_STEP_NM} nm at most")));
        }
    }
    rows.dedup_by_key(|row| row.0);
    let is_short = rows.iter().max_by(|a, b| a.1.total_cmp(&b.1)).is_some_and(|peak| peak.0 < 490.0);
    let needed = if is_short { 600.0 } else { 700.0 };
    match (rows.first(), rows.last()) {
        (Some(first), Some(last)) if first.0 <= 400.0 && last.0 >= needed => {
            Ok(rows.into_iter().map(|(nm, value, _)| (nm, value)).collect())
        }
        _ => Err(unclear(format!("{} must reach from 400 to {needed} nm at least", cone.title()))),
    }
}

/// For energy, at every nm: linear between the samples, and zero beyond them.
fn resample(samples: &[(f64, f64)], units: ConeUnits) -> Result<Spectrum, TableError> {
    let at = |nm: f64| {
        let above = samples.partition_point(|sample| sample.0 < nm).clamp(1, samples.len() - 1);
        let [(from, low), (to, high)] = from_fn(|side| samples[above - 1 + side]);
        let share = (nm - from) / (to - from);
        if (0.0..=1.0).contains(&share) { units.for_energy(nm, low + share * (high - low)).max(0.0) } else { 0.0 }
    };
    Spectrum::per_nm(360.0, 1.0, (360..=830).map(|nm| at(nm.into())).collect())
        .map_err(|_| unclear("the sensitivities are too large: scale them to a peak near 1"))
}

/// Quantal forms of the standard observers lie 0.03 or more from their forms for energy.
fn is_standard(observer: &Observer, samples: &[(f64, f64)]) -> bool {
    Standard::ALL.map(Observer::from).iter().any(|standard| {
        let mut pairs = standard.fundamentals().iter().zip(observer.fundamentals());
        pairs.all(|(known, given)| {
            samples.iter().all(|&(nm, _)| nm < 400.0 || (known.at(nm) - given.at(nm)).abs() < 0.012)
        })
    })
}
