//! Programs in the LP format that CPLEX, Gurobi, HiGHS and GLPK read.

use crate::Program;

/// Independent programs as one, whose objective is the sum of theirs.
#[derive(Default)]
pub struct LpFile {
    comments: String,
    objective: String,
    rows: Vec<String>,
    binaries: String,
}

impl LpFile {
    pub fn comment(&mut self, text: &str) {
        self.comments += &format!("\\ {}\n", text.escape_default());
    }

    /// `names` has a name for each variable, of letters, digits and `_`, that no other has.
    pub fn add(&mut self, program: &Program, names: &[String]) {
        for (name, cost) in names.iter().zip(&program.costs) {
            self.objective += &format!("  + {cost} {name}\n");
            self.binaries += &format!("  {name}\n");
        }
        for row in &program.rows {
            // Some readers limit the length of a line.
            let term = |(nth, (variable, coefficient)): (usize, (usize, f64))| {
                let gap = if nth % 8 == 7 { "\n   " } else { "" };
                let factor = if coefficient > 1.0 {
                    format!("{coefficient} ")
                } else {
                    String::new()
                };
                format!(
                    "{gap} {} {factor}{}",
                    if coefficient > 0.0 { '+' } else { '-' },
                    names[variable]
                )
            };
            let terms = String::from_iter(row.terms().enumerate().map(term));
            self.rows
                .push(format!("  c{}:{terms} >= {}\n", self.rows.len(), row.least));
        }
    }

    pub fn finish(mut self) -> String {
        // Some readers refuse a file without a row.
        if self.rows.is_empty() {
            let rows = vec![crate::Row {
                plus: vec![0],
                ..crate::Row::default()
            }];
            self.add(
                &Program {
                    costs: vec![1],
                    rows,
                },
                &["nothing".to_owned()],
            );
        }
        let Self {
            comments,
            objective,
            rows,
            binaries,
        } = self;
        format!(
            "{comments}Minimize\n cost:\n{objective}Subject To\n{}Binary\n{binaries}End\n",
            rows.concat()
        )
    }
}
