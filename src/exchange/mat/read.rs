//! Telling the versions apart, and the limits that they share.

use super::{Value, hdf5, level4, level5};

const MOST_UNPACKED_MEGABYTES: usize = 100;
const MOST_VALUES: usize = 200_000;
const MOST_DEPTH: usize = 32;

/// Why a MAT file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MatError {
    #[error("the MAT file is cut short or damaged: {0}")]
    Damaged(&'static str),
    #[error(
        "the MAT file is too large: the limits are {MOST_UNPACKED_MEGABYTES} MB unpacked and {MOST_VALUES} fields and \
         cells (a tenth as many in v7.3). Save the calibration in a file of its own"
    )]
    TooLarge,
    #[error("the MAT file's structs and cells are nested more than {MOST_DEPTH} deep")]
    TooDeep,
    #[error(
        "this MAT v7.3 file cannot be read ({0}). In MATLAB, save it again: s = load('old.mat'); \
         save('new.mat', '-struct', 's', '-v7')"
    )]
    Hdf5(String),
}

/// What a file may still use.
pub(super) struct Budget {
    bytes: usize,
    values: usize,
}

impl Budget {
    pub fn spend_bytes(&mut self, bytes: usize) -> Result<(), MatError> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(MatError::TooLarge)?;
        Ok(())
    }

    pub fn spend_values(&mut self, values: usize, depth: usize) -> Result<(), MatError> {
        self.values = self.values.checked_sub(values).ok_or(MatError::TooLarge)?;
        if depth > MOST_DEPTH { Err(MatError::TooDeep) } else { Ok(()) }
    }
}

enum Version {
    Four,
    Five { is_big_endian: bool },
    Hdf5,
}

/// The header's text is no guide: v7.3 files may call themselves 7.0.
fn version(bytes: &[u8]) -> Option<Version> {
    match bytes.get(124..128) {
        Some(b"\x00\x01IM") => Some(Version::Five { is_big_endian: false }),
        Some(b"\x01\x00MI") => Some(Version::Five { is_big_endian: true }),
        Some(b"\x00\x02IM" | b"\x02\x00MI") => Some(Version::Hdf5),
        _ => level4::begins(bytes).then_some(Version::Four),
    }
}

/// Whether some bytes begin as a MAT file does.
pub fn is_mat(bytes: &[u8]) -> bool {
    version(bytes).is_some() || bytes.starts_with(b"MATLAB ") && bytes.len() < 128
}

/// The variables of a MAT file of version 4, 5, 7 or 7.3, as the fields of one struct.
pub fn read(bytes: &[u8]) -> Result<Value, MatError> {
    let budget = &mut Budget { bytes: MOST_UNPACKED_MEGABYTES * 1_000_000, values: MOST_VALUES };
    match version(bytes).ok_or(MatError::Damaged("it has no header"))? {
        Version::Four => level4::read(bytes, budget),
        Version::Five { is_big_endian } => level5::read(bytes, is_big_endian, budget),
        Version::Hdf5 => hdf5::read(bytes, budget),
    }
}
