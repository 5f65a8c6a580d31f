//! The options that say whose cones a command uses.

use super::Outcome;
use crate::colour::{Observer, Standard};

#[derive(clap::Args)]
pub struct ObserverOptions {
    /// Whose cones
    #[arg(long, value_enum, default_value_t)]
    observer: Standard,
}

impl ObserverOptions {
    pub fn observer(&self) -> Outcome<Observer> {
        Ok(self.observer.into())
    }
}
