//! What the operations that an allocator adds cost, where any other costs 1.

use std::fmt;
use std::str::FromStr;

const MOST: u32 = 1000;

/// It is exact, so that costs are the same on every platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Price {
    pub hundredths: u32,
}

impl Price {
    pub const ONE: Self = Self::whole(1);

    pub const fn whole(operations: u32) -> Self {
        Self {
            hundredths: 100 * operations,
        }
    }

    /// For models that count in whole operations. Only what is free rounds to 0.
    pub fn rounded(self) -> u32 {
        ((self.hundredths + 50) / 100).max(self.hundredths.min(1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Weights {
    pub load: Price,
    pub store: Price,
    pub copy: Price,
    /// Of a jump that an allocator adds.
    pub jump: Price,
}

impl Weights {
    /// With these whole prices for spill code.
    pub const fn of_memory(load: u32, store: u32) -> Self {
        Self::of_prices([
            Price::whole(load),
            Price::whole(store),
            Price::ONE,
            Price::ONE,
        ])
    }

    pub const fn of_prices([load, store, copy, jump]: [Price; 4]) -> Self {
        Self {
            load,
            store,
            copy,
            jump,
        }
    }

    pub fn prices(self) -> [Price; 4] {
        [self.load, self.store, self.copy, self.jump]
    }

    /// Whether copies and jumps cost 1.
    pub fn prices_only_memory(self) -> bool {
        [self.copy, self.jump] == [Price::ONE; 2]
    }

    /// Its text, but with the load's and the store's price apart even if they are equal.
    pub fn spelt_out(self) -> String {
        let shown = if self.prices_only_memory() { 2 } else { 4 };
        self.prices().map(|price| price.to_string())[..shown].join("/")
    }
}

impl Default for Weights {
    fn default() -> Self {
        Self::of_memory(1, 1)
    }
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f64::from(self.hundredths) / 100.0).fmt(f)
    }
}

/// As experiment files have it: `2`, `2/3` or `2/3/0.5/1`.
impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.load == self.store && self.prices_only_memory() {
            true => self.load.fmt(f),
            false => f.write_str(&self.spelt_out()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "weights are N, LOAD/STORE or LOAD/STORE/COPY/JUMP, in numbers up to {MOST} with at most two decimals"
)]
pub struct BadWeights;

impl FromStr for Price {
    type Err = BadWeights;

    fn from_str(text: &str) -> Result<Self, BadWeights> {
        let (whole, decimals) = text.trim().split_once('.').unwrap_or((text.trim(), "0"));
        let is_fraction = matches!(decimals.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'9', _]);
        let hundredths = format!("{whole}{decimals:0<2}").parse().ok();
        let hundredths =
            hundredths.filter(|&it| is_fraction && !whole.is_empty() && it <= 100 * MOST);
        hundredths
            .map(|hundredths| Self { hundredths })
            .ok_or(BadWeights)
    }
}

impl FromStr for Weights {
    type Err = BadWeights;

    fn from_str(text: &str) -> Result<Self, BadWeights> {
        let prices: Vec<Price> = text.split('/').map(str::parse).collect::<Result<_, _>>()?;
        Ok(Self::of_prices(match prices[..] {
            [both] => [both, both, Price::ONE, Price::ONE],
            [load, store] => [load, store, Price::ONE, Price::ONE],
            _ => prices.try_into().map_err(|_| BadWeights)?,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Counts;

    #[test]
    fn each_form_reads_back_and_no_other_is_taken() {
        for text in ["0", "2", "4/1", "1.5", "1.25/0.07/0/1000"] {
            assert_eq!(text.parse::<Weights>().unwrap().to_string(), text);
        }
        for text in [
            "",
            "/",
            "1/2/3",
            "1.",
            ".5",
            "1.234",
            "1.x",
            "1.5x",
            "-1",
            "1000.01",
            "1e2",
            "1/2/3/4/5",
        ] {
            assert_eq!(text.parse::<Weights>(), Err(BadWeights), "{text}");
        }
    }

    #[test]
    fn any_short_text_is_refused_or_reads_back() {
        let symbols = ["", "0", "7", "99", ".", "/", "+", "-", " ", "é"];
        for code in 0..100_000usize {
            let text =
                String::from_iter((0..5).map(|place| symbols[code / 10usize.pow(place) % 10]));
            if let Ok(weights) = text.parse::<Weights>() {
                assert_eq!(weights.to_string().parse(), Ok(weights), "{text}");
            }
        }
    }

    #[test]
    fn each_kind_has_its_price() {
        let counts = Counts {
            ops: 1000,
            loads: 90,
            restores: 10,
            stores: 50,
            copies: 30,
            jumps: 7,
            ..Counts::default()
        };
        // 813 others, and then 250, 25, 3 and 21.
        assert_eq!(counts.cost("2.5/0.5/0.1/3".parse().unwrap()), 1112);
    }
}
