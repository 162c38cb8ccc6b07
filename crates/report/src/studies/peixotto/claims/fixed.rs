//! The claims about fixed settings (§6.1 and §6.2).

use spillway_results::Role::{self, *};

use super::evidence::{EVERY_K, Evidence, at_each};
use super::{Check, Claim};
use crate::statistics::extremes;

const BLOCK_SIZES: [u32; 3] = [0, 5, 1];

/// The series of Table 6.2.
const TABLE_6_2: [Role; 5] = [
    MinorExtension,
    Unextended,
    MoreLocalRegisters,
    GlobalLocals,
    AllExtensions,
];

/// A difference between means that the thesis's plots would hardly show.
const NEGLIGIBLE: f64 = 0.02;

pub(super) const CLASSIC: &[Claim] = &[
    Claim {
        section: "6.1",
        claim: "The classic allocator is clearly worse than Chaitin-Briggs.",
        criterion: "CC is at least 1.05.",
        judge: |e| e.within(Classic, EVERY_K, 1.05..),
    },
    Claim {
        section: "6.1, 7",
        claim: "It is worse by 9 to 16%.",
        criterion: "CC is from 1.06 to 1.19, which allows 3 points either way.",
        judge: |e| e.within(Classic, EVERY_K, 1.06..=1.19),
    },
    Claim {
        section: "6.1",
        claim: "Its gap narrows as registers go from 32 to 8.",
        criterion: "CC is lower at k=8 than at k=32 by 0.035, half the published fall; partly if by less.",
        judge: |e| e.rises(Classic, [8, 32], 0.035),
    },
    Claim {
        section: "6.1",
        claim: "Block size makes little difference to it.",
        criterion: "Its means at b=0, 5 and 1 lie within 0.02 of each other.",
        judge: |e| {
            at_each(EVERY_K, |k| {
                let (low, high) =
                    over_block_sizes(|b| e.extension_mean(e.group(Unextended), b, k))?;
                Some((format!("{low:.3} to {high:.3}"), high - low <= NEGLIGIBLE))
            })
        },
    },
];

