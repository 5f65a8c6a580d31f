//! A table read as ramps: a column of levels, and readings of each gun or of grey.

use super::{Column, Table, TableError, Values, has_word, levels};
use crate::display::Gun;
use crate::display::gamma::Sample;

const LEVEL_WORDS: &[&str] =
    &["level", "levels", "code", "codes", "drive", "input", "setting", "settings", "dac", "ddl"];
/// These name the level only if nothing else does, as they may name readings too.
const WEAK_LEVEL_WORDS: &[&str] = &["intensity", "rgb", "pixel", "value", "gray", "grey", "v"];
const LIGHT_WORDS: &[&str] =
    &["luminance", "lum", "lums", "lv", "cd", "nits", "reading", "light", "grey", "gray", "white"];
const COUNTER_WORDS: &[&str] = &["index", "id", "row", "no", "trial", "unnamed"];
const SIDE_WORDS: &[&str] = &["sd", "std", "stdev", "se", "sem", "ste", "err", "error", "time", "timestamp", "date"];
/// Columns that differ by less than this share of their light are repeats of one ramp.
const REPEAT_TOLERANCE: f64 = 0.05;

/// The readings of one gun, or of grey.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramp {
    /// None for grey.
    pub gun: Option<Gun>,
    pub samples: Vec<Sample>,
    /// The line that each sample stands on.
    pub lines: Vec<usize>,
}

/// The ramps of a table, in the order red, green, blue, grey.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramps {
    pub ramps: Vec<Ramp>,
    /// The table's level at full drive, such as 1, 100 or 255.
    pub max_level: f64,
    pub warnings: Vec<String>,
}

impl Ramp {
    /// `red`, `green`, `blue` or `grey`.
    pub fn name(&self) -> &'static str {
        self.gun.map_or("grey", Gun::name)
    }
}

impl Ramps {
    /// Finds a table's ramps. `max_level` is the level of full drive, where the table does not show it.
    pub fn from_table(table: &Table, max_level: Option<f64>) -> Result<Self, TableError> {
        let mut warnings = table.warnings.clone();
        let mut columns: Vec<&Column> = table.columns.iter().filter(|column| column.numbers().is_some()).collect();
        let level = take_level(&mut columns)?;
        let (drives, max_level) = levels::drives(level, &table.lines, max_level, &mut warnings)?;
        let readings = assign(&columns, &mut warnings)?;
        let labels = row_labels(table);

        let mut ramps = Vec::new();
        for gun in Gun::ALL.map(Some).into_iter().chain([None]) {
            let mut ramp = Ramp { gun, samples: Vec::new(), lines: Vec::new() };
            for (row, (&drive, &line)) in drives.iter().zip(&table.lines).enumerate() {
                let label = labels.as_ref().and_then(|labels| labels[row]);
                let own = readings.iter().filter(|(_, named)| named.or(label) == gun);
                for reading in own.filter_map(|(column, _)| column.numbers()?[row]) {
                    ramp.samples.push(Sample { drive, reading });
                    ramp.lines.push(line);
                }
            }
            if !ramp.samples.is_empty() {
                ramps.push(ramp);
            }
        }
        for (column, _) in &readings {
            let mut gaps = column.numbers().into_iter().flatten().zip(&table.lines).filter(|(cell, _)| cell.is_none());
            if let Some((_, line)) = gaps.next() {
                let more = match gaps.count() {
                    0 => String::new(),
                    count => format!(", nor on {count} more"),
                };
                warnings.push(format!("{} has no reading on line {line}{more}", column.title()));
            }
        }
        Ok(Self { ramps, max_level, warnings })
    }
}

/// The one gun that a text names.
pub(in crate::exchange) fn gun_named(text: &str) -> Option<Gun> {
    let words = [["red", "r"], ["green", "g"], ["blue", "b"]];
    let mut named = Gun::ALL.into_iter().zip(words).filter(|(_, words)| has_word(text, words));
    named.next().filter(|_| named.next().is_none()).map(|(gun, _)| gun)
}

