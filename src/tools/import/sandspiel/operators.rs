//! Translates arithmetic and comparisons, which in the engine never fail and mix types freely.

use super::graph::Writer;
use super::term::{Sort, Term};
use super::values::{Plugged, to_number};
use super::xml::{Block, Flaw};
use crate::base::Value;
use crate::base::arithmetic::Operator;
use crate::world::turned;

/// A constant as one term, if it is one that a file can write.
fn folded(value: Option<Value>) -> Option<Term> {
    let is_finite = |value: &Value| match value {
        Value::Vector(vector) => vector.iter().all(|part| part.is_finite()),
        _ => value.to_scalar().is_finite(),
    };
    value.filter(is_finite).map(Term::constant)
}

fn unchecked(sort: Sort, a: &Term, operator: &str, b: &Term) -> Term {
    let term = Term::call(sort, "unchecked_math", &[a, &Term::word(operator), b]);
    Term { may_have_fraction: term.may_have_fraction || operator == "/", may_be_wild: true, ..term }
}

fn arithmetic(a: &Term, operator: Operator, b: &Term) -> Term {
    let both = a.constant.as_ref().zip(b.constant.as_ref());
    let constant = both.and_then(|(a, b)| operator.on_values(a, b).ok());
    let may_be_zero = match &b.constant {
        Some(Value::Vector(vector)) => vector.contains(&0.0),
        other => other.as_ref().is_none_or(|number| number.to_scalar() == 0.0),
    };
    folded(constant).unwrap_or_else(|| match operator {
        Operator::Divide | Operator::Remainder if may_be_zero => {
            unchecked(a.sort, a, operator.symbol(), b)
        }
        _ => {
            let term = Term::infix(a.sort, a, operator.symbol(), b);
            Term {
                may_have_fraction: term.may_have_fraction || operator == Operator::Divide,
                may_be_wild: term.may_be_wild || term.bits >= f64::MAX_EXP.into(),
                ..term
            }
        }
    })
}

pub fn sum(a: &Term, b: &Term) -> Term {
    arithmetic(a, Operator::Add, b)
}

pub fn remainder(a: &Term, divisor: f64) -> Term {
    arithmetic(a, Operator::Remainder, &Term::constant(divisor))
}

fn turn(vector: &Term, steps: &Term) -> Term {
    let constant = match (&vector.constant, steps.number()) {
        (&Some(Value::Vector(vector)), Some(steps)) => Some(Value::Vector(turned(vector, steps))),
        _ => None,
    };
    folded(constant)
        .unwrap_or_else(|| Term::call(Sort::Vector, "turn_direction", &[&vector.as_spot(), steps]))
}

