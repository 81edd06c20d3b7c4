//! Numbers as spreadsheets write them in different countries.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// The number, and the decimal mark of its file if the number gives that away.
    Certain(f64, Option<DecimalMark>),
    /// `1.234` or `1,234`: what it is with a decimal point, and with a decimal comma.
    Either(f64, f64),
}

/// What may stand between groups of digits wherever a file is from.
const SPACERS: [char; 6] = [' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '’'];

pub fn read_number(written: &str) -> Option<Reading> {
    match (read_with(written, '.', ','), read_with(written, ',', '.')) {
        (Some(a), Some(b)) if a == b => Some(Reading::Certain(a, None)),
        (Some(a), Some(b)) => Some(Reading::Either(a, b)),
        (Some(a), None) => Some(Reading::Certain(a, Some(DecimalMark::Point))),
        (None, Some(b)) => Some(Reading::Certain(b, Some(DecimalMark::Comma))),
        (None, None) => None,
    }
}

fn read_with(written: &str, decimal: char, grouping: char) -> Option<f64> {
    let bracketed = || written.strip_prefix('(')?.strip_suffix(')');
    let (sign, rest) = match written.strip_prefix(['-', '−', '–']).or_else(bracketed) {
        Some(rest) => ("-", rest),
        None => ("", written.strip_prefix('+').unwrap_or(written)),
    };
    let (digits, exponent) = rest.split_at(rest.find(['e', 'E']).unwrap_or(rest.len()));
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(|c| c == grouping || SPACERS.contains(&c)).collect();
    let is_grouped_well = match groups[..] {
        [] | [_] => true,
        // In India the groups before the last have two digits.
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && [2, 3].iter().any(|&size| middle.iter().all(|group| group.len() == size))
                && last.len() == 3
                && exponent.is_empty()
        }
    };
    let whole = groups.concat();
    if !is_grouped_well || !whole.bytes().chain(fraction.bytes()).all(|c| c.is_ascii_digit()) {
        return None;
    }
    format!("{sign}{whole}.{fraction}{exponent}").parse().ok().filter(|n: &f64| n.is_finite())
}
