//! The options of every command that measures, and the rig that they describe.

use std::path::PathBuf;
use std::time::Duration;

use super::keyboard::Keyboard;
use super::output::{Outcome, note};
use super::values;
use crate::display::{Depth, Packing};
use crate::engine::limits;
use crate::engine::{Equipment, Instrument, Lent, Output, Task};
use crate::instrument::Unit;
use crate::instrument::manual::Keypad;
use crate::screen::TableChoice;
use crate::session::{Control, Event, Rig};
use crate::sim::Simulated;
use crate::view::number::{span, steadying};

#[derive(clap::Args)]
#[command(next_help_heading = "Meter")]
pub struct MeterOptions {
    /// The meter, such as pr670; argyll or program for any other; or sim for a simulated display
    #[arg(long, value_name = "NAME", required = true)]
    instrument: Option<Instrument>,
    /// For sim: the display to simulate [default: the profile's, or crt]
    #[arg(long, value_enum, value_name = "DISPLAY", ignore_case = true)]
    simulate: Option<Simulated>,
    /// The meter's serial port, such as /dev/ttyUSB0 or COM3
    #[arg(long, value_name = "PATH")]
    port: Option<String>,
    /// The program that takes readings; for argyll, where spotread is
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
    /// For argyll: the meter's letter for the kind of display, as spotread -? lists them
    #[arg(long, value_name = "LETTER")]
    display_type: Option<String>,
    /// For argyll: a colorimeter's correction for this display
    #[arg(long, value_name = "FILE.ccss|ccmx")]
    correction: Option<PathBuf>,
    /// The unit that a CS-100A is set to, which --yes needs; other meters tell, or are told
    #[arg(long, value_enum, ignore_case = true)]
    unit: Option<Unit>,
    /// Log every byte to and from the meter; an earlier trace is added to
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// The monitor for the patch, counted from 0; needed when there are several
    #[arg(long, value_name = "N")]
    monitor: Option<usize>,
    /// Show the patches through a script on the stimulus computer, instead
    #[arg(long, value_name = "HOST:PORT", conflicts_with_all = ["monitor", "video_table", "screen_bits", "pack"])]
    screen: Option<String>,
    /// What to do if the video lookup table is not the identity
    #[arg(long, value_enum, value_name = "CHOICE")]
    video_table: Option<TableChoice>,
    /// The patch's bits per gun: 8 or 10, or up to 16 with --pack [default: the profile's, the box's, or 8]
    #[arg(long, value_name = "N", value_parser = values::depth)]
    screen_bits: Option<Depth>,
    /// Pack the patch's pixels for a Bits#, Display++ or VPixx box that is in this mode
    #[arg(long, value_enum, value_name = "MODE", ignore_case = true)]
    pack: Option<Packing>,
    /// Read without locking to the refresh, as for a display that does not flicker
    #[arg(long)]
    no_sync: bool,
    /// The refresh rate to lock the meter to [default: the monitor's own]
    #[arg(long, value_name = "HZ", value_parser = values::within(limits::REFRESH))]
    refresh: Option<f64>,
    /// The wait between showing a patch and reading it [default: 300]
    #[arg(long, value_name = "MS")]
    settle: Option<u16>,
    /// How long to show the background before measuring [default: as the plan says]
    #[arg(long, value_name = "SECONDS", value_parser = values::within(limits::WARM_UP))]
    warm_up: Option<f64>,
    /// Ask nothing, and skip aiming and the countdown
    #[arg(long)]
    yes: bool,
}

impl MeterOptions {
    pub fn warm_up(&self) -> Option<Duration> {
        self.warm_up.map(Duration::from_secs_f64)
    }

    pub fn settle(&self) -> Option<Duration> {
        self.settle.map(|milliseconds| Duration::from_millis(milliseconds.into()))
    }

    pub fn equipment(&self) -> Equipment {
        Equipment {
            instrument: self.instrument.unwrap_or(Instrument::Absent),
            simulated: self.simulate,
            program: self.program.clone(),
            display_type: self.display_type.clone(),
            correction: self.correction.clone(),
            screen_bits: self.screen_bits,
            packing: self.pack,
            without_sync: self.no_sync,
            port: self.port.clone().unwrap_or_default(),
            unit: self.unit,
            trace: self.trace.clone(),
            output: self.screen.clone().map_or(Output::Monitor, Output::External),
            video_table: self.video_table,
            refresh_hz: self.refresh,
            settle: self.settle().unwrap_or(Rig::DEFAULT_SETTLE),
            attended: !self.yes,
        }
    }

