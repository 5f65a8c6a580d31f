//! What must go with every number that comes from a profile.

use std::fmt;

use crate::display::Borrowed;
use crate::display::checks::{Check, Verdict};
use crate::instrument::Remarked;

/// A limit on a profile's numbers. Those that the profile's file keeps as text are text here too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caveat<'a> {
    /// It describes no real screen.
    Simulated,
    /// What the meter's driver could not confirm.
    Meter(&'a str),
    /// A doubt that the meter had about some of its readings.
    Readings(Remarked),
    /// What an import assumed or corrected, or what its file cannot give.
    ImportLabel(&'a str),
    /// The spectra are another display's.
    BorrowedSpectra(&'a Borrowed),
    /// A check that warned or failed.
    Check(&'a Check),
    /// What was unusual in an imported file.
    ImportWarning(&'a str),
    /// A warning from the fit.
    Fit(&'a str),
}

impl fmt::Display for Caveat<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Simulated => formatter.write_str("simulated display: these numbers describe no real screen"),
            Self::BorrowedSpectra(Borrowed { from, matches_chromaticity }) => {
                let matched = if *matches_chromaticity { "colours" } else { "luminances" };
                write!(
                    formatter,
                    "H is an estimate: the spectra are borrowed from {from} and matched to the measured {matched}"
                )
            }
            Self::Readings(remarked) => remarked.fmt(formatter),
            Self::Check(check) => {
                let outcome = match check.verdict {
                    Verdict::Fail => "failed",
                    Verdict::Unsure => "undecided",
                    _ => "doubtful",
                };
                let title = check.assumption.about().title.to_lowercase();
                write!(formatter, "{outcome} check, {title}: {}", check.account())
            }
            Self::Meter(text) | Self::ImportLabel(text) | Self::ImportWarning(text) | Self::Fit(text) => {
                formatter.write_str(text)
            }
        }
    }
}
