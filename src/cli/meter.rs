//! The options of every command that measures, and the rig that they describe.

use std::time::Duration;

use super::output::note;
use super::{Failure, values};
use crate::equipment::{Connected, Equipment, Instrument};
use crate::session::{Control, Event, Rig};
use crate::view::number::span;

#[derive(clap::Args)]
#[command(next_help_heading = "Meter")]
pub struct MeterOptions {
    /// The meter, such as pr670, or sim for the simulated CRT
    #[arg(long, value_name = "NAME")]
    instrument: Instrument,
    /// The meter's serial port, such as /dev/ttyUSB0 or COM3
    #[arg(long, value_name = "PATH")]
    port: Option<String>,
    /// The monitor for the patch, counted from 0; needed when there are several
    #[arg(long, value_name = "N")]
    monitor: Option<usize>,
    /// The refresh rate to lock the meter to [default: the monitor's own]
    #[arg(long, value_name = "HZ", value_parser = values::number(10.0..=1000.0))]
    refresh: Option<f64>,
    /// The wait between showing a patch and reading it
    #[arg(long, value_name = "MS", default_value_t = Rig::DEFAULT_SETTLE.as_millis() as u16)]
    settle: u16,
    /// How long to show the background before measuring
    #[arg(long, value_name = "SECONDS", value_parser = values::number(0.0..=86_400.0))]
    warm_up: Option<f64>,
    /// Ask nothing, and skip aiming and the countdown
    #[arg(long)]
    yes: bool,
}

impl MeterOptions {
    pub fn warm_up(&self) -> Duration {
        Duration::from_secs_f64(self.warm_up.unwrap_or(0.0))
    }

    pub fn equipment(&self) -> Equipment {
        Equipment {
            instrument: self.instrument,
            port: self.port.clone().unwrap_or_default(),
            refresh_hz: self.refresh,
            settle: Duration::from_millis(self.settle.into()),
            attended: !self.yes,
        }
    }

    /// Sets the rig up and lends it to `work`. A signal stops the work in good order.
    pub fn with_rig<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Rig, &Control) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let control = Control::default();
        let on_signal = control.clone();
        ctrlc::set_handler(move || on_signal.stop())?;
        let equipment = self.equipment();
        match equipment.connect(control.interrupt())? {
            None => Ok(work(&mut equipment.simulated_rig(), &control)),
            Some(meter) => self.in_patch_window(meter, control, work),
        }
    }

    #[cfg(feature = "gui")]
    fn in_patch_window<T: Send + 'static>(
        &self,
        meter: Connected,
        control: Control,
        work: impl FnOnce(&mut Rig, &Control) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        use crate::gui::patch::{PatchKey, run_alone};
        let keys = control.clone();
        let on_key = move |key| match key {
            PatchKey::Confirm => keys.proceed(),
            PatchKey::Escape if keys.is_held() => keys.stop(),
            PatchKey::Escape => keys.pause(),
        };
        Ok(run_alone(self.monitor, on_key, move |screen| work(&mut meter.facing(screen), &control))?)
    }

    #[cfg(not(feature = "gui"))]
    fn in_patch_window<T>(
        &self,
        _: Connected,
        _: Control,
        _: impl FnOnce(&mut Rig, &Control) -> T,
    ) -> Result<T, Failure> {
        Err("this build has no patch window: build with the gui feature".into())
    }
}

/// Tells the terminal how a run is going.
pub fn narrate() -> impl FnMut(Event) {
    let mut progress = String::new();
    move |event| match event {
        Event::Connected(meter) => note(format_args!("connected to the {meter}")),
        Event::Held(hold) => note(format_args!("{} In the patch window, Enter goes on.", hold.instruction())),
        Event::Countdown(_) => {}
        Event::WarmingUp { seconds_left } => {
            note(format_args!("warming up, {} left", span(Duration::from_secs_f64(seconds_left))));
        }
        Event::Progress { done, total, left } => {
            let left = left.map(|left| format!(", {} left", span(left))).unwrap_or_default();
            progress = format!("  ({} of {total}{left})", total.min(done + 1));
        }
        Event::Reading { index, reading } => {
            note(format_args!("{:>4}  {:<12} {}{progress}", index + 1, reading.patch.levels, reading.light));
        }
        Event::Rejected { index, why } => note(format_args!("reading {} is left out: {why}", index + 1)),
        Event::Incident(incident) => note(format_args!("failed reading of {}: {}", incident.levels, incident.what)),
    }
}
