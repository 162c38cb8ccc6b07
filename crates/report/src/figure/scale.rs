//! Scales: where a value falls along an axis, and which values get a tick.

use crate::statistics::extremes;
use crate::text::printable;

const ROUND_DIGITS: [f64; 3] = [1.0, 2.0, 5.0];

/// From here up, a tick is written with an exponent.
const LONG_NUMBER: f64 = 1e7;

/// `low` must be below `high`.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    /// Named places at 0, 1, 2 and so on.
    Groups(Vec<String>),
    Linear {
        low: f64,
        high: f64,
    },
    /// Linear, with ticks at whole numbers only.
    Whole {
        low: f64,
        high: f64,
    },
    Log {
        low: f64,
        high: f64,
    },
}

impl Scale {
    pub fn whole(low: f64, high: f64) -> Self {
        Self::Whole { low, high }
    }

    /// A linear scale that holds `values`, with some room to spare.
    pub fn linear(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extremes(values).unwrap_or((0.0, 1.0));
        let room = (0.06 * (high - low)).max(0.02).max(1e-6 * high.abs());
        // What starts from zero stands on the axis.
        let below = if low == 0.0 { 0.0 } else { room };
        Self::Linear {
            low: low - below,
            high: high + room,
        }
    }

    /// A logarithmic scale that holds `values`, which must be positive, and spans a decade or more.
    pub fn log(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extremes(values).unwrap_or((1.0, 1.0));
        let room = libm::sqrt(10.0 * low / high).max(1.5);
        Self::Log {
            low: low / room,
            high: high * room,
        }
    }

    pub(super) fn ends(&self) -> (f64, f64) {
        match *self {
            Self::Groups(ref names) => (-0.5, names.len().max(1) as f64 - 0.5),
            Self::Linear { low, high } | Self::Whole { low, high } | Self::Log { low, high } => {
                (low, high)
            }
        }
    }

    /// How far along the axis `value` is, kept from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        let (low, high) = self.ends();
        let share = match self {
            Self::Log { .. } => libm::log(value / low) / libm::log(high / low),
            _ => (value - low) / (high - low),
        };
        share.clamp(0.0, 1.0)
    }

    /// Evenly spread values with their labels: about `most` at most, or three if that is more.
    pub(super) fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let most = most.max(3);
        match *self {
            Self::Groups(ref names) => {
                let named = names
                    .iter()
                    .enumerate()
                    .map(|(at, name)| (at as f64, printable(name)));
                thinned(named.collect(), most)
            }
            Self::Linear { low, high } => multiples(low, high, (high - low) / most as f64),
            Self::Whole { low, high } => {
                multiples(low, high, ((high - low) / most as f64).max(0.9))
            }
            Self::Log { low, high } => {
                let within = |digits| {
                    Vec::from_iter(
                        round_numbers(low, high, digits)
                            .map(|(value, decimals)| (value, label(value, decimals))),
                    )
                };
                let decades = within(&[1.0]);
                thinned(
                    if decades.len() < 2 {
                        within(&ROUND_DIGITS)
                    } else {
                        decades
                    },
                    most,
                )
            }
        }
    }
}

fn thinned(ticks: Vec<(f64, String)>, most: usize) -> Vec<(f64, String)> {
    let stride = ticks.len().div_ceil(most).max(1);
    ticks.into_iter().step_by(stride).collect()
}

/// Each of `digits` times a power of ten, from `low` to `high`, with the decimals that it needs.
fn round_numbers(low: f64, high: f64, digits: &[f64]) -> impl Iterator<Item = (f64, usize)> {
    let exponent = |value| libm::log10(value).floor().clamp(-300.0, 300.0) as i32;
    (exponent(low)..=exponent(high))
        .flat_map(move |exponent| {
            let (power, decimals) = (libm::exp10(exponent.into()), (-exponent).max(0) as usize);
            digits.iter().map(move |digit| (digit * power, decimals))
        })
        .filter(move |(value, _)| (low..=high).contains(value))
}

/// The multiples, from `low` to `high`, of the first round number from `least`.
fn multiples(low: f64, high: f64, least: f64) -> Vec<(f64, String)> {
    let Some((step, decimals)) = round_numbers(0.999 * least, 10.0 * least, &ROUND_DIGITS).next()
    else {
        return Vec::new();
    };
    // Rounding must not lose a tick that is exactly at an end.
    let (first, last) = ((low / step - 1e-9).ceil(), (high / step + 1e-9).floor());
    let values = (first as i64..=last as i64).map(|count| count as f64 * step);
    values
        .map(|value| (value, label(value, decimals)))
        .collect()
}

fn label(value: f64, decimals: usize) -> String {
    if value.abs() < LONG_NUMBER {
        format!("{value:.decimals$}")
    } else {
        format!("{value:.1e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: &Scale, most: usize) -> String {
        Vec::from_iter(scale.ticks(most).into_iter().map(|tick| tick.1)).join(" ")
    }

    #[test]
    fn ticks_are_round_and_few_enough() {
        assert_eq!(
            labels(&Scale::linear([1.0, 1.2]), 6),
            "1.00 1.05 1.10 1.15 1.20"
        );
        assert_eq!(
            labels(
                &Scale::Whole {
                    low: -0.5,
                    high: 2.5
                },
                10
            ),
            "0 1 2"
        );
        assert_eq!(labels(&Scale::log([0.1, 2000.0]), 10), "0.1 1 10 100 1000");
        assert_eq!(labels(&Scale::log([0.1, 2000.0]), 3), "0.1 10 1000");
        assert_eq!(labels(&Scale::log([40.0]), 10), "20 50 100");
    }

    #[test]
    fn a_log_scale_gives_each_decade_the_same_length() {
        let scale = Scale::Log {
            low: 1.0,
            high: 1000.0,
        };
        assert!((scale.share(10.0) - 1.0 / 3.0).abs() < 1e-12);
    }
}
