//! `isocone calibrate`

use std::path::PathBuf;

use super::meter::MeterOptions;
use super::output::{Printer, note};
use super::{Outcome, show, values};
use crate::colour::Observer;
use crate::display::{Levels, Phosphors, Region};
use crate::files::Destination;
use crate::profile::folder::journal_path;
use crate::profile::{Profile, Setup};
use crate::session::{Job, Plan, PlanKind};

#[derive(clap::Args)]
pub struct Options {
    /// Where to save the profile
    #[arg(long, short, value_name = "P.ron")]
    output: PathBuf,
    /// Which patches to measure: quick, standard, thorough, or a saved plan's file
    #[arg(long, value_name = "NAME|FILE", default_value = "standard", value_parser = plan_source)]
    plan: PlanSource,
    /// Go on with the unfinished run for this output
    #[arg(long)]
    resume: bool,
    /// Replace an existing profile or unfinished run
    #[arg(long)]
    force: bool,
    /// With a meter that gives no spectra, borrow this profile's [default: a typical CRT's]
    #[arg(long, value_name = "P.ron")]
    borrow: Option<PathBuf>,
    /// The lab's name for the display
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// The positions of the display's controls
    #[arg(long, value_name = "TEXT")]
    knobs: Option<String>,
    /// Anything else to keep with the profile
    #[arg(long, value_name = "TEXT")]
    notes: Option<String>,
    #[command(flatten)]
    patch: PatchOptions,
    #[command(flatten)]
    meter: MeterOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Patch")]
pub struct PatchOptions {
    /// The patch's side, as a fraction of the screen's shorter side [default: 0.3]
    #[arg(long, value_name = "FRACTION", value_parser = values::number(0.01..=1.0))]
    patch_size: Option<f64>,
    /// The patch's centre, as fractions from the top left corner [default: 0.5,0.5]
    #[arg(long, value_name = "X,Y", value_parser = values::numbers::<2>(0.0..=1.0))]
    patch_at: Option<[f64; 2]>,
    /// The levels around the patch, 0-255: use the experiment's own [default: 186,186,186]
    #[arg(long, value_name = "R,G,B", value_parser = values::numbers::<3>(0.0..=255.0))]
    background: Option<[f64; 3]>,
}

#[derive(Clone)]
enum PlanSource {
    BuiltIn(PlanKind),
    File(PathBuf),
}

fn plan_source(text: &str) -> Result<PlanSource, &'static str> {
    match clap::ValueEnum::from_str(text, true) {
        Ok(kind) => Ok(PlanSource::BuiltIn(kind)),
        Err(_) if std::path::Path::new(text).exists() => Ok(PlanSource::File(text.into())),
        Err(_) => Err("it is neither quick, standard nor thorough, nor a file"),
    }
}

impl PatchOptions {
    fn is_given(&self) -> bool {
        self.patch_size.is_some() || self.patch_at.is_some() || self.background.is_some()
    }

    pub fn setup(&self) -> Setup {
        let usual = Setup::default();
        let centre = self.patch_at.unwrap_or(usual.region.centre);
        let region = Region { centre, size: self.patch_size.unwrap_or(usual.region.size) };
        Setup { region, background: self.background.map_or(usual.background, Levels), ..usual }
    }
}

pub fn run(options: Options, printer: Printer) -> Outcome {
    let setup = Setup {
        display: options.name.unwrap_or_default(),
        knobs: options.knobs.unwrap_or_default(),
        notes: options.notes.unwrap_or_default(),
        ..options.patch.setup()
    };
    let equipment = options.meter.equipment();
    let plan = equipment.suit(match options.plan {
        PlanSource::BuiltIn(kind) => Plan::new(kind, &setup),
        PlanSource::File(_) if options.patch.is_given() => {
            return Err("a saved plan has its own patch and background".into());
        }
        PlanSource::File(path) => Plan::load(&path)?,
    });
    let forecast = equipment.forecast(&plan, options.meter.warm_up());
    let output = Destination { path: options.output.clone(), replace: options.force };
    let lender = match &options.borrow {
        Some(path) => Profile::load(path)?.phosphors()?,
        None => Phosphors::default(),
    };
    let job =
        Job { setup, plan, lender, warm_up: options.meter.warm_up(), output, resume: options.resume }.prepare()?;
    if !options.resume {
        note(forecast);
    }
    let journal = journal_path(&options.output);
    match options.meter.with_rig(equipment, |rig, control, tell| job.run(rig, control, tell)) {
        Ok(profile) => {
            note(format_args!("saved {}", options.output.display()));
            show::print(&profile, &Observer::default(), printer)
        }
        Err(error) if journal.exists() => {
            Err(format!("{error}\nEvery reading is kept in {}; --resume goes on from there.", journal.display()).into())
        }
        Err(error) => Err(error.into()),
    }
}
