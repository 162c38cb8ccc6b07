//! Tables in LaTeX: a float if it fits a page, and otherwise a `longtable`.

mod layout;
mod text;

use self::layout::{Column, LINE, padding_and_width, parts};
use self::text::{Points, Text};
use super::Table;

/// A float has no more lines than this, with its caption and notes. An `article`'s page holds 57.
const MOST_FLOAT_LINES: usize = 48;
/// What a caption, or a part's rules and the space around them, take besides their text.
const SURROUNDING_LINES: usize = 2;
/// A page cannot break inside a row or a caption, so longer text is cut.
const MOST_CELL_LINES: usize = 24;
const MOST_HEADING_LINES: usize = 8;
const MOST_CAPTION_LINES: usize = 12;
/// A caption's type is larger, so its line holds as much as this would of the table's.
const CAPTION_LINE: Points = 240.0;
/// A wider float spans both columns of a page that has two.
const NARROW_LINE: Points = 225.0;

/// The tables of one file, after a line that names the packages that they need.
pub(crate) fn latex_file(tables: &[Table]) -> String {
    let tables = Vec::from_iter(tables.iter().map(Typeset::new));
    let packages = match tables.iter().any(Typeset::is_long) {
        true => "booktabs,longtable",
        false => "booktabs",
    };
    let source = |table: &Typeset| match table.is_long() {
        true => table.longtable(),
        false => table.float(),
    };
    let sources = Vec::from_iter(tables.iter().map(source)).join("\n");
    format!("% Needs \\usepackage{{{packages}}}.\n{sources}")
}

impl Table {
    /// To `\input` into a document that loads the packages that its first line names.
    pub fn to_latex(&self) -> String {
        latex_file(std::slice::from_ref(self))
    }
}

/// LaTeX's source for something, and about how many lines of the page it takes.
#[derive(Default)]
struct Block {
    source: String,
    lines: usize,
}

impl Block {
    fn paragraph(text: &Text, line: Points) -> Self {
        let (source, lines) = (text.breakable(line), text.lines(line));
        Self { source, lines }
    }

    /// A heading that wraps ends on the row's baseline, and any other cell starts on it.
    fn cell(text: &str, column: &Column, is_heading: bool) -> Self {
        let (baseline, most) = match is_heading {
            true => ('b', MOST_HEADING_LINES),
            false => ('t', MOST_CELL_LINES),
        };
        let text = Text::new(text).cut(column.width, most);
        if text.width() <= column.width {
            let source = text.unbroken();
            return Self { source, lines: 1 };
        }
        let Self { source, lines } = Self::paragraph(&text, column.width);
        let ragged = if column.holds_text { "right" } else { "left" };
        let share = column.width / LINE;
        let source = format!(
            r"\parbox[{baseline}]{{{share:.3}\linewidth}}{{\ragged{ragged}\strut {source}\strut}}"
        );
        Self { source, lines }
    }

    fn row(cells: impl Iterator<Item = Self>) -> Self {
        let (sources, lines): (Vec<_>, Vec<_>) = cells.map(|it| (it.source, it.lines)).unzip();
        Self {
            source: sources.join(" & ") + " \\\\\n",
            lines: lines.into_iter().max().unwrap_or(1),
        }
    }
}

/// Columns that fit the line together.
struct Part {
    alignment: String,
    /// With its rules.
    head: String,
    body: String,
    lines: usize,
}

impl Part {
    fn new(columns: &[Column], rows: usize) -> Self {
        let head = Block::row(columns.iter().map(|it| Block::cell(&it.heading, it, true)));
        let row = |at: usize| {
            Block::row(
                columns
                    .iter()
                    .map(|it| Block::cell(&it.cells[at], it, false)),
            )
        };
        let rows = Vec::from_iter((0..rows).map(row));
        let body_lines: usize = rows.iter().map(|row| row.lines).sum();
        // Rows that wrap would run together.
        let (gap, gap_lines) = match body_lines > rows.len() {
            true => ("\\addlinespace[2pt]\n", rows.len() / 4),
            false => ("", 0),
        };
        let letters = columns
            .iter()
            .map(|it| if it.holds_text { 'l' } else { 'r' });
        Self {
            alignment: format!("@{{}}{}@{{}}", String::from_iter(letters)),
            head: format!("\\toprule\n{}\\midrule\n", head.source),
            body: Vec::from_iter(rows.into_iter().map(|row| row.source)).join(gap),
            lines: head.lines + body_lines + gap_lines + SURROUNDING_LINES,
        }
    }
}

