use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const FEATURES: [&str; 3] = ["cost", "degree", "next_use"];

fn parse(text: &str) -> Formula {
    Formula::parse(text, &FEATURES).unwrap_or_else(|error| panic!("{error}"))
}

fn error(text: &str) -> String {
    Formula::parse(text, &FEATURES).unwrap_err().to_string()
}

/// Text with no more brackets than it needs, how tightly it binds, and its value.
fn random(rng: &mut ChaCha8Rng, depth: u32, values: [f64; 3]) -> (String, u32, f64) {
    const TIGHTEST: u32 = 3;
    let mut inner = |at_least: u32| match random(rng, depth - 1, values) {
        (text, binding, value) if binding < at_least => (format!("({text})"), value),
        (text, _, value) => (text, value),
    };
    if depth == 0 {
        let nth = rng.random_range(0..6);
        let number = [0.1, 3.0, 2.5e-7][nth % 3];
        return match nth {
            0..3 => (FEATURES[nth].to_owned(), TIGHTEST, values[nth]),
            _ => (format!("{number:e}"), TIGHTEST, number),
        };
    }
    let ((tight, c), (a_text, a), (b_text, b)) = (inner(TIGHTEST), inner(0), inner(0));
    let ((sum, s), (product, p), (other_product, q)) = (inner(1), inner(2), inner(2));
    let call = |name: &str, value| (format!("{name}({a_text})"), TIGHTEST, value);
    let call2 = |name: &str, value| (format!("{name}({a_text}, {b_text})"), TIGHTEST, value);
    match rng.random_range(0..18) {
        0 => (format!("{sum} + {product}"), 1, s + p),
        1 => (format!("{sum} - {product}"), 1, s - p),
        2 => (format!("{product} * {tight}"), 2, p * c),
        3 => (format!("{other_product}/{tight}"), 2, q / c),
        4 => (format!("{product} < {sum}"), 0, f64::from(p < s)),
        5 => (format!("{sum}>{product}"), 0, f64::from(s > p)),
        6 => (format!("-{tight}"), TIGHTEST, -c),
        7 => call("sqrt", a.sqrt()),
        8 => call("log", libm::log(a)),
        9 => call("log2", libm::log2(a)),
        10 => call("exp", libm::exp(a)),
        11 => call("abs", a.abs()),
        12 => call2("pow", libm::pow(a, b)),
        13 => call2("min", if b < a { b } else { a }),
        14 => call2("max", if b > a { b } else { a }),
        15 => (format!("{product} <= {sum}"), 0, f64::from(p <= s)),
        16 => (format!("{sum}>={product}"), 0, f64::from(s >= p)),
        _ => random(rng, 0, values),
    }
}

#[test]
fn random_formulas_have_the_values_of_their_trees_and_their_text_replays() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for _ in 0..3000 {
        let (values, depth) = ([7.3, 3.0, 0.7], rng.random_range(0..=4));
        let (text, _, expected) = random(rng, depth, values);
        for formula in [parse(&text), parse(&parse(&text).to_string())] {
            let value = formula.evaluate(|nth| values[nth]);
            let is_same =
                value.to_bits() == expected.to_bits() || value.is_nan() && expected.is_nan();
            assert!(is_same, "{text} is {value}, not {expected}");
        }
    }
}

#[test]
fn a_formula_that_is_said_never_to_rise_does_not() {
    let (rng, mut falling) = (&mut ChaCha8Rng::seed_from_u64(2), 0);
    for _ in 0..5000 {
        let depth = rng.random_range(1..=3);
        let formula = parse(&random(rng, depth, [0.0; 3]).0);
        if formula.reads(1) && formula.never_rises_with(1, |nth| [0.0, 1.0, 0.0][nth]) {
            falling += 1;
            for cost in [0.0, 0.5, 40.0] {
                let at = |degree: u32| formula.evaluate(|nth| [cost, degree.into(), 2.0][nth]);
                let rises = (1..20).any(|degree| at(degree + 1) > at(degree));
                assert!(!rises, "{formula} rises at a cost of {cost}");
            }
        }
    }
    assert!(falling > 100, "only {falling} were examined");
    for text in [
        "cost",
        "cost/(degree*sqrt(next_use))",
        "cost/pow(degree,1.5)-log(degree)",
    ] {
        assert!(
            parse(text).never_rises_with(1, |nth| [0.0, 1.0, 0.0][nth]),
            "{text}"
        );
    }
}

