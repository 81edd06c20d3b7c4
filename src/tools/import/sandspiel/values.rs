//! Translates the blocks that give values.

use super::graph::Writer;
use super::term::{Sort, Term};
use super::xml::{Block, Flaw};
use crate::base::arithmetic::round_half_up;
use crate::base::words::quoted;
use crate::base::{DIRECTIONS, Datum, Value, element_numbered};

/// What a socket holds.
pub enum Plugged {
    Nothing,
    One(Term),
    Group(Vec<Term>),
}

pub fn me() -> Term {
    Term::constant(Value::Vector([0.0; 2]))
}

/// Which datum a block is about. The short legacy blocks cannot name the type.
pub fn datum(block: Block) -> Result<Datum, Flaw> {
    let first = usize::from(block.ty().ends_with("_short") || block.ty() == "modify_r");
    Ok(Datum::ALL[first + block.choice("DATA", &["ELEMENT", "RA", "RB", "RC"][first..])?])
}

fn field_number(block: Block) -> Result<f64, Flaw> {
    let written =
        block.field("VALUE").map(str::trim).filter(|written| !written.is_empty()).unwrap_or("0");
    let number = written.parse().ok().filter(|number: &f64| !number.is_nan());
    number.ok_or_else(|| block.flaw(format!("its VALUE is {}, and not a number", quoted(written))))
}

/// Calls a function whose last input, a cell, is `me` if it is left out.
pub fn call_at(sort: Sort, function: &str, first: Option<Term>, at: &Term) -> Term {
    let at = (!at.is_me()).then(|| at.as_spot());
    Term::call(sort, function, &Vec::from_iter(first.iter().chain(&at))).whole()
}

pub fn read_datum(datum: Datum, at: &Term) -> Term {
    call_at(Sort::Number, "cell_data", Some(Term::word(Datum::NAMES[datum as usize])), at)
}

/// To the engine, elements and booleans are numbers.
pub fn to_number(term: Term) -> Term {
    match term.sort {
        Sort::Element => Term {
            constant: term.number().map(Value::from),
            ..Term::call(Sort::Number, "element_number", &[&term])
        },
        Sort::Boolean => Term::choice(&term, &Term::constant(1.0), &Term::constant(0.0)),
        Sort::Number | Sort::Vector => term,
    }
}

