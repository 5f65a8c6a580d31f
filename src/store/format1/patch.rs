//! What was on the screen, and why.

use serde::{Deserialize, Serialize};

use super::convert::to_live;
use crate::display::{self, Levels};

#[derive(Serialize, Deserialize)]
pub struct Patch {
    levels: [f64; 3],
    surround: [f64; 3],
    region: Region,
    fill: Fill,
}

impl From<Patch> for display::Patch {
    fn from(stored: Patch) -> Self {
        Self {
            levels: Levels(stored.levels),
            surround: Levels(stored.surround),
            region: stored.region.into(),
            fill: stored.fill.into(),
        }
    }
}

impl From<display::Patch> for Patch {
    fn from(live: display::Patch) -> Self {
        Self { levels: live.levels.0, surround: live.surround.0, region: live.region.into(), fill: live.fill.into() }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Region {
    centre: [f64; 2],
    size: f64,
}

impl From<Region> for display::Region {
    fn from(stored: Region) -> Self {
        Self { centre: stored.centre, size: stored.size }
    }
}

impl From<display::Region> for Region {
    fn from(live: display::Region) -> Self {
        Self { centre: live.centre, size: live.size }
    }
}

#[derive(Serialize, Deserialize)]
enum Fill {
    Uniform,
    Rows,
    Columns,
    Checkerboard,
    Dots,
    Dither(u8),
}

impl From<Fill> for display::Fill {
    fn from(stored: Fill) -> Self {
        match stored {
            Fill::Uniform => Self::Uniform,
            Fill::Rows => Self::Rows,
            Fill::Columns => Self::Columns,
            Fill::Checkerboard => Self::Checkerboard,
            Fill::Dots => Self::Dots,
            Fill::Dither(side) => Self::Dither(side),
        }
    }
}

impl From<display::Fill> for Fill {
    fn from(live: display::Fill) -> Self {
        match live {
            display::Fill::Uniform => Self::Uniform,
            display::Fill::Rows => Self::Rows,
            display::Fill::Columns => Self::Columns,
            display::Fill::Checkerboard => Self::Checkerboard,
            display::Fill::Dots => Self::Dots,
            display::Fill::Dither(side) => Self::Dither(side),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Purpose {
    Ramp,
    Mixture,
    Reference,
    HeldOut,
    Surround,
    Pattern,
    Uniformity,
    WarmUp,
}

to_live!(Purpose, display::Purpose: Ramp, Mixture, Reference, HeldOut, Surround, Pattern, Uniformity, WarmUp);

impl From<display::Purpose> for Purpose {
    fn from(live: display::Purpose) -> Self {
        match live {
            display::Purpose::Ramp => Self::Ramp,
            // Format 2 keeps verifications in a list of their own.
            display::Purpose::Mixture | display::Purpose::Verification => Self::Mixture,
            display::Purpose::Reference => Self::Reference,
            display::Purpose::HeldOut => Self::HeldOut,
            display::Purpose::Surround => Self::Surround,
            display::Purpose::Pattern => Self::Pattern,
            display::Purpose::Uniformity => Self::Uniformity,
            display::Purpose::WarmUp => Self::WarmUp,
        }
    }
}
