//! Programs that run beside a test.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// A running program, which is stopped when this is dropped.
pub struct Background(Child);

impl Background {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}")))
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// Starts a server, and waits for the line in which it says where it is.
    pub fn announcing(command: &mut Command) -> (Self, String) {
        let mut server = Self::start(command.stdout(Stdio::piped()));
        let first = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        (server, first.unwrap_or_else(|| panic!("{command:?} printed nothing")).unwrap())
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        // Asked to stop and not killed, an X server removes its socket.
        let _ = Command::new("sh").args(["-c", "kill $0", &self.id().to_string()]).status();
        let _ = self.0.wait();
    }
}
