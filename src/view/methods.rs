//! A paragraph for a paper's methods section. It says only what the profile knows.

use super::number::{significant, triplet};
use crate::colour::{Observer, Xyz};
use crate::display::checks::{Assumption, Verdict};
use crate::display::{Depth, Gun, Levels, Purpose};
use crate::profile::{Conditions, Profile};
use crate::screen::VideoTable;
use crate::stimulus::{StimulusError, levels_of};

/// What a methods section needs that no calibration can know.
pub const LEFT_TO_THE_AUTHOR: &str = "Add what a calibration cannot know: the viewing distance, the stimuli's size, \
    place and timing, any dithering, the observers' ages, and the contrasts asked for and measured.";

/// The codes on which the stimuli are shown. It need not be the calibration's surround.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Background {
    pub codes: [u16; 3],
    pub depth: Depth,
}

impl Background {
    /// Without `codes`, every gun is at half its light, as it is for a stimulus.
    pub fn new(profile: &Profile, codes: Option<[u16; 3]>, depth: Depth) -> Result<Self, StimulusError> {
        let codes = codes.unwrap_or_else(|| profile.model.half_light(depth));
        levels_of(codes, depth).map(|_| Self { codes, depth })
    }

    pub fn levels(self) -> Levels {
        Levels::from_codes(self.codes, self.depth)
    }
}

pub fn paragraph(profile: &Profile, observer: &Observer, background: Background) -> String {
    let simulated = profile.is_simulated().then(|| "SIMULATED: these figures describe no real display.".to_owned());
    let parts = [
        display(profile),
        measurement(profile),
        light(profile, background),
        cones(profile, observer, background),
        checks(profile),
    ];
    let sentences: Vec<String> = simulated.into_iter().chain(parts.into_iter().flatten()).collect();
    sentences.join(" ").replace(char::is_control, " ")
}

/// "a, b and c"
fn listed(items: impl IntoIterator<Item = String>) -> String {
    match &items.into_iter().collect::<Vec<_>>()[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        few => few.concat(),
    }
}

fn display(profile: &Profile) -> Vec<String> {
    let mode = &profile.conditions.mode;
    let facts = [
        mode.resolution.map(|[width, height]| format!("{width} × {height} pixels")),
        mode.refresh_hz.map(|hz| format!("{hz:.1} Hz")),
        Some(format!("{} bits per channel", mode.depth.bits())),
        match mode.video_table {
            VideoTable::Identity => Some("identity lookup table".into()),
            VideoTable::Custom(_) => Some("custom lookup table".into()),
            VideoTable::None | VideoTable::Unknown(_) => None,
        },
    ];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    vec![format!("The display was {} ({}).", profile.name(), facts.join(", "))]
}

fn measurement(profile: &Profile) -> Vec<String> {
    let Conditions { date, setup, meter, sync_hz, .. } = &profile.conditions;
    let kept = || profile.readings.iter().filter(|read| read.is_kept() && read.purpose != Purpose::WarmUp);
    let day = date.to_zoned(jiff::tz::TimeZone::system()).strftime("%-d %B %Y");
    if let Some(import) = profile.import() {
        let made = if import.has_date { format!(", made on {day},") } else { String::new() };
        let mut sentences =
            vec![format!("Its calibration{made} was imported from {} ({}).", import.file, import.format)];
        if !profile.readings.is_empty() {
            sentences.push(format!("Monotonic curves were fitted to its readings with {}.", profile.fitted_by));
        }
        sentences.extend(import.labels.iter().map(|label| format!("Note that {label}.")));
        return sentences;
    }
    if profile.readings.is_empty() {
        return vec![format!("Its model was stored by {}, without the readings behind it.", profile.fitted_by)];
    }
    let sampling = kept().find_map(|read| read.light.spectrum()).and_then(|spectrum| {
        let (last, _) = spectrum.samples().last()?;
        Some(format!("; {}-{last} nm in {} nm steps", spectrum.start_nm(), spectrum.step_nm()))
    });
    let sync = sync_hz.map(|hz| format!("; synchronised at {hz:.1} Hz"));
    let [x, y] = setup.region.centre.map(|place| place * 100.0);
    let place = if [x, y] == [50.0; 2] { "at its centre".into() } else { format!("{x:.0}% across and {y:.0}% down") };
    let rejected = profile.readings.iter().filter(|read| !read.is_kept()).count();
    let rejected = (rejected > 0).then(|| format!(" ({rejected} more left out)"));
    vec![
        format!(
            "It was calibrated on {day} from {} readings{} with one meter ({meter}{}{}).",
            kept().count(),
            rejected.unwrap_or_default(),
            sampling.unwrap_or_default(),
            sync.unwrap_or_default(),
        ),
        format!(
            "The test patch was a square of {:.0}% of the screen's shorter side, {place}, within a surround of \
             levels {} (of 255).",
            setup.region.size * 100.0,
            setup.background
        ),
        format!("A monotonic curve was fitted to each channel's light with {}.", profile.fitted_by),
    ]
}

