//! The lab's own program as a meter. It is sent `MEASURE`, and answers with a line of JSON.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use super::answer::{Answer, OneKind};
use super::line::Line;
use super::process::Process;
use super::trace::traced;
use super::wiring::Wiring;
use super::{Fault, Identity, Meter, MeterError, Transport};
use crate::cancel::Cancel;
use crate::display::Light;

/// As long as the slowest serial meter takes over black, and a little more.
const EXPOSURE: Duration = Duration::from_secs(300);
/// How long an answer may take after a line that is none.
const AFTER_STRAY: Duration = Duration::from_secs(30);
/// Room for 20,000 wavelengths at full precision. The largest detectors have about 4000.
const WIRING: Wiring = Wiring { terminator: "\n", longest_reply: 1 << 20, ..Wiring::plain(0) };

/// A program that takes readings.
pub struct Program {
    line: Line,
    name: String,
    /// Whether a `MEASURE` has yet to be answered. Each gets one answer, however late.
    is_owed: bool,
    kind: OneKind,
}

impl Program {
    /// Starts it, with no shell and no arguments. `trace` is a file in which to log what is said.
    pub fn start(path: &Path, trace: Option<&Path>) -> Result<Self, MeterError> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        // A bare name would be looked for only on the search path.
        let found = std::path::absolute(path).ok().filter(|found| found.exists());
        let process = Process::start(Command::new(found.as_deref().unwrap_or(path)), true).map_err(|error| {
            let reason = match error.kind() {
                ErrorKind::NotFound if found.is_none() => "there is no such file".into(),
                ErrorKind::PermissionDenied if cfg!(unix) => "it is not executable; allow that with chmod +x".into(),
                _ if cfg!(windows) => format!("{error}. Start a script from a .bat file"),
                _ => format!("{error}. A script's first line must name its interpreter, as in #!/usr/bin/env python3"),
            };
            MeterError::Start { program: path.display().to_string(), reason }
        })?;
        Ok(Self::over(traced(process, trace, &format!("the program {name}"))?, &name))
    }

    /// One that is reached through any transport.
    pub fn over(transport: Box<dyn Transport>, name: &str) -> Self {
        Self { line: Line::new(transport, WIRING), name: name.into(), is_owed: false, kind: OneKind::default() }
    }

    fn read(&mut self) -> Result<Light, Fault> {
        if self.is_owed {
            self.next_answer()?;
        }
        // From here on it would be a patch behind.
        if self.line.take_pending()?.lines().any(is_meant_as_answer) {
            return Err(Fault::Unsuitable("it answered without being asked; print one line for each MEASURE".into()));
        }
        self.line.send("MEASURE")?;
        self.is_owed = true;
        let light = light_in(&self.next_answer()?)?;
        self.kind.admit(light).map_err(|cause| Fault::Unsuitable(cause.into()))
    }

    /// Passes over other lines, such as a library's greeting.
    fn next_answer(&mut self) -> Result<String, Fault> {
        const MOST_STRAYS: usize = 1000;
        let mut stray = None;
        for _ in 0..MOST_STRAYS {
            match self.line.read_line(if stray.is_some() { AFTER_STRAY } else { EXPOSURE }) {
                // It may be the answer or come before it, so asking again could leave the program a patch behind.
                Ok(line) if is_meant_as_answer(&line) && !names_a_field(&line) => {
                    let (line, fields) = (Fault::quote(&line), Answer::FIELDS);
                    return Err(Fault::Unsuitable(format!(
                        "its line {line:?} is no answer, which must be an object in JSON with {fields}. \
                         Print anything else to standard error"
                    )));
                }
                Ok(line) if is_meant_as_answer(&line) => {
                    self.is_owed = false;
                    return Ok(line);
                }
                Ok(line) => stray = Some(line),
                Err(Fault::Silent(_)) => break,
                Err(Fault::Garbled(start)) => {
                    return Err(Fault::Unsuitable(format!("its line {start:?} has no end, or is over 1 MB long")));
                }
                Err(fault) => return Err(fault),
            }
        }
        Err(Fault::Unsuitable(match stray {
            Some(line) => format!("it printed {:?} and no line of JSON", Fault::quote(&line)),
            None => format!("it gave no answer in {} s; does it flush its output?", EXPOSURE.as_secs()),
        }))
    }
}

/// Whether a line was meant as an answer, even as one of the wrong form.
fn is_meant_as_answer(line: &str) -> bool {
    let line = without_mark(line);
    line.starts_with('{') || serde_json::from_str::<Value>(line).is_ok()
}

fn names_a_field(line: &str) -> bool {
    let mut keys = Answer::KEYS.into_iter().chain(["error"]);
    without_mark(line).starts_with('{') && keys.any(|key| line.contains(&format!("\"{key}\"")))
}

/// PowerShell may begin its output with a byte order mark.
fn without_mark(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

fn light_in(line: &str) -> Result<Light, Fault> {
    let bad = |cause: String| Fault::Inconsistent(format!("its answer {:?}: {cause}", Fault::quote(line)));
    let value: Value = serde_json::from_str(without_mark(line)).map_err(|error| bad(format!("not JSON ({error})")))?;
    match &value["error"] {
        Value::Null | Value::Bool(false) => {}
        error => return Err(Fault::Inconsistent(format!("it reports the error {error}"))),
    }
    let answer: Answer = serde_json::from_value(value).map_err(|error| bad(error.to_string()))?;
    answer.light().map_err(bad)
}

impl Meter for Program {
    fn identity(&self) -> Identity {
        Identity::new(format!("program {}", self.name), None)
    }

    /// That is the program's business.
    fn synchronise(&mut self, _: Option<f64>, _: &Cancel) -> Result<Option<f64>, MeterError> {
        Ok(None)
    }

    fn measure(&mut self, cancel: &Cancel) -> Result<Light, MeterError> {
        self.line.obey(cancel);
        self.read().map_err(|fault| MeterError::of_program(&format!("the program {}", self.name), fault, cancel))
    }
}
