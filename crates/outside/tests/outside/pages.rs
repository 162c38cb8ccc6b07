//! The page of `explain` in a browser, and the graphs in Graphviz.

use std::process::Command;

use serde_json::json;
use spillway_explain::{Allocated, Explanation};
use spillway_ir::{
    DebugInfo, EntityRef, Estimate, Frequencies, OpId, SourceFile, SourceLine, Weights, text,
};

use crate::browser::Browser;
use crate::support::{Folder, marked_up};

const LIT: &str = "all('.text b').filter(it => getComputedStyle(it).color == 'rgb(255, 255, 255)')";
const HERE: &str = "all('.here').map(it => [it.closest('.chunk')?.offsetTop, it.offsetTop, it.parentElement.offsetLeft])[0]";
const CHOSEN: &str = "all('select')[0].value";
const FOCUS: &str = "document.activeElement";

/// It is in the window, and nothing lies over its corner.
#[track_caller]
fn assert_in_sight(page: &mut Browser, selector: &str) {
    let is_seen = format!(
        "(it => (box => it.contains(document.elementFromPoint(box.x + 6, box.y + 3)))(it.getBoundingClientRect()))(all({selector:?})[0])"
    );
    assert_eq!(page.ask(&is_seen), true, "{selector}");
}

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
            "new Set({LIT}.map(it => it.closest('.text').offsetLeft + it.textContent)).size > 3"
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
        assert_in_sight(&mut page, ".here");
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
    assert_eq!(page.ask(CHOSEN), "v0");
    page.press("p");
    assert_in_sight(&mut page, ".here");
    page.click(".spills a");
    assert_in_sight(&mut page, ".here");
    // Only what is near is laid out.
    assert_eq!(page.ask("all('.chunk').filter(it => it.firstChild.checkVisibility({contentVisibilityAuto: true})).length < 8"), true);
    page.photograph("explain-long");
    // A value that is too cheap for the list has its row too.
    let cheap = page.ask("all('.spills tr[hidden] button')[0].className");
    page.ask(&format!("location.hash = '#/' + {cheap}"));
    assert_eq!(page.ask("all('#rows tbody td')[0].textContent"), cheap);
    assert_eq!(page.ask("all('tr.chosen')[0].checkVisibility()"), true);
    page.assert_untroubled();
}

const SVD: &str = "svd --routine svd -a briggs -a ssa";

#[test]
#[ignore = "needs Chromium"]
fn a_spills_link_is_followed_and_kept_through_reload_and_back() {
    let (_folder, mut page) = explained(&format!("{SVD} -k 8"));
    page.resize(1280, 800);
    page.tab_to(".spills button");
    for key in ["ArrowDown", "ArrowDown", "ArrowRight"] {
        page.press(key);
    }
    let on_link = format!("{FOCUS} == all('.spills a')[2]");
    assert_eq!(page.ask(&on_link), true);
    page.press("Enter");
    let value = page.ask("all('.spills button')[2].className");
    assert_eq!(page.ask(CHOSEN), value);
    let on_line = format!("{FOCUS}.matches('#listing .here')");
    assert_eq!(page.ask(&on_line), true);
    assert_eq!(
        page.ask(&format!(
            "all('.spills a')[2].hash == `#${{{FOCUS}.id}}/${{{CHOSEN}}}`"
        )),
        true
    );
    assert_eq!(
        page.ask("all('#rows tbody th').map(it => it.textContent)"),
        json!(["briggs", "ssa"])
    );
    assert_eq!(
        page.ask("all('#rows tbody td')[1].textContent"),
        page.ask("all('.spills tbody tr')[2].cells[1].textContent")
    );
    assert_in_sight(&mut page, "#rows tbody tr:last-child");

    let nth = "parseInt(all('#status')[0].textContent)";
    let (linked, first) = (page.ask(HERE), page.ask(nth).as_u64().unwrap());
    assert!(first > 1);
    page.press("n");
    assert_eq!(page.ask(nth), first + 1);
    page.click("#previous");
    assert_eq!(page.ask(HERE), linked);
    page.click("#next");
    page.press("Enter");
    assert_eq!(page.ask(nth), first + 2);
    let reached = page.ask(HERE);
    let assert_as_left = |page: &mut Browser| {
        assert_eq!(
            [page.ask(CHOSEN), page.ask(HERE)],
            [value.clone(), reached.clone()]
        );
        assert_in_sight(page, ".here");
    };
    page.reload();
    assert_as_left(&mut page);
    assert_eq!(page.ask(&on_line), true);
    page.click("nav a[href='#pressure']");
    assert_in_sight(&mut page, "h2#pressure");
    page.back();
    assert_as_left(&mut page);
    page.back();
    assert_eq!(page.ask(CHOSEN), "");
    assert_eq!(page.ask(&on_link), true);
    assert_in_sight(&mut page, ":focus");

    // Each table is one tab stop.
    page.press("End");
    for table in [
        "all('.spills')[1]",
        "all('figure')[0]",
        "all('figure')[1]",
        "all('.flow')[0]",
        "all('#listing')[0]",
    ] {
        page.press("Tab");
        assert_eq!(
            page.ask(&format!("{table}.contains({FOCUS})")),
            true,
            "{table}"
        );
    }
    page.ask("location.hash = '#line-9-99999/v1{}'");
    assert_eq!(page.ask(CHOSEN), "");
    page.assert_untroubled();
}

