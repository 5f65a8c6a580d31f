//! From a draft to a profile: curves from the readings, spectra from the file's own model.

use std::path::Path;

use jiff::Timestamp;

use super::draft::{Draft, even_drives, per_gun};
use super::{Choices, Gamma, ImportError, Outcome, evidence, plain, unfit};
use crate::display::gamma::{self, Curve, Sample};
use crate::display::{Borrowed, Depth, Emission, FitError, Gun, GunErrors, GunModel, Luminances, Model, Spectra};
use crate::exchange::provenance::UNDATED;
use crate::exchange::table::{MOST_MEGABYTES, Scope};
use crate::files;
use crate::instrument::Identity;
use crate::profile::{Conditions, Import, Origin, Profile, Setup};
use crate::screen::{Mode, VideoTable};

/// A photometer and a spectroradiometer that differ by more than this factor are not in one unit.
pub(super) const AGREEMENT: f64 = 1.15;
/// The start of a label, by which an export of such a profile is known again.
const ARBITRARY: &str = "the file's unit of light is arbitrary";

impl Gamma {
    /// An exponent, or else the path of a table.
    pub fn of(text: &str) -> Outcome<Self> {
        match text.trim().replace(',', ".").parse() {
            Ok(exponent @ 0.2..=5.0) => Ok(Self::Exponent(exponent)),
            Ok(exponent) => Err(unfit(format!("the exponent {exponent} is outside 0.2 to 5"))),
            Err(_) => files::read(Path::new(text), MOST_MEGABYTES)
                .map(Self::Table)
                .map_err(|error| in_gamma_table(error.into())),
        }
    }
}

fn in_gamma_table(error: ImportError) -> ImportError {
    let error = match error {
        ImportError::Table(error) => error.within(Scope::Gamma).into(),
        other => other,
    };
    ImportError::Within("the gamma table".into(), Box::new(error))
}

pub(super) struct Assembled {
    pub profile: Profile,
    /// Where it has spectra of its own, what a photometer says of white less black.
    pub photometer: Option<f64>,
    pub passed_over: Vec<String>,
}

pub(super) fn profile(draft: &Draft, file: &str, format: &str, choices: &Choices) -> Outcome<Assembled> {
    let mut draft = draft.clone();
    let is_photometer_relative = complete(&mut draft, choices)?;
    draft.is_relative |= own_lines(&draft.notes).any(|line| line.contains(ARBITRARY));
    if own_lines(&draft.notes).any(|line| line.contains(UNDATED)) {
        draft.date = None;
    }
    let mut profile = curves(&mut draft, choices)?;
    let mut photometer = None;
    if let Some(mut guns) = draft.guns.take() {
        let is_photometric = profile.readings.first().is_some_and(|reading| reading.light.xyz().is_none());
        let measured = is_photometric.then(|| profile.model.luminances()).or(draft.luminances);
        if draft.may_hold_black || choices.black_in_guns.is_some() {
            guns = evidence::without_black(guns, &mut draft, measured, choices.black_in_guns);
        }
        let mut spectra = Spectra { borrowed: draft.borrowed.take(), ambient: guns[0].scaled(0.0), guns };
        let white = spectra.mix([1.0; 3]);
        let range = measured.map(|measured| measured.white - measured.ambient);
        photometer = range.filter(|_| !is_photometer_relative && !draft.is_relative);
        match (&draft.ambient, measured.zip(range)) {
            (Some(ambient), _) => spectra.ambient = spectra.ambient.plus(1.0, ambient),
            (None, Some((measured, range))) if !is_photometer_relative => {
                spectra.ambient = white.scaled(measured.ambient.max(0.0) / range);
                draft.remarks.push("black has the photometer's share of white, and is given white's colour".into());
            }
            (None, _) => draft.remarks.push("the file has no spectrum of black, so the ambient is taken as 0".into()),
        }
        if range.is_some_and(|range| (range / white.luminance()).ln().abs() > AGREEMENT.ln()) {
            // The plots and the daily check set readings beside the model, which needs one unit.
            profile.readings.clear();
            draft
                .remarks
                .push("the readings are on another scale than the spectra, so only their curves are kept".into());
        }
        let white = draft.white.as_ref().map(|white| white.plus(-1.0, &spectra.ambient));
        draft.warnings.extend(white.and_then(|white| evidence::unlike_guns(&white, &spectra.guns)));
        profile.model.emission = spectra.into();
    } else if profile.readings.is_empty() {
        let luminances = draft.luminances.ok_or_else(|| unfit("the file has neither spectra nor luminances"))?;
        profile.model.emission = Emission::of_luminances(luminances, choices.to_borrow.as_ref());
    }
    let Luminances { guns, white, ambient } = profile.model.luminances();
    if let Some((gun, _)) =
        Gun::ALL.into_iter().zip(guns.unwrap_or([white - ambient; 3])).find(|it| !(1e-30..1e30).contains(&it.1))
    {
        return Err(FitError::DarkGun(gun).into());
    }
    if choices.to_borrow.is_some() && profile.borrowed().is_none() {
        draft.warnings.push("the file has spectra of its own, so none were borrowed".into());
    }
    if let Emission::Spectra(spectra) = &mut profile.model.emission
        && own_lines(&draft.notes).any(|line| line.contains("H is an estimate"))
    {
        spectra.borrowed.get_or_insert(Borrowed { from: "another display".into(), matches_chromaticity: false });
    }
    let passed_over = draft.passed_over.clone();
    profile.conditions = conditions(draft, file, format, choices);
    Ok(Assembled { profile, photometer, passed_over })
}

