//! A lower bound without the solver: Lagrangian relaxation of every row, by subgradient ascent.
//!
//! With a price on each row, the variables are independent, and any prices give a bound.

use crate::Program;

const STEPS: usize = 120;
/// A huge program gets fewer steps: as many as visit so many coefficients.
const WORK: usize = 40_000_000;
/// The step is halved after so many that bring no gain.
const PATIENCE: u32 = 6;

/// `known` is the cost of some solution.
pub(crate) fn bound(program: &Program, known: u64) -> f64 {
    let (mut prices, mut best) = (vec![0.0f64; program.rows.len()], 0.0f64);
    let (mut stride, mut idle) = (1.0, 0);
    for _ in 0..STEPS.min(2 + WORK / program.size().max(1)) {
        let mut reduced = Vec::from_iter(program.costs.iter().map(|&cost| cost as f64));
        let mut bound = 0.0;
        for (row, &price) in program
            .rows
            .iter()
            .zip(&prices)
            .filter(|(_, price)| **price > 0.0)
        {
            bound += price * row.least as f64;
            row.terms()
                .for_each(|(variable, sign)| reduced[variable] -= sign * price);
        }
        bound += reduced.iter().map(|cost| cost.min(0.0)).sum::<f64>();
        idle = if bound > best { 0 } else { idle + 1 };
        best = best.max(bound);
        if idle == PATIENCE {
            (stride, idle) = (stride / 2.0, 0);
        }
        let values = Vec::from_iter(reduced.iter().map(|&cost| cost < 0.0));
        let slopes = program.rows.iter().zip(&prices).map(|(row, &price)| {
            let slope = row.shortfall(&values);
            if price > 0.0 { slope } else { slope.max(0.0) }
        });
        let slopes = Vec::from_iter(slopes);
        let norm: f64 = slopes.iter().map(|slope| slope * slope).sum();
        if norm == 0.0 {
            break;
        }
        let step = stride * (known as f64 - bound) / norm;
        prices
            .iter_mut()
            .zip(slopes)
            .for_each(|(price, slope)| *price = (*price + step * slope).max(0.0));
    }
    best
}
