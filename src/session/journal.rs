//! A run's record on disk: one line per event, each flushed before the next patch.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use crate::display::{Phosphors, Purpose, Reading, Rejection};
use crate::files::{self, Destination, FileError};
use crate::plan::Plan;
use crate::profile::folder::journal_path;
use crate::profile::{Conditions, Incident};
use crate::store::journal::{LineError, decode, encode};
use crate::store::{Amendment, Record};

const MAX_MEGABYTES: u64 = 100;

/// Why a journal cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} is damaged at line {line}: {cause}", path.display())]
    Damaged { path: PathBuf, line: usize, cause: String },
    #[error("{} has format {format}, and this release reads format {latest}: update isocone", path.display())]
    LaterFormat { path: PathBuf, format: u32, latest: u32 },
    #[error("{} is in use by another run", .0.display())]
    Busy(PathBuf),
    #[error("{} holds an unfinished run", .0.display())]
    Unfinished(PathBuf),
    #[error("there is no unfinished run to resume: {} does not exist", .0.display())]
    Missing(PathBuf),
}

/// A settling time that a run has since left.
#[derive(Clone, Copy, Debug, PartialEq)]
struct EarlierSettling {
    /// How many readings had been taken by then.
    until: usize,
    milliseconds: u64,
}

/// A run so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Journal {
    pub conditions: Conditions,
    /// As it stands now, and as it was at the start.
    pub plan: Plan,
    pub first_plan: Plan,
    pub readings: Vec<Reading>,
    /// For each reading, its step of the plan. The warm-up's have none.
    pub steps: Vec<Option<usize>>,
    pub incidents: Vec<Incident>,
    /// The spectra to borrow if the meter gives none.
    pub to_borrow: Phosphors,
    earlier_settling: Vec<EarlierSettling>,
    // The runner asks for these before every reading, so they are kept up to date and never searched for.
    kept: Vec<Vec<usize>>,
    pending: BTreeSet<usize>,
    references: BTreeSet<usize>,
}

impl Journal {
    /// The unfinished run that is to become the profile at `output`.
    pub fn of_output(output: &Path) -> Result<Self, JournalError> {
        Self::load(&Self::path_of_unfinished(output)?)
    }

    fn path_of_unfinished(output: &Path) -> Result<PathBuf, JournalError> {
        let path = journal_path(output);
        if path.exists() { Ok(path) } else { Err(JournalError::Missing(path)) }
    }

    /// Reads a journal. A last record that a power cut tore is passed over.
    pub fn load(path: &Path) -> Result<Self, JournalError> {
        Self::read(path).map(|(journal, _)| journal)
    }

    /// The journal, and the length in bytes of its sound records.
    fn read(path: &Path) -> Result<(Self, usize), JournalError> {
        let bytes = files::read(path, MAX_MEGABYTES)?;
        let damaged = |line, cause| JournalError::Damaged { path: path.into(), line, cause };
        let mut journal: Option<Self> = None;
        let mut sound = 0;
        for (line, number) in bytes.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            let is_last = sound + line.len() == bytes.len();
            match (decode(line), &mut journal) {
                (Ok(Record::Start { conditions, plan }), None) => {
                    plan.flaw().map_or(Ok(()), |flaw| Err(damaged(number, flaw)))?;
                    journal = Some(Self::new(*conditions, plan));
                }
                (Ok(_), None) => return Err(damaged(number, "it does not start a run".into())),
                (Ok(record), Some(journal)) => journal.apply(record).map_err(|cause| damaged(number, cause.into()))?,
                (Err(_), Some(_)) if is_last => break,
                (Err(LineError::Damaged(cause)), _) => return Err(damaged(number, cause)),
                (Err(LineError::LaterFormat { format, latest }), _) => {
                    return Err(JournalError::LaterFormat { path: path.into(), format, latest });
                }
            }
            sound += line.len();
        }
        journal.map(|journal| (journal, sound)).ok_or_else(|| damaged(1, "it is empty".into()))
    }

    fn new(conditions: Conditions, plan: Plan) -> Self {
        Self {
            kept: vec![Vec::new(); plan.steps.len()],
            pending: (0..plan.steps.len()).collect(),
            references: BTreeSet::new(),
            conditions,
            first_plan: plan.clone(),
            plan,
            readings: Vec::new(),
            steps: Vec::new(),
            incidents: Vec::new(),
            to_borrow: Phosphors::default(),
            earlier_settling: Vec::new(),
        }
    }

    fn apply(&mut self, record: Record) -> Result<(), &'static str> {
        match record {
            Record::Start { .. } => return Err("a second run starts here"),
            Record::Reading { step: Some(step), .. } if step >= self.plan.steps.len() => {
                return Err("the plan has no such step");
            }
            Record::Reading { step, reading } => self.add(step, reading),
            Record::Reject { index, .. } if index >= self.readings.len() => return Err("no such reading"),
            Record::Reject { index, why } => self.reject(index, why),
            Record::Incident(incident) => self.incidents.push(incident),
            Record::Amend(amendment) => self.amend(amendment),
            Record::Borrow(phosphors) => self.to_borrow = phosphors,
            Record::Replan(plan) => return self.replan(plan),
        }
        Ok(())
    }

    fn replan(&mut self, plan: Plan) -> Result<(), &'static str> {
        let is_kept = |&step: &usize| plan.steps.get(step) == self.plan.steps.get(step);
        if plan.flaw().is_some() || !self.steps.iter().flatten().all(is_kept) {
            return Err("the new plan does not go on from the old one");
        }
        self.kept.resize(plan.steps.len(), Vec::new());
        self.pending = (0..plan.steps.len()).filter(|&step| self.kept[step].is_empty()).collect();
        self.plan = plan;
        Ok(())
    }

    fn add(&mut self, step: Option<usize>, reading: Reading) {
        let index = self.readings.len();
        if let Some(step) = step.filter(|_| reading.is_kept()) {
            self.kept[step].push(index);
            self.pending.remove(&step);
            if reading.purpose == Purpose::Reference {
                self.references.insert(index);
            }
        }
        self.steps.push(step);
        self.readings.push(reading);
    }

    fn reject(&mut self, index: usize, why: Rejection) {
        self.readings[index].rejected = Some(why);
        self.references.remove(&index);
        let Some(step) = self.steps[index] else { return };
        self.kept[step].retain(|&other| other != index);
        if self.kept[step].is_empty() {
            self.pending.insert(step);
        }
    }

    fn amend(&mut self, Amendment { display, knobs, notes, settle_ms }: Amendment) {
        let earlier = EarlierSettling { until: self.readings.len(), milliseconds: self.conditions.settle_ms };
        let was_used = earlier.until > self.earlier_settling.last().map_or(0, |before| before.until);
        if was_used && settle_ms != earlier.milliseconds {
            self.earlier_settling.push(earlier);
        }
        self.conditions.settle_ms = settle_ms;
        self.conditions.setup.display = display;
        self.conditions.setup.knobs = knobs;
        self.conditions.setup.notes = notes;
    }

    /// The conditions as a profile keeps them. It has one settling time, so any earlier one goes in its notes.
    pub(super) fn profile_conditions(&self) -> Conditions {
        let mut conditions = self.conditions.clone();
        let notes = &mut conditions.setup.notes;
        for EarlierSettling { until, milliseconds } in &self.earlier_settling {
            if !notes.is_empty() {
                notes.push('\n');
            }
            notes.push_str(&format!("Up to reading {until}, the settling time was {milliseconds} ms."));
        }
        conditions
    }

    /// Indices of the kept readings of a step, in order of time.
    pub(super) fn kept(&self, step: usize) -> &[usize] {
        &self.kept[step]
    }

    /// The steps that have no kept reading.
    pub fn pending(&self) -> &BTreeSet<usize> {
        &self.pending
    }

    /// Indices of the kept readings of the reference.
    pub(super) fn references(&self) -> &BTreeSet<usize> {
        &self.references
    }
}

