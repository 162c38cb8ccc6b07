//! Numbers, types, strings and names, in both directions.

use super::tokens::{Cursor, Parsed, Token, is_identifier};
use crate::{Class, Type};

/// The letter that gives an operand its type.
pub(super) fn letter(ty: Type) -> char {
    match ty {
        Type::I32 => 'r',
        Type::I64 => 'l',
        Type::F32 => 'f',
        Type::F64 => 'd',
    }
}

pub(super) fn parse_type(token: Token) -> Parsed<Type> {
    let found = Type::ALL.into_iter().find(|ty| token.is(ty.name()));
    found.ok_or_else(|| token.expected("`i32`, `i64`, `f32` or `f64`"))
}

/// Whether the text has a minus sign, and what follows its sign.
fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// Decimal, or hexadecimal after `0x`.
pub(super) fn integer(text: &str) -> Option<i128> {
    let (negative, digits) = split_sign(text);
    let hex = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    let (digits, radix) = hex.map_or((digits, 10), |digits| (digits, 16));
    if !digits.chars().all(|c| c.is_digit(radix)) {
        return None;
    }
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    Some(if negative { -magnitude } else { magnitude })
}

/// A whole number that is at most `max`.
pub(super) fn parse_count(token: Token, what: &str, max: u32) -> Parsed<u32> {
    let count = integer(token.text).and_then(|n| u32::try_from(n).ok());
    let count = count.filter(|&n| n <= max);
    count.ok_or_else(|| token.expected(&format!("{what} from 0 to {max}")))
}

/// The fields of a floating-point type, as masks.
struct FloatLayout {
    sign: u64,
    exponent: u64,
    fraction: u64,
}

impl FloatLayout {
    fn of(ty: Type) -> Self {
        let sign = 1 << (8 * ty.bytes() - 1);
        let fraction = (1 << if ty.bytes() == 4 { 23 } else { 52 }) - 1;
        Self {
            sign,
            exponent: sign - 1 - fraction,
            fraction,
        }
    }

    /// The payload of plain `nan`.
    fn quiet(&self) -> u64 {
        self.fraction.div_ceil(2)
    }
}

/// A constant whose type may only follow later in the line.
pub(super) struct Constant<'a> {
    number: Token<'a>,
    payload: Option<Token<'a>>,
}

impl<'a> Constant<'a> {
    pub(super) fn take(cursor: &mut Cursor<'a>) -> Parsed<Self> {
        let number = cursor.take();
        if number.text.is_empty() || number.is("=>") {
            return Err(number.expected("a constant"));
        }
        let is_nan = split_sign(number.text).1.eq_ignore_ascii_case("nan");
        let payload = (is_nan && cursor.eat(":")).then(|| cursor.take());
        Ok(Self { number, payload })
    }

    pub(super) fn bits(&self, ty: Type) -> Parsed<u64> {
        if ty.class() == Class::Float {
            return self.float_bits(ty);
        }
        let all_ones = u64::MAX >> (64 - 8 * ty.bytes());
        let (min, max) = (-i128::from(all_ones / 2) - 1, i128::from(all_ones));
        match integer(self.number.text) {
            Some(value) if (min..=max).contains(&value) => Ok(value as u64 & all_ones),
            _ => Err((self.number).expected(&format!("an {ty}, from {min} to {max}"))),
        }
    }

    fn float_bits(&self, ty: Type) -> Parsed<u64> {
        let layout = FloatLayout::of(ty);
        let (negative, digits) = split_sign(self.number.text);
        let magnitude = match digits.to_ascii_lowercase().as_str() {
            "inf" | "infinity" => layout.exponent,
            "nan" => layout.exponent | self.nan_payload(&layout)?,
            _ => {
                let bits = match ty {
                    Type::F32 => digits.parse().ok().map(|x| u64::from(f32::to_bits(x))),
                    _ => digits.parse().ok().map(f64::to_bits),
                };
                let finite = bits.filter(|&bits| bits < layout.exponent);
                let expected = || format!("a number that an {ty} can hold, such as `-1.5e3`");
                finite.ok_or_else(|| self.number.expected(&expected()))?
            }
        };
        Ok(magnitude | if negative { layout.sign } else { 0 })
    }

