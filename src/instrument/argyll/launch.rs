//! Finding the meter, and starting `spotread` on it.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::dialogue::{NAME, Spotread};
use super::words::{self, Listed, Refusal};
use crate::cancel::Cancel;
use crate::instrument::process::{Process, tie_to_us};
use crate::instrument::reply::lockable_rate;
use crate::instrument::trace::traced;
use crate::instrument::{Fault, MeterError, Options, ports};

/// How to run `spotread`.
#[derive(Clone, Debug, Default)]
pub struct ArgyllOptions {
    /// Where it is, if not on the search path.
    pub program: Option<PathBuf>,
    /// A serial port, or a port or number from its own list. Without one it takes the only USB meter.
    pub port: Option<String>,
    /// Its letter for a kind of display, which depends on the meter.
    pub display_type: Option<String>,
    /// A colorimeter's `.ccss` or `.ccmx` file.
    pub correction: Option<PathBuf>,
    pub refresh_hz: Option<f64>,
    /// Whether someone is there to put the meter on its tile. If not, a recent calibration of it will do.
    pub attended: bool,
}

impl ArgyllOptions {
    pub fn connect(&self, options: &Options, cancel: &Cancel) -> Result<Spotread, MeterError> {
        let flags = self.flags(options).map_err(|fault| MeterError::of_program(NAME, fault, cancel))?;
        let Listed { number, meter, .. } = self.find_meter()?;
        let model = self.describe(meter.as_deref().unwrap_or("meter"));
        let start = |spectral_flags: &[&str], is_verbose: bool| {
            let mut command = self.command();
            command.args(["-c", &number.to_string()]).args(spectral_flags).args(&flags);
            command.args(is_verbose.then_some("-v"));
            let subject = format!("{NAME} {:?}", Vec::from_iter(command.get_args()));
            let process = Process::start(command, false).map_err(|error| self.missing(&error))?;
            Spotread::over(traced(process, options.trace.as_deref(), &subject)?, &model, cancel)
        };
        // Only by its refusal does it tell that a meter has no spectra. `-H` is the finest that it has.
        let mut spectral_flags: &[&str] = &["-s", "-H"];
        let mut spotread = match start(spectral_flags, true) {
            Err(error) if Refusal::Spectra.is_in(&error) => {
                spectral_flags = &[];
                start(spectral_flags, true)?
            }
            started => started?,
        };
        let has_no_display_types = Refusal::DisplayType.is_in(&spotread.greeting);
        // `-v` gives the serial number, but makes ArgyllCMS 2.3 ignore `-Yr` and `-Yn` even where the meter has them.
        if Refusal::Sync.is_in(&spotread.greeting) {
            let identity = spotread.identity.clone();
            drop(spotread);
            spotread = match start(spectral_flags, false) {
                // This meter really has no sync to choose.
                Err(error) if Refusal::Mode.is_in(&error) => start(spectral_flags, true)?,
                started => started?,
            };
            spotread.identity = identity;
        }
        let is_colorimeter = spectral_flags.is_empty();
        if has_no_display_types {
            spotread.identity.caveats.push("this meter has no display types, so the one given was not used".into());
        } else if is_colorimeter && !self.knows_display() {
            let caveat = "the colorimeter was given no display type or correction, so its colours may be off";
            spotread.identity.caveats.push(caveat.into());
        }
        Ok(spotread)
    }

    fn knows_display(&self) -> bool {
        self.display_type.is_some() || self.correction.is_some()
    }

    /// With all that changes its numbers, so that a resumed run or a daily check notices a difference.
    fn describe(&self, meter: &str) -> String {
        let display_type = self.display_type.iter().map(|letter| format!(", display type {letter}"));
        let correction = self.correction.iter().flat_map(|path| path.file_name());
        let correction = correction.map(|name| format!(", corrected by {}", name.display()));
        format!("{meter} through ArgyllCMS{}", String::from_iter(display_type.chain(correction)))
    }

