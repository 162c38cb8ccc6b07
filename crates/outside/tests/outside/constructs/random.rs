//! Random structured code that works the operand stack as no compiler would: values stay on it
//! across assignments and control flow, constructs take parameters, and dead code follows branches.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::agree;

const CASES: u64 = 2000;

/// Every value is an i32, so the stack is known by its height.
struct Generator {
    random: ChaCha8Rng,
    text: String,
    /// How many values each open label takes, innermost last.
    labels: Vec<usize>,
}

/// Each loop header spends fuel, and traps when there is none.
const FIELDS: &str = "
    (global $fuel (mut i32) (i32.const 60))
    (func $spend
        (global.set $fuel (i32.sub (global.get $fuel) (i32.const 1)))
        (if (i32.eqz (global.get $fuel)) (then unreachable)))
    (func $swap (param i32 i32) (result i32 i32) local.get 1 local.get 0)";

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.random.random_range(0..bound as u32) as usize
    }

    fn line(&mut self, text: &str) {
        self.text += text;
        self.text.push('\n');
    }

    fn body(&mut self, mut height: usize, results: usize) {
        for _ in 0..self.below(14) {
            let (text, pops, pushes) = self.instruction();
            height = self.adjust(height, height.max(pops)) - pops + pushes;
            self.line(&text);
        }
        self.adjust(height, results);
    }

    fn adjust(&mut self, height: usize, wanted: usize) -> usize {
        for _ in height..wanted {
            let text = match self.below(3) {
                0 => format!("i32.const {}", self.below(4)),
                _ => format!("local.get {}", self.below(3)),
            };
            self.line(&text);
        }
        (wanted..height).for_each(|_| self.line("call $i32"));
        wanted
    }

    /// With how many values it pops and pushes.
    fn instruction(&mut self) -> (String, usize, usize) {
        let (local, depth) = (self.below(3), self.below(self.labels.len()));
        let carried = self.labels[self.labels.len() - 1 - depth];
        let (text, pops, pushes) = match self.below(30) {
            0..5 => (&*format!("local.get {local}"), 0, 1),
            5..8 => (&*format!("local.set {local}"), 1, 0),
            8..10 => (&*format!("local.tee {local}"), 1, 1),
            10..12 => ("i32.sub", 2, 1),
            12 => ("i32.lt_s", 2, 1),
            13 => ("i32.eqz", 1, 1),
            14..16 => ("select", 3, 1),
            16 => ("call $swap", 2, 2),
            17 => ("call $i32", 1, 0),
            18 => ("drop", 1, 0),
            19..22 => (&*format!("br_if {depth}"), carried + 1, carried),
            22 => (&*format!("br {depth}"), carried, 0),
            23 => (&*self.table(carried, depth), carried + 1, 0),
            _ if self.labels.len() < 5 => return self.construct(),
            _ => ("nop", 0, 0),
        };
        (text.to_owned(), pops, pushes)
    }

    fn table(&self, carried: usize, default: usize) -> String {
        let depths = self.labels.iter().rev().enumerate();
        let alike = depths.filter(|&(_, &arity)| arity == carried);
        let targets: String = alike.map(|(depth, _)| format!("{depth} ")).collect();
        format!("br_table {targets}{default}")
    }

    fn construct(&mut self) -> (String, usize, usize) {
        let outer = std::mem::take(&mut self.text);
        let (parameters, results) = (self.below(3), self.below(3));
        let kind = ["block", "loop", "if"][self.below(3)];
        let [takes, gives] = [parameters, results].map(|count| " i32".repeat(count));
        self.line(&format!("{kind} (param{takes}) (result{gives})"));
        self.labels
            .push(if kind == "loop" { parameters } else { results });
        if kind == "loop" {
            self.line("call $spend");
        }
        self.body(parameters, results);
        if kind == "if" && (parameters != results || self.below(2) == 0) {
            self.line("else");
            self.body(parameters, results);
        }
        self.labels.pop();
        let text = std::mem::replace(&mut self.text, outer) + "end";
        (text, parameters + usize::from(kind == "if"), results)
    }
}

#[test]
fn random_control_flow() {
    let mut finished = 0;
    for seed in 0..CASES {
        let mut generator = Generator {
            random: ChaCha8Rng::seed_from_u64(seed),
            text: String::new(),
            labels: vec![2],
        };
        generator.body(0, 2);
        let header = "func $f (param i32 i32) (result i32 i32) (local i32)";
        let fields = format!("{FIELDS} ({header}\n{})", generator.text);
        let call =
            |(a, b)| format!("(call $f (i32.const {a}) (i32.const {b})) call $i32 call $i32\n");
        let (end, _) = agree(&fields, &[(0, 7), (1, 0), (5, 2)].map(call).concat());
        finished += u64::from(end.is_ok());
    }
    assert!(finished > CASES / 2, "most programs run out of fuel");
}
