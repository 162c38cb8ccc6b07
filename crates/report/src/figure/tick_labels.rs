//! The labels along a horizontal axis: side by side where they fit, and otherwise turned.

use super::axes::{LABEL_GAP, LINE_HEIGHT, MAX_TICKS, widest};
use super::{FigureStyle, Scale, font};

/// Where a name may be broken.
const BREAKS: &[char] = &[' ', ',', '-', '_', '/', '.'];
const MOST_LEVEL_LINES: usize = 3;
/// In ems. A longer turned label is broken, if there is room for another line.
const TURNED_LENGTH: f64 = 8.0;

pub(super) struct TickLabels {
    /// Each tick's value, and the lines of its label.
    pub(super) ticks: Vec<(f64, Vec<String>)>,
    pub(super) are_turned: bool,
}

impl TickLabels {
    /// For an axis that is `length` pixels long.
    pub(super) fn new(scale: &Scale, length: i32, style: &FigureStyle) -> Self {
        let (em, gap, line) = (style.ems(1.0), style.ems(LABEL_GAP), style.ems(LINE_HEIGHT));
        let wrapped = |ticks: &[(f64, String)], limit, are_turned| {
            let named = ticks.iter().filter(|tick| !tick.1.is_empty());
            let ticks = named.map(|(at, name)| (*at, font::wrap_after(BREAKS, name, em, limit)));
            let ticks = ticks.collect();
            Self { ticks, are_turned }
        };
        if !matches!(scale, Scale::Groups(_)) {
            let most = MAX_TICKS as usize;
            let fitting = (length / (widest(&scale.ticks(most), style) + gap)) as usize;
            return wrapped(&scale.ticks(fitting.min(most)), i32::MAX, false);
        }
        let ticks = scale.ticks((length / line) as usize);
        let room = length / ticks.len().max(1) as i32 - gap;
        let mut words = ticks.iter().flat_map(|tick| tick.1.split_inclusive(BREAKS));
        // A number is not broken at its point or its sign.
        let is_numeric = ticks.iter().any(|tick| tick.1.parse::<f64>().is_ok());
        if widest(&ticks, style) <= room
            || !is_numeric && words.all(|it| font::width(it, em) <= room)
        {
            let level = wrapped(&ticks, room, false);
            if level.most_lines() <= MOST_LEVEL_LINES {
                return level;
            }
        }
        let mut limit = style.ems(TURNED_LENGTH);
        loop {
            let turned = wrapped(&ticks, limit, true);
            if turned.most_lines() <= (room / line).max(1) as usize {
                return turned;
            }
            limit += limit / 8;
        }
    }

    fn most_lines(&self) -> usize {
        let counts = self.ticks.iter().map(|tick| tick.1.len());
        counts.max().unwrap_or(1)
    }

    pub(super) fn height(&self, style: &FigureStyle) -> i32 {
        let em = style.ems(1.0);
        if !self.are_turned {
            return em + (self.most_lines() as i32 - 1) * style.ems(LINE_HEIGHT);
        }
        let lines = self.ticks.iter().flat_map(|tick| &tick.1);
        lines.map(|line| font::width(line, em)).max().unwrap_or(0)
    }
}
