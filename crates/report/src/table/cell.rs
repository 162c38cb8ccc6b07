//! The typed values that tables hold.

use spillway_ir::Weights;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    Integer(i128),
    /// Rounded to `decimals` places in every format, and shown as empty unless finite.
    Real {
        value: f64,
        decimals: usize,
    },
    Empty,
}

impl Cell {
    pub fn real(value: f64, decimals: usize) -> Self {
        Self::Real { value, decimals }
    }

    /// A real, or an empty cell.
    pub fn optional_real(value: Option<f64>, decimals: usize) -> Self {
        value.map(|value| Self::real(value, decimals)).into()
    }

    /// The cell as written, with `escape` applied to text and never to numbers.
    pub(crate) fn show(&self, escape: fn(&str) -> String) -> String {
        match *self {
            Self::Text(ref text) => escape(text),
            Self::Integer(value) => value.to_string(),
            Self::Real { value, decimals } if value.is_finite() => {
                let digits = format!("{:.decimals$}", value.abs());
                let negative = value < 0.0 && digits.contains(|c| matches!(c, '1'..='9'));
                if negative {
                    format!("-{digits}")
                } else {
                    digits
                }
            }
            Self::Real { .. } | Self::Empty => String::new(),
        }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Weights> for Cell {
    fn from(weights: Weights) -> Self {
        Self::Text(weights.to_string())
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

macro_rules! integer_cells {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Cell {
            fn from(value: $integer) -> Self {
                Self::Integer(value as i128)
            }
        }
    )*};
}

integer_cells!(u8, u16, u32, u64, usize, i32, i64, i128);
