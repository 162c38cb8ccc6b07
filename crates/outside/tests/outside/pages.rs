//! The page of `explain` in a browser, and the graphs in Graphviz.

use std::process::Command;

use crate::browser::Browser;
use crate::support::{Folder, marked_up};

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