#[test]
fn any_tokens_give_a_formula_or_a_message() {
    let tokens = "cost degree 1 .5 1e 1e999 {0..1} {-1e300..1e300} { } .. ( ) ( ) , - - + * / < ^ \
                  pow( max( sqrt( log é \t _";
    let (tokens, mut read) = (Vec::from_iter(tokens.split(' ')), 0);
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    for _ in 0..60_000 {
        let count = rng.random_range(0..8);
        let text = String::from_iter((0..count).map(|_| *tokens.choose(rng).unwrap()));
        match Formula::parse(&text, &FEATURES) {
            Err(error) => assert!(error.to_string().ends_with('^'), "{error}"),
            Ok(formula) => {
                read += 1;
                let settled = formula.with_constants(formula.ranges().map(|it| it.values()[1]));
                assert_eq!(settled.ranges().count(), 0);
                settled.evaluate(|_| 1.0);
            }
        }
    }
    assert!(read > 1000, "only {read} were formulas");
}

#[test]
fn the_longest_and_deepest_formulas_are_evaluated() {
    let count = MOST_CHARACTERS / 2 - 1;
    for (text, value) in [
        ("1+".repeat(count) + "1", count as f64 + 1.0),
        ("(".repeat(count) + "1" + &")".repeat(count), 1.0),
        ("--".repeat(count) + "1", 1.0),
        (
            "1+(".repeat(count / 2) + "1" + &")".repeat(count / 2),
            (count / 2) as f64 + 1.0,
        ),
    ] {
        assert_eq!(parse(&text).evaluate(|_| 0.0), value);
    }
    assert!(error(&"1".repeat(MOST_CHARACTERS + 1)).contains("shorten it"));
}

#[test]
fn a_mistake_gets_a_remedy_and_a_caret() {
    assert_eq!(
        error("cost / degre"),
        "this allocator has no feature `degre`; did you mean `degree`?\n    cost / degre\n           ^^^^^"
    );
    for (text, remedy, column) in [
        ("next-use", "did you mean `next_use`?", 0),
        ("sqr(cost)", "did you mean `sqrt`?", 0),
        ("cost^2", "pow(a, b)", 4),
        ("cost**2", "pow(a, b)", 4),
        ("1/(cost", "not closed", 2),
        ("cost)", "closes nothing", 4),
        ("pow(cost)", "two arguments", 8),
        ("log(cost,2)", "one argument", 8),
        ("cost*{1..0}", "the lower first", 5),
        ("cost*(0,5)", "`0.5`", 7),
        ("{0...2}", "two numbers", 0),
        ("1<(cost<2)<3", "cannot be chained", 10),
        ("2 cost", "an operator must come", 2),
        ("", "must come here", 0),
    ] {
        let message = error(text);
        let carets = message.lines().last().unwrap();
        assert!(message.contains(remedy), "{message}");
        assert_eq!(carets.find('^'), Some(4 + column), "{message}");
    }
}

#[test]
fn a_range_becomes_short_numbers() {
    let formula = parse("Cost * {-1 .. 1} / pow(degree, {0..1})");
    assert_eq!(formula.to_string(), "cost*{-1..1}/pow(degree,{0..1})");
    let values = Vec::from_iter(formula.ranges().map(Range::values));
    assert_eq!([values[0].len(), values[1].len()], [201, 101]);
    let chosen = formula.with_constants([values[0][93], values[1][100]]);
    assert_eq!(chosen.to_string(), "cost*-0.07/pow(degree,1)");
}
