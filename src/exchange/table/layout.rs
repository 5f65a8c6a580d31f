//! Telling a table's numbers from the title, header and remarks around them.

use super::cells::{Cell, Row};
use super::{Column, MOST_CELLS, Table, TableError, Values, quoted};

pub(super) fn arrange(rows: &[Row]) -> Result<Table, TableError> {
    let numeric = numeric_columns(rows);
    let &[key, _, ..] = numeric.as_slice() else { return Err(TableError::NoRows) };
    // A row with a number in the first column is data, so that a slip in it is an error and not a title.
    let is_keyed = |row: &Row| !row.is_comment && Cell::of(row.cell(key)).is_number();
    let is_data = |row: &Row| is_keyed(row) && row.count_numbers() >= 2 && stray_text(row, &numeric).is_none();
    let mut start = rows.iter().position(is_data).ok_or(TableError::NoRows)?;
    start -= rows[..start].iter().rev().take_while(|row| is_keyed(row) && row.cells.len() > key + 1).count();
    let is_in_table = |row: &Row| !row.is_comment && row.cell(key).starts_with(|letter: char| letter.is_ascii_digit());
    let end = 1 + rows
        .iter()
        .rposition(|row| is_keyed(row) || (is_in_table(row) && row.count_numbers() > 0))
        .unwrap_or(start);

    let repeats_header = |row: &Row| rows[..start].iter().rev().take(3).any(|above| above.cells == row.cells);
    let body: Vec<&Row> = rows[start..end].iter().filter(|row| !row.is_comment && !repeats_header(row)).collect();
    if let Some((row, column)) = body.iter().find_map(|row| Some((row, stray_text(row, &numeric)?))) {
        return Err(not_a_number(row, column));
    }
    let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    if width * body.len() > MOST_CELLS {
        return Err(TableError::TooLarge);
    }
    let mut warnings: Vec<String> = rows[end..]
        .iter()
        .filter(|row| !row.is_comment && row.count_numbers() > 0)
        .take(3)
        .map(|row| format!("line {} was passed over, as it begins with {}", row.line, quoted(row.cell(key))))
        .collect();
    let names = header(&rows[..start], &body, &numeric, &mut warnings)?;

    let marks = Marks::of(&body, &numeric);
    let mut columns = Vec::new();
    for column in 0..width {
        if body.iter().all(|row| Cell::of(row.cell(column)) == Cell::Missing) {
            let name = names.get(column).filter(|name| !name.is_empty());
            warnings.extend(name.map(|name| format!("column {} ({}) has no values", column + 1, quoted(name))));
            continue;
        }
        let values = if numeric.binary_search(&column).is_ok() {
            Values::Numbers(body.iter().map(|row| marks.value(row, column)).collect::<Result<_, _>>()?)
        } else {
            Values::Text(body.iter().map(|row| row.cell(column).to_owned()).collect())
        };
        columns.push(Column { number: column + 1, name: names.get(column).cloned().unwrap_or_default(), values });
    }
    Ok(Table { columns, lines: body.iter().map(|row| row.line).collect(), warnings })
}

/// The columns that hold more numbers than text, in rows that are at least half numbers.
fn numeric_columns(rows: &[Row]) -> Vec<usize> {
    let mut votes: Vec<i32> = Vec::new();
    let mut is_above_table = true;
    for row in rows.iter().filter(|row| !row.is_comment) {
        let cells: Vec<Cell> = row.cells.iter().map(|cell| Cell::of(cell)).collect();
        let numbers = cells.iter().filter(|cell| cell.is_number()).count();
        let is_title = is_above_table && !cells[0].is_number() && 2 * numbers < cells.len();
        if numbers < 2 || is_title {
            continue;
        }
        is_above_table = false;
        votes.resize(votes.len().max(cells.len()), 0);
        for (vote, cell) in votes.iter_mut().zip(cells) {
            *vote += i32::from(cell.is_number()) - i32::from(cell == Cell::Text);
        }
    }
    (0..votes.len()).filter(|&column| votes[column] > 0).collect()
}

/// The first column of numbers in which a row has text.
fn stray_text(row: &Row, numeric: &[usize]) -> Option<usize> {
    numeric.iter().copied().take_while(|&at| at < row.cells.len()).find(|&at| Cell::of(row.cell(at)) == Cell::Text)
}

fn not_a_number(row: &Row, column: usize) -> TableError {
    let problem = format!("{} is not a number", quoted(row.cell(column)));
    TableError::Cell { line: row.line, column: column + 1, problem }
}

