//! `index.html` in a browser.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::support::{Folder, Record, marked_up, records};

const WIDTHS: [u32; 2] = [1280, 400];
const IS_TARGET_IN_SIGHT: &str =
    "(it => it.bottom > 0 && it.top < innerHeight)(all(':target')[0].getBoundingClientRect())";
const ROUTINES: &str = "[data-file='table-6.3-routines.csv']";

/// The committed reports, which lack most pictures and rows, and whatever `reproduce` adds to them.
fn committed_reports(reproduce: &str) -> (Folder, Browser) {
    let folder = Folder::new();
    for entry in crate::checkout().join("reports").read_dir().unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_file() && name != "index.html" {
            folder.write(&name, std::fs::read(entry.path()).unwrap());
        }
    }
    folder.ok(&format!("reproduce {reproduce} --no-store --out ."));
    let mut page = Browser::open(&folder.path("index.html"));
    set_width(&mut page, WIDTHS[0]);
    (folder, page)
}

fn set_width(page: &mut Browser, width: u32) {
    let screen = json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
    page.call("Emulation.setDeviceMetricsOverride", screen);
}

fn assert_fits(page: &mut Browser) {
    let overflow = "(it => it.scrollWidth - it.clientWidth)(document.documentElement)";
    assert_eq!(page.ask(overflow), 0);
}

fn press_right_arrow(page: &mut Browser) {
    let key = json!({"type": "keyDown", "key": "ArrowRight", "windowsVirtualKeyCode": 39});
    page.call("Input.dispatchKeyEvent", key);
}

/// In place of what the field holds.
fn type_into(page: &mut Browser, field: &str, text: &str) {
    page.ask(&format!(
        "(it => (it.focus(), it.select()))(all({field:?})[0])"
    ));
    page.call("Input.insertText", json!({"text": text}));
}

/// The text of the rows of the first table in that element.
fn rows(page: &mut Browser, holder: &str) -> Vec<Vec<String>> {
    let cells = format!(
        "[...all({holder:?})[0].querySelector('tbody').rows].map(row => [...row.cells].map(it => it.textContent))"
    );
    serde_json::from_value(page.ask(&cells)).unwrap()
}

fn column(page: &mut Browser, holder: &str, at: usize) -> Vec<String> {
    let rows = rows(page, holder).into_iter();
    rows.map(|mut row| row.swap_remove(at)).collect()
}

fn sort_by(page: &mut Browser, holder: &str, at: usize) {
    page.click(&format!("{holder} th:nth-child({}) button", at + 1));
}

fn report(name: &str) -> String {
    format!("[id='report-{name}']")
}

/// Clicks a link, and gives the value of an expression in `it`, the link's target.
fn follow(page: &mut Browser, link: &str, expression: &str) -> Value {
    page.click(link);
    assert_eq!(page.ask(IS_TARGET_IN_SIGHT), true, "{link}");
    page.ask(&format!("(it => {expression})(all(':target')[0])"))
}

