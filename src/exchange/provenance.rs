//! What every exported stimulus says about itself.

use std::fmt::Display;

use serde_json::{Map, Value};

use crate::colour::{Contrast, Observer};
use crate::files::{self, Batch, Destination, FileError};
use crate::profile::Profile;
use crate::stimulus::{Delivered, Delivery, Palette, cost_of_additive_part};
use crate::view::display::caption;

/// Goes with a date that a format insists on, when the calibration's is unknown.
pub(super) const UNDATED: &str = "that of an import, as the calibration is undated";

/// The fields with which a result's JSON says where it comes from.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Source {
    pub display: String,
    pub date: Option<jiff::Timestamp>,
    pub checksum: String,
    pub simulated: bool,
    /// The spectra are borrowed.
    pub estimated: bool,
    /// The unit of light is arbitrary.
    pub relative: bool,
    pub observer: String,
}

impl Source {
    pub fn of(profile: &Profile, observer: &Observer) -> Self {
        Self {
            display: profile.name().into(),
            date: profile.date(),
            checksum: profile.checksum(),
            simulated: profile.is_simulated(),
            estimated: profile.borrowed().is_some(),
            relative: profile.is_relative(),
            observer: observer.to_string(),
        }
    }
}

/// Where some numbers come from, and the conditions under which they hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Provenance {
    pub facts: Vec<(&'static str, String)>,
    /// The profile's labels, and other warnings.
    pub labels: Vec<String>,
}

impl Provenance {
    /// That of numbers which rest on no profile.
    pub fn bare() -> Self {
        Self { facts: Vec::new(), labels: Vec::new() }.with("software", concat!("isocone ", env!("CARGO_PKG_VERSION")))
    }

    pub fn of(profile: &Profile) -> Self {
        Self { labels: profile.labels(), ..Self::bare() }
            .with("origin", caption(profile))
            .with("checksum", profile.checksum())
            .with("mode", &profile.conditions.mode)
            .with("video_table", &profile.conditions.mode.video_table)
    }

    /// That of a file that holds only H and the curves, with what that costs.
    pub fn of_additive_part(profile: &Profile) -> Self {
        let mut provenance = Self::of(profile);
        provenance.labels.extend(additive_part_warning(profile));
        provenance
    }

    /// That of codes from a palette.
    pub fn of_codes(profile: &Profile, palette: &Palette, delivery: Delivery) -> Self {
        let [red, green, blue] = palette.background();
        let provenance = Self::of(profile)
            .with("observer", palette.observer())
            .with("background", format!("{red},{green},{blue}"))
            .with("bits", palette.depth().bits())
            .with("delivery", delivery);
        palette.other_area().into_iter().fold(provenance, |provenance, area| provenance.with("area", area))
    }

    /// That of an image's codes, with the most that a slow amplifier does to its dither.
    pub fn of_image(profile: &Profile, palette: &Palette, delivery: Delivery) -> Self {
        let mut provenance = Self::of_codes(profile, palette, delivery);
        if let Some(packing) = palette.packing() {
            provenance = provenance.with("pack", packing.name());
        }
        match palette.worst_dither_cost(&profile.checks).filter(|_| delivery.mixes_pixels()) {
            Some(cost) => provenance.with_contrast("dither_cost", cost),
            None => provenance,
        }
    }

    /// Adds what an image's pixels really give, with a warning if that misses the request.
    #[must_use]
    pub fn with_delivered(mut self, delivered: Delivered) -> Self {
        self.labels.extend(delivered.warning());
        self.with_contrast("contrast", delivered.asked)
            .with_contrast("achieved", delivered.achieved)
            .with("leak", rounded(delivered.leak()))
    }

    #[must_use]
    pub fn with_contrast(self, name: &'static str, contrast: Contrast) -> Self {
        self.with(name, contrast.0.map(|cone| rounded(cone).to_string()).join(","))
    }

    /// Adds a fact, or replaces the one of that name.
    #[must_use]
    pub fn with(mut self, name: &'static str, value: impl Display) -> Self {
        self.facts.retain(|(other, _)| *other != name);
        self.facts.push((name, value.to_string()));
        self
    }

    /// The facts and then the warnings, each as a name and one line of text.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, String)> {
        let facts = self.facts.iter().map(|(name, value)| (*name, value));
        let labels = self.labels.iter().map(|label| ("warning", label));
        facts.chain(labels).map(|(name, text)| (name, text.replace(char::is_control, " ")))
    }

    /// Writes it as JSON beside a file that has no room for it: `NAME.npy.json` for `NAME.npy`.
    pub fn write_beside(&self, file: &Destination, batch: &Batch) -> Result<(), FileError> {
        let path = file.path.with_added_extension("json");
        let mut fields: Map<_, _> = self.facts.iter().map(|(name, value)| ((*name).into(), value[..].into())).collect();
        fields.insert("warnings".into(), self.labels.clone().into());
        // One that has outlived its file describes nothing.
        let old = files::read(&path, 1).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
        let is_ours = old.is_some_and(|old| old["software"].as_str().is_some_and(|name| name.starts_with("isocone ")));
        let text = format!("{:#}\n", Value::Object(fields));
        batch.write(&Destination { path, replace: file.replace || is_ours }, text.as_bytes())
    }
}

/// What a file loses that holds only H and the curves. It is for the standard observer.
fn additive_part_warning(profile: &Profile) -> Option<String> {
    let cost = cost_of_additive_part(&profile.model, &Observer::default(), profile.depth())?;
    let probes =
        if profile.model.spectra().is_ok() { "a 10% L, 10% M or 50% S stimulus" } else { "a 10% step of luminance" };
    Some(format!(
        "this file holds only the sum of the guns, and no correction for {}. That costs up to {:.2} points in {probes}: \
         make the stimuli with isocone itself",
        profile.model.mixing.as_ref()?.describe(),
        100.0 * cost
    ))
}

/// A contrast to eight decimals, beyond which an image's single precision says nothing.
fn rounded(contrast: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (contrast * 1e8).round() / 1e8 + 0.0
}
