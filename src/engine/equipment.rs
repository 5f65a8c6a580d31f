//! The user's choice of meter, turned into a [`Rig`].

use std::path::PathBuf;
use std::time::Duration;

use strum::VariantArray;

use super::error::Error;
use super::kinds::Instrument;
use super::limits;
use super::remedy::Remedy;
use crate::cancel::Cancel;
use crate::display::{Depth, Packing};
use crate::instrument::manual::Keypad;
use crate::instrument::{ArgyllOptions, Gives, Meter, Options, Program, Unit};
use crate::profile::Origin;
use crate::screen::{
    ExternalScreen, Mode, MonitorGuard, NoScreen, Screen, ScreenError, Signal, TableChoice, VideoTable,
};
use crate::session::{Plan, Rig, RunError};
use crate::sim::Simulated;
use crate::view::number::span;

/// Where the patches of a real meter go.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Output {
    /// A monitor of this computer.
    #[default]
    Monitor,
    /// The script at this address.
    External(String),
    /// A window of the calling script, which lends it to the task.
    Lent,
    /// Nowhere: the meter reads whatever it is aimed at.
    Nothing,
}

/// What a front end lends to a task.
#[derive(Default)]
pub struct Lent {
    /// For [`Instrument::Lent`].
    pub meter: Option<Box<dyn Meter>>,
    /// For [`Instrument::Manual`].
    pub keypad: Option<Keypad>,
    /// For [`Output::Lent`]; or if [`Equipment::needs_patch_window`], that or the reason why there is none.
    pub screen: Option<Result<Box<dyn Screen>, Error>>,
    /// The last resort for a choice of video table.
    pub ask_for_table: Option<Box<dyn FnOnce() -> Option<TableChoice> + Send>>,
}

/// The meter and the screen, and how to use them.
#[derive(Clone, Debug)]
pub struct Equipment {
    pub instrument: Instrument,
    /// For [`Instrument::Simulated`]. Unless given, it is the profile's, or a sound CRT.
    pub simulated: Option<Simulated>,
    pub port: String,
    /// The lab's own program, or where ArgyllCMS's `spotread` is.
    pub program: Option<PathBuf>,
    /// See [`ArgyllOptions`].
    pub display_type: Option<String>,
    pub correction: Option<PathBuf>,
    /// The unit that the meter is set to, for one that hides it.
    pub unit: Option<Unit>,
    /// Where to log the bytes on the port.
    pub trace: Option<PathBuf>,
    pub output: Output,
    /// `None` until the user has chosen.
    pub video_table: Option<TableChoice>,
    /// The patch window's bits per gun, and the box that it packs them for.
    pub screen_bits: Option<Depth>,
    pub packing: Option<Packing>,
    pub refresh_hz: Option<f64>,
    pub without_sync: bool,
    pub settle: Duration,
    /// Whether someone is there to aim the meter.
    pub attended: bool,
}

impl Default for Equipment {
    fn default() -> Self {
        Self {
            instrument: Instrument::Simulated,
            simulated: None,
            port: String::new(),
            program: None,
            display_type: None,
            correction: None,
            unit: None,
            trace: None,
            output: Output::Monitor,
            video_table: None,
            screen_bits: None,
            packing: None,
            refresh_hz: None,
            without_sync: false,
            settle: Rig::DEFAULT_SETTLE,
            attended: true,
        }
    }
}

impl Equipment {
    /// Whether a task must be lent a patch window, with its [`Self::signal`].
    pub fn needs_patch_window(&self) -> bool {
        self.instrument.is_real() && self.output == Output::Monitor
    }

    /// Whether the user has yet to state the meter's unit.
    pub fn needs_unit(&self) -> bool {
        self.instrument.hides_unit() && self.unit.is_none()
    }

    fn wants_identity(&self) -> bool {
        self.video_table == Some(TableChoice::Identity)
    }

    pub fn signal(&self) -> Result<Signal, ScreenError> {
        Signal::new(self.screen_bits, self.packing)
    }

