//! A matrix and curves ICC profile, in version 2.2: ArgyllCMS refuses version 4.

use nalgebra::{Matrix3, Vector3};

use super::curves::intensities;
use super::{ascii, note};
use crate::colour::Xyz;
use crate::display::{Depth, ModelError};
use crate::exchange::Provenance;
use crate::exchange::provenance::UNDATED;
use crate::profile::Profile;
use crate::screen::{Ramp, VideoTable};
use crate::view::display::caption;

/// The white of the profile connection space.
pub const D50: Vector3<f64> = Vector3::new(0.9642, 1.0, 0.8249);
const BRADFORD: Matrix3<f64> = Matrix3::new(0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296);
const HEADER_BYTES: usize = 128;

pub fn write(profile: &Profile) -> Result<Vec<u8>, ModelError> {
    let spectra = profile.model.spectra()?;
    let guns = spectra.primaries();
    // The format has no ambient, so it goes in as a floor under each gun's curve.
    let floors = (guns.try_inverse().ok_or(ModelError::Singular)? * Vector3::from(Xyz::of(&spectra.ambient).0))
        .map(|floor| floor.max(0.0));
    let primaries = guns * Matrix3::from_diagonal(&floors.add_scalar(1.0));
    let white = primaries.column_sum();
    let adapted = adaptation(white) * primaries;

    let mut provenance = Provenance::of_additive_part(profile);
    if !profile.has_date() {
        provenance = provenance.with("date", UNDATED);
    }
    let mut tags = vec![
        (*b"desc", description(&caption(profile))),
        (*b"dmdd", description(&note(&provenance))),
        (*b"cprt", typed(b"text", ascii(&note(&provenance)).bytes().chain([0]))),
        (*b"wtpt", xyz(white / white.y)),
    ];
    if !profile.is_relative() {
        tags.push((*b"lumi", xyz(Vector3::new(0.0, white.y.min(32_767.0), 0.0))));
    }
    for (gun, (letter, table)) in b"rgb".iter().zip(intensities(&profile.model, Depth::EIGHT)).enumerate() {
        let entries =
            table.iter().map(|intensity| ((intensity + floors[gun]) / (1.0 + floors[gun]) * 65535.0).round() as u16);
        let curve = (table.len() as u32).to_be_bytes().into_iter().chain(entries.flat_map(u16::to_be_bytes));
        tags.push(([*letter, b'X', b'Y', b'Z'], xyz(adapted.column(gun).into())));
        tags.push(([*letter, b'T', b'R', b'C'], typed(b"curv", curve)));
    }
    // A system that installs the profile loads this table, or without one the identity.
    if let VideoTable::Custom(Ramp(channels)) = &profile.conditions.mode.video_table {
        let words = [0, 0, 3, channels[0].len() as u16, 2].into_iter().chain(channels.concat());
        tags.push((*b"vcgt", typed(b"vcgt", words.flat_map(u16::to_be_bytes))));
    }
    Ok(assemble(profile, tags))
}

/// Bradford's transform, from XYZ under some `white` to XYZ under D50 (ICC.1:2010, annex E).
pub fn adaptation(white: Vector3<f64>) -> Matrix3<f64> {
    let scaling = Matrix3::from_diagonal(&(BRADFORD * D50).component_div(&(BRADFORD * white)));
    BRADFORD.try_inverse().unwrap_or_default() * scaling * BRADFORD
}

fn assemble(profile: &Profile, tags: Vec<([u8; 4], Vec<u8>)>) -> Vec<u8> {
    let start = HEADER_BYTES + 4 + 12 * tags.len();
    let (mut table, mut data) = ((tags.len() as u32).to_be_bytes().to_vec(), Vec::new());
    for (signature, contents) in tags {
        table.extend(
            signature
                .into_iter()
                .chain([start + data.len(), contents.len()].into_iter().flat_map(|size| (size as u32).to_be_bytes())),
        );
        data.extend(contents);
        data.resize(data.len().next_multiple_of(4), 0);
    }
    let date = profile.conditions.date.to_zoned(jiff::tz::TimeZone::UTC);
    let date = [
        date.year(),
        date.month().into(),
        date.day().into(),
        date.hour().into(),
        date.minute().into(),
        date.second().into(),
    ];
    let mut header = vec![0; HEADER_BYTES];
    for (offset, field) in [
        (0, &((start + data.len()) as u32).to_be_bytes()[..]),
        (8, &[2, 0x20, 0, 0]),
        (12, b"mntrRGB XYZ "),
        (24, &date.map(i16::to_be_bytes).concat()),
        (36, b"acsp"),
        (68, &fixed(D50)),
    ] {
        header[offset..][..field.len()].copy_from_slice(field);
    }
    [header, table, data].concat()
}

fn typed(kind: &[u8; 4], contents: impl IntoIterator<Item = u8>) -> Vec<u8> {
    kind.iter().copied().chain([0; 4]).chain(contents).collect()
}

/// Numbers with 16 bits after the point.
fn fixed(values: Vector3<f64>) -> Vec<u8> {
    values.iter().flat_map(|value| ((value * 65536.0).round() as i32).to_be_bytes()).collect()
}

fn xyz(values: Vector3<f64>) -> Vec<u8> {
    typed(b"XYZ ", fixed(values))
}

fn description(text: &str) -> Vec<u8> {
    /// The Unicode and Macintosh versions of the text, both empty.
    const TRANSLATIONS: [u8; 78] = [0; 78];
    let text = ascii(text) + "\0";
    typed(b"desc", (text.len() as u32).to_be_bytes().into_iter().chain(text.bytes()).chain(TRANSLATIONS))
}
