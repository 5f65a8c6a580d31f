//! Trying a rig: each part by itself, and then the meter on the patch.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::answer::Answer;
use super::equipment::{Equipment, Lent, Output};
use super::error::{Error, Result};
use super::kinds::Instrument;
use super::remedy::Remedy;
use super::task::Task;
use crate::display::checks::Verdict;
use crate::display::{Depth, Levels, Light, check_sight};
use crate::instrument::{Gives, Meter, MeterError, Remark, Trace, ports};
use crate::profile::Setup;
use crate::screen::{Scene, Screen, TableChoice, VideoTable};
use crate::session::{Control, Event, Rig, RunError, SpotReadings};

/// Two readings of white that differ by these shares warn and fail. A good meter repeats within a fifth of the first.
const UNSTEADY: [f64; 2] = [0.01, 0.05];

/// What is right and wrong with a rig.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    /// The worst of the findings'.
    pub verdict: Verdict,
    pub findings: Vec<Finding>,
    /// The file with the findings and every byte to and from the meter.
    pub trace: String,
}

impl Diagnosis {
    /// The name that a front end gives the trace, unless the user chooses.
    pub const USUAL_TRACE: &str = "isocone-doctor.txt";

    pub fn headline(&self) -> &'static str {
        match self.verdict {
            Verdict::Pass => "The rig is ready",
            Verdict::Unsure | Verdict::Warn => "No fault was found, but read the warnings",
            Verdict::Fail => "The rig is not ready",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub subject: Subject,
    pub verdict: Verdict,
    /// What was found, and what to do about it.
    pub text: String,
    #[serde(skip)]
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Port,
    Meter,
    Monitor,
    #[strum(to_string = "Video table")]
    VideoTable,
    #[strum(to_string = "Video mode")]
    VideoMode,
    Aim,
    Sync,
    Readings,
    Depth,
}

/// It goes on past a fault wherever it can. `trace` is where its trace goes, unless the equipment names a file.
pub fn doctor(mut equipment: Equipment, setup: Setup, trace: PathBuf) -> Task<Answer<Diagnosis>> {
    let path = equipment.trace.get_or_insert(trace).clone();
    // It reports a table that is not the identity, and has no need to ask about it.
    equipment.video_table.get_or_insert(TableChoice::Keep);
    Task::connecting_itself(equipment, move |equipment, lent, control, tell| {
        equipment.check()?;
        let mut trace =
            Trace::start(&path, &format!("doctor, on {} {}", std::env::consts::OS, std::env::consts::ARCH))?;
        trace.add(&format!("# {equipment:?}"));
        let mut visit = Visit { equipment, setup, control, findings: Vec::new() };
        let outcome = visit.examine(lent, tell);
        for Finding { subject, verdict, text, .. } in &visit.findings {
            trace.add(&format!("# {verdict}, {subject}: {}", text.replace(char::is_control, " ")));
        }
        outcome?;
        let verdict = visit.findings.iter().map(|finding| finding.verdict).max().unwrap_or(Verdict::Pass);
        Ok(Answer::bare(Diagnosis { verdict, findings: visit.findings, trace: path.display().to_string() }))
    })
}

struct Visit<'a> {
    equipment: &'a Equipment,
    setup: Setup,
    control: &'a Control,
    findings: Vec<Finding>,
}

