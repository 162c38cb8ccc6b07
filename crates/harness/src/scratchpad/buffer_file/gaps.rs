//! A cell of the column `gaps`: a list, separated by spaces, of `A-B` and `A-B@L:U`.

use spillway_scratchpad::{Buffer, Rectangle};

use crate::files::csv::integer;

/// Gaps are named as they were written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum BadGap<'a> {
    #[error(
        "`{0}` is not a gap; write `3-7`, or `3-7@0:4` to keep bytes 0 up to 4, with spaces between gaps. A spreadsheet makes dates of gaps unless their column is text"
    )]
    Form(&'a str),
    #[error("the gap `{0}` ends before it starts; swap its ends")]
    Reversed(&'a str),
    #[error(
        "the gap `{0}` is not within the buffer's lifetime; shorten it, or lengthen the lifetime"
    )]
    OutsideLifetime(&'a str),
    #[error(
        "the window of the gap `{gap}` is not within the buffer; write `@L:U` with 0 <= L <= U <= {size}"
    )]
    Window { gap: &'a str, size: u64 },
    #[error("the gaps `{0}` and `{1}` overlap; shorten one, or join them")]
    Overlap(&'a str, &'a str),
}

/// The gaps in order of time, less those that last no time.
pub(super) fn parse<'a>(
    cell: &'a str,
    buffer: &Buffer,
    has_inclusive_ends: bool,
) -> Result<Vec<Rectangle>, BadGap<'a>> {
    let mut gaps = Vec::new();
    for text in cell.split_whitespace() {
        let gap = parse_one(text, buffer, has_inclusive_ends)?;
        if !gap.time.is_empty() {
            gaps.push((gap, text));
        }
    }
    gaps.sort_by_key(|(gap, _)| gap.time.start);
    for [(earlier, earlier_text), (later, later_text)] in gaps.array_windows() {
        if later.time.start < earlier.time.end {
            return Err(BadGap::Overlap(earlier_text, later_text));
        }
    }
    Ok(gaps.into_iter().map(|(gap, _)| gap).collect())
}

fn parse_one<'a>(
    text: &'a str,
    buffer: &Buffer,
    has_inclusive_ends: bool,
) -> Result<Rectangle, BadGap<'a>> {
    let (time, window) = text.split_once('@').unwrap_or((text, "0:0"));
    let ((start, end), (low, high)) = pair(time, '-')
        .zip(pair(window, ':'))
        .ok_or(BadGap::Form(text))?;
    let end = end
        .checked_add(has_inclusive_ends.into())
        .ok_or(BadGap::OutsideLifetime(text))?;
    if end < start {
        Err(BadGap::Reversed(text))
    } else if start < buffer.lower || buffer.upper < end {
        Err(BadGap::OutsideLifetime(text))
    } else if low < 0 || high < low || high as u64 > buffer.size {
        Err(BadGap::Window {
            gap: text,
            size: buffer.size,
        })
    } else {
        Ok(Rectangle {
            time: start..end,
            window: if low < high {
                low as u64..high as u64
            } else {
                0..0
            },
        })
    }
}

/// Two integers. A separator at the very start is the first one's sign.
fn pair(text: &str, separator: char) -> Option<(i64, i64)> {
    let (at, _) = text.match_indices(separator).find(|&(at, _)| at > 0)?;
    integer(&text[..at]).zip(integer(&text[at + 1..]))
}

#[cfg(test)]
mod tests {
    use rand::seq::{IndexedRandom, SliceRandom};
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn buffer() -> Buffer {
        Buffer::new(-9..10, 8, 0)
    }

    fn random_gaps(rng: &mut ChaCha8Rng) -> Vec<Rectangle> {
        let (mut gaps, mut now) = (Vec::new(), buffer().lower);
        loop {
            let start = now + rng.random_range(0..6);
            now = start + rng.random_range(1..5);
            if now > buffer().upper {
                return gaps;
            }
            let low = rng.random_range(0..8);
            let window = if rng.random() {
                low..rng.random_range(low + 1..=8)
            } else {
                0..0
            };
            gaps.push(Rectangle {
                time: start..now,
                window,
            });
        }
    }

    fn write(gaps: &[Rectangle], has_inclusive_ends: bool, rng: &mut ChaCha8Rng) -> String {
        let mut words = Vec::from_iter(gaps.iter().map(|Rectangle { time, window }| {
            let time = format!(
                "{}-{}",
                time.start,
                time.end - i64::from(has_inclusive_ends)
            );
            match window.is_empty() {
                true => time,
                false => format!("{time}@{}:{}", window.start, window.end),
            }
        }));
        words.shuffle(rng);
        words.join(" ")
    }

    #[test]
    fn gaps_read_back_and_mangled_ones_are_refused_or_well_formed() {
        const SCRAPS: [&str; 14] = [
            "-",
            "@",
            ":",
            " ",
            "0",
            "1",
            "9",
            "+",
            "0x",
            "é",
            "\u{a0}",
            "",
            "9223372036854775807",
            "-9223372036854775808",
        ];
        let (mut accepted, mut faults) = (0, std::collections::HashSet::new());
        for seed in 0..20_000 {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            let (gaps, has_inclusive_ends) = (random_gaps(rng), rng.random());
            let mut text = write(&gaps, has_inclusive_ends, rng);
            assert_eq!(
                parse(&text, &buffer(), has_inclusive_ends),
                Ok(gaps),
                "{text}"
            );
            for _ in 0..rng.random_range(1..4) {
                let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
                let end = text.floor_char_boundary(start + rng.random_range(0..3));
                text.replace_range(start..end, SCRAPS.choose(rng).unwrap());
            }
            match parse(&text, &buffer(), has_inclusive_ends) {
                Ok(gaps) => {
                    let mut now = buffer().lower;
                    for Rectangle { time, window } in gaps {
                        assert!(now <= time.start && time.start < time.end, "{text}");
                        assert!(window.start <= window.end && window.end <= 8, "{text}");
                        now = time.end;
                    }
                    assert!(now <= buffer().upper, "{text}");
                    accepted += 1;
                }
                Err(fault) => _ = faults.insert(format!("{fault:?}")[..4].to_owned()),
            }
        }
        assert!(accepted > 500 && faults.len() == 5, "{accepted} {faults:?}");
    }
}
