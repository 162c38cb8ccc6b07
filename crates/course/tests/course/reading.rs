use spillway_course::{Flags, Header, Reading, Simulator, parse, parse_data};

use crate::{output, simulate};

const CLEAN: &str = "\
// Counts down.
  loadI 3 => r17
top: write r17 // the count
  subI r17, 1 => r17
  cbr r17 -> top, done
done: nop
";

#[test]
fn untidy_files_read_as_the_clean_one() {
    for untidy in [
        CLEAN.to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.to_uppercase(),
        CLEAN.replace("top:", "TOP:"),
        CLEAN.replace(' ', "\u{a0}"),
        CLEAN.replace("write r17", "write r017"),
        CLEAN.replace("r17", "r1147483647"),
        CLEAN.replace("r17", "r99999999999999999999999"),
        CLEAN.replace("r17", "r_count2"),
        CLEAN
            .replace(" //", "//")
            .replace(" => ", "=>")
            .replace(", ", ","),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace("nop", ""),
        CLEAN.replace("=>", "\n->\n"),
    ] {
        assert_eq!(output(&untidy), "3 2 1", "{untidy:?}");
    }
}

#[test]
fn a_symbol_comes_from_define_or_else_from_the_file() {
    let text = "loadI @a => r1 addI r1, @B => r1 write r1\na <- 1\nb <- 20";
    assert_eq!(output(text), "21");
    assert_eq!(output("dis @a @a 2\na <- 8\noutput 8"), "8");
    let defines = &[("a".to_owned(), 2), ("a".to_owned(), -3)];
    let listing = parse(
        text,
        Reading {
            defines,
            ..Reading::default()
        },
    )
    .unwrap();
    assert_eq!(simulate(&Simulator::default(), &listing, "", "").0, "17");
}

/// A wrong line ends in `//!` and words of its message.
#[test]
fn every_wrong_line_is_reported_once() {
    let text = "\
        loadI 10a => r1            //! expected a number, but found `10a`
        lodI 1 => r1               //! did you mean `loadI`
        store r1 =>                //! found the end of the line
        read => r1
        add r1, ra2 => r3          //! `r_` and any name
        add r1 r2 => r3            //! like `add r1, r2 => r3`
        mult r1, r2 => r3 r4       //! found `r4`
        loadI 4294967296 => r1     //! fits 32 bits
        loadI @n => r1             //! --define n=N
        br ->                      //! expected a label
        L1: br -> L2               //! no label `L2`
        L1: nop                    //! already a label
        outputAI r0, 4             //! --dialect rutgers
        cbr_LT r1 -> L1, L1        //! not in Rice's simulators
        # note                     //! starts with `//`
        dis 0 1                    //! before the first operation
        [i2i r1 => r2; not r1 => r2]  //! write one register
        [nop; nop                  //! not closed
        [nop]
        output                     //! expected a number";
    let mistakes = parse(text, Reading::default()).unwrap_err();
    let wrong = text
        .lines()
        .enumerate()
        .filter_map(|(at, line)| Some((at, line.split_once("//! ")?.1)));
    let wrong: Vec<_> = wrong.collect();
    assert_eq!(mistakes.len(), wrong.len(), "{mistakes:#?}");
    for (mistake, (line, words)) in mistakes.iter().zip(wrong) {
        assert_eq!(
            text[..mistake.span.start].matches('\n').count(),
            line,
            "{mistake:?}"
        );
        assert!(mistake.message.contains(words), "{mistake:?}");
    }
}

#[test]
fn other_dialects_and_empty_files_get_one_error() {
    for (text, expected) in [
        (
            "\t.text\n\t.frame f, 0\n\tloadI 1 => %vr4\n\tret",
            "`.frame`/`%vr` dialect",
        ),
        (
            "# f\n_f: 0 FRAME 8 => r1\n 3 iLDI 1 => r2\n 4 iADD r2 r2 => r3 # sum\n 5 RTN r1",
            "research dialect",
        ),
        ("// nothing\n", "no operations"),
    ] {
        let mistakes = parse(text, Reading::default()).unwrap_err();
        assert!(
            mistakes.len() == 1 && mistakes[0].message.contains(expected),
            "{mistakes:?}"
        );
    }
}

#[test]
fn the_first_exact_header_counts() {
    let found = |text: &'static str| Header::SimInput.find(text).map(|span| &text[span]);
    assert_eq!(
        found("// SIM INPUT: -i 0 1\r\n//SIM INPUT: -i 4 2 // why\r\n//SIM INPUT: -i 8"),
        Some("-i 4 2")
    );
    assert_eq!(found("//sim\u{a0}input -i 0 2 4"), Some("-i 0 2 4"));
    assert_eq!(found("//SIM INPUT:\n// SIM INPUT: -i 0 1"), Some(""));
    assert_eq!(found("// SIM_INPUT: 1024 5"), Some("1024 5"));
    assert_eq!(found("// SIM INPUT is not needed"), None);
}

#[test]
fn wrong_flags_are_refused() {
    for flags in ["-i 2 1", "-i 0 1.5", "-c 0 256", "1024 5", "-m", "-z"] {
        assert!(flags.parse::<Flags>().is_err(), "{flags}");
    }
    assert!(
        "-m 8 -i 4 1 2"
            .parse::<Flags>()
            .unwrap()
            .memory(&[])
            .is_err()
    );
}

#[test]
fn a_data_file_is_told_from_input() {
    assert_eq!(
        parse_data("// words\ndis 4 1").unwrap().unwrap()[0].bytes,
        [0, 0, 0, 1]
    );
    assert!(parse_data("dis 4 1 nop").unwrap().is_err());
    assert!(parse_data("4 1").is_none());
}
