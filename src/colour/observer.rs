//! Whose cones a value belongs to.

use std::fmt;
use std::sync::{Arc, LazyLock};

use super::{Excitation, Spectrum, Tabulated};

/// The published observers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Standard {
    /// Stockman-Sharpe 2° (CIE 2006)
    #[default]
    #[value(name = "ss2")]
    StockmanSharpe2,
    /// Stockman-Sharpe 10°, for fields over 4°
    #[value(name = "ss10")]
    StockmanSharpe10,
    /// Smith-Pokorny, as in older papers and PsychoPy
    #[value(name = "sp")]
    SmithPokorny,
}

impl Standard {
    pub const ALL: [Self; 3] = [Self::StockmanSharpe2, Self::StockmanSharpe10, Self::SmithPokorny];

    fn table(self) -> &'static Tabulated {
        static SS2: LazyLock<Tabulated> =
            LazyLock::new(|| Tabulated::parse(include_str!("../../assets/observers/stockman-sharpe-2.csv")));
        static SS10: LazyLock<Tabulated> =
            LazyLock::new(|| Tabulated::parse(include_str!("../../assets/observers/stockman-sharpe-10.csv")));
        static SP: LazyLock<Tabulated> =
            LazyLock::new(|| Tabulated::parse(include_str!("../../assets/observers/smith-pokorny.csv")));
        match self {
            Self::StockmanSharpe2 => &SS2,
            Self::StockmanSharpe10 => &SS10,
            Self::SmithPokorny => &SP,
        }
    }
}

/// A set of cone fundamentals: for energy, at the cornea, each scaled to a peak of 1. Clones are cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Observer(Arc<Standard>);

impl From<Standard> for Observer {
    fn from(standard: Standard) -> Self {
        Self(Arc::new(standard))
    }
}

impl Default for Observer {
    fn default() -> Self {
        Standard::default().into()
    }
}

impl fmt::Display for Observer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Observer {
    /// The L, M and S sensitivities: the columns of B.
    pub fn fundamentals(&self) -> &[Spectrum; 3] {
        &self.0.table().0
    }

    pub fn excitation(&self, light: &Spectrum) -> Excitation {
        Excitation(self.0.table().respond(light))
    }
}

impl fmt::Display for Standard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::StockmanSharpe2 => "Stockman-Sharpe 2°",
            Self::StockmanSharpe10 => "Stockman-Sharpe 10°",
            Self::SmithPokorny => "Smith-Pokorny",
        })
    }
}
