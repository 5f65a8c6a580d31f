//! Writing MAT files of version 5, which MATLAB, Octave and SciPy all read.

/// A variable, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub enum Variable {
    /// Columns of equal length.
    Matrix(Vec<Vec<f64>>),
    Text(String),
    Struct(Vec<(String, Variable)>),
    /// A cell array of one row.
    Cell(Vec<Variable>),
}

// The kinds of data element.
const INT8: u32 = 1;
const INT32: u32 = 5;
const UINT32: u32 = 6;
const DOUBLE: u32 = 9;
const MATRIX: u32 = 14;
const UTF16: u32 = 17;
/// The bytes of a field's name, with its closing NUL.
const FIELD_NAME: usize = 64;

impl Variable {
    pub fn row(values: impl IntoIterator<Item = f64>) -> Self {
        Self::Matrix(values.into_iter().map(|value| vec![value]).collect())
    }

    pub fn scalar(value: impl Into<f64>) -> Self {
        Self::row([value.into()])
    }

    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn fields<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Struct(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// A whole file with this one variable in it.
    pub fn to_file(&self, name: &str) -> Vec<u8> {
        let mut file = format!("{:116}", "MATLAB 5.0 MAT-file, written by isocone").into_bytes();
        file.extend([0; 8].iter().chain(&0x0100_u16.to_le_bytes()).chain(b"IM"));
        [file, self.encode(name)].concat()
    }

    fn encode(&self, name: &str) -> Vec<u8> {
        let (class, shape, contents): (u32, [usize; 2], Vec<u8>) = match self {
            Self::Matrix(columns) => {
                let values = columns.iter().flatten().flat_map(|value| value.to_le_bytes());
                (6, [columns.first().map_or(0, Vec::len), columns.len()], element(DOUBLE, values))
            }
            Self::Text(text) => {
                // Readers disagree on the length of a character that takes two units.
                let units: Vec<u16> =
                    text.chars().map(|letter| u16::try_from(u32::from(letter)).unwrap_or(b'?'.into())).collect();
                (
                    4,
                    [usize::from(!units.is_empty()), units.len()],
                    element(UTF16, units.iter().flat_map(|unit| unit.to_le_bytes())),
                )
            }
            Self::Struct(fields) => {
                let padded = |name: &String| {
                    name.bytes().take(FIELD_NAME - 1).chain([0; FIELD_NAME]).take(FIELD_NAME).collect::<Vec<_>>()
                };
                // MATLAB wants the names' length in the short form of an element.
                let mut contents = [INT32 | 4 << 16, FIELD_NAME as u32].map(u32::to_le_bytes).concat();
                contents.extend(element(INT8, fields.iter().flat_map(|(name, _)| padded(name))));
                contents.extend(fields.iter().flat_map(|(_, value)| value.encode("")));
                (2, [1, 1], contents)
            }
            Self::Cell(cells) => (1, [1, cells.len()], cells.iter().flat_map(|cell| cell.encode("")).collect()),
        };
        let flags = element(UINT32, [class, 0].into_iter().flat_map(u32::to_le_bytes));
        let shape = element(INT32, shape.into_iter().flat_map(|size| (size as u32).to_le_bytes()));
        element(MATRIX, [flags, shape, element(INT8, name.bytes()), contents].concat())
    }
}

/// A kind, a length, and the data padded to eight bytes.
fn element(kind: u32, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let data: Vec<u8> = data.into_iter().collect();
    let mut element = [&kind.to_le_bytes()[..], &(data.len() as u32).to_le_bytes(), &data].concat();
    element.resize(element.len().next_multiple_of(8), 0);
    element
}
