//! An Excel workbook's sheets, as tab-separated text.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};

use super::{MOST_CELLS, MOST_MEGABYTES, Table, TableError, quoted};

/// How every zip archive begins.
pub(super) const SIGNATURE: &[u8] = b"PK\x03\x04";
const MOST_BYTES: u64 = MOST_MEGABYTES * 1_000_000;
const MOST_SHEETS: usize = 100;

fn damaged(cause: impl ToString) -> TableError {
    TableError::Unclear(format!(
        "this is not an xlsx workbook that can be read ({}): save it as CSV",
        cause.to_string()
    ))
}

/// The table on the first sheet that has one.
pub(super) fn read(bytes: &[u8]) -> Result<Table, TableError> {
    check_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let names = workbook.sheet_names();
    for name in names.iter().take(MOST_SHEETS) {
        match Table::parse(&text(&mut workbook, name)?) {
            Err(TableError::NoRows) => {}
            Ok(mut table) if names.len() > 1 => {
                table.warnings.push(format!("of {} sheets, only {} was read", names.len(), quoted(name)));
                return Ok(table);
            }
            outcome => return outcome,
        }
    }
    Err(TableError::NoRows)
}

/// Unpacks into nothing, since the sizes that an archive declares may be false.
fn check_size(bytes: &[u8]) -> Result<(), TableError> {
    let (mut archive, mut left) = (zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?, MOST_BYTES);
    for index in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(index).map_err(damaged)?.take(left + 1), &mut io::sink());
        left = left.checked_sub(size.map_err(damaged)?).ok_or(TableError::TooLarge)?;
    }
    Ok(())
}

/// Lines and columns are the sheet's own, so messages point at the right cell.
fn text(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<String, TableError> {
    let mut cells = match workbook.worksheet_cells_reader(sheet) {
        Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(String::new()),
        cells => cells.map_err(damaged)?,
    };
    let (mut text, mut last) = (String::new(), (0, 0));
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let value = match cell.get_value() {
            DataRef::Empty => continue,
            DataRef::Int(number) => number.to_string(),
            DataRef::Float(number) => format!("{number:?}"),
            DataRef::String(text) => text.clone(),
            DataRef::SharedString(text) => (*text).into(),
            DataRef::Error(error) => error.to_string(),
            DataRef::Bool(truth) => truth.to_string(),
            DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => "a date".into(),
        };
        let (row, column) = cell.get_position();
        if (row, column) < last {
            return Err(damaged("its cells are out of order"));
        }
        if row.max(column) as usize > MOST_CELLS || text.len() as u64 > MOST_BYTES {
            return Err(TableError::TooLarge);
        }
        text += &"\n".repeat((row - last.0) as usize);
        text += &"\t".repeat((column - if row == last.0 { last.1 } else { 0 }) as usize);
        text += &value.replace(['\t', '\n', '\r', '"'], " ");
        last = (row, column);
    }
    Ok(text)
}
