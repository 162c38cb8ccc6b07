//! WebAssembly programs of any size, all with the same register pressure.
//!
//! Each step replaces one of a window of values with a function of others, so the values change all
//! the time and their number does not. They start from memory, so nothing folds away.

/// Values of each class that are live throughout.
const WINDOW: usize = 24;

#[derive(Default)]
struct Body {
    text: String,
    steps: usize,
}

impl Body {
    /// One operation each: two on integers, then one on floats.
    fn steps(&mut self, count: usize) -> &mut Self {
        for step in self.steps..self.steps + count {
            let (class, operation) =
                [("i", "i32.sub"), ("i", "i32.xor"), ("f", "f64.add")][step % 3];
            let nth = if class == "f" {
                step / 3
            } else {
                step - step / 3
            };
            let [to, from] = [nth % WINDOW, (nth + 1 + nth % 7) % WINDOW];
            self.text += &format!(
                "local.get ${class}{to} local.get ${class}{from} {operation} local.set ${class}{to}\n"
            );
        }
        self.steps += count;
        self
    }

    fn then(&mut self, text: &str) -> &mut Self {
        self.text.extend([text, "\n"]);
        self
    }

    /// Ends a loop, which goes round again if a word of memory is not zero. None is.
    fn end_loop(&mut self) -> &mut Self {
        self.then("i32.const 4096 i32.load br_if 0 end")
    }

    fn module(&self) -> Vec<u8> {
        let (mut locals, mut loads, mut stores) = (String::new(), String::new(), String::new());
        let values = [("i", "i32"), ("f", "f64")].into_iter();
        let values = values.flat_map(|kind| (0..WINDOW).map(move |nth| (kind, nth)));
        for (((class, ty), nth), at) in values.zip((0..).step_by(8)) {
            locals += &format!("(local ${class}{nth} {ty})");
            loads += &format!("i32.const 0 {ty}.load offset={at} local.set ${class}{nth}\n");
            stores += &format!("i32.const 0 local.get ${class}{nth} {ty}.store offset={at}\n");
        }
        let body = &self.text;
        let text = format!(
            r#"(module (memory 1) (func $poll) (func (export "_start") (local $case i32) {locals} {loads} {body} {stores}))"#
        );
        spillway_import::assemble(&text, None).unwrap()
    }
}

/// A shape's name, its smaller size, and its module at a size.
pub(crate) type Shape = (&'static str, usize, fn(usize) -> Vec<u8>);

#[allow(dead_code, reason = "one benchmark needs only the first")]
pub(crate) const ALL: [Shape; 3] = [
    ("one long block", 12_800, long_block),
    ("many blocks", 2_000, many_blocks),
    ("deep nest", 100, deep_nest),
];

/// They differ from the others only for a profile-guided allocator and the bound.
#[allow(dead_code, reason = "one benchmark needs only the first")]
pub(crate) const PROFILED: [Shape; 2] = [
    ("guarded calls", 400, guarded_calls),
    ("switch", 2_000, switch),
];

pub(crate) fn long_block(operations: usize) -> Vec<u8> {
    Body::default().steps(operations).module()
}

/// Loops and two-armed branches in turn.
fn many_blocks(blocks: usize) -> Vec<u8> {
    let mut body = Body::default();
    for nth in 0..blocks / 4 {
        body.then("loop").steps(7).end_loop().steps(3);
        body.then(&format!("local.get $i{} if", nth % WINDOW))
            .steps(4);
        body.then("else").steps(5).then("end");
    }
    body.module()
}

/// Each loop has work before the next and after it.
fn deep_nest(depth: usize) -> Vec<u8> {
    let mut body = Body::default();
    for _ in 0..depth {
        body.then("loop").steps(10);
    }
    for _ in 0..depth {
        body.steps(10).end_loop();
    }
    body.module()
}

/// None of the calls is made.
fn guarded_calls(calls: usize) -> Vec<u8> {
    let mut body = Body::default();
    for _ in 0..calls {
        body.then("i32.const 4096 i32.load if call $poll end")
            .steps(1);
    }
    body.module()
}

/// A loop that takes each case in turn.
fn switch(cases: usize) -> Vec<u8> {
    let (mut body, labels) = (
        Body::default(),
        String::from_iter((0..cases).map(|nth| format!("{nth} "))),
    );
    body.then("block $out loop $top")
        .then(&"block ".repeat(cases));
    body.then("local.get $case local.get $case i32.const 1 i32.add local.set $case");
    body.then(&format!("br_table {labels} $out"));
    for _ in 0..cases {
        body.then("end").steps(5).then("br $top");
    }
    body.then("end end").module()
}
