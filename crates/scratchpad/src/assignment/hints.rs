//! Moves residents to their hints, where that needs no more memory and leaves none of them out.

use super::{Fit, complete, first_fit, fit};
use crate::buffer::components;
use crate::{Buffer, Constraints, Memory, Work};

/// Hints may take this part of the work, beyond what the search for the placement took.
const SHARE: u64 = 20;

pub(crate) fn follow_hints(
    buffers: &[Buffer],
    offsets: &mut [Option<u64>],
    memory: Memory,
    work: Work,
) {
    if buffers.iter().all(|it| it.constraints().hint.is_none()) {
        return;
    }
    let (residents, mut own): (Vec<_>, Vec<_>) = buffers
        .iter()
        .zip(&*offsets)
        .filter_map(|(buffer, &offset)| Some((buffer.clone(), offset?)))
        .unzip();
    let mut work = Work(work.0 / SHARE);
    for part in components(&residents) {
        let found = Vec::from_iter(part.indices.iter().map(|&at| own[at]));
        part.scatter(
            follow_connected(&part.buffers, found, memory, &mut work),
            &mut own,
        );
    }
    for (offset, own) in offsets.iter_mut().flatten().zip(own) {
        *offset = own;
    }
}

fn fixed_at(buffer: &Buffer, offset: u64) -> Buffer {
    buffer.clone().with(Constraints {
        fixed: Some(offset),
        ..buffer.constraints().clone()
    })
}

/// Tries all the hints together, and failing that keeps each that those before it allow.
fn follow_connected(
    buffers: &[Buffer],
    mut offsets: Vec<u64>,
    memory: Memory,
    work: &mut Work,
) -> Vec<u64> {
    let hints = Vec::from_iter(buffers.iter().enumerate().filter_map(|(at, buffer)| {
        let hint = buffer.constraints().hint?;
        buffer.may_lie_at(hint, memory).then_some((at, hint))
    }));
    let missed = |offsets: &[u64]| {
        hints
            .iter()
            .filter(|&&(at, hint)| offsets[at] != hint)
            .count()
    };
    if missed(&offsets) > 0
        && let Some(hinted) = complete(first_fit::hinted(buffers, memory))
        && missed(&hinted) < missed(&offsets)
    {
        offsets = hinted;
    }
    if missed(&offsets) == 0 {
        return offsets;
    }
    let mut pinned = buffers.to_vec();
    for &(at, hint) in &hints {
        pinned[at] = fixed_at(&buffers[at], hint);
    }
    if let Fit::Placed(all) = work.with_share(2, |work| fit(&pinned, memory, work)) {
        return all;
    }
    // The hints that are already kept stay so.
    let unmet = Vec::from_iter(hints.iter().filter(|&&(at, hint)| offsets[at] != hint));
    for &&(at, _) in &unmet {
        pinned[at] = buffers[at].clone();
    }
    for &(at, hint) in unmet {
        if !work.spend_on_trial(buffers) {
            break;
        }
        pinned[at] = fixed_at(&buffers[at], hint);
        match work.with_share(8, |work| fit(&pinned, memory, work)) {
            Fit::Placed(better) => offsets = better,
            _ => pinned[at] = buffers[at].clone(),
        }
    }
    offsets
}