    fn nan_payload(&self, layout: &FloatLayout) -> Parsed<u64> {
        let Some(token) = self.payload else {
            return Ok(layout.quiet());
        };
        let payload = integer(token.text).and_then(|n| u64::try_from(n).ok());
        let payload = payload.filter(|payload| (1..=layout.fraction).contains(payload));
        let expected = || format!("a payload from 0x1 to {:#x}", layout.fraction);
        payload.ok_or_else(|| token.expected(&expected()))
    }
}

/// The shortest text that gives these bits back.
pub(super) fn print_constant(bits: u64, ty: Type) -> String {
    let layout = FloatLayout::of(ty);
    let nan = || {
        let sign = if bits & layout.sign == 0 { "" } else { "-" };
        match bits & layout.fraction {
            payload if payload == layout.quiet() => format!("{sign}nan"),
            payload => format!("{sign}nan:{payload:#x}"),
        }
    };
    match (ty, u32::try_from(bits)) {
        (Type::I32, Ok(bits)) => bits.cast_signed().to_string(),
        (Type::I64, _) => bits.cast_signed().to_string(),
        (Type::I32 | Type::F32, Err(_)) => format!("{bits:#x}"),
        _ if bits & !layout.sign > layout.exponent => nan(),
        (Type::F32, Ok(bits)) => format!("{:?}", f32::from_bits(bits)),
        (Type::F64, _) => format!("{:?}", f64::from_bits(bits)),
    }
}

pub(super) fn print_string(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes.escape_ascii())
}

pub(super) fn parse_string(token: Token) -> Parsed<Vec<u8>> {
    if !token.is_string() {
        return Err(token.expected("a string in double quotes"));
    }
    let mut bytes = Vec::new();
    let mut rest = token.text.bytes().skip(1);
    loop {
        match rest.next() {
            Some(b'"') => return Ok(bytes),
            Some(b'\\') => bytes.push(unescape(&mut rest).ok_or_else(|| {
                token.mistake(
                    r#"unknown escape; use \n, \r, \t, \\, \', \" or \x and two hex digits"#,
                )
            })?),
            Some(byte) => bytes.push(byte),
            None => return Err(token.mistake("the string has no closing `\"` on its line")),
        }
    }
}

fn unescape(rest: &mut impl Iterator<Item = u8>) -> Option<u8> {
    match rest.next()? {
        b'n' => Some(b'\n'),
        b'r' => Some(b'\r'),
        b't' => Some(b'\t'),
        byte @ (b'\\' | b'\'' | b'"') => Some(byte),
        b'x' => {
            let mut digit = || char::from(rest.next()?).to_digit(16);
            u8::try_from(digit()? * 16 + digit()?).ok()
        }
        _ => None,
    }
}

pub(super) fn print_name(name: &str) -> String {
    // What counts as a letter beyond ASCII changes with Unicode's version.
    if name.is_ascii() && is_identifier(name) {
        name.into()
    } else {
        print_string(name.as_bytes())
    }
}

pub(super) fn parse_name(token: Token) -> Parsed<String> {
    if token.is_string() {
        let name = String::from_utf8(parse_string(token)?);
        name.map_err(|_| token.mistake("a name must be UTF-8"))
    } else if is_identifier(token.text) {
        Ok(token.text.into())
    } else {
        Err(token.expected("a name (in double quotes, unless it is an identifier)"))
    }
}

/// The bits of a constant that is written as in ILOC.
pub fn parse_constant(text: &str, ty: Type) -> Option<u64> {
    let mut cursor = Cursor::new(text, 0..text.len());
    let bits = Constant::take(&mut cursor).and_then(|constant| constant.bits(ty));
    bits.ok().filter(|_| cursor.at_end())
}
