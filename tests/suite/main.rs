//! The integration tests, as one binary. Ignored ones need `../shared`, an X server or a peer's
//! Python package; `.ci/run` runs them all.

mod commands;
mod known_answers;
mod runs;
mod support;
#[cfg(feature = "gui")]
mod window;
