//! What accesses and copies cost.

/// Of an access to each memory, and of each kind of copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Latencies {
    pub local: u64,
    pub main: u64,
    pub moving: Transfer,
    pub spill: Transfer,
    pub reload: Transfer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transfer {
    pub fixed: u64,
    pub per_byte: u64,
}

impl Transfer {
    pub(crate) fn of(self, bytes: u64) -> u64 {
        self.fixed + self.per_byte * bytes
    }
}

/// Those of Diouf's slides.
impl Default for Latencies {
    fn default() -> Self {
        let far = Transfer {
            fixed: 128,
            per_byte: 4,
        };
        Self {
            local: 8,
            main: 128,
            moving: Transfer {
                fixed: 8,
                per_byte: 2,
            },
            spill: far,
            reload: far,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLatencies {
    #[error(
        "write any of local=N, main=N, move=N+Ns, spill=N+Ns and reload=N+Ns, with commas between and N up to {}",
        Latencies::MOST
    )]
    Form,
    #[error("main memory cannot be faster than local memory")]
    Inverted,
}

impl Latencies {
    const MOST: u64 = 100_000;
}

/// Changes to the defaults, as in `main=200,move=8+2s`.
impl std::str::FromStr for Latencies {
    type Err = BadLatencies;

    fn from_str(text: &str) -> Result<Self, BadLatencies> {
        let number = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|&it| it <= Self::MOST)
                .ok_or(BadLatencies::Form)
        };
        let transfer = |text: &str| {
            let (fixed, per_byte) = text.split_once('+').unwrap_or((text, "0"));
            Ok(Transfer {
                fixed: number(fixed)?,
                per_byte: number(per_byte.trim().trim_end_matches('s'))?,
            })
        };
        let mut all = Self::default();
        for change in text.to_ascii_lowercase().split(',') {
            let (key, value) = change.split_once('=').ok_or(BadLatencies::Form)?;
            match key.trim() {
                "local" => all.local = number(value)?,
                "main" => all.main = number(value)?,
                "move" => all.moving = transfer(value)?,
                "spill" => all.spill = transfer(value)?,
                "reload" => all.reload = transfer(value)?,
                _ => return Err(BadLatencies::Form),
            }
        }
        (all.local <= all.main)
            .then_some(all)
            .ok_or(BadLatencies::Inverted)
    }
}
