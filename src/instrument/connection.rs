//! Makes a [`Meter`] of a protocol: context for its errors, and recovery after them.

use super::line::Line;
use super::{Driver, Fault, Identity, Meter, MeterError, Transport, Unit};
use crate::cancel::Cancel;
use crate::display::Light;

/// The commands of one kind of meter.
pub trait Protocol: Send {
    /// See [`Meter::synchronise`]. Not every meter can.
    fn synchronise(&mut self, _line: &mut Line, _refresh_hz: Option<f64>) -> Result<Option<f64>, Fault> {
        Ok(None)
    }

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
pub type Start = fn(&mut Line) -> Started;
/// Which meter woke, and how to speak to it.
pub type Started = Result<(Identity, Box<dyn Protocol>), Fault>;

/// A meter on an open line, spoken to in its protocol.
pub struct Connection {
    line: Line,
    protocol: Box<dyn Protocol>,
    identity: Identity,
    /// The unit of the protocol's readings.
    unit: Unit,
    port: String,
    model: &'static str,
    in_step: bool,
}

impl Connection {
    pub fn start(
        driver: &Driver,
        transport: Box<dyn Transport>,
        port: &str,
        stated: Option<Unit>,
        cancel: &Cancel,
    ) -> Result<Self, MeterError> {
        let mut line = Line::new(transport, driver.wiring);
        line.obey(cancel);
        let (mut identity, protocol) =
            wake(driver, &mut line).map_err(|fault| in_context(fault, port, driver.title, &line))?;
        if driver.hides_unit() && stated.is_none() {
            identity.caveats.push(format!(
                "the {} was assumed to be set to cd/m²; if it was set to fL, every luminance is 3.43 times too low",
                identity.model
            ));
        }
        let unit = stated.filter(|_| driver.hides_unit()).unwrap_or(Unit::Candelas);
        Ok(Self { line, protocol, identity, unit, port: port.to_owned(), model: driver.title, in_step: true })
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

/// Starts again if the meter is there but the exchange went wrong, as after half a command from its last user.
fn wake(driver: &Driver, line: &mut Line) -> Started {
    for _ in 0..2 {
        match (driver.start)(line) {
            Err(Fault::Garbled(_) | Fault::Inconsistent(_) | Fault::Reported { .. }) => line.drain()?,
            Err(Fault::Silent(_)) if line.has_heard() => line.drain()?,
            outcome => return outcome,
        }
    }
    (driver.start)(line)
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
        self.identity.clone()
    }

    fn synchronise(&mut self, refresh_hz: Option<f64>, cancel: &Cancel) -> Result<Option<f64>, MeterError> {
        self.attempt(cancel, |protocol, line| protocol.synchronise(line, refresh_hz))
    }

    fn measure(&mut self, cancel: &Cancel) -> Result<Light, MeterError> {
        self.attempt(cancel, |protocol, line| protocol.measure(line)).map(|light| self.unit.to_metric(light))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // A cancelled run still says goodbye. If that fails, the next connection copes.
        self.line.obey(&Cancel::default());
        let _ = self.protocol.leave(&mut self.line);
    }
}
