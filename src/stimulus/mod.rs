//! Stimuli.