    /// Has the patch window take a profile's `depth`, if it can and the user has chosen no other.
    pub(super) fn expect(&mut self, depth: Depth) {
        if self.needs_patch_window() && Signal::new(Some(depth), self.packing).is_ok() {
            self.screen_bits.get_or_insert(depth);
        }
    }

    /// Has the simulator show the display that a profile was made on, unless the user has chosen another.
    pub(super) fn expect_display(&mut self, mode: &Mode) {
        if !self.instrument.is_real() && self.simulated.is_none() {
            self.simulated = Simulated::VARIANTS.iter().copied().find(|display| display.monitor() == mode.monitor);
        }
    }

    /// Refuses settings that would have no effect.
    pub(super) fn check(&self) -> Result<(), Error> {
        limits::REFRESH.check(self.refresh_hz)?;
        let is_argyll = self.instrument == Instrument::Argyll;
        if self.unit == Some(Unit::FootLamberts) && !self.instrument.hides_unit() {
            return Err("the unit fL is only for the cs100a; other readings are taken in cd/m²".into());
        }
        if (self.display_type.is_some() || self.correction.is_some()) && !is_argyll {
            return Err("a display type or a correction is only for the instrument argyll".into());
        }
        if self.simulated.is_some() && self.instrument.is_real() {
            return Err("a simulated display is only for the instrument sim".into());
        }
        if self.program.is_some() && !is_argyll && self.instrument != Instrument::Program {
            return Err("a program is only for the instruments program and argyll".into());
        }
        if (self.screen_bits.is_some() || self.packing.is_some()) && !self.needs_patch_window() {
            return Err("bits and packing are the patch window's, and no patch is shown in that".into());
        }
        if self.instrument.is_real() && self.output != Output::Monitor && self.wants_identity() {
            return Err(ScreenError::Table("no patch is shown on a monitor of this computer".into()).into());
        }
        Ok(self.signal().map(drop)?)
    }

    /// Connects the meter and the screen.
    pub fn connect(&self, mut lent: Lent, cancel: &Cancel) -> Result<Rig, Error> {
        self.check()?;
        if !self.instrument.is_real() {
            let seed = jiff::Timestamp::now().as_nanosecond() as u64;
            let Self { settle, refresh_hz, .. } = *self;
            return Ok(Rig { settle, refresh_hz, ..self.simulated.unwrap_or_default().bench(seed).rig() });
        }
        let meter = self.meter(&mut lent, cancel)?;
        Ok(self.rig(meter, self.screen(&mut lent, cancel)?))
    }

    pub(super) fn rig(&self, meter: Box<dyn Meter>, screen: Box<dyn Screen>) -> Rig {
        Rig {
            settle: self.settle,
            refresh_hz: self.refresh_hz,
            attended: self.attended && self.output != Output::Nothing,
            can_ask: self.attended,
            doubts_depth: self.needs_patch_window() && screen.mode().depth != Depth::EIGHT,
            packing: self.packing,
            origin: if meter.identity().is_emulated() { Origin::Simulated } else { Origin::Measured },
            ..Rig::new(meter, screen)
        }
    }

