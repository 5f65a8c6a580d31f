//! A table for the graphics card.

use crate::display::Gun;
use crate::exchange::{Provenance, Sheet};
use crate::profile::Profile;
use crate::screen::VideoTable;
use crate::stimulus::{SeriesError, linearising_table};

impl Sheet {
    /// A video lookup table that makes light linear. It takes the place of the one that the profile
    /// was measured through, so that one is worked into it.
    pub fn linearising(profile: &Profile, entries: usize) -> Result<Self, SeriesError> {
        let mut drives = linearising_table(&profile.model, entries)?;
        let measured_through = &profile.conditions.mode.video_table;
        if let VideoTable::Custom(ramp) = measured_through {
            drives.iter_mut().for_each(|drives| *drives = ramp.output(*drives));
        }
        let provenance = Provenance::of_additive_part(profile)
            .with("video_table", format!("this one, in place of: {measured_through}"));
        let columns = Self::three_columns(Gun::ALL.map(Gun::name), &drives).into();
        Ok(Self { title: "Linearising table".into(), columns, provenance })
    }
}
