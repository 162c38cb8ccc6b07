//! Every claim holds in a world like the thesis's, and fails in one that contradicts it.

use spillway_report::Cell;
use spillway_results::standard::{SIZE, TRIALS};
use spillway_results::{Observation, Role};

use crate::support::{Edit, make, row, tuned};

const GROUPS: [(Role, &[&str]); 5] = [
    (Role::Unextended, &["classic"]),
    (Role::MinorExtension, &["t", "z", "e", "o", "c 2", "x 3"]),
    (Role::MoreLocalRegisters, &["local-2"]),
    (Role::GlobalLocals, &["global"]),
    (Role::AllExtensions, &["comb"]),
];

/// Costs are in thousandths of the baseline's. `k` indexes 32, 24, 16 and 8 registers.
struct World {
    /// AC, EC and CC, from `k` and the routine's size.
    headline: fn(usize, u64) -> [u64; 3],
    /// From the group, the block size and `k`.
    extension: fn(&str, u32, usize) -> u64,
    /// From the routine's size.
    settings: fn(usize) -> [&'static str; 6],
    /// How far above the best the first run ends, and is after 200 evaluations.
    shortfall: u64,
}

const THESIS: World = World {
    headline: |k, _| {
        [
            990,
            [1010, 1010, 1030, 1140][k],
            [1160, 1150, 1130, 1090][k],
        ]
    },
    extension: |group, block_size, k| match (group, block_size) {
        ("local-2", _) => 1060,
        ("global" | "comb", 1) => [1010, 1010, 1030, 1140][k],
        ("global" | "comb", _) => 1300,
        _ => [1160, 1150, 1130, 1090][k],
    },
    settings: |n| {
        let on = |count| if n < count { "on" } else { "off" };
        let first =
            |favourite, others: [&'static str; 3]| if n < 7 { favourite } else { others[n % 3] };
        let colour = first("most-forbidden", ["first", "most-constrained", "family"]);
        [
            first("1", ["0", "2", "3"]),
            colour,
            "total",
            on(7),
            on(12),
            on(13),
        ]
    },
    shortfall: 0,
};

const CONTRARY: World = World {
    headline: |k, size| {
        [
            if size < 4 { 9000 } else { 1300 },
            1200 - 10 * k as u64,
            900 + k as u64,
        ]
    },
    extension: |group, block_size, _| match group {
        "classic" => 1100 + 50 * u64::from(block_size),
        "local-2" => 2000,
        "comb" => 700,
        _ => 950,
    },
    settings: |_| ["0", "first", "standard", "on", "on", "on"],
    shortfall: 100,
};

/// A favourite cannot be both too rare and too common in one world.
const LOPSIDED: World = World {
    settings: |_| ["1", "most-forbidden", "total", "off", "off", "off"],
    ..THESIS
};

fn rows(world: &World) -> Vec<Observation> {
    let names = [
        "block-size",
        "colour",
        "priority-function",
        "remat",
        "trim",
        "aggressive-motion",
    ];
    let mut rows = Vec::new();
    for (k, registers) in [32, 24, 16, 8].into_iter().enumerate() {
        for size in 0..24 {
            let routine = &format!("f{size}");
            let [ac, ec, cc] = (world.headline)(k, size);
            let settings = names.into_iter().zip((world.settings)(size as usize));
            let settings = Vec::from_iter(settings.map(|(name, it)| format!("{name}={it}")));
            let first = [(1, 5 * ac), (200, ac + ac * world.shortfall / 1000)];
            let adapted = tuned(routine, ac, &settings.join(","));
            let mut own = vec![adapted.descents(&[&first, &[(1, 5 * ac), (900, ac)]])];
            let fixed = [("CB", 1000), ("EC", ec), ("CC", cc)];
            own.extend(fixed.map(|(name, ops)| row(name, routine, ops)));
            for (role, groups) in GROUPS {
                own.extend(groups.iter().flat_map(|group| {
                    [0, 5, 1].map(|b| {
                        let row = row(group, routine, (world.extension)(group, b, k));
                        row.varied("block-size", b)
                            .series(|it| it.role = Some(role))
                    })
                }));
            }
            let program = if size % 2 == 0 { "rkf45" } else { "applu" };
            let place = |row: Observation| row.program(program).k(registers).with(&SIZE, size);
            rows.extend(own.into_iter().map(place));
        }
    }
    rows
}

/// Each claim, with its figures and its verdict.
fn judged(rows: &[Observation]) -> Vec<[String; 3]> {
    let text = |cell: &Cell| match cell {
        Cell::Text(text) => text.clone(),
        other => panic!("{other:?} is not text"),
    };
    let data = make("claims", rows).unwrap().data;
    data.rows()
        .iter()
        .map(|cells| [1, 3, 4].map(|at| text(&cells[at])))
        .collect()
}

#[test]
fn every_claim_holds_on_the_thesis_s_own_figures() {
    let claims = judged(&rows(&THESIS));
    assert_eq!(claims.len(), 32);
    for claim in &claims {
        assert_eq!(claim[2], "holds", "{claim:?}");
    }
    assert_eq!(claims[2][1], "k=8: 1.090; k=32: 1.160");
}

#[test]
fn every_claim_can_fail() {
    let (contrary, lopsided) = (judged(&rows(&CONTRARY)), judged(&rows(&LOPSIDED)));
    for (one, other) in contrary.iter().zip(&lopsided) {
        assert!(
            one[2] == "fails" || other[2] == "fails",
            "{one:?} {other:?}"
        );
    }
}

#[test]
fn mixed_evidence_is_partial_and_absent_evidence_is_no_verdict() {
    let mut rows = Vec::new();
    for (registers, classic) in [(32, 110), (8, 104)] {
        let short = tuned("f", 99, "").with(&TRIALS, 50);
        let short = short.descents(&[&[(1, 99)], &[(1, 99)]]);
        let own = [row("CB", "f", 100), row("CC", "f", classic), short];
        rows.extend(own.map(|row| row.k(registers)));
    }
    let claims = judged(&rows);
    assert_eq!(claims[0][1..], ["k=32: 1.100; k=8: 1.040", "partly"]);
    for at in [3, 30, 31] {
        assert_eq!(claims[at][1..], ["", "not measured"]);
    }
}
