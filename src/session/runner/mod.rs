//! A calibration, from the first checks to the saved profile.

mod doubts;
mod job;
mod replanning;
mod resuming;
mod review;
mod warming;

use std::time::Duration;

use jiff::Timestamp;

pub use self::job::Job;
use super::journal::OpenJournal;
use super::lock::OutputLock;
use super::{Control, Event, Hold, Journal, JournalError, Rig, RunError, Step};
use crate::display::{FitError, Patch, Purpose, Reading, Region, Rejection, Repeats, Review};
use crate::profile::folder::journal_path;
use crate::profile::{Conditions, Incident, Profile, Setup};
use crate::screen::Mode;

/// A job whose files have been checked, and whose output no other run can take.
pub struct Prepared {
    job: Job,
    resumed: Option<OpenJournal>,
    lock: OutputLock,
}

impl Job {
    /// Finds what can be known to be wrong before a meter or a screen is touched.
    pub fn prepare(self) -> Result<Prepared, RunError> {
        if let Some(flaw) = self.plan.flaw() {
            return Err(RunError::Setup(format!("the plan is not usable: {flaw}")));
        }
        self.output.check()?;
        let lock = OutputLock::take(&self.output.path)?;
        if self.resume {
            let log = OpenJournal::reopen(&self.output.path)?;
            resuming::same_job(&log.journal, &self)?;
            return Ok(Prepared { job: self, resumed: Some(log), lock });
        }
        let journal = journal_path(&self.output.path);
        if journal.exists() && !self.output.replace {
            return Err(JournalError::Unfinished(journal).into());
        }
        Ok(Prepared { job: self, resumed: None, lock })
    }
}

impl Prepared {
    /// Measures, fits and saves. Whatever ends the run early, its readings stay in the journal.
    pub fn run(self, rig: &mut Rig, control: &Control, tell: &mut dyn FnMut(Event)) -> Result<Profile, RunError> {
        let Self { job, resumed, lock: _held_to_the_end } = self;
        let grey = resumed.as_ref().map_or(&job.plan, |log| &log.journal.plan).home();
        if let Some(log) = &resumed {
            resuming::same_equipment(&log.journal.conditions, rig)?;
        }
        let sync_hz = rig.get_ready(grey, job.warm_up.unwrap_or_default(), control, tell)?;

        let is_resumed = resumed.is_some();
        let mut log = match resumed {
            Some(mut log) => {
                resuming::same_sync(&log.journal.conditions, sync_hz)?;
                log.amend(resuming::amendment(&log.journal.conditions, &job.setup, rig))?;
                log
            }
            None => {
                let mode = rig.mode();
                let depth = rig.doubts_depth.then(|| rig.confirm_depth(grey, control, tell)).transpose()?;
                let packing = rig.packing.map(|packing| format!("{} {}.", resuming::PACKING_NOTE, packing.name()));
                let own_notes = Some(job.setup.notes.clone()).filter(|notes| !notes.is_empty());
                let notes = [own_notes, packing, depth.map(|depth| depth.to_string())];
                let notes = Vec::from_iter(notes.into_iter().flatten()).join("\n");
                let mut plan = job.plan.rounded(mode.depth);
                plan.warms_up &= job.warm_up.is_none();
                plan.steps.retain(|step| rig.can_move() || step.purpose != Purpose::Uniformity);
                let conditions = Conditions {
                    date: Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default(),
                    origin: rig.origin.clone(),
                    setup: Setup { background: plan.home().surround, region: grey.region, notes, ..job.setup },
                    mode: Mode { refresh_hz: mode.refresh_hz.or(sync_hz), ..mode },
                    meter: rig.meter.identity(),
                    sync_hz,
                    settle_ms: rig.settle.as_millis() as u64,
                    plan: plan.name.clone(),
                };
                OpenJournal::create(&job.output, conditions, plan)?
            }
        };
        log.borrow_from(job.to_borrow)?;
        let warms_up = log.journal.plan.warms_up && job.warm_up.is_none();
        let mut run = Run::new(rig, log, control, tell);
        if let Err(error) = run.finish_plan(is_resumed, warms_up, grey) {
            // A run that never saw the patch has nothing to resume, and must not block the next.
            if !is_resumed && matches!(error, RunError::Fit(FitError::Unseen { .. })) {
                run.log.discard()?;
            }
            return Err(error);
        }
        let journal @ Journal { readings, incidents, to_borrow, .. } = &run.log.journal;
        let profile = Profile::fit(journal.profile_conditions(), readings.clone(), incidents.clone(), to_borrow)?;
        profile.save(&job.output)?;
        run.log.discard()?;
        Ok(profile)
    }
}

/// A run in progress. Its state is the journal, so it can be taken up at any point.
struct Run<'a> {
    rig: &'a mut Rig,
    log: OpenJournal,
    control: &'a Control,
    tell: &'a mut dyn FnMut(Event),
    /// The run's age when the rig's clock read zero.
    epoch: f64,
    /// How many readings this sitting has taken, and the seconds that they took.
    pace: (u32, f64),
    /// Where the meter is aimed.
    aim: Region,
    repeats: Repeats,
    doubts: Doubts,
}

/// The latest review of the readings.
#[derive(Default)]
struct Doubts {
    review: Review,
    /// How many readings there were then.
    readings: Option<usize>,
}

