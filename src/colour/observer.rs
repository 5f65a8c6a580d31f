//! Whose cones a value belongs to.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Excitation, Spectrum, Tabulated};

/// A set of cone fundamentals: for energy, at the cornea, each scaled to a peak of 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Observer {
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

impl Observer {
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

    /// The L, M and S sensitivities: the columns of B.
    pub fn fundamentals(self) -> &'static [Spectrum; 3] {
        &self.table().0
    }

    pub fn excitation(self, light: &Spectrum) -> Excitation {
        Excitation(self.table().respond(light))
    }
}

impl fmt::Display for Observer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::StockmanSharpe2 => "Stockman-Sharpe 2°",
            Self::StockmanSharpe10 => "Stockman-Sharpe 10°",
            Self::SmithPokorny => "Smith-Pokorny",
        })
    }
}