impl Visit<'_> {
    /// It fails only if it is stopped.
    fn examine(&mut self, mut lent: Lent, tell: &mut dyn FnMut(Event)) -> Result<()> {
        if !self.equipment.instrument.is_real() {
            self.note(Subject::Meter, Verdict::Warn, "the meter and the screen are simulated");
            let mut rig = self.equipment.connect(lent, self.control.interrupt())?;
            return self.readings(&mut rig, tell);
        }
        let meter = self.meter(&mut lent)?;
        let screen = self.screen(&mut lent)?;
        match meter.zip(screen) {
            Some((meter, screen)) => self.readings(&mut self.equipment.rig(meter, screen), tell),
            None => Ok(()),
        }
    }

    fn note(&mut self, subject: Subject, verdict: Verdict, text: impl ToString) {
        self.findings.push(Finding { subject, verdict, text: text.to_string(), remedy: None });
    }

    /// The value, or else a finding of failure.
    fn unless_failed<T>(&mut self, subject: Subject, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(error) if matches!(error.cause(), Some(RunError::Stopped)) => Err(error),
            Err(error) => {
                let text = error.to_string();
                self.findings.push(Finding { subject, verdict: Verdict::Fail, text, remedy: error.remedy });
                Ok(None)
            }
        }
    }

    fn meter(&mut self, lent: &mut Lent) -> Result<Option<Box<dyn Meter>>> {
        let Equipment { instrument, port, .. } = self.equipment;
        if *instrument == Instrument::Absent {
            self.note(Subject::Port, Verdict::Pass, present_ports());
            self.note(Subject::Meter, Verdict::Warn, "none was chosen, so only the screen is tried");
            return Ok(None);
        }
        let mut opened = self.equipment.meter(lent, self.control.interrupt());
        if let Instrument::Serial(driver) = instrument {
            let cause = opened.as_ref().err().and_then(Error::cause::<RunError>);
            if let Err(error) = &opened
                && (port.trim().is_empty() || matches!(cause, Some(RunError::Meter(MeterError::Open { .. }))))
            {
                self.note(
                    Subject::Port,
                    Verdict::Fail,
                    format!("{}. {}", error.to_string().trim_end_matches('?'), present_ports()),
                );
                return Ok(None);
            }
            if let Some(RunError::Meter(failure)) = cause {
                opened = Err(format!("{failure}. {}", driver.readying).trim_end().into());
            }
            self.note(Subject::Port, Verdict::Pass, format!("{} opens", port.trim()));
        }
        let meter = self.unless_failed(Subject::Meter, opened)?;
        if let Some(identity) = meter.as_ref().map(|meter| meter.identity()) {
            self.note(Subject::Meter, Verdict::Pass, &identity);
            identity.caveats.iter().for_each(|caveat| self.note(Subject::Meter, Verdict::Warn, caveat));
        }
        Ok(meter)
    }

    fn screen(&mut self, lent: &mut Lent) -> Result<Option<Box<dyn Screen>>> {
        let cancel = self.control.interrupt();
        let grey = Scene::Patch(self.setup.patch(self.setup.background));
        let shown = self.equipment.screen(lent, cancel).and_then(|mut screen| {
            screen.show(&grey, cancel).and_then(|()| screen.confirm()).map_err(RunError::from)?;
            Ok(screen)
        });
        let Some(screen) = self.unless_failed(Subject::Monitor, shown)? else { return Ok(None) };
        let mode = screen.mode();
        self.note(Subject::Monitor, Verdict::Pass, format!("the patch is shown on {}", mode.monitor));
        let (verdict, advice) = match mode.video_table {
            VideoTable::None | VideoTable::Identity => (Verdict::Pass, ""),
            VideoTable::Custom(_) => {
                (Verdict::Warn, ". Turn off night light and colour management, unless your experiment uses this table")
            }
            VideoTable::Unknown(_) if self.equipment.output != Output::Monitor => (Verdict::Pass, ""),
            VideoTable::Unknown(_) => (Verdict::Warn, ". Turn off night light and colour management yourself"),
        };
        self.note(Subject::VideoTable, verdict, format!("{}{advice}", mode.video_table));
        match mode.refresh_hz.or(self.equipment.refresh_hz) {
            Some(_) => self.note(Subject::VideoMode, Verdict::Pass, &mode),
            None => {
                self.note(Subject::VideoMode, Verdict::Warn, format!("{mode}. The refresh rate is unknown: give it"))
            }
        }
        Ok(Some(screen))
    }

    fn readings(&mut self, rig: &mut Rig, tell: &mut dyn FnMut(Event)) -> Result<()> {
        const PATCHES: [Levels; 3] = [Levels::WHITE, Levels::BLACK, Levels::WHITE];
        let (setup, mut failures) = (self.setup.clone(), Vec::new());
        let home = setup.patch(setup.background);
        let next = |so_far: &SpotReadings| PATCHES.get(so_far.readings.len()).map(|&levels| setup.patch(levels));
        let mut listen = |event: Event| {
            if let Event::Incident(incident) = &event {
                failures.extend(incident.remark().is_none().then(|| incident.to_string()));
            }
            tell(event);
        };
        let read = rig.read_series(home, Duration::ZERO, PATCHES.len(), self.control, &mut listen, next);
        let Some(read) = self.unless_failed(Subject::Readings, read.map_err(Error::from))? else { return Ok(()) };
        let [white, black, again] = [0, 1, 2].map(|index| &read.readings[index].light);
        if self.unless_failed(Subject::Aim, check_sight(black, white).map_err(Error::from))?.is_none() {
            return Ok(());
        }
        self.note(
            Subject::Aim,
            Verdict::Pass,
            format!("the meter sees the patch: white is {white}, and black {black}"),
        );
        self.sync(read.sync_hz);
        self.steadiness(white, again);
        for trouble in failures.into_iter().chain(Remark::warnings(&read.remarks)) {
            self.note(Subject::Readings, Verdict::Warn, trouble);
        }
        if rig.mode().depth != Depth::EIGHT {
            let confirmed = rig.confirm_depth(home, self.control, tell).map_err(Error::from);
            if let Some(confirmed) = self.unless_failed(Subject::Depth, confirmed)? {
                self.note(Subject::Depth, Verdict::Pass, confirmed);
            }
        }
        Ok(())
    }

    fn sync(&mut self, sync_hz: Option<f64>) {
        let can_sync =
            matches!(self.equipment.instrument, Instrument::Serial(driver) if driver.gives == Gives::Spectrum);
        match sync_hz {
            Some(hz) => self.note(Subject::Sync, Verdict::Pass, format!("locked to {hz:.2} Hz")),
            None if can_sync && !self.equipment.without_sync => {
                self.note(Subject::Sync, Verdict::Warn, "none. For a display that flickers, give the refresh rate");
            }
            None => self.note(Subject::Sync, Verdict::Pass, "none"),
        }
    }

    fn steadiness(&mut self, white: &Light, again: &Light) {
        let change = again.luminance().unwrap_or(0.0) / white.luminance().unwrap_or(f64::NAN) - 1.0;
        let verdict = Verdict::of(change, UNSTEADY);
        let advice = match verdict {
            Verdict::Pass => "",
            _ => ". Let the display warm up, keep the meter and the room's light still, and check the sync",
        };
        self.note(Subject::Readings, verdict, format!("two of white differ by {:.2}%{advice}", 100.0 * change.abs()));
    }
}

fn present_ports() -> String {
    /// A PC lists dozens of built-in ports that are not there, and those on USB come first.
    const MOST: usize = 6;
    match ports() {
        Ok(ports) if ports.is_empty() => "This computer has no serial port".into(),
        Ok(ports) => {
            let names =
                ports.iter().take(MOST).map(|port| format!("{} {}", port.path, port.usb.as_deref().unwrap_or("")));
            let more = if ports.len() > MOST { " and more" } else { "" };
            format!("This computer has {}{more}", Vec::from_iter(names.map(|name| name.trim().to_owned())).join(", "))
        }
        Err(cause) => cause,
    }
}
