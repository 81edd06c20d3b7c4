//! One flow node's reading of its inputs.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use serde_json::Value as Json;

use super::Evaluator;
use super::flows::Frame;
use super::functions::ports;
use super::parser::{Term, parse};
use super::value::Value;
use super::world::{entries, graph_named, text};

/// A run error, by its graph and its node.
pub struct Failure(pub usize, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Reading<'a> {
    pub evaluator: &'a Rc<Evaluator>,
    pub frame: &'a mut Frame,
    /// The node whose ports are being read: the flow node, or a data node for it.
    node: String,
    known: BTreeMap<String, Value>,
    /// The places, with their types, where the node's own expression finds a missing key added.
    pub added: Vec<(Term, String)>,
}

impl<'a> Reading<'a> {
    pub fn new(evaluator: &'a Rc<Evaluator>, frame: &'a mut Frame, node: &str) -> Self {
        Self { evaluator, frame, node: node.into(), known: BTreeMap::new(), added: Vec::new() }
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
            Term::Call(_, inputs)
                if let Some((_, ty)) = self.added.iter().find(|it| it.0 == *term) =>
            {
                let empty = world.borrow().empty(ty);
                let [whole, key] = [self.evaluate(&inputs[0])?, self.evaluate(&inputs[1])?];
                if let Value::Map(entries) = &whole
                    && let Some(Err(_)) = key.key_among(entries)
                {
                    self.evaluator.note("read a key that is being added");
                    return Ok(empty);
                }
                self.or_fail(world.borrow_mut().apply("item", &[whole, key]), "item")
            }
            Term::Call(name, inputs) => self.call(name, inputs),
            Term::Record(structure, fields) => {
                let fields = self.as_written(fields)?;
                Ok(self.record(structure, fields))
            }
            Term::Function(name, args) => {
                self.evaluator.note("call in an expression");
                let graphs = &self.evaluator.case.graphs;
                let is_named = |graph: &Json| {
                    graph["function"].as_str().is_some_and(|it| it.replace(' ', "") == *name)
                };
                let (graph, mut args) =
                    (graphs.iter().position(is_named).unwrap(), self.as_written(args)?);
                if let Some(lone) = args.remove("") {
                    args.insert(
                        entries(&graphs[graph]["inputs"]).pop_first().unwrap().0.into(),
                        lone,
                    );
                }
                let mut outputs = self.function(graph, args)?;
                Ok(if outputs.len() == 1 {
                    outputs.pop_first().unwrap().1
                } else {
                    Value::Record(name.clone(), outputs)
                })
            }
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
                        (whole @ Value::Record(..), _) => {
                            self.evaluator.note("read a field");
                            Ok(whole.field(&name))
                        }
                        (owner, _) => {
                            self.note_member("read", &owner, &name);
                            let value = world.borrow_mut().member(&owner, &name).map(|it| it.value);
                            self.or_fail(value, "variable")
                        }
                    }
                }
            },
        }
    }

    fn as_written(&mut self, named: &[(String, Term)]) -> Outcome<BTreeMap<String, Value>> {
        named.iter().map(|(name, term)| Ok((name.clone(), self.evaluate(term)?))).collect()
    }

    fn record(&self, structure: &str, given: BTreeMap<String, Value>) -> Value {
        let mut record = self.evaluator.world.borrow().empty(structure);
        if let Value::Record(_, fields) = &mut record {
            fields.extend(given);
        }
        record
    }

    fn function(
        &self,
        graph: usize,
        args: BTreeMap<String, Value>,
    ) -> Outcome<BTreeMap<String, Value>> {
        if !self.known.is_empty() {
            self.evaluator.note("call after a data node was read");
        }
        if self.frame.callers.contains(&graph) {
            self.evaluator.note("recursion in an expression");
        }
        let call = std::pin::pin!(self.evaluator.call(self.frame, graph, args));
        match call.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outputs) => outputs,
            Poll::Pending => panic!("a pure Function never waits"),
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
            _ if self.evaluator.case.game["structures"][name].is_object() => "whole structure",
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
        let component = *self.frame.callers.first().unwrap_or(&self.frame.graph);
        let stream = self.evaluator.case.graphs[component]["random"].as_str();
        if name == "random" && stream.is_some() {
            self.evaluator.note("draw from a stream");
        }
        self.evaluator.world.borrow_mut().stream = stream.map(String::from);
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
            return Ok(kept.unwrap_or_else(|| self.evaluator.world.borrow().empty(ty)));
        }
        if self.known.contains_key(id) {
            self.evaluator.note("data node read again");
        } else {
            self.evaluator.note("data node");
            let reader =
                (std::mem::replace(&mut self.node, id.into()), std::mem::take(&mut self.added));
            let value = self.data_node(node)?;
            (self.node, self.added) = reader;
            self.known.insert(id.into(), value);
        }
        Ok(match text(&node["type"]) {
            "evaluate" | "split_structure" => self.known[id].field(port),
            _ => self.known[id].clone(),
        })
    }

    fn data_node(&mut self, node: &Json) -> Outcome<Value> {
        let (case, sort) = (&self.evaluator.case, text(&node["type"]));
        self.evaluator.note(sort);
        let term = match sort {
            "evaluate" => {
                let graph = graph_named(case, "function", &node["function"]);
                let args = self.by_name(&node["args"], &case.graphs[graph]["inputs"])?;
                return Ok(Value::Record(sort.into(), self.function(graph, args)?));
            }
            "make_structure" => {
                let (structure, mut given) = (text(&node["structure"]), BTreeMap::new());
                for (name, input) in entries(&node["fields"]) {
                    let ty = text(&case.game["structures"][structure][name]["type"]);
                    given.insert(name.into(), self.input(input, ty)?);
                }
                return Ok(self.record(structure, given));
            }
            "split_structure" => return self.port("value", text(&node["structure"])),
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
        self.evaluate(&term)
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