fn light(profile: &Profile, background: Background) -> Vec<String> {
    let model = &profile.model;
    let exponents = model.guns.iter().map(|gun| format!("{:.2}", gun.power_law.gamma));
    let mut sentences = vec![match model.luminances().guns {
        Some(_) => {
            let names = listed(Gun::ALL.map(|gun| gun.to_string()));
            format!("The nearest power laws had exponents of {} for {names}.", listed(exponents))
        }
        None => format!("The nearest power law for grey had an exponent of {:.2}.", model.guns[0].power_law.gamma),
    }];
    sentences.extend(model.mixing.iter().map(|mixing| {
        format!(
            "The channels did not simply add up, so stimuli were corrected for {}, by a model whose error at left-out \
             readings was {:.2}% of the light.",
            mixing.describe(),
            100.0 * mixing.left_out_error
        )
    }));
    let (codes, top) = (triplet(background.codes), background.depth.max_code());
    sentences.push(format!("The stimuli's background had the codes {codes} (of {top})."));
    if profile.is_relative() {
        return sentences;
    }
    let describe = |(name, levels): (&str, Levels)| {
        let is_measured = profile.borrowed().is_none_or(|borrowed| borrowed.matches_chromaticity);
        let xy = model.light(levels).ok().filter(|_| is_measured && levels != Levels::BLACK);
        let xy = xy.and_then(|light| Xyz::of(&light).xy()).map(|[x, y]| format!(" (CIE 1931 x = {x:.3}, y = {y:.3})"));
        Some(format!("{} cd/m² for {name}{}", significant(model.luminance(levels)?, 3), xy.unwrap_or_default()))
    };
    let lights = [("white", Levels::WHITE), ("the background", background.levels()), ("black", Levels::BLACK)];
    sentences.push(format!("The model's luminance was {}.", listed(lights.into_iter().filter_map(describe))));
    sentences
}

fn cones(profile: &Profile, observer: &Observer, background: Background) -> Vec<String> {
    let Ok(background) = profile.model.light(background.levels()) else {
        return vec!["No spectra were recorded, so cone excitations are unknown.".into()];
    };
    let source = match profile.borrowed() {
        Some(borrowed) => {
            format!("estimated from spectra borrowed from {}, not measured on this display,", borrowed.from)
        }
        None => "computed from the channels' spectra".into(),
    };
    let excitations = listed(observer.excitation(&background).0.map(|cone| significant(cone * 1000.0, 3)));
    let excitations = match profile.is_relative() {
        true => String::new(),
        false => format!("; the background's L, M and S excitations were {excitations} mW/(sr m²)"),
    };
    vec![format!(
        "Cone excitations were {source} with the {observer} fundamentals, each scaled to a peak of 1{excitations}. \
         Cone contrast is the change of excitation divided by \
         the background's, ambient light included."
    )]
}

fn checks(profile: &Profile) -> Vec<String> {
    let title = |assumption: Assumption| assumption.about().title.to_lowercase();
    let with_verdict = |verdict: Verdict| profile.checks.iter().filter(move |check| check.verdict == verdict);
    let passed = listed(with_verdict(Verdict::Pass).map(|check| {
        format!("{} ({:.2} ± {:.2}%)", title(check.assumption), check.figure * 100.0, check.uncertainty * 100.0)
    }));
    let mut sentences = Vec::new();
    if !passed.is_empty() {
        sentences.push(format!("The tests passed, with their departures ± 1 SD, were {passed}."));
    }
    for (verdict, outcome) in
        [(Verdict::Unsure, "was undecided"), (Verdict::Warn, "was marginal"), (Verdict::Fail, "failed")]
    {
        let doubts = with_verdict(verdict);
        sentences.extend(doubts.map(|it| format!("The test of {} {outcome}: {}.", title(it.assumption), it.account())));
    }
    let untested = listed(profile.unmeasured().map(title));
    if !untested.is_empty() {
        sentences.push(format!("No test was made of {untested}."));
    }
    sentences
}
