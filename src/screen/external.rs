//! A screen on another computer, or behind a high-resolution video box, driven by lines of text.
//!
//! `docs/external-screen.md` has the protocol.

use std::io::{ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use super::{Mode, Scene, Screen, ScreenError};
use crate::cancel::{Cancel, POLL};
use crate::display::Depth;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Opening a full-screen window and testing its timing can take the far end this long.
const REPLY_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REPLY_BYTES: usize = 1024;

/// The far end, connected.
pub struct ExternalScreen {
    address: String,
    stream: TcpStream,
    unread: Vec<u8>,
    /// The number of the last request. Replies repeat it, so a late one is never taken for a new one.
    serial: u64,
    mode: Mode,
}

impl ExternalScreen {
    /// Connects to `host:port` and asks for the screen's mode.
    pub fn connect(address: &str, cancel: &Cancel) -> Result<Self, ScreenError> {
        let failed = |cause: String| ScreenError::External { address: address.into(), cause };
        let places = address.to_socket_addrs().map_err(|error| failed(format!("{error}; give it as HOST:PORT")))?;
        let mut stream = Err(ErrorKind::NotFound.into());
        for place in places {
            cancel.check()?;
            stream = stream.or_else(|_| TcpStream::connect_timeout(&place, CONNECT_TIMEOUT));
        }
        let ready = stream.and_then(|stream| {
            stream.set_nodelay(true)?;
            stream.set_read_timeout(Some(POLL))?;
            stream.set_write_timeout(Some(CONNECT_TIMEOUT)).map(|()| stream)
        });
        let stream =
            ready.map_err(|error| failed(format!("{error}; start the script on the stimulus computer first")))?;
        let mode = Mode::unknown("", "it is on the external screen's side");
        let mut screen = Self { address: address.into(), stream, unread: Vec::new(), serial: 0, mode };
        let greeting = screen.ask("HELLO", "1", cancel)?;
        screen.mode = read_mode(&greeting, screen.mode.clone())
            .ok_or_else(|| failed(format!("its greeting {greeting:?} is not: BITS (8-16) WIDTH HEIGHT HZ NAME")))?;
        Ok(screen)
    }

    fn failed(&self, cause: impl ToString) -> ScreenError {
        ScreenError::External { address: self.address.clone(), cause: cause.to_string() }
    }

    /// Sends a request, and returns what follows `OK` and its number in the reply.
    fn ask(&mut self, verb: &str, arguments: &str, cancel: &Cancel) -> Result<String, ScreenError> {
        self.serial += 1;
        let request = format!("{verb} {} {arguments}\n", self.serial);
        self.stream.write_all(request.as_bytes()).map_err(|error| self.failed(error))?;
        let deadline = Instant::now() + REPLY_TIMEOUT;
        loop {
            let reply = self.read_line(deadline, cancel)?;
            let mut words = reply.trim().splitn(3, ' ');
            match (words.next(), words.next().and_then(|number| number.parse::<u64>().ok())) {
                (Some("OK" | "ERROR"), Some(number)) if number < self.serial => {}
                (Some("OK"), Some(number)) if number == self.serial => return Ok(words.next().unwrap_or("").into()),
                _ => return Err(self.failed(format!("it answered {verb} with {:?}", reply.trim()))),
            }
        }
    }

    fn read_line(&mut self, deadline: Instant, cancel: &Cancel) -> Result<String, ScreenError> {
        loop {
            cancel.check()?;
            if Instant::now() > deadline {
                return Err(self.failed(format!("no acknowledgement within {} s", REPLY_TIMEOUT.as_secs())));
            }
            if let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
                return Ok(String::from_utf8_lossy(self.unread.drain(..=end).as_slice()).into_owned());
            }
            if self.unread.len() > MAX_REPLY_BYTES {
                return Err(self.failed(format!("its reply is longer than {MAX_REPLY_BYTES} bytes")));
            }
            let mut buffer = [0; 256];
            match self.stream.read(&mut buffer) {
                Ok(0) => return Err(self.failed("it closed the connection")),
                Ok(count) => self.unread.extend(&buffer[..count]),
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {
                }
                Err(error) => return Err(self.failed(error)),
            }
        }
    }
}

fn read_mode(greeting: &str, mode: Mode) -> Option<Mode> {
    let mut words = greeting.splitn(5, ' ');
    let depth = Depth::try_from(words.next()?.parse::<u8>().ok()?).ok()?;
    let resolution: [u32; 2] = [words.next()?.parse().ok()?, words.next()?.parse().ok()?];
    let refresh_hz = Some(words.next()?.parse().ok()?).filter(|hz| (10.0..=1000.0).contains(hz));
    let monitor = words.next().unwrap_or("external screen").into();
    (!resolution.contains(&0)).then_some(Mode { monitor, resolution: Some(resolution), refresh_hz, depth, ..mode })
}

impl Screen for ExternalScreen {
    fn mode(&self) -> Mode {
        self.mode.clone()
    }

    /// The patch goes as a tile of codes, so the far end needs to know nothing about fills.
    fn show(&mut self, scene: &Scene, cancel: &Cancel) -> Result<(), ScreenError> {
        let (verb, patch) = match scene {
            Scene::Patch(patch) => ("PATCH", patch),
            Scene::Target { patch, .. } => ("TARGET", patch),
        };
        let square = patch.region.pixels(self.mode.resolution.unwrap_or_default());
        let period = patch.fill.period();
        let codes =
            patch.surround.codes(self.mode.depth).into_iter().chain(patch.tile(self.mode.depth).into_iter().flatten());
        let numbers = square.into_iter().chain([period]).chain(codes.map(u32::from));
        self.ask(verb, &numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "), cancel).map(drop)
    }

    /// A far end that has gone has taken its window with it.
    fn confirm(&mut self) -> Result<(), ScreenError> {
        self.ask("STILL", "", &Cancel::default()).map(drop)
    }
}
