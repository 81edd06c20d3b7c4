//! A node that a host program defines.

use std::sync::Arc;

use super::Error;
use crate::base::words::{is_identifier, quoted};
use crate::base::{self, Color, Fault, Outcome, Type};
use crate::lang::registry::{self, Behaviour, Call, Custom, Port};
use crate::world::Effect;
use crate::world::public_value::Value;

type Function = dyn Fn(&[Value]) -> Result<Value, String> + Send + Sync;

/// What handing an action over counts as, beside its inputs.
const EFFECT_WORK: u64 = 64;

/// A type of node, for [`Runtime::with`](super::Runtime::with).
///
/// Its name starts with a capital letter. No built-in node's ever will, so yours keep working in later releases.
/// Types are named as in graph files: `"number"`, `"vector"`, `"list<text>"` and so on.
pub struct Node {
    name: &'static str,
    help: &'static str,
    inputs: Vec<Input>,
    /// The type and the function of a data node.
    output: Option<(&'static str, Box<Function>)>,
}

#[derive(Debug)]
struct Input {
    name: &'static str,
    ty: &'static str,
    default: Option<Value>,
    help: &'static str,
}

impl Node {
    /// A data node, which is also a function in expressions.
    ///
    /// `function` gets the inputs in the order they are declared, each of its type. An `Err`, or a value that is
    /// not of the type `ty`, is a run error. It must be quick, and give the same for the same inputs, or else
    /// recordings and rewinding go astray.
    pub fn data(
        name: &'static str,
        help: &'static str,
        ty: &'static str,
        function: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Self {
        Self { output: Some((ty, Box::new(function))), ..Self::action(name, help) }
    }

    /// An action. Each time that a flow runs it, the play gives an [`Effect::Action`] for your program to act on.
    pub fn action(name: &'static str, help: &'static str) -> Self {
        Self { name, help, inputs: Vec::new(), output: None }
    }

    /// Adds an input that a graph must give.
    #[must_use]
    pub fn input(mut self, name: &'static str, ty: &'static str, help: &'static str) -> Self {
        self.inputs.push(Input { name, ty, default: None, help });
        self
    }

    /// Adds an input that a graph may leave out. Its default is a number, a boolean, a text, a vector or a colour.
    #[must_use]
    pub fn input_or(
        mut self,
        name: &'static str,
        ty: &'static str,
        default: impl Into<Value>,
        help: &'static str,
    ) -> Self {
        self.inputs.push(Input { name, ty, default: Some(default.into()), help });
        self
    }

    pub(super) fn finish(self) -> Result<registry::Node, Error> {
        let name = self.name;
        self.define().map_err(|mistake| Error(format!("the node {}: {mistake}", quoted(name))))
    }

    fn define(self) -> Result<registry::Node, String> {
        let Self { name, help, inputs, output } = self;
        if !is_identifier(name) || !name.starts_with(char::is_uppercase) {
            return Err(
                "its name must start with a capital letter, and have only letters, digits and `_`"
                    .into(),
            );
        }
        let mut node = match output {
            Some((ty, function)) => {
                let ty = parse(ty)?;
                registry::Node::data(
                    name,
                    help,
                    ty.clone(),
                    custom(move |call| evaluate(call, name, &ty, &function)),
                )
            }
            None => registry::Node::action(name, help, custom(move |call| hand_over(call, name)))
                .effect(),
        };
        for input in inputs {
            if !is_identifier(input.name) || node.has_key(input.name) {
                return Err(format!(
                    "{} cannot be the name of an input, or is taken",
                    quoted(input.name)
                ));
            }
            node = node.input(input.port()?);
        }
        Ok(node)
    }
}

impl Input {
    fn port(self) -> Result<Port, String> {
        let ty = parse(self.ty)?;
        let port = Port::data(self.name, ty.clone(), self.help);
        let literal = match self.default {
            None => return Ok(port),
            Some(Value::Number(number)) if number.is_finite() => Some(number.into()),
            Some(Value::Boolean(boolean)) => Some(boolean.into()),
            Some(Value::Text(text)) => Some(base::Value::text(&text)),
            Some(Value::Vector(vector)) => Some(base::Value::Vector(vector)),
            Some(Value::Color(color)) => Some(base::Value::Color(Color(color))),
            Some(_) => None,
        };
        let literal = literal.filter(|literal| ty.holds(literal));
        literal
            .map(|literal| port.or(literal))
            .ok_or_else(|| format!("the default of `{}` must be a plain `{ty}`", self.name))
    }
}

fn parse(ty: &str) -> Result<Type, String> {
    Type::parse(ty).ok_or_else(|| format!("there is no type {}", quoted(ty)))
}

fn custom(run: impl Fn(&mut Call) -> Outcome<base::Value> + Send + Sync + 'static) -> Behaviour {
    Behaviour::Custom(Custom(Arc::new(run)))
}

fn exported_inputs(call: &mut Call) -> Outcome<Vec<Value>> {
    call.world.budget.allocate(call.inputs.iter().map(base::Value::weight).sum())?;
    Ok(call.inputs.iter().map(|input| call.world.export(input)).collect())
}

fn evaluate(call: &mut Call, name: &str, ty: &Type, function: &Function) -> Outcome<base::Value> {
    let given = function(&exported_inputs(call)?).map_err(Fault::new)?;
    let result = call.world.import(&given)?;
    if !ty.holds(&result) {
        return base::fail!(
            "`{name}` must give {}, and gave {}",
            ty.described(),
            result.described()
        );
    }
    Ok(call.world.catalog.numbers.finish(result))
}

fn hand_over(call: &mut Call, node: &'static str) -> Outcome<base::Value> {
    call.world.budget.spend(EFFECT_WORK)?;
    let inputs = exported_inputs(call)?;
    call.world.effects.push(Effect::Action { node, inputs });
    Ok(base::Value::None)
}

impl std::fmt::Debug for Node {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Node")
            .field("name", &self.name)
            .field("inputs", &self.inputs)
            .finish_non_exhaustive()
    }
}
