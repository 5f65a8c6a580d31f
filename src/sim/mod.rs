//! Simulated displays, and emulators of the meters.
