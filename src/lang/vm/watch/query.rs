//! Works out a debugger's expression without the game being any the wiser.

use std::sync::Arc;

use crate::base::{GraphId, ObjectId, Type, Value};
use crate::lang::check::Operation;
use crate::lang::frame::{Address, Source};
use crate::lang::program::Program;
use crate::lang::registry::PortType;
use crate::lang::vm::Machine;
use crate::world::World;

/// An expression, as the one function of a program.
#[derive(Clone, Debug)]
pub struct Query {
    program: Arc<Program>,
    /// The registers of the running frame that are the function's inputs.
    inputs: Vec<Address>,
    /// Looking for objects brings the spatial index up to date, which only a copy may do.
    needs_copy: bool,
}

impl Query {
    pub fn new(program: Program, inputs: Vec<Address>) -> Self {
        let objects = [Type::Object, Type::Object.list()].map(PortType::Is);
        let mut vertices = program.graphs.iter().flat_map(|graph| graph.model.node_weights());
        let needs_copy = vertices.any(|vertex| {
            let Operation::Native(node) = &vertex.operation else { return false };
            let outputs = node.outputs.iter().map(|output| &output.ty);
            node.inputs.iter().map(|port| &port.ty).chain(outputs).any(|ty| objects.contains(ty))
        });
        Self { program: Arc::new(program), inputs, needs_copy }
    }

    /// The answer between flows, for a query that has no inputs.
    pub fn ask(&self, world: &World, this: Option<ObjectId>) -> Result<Value, String> {
        self.answer(&mut Machine::new(world.clone(), &self.program), this, Vec::new())
    }

    fn answer(
        &self,
        evaluator: &mut Machine,
        this: Option<ObjectId>,
        inputs: Vec<Value>,
    ) -> Result<Value, String> {
        evaluator.renew_work();
        let answer = evaluator.evaluate_on(&self.program, GraphId(0), this, inputs);
        let errors = std::mem::take(&mut evaluator.errors).found;
        let cause = || errors.first().map_or(String::new(), |error| error.problem.message().into());
        answer.and_then(|mut outputs| outputs.pop()).ok_or_else(cause)
    }
}

impl Query {
    /// The answer in the running frame. `evaluator` is a second machine, which is lent the world.
    pub(super) fn ask_here(
        &self,
        machine: &mut Machine,
        evaluator: &mut Option<Box<Machine>>,
    ) -> Result<Value, String> {
        let inputs = self
            .inputs
            .iter()
            .map(|&address| machine.inspect().peek(&Source::Address(address)))
            .collect();
        let (world, this) = (&mut machine.state.world, machine.stack.cursor.this);
        let evaluator = evaluator.get_or_insert_with(|| {
            Box::new(Machine::new(World::new(Arc::clone(&world.catalog), 0), &self.program))
        });
        if self.needs_copy {
            let blank = std::mem::replace(&mut evaluator.state.world, world.clone());
            let answer = self.answer(evaluator, this, inputs);
            evaluator.state.world = blank;
            return answer;
        }
        let budget = world.budget.clone();
        std::mem::swap(world, &mut evaluator.state.world);
        let answer = self.answer(evaluator, this, inputs);
        std::mem::swap(world, &mut evaluator.state.world);
        world.budget = budget;
        answer
    }
}
