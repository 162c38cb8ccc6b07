//! The pages of `explain` and `reproduce` in a browser, and the graphs in Graphviz.

use std::process::Command;

use crate::browser::Browser;
use crate::support::{Folder, marked_up, records};

const LIT: &str = "all('.text b').filter(it => getComputedStyle(it).color == 'rgb(255, 255, 255)')";
const IS_HERE_IN_SIGHT: &str = "(it => document.elementFromPoint(it.x + 20, it.y + 9)?.closest('.here') != null)(all('.here')[0].getBoundingClientRect())";

fn explained(options: &str) -> (Folder, Browser) {
    let folder = Folder::new();
    folder.ok(&format!("explain {options} -o page.html"));
    let browser = Browser::open(&folder.path("page.html"));
    (folder, browser)
}

#[test]
#[ignore = "needs Chromium"]
fn a_value_is_followed_by_mouse_and_by_keyboard() {
    let (_folder, mut page) = explained("fmin --routine fmin -a briggs -a ssa -k 8");
    page.photograph("explain-top");
    page.tab_to(".spills button");
    page.press("Enter");
    let value = page.ask("document.activeElement.className");
    let value = value.as_str().unwrap();
    assert_eq!(
        page.ask(&format!("{LIT}.length")),
        page.ask(&format!("all('.text b.{value}').length"))
    );
    assert_eq!(
        page.ask(&format!(
            "new Set({LIT}.map(it => it.closest('.text').style.cssText + it.textContent)).size > 3"
        )),
        true
    );
    assert_eq!(
        page.ask(&format!("getComputedStyle(all('rect.{value}')[0]).fill")),
        "rgb(27, 31, 36)"
    );
    assert_eq!(page.ask("all('.bars .memory').length > 1"), true);
    for key in ["n", "n", "p", "p"] {
        page.press(key);
        assert_eq!(page.ask(IS_HERE_IN_SIGHT), true);
    }
    page.photograph("explain-code");
    page.press("Escape");
    assert_eq!(page.ask(&format!("{LIT}.length")), 0);

    assert_eq!(page.ask("all('.bars .memory').length"), 0);
    page.click(".text .h4 b");
    assert_eq!(
        page.ask(&format!("{LIT}.includes(all('.text .h4 b')[0])")),
        true
    );
    page.click("nav a[href='#blocks']");
    page.photograph("explain-blocks");
    page.assert_untroubled();
}

#[test]
#[ignore = "needs Chromium"]
fn the_longest_block_can_be_followed_to_its_end() {
    let (_folder, mut page) = explained("fpppp --routine fpppp -a briggs -a engineered -k 8");
    assert_eq!(page.ask("all('.live p').length > 4000"), true);
    page.tab_to("select");
    page.press("ArrowDown");
    assert_eq!(page.ask("all('select')[0].value"), "v0");
    page.press("p");
    assert_eq!(page.ask(IS_HERE_IN_SIGHT), true);
    page.click(".spills a");
    assert_eq!(
        page.ask(
            "(it => it.y > 0 && it.y < innerHeight)(all(':target')[0].getBoundingClientRect())"
        ),
        true
    );
    // Only what is near is laid out.
    assert_eq!(page.ask("all('.chunk').filter(it => it.firstChild.checkVisibility({contentVisibilityAuto: true})).length < 8"), true);
    page.photograph("explain-long");
    page.assert_untroubled();
}

