//! The user's hold on a run, and what the run tells the user.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::RunError;
use crate::cancel::{Cancel, Cancelled, POLL};
use crate::display::{Depth, Reading, Reason, Rejection};
use crate::instrument::{Identity, MeterError};
use crate::profile::Incident;

/// Why a run waits for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    Aiming,
    Moving,
    Paused,
}

impl Hold {
    pub fn instruction(self) -> &'static str {
        match self {
            Self::Aiming => "Aim the meter at the cross and darken the room.",
            Self::Moving => "Move the meter to the cross, square to the screen and as far from it as before.",
            Self::Paused => "Paused.",
        }
    }
}

/// Why a run departs from its plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Replanning {
    ForPhotometer {
        readings: usize,
    },
    GoesOn {
        reason: Reason,
        most: usize,
    },
    /// It has as many readings as its plan allows.
    Ends {
        reason: Reason,
        most: usize,
    },
}

impl std::fmt::Display for Replanning {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::ForPhotometer { readings } => {
                write!(
                    formatter,
                    "this meter gives no colour, so the run takes a photometer's plan, of {readings} readings"
                )
            }
            Self::GoesOn { reason, most } => write!(formatter, "the run goes on, to {most} readings at most: {reason}"),
            Self::Ends { reason, most } => {
                write!(formatter, "the run ends at its limit of {most} readings, though {reason}")
            }
        }
    }
}

/// News from a run.
#[derive(Clone, Debug)]
pub enum Event {
    Connected(Identity),
    /// The run waits until [`Control::proceed`].
    Held(Hold),
    /// The same, until the user has done this for the meter.
    Asked(String),
    /// The steps of this depth are being measured.
    TestingDepth(Depth),
    /// Measuring starts in this many seconds.
    Countdown(u64),
    WarmingUp {
        seconds_left: f64,
    },
    /// The warm-up goes on. `change` is the light's trend over ten minutes, once that is known.
    Steadying {
        change: Option<f64>,
    },
    /// A reading is on disk. `index` counts all readings of the run.
    Reading {
        index: usize,
        reading: Box<Reading>,
    },
    Rejected {
        index: usize,
        why: Rejection,
    },
    Incident(Incident),
    /// The plan changes, or would if it could.
    Replanned(Replanning),
    Progress {
        done: usize,
        total: usize,
        left: Option<Duration>,
    },
}

#[derive(Debug, Default)]
struct Requests {
    stopped: bool,
    paused: bool,
    /// The run has noticed the pause and waits.
    held: bool,
    is_warming: bool,
    skips_warm_up: bool,
    retakes: Vec<usize>,
}

/// Steers a run from another thread. Pausing and stopping break off an exposure.
#[derive(Clone, Debug, Default)]
pub struct Control {
    interrupt: Cancel,
    requests: Arc<Mutex<Requests>>,
}

impl Control {
    pub fn pause(&self) {
        let mut requests = self.requests();
        requests.paused = true;
        self.interrupt.request();
    }

    /// Ends a pause, the aiming, or the wait for steady light.
    pub fn proceed(&self) {
        let mut requests = self.requests();
        if requests.held {
            requests.paused = false;
        } else {
            requests.skips_warm_up = requests.is_warming;
        }
    }

    /// Ends the run. Its readings stay in the journal.
    pub fn stop(&self) {
        let mut requests = self.requests();
        requests.stopped = true;
        self.interrupt.request();
    }

    /// Rejects the reading with this index and has its patch measured again.
    pub fn retake(&self, index: usize) {
        self.requests().retakes.push(index);
    }

    /// Whether the run waits for [`Self::proceed`].
    pub fn is_held(&self) -> bool {
        self.requests().held
    }

    /// Set while a pause or a stop is asked for.
    pub fn interrupt(&self) -> &Cancel {
        &self.interrupt
    }

    /// Runs `work` again after each pause or wish of the meter's that breaks it off, telling it to hold first.
    pub(super) fn through_pauses<T>(
        &self,
        mut hold: Option<Hold>,
        mut work: impl FnMut(Option<Hold>) -> Result<T, RunError>,
    ) -> Result<T, RunError> {
        loop {
            match work(hold) {
                Err(RunError::Stopped) if !self.requests().stopped => hold = Some(Hold::Paused),
                Err(RunError::Meter(MeterError::NeedsPerson(_))) => hold = Some(Hold::Aiming),
                outcome => return outcome,
            }
        }
    }

    /// Says that the warm-up is under way, and tells whether the user has asked to end it.
    pub(super) fn skips_warm_up(&self) -> bool {
        let mut requests = self.requests();
        requests.is_warming = true;
        requests.skips_warm_up
    }

    pub(super) fn take_retakes(&self) -> Vec<usize> {
        std::mem::take(&mut self.requests().retakes)
    }

    /// Takes up an interruption, so that the screen can be used to wait. Fails if it was a stop.
    pub(super) fn begin_hold(&self) -> Result<(), Cancelled> {
        let mut requests = self.requests();
        if requests.stopped {
            return Err(Cancelled);
        }
        (requests.paused, requests.held) = (true, true);
        self.interrupt.clear();
        Ok(())
    }

    /// Waits for the user to proceed. Fails if they stop.
    pub(super) fn end_hold(&self) -> Result<(), Cancelled> {
        loop {
            let mut requests = self.requests();
            if requests.stopped {
                return Err(Cancelled);
            }
            if !requests.paused {
                requests.held = false;
                self.interrupt.clear();
                return Ok(());
            }
            drop(requests);
            std::thread::sleep(POLL);
        }
    }

    fn requests(&self) -> MutexGuard<'_, Requests> {
        self.requests.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
