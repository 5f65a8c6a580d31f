//! From a text to rows of cells, and from a cell to its number.

use super::{MOST_CELLS, TableError};

/// In order of preference. A space stands for any run of white space.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', b' '];
/// How many lines, from the end of a text, the separator is told from.
const TRIAL_LINES: usize = 500;
const MISSING: [&str; 9] = ["", "nan", "na", "n/a", "#n/a", "null", "none", "-", "--"];

/// A line that is not empty, without its trailing remark and empty cells.
pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    /// Whether it began with a comment mark, which is taken off.
    pub is_comment: bool,
    /// Whether spaces part its cells.
    pub is_spaced: bool,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn count_numbers(&self) -> usize {
        self.cells.iter().filter(|cell| Cell::of(cell).is_number()).count()
    }
}

/// Splits a text by the separator that finds the most rows of numbers.
pub(super) fn split(text: &str) -> Result<Vec<Row>, TableError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text = text.trim_end();
    let trial = &text[text.rmatch_indices('\n').nth(TRIAL_LINES).map_or(0, |(at, _)| at)..];
    let mut best = ((0, 0), b',');
    for separator in SEPARATORS {
        let rows = split_by(trial, separator)?;
        let numeric = || rows.iter().filter(|row| !row.is_comment && row.count_numbers() >= 2);
        let is_whole = |row: &&Row| row.cells.iter().all(|cell| Cell::of(cell) != Cell::Text);
        let score = (numeric().filter(is_whole).count() + numeric().count(), numeric().map(Row::count_numbers).sum());
        if score > best.0 {
            best = (score, separator);
        }
    }
    split_by(text, best.1)
}

fn split_by(text: &str, separator: u8) -> Result<Vec<Row>, TableError> {
    let mut tidied = String::with_capacity(text.len() + 1);
    for line in text.lines() {
        if separator == b' ' {
            line.split_whitespace().for_each(|word| tidied.extend([word, " "]));
        } else {
            tidied.push_str(line);
        }
        tidied.push('\n');
    }
    if tidied.bytes().filter(|&byte| byte == separator).count() > 2 * MOST_CELLS {
        return Err(TableError::TooLarge);
    }
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(tidied.as_bytes());
    let (mut rows, mut record, mut cell_count) = (Vec::new(), csv::StringRecord::new(), 0);
    while reader.read_record(&mut record).map_err(|_| TableError::NotText)? {
        let line = reader.position().line() as usize - 1;
        let row = tidy(line, &record, separator == b' ');
        cell_count += row.cells.len();
        if cell_count > MOST_CELLS {
            return Err(TableError::TooLarge);
        }
        if !row.cells.is_empty() {
            rows.push(row);
        }
    }
    Ok(rows)
}

fn tidy(line: usize, record: &csv::StringRecord, is_spaced: bool) -> Row {
    let mut cells: Vec<String> = record.iter().map(|cell| cell.trim().trim_matches(['"', '\'']).to_owned()).collect();
    let first = cells.first().map_or("", String::as_str);
    let is_spreadsheet_error = first.ends_with(['!', '?']) && !first.contains(|c: char| c == ' ' || c.is_lowercase());
    let is_marked = ["#", "//", "%"].iter().any(|mark| first.starts_with(mark));
    let is_comment = is_marked && !is_spreadsheet_error && Cell::of(first) == Cell::Text;
    if is_comment {
        cells[0] = first.trim_start_matches(['#', '/', '%', ' ']).to_owned();
        if cells[0].is_empty() {
            cells.remove(0);
        }
    } else if let Some(at) = cells.iter().position(|cell| cell == "#" || cell.starts_with("# ") || cell.contains(" #"))
        && cells.first().is_some_and(|cell| Cell::of(cell).is_number())
    {
        cells.truncate(at + 1);
        cells[at] = cells[at].split('#').next().unwrap_or_default().trim().to_owned();
    }
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    Row { line, cells, is_comment, is_spaced }
}

/// Whether a cell says that it has no value.
pub(in crate::exchange) fn is_missing(text: &str) -> bool {
    MISSING.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    Missing,
    Text,
    /// With the decimal mark that it shows, if any.
    Number(f64, Option<char>),
    /// Such as 1,234: its value if the mark is the decimal one, and if it parts thousands.
    Either {
        mark: char,
        decimal: f64,
        grouped: f64,
    },
}

impl Cell {
    pub fn of(text: &str) -> Self {
        if is_missing(text) {
            return Self::Missing;
        }
        let (digits, unit) = text.strip_suffix('%').map_or((text, 1.0), |digits| (digits.trim_end(), 100.0));
        let read = |decimal: char, thousands: char| Some(number(digits, decimal, thousands)? / unit);
        match (read('.', ','), read(',', '.')) {
            (Some(point), Some(comma)) if point == comma => Self::Number(point, None),
            (Some(decimal), Some(grouped)) if text.contains('.') => Self::Either { mark: '.', decimal, grouped },
            (Some(grouped), Some(decimal)) => Self::Either { mark: ',', decimal, grouped },
            (Some(value), None) => Self::Number(value, Some('.')),
            (None, Some(value)) => Self::Number(value, Some(',')),
            (None, None) => Self::Text,
        }
    }

    pub fn is_number(self) -> bool {
        !matches!(self, Self::Missing | Self::Text)
    }
}

/// A finite number written with these marks, its thousands in proper groups of three.
fn number(text: &str, decimal: char, thousands: char) -> Option<f64> {
    let is_gap = |letter: char| [thousands, '\'', '\u{a0}', '\u{202f}'].contains(&letter);
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    if let Some((lead, groups)) = whole.trim_start_matches(['-', '+', '−']).split_once(is_gap) {
        let is_group = |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        if !(1..=3).contains(&lead.len()) || lead.starts_with('0') || !groups.split(is_gap).all(is_group) {
            return None;
        }
    }
    if fraction.contains(is_gap) || text.ends_with(',') {
        return None;
    }
    let plain = |letter: char| match letter {
        '−' => '-',
        _ if letter == decimal => '.',
        _ => letter,
    };
    let text: String = text.chars().filter(|&letter| !is_gap(letter)).map(plain).collect();
    text.parse().ok().filter(|value: &f64| value.is_finite())
}