impl Writer<'_> {
    pub fn plugged(&mut self, block: Block, socket: &str) -> Result<Plugged, Flaw> {
        let Some(inner) = block.value(socket) else { return Ok(Plugged::Nothing) };
        self.make_room(1, inner)?;
        inner.remark().into_iter().for_each(|remark| self.note(remark));
        Ok(match inner.ty() {
            "group" => Plugged::Group(self.group(inner)?),
            _ => {
                let term = self.term(inner)?;
                Plugged::One(self.shortened(term))
            }
        })
    }

    fn group(&mut self, block: Block) -> Result<Vec<Term>, Flaw> {
        let mut members = Vec::new();
        for position in 0..self.make_room(block.count("itemCount", 1)?, block)? {
            match self.plugged(block, &format!("ITEM{position}"))? {
                Plugged::Nothing => {
                    members.extend((position > 0).then(|| Term::element(0, self.names)))
                }
                Plugged::One(member) => members.push(member),
                Plugged::Group(inner) => members.extend(inner),
            }
        }
        Ok(members)
    }

    /// What a socket holds, which must be one of some `sorts`. The first names them in a message.
    pub fn typed(&mut self, block: Block, socket: &str, sorts: &[Sort]) -> Result<Term, Flaw> {
        match self.plugged(block, socket)? {
            Plugged::One(term) if sorts.contains(&term.sort) => Ok(term),
            Plugged::Nothing => Err(block.flaw(format!("its {socket} is empty"))),
            _ => Err(block.flaw(format!("its {socket} is not {}", described(sorts[0])))),
        }
    }

    pub fn number(&mut self, block: Block, socket: &str) -> Result<Term, Flaw> {
        self.typed(block, socket, &[Sort::Number, Sort::Element, Sort::Boolean]).map(to_number)
    }

    pub fn vector(&mut self, block: Block, socket: &str) -> Result<Term, Flaw> {
        self.typed(block, socket, &[Sort::Vector])
    }

    /// An empty condition is false.
    pub fn condition(&mut self, block: Block, socket: &str) -> Result<Term, Flaw> {
        match block.value(socket) {
            Some(_) => self.typed(block, socket, &[Sort::Boolean]),
            None => Ok(Term::constant(false)),
        }
    }

    /// The elements or numbers in a socket: one, or the members of a group.
    pub fn members(&mut self, block: Block, socket: &str) -> Result<Vec<Term>, Flaw> {
        let members = match self.plugged(block, socket)? {
            Plugged::Nothing => return Err(block.flaw(format!("its {socket} is empty"))),
            Plugged::One(member) => vec![member],
            Plugged::Group(members) => members,
        };
        match members.iter().all(|member| matches!(member.sort, Sort::Element | Sort::Number)) {
            true => Ok(members),
            false => Err(block.flaw(format!("its {socket} is not an element"))),
        }
    }

    pub fn to_element(&self, term: Term) -> Term {
        match (term.sort, term.number()) {
            (Sort::Element, _) => term,
            (_, Some(number)) => Term::element(element_numbered(number), self.names),
            _ => Term::call(Sort::Element, "element", &[&term]).whole(),
        }
    }

    /// The cell that a block with data is about.
    pub fn data_cell(&mut self, block: Block) -> Result<Term, Flaw> {
        match block.ty() {
            "get_r_cell" | "set_r_cell" => self.vector(block, "CELL"),
            _ if block.mutation("expanded") == Some("true") && block.value("CELL").is_some() => {
                self.vector(block, "CELL")
            }
            _ => Ok(me()),
        }
    }

    /// The engine rounds a vector that it reads through only after it has transformed it.
    pub fn for_reading(&mut self, at: Term) -> Term {
        if !(self.is_transformed && at.may_have_fraction) {
            return at;
        }
        let at = if at.may_be_wild { self.shared(at) } else { at };
        let rounded = ["transformed", "round", "untransformed"]
            .into_iter()
            .fold(at.clone(), |inner, function| Term::call(Sort::Vector, function, &[&inner]));
        let magnitude = Term::call(Sort::Number, "magnitude", &[&at]);
        let is_finite = Term::call(Sort::Boolean, "is_finite", &[&magnitude]);
        if at.may_be_wild { Term::choice(&is_finite, &rounded, &at) } else { rounded }
    }

    fn term(&mut self, block: Block) -> Result<Term, Flaw> {
        Ok(match block.ty() {
            "number_literal" => {
                Term::constant(round_half_up(field_number(block)?.clamp(-100.0, 100.0)))
            }
            "number_literal_positive" => {
                Term::constant(round_half_up(field_number(block)?.clamp(0.0, 100.0)))
            }
            "element_literal" => match field_number(block)? {
                number if f64::from(number as u8) == number => {
                    Term::element(number as u8, self.names)
                }
                _ => return Err(block.flaw("its VALUE is not the number of a type, from 0 to 255")),
            },
            "bool_literal" => Term::constant(block.choice("VALUE", &["TRUE", "FALSE"])? == 0),
            "true_literal" => Term::constant(true),
            "me" => me(),
            "vector_constant" => direction(block)?,
            "keyboard_vector" => Term::call(Sort::Vector, "arrow_keys", &[]),
            "vector_literal" => {
                let (x, y) = (self.number(block, "X")?, self.number(block, "Y")?);
                let constant =
                    x.number().zip(y.number()).map(|(x, y)| Term::constant(Value::Vector([x, y])));
                constant.unwrap_or_else(|| Term::call(Sort::Vector, "vec", &[&x, &y]))
            }
            "key_pressed" => {
                const KEYS: [&str; 5] =
                    ["SPACE", "ArrowRight", "ArrowLeft", "ArrowUp", "ArrowDown"];
                let key = ["Space", "Right", "Left", "Up", "Down"][block.choice("KEY", &KEYS)?];
                Term::call(Sort::Boolean, "key_held", &[&Term::word(key)])
            }
            "cursor_distance" => {
                let text = "floor(magnitude(cell_position() - $pointerCell))";
                Term::atom(Sort::Number, text.into(), &[])
            }
            "element_cell" | "get_r_cell" | "get_r_cell_short" | "get_r_cell_flexible" => {
                self.read_cell(block)?
            }
            "is_block" => self.is_block(block)?,
            "is_touching" | "number_touching" => self.touching(block)?,
            "not" => self.typed(block, "BOOL", &[Sort::Boolean])?.not(),
            "boolean_operation" => {
                let operator = ["&&", "||"][block.choice("OPERATION", &["AND", "OR"])?];
                Term::test(&self.condition(block, "A")?, operator, &self.condition(block, "B")?)
            }
            "comparison" => self.comparison(block)?,
            "operation" => self.operation(block)?,
            "one_in" => {
                let chances = self.number(block, "NUMBER")?;
                self.has_odd_literal |= chances.number().is_some_and(|chances| chances < 1.0);
                Term::call(Sort::Boolean, "one_in", &[&chances]).random()
            }
            "random_number" => self.random_number(block)?,
            _ => return Err(block.flaw("this is not one of Sandspiel Studio's value blocks")),
        })
    }

    fn read_cell(&mut self, block: Block) -> Result<Term, Flaw> {
        let (datum, at) = match block.ty() {
            "element_cell" => (Datum::Type, self.vector(block, "CELL")?),
            _ => (datum(block)?, self.data_cell(block)?),
        };
        let at = self.for_reading(at);
        Ok(if datum == Datum::Type {
            call_at(Sort::Element, "cell_element", None, &at)
        } else {
            read_datum(datum, &at)
        })
    }

    fn is_block(&mut self, block: Block) -> Result<Term, Flaw> {
        let at = self.vector(block, "CELL")?;
        let (at, members) = (self.for_reading(at), self.members(block, "ELEMENT")?);
        Ok(match members.iter().all(|member| member.sort == Sort::Element) {
            true => {
                Term::call(Sort::Boolean, "cell_is", &[&at.as_spot(), &as_group(&members)]).whole()
            }
            false => self.any_equal(vec![read_datum(Datum::Type, &at)], members),
        })
    }

    /// The engine counts a neighbour once for each member of the group that it matches.
    fn touching(&mut self, block: Block) -> Result<Term, Flaw> {
        let is_counted = block.ty() == "number_touching";
        let (sort, function, operator, nothing) = match is_counted {
            true => (Sort::Number, "count_touching", "+", Term::constant(0.0)),
            false => (Sort::Boolean, "touching", "||", Term::constant(false)),
        };

        let (mut together, mut terms) = (Vec::<Term>::new(), Vec::new());
        for member in self.members(block, "ELEMENT")? {
            let is_new = member.constant.is_some()
                && together.iter().all(|known| known.constant != member.constant);
            if member.sort == Sort::Number {
                // A number that is no type matches nothing, where `element` would wrap it.
                let number = self.shared(member);
                let element = self.to_element(number.clone());
                let is_type = Term::test(&to_number(element.clone()), "==", &number);
                let touching = Term::call(sort, function, &[&element]);
                terms.push(Term::choice(&is_type, &touching, &nothing));
            } else if is_new || !is_counted {
                together.push(member);
            } else {
                terms.push(Term::call(sort, function, &[&member]));
            }
        }
        if !together.is_empty() {
            terms.insert(0, Term::call(sort, function, &[&as_group(&together)]));
        }
        Ok(self.joined(terms, operator).unwrap_or(nothing).whole())
    }

    pub fn joined(&mut self, terms: Vec<Term>, operator: &str) -> Option<Term> {
        terms
            .into_iter()
            .reduce(|all, term| Term::infix(all.sort, &self.shortened(all), operator, &term))
    }
}

fn as_group(members: &[Term]) -> Term {
    if let [only] = members { only.clone() } else { Term::list(members) }
}

fn direction(block: Block) -> Result<Term, Flaw> {
    const OPTIONS: [&str; 11] =
        ["HERE", "RIGHT", "SE", "DOWN", "SW", "LEFT", "NW", "UP", "NE", "RAND", "KB"];
    let chosen = block.choice("VALUE", &OPTIONS)?;
    Ok(match DIRECTIONS.get(chosen) {
        Some((_, vector)) => Term::constant(Value::Vector(vector.map(f64::from))),
        None if OPTIONS[chosen] == "RAND" => {
            Term::call(Sort::Vector, "random_neighbor", &[]).random()
        }
        None => Term::call(Sort::Vector, "arrow_keys", &[]),
    })
}

fn described(sort: Sort) -> &'static str {
    match sort {
        Sort::Number => "a number",
        Sort::Boolean => "true or false",
        Sort::Vector => "a vector",
        Sort::Element => "an element",
    }
}