    pub(super) fn meter(&self, lent: &mut Lent, cancel: &Cancel) -> Result<Box<dyn Meter>, Error> {
        let options = Options { unit: self.unit, trace: self.trace.clone(), without_sync: self.without_sync };
        let port = Some(self.port.trim()).filter(|port| !port.is_empty());
        Ok(match self.instrument {
            Instrument::Serial(driver) => {
                let port =
                    port.ok_or_else(|| format!("the {} needs a port, such as /dev/ttyUSB0 or COM3", driver.title))?;
                if self.needs_unit() {
                    let cause = format!("the {} does not tell whether it is set to cd/m² or fL", driver.title);
                    return Err(Error::remedied(cause, Remedy::MeterUnit));
                }
                driver.connect_with(port, &options, cancel).map_err(RunError::from)?
            }
            Instrument::Argyll => {
                let Self { program, display_type, correction, refresh_hz, attended, .. } = self.clone();
                let port = port.map(str::to_owned);
                let argyll = ArgyllOptions { program, port, display_type, correction, refresh_hz, attended };
                Box::new(argyll.connect(&options, cancel).map_err(RunError::from)?)
            }
            Instrument::Program => {
                let path =
                    self.program.as_ref().ok_or_else(|| Error::remedied("no program is named", Remedy::Program))?;
                Box::new(Program::start(path, self.trace.as_deref()).map_err(RunError::from)?)
            }
            Instrument::Manual => {
                Box::new(lent.keypad.take().ok_or("a script has nowhere to type readings: give it a meter of its own")?)
            }
            Instrument::Lent | Instrument::Simulated | Instrument::Absent => {
                lent.meter.take().ok_or("there is no meter")?
            }
        })
    }

    pub(super) fn screen(&self, lent: &mut Lent, cancel: &Cancel) -> Result<Box<dyn Screen>, Error> {
        let mut lent_screen = || lent.screen.take().ok_or("no screen was lent")?;
        Ok(match &self.output {
            Output::External(address) => {
                Box::new(ExternalScreen::connect(address.trim(), cancel).map_err(RunError::from)?)
            }
            Output::Lent => lent_screen()?,
            Output::Nothing => Box::new(NoScreen),
            Output::Monitor => {
                let window = lent_screen()?;
                Box::new(self.borrow_monitor(window, || lent.ask_for_table.take()?()).map_err(RunError::from)?)
            }
        })
    }

    /// The monitor under a patch window.
    fn borrow_monitor(
        &self,
        window: Box<dyn Screen>,
        ask: impl FnOnce() -> Option<TableChoice>,
    ) -> Result<MonitorGuard, ScreenError> {
        let guard = MonitorGuard::take(window, self.attended, || self.video_table.or_else(ask))?;
        let mode = guard.mode();
        match mode.video_table {
            VideoTable::Unknown(why) if self.wants_identity() => Err(ScreenError::UnreadableTable(why)),
            VideoTable::Custom(_) if self.packing.is_some() => Err(ScreenError::ScramblingTable(mode.monitor)),
            _ => Ok(guard),
        }
    }

    /// A plan as this equipment should run it. No one wants to type readings for ten minutes of warm-up.
    pub fn suit(&self, plan: Plan) -> Plan {
        Plan { warms_up: plan.warms_up && self.instrument != Instrument::Manual, ..plan }
    }

    /// What a plan will take, in words.
    pub fn forecast(&self, plan: &Plan, warm_up: Option<Duration>) -> String {
        let is_photometer = matches!(self.instrument, Instrument::Serial(driver) if driver.gives == Gives::Luminance);
        // The run itself changes the plan, and says so.
        let count = if is_photometer { plan.clone().for_photometer().steps.len() } else { plan.steps.len() };
        let more = match plan.goes_on_to {
            most if most > count => format!("; up to {most} if the display is not additive"),
            _ => String::new(),
        };
        let wait = match warm_up {
            _ if !self.instrument.is_real() => return format!("{count} readings, with no waiting{more}"),
            None if plan.warms_up => ", once the light is steady (5 min when warm, up to 90 from cold)".into(),
            Some(wait) if !wait.is_zero() => format!(", after {} of warm-up", span(wait)),
            _ => String::new(),
        };
        format!("{count} readings in about {}{wait}{more}", span(self.time_for(count)))
    }

    /// A rough time for some readings, without the warm-up.
    fn time_for(&self, readings: usize) -> Duration {
        let seconds = match self.instrument {
            Instrument::Simulated => return Duration::ZERO,
            Instrument::Serial(driver) => driver.seconds_per_reading,
            Instrument::Argyll | Instrument::Program => 3.0,
            Instrument::Manual | Instrument::Lent | Instrument::Absent => 10.0,
        };
        (self.settle + Duration::from_secs_f64(seconds)) * readings as u32
    }
}