struct Typeset {
    /// With the label. It is empty without a title.
    caption: Block,
    parts: Vec<Part>,
    notes: Block,
    padding: Points,
    width: Points,
}

impl Typeset {
    fn new(table: &Table) -> Self {
        let caption = table.title.as_ref().map(|title| {
            let text = Text::new(title).cut(CAPTION_LINE, MOST_CAPTION_LINES);
            let Block { source, lines } = Block::paragraph(&text, CAPTION_LINE);
            let label = table.label.as_ref().map(|it| format!("\\label{{{it}}}"));
            Block {
                source: format!("\\caption{{{source}}}{}", label.unwrap_or_default()),
                lines: lines + SURROUNDING_LINES,
            }
        });
        let mut notes = Block::default();
        for note in table.notes.iter().map(|note| Text::new(note)) {
            notes.source += &(note.breakable(NARROW_LINE) + "\\par\n");
            notes.lines += note.lines(LINE);
        }
        let parts = parts(table);
        let (padding, width) = padding_and_width(&parts);
        Self {
            caption: caption.unwrap_or_default(),
            parts: Vec::from_iter(parts.iter().map(|it| Part::new(it, table.rows.len()))),
            notes,
            padding,
            width,
        }
    }

    fn is_long(&self) -> bool {
        let parts: usize = self.parts.iter().map(|part| part.lines).sum();
        self.caption.lines + parts + self.notes.lines > MOST_FLOAT_LINES
    }

    /// The size is not the class's `\footnotesize`, since the widths were measured for it.
    fn style(&self) -> String {
        let padding = self.padding;
        format!(r"\fontsize{{8}}{{9.5}}\selectfont\setlength{{\tabcolsep}}{{{padding:.1}pt}}")
    }

    fn float(&self) -> String {
        let is_wide = self.width > NARROW_LINE;
        let environment = if is_wide { "table*" } else { "table" };
        let tabular = |Part {
                           alignment,
                           head,
                           body,
                           ..
                       }: &Part| {
            format!(
                "\\begin{{tabular}}{{{alignment}}}\n{head}{body}\\bottomrule\n\\end{{tabular}}\n"
            )
        };
        let mut out = format!(
            "\\begin{{{environment}}}[htbp]\n\\centering{}\n",
            self.style()
        );
        if !self.caption.source.is_empty() {
            out += &format!("{}\\smallskip\n", self.caption.source);
        }
        out += &Vec::from_iter(self.parts.iter().map(tabular)).join("\\par\\medskip\n");
        if !self.notes.source.is_empty() {
            out += &format!("\\par\\smallskip\\raggedright\n{}", self.notes.source);
        }
        out + &format!("\\end{{{environment}}}\n")
    }

    fn longtable(&self) -> String {
        let mut out = format!("\\par\\begingroup{}\n", self.style());
        out += "\\setlength{\\LTcapwidth}{\\linewidth}\n";
        let (caption, continued) = match self.caption.source.as_str() {
            "" => (String::new(), ""),
            caption => (format!("{caption} \\\\\n"), "\\caption[]{continued} \\\\\n"),
        };
        for (
            at,
            Part {
                alignment,
                head,
                body,
                ..
            },
        ) in self.parts.iter().enumerate()
        {
            let caption = if at == 0 { &caption } else { continued };
            if at > 0 {
                // Every longtable takes a number, but the parts are one table.
                out += "\\addtocounter{table}{-1}\n";
            }
            out += &format!("\\begin{{longtable}}{{{alignment}}}\n");
            out += &format!("{caption}{head}\\endfirsthead\n{continued}{head}\\endhead\n");
            out += &format!("\\bottomrule\n\\endfoot\n{body}\\end{{longtable}}\n");
        }
        out + &format!("\\raggedright\n{}\\endgroup\n", self.notes.source)
    }
}