/// The lines that isocone's exports leave in a file's notes.
fn own_lines(notes: &str) -> impl Iterator<Item = &str> {
    notes.lines().filter_map(|line| line.trim_start().strip_prefix("isocone:"))
}

/// Gives a draft of spectra alone the user's curves. Returns whether those have an arbitrary unit.
fn complete(draft: &mut Draft, choices: &Choices) -> Outcome<bool> {
    match (&choices.gamma, draft.readings.is_empty() && draft.curves.is_none()) {
        (None, true) => return Err(ImportError::NeedsGamma),
        (None, false) => {}
        (Some(_), false) => {
            draft.warnings.push("the file has curves of its own, so the given gamma was not used".into())
        }
        (Some(Gamma::Exponent(exponent)), true) => {
            let curve: Vec<Sample> =
                even_drives(256).map(|drive| Sample { drive, reading: drive.powf(*exponent) }).collect();
            draft.curves = Some([(); 3].map(|()| curve.clone()));
            draft.labels.push(format!("the gamma curves were not measured: an exponent of {exponent} is assumed"));
        }
        (Some(Gamma::Table(bytes)), true) => {
            let table = plain::tables(bytes, &choices.gamma_guidance())
                .and_then(|tables| tables.choose(|table| plain::ramps(table, choices)))
                .map_err(in_gamma_table)?;
            let about = |sentence: &String| format!("the gamma table: {sentence}");
            draft.warnings.extend(table.warnings.iter().map(about));
            draft.passed_over.extend(table.passed_over.iter().map(about));
            draft.readings = table.readings;
            return Ok(table.is_relative);
        }
    }
    Ok(false)
}

/// A profile with the right curves, whose conditions are still to come.
fn curves(draft: &mut Draft, choices: &Choices) -> Outcome<Profile> {
    let blank = conditions(Draft { video_table: draft.video_table.clone(), ..Draft::default() }, "", "", choices);
    if !draft.readings.is_empty() {
        match Profile::fit_imported(blank.clone(), std::mem::take(&mut draft.readings), choices.to_borrow.as_ref()) {
            Err(error) if draft.curves.is_some() => {
                draft
                    .warnings
                    .push(format!("the file's own curves are used, as its readings cannot be fitted: {error}"));
            }
            fitted => return Ok(fitted?),
        }
    }
    let tables = draft.curves.take().ok_or(ImportError::NeedsGamma)?;
    let guns = per_gun(|gun| tabulated(Gun::ALL[gun], &tables[gun], draft))?;
    Ok(Profile::of_model(blank, Model { guns, ..Model::ideal(1.0) }))
}