/// The columns' names, from the lines above the numbers. Empty if there are none.
fn header(
    above: &[Row],
    body: &[&Row],
    numeric: &[usize],
    warnings: &mut Vec<String>,
) -> Result<Vec<String>, TableError> {
    let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let is_header = |row: &&Row| row.cells.iter().filter(|cell| !cell.is_empty()).nth(1).is_some();
    let mut candidates = above.iter().rev().filter(|row| !row.is_comment).filter(is_header);
    let commented = || above.iter().rev().filter(is_header).find(|row| with_units(row).len() == width);
    let Some(row) = candidates.next().or_else(commented) else { return Ok(Vec::new()) };

    // Columns may be named by rising whole numbers; other numbers are a first row with a slip in it.
    let value = |&column: &usize| match Cell::of(row.cell(column)) {
        Cell::Number(value, _) | Cell::Either { decimal: value, .. } => Some(value),
        Cell::Missing | Cell::Text => None,
    };
    let numbers: Vec<f64> = numeric[1..].iter().filter_map(value).collect();
    let are_names = numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b) && numbers[0].fract() == 0.0;
    if numbers.len() + 1 == numeric.len() && row.cells.len() == width && !are_names && !row.is_comment {
        return Err(not_a_number(row, numeric[0]));
    }

    let is_unit =
        |cell: &String| cell == "-" || cell.starts_with(['(', '[', '%']) || cell.to_lowercase().starts_with("cd/");
    if let Some(upper) = candidates.next().filter(|upper| upper.cells.len() == width)
        && row.cells.len() <= width
        && row.cells.last().is_some_and(is_unit)
        && !upper.cells.iter().any(|cell| cell.contains(':'))
    {
        return Ok((0..width).map(|at| format!("{} {}", upper.cell(at), row.cell(at)).trim().to_owned()).collect());
    }
    let mut names = with_units(row);
    // R leaves its column of row numbers out of the header.
    if names.len() + 1 == width && body.iter().zip(1..).all(|(row, count)| row.cell(0) == count.to_string()) {
        names.insert(0, String::new());
    }
    let unnamed =
        |row: &&Row| Some((row.line, *numeric.iter().find(|&&at| at >= names.len() && !row.cell(at).is_empty())?));
    if let Some((line, column)) = body.iter().find_map(unnamed) {
        let problem = format!(
            "the header on line {} has no name for this cell: name every column, and if the commas are decimal \
             marks, part the cells with semicolons",
            row.line
        );
        return Err(TableError::Cell { line, column: column + 1, problem });
    }
    if names.len() > width {
        let problem = format!("the header on line {} has {} names for {width} columns", row.line, names.len());
        // Parted by spaces, the names may have several words each, and which goes where is unknown.
        if row.is_spaced {
            warnings.push(format!("{problem}, so it was passed over and the columns were taken in order"));
            return Ok(Vec::new());
        }
        warnings.push(format!("{problem}; the last have no values"));
    }
    Ok(names)
}

/// A header's names. Where spaces part the cells, a bracketed unit rejoins the name before it.
fn with_units(row: &Row) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for cell in &row.cells {
        match names.last_mut() {
            Some(name) if row.is_spaced && cell.starts_with(['(', '[']) => name.extend([" ", cell]),
            _ => names.push(cell.clone()),
        }
    }
    names
}

/// The decimal marks that a table's numbers show beyond doubt.
struct Marks {
    point: bool,
    comma: bool,
}

impl Marks {
    fn of(body: &[&Row], numeric: &[usize]) -> Self {
        let mut marks = Self { point: false, comma: false };
        for cell in body.iter().flat_map(|row| numeric.iter().map(|&column| Cell::of(row.cell(column)))) {
            marks.point |= matches!(cell, Cell::Number(_, Some('.')));
            marks.comma |= matches!(cell, Cell::Number(_, Some(',')));
        }
        marks
    }

    fn value(&self, row: &Row, column: usize) -> Result<Option<f64>, TableError> {
        Ok(match (Cell::of(row.cell(column)), self.point, self.comma) {
            (Cell::Missing | Cell::Text, ..) => None,
            (Cell::Number(value, _), ..) => Some(value),
            (Cell::Either { mark: '.', decimal, .. }, _, false)
            | (Cell::Either { mark: ',', decimal, .. }, false, true) => Some(decimal),
            (Cell::Either { grouped, .. }, point, comma) if point != comma => Some(grouped),
            (Cell::Either { decimal, grouped, .. }, ..) => {
                let problem = format!(
                    "{} could be {decimal} or {grouped}: use one decimal mark throughout, and none for thousands",
                    quoted(row.cell(column))
                );
                return Err(TableError::Cell { line: row.line, column: column + 1, problem });
            }
        })
    }
}
