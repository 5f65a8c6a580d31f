//! What the conversions share.

/// Converts every item of a list.
pub fn each<From: Into<To>, To>(items: impl IntoIterator<Item = From>) -> Vec<To> {
    items.into_iter().map(Into::into).collect()
}

/// Converts a stored enum to a live one that has its variants, by the same names.
macro_rules! to_live {
    ($stored:ty, $live:ty: $($variant:ident),+) => {
        impl From<$stored> for $live {
            fn from(stored: $stored) -> Self {
                match stored {
                    $(<$stored>::$variant => Self::$variant,)+
                }
            }
        }
    };
}

/// Converts both ways, for as long as the live one has no others.
macro_rules! same_variants {
    ($stored:ty, $live:ty: $($variant:ident),+) => {
        $crate::store::format1::to_live!($stored, $live: $($variant),+);

        impl From<$live> for $stored {
            fn from(live: $live) -> Self {
                match live {
                    $(<$live>::$variant => Self::$variant,)+
                }
            }
        }
    };
}

pub(in crate::store) use {same_variants, to_live};
