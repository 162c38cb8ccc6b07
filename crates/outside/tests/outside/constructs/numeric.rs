//! Every numeric and memory instruction, on the values at the edges of its types.

use wasmi::TrapCode;

use super::agree;

const INTEGERS: [&str; 2] = ["i32", "i64"];
const FLOATS: [&str; 2] = ["f32", "f64"];

fn constants(ty: &str) -> Vec<String> {
    let values = match ty {
        "i32" => "0 1 -1 33 -200 0x7fffffff 0x80000000",
        "i64" => "0 1 -1 97 0x80008080 0x7fffffffffffffff 0x8000008000000001 0x8000000000000000",
        _ => "0 -0 -0.5 2.5 -1 0x1p31 -0x1p31 0x1p32 0x1p63 0x1p64 -inf nan",
    };
    let constant = |value| format!("({ty}.const {value})");
    values.split(' ').map(constant).collect()
}

/// A trap would hide the cases after it, so those that may trap run one by one.
fn check(instruction: &str, from: &str, cases: &[String]) {
    let traps = ["div_", "rem_", "trunc_f"]
        .iter()
        .any(|part| instruction.contains(part));
    for batch in cases.chunks(if traps { 1 } else { cases.len() }) {
        let (end, _) = agree("", &format!("(local {from}) {}", batch.join("\n")));
        assert!(traps || end == Ok(0));
    }
}

fn unary(instruction: &str, from: &str, to: &str) {
    let case = |value| format!("(call ${to} ({instruction} {value}))");
    let cases: Vec<_> = constants(from).into_iter().map(case).collect();
    check(instruction, from, &cases);
}

/// Each operand in turn comes as a constant, which may become an immediate.
fn binary(ty: &str, names: &str, to: &str) {
    for name in names.split(' ') {
        let mut cases = Vec::new();
        for a in constants(ty) {
            for b in constants(ty) {
                let forms = [
                    format!("(local.tee 0 {a}) {b}"),
                    format!("{a} (local.tee 0 {b})"),
                    format!("(local.tee 0 {a}) (local.tee 0 {b})"),
                ];
                cases.push(
                    forms
                        .map(|form| format!("(call ${to} ({ty}.{name} {form}))"))
                        .concat(),
                );
            }
        }
        check(name, ty, &cases);
    }
}

#[test]
fn integer_instructions() {
    for ty in INTEGERS {
        binary(ty, "add sub mul div_s div_u rem_s rem_u", ty);
        binary(ty, "and or xor shl shr_s shr_u rotl rotr", ty);
        binary(ty, "eq ne lt_s lt_u le_s le_u gt_s gt_u ge_s ge_u", "i32");
        for name in ["clz", "ctz", "popcnt", "extend8_s", "extend16_s"] {
            unary(&format!("{ty}.{name}"), ty, ty);
        }
        unary(&format!("{ty}.eqz"), ty, "i32");
    }
    unary("i64.extend32_s", "i64", "i64");
}

#[test]
fn float_instructions() {
    for ty in FLOATS {
        binary(ty, "add sub mul div min max copysign", ty);
        binary(ty, "eq ne lt le gt ge", "i32");
        for name in ["neg", "abs", "ceil", "floor", "trunc", "nearest", "sqrt"] {
            unary(&format!("{ty}.{name}"), ty, ty);
        }
    }
}

#[test]
fn conversions() {
    let convert = |to, name, from, sign| unary(&format!("{to}.{name}_{from}{sign}"), from, to);
    for sign in ["_s", "_u"] {
        for (int, float) in INTEGERS
            .into_iter()
            .flat_map(|int| FLOATS.map(|float| (int, float)))
        {
            convert(int, "trunc", float, sign);
            convert(int, "trunc_sat", float, sign);
            convert(float, "convert", int, sign);
        }
        convert("i64", "extend", "i32", sign);
    }
    for (int, float) in INTEGERS.into_iter().zip(FLOATS) {
        convert(int, "reinterpret", float, "");
        convert(float, "reinterpret", int, "");
    }
    convert("i32", "wrap", "i64", "");
    convert("f32", "demote", "f64", "");
    convert("f64", "promote", "f32", "");
}

#[test]
fn loads_and_stores_reach_exactly_the_end_of_memory() {
    let memory = r#"(memory 1) (data (i32.const 65528) "\81\82\83\84\85\86\87\88")"#;
    for (ty, bytes) in [("i32", 4), ("i64", 8), ("f32", 4), ("f64", 8)] {
        let narrow = [1, 2, 4]
            .into_iter()
            .filter(|&n| n < bytes && INTEGERS.contains(&ty));
        let widths = narrow.map(|n| (n, (8 * n).to_string(), &["_s", "_u"][..]));
        for (bytes, bits, signs) in widths.chain([(bytes, String::new(), &[""][..])]) {
            let load = |sign, at| format!("(call ${ty} ({ty}.load{bits}{sign} {at}))");
            let store = |at| format!("({ty}.store{bits} {at} ({ty}.const -77))");
            let last = format!("offset=3 (i32.const {})", 65533 - bytes);
            let beyond = format!("offset=4 (i32.const {})", 65533 - bytes);
            let dump = "(call $i64 (i64.load (i32.const 65528)))";
            for sign in signs {
                let body = load(sign, &last) + &store("(i32.const 65528)") + dump + &store(&last);
                assert_eq!(agree(memory, &(body + dump)).0, Ok(0));
                for body in [load(sign, &beyond), store(&beyond)] {
                    assert_eq!(agree(memory, &body).0, Err(TrapCode::MemoryOutOfBounds));
                }
            }
        }
    }
}

#[test]
fn mathematical_imports() {
    for name in "sqrt exp log sin cos tan atan tanh pow atan2".split(' ') {
        for (ty, suffix) in [("f64", ""), ("f32", "f")] {
            let (mut parameters, mut arguments) = (ty.to_owned(), format!("({ty}.const 0.7)"));
            if matches!(name, "pow" | "atan2") {
                parameters += &format!(" {ty}");
                arguments += &format!("({ty}.const 1.9)");
            }
            let function = format!("(func $f (param {parameters}) (result {ty}))");
            let import = format!(r#"(import "spillway" "{name}{suffix}" {function})"#);
            assert_eq!(
                agree(&import, &format!("(call ${ty} (call $f {arguments}))")).0,
                Ok(0)
            );
        }
    }
}
