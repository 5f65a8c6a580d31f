//! Commands out and replies in: framing, pacing, time-outs and cancelling, for every protocol.

use std::time::{Duration, Instant};

use super::{Fault, Transport};
use crate::cancel::{Cancel, POLL};

/// How long a meter may take over a command that involves no exposure.
pub const PROMPT: Duration = Duration::from_secs(5);
/// A silence this long means that a reply is over.
const QUIET: Duration = Duration::from_millis(200);
/// Far more than any meter's longest reply.
const MAX_UNREAD: usize = 64 * 1024;

/// How a kind of meter wants to be spoken to. All use 8 data bits, no parity and 1 stop bit.
#[derive(Clone, Copy, Debug)]
pub struct Wiring {
    pub baud: u32,
    /// What ends a command.
    pub terminator: &'static str,
    /// The pause that the meter needs between characters.
    pub character_gap: Duration,
}

/// A conversation with one meter.
pub struct Line {
    transport: Box<dyn Transport>,
    wiring: Wiring,
    cancel: Cancel,
    unread: Vec<u8>,
    command: String,
    last_write: Option<Instant>,
    /// When the reply that we stopped waiting for is due at the latest.
    abandoned: Option<Instant>,
}

impl Line {
    pub fn new(transport: Box<dyn Transport>, wiring: Wiring) -> Self {
        Self {
            transport,
            wiring,
            cancel: Cancel::default(),
            unread: Vec::new(),
            command: String::new(),
            last_write: None,
            abandoned: None,
        }
    }

    /// Makes `cancel` the flag that ends every wait from now on.
    pub fn obey(&mut self, cancel: &Cancel) {
        self.cancel = cancel.clone();
    }

    /// The command sent last.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// Sends a command and returns the first line of its reply.
    pub fn ask(&mut self, command: &str, timeout: Duration) -> Result<String, Fault> {
        self.send(command)?;
        self.read_line(timeout)
    }

    /// Sends a command and its terminator.
    pub fn send(&mut self, command: &str) -> Result<(), Fault> {
        self.send_bare(&format!("{command}{}", self.wiring.terminator))
    }

    /// Sends a command as it is. Once begun it is finished, as half a command would spoil the next.
    pub fn send_bare(&mut self, command: &str) -> Result<(), Fault> {
        self.cancel.check()?;
        command.trim_end().clone_into(&mut self.command);
        self.unread.clear();
        let deadline = self.transport.now() + PROMPT;
        for byte in command.bytes() {
            if let Some(last) = self.last_write {
                let gap = (last + self.wiring.character_gap).saturating_duration_since(self.transport.now());
                self.transport.sleep(gap);
            }
            while self.transport.write(&[byte])? == 0 {
                self.cancel.check()?;
                if self.transport.now() >= deadline {
                    return Err(Fault::Blocked);
                }
            }
            self.last_write = Some(self.transport.now());
        }
        Ok(())
    }

    /// The next line that is not blank, trimmed. Lines may end in CR, LF or both, in either order.
    pub fn read_line(&mut self, timeout: Duration) -> Result<String, Fault> {
        let line = self.read_until(timeout, |unread| {
            let start = unread.len() - unread.trim_ascii_start().len();
            unread[start..].iter().position(|byte| b"\r\n".contains(byte)).map(|length| start + length)
        })?;
        Ok(String::from_utf8_lossy(line.trim_ascii()).into_owned())
    }

    /// Drops everything up to `marker`, and whatever follows it at once.
    pub fn skip_past(&mut self, marker: &str, timeout: Duration) -> Result<(), Fault> {
        self.read_until(timeout, |unread| String::from_utf8_lossy(unread).contains(marker).then_some(unread.len()))?;
        self.drain()
    }

    /// Drops all input until the meter falls quiet.
    pub fn drain(&mut self) -> Result<(), Fault> {
        let start = self.transport.now();
        let mut last_heard = start;
        while self.transport.now() < last_heard + QUIET {
            self.unread.clear();
            if self.receive()? {
                last_heard = self.transport.now();
                if last_heard > start + 2 * PROMPT {
                    return Err(self.garbled());
                }
            }
        }
        Ok(())
    }

    /// Waits out the reply to a cancelled command, if one is still to come, and drops all input.
    pub fn clear(&mut self) -> Result<(), Fault> {
        self.unread.clear();
        if let Some(due) = self.abandoned {
            while self.transport.now() < due && self.unread.trim_ascii().is_empty() {
                self.unread.clear();
                self.receive()?;
            }
            self.abandoned = None;
        }
        self.drain()
    }

    pub fn pause(&mut self, duration: Duration) -> Result<(), Fault> {
        let end = self.transport.now() + duration;
        while self.transport.now() < end {
            self.cancel.check()?;
            self.transport.sleep(POLL);
        }
        Ok(())
    }

    pub fn set_rts(&mut self, high: bool) {
        self.transport.set_rts(high);
    }

    /// Takes as many bytes as `frame` says, once it finds a whole reply among the unread ones.
    fn read_until(&mut self, timeout: Duration, frame: impl Fn(&[u8]) -> Option<usize>) -> Result<Vec<u8>, Fault> {
        let deadline = self.transport.now() + timeout;
        loop {
            if let Some(length) = frame(&self.unread) {
                return Ok(self.unread.drain(..length).collect());
            }
            if self.transport.now() >= deadline || self.unread.len() > MAX_UNREAD {
                return Err(if self.unread.trim_ascii().is_empty() { Fault::Silent(timeout) } else { self.garbled() });
            }
            self.receive().inspect_err(|_| self.abandoned = Some(deadline))?;
        }
    }

    /// Waits a moment for input, and tells whether any came.
    fn receive(&mut self) -> Result<bool, Fault> {
        self.cancel.check()?;
        let mut buffer = [0; 1024];
        let count = self.transport.read(&mut buffer)?;
        self.unread.extend_from_slice(&buffer[..count]);
        Ok(count > 0)
    }

    fn garbled(&self) -> Fault {
        Fault::garbled(&String::from_utf8_lossy(self.unread.trim_ascii()))
    }
}
