//! The data nodes that read all their inputs. Giving nothing is a run error.

use super::value::Value::{self, Boolean, Kind, List, Map, Number, Object, Record, Text, Vector};
use super::world::World;

/// A data node's inputs, in the order they are read.
pub fn ports(name: &str) -> &'static [&'static str] {
    match name {
        "math" => &["a", "op", "b"],
        "compare" => &["a", "compare", "b"],
        "choose" => &["condition", "a", "b"],
        "random" => &["min", "max"],
        "clamp" => &["value", "min", "max"],
        "lookup" | "has_key" | "value_or" | "with_key" | "remove_key" | "map_keys"
        | "map_values" => &["map", "key", "value", "fallback"],
        "make_map" => &["keys", "values"],
        "filled" => &["count", "value"],
        "chance" => &["probability"],
        "vec" => &["x", "y"],
        "remove" => &["list", "index"],
        "and" | "or" | "min" | "max" | "difference" | "dot" | "text" => &["a", "b", "c"],
        _ => &["value", "text", "object", "target", "list", "item", "other", "separator"],
    }
}

impl World {
    pub fn apply(&mut self, name: &str, inputs: &[Value]) -> Option<Value> {
        let count = |count: usize| Number(count as f64);
        let position = |at: Option<usize>| at.map_or(Number(-1.0), count);
        Some(match (name, inputs) {
            ("value", [value]) => value.clone(),
            ("math", [a, Text(op), b]) => self.operate(a, op, b)?,
            ("negate", [a]) => self.operate(a, "*", &Number(-1.0))?,
            ("compare", [a, Text(op), b]) => Boolean(compare(a, op, b)?),
            ("not", [Boolean(boolean)]) => Boolean(!boolean),
            ("step", []) => Number(self.step as f64),
            ("state", []) => Text(self.state.clone()),
            ("random", [Number(min), Number(max)]) => {
                let (min, max) = (min.ceil(), max.floor());
                (min <= max && (max - min).is_finite()).then_some(())?;
                let fraction = self.fraction();
                Number(self.finite(min + (fraction * (max - min + 1.0)).floor())?)
            }
            ("chance", [Number(probability)]) => Boolean(self.fraction() < *probability),
            ("pick", [List(items)]) => {
                items.first()?;
                items[((u128::from(self.draw()) * items.len() as u128) >> 64) as usize].clone()
            }
            ("pick", [List(items), List(weights)]) => {
                let weights = Vec::from_iter(weights.iter().filter_map(Value::number));
                let total: f64 = weights.iter().sum();
                let are_fair =
                    weights.iter().all(|&it| it >= 0.0) && total > 0.0 && total.is_finite();
                (are_fair && weights.len() == items.len()).then_some(())?;
                let mut left = self.fraction() * total;
                let at = weights.iter().position(|weight| {
                    left -= weight;
                    left < 0.0
                });
                items[at.or(weights.iter().rposition(|&it| it > 0.0))?].clone()
            }
            ("rgb", _) => {
                let given = inputs.iter().filter_map(Value::number).chain([255.0]);
                let channels = given.map(|it| Number(f64::from((it + 0.5) as u8)));
                let names = ["red", "green", "blue", "alpha"].map(String::from);
                Record("color".into(), names.into_iter().zip(channels).collect())
            }
            ("color_channel", [color, Text(channel)]) => color.field(channel),
            ("difference", [Number(a), Number(b)]) => Number(self.wrapped((a - b).abs())),
            ("vec", [Number(x), Number(y)]) => Vector(*x, *y),
            ("dot", [Vector(a, b), Vector(x, y)]) => Number(self.finite(a * x + b * y)?),
            ("floor" | "abs", [Vector(x, y)]) => {
                Vector(self.finite(calculate(name, &[*x]))?, self.finite(calculate(name, &[*y]))?)
            }

            ("text", _) => Text(self.print_each(inputs).concat()),
            ("join", [List(items), Text(separator)]) => {
                Text(self.print_each(items).join(separator))
            }
            ("text_length", [Text(text)]) => count(text.chars().count()),
            ("uppercase", [Text(text)]) => Text(text.to_uppercase()),
            ("text_slice", [Text(text), ends @ ..]) => {
                Text(slice(&Vec::from_iter(text.chars()), ends).into_iter().collect())
            }

            ("list", _) => List(inputs.to_vec()),
            ("item", [List(items), index]) => items[index.index_among(items.len())?].clone(),
            ("length", [List(items)]) => count(items.len()),
            ("contains", [List(items), item]) => Boolean(items.contains(item)),
            ("find", [List(items), item]) => position(items.iter().position(|other| other == item)),
            ("append", [List(items), _]) => List([items, &inputs[1..]].concat()),
            ("prepend", [List(items), _]) => List([&inputs[1..], items].concat()),
            ("concat", [List(items), List(others)]) => List([&items[..], others].concat()),
            ("reverse", [List(items)]) => List(items.iter().rev().cloned().collect()),
            ("slice", [List(items), ends @ ..]) => List(slice(items, ends)),
            ("insert", [List(items), index, _]) => {
                let at = index.index_among(items.len() + 1)?;
                List([&items[..at], &inputs[2..], &items[at..]].concat())
            }
            ("remove", [List(items), index]) => {
                let at = index.index_among(items.len())?;
                List([&items[..at], &items[at + 1..]].concat())
            }
            ("sort", [List(items)]) => {
                let mut items = items.clone();
                let key = |item: &Value| {
                    item.number().map(|it| if it.is_nan() { (1, 0.0) } else { (0, it) })
                };
                items.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap());
                List(items)
            }

            ("filled", [Number(times), value]) => List(vec![value.clone(); *times as usize]),
            ("sum", [List(items)]) => {
                Number(self.finite(items.iter().filter_map(Value::number).sum())?)
            }

            ("map", _) => Value::map(inputs.chunks(2).map(|it| (it[0].clone(), it[1].clone())))?,
            ("make_map", [List(keys), List(values)]) => {
                (keys.len() == values.len()).then_some(())?;
                Value::map(keys.iter().cloned().zip(values.iter().cloned()))?
            }
            ("item" | "lookup", [Map(entries), key]) => {
                entries[key.key_among(entries)?.ok()?].1.clone()
            }
            ("value_or", [Map(entries), key, fallback]) => {
                key.key_among(entries)?.map_or(fallback, |at| &entries[at].1).clone()
            }
            ("has_key", [Map(entries), key]) => Boolean(key.key_among(entries)?.is_ok()),
            ("with_key", [Map(entries), key, value]) => {
                Value::map(entries.iter().cloned().chain([(key.clone(), value.clone())]))?
            }
            ("remove_key", [Map(entries), key]) => {
                _ = key.key_among(entries)?;
                Map(entries.iter().filter(|(other, _)| other != key).cloned().collect())
            }
            ("length", [Map(entries)]) => count(entries.len()),
            ("map_keys", [Map(entries)]) => List(entries.iter().map(|it| it.0.clone()).collect()),
            ("map_values", [Map(entries)]) => List(entries.iter().map(|it| it.1.clone()).collect()),

            ("has_row", [Text(table), row]) => Boolean(self.row_position(table, row).is_some()),
            ("row_name", [Text(table), row]) => Text(
                self.tables[table][self.row_position(table, row)?].name.clone().unwrap_or_default(),
            ),
            ("data", [Text(table), row, Text(column)]) => {
                self.cell(table, row, column)?.value.clone()
            }
            ("dataCount", [Text(table)]) => count(self.tables[table].len()),
            ("dataFind", [Text(table), Text(column), value]) => position(
                self.tables[table].iter().position(|row| row.cells[column].value == *value),
            ),

            ("placed", [Text(name)]) => self.placed(name)?,
            ("exists", [object]) => Boolean(self.existing(object).is_some()),
            ("kind_of", [Object(object)]) => Kind(self.objects[*object].kind.clone()),
            ("kind_of", [Value::None]) => Value::None,
            ("objects_of" | "objects_near" | "overlapping", _) => {
                List(self.search(name, inputs).into_iter().map(Object).collect())
            }
            ("cooldown_ready", [Text(key), target]) => {
                let cooldown = self
                    .existing(target)
                    .and_then(|object| self.objects[object].cooldowns.get(key));
                Boolean(cooldown.is_none_or(|cooldown| cooldown.left <= 0.0))
            }
            _ => {
                let numbers: Vec<f64> =
                    inputs.iter().map(|input| input.number().unwrap()).collect();
                Number(self.finite(calculate(name, &numbers))?)
            }
        })
    }

    pub fn operate(&self, a: &Value, op: &str, b: &Value) -> Option<Value> {
        let of = |a: f64, b: f64| match op {
            "+" => Some(self.wrapped(a + b)),
            "-" => Some(self.wrapped(a - b)),
            "*" => Some(self.wrapped(a * b)),
            _ if b == 0.0 => None,
            "/" => Some(self.wrapped(a / b)),
            _ => Some(self.wrapped(a % b)),
        };
        Some(match (a, b) {
            (&Number(a), &Number(b)) => Number(of(a, b)?),
            (&Vector(a, b), &Vector(x, y)) => Vector(of(a, x)?, of(b, y)?),
            (&Vector(x, y), &Number(b)) => Vector(of(x, b)?, of(y, b)?),
            (&Number(a), &Vector(x, y)) => Vector(of(a, x)?, of(a, y)?),
            _ => return None,
        })
    }

    fn finite(&self, result: f64) -> Option<f64> {
        result.is_finite().then(|| self.wrapped(result))
    }

    fn wrapped(&self, number: f64) -> f64 {
        let rest = if number.is_finite() { number.trunc().rem_euclid(65536.0) } else { 0.0 };
        match self.is_int16 {
            false => number,
            true if rest >= 32768.0 => rest - 65536.0,
            true => rest,
        }
    }
}

