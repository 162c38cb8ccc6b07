//! Whole numbers, as programs and spreadsheets write them.

/// Each message goes on from the cell's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NotWhole {
    #[error("; write a whole number that fits in 64 bits, in plain digits")]
    Form,
    #[error(", which may have lost digits to rounding; write it in plain digits")]
    Rounded,
}

/// In decimal, or in hexadecimal after `0x`.
pub(crate) fn integer(text: &str) -> Option<i64> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) if digits.starts_with(['+', '-']) => None,
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// Also `12.0`, `12,00`, `4.096E+03`, and digits grouped in threes where that can mean nothing
/// else. `1,024` and `1.000` could be fractions, and a spreadsheet's `1.05E+06` has lost digits.
pub(crate) fn whole<T: TryFrom<i128>>(text: &str) -> Result<T, NotWhole> {
    let number = match (integer(text), text.split_once(['e', 'E'])) {
        (Some(number), _) => number.into(),
        (None, Some((mantissa, exponent))) => scientific(mantissa, exponent)?,
        (None, None) => punctuated(text).ok_or(NotWhole::Form)?,
    };
    T::try_from(number).map_err(|_| NotWhole::Form)
}

fn is_zeros(digits: &str) -> bool {
    digits.bytes().all(|byte| byte == b'0')
}

fn scientific(mantissa: &str, exponent: &str) -> Result<i128, NotWhole> {
    let (units, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let is_number =
        units.parse::<i64>().is_ok() && fraction.bytes().all(|byte| byte.is_ascii_digit());
    let shift = exponent
        .parse()
        .ok()
        .filter(|_| is_number)
        .ok_or(NotWhole::Form)?;
    let (shifted, rest) = fraction.split_at_checked(shift).ok_or(NotWhole::Rounded)?;
    let number = format!("{units}{shifted}").parse().ok();
    number.filter(|_| is_zeros(rest)).ok_or(NotWhole::Form)
}

fn punctuated(text: &str) -> Option<i128> {
    let text = text
        .rsplit_once(['.', ','])
        .filter(|(_, tail)| tail.len() != 3 && is_zeros(tail))
        .map_or(text, |(head, _)| head);
    let Some(separator) = text
        .chars()
        .find(|c| ",.' \u{a0}\u{202f}\u{2019}".contains(*c))
    else {
        return text.parse().ok();
    };
    let groups = Vec::from_iter(text.split(separator));
    let is_clear = groups.len() > 2 || !",.".contains(separator);
    (is_clear && groups[1..].iter().all(|group| group.len() == 3))
        .then(|| groups.concat().parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_only_where_every_digit_is_known() {
        for (text, number) in [
            ("0x10", 16),
            ("0X1e3", 0x1e3),
            ("12,00", 12),
            ("1 024", 1024),
            ("1,048,576", 1 << 20),
            ("4.096E+03", 4096),
            ("4,096e3", 4096),
            ("-1.500000e+01", -15),
            ("0.00E+00", 0),
            ("9.007199254740993E15", (1 << 53) + 1),
        ] {
            assert_eq!(whole::<i64>(text), Ok(number), "{text}");
        }
        for text in ["1.05E+06", "1E3", "4.09E+03"] {
            assert_eq!(whole::<i64>(text), Err(NotWhole::Rounded), "{text}");
        }
        for text in [
            "1,024",
            "1.000",
            "4.0965E+03",
            "5E-1",
            "0x",
            "0x-1",
            "e",
            "1.-5e2",
            "1.é5e1",
            "9.9999999999999999999E19",
        ] {
            assert_eq!(whole::<i64>(text), Err(NotWhole::Form), "{text}");
        }
    }
}
