//! A log of every byte to and from a meter, for a report from a real lab.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::Transport;
use crate::files::FileError;

const HEADING: &str = "# isocone trace";

pub struct Traced<T> {
    inner: T,
    file: File,
    start: Instant,
}

impl<T: Transport> Traced<T> {
    /// Starts a trace, or adds to an earlier one. Any other file is left alone.
    pub fn start(inner: T, path: &Path, subject: &str) -> Result<Self, FileError> {
        let open = || {
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            let mut first = Vec::new();
            // A terminal or a pipe has no length, and reading it would wait.
            (&file).take(file.metadata()?.len().min(HEADING.len() as u64)).read_to_end(&mut first)?;
            if !first.is_empty() && first != HEADING.as_bytes() {
                return Err(io::Error::other("it exists and is not a trace; choose another name"));
            }
            writeln!(
                file,
                "{HEADING}, version {}: {subject}, {:.0}",
                env!("CARGO_PKG_VERSION"),
                jiff::Timestamp::now()
            )?;
            Ok(file)
        };
        Ok(Self { file: open().map_err(FileError::writing(path))?, start: inner.now(), inner })
    }

    fn log(&mut self, mark: char, what: impl std::fmt::Display) {
        let seconds = (self.inner.now() - self.start).as_secs_f64();
        // A trace that cannot be written is no reason to end a run.
        let _ = self.file.write_all(format!("{seconds:9.3} {mark} {what}\n").as_bytes());
    }

    fn log_transfer(&mut self, mark: char, bytes: &[u8], outcome: io::Result<usize>) -> io::Result<usize> {
        match &outcome {
            Ok(0) => {}
            Ok(count) => self.log(mark, bytes[..*count].escape_ascii()),
            Err(error) => self.log('!', error),
        }
        outcome
    }
}

impl<T: Transport> Transport for Traced<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let outcome = self.inner.read(buffer);
        self.log_transfer('<', buffer, outcome)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outcome = self.inner.write(bytes);
        self.log_transfer('>', bytes, outcome)
    }

    fn set_rts(&mut self, high: bool) {
        self.inner.set_rts(high);
        self.log('!', if high { "RTS high" } else { "RTS low" });
    }

    fn now(&self) -> Instant {
        self.inner.now()
    }

    fn sleep(&mut self, duration: Duration) {
        self.inner.sleep(duration);
    }
}