#[test]
#[ignore = "needs Chromium"]
fn the_index_sorts_and_filters_by_keyboard() {
    let folder = Folder::new();
    folder.ok("reproduce table-6.3 figure-6.4 --quick --programs fmm --out .");
    let mut page = Browser::open(&folder.path("index.html"));
    page.photograph("index-top");
    page.tab_to("th:nth-child(4) button");
    page.press("Enter");
    let means = "[...all('table')[0].tBodies[0].rows].map(it => +it.cells[3].textContent)";
    assert_eq!(
        page.ask(&format!(
            "{means}.every((it, at, all) => at == 0 || all[at - 1] <= it)"
        )),
        true
    );

    page.tab_to("details:nth-of-type(2) summary");
    page.press("Enter");
    page.tab_to("details input");
    "rkf45 ec"
        .chars()
        .for_each(|letter| page.press(&letter.to_string()));
    page.tab_to("details th:nth-child(8) button");
    page.press("Enter");
    page.press("Enter");
    let rows = records(&folder.read("table-6.3-routines.csv"));
    let has = |row: &crate::support::Record, word: &str| {
        row.values().any(|cell| cell.to_lowercase().contains(word))
    };
    let kept = rows
        .iter()
        .filter(|row| has(row, "rkf45") && has(row, "ec"));
    let mut ops = Vec::from_iter(kept.map(|row| row["ops"].parse::<u64>().unwrap()));
    ops.sort_by(|a, b| b.cmp(a));
    assert!(ops.len() > 4 && ops.len() < rows.len());
    assert_eq!(
        page.ask("all('details tbody tr').map(it => +it.cells[7].textContent)"),
        serde_json::json!(ops)
    );
    page.photograph("index-rows");
    page.click("nav a[href='#report-figure-6.4']");
    assert_eq!(
        page.ask("all('img')[0].decode().then(() => all('img')[0].naturalWidth > 0)"),
        true
    );
    page.photograph("index-figure");
    page.assert_untroubled();
}

#[test]
#[ignore = "needs Chromium and Graphviz"]
fn names_full_of_markup_are_shown_as_they_are() {
    let (folder, (program, name)) = (Folder::new(), marked_up());
    folder.write("<b>&'.iloc", program);
    folder.write("in.txt", "1 2 0");
    folder.ok("explain \"<b>&'.iloc\" --input in.txt -k 4 -o page.html");
    let mut page = Browser::open(&folder.path("page.html"));
    assert_eq!(page.ask("all('h1')[0].textContent"), name);
    page.assert_untroubled();
    drop(page);

    let experiment = "version = 1\ndescription = '<i>&amp;'\nprograms = [\"<b>&'.iloc\"]\nregisters = [8]\nallocators = ['briggs']\n[[table]]\nkind = 'routines'\n";
    folder.write("<x>#%.toml", experiment);
    folder.ok("sweep <x>#%.toml --input in.txt --out out");
    let mut page = Browser::open(&folder.path("out/index.html"));
    page.ask("all('details').forEach(it => it.open = true)");
    let cells = format!("all('td').filter(it => it.textContent.includes({name:?})).length");
    assert_eq!(
        page.ask(&format!(
            "{cells} >= 3 && all('main b, main i, main img').length == 0"
        )),
        true
    );
    let links = page.ask("all('.files a').map(it => decodeURIComponent(it.pathname))");
    assert!(
        links
            .as_array()
            .unwrap()
            .iter()
            .all(|path| std::path::Path::new(path.as_str().unwrap()).is_file())
    );
    page.click("nav a:last-child");
    assert_eq!(page.ask("all('section:target').length"), 1);
    page.photograph("index-markup");
    page.assert_untroubled();

    folder.ok("explain \"<b>&'.iloc\" --input in.txt -k 4 -o graphs.dot");
    let drawn = crate::succeed(
        Command::new("dot")
            .arg("-Tjson")
            .arg(folder.path("graphs.dot")),
    );
    let graphs = serde_json::Deserializer::from_str(&drawn).into_iter::<serde_json::Value>();
    assert_eq!(
        graphs
            .filter(|graph| graph.as_ref().unwrap()["_ldraw_"]
                .to_string()
                .contains(&format!("{name:?}").trim_matches('"').to_owned()))
            .count(),
        2
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_index_has_every_study() {
    let folder = Folder::new();
    // The committed reports lack most pictures, and the page must do without them.
    for entry in crate::checkout().join("reports").read_dir().unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_file() && name != "index.html" {
            folder.write(&name, std::fs::read(entry.path()).unwrap());
        }
    }
    folder.ok("reproduce table-5.2 --no-store --out .");
    let mut page = Browser::open(&folder.path("index.html"));
    let shown = page.ask("all('h2').map(it => it.textContent)");
    for name in spillway_harness::Study::names() {
        assert!(shown.as_array().unwrap().contains(&name.into()), "{name}");
    }
    page.click("nav a[href='#report-claims']");
    page.photograph("index-claims");
    page.click("nav a[href='#report-leaderboard']");
    page.photograph("index-leaderboard");
    page.assert_untroubled();
}