/// Takes out the column of levels: the one named so, or else the first. Row counters go too.
fn take_level<'a>(columns: &mut Vec<&'a Column>) -> Result<&'a Column, TableError> {
    let is_counter = |column: &Column| {
        let numbers = column.numbers().unwrap_or_default();
        let start = numbers.first().copied().flatten().unwrap_or(0.0);
        start <= 1.0 && numbers.iter().zip(0..).all(|(number, count)| *number == Some(start + f64::from(count)))
    };
    let named =
        |words: &[&str]| columns.iter().position(|column| column.is_called(words) && gun_named(&column.name).is_none());
    let first = usize::from(columns.len() > 2 && columns[0].is_called(COUNTER_WORDS) && is_counter(columns[0]));
    let after_counter = || {
        named(WEAK_LEVEL_WORDS)
            .filter(|&at| at == 1 && columns.len() > 2 && is_counter(columns[0]) && columns[0].name.is_empty())
    };
    let at = named(LEVEL_WORDS).or_else(after_counter).unwrap_or(first);
    let level = columns.get(at).copied().ok_or(TableError::NoRows)?;
    let is_light = level.is_called(&LIGHT_WORDS[..8]) && !level.is_called(LEVEL_WORDS);
    if (gun_named(&level.name).is_some() && !level.is_called(LEVEL_WORDS)) || is_light {
        let problem = format!("{} does not seem to hold levels: name the column that does \"level\"", level.title());
        return Err(TableError::Unclear(problem));
    }
    columns.remove(at);
    columns.retain(|column| !is_counter(column) || (column.number > level.number && !column.is_called(COUNTER_WORDS)));
    Ok(level)
}

/// The columns of readings, each with its gun.
fn assign<'a>(
    columns: &[&'a Column],
    warnings: &mut Vec<String>,
) -> Result<Vec<(&'a Column, Option<Gun>)>, TableError> {
    // Among columns called A, B and C, B is not blue.
    let is_lettered = columns.iter().any(|column| column.name.eq_ignore_ascii_case("a"));
    let has_x = columns.iter().any(|column| column.is_called(&["x"]));
    let is_chromatic = |column: &Column| {
        has_x && (column.is_called(&["x", "z"]) || column.name.split(['_', ' ']).any(|word| word == "y"))
    };
    let mut readings: Vec<(&Column, Option<Gun>)> = columns
        .iter()
        .filter(|column| !column.is_called(SIDE_WORDS) && !column.is_called(LEVEL_WORDS) && !is_chromatic(column))
        .map(|&column| (column, gun_named(&column.name).filter(|_| !is_lettered)))
        .collect();
    if readings.is_empty()
        && let [only] = columns
    {
        readings.push((only, gun_named(&only.name)));
    }
    let is_known = |(column, gun): &(&Column, Option<Gun>)| gun.is_some() || column.is_called(LIGHT_WORDS);
    if let Some(&(known, _)) = readings.iter().find(|reading| is_known(reading)) {
        readings.retain(|reading| is_known(reading) || are_repeats(known, reading.0));
    }
    for column in columns.iter().filter(|column| readings.iter().all(|(kept, _)| kept.number != column.number)).take(8)
    {
        warnings.push(format!("{} was not taken as readings", column.title()));
    }

    let (first, _) = *readings.first().ok_or(TableError::Unclear("no column holds readings".into()))?;
    if readings.len() == 3 && readings.iter().all(|(_, gun)| gun.is_none()) {
        let agree = readings.iter().all(|(column, _)| are_repeats(first, column));
        if !agree || first.name.is_empty() {
            if agree || !first.name.is_empty() {
                warnings.push("the three columns of readings were taken as red, green and blue, in that order".into());
            }
            return Ok(readings.iter().map(|(column, _)| *column).zip(Gun::ALL.map(Some)).collect());
        }
    }
    for &(column, gun) in &readings {
        let (other, _) = readings.iter().find(|(_, other)| *other == gun).unwrap_or(&readings[0]);
        if !are_repeats(other, column) {
            return Err(TableError::Unclear(format!(
                "{} and {} differ too much to be repeats: name each column of readings red, green, blue or grey",
                other.title(),
                column.title()
            )));
        }
    }
    Ok(readings)
}

/// Whether two columns agree in most of their brighter rows.
fn are_repeats(a: &Column, b: &Column) -> bool {
    let pairs = a.numbers().into_iter().flatten().zip(b.numbers().into_iter().flatten());
    let mut pairs: Vec<(f64, f64)> = pairs.filter_map(|(a, b)| a.zip(*b)).collect();
    pairs.sort_by(|x, y| x.0.total_cmp(&y.0));
    let bright = &pairs[pairs.len() / 2..];
    2 * bright.iter().filter(|(a, b)| (a - b).abs() <= REPEAT_TOLERANCE * a.abs()).count() >= bright.len()
}

/// Each row's gun, if a column of text says which was measured.
fn row_labels(table: &Table) -> Option<Vec<Option<Gun>>> {
    let is_label = |cell: &String| gun_named(cell).is_some() || has_word(cell, &["grey", "gray", "white", "w"]);
    table.columns.iter().find_map(|column| match &column.values {
        Values::Text(cells) if cells.iter().all(is_label) => Some(cells.iter().map(|cell| gun_named(cell)).collect()),
        _ => None,
    })
}