/// A gun that follows a table. A table that does not run from 0 to 1 moves light to the ambient, or scales the gun.
fn tabulated(gun: Gun, table: &[Sample], draft: &mut Draft) -> Outcome<GunModel> {
    let unusable = |why: &str| unfit(format!("the {gun} gun's gamma table {why}"));
    let [first, .., last] = table else { return Err(unusable("is too short")) };
    let is_rising = table.array_windows().all(|[a, b]| a.drive < b.drive);
    if !is_rising || !(0.0..0.01).contains(&first.drive) || (last.drive - 1.0).abs() > 0.01 {
        return Err(unusable("needs inputs that rise from black to full drive"));
    }
    let range = last.reading - first.reading;
    if !(range > 0.0 && table.iter().all(|sample| sample.reading.abs() < 1e15)) {
        return Err(unusable("does not rise"));
    }
    let at = |drive: f64| {
        let above = table.partition_point(|sample| sample.drive < drive).clamp(1, table.len() - 1);
        let (low, high) = (table[above - 1], table[above]);
        let share = ((drive - low.drive) / (high.drive - low.drive)).clamp(0.0, 1.0);
        ((low.reading + share * (high.reading - low.reading) - first.reading) / range).clamp(0.0, 1.0)
    };
    let (mut highest, mut fall) = (0.0_f64, 0.0_f64);
    let level_out = |drive| {
        highest = highest.max(at(drive));
        fall = fall.max(highest - at(drive));
        highest
    };
    let mut entries: Vec<f64> = even_drives(table.len().clamp(256, 1 << 16)).map(level_out).collect();
    entries[0] = 0.0;
    entries.last_mut().into_iter().for_each(|top| *top = 1.0);
    if fall > 0.005 {
        draft
            .warnings
            .push(format!("the {gun} gun's gamma table falls by up to {:.1}%, and was levelled", fall * 100.0));
    }
    if let Some(guns) = draft.guns.as_mut().filter(|_| (0.5..1.5).contains(&last.reading)) {
        let full = &mut guns[gun.index()];
        if first.reading > 0.0 {
            draft.ambient = Some(draft.ambient.take().unwrap_or(full.scaled(0.0)).plus(first.reading, full));
        }
        *full = full.scaled(last.reading - first.reading.max(0.0));
    }
    let curve = Curve::try_from(entries).map_err(unusable)?;
    let coarse: Vec<Sample> = even_drives(52).map(|drive| Sample { drive, reading: curve.intensity(drive) }).collect();
    let fit = gamma::fit(&coarse).map_err(|error| FitError::Curve(gun, error))?;
    Ok(GunModel { curve, errors: GunErrors::default(), ..GunModel::of_fit(&fit) })
}

fn conditions(mut draft: Draft, file: &str, format: &str, choices: &Choices) -> Conditions {
    let depth = choices.depth.unwrap_or(Depth::EIGHT);
    if let Some(bits) = draft.bits.filter(|&bits| bits > 0.0 && bits != f64::from(depth.bits())) {
        draft.remarks.push(format!("the file is for {bits} bits per gun, and this profile for {}", depth.bits()));
    }
    if draft.is_relative {
        draft.labels.push(format!("{ARBITRARY}: contrasts hold, but luminances are not cd/m²"));
    }
    let inherited = own_lines(&draft.notes).filter(|line| {
        ["failed", "doubtful", "assumed", "arbitrary", "insisted"].iter().any(|word| line.contains(word))
    });
    draft.labels.extend(inherited.map(|line| format!("the file says:{line}")));
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    let display = choices.name.clone().or(draft.name.take()).unwrap_or(stem.into());
    let mut mode = Mode::unknown(&display, "the imported file does not say");
    (mode.depth, mode.resolution) = (depth, draft.resolution.filter(|size| !size.contains(&0)));
    mode.refresh_hz = draft.refresh_hz.filter(|hz| (1.0..1e4).contains(hz));
    mode.video_table = draft.video_table.take().map_or(mode.video_table, |ramp| VideoTable::of(&ramp));
    let setup = Setup { display, notes: draft.notes.clone(), ..draft.setup() };
    let import = Import {
        file: file.into(),
        format: draft.format.unwrap_or(format).into(),
        is_simulated: own_lines(&draft.notes)
            .any(|line| line.trim() == "simulated" || line.contains("simulated display:")),
        is_relative: draft.is_relative,
        has_date: draft.date.is_some(),
        has_background: draft.background.is_some(),
        labels: draft.labels,
        warnings: draft.warnings,
        remarks: [draft.remarks, draft.passed_over].concat(),
    };
    Conditions {
        date: draft.date.unwrap_or_else(Timestamp::now),
        origin: Origin::Imported(Box::new(import)),
        setup,
        mode,
        meter: Identity::new(draft.meter.unwrap_or_default(), None),
        sync_hz: None,
        settle_ms: 0,
        plan: String::new(),
    }
}
