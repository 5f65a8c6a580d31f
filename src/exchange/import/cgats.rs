//! The CGATS text format: tables, each with a type, keywords, field names and rows.

use super::{Outcome, unfit};
use crate::exchange::table::MOST_CELLS;

#[derive(Default)]
pub(super) struct Sheet {
    /// Such as `CTI3`.
    pub kind: String,
    keywords: Vec<(String, String)>,
    pub fields: Vec<String>,
    /// Row by row, each with its line. Text is NaN.
    cells: Vec<(usize, f64)>,
}

impl Sheet {
    pub fn keyword(&self, name: &str) -> Option<&str> {
        self.keywords.iter().find(|keyword| keyword.0 == name).map(|keyword| keyword.1.as_str())
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.keyword(name)?.parse().ok()
    }

    /// Each row's numbers in the columns at some places.
    pub fn rows(&self, places: &[usize]) -> Outcome<Vec<Vec<f64>>> {
        let number = |row: &[(usize, f64)], place: usize| match row[place] {
            (_, value) if value.is_finite() => Ok(value),
            (line, _) => Err(unfit(format!("line {line}: {:?} is not a number", self.fields[place]))),
        };
        self.cells.chunks(self.fields.len()).map(|row| places.iter().map(|&at| number(row, at)).collect()).collect()
    }

    /// Each row's numbers in some named columns.
    pub fn named<const N: usize>(&self, names: [&str; N]) -> Outcome<Vec<[f64; N]>> {
        let place = |name: &&str| {
            self.fields.iter().position(|field| field == name).ok_or_else(|| unfit(format!("there is no field {name}")))
        };
        let rows = self.rows(&names.iter().map(place).collect::<Outcome<Vec<_>>>()?)?;
        Ok(rows.iter().map(|row| std::array::from_fn(|at| row[at])).collect())
    }

    fn check(&self, line: usize) -> Outcome<()> {
        if self.cells.is_empty() || !self.cells.len().is_multiple_of(self.fields.len()) {
            return Err(unfit(format!("line {line}: the data do not fill rows of {} fields", self.fields.len())));
        }
        let rows = self.cells.len() / self.fields.len();
        match self.number("NUMBER_OF_SETS") {
            Some(sets) if sets != rows as f64 => {
                Err(unfit(format!("line {line}: {rows} rows end here, but NUMBER_OF_SETS is {sets}")))
            }
            _ => Ok(()),
        }
    }
}

/// The words of a line up to any comment. Quotes hold a word together.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = Some(rest.trim_start()).filter(|rest| !rest.is_empty() && !rest.starts_with('#'))?;
        let word;
        (word, rest) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        Some(word)
    })
}

/// At least one table.
pub(super) fn parse(text: &str) -> Outcome<Vec<Sheet>> {
    let (mut sheets, mut sheet, mut block, mut count) = (Vec::new(), Sheet::default(), None, 0);
    for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
        let words: Vec<&str> = words(line).take(MOST_CELLS + 1).collect();
        count += words.len();
        if count > MOST_CELLS {
            return Err(unfit(format!("the file has more than {MOST_CELLS} values")));
        }
        let Some(&first) = words.first() else { continue };
        match block {
            Some(name) if first.strip_prefix("END_") == Some(name) => {
                if name == "DATA" {
                    sheet.check(number)?;
                    sheets.push(std::mem::take(&mut sheet));
                }
                block = None;
            }
            Some("DATA_FORMAT") => sheet.fields.extend(words.iter().map(|&word| word.into())),
            Some("DATA") => sheet.cells.extend(words.iter().map(|word| (number, word.parse().unwrap_or(f64::NAN)))),
            Some(_) => {}
            None if first.starts_with("BEGIN_") => block = first.strip_prefix("BEGIN_"),
            None if words.len() > 1 => sheet.keywords.push((first.into(), words[1].into())),
            None => sheet.kind = first.into(),
        }
    }
    if block.is_some() || sheets.is_empty() {
        return Err(unfit("this CGATS file is cut short: a BEGIN has no END"));
    }
    Ok(sheets)
}
