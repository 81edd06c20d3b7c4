//! A translated value: the text of an expression, and what is known of it.

use serde_json::{Value as Json, json};

use crate::base::words::number;
use crate::base::{DIRECTIONS, Value};
use crate::tools::literals::literal_json;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Number,
    Boolean,
    Vector,
    Element,
}

/// How tightly the outermost operator of a text binds.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Binding {
    Choice,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub sort: Sort,
    pub text: String,
    pub binding: Binding,
    pub constant: Option<Value>,
    /// The name that a constant element has.
    pub name: Option<String>,
    pub is_random: bool,
    pub may_have_fraction: bool,
    /// Whether it may be infinite or `NaN`, which most numeric functions refuse.
    pub may_be_wild: bool,
    /// It is less than 2 to this power, unless it is wild.
    pub bits: f64,
}

impl Term {
    /// A term that is made of `parts`, and so has whatever any of them may have.
    fn of(sort: Sort, binding: Binding, text: String, parts: &[&Term]) -> Term {
        let any = |has: fn(&Term) -> bool| parts.iter().any(|part| has(part));
        Term {
            sort,
            text,
            binding,
            constant: None,
            name: None,
            is_random: any(|part| part.is_random),
            may_have_fraction: any(|part| part.may_have_fraction),
            may_be_wild: any(|part| part.may_be_wild),
            // No function reads more than 16 bits from the grid, and no operator outgrows a product.
            bits: parts.iter().map(|part| part.bits).sum::<f64>() + 16.0,
        }
    }

    pub fn atom(sort: Sort, text: String, parts: &[&Term]) -> Term {
        Term::of(sort, Binding::Atom, text, parts)
    }

    pub fn call(sort: Sort, function: &str, inputs: &[&Term]) -> Term {
        let texts: Vec<&str> = inputs.iter().map(|input| &*input.text).collect();
        Term::atom(sort, format!("{function}({})", texts.join(", ")), inputs)
    }

    pub fn infix(sort: Sort, a: &Term, operator: &str, b: &Term) -> Term {
        let binding = match operator {
            "||" => Binding::Or,
            "&&" => Binding::And,
            "+" | "-" => Binding::Sum,
            "*" | "/" | "%" => Binding::Product,
            _ => Binding::Comparison,
        };
        let is_bare =
            a.binding > binding || (a.binding == binding && binding != Binding::Comparison);
        let (left, right) = (a.bracketed_unless(is_bare), b.bracketed_unless(b.binding > binding));
        Term::of(sort, binding, format!("{left} {operator} {right}"), &[a, b])
    }

    pub fn test(a: &Term, operator: &str, b: &Term) -> Term {
        Term::infix(Sort::Boolean, a, operator, b)
    }

    pub fn choice(condition: &Term, a: &Term, b: &Term) -> Term {
        let parts = [condition, a, b];
        let [condition, yes, no] =
            parts.map(|part| part.bracketed_unless(part.binding > Binding::Choice));
        Term::of(a.sort, Binding::Choice, format!("{condition} ? {yes} : {no}"), &parts)
    }

    pub fn not(&self) -> Term {
        let text = format!("!{}", self.bracketed_unless(self.binding == Binding::Atom));
        Term::atom(Sort::Boolean, text, &[self])
    }

    fn bracketed_unless(&self, is_bare: bool) -> String {
        if is_bare { self.text.clone() } else { format!("({})", self.text) }
    }

    /// A finite number or vector, or a boolean.
    pub fn constant(value: impl Into<Value>) -> Term {
        let value = value.into();
        let (sort, text, parts) = match value {
            Value::Number(value) => (Sort::Number, number(value), [value; 2]),
            Value::Vector([x, y]) => {
                (Sort::Vector, format!("vec({}, {})", number(x), number(y)), [x, y])
            }
            _ => (Sort::Boolean, (value == Value::Boolean(true)).to_string(), [0.0; 2]),
        };
        let may_have_fraction = parts.iter().any(|part| part.fract() != 0.0);
        // A small divisor enlarges as much as a large factor.
        let sizes = parts.iter().filter(|part| **part != 0.0).map(|part| libm::log2(part.abs()));
        let bits = sizes.map(|size| size.abs().ceil()).fold(1.0, f64::max);
        Term { constant: Some(value), may_have_fraction, bits, ..Term::atom(sort, text, &[]) }
    }

    pub fn element(element: u8, names: &[String]) -> Term {
        let name = names.get(usize::from(element)).cloned();
        let text = name.as_deref().map_or(format!("element({element})"), quoted_text);
        let constant = Some(Value::Element(element));
        Term { constant, name, ..Term::atom(Sort::Element, text, &[]) }
    }

    /// Text to pass to a function, such as the name of a key.
    pub fn word(text: &str) -> Term {
        Term::atom(Sort::Element, quoted_text(text), &[])
    }

    pub fn list(items: &[Term]) -> Term {
        let texts: Vec<&str> = items.iter().map(|item| &*item.text).collect();
        Term::atom(Sort::Element, format!("[{}]", texts.join(", ")), &Vec::from_iter(items))
    }

    pub fn random(self) -> Term {
        Term { is_random: true, ..self }
    }

    /// The same, known to give only whole numbers.
    pub fn whole(self) -> Term {
        Term { may_have_fraction: false, may_be_wild: false, ..self }
    }

    pub fn number(&self) -> Option<f64> {
        self.constant.as_ref().filter(|_| self.sort != Sort::Vector).map(Value::to_scalar)
    }

    pub fn is_me(&self) -> bool {
        self.direction() == Some("me")
    }

    fn direction(&self) -> Option<&'static str> {
        let is_it = |vector: [i32; 2]| self.constant == Some(Value::Vector(vector.map(f64::from)));
        DIRECTIONS.iter().find(|(_, vector)| is_it(*vector)).map(|(name, _)| *name)
    }

    /// The same, written as a literal where it is sure to be taken for a vector.
    pub fn as_spot(&self) -> Term {
        let text = match (self.direction(), &self.constant) {
            (Some(name), _) => quoted_text(name),
            (_, &Some(Value::Vector([x, y]))) => format!("[{}, {}]", number(x), number(y)),
            _ => self.text.clone(),
        };
        Term { text, ..self.clone() }
    }

    /// What a node's input holds for it.
    pub fn input(&self) -> Json {
        // A name that reads like an expression would draw a warning as a literal.
        let name = self.name.as_deref().filter(|name| !name.contains(['$', '.', '(']));
        match (name.or(self.direction()), &self.constant) {
            (Some(name), _) => name.into(),
            (_, Some(value)) if self.text == Term::constant(value.clone()).text => {
                literal_json(value)
            }
            _ => self.expression(),
        }
    }

    pub fn expression(&self) -> Json {
        json!({ "expr": self.text })
    }
}

fn quoted_text(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}