pub(super) const EXTENSIONS: &[Claim] = &[
    Claim {
        section: "6.2",
        claim: "Alone, no extension but local-2 and global changes the classic allocator's results.",
        criterion: "One check for each of the six others: it moves the mean by at most 0.02, at every b and k.",
        judge: |e| {
            let minor = e.groups(MinorExtension).into_iter();
            minor.filter_map(|it| changes_nothing(e, it)).collect()
        },
    },
    Claim {
        section: "6.2",
        claim: "Two more local registers always improve the classic allocator.",
        criterion: "local-2 minus classic is negative at b=0, 5 and 1.",
        judge: |e| differences(e, MoreLocalRegisters, Unextended, |_, high| high < 0.0),
    },
    Claim {
        section: "6.2",
        claim: "With unlimited blocks, they bring it to 5 to 8% worse than Chaitin-Briggs.",
        criterion: "local-2 at b=0 is from 1.02 to 1.11, which allows 3 points either way.",
        judge: |e| e.extension_within((MoreLocalRegisters, 0), EVERY_K, 1.02..=1.11),
    },
    Claim {
        section: "6.2",
        claim: "They gain about as much with blocks of one operation as with unlimited blocks.",
        criterion: "local-2's gains over classic at b=0 and b=1 are positive and within 0.02 of each other.",
        judge: |e| {
            at_each(EVERY_K, |k| {
                let gain = |b| gain(e, e.group(MoreLocalRegisters), b, k);
                let (whole, cut) = (gain(0)?, gain(1)?);
                let alike = whole.min(cut) > 0.0 && (whole - cut).abs() <= NEGLIGIBLE;
                Some((format!("{whole:.3} and {cut:.3}"), alike))
            })
        },
    },
    Claim {
        section: "6.2",
        claim: "With unlimited blocks, allocating locals globally is worse than the classic allocator.",
        criterion: "global is above classic at b=0.",
        judge: |e| at_each(EVERY_K, |k| above_classic(e, GlobalLocals, 0, k)),
    },
    Claim {
        section: "6.2",
        claim: "With blocks of one operation and many registers, it is only slightly worse than Chaitin-Briggs.",
        criterion: "global at b=1 is from 1.00 to 1.04, at k=32 and 24.",
        judge: |e| e.extension_within((GlobalLocals, 1), &[32, 24], 1.0..=1.04),
    },
    Claim {
        section: "6.2",
        claim: "With 8 registers, both it and the combination are worse than the classic allocator.",
        criterion: "One check each for global and comb: it is above classic at b=1 and k=8.",
        judge: |e| {
            let check = |role| at_each(&[8], |k| above_classic(e, role, 1, k));
            [GlobalLocals, AllExtensions]
                .into_iter()
                .flat_map(check)
                .collect()
        },
    },
    Claim {
        section: "6.2",
        claim: "The combination owes most of its gain to allocating locals globally.",
        criterion: "At b=1 comb gains over classic, and global gains at least half as much, at k=32, 24 and 16.",
        judge: |e| {
            at_each(&[32, 24, 16], |k| {
                let gain = |role| gain(e, e.group(role), 1, k);
                let (all, alone) = (gain(AllExtensions)?, gain(GlobalLocals)?);
                Some((
                    format!("comb {all:.3}, global {alone:.3}"),
                    all > 0.0 && alone >= all / 2.0,
                ))
            })
        },
    },
    Claim {
        section: "6.2",
        claim: "The combination never beats allocating locals globally and nothing else.",
        criterion: "comb minus global is at least -0.005 at b=0, 5 and 1.",
        judge: |e| differences(e, AllExtensions, GlobalLocals, |low, _| low >= -0.005),
    },
    Claim {
        section: "6.2",
        claim: "None of these fixed settings equals or beats Chaitin-Briggs.",
        criterion: "The best series of Table 6.2 is above 1.",
        judge: |e| {
            at_each(EVERY_K, |k| {
                let means = |group| over_block_sizes(|b| e.extension_mean(group, b, k));
                let groups = TABLE_6_2.into_iter().flat_map(|role| e.groups(role));
                let each = groups.filter_map(|group| Some((means(group)?.0, group)));
                let (mean, group) = each.min_by(|a, b| a.0.total_cmp(&b.0))?;
                Some((format!("{group} {mean:.3}"), mean > 1.0))
            })
        },
    },
];

/// The least and greatest of a figure, which must be known at every block size.
fn over_block_sizes(figure: impl Fn(u32) -> Option<f64>) -> Option<(f64, f64)> {
    let figures: Option<Vec<_>> = BLOCK_SIZES.into_iter().map(figure).collect();
    extremes(figures?)
}

/// How far an extension's mean is below the classic allocator's.
fn gain(e: &Evidence, group: &str, block_size: u32, k: u32) -> Option<f64> {
    let mean = |group| e.extension_mean(group, block_size, k);
    Some(mean(e.group(Unextended))? - mean(group)?)
}

fn above_classic(e: &Evidence, role: Role, block_size: u32, k: u32) -> Option<(String, bool)> {
    let group = e.group(role);
    let mean = |group| e.extension_mean(group, block_size, k);
    let (own, classic) = (mean(group)?, mean(e.group(Unextended))?);
    Some((
        format!("{group} {own:.3}, classic {classic:.3}"),
        own > classic,
    ))
}

/// Tests the least and greatest difference between two series, over the block sizes.
fn differences(e: &Evidence, left: Role, right: Role, test: fn(f64, f64) -> bool) -> Vec<Check> {
    let (left, right) = (e.group(left), e.group(right));
    at_each(EVERY_K, |k| {
        let difference = |b| Some(e.extension_mean(left, b, k)? - e.extension_mean(right, b, k)?);
        let (low, high) = over_block_sizes(difference)?;
        Some((format!("{low:+.3} to {high:+.3}"), test(low, high)))
    })
}

fn changes_nothing(e: &Evidence, group: &str) -> Option<Check> {
    let shifts = |&k: &u32| over_block_sizes(|b| Some(gain(e, group, b, k)?.abs()));
    let (_, most) = extremes(EVERY_K.iter().filter_map(shifts).map(|ends| ends.1))?;
    Some(Check::new(
        format!("{group}: up to {most:.3}"),
        most <= NEGLIGIBLE,
    ))
}
