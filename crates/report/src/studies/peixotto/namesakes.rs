//! Which of the thesis's programs and routines a measured one is named after.

use spillway_data::published::TABLE_6_1;
use spillway_results::Key;

/// The thesis counts this suite as seven programs. One driver may also call all of its routines.
const FMM: &str = "FMM";

/// The routines that the thesis names, by program. Table 6.4 gives only the routines' names.
#[rustfmt::skip]
const ROUTINES: [(&str, &[&str]); 5] = [
    ("rkf45", &["rkf45", "rkfs", "fehl"]),
    ("doduc", &["drepvi", "paroi", "pastem", "bilan", "heat", "debico", "repvid", "iniset"]),
    ("fpppp", &["fpppp"]),
    ("applu", &["rhs", "jacld", "jacu", "erhs", "pintgr"]),
    ("wave5X", &["parmvr", "getb", "init", "fftb", "putb", "energy"]),
];

/// Whether a measured program has the name of a published one, in either case, and with or without
/// SPEC's number, as in `110.applu`.
fn is_named(program: &str, published: &str) -> bool {
    let numbered = program.split_once('.');
    let numbered = numbered.filter(|(number, _)| number.parse::<u32>().is_ok());
    let name = numbered.map_or(program, |(_, name)| name);
    // The thesis calls wave5 wave5X.
    let spellings = [published, published.trim_end_matches('X')];
    spellings.iter().any(|it| it.eq_ignore_ascii_case(name))
}

/// The programs of Table 6.1 that a measured one stands for, each with its number of routines.
pub(super) fn published_programs(program: &str) -> impl Iterator<Item = (&'static str, f64)> {
    let records = TABLE_6_1.records().filter(move |&([suite, name], _)| {
        is_named(program, name) || (suite == FMM && is_named(program, FMM))
    });
    records.map(|([_, name], routines)| (name, routines))
}

/// The thesis's program and routine. A routine of the same name in another program is not it.
pub(super) fn published_routine(key: &Key) -> Option<(&'static str, &'static str)> {
    // A module that was compiled elsewhere has the underscore that Fortran compilers add.
    let name = key.routine.strip_suffix('_').unwrap_or(&key.routine);
    published_programs(&key.program).find_map(|(program, _)| {
        let (_, routines) = ROUTINES.iter().find(|it| it.0 == program)?;
        let routine = routines.iter().find(|it| it.eq_ignore_ascii_case(name))?;
        Some((program, *routine))
    })
}

/// Whether a measured routine belongs to the thesis's program of that name.
pub(super) fn is_part_of(key: &Key, program: &str) -> bool {
    is_named(&key.program, program) || published_routine(key).is_some_and(|it| it.0 == program)
}

#[cfg(test)]
mod tests {
    use spillway_data::published::TABLE_6_4;

    use super::*;

    #[test]
    fn every_published_routine_has_one_published_program() {
        for ([routine, ..], _) in TABLE_6_4.records().filter(|it| it.0[0] != "GEOMEAN") {
            let programs = ROUTINES.iter().filter(|it| it.1.contains(&routine));
            let programs = programs.flat_map(|it| published_programs(it.0));
            assert_eq!(programs.count(), 1, "{routine}");
        }
    }
}