pub fn compare(a: &Value, op: &str, b: &Value) -> Option<bool> {
    Some(match op {
        "==" => a == b,
        "!=" => a != b,
        "<" => a.number()? < b.number()?,
        "<=" => a.number()? <= b.number()?,
        ">" => a.number()? > b.number()?,
        _ => a.number()? >= b.number()?,
    })
}

fn calculate(name: &str, numbers: &[f64]) -> f64 {
    match (name, numbers) {
        ("floor", [a]) => a.floor(),
        ("ceil", [a]) => a.ceil(),
        ("round", [a]) if a - a.floor() >= 0.5 => a.ceil(),
        ("round", [a]) => a.floor(),
        ("abs", [a]) => a.abs(),
        ("sqrt", [a]) => a.sqrt(),
        ("clamp", &[value, min, _]) if value < min => min,
        ("clamp", &[value, _, max]) if value > max => max,
        ("clamp", &[value, _, _]) => value,
        ("sign" | "min" | "max", _) if numbers.iter().any(|number| number.is_nan()) => f64::NAN,
        ("sign", &[a]) => f64::from(i8::from(a > 0.0) - i8::from(a < 0.0)),
        ("min", _) => numbers.iter().copied().fold(f64::INFINITY, f64::min),
        ("max", _) => numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        _ => panic!("the evaluator has no `{name}` of {numbers:?}"),
    }
}

fn slice<T: Clone>(items: &[T], ends: &[Value]) -> Vec<T> {
    let length = items.len() as f64;
    let end = |at: usize| {
        ends.get(at)
            .and_then(Value::number)
            .map_or(length, |it| if it < 0.0 { length + it } else { it })
    };
    let kept = (0..).zip(items).filter(|(at, _)| (end(0)..end(1)).contains(&f64::from(*at)));
    kept.map(|(_, item)| item.clone()).collect()
}
