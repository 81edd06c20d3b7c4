//! One flow node's reading of its inputs.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::Evaluator;
use super::flows::Frame;
use super::functions::ports;
use super::parser::{Term, parse};
use super::value::Value;
use super::world::{entries, text};

/// A run error, by its graph and its node.
pub struct Failure(pub usize, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Reading<'a> {
    pub evaluator: &'a Evaluator,
    pub frame: &'a mut Frame,
    /// The node whose ports are being read: the flow node, or a data node for it.
    node: String,
    known: BTreeMap<String, Value>,
}

impl<'a> Reading<'a> {
    pub fn new(evaluator: &'a Evaluator, frame: &'a mut Frame, node: &str) -> Self {
        Self { evaluator, frame, node: node.into(), known: BTreeMap::new() }
    }

    fn node(&self, id: &str) -> &'a Json {
        &self.evaluator.case.graphs[self.frame.graph]["nodes"][id]
    }

    pub fn or_fail<T>(&self, result: Option<T>, why: &str) -> Outcome<T> {
        result.ok_or_else(|| {
            self.evaluator.note(&format!("error: {why}"));
            Failure(self.frame.graph, self.node.clone())
        })
    }

    pub fn port(&mut self, name: &str, ty: &str) -> Outcome<Value> {
        match &self.node(&self.node)[name] {
            Json::Null if name == "target" => Ok(Value::Object(self.frame.this)),
            input => self.input(input, ty),
        }
    }

    pub fn number(&mut self, port: &str) -> Outcome<f64> {
        Ok(self.port(port, "number")?.number().unwrap())
    }

    /// A value for each name that `types` has, in order of name.
    pub fn by_name(&mut self, inputs: &Json, types: &Json) -> Outcome<BTreeMap<String, Value>> {
        entries(types)
            .into_iter()
            .map(|(name, ty)| Ok((name.into(), self.input(&inputs[name], text(ty))?)))
            .collect()
    }

    pub fn input(&mut self, input: &Json, ty: &str) -> Outcome<Value> {
        let value = match input.is_object() {
            true => self.evaluate(&term_of(input))?,
            false => self.evaluator.world.borrow().literal(input, ty),
        };
        self.or_fail(Some(value).filter(|value| value.fits(ty)), "type")
    }

    pub fn evaluate(&mut self, term: &Term) -> Outcome<Value> {
        let world = &self.evaluator.world;
        match term {
            Term::Literal(value) => Ok(value.clone()),
            Term::Global(name) => Ok(world.borrow().globals[name].value.clone()),
            Term::Name(name) if name == "self" => Ok(Value::Object(self.frame.this)),
            Term::Name(name) => Ok(self.frame.locals[name].value.clone()),
            Term::Call(name, inputs) => self.call(name, inputs),
            Term::Member(of, port) => match &**of {
                Term::Name(name) if name == "local" => {
                    self.evaluator.note("local.index");
                    Ok(Value::Number(*self.frame.passes.last().unwrap()))
                }
                Term::Name(id) if !self.node(id).is_null() => self.output(id, port),
                _ => {
                    let (owner, name) = self.owner_and_name(of, port);
                    match (self.evaluate(owner)?, &*name) {
                        (Value::Vector(part, _), "x") | (Value::Vector(_, part), "y") => {
                            Ok(Value::Number(part))
                        }
                        (owner, _) => {
                            self.note_member("read", &owner, &name);
                            let value =
                                world.borrow_mut().member(&owner, &name).map(|it| it.value.clone());
                            self.or_fail(value, "variable")
                        }
                    }
                }
            },
        }
    }

    /// Joins the two words of `transform.position` or `health.now`.
    pub fn owner_and_name<'t>(&self, of: &'t Term, name: &str) -> (&'t Term, String) {
        match of {
            Term::Member(owner, group)
                if group == "transform"
                    || !self.evaluator.case.game["structures"][group].is_null() =>
            {
                (owner, format!("{group}.{name}"))
            }
            _ => (of, name.into()),
        }
    }

    pub fn note_member(&self, verb: &str, owner: &Value, name: &str) {
        let whose = if *owner == Value::Object(self.frame.this) { "own" } else { "another's" };
        let sort = match name {
            _ if name.starts_with("transform.") => "property",
            _ if name.starts_with('@') => "shared variable",
            _ => "variable",
        };
        self.evaluator.note(&format!("{verb} {whose} {sort}"));
    }

    fn call(&mut self, name: &str, inputs: &[Term]) -> Outcome<Value> {
        self.evaluator.note(name);
        if let "and" | "or" | "choose" = name {
            let first = self.evaluate(&inputs[0])?;
            return match (name, first.is_true()) {
                ("and", false) | ("or", true) => Ok(first),
                ("choose", false) => self.evaluate(&inputs[2]),
                _ => self.evaluate(&inputs[1]),
            };
        }
        let mut inputs: Vec<Value> =
            inputs.iter().map(|input| self.evaluate(input)).collect::<Outcome<_>>()?;
        inputs.extend((name == "overlapping").then_some(Value::Object(self.frame.this)));
        let result = self.evaluator.world.borrow_mut().apply(name, &inputs);
        self.evaluator.spend(result.as_ref().map_or(0, Value::size));
        self.or_fail(result, name)
    }

    fn output(&mut self, id: &str, port: &str) -> Outcome<Value> {
        let node = self.node(id);
        if let Some(ty) = self.evaluator.output_type(node, port) {
            let kept = self.frame.outputs.get(&(id.into(), port.into())).cloned();
            self.evaluator.note(if kept.is_some() {
                "output"
            } else {
                "output of a node that has not run"
            });
            return Ok(kept.unwrap_or_else(|| Value::empty(ty)));
        }
        if let Some(value) = self.known.get(id) {
            self.evaluator.note("data node read again");
            return Ok(value.clone());
        }
        self.evaluator.note("data node");
        let term = match text(&node["type"]) {
            "get_variable" => parse(text(&node["variable"])),
            name => {
                let given = ports(name).iter().filter_map(|port| node.get(port));
                let literal =
                    |input| Term::Literal(self.evaluator.world.borrow().literal(input, "any"));
                Term::Call(
                    name.into(),
                    given
                        .map(
                            |input| if input.is_object() { term_of(input) } else { literal(input) },
                        )
                        .collect(),
                )
            }
        };
        let reader = std::mem::replace(&mut self.node, id.into());
        let value = self.evaluate(&term)?;
        self.node = reader;
        self.known.insert(id.into(), value.clone());
        Ok(value)
    }
}

/// A wire or an expression.
fn term_of(input: &Json) -> Term {
    match input["from"].as_str() {
        Some(from) if from.contains('.') => parse(from),
        Some(from) => parse(&format!("{from}.value")),
        None => parse(text(&input["expr"])),
    }
}
