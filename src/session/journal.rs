//! A run's record on disk: one line per event, each flushed before the next patch.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Plan;
use crate::display::Reading;
use crate::files::{self, Destination, FileError};
use crate::profile::{Conditions, Incident};

const FORMAT: u32 = 1;
const MAX_MEGABYTES: u64 = 100;

/// Why a journal cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} is damaged at line {line}: {cause}", path.display())]
    Damaged { path: PathBuf, line: usize, cause: String },
    #[error("{} is in use by another run", .0.display())]
    Busy(PathBuf),
    #[error("{} holds an unfinished run: go on with --resume, or start again with --force", .0.display())]
    Unfinished(PathBuf),
    #[error("there is no unfinished run to resume: {} does not exist", .0.display())]
    Missing(PathBuf),
}

#[derive(Serialize, Deserialize)]
enum Record {
    Start { format: u32, conditions: Box<Conditions>, plan: Plan },
    Reading { step: Option<usize>, reading: Reading },
    Reject { index: usize, why: String },
    Incident(Incident),
}

/// A run so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Journal {
    pub conditions: Conditions,
    pub plan: Plan,
    pub readings: Vec<Reading>,
    /// For each reading, its step of the plan. The warm-up's have none.
    pub steps: Vec<Option<usize>>,
    pub incidents: Vec<Incident>,
}

impl Journal {
    /// Reads a journal. A last record that a power cut tore is passed over.
    pub fn load(path: &Path) -> Result<Self, JournalError> {
        Ok(Self::parse(&files::read(path, MAX_MEGABYTES)?, path)?.0)
    }

    /// The journal, and the length in bytes of its sound records.
    fn parse(bytes: &[u8], path: &Path) -> Result<(Self, usize), JournalError> {
        let damaged = |line, cause| JournalError::Damaged { path: path.into(), line, cause };
        let mut journal: Option<Self> = None;
        let mut sound = 0;
        for (line, number) in bytes.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            let is_last = sound + line.len() == bytes.len();
            match (decode(line), &mut journal) {
                (Ok(Record::Start { format: FORMAT, conditions, plan }), None) => {
                    plan.flaw().map_or(Ok(()), |flaw| Err(damaged(number, flaw)))?;
                    journal = Some(Self::new(*conditions, plan));
                }
                (Ok(_), None) => return Err(damaged(number, format!("it does not start a run in format {FORMAT}"))),
                (Ok(record), Some(journal)) => journal.apply(record).map_err(|cause| damaged(number, cause.into()))?,
                (Err(_), Some(_)) if is_last => break,
                (Err(cause), _) => return Err(damaged(number, cause)),
            }
            sound += line.len();
        }
        journal.map(|journal| (journal, sound)).ok_or_else(|| damaged(1, "it is empty".into()))
    }

    fn new(conditions: Conditions, plan: Plan) -> Self {
        Self { conditions, plan, readings: Vec::new(), steps: Vec::new(), incidents: Vec::new() }
    }

    fn apply(&mut self, record: Record) -> Result<(), &'static str> {
        match record {
            Record::Start { .. } => return Err("a second run starts here"),
            Record::Reading { step: Some(step), .. } if step >= self.plan.steps.len() => {
                return Err("the plan has no such step");
            }
            Record::Reading { step, reading } => {
                self.steps.push(step);
                self.readings.push(reading);
            }
            Record::Reject { index, why } => {
                self.readings.get_mut(index).ok_or("no such reading")?.rejected = Some(why)
            }
            Record::Incident(incident) => self.incidents.push(incident),
        }
        Ok(())
    }

    /// Indices of the kept readings of a step.
    pub fn kept(&self, step: usize) -> Vec<usize> {
        (0..self.readings.len())
            .filter(|&index| self.steps[index] == Some(step) && self.readings[index].is_kept())
            .collect()
    }

    /// The steps that have no kept reading, in order.
    pub fn pending(&self) -> Vec<usize> {
        let mut done = vec![false; self.plan.steps.len()];
        for (&step, reading) in self.steps.iter().zip(&self.readings) {
            if let Some(step) = step {
                done[step] |= reading.is_kept();
            }
        }
        (0..done.len()).filter(|&step| !done[step]).collect()
    }
}

/// A record is its RON, a tab and that text's CRC-32: a torn sector can leave RON that still parses.
fn encode(record: &Record) -> String {
    let text = ron::to_string(record).expect("a record holds only what RON can write");
    format!("{text}\t{:08x}\n", crc32fast::hash(text.as_bytes()))
}

fn decode(line: &[u8]) -> Result<Record, String> {
    let whole = str::from_utf8(line).ok().and_then(|line| line.strip_suffix('\n')?.trim_end().rsplit_once('\t'));
    match whole {
        Some((text, sum)) if u32::from_str_radix(sum, 16) == Ok(crc32fast::hash(text.as_bytes())) => {
            ron::from_str(text).map_err(|error| error.code.to_string())
        }
        _ => Err("its checksum does not match".into()),
    }
}

/// A journal that this process alone is writing.
pub(super) struct OpenJournal {
    pub journal: Journal,
    path: PathBuf,
    file: Locked,
}

impl OpenJournal {
    /// Starts a journal, in place of any at `path`.
    pub fn create(path: &Path, conditions: Conditions, plan: Plan) -> Result<Self, JournalError> {
        Self::check_free(path)?;
        let start = Record::Start { format: FORMAT, conditions: Box::new(conditions), plan };
        Destination { path: path.into(), replace: true }.write(encode(&start).as_bytes())?;
        Self::reopen(path)
    }

    pub fn reopen(path: &Path) -> Result<Self, JournalError> {
        if !path.exists() {
            return Err(JournalError::Missing(path.into()));
        }
        let (journal, sound) = Journal::parse(&files::read(path, MAX_MEGABYTES)?, path)?;
        let mut file = lock(path)?;
        let cut = file.0.set_len(sound as u64).and_then(|()| file.0.seek(std::io::SeekFrom::End(0)));
        cut.map_err(FileError::writing(path))?;
        Ok(Self { journal, path: path.into(), file })
    }

    /// Fails if another run is writing at `path`.
    pub fn check_free(path: &Path) -> Result<(), JournalError> {
        if path.exists() { lock(path).map(drop) } else { Ok(()) }
    }

    pub fn add_reading(&mut self, step: Option<usize>, reading: Reading) -> Result<(), JournalError> {
        self.append(Record::Reading { step, reading })
    }

    pub fn reject(&mut self, index: usize, why: &str) -> Result<(), JournalError> {
        self.append(Record::Reject { index, why: why.into() })
    }

    pub fn add_incident(&mut self, incident: Incident) -> Result<(), JournalError> {
        self.append(Record::Incident(incident))
    }

    fn append(&mut self, record: Record) -> Result<(), JournalError> {
        let written = self.file.0.write_all(encode(&record).as_bytes()).and_then(|()| self.file.0.sync_data());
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

struct Locked(File);

impl Drop for Locked {
    fn drop(&mut self) {
        // Closing is not enough: a child process that is just starting shares the lock.
        let _ = self.0.unlock();
    }
}

fn lock(path: &Path) -> Result<Locked, JournalError> {
    let file = File::options().write(true).open(path).map_err(FileError::writing(path))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(JournalError::Busy(path.into())),
        // Some network folders have no locks, which is no reason to refuse a run.
        Ok(()) | Err(fs::TryLockError::Error(_)) => Ok(Locked(file)),
    }
}