/// A journal that is being written. Its writer must hold the output's lock.
pub(super) struct OpenJournal {
    pub journal: Journal,
    path: PathBuf,
    file: File,
}

impl OpenJournal {
    /// Starts the journal for `output`. It takes the place of another only if the profile may too.
    pub fn create(output: &Destination, conditions: Conditions, plan: Plan) -> Result<Self, JournalError> {
        let start = Record::Start { conditions: Box::new(conditions), plan };
        let destination = Destination { path: journal_path(&output.path), replace: output.replace };
        match destination.write(encode(&start).as_bytes()) {
            Ok(()) => Self::reopen(&output.path),
            Err(FileError::Exists(path)) => Err(JournalError::Unfinished(path)),
            Err(error) => Err(error.into()),
        }
    }

    pub fn reopen(output: &Path) -> Result<Self, JournalError> {
        let path = Journal::path_of_unfinished(output)?;
        let (journal, sound) = Journal::read(&path)?;
        let mut file = File::options().write(true).open(&path).map_err(FileError::writing(&path))?;
        let cut = file.set_len(sound as u64).and_then(|()| file.seek(std::io::SeekFrom::End(0)));
        cut.map_err(FileError::writing(&path))?;
        Ok(Self { journal, path, file })
    }

    pub fn amend(&mut self, amendment: Amendment) -> Result<(), JournalError> {
        if amendment == Amendment::of(&self.journal.conditions) {
            return Ok(());
        }
        self.append(Record::Amend(amendment))
    }

    pub fn borrow_from(&mut self, to_borrow: Phosphors) -> Result<(), JournalError> {
        if to_borrow == self.journal.to_borrow {
            return Ok(());
        }
        self.append(Record::Borrow(to_borrow))
    }

    /// The new plan must have no flaw, and keep every step that has been read.
    pub fn replan(&mut self, plan: Plan) -> Result<(), JournalError> {
        self.append(Record::Replan(plan))
    }

    pub fn add_reading(&mut self, step: Option<usize>, reading: Reading) -> Result<(), JournalError> {
        self.append(Record::Reading { step, reading })
    }

    pub fn reject(&mut self, index: usize, why: Rejection) -> Result<(), JournalError> {
        self.append(Record::Reject { index, why })
    }

    pub fn add_incident(&mut self, incident: Incident) -> Result<(), JournalError> {
        self.append(Record::Incident(incident))
    }

    fn append(&mut self, record: Record) -> Result<(), JournalError> {
        let written = self.file.write_all(encode(&record).as_bytes()).and_then(|()| self.file.sync_data());
        written.map_err(FileError::writing(&self.path))?;
        self.journal.apply(record).expect("the runner names only steps and readings that exist");
        Ok(())
    }

    /// Deletes the file, once nothing in it is needed.
    pub fn discard(self) -> Result<(), FileError> {
        drop(self.file);
        fs::remove_file(&self.path).map_err(FileError::writing(&self.path))
    }
}