    /// Each value is joined to its flag, so none can be taken for another flag.
    fn flags(&self, options: &Options) -> Result<Vec<OsString>, Fault> {
        // Absolute emissive readings.
        let mut flags = Vec::from(["-e", "-x"].map(OsString::from));
        if let Some(letter) = &self.display_type {
            // It would read only the first letter of a word.
            if letter.trim_start_matches('_').len() != 1 {
                let cause = format!("the display type {letter:?} is not one letter: spotread -? lists this meter's");
                return Err(Fault::Unsuitable(cause));
            }
            flags.push(format!("-y{letter}").into());
        }
        if let Some(path) = &self.correction {
            std::fs::File::open(path).map_err(|error| {
                Fault::Unsuitable(format!("cannot read the correction {}: {error}", path.display()))
            })?;
            flags.push(OsString::from_iter(["-X".as_ref(), path.as_os_str()]));
        }
        match self.refresh_hz {
            _ if options.without_sync => flags.push("-Yn".into()),
            Some(given) => flags.extend(["-Yr".into(), format!("-YR:{}", lockable_rate(given, 5.0..=150.0)?).into()]),
            // A display type or a correction says for itself whether the display flickers.
            None if self.knows_display() => {}
            None => flags.push("-Yr".into()),
        }
        flags.extend((!self.attended).then(|| "-N".into()));
        Ok(flags)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(self.program.as_deref().unwrap_or("spotread".as_ref()));
        command.env("ARGYLL_NOT_INTERACTIVE", "1").env("ARGYLL_EXCLUDE_SERIAL_SCAN", self.spared_ports().join(";"));
        // These would correct the readings, and leave no record of it.
        command.env_remove("ARGYLL_COLMTER_CAL_SPEC_SET").env_remove("ARGYLL_COLMTER_COR_MATRIX");
        command
    }

    /// The chosen port as it would list it: `/dev/serial/by-id/` has only links.
    fn chosen_port(&self) -> Option<String> {
        let port = self.port.as_deref()?;
        let target = Path::new(port).canonicalize().ok().filter(|_| cfg!(unix));
        Some(target.map_or(port.trim_start_matches(r"\\.\").into(), |target| target.display().to_string()))
    }

    /// Every serial port but the chosen one. It would write probes to them, whatever hangs there.
    fn spared_ports(&self) -> Vec<String> {
        let devices = std::fs::read_dir("/dev").into_iter().flatten().flatten();
        let devices = devices.map(|device| device.path().display().to_string());
        let is_serial =
            |path: &String| ["/dev/tty", "/dev/cu", "/dev/rfcomm"].iter().any(|kind| path.starts_with(kind));
        let listed = ports().unwrap_or_default().into_iter().map(|port| port.path);
        let chosen = self.chosen_port().unwrap_or_default();
        devices.filter(is_serial).chain(listed).filter(|port| !port.eq_ignore_ascii_case(&chosen)).collect()
    }

    /// Left to itself it takes the first port, and probes that even if it knows of no meter there.
    fn find_meter(&self) -> Result<Listed, MeterError> {
        let mut command = self.command();
        tie_to_us(command.arg("-?").stdin(Stdio::null()));
        let usage = command.output().map_err(|error| self.missing(&error))?;
        let listed = words::listed(&String::from_utf8_lossy(&usage.stderr));
        let chosen = self.chosen_port();
        let is_meant = |entry: &&Listed| match &chosen {
            Some(port) => {
                entry.port.eq_ignore_ascii_case(port) || entry.meter.is_some() && entry.number.to_string() == *port
            }
            None => entry.meter.is_some(),
        };
        let meters = listed.iter().filter_map(|entry| Some(format!("\n  {}: {}", entry.number, entry.meter.as_ref()?)));
        let meters = String::from_iter(meters);
        let cause = match (&Vec::from_iter(listed.iter().filter(is_meant))[..], &chosen) {
            ([only], _) => return Ok((*only).clone()),
            ([], Some(port)) if meters.is_empty() => format!("it lists no port {port}"),
            ([], Some(port)) => format!("it lists no port {port}, but these meters:{meters}"),
            ([], None) => "it finds no USB meter; plug it in, and see that you may use it and that no other program \
                           does. A serial meter needs its port"
                .into(),
            _ => format!("it finds several meters, so give the number of one as the port:{meters}"),
        };
        Err(MeterError::Program { name: NAME.into(), fault: Fault::Unsuitable(cause) })
    }

    fn missing(&self, error: &io::Error) -> MeterError {
        let reason = match error.kind() {
            ErrorKind::NotFound => "it was not found. Install ArgyllCMS (Debian and Ubuntu: sudo apt install argyll; \
                                    macOS: brew install argyll-cms; Windows: from argyllcms.com), and put its bin \
                                    folder on the PATH or give spotread as the program"
                .into(),
            _ => error.to_string(),
        };
        MeterError::Start {
            program: self.program.as_ref().map_or(NAME.into(), |path| path.display().to_string()),
            reason,
        }
    }
}
