//! `explain`. How its page behaves in a browser is among the outside tests.

use crate::support::{Folder, marked_up, records};

/// The numbers in each row of the table whose opening tag has `marker`.
fn numbers(page: &str, marker: &str) -> Vec<Vec<u64>> {
    let table = page
        .split_once(marker)
        .unwrap()
        .1
        .split_once("</table>")
        .unwrap()
        .0;
    let number = |cell: &str| cell.split('<').next()?.replace(',', "").parse().ok();
    let rows = table.split("<tr>").skip(2);
    rows.map(|row| row.split("<td>").skip(1).filter_map(number).collect())
        .collect()
}

#[test]
fn totals_blocks_and_spills_add_up_to_what_compare_counts() {
    let folder = Folder::new();
    for options in [
        "-k 8",
        "-k 8 --machine riscv64",
        "-k 8 --static",
        "-k 9 --schedule ips --post-schedule",
    ] {
        let options = format!("{options} -a briggs -a engineered");
        let rows = records(&folder.ok(&format!(
            "compare svd --routines svd {options} --format csv --no-store"
        )));
        let count = |row: usize, column: &str| rows[row][column].parse::<u64>().unwrap();
        let expected = [count(0, "base"), count(0, "ops"), count(1, "ops")];
        let page = folder.ok(&format!("explain svd --routine svd {options}"));
        assert_eq!(
            Vec::from_iter(numbers(&page, r#"id="totals""#).iter().map(|row| row[0])),
            expected
        );
        let blocks = numbers(&page, r#"class="flow""#);
        assert_eq!(
            [2, 3, 4].map(|at| blocks.iter().map(|row| row[at]).sum::<u64>()),
            expected
        );
        let spills = numbers(&page, r#"class="spills""#);
        assert!(spills.len() > 5 && spills.is_sorted_by(|a, b| a[0] >= b[0]));
        assert_eq!(
            spills.iter().map(|row| row[3]).sum::<u64>(),
            count(0, "remats")
        );
        assert!(page.contains("Its live range got no register"));
    }
}

#[test]
fn a_routine_is_found_by_name_or_by_cost() {
    let folder = Folder::new();
    let rows = records(&folder.ok("compare rkf45 -a briggs -k 8 --format csv --no-store"));
    let added = |row: &&crate::support::Record| {
        row["ops"].parse::<i64>().unwrap() - row["base"].parse::<i64>().unwrap()
    };
    let costliest = &rows.iter().max_by_key(added).unwrap()["routine"];
    assert!(
        folder
            .ok("explain rkf45 -k 8")
            .contains(&format!("<h1>{costliest}</h1>"))
    );
    assert!(
        folder
            .refused("explain svd --routine svdd -k 8")
            .contains("did you mean `svd`?")
    );
    assert!(
        folder
            .refused("explain rkf45 --routine * -k 8")
            .contains("is not one routine")
    );
    assert!(folder.refused("explain svd").contains("add -k"));
    assert!(
        folder
            .refused("explain suite -k 8")
            .contains("is 11 programs")
    );
}

#[test]
fn names_stay_text_and_the_program_is_not_overwritten() {
    let folder = Folder::new();
    folder.write("sum.iloc", marked_up().0);
    folder.write("in.txt", "1 2 0");
    let explain = "explain sum.iloc --input in.txt -k 4";
    let page = folder.ok(explain);
    assert!(page.contains("&lt;img src=x") && !page.contains("<img"));
    folder.ok(&format!("{explain} -o sum.dot"));
    let graphs = folder.read("sum.dot");
    assert_eq!(
        graphs,
        folder.ok(&format!("{explain} --dot=cfg"))
            + &folder.ok(&format!("{explain} --dot=interference"))
    );
    assert!(graphs.contains(r#"onerror=\"window.hit=1\">&amp;amp;'\\: control flow"#));
    assert!(
        graphs.contains(r#"L1 -> L1 [label="2"]"#) && graphs.contains("v0 -- v1;"),
        "{graphs}"
    );
    assert!(
        folder
            .refused(&format!("{explain} -o sum.iloc"))
            .contains("write to another file")
    );
}

#[test]
fn a_copy_between_spilled_values_is_charged_to_both() {
    let graph = Folder::new().ok("explain fmin --routine fmin -k 8 --dot=interference");
    let nodes = Vec::from_iter(graph.lines().filter(|line| line.contains(" [label=")));
    // Briggs gives a range one slot, and none of these is left without a place.
    assert!(nodes.len() > 50);
    assert_eq!(
        nodes
            .iter()
            .find(|node| node.matches('@').count() > 1 || node.contains(r#"\n""#)),
        None
    );
}

#[test]
fn registers_have_the_machines_names() {
    let folder = Folder::new();
    let explain = "explain svd --routine svd --machine x86-64";
    for output in [folder.ok(explain), folder.ok(&format!("{explain} --dot"))] {
        assert!(
            ["%rax", "%r15", "%xmm0"]
                .iter()
                .all(|name| output.contains(name))
        );
        assert!(!output.contains("%r0") && !output.contains("%d0"));
    }
    folder.ok("alloc fmin -a briggs --machine x86-64 -k 14 -o fmin.iloc");
    let allocated = folder.read("fmin.iloc");
    assert!(allocated.contains("\n// integer registers: 0 = rax, 1 = rcx, "));
    assert!(allocated.contains(", 13 = r15\n// floating-point registers: 0 = xmm0, "));
    assert!(spillway_ir::text::parse(&allocated).is_ok());
}

#[test]
fn the_page_says_that_the_run_trapped() {
    let folder = Folder::new();
    folder.write("sum.iloc", crate::support::SUM);
    assert!(
        folder
            .ok("explain sum.iloc -k 4 --expect-exit trap")
            .contains("is counted up to an expected trap")
    );
}
