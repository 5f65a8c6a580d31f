//! `calibrate`, `check` and `verify`, with the script's own meter or screen.

use std::sync::Arc;
use std::time::Duration;

use isocone::display::Depth;
use isocone::engine::limits::{self, Limit};
use isocone::engine::{self, CalibrateRequest, Equipment, Instrument, Output, PatchRequest, PlanSource, VerifyRequest};
use isocone::profile::Profile;
use isocone::screen::Mode;
use isocone::session::{PlanKind, Verify};
use strum::VariantArray;

use super::colours::{Detail, Isolation};
use crate::failure::{Failure, Result};
use crate::options::{Options, parsed, wrong};
use crate::profile::OpenProfile;
use crate::reply::{Outcome, Reply};
use crate::run::{Loan, Run};
use crate::value::Value;

/// The options that all three have.
struct Station {
    equipment: Equipment,
    loan: Loan,
    settle: Option<Duration>,
    warm_up: Option<Duration>,
}

impl Station {
    /// `meter` and `screen` are each true for the script's own, or else a name or an address. Unless given, the screen's
    /// resolution and depth are those of the `profile`.
    fn read(options: &mut Options, profile: Option<&Profile>) -> Result<Self> {
        let instrument = match options.value("meter").unwrap_or(Value::Null) {
            Value::Bool(true) => Instrument::Lent,
            Value::Text(name) => parsed("meter", &name)?,
            other => return Err(wrong("meter", "a function that takes a reading, or an instrument's name", &other)),
        };
        let output = match options.value("screen").unwrap_or(Value::Null) {
            Value::Null if !instrument.is_real() => Output::Nothing,
            _ if !instrument.is_real() => return Err(Failure::input("the simulated meter has a screen of its own")),
            Value::Bool(true) => Output::Lent,
            Value::Text(address) => Output::External(address),
            other => return Err(wrong("screen", "a function that shows an image, or HOST:PORT", &other)),
        };
        let mode = if output == Output::Lent { window(options, profile)? } else { Mode::unknown("", "") };
        let settle = duration(options, "settle", limits::SETTLE, Duration::from_millis(1))?;
        let usual = Equipment::default();
        let equipment = Equipment {
            instrument,
            output,
            simulated: options.choice("simulate")?,
            port: options.text("port")?.unwrap_or_default(),
            program: options.path("program")?,
            display_type: options.text("display_type")?,
            correction: options.path("correction")?,
            without_sync: options.flag("no_sync")?,
            unit: options.choice("unit")?,
            trace: options.path("trace")?,
            refresh_hz: options.number("refresh")?,
            settle: settle.unwrap_or(usual.settle),
            attended: false,
            ..usual
        };
        let loan = Loan { meter_name: options.text("meter_name")?.unwrap_or(instrument.title().into()), mode };
        Ok(Self {
            equipment,
            loan,
            settle,
            warm_up: duration(options, "warm_up", limits::WARM_UP, Duration::from_secs(1))?,
        })
    }
}

fn window(options: &mut Options, profile: Option<&Profile>) -> Result<Mode> {
    let measured = profile.map(|profile| &profile.conditions.mode);
    let resolution = options.wholes("resolution")?.or(measured.and_then(|mode| mode.resolution));
    let resolution =
        resolution.ok_or_else(|| Failure::input("give the screen's resolution: its width and height in pixels"))?;
    limits::RESOLUTION.check(resolution.map(f64::from))?;
    let depth = options.depth("screen_bits")?.or(measured.map(|mode| mode.depth)).unwrap_or(Depth::EIGHT);
    Ok(Mode { resolution: Some(resolution), depth, ..Mode::unknown("a script's window", "it is the script's own") })
}

fn duration(options: &mut Options, name: &'static str, limit: Limit, unit: Duration) -> Result<Option<Duration>> {
    let count = options.number(name)?;
    limit.check(count)?;
    Ok(count.map(|count| unit.mul_f64(count)))
}

fn started(run: Run) -> Reply {
    Reply { outcome: Outcome::Run(run), warnings: Vec::new() }
}

pub fn calibrate(mut options: Options) -> Result<Reply> {
    let Station { equipment, loan, settle, warm_up } = Station::read(&mut options, None)?;
    let plan = |name: String| {
        let built_in = PlanKind::VARIANTS.iter().find(|&kind| <&str>::from(kind).eq_ignore_ascii_case(&name));
        built_in.map_or(PlanSource::File(name.into()), |&kind| PlanSource::BuiltIn(kind))
    };
    let request = CalibrateRequest {
        resume: options.flag("resume")?,
        name: options.text("name")?,
        knobs: options.text("knobs")?,
        notes: options.text("notes")?,
        patch: PatchRequest {
            size: options.number("patch_size")?,
            centre: options.numbers("patch_at")?,
            background: options.numbers("background")?,
        },
        plan: options.text("plan")?.map(plan),
        borrow: options.path("borrow")?,
        settle,
        warm_up,
    };
    let mut output = options.needed("output", Options::destination)?;
    options.finish()?;
    // The script may change its folder while the run goes on.
    output.path = std::path::absolute(&output.path)?;
    let path = output.path.clone();
    let task = engine::calibrate(&request, output, equipment)?.task;
    Ok(started(Run::start(task, loan, move |profile| Ok(Reply::of_profile(OpenProfile::new(profile, &path))))))
}

pub fn check(profile: &OpenProfile, mut options: Options) -> Result<Reply> {
    let Station { equipment, loan, warm_up, .. } = Station::read(&mut options, Some(&profile.profile))?;
    options.finish()?;
    let task = engine::check(Arc::clone(&profile.profile), warm_up.unwrap_or_default(), equipment);
    Ok(started(Run::start(task, loan, |answer| Reply::of(&answer))))
}

pub fn verify(profile: &OpenProfile, mut options: Options) -> Result<Reply> {
    let Station { equipment, loan, warm_up, .. } = Station::read(&mut options, Some(&profile.profile))?;
    let (isolation, warnings) = Isolation::read(profile, &mut options)?;
    let beside_profile = (!profile.path.as_os_str().is_empty()).then(|| Verify::log_for(&profile.path));
    let log = options.path("log")?.or(beside_profile);
    let request = VerifyRequest {
        refine: options.flag("refine")?,
        log: log.ok_or_else(|| {
            Failure::input("this profile has no file to keep the results beside: give the option log")
        })?,
        warm_up: warm_up.unwrap_or_default(),
    };
    let mut new_profile = options.destination("save_profile")?;
    options.finish()?;
    if let Some(output) = &mut new_profile {
        // The script may change its folder while the run goes on.
        output.path = std::path::absolute(&output.path)?;
        engine::check_learning(isolation.canvas(), output)?;
    }
    let task = engine::verify(&isolation.isolated()?, request, equipment);
    let finish = move |verified| {
        let isolated = isolation.isolated()?.with_verified(verified);
        if let Some(output) = &new_profile {
            engine::learn(isolation.canvas(), &isolated.verified, output)?;
        }
        Ok(Reply {
            outcome: Outcome::Fields(isolation.fields_of(&isolated, Detail::All)?),
            warnings: isolated.warnings(),
        })
    };
    Ok(started(Run::start(task, loan, finish)).warning(warnings))
}
