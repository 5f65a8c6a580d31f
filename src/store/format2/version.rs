//! This format's number.

/// As a profile, a plan and a journal's first record state it.
pub const VERSION: u32 = 2;