impl Writer<'_> {
    /// An empty side is `NaN`.
    fn side(&mut self, block: Block, socket: &str) -> Result<Term, Flaw> {
        match block.value(socket) {
            Some(_) => self
                .typed(block, socket, &[Sort::Number, Sort::Vector, Sort::Element, Sort::Boolean])
                .map(to_number),
            None => Ok(unchecked(Sort::Number, &Term::constant(0.0), "/", &Term::constant(0.0))),
        }
    }

    pub fn operation(&mut self, block: Block) -> Result<Term, Flaw> {
        let chosen = block
            .choice("OPERATION", &["ADD", "SUBTRACT", "MULTIPLY", "DIVIDE", "MOD", "DIFFERENCE"])?;
        let (a, b) = (self.side(block, "A")?, self.side(block, "B")?);
        let is_mixed = a.sort != b.sort;
        // The vector goes first, whichever way round the block has them.
        let (a, b) = if is_mixed && b.sort == Sort::Vector { (b, a) } else { (a, b) };
        Ok(match Operator::ALL.get(chosen) {
            Some(Operator::Add) if is_mixed => {
                turn(&a, &arithmetic(&Term::constant(0.0), Operator::Subtract, &b))
            }
            Some(Operator::Subtract) if is_mixed => turn(&a, &self.steps_up_to(b)),
            Some(&operator) => arithmetic(&a, operator, &b),
            None => Term::call(a.sort, "difference", &[&a, &b]),
        })
    }

    /// How many whole numbers from 0 lie below a number.
    fn steps_up_to(&mut self, number: Term) -> Term {
        if let Some(number) = number.number() {
            return Term::constant(number.ceil().max(0.0));
        }
        let (number, zero) = (self.shared(number), Term::constant(0.0));
        let mut counts = Term::test(&number, ">", &zero);
        if number.may_be_wild {
            counts = Term::test(&counts, "&&", &Term::call(Sort::Boolean, "is_finite", &[&number]));
        }
        Term::choice(&counts, &Term::call(Sort::Number, "ceil", &[&number]), &zero).whole()
    }

    pub fn random_number(&mut self, block: Block) -> Result<Term, Flaw> {
        let (min, max) = (self.number(block, "MIN")?, self.number(block, "MAX")?);
        let is_in_order = min.number().zip(max.number()).is_some_and(|(min, max)| min <= max);
        if is_in_order && !min.may_have_fraction && !max.may_have_fraction {
            return Ok(Term::call(Sort::Number, "random", &[&min, &max]).random());
        }
        let min = self.shared(min);
        let span = sum(&arithmetic(&max, Operator::Subtract, &min), &Term::constant(1.0));
        let fraction = Term::call(Sort::Number, "random_fraction", &[]).random();
        let along = arithmetic(&fraction, Operator::Multiply, &span);
        let along = if along.may_be_wild { self.shared(along) } else { along };
        let floor = Term::call(Sort::Number, "floor", &[&along]);
        let is_finite = Term::call(Sort::Boolean, "is_finite", &[&along]);
        let above =
            if along.may_be_wild { Term::choice(&is_finite, &floor, &along) } else { floor };
        Ok(sum(&min, &above))
    }

    pub fn comparison(&mut self, block: Block) -> Result<Term, Flaw> {
        let operator =
            ["==", ">", "<"][block.choice("COMPARISON", &["IS", "BIGGER", "SMALLER"])?];
        let sides = [self.plugged(block, "A")?, self.plugged(block, "B")?];
        if let ("==", [Plugged::Nothing, Plugged::Nothing]) = (operator, &sides) {
            return Ok(Term::constant(true));
        }
        let [a, b] = sides.map(|side| match side {
            Plugged::One(term) => vec![term],
            Plugged::Group(members) if operator == "==" => members,
            Plugged::Group(_) | Plugged::Nothing => Vec::new(),
        });
        self.make_room(a.len() * b.len(), block)?;
        let size = |term: &Term| match term.sort {
            Sort::Vector => Term::call(Sort::Number, "magnitude", &[&term.as_spot()]),
            _ => to_number(term.clone()),
        };
        Ok(match (&a[..], &b[..]) {
            _ if operator == "==" => self.any_equal(a, b),
            ([a], [b]) if (a.sort == Sort::Vector) == (b.sort == Sort::Vector) => {
                Term::test(&size(a), operator, &size(b))
            }
            _ => Term::constant(false),
        })
    }

    /// Whether any of one side's terms equals any of the other's.
    pub fn any_equal(&mut self, a: Vec<Term>, b: Vec<Term>) -> Term {
        let counts = [b.len(), a.len()];
        let [a, b] = [(a, counts[0]), (b, counts[1])].map(|(side, uses)| {
            Vec::from_iter(
                side.into_iter().map(|term| if uses > 1 { self.shared(term) } else { term }),
            )
        });
        let equal = |(a, b): (&Term, &Term)| match (a.sort, b.sort) {
            _ if a.sort == b.sort => Some(Term::test(a, "==", b)),
            (Sort::Number, Sort::Element) | (Sort::Element, Sort::Number) => {
                Some(Term::test(&to_number(a.clone()), "==", &to_number(b.clone())))
            }
            _ => None,
        };
        let tests =
            a.iter().flat_map(|a| b.iter().map(move |b| (a, b))).filter_map(equal).collect();
        self.joined(tests, "||").unwrap_or(Term::constant(false)).whole()
    }
}
