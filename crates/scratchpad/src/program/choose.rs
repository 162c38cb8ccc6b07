//! Chooses the resident pieces, for the least latency of accesses, spills and reloads.

use spillway_ilp::{Program, Row, Variable};

use super::Latencies;
use super::pieces::Pieces;
use crate::allocation::{Room, by_density, capacity_rows, clustering, solve_within};
use crate::{Method, Settings, Work};

pub(super) struct Choice {
    pub(super) is_resident: Vec<bool>,
    /// No choice adds less to the latency that every candidate would have in local memory for free.
    pub(super) bound: u64,
}

pub(super) fn choose(
    pieces: &mut Pieces,
    latencies: &Latencies,
    settings: Settings,
    work: &mut Work,
) -> Choice {
    let is_resident = by_clustering(pieces, latencies, settings.capacity);
    let rows = (settings.method == Method::Ilp)
        .then(|| capacity_rows(&pieces.candidates, pieces.points, settings.capacity));
    match rows.flatten() {
        Some(rows) => by_ilp(pieces, latencies, rows, &is_resident, work),
        None => Choice {
            is_resident,
            bound: 0,
        },
    }
}

fn penalty(pieces: &Pieces, piece: usize, latencies: &Latencies) -> u64 {
    pieces.all[piece].accesses * (latencies.main - latencies.local)
}

/// Clustering wants a benefit for each piece, but that depends on its neighbours. So it is given
/// the benefit with all others resident, and its answer is then mended piece by piece.
fn by_clustering(pieces: &mut Pieces, latencies: &Latencies, capacity: u64) -> Vec<bool> {
    let mut is_resident = vec![true; pieces.all.len()];
    let may_be_dirty = pieces.dirty(&is_resident);
    let gain = |pieces: &Pieces, piece: usize, is_resident: &mut [bool]| {
        let now = is_resident[piece];
        let [without, with] = [false, true].map(|choice| {
            is_resident[piece] = choice;
            let copies = pieces.around[piece]
                .iter()
                .map(|&at| pieces.crossings[at].latency(is_resident, &may_be_dirty, latencies));
            i128::from(copies.sum::<u64>())
        });
        is_resident[piece] = now;
        i128::from(penalty(pieces, piece, latencies)) + without - with
    };
    for piece in 0..pieces.all.len() {
        pieces.candidates[piece].benefit = gain(pieces, piece, &mut is_resident).max(0) as u64;
    }
    is_resident = clustering(&pieces.candidates, pieces.points, capacity);
    let order = by_density(&pieces.candidates);
    for _ in 0..3 {
        let mut room = Room::new(pieces.points, capacity);
        for &piece in order.iter().rev() {
            is_resident[piece] = is_resident[piece]
                && gain(pieces, piece, &mut is_resident) > 0
                && room.admit(&pieces.candidates[piece]);
        }
        for &piece in &order {
            is_resident[piece] = is_resident[piece]
                || gain(pieces, piece, &mut is_resident) > 0
                    && room.admit(&pieces.candidates[piece]);
        }
    }
    // A block whose copies cost more than its accesses save is better left alone.
    let (is_dirty, mut balance) = (
        pieces.dirty(&is_resident),
        spillway_ir::SecondaryMap::<_, i128>::new(),
    );
    for (at, piece) in pieces
        .all
        .iter()
        .enumerate()
        .filter(|&(at, _)| is_resident[at])
    {
        let copies = pieces.around[at]
            .iter()
            .map(|&at| pieces.crossings[at].latency(&is_resident, &is_dirty, latencies));
        balance[piece.block] +=
            i128::from(penalty(pieces, at, latencies)) - i128::from(copies.sum::<u64>());
    }
    pieces
        .all
        .iter()
        .zip(is_resident)
        .map(|(piece, is_resident)| is_resident && balance[piece.block] > 0)
        .collect()
}

/// Each piece has a variable `main`, and if it can be dirty, a variable `clean`. Each crossing has
/// one for its reloads, and one for its spills.
fn by_ilp(
    pieces: &Pieces,
    latencies: &Latencies,
    rows: Vec<Row>,
    is_resident: &[bool],
    work: &mut Work,
) -> Choice {
    let count = pieces.all.len();
    let mut program = Program {
        costs: (0..count)
            .map(|piece| penalty(pieces, piece, latencies))
            .collect(),
        rows,
    };
    let mut start = Vec::from_iter(is_resident.iter().map(|is_resident| !is_resident));
    let mut variable = |cost: u64, value: bool| {
        program.costs.push(cost);
        start.push(value);
        start.len() as Variable - 1
    };
    // `None` stands for the constant 1.
    let mut require = |plus: &[Option<Variable>], minus: Option<Variable>| {
        let plus: Vec<Variable> = plus.iter().copied().collect::<Option<_>>()?;
        program.rows.push(Row {
            plus,
            minus: Vec::from_iter(minus),
            least: minus.is_none().into(),
            ..Row::default()
        });
        Some(())
    };
    let (may_be_dirty, is_dirty) = (pieces.dirty(&vec![true; count]), pieces.dirty(is_resident));
    let main = |piece: Option<usize>| piece.map(|piece| piece as Variable);
    let cleans = Vec::from_iter((0..count).map(|piece| {
        match may_be_dirty[piece] {
            _ if pieces.all[piece].is_written => main(Some(piece)),
            true => Some(variable(0, !is_dirty[piece]))
                .inspect(|&clean| _ = require(&[Some(clean)], main(Some(piece)))),
            false => None,
        }
    }));
    let clean = |piece: Option<usize>| cleans[piece?];
    for crossing in &pieces.crossings {
        let (from, to, (spills, reloads)) = (
            crossing.from,
            crossing.to,
            crossing.copies(is_resident, &is_dirty),
        );
        if to.is_some() {
            let reload = variable(
                crossing.count * latencies.reload.of(crossing.size),
                reloads > 0,
            );
            require(&[Some(reload), main(to)], main(from));
        }
        if clean(from).is_some() {
            let spill = variable(
                crossing.count * latencies.spill.of(crossing.size),
                spills > 0,
            );
            require(&[Some(spill), clean(from)], clean(to));
            if clean(to) != main(to) {
                require(&[clean(from), main(to)], clean(to));
            }
        }
    }
    let solution = solve_within(&program, &start, work);
    Choice {
        is_resident: solution.values[..count]
            .iter()
            .map(|is_main| !is_main)
            .collect(),
        bound: solution.bound,
    }
}