    /// Runs a task from this terminal. A signal stops it in good order.
    pub fn run<T: Send + 'static>(&self, mut task: Task<T>) -> Outcome<T> {
        if task.equipment.needs_unit() && task.equipment.attended {
            task.equipment.unit = ask_unit();
        }
        let (control, keypad, equipment) = (Control::default(), Keypad::default(), task.equipment.clone());
        let on_signal = control.clone();
        ctrlc::set_handler(move || on_signal.stop())?;
        let keyboard = Keyboard::listen(&equipment, &control, &keypad);
        let is_attended = equipment.attended;
        let ask_for_table = Box::new(move || is_attended.then(|| keyboard.choose_table())?);
        let lent = Lent { keypad: Some(keypad), ask_for_table: Some(ask_for_table), ..Lent::default() };
        if equipment.needs_patch_window() {
            return self.in_patch_window(task, lent, &control);
        }
        task.run(lent, &control, &mut narrate())
    }

    #[cfg(feature = "gui")]
    fn in_patch_window<T: Send>(&self, task: Task<T>, lent: Lent, control: &Control) -> Outcome<T> {
        use crate::screen::window::{PatchKey, PatchWindow, choose, run_alone};
        let (steering, signal) = (control.clone(), task.equipment.signal()?);
        let on_key = move |key| match key {
            PatchKey::Confirm => steering.proceed(),
            PatchKey::Escape if steering.is_held() => steering.stop(),
            PatchKey::Escape => steering.pause(),
        };
        run_alone(move |desktop| {
            let opened = desktop.and_then(|desktop| {
                let monitor = choose(&desktop.monitors(), self.monitor)?;
                Ok(PatchWindow::open(&desktop, monitor, signal, lent.keypad.clone().unwrap_or_default(), on_key))
            });
            let (_window, screen) = match opened {
                Ok((window, screen)) => (Some(window), Ok(screen)),
                Err(error) => (None, Err(error.into())),
            };
            task.run(Lent { screen: Some(screen), ..lent }, control, &mut narrate())
        })
    }

    #[cfg(not(feature = "gui"))]
    fn in_patch_window<T>(&self, task: Task<T>, lent: Lent, control: &Control) -> Outcome<T> {
        let missing = "this build has no patch window: use --screen, or build with the gui feature";
        task.run(Lent { screen: Some(Err(missing.into())), ..lent }, control, &mut narrate())
    }
}

/// Asks until the answer is a unit, or the input ends.
fn ask_unit() -> Option<Unit> {
    let ask = || note("Which unit is the meter's switch set to? Type \"cd/m2\" or \"fL\", or use --unit:");
    ask();
    let parse = |line: String| clap::ValueEnum::from_str(line.trim(), true).inspect_err(|_| ask()).ok();
    std::io::stdin().lines().map_while(Result::ok).find_map(parse)
}

/// Tells the terminal how a run is going.
fn narrate() -> impl FnMut(Event) {
    let mut progress = String::new();
    move |event| match event {
        Event::Connected(meter) => note(format_args!("connected to the {meter}")),
        Event::Held(hold) => note(format_args!("{} Enter goes on.", hold.instruction())),
        Event::Asked(wish) => note(format_args!("{wish} Enter goes on.")),
        Event::TestingDepth(depth) => note(format_args!("testing steps of {} bits", depth.bits())),
        Event::Countdown(_) => {}
        Event::WarmingUp { seconds_left } => {
            note(format_args!("warming up, {} left", span(Duration::from_secs_f64(seconds_left))));
        }
        Event::Steadying { change } => note(steadying(change)),
        Event::Progress { done, total, left } => {
            let left = left.map(|left| format!(", {} left", span(left))).unwrap_or_default();
            progress = format!("  ({} of {total}{left})", total.min(done + 1));
        }
        Event::Reading { index, reading } => {
            note(format_args!("{:>4}  {:<12} {}{progress}", index + 1, reading.patch.levels, reading.light));
        }
        Event::Rejected { index, why } => note(format_args!("reading {} is left out: {why}", index + 1)),
        Event::Incident(incident) => note(incident),
        Event::Replanned(change) => note(change),
    }
}
