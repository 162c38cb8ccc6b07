//! What a wrong file is told. A line marked `//! text` must get one error that holds the text,
//! and no other line may get any.

use spillway_ir::text::parse;

pub(crate) fn assert_errors(source: &str) {
    let marked = |(line, number): (_, usize)| Some((number, str::split_once(line, "//! ")?.1));
    let expected: Vec<_> = source.lines().zip(1..).filter_map(marked).collect();
    let errors = parse(source).expect_err(source);
    for (error, (line, text)) in errors.iter().zip(&expected) {
        let agrees = error.line == *line && error.message.contains(text);
        assert!(agrees, "expected line {line}: {text}\nfound {error}");
    }
    assert_eq!(errors.len(), expected.len(), "{errors:#?}");
}

#[test]
fn a_wrong_header_is_the_only_error() {
    assert_errors("loadI 1 => r1 //! begin the file with `.iloc 1`\nnonsense");
    assert_errors("//! the header is missing");
    assert_errors(".iloc 2 //! use a newer Spillway\nnonsense");
    assert_errors(".iloc //! expected the version");
}

#[test]
fn every_wrong_directive_is_reported() {
    assert_errors(
        r#".iloc 1
        ret                     //! code must follow `.routine NAME`
        .iloc 1                 //! one header
        .memroy 1               //! did you mean `.memory`?
        .memory 65537           //! from 0 to 65536
        .memory 1               //! appears twice
        .machine vax 8          //! a machine (thesis, flat
        .data -1 "a"            //! an address
            "b"
        .data 0 "\q"            //! unknown escape
        .data 0 "a              //! no closing
        .global x int           //! `i32`, `i64`
        .global x i32           //! already declared
        .global y f32 1e39      //! an f32 can hold
        .global z f32 nan:0x0   //! a payload from 0x1 to 0x7fffff
        .table f, nothing       //! declare it with `.routine`
        .start mian             //! did you mean `main`?
        .routine "\xff"         //! must be UTF-8
            ret
        .routine f -> double    //! `i32`, `i64`
            getGlobal x => %d0
            ret %d0
        .routine main
            call f => d0
            ret
        .routine main           //! already declared
            ret"#,
    );
}

#[test]
fn every_wrong_operation_is_reported_without_echoes() {
    assert_errors(
        ".iloc 1
        .routine f
            enter => x1                 //! expected a register
            mul r1, r2 => r3            //! did you mean `mult`?
            frobnicate r1               //! docs/iloc.md
            add r1 r2 => r3             //! lists need `,`
            add r1, d2 => r3            //! `(i32, f64) => (i32)`
            loadI 4294967296 => r1      //! from -2147483648 to 4294967295
            loadI 0.5 => l1             //! an i64
            loadI --1 => d1             //! a number
            loadI => r1                 //! a constant
            load r1, 4 => r2            //! needs `loadAI`
            storeAI r1 => r2            //! an offset
            loadAI r1, -4 => r2         //! an offset from 0
            spill r1 => r2              //! use `copy`
            copy %r128 => r1            //! from 0 to 127
            copy @r4000000000 => r1     //! from 0 to 1048575
            copy r1[in 5-2] => r2       //! such as `3` or `5-7`
            copy r1 => r2 clobbers %d2  //! `%f0-7`
            copy r1 => r2 {4294967295}  //! an origin
            copy r1 => r2 {load spiled} //! did you mean `spilled`?
            jump next                   //! expected `->`
        next: cbr r1 -> next, dnoe      //! did you mean `done`?
        done: call f, r1
            ret
        done: ret                       //! already a label
        1st: ret                        //! an identifier
        last {x}: ret                   //! a block's origin",
    );
}

#[test]
fn spans_are_bytes_of_the_given_text_and_columns_are_characters() {
    let source = "\u{feff}.iloc 1\r\n.routine f\r\né:\u{a0}rte\r\nx: add r1 => r2 // why\r\nret";
    let errors = parse(source).unwrap_err();
    let places = errors
        .iter()
        .map(|e| (e.line, e.column, &source[e.span.clone()]));
    assert_eq!(
        Vec::from_iter(places),
        [(3, 4, "rte"), (4, 4, "add r1 => r2")]
    );
    assert_eq!(parse("\u{feff}ret").unwrap_err()[0].column, 1);
}
