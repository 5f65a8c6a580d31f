//! ArgyllCMS calibration curves, for `dispwin` to load into the video card.

use super::{ascii, note};
use crate::exchange::Sheet;
use crate::profile::Profile;

const ENTRIES: usize = 256;

pub fn write(profile: &Profile) -> Vec<u8> {
    let sheet = Sheet::linearising(profile, ENTRIES).expect("256 entries is a size that can be served");
    let description = ascii(&note(&sheet.provenance)).replace('"', "'");
    let mut text = format!(
        "CAL\n\nDESCRIPTOR \"{description}\"\nORIGINATOR \"isocone\"\nCREATED \"{}\"\nDEVICE_CLASS \"DISPLAY\"\n\
         COLOR_REP \"RGB\"\nTARGET_GAMMA \"1.0\"\n\nNUMBER_OF_FIELDS 4\nBEGIN_DATA_FORMAT\nRGB_I RGB_R RGB_G RGB_B\n\
         END_DATA_FORMAT\n\nNUMBER_OF_SETS {ENTRIES}\nBEGIN_DATA\n",
        profile.conditions.date.strftime("%a %b %e %H:%M:%S %Y")
    );
    for (entry, row) in sheet.rows().enumerate() {
        text += &format!("{:.8} {:.8} {:.8} {:.8}\n", entry as f64 / (ENTRIES - 1) as f64, row[0], row[1], row[2]);
    }
    (text + "END_DATA\n").into_bytes()
}
