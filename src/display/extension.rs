//! What more to measure, once a plan's own patches show that a display breaks the model.
//!
//! The constants are isocone's own choices.

use std::array::from_fn;
use std::fmt;

use super::checks::{self, Verdict};
use super::frame::FrameLoad;
use super::joint::Joint;
use super::{Gun, Levels, Patch, Purpose, Reading};

/// The model is good enough when its error at left-out readings is this share of the light.
const SMALL_ENOUGH: f64 = 0.0008;
/// That error is believed from so many readings on.
const FEWEST_READINGS: usize = 65;
/// The model is fitted again after so many patches.
const BATCH: usize = 14;
/// Where steps are irregular, each gun is read twice at every code within so many of the background's.
const CODES_AROUND: i32 = 10;

/// Why a run goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    /// With the model's error at left-out readings, as a share of the light.
    NotAdditive(f64),
    /// That error looks small, but the model was chosen on the very readings that it comes from.
    Untried,
    IrregularSteps,
    WholeFrame,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAdditive(error) => write!(
                formatter,
                "the display is not additive, and the model's left-out error is still {:.2}% ({}% would do)",
                100.0 * error,
                100.0 * SMALL_ENOUGH
            ),
            Self::Untried => formatter.write_str("the display is not additive, and its model rests on few readings"),
            Self::IrregularSteps => formatter.write_str("the codes' steps are uneven"),
            Self::WholeFrame => formatter.write_str("the light depends on the whole frame"),
        }
    }
}

/// Some more patches, with the reason for them.
#[derive(Clone, Debug, PartialEq)]
pub struct Extension {
    pub reason: Reason,
    pub patches: Vec<(Purpose, Patch)>,
}

/// `None` if the readings are enough.
pub(super) fn wanted(joint: &Joint, readings: &[Reading]) -> Option<Extension> {
    let home = readings.iter().find(|reading| reading.purpose == Purpose::Reference)?.patch;
    let is_unread = |(_, patch): &(Purpose, Patch)| readings.iter().all(|reading| reading.patch != *patch);
    let plain = |levels: Levels| {
        let purpose = if levels.lone_gun().is_some() { Purpose::Ramp } else { Purpose::Mixture };
        (purpose, Patch { levels, ..home })
    };
    let unless_empty = |reason, patches: Vec<_>| (!patches.is_empty()).then_some(Extension { reason, patches });

    let of_frame = || {
        let check = checks::surround(&joint.description().0)?;
        let surrounds = FrameLoad::surrounds().map(|surround| (Purpose::Surround, Patch { surround, ..home }));
        unless_empty(Reason::WholeFrame, surrounds.filter(is_unread).collect())
            .filter(|_| check.verdict >= Verdict::Warn)
    };
    let of_steps = || {
        let patches = neighbours(home.levels).map(plain).filter(is_unread).collect();
        unless_empty(Reason::IrregularSteps, patches).filter(|_| joint.has_irregular_steps())
    };
    let of_mixing = || {
        let reason = match joint.left_out_error() {
            _ if joint.is_additive() => return None,
            error if error > SMALL_ENOUGH => Reason::NotAdditive(error),
            _ if joint.rows().count() < FEWEST_READINGS => Reason::Untried,
            _ => return None,
        };
        // Every mixture is judged against these four, so none may rest on one reading.
        let corners = Gun::ALL.map(|gun| Levels::only(gun, Levels::MAX)).map(plain);
        let is_read_once =
            |(_, patch): &(Purpose, Patch)| joint.rows().filter(|row| row.point.patch == *patch).count() < 2;
        let mut patches = Vec::from_iter(corners.into_iter().chain([plain(Levels::WHITE)]).filter(is_read_once));
        patches.extend(joint.most_telling(home.levels, BATCH - patches.len()).into_iter().map(plain));
        unless_empty(reason, patches)
    };
    of_frame().or_else(of_steps).or_else(of_mixing)
}

/// Each gun goes through the codes around its own in another order, so that no step looks like the meter's noise.
fn neighbours(focus: Levels) -> impl Iterator<Item = Levels> {
    /// None shares a factor with the number of codes.
    const STRIDES: [[i32; 3]; 2] = [[1, 8, 13], [1, 5, 17]];
    let count = 2 * CODES_AROUND + 1;
    (0..2 * count).map(move |turn| {
        let (round, gun_order) = (turn / count, STRIDES[usize::from(turn >= count)]);
        let offset = |gun: usize| f64::from((turn * gun_order[gun] + round * gun as i32) % count - CODES_AROUND);
        Levels(from_fn(|gun| (focus.0[gun] + offset(gun)).clamp(0.0, Levels::MAX)))
    })
}
