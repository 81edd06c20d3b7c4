//! A node that a host program defines.

use std::sync::Arc;

use super::Error;
use super::function::{Answer, Function};
use crate::base::words::{is_identifier, quoted};
use crate::base::{self, Color, Fault, Outcome, Type};
use crate::lang::registry::{self, Behaviour, Call, Custom, Port, Role};
use crate::world::Effect;
use crate::world::public_value::Value;

type Closure = dyn Fn(&[Value]) -> Result<Answer, String> + Send + Sync;

/// What handing an action over counts as, beside its inputs.
const EFFECT_WORK: u64 = 64;

/// A type of node, for [`Runtime::with`](super::Runtime::with).
///
/// Its name starts with a capital letter. No built-in node's ever will, so yours keep working in later releases.
/// Types are named as in graph files: `"number"`, `"vector"`, `"list<text>"` and so on.
pub struct Node {
    name: &'static str,
    help: &'static str,
    titles: &'static [&'static str],
    aliases: &'static str,
    inputs: Vec<Input>,
    /// Each with its name, its type and its help.
    outputs: Vec<[&'static str; 3]>,
    /// Each with its name and its help.
    exits: Vec<[&'static str; 2]>,
    function: Option<Box<Closure>>,
    /// The types that the function's parameters stand for, if it has one for each input.
    parameters: Option<Vec<String>>,
}

#[derive(Debug)]
struct Input {
    name: &'static str,
    ty: &'static str,
    default: Option<Value>,
    help: &'static str,
}

impl Node {
    /// A data node with one output, which is also a function in expressions.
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
        let function = Box::new(move |inputs: &[Value]| {
            function(inputs).map(|value| Answer::new().with(value))
        });
        Self { function: Some(function), ..Self::action(name, help) }.output("value", ty, help)
    }

    /// A node whose function has a typed parameter for each input, and gives its [outputs](Self::output) and its
    /// [exit](Self::exit). With exits it is an action, and with none a data node. The rules of [`Self::data`] hold.
    ///
    /// ```
    /// use wireplay::{Answer, Node, Runtime};
    ///
    /// let divide = Node::function("Divide", "Divides whole numbers.", |value: f64, by: f64| {
    ///     let exit = if value % by == 0.0 { "exact" } else { "inexact" };
    ///     Ok(Answer::new().with((value / by).trunc()).with(value % by).exit(exit))
    /// })
    /// .input("value", "number", "The number to divide.")
    /// .input("by", "number", "The number to divide it by.")
    /// .output("times", "number", "How often `by` goes into `value`.")
    /// .output("rest", "number", "What is left over.")
    /// .exit("exact", "The node that runs if nothing is left over.")
    /// .exit("inexact", "The node that runs otherwise.");
    /// assert!(Runtime::new().with(divide).is_ok());
    /// ```
    pub fn function<Parameters, F: Function<Parameters>>(
        name: &'static str,
        help: &'static str,
        function: F,
    ) -> Self {
        let function = Box::new(move |inputs: &[Value]| function.call(inputs));
        Self { function: Some(function), parameters: Some(F::types()), ..Self::action(name, help) }
    }

    /// An action. Each time that a flow runs it, the play gives an [`Effect::Action`] for your program to act on.
    pub fn action(name: &'static str, help: &'static str) -> Self {
        let (inputs, outputs, exits, function, parameters) = Default::default();
        Self { name, help, titles: &[], aliases: "", inputs, outputs, exits, function, parameters }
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

    /// Adds an output to a [function](Self::function). In an expression, a call gives the first.
    #[must_use]
    pub fn output(mut self, name: &'static str, ty: &'static str, help: &'static str) -> Self {
        self.outputs.push([name, ty, help]);
        self
    }

    /// Adds a flow output to a [function](Self::function). The one that it chooses runs before `next`.
    #[must_use]
    pub fn exit(mut self, name: &'static str, help: &'static str) -> Self {
        self.exits.push([name, help]);
        self
    }

    /// Says what its card is called in the editor, with `{port}` for what an input holds: `"Star at {position}"`.
    ///
    /// The first title that can be filled in and is short is used. With none, one is made from its name and inputs.
    #[must_use]
    pub fn titles(self, titles: &'static [&'static str]) -> Self {
        Self { titles, ..self }
    }

    /// Gives other words that a search finds it by, separated by commas: `"sparkle, twinkle"`.
    #[must_use]
    pub fn aliases(self, aliases: &'static str) -> Self {
        Self { aliases, ..self }
    }

    pub(super) fn finish(self) -> Result<registry::Node, Error> {
        let name = self.name;
        self.define().map_err(|mistake| Error(format!("the node {}: {mistake}", quoted(name))))
    }

    fn define(self) -> Result<registry::Node, String> {
        let Self { name, help, titles, aliases, inputs, outputs, exits, function, parameters } =
            self;
        if !is_identifier(name) || !name.starts_with(char::is_uppercase) {
            return Err(
                "its name must start with a capital letter, and have only letters, digits and `_`"
                    .into(),
            );
        }
        let types: Vec<Type> =
            outputs.iter().map(|[_, ty, _]| parse(ty)).collect::<Result<_, _>>()?;
        let results = Results {
            node: name,
            types: types.clone(),
            exits: exits.iter().map(|[name, _]| *name).collect(),
        };
        let (role, run): (_, Arc<registry::Closure>) = match (function, outputs.len() + exits.len())
        {
            (None, 0) => (Role::Action, Arc::new(move |call: Call| hand_over(call, name))),
            (None, _) => return Err("only a `Node::function` has outputs and exits".into()),
            (Some(_), 0) => return Err("a function needs an output or an exit".into()),
            (Some(function), _) => {
                let role = if exits.is_empty() { Role::Data } else { Role::Action };
                (role, Arc::new(move |call| results.of(&function, call)))
            }
        };
        let mut node = registry::Node::new(name, role, help, Behaviour::Custom(Custom(run)));
        (node.titles, node.aliases) = (titles, aliases);
        let check_name = |name: &str, what: &str, is_taken: bool| match is_identifier(name)
            && !is_taken
        {
            true => Ok(()),
            false => Err(format!("{} cannot be the name of an {what}, or is taken", quoted(name))),
        };
        for [name, help] in exits {
            check_name(name, "exit", name == "next" || node.has_key(name))?;
            node = node.exit(name, help);
        }
        node = node.with_usual_ports();
        for ([name, _, help], ty) in outputs.into_iter().zip(types) {
            check_name(name, "output", node.outputs.iter().any(|it| it.name == name))?;
            node = node.output(name, ty, help);
        }
        let declared = Vec::from_iter(inputs.iter().map(|input| input.ty));
        if let Some(parameters) = parameters
            && (parameters.len() != declared.len()
                || parameters
                    .iter()
                    .zip(&declared)
                    .any(|(taken, declared)| taken != declared && taken != "any"))
        {
            return Err(format!(
                "its function takes ({}), but its inputs are ({})",
                parameters.join(", "),
                declared.join(", ")
            ));
        }
        for input in inputs {
            check_name(input.name, "input", node.has_key(input.name))?;
            node = node.input(input.port()?);
        }
        Ok(if role == Role::Action { node.effect() } else { node })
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

fn exported_inputs(call: &mut Call) -> Outcome<Vec<Value>> {
    let bytes = call.values().map(|input| input.weight()).sum();
    call.frame.world.budget.allocate(bytes)?;
    Ok(call.values().map(|input| Value::of(&input, call.frame.world.printer())).collect())
}

/// What a host's function must give.
struct Results {
    node: &'static str,
    types: Vec<Type>,
    exits: Vec<&'static str>,
}

impl Results {
    fn of(&self, function: &Closure, mut call: Call) -> Outcome {
        let (node, Answer { outputs, exit }) =
            (self.node, function(&exported_inputs(&mut call)?).map_err(Fault::new)?);
        let position = self.exits.iter().position(|known| Some(*known) == exit);
        if outputs.len() != self.types.len()
            || (position.is_none() && (exit.is_some() || !self.exits.is_empty()))
        {
            return base::fail!(
                "`{node}` must give a value for each of its outputs, and one of its exits if it has any"
            );
        }
        let mut results = Vec::new();
        for (given, ty) in outputs.iter().zip(&self.types) {
            let result = given.import(call.frame.world)?;
            if !ty.holds(&result) {
                return base::fail!(
                    "`{node}` must give {}, and gave {}",
                    ty.described(),
                    result.described()
                );
            }
            results.push(call.frame.world.catalog.numbers.finish(result));
        }
        call.give_all(results, position)
    }
}

fn hand_over(mut call: Call, node: &'static str) -> Outcome {
    call.frame.world.budget.spend(EFFECT_WORK)?;
    let inputs = exported_inputs(&mut call)?;
    call.frame.world.effects.push(Effect::Action { node, inputs });
    Ok(())
}

impl std::fmt::Debug for Node {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Node")
            .field("name", &self.name)
            .field("inputs", &self.inputs)
            .finish_non_exhaustive()
    }
}