fn assert_fits_both_widths(page: &mut Browser, name: &str) {
    let overflow =
        |selector| format!("(it => it.scrollWidth - it.clientWidth)(all('{selector}')[0])");
    for width in [1280, 400] {
        page.resize(width, 800);
        page.ask("scrollTo(0, 0)");
        page.photograph(&format!("{name}-{width}-top"));
        assert_eq!(page.ask(&overflow("html")), 0, "{name} at {width}");
        for section in ["spills", "pressure", "blocks", "code"] {
            page.click(&format!("nav a[href='#{section}']"));
            assert_in_sight(page, &format!("h2#{section}"));
            if section == "pressure" {
                page.photograph(&format!("{name}-{width}-pressure"));
            }
        }
        let least = "Math.min(...all('svg text').map(it => parseFloat(getComputedStyle(it).fontSize) * Math.hypot(it.getScreenCTM().a, it.getScreenCTM().b)))";
        assert!(page.ask(least).as_f64().unwrap() > 9.9);
        page.click(".spills a");
        assert_in_sight(page, ".here");
        page.photograph(&format!("{name}-{width}-code"));
        if width == 1280 {
            assert_eq!(page.ask(&overflow("#listing")), 0, "{name}");
            let cut_short = "(lines => lines.filter(it => it.scrollWidth > it.clientWidth).length / lines.length)([...all('.here')[0].closest('.chunk').querySelectorAll('.text p')])";
            let share = page.ask(cut_short).as_f64().unwrap();
            assert!(share < 0.1, "{name}: {share}");
        }
    }
    page.assert_untroubled();
}

#[test]
#[ignore = "needs Chromium"]
fn two_allocators_fit_a_laptop_and_nothing_is_lost_on_a_phone() {
    for (name, options, lane) in [
        ("thesis", "-k 8", "%f7"),
        ("x86", "--machine x86-64", "%xmm0"),
    ] {
        let (_folder, mut page) = explained(&format!("{SVD} {options}"));
        assert_fits_both_widths(&mut page, &format!("explain-{name}"));
        let lanes = "all('.lanes text').map(it => it.textContent)";
        assert_eq!(page.ask(&format!("{lanes}.includes('{lane}')")), true);
        let named = "all('.text b').flatMap(it => it.textContent[0] == '%' ? it.textContent.slice(1).split(':') : [])";
        assert_eq!(
            page.ask(&format!(
                "[...new Set({named})].filter(it => !{lanes}.includes('%' + it))"
            )),
            json!([])
        );
    }
}

/// The page of `svd`, as if each five of its operations came from a line with this text.
fn with_source(folder: &Folder, markup: &str) -> String {
    let mut program = text::parse(&folder.ok("import svd")).unwrap();
    spillway_opt::prepare(&mut program, true);
    let id = program.routine_named("svd").unwrap();
    let input = &program.routines[id];
    let allocated = ["briggs", "ssa"].map(|name| {
        (
            name,
            text::parse(&folder.ok(&format!("alloc svd -a {name} -k 8"))).unwrap(),
        )
    });
    let (mut info, ops) = (DebugInfo::default(), input.ops().count());
    let file = info.files.push(SourceFile {
        name: "<b>.f".to_owned(),
        text: Vec::from_iter((1..ops).map(|number| format!("\tline {number} {markup}{markup}"))),
    });
    for op in 0..ops {
        let number = op as u32 / 5 + 1;
        info.lines[OpId::new(op)] = Some(SourceLine { file, number });
    }
    for value in input.vregs.keys().step_by(2) {
        info.variables[value] = Some("<img>".to_owned());
    }
    spillway_explain::page(&Explanation {
        program: &program,
        program_name: "svd",
        input,
        debug_info: Some(&info),
        frequencies: Frequencies::Estimate(&Estimate::new(input)),
        caveat: None,
        machine: allocated[0].1.machine.unwrap(),
        weights: Weights::default(),
        allocations: &allocated.map(|(name, program)| Allocated {
            label: name.to_owned(),
            routine: program.routines[id].clone(),
        }),
        command: "",
    })
}

#[test]
#[ignore = "needs Chromium"]
fn the_costliest_source_line_leads_to_its_code() {
    let (folder, (_, markup)) = (Folder::new(), marked_up());
    folder.write("page.html", with_source(&folder, markup));
    let mut page = Browser::open(&folder.path("page.html"));
    assert_in_sight(&mut page, ".ranking a");
    page.click("section:last-child .ranking a");
    assert_in_sight(&mut page, ".here");
    let number = page.ask("all('.here i')[0].textContent");
    let number = number.as_str().unwrap();
    let position = format!("<b>.f:{number}");
    assert_eq!(
        page.ask("all('section:last-child .ranking a')[0].textContent"),
        position
    );
    let above = "all('.source').findLast(it => it.getBoundingClientRect().y < all('.here')[0].getBoundingClientRect().y).textContent";
    assert_eq!(
        page.ask(above),
        format!("{position} line {number} {markup}{markup}")
    );
    assert_eq!(
        page.ask("all('.spills a').every(it => it.textContent.startsWith('<b>.f:'))"),
        true
    );
    assert_eq!(
        page.ask("['.spills var', '.text var', 'img'].map(it => all(it)[0]?.textContent)"),
        json!(["<img>", "<img>", null])
    );
    assert_fits_both_widths(&mut page, "explain-source");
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
