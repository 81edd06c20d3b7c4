//! How far apart the two sides of a comparison are.

use crate::base::words::number;
use crate::base::{Text, Value};

/// How many of the letters or items of a value are looked at.
const LONGEST: usize = 64;

/// The difference of numbers, or the number of places in which texts, lists or structures differ.
pub fn gap(a: &Value, b: &Value) -> f64 {
    // Rounding keeps a value that creeps toward a limit from getting closer for ever.
    let apart = |a: f64, b: f64| ((a - b).abs() * 1024.0).ceil().min(f64::MAX) / 1024.0;
    let unequal = match (a, b) {
        (&Value::Number(a), &Value::Number(b)) => return apart(a, b),
        (&Value::Vector(a), &Value::Vector(b)) => return apart(a[0], b[0]) + apart(a[1], b[1]),
        (Value::Text(a), Value::Text(b)) => {
            a.len().abs_diff(b.len()) + mismatches(a.bytes(), b.bytes())
        }
        (Value::List(a), Value::List(b)) => {
            a.len().abs_diff(b.len()) + mismatches(a.iter(), b.iter())
        }
        (Value::Structure(a), Value::Structure(b)) => {
            mismatches(a.values().iter(), b.values().iter())
        }
        (Value::Map(a), Value::Map(b)) if a.len() <= LONGEST => {
            let is_in_both = |&(key, value): &_| b.get(key).is_ok_and(|it| it == Some(value));
            a.len().max(b.len()) - a.iter().filter(is_in_both).count()
        }
        _ => 1,
    };
    unequal as f64
}

fn mismatches<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take(LONGEST).filter(|(a, b)| a != b).count()
}

/// For texts and lists: it falls as more of the start of one side is at the end of the other. A game that keeps
/// the last few keys gets closer in this way, though no key is in its place until the last.
pub fn overhang(a: &Value, b: &Value) -> Option<f64> {
    fn shared<T: PartialEq>(a: &[T], b: &[T]) -> usize {
        let most = a.len().min(b.len()).min(LONGEST);
        let overlaps = |&count: &usize| a.ends_with(&b[..count]) || b.ends_with(&a[..count]);
        (1..=most).rev().find(overlaps).unwrap_or(0)
    }
    let shared = match (a, b) {
        (Value::Text(a), Value::Text(b)) => shared(a.as_bytes(), b.as_bytes()),
        (Value::List(a), Value::List(b)) if a.len().max(b.len()) <= LONGEST => {
            shared(&Vec::from_iter(a.iter()), &Vec::from_iter(b.iter()))
        }
        _ => return None,
    };
    // Two words that share a letter by chance are no code.
    (shared > 1).then(|| 1.0 / shared as f64)
}

/// For whole numbers that are long enough to be a code: the number of places in which their digits differ.
pub fn wrong_digits(a: &Value, b: &Value) -> Option<f64> {
    let (&Value::Number(a), &Value::Number(b)) = (a, b) else { return None };
    (a.max(b) >= 1000.0 && a.fract() == 0.0 && b.fract() == 0.0).then(|| {
        let [a, b] = [a, b].map(|it| Value::text(itoa::Buffer::new().format(it as i64)));
        gap(&a, &b)
    })
}

/// What a player might enter to make this value: its letters, digits or items.
pub fn spelling(value: &Value) -> Option<Vec<Text>> {
    let word = |value: &Value| match *value {
        Value::Text(ref text) if text.len() <= LONGEST => Some(text.clone()),
        Value::Number(value) => Some(number(value).into()),
        _ => None,
    };
    let parts: Vec<Text> = match value {
        Value::List(list) if list.len() <= LONGEST => {
            list.iter().map(|item| word(&item)).collect::<Option<_>>()?
        }
        _ => word(value)?.chars().map(|letter| letter.to_string().into()).collect(),
    };
    (parts.len() > 1).then_some(parts)
}