#[test]
#[ignore = "needs Chromium"]
fn routines_are_filtered_by_column_and_sorted_from_the_keyboard() {
    let folder = Folder::new();
    folder.ok("reproduce table-6.3 --quick --programs fmm --out .");
    let all = records(&folder.read("table-6.3-routines.csv"));
    let mut page = Browser::open(&folder.path("index.html"));
    let filter = |name| format!("{ROUTINES} [aria-label='Filter {name}']");
    page.tab_to(&format!("{ROUTINES} summary"));
    page.press("Enter");

    // The names, the ratio and a count are in view, and the tuned allocator's text is not in the way.
    for width in WIDTHS {
        set_width(&mut page, width);
        page.ask(&format!("all({ROUTINES:?})[0].scrollIntoView()"));
        let in_view = page.ask(&format!(
            "all(\"{ROUTINES} th\").filter(it => it.getBoundingClientRect().right <= it.closest('.table').getBoundingClientRect().right).map(it => it.textContent)"
        ));
        let in_view = in_view.as_array().unwrap();
        assert_eq!(
            in_view[..5],
            ["program", "routine", "version", "registers", "ratio"]
        );
        assert!(width == 400 || in_view.contains(&"ops".into()));
        assert_fits(&mut page);
        page.photograph(&format!("index-rows-{width}"));
    }
    set_width(&mut page, WIDTHS[0]);
    let are_whole =
        "all('td.long').every(it => it.scrollWidth <= it.clientWidth && it.clientWidth < 400)";
    assert_eq!(page.ask(are_whole), false);
    page.tab_to("[type=checkbox]");
    page.press(" ");
    assert_eq!(page.ask(are_whole), true);
    page.click("td.long");
    assert_eq!(
        page.ask("getSelection().toString().trim()"),
        all[0]["allocator"].as_str()
    );

    page.ask("all('[type=checkbox]')[0].focus()");
    page.press("Tab");
    (0..4).for_each(|_| press_right_arrow(&mut page));
    page.press("Enter");
    page.press("Enter");
    // The headings are one tab stop.
    (0..3).for_each(|_| page.press("Tab"));
    assert_eq!(
        page.ask("document.activeElement.ariaLabel"),
        "Filter version"
    );
    page.press("E");
    page.press("Tab");
    page.press("8");
    let ratio = |row: &Record| row["ratio"].parse::<f64>().unwrap();
    let mut kept = all.clone();
    kept.retain(|row| row["version"] == "EC" && row["registers"] == "8");
    kept.sort_by(|a, b| ratio(b).total_cmp(&ratio(a)));
    let routines = |rows: &[Record]| Vec::from_iter(rows.iter().map(|row| row["routine"].clone()));
    assert_eq!(kept.len(), 11);
    assert_eq!(column(&mut page, ROUTINES, 1), routines(&kept));
    let mean = (kept.iter().map(|row| ratio(row).ln()).sum::<f64>() / 11.0).exp();
    assert_eq!(
        page.ask("all('output')[0].value"),
        format!("11 of 176 rows. Geometric mean of ratio: {mean:.3}.")
    );

    let (high, low) = (ratio(&kept[1]), ratio(&kept[6]));
    type_into(&mut page, &filter("ratio"), &format!(">= {low} <{high}"));
    let between = kept.iter().filter(|row| (low..high).contains(&ratio(row)));
    let between = Vec::from_iter(between.cloned());
    assert!(!between.is_empty());
    assert_eq!(column(&mut page, ROUTINES, 1), routines(&between));
    type_into(&mut page, &filter("ratio"), ">x");
    assert_eq!(page.ask("document.activeElement.ariaInvalid"), "true");
    assert_eq!(rows(&mut page, ROUTINES).len(), 11);
    for (text, count) in [("GINEER", 11), ("=gineer", 0), ("=Engineered", 11)] {
        type_into(&mut page, &filter("allocator"), text);
        assert_eq!(rows(&mut page, ROUTINES).len(), count, "{text}");
    }
    page.assert_untroubled();
}

#[test]
#[ignore = "needs Chromium"]
fn cells_sort_by_value_and_summaries_stay_out() {
    let folder = Folder::new();
    folder.ok("reproduce table-6.4 --quick --programs fmm --out .");
    let ascending = [
        "-2.5", "0.0004", "<0.001", "0.001", "0.05*", "0.261", "0.3-0.4", "9%", "10", "2mm", "f9",
        "f10",
    ];
    let cells = [5, 11, 2, 8, 0, 3, 10, 1, 6, 9, 4, 7].map(|at| ascending[at]);
    let lines = cells.map(|cell| format!("| {cell} | x |\n")).concat();
    let tables = folder.read("table-6.4.md");
    folder.write(
        "table-6.4.md",
        format!("{tables}\n| a | b |\n|-|-|\n{lines}"),
    );
    folder.ok("reproduce table-5.2 --out .");
    let mut page = Browser::open(&folder.path("index.html"));

    let largest = report("table-6.4");
    let added = format!("{largest} > .table:nth-last-child(3)");
    sort_by(&mut page, &added, 0);
    assert_eq!(column(&mut page, &added, 0), ascending);

    let csv = "[data-file='table-6.4.csv']";
    page.click(&format!("{csv} summary"));
    for (holder, at, summaries) in [(largest.as_str(), 3, 3), (csv, 4, 12)] {
        let before = rows(&mut page, holder);
        let of_no_program = Vec::from_iter(before.iter().filter(|row| row[0].is_empty()).cloned());
        assert_eq!(of_no_program.len(), summaries);
        for direction in [1.0, -1.0] {
            sort_by(&mut page, holder, at);
            let after = rows(&mut page, holder);
            let (routines, last) = after.split_at(before.len() - summaries);
            let ratios = routines
                .iter()
                .map(|row| direction * row[at].parse::<f64>().unwrap());
            assert!(ratios.is_sorted());
            assert_eq!(last, of_no_program);
        }
        sort_by(&mut page, holder, at);
        assert_eq!(rows(&mut page, holder), before);
    }
    page.assert_untroubled();
}

