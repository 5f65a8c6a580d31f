//! Makes a [`Meter`] of a protocol: context for its errors, and recovery after them.

use super::line::Line;
use super::{Driver, Fault, Identity, Meter, MeterError, Transport};
use crate::cancel::Cancel;
use crate::display::Light;

/// The commands of one kind of meter.
pub trait Protocol: Send {
    fn identity(&self) -> Identity;

    /// See [`Meter::synchronise`].
    fn synchronise(&mut self, line: &mut Line, refresh_hz: Option<f64>) -> Result<Option<f64>, Fault>;

    fn measure(&mut self, line: &mut Line) -> Result<Light, Fault>;

    /// Asks something whose answer looks like no other, and reads past that answer. A meter
    /// answers in order, so no late reply can come after it.
    fn get_in_step(&mut self, line: &mut Line) -> Result<(), Fault>;

    /// Hands the meter back to its front panel.
    fn leave(&mut self, _line: &mut Line) -> Result<(), Fault> {
        Ok(())
    }
}

/// Wakes a meter and overrides whatever settings its last user left.
pub type Start = fn(&mut Line) -> Result<Box<dyn Protocol>, Fault>;

pub struct Connection {
    line: Line,
    protocol: Box<dyn Protocol>,
    port: String,
    model: &'static str,
    in_step: bool,
}

impl Connection {
    pub fn start(
        driver: &Driver,
        transport: Box<dyn Transport>,
        port: &str,
        cancel: &Cancel,
    ) -> Result<Self, MeterError> {
        let mut line = Line::new(transport, driver.wiring);
        line.obey(cancel);
        let protocol = (driver.start)(&mut line).map_err(|fault| in_context(fault, port, driver.title, &line))?;
        Ok(Self { line, protocol, port: port.to_owned(), model: driver.title, in_step: true })
    }

    fn attempt<T>(
        &mut self,
        cancel: &Cancel,
        exchange: impl FnOnce(&mut dyn Protocol, &mut Line) -> Result<T, Fault>,
    ) -> Result<T, MeterError> {
        self.line.obey(cancel);
        let result = self.recover().and_then(|()| exchange(&mut *self.protocol, &mut self.line));
        self.in_step = result.is_ok();
        result.map_err(|fault| in_context(fault, &self.port, self.model, &self.line))
    }

    fn recover(&mut self) -> Result<(), Fault> {
        if self.in_step {
            return Ok(());
        }
        self.line.clear()?;
        self.protocol.get_in_step(&mut self.line)
    }
}

fn in_context(fault: Fault, port: &str, model: &'static str, line: &Line) -> MeterError {
    let command = if line.command().is_empty() { "none yet" } else { line.command() };
    match fault {
        Fault::Cancelled(cancelled) => cancelled.into(),
        fault => MeterError::Failed { port: port.to_owned(), model, command: command.to_owned(), fault },
    }
}

impl Meter for Connection {
    fn identity(&self) -> Identity {
        self.protocol.identity()
    }

    fn synchronise(&mut self, refresh_hz: Option<f64>, cancel: &Cancel) -> Result<Option<f64>, MeterError> {
        self.attempt(cancel, |protocol, line| protocol.synchronise(line, refresh_hz))
    }

    fn measure(&mut self, cancel: &Cancel) -> Result<Light, MeterError> {
        self.attempt(cancel, |protocol, line| protocol.measure(line))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // A cancelled run still says goodbye. If that fails, the next connection copes.
        self.line.obey(&Cancel::default());
        let _ = self.protocol.leave(&mut self.line);
    }
}
