use serde_json::{Value, json};
use spillway_report::{Cell, Format, Table};

fn sample() -> Table {
    let mut table = Table::new(["name", "n", "x_y"])
        .with_title("A & B")
        .with_notes(["50% done"]);
    table.push(["=a,\"b\"".into(), (-3).into(), Cell::real(-1.256, 2)]);
    table.push(["中\n|".into(), None::<u32>.into(), Cell::real(-0.001, 2)]);
    table.push([Cell::Empty, 1200.into(), Cell::real(f64::NAN, 2)]);
    table
}

#[test]
fn text_is_aligned_by_display_width() {
    let expected = r#"A & B

name       n    x_y
------  ----  -----
=a,"b"    -3  -1.26
中\n|          0.00
        1200

50% done
"#;
    assert_eq!(sample().render(Format::Table), expected);
}

#[test]
fn csv_guards_text_and_leaves_numbers_alone() {
    let expected = "name,n,x_y\n\"'=a,\"\"b\"\"\",-3,-1.26\n\"中\n|\",,0.00\n,1200,\n";
    assert_eq!(sample().render(Format::Csv), expected);
}

#[test]
fn json_keeps_types_and_exact_text() {
    let mut table = sample();
    table.push(["7".into(), u64::MAX.into(), Cell::real(2.0, 0)]);
    let parsed: Value = table.render(Format::Json).parse().unwrap();
    let expected = json!([
        {"name": "=a,\"b\"", "n": -3, "x_y": -1.26},
        {"name": "中\n|", "n": null, "x_y": 0.0},
        {"name": null, "n": 1200, "x_y": null},
        {"name": "7", "n": u64::MAX, "x_y": 2},
    ]);
    assert_eq!(parsed, expected);
}

#[test]
fn markdown_keeps_its_columns() {
    let expected = r#"## A \& B

| name    |    n |  x\_y |
| :------ | ---: | ----: |
| =a,"b"  |   -3 | -1.26 |
| 中\\n\| |      |  0.00 |
|         | 1200 |       |

- 50% done
"#;
    assert_eq!(sample().to_markdown(), expected);
}

#[test]
fn latex_uses_booktabs() {
    let mut table = Table::new(["a_b", "n"])
        .with_title("A & B")
        .with_notes(["50% done"]);
    table.push(["[x]".into(), 12.into()]);
    let expected = r"\caption{A \& B}\smallskip
\begin{tabular}{@{}lr@{}}
\toprule
a\_b & n \\
\midrule
{[}x{]} & 12 \\
\bottomrule
\end{tabular}
\par\smallskip\raggedright
50\% done\par
\end{table}
";
    assert!(table.to_latex().ends_with(expected), "{}", table.to_latex());
}

#[test]
fn a_table_without_rows_keeps_its_header() {
    let table = Table::new(["name"]);
    let rendered = [Format::Table, Format::Csv, Format::Json].map(|format| table.render(format));
    assert_eq!(rendered, ["name\n----\n", "name\n", "[]\n"]);
}

#[test]
fn long_text_wraps_in_latex_and_what_would_fill_a_page_is_cut() {
    let mut table = Table::new(["name", "text", "n"]);
    table.push(["a".into(), "word ".repeat(30).into(), (-1).into()]);
    table.push(["b".into(), "long ".repeat(9000).into(), 1.into()]);
    let latex = table.to_latex();
    assert_eq!(latex.matches(r"& \parbox[t]{0.8").count(), 2, "{latex}");
    assert_eq!(latex.matches("word").count(), 30);
    assert!(latex.contains(r"\strut} & $-$1 \\"));
    assert!(latex.contains(r"\dots{}\strut} & 1 \\"));
}

fn numbers(rows: usize, columns: usize, name: impl Fn(usize) -> String) -> String {
    let headings = (0..columns).map(|at| format!("c{at}"));
    let mut table = Table::new(["name".to_owned()].into_iter().chain(headings)).with_title("T");
    for row in 0..rows {
        let cells = (0..columns).map(|at| (1_000_000 + at).into());
        table.push([name(row).into()].into_iter().chain(cells));
    }
    table.to_latex()
}

#[test]
fn only_a_long_table_needs_longtable() {
    let [short, long] = [30, 60].map(|rows| numbers(rows, 2, |row| format!("r{row}")));
    assert!(short.starts_with("% Needs \\usepackage{booktabs}.\n\\begin{table}"));
    assert!(long.starts_with("% Needs \\usepackage{booktabs,longtable}.\n"));
    assert!(long.contains("name & c0 & c1 \\\\\n\\midrule\n\\endhead"));
}

#[test]
fn a_wide_table_is_set_in_parts_that_each_name_the_rows() {
    let named = numbers(2, 20, |row| format!("r{row}"));
    assert_eq!(named.matches("\nr1 & ").count(), 3, "{named}");
    for at in 0..20 {
        assert_eq!(named.matches(&format!("& {}", 1_000_000 + at)).count(), 2);
    }
    let alike = numbers(2, 20, |_| "same".into());
    assert_eq!(alike.matches("\nRow & ").count(), 3, "{alike}");
    assert_eq!(alike.matches("\n2 & ").count(), 3);
}