#[test]
#[ignore = "needs Chromium"]
fn links_lead_to_every_study_figure_machine_and_allocator() {
    let (_folder, mut page) = committed_reports("table-5.2");
    let listed = page.ask("all('nav .name').map(it => it.textContent)");
    for name in spillway_harness::Study::names() {
        assert!(listed.as_array().unwrap().contains(&name.into()), "{name}");
    }
    let broken = "all('a[href^=\"#\"]').map(it => decodeURIComponent(it.hash.slice(1))).filter(id => !document.getElementById(id))";
    assert_eq!(page.ask(broken), json!([]));
    assert_eq!(
        page.ask("(it => new Set(it).size == it.length)(all('[id]').map(it => it.id))"),
        true
    );
    assert_eq!(
        page.ask("(it => [it.closest('details').firstChild.textContent, it.textContent])(all('nav [href=\"#report-liu-table-2.1\"]')[0])"),
        json!(["Liu's thesis", "liu-table-2.1 Liu's programs and their live ranges"])
    );

    let (table, figure, leaderboard) = (
        report("table-6.3"),
        report("figure-6.4"),
        report("leaderboard"),
    );
    let machines = page.ask(&format!(
        "all(\"{leaderboard} .tables li\").map(it => it.textContent.split(/[:,]/)[0])"
    ));
    assert_eq!(
        machines.as_array().unwrap()[..6],
        ["flat", "thesis", "riscv64", "aarch64", "x86-64", "x86-32"]
    );
    for width in WIDTHS {
        set_width(&mut page, width);
        assert_eq!(
            follow(&mut page, "nav [href='#report-claims']", "it.id"),
            "report-claims"
        );
        page.photograph(&format!("index-claims-{width}"));
        assert_eq!(
            follow(&mut page, &format!("{table} .counterparts a"), "it.id"),
            "report-figure-6.4"
        );
        let is_drawn = format!(
            "(it => it.decode().then(() => it.naturalWidth > 0))(all(\"{figure} img\")[0])"
        );
        assert_eq!(page.ask(&is_drawn), true);
        page.photograph(&format!("index-figure-{width}"));
        let described = "it.textContent + ': ' + it.nextSibling.textContent";
        let briggs = follow(&mut page, &format!("{figure} .known a"), described);
        assert!(
            briggs.as_str().unwrap().starts_with("CB: Chaitin-Briggs"),
            "{briggs}"
        );
        assert_eq!(
            follow(&mut page, &format!("{figure} .counterparts a"), "it.id"),
            "report-table-6.3"
        );

        let riscv = follow(
            &mut page,
            &format!("{leaderboard} .tables li:nth-child(3) a"),
            "it.textContent",
        );
        assert!(
            riscv.as_str().unwrap().starts_with("riscv64, k = "),
            "{riscv}"
        );
        assert_eq!(
            follow(&mut page, "h4:target + a", "it.id"),
            "figure-of-leaderboard.png"
        );
        let numbers = format!("{leaderboard} .numbers a");
        assert_eq!(
            follow(&mut page, &numbers, "it.id"),
            "table-1-of-leaderboard.md"
        );
        page.photograph(&format!("index-leaderboard-{width}"));
        assert_fits(&mut page);
    }

    // A long file is shown a part at a time.
    page.click(&format!("{ROUTINES} summary"));
    for shown in [200, 1200] {
        assert_eq!(
            page.ask(&format!("all(\"{ROUTINES} tbody tr\").length")),
            shown
        );
        page.click(&format!("{ROUTINES} > button"));
    }
    assert_eq!(page.ask("document.activeElement.className"), "table");
    page.assert_untroubled();
}

#[test]
#[ignore = "needs Chromium"]
fn a_user_s_names_are_shown_as_they_are() {
    let (folder, (program, name)) = (Folder::new(), marked_up());
    folder.write("<b>&'.iloc", program);
    folder.write("in.txt", "1 2 0");
    let label = format!("<i>{}</i>", "w".repeat(90));
    let experiment = format!(
        "version = 1\ndescription = '<i>&amp;'\nprograms = [\"<b>&'.iloc\"]\nregisters = [8]\n\
         [[series]]\nlabel = '{label}'\nallocator = 'briggs'\n[[table]]\nkind = 'routines'\n"
    );
    folder.write("<x>#%.toml", experiment);
    folder.ok("sweep <x>#%.toml --input in.txt --out out");
    let mut page = Browser::open(&folder.path("out/index.html"));
    page.ask("all('details').forEach(it => it.open = true)");
    let cells = format!("all('td').filter(it => it.textContent == {name:?}).length");
    assert_eq!(
        page.ask(&format!("{cells} >= 3 && all('b, i, img').length == 0")),
        true
    );
    assert_eq!(
        page.ask("all('dt').map(it => it.textContent)"),
        json!([label])
    );
    let links = page.ask("all('.files a').map(it => decodeURIComponent(it.pathname))");
    let links: Vec<std::path::PathBuf> = serde_json::from_value(links).unwrap();
    assert!(!links.is_empty() && links.iter().all(|path| path.is_file()));
    for width in WIDTHS {
        set_width(&mut page, width);
        assert_eq!(
            follow(&mut page, "nav li:last-child a", "it.tagName"),
            "SECTION"
        );
        assert_fits(&mut page);
        page.photograph(&format!("index-markup-{width}"));
    }
    page.assert_untroubled();
}
