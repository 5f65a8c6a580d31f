//! The integration tests, as one binary. Ignored ones need `../shared`, an X server or a peer's
//! Python package; `.ci/run` runs them all.