impl<'a> Run<'a> {
    fn new(rig: &'a mut Rig, log: OpenJournal, control: &'a Control, tell: &'a mut dyn FnMut(Event)) -> Self {
        let Journal { conditions, readings, .. } = &log.journal;
        let mut repeats = Repeats::default();
        for (index, reading) in readings.iter().enumerate() {
            repeats.add(reading);
            tell(Event::Reading { index, reading: Box::new(reading.clone()) });
        }
        // The wall clock may have been set back, and a simulated one runs ahead of it.
        let by_calendar = Timestamp::now().duration_since(conditions.date).as_secs_f64();
        let age = readings.last().map_or(0.0, |last| by_calendar.max(last.seconds));
        Self {
            epoch: age - rig.clock.seconds(),
            aim: log.journal.plan.home().region,
            rig,
            log,
            control,
            tell,
            pace: (0, 0.0),
            repeats,
            doubts: Doubts::default(),
        }
    }

    fn finish_plan(&mut self, is_resumed: bool, warms_up: bool, grey: Patch) -> Result<(), RunError> {
        let control = self.control;
        let work = |hold: Option<Hold>| {
            if let Some(hold) = hold {
                self.rig.hold(hold, grey, control, self.tell)?;
                self.aim = grey.region;
            }
            if warms_up {
                self.warm_up()?;
            }
            if is_resumed || hold.is_some() {
                self.check_unchanged()?;
            }
            while self.advance()? {}
            Ok(())
        };
        control.through_pauses(None, work)
    }

    /// Does the next piece of work. Returns whether there was any.
    fn advance(&mut self) -> Result<bool, RunError> {
        self.control.interrupt().check()?;
        for index in self.control.take_retakes() {
            if self.log.journal.readings.get(index).is_some_and(Reading::is_kept) {
                self.reject(index, Rejection::Retaken)?;
            }
        }
        let pending = self.log.journal.pending().len();
        let total = self.log.journal.plan.steps.len();
        let (taken, seconds) = self.pace;
        let left = (taken > 0).then(|| Duration::from_secs_f64(seconds / f64::from(taken) * pending as f64));
        (self.tell)(Event::Progress { done: total - pending, total, left });

        if self.settle_disputes()? || self.review_progress()? || self.suit_meter()? {
            return Ok(true);
        }
        // Doubts are settled before the meter is moved, since it never comes back to quite the same place.
        let in_place =
            self.next_step_in_place().or_else(|| self.closing_reference()).or_else(|| self.most_doubtful_step());
        if in_place.is_none() && self.go_on()? {
            return Ok(true);
        }
        match in_place.or_else(|| self.next_step()) {
            Some(step) => self.take(step).map(|_| true),
            None => Ok(false),
        }
    }

    fn moves_meter(&self, step: usize) -> bool {
        self.log.journal.plan.steps[step].purpose == Purpose::Uniformity
    }

    /// The first step still to be read. A run may be resumed with no one there to move the meter.
    fn next_step(&self) -> Option<usize> {
        self.log.journal.pending().iter().copied().find(|&step| self.rig.can_move() || !self.moves_meter(step))
    }

    fn next_step_in_place(&self) -> Option<usize> {
        self.log.journal.pending().iter().copied().find(|&step| !self.moves_meter(step))
    }

    fn seconds(&self) -> f64 {
        ((self.epoch + self.rig.clock.seconds()) * 1000.0).round() / 1000.0
    }

    /// Reads a step's patch into the journal. Returns the reading's index.
    fn take(&mut self, step: usize) -> Result<usize, RunError> {
        let reading = self.read(step)?;
        self.record(step, reading)
    }

    fn read(&mut self, step: usize) -> Result<Reading, RunError> {
        self.read_patch(self.log.journal.plan.steps[step])
    }

    fn read_patch(&mut self, Step { purpose, patch }: Step) -> Result<Reading, RunError> {
        if patch.region != self.aim && self.rig.attended {
            self.rig.hold(Hold::Moving, patch, self.control, self.tell)?;
        }
        self.aim = patch.region;
        let seconds = self.seconds();
        let light = self.rig.read(patch, self.control.interrupt(), &mut |what| {
            let incident = Incident { seconds, levels: patch.levels, what };
            self.log.add_incident(incident.clone())?;
            (self.tell)(Event::Incident(incident));
            Ok(())
        })?;
        self.pace = (self.pace.0 + 1, self.pace.1 + self.seconds() - seconds);
        Ok(Reading { purpose, patch, seconds: self.seconds(), rejected: None, light })
    }

    fn record(&mut self, step: usize, reading: Reading) -> Result<usize, RunError> {
        self.record_for(Some(step), reading)
    }

    fn record_for(&mut self, step: Option<usize>, reading: Reading) -> Result<usize, RunError> {
        let index = self.log.journal.readings.len();
        self.log.add_reading(step, reading.clone())?;
        self.repeats.add(&reading);
        (self.tell)(Event::Reading { index, reading: Box::new(reading) });
        Ok(index)
    }

    fn reject(&mut self, index: usize, why: Rejection) -> Result<(), RunError> {
        self.log.reject(index, why.clone())?;
        (self.tell)(Event::Rejected { index, why });
        Ok(())
    }
}
