//! The initial live ranges (Algorithm 8), with their constant parts split off (Algorithm 16).

use super::ColouringProblem;
use super::bits::{Word, narrow};
use super::families::Span;
use super::graph::Graph;
use super::units::run;

/// A part of a family, and the constant that it holds throughout.
type Part = (Vec<Word>, Option<u64>);

pub(super) fn build(problem: ColouringProblem) -> Graph {
    let families = problem.families.list.iter();
    let families = families.filter(|(_, family)| !family.is_local || problem.options.global_locals);
    let mut graph = Graph::new(problem.segments.words(), problem.families.list.len());
    let mut whole = Vec::new();
    for (id, family) in families {
        let mut relative = None;
        let mut add = |words: &[Word], constant| {
            let piece = graph.add(id, family.width, words, relative);
            graph.pieces[piece].constant = constant;
            relative = Some(piece);
            for &word in words.iter() {
                graph.saturation.add(word, family.width);
            }
        };
        whole.clear();
        whole.extend(problem.units.words(id));
        let spans = &problem.families.spans[id];
        if !problem.options.rematerialise {
            add(&whole, None);
        } else if spans
            .iter()
            .all(|span| span.remat_set == spans[0].remat_set)
        {
            add(&whole, spans[0].constant);
        } else {
            for (words, constant) in split_by_tags(problem, &whole, spans.to_vec()) {
                add(&words, constant);
            }
        }
    }
    graph
}

/// One part for each rematerialisation set of the family.
///
/// Algorithm 16 assumes one SSA name to a unit. A segment that holds two sets goes to a part that
/// is not constant, or else the value that it takes in or hands on would be recomputed wrongly.
fn split_by_tags(problem: ColouringProblem, whole: &[Word], mut spans: Vec<Span>) -> Vec<Part> {
    spans.sort_by_key(|span| span.remat_set);
    let mut parts: Vec<Part> = Vec::new();
    let (mut seen, mut shared) = (vec![0; whole.len()], vec![0; whole.len()]);
    let offset = |word: Word| (word.units - whole[0].units) as usize;
    for set in spans.chunk_by(|a, b| a.remat_set == b.remat_set) {
        let words = cover(problem, whole, set);
        for &word in &words {
            shared[offset(word)] |= seen[offset(word)] & word.mask;
            seen[offset(word)] |= word.mask;
        }
        parts.push((words, set[0].constant));
    }
    let mut unclaimed = shared.clone();
    for (words, constant) in &mut parts {
        narrow(words, |word| {
            let claimed = if constant.is_some() {
                0
            } else {
                unclaimed[offset(word)] & word.mask
            };
            unclaimed[offset(word)] &= !claimed;
            !shared[offset(word)] | claimed
        });
    }
    let mut between_constants = whole.to_vec();
    narrow(&mut between_constants, |word| unclaimed[offset(word)]);
    parts.push((between_constants, None));
    parts.retain(|(words, _)| !words.is_empty());
    parts
}

/// The segments of some of a family's spans, which must ascend.
fn cover(problem: ColouringProblem, whole: &[Word], spans: &[Span]) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    for span in spans {
        for (index, mask) in run(
            problem.segments.at(span.first),
            problem.segments.at(span.last),
        ) {
            match words.last_mut() {
                Some(word) if word.index == index => word.mask |= mask,
                _ => {
                    let unit = whole[whole.partition_point(|word| word.index < index)];
                    words.push(Word { mask, ..unit });
                }
            }
        }
    }
    words
}
